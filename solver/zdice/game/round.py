"""One round before the final one, solved by policy iteration.

If nobody scores, the round comes back to where it began, so what a bust is worth to each player depends on the round's
own result. Each seat starts with the best turn on the menu. Once every turn's chance of each score is fixed, the
round's chances follow from one linear equation. Each turn is then solved for the worth of a bust that this gives, and
so on until none can gain.
"""

from functools import partial
from math import inf, prod
from operator import call
from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.game.final_round import TURN_SETTLED, best_scores
from zdice.game.menu_game import play_round
from zdice.mdp.arrays import Array
from zdice.mdp.threads import in_parallel
from zdice.rules.ruleset import RuleSet
from zdice.turn.builder import graph_of
from zdice.turn.goal import Goal

MOST_PASSES = 30
NEGLIGIBLE = 3e-9  # a chance; see `_DuelTurn`
LEEWAY = 1e-3  # the menu's guess at the worth of a bust is seldom further off
STEEPEST = 1000.0  # how fast the chance of a blank is taken to change with its worth, at most. About 2 is usual


class SolvedRound(NamedTuple):
    chances: list[Array]  # everyone's, by the seat on turn
    residual: float  # about the most that the players could gain, between them, by playing one turn otherwise
    error: float  # the same, however often the round comes back


class _Try(NamedTuple):
    bust: float  # the worth of a bust for which the turn was solved
    value: float


class _Turn:
    """One seat's turn: its chance to be `blank`, scoring nothing, and what the other results give everyone."""

    def __init__(self, seat: int, outlook: Array, scores: Array) -> None:
        """`outlook` holds everyone's chances after each score from 1, and `scores` is a first way to play."""
        self._seat, self._outlook, self._tries = seat, outlook, list[_Try]()
        self.blank, self._scoring = float(scores[0]), scores[1:] @ outlook

    def chances(self, if_blank: Array) -> Array:
        chances: Array = self._scoring + self.blank * if_blank
        return chances

    def solve(self, rules: RuleSet, bust: float) -> None:
        scores = best_scores(rules, np.append(bust, self._outlook[:, self._seat]))
        self.blank, self._scoring = float(scores[0]), scores[1:] @ self._outlook
        self._tries.append(_Try(bust, self._value(bust)))

    def could_gain(self, bust: float) -> float:
        """The most that any other way to play could add, if a bust is worth this much."""
        return abs(bust - self._tries[-1].bust) if self._tries else inf

    def _value(self, bust: float) -> float:
        return float(self._scoring[self._seat] + self.blank * bust)


class _DuelTurn(_Turn):
    """With two players, what one gains the other loses, so a turn's value says all.

    The chance of a blank is how fast that value grows with the worth of a bust. It only carries the value to a nearby
    worth, and so is needed roughly: from a rough flow at the first try, and after that from the values themselves.
    """

    _doubt = 0.0  # in `blank`
    _goal: Goal | None = None

    def solve(self, rules: RuleSet, bust: float) -> None:
        if self._goal is None:
            payoff = np.append(bust, self._outlook[:, self._seat])
            self._goal = Goal(rules, "win", payoff, settled=TURN_SETTLED, leeway=LEEWAY)
            self.blank, self._doubt = self._goal.rough_blank(NEGLIGIBLE)
        else:
            self._goal.revise(bust)
            last = self._tries[-1]
            chord = (self._goal.value - last.value) / (bust - last.bust)
            bend = chord - self.blank  # from a true slope to the chord's, which is half the way to the slope here
            ahead = np.clip(bend, -chord / 2, (1 - chord) / 2) if len(self._tries) == 1 else 0.0
            self.blank, self._doubt = float(chord + ahead), abs(bend)
        own = self._goal.value - self.blank * bust
        self._scoring = np.roll([own, 1 - self.blank - own], self._seat)
        self._tries.append(_Try(bust, self._goal.value))

    def could_gain(self, bust: float) -> float:
        """An estimate, on the safe side."""
        away = super().could_gain(bust)
        return away * min(self._doubt + STEEPEST * away, 1.0)


def solve_round(rules: RuleSet, outlooks: list[Array], menu: Array, settled: float) -> SolvedRound:
    """`outlooks[seat]` holds everyone's chances (columns) once that seat banks each score from 1 (rows)."""
    players, width = len(outlooks), len(outlooks[0]) + 1
    menu = np.pad(menu, ((0, 0), (0, width - menu.shape[1])))
    guesses = [chances[0] for chances in play_round(menu, [outlook[None] for outlook in outlooks])]
    turns = []
    for seat, outlook in enumerate(outlooks):
        payoff = np.append(guesses[(seat + 1) % players][seat], outlook[:, seat])
        turns.append((_DuelTurn if players == 2 else _Turn)(seat, outlook, menu[(menu @ payoff).argmax()]))
    # More than two players must reply to each other in turn, or they may go round in circles.
    for seats in MOST_PASSES * ([[0, 1]] if players == 2 else [[seat] for seat in range(players)]):
        moves_on = 1 - prod(turn.blank for turn in turns)
        chances = _settle(turns, moves_on)
        busts = [chances[(one + 1) % players][one] for one in range(players)]
        gains = [turn.could_gain(bust) for turn, bust in zip(turns, busts, strict=True)]
        if sum(gains) / moves_on <= settled:
            return SolvedRound(chances, sum(gains), sum(gains) / moves_on)
        solves = [
            partial(turns[seat].solve, rules, busts[seat])
            for seat in seats
            if gains[seat] / moves_on > settled / players
        ]
        list(in_parallel(call, solves, not graph_of(rules).is_small))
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
