"""Every position that fits some bare counts. Those of one stage are one `Position`, whose numbers are arrays."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from zdice.numeric.arrays import Array
from zdice.reading.description import Description, Said, drink_allows_feet, fewest_on_table, shotgun_worths
from zdice.rules.moves import hand_size
from zdice.rules.position import Bus, Lot, Position, ways_to_be_spent
from zdice.rules.ruleset import HAND
from zdice.turn import Stage, turn_of


def fitting(said: Description) -> Iterator[Position]:
    """The positions of each stage that has any."""
    for stage in turn_of(said.rules).stages:
        alike = stage.in_view == (said.shotgun_total, said.item, said.bus) and not stage.run_over
        if alike and _shotguns_fit(said, stage):
            positions = _combined(said, stage)
            if len(rows := np.flatnonzero(_totals_fit(said, positions))):
                yield only(positions, rows)


def count_of(positions: Position) -> int:
    return int(np.size(positions.brain_tokens))


def only(positions: Any, rows: Array) -> Position:
    """Some of the positions."""
    lots = tuple([Lot._make([*(dice[rows] for dice in lot[:-1]), lot.aside]) for lot in positions.lots])
    some: Position = positions._replace(lots=lots, brain_tokens=positions.brain_tokens[rows])
    return some


def position_at(found: list[Any], row: int) -> Position:
    """One of the positions, counting through the stages in order."""
    for positions in found:
        if row < count_of(positions):
            break
        row -= count_of(positions)
    lots = tuple([Lot._make([*(dice.item(row) for dice in lot[:-1]), lot.aside]) for lot in positions.lots])
    position: Position = positions._replace(lots=lots, brain_tokens=positions.brain_tokens.item(row))
    return position


def column(found: list[Position], field: str) -> Array:
    """A field of `Lot`, with a row for each kind of die and a column for each position."""
    return np.hstack([[np.broadcast_to(getattr(lot, field), count_of(some)) for lot in some.lots] for some in found])


def _combined(said: Description, stage: Stage) -> Position:
    """Each kind of die's lots with every other's, dropping on the way those with too many feet or brains."""
    most = said.brains if isinstance(said.brains, int) else np.inf
    kinds = [_fitting_lots(said, kind, aside) for kind, aside in enumerate(stage.aside)]
    picks: list[Array] = []  # for each kind so far, which of its lots
    feet = brains = np.zeros(1, np.int32)
    for lots in kinds:
        feet, brains = np.add.outer(feet, lots.feet), np.add.outer(brains, lots.brains)
        rows, columns = np.nonzero((feet <= hand_size(said.bus)) & (brains <= most))
        feet, brains, picks = feet[rows, columns], brains[rows, columns], [*(pick[rows] for pick in picks), columns]
    tokens: Any = said.brains - brains if isinstance(said.brains, int) else np.full_like(brains, said.brain_tokens or 0)
    chosen = zip(kinds, picks, stage.aside, strict=True)
    picked = tuple([Lot._make([*(dice[pick] for dice in lots[:-1]), aside]) for lots, pick, aside in chosen])
    return Position(said.rules, picked, tokens, *stage.in_view)


def _totals_fit(said: Description, positions: Position) -> Array:
    on_table = sum(lot.feet + lot.singles + lot.doubles + lot.aside for lot in positions.lots)
    keep: Array = on_table >= np.maximum(fewest_on_table(said, positions.lots), 1)
    if said.brain_tokens is not None:
        keep &= positions.brain_tokens == said.brain_tokens
    for field in ("feet", "discarded", "cup"):
        if isinstance(count := getattr(said, field), int):
            keep &= sum(getattr(lot, field) for lot in positions.lots) == count
    return keep


def _shotguns_fit(said: Description, stage: Stage) -> bool:
    shot = [aside - item for aside, item in zip(stage.aside, said.item_dice, strict=True)]
    if not isinstance(said.shotguns, int):
        return shot == said.named(said.shotguns)
    if said.shotgun_tokens is None or said.bus is Bus.AVAILABLE:
        return True
    faces = [shotgun_worths(said.rules, kind) for kind, number in enumerate(shot) for _ in range(number)]
    return said.shotguns - said.shotgun_tokens in map(sum, product(*faces))


def _fitting_lots(said: Description, kind: int, aside: int) -> Any:
    """Where the dice of one kind can be, as one lot of arrays."""

    def named(part: Said, double: bool | None = None) -> int | None:
        return None if isinstance(part, int) else said.named(part, double)[kind]

    die, brains = said.rules.dice[kind], 0 if said.brains is None and said.cup is not None else said.brains
    wanted = (
        named(0 if said.cup is None else said.cup),
        named(0 if said.feet is None else said.feet) if drink_allows_feet(said, kind) else 0,
        named(brains, False),
        named(brains, True),
        named(said.discarded),
        aside,
    )
    lots = [
        Lot(cup, feet, *spent, aside)
        for feet, spent in product(range(HAND + 1), ways_to_be_spent(die, said.bus in (Bus.RIDING, Bus.GONE)))
        if (cup := die.number - aside - feet - sum(spent)) >= 0
    ]
    fit = [lot for lot in lots if all(want in (None, have) for want, have in zip(wanted, lot, strict=True))]
    return Lot(*np.array(fit, np.int16).reshape(-1, len(Lot._fields)).T)
