"""The two kinds of payoff, and for each, how few lanes need be worked out."""

import numpy as np

from zdice.mdp import FOREVER
from zdice.mdp.arrays import Array
from zdice.mdp.compiled import compiled
from zdice.mdp.graph import Graph, Outline, Stage
from zdice.mdp.iterate import Aim, SolveRows
from zdice.mdp.layout import Layout, hazards_of
from zdice.mdp.rows import CLEARLY, Rows

# What the play after a throw is guessed to add to its gain, by its risk. Fitted to the built-in rule sets: a guess
# that falls short costs only a second try.
_RISKS, _ALLOWANCES = np.array([1 / 800, 1 / 10]), np.array([0.1, 1.0, 0.4])
_SPARE_LANES = 2


class Score(Aim):
    """The payoff is the score itself, so the lanes have no end.

    But a premium never rises with the lane (docs/proof.md). So a step that can bust is needed only up to the first lane
    where it loses to stopping, and past the last such lane the steps that cannot bust keep a constant premium. That
    lane is first estimated, then checked, and moved if it falls short.
    """

    bust, settled = 0.0, 4e-15

    def __init__(self, graph: Graph, for_checker: int | None = None) -> None:
        """Questions need only the real lanes, but the checker needs every one.

        To solve for it, give as `for_checker` the fewest lanes that a step which cannot bust is to have.
        """
        super().__init__(graph, every_lane=for_checker is not None)
        self._for_checker = for_checker
        self.edges_by_stage: dict[Stage, int] = {}
        """How many edges each stage that has been solved has."""

    def payoffs(self, count: int) -> Array:
        return np.arange(count, dtype=float)

    def rows(self, stage: Stage, layout: Layout, offered: Array, widest: int, solve: SolveRows) -> Rows:
        _, risk, gain, self.edges_by_stage[stage] = hazards_of(layout)
        most = self.lanes(stage)
        risky, safe = np.flatnonzero(offered & (risk > 0) & (most > 0)), offered & (risk == 0)
        risk, widths = risk[risky], np.zeros(stage.size, np.int32)
        break_even = (gain[risky] + _ALLOWANCES[np.searchsorted(_RISKS, risk, "right")]) / risk
        widths[risky] = np.maximum(break_even - self._graph.floor[stage.nodes][risky], 0) + _SPARE_LANES
        while True:
            widths[safe] = max(int(widths[risky].max(initial=0)) + 1, widest, self._for_checker or 0)
            rows = solve(np.minimum(widths, most), safe & (most >= FOREVER))
            last = rows.premium[rows.start[risky] + rows.width[risky] - 1]
            if not (short := (last > -CLEARLY) & (rows.width[risky] < most[risky])).any():
                return rows
            # Each further lane costs about the risk.
            widths[risky[short]] = rows.width[risky[short]] + (last / risk)[short].astype(int) + _SPARE_LANES


class Levelling(Aim):
    """A payoff for each score, the last holding for any more, and the first for a bust too.

    A stage needs no lanes for the scores at which even a player who could pick any of its throws would rather stop.
    """

    def __init__(
        self, graph: Graph, payoff: Array, settled: float, leeway: float, every_lane: bool, widths: Array | None
    ) -> None:
        """`widths` are those of rows that are known to be long enough, if there are any."""
        super().__init__(graph, every_lane)
        self._payoff, self._widths = payoff, widths
        self.bust, self.settled, self.leeway = float(payoff[0]), settled, max(leeway, CLEARLY)
        self._limits = limits_for(graph, payoff, leeway)

    def payoffs(self, count: int) -> Array:
        return self._payoff.take(np.arange(count), mode="clip")

    def rows(self, stage: Stage, layout: Layout, offered: Array, widest: int, solve: SolveRows) -> Rows:
        limit = int(self._limits[stage.number])
        if self._widths is None:
            widths = np.clip(np.int32(limit) - self._graph.floor[stage.nodes], 0, self.lanes(stage)) * offered
        else:
            widths = self._widths[stage.nodes].astype(np.int32)
        if stage.low <= self._graph.start < stage.high:  # the first throw is made whether or not it pays
            widths[self._graph.start - stage.low] = max(limit, 1)
        return solve(widths, np.zeros(stage.size, bool))


def limits_for(graph: Graph, payoff: Array, leeway: float) -> Array:
    """For each stage, a score from which none of its steps beats stopping, or comes within `leeway` of that."""
    order = np.array([stage.number for stage in graph.in_order()])
    limits, bounds = np.zeros(len(order), np.int64), np.zeros((2, len(order), len(payoff)))
    _find_limits(graph.outline, order, payoff, np.maximum.accumulate(payoff), leeway, bounds, limits)
    return limits


@compiled
def _find_limits(
    outline: Outline, order: Array, payoff: Array, ceiling: Array, leeway: float, bounds: Array, limits: Array
) -> None:
    """Bound the worth of every step and decision from above, by stage and score.

    `ceiling` is the payoff made never to fall, so that the bounds never fall either, and a gain may be overstated.
    """
    top = len(payoff) - 1
    for stage in order:
        for score in range(top + 1):
            bounds[1, stage, score] = ceiling[score]  # bounds[0] is for the steps, and bounds[1] for the decisions
        for other in range(len(order)):
            for score in range(top + 1 if outline.offers[stage, other] else 0):
                bounds[1, stage, score] = max(bounds[1, stage, score], bounds[0, other, score])
        bounds[0, stage, top] = ceiling[top]
        for score in range(top - 1, -1, -1):
            for throw in range(outline.first_throw[stage], outline.first_throw[stage + 1]):
                total = busts = float(outline.total[throw])
                worth = again = 0.0
                for edge in range(outline.first_edge[throw], outline.first_edge[throw + 1]):
                    busts -= outline.weight[edge]
                    if outline.stage[edge] == stage and outline.gain[edge] == 0:
                        again += outline.weight[edge]
                    else:
                        reached = min(score + outline.gain[edge], top)
                        worth += outline.weight[edge] * bounds[1, outline.stage[edge], reached]
                worth += busts * payoff[0]
                # Going on until something changes, or taking the best alternative if nothing does.
                persisting = worth / max(total - again, 1.0)
                once = (worth + again * bounds[1, stage, score]) / total
                bounds[0, stage, score] = max(bounds[0, stage, score], persisting, once)
            bounds[1, stage, score] = max(bounds[1, stage, score], bounds[0, stage, score])
            if bounds[0, stage, score] > payoff[score] - leeway and not limits[stage]:
                limits[stage] = score + 1
