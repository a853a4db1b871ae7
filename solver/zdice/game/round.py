"""One round before the final one, solved by policy iteration.

If nobody scores, the round comes back to where it began, so what a bust is worth to each player depends on the round's
own result. Each seat starts with the best turn on the menu. Once every turn's chance of each score is fixed, the
round's chances follow from one linear equation. Each turn is then solved for the worth of a bust that this gives, and
so on until none can gain.
"""

from math import inf, prod
from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.game.final_round import ROUNDING
from zdice.game.menu_game import play_round
from zdice.numeric.arrays import Array
from zdice.rules.ruleset import RuleSet
from zdice.turn import Goal

MOST_PASSES = 30
NEVER = 1e-12  # a round that moves on less often is one in which everyone passes


class SolvedRound(NamedTuple):
    chances: list[Array]  # everyone's, by the seat on turn
    residual: float  # about the most that the players could gain, between them, by playing one turn otherwise
    error: float  # the same, however often the round comes back


class _Turn:
    """One seat's turn: its chance to be `blank`, scoring nothing, and what the other results give everyone."""

    def __init__(self, seat: int, outlook: Array, scores: Array) -> None:
        """`outlook` holds everyone's chances after each score from 1, and `scores` is a first way to play."""
        self._seat, self._outlook, self._solved_for = seat, outlook, inf  # the last is the worth of a bust
        self.blank, self._scoring = float(scores[0]), scores[1:] @ outlook

    def chances(self, if_blank: Array) -> Array:
        chances: Array = self._scoring + self.blank * if_blank
        return chances

    def solve(self, rules: RuleSet, bust: float) -> None:
        scores = Goal(rules, "win", np.append(bust, self._outlook[:, self._seat])).scores()
        self.blank, self._scoring, self._solved_for = float(scores[0]), scores[1:] @ self._outlook, bust

    def just_score(self, rules: RuleSet) -> None:
        """Play for any score at all, until it is next solved."""
        scores = Goal(rules, "need", np.minimum(np.arange(len(self._outlook) + 1), 1)).scores()
        self.blank, self._scoring, self._solved_for = float(scores[0]), scores[1:] @ self._outlook, inf

    def could_gain(self, bust: float) -> float:
        """The most that any other way to play could add, if a bust is worth this much."""
        return abs(bust - self._solved_for)


def solve_round(rules: RuleSet, outlooks: list[Array], menu: Array, settled: float) -> SolvedRound:
    """`outlooks[seat]` holds everyone's chances (columns) once that seat banks each score from 1 (rows)."""
    players, width = len(outlooks), len(outlooks[0]) + 1
    menu = np.pad(menu, ((0, 0), (0, width - menu.shape[1])))
    guesses = [chances[0] for chances in play_round(menu, [outlook[None] for outlook in outlooks])]
    turns = []
    for seat, outlook in enumerate(outlooks):
        payoff = np.append(guesses[(seat + 1) % players][seat], outlook[:, seat])
        turns.append(_Turn(seat, outlook, menu[(menu @ payoff).argmax()]))
    for seat in MOST_PASSES * list(range(players)):  # they reply to each other in turn, or they may go round in circles
        if prod(turn.blank for turn in turns) > 1 - NEVER:  # such a round has no result to reply to
            turns[seat - 1].just_score(rules)
        moves_on = 1 - prod(turn.blank for turn in turns)
        chances = _settle(turns, moves_on)
        busts = [chances[(one + 1) % players][one] for one in range(players)]
        gains = [turn.could_gain(bust) for turn, bust in zip(turns, busts, strict=True)]
        if sum(gains) <= (allowed := max(settled * moves_on, ROUNDING)):
            return SolvedRound(chances, sum(gains), sum(gains) / moves_on)
        if gains[seat] > allowed / players:
            turns[seat].solve(rules, busts[seat])
    raise InputError("the players' best replies to each other do not settle under these rules; no game was solved")


def _settle(turns: list[_Turn], moves_on: float) -> list[Array]:
    """Everyone's chances by the seat on turn, if the turns are played as they stand."""
    chances = np.zeros(len(turns))
    for turn in reversed(turns):
        chances = turn.chances(chances)
    chances, found = chances / moves_on, []  # with the first seat on turn, who follows the last
    for turn in reversed(turns):
        chances = turn.chances(chances)
        found.append(chances)
    return found[::-1]
