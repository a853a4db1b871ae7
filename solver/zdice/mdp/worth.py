"""What the decisions of the solved stages are worth.

That is the premium of whatever the policy takes there, which is several hops through memory away. But most decisions
only ever take one option, or stop. So each has a *shortcut* to the row of the first option that it takes.
"""

from typing import NamedTuple

import numpy as np

from zdice.mdp import FOREVER, STOP
from zdice.mdp.arrays import Array
from zdice.mdp.compiled import compiled, inlined, signed, u
from zdice.mdp.lanes import Lanes, each, first_of, larger, load_until
from zdice.mdp.policy import Choices, Policy
from zdice.mdp.rows import Rows, premiums

SHORTCUT = np.dtype([("start", "u4"), ("width", "u1")])
PARTIAL = 128  # added to a shortcut's width if the decision may go on past it


class Later(NamedTuple):
    """The stages that have been solved."""

    rows: Rows
    policy: Policy
    shortcuts: Array  # by decision
    horizons: Array  # by block: a score from which all its decisions stop


@inlined
def worth_of(later: Later, decision: int, lane: int, lanes: int) -> Lanes:
    """A decision's premiums from a lane on. Only the first so many `lanes` of them are sure to be right."""
    start, width = signed(later.shortcuts[decision].start), signed(later.shortcuts[decision].width)
    if width < PARTIAL or lane + lanes <= width - PARTIAL:
        return larger(load_until(later.rows.premium, start + lane, start + width % PARTIAL, False), each(0.0))
    first, (end, label, taken, rise) = later.policy.first[0, decision], later.policy.runs
    worth, begin = each(0.0), 0
    for run in range(u(first), u(first + later.policy.length[0, decision])):
        if label[run] != STOP and lane < end[run]:
            offer = first_of(end[run] - lane, premiums(later.rows, taken[run], lane + rise[run]), each(0.0))
            worth = first_of(begin - lane, worth, offer)
        begin = signed(end[run])
    return worth


@compiled
def make_shortcuts(choices: Choices, rows: Rows, shortcuts: Array) -> None:
    """For the decisions of one stage."""
    first, length, (end, label, taken, rise) = choices
    for decision in range(u(len(shortcuts))):
        runs, option, width = range(u(first[decision]), u(first[decision] + length[decision])), -1, 0
        for run in runs:
            if label[run] != STOP:
                if 0 <= option != label[run] or rows.live[taken[run]] == FOREVER:
                    break
                option, width = signed(label[run]), min(signed(end[run]), PARTIAL - 1)
                shortcuts[decision].start = rows.start[taken[run]] + rise[run]
        if length[decision]:
            shortcuts[decision].width = width + PARTIAL * (width < end[first[decision] + length[decision] - 1])
