"""The turn solved for the most brains on average."""

from functools import lru_cache
from math import inf
from typing import TYPE_CHECKING

from zdice.reading.rule_files import load_rules
from zdice.rules.dice import Face
from zdice.rules.position import Bus
from zdice.rules.ruleset import RuleSet
from zdice.storage.cache import Cached, Contents
from zdice.turn.numbering import Numbering, Stage
from zdice.turn.solved import SolvedTurn

if TYPE_CHECKING:
    from zdice.mdp.graph import Array
    from zdice.mdp.policy import Policy


class Solution(SolvedTurn):
    """A rule set solved for expected brains, in floating point. Get one from `solve`."""

    objective = "brains"

    def __init__(self, rules: RuleSet, *, fresh: bool = False) -> None:
        def compute() -> Contents:
            from zdice.turn.compute import compute

            return compute(rules)

        self.rules = rules
        self._cached = Cached(f"turn-{rules.fingerprint}", compute, fresh=fresh)
        facts = self._cached.facts
        self.value: float = facts["value"]
        """The brains that a turn scores on average with best play."""
        self.size: dict[str, int] = facts["size"]
        """How many `tables` and `edges` the turn has, and how many `values` are kept."""
        self._horizons: list[float] = facts["horizons"]
        self.widest: int = facts["widest"]
        sizes = {
            Stage(tuple(aside), shotguns, item and Face(item), bus and Bus(bus)): size
            for aside, shotguns, item, bus, size in facts["stages"]
        }
        self.numbering = Numbering(rules, sizes)

    def __repr__(self) -> str:
        return f"<solution of {self.rules.name}: {self.value:.6f} brains a turn>"

    def payoff(self, brains: int) -> float:
        return brains

    def horizon(self, lives: int) -> float:
        return self._horizons[lives]

    def stored(self, step: int, lane: int) -> float:
        item = self._cached.item
        begin, end = item("first", step), item("first", step + 1)
        if begin == end:
            return -inf
        premium: float = item("premium", min(begin + lane, end - 1))
        return premium if begin + lane < end or premium >= 0 else -inf

    def stored_many(self, steps: "Array", lanes: "Array") -> "Array":
        import numpy as np

        begin, end = self._cached.take("first", np.concatenate([steps, steps + 1])).astype(np.int64).reshape(2, -1)
        premium = self._cached.take("premium", np.maximum(np.minimum(begin + lanes, end - 1), 0))
        return np.where((begin + lanes < end) | ((begin < end) & (premium >= 0)), premium, -inf)

    def _rows(self) -> tuple["Array", "Array"]:
        """All that is stored: where each step's row begins, and the rows."""
        return self._cached.whole("first"), self._cached.whole("premium")

    def _policy(self, below: int, at_least: int = 0) -> "Policy":
        from zdice.mdp.policy import greedy
        from zdice.turn.builder import process_of

        return greedy(process_of(self.rules).graph, *self._rows(), True, below, at_least)


def solve(rules: RuleSet | str = "base") -> Solution:
    """Solve a rule set for expected brains, or fetch its solution from the cache."""
    return _solve(load_rules(rules))


_solve = lru_cache(maxsize=16)(Solution)
