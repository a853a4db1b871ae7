"""A stopping problem as a graph.

Play alternates between *decisions* and *steps*. At a decision the player stops, or takes one of its *options*, each of
which is a step. A step is a matter of chance: a *draw* leads to another step, and a *throw* leads to a decision or,
with whatever weight its edges leave over, to a bust. Steps and decisions share their numbers, the *nodes*: each node
has a decision, and all but the last few have a step too.

A node stands for many scores. The score at stake is its *floor* plus a *lane*, a whole number that never falls. The
edges are the same in every lane, and each has a *rise*, which it adds to the lane.

Nodes fall into *stages*, which play passes through in one direction. At most one of a decision's options stays in its
stage. No edge is stored: a stage is laid out, or its edges are listed, when that is asked for.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np

from zdice.mdp.arrays import Array
from zdice.mdp.blocks import Alphabets, Blocks, Edges, Maps, Moves, fans_of, figures, list_edges
from zdice.mdp.compiled import compiled, u
from zdice.mdp.fans import Fans, fan, unpacked
from zdice.mdp.threads import in_parallel

__all__ = ["HEADROOM", "Array", "Edges", "Graph", "Layout", "Options", "Stage", "Steps"]

HEADROOM = 384  # a floor and a rise together stay below this
SMALL = 200_000  # steps: the edges of a graph this small are kept once listed, and threads do not pay


class Stage(NamedTuple):
    number: int
    low: int  # it has the nodes from `low` up to `high`
    high: int
    has_steps: bool

    @property
    def nodes(self) -> slice:
        return slice(self.low, self.high)

    @property
    def size(self) -> int:
        return self.high - self.low


class Options(NamedTuple):
    """The nth decision of a stage has the options `first[n]` to `first[n + 1]`, the most preferred first."""

    first: Array
    step: Array
    rise: Array
    label: Array


class Layout(NamedTuple):
    """One stage, as the solver reads it. Arrays count from `low`, but an edge's target is a node's own number."""

    low: int
    inner: Fans  # the edges that stay in the stage, as all of a draw's do
    outer: Fans
    edge_count: int
    most_rise: int  # no inner edge has more
    throws: Array  # true for a throw, false for a draw
    total: Array  # an edge's probability is exactly its weight over this
    risk: Array  # the chance to bust at the next throw, in floating point; exactly 0 where it cannot
    gain: Array  # no less than the mean gain from that throw
    depth: Array  # of each step, and then of each decision. A step leads to what is deeper, or to its own decision
    order: Array  # places in `depth`: the deepest first, and a step before a decision that is as deep


class Steps(NamedTuple):
    """The steps of one stage as in its `Layout`, but with their edges listed."""

    low: int
    inner: Edges
    outer: Edges
    throws: Array
    total: Array
    order: Array  # each step after those that it leads to, as far as cycles allow

    @property
    def edge_count(self) -> int:
        return len(self.inner.target) + len(self.outer.target)


class Outline(NamedTuple):
    """The throws and options of every stage, with all but their gain and their target's stage left out."""

    first_throw: Array  # by stage. The throws of a block are alike in outline, and count as one
    total: Array  # by throw, as is the next
    first_edge: Array
    stage: Array  # by edge, as are the next two
    gain: Array
    weight: Array
    offers: Array  # by stage and stage: whether a decision in the first may have an option in the second


