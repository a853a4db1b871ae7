"""The positions where a strategy loses most against optimal play."""

from typing import NamedTuple

import numpy as np

from zdice.advice.advise import advise
from zdice.mdp.policy import STOP, rough_premiums
from zdice.rules.position import Action, Position
from zdice.strategies.base import Strategy
from zdice.strategies.spread import Spread
from zdice.turn.brains import solve
from zdice.turn.builder import process_of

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
    process, policy = process_of(strategy.rules), found.policy
    first, link, floor = process.graph.decisions
    met = np.flatnonzero(found.visits[: policy.start[process.numbering.count]] > RARE)
    decision = np.searchsorted(policy.start, met, "right") - 1
    lane, choice, visits = met - policy.start[decision], policy.choice[:, met], found.visits[met]
    options = first[decision] + np.array([[0], [1]])  # a table has two at most
    links = link.take(options, mode="clip")
    premiums = rough_premiums(process.graph, *solve(strategy.rules)._rows(), links, lane, floor[decision] + lane)
    premiums *= options < first[decision + 1]
    played = policy.chance @ np.where(choice == STOP, 0.0, np.where(choice == 0, *premiums))
    stakes = visits * (premiums.max(axis=0, initial=0.0) - played)
    dearest = []
    for place in np.argsort(-stakes)[:CANDIDATES].tolist():
        position = process.numbering.position(int(decision[place]), int(lane[place]))
        advice, chances = advise(position), strategy.chances(position)
        costs = {a: p * (advice._premiums[advice.best] - advice._premiums[a]) for a, p in chances.items()}
        if (lost := float(visits[place]) * sum(costs.values())) > 1e-12:
            dearest.append(Slip(position, max(costs, key=costs.__getitem__), advice.best, lost))
    return sorted(dearest, key=lambda slip: -slip.lost)[:SHOWN]
