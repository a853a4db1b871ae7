"""Solving the equations of one stage.

No edge lowers the lane, so long rows are solved a *window* of lanes at a time, from the top down. That keeps the work
within the processor's cache, and bounds the memory that it takes.
"""

from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.mdp.agenda import Window, set_out
from zdice.mdp.arrays import Array
from zdice.mdp.fixed import find_fixed_parts
from zdice.mdp.graph import HEADROOM, Options, Steps
from zdice.mdp.policy import Policy
from zdice.mdp.rows import Rows, blank_rows, copy_lanes
from zdice.mdp.sweep import sweep

MOST_SWEEPS = 20_000
WINDOW_VALUES = 1_500_000  # at most, unless a window would then have fewer lanes than this next figure
FEWEST_LANES = 96


class Equations(NamedTuple):
    steps: Steps
    options: Options
    floor: Array  # of every node
    payoff: Array  # for HEADROOM more scores than any row has lanes
    bust: float
    endless: Array
    rows: Rows  # of the later stages, as is the next
    policy: Policy


def settle(equations: Equations, widths: Array, settled: float) -> Rows:
    """The steps' premiums, in so many lanes each. A sweep that moves none by more than `settled` is the last."""
    rows, widest = blank_rows(widths), int(widths.max())
    if len(rows.premium) <= WINDOW_VALUES or widest <= FEWEST_LANES:
        return _settle_window(equations, rows, 0, widest, settled)
    lanes = max(WINDOW_VALUES // int(np.count_nonzero(widths)), FEWEST_LANES)
    for base in reversed(range(0, widest, lanes)):
        solved = _settle_window(equations, rows, base, lanes, settled)
        copy_lanes(solved, 0, rows, base, np.minimum(solved.width, lanes))
    return rows


def _settle_window(equations: Equations, rows: Rows, base: int, lanes: int, settled: float) -> Rows:
    """So many lanes from `base` on. Those above are solved already, in `rows`; the next few of them are read."""
    steps, options, floor, payoff, bust, endless, later, policy = equations
    above = np.maximum(rows.width.astype(np.int64) - base, 0)
    rise = int(steps.inner.rise.max(initial=0)) + int(options.rise.max(initial=0))
    held, updated = blank_rows(np.minimum(above, lanes + rise)), np.minimum(above, lanes).astype(np.uint32)
    fixed = blank_rows(np.where(steps.throws, updated, 0))
    find_fixed_parts(steps, floor, payoff[base:], bust, base, policy, later, fixed, np.zeros(HEADROOM))
    window = Window(base, held.start, held.width, updated, endless & (above > 0), fixed.start)
    agenda, values = set_out(steps, options, window, later)
    held, sums = held._replace(premium=values), np.empty(lanes)
    if above.max() > lanes:
        copy_lanes(rows, base, held, 0, held.width)
    for _ in range(MOST_SWEEPS):
        if sweep(agenda, fixed.premium, values, sums) <= settled:
            return held
    raise InputError(f"the values did not settle in {MOST_SWEEPS:,} sweeps; these dice are too safe to solve")
