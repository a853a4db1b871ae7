"""Solving the equations of one stage.

No edge lowers the lane, so long rows are solved a *window* of lanes at a time, from the top down. That keeps the work
within the processor's cache. And as a cycle nearly always raises the lane, few fit in a window, and it soon settles.
"""

from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.mdp import FOREVER
from zdice.mdp.arrays import Array, aligned
from zdice.mdp.compiled import compiled, u
from zdice.mdp.fans import fan, in_table, unpacked
from zdice.mdp.graph import Layout, Options
from zdice.mdp.lanes import rounded_up
from zdice.mdp.policy import Policy
from zdice.mdp.rows import Rows, blank_rows
from zdice.mdp.sweep import MOST_SWEEPS, sweep
from zdice.mdp.window import Window, fix_throws, start_decisions

WINDOW = 16  # lanes; a multiple of `AT_ONCE`
FEW_NODES = 60_000  # a stage with no more has room for twice as many lanes, which is quicker for its long rows


class Equations(NamedTuple):
    layout: Layout
    options: Options
    floor: Array  # of every node
    payoff: Array  # for HEADROOM more scores than any row has lanes
    bust: float
    endless: Array
    rows: Rows  # of the later stages, as is the next
    policy: Policy


def settle(equations: Equations, widths: Array, settled: float) -> Rows:
    """The steps' premiums, in so many lanes each. A sweep that moves none by more than `settled` is the last."""
    layout, options, floor, payoff, bust, endless, later, policy = equations
    nodes, widths = len(widths), widths.astype(np.uint32)
    _widen_for_draws(layout, widths)
    live = np.where(endless & (widths > 0), np.uint32(FOREVER), widths)
    rows, widest = blank_rows(rounded_up(widths))._replace(width=widths, live=live), int(widths.max())
    lanes = rounded_up(min(max(widest, 1), 2 * WINDOW if nodes <= FEW_NODES else WINDOW))
    stride = rounded_up(lanes + layout.most_rise)
    tables = aligned(nodes * lanes), aligned(nodes * stride), np.empty(nodes, np.int32), np.empty(nodes, np.uint8)
    leads_to = in_table(layout.inner, layout.low, stride)
    for base in reversed(range(0, widest, lanes)):
        window = Window(base, lanes, stride, *tables, np.full(nodes, FOREVER, np.int32))
        start_decisions(layout, options, rows, later, window)
        fix_throws(layout, widths, floor, payoff, bust, policy, later, window)
        if all(sweep(layout, leads_to, rows, window) > settled for _ in range(MOST_SWEEPS)):
            raise InputError(f"the values did not settle in {MOST_SWEEPS:,} sweeps; these dice are too safe to solve")
    return rows


@compiled
def _widen_for_draws(layout: Layout, widths: Array) -> None:
    """Make each step's row as wide as those of the draws that lead to it."""
    terms = layout.inner.terms
    for step in range(u(len(widths))):  # a draw leads to a higher node
        if widths[step] and not layout.throws[step]:
            lead, trail, _, count = fan(layout.inner.places, step)
            for m in range(count):
                edge = terms[lead + m] + terms[trail + m]
                if edge >= 0:
                    onward = unpacked(edge)[0] - u(layout.low)
                    widths[onward] = max(widths[onward], widths[step])
