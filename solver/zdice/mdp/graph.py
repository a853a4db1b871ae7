"""A stopping problem as a graph.

Play alternates between *decisions* and *steps*. At a decision the player stops, or takes one of its *options*, each of
which is a step. A step is a matter of chance: a *draw* leads to another step, and a *throw* leads to a decision or,
with whatever weight its edges leave over, to a bust. Steps and decisions share their numbers, the *nodes*: each node
has a decision, and all but the last few have a step too.

A node stands for many scores. The score at stake is its *floor* plus a *lane*, a whole number that never falls. The
edges are the same in every lane, and each has a *rise*, which it adds to the lane.

Nodes fall into *stages*, which play passes through in one direction. In a stage that has steps, a decision has at most
one option in the stage and one outside. No edge is stored: a stage is laid out, or its edges are listed, on demand.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from graphlib import TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from zdice.mdp.arrays import Array
from zdice.mdp.blocks import Alphabets, Blocks, Maps, Moves, figures
from zdice.mdp.fans import Edges, Fans, fans_of, listed
from zdice.mdp.grid import Grid, grid_of
from zdice.mdp.layout import Hazards, Layout, hazards_of, in_layout_order, lay_out
from zdice.mdp.threads import in_parallel

__all__ = ["HEADROOM", "Array", "Edges", "Graph", "Options", "Stage", "Steps"]

HEADROOM = 384  # a floor and a rise together stay below this
SMALL = 200_000  # steps: the edges of a graph this small are kept once listed, and threads do not pay
KEPT_GRIDS = 48  # stages of one shape mostly come close together
KEPT_IF_ASKED = 12_000_000  # steps: `laid_out` keeps the stages of no larger a graph, at about 100 bytes a step


class Stage(NamedTuple):
    number: int
    low: int  # it has the nodes from `low` up to `high`
    high: int
    has_steps: bool
    blocks: range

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


class Steps(NamedTuple):
    """The steps of one stage, with their edges listed. Arrays count from `low`, but a target is a node's own number."""

    low: int
    inner: Edges  # the edges that stay in the stage, as all of a draw's do
    outer: Edges
    throws: Array  # true for a throw, false for a draw
    total: Array  # an edge's probability is exactly its weight over this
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


@dataclass(frozen=True)
class _Shape:
    """Of a stage: its alphabets, and the sizes of its blocks."""

    key: bytes
    example: range = field(compare=False)


