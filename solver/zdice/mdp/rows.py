"""Where values are held: a row of lanes for each step.

What is held is a step's *premium*: how much more it is worth than stopping. Past its row a step counts as not worth
taking, unless it is *endless*, when the row's last lane holds for ever.
"""

from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.mdp.arrays import Array, Growing, aligned, starts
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
        begin, start = len(self._premium.array), starts(widths)
        check_size(begin + int(start[-1]))
        kept = Rows(start[:-1].astype(np.uint32), widths, rows.live, self._premium.extend(int(start[-1])))
        copy_lanes(rows, 0, kept, 0, widths)
        self._start[nodes], self._width[nodes], self._live[nodes] = kept.start + np.uint32(begin), widths, rows.live


def blank_rows(widths: Array) -> Rows:
    """Rows of zeros, in the order of their steps."""
    check_size(size := int(widths.sum(dtype=np.int64)))
    width, (start, live) = widths.astype(np.uint32), np.zeros((2, len(widths)), np.uint32)
    np.cumsum(width[:-1], out=start[1:])
    return Rows(start, width, live, aligned(size + AT_ONCE)[:size])


def check_size(values: int) -> None:
    if values > MOST_VALUES:
        raise InputError(f"this needs {values:,} values, and the limit is {MOST_VALUES:,}; use fewer or riskier dice")


def narrowed(rows: Rows, widths: Array) -> Rows:
    """A copy with only the first lanes of each row."""
    narrow = blank_rows(widths)._replace(live=rows.live)
    copy_lanes(rows, 0, narrow, 0, narrow.width)
    return narrow


@compiled
def copy_lanes(source: Rows, first: int, target: Rows, to: int, counts: Array) -> None:
    """So many lanes of each row, from lane `first` in the source to lane `to` in the target."""
    for step in range(len(counts)):
        for lane in range(u(counts[step])):
            target.premium[u(target.start[step] + to) + lane] = source.premium[u(source.start[step] + first) + lane]
