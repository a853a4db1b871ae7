"""Stages: the part of a position that a turn never goes back on."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from zdice.rules.chance import handfuls
from zdice.rules.dice import SHOTGUNS, Face, Sign
from zdice.rules.position import Bus, Counts, Position
from zdice.rules.ruleset import RuleSet


class Stage(NamedTuple):
    aside: Counts  # the dice that are out for the turn
    shotguns: int
    item: Face | None
    bus: Bus | None
    run_over: bool = False  # the brain is counted as lost, but the player has yet to say which

    @property
    def in_view(self) -> tuple[int, Face | None, Bus | None]:
        """All but the colours of the dice aside."""
        return self.shotguns, self.item, self.bus

    def can_reach(self, other: "Stage") -> bool:
        """False only if no play leads from this stage to the other."""
        buses = [None, *Bus]
        return (
            all(map(int.__le__, self.aside, other.aside))
            and other.shotguns - self.shotguns >= sum(other.aside) - sum(self.aside) - (other.item != self.item)
            and self.item in (None, other.item)
            and buses.index(self.bus) <= buses.index(other.bus)
        )


def stage_of(position: Position, run_over: bool = False) -> Stage:
    aside = tuple([lot.aside for lot in position.lots])
    return Stage(aside, position.shotguns, position.item, position.bus, run_over)


def stages_of(rules: RuleSet) -> Iterator[Stage]:
    """Every stage in which a player can be alive, that of the start first."""
    buses = tuple(Bus) if rules.bus else (None,)
    bus_shoots = any(face.shotguns for face, _ in rules.bus)
    for item in (None, *rules.items):
        alive = range(rules.deadly(item))
        for aside, totals in _asides(rules, item):
            for bus, shotguns in product(buses, alive):
                with_tokens = bus_shoots and bus is not Bus.AVAILABLE and shotguns > min(totals)
                if shotguns in totals or with_tokens:
                    yield Stage(aside, shotguns, item, bus)
                    if bus is Bus.RIDING and rules.has_sign(Sign.RUN_OVER):
                        yield Stage(aside, shotguns, item, bus, run_over=True)


def _asides(rules: RuleSet, item: Face | None) -> Iterator[tuple[Counts, set[int]]]:
    """The dice that can be aside with this item, and the numbers of shotguns that they can show."""
    held = [bool(item) and kind == rules.item_die for kind in range(len(rules.dice))]
    limits = tuple(die.number if die.has(*SHOTGUNS) and not h else 0 for die, h in zip(rules.dice, held, strict=True))
    for shot in (shot for number in range(rules.deadly(item)) for shot in handfuls(limits, number)):
        faces = [
            [SHOTGUNS[face] for face, _ in die.faces if face in SHOTGUNS]
            for die, number in zip(rules.dice, shot, strict=True)
            for _ in range(number)
        ]
        yield tuple(map(int.__add__, shot, held)), {sum(shown) for shown in product(*faces)}
