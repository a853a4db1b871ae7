"""A turn as a graph.

Each state gives one decision (the player's choice of action there) and one step (the state with its feet as the dice
in hand so far: a draw of one more die, or a throw once the hand is full). After those come a decision for each state
on the bus when Run Over, and last one with no options: the turn ended by the Stop sign.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from zdice.mdp import FOREVER, graph
from zdice.mdp.arrays import Array, ranges, starts
from zdice.mdp.blocks import Alphabets, Blocks, Moves, figures
from zdice.mdp.policy import Policy, horizons_of
from zdice.rules.chance import handfuls
from zdice.rules.dice import Die, Face
from zdice.rules.moves import hand_size, land
from zdice.rules.position import Bus, Counts, Lot, start
from zdice.rules.ruleset import HAND, RuleSet
from zdice.turn.numbering import Numbering, Stage, numbering_of
from zdice.turn.patterns import BANKED, RUN_OVER, Pattern, Patterns, code


class _Place(NamedTuple):
    """What a block stands for."""

    stage: Stage
    feet: Counts
    run_over: bool

    @property
    def is_throw(self) -> bool:
        return not self.run_over and sum(self.feet) == hand_size(self.stage.bus)


Fan = tuple[Any, ...] | None  # a method of `Patterns` and its arguments, or None for no moves


class TurnGraph(graph.Graph):
    """Its stages are those of `numbering`, in order, then its Run Over stages, then the Stop sign."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules, self.numbering = rules, numbering_of(rules)
        patterns, alphabets = Patterns(self.numbering), _alphabets(self.numbering)
        self._places, self._codes, blocks = _blocks(self.numbering)
        throws = self._moves(lambda place: _step_fan(patterns, rules, place))
        options = self._moves(lambda place: _option_fan(patterns, place))
        self._losses = self._moves(lambda place: (patterns.losses, place.feet) if place.run_over else None)
        floor = figures(blocks, range(len(blocks.stage)), alphabets.floor).astype(np.uint8)
        run_over = floor[self.numbering.count :]
        run_over -= run_over > 0  # the brain that is lost, if there is one
        maps, (opening, _) = patterns.maps(alphabets.used.shape[1]), self.numbering.locate(start(rules))
        # Only the bus changes without a shotgun or an item, and options change nothing else.
        waves = [
            len(Bus) * (one.shotguns + bool(one.item)) + _buses(self.numbering).index(one.bus)
            for one in self.numbering.stages
        ]
        super().__init__(blocks, alphabets, maps, throws, options, floor, opening, waves, len(self.numbering.stages))

    @cached_property
    def stage_for(self) -> dict[Stage, graph.Stage]:
        return dict(zip(self.numbering.stages, self.stages, strict=False))

    @cached_property
    def run_over_stage_for(self) -> dict[Stage, graph.Stage]:
        return dict(zip(self.numbering.run_over_shift, self.stages[len(self.numbering.stages) :], strict=False))

    def roots(self, root: Stage | None) -> tuple[graph.Stage, ...] | None:
        """What must be solved for any question in a stage or after it. None, for no stage, stands for all."""
        if root is None:
            return None
        reached = filter(root.can_reach, self.numbering.stages)
        return tuple(by[stage] for stage in reached for by in (self.stage_for, self.run_over_stage_for) if stage in by)

    def _offering(self, roots: tuple[graph.Stage, ...] | None) -> list[graph.Stage]:
        """Any step on offer is an option of its own state, but for those by which the bus is caught with feet held."""
        waiting = {nodes for stage, nodes in self.stage_for.items() if stage.bus is Bus.AVAILABLE}
        return [stage for stage in self.in_order(roots) if stage in waiting]

    def lanes_below(self, brains: int, stages: Iterable[Stage] | None = None) -> Array:
        """For each state, how many of its lanes hold fewer brains than a limit; none, outside any `stages` given."""
        lanes = np.zeros(self.step_count, np.int16)
        for stage in stages or self.numbering.stages:
            nodes = self.stage_for[stage].nodes
            lanes[nodes] = np.maximum(brains - self.floor[nodes].astype(np.int16), 0)
        return lanes

    def real_lanes_below(self, brains: int) -> Array:
        """Of the `lanes_below` a limit, only those that play can be in."""
        lanes = self.lanes_below(brains)
        for stage in self.stage_for.values():
            lanes[stage.nodes] = np.minimum(lanes[stage.nodes], self.real_lanes(stage))
        return lanes

    def horizons(self, policy: Policy) -> list[int]:
        """By lives: a number of brains from which a policy always stops.

        A player who has just been Run Over decides as one whose bus is gone, so those stages add nothing.
        """
        horizons = [0] * (self.rules.shotguns + 2)
        for stage, nodes in self.stage_for.items():
            lives = self.rules.deadly(stage.item) - stage.shotguns
            horizons[lives] = max(horizons[lives], int(horizons_of(policy, self, nodes.blocks).max()))
        return horizons

    def losses(self, stage: graph.Stage) -> graph.Options:
        """For a Run Over stage: each brain that may be given up, with the state left in place of a step."""
        return graph.Options(*self.list_edges(stage, self._losses))

    def _moves(self, fan_of: Callable[[_Place], Fan]) -> Moves:
        """Blocks with equal fans share their patterns, which are worked out once."""
        numbers: dict[Hashable, int] = {}
        fans = np.array([numbers.setdefault(fan, len(numbers)) for fan in (*map(fan_of, self._places), None)])
        listed: list[list[Pattern]] = [list(fan[0](*fan[1:])) if isinstance(fan, tuple) else [] for fan in numbers]
        digits, sizes = len(self.rules.dice) + 1, np.array([len(patterns) for patterns in listed])
        rows = np.array([(*one.maps, *one[1:]) for patterns in listed for one in patterns], np.int64)
        rows = rows.reshape(-1, digits + len(Pattern._fields) - 1)
        row = ranges(starts(sizes)[fans], sizes[fans])
        source = np.repeat(np.arange(len(fans)), sizes[fans])
        wanted = np.minimum(self._codes[source] + rows[row, digits], BANKED)
        by_code = np.argsort(self._codes)
        target = by_code[np.searchsorted(self._codes, wanted, sorter=by_code)]
        exists = self._codes[target] == wanted  # not so for the draw of a die of which none can be left
        row, source, target = row[exists], source[exists].astype(np.int32), target[exists].astype(np.int32)
        maps, columns = rows[:, :digits].astype(np.int32), rows.T[digits + 1 :].astype(np.int32)
        return Moves(source, target, maps[row], *(column[row] for column in columns))


