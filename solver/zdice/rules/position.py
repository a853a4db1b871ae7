"""Where every die is, part-way through a turn."""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from zdice.phrases import plural
from zdice.rules.dice import Die, Face
from zdice.rules.ruleset import RuleSet, write_dice

Counts = tuple[int, ...]  # a number of dice of each kind
Spent = tuple[int, int, int]  # the singles, doubles and discards of one kind


class Action(StrEnum):
    """In the order preferred when they are worth the same."""

    STOP = "stop"
    ROLL = "roll"
    BUS = "bus"


class Bus(StrEnum):
    AVAILABLE = "available"
    RIDING = "riding"
    GONE = "gone"


class Lot(NamedTuple):
    """Where the dice of one kind are."""

    cup: int = 0
    feet: int = 0  # once the draw is made, all the dice in hand
    singles: int = 0  # in the brain pile, worth one
    doubles: int = 0  # in the brain pile, worth two
    discarded: int = 0
    aside: int = 0  # shotguns and items, out for the turn

    @property
    def brains(self) -> int:
        return self.singles + 2 * self.doubles

    @property
    def spent(self) -> int:
        """The dice that a refill would put back."""
        return self.singles + self.doubles + self.discarded

    @property
    def pile(self) -> Spent:
        """The same dice, by where they lie."""
        return self.singles, self.doubles, self.discarded


def ways_to_be_spent(die: Die, discards: bool) -> Iterator[Spent]:
    """The `Lot.pile` that a kind of die can form, fewest dice first."""
    for spent in range(die.number + 1):
        for doubles in range(spent + 1 if die.has(Face.DOUBLE_BRAIN) else 1):
            for singles in range(spent - doubles + 1 if die.own_brain is Face.BRAIN else 1):
                if discards or singles + doubles == spent:
                    yield singles, doubles, spent - singles - doubles


class Position(NamedTuple):
    """The table as a player sees it. Build one with `zdice.position`."""

    rules: RuleSet
    lots: tuple[Lot, ...]
    brain_tokens: int = 0
    shotguns: int = 0  # from dice and tokens alike
    item: Face | None = None
    bus: Bus | None = None  # None in a set without the bus

    def __repr__(self) -> str:
        return f"<position: {self}>"

    def __str__(self) -> str:
        extras = [self.item, self.bus and f"bus {self.bus}"]
        counts = ", ".join([plural(self.brains, "brain"), plural(self.shotguns, "shotgun"), *filter(None, extras)])
        cup = write_dice(self.rules, self.cup_counts) if self.cup_count else "empty"
        return f"{counts}; feet: {write_dice(self.rules, self.feet_counts)}; cup: {cup}"

    @property
    def brains(self) -> int:
        """What stopping would score."""
        return self.brain_tokens + sum([lot.singles + 2 * lot.doubles for lot in self.lots])

    @property
    def lives(self) -> int:
        """How many more shotguns would end the turn."""
        return self.rules.deadly(self.item) - self.shotguns

    @property
    def feet(self) -> Counter[str]:
        """The feet, by the die's name."""
        return Counter({die.name: lot.feet for die, lot in zip(self.rules.dice, self.lots, strict=True) if lot.feet})

    @property
    def cup(self) -> Counter[str]:
        """The dice in the cup, by name."""
        return Counter({die.name: lot.cup for die, lot in zip(self.rules.dice, self.lots, strict=True) if lot.cup})

    @property
    def feet_counts(self) -> Counts:
        return tuple([lot.feet for lot in self.lots])

    @property
    def cup_counts(self) -> Counts:
        return tuple([lot.cup for lot in self.lots])

    @property
    def feet_count(self) -> int:
        return sum([lot.feet for lot in self.lots])

    @property
    def cup_count(self) -> int:
        return sum([lot.cup for lot in self.lots])

    @property
    def is_start(self) -> bool:
        """True before the first roll, which is compulsory."""
        return not self.shotguns and self == start(self.rules)

    def with_lot(self, kind: int, lot: Lot) -> "Position":
        return self._replace(lots=(*self.lots[:kind], lot, *self.lots[kind + 1 :]))


@lru_cache(maxsize=16)
def start(rules: RuleSet) -> Position:
    """A full cup and an empty table."""
    return Position(rules, tuple([Lot(die.number) for die in rules.dice]), bus=Bus.AVAILABLE if rules.bus else None)
