"""Piles: the spent dice, which a refill would put back, and whether the player has a brain token.

Piles that play alike are one pile. On the bus, Run Over asks only whether there is a token, and whether there is a
brain die of each kind. Once the bus is gone, a brain die that cannot be rescued plays just as a discard does.
"""

from functools import lru_cache
from typing import Any, cast

import numpy as np

from zdice.numeric.arrays import Array
from zdice.rules.dice import Die, Face, Sign
from zdice.rules.moves import can_be_rescued
from zdice.rules.position import Bus, Lot, Position, Spent, ways_to_be_spent
from zdice.rules.ruleset import HAND, RuleSet

ANY_NUMBER = 1 << 62  # of brains


@lru_cache(maxsize=256)
def plays_as(rules: RuleSet, die: Die, bus: Bus | None) -> dict[Spent, Spent]:
    """For each way in which a kind of die can be spent: the same, with those that play as discards counted as such."""
    found = {}
    for spent in ways_to_be_spent(die, discards=bus in (Bus.RIDING, Bus.GONE)):
        singles, doubles, _ = spent
        if bus is Bus.RIDING:
            singles, doubles = min(singles, 1), min(doubles, 1)
        elif bus is Bus.GONE:
            singles *= rules.rescues and can_be_rescued(die, Face.BRAIN)
            doubles *= rules.rescues and can_be_rescued(die, Face.DOUBLE_BRAIN)
        found[spent] = singles, doubles, sum(spent) - singles - doubles
    return found


def token_matters(rules: RuleSet, bus: Bus | None) -> bool:
    """Whether Run Over could still take one."""
    return bus in (Bus.AVAILABLE, Bus.RIDING) and rules.has_sign(Sign.RUN_OVER)


class Piles:
    """Every pile that can form in one state of the bus, numbered. The arrays here are by pile."""

    def __init__(self, rules: RuleSet, bus: Bus | None) -> None:
        self._token_matters = token_matters(rules, bus)
        kinds = [list(dict.fromkeys(plays_as(rules, die, bus).values())) for die in rules.dice]
        shape = (1 + self._token_matters, *map(len, kinds))  # a pile's number has a digit for each of these
        self._token_place, *places = (int(np.prod(shape[axis + 1 :])) for axis in range(len(shape)))
        self._terms = []  # by kind, singles, doubles and discards: what they add to a pile's number
        for die, kind, place in zip(rules.dice, kinds, places, strict=True):
            terms = np.zeros((die.number + HAND + 1,) * 3, np.int32)  # with room for piles that cannot form
            for spent, alike in plays_as(rules, die, bus).items():
                terms[spent] = kind.index(alike) * place
            self._terms.append(terms)

        # Each digit has an axis to itself, so a sum over the kinds is worked out for all piles only at its last step.
        token, *digits = np.indices(shape, np.int16, sparse=True)
        lots = (Lot(0, 0, *np.array(kind, np.int16).T[:, digit]) for kind, digit in zip(kinds, digits, strict=True))
        self.every: Any = Position(rules, tuple(lots), cast(int, token), bus=bus)
        """A position whose numbers are arrays, so that one call of a function in `rules` changes every pile."""
        self._shape = shape
        self.spent = np.stack([self.by_pile(lot.spent) for lot in self.every.lots], axis=1).astype(np.int8)
        """By pile and kind of die."""
        self.fewest = self.by_pile(self.every.brains).astype(np.int64)
        """The fewest brains that a player with this pile can hold."""
        hidden = sum(lot.discarded * np.where(lot.doubles, 2, lot.singles > 0) for lot in self.every.lots)
        self.most = np.where(self.by_pile(token == self._token_matters), ANY_NUMBER, self.fewest + self.by_pile(hidden))
        """The most. Only a pile that is known to have no token has a limit."""

    def by_pile(self, figures: Any) -> Array:
        """Any figures of `every` pile, laid out by the pile's number."""
        return np.broadcast_to(figures, self._shape).ravel()

    def number(self, position: Position) -> Any:
        """The pile of a position, or of many."""
        number = self._token_place * (self._token_matters & (position.brain_tokens > 0))
        for terms, lot in zip(self._terms, position.lots, strict=True):
            number = number + terms[lot.singles, lot.doubles, lot.discarded]
        return number
