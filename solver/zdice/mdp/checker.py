"""The checker. It is given a graph, claimed premiums and a policy, and believes nothing but the graph's edges.

It shares no code with the solver, and computes in integers alone. docs/proof.md says why these checks are a proof, and
the numbers in the comments are those of the checks there.
"""

from typing import NamedTuple

import numpy as np

from zdice.mdp import FOREVER, STOP
from zdice.mdp.arrays import Array
from zdice.mdp.compiled import compiled, inlined, signed, u
from zdice.mdp.graph import Edges, Graph, Options, Stage, Steps, joined_options
from zdice.mdp.policy import Policy
from zdice.mdp.rows import Rows
from zdice.mdp.threads import in_parallel
from zdice.progress import task

NEVER = FOREVER  # the cut of a step that is worth taking in every lane
MARGIN = 22  # a premium clearly loses if it is below minus 2 to the minus this; no error may be as large
FINE = 8  # errors are counted in units this many bits smaller than those of the premiums
LIMB = 20  # a premium is summed in two parts, split at this bit, so that no sum overflows
LARGEST_ERROR = 1 << 44  # far above the margin, and small enough that sums of errors cannot overflow
UNKNOWN = -1  # a residual or an error that has not been found


class Refuted(Exception):
    """A claim is false, or too rough to prove anything."""


class Claims(NamedTuple):
    """Step s is claimed to have the premiums `premium[start[s]:][:width[s]] / 2**bits`."""

    start: Array
    width: Array
    premium: Array
    bits: int
    cut: Array  # the first lane where each step clearly loses to stopping, or NEVER


class Checked(NamedTuple):
    claims: Claims
    error: Array  # in each of a step's lanes, its true premium is within `error / 2**(bits + FINE)` of the claim
    proved: int  # decisions whose choice beats every rival
    close: Array  # a row for each rival that the bounds cannot part from the choice: see `_compare`


def check(graph: Graph, rows: Rows, policy: Policy) -> Checked:
    """Bound every premium and test every decision, or raise Refuted. The premiums in `rows` are overwritten."""
    claims, options = _in_integers(graph, rows), joined_options(map(graph.options, graph.stages))
    safe = graph.hazards[0] == 0  # this is a claim too, and is tested with the residuals
    _check_options(graph, options, claims, safe)
    stages, residual = [stage for stage in graph.in_order() if stage.has_steps], np.full(len(safe), UNKNOWN)

    def find_residuals(stage: Stage) -> Steps:
        steps, scratch = graph.steps(stage), np.zeros((3, claims.width.max()), np.int64)
        _find_residuals(steps, options, graph.floor, claims, safe, scratch, residual[stage.nodes])
        return steps

    error = np.full(len(safe), UNKNOWN)
    with task("Checking every value", graph.step_count) as advance:
        for stage, steps in zip(stages, in_parallel(find_residuals, stages), strict=True):
            if (own := residual[stage.nodes]).min() == UNKNOWN:
                raise Refuted(
                    f"the value of step {stage.low + own.argmin()} does not follow from those that it leads to"
                )
            _find_errors(steps, options, claims, own, error)
            advance(stage.size)
    if error.min() == UNKNOWN:
        raise Refuted("the stages leave out a step")

    last_score = int(claims.width.max()) + int(graph.floor.max())
    real = np.concatenate([*map(graph.real_lanes, graph.stages)])
    proved, wrong, close = _compare(options, graph.floor, real, claims, (error >> FINE) + 1, policy, last_score)
    if wrong >= 0:
        raise Refuted(f"the policy makes a wrong choice at decision {wrong}")
    return Checked(claims, error, proved, np.array(close[1:], np.int64).reshape(-1, 6))


def _in_integers(graph: Graph, rows: Rows) -> Claims:
    start, width, floats = rows.start.astype(np.int64), rows.width.astype(np.int64), rows.premium
    largest = max(float(floats.max()), -float(floats.min()), 1.0)
    if not largest < 1 << 30 or (start + width).max() > len(floats) or not width[graph.start]:
        raise Refuted("the claimed premiums are malformed")
    bits = min(54, 61 - int(largest).bit_length())  # as many as a float has, unless a sum could then overflow
    premium, part = floats.view(np.int64), 1 << 20
    for at in range(0, len(premium), part):
        premium[at : at + part] = np.rint(floats[at : at + part] * 2.0**bits)
    claims = Claims(start, width, premium, bits, np.full(len(start), NEVER))
    _find_cuts(claims, 1 << (bits - MARGIN))
    return claims


