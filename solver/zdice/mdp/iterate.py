"""Value iteration, stage by stage, for any payoff.

Within a stage the sweeps run in an order that only cycles break, so each sweep carries the values once more round
the cycles, and a stage with no cycle in play is finished in one.

When the payoff is the score itself, the lanes have no end. But a premium never rises with the lane (docs/proof.md), so
a step that can bust need only be kept up to the first lane where it loses to stopping, and past the last such lane the
steps that cannot bust keep a constant premium. That lane is first estimated, then checked, and moved if it falls short.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.mdp.graph import SHIFT, Array, Graph
from zdice.mdp.sweep import UNREAD, sweep
from zdice.mdp.threads import in_parallel
from zdice.progress import task

SETTLED = 4e-15  # a sweep that moves nothing further than this is the last
CLEARLY = 1e-6  # a premium this far below zero is no rounding error
MOST_SWEEPS = 20_000
MOST_VALUES = 500_000_000
HEADROOM = 384  # a floor and a rise together stay below this


class Premiums(NamedTuple):
    """For each step, a row of lanes: `premium[start[s]:start[s + 1]]`."""

    start: Array
    premium: Array
    live: Array
    tail: Array

    @classmethod
    def blank(cls, widths: Array) -> "Premiums":
        if (size := int(widths.sum(dtype=np.int64))) > MOST_VALUES:
            raise InputError(f"this needs {size:,} values, and the limit is {MOST_VALUES:,}; use fewer or riskier dice")
        start = np.zeros(len(widths) + 1, np.uint32)
        np.cumsum(widths, dtype=np.uint32, out=start[1:])
        return cls(start, np.zeros(size), np.zeros(len(widths), np.uint32), np.zeros(len(widths)))

    def row(self, step: int) -> Array:
        return self.premium[self.start[step] : self.start[step + 1]]


def spread_to_throws(graph: Graph, needs: Array) -> Array:
    """Raise each step's need to the greatest need of the draws that lead to it."""
    steps = graph.steps
    for low, high in graph.spans:
        end = low + np.count_nonzero(~steps.throws[low:high])
        source = np.repeat(np.arange(low, end), np.diff(steps.first[low : end + 1]))
        target = steps.link[steps.first[low] : steps.first[end]] >> SHIFT
        while (short := np.flatnonzero(needs.take(target) < needs.take(source))).size:
            np.maximum.at(needs, target.take(short), needs.take(source.take(short)))
    return needs


def iterate(
    graph: Graph,
    values: Premiums,
    payoff: Array,
    bust: float,
    endless: Array,
    *,
    settled: float = SETTLED,
    advance: Callable[[float], None] | None = None,
) -> None:
    """Bring `values` to the fixed point. `payoff` must reach HEADROOM past the widest row."""
    early = np.empty(len(endless), np.uint8)
    given = (graph.steps, graph.decisions, payoff, float(bust), endless, *values, early)

    def settle(span: tuple[int, int]) -> None:
        low, high = span
        scratch = np.empty(len(payoff)), np.empty(len(payoff)), np.zeros(HEADROOM)
        for _ in range(MOST_SWEEPS):
            early[low:high] = UNREAD
            if sweep(graph.order, low, high, *given, *scratch) <= settled:
                return
        raise InputError(f"the values did not settle in {MOST_SWEEPS:,} sweeps; these dice are too safe to solve")

    for generation in graph.generations:
        for low, high in in_parallel(settle, generation, worthwhile=len(endless) > 30_000):
            if advance:
                advance(int(values.start[high] - values.start[low]))


def maximise_score(graph: Graph, at_least: Array | int = 0) -> Premiums:
    """The premiums when the payoff is the score, in every lane that matters, and in `at_least` so many."""
    risky, safe = graph.is_option & (graph.risk > 0), graph.risk == 0
    widths = np.zeros(len(safe), np.int32)
    # Where one more throw breaks even, with an allowance for the play that it may lead to.
    risk = graph.risk[risky]
    allowance = np.where(risk < 1 / 800, 0.1, np.where(risk < 1 / 10, 1.0, 0.4))
    widths[risky] = np.maximum((graph.gain[risky] + allowance) / risk - graph.steps.floor[risky], 0) + 2
    np.maximum(widths, at_least, out=widths)
    while True:
        widths[safe & graph.is_option] = widths[~safe].max(initial=0) + 1
        values = Premiums.blank(spread_to_throws(graph, widths))
        with task("Solving", len(values.premium)) as advance:
            payoff = np.arange(widths.max() + HEADROOM, dtype=float)
            iterate(graph, values, payoff, 0.0, safe, advance=advance)
        last = values.premium.take(values.start[1:] - 1, mode="clip")
        short = risky & (last > -CLEARLY)
        if not short.any():
            return values
        del values
        widths[short] += (last[short] / graph.risk[short]).astype(int) + 2
