"""The simplest rule that a bot can be seen to play."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from zdice.validation.stats import binomial_p

FACTS = ("shotguns", "brains", "rolls")
HIGHEST = 30  # of any fact that a rule is likely to name
FEWEST = 30  # decisions from which to tell a rule
COIN_LEVEL = 1e-3


def simplest_rule(seen: Counter[tuple[int, ...]]) -> str | None:
    """In words, the first rule that every decision follows. Each is counted by its `FACTS`, and 1 for a stop."""
    if seen.total() < FEWEST:
        return None
    *facts, stopped = np.array(list(seen)).T
    if not stopped.any():
        return "it never stops"
    for text, holds in _conditions(dict(zip(FACTS, facts, strict=True)), stopped):
        if (holds == stopped).all():
            return f'it plays "stop when {text}"'
    times = np.array(list(seen.values()))
    share = float(times @ stopped / times.sum())
    groups = [values == value for values in facts for value in np.unique(values)]
    fits = all(binomial_p((times * stopped)[g].sum(), times[g].sum(), share) > COIN_LEVEL for g in groups)
    return f'it plays "stop when coin({share:.2f})"' if fits and seen.total() > 10 * FEWEST else None


def _conditions(facts: dict[str, Any], stopped: Any) -> Iterator[tuple[str, Any]]:
    """The simplest first: one comparison, two, and last a number of brains for each number of shotguns."""
    terms = [(f"{name} >= {n}", values >= n) for name, values in facts.items() for n in np.unique(values)]
    yield from terms
    for (one, first), (other, second) in combinations(terms, 2):
        yield f"{one} or {other}", first | second
        yield f"{one} and {other}", first & second
    shotguns, brains = facts["shotguns"], facts["brains"]
    least = {n: brains[(shotguns == n) & (stopped == 1)].min() for n in np.unique(shotguns[stopped == 1])}
    text = " or ".join(f"(shotguns == {n} and brains >= {enough})" for n, enough in least.items())
    yield text, np.any([(shotguns == n) & (brains >= enough) for n, enough in least.items()], axis=0)
