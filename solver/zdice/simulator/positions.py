"""The simulator's turn as the position that a strategy is asked about."""

from functools import lru_cache
from typing import Any

import numpy as np

from zdice.numeric.arrays import examples_of, kinds_of
from zdice.rules.position import Bus, Counts, Lot, Position
from zdice.rules.ruleset import RuleSet
from zdice.simulator.records import BUS_STATES, FACES, NONE, RIDING, Record, Records
from zdice.strategies.base import Strategy
from zdice.strategies.clauses import Clauses
from zdice.strategies.facts import BLIND_TO_DICE
from zdice.turn import turn_of


def position_of(rules: RuleSet, turn: Record) -> Position:
    """From a record that begins with `records.SEEN`. A player takes every die that is not in sight to be in the cup."""
    tokens, feet, singles, doubles, discarded, aside, shotguns, item, bus, *_ = turn.item()
    piles = zip(feet.tolist(), singles.tolist(), doubles.tolist(), discarded.tolist(), aside.tolist(), strict=True)
    lots = tuple([Lot(die.number - sum(out), *out) for die, out in zip(rules.dice, piles, strict=False)])
    return Position(rules, lots, tokens, shotguns, None if item == NONE else FACES[item], BUS_STATES[bus])


def sees_dice(strategy: Strategy) -> bool:
    """Whether it may matter to a strategy where each die lies. If not, one answer does for many positions."""
    by_counts = isinstance(strategy, Clauses) and strategy.used <= BLIND_TO_DICE - {"bust"}
    return not by_counts or strategy.rules.refill == "never" or strategy.rules.leave_bus == "only-chasing"


@lru_cache(maxsize=16)
def _asides(rules: RuleSet) -> dict[tuple[object, ...], list[Counts]]:
    """For each count of shotguns, item and state of the bus: the dice that can lie aside."""
    found: dict[tuple[object, ...], list[Counts]] = {}
    for stage in turn_of(rules).stages:
        if not stage.run_over:
            found.setdefault(stage.in_view, []).append(stage.aside)
    return found


def are_lawful(rules: RuleSet, turns: Records) -> Any:
    """Which of many `records.SEEN` the rules allow, so that `believable` would leave them as they are."""

    def is_allowed(shotguns: int, item: int, bus: int, *aside: int) -> bool:
        return aside in _asides(rules).get((shotguns, None if item == NONE else FACES[item], BUS_STATES[bus]), [aside])

    kinds = len(rules.dice)
    columns = np.array([turns["shotguns"], turns["item"], turns["bus"], *turns["aside"].T[:kinds]])
    first = examples_of(which := kinds_of(columns))
    lawful = np.array([is_allowed(*row) for row in columns.T[first].tolist()], bool)[which]
    out = turns["feet"] + turns["singles"] + turns["doubles"] + turns["discarded"] + turns["aside"]
    lawful &= (out[:, :kinds] <= [die.number for die in rules.dice]).all(1)
    return lawful & ((turns["bus"] >= RIDING) | ~turns["discarded"].any(1))


def believable(position: Position) -> Position:
    """What a bot makes of a faulty engine's dice: the nearest position that the rules allow, with the same counts."""
    rules, aside = position.rules, tuple([lot.aside for lot in position.lots])
    allowed = _asides(rules).get((position.shotguns, position.item, position.bus), [aside])
    may_discard = position.bus in (Bus.RIDING, Bus.GONE)
    if aside in allowed and all(lot.cup >= 0 and (may_discard or not lot.discarded) for lot in position.lots):
        return position
    nearest = min(allowed, key=lambda other: sum(abs(a - b) for a, b in zip(aside, other, strict=True)))
    lots = []
    for die, lot, set_aside in zip(rules.dice, position.lots, nearest, strict=True):
        room, kept = die.number - set_aside, []
        for wanted in (lot.feet, lot.singles, lot.doubles, lot.discarded if may_discard else 0):
            kept.append(max(min(wanted, room), 0))
            room -= kept[-1]
        lots.append(Lot(room, *kept)._replace(aside=set_aside))
    return position._replace(lots=tuple(lots), brain_tokens=position.brains - sum(lot.brains for lot in lots))
