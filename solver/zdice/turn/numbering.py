"""A number for every table, by arithmetic alone.

A *table* is a position with all that cannot affect play blurred away. The brains that the blurring forgets are the
position's *lane*, so a position is a table and a lane, and no move ever lowers the lane. States fall into *stages*,
which a turn passes through in one direction; within a stage, into blocks by the feet held; and within a block each
kind of die is one digit of a mixed-radix number.
"""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate, product
from math import prod
from typing import NamedTuple

from zdice.errors import InputError
from zdice.rules.chance import handfuls
from zdice.rules.dice import SHOTGUNS, Die, Face, Sign
from zdice.rules.moves import can_be_rescued, hand_size
from zdice.rules.position import Bus, Counts, Lot, Position
from zdice.rules.ruleset import RuleSet

MOST_STATES = 8_000_000

Heap = tuple[int, int, int]  # singles, doubles and discarded dice of one kind


class Stage(NamedTuple):
    """What a turn can never go back on."""

    aside: Counts
    shotguns: int
    item: Face | None
    bus: Bus | None


class Block(NamedTuple):
    """The tables of a stage with the same feet. The last digit says whether there is a brain token."""

    offset: int
    sizes: tuple[int, ...]
    strides: tuple[int, ...]


def stage_of(position: Position) -> Stage:
    return Stage(tuple([lot.aside for lot in position.lots]), position.shotguns, position.item, position.bus)


def blur(rules: RuleSet, die: Die, bus: Bus | None, heap: Heap) -> Heap:
    """Count as discarded the brain dice that play as if they were."""
    singles, doubles, _ = heap
    if bus is Bus.RIDING:  # Run Over asks only whether there is one
        singles, doubles = min(singles, 1), min(doubles, 1)
    elif bus is Bus.GONE:
        singles *= rules.rescues and can_be_rescued(die, Face.BRAIN)
        doubles *= rules.rescues and can_be_rescued(die, Face.DOUBLE_BRAIN)
    return singles, doubles, sum(heap) - singles - doubles


def possible_heaps(die: Die, discards: bool) -> Iterator[Heap]:
    """Fewest dice first, so that the heaps that fit in a smaller lot come first too."""
    for spent in range(die.number + 1):
        for doubles in range(spent + 1 if die.has(Face.DOUBLE_BRAIN) else 1):
            for singles in range(spent - doubles + 1 if die.own_brain is Face.BRAIN else 1):
                if discards or singles + doubles == spent:
                    yield singles, doubles, spent - singles - doubles


class Digit:
    """The heaps that one kind of die can form in one state of the bus, numbered."""

    def __init__(self, rules: RuleSet, die: Die, bus: Bus | None) -> None:
        blurred = {heap: blur(rules, die, bus, heap) for heap in possible_heaps(die, bus in (Bus.RIDING, Bus.GONE))}
        self.heaps = list(dict.fromkeys(blurred.values()))
        numbers = {heap: number for number, heap in enumerate(self.heaps)}
        self.read = {  # a heap's number, and the brains forgotten
            heap: (numbers[seen], heap[0] - seen[0] + 2 * (heap[1] - seen[1])) for heap, seen in blurred.items()
        }
        self.size = [bisect_right(self.heaps, room, key=sum) for room in range(die.number + 1)]