class Graph:
    """`throws` holds the moves of the steps, draws included, and `options` those of the decisions."""

    def __init__(
        self, blocks: Blocks, alphabets: Alphabets, maps: Maps, throws: Moves, options: Moves, floor: Array, start: int
    ) -> None:
        self._blocks, self._alphabets, self._maps, self._throws, self._options = (
            blocks,
            alphabets,
            maps,
            throws,
            options,
        )
        self.floor = floor
        self.start = start
        """The step that play begins with, in lane 0."""
        self._first_block = np.searchsorted(blocks.stage, np.arange(blocks.stage[-1] + 2)).tolist()
        self._lows = blocks.first[self._first_block]
        stepping = blocks.stage[blocks.total > 0].max()
        self.stages = [
            Stage(number, int(low), int(high), bool(number <= stepping))
            for number, (low, high) in enumerate(zip(self._lows, self._lows[1:], strict=False))
        ]
        self.step_count = self.stages[stepping].high
        self.is_small = self.step_count <= SMALL
        stays = self._sources(throws) == blocks.stage[throws.target]
        self._inner, self._outer = _only(throws, stays), _only(throws, ~stays)
        self.layout = lru_cache(maxsize=None if self.is_small else 0)(self._lay_out)
        """A stage that has steps, ready to be solved."""
        self.steps = lru_cache(maxsize=None if self.is_small else 0)(self._list_steps)
        """The steps of a stage."""
        self.options = lru_cache(maxsize=None if self.is_small else 0)(self._list_options)
        """The options of a stage's decisions."""
        self.in_order = lru_cache(maxsize=4)(self._in_order)
        """All the stages, or some and those that can follow them: each after those that it leads to."""
        self.offered = lru_cache(maxsize=4)(self._offered)
        """Whether each step is the start, or an option in some stages or in any that can follow them."""

    def stage_of(self, node: int) -> Stage:
        return self.stages[int(np.searchsorted(self._lows, node, "right")) - 1]

    def list_edges(self, stage: Stage, moves: Moves) -> Edges:
        return list_edges(self._blocks, self._span(stage), self._alphabets, self._maps, moves)

    def _span(self, stage: Stage) -> range:
        return range(self._first_block[stage.number], self._first_block[stage.number + 1])

    def _sources(self, moves: Moves) -> Array:
        """The stage that each move starts from."""
        return np.repeat(self._blocks.stage, np.diff(moves.first))

    def _list_options(self, stage: Stage) -> Options:
        return Options(*self.list_edges(stage, self._options))

    def _lay_out(self, stage: Stage) -> Layout:
        blocks, span = self._blocks, self._span(stage)
        own, nodes = slice(span.start, span.stop), np.diff(blocks.first[span.start : span.stop + 1])
        inner, outer = (fans_of(blocks, span, self._alphabets, self._maps, some) for some in (self._inner, self._outer))
        inner_moves = slice(self._inner.first[span.start], self._inner.first[span.stop])
        most_rise = int(self._inner.gain[inner_moves].max(initial=0))

        total, risk, gain = (np.repeat(figure[own], nodes) for figure in (blocks.total, *self._block_hazards))
        throws, throw_moves = total > 0, np.diff(self._throws.first)[own] * (blocks.total[own] > 0)
        draw_edges = _average_draws(stage.low, inner, self._inner.least[inner_moves], total, risk, gain)
        edges = draw_edges + int(nodes @ throw_moves)

        offsets = blocks.depth[own], blocks.decision_depth[own]
        depth = np.concatenate([figures(blocks, span, self._alphabets.depth, offset) for offset in offsets])
        order = np.empty(len(depth), np.uint32)
        _deepest_first(depth, np.zeros(depth.max() + 1, np.int64), order)
        return Layout(stage.low, inner, outer, edges, most_rise, throws, total, risk, gain, depth, order)

    def _list_steps(self, stage: Stage) -> Steps:
        layout = self.layout(stage)
        inner, outer = (self.list_edges(stage, moves) for moves in (self._inner, self._outer))
        return Steps(stage.low, inner, outer, layout.throws, layout.total, layout.order[layout.order < stage.size])

    @cached_property
    def _block_hazards(self) -> tuple[Array, Array]:
        """The risk and the gain of each block's throws."""
        moves, total = self._throws, np.maximum(self._blocks.total, 1)
        block = np.repeat(np.arange(len(total)), np.diff(moves.first))
        survived, gained = (np.bincount(block, by, len(total)) for by in (moves.weight, moves.weight * moves.gain))
        return (total - survived) / total, gained / total

    @cached_property
    def hazards(self) -> tuple[Array, Array]:
        """`Layout.risk` and `Layout.gain`, for all the steps."""
        risk, gain = np.empty(self.step_count), np.empty(self.step_count, np.float32)

        def fill(stage: Stage) -> None:
            layout = self.layout(stage)
            risk[stage.nodes], gain[stage.nodes] = layout.risk, layout.gain

        list(in_parallel(fill, [stage for stage in self.stages if stage.has_steps], not self.is_small))
        return risk, gain

    @cached_property
    def outline(self) -> Outline:
        blocks, throwing = self._blocks, np.flatnonzero(self._blocks.total)
        moves = _only(self._throws, np.repeat(blocks.total > 0, np.diff(self._throws.first)))
        first_throw = np.searchsorted(blocks.stage[throwing], np.arange(len(self.stages) + 1))
        first_edge = np.append(moves.first[throwing], moves.first[-1])
        edges = blocks.stage[moves.target], moves.gain, moves.weight
        return Outline(first_throw, blocks.total[throwing], first_edge, *edges, self._joined_by(self._options))

    def _joined_by(self, moves: Moves) -> Array:
        joined = np.zeros((len(self.stages), len(self.stages)), bool)
        joined[self._sources(moves), self._blocks.stage[moves.target]] = True
        return joined

    @cached_property
    def leads_to(self) -> dict[Stage, list[Stage]]:
        """The other stages that each stage's edges and options may lead to."""
        joined = self._joined_by(self._throws) | self._joined_by(self._options)
        np.fill_diagonal(joined, False)
        return {stage: [self.stages[n] for n in np.flatnonzero(joined[stage.number])] for stage in self.stages}

    def _in_order(self, roots: tuple[Stage, ...] | None = None) -> list[Stage]:
        reached, pending = {}, list(roots or self.stages)
        while pending:
            if (stage := pending.pop()) not in reached:
                reached[stage] = self.leads_to[stage]
                pending += reached[stage]
        return list(TopologicalSorter(reached).static_order())

    def _offering(self, roots: tuple[Stage, ...] | None) -> list[Stage]:
        """Enough stages that their options are all the options there are."""
        return self.in_order(roots)

    def _offered(self, roots: tuple[Stage, ...] | None = None) -> Array:
        offered = np.zeros(self.step_count, bool)
        offered[self.start] = True
        for options in in_parallel(self.options, self._offering(roots), not self.is_small):
            offered[options.step] = True
        return offered


