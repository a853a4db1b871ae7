"""Following a policy forward: where the probability goes, in floating point.

Probability, or *mass*, is moved a stage at a time. It goes round the edges that stay in the stage until none is left,
and then all that has passed each throw is sent along the edges that leave. The stages of a wave go round at the same
time, but leave one after another, so that the sums are the same on every run.

No edge lowers the lane. So a large graph is gone through once for each *span* of lanes, and needs room for only one.
"""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.mdp import FOREVER, STOP
from zdice.mdp.arrays import Array, aligned, starts
from zdice.mdp.compiled import compiled, signed, u
from zdice.mdp.course import ByLane, Course, Twins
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

NEGLIGIBLE = 1e-19  # mass this small at one step is taken to stop there; in a large graph, a hundred times as much
DRAINED = 1e4  # times as much: a push that moves no more in any lane is the last
SPENT = 1e-15  # with less than this still in play, the rest of the opening is not played
SPAN = 32  # lanes; a multiple of any window
NO_TWINS = Twins(np.zeros(0, np.uint32), np.zeros(0, np.uint8))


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
    negligible: float | None = None,
    twins: Twins = NO_TWINS,
) -> Flow:
    """Play `policy`, but stop at any score not `below` a limit.

    The `opening` policies are played first, for one throw each. Play begins at the start, or with the step and lane of
    an `origin`. `watched` gives the number of lanes in which to count the visits to each of the first decisions.
    Only those under the lasting policy count.
    """
    step, lane = origin or (graph.start, 0)
    negligible = negligible or (NEGLIGIBLE if graph.is_small else 100 * NEGLIGIBLE)
    widths, busy = np.zeros(graph.step_count, np.int32), np.zeros(graph.step_count, bool)
    widths[step], busy[step] = lane + 1, True
    waiting, scores, ends = _by_lane(graph, widths), np.zeros(below + lane + HEADROOM), np.zeros(2)
    waiting.amount[waiting.start[step] + lane] = 1.0
    unwatched = ByLane(np.zeros(1, np.int32), np.zeros(0, np.float32))
    visits = unwatched if watched is None else _by_lane(graph, watched, np.float32)
    watched_below = 0 if watched is None else int((watched + graph.floor[: len(watched)])[watched > 0].max(initial=0))

    most_gain, span = int(graph.outline.gain.max(initial=0)), FOREVER if graph.is_small else SPAN

    def course_of(followed: Policy, lasting: bool, lanes: int) -> Course:
        """For mass that comes to decisions in no more than so many lanes."""
        _measure(followed, graph.floor, below, lanes, twins, watched_below, widths)
        onward = _by_lane(graph, widths)
        if lasting:
            _move(waiting, onward)
        masses = (onward, onward, busy, visits) if lasting else (waiting, onward, busy, unwatched)
        return Course(graph.floor, followed, lasting, below, negligible, 0, *masses, watched_below, twins)

    for throws, first in enumerate(opening, 1):
        course = course_of(first, False, int(graph.floor[step]) + lane + throws * most_gain + 1)
        waiting, ends = course.onward, ends + _spread(graph, course, FOREVER, scores)
        del course, first  # they are large
        if waiting.amount.sum() < SPENT:
            break
    course = course_of(policy, True, span + most_gain)
    waiting = course.waiting  # to let go of the old one
    ends += _spread(graph, course, span, scores)
    while widths.max() > span and _shift(waiting, span, busy):
        course = course._replace(base=course.base + span)
        ends += _spread(graph, course, span, scores)
    return Flow(scores, float(ends[0]), float(ends[1]), visits)


def _by_lane(graph: Graph, widths: Array, kind: type = float) -> ByLane:
    """Lanes are written `AT_ONCE` at a time, so each stage ends with as many to spare, to keep threads apart."""
    stages = [stage for stage in graph.stages if stage.has_steps]
    padded = widths.astype(np.int32)
    padded[[stage.high - 1 for stage in stages if widths[stage.nodes].any()]] += AT_ONCE
    start = starts(padded)
    check_size(size := int(start[-1]))  # which also ensures that the starts fit in 32 bits
    return ByLane(start.astype(np.int32), np.zeros(size + AT_ONCE, kind)[:size])


