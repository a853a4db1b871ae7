"""A policy: the option taken at every decision, as runs of lanes that share a choice."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from zdice.mdp import EQUAL, FOREVER, STOP
from zdice.mdp.arrays import Array, extend, starts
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


def always_stop(decisions: int, chances: Sequence[float] = (1.0,)) -> Policy:
    """A policy to `adopt` choices into."""
    shape = len(chances), decisions
    runs = Runs(*(np.empty(0, kind) for kind in ("u4", "u1", "u4", "u1")))
    return Policy(np.zeros(shape, np.uint32), np.zeros(shape, np.uint16), runs, np.array(chances, float))


def adopt(policy: Policy, stage: Stage, choices: Choices, coins: int = 0) -> None:
    first = starts(choices.length)[:-1] + len(policy.runs.end)
    policy.first[coins, stage.nodes] = np.where(choices.length > 0, first, 0)
    policy.length[coins, stage.nodes] = choices.length
    for column, more in zip(policy.runs, choices.runs, strict=True):
        extend(column, more)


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
    return _as_choices(options, len(payoff), lambda out: _choose(options, floor, low, own, later, payoff, out))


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
    option = out.option[:count]
    label = np.where(option < 0, np.uint8(STOP), options.label[option])
    return Choices(out.length, Runs(out.end[:count].copy(), label, options.step[option], options.rise[option]))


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


@inlined
def _challenge(
    rows: Rows, step: int, rise: int, option: int, stakes: Array, score: int, best: Array, picks: Array
) -> int:
    """Pick an option in the lanes where it beats the `best` so far. Return how many lanes that can be."""
    lanes = max(min(signed(rows.live[u(step)]) - rise, len(stakes) - score), 0)
    at, last = u(rows.start[u(step)] + rise), u(rows.start[u(step)] + rows.width[u(step)] - 1)
    for lane in range(u(lanes)):
        premium = rows.premium[min(at + lane, last)]
        # It must be better by more than rounding could make it. Slim chances are compared by their ratio.
        wins = premium > best[lane] + EQUAL * min(stakes[u(score) + lane] + best[lane], 1.0)
        best[lane], picks[lane] = premium if wins else best[lane], option if wins else picks[lane]
    return lanes


@compiled
def _choose(options: Options, floor: Array, low: int, own: Rows, later: Rows, payoff: Array, out: _Picked) -> int:
    length, ends, picked, picks = out
    best, count = np.zeros(len(payoff)), 0
    for decision in range(len(floor)):
        lanes, score = 0, signed(floor[decision])
        for option in range(options.first[decision], options.first[decision + 1]):
            step, rise = signed(options.step[option]), signed(options.rise[option])
            if 0 <= step - low < len(own.live):
                lanes = max(lanes, _challenge(own, step - low, rise, option, payoff, score, best, picks))
            else:
                lanes = max(lanes, _challenge(later, step, rise, option, payoff, score, best, picks))
        endless = lanes == len(payoff) - score
        before, count = count, _write_runs(picks, lanes, endless, ends, picked, count)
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
