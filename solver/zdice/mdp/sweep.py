"""Bellman's equation on one stage: the solver's inner loop.

With P for a premium, and k for the lane:

    P(decision, k) = max(0, P(option, k + rise) for each option)
    P(draw, k)     = sum(chance * P(step, k) for each edge)
    P(throw, k)    = sum(chance * (change in payoff + P(decision, k + rise)) for each edge) - risk * payoff at stake

For example, take one die that busts half the time and otherwise scores 1, with the score as the payoff. Then
P(throw, k) = (1 + P(decision, k + 1)) / 2 - k / 2. That is negative from lane 2 on, 0 in lane 1, and 1/2 in lane 0.

`mdp.window` adds up once what cannot change. A sweep works out the rest, step by step, and is repeated until the values
settle. They start from "always stop", and so can only rise.
"""

from zdice.mdp.arrays import Array
from zdice.mdp.compiled import compiled, signed, u
from zdice.mdp.fans import fan, unpacked
from zdice.mdp.graph import Layout
from zdice.mdp.lanes import AT_ONCE, Lanes, each, first_of, larger, largest, load, prefetch, store
from zdice.mdp.rows import Rows
from zdice.mdp.window import NONE, Window, premiums

MOST_SWEEPS = 20_000
AHEAD = 24  # places in the order. Most of the time would go in waiting for memory, so rows are sent for this early


@compiled
def sweep(layout: Layout, leads_to: Array, own: Rows, window: Window) -> float:
    """Update every step and decision in place. Return the largest change to a value that had already been used.

    `leads_to` holds the terms of the inner edges as places in `window.decisions`.
    """
    base, lanes, stride, fixed, decisions, option, rise, used_from = window
    (start, width, live, premium), (places, terms, weights) = own, layout.inner
    low, order, depth, throws, totals = u(layout.low), layout.order, layout.depth, layout.throws, layout.total
    nodes, zero = u(len(width)), each(0.0)

    def decide(node: int) -> None:
        """Raise a decision's premiums to those of its option in this stage."""
        if option[node] != NONE:
            step, row, reached = u(option[node]), signed(node) * stride, base + rise[node]
            for lane in range(0, min(live[step] - reached, stride), AT_ONCE):
                offer = premiums(own, step, reached + lane)
                store(decisions, row + lane, larger(offer, load(decisions, row + lane)))

    def going_round(node: int) -> float:
        """The weight with which a throw leads straight back to itself, by way of its own decision."""
        (lead, trail, move, count), again = fan(places, node), 0.0
        for m in range(count):
            if leads_to[lead + m] + leads_to[trail + m] == signed(node) * stride:
                again += weights[move + m]
        return again

    def throw(node: int, column: int, again: float) -> Lanes:
        lead, trail, move, count = fan(places, node)
        sums = load(fixed, signed(node) * lanes + column)
        for m in range(count):
            sums += each(weights[move + m]) * load(decisions, leads_to[lead + m] + leads_to[trail + m] + column)
        value = sums / each(totals[node])
        if again:  # throwing again for as long as nothing changes is worth the mean of the other results
            others = sums - each(again) * load(decisions, signed(node) * stride + column)
            value = larger(others / each(totals[node] - again), value)
        return value

    def draw(node: int, lane: int) -> Lanes:
        (lead, trail, _, count), sums = fan(places, node), zero
        for m in range(count):
            edge = terms[lead + m] + terms[trail + m]
            if edge >= 0:
                step, _, weight = unpacked(edge)
                sums += each(weight) * load(premium, start[step - low] + lane)
        return sums / each(totals[node])

    def get_ready(entry: int) -> None:
        """Send for the rows of a step or a decision. For the other kind, node 0's are sent for, to save a branch."""
        step, decision = entry if entry < nodes else u(0), u(0) if entry < nodes else entry - nodes
        step = step if width[step] > base else u(0)
        prefetch(fixed, step * u(lanes))
        prefetch(places, step * u(4))
        prefetch(premium, start[step] + base)
        prefetch(decisions, decision * u(stride))
        prefetch(decisions, decision * u(stride) + u(AT_ONCE))
        prefetch(option, decision)

    moved = zero
    for place in range(u(len(order))):
        node, again = u(order[place]), 0.0
        get_ready(u(order[min(place + u(AHEAD), u(len(order) - 1))]))
        if node >= nodes:
            decide(node - nodes)
            continue
        top = min(signed(width[node]), base + lanes)
        if top > base and throws[node] and depth[nodes + node] <= depth[node]:  # its own decision is yet to come
            if option[node] == signed(node) and not rise[node]:
                again = going_round(node)
            else:
                decide(node)
        for lane in range(base, top, AT_ONCE):
            value = throw(node, lane - base, again) if throws[node] else draw(node, lane)
            if used_from[node] < top:
                change = larger(value, zero) - larger(load(premium, start[node] + lane), zero)
                moved = larger(first_of(used_from[node] - lane, zero, first_of(top - lane, change, zero)), moved)
            store(premium, start[node] + lane, value)
    return float(largest(moved))
