"""Where values are held: a row of lanes for each step.

What is held is a step's *premium*: how much more it is worth than stopping. Past its row a step counts as not worth
taking, unless it is *endless*, when the row's last lane holds for ever.
"""

from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.mdp.arrays import Array, Growing
from zdice.mdp.compiled import compiled, u
from zdice.mdp.lanes import AT_ONCE

MOST_VALUES = 500_000_000
TYPICAL_WIDTH = 12  # more than the built-in rule sets keep on average


class Rows(NamedTuple):
    """Step s has the lanes `premium[start[s]:][:width[s]]`."""

    start: Array
    width: Array
    live: Array  # the lanes up to the last positive one; FOREVER for an endless step
    premium: Array

    def row(self, step: int) -> Array:
        return self.premium[self.start[step] :][: self.width[step]]


NO_ROWS = Rows(np.zeros(0, np.uint32), np.zeros(0, np.uint32), np.zeros(0, np.uint32), np.zeros(0))


class RowsSoFar:
    """The rows of a whole graph, gathered a stage at a time."""

    def __init__(self, steps: int) -> None:
        self._start, self._width, self._live = np.zeros((3, steps), np.uint32)
        self._premium = Growing("f8", TYPICAL_WIDTH * steps, spare=AT_ONCE)

    @property
    def rows(self) -> Rows:
        return Rows(self._start, self._width, self._live, self._premium.array)

    def add(self, nodes: slice, rows: Rows, widths: Array) -> None:
        """The first lanes of a stage's rows."""
        check_size(len(self._premium.array) + (size := int(widths.sum())))
        begin = len(self._premium.array)
        self._premium.extend(size)
        _copy(rows, widths, Rows(self._start[nodes], self._width[nodes], self._live[nodes], self._premium.array), begin)


def check_size(values: int) -> None:
    if values > MOST_VALUES:
        raise InputError(f"this needs {values:,} values, and the limit is {MOST_VALUES:,}; use fewer or riskier dice")


def narrowed(rows: Rows, widths: Array) -> Rows:
    """A copy with only the first lanes of each row."""
    start, width, live = np.zeros((3, len(widths)), np.uint32)
    narrow = Rows(start, width, live, np.empty(int(widths.sum())))
    _copy(rows, widths, narrow, 0)
    return narrow


@compiled
def _copy(source: Rows, widths: Array, target: Rows, at: int) -> None:
    """So many lanes of each row, laid end to end from `at`. An empty row starts at 0, which compresses well."""
    for step in range(u(len(widths))):
        if widths[step]:
            target.start[step], target.width[step], target.live[step] = at, widths[step], source.live[step]
            for lane in range(u(widths[step])):
                target.premium[u(at) + lane] = source.premium[source.start[step] + lane]
            at += widths[step]
