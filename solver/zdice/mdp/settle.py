"""Solving the equations of one stage.

No edge lowers the lane, so long rows are solved a *window* of lanes at a time, from the top down. That keeps the work
within the processor's cache. And as a cycle nearly always raises the lane, few fit in a window, and it soon settles.
"""

from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.mdp import FOREVER
from zdice.mdp.arrays import Array, aligned
from zdice.mdp.compiled import compiled, signed, u
from zdice.mdp.fans import fan, in_table, unpacked
from zdice.mdp.graph import Layout, Options
from zdice.mdp.lanes import AT_ONCE, rounded_up
from zdice.mdp.policy import Policy
from zdice.mdp.rows import Rows, check_size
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


def window_for(nodes: int) -> int:
    return 2 * WINDOW if nodes <= FEW_NODES else WINDOW


def settle(equations: Equations, widths: Array, settled: float) -> Rows:
    """The steps' premiums, in so many lanes each. A sweep that moves none by more than `settled` is the last."""
    layout, options, floor, payoff, bust, endless, later, policy = equations
    nodes, widths = len(widths), widths.astype(np.uint32)
    start, live = np.empty((2, nodes), np.uint32)
    size, widest = _place_rows(layout, endless, start, widths, live)
    check_size(size)
    rows = Rows(start, widths, live, aligned(size + AT_ONCE))
    lanes = rounded_up(min(max(widest, 1), window_for(nodes)))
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
def _place_rows(layout: Layout, endless: Array, start: Array, widths: Array, live: Array) -> tuple[int, int]:
    """Make each step's row as wide as those of the draws that lead to it. Return the room needed, and the widest."""
    terms, size, widest = layout.inner.terms, 0, 0
    for step in range(u(len(widths))):  # a draw leads to a higher node
        width = signed(widths[step])
        start[step], live[step] = size, FOREVER if endless[step] and width else width
        size, widest = size + (width + AT_ONCE - 1) // AT_ONCE * AT_ONCE, max(widest, width)
        if width and not layout.throws[step]:
            lead, trail, _, count = fan(layout.inner.places, step)
            for m in range(count):
                edge = terms[lead + m] + terms[trail + m]
                if edge >= 0:
                    onward = unpacked(edge)[0] - u(layout.low)
                    widths[onward] = max(widths[onward], widths[step])
    return size, widest
