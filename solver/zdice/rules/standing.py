"""The rules of a game: whose turn it is, when the end begins, and who wins. Seats count from 0 here."""

from collections.abc import Sequence
from typing import NamedTuple

from zdice.errors import InputError
from zdice.rules.ruleset import RuleSet

MOST_PLAYERS = 12


class Standing(NamedTuple):
    """A game between turns. It is over once it has `winners`."""

    scores: tuple[int, ...]
    seat: int = 0
    closing: tuple[int, ...] = ()  # in a final or tiebreak round, the seats yet to play, this one first
    tiebreak: bool = False
    winners: tuple[int, ...] = ()

    @property
    def score(self) -> int:
        return self.scores[self.seat]

    @property
    def rival_score(self) -> int:
        """The best score among the other players."""
        return max(self.scores[: self.seat] + self.scores[self.seat + 1 :])


def after_turn(rules: RuleSet, standing: Standing, brains: int) -> Standing:
    """The game once the player on turn has banked so many brains."""
    before, seat, closing, tiebreak, _ = standing
    scores, players = (*before[:seat], before[seat] + brains, *before[seat + 1 :]), len(before)
    if closing:
        closing = closing[1:]
    elif scores[seat] < rules.target:
        return Standing(scores, (seat + 1) % players)
    elif rules.ending != "instant":
        closing = (*range(seat + 1, players), *range(seat if rules.ending == "last-turn" else 0))
    if closing:
        return Standing(scores, closing[0], closing, tiebreak)
    return after_round(rules, scores, was_tiebreak=tiebreak)


def after_round(rules: RuleSet, scores: tuple[int, ...], *, was_tiebreak: bool) -> Standing:
    """The game once everyone has had their last turn: won, or on to a tiebreak."""
    top = max(scores)
    leaders = tuple([seat for seat, score in enumerate(scores) if score == top])
    if len(leaders) == 1 or rules.tiebreak == "shared" or (was_tiebreak and rules.tiebreak == "one-round"):
        return Standing(scores, winners=leaders)
    return Standing(scores, leaders[0], leaders, tiebreak=True)


def check_players(players: int) -> None:
    if not 2 <= players <= MOST_PLAYERS:
        raise InputError(f"a game has from 2 to {MOST_PLAYERS} players, not {players}")


def standing_from(rules: RuleSet, scores: Sequence[int], seat: int) -> Standing:
    """The point in a game where these scores are banked and `seat` is on turn. The scores tell which round it is."""
    scores, players = tuple(scores), len(scores)
    check_players(players)
    if not 0 <= seat < players:
        raise InputError(f"with {players} scores the seat must be from 1 to {players}")
    if min(scores) < 0:
        raise InputError("a score cannot be negative")
    if max(scores) < rules.target:
        return Standing(scores, seat)
    over = f"with these scores the game is over, or it is not seat {seat + 1}'s turn; check --scores and --seat"
    if rules.ending == "instant":
        raise InputError(over)
    later = range(seat, players)
    if scores[seat] >= rules.target:
        level = [other for other, score in enumerate(scores) if score >= scores[seat]]
        if rules.tiebreak == "shared" or len(level) < 2 or max(scores[seat:]) > scores[seat]:
            raise InputError(over)
        return Standing(scores, seat, tuple(other for other in level if other in later), tiebreak=True)
    around = (*later, *range(seat))
    waiting = around[: next(place for place, other in enumerate(around) if scores[other] >= rules.target)]
    if rules.ending == "last-turn":
        return Standing(scores, seat, waiting)
    if len(waiting) < len(later):
        raise InputError(over)
    return Standing(scores, seat, tuple(later))
