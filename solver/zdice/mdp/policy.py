"""A policy: the option taken at every decision, as runs of lanes that share a choice."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from zdice.mdp import EQUAL, FOREVER, STOP
from zdice.mdp.arrays import Array, Growing, ranges, starts
from zdice.mdp.compiled import compiled, inlined, signed, u
from zdice.mdp.graph import Options, Stage
from zdice.mdp.rows import Rows


class Runs(NamedTuple):
    """A run begins in the lane where its decision's last run ended, or in lane 0."""

    end: Array  # a lane, or FOREVER
    label: Array  # of the option, or STOP
    step: Array
    rise: Array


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

    length: Array
    runs: Runs


class PolicySoFar:
    """A policy gathered a stage at a time. It stops wherever it has not been told otherwise."""

    def __init__(self, decisions: int, chances: Sequence[float] = (1.0,)) -> None:
        shape = len(chances), decisions
        self._first, self._length, self._chance = np.zeros(shape, "u4"), np.zeros(shape, "u2"), np.array(chances, float)
        self._runs = [Growing(kind, 2 * decisions) for kind in ("u4", "u1", "u4", "u1")]

    @property
    def policy(self) -> Policy:
        return Policy(self._first, self._length, Runs(*(column.array for column in self._runs)), self._chance)

    def add(self, stage: Stage, choices: Choices, coins: int = 0) -> None:
        if len(choices.runs.end):
            begin = len(self._runs[0].array)
            for column, more in zip(self._runs, choices.runs, strict=True):
                column.extend(len(more))[:] = more
            self._first[coins, stage.nodes] = starts(choices.length)[:-1] + begin
            self._length[coins, stage.nodes] = choices.length


def in_node_order(policy: Policy) -> Policy:
    """The same policy, which tosses no coins, laid out the same however threads happened to finish."""
    going = np.flatnonzero(policy.length[0])
    first, lengths = np.zeros_like(policy.first), policy.length[0, going]
    first[0, going], runs = starts(lengths)[:-1], ranges(policy.first[0, going], lengths)
    return policy._replace(first=first, runs=Runs(*(column[runs] for column in policy.runs)))


def horizon_of(policy: Policy, stage: Stage, floor: Array) -> int:
    """A score from which every decision of a stage stops; FOREVER or more if there is none."""
    going = stage.low + np.flatnonzero(policy.length[0, stage.nodes])
    last_runs = policy.first[0, going] + policy.length[0, going] - 1
    return int((policy.runs.end[last_runs] + floor[going]).max(initial=0))


def best_choices(options: Options, floor: Array, low: int, own: Rows, later: Rows, payoff: Array) -> Choices:
    """The best option of each decision of a stage: the one place where a best action is picked.

    `own` holds the rows of the stage's own steps, counted from `low`, and `later` those of the stages that follow.
    `payoff` must be longer than any row.
    """
    best = np.zeros(len(payoff))
    return _as_choices(options, len(payoff), lambda out: _choose(options, floor, low, own, later, payoff, best, out))


def wished_choices(options: Options, floor: Array, wishes: Array) -> Choices:
    """From a label wished for at each decision and score, the last column standing for all higher scores.

    A decision that lacks the option wished for takes its first.
    """
    wishes = np.broadcast_to(wishes, (len(floor), wishes.shape[1]))
    return _as_choices(options, wishes.shape[1], lambda out: _wish(options, floor, wishes, out))


class _Picked(NamedTuple):
    length: Array  # by decision
    end: Array  # by run, as is the next
    option: Array  # or -1, to stop
    by_lane: Array  # scratch for one decision's options


def _as_choices(options: Options, lanes: int, pick: Callable[[_Picked], int]) -> Choices:
    """`pick` writes as many runs as there is room for, and says how many there are."""
    decisions = len(options.first) - 1
    room, count = 0, 2 * decisions
    while count > room:
        room = count
        out = _Picked(np.zeros(decisions, "u2"), np.empty(room, "u4"), np.empty(room, "i4"), np.full(lanes, -1, "i4"))
        count = pick(out)
    option = out.option[:count].astype(np.intp)
    label = options.label[option]
    label[option < 0] = STOP
    return Choices(out.length, Runs(out.end[:count], label, options.step[option], options.rise[option]))


@inlined
def _write_runs(picks: Array, lanes: int, endless: bool, ends: Array, picked: Array, count: int) -> int:
    """Write an option for each lane (-1 to stop) as runs, after the `count` so far. Return the new count."""
    for lane in range(lanes):
        last = lane == lanes - 1
        if picks[u(lane)] != (-1 if last else picks[u(lane + 1)]):
            at = u(min(count, len(ends) - 1))
            ends[at], picked[at] = FOREVER if last and endless else lane + 1, picks[u(lane)]
            count += 1
    return count


@compiled
def _choose(
    options: Options, floor: Array, low: int, own: Rows, later: Rows, payoff: Array, best: Array, out: _Picked
) -> int:
    """`best` is zeroed scratch, as long as the payoff."""
    (length, ends, picked, picks), (first, steps, rises, _) = out, options
    (own_start, own_width, own_live, own_premium), (start, width, live, premium) = own, later
    count = 0
    for decision in range(len(floor)):
        lanes, score = 0, signed(floor[decision])
        for option in range(first[decision], first[decision + 1]):
            step, rise = signed(steps[option]), signed(rises[option])
            inside = 0 <= step - low < len(own_live)
            reach = min(signed(own_live[u(step - low)] if inside else live[u(step)]) - rise, len(payoff) - score)
            if reach <= 0:
                continue
            at = u(own_start[u(step - low)] if inside else start[u(step)])
            last = at + u((own_width[u(step - low)] if inside else width[u(step)]) - 1)  # it holds for ever, if need be
            for lane in range(u(reach)):
                place = min(at + u(rise) + lane, last)
                offer = own_premium[place] if inside else premium[place]
                # It must be better by more than rounding could make it. Slim chances are compared by their ratio.
                if offer > best[lane] + EQUAL * min(payoff[u(score) + lane] + best[lane], 1.0):
                    best[lane], picks[lane] = offer, option
            lanes = max(lanes, reach)
        before, count = count, _write_runs(picks, lanes, lanes == len(payoff) - score, ends, picked, count)
        length[decision] = count - before
        for lane in range(u(lanes)):
            best[lane], picks[lane] = 0.0, -1
    return count


@compiled
def _wish(options: Options, floor: Array, wishes: Array, out: _Picked) -> int:
    length, ends, picked, picks = out
    count, columns = 0, wishes.shape[1]
    for decision in range(len(floor)):
        begin, end = signed(options.first[decision]), signed(options.first[decision + 1])
        lanes = max(columns - floor[decision], 1) if end > begin else 0
        for lane in range(lanes):
            wish = wishes[decision, min(floor[decision] + lane, columns - 1)]
            picks[lane] = -1 if wish == STOP else begin
            for option in range(begin + 1, end):
                if options.label[option] == wish:
                    picks[lane] = option
        before, count = count, _write_runs(picks, lanes, True, ends, picked, count)
        length[decision] = count - before
    return count
