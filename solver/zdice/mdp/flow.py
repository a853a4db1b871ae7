"""Following a policy forward: where the probability goes, in floating point.

Probability, or *mass*, is moved a stage at a time. It goes round the stage's inner edges until none is left, and then
all that has passed each throw is sent along the outer edges at once.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.mdp import STOP
from zdice.mdp.arrays import Array, aligned, starts
from zdice.mdp.compiled import compiled, signed, u
from zdice.mdp.graph import HEADROOM, Graph, Layout
from zdice.mdp.lanes import AT_ONCE, rounded_up
from zdice.mdp.policy import Policy
from zdice.mdp.push import ByLane, Course, Pool, drain
from zdice.mdp.rows import check_size
from zdice.mdp.settle import window_for
from zdice.mdp.sweep import MOST_SWEEPS
from zdice.mdp.threads import in_parallel

__all__ = ["ByLane", "Flow", "follow"]

SPENT = 1e-15  # with less than this still in play, the rest of the opening is not played


class Flow(NamedTuple):
    scores: Array  # the chance to stop with each score
    bust: float
    visits: ByLane  # the mean number of visits to each decision and lane that was watched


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
    waiting = ByLane(np.where(np.arange(graph.step_count + 1, dtype=np.int32) > step, lane + 1, 0), _zeros(lane + 1))
    waiting.amount[lane] = 1.0
    scores, bust = np.zeros(below + lane + HEADROOM), 0.0

    def course_of(followed: Policy, lasting: bool, visits: ByLane) -> Course:
        widths = np.diff(waiting.start)
        _measure(followed, graph.floor, below, widths)
        onward = _by_lane(widths)
        if lasting:
            _move(waiting, onward)
        return Course(graph.floor, followed, lasting, below, onward if lasting else waiting, onward, visits)

    for first in opening:
        course = course_of(first, False, _by_lane(np.zeros(0), np.float32))
        waiting, bust = course.onward, bust + _spread(graph, course, scores)
        if waiting.amount.sum() < SPENT:
            break
    course = course_of(policy, True, _by_lane(np.zeros(0) if watched is None else watched, np.float32))
    return Flow(scores, bust + _spread(graph, course, scores), course.visits)


def _zeros(size: int, kind: type = float) -> Array:
    return np.zeros(size + AT_ONCE, kind)[:size]


def _by_lane(widths: Array, kind: type = float) -> ByLane:
    start = starts(widths)
    check_size(int(start[-1]))
    return ByLane(start, _zeros(start[-1], kind))


def _spread(graph: Graph, course: Course, scores: Array) -> float:
    """Move the waiting mass on, and add what stops to `scores`. Return how much went bust."""
    (start, waiting), busts, scratch = course.waiting, np.zeros(AT_ONCE), _Scratch()
    by_lane = np.zeros((len(scores) - AT_ONCE, AT_ONCE))
    stages = [stage for stage in reversed(graph.in_order()) if stage.has_steps and start[stage.high] > start[stage.low]]
    for stage, layout in zip(stages, in_parallel(graph.layout, stages, not graph.is_small), strict=True):
        if not waiting[start[stage.low] : start[stage.high]].any():
            continue
        widths = start[stage.low + 1 : stage.high + 1] - start[stage.nodes]
        stopped = np.zeros(by_lane.shape)  # a stage at a time, so that rounding loses no tiny amount
        widest = int(widths.max())
        lanes = rounded_up(min(widest, window_for(stage.size)))
        for base in range(0, widest, lanes):
            if not drain(layout, course, scratch.pool(layout, base, lanes, widths > base), stopped.ravel(), busts):
                raise InputError(f"turns last too long to follow in {MOST_SWEEPS:,} sweeps; these dice are too safe")
        by_lane += stopped
    for lane in range(AT_ONCE):
        scores[lane:][: len(by_lane)] += by_lane[:, lane]
    return float(busts.sum())


class _Scratch:
    """Room for one pool after another. Each leaves it empty."""

    def __init__(self) -> None:
        self._room = aligned(0)

    def pool(self, layout: Layout, base: int, lanes: int, busy_steps: Array) -> Pool:
        nodes, stride = len(busy_steps), rounded_up(lanes + layout.most_rise)
        if len(self._room) < (size := nodes * (2 * lanes + stride)):
            self._room = aligned(size)
        room, steps, busy = self._room, nodes * lanes, np.zeros(3 * nodes, bool)
        busy[:nodes] = busy_steps
        return Pool(base, lanes, stride, room[:steps], room[steps : 2 * steps], room[2 * steps : size], busy)


@compiled
def _measure(policy: Policy, floor: Array, below: int, widths: Array) -> None:
    """Widen each step's row to the lanes that the policy can send mass to."""
    end, label, taken, rise = policy.runs
    for coins in range(len(policy.chance)):
        for decision in range(u(len(floor))):
            for nth in range(u(policy.length[coins, decision])):
                run = policy.first[coins, decision] + nth
                lanes = min(signed(end[run]), below - signed(floor[decision]))
                if label[run] != STOP and lanes > 0:
                    widths[taken[run]] = max(widths[taken[run]], lanes + rise[run])


@compiled
def _move(source: ByLane, wider: ByLane) -> None:
    for step in range(u(len(source.start) - 1)):
        for lane in range(source.start[step + u(1)] - source.start[step]):
            wider.amount[wider.start[step] + lane] = source.amount[source.start[step] + lane]
