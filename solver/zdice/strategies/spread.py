"""The distribution of a strategy's score, computed by following all the probability."""

from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.mdp.flow import NO_TWINS, ByLane, follow
from zdice.mdp.graph import Array
from zdice.mdp.policy import Policy
from zdice.rules.standing import Standing
from zdice.strategies.base import Strategy
from zdice.strategies.clauses import Clauses
from zdice.turn.builder import graph_of
from zdice.turn.twins import twins_of

NEGLECTED = 1e-12  # scores are followed until less than this is still in play
NEGLIGIBLE = 1e-18  # mass at one step. It is taken to stop there, and with many brains that can add up in the mean
LIMITS = (64, 128, 256, 1024)


class Spread(NamedTuple):
    scores: Array  # a bust counts as 0
    bust: float
    beyond: float  # still in play at the last score
    policy: Policy
    visits: ByLane

    @property
    def mean(self) -> float:
        return float(self.scores @ np.arange(len(self.scores)))

    @property
    def deviation(self) -> float:
        return float(np.sqrt(self.scores @ (np.arange(len(self.scores)) - self.mean) ** 2))


def spread(strategy: Strategy, standing: Standing | None = None, *, visits_below: int = 0) -> Spread:
    """With `visits_below`, also count the visits to every position with fewer brains than that."""
    graph = graph_of(strategy.rules)
    watched = graph.real_lanes_below(visits_below) if visits_below else None
    # No fact tells which dice show brains, so a rule or a chart heeds that only in the brain that it gives up.
    has_twins = strategy.rules.bus and isinstance(strategy, Clauses)
    twins = twins_of(graph.numbering, strategy.losses) if has_twins else NO_TWINS
    # A limit that proves too low means following everything again, which takes seconds in a large graph.
    for below in LIMITS if graph.is_small else LIMITS[1:]:
        opening, policy = strategy.policies(below, standing)
        flow = follow(graph, policy, below, opening=opening, watched=watched, negligible=NEGLIGIBLE, twins=twins)
        if (beyond := float(flow.scores[below:].sum())) < NEGLECTED:
            flow.scores[0] += flow.bust
            return Spread(np.trim_zeros(flow.scores[:below], "b"), flow.bust, beyond, policy, flow.visits)
    raise InputError(f"{strategy.name} too often passes the limit of {LIMITS[-1]:,} brains in a turn")
