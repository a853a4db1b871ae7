"""Simulated games."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from zdice.errors import InputError
from zdice.progress import task
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, check_players
from zdice.simulator.faults import Faults, as_played
from zdice.simulator.turns import Simulator, Turns
from zdice.strategies.base import Strategy

MOST_TURNS = 100_000  # in one game


class PlayedGame(NamedTuple):
    """Players are numbered by their place among the strategies."""

    seating: list[int]
    turns: list[tuple[int, Turns]]
    scores: list[int]  # by seat
    winners: tuple[int, ...]


def play_games(
    rules: RuleSet,
    strategies: Sequence[Strategy],
    games: int,
    seed: int,
    *,
    shuffle: bool = False,
    fault: Faults = None,
    log: bool = False,
    start: Sequence[int] = (),
) -> Iterator[PlayedGame]:
    check_players(len(strategies))
    simulator = Simulator(rules, seed, fault)
    played_by = as_played(rules, simulator.faults)
    with task("Playing games", games) as advance:
        for _ in range(games):
            seating = (
                simulator.generator.permutation(len(strategies)).tolist() if shuffle else list(range(len(strategies)))
            )
            yield _game(played_by, simulator, strategies, seating, log, start or [0] * len(strategies))
            advance(1)


def _game(
    rules: RuleSet,
    simulator: Simulator,
    strategies: Sequence[Strategy],
    seating: list[int],
    log: bool,
    start: Sequence[int],
) -> PlayedGame:
    simulator.new_game()
    seats = range(len(seating))
    scores, turns = [start[player] for player in seating], list[tuple[int, Turns]]()

    def take_turn(seat: int, closing: Sequence[int] = (), tiebreak: bool = False) -> None:
        if len(turns) == MOST_TURNS:
            raise InputError(f"a game passed the limit of {MOST_TURNS:,} turns; these strategies hardly ever score")
        standing = Standing(tuple(scores), seat, tuple(closing), tiebreak)
        turns.append((seating[seat], simulator.play(strategies[seating[seat]], 1, standing, log=log)))
        scores[seat] += int(turns[-1][1].scores[0])
        if "bust-wipes-bank" in simulator.faults and turns[-1][1].busts[0]:
            scores[seat] = 0

    def close(waiting: list[int], tiebreak: bool) -> list[int]:
        for place, seat in enumerate(waiting):
            take_turn(seat, waiting[place:], tiebreak)
        return [seat for seat in seats if scores[seat] == max(scores)]

    seat = -1
    while max(scores) < rules.target:
        seat = (seat + 1) % len(seats)
        take_turn(seat)
    others = {"finish-round": seats[seat + 1 :], "last-turn": [*seats[seat + 1 :], *seats[:seat]], "instant": []}
    leaders = close(list(others[rules.ending]), False)
    while len(leaders) > 1 and rules.tiebreak != "shared":
        leaders = close(leaders, True)
        if rules.tiebreak == "one-round":
            break
    winners = leaders[:1] if "tie-to-first" in simulator.faults else leaders
    return PlayedGame(seating, turns, scores, tuple(sorted(seating[seat] for seat in winners)))