def _spread(graph: Graph, course: Course, span: int, scores: Array) -> tuple[float, float]:
    """Move on the mass in a span, and add what stops to `scores`. Return how much went bust, and was cut short."""
    bust = cut_short = 0.0
    horizons, by_lane = _horizons(graph, course), np.zeros((len(scores) - AT_ONCE, AT_ONCE))
    drain = partial(_drain, graph, course, span, by_lane.size)
    for wave in graph.waves:
        stages = [stage for stage in wave if course.busy[stage.nodes].any()]
        for layout, pools, stopped in in_parallel(drain, stages, not graph.is_small):
            for pool in pools:
                cut_short += float(pool.cut_short.sum())
                for column in range(0, pool.lanes, AT_ONCE):
                    by_tier = np.zeros((len(layout.after), len(layout.total), AT_ONCE))
                    exits = exits_of(layout, horizons, pool.base + column)
                    leave(layout, exits, course, pool, column, by_tier.ravel(), stopped)
                    bust += float(by_tier.sum(axis=(0, 2)) @ layout.busts)
            by_lane += stopped.reshape(by_lane.shape)  # a stage at a time, so that rounding loses no tiny amount
    for lane in range(AT_ONCE):
        scores[lane:][: len(by_lane)] += by_lane[:, lane]
    return bust, cut_short


def _drain(graph: Graph, course: Course, span: int, room: int, stage: Stage) -> _Drained:
    layout, stopped, pools = graph.layout(stage), np.zeros(room), []
    widths = np.diff(course.waiting.start[stage.low : stage.high + 1])
    widest, busy = min(int(widths.max()), span), course.busy[stage.nodes]
    lanes = rounded_up(min(max(widest, 1), window_for(stage.size)))
    stride = rounded_up(lanes + layout.most_rise)
    tables = np.zeros(len(layout.total) * lanes), aligned(stage.size * stride)
    for base in range(0, widest, lanes):
        if base or not course.lasting:
            np.greater(widths, base, out=busy)
        thrown = aligned(stage.size * lanes, np.empty), np.zeros(stage.size, bool)
        pool = Pool(course.base + base, lanes, stride, *tables, *thrown, np.zeros(AT_ONCE))
        if all(push(layout, course, pool, stopped) > DRAINED * course.negligible for _ in range(MOST_SWEEPS)):
            raise InputError(f"turns last too long to follow in {MOST_SWEEPS:,} sweeps; these dice are too safe")
        pools.append(pool)
    busy[:] = not course.lasting  # if it is not, the next throw begins here too
    return _Drained(layout, pools, stopped)


def _horizons(graph: Graph, course: Course) -> Array:
    """By block, a score from which its decisions all stop, and are not watched."""
    horizons = np.minimum(horizons_of(course.policy, graph, range(len(graph.first_nodes) - 1)), course.below)
    if len(start := course.visits.start) > 1:
        watched = np.flatnonzero(np.diff(start[graph.first_nodes[graph.first_nodes < len(start)]]))
        horizons[watched] = np.maximum(horizons[watched], course.watched_below)
    return horizons


@compiled
def _measure(
    policy: Policy, floor: Array, below: int, most: int, twins: Twins, watched_below: int, widths: Array
) -> None:
    """Widen each step's row to the lanes that the policy can send mass to, from the first `most` of its decisions'."""
    end, label, taken, rise = policy.runs
    for coins in range(len(policy.chance)):
        for decision in range(u(len(floor))):
            for nth in range(u(policy.length[coins, decision])):
                run = policy.first[coins, decision] + nth
                step, lanes = taken[run], min(signed(end[run]), below - signed(floor[decision]), most)
                if label[run] == STOP or lanes <= 0:
                    continue
                if len(twins.step):
                    twin = twins.step[step]
                    widths[twin] = max(widths[twin], lanes + rise[run] + twins.rise[step])
                    lanes = min(lanes, watched_below - signed(floor[decision]))
                if lanes > 0:
                    widths[step] = max(widths[step], lanes + rise[run])


@compiled
def _shift(waiting: ByLane, span: int, busy: Array) -> bool:
    """Drop each row's first lanes, which have been drained. Mark the steps that still have mass, and say if any do."""
    (start, amount), left = waiting, False
    for step in range(u(len(busy))):
        busy[step] = False
        for at in range(start[step], start[step + u(1)]):
            if amount[at] and at - span >= start[step]:
                amount[at - span], busy[step], left = amount[at], True, True
            if amount[at]:  # untouched memory costs nothing
                amount[at] = 0.0
    return left


@compiled
def _move(source: ByLane, wider: ByLane) -> None:
    for step in range(u(len(source.start) - 1)):
        for lane in range(source.start[step + u(1)] - source.start[step]):
            if source.amount[source.start[step] + lane]:  # untouched memory costs nothing
                wider.amount[wider.start[step] + lane] = source.amount[source.start[step] + lane]
