"""Bellman's equation on one stage: the solver's inner loops.

With P for a premium, and k for the lane:

    P(decision, k) = max(0, P(option, k + rise) for each option)
    P(draw, k)     = sum(chance * P(step, k) for each edge)
    P(throw, k)    = sum(chance * (change in payoff + P(decision, k + rise)) for each edge) - risk * payoff at stake

Most of a throw's sum cannot change while its stage is being solved: the payoffs, and the decisions of later stages.
`find_fixed_parts` adds those up once. `sweep` adds the rest, and is repeated until the values settle.

For example, take one die that busts half the time and otherwise scores 1, with the score as the payoff. Then
P(throw, k) = (1 + P(decision, k + 1)) / 2 - k / 2. That is negative from lane 2 on, 0 in lane 1, and 1/2 in lane 0.
"""

from typing import NamedTuple

from zdice.mdp import FOREVER, STOP
from zdice.mdp.arrays import Array
from zdice.mdp.compiled import add_lanes, compiled, inlined, signed, u
from zdice.mdp.graph import Edges, Options, Steps
from zdice.mdp.policy import Policy
from zdice.mdp.rows import Rows

UNREAD = 255
HEADROOM = 384  # a floor and a rise together stay below this


class Work(NamedTuple):
    """A stage being solved. Arrays count from its first node."""

    steps: Rows
    fixed: Rows  # each throw's fixed part, times its total weight
    decisions: Rows
    endless: Array  # whether a step's last lane holds for ever
    decided: Array  # whether this sweep has updated each decision
    read_early: Array  # the lowest lane of each step that this sweep read before updating it, or UNREAD
    sums: Array  # scratch, as wide as any row


@compiled
def pass_on_widths(steps: Steps, widths: Array, decision_widths: Array) -> None:
    """Make every row of a stage wide enough for the steps that lead to it."""
    first, target, rise, _ = steps.inner
    for step in range(len(widths)):  # a draw leads to a higher node
        for edge in range(first[step], first[step + 1] if widths[step] else 0):
            node = u(target[edge] - steps.low)
            if steps.throws[step]:
                decision_widths[node] = max(decision_widths[node], widths[step] + rise[edge])
            else:
                widths[node] = max(widths[node], widths[step])


@inlined
def _count_scores(edges: Edges, step: int, floor: Array, ways: Array) -> tuple[int, int]:
    """Add each edge's weight to the score that it reaches from lane 0. Return the least score and the greatest."""
    least, most = HEADROOM, 0
    for edge in range(edges.first[u(step)], edges.first[u(step + 1)]):
        score = signed(floor[edges.target[edge]]) + edges.rise[edge]
        ways[u(score)] += edges.weight[edge]
        least, most = min(least, score), max(most, score)
    return least, most


@compiled
def find_fixed_parts(
    steps: Steps, floor: Array, payoff: Array, bust: float, policy: Policy, later: Rows, fixed: Rows, ways: Array
) -> None:
    """`policy` and `later` hold the stages that follow. `ways` is zeroed scratch, HEADROOM long."""
    first, target, rise, weight = steps.outer
    sums, runs = fixed.premium, policy.runs
    for step in range(len(fixed.width)):
        own, width, held = signed(fixed.start[step]), signed(fixed.width[step]), u(floor[steps.low + step])
        if not width:
            continue

        # What this one throw does to the payoff.
        inner, outer = _count_scores(steps.inner, step, floor, ways), _count_scores(steps.outer, step, floor, ways)
        busts = float(steps.total[step])
        for score in range(u(min(inner[0], outer[0])), u(max(inner[1], outer[1]) + 1)):
            for lane in range(u(width)):
                sums[u(own) + lane] += ways[score] * (payoff[score + lane] - payoff[held + lane])
            busts, ways[score] = busts - ways[score], 0.0
        for lane in range(u(width)):
            sums[u(own) + lane] += busts * (bust - payoff[held + lane])

        # The premiums of the decisions in later stages: those of the options that they take.
        for edge in range(first[step], first[step + 1]):
            decision, begin = target[edge], 0
            for nth in range(policy.length[0, decision]):
                run = u(policy.first[0, decision] + nth)
                end = min(signed(runs.end[run]) - rise[edge], width)
                if end > begin and runs.label[run] != STOP:
                    at = signed(later.start[runs.step[run]]) + runs.rise[run] + rise[edge] + begin
                    stop = signed(later.start[runs.step[run]]) + later.width[runs.step[run]]
                    stored = max(min(stop - at, end - begin), 0)
                    add_lanes(sums, own + begin, later.premium, at, stored, float(weight[edge]))
                    for lane in range(own + begin + stored, own + end):  # past the row of an endless step
                        sums[u(lane)] += weight[edge] * later.premium[u(stop - 1)]
                begin = max(begin, end)