def _check_options(graph: Graph, options: Options, claims: Claims, safe: Array) -> None:
    """Check 1, and that taking an option leaves the score as it is."""
    if ((claims.cut == NEVER) & ~(safe & (claims.width == claims.width.max())))[options.step].any():
        raise Refuted("a row ends before its step is seen to lose to stopping")
    at_decision = np.repeat(graph.floor, np.diff(options.first))
    if (at_decision != graph.floor[options.step] + options.rise.astype(np.int16)).any():
        raise Refuted("an option changes the score")


def _find_errors(steps: Steps, options: Options, claims: Claims, residual: Array, error: Array) -> None:
    """Check 3, for one stage. The errors of the stages that it leads to must be known."""
    outer, own = np.zeros(len(residual), np.int64), error[steps.low : steps.low + len(residual)]
    if not _sum_outer_errors(steps, options, claims.cut, residual, error, outer):
        raise Refuted("the stages are out of order")
    if not np.bincount(steps.order, minlength=len(own)).all():
        raise Refuted("the order leaves out a step")
    own[:] = 0
    while raised := _raise_errors(steps, options, claims.cut, residual, outer, error):
        if raised == UNKNOWN:
            raise Refuted("the stages are out of order")
        if own.max() >= 1 << (claims.bits - MARGIN + FINE):
            raise Refuted("the errors add up to too much")


@compiled
def _find_cuts(claims: Claims, margin: int) -> None:
    for step in range(len(claims.cut)):
        for lane in range(claims.width[step]):
            if claims.premium[claims.start[step] + lane] < -margin:
                claims.cut[step] = lane
                break


@inlined
def _read_decision(decision: int, rise: int, width: int, options: Options, claims: Claims, best: Array) -> int:
    """Put a decision's claimed premiums in `best`, which is zero. Return how many lanes may now be other than zero."""
    reach = 0
    for option in range(options.first[decision], options.first[decision + 1]):
        step, lane = options.step[option], rise + options.rise[option]
        lanes = max(min(claims.cut[step] - lane, width), 0)
        row, last = u(claims.start[step] + lane), u(claims.start[step] + claims.width[step] - 1)
        for k in range(u(lanes)):
            best[k] = max(best[k], claims.premium[min(row + k, last)])
        reach = max(reach, lanes)
    return reach


@compiled
def _find_residuals(
    steps: Steps, options: Options, floor: Array, claims: Claims, safe: Array, scratch: Array, residual: Array
) -> None:
    """Check 2: how far each step's claims are from Bellman's equation, rounded up. UNKNOWN where it is nowhere near."""
    upper, lower, best, low_bits = scratch[0], scratch[1], scratch[2], (1 << LIMB) - 1
    for step in range(len(residual)):
        node = steps.low + step
        width, total, held = claims.width[node], signed(steps.total[step]), signed(floor[node])
        busts, gain, sound = total, 0, total > 0
        for edges in (steps.inner, steps.outer):
            for edge in range(edges.first[step], edges.first[step + 1] if width else 0):
                target, rise, ways = (
                    signed(edges.target[edge]),
                    signed(edges.rise[edge]),
                    signed(edges.weight[edge]),
                )
                busts -= ways
                if steps.throws[step]:
                    gain += ways * (rise + floor[target] - held)
                    reach = _read_decision(target, rise, width, options, claims, best)
                else:
                    reach = min(width, claims.width[target])
                    sound &= reach == width and rise == 0 and floor[target] == held and (safe[target] or not safe[node])
                    for k in range(u(reach)):
                        best[k] = claims.premium[u(claims.start[target]) + k]
                for k in range(u(reach)):
                    upper[k] += ways * (best[k] >> LIMB)
                    lower[k] += ways * (best[k] & low_bits)
                    best[k] = 0
        worst = 0
        for lane in range(width):
            own = claims.premium[claims.start[node] + lane]
            gap = upper[lane] + ((gain - busts * (held + lane)) << (claims.bits - LIMB)) - total * (own >> LIMB)
            sound &= abs(gap) < 1 << MARGIN  # or the next line could overflow
            worst = max(worst, abs((gap << LIMB) + lower[lane] - total * (own & low_bits)))
            upper[lane] = lower[lane] = 0
        if not width:
            residual[step] = 0
        elif sound and busts >= 0 and not (safe[node] and busts):
            residual[step] = (worst << FINE) // total + 1


