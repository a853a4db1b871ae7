"""The edges of the throws. In one block they differ only digit by digit, so each target is a sum of small arrays."""

from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np

from zdice.mdp.graph import SHIFT, Array
from zdice.rules import moves
from zdice.rules.chance import throws
from zdice.rules.dice import Face, Sign
from zdice.rules.position import Bus, Counts, Lot
from zdice.turn.numbering import Stage
from zdice.turn.states import Catalogue


class Fan(NamedTuple):
    """The outcomes of one hand that the player survives, column by column."""

    outcomes: list[moves.Outcome]
    weight: Array
    total: int
    gain: float  # ignoring rescues
    changes: list[tuple[Counts, int, Face | None]]  # the distinct changes of stage: dice aside, shotguns, item
    change: Array  # which of those each outcome makes
    block: Array
    banks: Array  # the Stop sign
    run_over: Array


class Throws:
    """`run_over_shift` says how far a stage's Run Over decisions lie from its tables; `banked` is the end of a turn."""

    def __init__(self, catalogue: Catalogue, run_over_shift: dict[Stage, int], banked: int) -> None:
        self.catalogue, self.rules = catalogue, catalogue.numbering.rules
        self.run_over_shift, self.banked = run_over_shift, banked
        self._fan = cache(self._make_fan)
        self._digit = cache(self._make_digit)
        self._landing = cache(self._make_landing)
        self._onward = cache(self._make_onward)

    def fan(self, stage: Stage, hand: Counts) -> Fan:
        lives = self.rules.deadly(stage.item) - stage.shotguns
        return self._fan(hand, stage.bus is Bus.RIDING, stage.item is Face.DRINK, lives)

    def successors(self, stage: Stage, hand: Counts) -> list[Stage]:
        return [self._onward(stage, change) for change in self.fan(stage, hand).changes]

    def _make_onward(self, stage: Stage, change: tuple[Counts, int, Face | None]) -> Stage:
        aside, shotguns, item = change
        return Stage(
            tuple(map(int.__add__, stage.aside, aside)), stage.shotguns + shotguns, stage.item or item, stage.bus
        )

    def _make_fan(self, hand: Counts, with_bus: bool, drink: bool, lives: int) -> Fan:
        thrown = throws(self.rules, hand, with_bus, drink)
        ways: Counter[moves.Outcome] = Counter()
        banking: dict[tuple[int, bool], moves.Outcome] = {}
        for outcome, count in thrown.items():
            if outcome.lives_left(lives) > 0:
                if outcome.sign is Sign.STOP:  # only the brains are left to matter
                    outcome = banking.setdefault((outcome.brains, outcome.rescue), outcome)
                ways[outcome] += count
        changes = [(tuple([lot.aside for lot in o.landed]), o.shotguns, o.item) for o in ways]
        distinct = list(dict.fromkeys(changes))
        total = sum(thrown.values())
        return Fan(
            outcomes=list(ways),
            weight=np.array(list(ways.values()), np.uint16),
            total=total,
            gain=sum(outcome.brains * count for outcome, count in ways.items()) / total,
            changes=distinct,
            change=np.array([distinct.index(change) for change in changes], int),
            block=np.array([self.catalogue.block_of_feet[tuple([lot.feet for lot in o.landed])] for o in ways], int),
            banks=np.array([o.sign is Sign.STOP for o in ways], bool),
            run_over=np.array([o.sign is Sign.RUN_OVER for o in ways], bool),
        )

    def _make_landing(self, kind: int, bus: Bus | None, landed: Lot, rescue: bool, banks: bool) -> Array:
        """For each heap of one kind: its number after the roll, and the rise in lane."""
        die, digit = self.rules.dice[kind], self.catalogue.numbering.digits(bus)[kind]
        heaps = [heap for heap in digit.heaps if sum(heap) + sum(landed) <= die.number]
        lots = [moves.land(die, Lot(0, 0, *heap), landed, rescue) for heap in heaps]
        return np.array([(0, lot.brains) if banks else digit.read[lot[2:5]] for lot in lots], np.uint32).T

    def _make_digit(self, hand: Counts, bus: Bus | None, drink: bool, lives: int) -> list[Array]:
        """For each digit, by value and outcome: its new value, and its share of the rise in lane."""
        fan = self._fan(hand, bus is Bus.RIDING, drink, lives)
        digits = [
            np.stack(
                [self._landing(kind, bus, o.landed[kind], o.rescue, o.sign is Sign.STOP) for o in fan.outcomes], -1
            )
            for kind in range(len(hand))
        ]
        counted = self.catalogue.numbering.counts_tokens(bus)
        tokens = np.arange(1 + counted)[:, None] + [outcome.brain_tokens for outcome in fan.outcomes]
        token = np.minimum(tokens, counted & ~fan.banks)
        return [*digits, np.array([token, tokens - token], np.uint32)]

    def fill(self, stage: Stage, hand: Counts, links: Array) -> None:
        """Write the links of one block: a row for each table, a column for each outcome."""
        fan = self.fan(stage, hand)
        if not fan.outcomes:
            return
        onward = self.successors(stage, hand)
        grids = np.array([self.catalogue.grid(stage) for stage in onward])
        offset, *strides = grids[fan.change, :, fan.block].T
        offset = offset + fan.run_over * np.array([self.run_over_shift.get(stage, 0) for stage in onward])[fan.change]
        lives = self.rules.deadly(stage.item) - stage.shotguns
        digits = self._digit(hand, stage.bus, stage.item is Face.DRINK, lives)
        sizes = self.catalogue.numbering.blocks(stage)[hand].sizes
        first, *rest = [
            digit[0, :size] * (stride.astype(np.uint32) << SHIFT) + digit[1, :size]
            for digit, size, stride in zip(digits, sizes, strides, strict=True)
        ]
        inner = np.where(fan.banks, self.banked, offset).astype(np.uint32)[None] << SHIFT
        for part in reversed(rest):
            inner = (part[:, None] + inner).reshape(-1, len(fan.outcomes))
        np.add(first[:, None], inner, out=links.reshape(len(first), *inner.shape))