@inlined
def _raise(best: Array, own: int, filled: int, width: int, rows: Rows, step: int, rise: int) -> int:
    """Raise the row of `best` at `own` to a step's premiums from lane `rise` on. Return how many lanes it now fills."""
    lanes = min(signed(rows.live[u(step)]) - rise, width)
    at, last = u(rows.start[u(step)] + rise), u(rows.start[u(step)] + rows.width[u(step)] - 1)
    for lane in range(u(max(lanes, 0))):
        before = best[u(own) + lane] if lane < u(filled) else 0.0
        best[u(own) + lane] = max(before, rows.premium[min(at + lane, last)])
    return max(filled, lanes)


@inlined
def _decide(node: int, low: int, options: Options, later: Rows, work: Work) -> None:
    """Update a decision's row."""
    best = work.decisions.premium
    own, width, filled = signed(work.decisions.start[node]), signed(work.decisions.width[node]), 0
    for option in range(options.first[node], options.first[node + u(1)]):
        step, rise = signed(options.step[option]), signed(options.rise[option])
        if 0 <= step - low < len(work.decided):
            work.read_early[u(step - low)] = min(work.read_early[u(step - low)], rise)
            filled = _raise(best, own, filled, width, work.steps, step - low, rise)
        else:
            filled = _raise(best, own, filled, width, later, step, rise)
    work.decisions.live[node], work.decided[node] = filled, True


@inlined
def _store(step: int, total: float, again: float, work: Work) -> float:
    """Empty `work.sums` into a step's row. Return the largest change to a value that this sweep has already used."""
    rows, sums, endless = work.steps, work.sums, work.endless[step]
    own, width, live, moved = u(rows.start[step]), u(rows.width[step]), u(0), 0.0
    used_from = u(work.read_early[step])
    if used_from == UNREAD:
        used_from = width
    elif endless:
        used_from = min(used_from, width - u(1))
    for lane in range(width):
        premium = sums[lane] / (total - again if sums[lane] > 0 else total)  # P = (sums + again * max(P, 0)) / total
        if lane >= used_from:
            moved = max(moved, abs(max(premium, 0.0) - max(rows.premium[own + lane], 0.0)))
        rows.premium[own + lane], sums[lane] = premium, 0.0
        live = lane + u(1) if premium > 0 else live
    rows.live[step] = u(FOREVER) if endless and live == width else live
    return moved


@compiled
def sweep(steps: Steps, options: Options, later: Rows, work: Work) -> float:
    """Update every step of a stage, in place. Return the largest change to a value that had already been used."""
    first, target, rise, weight = steps.inner
    rows, fixed, decisions, sums, moved = work.steps, work.fixed, work.decisions, work.sums, 0.0
    for place in range(len(steps.order)):
        step = u(steps.order[place])
        width, again = signed(rows.width[step]), 0.0
        if not width:
            continue
        add_lanes(sums, 0, fixed.premium, fixed.start[step], signed(fixed.width[step]), 1.0)
        for edge in range(first[step], first[step + u(1)]):
            node, ways = u(target[edge] - steps.low), float(weight[edge])
            if not steps.throws[step]:
                add_lanes(sums, 0, rows.premium, rows.start[node], width, ways)
                continue
            if node == step and not rise[edge]:
                option = options.first[node]
                if options.first[node + u(1)] == option + 1 and options.step[option] == target[edge]:
                    again += ways  # its one option is this very step
                    continue
            if not work.decided[node]:
                _decide(node, steps.low, options, later, work)
            lanes = min(signed(decisions.live[node]) - rise[edge], width)
            add_lanes(sums, 0, decisions.premium, decisions.start[node] + rise[edge], lanes, ways)
        moved = max(moved, _store(step, float(steps.total[step]), again, work))
    return moved
