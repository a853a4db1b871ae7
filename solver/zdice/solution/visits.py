"""How often optimal play meets each position."""

from zdice.engine.graph import Array
from zdice.solution.cache import Cached, Contents
from zdice.solution.valuation import Valuation

MARGIN = 8  # a position can be reached from one with more brains, by a rescue or by Run Over


def visits_of(solved: Valuation, below: int) -> tuple[Array, Array]:
    """Where each decision's lanes begin, and the mean visits a turn to each lane; complete for brains `below`."""
    from zdice.engine.flow import follow
    from zdice.process.build import process_of

    policy = solved._policy(below + MARGIN, below)
    return policy.start, follow(process_of(solved.rules).graph, policy, below + MARGIN, visits=True).visits


def visits_at(solved: Valuation, below: int, tables: Array, lanes: Array) -> Array:
    """The mean visits to these positions, all with brains `below`. Those of play for brains are kept in the cache."""
    import numpy as np

    if solved.objective != "brains":
        rows, visits = visits_of(solved, below)
        return visits.take(rows.take(tables) + lanes)

    def compute() -> Contents:
        rows, visits = visits_of(solved, below)
        count = solved._layout.count
        return {}, {"rows": rows[:count].astype(np.uint32), "visits": visits[: rows[count]]}

    cached = Cached(f"visits-{solved.rules.fingerprint}-{below}", compute)
    return cached.take("visits", cached.take("rows", tables) + lanes)
