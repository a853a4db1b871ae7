"""Value iteration, stage by stage, for any payoff.

Within a stage the sweeps run in an order that only cycles break, so each sweep carries the values once more round
the cycles, and a stage with no cycle in play is finished in one. All that is kept of a stage is its policy and the rows
of its options, as far as they are worth taking.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from zdice.mdp import FOREVER
from zdice.mdp.arrays import Array
from zdice.mdp.graph import HEADROOM, Graph, Stage
from zdice.mdp.layout import Layout
from zdice.mdp.policy import Policy, PolicySoFar, best_choices, horizons_of
from zdice.mdp.rows import CLEARLY, Rows, RowsSoFar
from zdice.mdp.settle import Equations, settle
from zdice.mdp.threads import as_needs_allow
from zdice.mdp.worth import SHORTCUT, Later, make_shortcuts
from zdice.progress import task

SolveRows = Callable[[Array, Array], Rows]
"""Solves a stage, given how many lanes each step's row is to have, and which steps are endless."""


class Aim(ABC):
    """What play is for, and so which lanes of each step can matter."""

    bust: float  # what a bust is worth
    settled: float  # a sweep that moves nothing further than this is the last
    leeway = CLEARLY  # a row is kept as far as it comes this near to beating stopping

    def __init__(self, graph: Graph, every_lane: bool) -> None:
        """Unless `every_lane` is asked for, only the real ones are solved."""
        self._graph, self._every_lane = graph, every_lane

    @abstractmethod
    def payoffs(self, count: int) -> Array:
        """What it is worth to stop with each of the first so many scores."""

    def lanes(self, stage: Stage) -> Array:
        """How many lanes of each node are to be decided, at most."""
        return np.full(stage.size, FOREVER, np.int32) if self._every_lane else self._graph.real_lanes(stage)

    @abstractmethod
    def rows(self, stage: Stage, layout: Layout, offered: Array, widest: int, solve: SolveRows) -> Rows:
        """Have the `offered` steps solved in enough lanes. No row of a later stage has more than `widest`."""


class Solved(NamedTuple):
    rows: Rows
    policy: Policy
    widest: int  # of the rows worked out


def iterate(graph: Graph, aim: Aim, roots: tuple[Stage, ...] | None = None, *, whole_rows: bool = False) -> Solved:
    """Solve every stage, or only the `roots` and what can follow them. `whole_rows` keeps all that was worked out."""
    rows, policy = RowsSoFar(graph.step_count), PolicySoFar(len(graph.floor))
    shortcuts, horizons = np.zeros(len(graph.floor), SHORTCUT), np.zeros(len(graph.first_nodes) - 1, np.int64)
    stages, offered_before = graph.in_order(roots), graph.offered(roots)
    widest = dict.fromkeys(stages, 0)

    def solve(stage: Stage) -> int:
        options = graph.options(stage)
        widest[stage] = max(map(widest.__getitem__, graph.leads_to[stage]), default=0)
        if stage.has_steps:
            layout, later = graph.layout(stage), Later(rows.rows, policy.policy, shortcuts, horizons)
            offered = np.append(offered_before[stage.nodes], False)  # the last stands for the steps of other stages
            offered[np.minimum(options.step - np.uint32(stage.low), stage.size)] = True

            def solve_rows(widths: Array, endless: Array) -> Rows:
                payoff = aim.payoffs(int(widths.max()) + HEADROOM)
                equations = Equations(layout, options, later, payoff, aim.bust, aim.settled)
                return settle(equations, widths, endless, whole_rows, rows)

            found = aim.rows(stage, layout, offered[:-1], widest[stage], solve_rows)
            widest[stage] = max(widest[stage], int(found.width.max()))
            rows.add(stage.nodes, found, None if whole_rows else aim.leeway, graph.start)
        payoff = aim.payoffs(widest[stage] + HEADROOM)
        choices = best_choices(options, graph.floor[stage.nodes], aim.lanes(stage), rows.rows, payoff)
        policy.add(stage, choices)
        make_shortcuts(choices, rows.rows, shortcuts[stage.nodes])
        horizons[stage.blocks] = horizons_of(policy.policy, graph, stage.blocks)
        return stage.size

    done = map(solve, stages) if graph.is_small else as_needs_allow(solve, stages, graph.leads_to)
    with task("Solving", sum(stage.size for stage in stages)) as advance:
        for size in done:
            advance(size)
    return Solved(rows.rows, policy.policy, max(widest.values()))
