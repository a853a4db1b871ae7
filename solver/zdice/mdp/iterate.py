"""Value iteration, stage by stage, for any payoff.

Within a stage the sweeps run in an order that only cycles break, so each sweep carries the values once more round
the cycles, and a stage with no cycle in play is finished in one. All that is kept of a stage is its policy and the rows
of its options, as far as they are worth taking.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from zdice.mdp import FOREVER
from zdice.mdp.arrays import Array
from zdice.mdp.compiled import compiled, signed
from zdice.mdp.graph import HEADROOM, Graph, Layout, Stage
from zdice.mdp.policy import Choices, Policy, PolicySoFar, best_choices
from zdice.mdp.rows import NO_ROWS, Rows, RowsSoFar
from zdice.mdp.settle import Equations, settle
from zdice.mdp.threads import as_needs_allow
from zdice.progress import task

CLEARLY = 1e-6  # a premium this far below zero is no rounding error


class Aim(ABC):
    """What play is for, and so which lanes of each step can matter."""

    bust: float  # what a bust is worth
    settled: float  # a sweep that moves nothing further than this is the last

    @abstractmethod
    def payoffs(self, count: int) -> Array:
        """What it is worth to stop with each of the first so many scores."""

    @abstractmethod
    def widths(self, stage: Stage, layout: Layout, offered: Array, widest: int) -> Array:
        """How many lanes to work out for each `offered` step. No row of a later stage has more than `widest`."""

    def endless(self, layout: Layout) -> Array:
        """Which steps keep the premium of their last lane for ever."""
        return np.zeros(len(layout.total), bool)

    def wider(self, layout: Layout, offered: Array, rows: Rows) -> Array | None:
        """Widths with which to try again, if these rows have proved too short."""
        return None


class Solved(NamedTuple):
    rows: Rows
    policy: Policy
    widest: int  # of the rows worked out
    edges: int  # of the steps solved


class _Later(NamedTuple):
    """What a stage is solved from."""

    rows: Rows
    policy: Policy
    widest: int  # of the rows of the stages that can follow it


class _SolvedStage(NamedTuple):
    rows: Rows
    worth_keeping: Array  # lanes of each row
    choices: Choices
    widest: int  # here or later
    edges: int


def iterate(graph: Graph, aim: Aim, roots: tuple[Stage, ...] | None = None, *, whole_rows: bool = False) -> Solved:
    """Solve every stage, or only the `roots` and what can follow them. `whole_rows` keeps all that was worked out."""
    rows, policy = RowsSoFar(graph.step_count), PolicySoFar(len(graph.floor))
    stages, offered = graph.in_order(roots), graph.offered(roots)
    widest, edges = dict.fromkeys(stages, 0), 0

    def solve(stage: Stage) -> _SolvedStage:
        later = _Later(rows.rows, policy.policy, max(map(widest.__getitem__, graph.leads_to[stage]), default=0))
        return _solve_stage(graph, stage, aim, offered[stage.nodes], later)

    results = ((one, solve(one)) for one in stages) if graph.is_small else as_needs_allow(solve, stages, graph.leads_to)
    with task("Solving", sum(stage.size for stage in stages)) as advance:
        for stage, solved in results:
            if stage.has_steps:
                rows.add(stage.nodes, solved.rows, solved.rows.width if whole_rows else solved.worth_keeping)
            policy.add(stage, solved.choices)
            widest[stage], edges = solved.widest, edges + solved.edges
            advance(stage.size)
            del solved  # it may be large
    return Solved(rows.rows, policy.policy, max(widest.values()), edges)


def _solve_stage(graph: Graph, stage: Stage, aim: Aim, offered: Array, later: _Later) -> _SolvedStage:
    options, rows, widest, edges = graph.options(stage), NO_ROWS, later.widest, 0
    worth_keeping = np.zeros(stage.size, np.uint32)
    if stage.has_steps:
        layout = graph.layout(stage)
        widths: Array | None = aim.widths(stage, layout, offered, later.widest)
        while widths is not None:
            payoff, endless = aim.payoffs(int(widths.max()) + HEADROOM), aim.endless(layout)
            equations = Equations(layout, options, graph.floor, payoff, aim.bust, endless, later.rows, later.policy)
            rows = settle(equations, widths, aim.settled)
            widths = aim.wider(layout, offered, rows)
        widest, edges = max(widest, int(rows.width.max())), layout.edge_count
        _measure(rows, offered, endless, graph.start - stage.low, worth_keeping)
    choices = best_choices(
        options, graph.floor[stage.nodes], stage.low, rows, later.rows, aim.payoffs(widest + HEADROOM)
    )
    return _SolvedStage(rows, worth_keeping, choices, widest, edges)


@compiled
def _measure(rows: Rows, offered: Array, endless: Array, start: int, kept: Array) -> None:
    """Find the options' `live` lanes, and how many to keep: up to one from which they clearly lose to stopping.

    The start's row is kept whole, as that throw is made whether or not it pays.
    """
    for step in range(len(kept)):
        lanes = signed(rows.width[step]) if offered[step] else 0
        while lanes and rows.premium[rows.start[step] + lanes - 1] <= -CLEARLY:
            lanes -= 1
        kept[step] = rows.width[step] if step == start else min(lanes + 1, rows.width[step]) if lanes else 0
        while lanes and rows.premium[rows.start[step] + lanes - 1] <= 0:
            lanes -= 1
        rows.live[step] = FOREVER if lanes and endless[step] and lanes == rows.width[step] else lanes
