"""A policy: the option taken at every decision, as runs of lanes that share a choice."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import NamedTuple

import numpy as np

from zdice.mdp import EQUAL, FOREVER, STOP
from zdice.mdp.arrays import Array, Growing
from zdice.mdp.compiled import compiled, inlined, signed, u
from zdice.mdp.graph import Graph, Options, Stage
from zdice.mdp.lanes import AT_ONCE, each, equal_until, if_above, load, store
from zdice.mdp.rows import Rows, premiums


class Runs(NamedTuple):
    """A run begins in the lane where its decision's last run ended, or in lane 0."""

    end: Array  # a lane, or FOREVER
    label: Array  # of the option, or STOP
    step: Array
    rise: Array


_KINDS = "u4", "u1", "u4", "u1"  # of the fields of `Runs`


class Policy(NamedTuple):
    """Decision d has `length[c, d]` runs from `first[c, d]`, and stops in any lane past them.

    There is a row c for each way that the player's coins can fall at a decision, and `chance` says how likely each is.
    """

    first: Array
    length: Array
    runs: Runs
    chance: Array


class Choices(NamedTuple):
    """The runs of one stage's decisions, in order."""

    first: Array
    length: Array
    runs: Runs


class PolicySoFar:
    """A policy gathered a stage at a time, from any thread. It stops wherever it has not been told otherwise."""

    def __init__(self, decisions: int, chances: Sequence[float] = (1.0,)) -> None:
        shape = len(chances), decisions
        self._first, self._length, self._chance = np.zeros(shape, "u4"), np.zeros(shape, "u2"), np.array(chances, float)
        self._runs = [Growing(kind, 2 * decisions) for kind in _KINDS]
        self._adding = Lock()

    @property
    def policy(self) -> Policy:
        return Policy(self._first, self._length, Runs(*(column.array for column in self._runs)), self._chance)

    def add(self, stage: Stage, choices: Choices, coins: int = 0) -> None:
        if len(choices.runs.end):
            with self._adding:
                begin = len(self._runs[0].array)
                for column, more in zip(self._runs, choices.runs, strict=True):
                    column.extend(len(more))[:] = more
            np.add(choices.first, begin, out=self._first[coins, stage.nodes])
            self._length[coins, stage.nodes] = choices.length


def in_node_order(policy: Policy) -> Policy:
    """The same policy, which tosses no coins, laid out the same however threads happened to finish."""
    ordered = policy._replace(first=np.zeros_like(policy.first), runs=Runs(*map(np.empty_like, policy.runs)))
    _copy_runs(policy, ordered)
    return ordered


def horizons_of(policy: Policy, graph: Graph, blocks: range) -> Array:
    """For each of these blocks, a score from which all its decisions stop; FOREVER or more if there is none."""
    horizons = np.zeros(len(blocks), np.int64)
    _find_horizons(
        policy.first, policy.length, policy.runs.end, graph.floor, graph.first_nodes[blocks.start :], horizons
    )
    return horizons


def best_choices(options: Options, floor: Array, most: Array, rows: Rows, payoff: Array) -> Choices:
    """The best option of each decision of a stage: the one place where a best action is picked.

    Past the `most` lanes that it is decided in, it stops. `payoff` must be longer than any row by the headroom.
    """
    picks = np.zeros(len(payoff) + 2 * AT_ONCE)
    return _as_choices(options, lambda out: _choose(options, floor, most, rows, payoff, picks, out))


def wished_choices(options: Options, floor: Array, wishes: Array) -> Choices:
    """From a label wished for at each decision and score, the last column standing for all higher scores.

    A decision that lacks the option wished for takes its first.
    """
    wishes = np.broadcast_to(wishes, (len(floor), wishes.shape[1]))
    return _as_choices(options, lambda out: _wish(options, floor, wishes, out))


def _as_choices(options: Options, pick: Callable[[Choices], int]) -> Choices:
    """`pick` writes as many runs as there is room for, and counts them all."""
    decisions = len(options.first) - 1
    room, count = 0, 2 * decisions
    while count > room:
        room = count
        runs = Runs(*(np.empty(room + 1, kind) for kind in _KINDS))  # the last takes any that are not to be kept
        out = Choices(np.zeros(decisions, "u4"), np.zeros(decisions, "u2"), runs)
        count = pick(out)
    return out._replace(runs=Runs(*(column[:count] for column in out.runs)))


