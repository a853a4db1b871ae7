"""Moving probability, or *mass*, along the edges of one stage: a sweep run backwards."""

from typing import NamedTuple

from zdice.mdp import STOP
from zdice.mdp.arrays import Array
from zdice.mdp.compiled import compiled, signed, u
from zdice.mdp.fans import fan, unpacked
from zdice.mdp.graph import Layout
from zdice.mdp.lanes import AT_ONCE, Lanes, add, add_roughly, each, first_of, largest, load, prefetch, store
from zdice.mdp.policy import Policy
from zdice.mdp.sweep import AHEAD, MOST_SWEEPS

NEGLIGIBLE = 1e-19  # mass this small at one step is taken to stop there
DRAINED = 1e-15  # a sweep that moves no more than this in any lane is the last
NO_STEP = -1


class ByLane(NamedTuple):
    """Node n has an amount for each lane in `amount[start[n]:start[n + 1]]`."""

    start: Array
    amount: Array


class Pool(NamedTuple):
    """The mass in a window of lanes of one stage. The tables have a row for each node, and are left empty again."""

    base: int  # the first lane
    lanes: int
    stride: int  # the lanes of a decision: more, as an edge may rise out of the window
    drawn: Array  # what draws have sent to each step
    thrown: Array  # all that has passed each throw
    decisions: Array
    busy: Array  # whether there may be mass in each row of `drawn`, then of `decisions`, then of `thrown`


class Course(NamedTuple):
    """How mass is to move."""

    floor: Array  # of every node
    policy: Policy
    lasting: bool  # if not, the policy is followed for one throw only
    below: int  # with this score, play stops
    waiting: ByLane  # the mass at each step
    onward: ByLane  # where mass goes to wait at the step that the policy takes: the same, if it is lasting
    visits: ByLane  # to the decisions that are watched


