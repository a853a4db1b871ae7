"""A number for every state, by arithmetic alone. This file must stay light.

A *state* is a position with all that cannot affect play blurred away. The brains that the blurring forgets are the
position's *lane*, so a position is a state and a lane, and no move ever lowers the lane. States fall into *stages*,
which a turn passes through in one direction; within a stage, into *blocks* by the feet held; and within a block each
kind of die is one *digit* of a mixed-radix number, which says what *pile* its spent dice form.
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

MOST_STATES = 40_000_000
QUICKLY_SOLVED = 500_000  # states

ROLL, BUS = 0, 1  # an option's label; when Run Over it is the loss's place in `moves.all_losses`

Pile = tuple[int, int, int]  # singles, doubles and discarded dice of one kind


class Stage(NamedTuple):
    """What a turn can never go back on."""

    aside: Counts
    shotguns: int
    item: Face | None
    bus: Bus | None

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


class Block(NamedTuple):
    """The states of a stage with the same feet. The last digit says whether there is a brain token."""

    offset: int
    sizes: tuple[int, ...]
    strides: tuple[int, ...]


def stage_of(position: Position) -> Stage:
    return Stage(tuple([lot.aside for lot in position.lots]), position.shotguns, position.item, position.bus)


def blur(rules: RuleSet, die: Die, bus: Bus | None, pile: Pile) -> Pile:
    """Count as discarded the brain dice that play as if they were."""
    singles, doubles, _ = pile
    if bus is Bus.RIDING:  # Run Over asks only whether there is one
        singles, doubles = min(singles, 1), min(doubles, 1)
    elif bus is Bus.GONE:
        singles = singles if rules.rescues and can_be_rescued(die, Face.BRAIN) else 0
        doubles = doubles if rules.rescues and can_be_rescued(die, Face.DOUBLE_BRAIN) else 0
    return singles, doubles, sum(pile) - singles - doubles


def possible_piles(die: Die, discards: bool) -> Iterator[Pile]:
    """Fewest dice first, so that the piles that fit in a smaller lot come first too."""
    for spent in range(die.number + 1):
        for doubles in range(spent + 1 if die.has(Face.DOUBLE_BRAIN) else 1):
            for singles in range(spent - doubles + 1 if die.own_brain is Face.BRAIN else 1):
                if discards or singles + doubles == spent:
                    yield singles, doubles, spent - singles - doubles


class Digit:
    """The piles that one kind of die can form in one state of the bus, numbered."""

    def __init__(self, rules: RuleSet, die: Die, bus: Bus | None) -> None:
        blurred = {pile: blur(rules, die, bus, pile) for pile in possible_piles(die, bus in (Bus.RIDING, Bus.GONE))}
        self.piles = list(dict.fromkeys(blurred.values()))
        numbers = {pile: number for number, pile in enumerate(self.piles)}
        self.read = {  # a pile's number, and the brains forgotten
            pile: (numbers[seen], pile[0] - seen[0] + 2 * (pile[1] - seen[1])) for pile, seen in blurred.items()
        }
        self.size = [bisect_right(self.piles, room, key=sum) for room in range(die.number + 1)]


class Numbering:
    """The numbering for one rule set. `sizes` gives each stage's number of states, if that is already known."""

    def __init__(self, rules: RuleSet, sizes: dict[Stage, int] | None = None) -> None:
        self.rules = rules
        self.digits = cache(lambda bus: [Digit(rules, die, bus) for die in rules.dice])
        self._blocks_by = cache(self._blocks)
        self._state = lru_cache(maxsize=1 << 16)(self._decode)
        self.sizes = sizes or self._measure()
        self.stages = list(self.sizes)
        self._starts = [0, *accumulate(self.sizes.values())]
        self.first = dict(zip(self.stages, self._starts, strict=False))
        self.count = self._starts[-1]
        riding = [stage for stage in self.stages if stage.bus is Bus.RIDING and rules.has_sign(Sign.RUN_OVER)]
        firsts = accumulate((self.sizes[stage] for stage in riding), initial=self.count)
        self.run_over_shift = {stage: first - self.first[stage] for stage, first in zip(riding, firsts, strict=False)}
        """From a state on the bus to the number of its decision when Run Over."""

    def counts_tokens(self, bus: Bus | None) -> bool:
        """Whether having a token can still matter, as something to give up when Run Over."""
        return bus in (Bus.AVAILABLE, Bus.RIDING) and self.rules.has_sign(Sign.RUN_OVER)

    def blocks(self, stage: Stage) -> dict[Counts, Block]:
        """The blocks of a stage, by the feet held."""
        return self._blocks_by(stage.aside, stage.bus)

    def _blocks(self, aside: Counts, bus: Bus | None) -> dict[Counts, Block]:
        rooms = tuple(die.number - out for die, out in zip(self.rules.dice, aside, strict=True))
        digits, tokens = self.digits(bus), 2 if self.counts_tokens(bus) else 1
        blocks, offset = {}, 0
        for held in range(hand_size(bus) + 1):
            for feet in handfuls(rooms, held):
                sizes = (*[digit.size[room - n] for digit, room, n in zip(digits, rooms, feet, strict=True)], tokens)
                blocks[feet] = Block(offset, sizes, tuple([prod(sizes[i + 1 :]) for i in range(len(sizes))]))
                offset += prod(sizes)
        return blocks

    def _measure(self) -> dict[Stage, int]:
        sizes, total = {}, 0
        for stage in _stages(self.rules):
            sizes[stage] = self._size(stage)
            total += sizes[stage]
            if total > MOST_STATES:
                raise InputError(f"this rule set has more than the limit of {MOST_STATES:,} states; use fewer dice")
        return sizes

    def _size(self, stage: Stage) -> int:
        """The states of all a stage's blocks, counted a kind of die at a time without listing those."""
        by_feet = [2 if self.counts_tokens(stage.bus) else 1] + [0] * hand_size(stage.bus)
        for die, digit, aside in zip(self.rules.dice, self.digits(stage.bus), stage.aside, strict=True):
            room = die.number - aside
            by_feet = [
                sum(by_feet[feet - own] * digit.size[room - own] for own in range(min(feet, room) + 1))
                for feet in range(len(by_feet))
            ]
        return sum(by_feet)

    def locate(self, position: Position) -> tuple[int, int]:
        """The state and the lane of a position."""
        stage = stage_of(position)
        offset, _, strides = self.blocks(stage)[position.feet_counts]
        lane = position.brain_tokens
        state = self.first[stage] + offset
        if lane and self.counts_tokens(stage.bus):
            state, lane = state + 1, lane - 1
        for digit, lot, stride in zip(self.digits(stage.bus), position.lots, strides, strict=False):
            number, forgotten = digit.read[lot.pile]
            state += number * stride
            lane += forgotten
        return state, lane

    def position(self, state: int, lane: int = 0) -> Position:
        """A position that plays as this state and lane do; the lane's brains are held as tokens."""
        rules, lots, tokens, shotguns, item, bus = self._state(state)
        return Position(rules, lots, tokens + lane, shotguns, item, bus)

    def decision(self, number: int, lane: int = 0) -> tuple[Position, bool]:
        """The position at a decision, and whether the player has just been Run Over and is yet to lose the brain."""
        if number < self.count:
            return self.position(number, lane), False
        shifts = reversed(self.run_over_shift.items())
        shift = next(shift for stage, shift in shifts if self.first[stage] + shift <= number)
        return self.position(number - shift, lane), True

    def stage_at(self, state: int) -> Stage:
        return self.stages[bisect_right(self._starts, state) - 1]

    def _decode(self, state: int) -> Position:
        stage = self.stage_at(state)
        state -= self.first[stage]
        feet, block = next(item for item in reversed(self.blocks(stage).items()) if item[1].offset <= state)
        places = zip(block.sizes, block.strides, strict=True)
        *numbers, token = [(state - block.offset) // stride % size for size, stride in places]
        lots = []
        for kind, digit in enumerate(self.digits(stage.bus)):
            pile, aside = digit.piles[numbers[kind]], stage.aside[kind]
            lots.append(Lot(self.rules.dice[kind].number - feet[kind] - sum(pile) - aside, feet[kind], *pile, aside))
        return Position(self.rules, tuple(lots), token, stage.shotguns, stage.item, stage.bus)


def _stages(rules: RuleSet) -> Iterator[Stage]:
    buses = tuple(Bus) if rules.bus else (None,)
    bus_shoots = any(face.shotguns for face, _ in rules.bus)
    for item in (None, *rules.items):
        held = [bool(item) and kind == rules.item_die for kind in range(len(rules.dice))]
        limits = tuple(
            die.number if die.has(*SHOTGUNS) and not h else 0 for die, h in zip(rules.dice, held, strict=True)
        )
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


def root_for(position: Position | None) -> Stage | None:
    """The stage to solve from, for a question on this position alone; None where the whole turn is quickly solved."""
    if position is None or position.is_start or numbering_of(position.rules).count <= QUICKLY_SOLVED:
        return None
    return stage_of(position)


@lru_cache(maxsize=16)
def numbering_of(rules: RuleSet) -> Numbering:
    return Numbering(rules)
