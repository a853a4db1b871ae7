"""The turn solved for the most brains on average. This file must stay light."""

from contextlib import suppress
from functools import lru_cache
from math import inf
from typing import TYPE_CHECKING

from zdice.mdp import FOREVER
from zdice.reading.rule_files import load_rules
from zdice.rules.dice import Face
from zdice.rules.position import Bus, Position, start
from zdice.rules.ruleset import RuleSet, digest
from zdice.storage.cache import Cached, Contents, folder, is_kept
from zdice.turn.numbering import QUICKLY_SOLVED, Numbering, Stage, numbering_of, stage_of
from zdice.turn.solved import SolvedTurn

if TYPE_CHECKING:
    from zdice.mdp.rows import Rows

LARGEST_PART = 0.25  # of the states
VERY_LARGE = 4_000_000  # states


class Solution(SolvedTurn):
    """A rule set solved for expected brains, in floating point. Get one from `solve`.

    With a `root`, it holds only that stage and those that can follow it.
    """

    objective = "brains"

    def __init__(self, rules: RuleSet, root: Stage | None = None, *, fresh: bool = False) -> None:
        def compute() -> Contents:
            from zdice.turn.compute import compute

            contents = compute(rules, root)
            with suppress(OSError):
                for part in () if root else folder().glob(f"{_key(rules)}-from-*.zdice"):
                    part.unlink()
            return contents

        self.rules = rules
        self.arrays = self.cached = Cached(_key(rules, root), compute, fresh=fresh)
        facts = self.cached.facts
        self.size: dict[str, int] = facts["size"]
        """How many states (`tables`) and `edges` the turn has, and how many `values` can matter."""
        self.widest = facts["widest"]
        self.kept_lanes: int | None = facts["kept_lanes"]
        """If only so many lanes of each row are kept, the rest being solved again when they are asked for."""
        self._solved_again: Rows | None = None
        sizes = {
            Stage(tuple(aside), shotguns, item and Face(item), bus and Bus(bus)): size
            for aside, shotguns, item, bus, size in facts["stages"]
        }
        self.numbering = Numbering(rules, sizes)

    def __repr__(self) -> str:
        return f"<solution of {self.rules.name}: {self.value:.6f} brains a turn>"

    @property
    def value(self) -> float:
        """The brains that a turn scores on average with best play."""
        return self.stored(*self.numbering.locate(start(self.rules)))

    @property
    def horizons(self) -> list[int]:
        horizons: list[int] = self.cached.facts["horizons"]
        return horizons

    def payoff(self, brains: int) -> float:
        return brains

    def stored(self, step: int, lane: int) -> float:
        if self.kept_lanes is None or lane < self.kept_lanes or self.arrays.item("width", step) < self.kept_lanes:
            return super().stored(step, lane)
        if min(lane, FOREVER - 1) >= self.arrays.item("live", step):
            return -inf
        row = self._whole_rows(step).row(step)
        return float(row[min(lane, len(row) - 1)])

    def _whole_rows(self, step: int) -> "Rows":
        """First what can follow this step; and if another question goes outside that, everything."""
        from zdice.turn.compute import solve_for_brains

        if self._solved_again is None or not self._solved_again.width[step]:
            root = self.numbering.stage_at(step) if self._solved_again is None else None
            self._solved_again = solve_for_brains(self.rules, root)[0].rows
        return self._solved_again


def solve(rules: RuleSet | str = "base") -> Solution:
    """Solve a rule set for expected brains, or fetch its solution from the cache.

    >>> import zdice
    >>> round(zdice.solve("base").value, 6)
    2.25915
    """
    return _solve(load_rules(rules), None)


def solve_from(position: Position) -> Solution:
    """A solution that holds this position and all that can follow it.

    Late in a turn of a large rule set that is a small part, and a first question need not wait for the rest. A program
    that goes on to ask about other parts gets the whole.
    """
    rules, stage = position.rules, stage_of(position)
    if rules not in _first_asked:
        _first_asked[rules] = stage if _is_small_part(rules, stage) else None
    if (root := _first_asked[rules]) and not root.can_reach(stage):
        root = _first_asked[rules] = None
    return _solve(rules, root)


def would_take_long(position: Position) -> bool:
    """Whether `solve_from` would have to solve the whole of a rule set as large as Horde."""
    rules = position.rules
    if numbering_of(rules).count <= VERY_LARGE or is_kept(_key(rules)):
        return False
    return not _is_small_part(rules, stage_of(position))


def _is_small_part(rules: RuleSet, root: Stage) -> bool:
    numbering = numbering_of(rules)
    if numbering.count <= QUICKLY_SOLVED or is_kept(_key(rules)):
        return False
    part = sum(size for stage, size in numbering.sizes.items() if root.can_reach(stage))
    return part <= LARGEST_PART * numbering.count


def _key(rules: RuleSet, root: Stage | None = None) -> str:
    return f"turn-{rules.fingerprint}-from-{digest(root)}" if root else f"turn-{rules.fingerprint}"


_solve = lru_cache(maxsize=16)(Solution)
_first_asked: dict[RuleSet, Stage | None] = {}
