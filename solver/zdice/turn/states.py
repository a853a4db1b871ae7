"""Many states at once. The rules' functions on lots become look-up arrays, so they are not written again here."""

from collections.abc import Callable
from functools import cache, cached_property, partial
from math import prod
from typing import NamedTuple

import numpy as np

from zdice.mdp.arrays import Array
from zdice.rules import moves
from zdice.rules.dice import Die
from zdice.rules.position import Action, Bus, Lot
from zdice.rules.ruleset import HAND
from zdice.turn.numbering import Numbering, Stage, possible_piles

__all__ = ["Array", "Catalogue", "Lots", "States"]


class Lots:
    """Every lot that one kind of die can form, numbered; each field of `Lot` is an array over those numbers."""

    def __init__(self, numbering: Numbering, kind: int) -> None:
        rules = numbering.rules
        self.die: Die = rules.dice[kind]
        self.lots = [
            Lot(cup, feet, *pile, aside)
            for aside in sorted({stage.aside[kind] for stage in numbering.stages})
            for feet in range(HAND + 1)
            for pile in possible_piles(self.die, bool(rules.bus))
            if (cup := self.die.number - aside - feet - sum(pile)) >= 0
        ]
        self.number = {lot: number for number, lot in enumerate(self.lots)}
        self.cup, self.feet, self.singles, self.doubles, self.discarded, _ = np.array(self.lots, np.int16).T.copy()
        self.brains = self.singles + 2 * self.doubles
        self.applied = cache(self._applied)
        self.read = cache(lambda bus: self._read(numbering.digits(bus)[kind].read))
        self.members = cache(lambda bus, aside, feet: self._members(numbering.digits(bus)[kind].piles, aside, feet))

    def _applied(self, rule: Callable[..., Lot], *args: object) -> Array:
        """What `rule` makes of each lot. A lot that it does not fit stays as it is."""
        return np.array([self.number.get(rule(lot, *args), n) for n, lot in enumerate(self.lots)], np.int32)

    def _read(self, digit: dict[tuple[int, int, int], tuple[int, int]]) -> Array:
        return np.array([digit.get(lot.pile, (0, 0)) for lot in self.lots], np.int32).T.copy()

    def _members(self, piles: list[tuple[int, int, int]], aside: int, feet: int) -> Array:
        room = self.die.number - aside - feet
        return np.array([self.number[Lot(room - sum(h), feet, *h, aside)] for h in piles if sum(h) <= room], np.int32)


class States(NamedTuple):
    """States of one stage: for each kind of die an array of lot numbers, and an array of brain tokens."""

    catalogue: "Catalogue"
    stage: Stage
    lots: list[Array]
    tokens: Array

    def each(self, field: str) -> list[Array]:
        """A field of `Lot`, for each kind of die."""
        return [
            getattr(possible, field).take(lots) for possible, lots in zip(self.catalogue.kinds, self.lots, strict=True)
        ]

    def total(self, field: str) -> Array:
        first, *rest = self.each(field)
        return sum(rest, first)

    def only(self, rows: Array) -> "States":
        return self._replace(lots=[lots.take(rows) for lots in self.lots], tokens=self.tokens.take(rows))

    def changed(self, kind: int, rule: Callable[..., Lot], *args: object) -> "States":
        lots = self.catalogue.kinds[kind].applied(rule, *args).take(self.lots[kind])
        return self._replace(lots=[*self.lots[:kind], lots, *self.lots[kind + 1 :]])

    def with_bus(self, bus: Bus | None) -> "States":
        return self._replace(stage=self.stage._replace(bus=bus))

    def prepare(self, action: Action) -> tuple[Array, "States"]:
        """`moves.prepare` for all: the rows where the action is legal, and those states before the draw."""
        plans, bus = self.catalogue.plans(action, self.stage.bus)
        case = self.total("cup") * (HAND + 1) + self.total("feet")
        legal = np.flatnonzero(plans[0].take(case))
        discard, leftovers, refill = (np.flatnonzero(row) for row in plans[1:, case.take(legal)])
        ready = self.only(legal)
        ready.tokens[refill] += ready.only(refill).total("brains")
        for rule, rows in ((moves.discard_feet, discard), (moves.take_leftovers, leftovers), (moves.refill, refill)):
            for possible, lots in zip(self.catalogue.kinds, ready.lots, strict=True):
                lots[rows] = possible.applied(rule).take(lots.take(rows))
        return legal, ready.with_bus(bus)

    def locate(self) -> tuple[Array, Array]:
        """`Numbering.locate` for all: their states and lanes."""
        catalogue = self.catalogue
        if not len(self.tokens):
            return self.tokens, self.tokens
        offsets, *strides = catalogue.grid(self.stage)
        codes = (code.take(lots) for code, lots in zip(catalogue.feet_codes, self.lots, strict=True))
        block = catalogue.block_of_code.take(sum(codes))
        token = np.minimum(self.tokens, int(catalogue.numbering.counts_tokens(self.stage.bus)))
        state, lane = offsets.take(block) + token, self.tokens - token
        for possible, lots, stride in zip(catalogue.kinds, self.lots, strides, strict=False):
            number, forgotten = possible.read(self.stage.bus)
            state += number.take(lots) * stride.take(block)
            if forgotten.any():
                lane += forgotten.take(lots)
        return state, lane


