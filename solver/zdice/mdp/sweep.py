"""One sweep of value iteration: the solver's inner loop.

What is stored for a step is its *premium*: how much more it is worth than stopping, lane by lane. A decision is worth
the largest of its options' premiums and zero, and is never stored. Past its last stored lane a step counts as not worth
taking, unless it has a `tail`: a premium that it keeps for ever.
"""

from zdice.mdp.compiled import compiled, u
from zdice.mdp.graph import RISE, SHIFT, Array, Decisions, Steps

UNREAD = 255


@compiled
def sweep(
    order: Array,
    low: int,
    high: int,
    steps: Steps,
    decisions: Decisions,
    payoff: Array,
    bust: float,
    endless: Array,
    start: Array,
    premium: Array,
    live: Array,
    tail: Array,
    early: Array,
    sums: Array,
    best: Array,
    scores: Array,
) -> float:
    """Update the steps `order[low:high]` in place. Return the largest change to a value that had already been read.

    `live` is the number of a step's lanes that can be positive. `early` is the lowest lane read before its update;
    the caller fills it with UNREAD. `sums` and `best` are scratch as wide as any step, and `scores` is zeroed scratch.
    """
    first, link, weight, total, throws, floor = steps
    option_first, option_link, decision_floor = decisions
    moved = 0.0
    for place in range(u(low), u(high)):
        step = u(order[place])
        own, width = u(start[step]), u(start[step + u(1)] - start[step])
        if width == 0:
            continue
        for k in range(width):
            sums[k] = 0.0
        again = 0.0  # the weight of coming straight back to this very step
        if not throws[step]:
            for edge in range(u(first[step]), u(first[step + u(1)])):
                row, ways = u(start[u(link[edge] >> SHIFT)]), float(weight[edge])
                for k in range(width):
                    sums[k] += ways * premium[row + k]
        else:
            busts, least, most = float(total[step]), u(len(scores)), u(0)
            for edge in range(u(first[step]), u(first[step + u(1)])):
                decision, rise, ways = u(link[edge] >> SHIFT), u(link[edge] & RISE), float(weight[edge])
                score = rise + u(decision_floor[decision])
                scores[score] += ways
                busts -= ways
                least, most = min(least, score), max(most, score + u(1))
                reach = u(0)
                begin, end = u(option_first[decision]), u(option_first[decision + u(1)])
                for option in range(begin, end):
                    target, lane = u(option_link[option] >> SHIFT), rise + u(option_link[option] & RISE)
                    if u(low) <= target < u(high):
                        if target == step and lane == 0 and end - begin == 1:
                            again += ways
                            continue
                        early[target] = min(u(early[target]), lane)
                    alive = u(live[target])
                    if alive <= lane:
                        continue
                    lanes, row = min(alive - lane, width), u(start[target]) + lane
                    stored = lanes
                    if tail[target] > 0:
                        stored = min(max(u(start[target + u(1)]), row) - row, lanes)
                    elif end - begin == 1:
                        for k in range(lanes):
                            sums[k] += ways * max(premium[row + k], 0.0)
                        continue
                    for k in range(reach, lanes):
                        best[k] = 0.0
                    reach = max(reach, lanes)
                    for k in range(stored):
                        best[k] = max(best[k], premium[row + k])
                    for k in range(stored, lanes):
                        best[k] = max(best[k], tail[target])
                for k in range(reach):
                    sums[k] += ways * best[k]
            held = u(floor[step])
            for score in range(least, most):
                ways, scores[score] = scores[score], 0.0
                for k in range(width):
                    sums[k] += ways * (payoff[score + k] - payoff[held + k])
            for k in range(width):
                sums[k] += busts * (bust - payoff[held + k])
        whole = float(total[step])
        for k in range(width):  # x = (sums + again * max(x, 0)) / whole, solved for x
            sums[k] /= whole - again if sums[k] > 0 else whole
        if early[step] != UNREAD:
            for k in range(min(u(early[step]), width - u(1)) if endless[step] else u(early[step]), width):
                moved = max(moved, abs(max(sums[k], 0.0) - max(premium[own + k], 0.0)))
        for k in range(width):
            premium[own + k] = sums[k]
        while width > 0 and sums[width - u(1)] <= 0:
            width -= u(1)
        tail[step] = sums[width - u(1)] if endless[step] and own + width == u(start[step + u(1)]) else 0.0
        live[step] = 1 << 30 if tail[step] > 0 else width
    return moved
