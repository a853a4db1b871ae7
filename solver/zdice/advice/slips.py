"""The positions where a strategy loses most against optimal play."""

from typing import NamedTuple

import numpy as np

from zdice.numeric.arrays import Array
from zdice.rules.position import Action, Position
from zdice.strategies.base import Strategy
from zdice.strategies.spread import Spread
from zdice.strategies.stakes import Stakes, stakes_of
from zdice.turn import EQUAL, Policy, solve

SHOWN = 8
CANDIDATES = 24
RARE = 1e-7  # visits a turn


class Slip(NamedTuple):
    position: Position
    played: Action
    best: Action
    lost: float  # brains a turn


def slips(strategy: Strategy, found: Spread) -> list[Slip]:
    """Every visited position is costed roughly, and the dearest of them properly."""
    solution, candidates = solve(strategy.rules), list[tuple[float, Position, float]]()
    for stakes in stakes_of(strategy.rules, found.visits, RARE):
        costs = _rough_costs(stakes, found.policy)
        rows = np.argsort(-costs)[:CANDIDATES]
        positions = solution.turn.each_position(stakes.stage, stakes.states[rows], stakes.brains[rows])
        candidates += zip((-costs[rows]).tolist(), positions, stakes.visits[rows].tolist(), strict=True)
    dearest = []
    for _, position, visits in sorted(candidates, key=lambda candidate: candidate[0])[:CANDIDATES]:
        best = solution.best(position)
        lost = {
            action: chance * (solution.premium(position, best) - solution.premium(position, action))
            for action, chance in strategy.chances(position).items()
        }
        if visits * sum(lost.values()) > EQUAL:
            dearest.append(Slip(position, max(lost, key=lost.__getitem__), best, visits * sum(lost.values())))
    return sorted(dearest, key=lambda slip: -slip.lost)[:SHOWN]


def _rough_costs(stakes: Stakes, policy: Policy) -> Array:
    played, choices = np.zeros(len(stakes.states)), policy.choices(stakes.stage)
    going = np.flatnonzero(stakes.brains < choices.shape[2])  # the rest stop, for a premium of 0
    for chance, chosen in zip(policy.coins, choices, strict=True):
        played[going] += float(chance) * stakes.premiums[chosen[stakes.states[going], stakes.brains[going]], going]
    costs: Array = stakes.visits * (stakes.premiums.max(axis=0) - played)
    return costs