def _step_fan(patterns: Patterns, rules: RuleSet, place: _Place) -> Fan:
    (_, shotguns, item, bus), feet, run_over = place
    if place.is_throw:
        return patterns.throws, feet, bus, item is Face.DRINK, rules.deadly(item) - shotguns
    return None if run_over else (patterns.draws, feet, bus)


def _option_fan(patterns: Patterns, place: _Place) -> Fan:
    return (
        (patterns.losses_and_rolls, place.feet) if place.run_over else (patterns.actions, place.feet, place.stage.bus)
    )


def _buses(numbering: Numbering) -> list[Bus | None]:
    return list(Bus) if numbering.rules.bus else [None]


def _alphabets(numbering: Numbering) -> Alphabets:
    """For each state of the bus, one for each kind of die; then for a token that counts, and one that does not."""
    rules = numbering.rules
    rows = [
        [_figures(rules, die, bus, Lot(0, 0, *pile), depths) for pile in digit.piles]
        for bus in _buses(numbering)
        for die, digit, depths in zip(rules.dice, numbering.digits(bus), _depths(rules), strict=True)
    ]
    # A lane holds tokens, and brain dice that count as discarded. Without a token, there can be only so many.
    # The first token begins an era, as only Run Over takes one away, and that ends the stage.
    rows += [[(0, 0, 0, 1, 0, 0), (0, 1, 1, FOREVER, 1, 0)], [(0, 0, 0, FOREVER, 0, 0)]]
    padded = np.array([row + row[:1] * (max(map(len, rows)) - len(row)) for row in rows], np.int32)
    return Alphabets(*(padded[..., figure].copy() for figure in range(len(Alphabets._fields))))


