"""The positions where a strategy loses most against optimal play."""

from typing import NamedTuple

import numpy as np

from zdice.mdp import EQUAL
from zdice.mdp.arrays import Array
from zdice.mdp.policy import Policy
from zdice.rules.position import Action, Position
from zdice.strategies.base import Strategy
from zdice.strategies.spread import Spread
from zdice.strategies.stakes import Stakes, stakes_of
from zdice.turn.brains import solve
from zdice.turn.in_bulk import InMemory, labels_at
from zdice.turn.numbering import BUS, ROLL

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
    solution, candidates = solve(strategy.rules), []
    for stakes in stakes_of(strategy.rules, found.visits, RARE):
        costs = _rough_costs(stakes, found.policy)
        for at in np.argsort(-costs)[:CANDIDATES].tolist():
            candidates.append((-costs[at], int(stakes.states[at]), int(stakes.lanes[at]), float(stakes.visits[at])))
    dearest = []
    for _, state, lane, visits in sorted(candidates)[:CANDIDATES]:
        position = solution.numbering.position(state, lane)
        best = solution.best(position)
        lost = {
            action: chance * (solution.premium(position, best) - solution.premium(position, action))
            for action, chance in strategy.chances(position).items()
        }
        if visits * sum(lost.values()) > EQUAL:
            dearest.append(Slip(position, max(lost, key=lost.__getitem__), best, visits * sum(lost.values())))
    return sorted(dearest, key=lambda slip: -slip.lost)[:SHOWN]


def _rough_costs(stakes: Stakes, policy: Policy) -> Array:
    played = np.zeros(len(stakes.states))
    for coins, chance in enumerate(policy.chance):
        labels = labels_at(InMemory.of(policy, coins=coins), stakes.states, stakes.lanes)
        played += chance * np.select([labels == ROLL, labels == BUS], stakes.premiums)
    costs: Array = stakes.visits * (stakes.premiums.max(axis=0, initial=0.0) - played)
    return costs
