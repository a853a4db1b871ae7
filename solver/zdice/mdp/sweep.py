"""Bellman's equation on one stage: the solver's inner loop.

With P for a premium, and k for the lane:

    P(decision, k) = max(0, P(option, k + rise) for each option)
    P(draw, k)     = sum(chance * P(step, k) for each edge)
    P(throw, k)    = sum(chance * (change in payoff + P(decision, k + rise)) for each edge) - risk * payoff at stake

For example, take one die that busts half the time and otherwise scores 1, with the score as the payoff. Then
P(throw, k) = (1 + P(decision, k + 1)) / 2 - k / 2. That is negative from lane 2 on, 0 in lane 1, and 1/2 in lane 0.

`mdp.fixed` adds up once what cannot change, and `mdp.agenda` lists the rest in order. A sweep works down that list, and
is repeated until the values settle. They start from "always stop", and so can only rise.
"""

from zdice.mdp.agenda import NARROW, NONE, Agenda
from zdice.mdp.arrays import Array
from zdice.mdp.compiled import add_lanes, compiled, inlined, signed, u


@inlined
def _raise_to(values: Array, own: int, width: int, at: int, lanes: int, endless: bool) -> None:
    """A decision is worth the most of what it was and its option, which has so many lanes from `at`."""
    for lane in range(u(lanes)):
        values[u(own) + lane] = max(values[u(own) + lane], values[u(at) + lane])
    if endless:
        last = values[u(at + lanes - 1)]
        for lane in range(u(lanes), u(width)):
            values[u(own) + lane] = max(values[u(own) + lane], last)


@inlined
def _weighted_sums(sums: Array, width: int, values: Array, terms: Array, begin: int, end: int) -> None:
    """Add each term's weight times its row. Short rows are quickest lane by lane, and long ones term by term."""
    if width <= NARROW:
        for lane in range(u(width)):
            total = sums[lane]
            for term in range(u(begin), u(end)):
                total += terms[term].weight * values[terms[term].at + lane]
            sums[lane] = total
    else:
        for term in range(u(begin), u(end)):
            add_lanes(sums, 0, values, terms[term].at, signed(terms[term].lanes), float(terms[term].weight))


@compiled
def sweep(agenda: Agenda, fixed: Array, values: Array, sums: Array) -> float:
    """Make every update, in place. Return the largest change to a value that had already been used.

    `sums` is scratch, as wide as any row.
    """
    updates, terms = agenda
    begin, moved = 0, 0.0
    for number in range(len(updates)):
        update = updates[number]
        own, width, end = u(update.at), u(update.width), signed(update.terms_end)
        if not update.total:
            _raise_to(values, own, width, terms[u(begin)].at, terms[u(begin)].lanes, update.endless)
        else:
            for lane in range(width):
                sums[lane] = 0.0 if update.fixed == NONE else fixed[update.fixed + lane]
            _weighted_sums(sums, width, values, terms, begin, end)
            total, not_again = float(update.total), float(update.total - update.again)
            for lane in range(width):  # P = (sums + again * max(P, 0)) / total, solved for P
                sums[lane] /= not_again if sums[lane] > 0 else total
            for lane in range(u(update.used_from), width):
                moved = max(moved, abs(max(sums[lane], 0.0) - max(values[own + lane], 0.0)))
            for lane in range(width):
                values[own + lane] = sums[lane]
        begin = end
    return moved
