"""The loops that move probability, or *mass*, forward through one stage: Bellman's loops, run the other way."""

from typing import NamedTuple

import numpy as np

from zdice.numeric.arrays import Array
from zdice.numeric.compiled import compiled, inlined, signed, unsigned
from zdice.turn.model import STOP
from zdice.turn.states import NOWHERE, States
from zdice.turn.throws import Throws


class Mass(NamedTuple):
    amounts: Array  # [state, brains]
    low: Array  # [state]: it has none outside the columns from `low` up to `high`
    high: Array
    beyond: Array  # [brains]: the mass past the last column, in any state. It stops there


def no_mass(states: int, columns: int, scores: int = 0) -> Mass:
    low, high = np.full(states, columns, np.int32), np.zeros(states, np.int32)
    return Mass(np.zeros((states, columns)), low, high, np.zeros(scores))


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
    amounts, low, high, _ = mass
    left, dropped = False, 0.0
    for state in batch:
        while low[state] < high[state] and amounts[state, low[state]] <= negligible:
            dropped, amounts[state, low[state]] = dropped + amounts[state, low[state]], 0.0
            low[state] += 1
        while low[state] < high[state] and amounts[state, high[state] - 1] <= negligible:
            high[state] -= 1
            dropped, amounts[state, high[state]] = dropped + amounts[state, high[state]], 0.0
        left |= low[state] < high[state]
    return left, dropped


@inlined
def _move(into: Mass, mass: Mass, batch: range) -> None:
    for state in batch:
        for brains in range(unsigned(mass.low[state]), unsigned(mass.high[state])):
            into.amounts[state, brains] += mass.amounts[state, brains]
        if mass.low[state] < mass.high[state]:
            into.low[state], into.high[state] = (
                min(into.low[state], mass.low[state]),
                max(into.high[state], mass.high[state]),
            )
    _clear(mass, batch)


@inlined
def _clear(mass: Mass, batch: range) -> None:
    for state in batch:
        for brains in range(unsigned(mass.low[state]), unsigned(mass.high[state])):
            mass.amounts[state, brains] = 0.0
        mass.low[state], mass.high[state] = mass.amounts.shape[1], 0


@inlined
def _choose(into: Mass, mass: Mass, batch: range, option: Choice) -> None:
    choice, leads_to, choices, coins = option
    for state in batch:
        after = leads_to[state]
        for brains in range(mass.low[state], mass.high[state] if after != NOWHERE else 0):
            for fall in range(len(coins)):
                if (choices[fall, state, brains] if brains < choices.shape[2] else STOP) == choice:
                    into.amounts[after, brains] += coins[fall] * mass.amounts[state, brains]
                    into.low[after], into.high[after] = min(into.low[after], brains), max(into.high[after], brains + 1)


@compiled
def choose(into: Mass, decided: Mass, option: Choice) -> None:
    """Pass on the share of what was `decided` that takes an option."""
    _choose(into, decided, range(unsigned(0), unsigned(len(decided.low))), option)


@inlined
def _draw(rolling: Mass, batch: range, hand: int, states: States) -> None:
    amounts, low, high, _ = rolling
    for state in batch:
        for kind in range(states.free.shape[1] if low[state] < high[state] else 0):
            dice = states.free[hand, kind] - states.spent[states.pile[state], kind]
            if dice > 0:
                chance, after = (
                    dice / states.cup[state],
                    unsigned(states.number[states.drawn[hand, kind], states.pile[state]]),
                )
                for brains in range(unsigned(low[state]), unsigned(high[state])):
                    amounts[after, brains] += chance * amounts[state, brains]
                low[after], high[after] = min(low[after], low[state]), max(high[after], high[state])


@inlined
def _add_result(
    into: Mass, mass: Mass, batch: range, piles: Array, result: Array, throws: Throws, number: Array
) -> None:
    chance, landing, feet = result["chance"], unsigned(result["landing"]), unsigned(result["feet"])
    for state in batch:
        low, high = signed(mass.low[state]), signed(mass.high[state])
        if low < high:
            gain = signed(throws.gain[landing, unsigned(piles[state])])
            here, there, inside = unsigned(low), unsigned(low + gain), max(min(high, into.amounts.shape[1] - gain), low)
            for n in range(unsigned(inside - low), unsigned(high - low)):
                into.beyond[there + n] += chance * mass.amounts[state, here + n]
            if low < inside:
                after = unsigned(number[feet, unsigned(throws.next_pile[landing, unsigned(piles[state])])])
                for n in range(unsigned(inside - low)):
                    into.amounts[after, there + n] += chance * mass.amounts[state, here + n]
                into.low[after], into.high[after] = (
                    min(into.low[after], low + gain),
                    max(into.high[after], inside + gain),
                )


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
            rolling.amounts[state, brains] /= 1 - again * going_on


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
        _move(decided, deciding, batch)
        left, lost = _trim(rolling, batch, negligible)
        dropped += lost
        if left and states.is_full[hand]:
            repeats = again[hand] > 0 and option.leads_to[first] == first
            if repeats:
                _repeat(rolling, batch, again[hand], option)
            for result in throws.results[throws.first[hand] : throws.first[hand + 1]]:
                _add_result(deciding, rolling, batch, states.pile, result, throws, states.number)
            _move(thrown, rolling, batch)
            if not repeats:
                _choose(going_on, deciding, batch, option)
            _move(decided, deciding, batch)
        else:
            _draw(rolling, batch, hand, states)
            _clear(rolling, batch)
    return dropped