@inlined
def _sum_errors(edges: Edges, step: int, throws: bool, options: Options, cut: Array, error: Array) -> int:
    """Each edge's weight times the error where it leads; UNKNOWN if any of those is."""
    total, least = 0, 0
    for edge in range(edges.first[step], edges.first[step + 1]):
        target = edges.target[edge]
        worst = 0 if throws else error[target]
        for option in range(options.first[target], options.first[target + 1] if throws else 0):
            if cut[options.step[option]]:
                worst, least = max(worst, error[options.step[option]]), min(least, error[options.step[option]])
        total, least = total + edges.weight[edge] * worst, min(least, worst)
    return UNKNOWN if least < 0 else total


@compiled
def _sum_outer_errors(steps: Steps, options: Options, cut: Array, residual: Array, error: Array, sums: Array) -> bool:
    for step in range(len(sums)):
        sums[step] = _sum_errors(steps.outer, step, steps.throws[step], options, cut, error) if residual[step] else 0
        if sums[step] == UNKNOWN:
            return False
    return True


@compiled
def _raise_errors(steps: Steps, options: Options, cut: Array, residual: Array, outer: Array, error: Array) -> int:
    """Make each error at least its residual plus the mean error one move on. Return how many had to rise."""
    raised = 0
    for step in steps.order:
        if residual[step]:
            inner = _sum_errors(steps.inner, step, steps.throws[step], options, cut, error)
            if inner == UNKNOWN:
                return UNKNOWN
            needed = residual[step] + (inner + outer[step] + steps.total[step] - 1) // steps.total[step]
            if error[steps.low + step] < needed:
                error[steps.low + step] = min(needed + needed // 64, LARGEST_ERROR)  # a little slack saves many passes
                raised += 1
    return raised


@inlined
def _claimed(claims: Claims, step: int, lane: int) -> int:
    premium: int = claims.premium[claims.start[step] + min(lane, claims.width[step] - 1)]
    return premium


@inlined
def _option_of(run: int, policy: Policy, options: Options, decision: int) -> int:
    """The option that a run takes: -1 to stop, and -2 if the decision has no such option."""
    runs, found = policy.runs, -1 if policy.runs.label[run] == STOP else -2
    for option in range(options.first[decision], options.first[decision + 1]):
        same = options.step[option] == runs.step[run] and options.rise[option] == runs.rise[run]
        if same and options.label[option] == runs.label[run]:
            found = signed(option)
    return found


@compiled
def _compare(
    options: Options, floor: Array, real: Array, claims: Claims, error: Array, policy: Policy, last_score: int
) -> tuple[int, int, list[tuple[int, int, int, int, int, int]]]:
    """Count the proved decisions, find a wrong one (or -1), and list the close calls, after a first row of zeros.

    A close call is: the decision, its lane, then the step and lane of the choice and of the rival, -1 for stopping.
    Only a decision's `real` lanes count. Its last stands for all those above; no row changes from `last_score` on.
    """
    proved, calls = 0, [(0, 0, 0, 0, 0, 0)]
    for decision in range(len(floor)):
        first, end = signed(options.first[decision]), signed(options.first[decision + 1])
        run = signed(policy.first[0, decision])
        last_run, lanes = run + policy.length[0, decision], 0
        for option in range(first, end):
            cut = claims.cut[options.step[option]]
            lanes = max(lanes, last_score + 1 - floor[decision] if cut == NEVER else cut + 1)
        for one in range(run, last_run):  # the policy too must have stopped changing
            if policy.runs.end[one] != FOREVER:
                lanes = max(lanes, policy.runs.end[one] + 1)
        for lane in range(min(lanes, real[decision])):
            while run < last_run and policy.runs.end[run] <= lane:
                run += 1
            picked = _option_of(run, policy, options, decision) if run < last_run else -1
            taken, at, worth, doubt = -1, 0, 0, 0
            if picked >= 0:
                taken, at = signed(options.step[picked]), lane + options.rise[picked]
                worth, doubt = _claimed(claims, taken, at), error[taken]
            if picked < -1 or (picked >= 0 and at >= claims.cut[taken]):
                return proved, decision, calls
            before = len(calls)
            for other in range(first - 1, end):  # stopping, then each option
                rival, rival_at, lead, overlap = -1, 0, worth, doubt
                if other >= first:
                    rival, rival_at = signed(options.step[other]), lane + options.rise[other]
                    lead, overlap = lead - _claimed(claims, rival, rival_at), overlap + error[rival]
                if (other if other >= first else -1) == picked or (rival >= 0 and rival_at >= claims.cut[rival]):
                    continue
                if lead < -overlap:
                    return proved, decision, calls
                if lead <= overlap:
                    calls.append((decision, lane, taken, at, rival, rival_at))
            proved += len(calls) == before
        if run < last_run and first == end:
            return proved, decision, calls
    return proved, -1, calls
