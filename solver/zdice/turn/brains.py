"""The turn solved for the most brains on average, and kept in the cache."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial
from math import inf
from typing import NamedTuple

import numpy as np

from zdice.numeric.arrays import Array
from zdice.progress import expect, task
from zdice.reading.rule_files import load_rules, models_folder
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet, digest
from zdice.shown import Shown
from zdice.storage.cache import Cached, Contents, folder
from zdice.storage.source import TURN_CODE
from zdice.turn.edges import count_edges, risks
from zdice.turn.model import Turn, turn_of
from zdice.turn.pages import PAGE, solve_pages
from zdice.turn.solved import TYPES, Name, Page, SolvedTurn
from zdice.turn.stages import Stage, stage_of

FIRST_VOLUME, GROWTH = 2 * PAGE, 4  # brain counts are solved and kept a *volume* at a time, each so many times as long
FAR_MATRICES = 128  # that are held in memory at once, past the first volume
LARGEST_PART = 0.25  # of the states: for a question that needs more, the whole turn is solved
VERY_LARGE = 4_000_000  # states
STATES_A_SECOND = 600_000  # roughly, on two cores


def _pages_of(volume: int) -> list[range]:
    end = FIRST_VOLUME * GROWTH**volume
    begin = end // GROWTH if volume else 0
    width = max(PAGE, begin // 8)  # far up few stages are left, so that wide pages fit in memory
    return [range(at, at + width) for at in range(begin, end, width)]


def _compute(turn: Turn, root: Stage, volume: int) -> Contents:
    """Each page's matrices, and an index of their widths.

    Once no roll that can bust pays, more brains change nothing. So the index ends with the first page of that kind.
    """
    pages, risk = _pages_of(volume), cache(partial(risks, turn))
    widths, risky, values = {page: dict[str, int]() for page in pages}, set[range](), 0
    label = f"Solving {turn.rules.label}" + (f" for {pages[0].start:,} brains and more" if volume else "")
    expect(label, turn.size_from(root) / STATES_A_SECOND)
    with task(label, turn.size_from(root) if volume == 0 else None) as advance:
        for page, stage, (rolling, _, choices) in solve_pages(turn, root, pages):
            for name, matrix in (("rolling", rolling), ("choices", choices)):
                if matrix.size:
                    widths[page][f"{turn.stage_number[stage]}/{name}"] = matrix.shape[1]
                    yield f"{page.start}/{turn.stage_number[stage]}/{name}", np.ascontiguousarray(matrix)
            if rolling.size and (page.start == 0 or risk(stage)[rolling[:, 0] > 0].any()):
                risky.add(page)
            values += int(np.count_nonzero(rolling))
            advance(turn.sizes[stage] if page.start == 0 else 0)
    last = next((page for page in pages if page not in risky), None)
    listed = pages[: pages.index(last) + 1] if last else pages
    yield "index", {"widths": [widths[page] for page in listed], "is_last": bool(last), "values": values}
    if volume == 0:
        yield "edges", sum(count_edges(turn, stage) for stage in turn.stages_from(root))


class _Matrices(NamedTuple):
    """Those of one page."""

    turn: Turn
    first: int  # its brains
    widths: dict[str, int]
    read: Callable[[str], Array]

    def matrix(self, name: Name, stage: Stage) -> Array:
        key = f"{self.turn.stage_number[stage]}/{name}"
        if key not in self.widths:
            return np.zeros((self.turn.sizes[stage], 0), TYPES[name])
        return self.read(f"{self.first}/{key}")[:, : self.widths[key]]


class Solution(SolvedTurn, Shown):
    """A rule set solved for expected brains, in floating point. Get one from `solve`.

    With a `root`, it holds only that stage and those that can follow it. High brain counts are solved when they are
    first asked for. With `fresh`, nothing shipped or cached is used.
    """

    objective, bust = "brains", 0.0

    def __init__(self, rules: RuleSet, root: Stage | None = None, *, fresh: bool = False) -> None:
        super().__init__(rules)
        self._root, self._fresh = root, fresh
        self.volumes: list[Cached] = []
        self._pages: list[Page] = []
        self._starts: list[int] = []
        self._read_far = lru_cache(FAR_MATRICES)(Cached.__getitem__)
        self._is_whole = False
        self._horizons = defaultdict[int, float](int)
        self._open_next_volume()

    def __repr__(self) -> str:
        return f"<solution of {self.rules.label}: {self.value:.6f} brains a turn>"

    def lines(self, kind: str = "floating point") -> list[str]:
        return [
            f"{self.rules.label}: {self.value:.12f} brains a turn with best play ({kind}).",
            "{tables:,} states, {edges:,} edges, {values:,} values.".format(**self.size),
        ]

    @cached_property
    def size(self) -> dict[str, int]:
        """How many states (`tables`) and `edges` the turn has, and how many `values` are kept for the usual brains."""
        first = self.volumes[0]
        return {"tables": self.turn.size, "edges": first["edges"], "values": first["index"]["values"]}

    def payoff(self, brains: int) -> float:
        return brains

    def page(self, brains: int) -> Page:
        while not self._is_whole and brains >= self._pages[-1].brains.stop:
            self._open_next_volume()
        return self._pages[bisect_right(self._starts, brains) - 1]

    def every_page(self) -> list[Page]:
        while not self._is_whole:
            self._open_next_volume()
        return self._pages

    def horizons(self, stage: Stage) -> dict[int, float]:
        return self._horizons

    def holds_for_ever(self, best: Action, brains: int) -> bool:
        """A premium never rises with the brains (docs/proof.md), so a stop stays a stop."""
        return best is Action.STOP or super().holds_for_ever(best, brains)

    def _open_next_volume(self) -> None:
        number = len(self.volumes)
        volume = _volume(self.turn, self._root, number)
        if self._fresh:
            volume.make()
        index = volume["index"]
        for brains, widths in zip(_pages_of(number), index["widths"], strict=False):
            read = cache(volume.__getitem__) if number == 0 else partial(self._read_far, volume)
            self._pages.append(Page(brains, _Matrices(self.turn, brains.start, widths, read).matrix))
            self._starts.append(brains.start)
            for stage in self.turn.stages if number == 0 else ():
                if width := widths.get(f"{self.turn.stage_number[stage]}/choices"):
                    end, lives = brains.start + width, self.turn.lives(stage)
                    self._horizons[lives] = max(self._horizons[lives], end if end < FIRST_VOLUME else inf)
        self.volumes.append(volume)
        self._is_whole = index["is_last"]


def _volume(turn: Turn, root: Stage | None, number: int) -> Cached:
    whole = f"turn-{turn.rules.fingerprint}"

    def compute() -> Contents:
        yield from _compute(turn, root or turn.stages[0], number)
        with suppress(OSError):
            for part in () if root else folder().glob(f"{whole}-from-*.zip"):
                part.unlink()

    key = f"{whole}-from-{digest(root)}-{number}" if root else f"{whole}-{number}"
    return Cached(key, TURN_CODE, compute, shipped=models_folder() / "turns")


def solve(rules: RuleSet | str = "base") -> Solution:
    """Solve a rule set for expected brains, or fetch its solution from the cache.

    >>> import zdice
    >>> round(zdice.solve("base").value, 6)
    2.259205
    """
    return _solve(load_rules(rules), None)


def solve_from(position: Position) -> Solution:
    """A solution that holds this position and all that can follow it.

    Late in a turn that is a small part, and a first question need not wait for the rest. A program that goes on to ask
    about other parts gets the whole.
    """
    rules, stage = position.rules, stage_of(position)
    if rules not in _first_asked:
        _first_asked[rules] = stage if not _is_kept(rules) and _is_small_part(rules, stage) else None
    if (root := _first_asked[rules]) and not root.can_reach(stage):
        root = _first_asked[rules] = None
    return _solve(rules, root)


def would_take_long(position: Position) -> bool:
    """Whether `solve_from` would have to solve the whole of a rule set as large as Horde."""
    rules = position.rules
    return turn_of(rules).size > VERY_LARGE and not _is_kept(rules) and not _is_small_part(rules, stage_of(position))


def _is_kept(rules: RuleSet) -> bool:
    return _volume(turn_of(rules), None, 0).is_kept()


def _is_small_part(rules: RuleSet, root: Stage) -> bool:
    turn = turn_of(rules)
    return turn.size_from(root) <= LARGEST_PART * turn.size_from(turn.stages[0])


_solve = lru_cache(maxsize=16)(Solution)
_first_asked: dict[RuleSet, Stage | None] = {}
