"""Which cells of a stage's matrices need be solved at all."""

import numpy as np

from zdice.numeric.arrays import Array
from zdice.numeric.compiled import compiled, unsigned
from zdice.turn.bellman import ROW, Rows
from zdice.turn.states import States
from zdice.turn.throws import Throws


@compiled
def columns_that_may_pay(throws: Throws, ceilings: Array, payoff: Array, bust: float, columns: int) -> int:
    """Past these, every hand loses by one more throw, even if all that follows is worth `ceilings[stage, brains]`."""
    for brains in range(columns - 1, -1, -1):
        for hand in range(len(throws.risk)):
            premium = throws.risk[hand] * (bust - payoff[brains])
            for result in throws.results[throws.first[hand] : throws.first[hand + 1]]:
                premium += result["chance"] * (ceilings[result["stage"], brains + result["brains"]] - payoff[brains])
            if premium > 0:
                return brains + 1
    return 0


@compiled
def raise_ceiling(ceiling: Array, premiums: Array, payoff: Array) -> int:
    """Make `ceiling[brains]` as high as any state is worth. Returns how many columns have any premium above 0."""
    peaks, used = np.zeros(premiums.shape[1]), 0
    for state in range(unsigned(len(premiums))):
        for brains in range(unsigned(len(peaks))):
            peaks[brains] = max(peaks[brains], premiums[state, brains])
    for brains in range(len(peaks)):
        if peaks[brains] > 0:
            ceiling[brains], used = max(ceiling[brains], payoff[brains] + peaks[brains]), brains + 1
    return used


def rows_of(states: States, low: Array, high: Array) -> Rows:
    """The states that need any columns, given each pile's."""
    rows, batches = np.empty(len(states.pile), ROW), np.zeros_like(states.batches)
    _list_rows(rows, batches, states, low, high)
    return Rows(rows[: batches[-1]], batches, states.hand[states.batches[:-1]])


@compiled
def _list_rows(rows: Array, batches: Array, states: States, low: Array, high: Array) -> None:
    count = 0
    for batch in range(1, len(batches)):
        for state in range(states.batches[batch - 1], states.batches[batch]):
            pile, row = states.pile[state], rows[count]
            row["state"], row["pile"], row["low"], row["high"] = state, pile, low[pile], high[pile]
            count += low[pile] < high[pile]
        batches[batch] = count
