"""The loops that move probability, or *mass*, forward through one stage: Bellman's loops, run the other way."""

from typing import NamedTuple

import numpy as np

from zdice.numeric.arrays import Array, starts
from zdice.numeric.compiled import compiled, inlined, signed, unsigned
from zdice.turn.options import STOP
from zdice.turn.states import NOWHERE, States
from zdice.turn.throws import Throws


class Mass(NamedTuple):
    """A state has mass only for brains from `low` up to `high`, and that is at `amounts[start[state] + brains]`."""

    amounts: Array
    start: Array  # [state], like the next two
    low: Array
    high: Array
    columns: int  # there is room for so many brain counts
    beyond: Array  # [brains]: the mass past those, in any state. It stops there

    def matrix(self) -> Array:
        """By state and brains. It must not have been packed."""
        return self.amounts.reshape(len(self.start), self.columns)

    def packed(self) -> "Mass":
        """A copy to be read only, with no room between its states' mass."""
        start = starts(np.maximum(self.high - self.low, 0))
        copy = Mass(np.zeros(start[-1]), start[:-1] - self.low, self.low, self.high, self.columns, self.beyond)
        add(copy, self)
        return copy


def no_mass(states: int, columns: int, scores: int = 0) -> Mass:
    low, high = np.full(states, columns, np.int32), np.zeros(states, np.int32)
    return Mass(np.zeros(states * columns), np.arange(states) * columns, low, high, int(columns), np.zeros(scores))


class Choice(NamedTuple):
    """One of a player's choices in a stage."""

    choice: int
    leads_to: Array  # [state]
    choices: Array  # [fall of the coins, state, brains]; past the last column it is 0, which is to stop
    coins: Array  # the chance of each fall


class Moving(NamedTuple):
    """The mass in a stage."""

    deciding: Mass  # that has yet to decide
    rolling: Mass  # that has yet to draw or throw
    going_on: Mass  # where the option that stays in the stage puts it: `rolling` again, or else the next throw's
    decided: Mass  # all that ever has
    thrown: Mass


@inlined
def _trim(mass: Mass, batch: range, negligible: float) -> tuple[bool, float]:
    """Drop what is negligible from the ends of each state's mass. Returns whether any is left, and how much went."""
    amounts, start, low, high, _, _ = mass
    left, dropped = False, 0.0
    for state in batch:
        while low[state] < high[state] and amounts[start[state] + low[state]] <= negligible:
            dropped += amounts[start[state] + low[state]]
            amounts[start[state] + low[state]] = 0.0
            low[state] += 1
        while low[state] < high[state] and amounts[start[state] + high[state] - 1] <= negligible:
            high[state] -= 1
            dropped += amounts[start[state] + high[state]]
            amounts[start[state] + high[state]] = 0.0
        left |= low[state] < high[state]
    return left, dropped


@inlined
def _add(into: Mass, mass: Mass, batch: range) -> None:
    for state in batch:
        low, high = mass.low[state], mass.high[state]
        if low < high:
            here, there = unsigned(mass.start[state] + low), unsigned(into.start[state] + low)
            for n in range(unsigned(high - low)):
                into.amounts[there + n] += mass.amounts[here + n]
            into.low[state], into.high[state] = min(into.low[state], low), max(into.high[state], high)


@compiled
def add(into: Mass, mass: Mass) -> None:
    _add(into, mass, range(unsigned(0), unsigned(len(mass.low))))


@inlined
def _clear(mass: Mass, batch: range) -> None:
    for state in batch:
        for brains in range(mass.low[state], mass.high[state]):
            mass.amounts[unsigned(mass.start[state] + brains)] = 0.0
        mass.low[state], mass.high[state] = mass.columns, 0


@inlined
def _choose(into: Mass, mass: Mass, batch: range, option: Choice) -> None:
    choice, leads_to, choices, coins = option
    for state in batch:
        after, low, high = leads_to[state], signed(mass.low[state]), signed(mass.high[state])
        if after != NOWHERE and low < high:
            here, there, first, end = mass.start[state], into.start[after], high, low
            for fall in range(len(coins)):
                for brains in range(low, high):
                    if (choices[fall, state, unsigned(brains)] if brains < choices.shape[2] else STOP) == choice:
                        into.amounts[unsigned(there + brains)] += coins[fall] * mass.amounts[unsigned(here + brains)]
                        first, end = min(first, brains), max(end, brains + 1)
            if first < end:
                into.low[after], into.high[after] = min(into.low[after], first), max(into.high[after], end)


