"""Solving a ladder for many payoffs at once, which are nothing below some *mark*, and all alike above their marks.

Below its mark a player has nothing to lose, and so goes on. Above it, the mark makes no difference. So the way up and
the rungs above are each worked out once for all the payoffs, and only the rung of the mark is solved for each.

A payoff has several columns. The first is what the player plays for, and the others are carried along.
"""

import numpy as np

from zdice.mdp import EQUAL
from zdice.mdp.arrays import Array, aligned
from zdice.mdp.compiled import compiled, signed, u
from zdice.mdp.ladder import Ladder
from zdice.mdp.lanes import AT_ONCE, each, load, rounded_up, store


class Marks:
    """Play stops at the `top` score, and the payoff there holds for any more."""

    def __init__(self, ladder: Ladder, top: int) -> None:
        self._ladder, self.top = ladder, top
        steps, choices = len(ladder.choice), ladder.choices
        self._arrivals = np.zeros((top, ladder.rungs * choices))
        """By mark and choice: the chance that it is the first to be met on the mark's rung or above."""
        mass = np.zeros(steps + ladder.rungs * choices)
        mass[ladder.start] = 1.0
        for mark in range(1, top):
            _go_on(ladder, mass)
            self._arrivals[mark, :-choices] = mass[steps + choices :]
            mass[:steps], mass[steps:] = 0.0, self._arrivals[mark]

    def means(self, marks: Array, at_marks: Array, above: Array) -> Array:
        """The mean of each payoff (rows) with best play.

        No mark is below 1, or as high as the top. `at_marks` has a row for each payoff, and `above` has one for each
        score past the lowest mark, up to the top.
        """
        ladder, columns = self._ladder, above.shape[1]
        steps, width = len(ladder.choice), rounded_up(columns)
        at_marks, above = (np.pad(payoffs, ((0, 0), (0, width - columns))) for payoffs in (at_marks, above))
        values = aligned((steps + ladder.rungs * ladder.choices) * width)
        by_rung = values[steps * width :].reshape(ladder.rungs, ladder.choices, width)
        by_rung[:] = above[-1]
        means = np.empty_like(at_marks)
        for score in range(self.top - 1, int(marks.min()) - 1, -1):
            _solve_rung(ladder, above[score - self.top], values)  # the one above this score
            for rung in range(ladder.rungs - 1, 0, -1):
                by_rung[rung] = by_rung[rung - 1]
            for payoff in np.flatnonzero(marks == score):
                _solve_rung(ladder, at_marks[payoff], values)
                means[payoff] = self._arrivals[score] @ by_rung.reshape(-1, width)
        return means[:, :columns]


@compiled
def _go_on(ladder: Ladder, mass: Array) -> None:
    """Move the mass in the rows of one rung along the edges, never stopping."""
    for step in range(len(ladder.choice) - 1, -1, -1):
        chosen = mass[ladder.choice[step]] if ladder.choice[step] else 0.0
        passing = (mass[step] + chosen) / (1 - ladder.again[step])
        for edge in range(ladder.first[step], ladder.first[step + 1]):
            mass[ladder.target[edge]] += ladder.chance[edge] * passing


@compiled
def _solve_rung(ladder: Ladder, stopping: Array, values: Array) -> None:
    """Work out the rows of a rung's steps and choices, from those above and the payoff for `stopping` on it."""
    first, target, chance, width = ladder.first, ladder.target, ladder.chance, len(stopping)
    bar = stopping[0] + EQUAL * min(stopping[0], 1.0)  # as in `policy.best_choices`
    for step in range(u(len(ladder.choice))):
        own, choice, again = signed(step) * width, signed(ladder.choice[step]) * width, ladder.again[step]
        for column in range(0, width, AT_ONCE):
            sums = each(0.0)
            for edge in range(u(first[step]), u(first[step + u(1)])):
                sums += each(chance[edge]) * load(values, signed(target[edge]) * width + column)
            store(values, own + column, sums)
        if choice:
            goes_on = values[own] > bar * (1 - again)
            for column in range(0, width, AT_ONCE):
                others = load(values, own + column)
                chosen = others * each(1 / (1 - again)) if goes_on else load(stopping, column)
                store(values, choice + column, chosen)
                store(values, own + column, others + each(again) * chosen)