@inlined
def _write_run(options: Options, pick: int, end: int, runs: Runs, count: int) -> None:
    """An option, or -1 to stop, as the run after the `count` so far."""
    at, option = u(min(count, len(runs.end) - 1)), u(max(pick, 0))
    runs.end[at], runs.label[at] = end, STOP if pick < 0 else options.label[option]
    runs.step[at], runs.rise[at] = options.step[option], options.rise[option]


@inlined
def _write_runs(options: Options, picks: Array, lanes: int, endless: bool, runs: Runs, count: int) -> int:
    """Write a pick for each lane as runs. Return the new count."""
    lane = 0
    while lane < lanes:
        pick, same = picks[u(lane)], AT_ONCE
        while same == AT_ONCE and lane < lanes:
            same = equal_until(load(picks, lane), each(pick))
            lane += same
        _write_run(options, signed(pick), lane if lane < lanes else FOREVER if endless else lanes, runs, count)
        count += pick >= 0 or lane < lanes  # it stops past its last run in any case
    return count


@compiled
def _choose(options: Options, floor: Array, most: Array, rows: Rows, payoff: Array, picks: Array, out: Choices) -> int:
    (first, steps, rises, _), live, one, count = options, rows.live, each(1.0), 0
    for decision in range(u(len(floor))):
        own, lanes = range(u(first[decision]), u(first[decision + u(1)])), 0
        for option in own:
            lanes = max(lanes, signed(live[steps[option]]) - rises[option])
        lanes = min(lanes, most[decision])
        if not lanes:
            continue
        score = signed(floor[decision])
        room = len(payoff) - AT_ONCE - score
        for lane in range(0, min(lanes, room), AT_ONCE):
            best, picked, held = each(0.0), each(-1.0), load(payoff, score + lane)
            for option in own:
                if lane + rises[option] < live[steps[option]]:
                    offer, worth = premiums(rows, steps[option], lane + rises[option]), held + best
                    # It must be better by more than rounding could make it. Slim chances are compared by their ratio.
                    bar = best + each(EQUAL) * if_above(worth, one, one, worth)
                    best, picked = if_above(offer, bar, offer, best), if_above(offer, bar, each(option), picked)
            store(picks, lane, picked)
        before, count = count, _write_runs(options, picks, min(lanes, room), lanes >= room, out.runs, count)
        out.first[decision], out.length[decision] = before, count - before
    return count


@compiled
def _wish(options: Options, floor: Array, wishes: Array, out: Choices) -> int:
    count, last = 0, wishes.shape[1] - 1
    for decision in range(u(len(floor))):
        begin, end, before = signed(options.first[decision]), signed(options.first[decision + u(1)]), count
        score = min(signed(floor[decision]), last)
        while score <= last and end > begin:
            wish, pick = wishes[decision, u(score)], begin
            for option in range(begin + 1, end):
                pick = option if options.label[u(option)] == wish else pick
            while score <= last and wishes[decision, u(score)] == wish:
                score += 1
            until = score - floor[decision] if score <= last else FOREVER
            _write_run(options, -1 if wish == STOP else pick, until, out.runs, count)
            count += wish != STOP or score <= last  # it stops past its last run in any case
        out.first[decision], out.length[decision] = before, count - before
    return count


@compiled
def _copy_runs(source: Policy, target: Policy) -> None:
    (end, label, step, rise), runs, at = source.runs, target.runs, 0
    for decision in range(source.first.shape[1]):
        first, length = signed(source.first[0, decision]), signed(source.length[0, decision])
        target.first[0, decision] = at if length else 0
        for run in range(first, first + length):
            runs.end[at], runs.label[at], runs.step[at], runs.rise[at] = end[run], label[run], step[run], rise[run]
            at += 1


@compiled
def _find_horizons(first: Array, length: Array, end: Array, floor: Array, first_nodes: Array, horizons: Array) -> None:
    for coins in range(len(first)):
        for block in range(len(horizons)):
            horizon = horizons[block]
            for decision in range(u(first_nodes[block]), u(first_nodes[block + 1])):
                if length[coins, decision]:
                    horizon = max(
                        horizon, end[u(first[coins, decision] + length[coins, decision] - 1)] + floor[decision]
                    )
            horizons[block] = horizon
