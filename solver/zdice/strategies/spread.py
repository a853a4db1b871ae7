"""The distribution of a strategy's score, computed by following all the probability."""

from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.numeric.arrays import Array
from zdice.rules.standing import Standing
from zdice.strategies.base import Best, Strategy
from zdice.turn import Policy, Stage, follow, turn_of

NEGLECTED = 1e-12  # scores are followed until less than this is still in play
LIMITS = (64, 96, 256, 1024)


class Spread(NamedTuple):
    scores: Array  # a bust counts as 0
    bust: float
    beyond: float  # still in play at the last score
    policy: Policy
    visits: dict[Stage, Array]

    @property
    def mean(self) -> float:
        return float(self.scores @ np.arange(len(self.scores)))

    @property
    def deviation(self) -> float:
        return float(np.sqrt(self.scores @ (np.arange(len(self.scores)) - self.mean) ** 2))


def spread(strategy: Strategy, standing: Standing | None = None, *, visits_below: int = 0) -> Spread:
    """With `visits_below`, also count the visits to every position with fewer brains than that."""
    turn = turn_of(strategy.rules)
    watched = {stage: visits_below for stage in turn.stages if visits_below and not stage.run_over}
    # A limit that proves too low means following everything again. But best play is solved at first only below 64.
    for below in LIMITS if isinstance(strategy, Best) else LIMITS[1:]:
        opening, policy = strategy.policies(below, standing)
        flow = follow(turn, policy, opening=opening, watched=watched)
        if (beyond := float(flow.scores[below:].sum())) < NEGLECTED:
            flow.scores[0] += flow.bust
            return Spread(np.trim_zeros(flow.scores[:below], "b"), flow.bust, beyond, policy, flow.visits)
    raise InputError(f"{strategy.name} too often passes the limit of {LIMITS[-1]:,} brains in a turn")
