"""Following a policy forward: where the probability goes, in floating point.

Probability, or *mass*, is moved a stage at a time. It goes round the stage's inner edges until none is left, and then
all that has passed each throw is sent along the outer edges at once.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.mdp import STOP
from zdice.mdp.arrays import Array, starts
from zdice.mdp.compiled import add_lanes, compiled, inlined, signed, u
from zdice.mdp.graph import HEADROOM, Edges, Graph, Stage, Steps
from zdice.mdp.policy import Policy
from zdice.mdp.rows import check_size
from zdice.mdp.settle import MOST_SWEEPS
from zdice.mdp.threads import in_parallel

NEGLIGIBLE = 1e-19  # mass this small at one step is taken to stop there
DRAINED = 1e-15  # a sweep of a stage that moves no more than this is the last


class ByLane(NamedTuple):
    """Node n has an amount for each lane in `amount[start[n]:start[n + 1]]`."""

    start: Array
    amount: Array


class Flow(NamedTuple):
    scores: Array  # the chance to stop with each score
    bust: float
    visits: ByLane  # the mean number of visits to each decision and lane that was watched


class _Pool(NamedTuple):
    """The mass at the steps of one stage, a row for each, counted from its first node."""

    mass: Array  # the rows, end to end
    top: Array  # a step's lanes from here on are empty
    lanes: int  # in a row


class _Outlets(NamedTuple):
    """Where mass goes when it passes a decision."""

    low: int  # it stays in the pool if its option is a step from `low` up to `high`
    high: int
    onward: ByLane  # or else it waits here
    stopped: Array  # by score
    visits: ByLane
    below: int  # with this score, play stops


def follow(
    graph: Graph,
    policy: Policy,
    below: int,
    *,
    opening: Iterable[Policy] = (),
    origin: tuple[int, int] | None = None,
    watched: Array | None = None,
) -> Flow:
    """Play `policy`, but stop at any score not `below` a limit.

    The `opening` policies are played first, for one throw each. Play begins at the start, or with the step and lane of
    an `origin`. `watched` gives the number of lanes in which to count the visits to each of the first decisions; only
    those under the lasting policy count.
    """
    step, lane = origin or (graph.start, 0)
    widths = np.zeros(graph.step_count, np.int32)
    widths[step] = lane + 1
    waiting = _by_lane(widths, float)
    waiting.amount[-1] = 1.0
    scores, bust = np.zeros(below + lane + HEADROOM), 0.0
    for first in opening:
        waiting, lost = _spread(graph, first, below, waiting, scores, _by_lane(np.zeros(0), np.float32), lasting=False)
        bust += lost
        if waiting.amount.sum() < DRAINED:
            break
    visits = _by_lane(np.zeros(0) if watched is None else watched, np.float32)
    return Flow(scores, bust + _spread(graph, policy, below, waiting, scores, visits, lasting=True)[1], visits)


def _by_lane(widths: Array, kind: type) -> ByLane:
    start = starts(widths)
    check_size(int(start[-1]))
    return ByLane(start, np.zeros(start[-1], kind))


def _spread(
    graph: Graph, policy: Policy, below: int, waiting: ByLane, scores: Array, visits: ByLane, *, lasting: bool
) -> tuple[ByLane, float]:
    """Move the `waiting` mass on, to the end or through one throw. Return what waits then, and how much went bust."""
    widths = np.zeros(graph.step_count, np.int32)
    _measure(policy, graph.floor, below, widths)
    onward, bust = _by_lane(widths, float), 0.0
    sources = [waiting, onward] if lasting else [waiting]
    for source in sources:
        np.maximum(widths, np.diff(source.start), out=widths, casting="unsafe")
    lanes = {stage: int(widths[stage.nodes].max(initial=0)) for stage in reversed(graph.in_order())}
    lanes = {stage: width for stage, width in lanes.items() if width}
    scratch = np.zeros((2, max((stage.size * width for stage, width in lanes.items()), default=0)))  # left empty again

    for stage, steps in zip(lanes, in_parallel(graph.steps, list(lanes), not graph.is_small), strict=True):
        pool, passed = (_Pool(mass, np.zeros(stage.size, np.int64), lanes[stage]) for mass in scratch)
        for source in sources:
            _gather(source, stage.low, pool)
        if pool.top.any():
            outlets = _Outlets(stage.low, stage.high if lasting else 0, onward, np.zeros_like(scores), visits, below)
            bust += _drain(graph, stage, steps, policy, pool, passed, outlets)
            scores += outlets.stopped  # added stage by stage, so that tiny amounts are not lost to rounding
    return onward, bust


def _drain(
    graph: Graph, stage: Stage, steps: Steps, policy: Policy, pool: _Pool, passed: _Pool, outlets: _Outlets
) -> float:
    here = np.empty(pool.lanes)
    for _ in range(MOST_SWEEPS):
        if _push(steps, steps.inner, graph.floor, policy, pool, passed, outlets, here)[0] < DRAINED:
            pool.mass[: stage.size * pool.lanes].reshape(stage.size, -1)[pool.top > 0] = 0.0
            return _push(steps, steps.outer, graph.floor, policy, passed, pool._replace(lanes=0), outlets, here)[1]
    raise InputError(f"turns last too long to follow in {MOST_SWEEPS:,} sweeps; these dice are too safe")


@compiled
def _measure(policy: Policy, floor: Array, below: int, widths: Array) -> None:
    """The lanes of each step that the policy can send mass to."""
    runs = policy.runs
    for coins in range(len(policy.chance)):
        for decision in range(len(floor)):
            for nth in range(policy.length[coins, decision]):
                run = policy.first[coins, decision] + nth
                end = min(signed(runs.end[run]), below - signed(floor[decision]))
                if runs.label[run] != STOP and end > 0:
                    widths[runs.step[run]] = max(widths[runs.step[run]], end + runs.rise[run])


@compiled
def _gather(source: ByLane, low: int, pool: _Pool) -> None:
    for step in range(len(pool.top)):
        at, lanes = source.start[low + step], source.start[low + step + 1] - source.start[low + step]
        while lanes and not source.amount[at + lanes - 1]:
            lanes -= 1
        add_lanes(pool.mass, step * pool.lanes, source.amount, at, lanes, 1.0)
        pool.top[step] = max(pool.top[step], lanes)


@inlined
def _pour(pool: _Pool, step: int, begin: int, here: Array, at: int, lanes: int, weight: float) -> None:
    add_lanes(pool.mass, step * pool.lanes + begin, here, at, lanes, weight)
    pool.top[u(step)] = max(pool.top[u(step)], begin + lanes)


@inlined
def _take(pool: _Pool, step: int, held: int, stopped: Array, here: Array) -> tuple[int, int]:
    """Empty a step's row into `here`, and return the span of lanes that hold more than a negligible mass."""
    own, least, most = u(step * pool.lanes), pool.lanes, 0
    for lane in range(pool.top[u(step)]):
        mass, pool.mass[own + u(lane)] = pool.mass[own + u(lane)], 0.0
        if mass > NEGLIGIBLE:
            here[u(lane)], least, most = mass, min(least, lane), lane + 1
        else:
            here[u(lane)] = 0.0
            stopped[u(held + lane)] += mass
    pool.top[u(step)] = 0
    return least, most


