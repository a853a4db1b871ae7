"""Solving the equations of one stage.

No edge lowers the lane, so long rows are solved a *window* of lanes at a time, from the top down. That keeps the work
within the processor's cache. And as a cycle nearly always raises the lane, few fit in a window, and it soon settles.
Within a window the eras are settled one by one, the latest first, so that one's cycles cost no sweeps of the others.
"""

from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.mdp import FOREVER
from zdice.mdp.arrays import Array, aligned
from zdice.mdp.fixed import fix_throws
from zdice.mdp.graph import Options
from zdice.mdp.lanes import AT_ONCE, rounded_up
from zdice.mdp.layout import Layout
from zdice.mdp.plan import lanes_needed, plan_for
from zdice.mdp.rows import Rows, RowsSoFar
from zdice.mdp.sweep import MOST_SWEEPS, Window, sweep
from zdice.mdp.worth import Later

WINDOW = 16  # lanes; a multiple of `AT_ONCE`
FEW_NODES = 60_000  # a stage with no more has room for twice as many lanes, which is quicker for its long rows


class Equations(NamedTuple):
    layout: Layout
    options: Options
    later: Later
    payoff: Array  # for HEADROOM more scores than any row has lanes
    bust: float
    settled: float  # a sweep that moves no premium by more is the last


def window_for(nodes: int) -> int:
    return 2 * WINDOW if nodes <= FEW_NODES else WINDOW


def settle(equations: Equations, widths: Array, endless: Array, whole: bool, store: RowsSoFar) -> Rows:
    """The steps' premiums, in at least so many lanes each; with `whole`, also all that these are worked out from."""
    layout, options, later, payoff, bust, settled = equations
    nodes, widest, grid = len(widths), int(widths.max()), layout.grid
    lanes = rounded_up(max(widest, 1)) if widest <= 2 * WINDOW else window_for(nodes)  # one wide window beats two
    needed, read = lanes_needed(layout, widths, with_decisions=widest > lanes)
    rows = store.blank(needed if whole else needed * (widths > 0), endless)
    plan = plan_for(layout, options, rows, later.rows, needed, read)
    in_play = np.maximum(needed, plan["reach"]).take(grid.order)
    secure = np.repeat(grid.secure.astype(np.uint8)[grid.tier], grid.nodes)

    stride = rounded_up(min(lanes, widest) + layout.most_rise)
    fixed, decisions = aligned(nodes * lanes + AT_ONCE, np.empty), aligned(nodes * stride + AT_ONCE)
    steps = np.zeros(len(layout.total) * lanes)
    eras = list(zip(*(np.split(column, grid.eras) for column in (grid.order, in_play, secure)), strict=True))

    def sweep_until_settled(base: int, order: Array, in_play: Array, secure: Array) -> None:
        below = FOREVER
        for _ in range(MOST_SWEEPS):
            unsettled = order[(in_play > base) & (secure < min(below - base, 255))]
            window = Window(base, lanes, stride, unsettled, fixed, steps, decisions)
            if not (below := sweep(layout, plan, rows.premium, later.rows.premium, window, below, settled)):
                return
        raise InputError(f"the values did not settle in {MOST_SWEEPS:,} sweeps; these dice are too safe to solve")

    for base in reversed(range(0, widest, lanes)):
        fix_throws(layout, needed, range(base, base + lanes), payoff, bust, later, fixed)
        for era in eras:
            sweep_until_settled(base, *era)
    return rows