def joined_options(parts: Iterable[Options]) -> Options:
    """The options of consecutive stages, as if they were one."""
    firsts, *columns = zip(*parts, strict=True)
    counts = np.concatenate([[0], *map(np.diff, firsts)])
    return Options(np.cumsum(counts, dtype=np.uint32), *map(np.concatenate, columns))


def _only(moves: Moves, kept: Array) -> Moves:
    first, *columns = moves
    return Moves(np.append(0, np.cumsum(kept))[first], *(column[kept] for column in columns))


@compiled
def _deepest_first(depth: Array, deeper: Array, order: Array) -> None:
    """A stable sort by counting, which is about twice as quick as NumPy's. `deeper` is zeroed scratch, by depth."""
    for place in range(u(len(depth))):
        deeper[u(depth[place])] += 1
    count = 0
    for level in range(len(deeper) - 1, -1, -1):
        deeper[level], count = count, count + deeper[level]
    for place in range(u(len(depth))):
        order[u(deeper[u(depth[place])])] = place
        deeper[u(depth[place])] += 1


@compiled
def _average_draws(low: int, inner: Fans, least: Array, totals: Array, risks: Array, gains: Array) -> int:
    """Give each draw its total, and the mean risk and gain of the steps that it leads to. Count the draws' edges."""
    (places, terms, _), edges = inner, 0
    for place in range(len(risks) - 1, -1, -1):  # a draw leads to a higher node
        step = u(place)
        if not totals[step]:
            (lead, trail, move, count), total, risk, gain, standing = fan(places, step), 0, 0.0, 0.0, 0
            for m in range(count):
                edge = terms[lead + m] + terms[trail + m]
                if edge >= 0:
                    target, _, weight = unpacked(edge)
                    total, standing = total + weight, standing + 1
                    risk += weight * risks[target - u(low)]
                    gain += weight * gains[target - u(low)]
            if total and total >= least[move]:
                totals[step], risks[step], gains[step], edges = total, risk / total, gain / total, edges + standing
            else:  # too little is free, and such a draw is never reached
                totals[step], risks[step], gains[step] = 1, 0.0, 0.0
    return edges
