"""Where values are held: a row of lanes for each step.

What is held is a step's *premium*: how much more it is worth than stopping. Past its row a step counts as not worth
taking, unless it is *endless*, when the row's last lane holds for ever.
"""

from threading import Lock
from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.mdp import FOREVER
from zdice.mdp.arrays import Array, Growing, aligned, starts
from zdice.mdp.compiled import compiled, inlined, signed, u
from zdice.mdp.lanes import AT_ONCE, Lanes, load_until, rounded_up

CLEARLY = 1e-6  # a premium this far below zero is no rounding error
MOST_VALUES = 500_000_000
TYPICAL_WIDTH = 12  # more than the built-in rule sets keep on average
LARGE = 8_000_000  # values: a stage with so many is solved where it will stay, as a copy would cost time and memory


class Rows(NamedTuple):
    """Step s has the lanes `premium[start[s]:][:width[s]]`."""

    start: Array
    width: Array
    live: Array  # the lanes up to the last positive one; FOREVER for an endless step
    premium: Array

    def row(self, step: int) -> Array:
        return self.premium[self.start[step] :][: self.width[step]]


@inlined
def premiums(rows: Rows, step: int, lane: int) -> Lanes:
    """A step's premiums from a live lane on. Past its row they are 0, unless it is endless."""
    at = signed(rows.start[step])
    return load_until(rows.premium, at + lane, at + rows.width[step], rows.live[step] == FOREVER)


class RowsSoFar:
    """The rows of a whole graph, gathered a stage at a time, from any thread."""

    def __init__(self, steps: int) -> None:
        self._start, self._width, self._live = np.zeros((3, steps), np.uint32)
        self._premium = Growing("f8", TYPICAL_WIDTH * steps, spare=AT_ONCE)
        self._adding = Lock()

    @property
    def rows(self) -> Rows:
        return Rows(self._start, self._width, self._live, self._premium.array)

    def blank(self, widths: Array, endless: Array) -> Rows:
        """For a stage to be solved in. Each is live throughout, and padded to be written `AT_ONCE` lanes at a time."""
        start, widths = starts(rounded_up(widths)), widths.astype(np.uint32)
        premium = aligned(int(start[-1]) + AT_ONCE, self._zeros if start[-1] >= LARGE else np.zeros)
        return Rows(start[:-1].astype(np.uint32), widths, np.where(endless, FOREVER, widths), premium)

    def _zeros(self, count: int) -> Array:
        with self._adding:
            room = self._extend(count)
        room.fill(0)
        return room

    def _extend(self, count: int) -> Array:
        check_size(len(self._premium.array) + count)
        return self._premium.extend(count)

    def add(self, nodes: slice, rows: Rows, leeway: float | None, start: int) -> None:
        """A stage's rows: whole, or each up to a lane from which it loses to stopping by some `leeway`.

        The `start` is kept whole, as that throw is made whether or not it pays.
        """
        widths = np.empty_like(rows.width)
        _measure(rows, leeway or 0.0, start - nodes.start, widths)
        widths = rows.width if leeway is None else widths
        with self._adding:
            if (begin := self._premium.place_of(rows.premium)) is not None:
                kept = widths > 0
                self._start[nodes], self._live[nodes] = (rows.start + begin) * kept, rows.live * kept
                self._width[nodes] = widths
                return
            begin = len(self._premium.array)
            self._extend(int(widths.sum()))
            own = Rows(self._start[nodes], self._width[nodes], self._live[nodes], self._premium.array)
            _copy(rows, widths, own, begin)


def check_size(values: int) -> None:
    if values > MOST_VALUES:
        raise InputError(f"this needs {values:,} values, and the limit is {MOST_VALUES:,}; use fewer or riskier dice")


def narrowed(rows: Rows, lanes: int) -> Rows:
    """Only the first lanes of each row. To save memory this reuses the arrays of `rows`, which is then of no use."""
    widths = np.minimum(rows.width, lanes, out=rows.width)
    narrow = rows._replace(premium=np.empty(int(widths.sum())))
    _copy(rows, widths, narrow, 0)
    return narrow


@compiled
def _measure(rows: Rows, leeway: float, start: int, kept: Array) -> None:
    """Cut the `live` lanes down to the last positive one, and find how many are worth keeping."""
    for step in range(u(len(kept))):
        at, width = u(rows.start[step]), signed(rows.width[step])
        lanes = width
        while lanes and rows.premium[at + u(lanes - 1)] <= -leeway:
            lanes -= 1
        kept[step] = width if signed(step) == start else min(lanes + 1, width) if lanes else 0
        while lanes and rows.premium[at + u(lanes - 1)] <= 0:
            lanes -= 1
        if lanes < width:
            rows.live[step] = lanes


@compiled
def _copy(source: Rows, widths: Array, target: Rows, at: int) -> None:
    """So many lanes of each row, laid end to end from `at`. An empty row starts at 0, which compresses well."""
    for step in range(u(len(widths))):
        if widths[step]:
            for lane in range(u(widths[step])):
                target.premium[u(at) + lane] = source.premium[source.start[step] + lane]
            target.start[step], target.width[step], target.live[step] = at, widths[step], source.live[step]
            at += widths[step]