@inlined
def _returning(policy: Policy, node: int, lane: int) -> float:
    """The chance that a node's decision takes that node's own step."""
    runs, chance = policy.runs, 0.0
    for coins in range(len(policy.chance)):
        begin = 0
        for run in range(policy.first[coins, node], policy.first[coins, node] + policy.length[coins, node]):
            if begin <= lane < runs.end[run] and runs.label[run] != STOP and runs.step[run] == node:
                chance += 0.0 if runs.rise[run] else policy.chance[coins]
            begin = signed(runs.end[run])
    return chance


@compiled
def _push(
    steps: Steps, edges: Edges, floor: Array, policy: Policy, pool: _Pool, passed: _Pool, out: _Outlets, here: Array
) -> tuple[float, float]:
    """Move a pool's mass once along the inner or the outer edges. Return how much was thrown, and how much went bust.

    What is thrown is also added to `passed`, if that has any rows.
    """
    (first, target, rise, weight), runs, (low, high, onward, stopped, visits, below) = edges, policy.runs, out
    thrown = bust = 0.0
    for place in range(len(steps.order) - 1, -1, -1):
        step = steps.order[place] if passed.lanes else place
        if not pool.top[u(step)]:
            continue
        node, total = steps.low + step, float(steps.total[u(step)])
        least, most = _take(pool, step, signed(floor[u(node)]), stopped, here)
        own_edges = range(first[u(step)], first[u(step + 1)] if most else 0)
        if not steps.throws[u(step)]:
            for edge in own_edges:
                _pour(pool, target[edge] - steps.low, least, here, least, most - least, weight[edge] / total)
            continue

        for edge in own_edges:
            if target[edge] == node and not rise[edge] and low < high:  # count at once all that will come straight back
                for lane in range(least, min(most, below - floor[node])):
                    here[lane] /= 1 - _returning(policy, node, lane) * weight[edge] / total
        if passed.lanes and most:
            _pour(passed, step, least, here, least, most - least, 1.0)
        for lane in range(least, most):
            thrown, bust = thrown + here[u(lane)], bust + steps.risk[u(step)] * here[u(lane)]

        for edge in own_edges:
            decision, up, chance = target[edge], signed(rise[edge]), weight[edge] / total
            score = floor[decision] + up
            if decision + 1 < len(visits.start):
                at = visits.start[decision] + up
                add_lanes(
                    visits.amount, at + least, here, least, min(most, visits.start[decision + 1] - at) - least, chance
                )
            for coins in range(len(policy.chance)):
                share, begin = chance * policy.chance[coins], least
                for nth in range(policy.length[coins, decision]):
                    run = u(policy.first[coins, decision] + nth)
                    end = min(signed(runs.end[run]) - up, most, below - score)
                    if end <= begin:
                        continue
                    taken, lane = signed(runs.step[run]), begin + up + runs.rise[run]
                    if runs.label[run] == STOP:
                        add_lanes(stopped, score + begin, here, begin, end - begin, share)
                    elif not low <= taken < high:
                        add_lanes(onward.amount, onward.start[u(taken)] + lane, here, begin, end - begin, share)
                    elif taken != node or lane != begin:  # a straight return has been counted already
                        _pour(pool, taken - low, lane, here, begin, end - begin, share)
                    begin = end
                add_lanes(stopped, score + begin, here, begin, most - begin, share)
    return thrown, bust
