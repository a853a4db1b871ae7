"""The checker. It is given a graph, claimed premiums and a policy, and believes nothing but the graph's edges.

It shares no code with the solver, and computes in integers alone. docs/proof.md says why these checks are a proof.
"""

from typing import NamedTuple

import numpy as np

from zdice.mdp.compiled import compiled, u
from zdice.mdp.graph import RISE, SHIFT, Array, Decisions, Graph, Steps
from zdice.mdp.policy import STOP, Policy
from zdice.mdp.threads import in_parallel
from zdice.progress import task

NEVER = 1 << 30  # the cut of a step that is worth taking in every lane
FINE = 8  # errors are counted in units this many bits smaller than those of the premiums
LIMB = 20  # a premium is summed in two parts, split at this bit, so that no sum overflows


class Refuted(Exception):
    """A claim is false, or too rough to prove anything."""


class Checked(NamedTuple):
    """In each stored lane the true premium of step s is within `error[s] / 2**(bits + FINE)` of `claim / 2**bits`."""

    claim: Array
    bits: int
    error: Array
    cut: Array
    proved: int  # decisions whose choice beats every rival
    close: Array  # one row a rival that the bounds cannot part from the choice: see `_compare`


def check(graph: Graph, start: Array, premium: Array, policy: Policy) -> Checked:
    """Bound every premium and test every decision, or raise Refuted. `premium` is overwritten."""
    widths = np.diff(start.astype(np.int64))
    largest = max(float(premium.max()), -float(premium.min()), 1.0)
    if not largest < 1 << 30 or start[0] or start[-1] != len(premium) or widths.min() < 0 or not widths[graph.start]:
        raise Refuted("the claimed premiums are malformed")
    bits = min(54, 61 - int(largest).bit_length())
    claim = premium.view(np.int64)
    for at in range(0, len(claim), 1 << 20):
        claim[at : at + (1 << 20)] = np.rint(premium[at : at + (1 << 20)] * 2.0**bits)
    margin, safe = 1 << (bits - 22), graph.risk == 0  # `safe` is a claim too, and is tested with the residuals
    cut = _cuts(start, claim, margin)
    options = graph.decisions.link >> SHIFT
    if ((cut == NEVER) & ~(safe & (widths == widths.max())))[options].any():
        raise Refuted("a row ends before its step is seen to lose to stopping")
    del options

    residual = np.full(len(widths), -1)
    given = (graph.steps, graph.decisions, start, claim, bits, cut, safe, int(widths.max()), residual)
    with task("Checking every value", len(claim)) as advance:
        for low, high in in_parallel(lambda span: _residuals(span[0], span[1], *given), graph.spans):
            advance(int(start[high] - start[low]))
    if residual.min() < 0:
        raise Refuted(f"the value of step {int(residual.argmin())} does not follow from those that it leads to")

    error, order = np.zeros(len(widths), np.int64), np.concatenate([graph.order[a:b] for a, b in graph.spans])
    if not np.bincount(order, minlength=len(widths)).all():
        raise Refuted("the order leaves out a step")
    while _raise_errors(order, graph.steps, graph.decisions, cut, residual, error):
        if error.max() >= margin << FINE:
            raise Refuted("the errors add up to too much")

    proved, wrong, close = _compare(graph.decisions, start, claim, cut, (error >> FINE) + 1, policy)
    if wrong >= 0:
        raise Refuted(f"the policy makes a wrong choice at decision {wrong}")
    return Checked(claim, bits, error, cut, proved, close)


@compiled
def _cuts(start: Array, claim: Array, margin: int) -> Array:
    """The first lane where each step clearly loses to stopping."""
    cut = np.full(len(start) - 1, NEVER)
    for step in range(len(cut)):
        for at in range(start[step], start[step + 1]):
            if claim[at] < -margin:
                cut[step] = at - start[step]
                break
    return cut


