"""Where values are held: a row of lanes for each step.

What is held is a step's *premium*: how much more it is worth than stopping. Past its row a step counts as not worth
taking, unless it is *endless*, when the row's last lane holds for ever.
"""

from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.mdp.arrays import Array, extend, starts
from zdice.mdp.compiled import add_lanes, compiled

MOST_VALUES = 500_000_000


class Rows(NamedTuple):
    """Step s has the lanes `premium[start[s]:][:width[s]]`."""

    start: Array
    width: Array
    live: Array  # the lanes up to the last positive one; FOREVER for an endless step
    premium: Array

    def row(self, step: int) -> Array:
        return self.premium[self.start[step] :][: self.width[step]]


def no_rows(steps: int) -> Rows:
    return Rows(np.zeros(steps, np.uint32), np.zeros(steps, np.uint32), np.zeros(steps, np.uint32), np.zeros(0))


def blank_rows(widths: Array) -> Rows:
    start = starts(widths)
    check_size(int(start[-1]))
    live = np.zeros(len(widths), np.uint32)
    return Rows(start[:-1].astype(np.uint32), widths.astype(np.uint32), live, np.zeros(start[-1]))


def check_size(values: int) -> None:
    if values > MOST_VALUES:
        raise InputError(f"this needs {values:,} values, and the limit is {MOST_VALUES:,}; use fewer or riskier dice")


def narrowed(rows: Rows, widths: Array) -> Rows:
    """A copy with only the first lanes of each row."""
    narrow = blank_rows(widths)._replace(live=rows.live)
    _copy(rows, narrow)
    return narrow


def file_under(rows: Rows, nodes: slice, more: Rows) -> None:
    """Add the rows of one stage to those of the whole graph."""
    check_size(len(rows.premium) + len(more.premium))
    rows.start[nodes] = np.where(more.width > 0, more.start + np.uint32(extend(rows.premium, more.premium)), 0)
    rows.width[nodes], rows.live[nodes] = more.width, np.where(more.width > 0, more.live, 0)


@compiled
def _copy(rows: Rows, narrow: Rows) -> None:
    for step in range(len(rows.start)):
        add_lanes(narrow.premium, narrow.start[step], rows.premium, rows.start[step], narrow.width[step], 1.0)
