"""The updates that one sweep of a stage makes, listed in order, so that each sweep need only do the arithmetic.

The rows of the stage's steps and decisions lie in one array of values. A step's update is a weighted sum of other
rows. A decision's row starts as the best of its options in later stages; its update, which comes just before the row is
first needed, raises it to an option in this stage.
"""

from typing import NamedTuple

import numpy as np

from zdice.mdp.arrays import Array
from zdice.mdp.compiled import compiled, inlined, signed, u
from zdice.mdp.graph import Options, Steps
from zdice.mdp.rows import Rows, check_size

NARROW = 6  # lanes. A row this short reads the same number of lanes from each of its terms, so those are padded
NONE = (1 << 32) - 1

UPDATE = np.dtype(
    [
        ("at", "u4"),  # the row that it updates
        ("width", "u4"),
        ("terms_end", "u4"),  # its terms begin where the last update's end
        ("fixed", "u4"),  # where a throw's fixed part is, or NONE
        ("used_from", "u4"),  # the first lane that is read earlier in the sweep; or else the width
        ("total", "u2"),  # of a step's weights; 0 for a decision
        ("again", "u2"),  # the weight with which a throw leads straight back to itself
        ("endless", "?"),  # whether a decision's option keeps its last lane for ever
    ],
    align=True,
)
TERM = np.dtype([("at", "u4"), ("lanes", "u4"), ("weight", "f8")])


class Agenda(NamedTuple):
    updates: Array
    terms: Array


class Window(NamedTuple):
    """The lanes being solved, from `base` on. Arrays are by step, counted from the stage's first."""

    base: int
    at: Array  # where its row is among the values
    width: Array
    updated: Array  # how many of the row's lanes are to be solved; the rest are given
    endless: Array
    fixed_at: Array


class _Decisions(NamedTuple):
    """Where the decisions' rows are among the values."""

    at: Array
    width: Array


def set_out(steps: Steps, options: Options, window: Window, later: Rows) -> tuple[Agenda, Array]:
    """The agenda, and the values that it works on, which begin with the steps' rows."""
    decisions = _Decisions(*np.zeros((2, len(window.at)), np.uint32))
    check_size(
        size := _place_decisions(steps, options, later, window, decisions, int(window.width.sum(dtype=np.int64)))
    )
    values, room = np.zeros(size), len(window.at) + len(options.step)
    agenda = Agenda(np.empty(room, UPDATE), np.empty(len(steps.inner.target) + len(options.step), TERM))
    scratch = np.zeros(len(window.at), bool), window.updated.copy()
    count = _list_updates(steps, options, later, window, decisions, scratch, values, agenda)
    return agenda._replace(updates=agenda.updates[:count]), values


@compiled
def widen_for_draws(steps: Steps, widths: Array) -> None:
    """Make each step's row as wide as those of the draws that lead to it."""
    first, target, _, _ = steps.inner
    for step in range(len(widths)):  # a draw leads to a higher node
        if widths[step] and not steps.throws[step]:
            for edge in range(first[step], first[step + 1]):
                widths[u(target[edge] - steps.low)] = max(widths[u(target[edge] - steps.low)], widths[step])


@compiled
def _place_decisions(
    steps: Steps, options: Options, later: Rows, window: Window, decisions: _Decisions, size: int
) -> int:
    """A decision's row needs no more lanes than are read, nor, but for padding, more than its options have."""
    first, target, rise, _ = steps.inner
    read, padded = decisions.width, decisions.at
    for step in range(len(read)):
        width = window.updated[step]
        for edge in range(first[step], first[step + 1] if width and steps.throws[step] else 0):
            node = u(target[edge] - steps.low)
            read[node] = max(read[node], width + rise[edge])
            padded[node] = max(padded[node], min(width, NARROW) + rise[edge])
    for node in range(len(read)):
        lanes = signed(padded[node])
        for option in range(options.first[node], options.first[node + 1] if read[node] > lanes else 0):
            own = signed(options.step[option]) - steps.low
            if not 0 <= own < len(read):
                lanes = max(lanes, signed(later.live[options.step[option]]) - options.rise[option] - window.base)
            elif window.endless[own]:
                lanes = max(lanes, signed(read[node]))
            else:
                lanes = max(lanes, signed(window.width[own]) - options.rise[option])
        decisions.at[node], decisions.width[node] = size, min(lanes, signed(read[node]))
        size += decisions.width[node]
    return size


@inlined
def _start_from(values: Array, own: int, width: int, later: Rows, step: int, rise: int) -> None:
    """Raise a decision's row to the premiums of an option in a later stage."""
    lanes = min(signed(later.live[step]) - rise, width)
    if lanes > 0:
        stored, at = max(min(signed(later.width[step]) - rise, lanes), 0), u(later.start[step] + rise)
        for lane in range(u(stored)):
            values[u(own) + lane] = max(values[u(own) + lane], later.premium[at + lane])
        for lane in range(u(stored), u(lanes)):  # past the row of an endless step
            values[u(own) + lane] = max(values[u(own) + lane], later.premium[later.start[step] + later.width[step] - 1])


@compiled
def _list_updates(
    steps: Steps,
    options: Options,
    later: Rows,
    window: Window,
    decisions: _Decisions,
    scratch: tuple[Array, Array],
    values: Array,
    agenda: Agenda,
) -> int:
    """Return the number of updates."""
    (first, target, rise, weight), (updates, terms), (listed, used_from) = steps.inner, agenda, scratch
    (base, step_at, step_width, updated, endless, fixed_at), (decision_at, decision_width) = window, decisions
    count = term = 0
    for place in range(len(steps.order)):
        step = u(steps.order[place])
        width, again, throws = signed(updated[step]), 0, steps.throws[step]
        if not width:
            continue
        repeats = options.first[step + u(1)] == options.first[step] + 1  # is its decision's one option this very step?
        repeats = repeats and options.step[options.first[step]] == steps.low + signed(step)

        # First, the decisions that it is the first to need.
        for edge in range(first[step], first[step + u(1)] if throws else 0):
            node = u(target[edge] - steps.low)
            if listed[node] or (node == step and repeats and not rise[edge]):
                continue
            listed[node], own, lanes = True, decision_at[node], signed(decision_width[node])
            for option in range(options.first[node], options.first[node + u(1)]):
                taken, up = signed(options.step[option]) - steps.low, signed(options.rise[option])
                if not 0 <= taken < len(listed):
                    _start_from(values, own, lanes, later, options.step[option], base + up)
                    continue
                up = min(up, step_width[taken] - 1) if endless[taken] else up
                if up < step_width[taken]:
                    used_from[taken] = min(used_from[taken], up)
                    terms[term].at, terms[term].lanes = step_at[taken] + up, min(step_width[taken] - up, lanes)
                    update, count, term = updates[count], count + 1, term + 1
                    update.at, update.width, update.terms_end = own, lanes, term
                    update.total, update.endless = 0, endless[taken]

        # Then the step itself.
        for edge in range(first[step], first[step + u(1)]):
            node = u(target[edge] - steps.low)
            if throws and node == step and repeats and not rise[edge]:
                again += weight[edge]
                continue
            terms[term].at = decision_at[node] + rise[edge] if throws else step_at[node]
            terms[term].lanes = min(decision_width[node] - rise[edge], width) if throws else width
            terms[term].weight, term = weight[edge], term + 1
        update, count = updates[count], count + 1
        update.at, update.width, update.terms_end, update.used_from = step_at[step], width, term, used_from[step]
        update.total, update.again, update.fixed = steps.total[step], again, fixed_at[step] if throws else NONE
    return count
