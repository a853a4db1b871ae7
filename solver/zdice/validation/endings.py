"""Whether a logged game went as it should, turn by turn, and the other ways in which games are ended."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, after_turn
from zdice.simulator.faults import GAME_FAULTS
from zdice.validation.variants import option_text, other_options

_AS_FAULTS = {"ending=instant": "instant-end", "ending=last-turn": "last-turn", "tiebreak=shared": "shared-ties"}


def other_games(rules: RuleSet) -> Iterator[tuple[str, str, RuleSet]]:
    """Rule sets that end a game differently: by one option first, then by two."""
    singles = [*other_options(rules, "tiebreak", "ending")]
    singles.append(
        (f"target={rules.target + 1}", option_text("target", rules.target + 1), replace(rules, target=rules.target + 1))
    )
    for name, text, other in singles:
        fault = _AS_FAULTS.get(name)
        yield fault or name, f"{GAME_FAULTS[fault]}, or {text}" if fault else text, other
    for first, _, other in singles:
        for second, _, both in (
            other_options(other, "tiebreak") if other.tiebreak == rules.tiebreak and other.ending != "instant" else ()
        ):
            yield f"{first},{second}", f"two other options: pass --set {first} --set {second} if that is meant", both


class PlayedOut(NamedTuple):
    """A game from a roll log."""

    turns: tuple[tuple[int, int], ...]  # each one's seat and score
    winner: int | None
    last: bool  # of the log, and so perhaps unfinished


def replay_game(
    rules: RuleSet, game: PlayedOut, first_wins: bool = False
) -> tuple[list[Standing], tuple[int, str] | None]:
    """The standing before each turn, as far as the game makes sense; and the first turn that does not, with why."""
    standing, standings = Standing((0,) * (max(seat for seat, _ in game.turns) + 1)), list[Standing]()
    for place, (seat, score) in enumerate(game.turns):
        if standing.winners or standing.seat != seat:
            why = "the game is over" if standing.winners else f"it is seat {standing.seat + 1}'s turn"
            return standings, (place, f"seat {seat + 1} plays at {listed(standing.scores)}, but {why}")
        standings.append(standing)
        standing = after_turn(rules, standing, score)
    if not standing.winners and not (game.last and game.winner is None):
        return standings, (
            len(standings) - 1,
            f"the game ends at {listed(standing.scores)}, with a turn still to play",
        )
    if game.winner is not None and game.winner not in standing.winners[: 1 if first_wins else None]:
        return standings, (
            len(standings) - 1,
            f"seat {game.winner + 1} is named the winner at {listed(standing.scores)}",
        )
    return standings, None


def listed(scores: Sequence[int]) -> str:
    return ", ".join(map(str, scores))
