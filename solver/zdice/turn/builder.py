"""Building a turn's graph.

Each table gives one decision (the player's choice of action there) and one step (the table with its feet as the dice
in hand so far: a draw of one more die, or a throw once the hand is full). States on the bus give a second decision,
for Run Over. One last decision, with no options, is the turn ended by the Stop sign.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate
from math import prod
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from zdice.mdp.graph import SHIFT, Array, Decisions, Graph, Steps
from zdice.mdp.threads import in_parallel
from zdice.progress import task
from zdice.rules import moves
from zdice.rules.dice import Sign
from zdice.rules.position import Action, Bus, Position, start
from zdice.rules.ruleset import RuleSet
from zdice.turn.numbering import Numbering, Stage, numbering_of
from zdice.turn.states import Catalogue, States
from zdice.turn.throws import Throws

ROLL, BUS = 0, 1  # an option's label at a table; at Run Over it is the loss's place in `moves.all_losses`


class Process(NamedTuple):
    graph: Graph
    catalogue: Catalogue
    label: Array  # for each option
    run_over_shift: dict[Stage, int]  # from a table on the bus to its Run Over decision
    memo: dict[Stage, Any]  # for those who derive things from a stage, so that they go when it goes

    @property
    def numbering(self) -> Numbering:
        return self.catalogue.numbering

    @property
    def rules(self) -> RuleSet:
        return self.catalogue.numbering.rules

    def position(self, decision: int, lane: int) -> tuple[Position, bool]:
        """The position at a decision, and whether the player has just been Run Over and is yet to lose the brain."""
        if decision < self.numbering.count:
            return self.numbering.position(decision, lane), False
        shifts = reversed(self.run_over_shift.items())
        shift = next(shift for stage, shift in shifts if self.numbering.first[stage] + shift <= decision)
        return self.numbering.position(decision - shift, lane), True


class _Rows(NamedTuple):
    """Part of a sparse table, gathered a column at a time."""

    counts: Array
    link: Array
    tag: Array


def _rows(size: int, columns: list[tuple[Array, States, Array | int]]) -> _Rows:
    """Each column gives the rows that have an entry, the tables those lead to, and a weight or a label."""
    counts = np.zeros(size, np.uint32)
    for rows, _, _ in columns:
        counts[rows] += 1
    place = np.cumsum(counts, dtype=np.int64) - counts
    link, tags = np.empty(counts.sum(), np.uint32), np.empty(counts.sum(), np.uint8)
    for rows, targets, tag in columns:
        table, lane = targets.locate()
        at = place.take(rows)
        link[at], tags[at] = table << SHIFT | lane, tag
        place[rows] = at + 1
    return _Rows(counts, link, tags)


def _actions(tables: States) -> _Rows:
    actions = [(Action.ROLL, ROLL), (Action.BUS, BUS)][: 1 + (tables.stage.bus in (Bus.AVAILABLE, Bus.RIDING))]
    return _rows(len(tables.tokens), [(*tables.prepare(action), label) for action, label in actions])


def _losses(tables: States) -> _Rows:
    columns: list[tuple[Array, States, Array | int]] = []
    for label, (_, rows, left) in enumerate(tables.run_over()):
        legal, ready = left.prepare(Action.ROLL)
        columns.append((rows.take(legal), ready, label))
    return _rows(len(tables.tokens), columns)


def _draws(tables: States) -> _Rows:
    """The tables must be those with room in the hand. One whose cup is short is never reached, and gets no edges."""
    enough = tables.total("cup") + tables.total("feet") >= moves.hand_size(tables.stage.bus)
    columns: list[tuple[Array, States, Array | int]] = []
    for kind, cup in enumerate(tables.each("cup")):
        rows = np.flatnonzero(cup * enough)
        columns.append((rows, tables.only(rows).changed(kind, moves.draw), cup.take(rows)))
    return _rows(len(tables.tokens), columns)


def _order(tables: States) -> Array:
    """Emptiest cup first, and a full hand before the draws that lead to it: then only a refill leads back.

    A rescue under Yield puts heroes back, but leaves the rescuer to be discarded, so discards weigh more.
    """
    depth = tables.total("singles") + tables.total("doubles") + tables.total("discarded") * len(tables.lots)
    return np.argsort(-(depth * 4 + tables.total("feet")), kind="stable")


class _Builder:
    def __init__(self, rules: RuleSet) -> None:
        self.numbering = numbering = numbering_of(rules)
        self.catalogue = Catalogue(numbering)
        self.riding = [s for s in numbering.stages if s.bus is Bus.RIDING and rules.has_sign(Sign.RUN_OVER)]
        *firsts, self.banked = accumulate((numbering.sizes[stage] for stage in self.riding), initial=numbering.count)
        self.shift = {stage: first - numbering.first[stage] for stage, first in zip(self.riding, firsts, strict=True)}
        self.throws = Throws(self.catalogue, self.shift, self.banked)
        self.counts, self.order = np.zeros(numbering.count + 1, np.uint32), np.empty(numbering.count, np.uint32)
        self.total, self.is_throw = np.empty(numbering.count, np.uint16), np.zeros(numbering.count, bool)
        self.risk, self.gain = np.zeros(numbering.count), np.zeros(numbering.count, np.float32)
        self.floor = np.zeros(self.banked + 1, np.uint8)
        self.draws: dict[Stage, _Rows] = {}
        self.actions: dict[Stage, _Rows] = {}
        self.losses: dict[Stage, _Rows] = {}

    def hands(self, stage: Stage) -> list[tuple[tuple[int, ...], slice]]:
        """The blocks with a full hand, which come last, and their tables."""
        first, full = self.numbering.first[stage], moves.hand_size(stage.bus)
        return [
            (feet, slice(first + block.offset, first + block.offset + prod(block.sizes)))
            for feet, block in self.numbering.blocks(stage).items()
            if sum(feet) == full
        ]

    def survey(self, stage: Stage) -> None:
        """All of a stage but its throws' edges, which are written once their places are known."""
        tables, first = self.catalogue.tables(stage), self.numbering.first[stage]
        span = slice(first, first + self.numbering.sizes[stage])
        self.floor[span] = floor = tables.total("brains") + tables.tokens
        self.order[span] = first + _order(tables)
        self.actions[stage] = _actions(tables)
        if stage in self.shift:
            self.losses[stage] = _losses(tables)
            self.floor[span.start + self.shift[stage] : span.stop + self.shift[stage]] = np.maximum(floor - 1, 0)
        for hand, rows in self.hands(stage):
            fan = self.throws.fan(stage, hand)
            self.counts[1:][rows], self.total[rows], self.is_throw[rows] = len(fan.weight), fan.total, True
            self.risk[rows], self.gain[rows] = 1 - fan.weight.sum() / fan.total, fan.gain
        drawing = tables.only(np.flatnonzero(~self.is_throw[span]))
        self.draws[stage] = draws = _draws(drawing)
        rows = slice(first, first + len(draws.counts))
        self.counts[1:][rows], self.total[rows] = draws.counts, np.maximum(drawing.total("cup"), 1)
        source = np.repeat(np.arange(len(draws.counts)), draws.counts)
        for _ in range(moves.hand_size(stage.bus)):
            for mean in (self.risk, self.gain):
                sums = np.bincount(source, mean.take(draws.link >> SHIFT) * draws.tag, len(draws.counts))
                mean[rows] = sums / self.total[rows]

    def fill(self, stage: Stage, steps: Steps) -> None:
        draws, at = self.draws.pop(stage), steps.first[self.numbering.first[stage]]
        steps.link[at : at + len(draws.link)], steps.weight[at : at + len(draws.link)] = draws.link, draws.tag
        for hand, rows in self.hands(stage):
            edges = slice(steps.first[rows.start], steps.first[rows.stop])
            steps.weight[edges].reshape(rows.stop - rows.start, -1)[:] = self.throws.fan(stage, hand).weight
            self.throws.fill(stage, hand, steps.link[edges])

    def generations(self) -> list[list[tuple[int, int]]]:
        """The stages in an order to solve them in. Those of one generation do not depend on each other."""
        needs: nx.DiGraph[Stage] = nx.DiGraph()
        needs.add_nodes_from(self.numbering.stages)
        onward: dict[Bus | None, list[Bus]] = {Bus.AVAILABLE: [Bus.RIDING], Bus.RIDING: [Bus.GONE]}
        for stage in self.numbering.stages:
            later = dict.fromkeys(s for hand, _ in self.hands(stage) for s in self.throws.successors(stage, hand))
            later |= dict.fromkeys(stage._replace(bus=bus) for bus in onward.get(stage.bus, []))
            needs.add_edges_from((other, stage) for other in later if other != stage)
        first, sizes = self.numbering.first, self.numbering.sizes
        return [
            [(first[stage], first[stage] + sizes[stage]) for stage in sorted(stages, key=lambda s: -sizes[s])]
            for stages in nx.topological_generations(needs)
        ]

    def decisions(self) -> tuple[Decisions, Array]:
        parts = [self.actions.pop(stage) for stage in self.numbering.stages]
        parts += [self.losses.pop(stage) for stage in self.riding]
        none = np.zeros(1, np.uint32)
        first = np.cumsum(np.concatenate([none, *(part.counts for part in parts), none]), dtype=np.uint32)
        link, label = np.concatenate([part.link for part in parts]), np.concatenate([part.tag for part in parts])
        return Decisions(first, link, self.floor), label

    def for_each_stage(self, work: Callable[[Stage], None], advance: Callable[[float], None]) -> None:
        for stage in in_parallel(work, self.numbering.stages, worthwhile=self.numbering.count > 500_000):
            advance(self.numbering.sizes[stage])


@lru_cache(maxsize=1)
def process_of(rules: RuleSet) -> Process:
    """The graph of a turn. The last one built is kept."""
    builder = _Builder(rules)
    count = builder.numbering.count
    with task(f"Listing the tables of {rules.name}", 2 * count) as advance:
        builder.for_each_stage(builder.survey, advance)
        decisions, label = builder.decisions()
        first = np.cumsum(builder.counts, out=builder.counts)
        link, weight = np.empty(first[-1], np.uint32), np.empty(first[-1], np.uint16)
        steps = Steps(first, link, weight, builder.total, builder.is_throw, builder.floor[:count])
        builder.for_each_stage(lambda stage: builder.fill(stage, steps), advance)
    opening, _ = builder.numbering.locate(start(rules))
    is_option = np.zeros(count, bool)
    is_option[decisions.link >> SHIFT] = is_option[opening] = True
    graph = Graph(
        steps, decisions, opening, builder.order, builder.generations(), is_option, builder.risk, builder.gain
    )
    return Process(graph, builder.catalogue, label, builder.shift, {})
