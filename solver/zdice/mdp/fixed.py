"""The part of a stage's equations that cannot change while it is being solved: the payoffs, and the later stages.

It is added up once for each window of lanes, so that a sweep need only add the rest.
"""

import numpy as np

from zdice.mdp.arrays import Array
from zdice.mdp.compiled import borrowed, compiled, signed, u
from zdice.mdp.exits import Exits, exits_of
from zdice.mdp.fans import unpacked
from zdice.mdp.lanes import AT_ONCE, each, load, prefetch, store
from zdice.mdp.layout import Layout
from zdice.mdp.worth import Later, worth_of

AHEAD = 24  # entries: the next throws lead to the next decisions, so those are sent for early


def fix_throws(
    layout: Layout, needed: Array, window: range, payoff: Array, bust: float, later: Later, fixed: Array
) -> None:
    """Give `fixed` a row for each node. Fill in each throw's `needed` lanes of a window, in units of its weights."""
    changes = np.empty((len(layout.after), len(layout.total), len(window)))
    throws = layout.fans.first, layout.total, layout.busts, layout.weight
    _change_payoffs(*throws, layout.grid.floor, layout.after, payoff[window.start :], bust, changes)
    exits = exits_of(layout, later.horizons, window.start)
    _add_later(layout, exits, needed, window.start, len(window), changes.ravel(), later, fixed)


@compiled
def _change_payoffs(
    first: Array,
    totals: Array,
    busts: Array,
    weights: Array,
    floor: Array,
    after: Array,
    payoff: Array,
    bust: float,
    changes: Array,
) -> None:
    """What each throw does to the payoff, by tier, block and lane."""
    for tier in range(len(floor)):
        for block in range(len(totals)):
            for lane in range(0, changes.shape[2] if totals[block] else 0, AT_ONCE):
                held = load(payoff, floor[tier] + lane)
                sums = each(busts[block]) * (each(bust) - held)
                for move in range(u(first[block]), u(first[block + 1])):
                    sums += each(weights[move]) * (load(payoff, after[tier, move] + lane) - held)
                store(changes[tier, block], lane, sums)


@compiled
def _add_later(
    layout: Layout,
    exits: Exits,
    needed: Array,
    base: int,
    lanes: int,
    changes: Array,
    later: Later,
    fixed: Array,
) -> None:
    """To the change in payoff, add the premium of each decision beyond an exit."""
    (_, leads, trails, terms), grid, totals, later = layout.fans, layout.grid, layout.total, borrowed(later)
    for node in range(u(len(needed))):
        block, site, top = grid.block[node], grid.site[node], min(needed[node] - base, lanes)
        if top <= 0 or not totals[block]:
            continue
        tier, lead, trail = grid.tier[site], u(leads[site]), u(trails[site])
        for column in range(0, top, AT_ONCE):
            sums = load(changes, (tier * len(totals) + block) * lanes + column)
            for place in range(u(exits.first[block]), u(exits.dead[tier, block])):
                move = u(exits.moves[tier, place])
                decision, up, _ = unpacked(terms[lead + move] + terms[trail + move])
                prefetch(later.shortcuts, decision + u(AHEAD))
                prefetch(later.rows.premium, later.shortcuts[decision].start + base + up + 2 * AHEAD)
                sums += each(layout.weight[move]) * worth_of(
                    later, decision, base + up + column, min(top - column, AT_ONCE)
                )
            store(fixed, signed(node) * lanes + column, sums)
