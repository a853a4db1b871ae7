"""Every position that fits some bare counts."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from zdice.reading.description import Description, Said, drink_allows_feet, fewest_on_table, shotgun_worths
from zdice.rules.moves import hand_size
from zdice.rules.position import Bus, Lot, Position
from zdice.turn.numbering import Stage
from zdice.turn.states import Array, Catalogue, Lots, States


def fitting(said: Description, catalogue: Catalogue) -> Iterator[States]:
    """The positions of each stage that has any."""
    for stage in catalogue.numbering.stages:
        alike = (stage.shotguns, stage.item, stage.bus) == (said.shotgun_total, said.item, said.bus)
        if alike and _shotguns_fit(said, stage):
            states = _combined(said, catalogue, stage)
            if len(rows := np.flatnonzero(_totals_fit(said, states))):
                yield states.only(rows)


def position_at(found: list[States], row: int) -> Position:
    """One of the positions, counting through the stages in order."""
    for states in found:
        if row < len(states.tokens):
            break
        row -= len(states.tokens)
    catalogue, stage = states.catalogue, states.stage
    lots = tuple(possible.lots[lots[row]] for possible, lots in zip(catalogue.kinds, states.lots, strict=True))
    return Position(catalogue.numbering.rules, lots, int(states.tokens[row]), stage.shotguns, stage.item, stage.bus)


def column(found: list[States], field: str) -> Array:
    """A field of `Lot`, with a row for each kind of die and a column for each position."""
    if field == "aside":
        return np.hstack([np.tile(np.array(states.stage.aside)[:, None], len(states.tokens)) for states in found])
    return np.hstack([np.array(states.each(field)) for states in found])


def _combined(said: Description, catalogue: Catalogue, stage: Stage) -> States:
    """Each kind of die's lots with every other's, dropping on the way those with too many feet or brains."""
    most = said.brains if isinstance(said.brains, int) else np.inf
    lots: list[Array] = []
    feet = brains = np.zeros(1, np.int32)
    for kind, possible in enumerate(catalogue.kinds):
        fit = _fitting_lots(said, possible, kind, stage.aside[kind])
        feet, brains = np.add.outer(feet, possible.feet[fit]), np.add.outer(brains, possible.brains[fit])
        rows, columns = np.nonzero((feet <= hand_size(said.bus)) & (brains <= most))
        feet, brains = feet[rows, columns], brains[rows, columns]
        lots = [*(earlier[rows] for earlier in lots), fit[columns]]
    tokens = said.brains - brains if isinstance(said.brains, int) else np.full_like(brains, said.brain_tokens or 0)
    return States(catalogue, stage, lots, tokens)


def _totals_fit(said: Description, states: States) -> Array:
    fields = zip(states.each("cup"), states.each("feet"), states.stage.aside, strict=True)
    fewest = fewest_on_table(said, [Lot(cup, held, aside=aside) for cup, held, aside in fields])  # type: ignore[arg-type]
    on_table = sum(map(states.total, ("feet", "singles", "doubles"))) + sum(states.stage.aside)
    keep: Array = on_table >= np.maximum(fewest, 1)
    if said.brain_tokens is not None:
        keep &= states.tokens == said.brain_tokens
    for field in ("feet", "discarded", "cup"):
        if isinstance(count := getattr(said, field), int):
            keep &= states.total(field) == count
    return keep


def _shotguns_fit(said: Description, stage: Stage) -> bool:
    shot = [aside - item for aside, item in zip(stage.aside, said.item_dice, strict=True)]
    if not isinstance(said.shotguns, int):
        return shot == said.named(said.shotguns)
    if said.shotgun_tokens is None or said.bus is Bus.AVAILABLE:
        return True
    faces = [shotgun_worths(said.rules, kind) for kind, number in enumerate(shot) for _ in range(number)]
    return said.shotguns - said.shotgun_tokens in map(sum, product(*faces))


def _fitting_lots(said: Description, possible: Lots, kind: int, aside: int) -> Array:
    def named(part: Said, double: bool | None = None) -> int | None:
        return None if isinstance(part, int) else said.named(part, double)[kind]

    brains = 0 if said.brains is None and said.cup is not None else said.brains
    wanted = Lot(
        named(0 if said.cup is None else said.cup),  # type: ignore[arg-type]
        named(0 if said.feet is None else said.feet) if drink_allows_feet(said, kind) else 0,  # type: ignore[arg-type]
        named(brains, False),  # type: ignore[arg-type]
        named(brains, True),  # type: ignore[arg-type]
        named(said.discarded),  # type: ignore[arg-type]
        aside,
    )
    fits = (all(want in (None, have) for want, have in zip(wanted, lot, strict=True)) for lot in possible.lots)
    return np.flatnonzero(list(fits)).astype(np.int32)