class Numbering:
    """The numbering for one rule set. `sizes` gives each stage's number of tables, if that is already known."""

    def __init__(self, rules: RuleSet, sizes: dict[Stage, int] | None = None) -> None:
        self.rules = rules
        self.digits = cache(lambda bus: [Digit(rules, die, bus) for die in rules.dice])
        self.blocks = cache(self._blocks)
        self._table = lru_cache(maxsize=1 << 16)(self._decode)
        self.sizes = sizes or self._measure()
        self.stages = list(self.sizes)
        self._starts = [0, *accumulate(self.sizes.values())]
        self.first = dict(zip(self.stages, self._starts, strict=False))
        self.count = self._starts[-1]

    def counts_tokens(self, bus: Bus | None) -> bool:
        """Whether having a token can still matter, as something to give up when Run Over."""
        return bus in (Bus.AVAILABLE, Bus.RIDING) and self.rules.has_sign(Sign.RUN_OVER)

    def _blocks(self, stage: Stage) -> dict[Counts, Block]:
        rooms = tuple(die.number - aside for die, aside in zip(self.rules.dice, stage.aside, strict=True))
        digits, tokens = self.digits(stage.bus), 1 + self.counts_tokens(stage.bus)
        blocks, offset = {}, 0
        for held in range(hand_size(stage.bus) + 1):
            for feet in handfuls(rooms, held):
                sizes = (*[digit.size[room - n] for digit, room, n in zip(digits, rooms, feet, strict=True)], tokens)
                blocks[feet] = Block(offset, sizes, tuple([prod(sizes[i + 1 :]) for i in range(len(sizes))]))
                offset += prod(sizes)
        return blocks

    def _measure(self) -> dict[Stage, int]:
        sizes, total = {}, 0
        for stage in _stages(self.rules):
            last = next(reversed(self.blocks(stage).values()))
            sizes[stage] = last.offset + prod(last.sizes)
            total += sizes[stage]
            if total > MOST_STATES:
                raise InputError(f"this rule set has more than the limit of {MOST_STATES:,} tables; use fewer dice")
        return sizes

    def locate(self, position: Position) -> tuple[int, int]:
        """The table and the lane of a position."""
        stage = stage_of(position)
        offset, _, strides = self.blocks(stage)[tuple([lot.feet for lot in position.lots])]
        lane = position.brain_tokens
        table = self.first[stage] + offset
        if lane and strides[-2] == 2:
            table, lane = table + 1, lane - 1
        for digit, lot, stride in zip(self.digits(stage.bus), position.lots, strides, strict=False):
            number, forgotten = digit.read[lot[2:5]]
            table += number * stride
            lane += forgotten
        return table, lane

    def position(self, table: int, lane: int = 0) -> Position:
        """A position that plays as this table and lane do; the lane's brains are held as tokens."""
        rules, lots, tokens, shotguns, item, bus = self._table(table)
        return Position(rules, lots, tokens + lane, shotguns, item, bus)

    def _decode(self, table: int) -> Position:
        stage = self.stages[bisect_right(self._starts, table) - 1]
        table -= self.first[stage]
        feet, block = next(item for item in reversed(self.blocks(stage).items()) if item[1].offset <= table)
        *numbers, token = [(table - block.offset) // stride % size for size, stride in zip(*block[1:], strict=True)]
        lots = []
        for kind, digit in enumerate(self.digits(stage.bus)):
            heap, aside = digit.heaps[numbers[kind]], stage.aside[kind]
            lots.append(Lot(self.rules.dice[kind].number - feet[kind] - sum(heap) - aside, feet[kind], *heap, aside))
        return Position(self.rules, tuple(lots), token, stage.shotguns, stage.item, stage.bus)


def _stages(rules: RuleSet) -> Iterator[Stage]:
    buses = tuple(Bus) if rules.bus else (None,)
    bus_shoots = any(face.shotguns for face, _ in rules.bus)
    for item in (None, *rules.items):
        held = [bool(item) and kind == rules.item_die for kind in range(len(rules.dice))]
        limits = tuple(die.number * (die.has(*SHOTGUNS) and not h) for die, h in zip(rules.dice, held, strict=True))
        alive = range(rules.deadly(item))
        for shot in (shot for number in alive for shot in handfuls(limits, number)):
            faces = [
                [SHOTGUNS[face] for face, _ in die.faces if face in SHOTGUNS]
                for die, number in zip(rules.dice, shot, strict=True)
                for _ in range(number)
            ]
            totals = {sum(shown) for shown in product(*faces)}
            for bus, shotguns in product(buses, alive):
                with_tokens = bus_shoots and bus is not Bus.AVAILABLE and shotguns > min(totals)
                if shotguns in totals or with_tokens:
                    yield Stage(tuple(n + h for n, h in zip(shot, held, strict=True)), shotguns, item, bus)


@lru_cache(maxsize=16)
def numbering_of(rules: RuleSet) -> Numbering:
    return Numbering(rules)
