"""The part of a stage's equations that cannot change while it is being solved: the payoffs, and the later stages.

It is added up once for each window of lanes, so that a sweep need only add the rest.
"""

from typing import NamedTuple

import numpy as np

from zdice.mdp import STOP
from zdice.mdp.arrays import Array
from zdice.mdp.compiled import compiled, signed, u
from zdice.mdp.exits import Exits, exits_of
from zdice.mdp.fans import unpacked
from zdice.mdp.lanes import AT_ONCE, add, each, first_of, load, prefetch, store
from zdice.mdp.layout import Layout
from zdice.mdp.policy import Policy
from zdice.mdp.rows import Rows, premiums

AHEAD = 24  # entries: the next throws lead to the next decisions, so those are sent for early


class Later(NamedTuple):
    """The stages that have been solved."""

    rows: Rows
    policy: Policy
    horizons: Array  # by block: a score from which all its decisions stop


def fix_throws(
    layout: Layout, needed: Array, window: range, payoff: Array, bust: float, later: Later, fixed: Array
) -> None:
    """Give `fixed` a row for each node. Fill in each throw's `needed` lanes of a window, in units of its weights."""
    changes = np.empty((len(layout.after), len(layout.total), len(window)))
    throws = layout.fans.first, layout.total, layout.busts, layout.weight
    _change_payoffs(*throws, layout.grid.floor, layout.after, payoff[window.start :], bust, changes)
    exits = exits_of(layout, later.horizons, window.start)
    _add_later(layout, exits, needed, window.start, len(window), changes.ravel(), later.rows, later.policy, fixed)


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
    later: Rows,
    policy: Policy,
    fixed: Array,
) -> None:
    """To the change in payoff, add the premium of what the policy takes at each decision beyond an exit."""
    (_, leads, trails, terms), (end, label, taken, rise) = layout.fans, policy.runs
    grid, totals, first_runs, lengths = layout.grid, layout.total, policy.first, policy.length
    for node in range(u(len(needed))):
        block, site, top = grid.block[node], grid.site[node], min(needed[node] - base, lanes)
        if top <= 0 or not totals[block]:
            continue
        row, tier, lead, trail = signed(node) * lanes, grid.tier[site], u(leads[site]), u(trails[site])
        for column in range(0, top, AT_ONCE):
            store(fixed, row + column, load(changes, (tier * len(totals) + block) * lanes + column))
        for place in range(u(exits.first[block]), u(exits.dead[tier, block])):
            move = u(exits.moves[tier, place])
            decision, up, _ = unpacked(terms[lead + move] + terms[trail + move])
            weight, first, begin = each(layout.weight[move]), first_runs[0, decision], 0
            prefetch(first_runs, decision + u(AHEAD))
            prefetch(end, first + AHEAD)
            prefetch(taken, first + AHEAD)
            for run in range(u(first), u(first + lengths[0, decision])):
                until = min(end[run] - base - up, top)
                prefetch(later.premium, later.start[taken[run]] + base + up + 2 * AHEAD)
                for column in range(begin, until if label[run] != STOP else 0, AT_ONCE):
                    offer = premiums(later, taken[run], base + up + column + rise[run])
                    add(fixed, row + column, first_of(until - column, weight * offer, each(0.0)))
                begin = max(until, 0)
