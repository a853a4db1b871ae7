"""A policy: the option taken at every decision, lane by lane."""

from typing import NamedTuple

import numpy as np

from zdice.mdp import EQUAL
from zdice.mdp.compiled import compiled
from zdice.mdp.graph import RISE, SHIFT, Array, Graph

STOP = 255


class Policy(NamedTuple):
    """Decision d has the lanes `start[d]` to `start[d + 1]`, and stops in any lane past them.

    `choice` holds an option's place among its decision's, or STOP. It has a row for each way that the player's coins
    can fall at a decision, and `chance` says how likely each is.
    """

    start: Array
    choice: Array
    chance: Array


def starts(widths: Array) -> Array:
    start = np.zeros(len(widths) + 1, np.int64)
    np.cumsum(widths, out=start[1:])
    return start


def greedy(graph: Graph, start: Array, premium: Array, endless: bool, below: int, at_least: int = 0) -> Policy:
    """The best option by these rows of premiums, at scores `below` a limit. If `endless`, a row's last lane repeats.

    Every decision gets lanes for the scores below `at_least`, even where it stops.
    """
    first, link, floor = graph.decisions
    widths = np.empty(len(floor), np.int64)
    _widths(first, link, floor, start, premium, endless, below, at_least, widths)
    rows = starts(widths)
    choice = np.full((1, rows[-1]), STOP, np.uint8)
    _choose(first, link, start, premium, endless, rows, choice[0])
    return Policy(rows, choice, np.ones(1))


def rough_premiums(graph: Graph, start: Array, premium: Array, links: Array, lanes: Array, scores: Array) -> Array:
    """Options' premiums: as stored where they beat stopping, and elsewhere as if one more throw ended the play."""
    step = links >> SHIFT
    at, end = start[step] + lanes + (links & RISE), start[step + 1].astype(np.int64)
    stored = np.where(end > start[step], premium.take(np.minimum(at, end - 1), mode="clip"), -1)
    return np.where(stored > 0, stored, np.minimum(graph.gain[step] - graph.risk[step] * scores, 0))


@compiled
def _widths(
    first: Array,
    link: Array,
    floor: Array,
    start: Array,
    premium: Array,
    endless: bool,
    below: int,
    at_least: int,
    widths: Array,
) -> None:
    for decision in range(len(floor)):
        width = max(at_least - floor[decision], 0)
        for option in range(first[decision], first[decision + 1]):
            row, end = np.int64(start[link[option] >> SHIFT]), np.int64(start[(link[option] >> SHIFT) + 1])
            if endless and end > row and premium[end - 1] > EQUAL:
                width = below
            while end > row and premium[end - 1] <= EQUAL:
                end -= 1
            width = max(width, end - row - (link[option] & RISE))
        widths[decision] = max(min(width, below - floor[decision]), 0)


@compiled
def _choose(first: Array, link: Array, start: Array, premium: Array, endless: bool, rows: Array, choice: Array) -> None:
    for decision in range(len(rows) - 1):
        for lane in range(rows[decision + 1] - rows[decision]):
            best = 0.0
            for option in range(first[decision], first[decision + 1]):
                row, end = np.int64(start[link[option] >> SHIFT]), np.int64(start[(link[option] >> SHIFT) + 1])
                at = row + lane + (link[option] & RISE)
                if endless:
                    at = min(at, end - 1)
                if row <= at < end and premium[at] > best + EQUAL:
                    best = premium[at]
                    choice[rows[decision] + lane] = option - first[decision]
