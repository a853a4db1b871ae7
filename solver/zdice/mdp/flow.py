"""Following a policy forward: where the probability goes, in floating point.

Probability, or *mass*, is moved a stage at a time. It goes round the edges that stay in the stage until none is left,
and then all that has passed each throw is sent along the edges that leave. The stages of a wave go round at the same
time, but leave one after another, so that the sums are the same on every run.
"""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.mdp import STOP
from zdice.mdp.arrays import Array, aligned, starts
from zdice.mdp.compiled import compiled, signed, u
from zdice.mdp.course import ByLane, Course
from zdice.mdp.exits import exits_of
from zdice.mdp.graph import HEADROOM, Graph, Stage
from zdice.mdp.lanes import AT_ONCE, rounded_up
from zdice.mdp.layout import Layout
from zdice.mdp.policy import Policy, horizons_of
from zdice.mdp.push import Pool, leave, push
from zdice.mdp.rows import check_size
from zdice.mdp.settle import window_for
from zdice.mdp.sweep import MOST_SWEEPS
from zdice.mdp.threads import in_parallel

__all__ = ["ByLane", "Flow", "follow"]

NEGLIGIBLE = 1e-19  # mass this small at one step is taken to stop there
DRAINED = 1e4  # times as much: a push that moves no more in any lane is the last
SPENT = 1e-15  # with less than this still in play, the rest of the opening is not played


class Flow(NamedTuple):
    scores: Array  # the chance to stop with each score
    bust: float
    cut_short: float  # how much of `scores` was negligible mass, which might have gone on
    visits: ByLane  # the mean number of visits to each decision and lane that was watched


class _Drained(NamedTuple):
    """A stage whose mass has gone round, but has yet to leave."""

    layout: Layout
    pools: list[Pool]
    stopped: Array


def follow(
    graph: Graph,
    policy: Policy,
    below: int,
    *,
    opening: Iterable[Policy] = (),
    origin: tuple[int, int] | None = None,
    watched: Array | None = None,
    negligible: float = NEGLIGIBLE,
) -> Flow:
    """Play `policy`, but stop at any score not `below` a limit.

    The `opening` policies are played first, for one throw each. Play begins at the start, or with the step and lane of
    an `origin`. `watched` gives the number of lanes in which to count the visits to each of the first decisions; only
    those under the lasting policy count.
    """
    step, lane = origin or (graph.start, 0)
    widths, busy = np.zeros(graph.step_count, np.int32), np.zeros(graph.step_count, bool)
    widths[step], busy[step] = lane + 1, True
    scores, ends, waiting = np.zeros(below + lane + HEADROOM), np.zeros(2), None

    def course_of(followed: Policy, lasting: bool, visits: ByLane) -> Course:
        _measure(followed, graph.floor, below, widths)
        onward = _by_lane(widths)
        here = onward if lasting else _by_lane(widths) if waiting is None else waiting
        if waiting is None:
            here.amount[here.start[step] + lane] = 1.0
        elif lasting:
            _move(waiting, here)
        return Course(graph.floor, followed, lasting, below, negligible, here, onward, busy, visits)

    for first in opening:
        course = course_of(first, False, _by_lane(np.zeros(0), np.float32))
        waiting, ends = course.onward, ends + _spread(graph, course, scores)
        if waiting.amount.sum() < SPENT:
            break
    course = course_of(policy, True, _by_lane(np.zeros(0) if watched is None else watched, np.float32))
    bust, cut_short = (ends + _spread(graph, course, scores)).tolist()
    return Flow(scores, bust, cut_short, course.visits)


def _by_lane(widths: Array, kind: type = float) -> ByLane:
    start = starts(widths)
    check_size(size := int(start[-1]))
    return ByLane(start, np.zeros(size + AT_ONCE, kind)[:size])


def _spread(graph: Graph, course: Course, scores: Array) -> tuple[float, float]:
    """Move the waiting mass on, and add what stops to `scores`. Return how much went bust, and was cut short."""
    bust = cut_short = 0.0
    horizons, by_lane = _horizons(graph, course), np.zeros((len(scores) - AT_ONCE, AT_ONCE))
    for wave in graph.waves:
        stages = [stage for stage in wave if course.busy[stage.nodes].any()]
        for layout, pools, stopped in in_parallel(
            partial(_drain, graph, course, by_lane.size), stages, not graph.is_small
        ):
            for pool in pools:
                by_tier = np.zeros((len(layout.after), len(layout.total), pool.lanes))
                leave(layout, exits_of(layout, horizons, pool.base), course, pool, by_tier.ravel(), stopped)
                bust += float(by_tier.sum(axis=(0, 2)) @ layout.busts)
                cut_short += float(pool.cut_short.sum())
            by_lane += stopped.reshape(by_lane.shape)  # a stage at a time, so that rounding loses no tiny amount
    for lane in range(AT_ONCE):
        scores[lane:][: len(by_lane)] += by_lane[:, lane]
    return bust, cut_short


def _drain(graph: Graph, course: Course, room: int, stage: Stage) -> _Drained:
    layout, stopped, pools = graph.layout(stage), np.zeros(room), []
    widths = np.diff(course.waiting.start[stage.low : stage.high + 1])
    widest, busy = int(widths.max()), course.busy[stage.nodes]
    lanes = rounded_up(min(max(widest, 1), window_for(stage.size)))
    stride = rounded_up(lanes + layout.most_rise)
    tables = np.zeros(len(layout.total) * lanes), aligned(stage.size * stride)
    for base in range(0, widest, lanes):
        if base or not course.lasting:
            np.greater(widths, base, out=busy)
        pool = Pool(
            base, lanes, stride, *tables, aligned(stage.size * lanes), np.zeros(stage.size, bool), np.zeros(AT_ONCE)
        )
        if all(push(layout, course, pool, stopped) > DRAINED * course.negligible for _ in range(MOST_SWEEPS)):
            raise InputError(f"turns last too long to follow in {MOST_SWEEPS:,} sweeps; these dice are too safe")
        pools.append(pool)
    busy[:] = not course.lasting  # if it is not, the next throw begins here too
    return _Drained(layout, pools, stopped)


def _horizons(graph: Graph, course: Course) -> Array:
    """By block, a score from which its decisions all stop, and are not watched."""
    horizons = np.minimum(horizons_of(course.policy, graph, range(len(graph.first_nodes) - 1)), course.below)
    if count := len(watched := np.diff(course.visits.start)):
        scores = np.where(watched, watched + graph.floor[:count], 0)
        until = np.maximum.reduceat(scores, graph.first_nodes[graph.first_nodes < count])
        horizons[: len(until)] = np.maximum(horizons[: len(until)], until)
    return horizons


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
