"""How often optimal play meets each position."""

from zdice.mdp.graph import Array
from zdice.rules.ruleset import digest
from zdice.storage.cache import Cached, Contents
from zdice.strategies.base import Strategy
from zdice.turn.solved import SolvedTurn

MARGIN = 8  # a position can be reached from one with more brains, by a rescue or by Run Over


def visits_of(solved: SolvedTurn, below: int) -> tuple[Array, Array]:
    """Where each decision's lanes begin, and the mean visits a turn to each lane; complete for brains `below`."""
    from zdice.mdp.flow import follow
    from zdice.turn.builder import process_of

    policy = solved._policy(below + MARGIN, below)
    return policy.start, follow(process_of(solved.rules).graph, policy, below + MARGIN, visits=True).visits


def visits_to(strategy: Strategy, below: int, states: Array, lanes: Array) -> Array:
    """How often a turn, on average, a strategy meets each of these positions, which all hold brains `below` a limit.

    The strategy must ignore the scores. The visits are kept in the cache under its name.
    """
    import numpy as np

    def compute() -> Contents:
        from zdice.mdp.flow import follow
        from zdice.turn.builder import process_of

        process = process_of(strategy.rules)
        _, policy = strategy.policies(below + MARGIN, None, below)
        visits, count = follow(process.graph, policy, below + MARGIN, visits=True).visits, process.numbering.count
        return {}, {"rows": policy.start[:count].astype(np.uint32), "visits": visits[: policy.start[count]]}

    cached = Cached(f"visits-{strategy.rules.fingerprint}-{digest(strategy.name)}-{below}", compute)
    return cached.take("visits", cached.take("rows", states) + lanes)
