"""Bellman's equation, as the loops that solve one stage.

Values are held as *premiums*: how much more going on is worth than stopping. A stage has two matrices of them,
`rolling[state, brains]` and `deciding[state, brains]`. Past a matrix's last column, the player stops.

    deciding = the largest of 0 and each option's rolling                  `decide`
    rolling  = the mean of rolling after each draw, if the hand is short   `_draw`
             = what a throw gains if the player then stops,                `throw_and_stop`
               plus the mean of deciding after it, if the hand is full     `throw_and_go_on`
"""

from typing import NamedTuple

import numpy as np

from zdice.numeric.arrays import Array
from zdice.numeric.compiled import compiled, inlined, signed, unsigned
from zdice.turn.states import NOWHERE, States
from zdice.turn.throws import Throws

ROW = np.dtype([("state", "u4"), ("pile", "u4"), ("low", "i4"), ("high", "i4")], align=True)
"""A state to be solved, and the columns that it needs: from `low` up to `high`."""


class Rows(NamedTuple):
    """Those of a stage, in order, and in the same batches as its states."""

    every: Array
    batches: Array  # where each begins, and where the last ends
    hand: Array  # [batch]


class Deciding(NamedTuple):
    premiums: Array  # [state, brains]
    ends: Array  # [state]: from this column on its premiums are 0, and need not be read


@inlined
def _decide(deciding: Deciding, rolling: Array, rows: Array, leads_to: Array) -> bool:
    changed = False
    for row in rows:
        state, option = row["state"], leads_to[row["state"]]
        if option != NOWHERE:
            for brains in range(unsigned(row["low"]), unsigned(min(row["high"], rolling.shape[1]))):
                if rolling[unsigned(option), brains] > deciding.premiums[state, brains]:  # Bellman's equation
                    deciding.premiums[state, brains] = rolling[unsigned(option), brains]
                    deciding.ends[state], changed = max(deciding.ends[state], int(brains) + 1), True
    return changed


@compiled
def decide(deciding: Deciding, rolling: Array, rows: Array, leads_to: Array) -> bool:
    """Take an option wherever it beats the best so far, and return if any does. `rolling` is of where it leads."""
    return _decide(deciding, rolling, rows, leads_to)


@inlined
def _draw(rolling: Array, rows: Array, hand: int, states: States) -> None:
    """One more die, each kind as likely as there are dice of it in the cup."""
    for row in rows:
        state, pile, columns = row["state"], row["pile"], range(unsigned(row["low"]), unsigned(row["high"]))
        for brains in columns:
            rolling[state, brains] = 0.0
        for kind in range(states.free.shape[1]):
            dice = states.free[hand, kind] - states.spent[pile, kind]
            if dice > 0:
                chance, after = dice / states.cup[state], unsigned(states.number[states.drawn[hand, kind], pile])
                for brains in columns:
                    rolling[state, brains] += chance * rolling[after, brains]


@compiled
def throw_and_stop(rolling: Array, rows: Rows, throws: Throws, payoff: Array, bust: float) -> None:
    """What each throw adds to the payoff, if the player then stops."""
    chance_of = np.zeros(256)  # by gain, a loss counting from the end
    for batch in range(len(rows.hand)):
        hand = rows.hand[batch]
        results = throws.results[throws.first[hand] : throws.first[hand + 1]]
        for row in rows.every[rows.batches[batch] : rows.batches[batch + 1]]:
            state, least, most = row["state"], 0, 0
            for result in results:
                gain = signed(throws.gain[unsigned(result["landing"]), row["pile"]])
                chance_of[gain] += result["chance"]
                least, most = min(least, gain), max(most, gain)
            for brains in range(unsigned(row["low"]), unsigned(row["high"])):
                rolling[state, brains] = throws.risk[hand] * (bust - payoff[brains])
            for gain in range(least, most + 1):
                chance, chance_of[gain], low = chance_of[gain], 0.0, max(row["low"], -gain)
                here, there = unsigned(low), unsigned(low + gain)
                for n in range(unsigned(max(row["high"] - low, 0) if chance else 0)):
                    rolling[state, here + n] += chance * (payoff[there + n] - payoff[here + n])


@inlined
def _add_result(rolling: Array, deciding: Deciding, rows: Array, result: Array, throws: Throws, number: Array) -> None:
    gains, next_piles, next_states = (
        throws.gain[result["landing"]],
        throws.next_pile[result["landing"]],
        number[result["feet"]],
    )
    chance, (premiums, ends) = result["chance"], deciding
    for row in rows:
        gain, after = signed(gains[row["pile"]]), unsigned(next_states[unsigned(next_piles[row["pile"]])])
        low, high = max(row["low"], -gain), min(row["high"], ends[after] - gain)
        if low < high:
            state, here, there = row["state"], unsigned(low), unsigned(low + gain)
            for n in range(unsigned(high - low)):
                rolling[state, here + n] += chance * premiums[after, there + n]


@compiled
def throw_and_go_on(rolling: Array, deciding: Deciding, rows: Rows, throws: Throws, number: Array) -> None:
    """Add what going on is worth after these throws. `deciding` and `number` are of the stage that they lead to."""
    for batch in range(len(rows.hand)):
        hand, these = rows.hand[batch], rows.every[rows.batches[batch] : rows.batches[batch + 1]]
        for result in throws.results[throws.first[hand] : throws.first[hand + 1]]:
            _add_result(rolling, deciding, these, result, throws, number)


@inlined
def _add_three_feet(rolling: Array, deciding: Deciding, rows: Array, chance: float, leads_to: Array) -> None:
    """The last result of a hand. If it is worth throwing at all, it is thrown until something else comes up."""
    for row in rows:
        state = row["state"]
        for brains in range(unsigned(row["low"]), unsigned(row["high"])):
            if leads_to[state] != state:  # a refill comes first
                rolling[state, brains] += chance * deciding.premiums[state, brains]
            elif rolling[state, brains] > 0:
                rolling[state, brains] /= 1 - chance


@compiled
def sweep(
    rolling: Array, deciding: Deciding, leaving: Array, rows: Rows, states: States, throws: Throws, leads_to: Array
) -> bool:
    """One pass over the moves that stay in a stage. Returns whether any decision's premium rose.

    `leaving` is the rest of each throw's premium, and `leads_to` is the option that stays in the stage.
    """
    changed = False
    for batch in range(len(rows.hand)):
        hand, these = rows.hand[batch], rows.every[rows.batches[batch] : rows.batches[batch + 1]]
        if states.is_full[hand]:
            changed |= _decide(deciding, rolling, these, leads_to)  # on the bus, a throw can leave two feet again
            for row in these:
                for brains in range(unsigned(row["low"]), unsigned(row["high"])):
                    rolling[row["state"], brains] = leaving[row["state"], brains]
            for result in throws.results[throws.first[hand] : throws.first[hand + 1]]:
                if result["again"]:
                    _add_three_feet(rolling, deciding, these, result["chance"], leads_to)
                else:
                    _add_result(rolling, deciding, these, result, throws, states.number)
        else:
            _draw(rolling, these, hand, states)
        changed |= _decide(deciding, rolling, these, leads_to)
    return changed
