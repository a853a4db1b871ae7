"""Following a policy forward: where the probability goes, in floating point."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.mdp.compiled import compiled, u
from zdice.mdp.graph import RISE, SHIFT, Array, Decisions, Graph, Steps
from zdice.mdp.iterate import HEADROOM, MOST_SWEEPS, MOST_VALUES
from zdice.mdp.policy import STOP, Policy, starts

NEGLIGIBLE = 1e-19  # probability this small at one step is taken to stop there
DRAINED = 1e-15  # a sweep of a stage that moves no more than this is the last


class Flow(NamedTuple):
    scores: Array  # the chance to stop with each score
    bust: float
    visits: Array  # if asked for, the mean number of visits to each lane of the policy


def follow(
    graph: Graph, policy: Policy, below: int, *, opening: Iterable[Policy] | None = None, visits: bool = False
) -> Flow:
    """Play `policy`, whose decisions have lanes only for scores `below` a limit.

    The `opening` policies, if any, are played first, for one throw each.
    """
    widths = np.zeros(len(graph.order), np.int64)
    if opening:
        widths = np.maximum(below - graph.steps.floor.astype(np.int64), 0)
    else:
        widths[graph.start] = 1
        _widen(graph.order, graph.steps, graph.decisions, policy.start, widths)
    start = starts(widths)
    if start[-1] > MOST_VALUES:
        raise InputError(f"following this strategy needs {start[-1]:,} values, and the limit is {MOST_VALUES:,}")
    mass, waiting = np.zeros(start[-1]), np.zeros(len(widths), bool)
    mass[start[graph.start]], waiting[graph.start] = 1.0, True
    scores, seen = np.zeros(below + HEADROOM), np.zeros(policy.start[-1] if visits else 0, np.float32)
    given = (graph.order, graph.steps, graph.decisions, start)
    bust = 0.0
    for first in opening or ():
        later, later_waiting = np.zeros_like(mass), np.zeros_like(waiting)
        bust += _push(0, len(widths), *given, first, mass, waiting, later, later_waiting, False, scores, seen[:0])[0]
        mass, waiting = later, later_waiting
        if mass.sum() < DRAINED:
            break
    for low, high in reversed(graph.spans):
        for _ in range(MOST_SWEEPS):
            lost, moved = _push(low, high, *given, policy, mass, waiting, mass, waiting, True, scores, seen)
            bust += lost
            if moved < DRAINED:
                break
        else:
            raise InputError(f"turns last too long to follow in {MOST_SWEEPS:,} sweeps; these dice are too safe")
    return Flow(scores, bust, seen)


@compiled
def _widen(order: Array, steps: Steps, decisions: Decisions, rows: Array, widths: Array) -> None:
    for decision in range(len(rows) - 1):
        width = rows[decision + 1] - rows[decision]
        if width:
            for option in range(decisions.first[decision], decisions.first[decision + 1]):
                link = decisions.link[option]
                widths[link >> SHIFT] = max(widths[link >> SHIFT], width + (link & RISE))
    for step in order[::-1]:
        if widths[step] and not steps.throws[step]:
            for edge in range(steps.first[step], steps.first[step + 1]):
                widths[steps.link[edge] >> SHIFT] = max(widths[steps.link[edge] >> SHIFT], widths[step])


@compiled
def _push(
    low: int,
    high: int,
    order: Array,
    steps: Steps,
    decisions: Decisions,
    start: Array,
    policy: Policy,
    mass: Array,
    waiting: Array,
    later: Array,
    later_waiting: Array,
    lasting: bool,
    scores: Array,
    visits: Array,
) -> tuple[float, float]:
    """Move on the `mass` at each step. What passes a decision goes to `later`, which is `mass` itself if `lasting`.

    Return how much went bust, and how much moved.
    """
    first, link, weight, total, throws, step_floor = steps
    option_first, option_link, floor = decisions
    rows, choice, chance = policy
    here, stopped = np.empty(len(scores)), np.zeros(len(scores))
    bust = moved = 0.0
    for place in range(high - 1, low - 1, -1):
        step = u(order[place])
        if not waiting[step]:
            continue
        waiting[step] = False
        own, least, most, held, part = u(start[step]), u(len(here)), u(0), 0.0, 1 / total[step]
        for k in range(u(start[step + u(1)]) - own):
            here[k] = mass[own + k] * part
            if mass[own + k] > NEGLIGIBLE:
                least, most, held = min(least, k), k + u(1), held + here[k]
            else:
                stopped[u(step_floor[step]) + k] += mass[own + k]
                here[k] = 0.0
            mass[own + k] = 0.0
        if most == 0:
            continue
        loop = u(len(link))
        for edge in range(u(first[step]), u(first[step + u(1)]) if lasting and throws[step] else u(0)):
            only = option_first[step]
            if (
                link[edge] == step << SHIFT
                and option_first[step + u(1)] == only + 1
                and option_link[only] == link[edge]
            ):
                loop, held = edge, 0.0  # it can come straight back: count all its returns now
                for k in range(least, most):
                    back = 0.0
                    for coins in range(len(chance) if u(rows[step]) + k < u(rows[step + u(1)]) else 0):
                        back += chance[coins] * (choice[coins, u(rows[step]) + k] != STOP)
                    here[k] /= 1 - back * weight[edge] / total[step]
                    held += here[k]
        moved += held * total[step]
        busts = float(total[step])
        for edge in range(u(first[step]), u(first[step + u(1)])):
            target, rise, ways = u(link[edge] >> SHIFT), u(link[edge] & RISE), float(weight[edge])
            busts -= ways
            if not throws[step]:
                waiting[target], row = True, u(start[target])
                for k in range(least, most):
                    mass[row + k] += ways * here[k]
                continue
            row, end, score = u(rows[target]) + rise, u(rows[target + u(1)]), u(floor[target]) + rise
            listed = max(min(max(end, row) - row, most), least)
            for k in range(listed, most):
                stopped[score + k] += ways * here[k]
            if len(visits):
                for k in range(least, listed):
                    visits[row + k] += ways * here[k]
            for coins in range(len(chance) if listed > least else 0):
                share, begin = ways * chance[coins], least
                while begin < listed:  # a run of lanes with one choice at a time
                    picked, end = choice[coins, row + begin], begin + u(1)
                    while end < listed and choice[coins, row + end] == picked:
                        end += u(1)
                    if picked == STOP:
                        for k in range(begin, end):
                            stopped[score + k] += share * here[k]
                    elif edge != loop:
                        onward = option_link[u(option_first[target]) + u(picked)]
                        later_waiting[u(onward >> SHIFT)], at = (
                            True,
                            u(start[u(onward >> SHIFT)]) + u(onward & RISE) + rise,
                        )
                        for k in range(begin, end):
                            later[at + k] += share * here[k]
                    begin = end
        bust += busts * held
    for k in range(u(len(scores))):
        scores[k] += stopped[k]
    return bust, moved