@compiled
def _residuals(
    low: int,
    high: int,
    steps: Steps,
    decisions: Decisions,
    start: Array,
    claim: Array,
    bits: int,
    cut: Array,
    safe: Array,
    widest: int,
    residual: Array,
) -> None:
    """How far each step's claims are from Bellman's equation, rounded up; left at -1 where they are nowhere near."""
    upper, lower, best = np.empty(widest, np.int64), np.empty(widest, np.int64), np.zeros(widest, np.int64)
    for step in range(low, high):
        width, total, held = u(start[step + 1] - start[step]), np.int64(steps.total[step]), np.int64(steps.floor[step])
        upper[:width], lower[:width] = 0, 0
        busts, gain, sound = total, 0, True
        for edge in range(steps.first[step], steps.first[step + 1] if width else 0):
            target, rise = np.int64(steps.link[edge] >> SHIFT), np.int64(steps.link[edge] & RISE)
            ways, reach = np.int64(steps.weight[edge]), u(0)
            busts -= ways
            if steps.throws[step]:
                gain += ways * (rise + decisions.floor[target] - held)
                for option in range(decisions.first[target], decisions.first[target + 1]):
                    taken, lane = decisions.link[option] >> SHIFT, rise + (decisions.link[option] & RISE)
                    lanes = u(max(min(cut[taken] - lane, np.int64(width)), 0))
                    row, last = u(start[taken] + lane), u(start[taken + 1]) - u(1)
                    for k in range(lanes):
                        best[k] = max(best[k], claim[min(row + k, last)])
                    reach = max(reach, lanes)
            else:
                sound &= rise == 0 and steps.floor[target] == held and (safe[target] or not safe[step])
                reach = min(width, u(start[target + 1] - start[target]))
                sound &= reach == width
                for k in range(reach):
                    best[k] = claim[u(start[target]) + k]
            for k in range(reach):
                upper[k] += ways * (best[k] >> LIMB)
                lower[k] += ways * (best[k] & ((1 << LIMB) - 1))
                best[k] = 0
        worst = 0
        for lane in range(np.int64(width)):
            own = claim[start[step] + lane]
            gap = upper[lane] + ((gain - busts * (held + lane)) << (bits - LIMB)) - total * (own >> LIMB)
            sound &= abs(gap) < 1 << 22
            worst = max(worst, abs((gap << LIMB) + lower[lane] - total * (own & ((1 << LIMB) - 1))))
        if not width:
            residual[step] = 0
        elif sound and not (safe[step] and busts):
            residual[step] = (worst << FINE) // total + 1


@compiled
def _raise_errors(order: Array, steps: Steps, decisions: Decisions, cut: Array, residual: Array, error: Array) -> bool:
    """Make each error at least its residual plus the mean error one move on. Return whether any had to rise."""
    raised = False
    for step in order:
        onward = 0
        for edge in range(steps.first[step], steps.first[step + 1] if residual[step] else 0):
            target = steps.link[edge] >> SHIFT
            worst = 0 if steps.throws[step] else error[target]
            if steps.throws[step]:
                for option in range(decisions.first[target], decisions.first[target + 1]):
                    if cut[decisions.link[option] >> SHIFT]:
                        worst = max(worst, error[decisions.link[option] >> SHIFT])
            onward += steps.weight[edge] * worst
        needed = residual[step] - (-onward // steps.total[step])
        if error[step] < needed:
            error[step], raised = min(needed + needed // 64, 1 << 44), True  # a little slack saves many passes
    return raised


@compiled
def _compare(
    decisions: Decisions, start: Array, claim: Array, cut: Array, error: Array, policy: Policy
) -> tuple[int, int, Array]:
    """Count the proved decisions, find a wrong one (or -1), and list the close calls.

    A close call is: the decision, its lane, then the step and lane of the choice and of the rival, -1 for stopping.
    A decision's last lane stands for all those above it.
    """
    proved, calls = 0, [(0, 0, 0, 0, 0, 0)][:0]  # empty, and so typed for the compiler
    for decision in range(len(decisions.floor)):
        first, options = np.int64(decisions.first[decision]), decisions.first[decision + 1] - decisions.first[decision]
        listed, lanes, endless = policy.start[decision + 1] - policy.start[decision], 0, False
        for option in range(first, first + options):
            step = decisions.link[option] >> SHIFT
            endless |= cut[step] == NEVER
            lanes = max(lanes, min(cut[step], start[step + 1] - start[step]))
        for lane in range(max(lanes, listed) + (not endless) if options else 0):
            picked = np.int64(policy.choice[0, policy.start[decision] + lane]) if lane < listed else STOP
            taken, at, worth, doubt = -1, 0, 0, 0
            if picked != STOP:
                link = decisions.link[first + min(picked, options - 1)]
                taken, at = np.int64(link >> SHIFT).item(), lane + (link & RISE)
                if picked >= options or at >= cut[taken]:
                    return proved, decision, np.empty((0, 6), np.int64)
                worth, doubt = claim[min(start[taken] + at, start[taken + 1] - 1)], error[taken]
            before = len(calls)
            for other in range(-1, options):
                rival, rival_at, lead, overlap = -1, 0, worth, doubt
                if other == picked or (other < 0 and picked == STOP):
                    continue
                if other >= 0:
                    link = decisions.link[first + other]
                    rival, rival_at = np.int64(link >> SHIFT).item(), lane + (link & RISE)
                    if rival_at >= cut[rival]:
                        continue
                    lead -= claim[min(start[rival] + rival_at, start[rival + 1] - 1)]
                    overlap += error[rival]
                if lead < -overlap:
                    return proved, decision, np.empty((0, 6), np.int64)
                if lead <= overlap:
                    calls.append((decision, lane, taken, at, rival, rival_at))
            proved += len(calls) == before
    return proved, -1, np.array(calls) if calls else np.empty((0, 6), np.int64)