class Graph:
    """`throws` holds the moves of the steps, draws included, and `options` those of the decisions.

    Each stage with steps has a `wave`, and leads only to later ones. It leads to no stage in which another stage of its
    wave has an option, even by way of a decision.
    """

    def __init__(
        self,
        blocks: Blocks,
        alphabets: Alphabets,
        maps: Maps,
        throws: Moves,
        options: Moves,
        floor: Array,
        start: int,
        wave: list[int],
        stepping: int,
    ) -> None:
        self._blocks, self._alphabets, self._maps, self._options = blocks, alphabets, maps, options
        self._throws = in_layout_order(blocks, throws)
        self.floor = floor
        self.start = start
        """The step that play begins with, in lane 0."""
        self.first_nodes = blocks.first
        """The first node of each block, and last the number of nodes."""
        bounds = np.searchsorted(blocks.stage, np.arange(blocks.stage[-1] + 2)).tolist()
        self._lows = blocks.first[bounds]
        self.stages = [
            Stage(number, int(blocks.first[begin]), int(blocks.first[end]), number < stepping, range(begin, end))
            for number, (begin, end) in enumerate(pairwise(bounds))
        ]
        self.step_count = self.stages[stepping - 1].high
        self.is_small = self.step_count <= SMALL
        self.waves = [[self.stages[n] for n in np.flatnonzero(np.equal(wave, one))] for one in sorted(set(wave))]
        self._grids = lru_cache(maxsize=KEPT_GRIDS)(self._make_grid)
        self._keep(self.is_small)
        self.steps = lru_cache(maxsize=None if self.is_small else 0)(self._list_steps)
        """The steps of a stage."""
        self.in_order = lru_cache(maxsize=4)(self._in_order)
        """All the stages, or some and those that can follow them: each after those that it leads to."""
        self.offered = lru_cache(maxsize=4)(self._offered)
        """Whether each step is the start, or an option of some stages or of any that can follow them.

        A step that is an option in its own stage may be left out.
        """

    def _keep(self, keep: bool) -> None:
        """Whether what is worked out for a stage is kept for the next time that it is asked for."""
        self._kept = keep
        self.layout = lru_cache(maxsize=None if keep else 0)(self._lay_out)
        """A stage that has steps, ready to be solved."""
        self.options = lru_cache(maxsize=None if keep else 0)(self._list_options)
        """The options of a stage's decisions."""

    @contextmanager
    def laid_out(self) -> Iterator[None]:
        """For many solves in a row: spend the memory to lay out each stage only once."""
        if self._kept or self.step_count > KEPT_IF_ASKED:
            yield
            return
        self._keep(True)
        try:
            yield
        finally:
            self._keep(False)

    def stage_of(self, node: int) -> Stage:
        return self.stages[int(np.searchsorted(self._lows, node, "right")) - 1]

    def real_lanes(self, stage: Stage) -> Array:
        """How many lanes of each node play can be in; FOREVER or more if they have no end.

        The edges serve for the lanes above those too, but lead there from no real one.
        """
        return figures(self._blocks, stage.blocks, self._alphabets.lanes)

    def list_edges(self, stage: Stage, moves: Moves) -> Edges:
        own = _moves_in(stage, moves)
        capacity = self._blocks.capacity[stage.blocks].sum(axis=1)
        return listed(self._fans(stage, own), self._grid(stage), own, capacity)

    def _grid(self, stage: Stage) -> Grid:
        """Stages of the same shape share one."""
        own = slice(stage.blocks.start, stage.blocks.stop)
        return self._grids(
            _Shape(self._blocks.alphabet[own.start].tobytes() + self._blocks.sizes[own].tobytes(), stage.blocks)
        )

    def _make_grid(self, shape: _Shape) -> Grid:
        return grid_of(self._blocks, shape.example, self._alphabets)

    def _fans(self, stage: Stage, moves: Moves) -> Fans:
        return fans_of(self._blocks, stage.blocks, self._alphabets, self._maps, moves, self._grid(stage))

    def _list_options(self, stage: Stage) -> Options:
        return Options(*self.list_edges(stage, self._options))

    def _lay_out(self, stage: Stage) -> Layout:
        moves = _moves_in(stage, self._throws)
        return lay_out(self._blocks, stage.blocks, moves, self._grid(stage), self._fans(stage, moves))

    def hazards_in(self, stage: Stage) -> Hazards:
        return hazards_of(self.layout(stage))

    def _list_steps(self, stage: Stage) -> Steps:
        moves, grid = _moves_in(stage, self._throws), self._grid(stage)
        stays = self._blocks.stage[moves.target] == stage.number
        inner, outer = (self.list_edges(stage, moves.only(which)) for which in (stays, ~stays))
        throws = self._blocks.total[stage.blocks].take(grid.block) > 0
        return Steps(stage.low, inner, outer, throws, self.hazards_in(stage).total, grid.order)

    @cached_property
    def hazards(self) -> tuple[Array, Array]:
        """`Hazards.risk` and `Hazards.gain`, for all the steps."""
        risk, gain = np.empty(self.step_count), np.empty(self.step_count, np.float32)

        def fill(stage: Stage) -> None:
            hazards = self.hazards_in(stage)
            risk[stage.nodes], gain[stage.nodes] = hazards.risk, hazards.gain

        list(in_parallel(fill, [stage for stage in self.stages if stage.has_steps], not self.is_small))
        return risk, gain

    @cached_property
    def outline(self) -> Outline:
        blocks, throwing = self._blocks, np.flatnonzero(self._blocks.total)
        moves = self._throws.only(blocks.total[self._throws.source] > 0)
        first_throw = np.searchsorted(blocks.stage[throwing], np.arange(len(self.stages) + 1))
        first_edge = np.append(np.searchsorted(moves.source, throwing), len(moves.source))
        edges = blocks.stage[moves.target], moves.gain, moves.weight
        return Outline(first_throw, blocks.total[throwing], first_edge, *edges, self._joined_by(self._options))

    def _joined_by(self, moves: Moves) -> Array:
        joined = np.zeros((len(self.stages), len(self.stages)), bool)
        joined[self._blocks.stage[moves.source], self._blocks.stage[moves.target]] = True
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
        """Enough stages that any step on offer is an option in one of them, or in its own."""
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


def _moves_in(stage: Stage, moves: Moves) -> Moves:
    begin, *_, end = moves.starts(stage.blocks).tolist()
    return moves.only(slice(begin, end))
