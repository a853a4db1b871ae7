"""What each action is worth in all the positions that fit some counts."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from zdice.advice.objective import Objective, plain_number
from zdice.numeric.arrays import Array
from zdice.rules.position import Action, Position
from zdice.turn import BUS, NOWHERE, ROLL, STOP, payoffs_of, premiums_of, risks, stage_of

ALL_THAT_MATTERS = 10**12  # spare brains: with so many, the safer of two rolls is the better


class Worth(NamedTuple):
    """An action's usual value, and the least and the most that it can be."""

    value: float
    low: float
    high: float


class Worths:
    """Arrays are by action and position, and hold NaN where the action is illegal."""

    def __init__(self, objective: Objective, found: list[Position], hidden: int) -> None:
        """The positions hold `hidden` more tokens than they show."""
        self._spare = hidden if objective.name == "brains" else 0
        parts = [_values_and_risks(objective, positions) for positions in found]
        self.values, self._risks = np.concatenate(parts, axis=2)

    def summary(self, weights: Array) -> dict[Action, Worth]:
        """For each action that is legal anywhere, over the positions where it is."""
        found = {}
        for action, values, busts in zip(Action, self.values, self._risks, strict=True):
            if (legal := ~np.isnan(values)).any():
                values, busts, shares = values[legal], busts[legal], weights[legal] if weights[legal].any() else None
                order = values - min(self._spare, ALL_THAT_MATTERS) * busts
                low, high = (self._whole(values[at], busts[at]) for at in (order.argmin(), order.argmax()))
                usual = self._whole(np.average(values, weights=shares), np.average(busts, weights=shares))
                found[action] = Worth(min(max(usual, low), high), low, high)  # a mean can round to just outside
        return found

    def lost_by(self, wish: Action) -> Array:
        """What an action gives away in each position. Where it is illegal, the other way to go on stands in."""
        taken = self.values[list(Action).index(wish)]
        for other in self.values[[ROLL, BUS, STOP]]:
            taken = np.where(np.isnan(taken), other, taken)
        lost: Array = np.nanmax(self.values, axis=0) - taken
        return lost

    def _whole(self, value: float, risk: float) -> float:
        """With the spare brains, which are kept unless this roll busts."""
        return plain_number(Fraction(value) + self._spare * (1 - Fraction(risk)))


def _values_and_risks(objective: Objective, positions: Position) -> Array:
    solved, stage, brains = objective.solved, stage_of(positions), np.asarray(positions.brains, int)
    states, stopping = solved.turn.locate_each(positions), payoffs_of(solved, brains)
    found = np.full((2, len(Action), len(states)), np.nan)
    values, chances = found
    values[STOP], chances[STOP] = stopping, 0
    for choice, then, leads_to in solved.turn.options(stage):
        legal = np.flatnonzero(leads_to[states] != NOWHERE)
        rolls = leads_to[states[legal]]
        values[choice, legal] = stopping[legal] + premiums_of(solved, then, rolls, brains[legal])
        chances[choice, legal] = risks(solved.turn, then)[rolls]
    return found
