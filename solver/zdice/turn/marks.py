"""Solving a ladder for many payoffs at once, which are nothing below some *mark*, and all alike above their marks.

Below its mark a player has nothing to lose, and so goes on. Above it, the mark makes no difference. So the way up and
the rungs above are each worked out once for all the payoffs, and only the rung of the mark is solved for each.

A payoff has several columns. The first is what the player plays for, and the others are carried along.
"""

import numpy as np

from zdice.numeric.arrays import Array
from zdice.numeric.compiled import compiled, unsigned
from zdice.rules.ruleset import RuleSet
from zdice.turn.choosing import EQUAL
from zdice.turn.ladder import Ladder, ladder_of


class Marks:
    """Play stops at the `top` score, and the payoff there holds for any more."""

    def __init__(self, rules: RuleSet, top: int) -> None:
        self._ladder = ladder = ladder_of(rules)
        self.top = top
        rolls, choices = len(ladder.choice), ladder.choices
        self._arrivals = np.zeros((top, ladder.rungs * choices))
        """By mark and choice: the chance that it is the first to be met on the mark's rung or above."""
        mass = np.zeros(rolls + ladder.rungs * choices)
        mass[ladder.start] = 1.0
        for mark in range(1, top):
            _go_on(ladder, mass)
            self._arrivals[mark, :-choices] = mass[rolls + choices :]
            mass[:rolls], mass[rolls:] = 0.0, self._arrivals[mark]

    def means(self, marks: Array, at_marks: Array, above: Array) -> Array:
        """The mean of each payoff (rows) with best play.

        No mark is below 1, or as high as the top. `at_marks` has a row for each payoff, and `above` has one for each
        score past the lowest mark, up to the top.
        """
        ladder, rolls, width = self._ladder, len(self._ladder.choice), above.shape[1]
        values = np.zeros((rolls + ladder.rungs * ladder.choices, width))
        by_rung = values[rolls:].reshape(ladder.rungs, ladder.choices, width)
        by_rung[:] = above[-1]
        means = np.empty_like(at_marks)
        for score in range(self.top - 1, int(marks.min()) - 1, -1):
            _solve_rung(ladder, above[score - self.top], values)  # the one above this score
            for rung in range(ladder.rungs - 1, 0, -1):
                by_rung[rung] = by_rung[rung - 1]
            for payoff in np.flatnonzero(marks == score):
                _solve_rung(ladder, at_marks[payoff], values)
                means[payoff] = self._arrivals[score] @ by_rung.reshape(-1, width)
        return means


@compiled
def _go_on(ladder: Ladder, mass: Array) -> None:
    """Move the mass in the rows of one rung along the edges, never stopping."""
    for roll in range(len(ladder.choice) - 1, -1, -1):
        chosen = mass[ladder.choice[roll]] if ladder.choice[roll] else 0.0
        passing = (mass[roll] + chosen) / (1 - ladder.again[roll])
        for edge in range(ladder.first[roll], ladder.first[roll + 1]):
            mass[ladder.target[edge]] += ladder.chance[edge] * passing


@compiled
def _solve_rung(ladder: Ladder, stopping: Array, values: Array) -> None:
    """Work out the rows of a rung's rolls and choices, from those above and the payoff for `stopping` on it."""
    first, target, chance, columns = ladder.first, ladder.target, ladder.chance, range(unsigned(len(stopping)))
    bar = stopping[0] + EQUAL * min(stopping[0], 1.0)  # as in `choosing.pick`
    for roll in range(unsigned(len(ladder.choice))):
        for column in columns:
            others = 0.0
            for edge in range(first[roll], first[roll + unsigned(1)]):
                others += chance[edge] * values[target[unsigned(edge)], column]
            values[roll, column] = others
        choice, again = ladder.choice[roll], ladder.again[roll]
        if choice:
            goes_on = values[roll, 0] > bar * (1 - again)
            for column in columns:
                values[choice, column] = values[roll, column] / (1 - again) if goes_on else stopping[column]
                values[roll, column] += again * values[choice, column]
