"""Probability, or *mass*, on its way through a graph, and what a policy does with it at a decision."""

from typing import NamedTuple

from zdice.mdp import STOP
from zdice.mdp.arrays import Array
from zdice.mdp.compiled import inlined, signed, u
from zdice.mdp.lanes import AT_ONCE, Lanes, above_until, add, add_roughly, each, first_of, prefetch
from zdice.mdp.policy import Policy

NO_STEP = -1
SOON = 8  # nodes. Mass soon comes to those that follow, and much time would go in waiting for their memory
FAINT = 1e-7  # mass


class ByLane(NamedTuple):
    """Node n has an amount for each lane in `amount[start[n]:start[n + 1]]`. A few may be spare, and stay 0."""

    start: Array
    amount: Array


class Twins(NamedTuple):
    """By step: a step, and a rise in the lane, from which a policy plays just the same.

    Mass that is unwatched or `FAINT` is sent there instead, so that it gathers at fewer steps. That changes no score's
    chance, but the visits that it goes on to make are counted as its twin's.
    """

    step: Array
    rise: Array


class Course(NamedTuple):
    """How mass is to move."""

    floor: Array  # of every node
    policy: Policy
    lasting: bool  # if not, the policy is followed for one throw only
    below: int  # with this score, play stops
    negligible: float  # mass this small at one step is taken to stop there
    base: int  # the lane that the rows of the next two begin with
    waiting: ByLane  # the mass at each step
    onward: ByLane  # where mass goes to wait at the step that the policy takes: the same, if it is lasting
    busy: Array  # by step: whether mass may have come to it, or to its decision
    visits: ByLane  # to the decisions that are watched
    watched_below: int  # a score
    twins: Twins  # empty, if there are none


@inlined
def _wait(course: Course, step: int, lane: int, mass: Lanes) -> None:
    if above_until(mass, each(0.0)):
        start, amount = course.onward
        lane -= course.base
        add(amount, start[step] + lane, mass)
        prefetch(start, step + 2 * SOON)
        prefetch(amount, start[min(step + SOON, len(start) - 1)] + lane)
        course.busy[step] = True


@inlined
def decide(course: Course, decision: int, lane: int, mass: Lanes, counted: int, stopped: Array) -> None:
    """Send mass on from a decision, but for any that takes the step `counted`.

    `stopped` has a row of `AT_ONCE` lanes for each score that the first lane may have.
    """
    first_runs, lengths, (end, label, taken, rise), chances = course.policy
    (watched, visits), (twin, twin_rise), none = course.visits, course.twins, each(0.0)
    score, stopping = signed(course.floor[decision]) + lane, none
    if score < course.watched_below and decision + u(1) < u(len(watched)):
        at = watched[decision] + lane
        if at < watched[decision + u(1)]:
            room = min(course.watched_below - score, watched[decision + u(1)] - at)
            add_roughly(visits, at, first_of(room, mass, none))
            prefetch(watched, decision + 2 * SOON)
            prefetch(visits, watched[min(signed(decision) + SOON, len(watched) - 1)] + lane)
    for coins in range(u(len(chances))):
        rest, first = mass * each(chances[coins]), first_runs[coins, decision]
        prefetch(first_runs[coins], decision + 2 * SOON)
        prefetch(end, first + 2 * SOON)
        prefetch(taken, first + 2 * SOON)
        for run in range(u(first), u(first + lengths[coins, decision])):
            within, step = min(end[run] - lane, course.below - score), taken[run]
            part, rest = first_of(within, rest, none), first_of(within, none, rest)
            if label[run] == STOP:
                stopping += part
            elif step != counted or rise[run]:
                seen = AT_ONCE  # the lanes that go to the step itself, and not to its twin
                if len(twin):
                    seen = course.watched_below - score if above_until(part, each(FAINT)) else 0
                _wait(course, step, lane + rise[run], first_of(seen, part, none))
                if seen < AT_ONCE:
                    _wait(course, twin[step], lane + rise[run] + twin_rise[step], first_of(seen, none, part))
        stopping += rest
    add(stopped, score * AT_ONCE, stopping)


@inlined
def repeating(course: Course, step: int, lane: int) -> Lanes:
    """The chance that a decision takes its own step, with no rise."""
    first_runs, lengths, (end, label, taken, rise), chances = course.policy
    chance = none = each(0.0)
    for coins in range(u(len(chances) if course.lasting else 0)):
        rest, first = each(chances[coins]), first_runs[coins, step]
        for run in range(u(first), u(first + lengths[coins, step])):
            within = min(end[run], course.below - course.floor[step]) - lane
            if taken[run] == step and label[run] != STOP and not rise[run]:
                chance += first_of(within, rest, none)
            rest = first_of(within, none, rest)
    return chance
