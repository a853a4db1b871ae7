"""Bellman's equation on one stage: the solver's inner loop.

With P for a premium, and k for the lane:

    P(decision, k) = max(0, P(option, k + rise) for each option)
    P(draw, k)     = sum(chance * P(step, k) for each edge)
    P(throw, k)    = sum(chance * (change in payoff + P(decision, k + rise)) for each edge) - risk * payoff at stake

For example, take one die that busts half the time and otherwise scores 1, with the score as the payoff. Then
P(throw, k) = (1 + P(decision, k + 1)) / 2 - k / 2. That is negative from lane 2 on, 0 in lane 1, and 1/2 in lane 0.

`mdp.fixed` adds up once what cannot change. A sweep works out the rest, site by site from the deepest, and is repeated
until the values settle. They start from "always stop", and so can only rise.
"""

from typing import NamedTuple

from zdice.mdp import FOREVER
from zdice.mdp.arrays import Array
from zdice.mdp.compiled import compiled, signed, u
from zdice.mdp.fans import unpacked
from zdice.mdp.lanes import (
    AT_ONCE,
    Lanes,
    above_until,
    each,
    first_of,
    if_above,
    larger,
    load,
    load_until,
    prefetch,
    store,
)
from zdice.mdp.layout import Layout
from zdice.mdp.plan import NEVER

MOST_SWEEPS = 20_000
AHEAD = 16  # places in the order. Much of the time would go in waiting for memory, so rows are sent for this early


class Window(NamedTuple):
    """The lanes that are being solved, and room for their premiums."""

    base: int  # the first
    lanes: int
    stride: int  # the lanes of a decision: more, as an edge may rise out of the window
    order: Array  # the nodes that matter in these lanes, and are not yet settled
    fixed: Array  # see `mdp.fixed`
    steps: Array  # a row for each block, at the site in hand
    decisions: Array  # a row for each node


@compiled
def sweep(layout: Layout, plan: Array, own: Array, later: Array, window: Window, below: int, settled: float) -> int:
    """Update every premium that can depend on a score `below` a limit. Return the limit for the next sweep.

    That is above any score at which a value that had already been read has now moved by more than `settled`. `own` and
    `later` hold the rows of this stage and of the later ones.
    """
    base, lanes, stride, order, fixed, steps, decisions = window
    first_move, leads, trails, terms = layout.fans
    tiers, floor, secure = layout.grid.tier, layout.grid.floor, layout.grid.secure
    totals, weights, deeper, leaving, onward = layout.total, layout.weight, layout.deeper, layout.leaving, layout.target
    low, zero = u(layout.low), each(0.0)

    def decide(node: int, top: int) -> None:
        entry = plan[node]
        for column in range(0, min(entry.reach - base, top), AT_ONCE):
            here = load_until(own, entry.own_start + base + column, entry.own_end, entry.own_endless)
            beyond = load_until(later, entry.later_start + base + column, entry.later_end, entry.later_endless)
            store(decisions, signed(node) * stride + column, larger(larger(here, beyond), zero))

    def throw(node: int, block: int, lead: int, trail: int, column: int) -> Lanes:
        sums, again, rows = load(fixed, signed(node) * lanes + column), 0.0, column - signed(low) * stride
        for move in range(u(first_move[block]), u(leaving[block])):
            decision, up, _ = unpacked(terms[lead + move] + terms[trail + move])
            sums += each(weights[move]) * load(decisions, rows + signed(decision) * stride + up)
        value = sums / each(totals[block])
        if plan[node].repeats:  # throwing again for as long as nothing changes is worth the mean of the other results
            for move in range(u(first_move[block]), u(leaving[block])):
                decision, up, _ = unpacked(terms[lead + move] + terms[trail + move])
                again += weights[move] if decision == low + node and not up else 0.0
            others = sums - each(again) * load(decisions, signed(node) * stride + column)
            value = larger(others / each(totals[block] - again), value)
        return value

    def draw(block: int, lead: int, trail: int, column: int) -> Lanes:
        sums, total, rows = zero, 0, column - layout.first_block * lanes
        for move in range(u(first_move[block]), u(leaving[block])):
            weight = unpacked(max(terms[lead + move] + terms[trail + move], 0))[2]
            sums, total = sums + each(weight) * load(steps, rows + onward[move] * lanes), total + weight
        return sums / each(max(total, 1))

    def get_ready(place: int) -> None:
        prefetch(plan, order[min(place + u(2 * AHEAD), u(len(order) - 1))])
        soon = u(order[min(place + u(AHEAD), u(len(order) - 1))])
        prefetch(decisions, soon * u(stride))
        prefetch(decisions, soon * u(stride) + u(AT_ONCE))
        prefetch(fixed, soon * u(lanes))
        prefetch(own, plan[soon].start + base)
        prefetch(own, plan[soon].own_start + base)
        prefetch(later, plan[soon].later_start + base)

    moved_below = 0
    for place in range(u(len(order))):
        get_ready(place)
        node = u(order[place])
        entry = plan[node]
        block, tier, lead, trail = u(entry.block), tiers[entry.site], u(leads[entry.site]), u(trails[entry.site])
        unsettled = min(below - secure[tier] - base, stride)  # lanes
        top, throws = min(entry.needed - base, lanes, unsettled), totals[block] > 0
        if throws or not entry.repeats:
            decide(node, unsettled)
        for move in range(u(first_move[block]), u(deeper[block] if top > 0 else 0)):
            decide(unpacked(terms[lead + move] + terms[trail + move])[0] - low, unsettled)  # it is yet to come
        for column in range(0, top, AT_ONCE):
            value = throw(node, block, lead, trail, column) if throws else draw(block, lead, trail, column)
            store(steps, signed(block) * lanes + column, value)
            if entry.kept:
                lane = base + column
                old = load(own, entry.start + lane)
                value = if_above(old, zero, larger(value, old), value)  # or rounding could make it swing for ever
                value = first_of(top - column, value, old)
                store(own, entry.start + lane, value)
                if entry.read_early != NEVER:
                    moved = above_until(larger(value, zero) - larger(old, zero), each(settled))
                    if moved and lane + moved > entry.read_early:
                        for_ever = entry.endless and lane + moved == entry.needed
                        moved_below = max(moved_below, FOREVER if for_ever else floor[tier] + lane + moved)
        if entry.repeats:
            decide(node, unsettled)
    return moved_below
