"""The part of a stage's equations that cannot change while it is being solved: the payoffs, and the later stages."""

from zdice.mdp import STOP
from zdice.mdp.arrays import Array
from zdice.mdp.compiled import add_lanes, compiled, inlined, signed, u
from zdice.mdp.graph import HEADROOM, Edges, Steps
from zdice.mdp.policy import Policy
from zdice.mdp.rows import Rows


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
    steps: Steps,
    floor: Array,
    payoff: Array,
    bust: float,
    base: int,
    policy: Policy,
    later: Rows,
    fixed: Rows,
    ways: Array,
) -> None:
    """Fill each throw's row of `fixed`, in units of its weights, for the lanes from `base` on.

    `payoff` begins at the score `base`. `policy` and `later` hold the stages that follow.
    `ways` is zeroed scratch, HEADROOM long.
    """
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
            decision, up, begin = target[edge], base + rise[edge], 0
            for nth in range(policy.length[0, decision]):
                run = u(policy.first[0, decision] + nth)
                end = min(signed(runs.end[run]) - up, width)
                if end > begin and runs.label[run] != STOP:
                    at = signed(later.start[runs.step[run]]) + runs.rise[run] + up + begin
                    stop = signed(later.start[runs.step[run]]) + later.width[runs.step[run]]
                    stored = max(min(stop - at, end - begin), 0)
                    add_lanes(sums, own + begin, later.premium, at, stored, float(weight[edge]))
                    for lane in range(own + begin + stored, own + end):  # past the row of an endless step
                        sums[u(lane)] += weight[edge] * later.premium[u(stop - 1)]
                begin = max(begin, end)
