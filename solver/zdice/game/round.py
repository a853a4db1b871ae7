"""One round before the final one, solved by policy iteration.

If nobody scores, the round comes back to where it began, so what a bust is worth to each player depends on the round's
own result. Each seat starts with the best turn on the menu. Once every turn's chance of each score is fixed, the
round's chances follow from one linear equation. Each turn is then solved for the worth of a bust that this gives, and
so on until none can gain.
"""

from itertools import cycle, islice
from math import inf, prod
from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.game.final_round import best_scores
from zdice.game.menu_game import play_round
from zdice.mdp.arrays import Array
from zdice.rules.ruleset import RuleSet

MOST_PASSES = 30
OVERSHOOT = 1e-3  # of a step; see `_Turn.solve`


class SolvedRound(NamedTuple):
    chances: list[Array]  # everyone's, by the seat on turn
    residual: float  # the most that the players could gain, between them, by playing one turn otherwise
    error: float  # the same, however often the round comes back


class _Try(NamedTuple):
    bust: float  # the worth of a bust for which the turn was solved
    value: float


class _Turn:
    def __init__(self, seat: int, outlook: Array, scores: Array) -> None:
        """`outlook` holds everyone's chances after each score from 1, and `scores` is a first way to play."""
        self._own, self._outlook, self._scores = outlook[:, seat], outlook, scores
        self._tries: list[_Try] = []
        # With a third player, a turn that is all but the best for one can be quite different for the others.
        self._near_is_enough = outlook.shape[1] == 2

    @property
    def blank(self) -> float:
        """The chance of scoring nothing."""
        return float(self._scores[0])

    def chances(self, if_blank: Array) -> Array:
        chances: Array = self._scores[1:] @ self._outlook + self.blank * if_blank
        return chances

    def solve(self, rules: RuleSet, bust: float) -> None:
        if self._near_is_enough and len(self._tries) == 1:  # so that the true worth lies between the first two tries
            bust += OVERSHOOT * (bust - self._tries[0].bust)
        self._scores = best_scores(rules, np.append(bust, self._own))
        self._tries.append(_Try(bust, self._value(bust)))

    def could_gain(self, bust: float) -> float:
        """The most that any other way to play could add, if a bust is worth this much."""
        if not self._tries:
            return inf
        gain = abs(bust - self._tries[-1].bust)
        below = max((tried for tried in self._tries if tried.bust < bust), default=None)
        above = min((tried for tried in self._tries if tried.bust > bust), default=None)
        if self._near_is_enough and below and above:  # the best value is convex in the bust, so it is under the chord
            chord = np.interp(bust, (below.bust, above.bust), (below.value, above.value))
            gain = min(gain, max(chord - self._value(bust), 0.0))
        return gain

    def _value(self, bust: float) -> float:
        return float(self._scores[1:] @ self._own + self.blank * bust)


def solve_round(rules: RuleSet, outlooks: list[Array], menu: Array, settled: float) -> SolvedRound:
    """`outlooks[seat]` holds everyone's chances (columns) once that seat banks each score from 1 (rows)."""
    players, width = len(outlooks), len(outlooks[0]) + 1
    menu = np.pad(menu, ((0, 0), (0, width - menu.shape[1])))
    guesses = [chances[0] for chances in play_round(menu, [outlook[None] for outlook in outlooks])]
    turns = []
    for seat, outlook in enumerate(outlooks):
        payoff = np.append(guesses[(seat + 1) % players][seat], outlook[:, seat])
        turns.append(_Turn(seat, outlook, menu[(menu @ payoff).argmax()]))
    for seat in islice(cycle(range(players)), players * MOST_PASSES):
        moves_on = 1 - prod(turn.blank for turn in turns)
        chances = _settle(turns, moves_on)
        busts = [chances[(one + 1) % players][one] for one in range(players)]
        gains = [turn.could_gain(bust) for turn, bust in zip(turns, busts, strict=True)]
        if sum(gains) / moves_on <= settled:
            return SolvedRound(chances, sum(gains), sum(gains) / moves_on)
        if gains[seat] / moves_on > settled / players:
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