def _figures(rules: RuleSet, die: Die, bus: Bus | None, lot: Lot, depths: tuple[int, int]) -> tuple[int, ...]:
    """A pile's entry in each field of `Alphabets`."""
    forgotten = lot.discarded * (2 if lot.doubles else lot.singles) if bus is Bus.RIDING else 0
    depth = (lot.singles + lot.doubles) * depths[0] + lot.discarded * depths[1]
    return lot.spent, lot.brains, land(lot, die, Lot(), rules.rescues).brains, forgotten, 0, depth


def _depths(rules: RuleSet) -> list[tuple[int, int]]:
    """By kind: how much deeper a state lies for each die in the brain pile, and for each discard.

    Only a refill is to lead back. A rescue under Yield puts heroes back too, but leaves the rescuer to be discarded, so
    his discard outweighs them all. Other dice never go back, but a brain may come to count as a discard. Each kind of
    them outweighs all after it, which keeps the work in one part of memory at a time.
    """
    heroes = sum(die.number for die in rules.dice if die.hero)
    weight, depths = (heroes + 1) ** 2, []
    for die in reversed(rules.dice):
        depths.append((1, heroes + 1) if die.hero else (weight, 2 * weight))
        weight *= 1 if die.hero else 2 * die.number + 1
    return depths[::-1]


def _blocks(numbering: Numbering) -> tuple[list[_Place], Array, Blocks]:
    """Every block as `Numbering.blocks` has it, and their codes. The Stop sign's block, the last, has no place."""
    rules, buses = numbering.rules, _buses(numbering)
    numbers, none = np.array([die.number for die in rules.dice]), (0,) * len(rules.dice)
    stages = [*((stage, False) for stage in numbering.stages), *((stage, True) for stage in numbering.run_over_shift)]
    hands = [feet for held in range(HAND + 1) for feet in handfuls(tuple(numbers.tolist()), held)]
    room = numbers - np.array([stage.aside for stage, _ in stages])[:, None] - np.array(hands)
    held, full = np.array(hands).sum(axis=1), np.array([hand_size(stage.bus) for stage, _ in stages])
    stage, hand = np.nonzero((room >= 0).all(axis=2) & (held <= full[:, None]))
    places = [_Place(stages[s][0], hands[h], stages[s][1]) for s, h in zip(stage.tolist(), hand.tolist(), strict=True)]

    stage_codes = [code(one.aside, none, one.shotguns, one.item, one.bus) + RUN_OVER * over for one, over in stages]
    codes = np.array(stage_codes)[stage] + np.array([code(none, feet) for feet in hands])[hand]
    bus, room = np.array([buses.index(one.bus) for one, _ in stages])[stage], room[stage, hand]
    sizes = np.ones((len(places) + 1, len(numbers) + 1), np.int64)
    alphabet, capacity = np.full_like(sizes, len(buses) * len(numbers)), np.zeros_like(sizes)
    for kind in range(len(numbers)):
        sizes[:-1, kind] = np.array([numbering.digits(one)[kind].size for one in buses])[bus, room[:, kind]]
        alphabet[:-1, kind], capacity[:-1, kind] = bus * len(numbers) + kind, room[:, kind]
    sizes[:-1, -1] = np.array([2 if numbering.counts_tokens(one) else 1 for one in buses])[bus]
    alphabet[:, -1] += sizes[:, -1] == 1

    sides = (np.array([die.sides for die in rules.dice]) ** np.array(hands)).prod(axis=1)[hand]
    riding = np.array([one is Bus.RIDING for one in buses])[bus]
    sides[riding] *= sum(count for _, count in rules.bus)
    total = np.where((held[hand] == full[stage]) & (stage < len(numbering.stages)), sides, 0)
    first, strides = starts(sizes.prod(axis=1)), sizes[:, ::-1].cumprod(axis=1)[:, ::-1] // sizes
    total, stage = np.append(total, 0), np.append(stage, len(stages))
    blocks = Blocks(first, sizes, np.ascontiguousarray(strides), alphabet, capacity, total, stage)
    return places, np.append(codes, BANKED), blocks


graph_of = lru_cache(maxsize=2)(TurnGraph)
