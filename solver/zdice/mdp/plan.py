"""What is to be worked out at each node of a stage, gathered so that a sweep finds it all in one place."""

import numpy as np

from zdice.mdp import FOREVER
from zdice.mdp.arrays import Array
from zdice.mdp.compiled import compiled, signed, u
from zdice.mdp.fans import Fans, unpacked
from zdice.mdp.graph import Options
from zdice.mdp.layout import Layout
from zdice.mdp.rows import Rows

ENTRY = np.dtype(
    [
        ("needed", "i4"),  # lanes of its step
        ("start", "u4"),  # of its step's row, if that is `kept`
        ("reach", "i4"),  # lanes in which its decision is read, and may beat stopping
        ("own_start", "u4"),  # the premiums of its option in this stage, from the decision's lane 0
        ("own_end", "u4"),
        ("later_start", "u4"),  # and those of its option in a later stage
        ("later_end", "u4"),
        ("site", "u4"),
        ("block", "u2"),
        ("read_early", "u1"),  # the first lane of its step that a sweep reads before it has updated it, or NEVER
        ("kept", "?"),
        ("endless", "?"),
        ("own_endless", "?"),
        ("later_endless", "?"),
        ("repeats", "?"),  # whether its option in this stage is its own step, with no rise
    ],
    align=True,
)
NEVER = 255


def lanes_needed(layout: Layout, widths: Array, with_decisions: bool) -> tuple[Array, Array]:
    """To give rows of these widths: how many lanes of each step are needed, and how many of each decision are read.

    The second takes longer to find, and pays only where a few rows are far longer than the rest.
    """
    needed, read = widths.astype(np.int32), np.full(len(widths), 0 if with_decisions else FOREVER, np.int32)
    followed = layout.low, layout.grid.block, layout.grid.site, layout.fans, layout.leaving
    _follow(*followed, layout.total == 0, needed, needed)
    if with_decisions:
        _follow(*followed, layout.total > 0, needed, read)
    return needed, read


def plan_for(layout: Layout, options: Options, own: Rows, later: Rows, needed: Array, read: Array) -> Array:
    """An `ENTRY` for each node."""
    plan = np.empty(len(needed), ENTRY)
    _fill(layout.low, layout.grid.block, layout.grid.site, options, own, later, needed, read, plan)
    return plan


@compiled
def _follow(
    low: int, blocks: Array, sites: Array, fans: Fans, leaving: Array, followed: Array, needed: Array, reached: Array
) -> None:
    """Raise what each inner edge of the `followed` blocks leads to, to the lanes that it reaches there."""
    first, leads, trails, terms = fans
    for step in range(u(len(needed))):  # a draw leads to a higher node
        block, lanes = u(blocks[step]), needed[step]
        if lanes and followed[block]:
            lead, trail = u(leads[sites[step]]), u(trails[sites[step]])
            for move in range(u(first[block]), u(leaving[block])):
                edge = terms[lead + move] + terms[trail + move]
                target, rise, _ = unpacked(max(edge, 0))
                target = target - u(low) if edge >= 0 else step
                reached[target] = max(reached[target], lanes + rise)


@compiled
def _fill(
    low: int,
    blocks: Array,
    sites: Array,
    options: Options,
    own: Rows,
    later: Rows,
    needed: Array,
    read: Array,
    plan: Array,
) -> None:
    (first, taken, rises, _), nodes = options, u(len(plan))
    for node in range(nodes):
        entry = plan[node]
        entry.needed, entry.site, entry.block = needed[node], sites[node], blocks[node]
        entry.start, entry.kept, entry.read_early = own.start[node], own.width[node] > 0, NEVER
        entry.own_start = entry.own_end = entry.later_start = entry.later_end = 0
        entry.endless = own.live[node] == FOREVER
        entry.own_endless = entry.later_endless = entry.repeats = False
    for node in range(nodes):
        entry, reach = plan[node], 0
        for option in range(u(first[node]), u(first[node + u(1)])):
            step, rise = u(taken[option]), signed(rises[option])
            here = step - u(low)
            lanes = (own.live[here] if here < nodes else later.live[step]) - rise
            if lanes > 0 and here < nodes:
                entry.own_start, entry.own_end = own.start[here] + rise, own.start[here] + own.width[here]
                entry.own_endless, entry.repeats = own.live[here] == FOREVER, here == node and not rise
                if sites[here] >= sites[node] and not entry.repeats:  # past an endless row, its last lane is read
                    plan[here].read_early = min(plan[here].read_early, min(rise, own.width[here] - 1))
            elif lanes > 0:
                entry.later_start, entry.later_end = later.start[step] + rise, later.start[step] + later.width[step]
                entry.later_endless = later.live[step] == FOREVER
            reach = max(reach, lanes)
        entry.reach = min(reach, read[node])