class Catalogue:
    """A numbering in arrays."""

    def __init__(self, numbering: Numbering) -> None:
        self.numbering = numbering
        self.kinds = [Lots(numbering, kind) for kind in range(len(numbering.rules.dice))]
        self.feet_codes = [possible.feet.astype(np.int32) << 2 * kind for kind, possible in enumerate(self.kinds)]
        fullest = min(numbering.stages, key=lambda stage: (sum(stage.aside), stage.bus is Bus.RIDING))
        self.block_of_feet = {feet: block for block, feet in enumerate(numbering.blocks(fullest))}
        self.grid = cache(self._grid)
        self.plans = cache(self._plans)

    @cached_property
    def block_of_code(self) -> Array:
        blocks = np.zeros(4 ** len(self.kinds), np.int32)
        for feet, block in self.block_of_feet.items():
            blocks[sum(n << 2 * kind for kind, n in enumerate(feet))] = block
        return blocks

    def _grid(self, stage: Stage) -> Array:
        """The first state of each block, and each digit's stride in it."""
        grid = np.zeros((len(self.kinds) + 2, len(self.block_of_feet)), np.int32)
        for feet, block in self.numbering.blocks(stage).items():
            grid[:, self.block_of_feet[feet]] = (self.numbering.first[stage] + block.offset, *block.strides)
        return grid

    def _plans(self, action: Action, bus: Bus | None) -> tuple[Array, Bus | None]:
        """`moves.plan` for every number of feet and of dice in the cup."""
        rules = self.numbering.rules
        plan = partial(moves.plan, rules, action, bus)
        plans = [plan(feet, cup) for cup in range(sum(d.number for d in rules.dice) + 1) for feet in range(HAND + 1)]
        flags = np.array(
            [
                (True, plan.discard, plan.leftovers, plan.refill) if isinstance(plan, moves.Plan) else (False,) * 4
                for plan in plans
            ]
        ).T.copy()
        return flags, next((plan.bus for plan in plans if isinstance(plan, moves.Plan)), bus)

    def states(self, stage: Stage) -> States:
        """Every state of a stage, in order."""
        digits = np.empty((len(self.kinds) + 1, self.numbering.sizes[stage]), np.int32)
        for feet, (offset, sizes, strides) in self.numbering.blocks(stage).items():
            for kind, values in enumerate(self.members(stage, feet)):
                digits[kind, offset : offset + prod(sizes)].reshape(-1, sizes[kind], strides[kind])[:] = values[:, None]
        return States(self, stage, list(digits[:-1]), digits[-1])

    def members(self, stage: Stage, feet: tuple[int, ...]) -> list[Array]:
        """What each digit of a block runs through: lot numbers, and last the tokens."""
        lots = [possible.members(stage.bus, *n) for possible, *n in zip(self.kinds, stage.aside, feet, strict=True)]
        return [*lots, np.arange(1 + self.numbering.counts_tokens(stage.bus), dtype=np.int32)]