@compiled
def drain(layout: Layout, course: Course, pool: Pool, stopped: Array, busts: Array) -> bool:
    """Move mass round the inner edges until none is left, and then all that has been thrown along the outer ones.

    What stops is added to `stopped`, which has a row of `AT_ONCE` lanes for each score that the first lane may have,
    and what goes bust to `busts`. Return whether the mass ran out.
    """
    floor, policy, lasting, below, (start, waiting), (onward_start, onward), (watched, visits) = course
    first_runs, lengths, (end, label, taken, rise), chances = policy
    base, lanes, stride, drawn, thrown, decisions, busy = pool
    (places, terms, weights), (outer_places, outer_terms, outer_weights) = layout.inner, layout.outer
    low, order, depth, throws, totals = u(layout.low), layout.order, layout.depth, layout.throws, layout.total
    nodes, none = u(len(totals)), each(0.0)

    def decide(decision: int, lane: int, mass: Lanes, counted: int) -> None:
        """Send mass on from a decision, but for any that takes the step `counted`."""
        if decision + u(1) < u(len(watched)):
            at, last = watched[decision] + lane, watched[decision + u(1)]
            add_roughly(visits, min(at, last), first_of(last - at, mass, none))
        score, stopping = signed(floor[decision]) + lane, none
        for coins in range(u(len(chances))):
            rest = mass * each(chances[coins])
            for nth in range(u(lengths[coins, decision])):
                run = first_runs[coins, decision] + nth
                within, step = min(end[run] - lane, below - score), taken[run]
                if within > 0:
                    part, rest = first_of(within, rest, none), first_of(within, none, rest)
                    if label[run] == STOP:
                        stopping += part
                    elif step != counted or rise[run]:
                        add(onward, onward_start[step] + lane + rise[run], part)
                        if lasting and u(step) - low < nodes:
                            busy[u(step) - low] = True
            stopping += rest
        add(stopped, score * AT_ONCE, stopping)

    def take(node: int, column: int) -> Lanes:
        """Empty some lanes of a step."""
        mass, at = load(drawn, signed(node) * lanes + column), start[low + node] + base + column
        store(drawn, signed(node) * lanes + column, none)
        left = start[low + node + u(1)] - at
        if left > 0:
            mass += first_of(left, load(waiting, at), none)
            store(waiting, at, first_of(left, none, load(waiting, at)))
        return mass

    def coming_back(node: int, lane: int) -> Lanes:
        """The chance that a throw leads straight to its own decision, and that this takes the same throw again."""
        (lead, trail, move, count), weight, chance = fan(places, node), 0.0, none
        for m in range(count):
            target, up, _ = unpacked(terms[lead + m] + terms[trail + m])
            weight += weights[move + m] if target == low + node and not up else 0.0
        for coins in range(len(chances)):
            rest, first = each(chances[coins]), first_runs[coins, low + node]
            for run in range(first, first + lengths[coins, low + node]):
                within = min(end[run], below - floor[low + node]) - lane
                if label[run] != STOP and taken[run] == low + node and not rise[run]:
                    chance += first_of(within, rest, none)
                rest = first_of(within, none, rest)
        return chance * each(weight / totals[node])

    def spread(node: int, column: int, mass: Lanes) -> None:
        """Send a step's mass along its inner edges."""
        (lead, trail, move, count), share = fan(places, node), mass / each(totals[node])
        if throws[node]:
            add(thrown, signed(node) * lanes + column, mass)
            busy[u(2) * nodes + node] = True
            for m in range(count):
                target, up, _ = unpacked(terms[lead + m] + terms[trail + m])
                add(decisions, signed(target - low) * stride + up + column, each(weights[move + m]) * share)
                busy[nodes + target - low] = True
        else:
            for m in range(count):
                edge = terms[lead + m] + terms[trail + m]
                if edge >= 0:
                    target, _, weight = unpacked(edge)
                    add(drawn, signed(target - low) * lanes + column, each(weight) * share)
                    busy[target - low] = True

    sweeps, drained = 0, False
    while sweeps < MOST_SWEEPS and not drained:
        moved = none
        for place in range(len(order) - 1, -1, -1):
            node, soon, counted = u(order[u(place)]), u(order[u(max(place - AHEAD, 0))]), NO_STEP
            if soon < nodes and busy[soon]:
                prefetch(places, soon * u(4))
                prefetch(thrown, soon * u(lanes))
                prefetch(waiting, start[low + soon] + base)
            if not busy[node]:
                continue
            busy[node] = False
            if node >= nodes:
                node -= nodes
            else:  # a step
                passed = throws[node] and depth[nodes + node] <= depth[node]  # has its own decision been passed?
                for column in range(0, lanes, AT_ONCE):
                    mass = take(node, column)
                    if largest(mass) <= NEGLIGIBLE:
                        add(stopped, (floor[low + node] + base + column) * AT_ONCE, mass)
                        continue
                    if passed and lasting:  # count at once all that will come straight back
                        mass, counted = mass / (each(1.0) - coming_back(node, base + column)), signed(low + node)
                    spread(node, column, mass)
                    moved += mass
                if not passed:
                    continue
                busy[nodes + node] = False
            for column in range(0, stride, AT_ONCE):  # a decision, or what that throw has just sent back to its own
                mass = load(decisions, signed(node) * stride + column)
                if largest(mass) > 0:
                    store(decisions, signed(node) * stride + column, none)
                    decide(low + node, base + column, mass, counted)
        sweeps, drained = sweeps + 1, largest(moved) <= DRAINED

    for node in range(nodes):
        for column in range(0, lanes if busy[u(2) * nodes + node] else 0, AT_ONCE):
            mass = load(thrown, signed(node) * lanes + column)
            if largest(mass) > 0:
                store(thrown, signed(node) * lanes + column, none)
                add(busts, 0, each(layout.risk[node]) * mass)
                (lead, trail, move, count), share = fan(outer_places, node), mass / each(totals[node])
                for m in range(count):
                    decision, up, _ = unpacked(outer_terms[lead + m] + outer_terms[trail + m])
                    decide(decision, base + column + up, each(outer_weights[move + m]) * share, NO_STEP)
    return drained
