"""Value iteration, stage by stage, for any payoff.

Within a stage the sweeps run in an order that only cycles break, so each sweep carries the values once more round
the cycles, and a stage with no cycle in play is finished in one. All that is kept of a stage is its policy and the rows
of its options, as far as they are worth taking.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.mdp.arrays import Array
from zdice.mdp.compiled import compiled, signed
from zdice.mdp.graph import Graph, Options, Stage, Steps
from zdice.mdp.policy import Choices, Policy, adopt, always_stop, best_choices, horizon_of
from zdice.mdp.rows import Rows, blank_rows, file_under, narrowed, no_rows
from zdice.mdp.sweep import HEADROOM, UNREAD, Work, find_fixed_parts, pass_on_widths, sweep
from zdice.mdp.threads import in_parallel
from zdice.progress import task

CLEARLY = 1e-6  # a premium this far below zero is no rounding error
MOST_SWEEPS = 20_000


class Aim(ABC):
    """What play is for, and so which lanes of each step can matter."""

    bust: float  # what a bust is worth
    settled: float  # a sweep that moves nothing further than this is the last

    @abstractmethod
    def payoffs(self, count: int) -> Array:
        """What it is worth to stop with each of the first so many scores."""

    @abstractmethod
    def widths(self, stage: Stage, steps: Steps, offered: Array, widest: int) -> Array:
        """How many lanes to work out for each `offered` step. No row of a later stage has more than `widest`."""

    def endless(self, steps: Steps) -> Array:
        """Which steps keep the premium of their last lane for ever."""
        return np.zeros(len(steps.total), bool)

    def wider(self, steps: Steps, offered: Array, rows: Rows) -> Array | None:
        """Widths with which to try again, if these rows have proved too short."""
        return None


class Solved(NamedTuple):
    rows: Rows
    policy: Policy
    horizons: list[int]  # by stage: a score from which every decision stops
    widest: int  # of the rows worked out
    edges: int  # of the steps solved


class _SolvedStage(NamedTuple):
    rows: Rows
    choices: Choices
    widest: int
    edges: int


def iterate(graph: Graph, aim: Aim, roots: tuple[Stage, ...] | None = None, *, whole_rows: bool = False) -> Solved:
    """Solve every stage, or only the `roots` and what can follow them. `whole_rows` keeps all that was worked out."""
    solved = Solved(no_rows(graph.step_count), always_stop(len(graph.floor)), [0] * len(graph.stages), 0, 0)
    offered = graph.offered(roots)

    def solve(stage: Stage) -> _SolvedStage:
        return _solve_stage(graph, stage, aim, offered[stage.nodes], solved, whole_rows)

    with task("Solving", sum(stage.size for stage in graph.in_order(roots))) as advance:
        for generation in graph.generations(roots):
            # Filing a stage moves the arrays that the others read, so it waits until all are done.
            finished = list(in_parallel(solve, generation, not graph.is_small))
            for stage in generation:
                rows, choices, widest, edges = finished.pop(0)
                if stage.has_steps:
                    file_under(solved.rows, stage.nodes, rows)
                adopt(solved.policy, stage, choices)
                solved.horizons[stage.number] = horizon_of(solved.policy, stage, graph.floor)
                solved = solved._replace(widest=max(solved.widest, widest), edges=solved.edges + edges)
                advance(stage.size)
                del rows, choices
    return solved


def _solve_stage(graph: Graph, stage: Stage, aim: Aim, offered: Array, later: Solved, whole: bool) -> _SolvedStage:
    options, rows, widest, edges = graph.options(stage), no_rows(0), 0, 0
    if stage.has_steps:
        steps = graph.steps(stage)
        widths: Array | None = aim.widths(stage, steps, offered, later.widest)
        while widths is not None:
            rows = _settle(graph, steps, options, aim, widths, later)
            widths = aim.wider(steps, offered, rows)
        widest, edges = int(rows.width.max()), steps.edge_count
        if not whole:
            worth_keeping = np.zeros_like(rows.width)
            _measure(rows, offered, graph.start - stage.low, worth_keeping)
            rows = narrowed(rows, worth_keeping)
    payoff = aim.payoffs(max(widest, later.widest) + HEADROOM)
    choices = best_choices(options, graph.floor[stage.nodes], stage.low, rows, later.rows, payoff)
    return _SolvedStage(rows, choices, widest, edges)


def _settle(graph: Graph, steps: Steps, options: Options, aim: Aim, widths: Array, later: Solved) -> Rows:
    decision_widths = np.zeros_like(widths)
    pass_on_widths(steps, widths, decision_widths)
    payoff, fixed = aim.payoffs(int(widths.max()) + HEADROOM), blank_rows(np.where(steps.throws, widths, 0))
    find_fixed_parts(steps, graph.floor, payoff, float(aim.bust), later.policy, later.rows, fixed, np.zeros(HEADROOM))
    scratch = np.empty(len(widths), bool), np.empty(len(widths), np.uint8), np.zeros(len(payoff))
    work = Work(blank_rows(widths), fixed, blank_rows(decision_widths), aim.endless(steps), *scratch)
    for _ in range(MOST_SWEEPS):
        work.decided[:], work.read_early[:] = False, UNREAD
        if sweep(steps, options, later.rows, work) <= aim.settled:
            return work.steps
    raise InputError(f"the values did not settle in {MOST_SWEEPS:,} sweeps; these dice are too safe to solve")


@compiled
def _measure(rows: Rows, offered: Array, start: int, kept: Array) -> None:
    """An option's row is kept up to a lane from which it clearly loses to stopping; the start's is kept whole."""
    for step in range(len(kept)):
        lanes = signed(rows.width[step]) if offered[step] else 0
        while lanes and step != start and rows.premium[rows.start[step] + lanes - 1] <= -CLEARLY:
            lanes -= 1
        kept[step] = min(lanes + 1, rows.width[step]) if lanes else 0