@compiled
def choose(into: Mass, decided: Mass, option: Choice) -> None:
    """Pass on the share of what was `decided` that takes an option."""
    _choose(into, decided, range(unsigned(0), unsigned(len(decided.low))), option)


@inlined
def _draw(rolling: Mass, batch: range, hand: int, states: States) -> None:
    amounts, start, low, high, _, _ = rolling
    for state in batch:
        pile = states.pile[state]
        for kind in range(states.free.shape[1] if low[state] < high[state] else 0):
            dice = states.free[hand, kind] - states.spent[pile, kind]
            if dice > 0:
                chance, after = dice / states.cup[state], states.number[states.drawn[hand, kind], pile]
                here, there = unsigned(start[state] + low[state]), unsigned(start[after] + low[state])
                for n in range(unsigned(high[state] - low[state])):
                    amounts[there + n] += chance * amounts[here + n]
                low[after], high[after] = min(low[after], low[state]), max(high[after], high[state])


@inlined
def _add_result(
    into: Mass, mass: Mass, batch: range, piles: Array, result: Array, throws: Throws, number: Array
) -> None:
    chance, landing, feet = result["chance"], unsigned(result["landing"]), unsigned(result["feet"])
    for state in batch:
        if mass.low[state] < mass.high[state]:
            gain, here = (
                signed(throws.gain[landing, unsigned(piles[state])]),
                unsigned(mass.start[state] + mass.low[state]),
            )
            low, high = mass.low[state] + gain, mass.high[state] + gain
            inside = max(min(high, into.columns), low)
            for n in range(unsigned(inside - low), unsigned(high - low)):
                into.beyond[unsigned(low) + n] += chance * mass.amounts[here + n]
            if low < inside:
                after = unsigned(number[feet, unsigned(throws.next_pile[landing, unsigned(piles[state])])])
                there = unsigned(into.start[after] + low)
                for n in range(unsigned(inside - low)):
                    into.amounts[there + n] += chance * mass.amounts[here + n]
                into.low[after], into.high[after] = min(into.low[after], low), max(into.high[after], inside)


@compiled
def throw(into: Mass, thrown: Mass, states: States, throws: Throws, number: Array) -> None:
    """Pass on the share of what was `thrown` that has these results. `number` is of the stage that they lead to."""
    for n in range(len(states.batches) - 1):
        batch, hand = (
            range(unsigned(states.batches[n]), unsigned(states.batches[n + 1])),
            states.hand[states.batches[n]],
        )
        for result in throws.results[throws.first[hand] : throws.first[hand + 1]]:
            _add_result(into, thrown, batch, states.pile, result, throws, number)


@inlined
def _repeat(rolling: Mass, batch: range, again: float, option: Choice) -> None:
    """Three feet are thrown again and again, by whoever goes on. Count all those throws at once."""
    choice, _, choices, coins = option
    for state in batch:
        for brains in range(rolling.low[state], min(rolling.high[state], choices.shape[2])):
            going_on = 0.0
            for fall in range(len(coins)):
                going_on += coins[fall] * (choices[fall, state, brains] == choice)
            rolling.amounts[rolling.start[state] + brains] /= 1 - again * going_on


@compiled
def sweep(mass: Moving, states: States, throws: Throws, option: Choice, again: Array, negligible: float) -> float:
    """One pass over the moves that stay in a stage, from the fullest cup to the emptiest. Returns the mass dropped.

    `again[hand]` is its chance to be three feet, if those may be thrown again in this pass.
    """
    (deciding, rolling, going_on, decided, thrown), dropped = mass, 0.0
    for n in range(len(states.batches) - 2, -1, -1):
        first = states.batches[n]
        batch, hand = range(unsigned(first), unsigned(states.batches[n + 1])), states.hand[first]
        _choose(going_on, deciding, batch, option)
        _add(decided, deciding, batch)
        _clear(deciding, batch)
        left, lost = _trim(rolling, batch, negligible)
        dropped += lost
        if left and states.is_full[hand]:
            repeats = again[hand] > 0 and option.leads_to[first] == first
            if repeats:
                _repeat(rolling, batch, again[hand], option)
            for result in throws.results[throws.first[hand] : throws.first[hand + 1]]:
                _add_result(deciding, rolling, batch, states.pile, result, throws, states.number)
            _add(thrown, rolling, batch)
            _clear(rolling, batch)
            if not repeats:  # on the bus, a throw can leave two feet again
                _choose(going_on, deciding, batch, option)
            _add(decided, deciding, batch)
            _clear(deciding, batch)
        else:
            _draw(rolling, batch, hand, states)
            _clear(rolling, batch)
    return dropped
