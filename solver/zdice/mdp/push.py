"""Moving mass along the edges of one stage: a sweep run backwards."""

from typing import NamedTuple

from zdice.mdp.arrays import Array
from zdice.mdp.compiled import borrowed, compiled, signed, u
from zdice.mdp.course import NO_STEP, Course, decide, repeating
from zdice.mdp.exits import Exits
from zdice.mdp.fans import unpacked
from zdice.mdp.lanes import AT_ONCE, Lanes, above_until, add, each, first_of, largest, load, prefetch, store
from zdice.mdp.layout import Layout
from zdice.mdp.sweep import AHEAD


class Pool(NamedTuple):
    """The mass in a window of lanes of one stage. The tables have a row of lanes for each item."""

    base: int  # the first lane
    lanes: int
    stride: int  # the lanes of a decision: more, as an edge may rise out of the window
    drawn: Array  # by block: what draws have sent there, at the site in hand
    decisions: Array  # by node, as are the next two
    thrown: Array  # all that has passed a throw, for each unit of its weight
    has_thrown: Array  # until this is set, the node's row of `thrown` holds rubbish
    cut_short: Array  # `AT_ONCE` sums of the negligible mass


@compiled
def push(layout: Layout, course: Course, pool: Pool, stopped: Array) -> float:
    """Move mass once round the edges that stay in the stage. Return the most that moved in any lane."""
    course, stopped = borrowed(course), borrowed(stopped)
    base, lanes, stride, drawn, decisions, thrown, has_thrown, cut_short = borrowed(pool)
    (first_move, leads, trails, terms), (start, waiting), busy = layout.fans, course.waiting, course.busy
    order, blocks, sites = layout.grid.order, layout.grid.block, layout.grid.site
    totals, weights, leaving, low, none = layout.total, layout.weight, layout.leaving, u(layout.low), each(0.0)

    def empty(decision: int, counted: int) -> None:
        """Send on all that has come to a decision of this stage."""
        for column in range(0, stride, AT_ONCE):
            mass = load(decisions, signed(decision - low) * stride + column)
            if above_until(mass, none):
                store(decisions, signed(decision - low) * stride + column, none)
                decide(course, decision, base + column, mass, counted, stopped)

    def take(step: int, block: int, column: int) -> Lanes:
        """Empty some lanes of a step."""
        mass, at = load(drawn, signed(block) * lanes + column), start[step] + base - course.base + column
        store(drawn, signed(block) * lanes + column, none)
        left = start[step + u(1)] - at
        waited = first_of(left, load(waiting, at), none) if left > 0 else none
        if above_until(waited, none):
            store(waiting, at, first_of(left, none, load(waiting, at)))
        return mass + waited

    def draw(block: int, lead: int, trail: int, column: int, mass: Lanes) -> None:
        moves, total = range(u(first_move[block]), u(leaving[block])), 0
        for move in moves:
            total += unpacked(max(terms[lead + move] + terms[trail + move], 0))[2]
        share = mass / each(total)
        for move in moves:  # a barred edge has no weight, and wakes the first node for nothing
            step, _, weight = unpacked(max(terms[lead + move] + terms[trail + move], 0))
            add(drawn, (layout.target[move] - layout.first_block) * lanes + column, each(weight) * share)
            busy[max(step, low)] = True

    def throw(step: int, block: int, lead: int, trail: int, column: int, mass: Lanes) -> None:
        moves, chance, again = (
            range(u(first_move[block]), u(leaving[block])),
            repeating(course, step, base + column),
            0.0,
        )
        if above_until(chance, none):  # count at once all that will come straight back
            for move in moves:
                decision, up, _ = unpacked(terms[lead + move] + terms[trail + move])
                again += weights[move] if decision == step and not up else 0.0
        share = mass / (each(totals[block]) - chance * each(again))
        if not has_thrown[step - low]:  # a row is cleared when first used, as untouched memory costs nothing
            for cleared in range(0, lanes, AT_ONCE):
                store(thrown, signed(step - low) * lanes + cleared, none)
        add(thrown, signed(step - low) * lanes + column, share)
        has_thrown[step - low] = True
        for move in moves:
            decision, up, _ = unpacked(terms[lead + move] + terms[trail + move])
            add(decisions, signed(decision - low) * stride + up + column, each(weights[move]) * share)
            busy[decision] = True

    def get_ready(node: int) -> None:
        if busy[low + node]:
            prefetch(sites, node)
            prefetch(blocks, node)
            prefetch(start, low + node)
            prefetch(course.policy.first, low + node)
            prefetch(course.policy.length, low + node)
            prefetch(decisions, node * u(stride))
            prefetch(decisions, node * u(stride) + u(AT_ONCE))
            prefetch(thrown, node * u(lanes))

    moved = none
    for place in range(len(order) - 1, -1, -1):
        get_ready(u(order[u(max(place - AHEAD, 0))]))
        node = u(order[u(place)])
        if not busy[low + node]:
            continue
        step, block, lead, trail = low + node, u(blocks[node]), u(leads[sites[node]]), u(trails[sites[node]])
        if not totals[block]:
            empty(step, NO_STEP)
        busy[step] = False
        for column in range(0, lanes, AT_ONCE):
            mass = take(step, block, column)
            if above_until(mass, each(course.negligible)):
                moved += mass
                if totals[block]:
                    throw(step, block, lead, trail, column, mass)
                else:
                    draw(block, lead, trail, column, mass)
            elif above_until(mass, none):
                add(stopped, (course.floor[step] + base + column) * AT_ONCE, mass)
                add(cut_short, 0, mass)
        if totals[block]:  # its own decision, and any at a shallower site, will not be come to again in this push
            empty(step, signed(step) if course.lasting else NO_STEP)
            for move in range(u(first_move[block]), u(layout.deeper[block])):
                empty(unpacked(terms[lead + move] + terms[trail + move])[0], NO_STEP)
    return float(largest(moved))


@compiled
def leave(
    layout: Layout, exits: Exits, course: Course, pool: Pool, column: int, by_tier: Array, stopped: Array
) -> None:
    """Send what has been thrown along the edges that leave the stage, in `AT_ONCE` lanes of a window from a `column`.

    Add it up `by_tier` and block too.
    """
    course, stopped, none = borrowed(course), borrowed(stopped), each(0.0)
    (_, leads, trails, terms), grid, blocks, lane = layout.fans, layout.grid, len(layout.total), pool.base + column
    for node in range(u(len(grid.order))):
        share = load(pool.thrown, signed(node) * pool.lanes + column) if pool.has_thrown[node] else none
        if above_until(share, none):
            block, site = grid.block[node], grid.site[node]
            tier, lead, trail = grid.tier[site], u(leads[site]), u(trails[site])
            add(by_tier, (tier * blocks + block) * AT_ONCE, share)
            for place in range(u(exits.first[block]), u(exits.dead[tier, block])):
                move = u(exits.moves[tier, place])
                decision, up, _ = unpacked(terms[lead + move] + terms[trail + move])
                decide(course, decision, lane + up, each(layout.weight[move]) * share, NO_STEP, stopped)
    for tier in range(len(layout.after)):  # where the turn surely ends, only the score matters
        for block in range(blocks):
            share = load(by_tier, (tier * blocks + block) * AT_ONCE)
            for place in range(exits.dead[tier, block], exits.last[block] if above_until(share, none) else 0):
                move = exits.moves[tier, place]
                add(stopped, (layout.after[tier, move] + lane) * AT_ONCE, each(layout.weight[move]) * share)
