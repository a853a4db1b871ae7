"""A window of lanes in one stage, and the part of its equations that cannot change while it is being solved.

That part is the payoffs and the later stages. It is added up once, so that each sweep need only add the rest.
"""

from typing import NamedTuple

from zdice.mdp import FOREVER, STOP
from zdice.mdp.arrays import Array
from zdice.mdp.compiled import compiled, inlined, signed, u
from zdice.mdp.fans import fan, unpacked
from zdice.mdp.graph import Layout, Options
from zdice.mdp.lanes import AT_ONCE, Lanes, each, first_of, larger, load, store
from zdice.mdp.policy import Policy
from zdice.mdp.rows import Rows

NONE = -1


class Window(NamedTuple):
    """Each array has an entry, or a row of lanes, for each of the stage's nodes."""

    base: int  # the first lane
    lanes: int
    stride: int  # the lanes of a decision: more, as an edge may rise out of the window
    fixed: Array  # a throw's fixed part, in units of its weights
    decisions: Array  # a decision's premiums
    option: Array  # the step of its one option in this stage, or NONE
    rise: Array  # of that option
    used_from: Array  # the first lane of a step that a sweep reads before it has updated it


@inlined
def premiums(rows: Rows, step: int, lane: int) -> Lanes:
    """A step's premiums from a live lane on. Past its row they are 0, unless it is endless."""
    at, width = signed(rows.start[step]), signed(rows.width[step])
    last = rows.premium[u(at + width - 1)]
    past = last if rows.live[step] == FOREVER else 0.0
    return first_of(width - lane, load(rows.premium, at + min(lane, width)), each(past))


@compiled
def start_decisions(layout: Layout, options: Options, own: Rows, later: Rows, window: Window) -> None:
    """Start each decision at the best of stopping and its options in later stages, and note the option that is left."""
    (first, taken, rise, _), (base, _, stride, _, decisions, option_here, rise_here, used_from) = options, window
    nodes, depth = u(len(own.width)), layout.depth
    for node in range(nodes):
        option_here[node], row = NONE, signed(node) * stride
        for lane in range(0, stride, AT_ONCE):
            store(decisions, row + lane, each(0.0))
        for option in range(first[node], first[node + u(1)]):
            step, reached = taken[option], base + rise[option]
            here = u(signed(step) - layout.low)
            if here >= nodes:
                for lane in range(0, min(later.live[step] - reached, stride), AT_ONCE):
                    offer = premiums(later, step, reached + lane)
                    store(decisions, row + lane, larger(offer, load(decisions, row + lane)))
            elif own.live[here] > reached:
                option_here[node], rise_here[node] = here, rise[option]
                if depth[here] < depth[nodes + node]:
                    used_from[here] = min(signed(used_from[here]), min(reached, signed(own.width[here]) - 1))


@compiled
def fix_throws(
    layout: Layout, widths: Array, floor: Array, payoff: Array, bust: float, policy: Policy, later: Rows, window: Window
) -> None:
    """Add up what each throw does to the payoff, and the premiums of the decisions that it leads to in later stages."""
    inner, outer, base, lanes = layout.inner, layout.outer, window.base, window.lanes
    for step in range(u(len(widths))):
        for lane in range(base, min(signed(widths[step]), base + lanes) if layout.throws[step] else 0, AT_ONCE):
            banked = further = each(0.0)
            lead, trail, move, count = fan(inner.places, step)
            for m in range(count):
                decision, rise, _ = unpacked(inner.terms[lead + m] + inner.terms[trail + m])
                banked += each(inner.weights[move + m]) * load(payoff, floor[decision] + rise + lane)
            lead, trail, move, count = fan(outer.places, step)
            for m in range(count):
                decision, rise, _ = unpacked(outer.terms[lead + m] + outer.terms[trail + m])
                weight = each(outer.weights[move + m])
                banked += weight * load(payoff, floor[decision] + rise + lane)
                if policy.length[0, decision]:
                    further += weight * _decided(policy, later, decision, rise + lane)
            total = float(layout.total[step])
            banked += each(round(layout.risk[step] * total)) * each(bust)  # the weight of a bust is a whole number
            held = each(total) * load(payoff, floor[u(layout.low) + step] + lane)
            store(window.fixed, signed(step) * lanes + lane - base, banked - held + further)


@inlined
def _decided(policy: Policy, later: Rows, decision: int, lane: int) -> Lanes:
    """The premiums of a decision in a later stage, from a lane on. Only the options that it takes can matter."""
    (end, label, taken, rise), first, best = policy.runs, policy.first[0, decision], each(0.0)
    for nth in range(u(policy.length[0, decision])):
        run = first + nth
        if end[run] > lane and label[run] != STOP:
            best = larger(premiums(later, taken[run], lane + rise[run]), best)
    return best
