"""The checker's own arithmetic, in whole numbers. It reads the turn's tables, and shares no code with the solver."""

from typing import NamedTuple

import numpy as np

from zdice.numeric.arrays import Array
from zdice.numeric.compiled import compiled, inlined, signed, unsigned
from zdice.numeric.threads import as_needs_allow
from zdice.turn.model import Turn
from zdice.turn.stages import Stage
from zdice.turn.states import NOWHERE, States
from zdice.turn.throws import Throws

COARSE, FINE = 20, 36  # bits after the point, in two parts so that no sum overflows
UNIT = 1 << COARSE + FINE  # so many of the smallest part make one brain
ROUNDING = 8  # of those parts: more than `rolls` can lose, by cutting off its inputs and by one division at each step
THROW = 16  # `longest_turn` counts in parts of a throw


class Fixed(NamedTuple):
    """Numbers by state and brains: (coarse + fine / 2**FINE) / 2**COARSE."""

    coarse: Array
    fine: Array

    @classmethod
    def of(cls, floats: Array) -> "Fixed":
        """Scaling by a power of two is exact, so all that is lost is the bits past the last."""
        fine, coarse = np.modf(floats * 2.0**COARSE)
        return cls(coarse.astype(np.int64), (fine * 2.0**FINE).astype(np.int64))

    def divide(self, rows: Array, totals: Array) -> None:
        self.coarse[rows], left = np.divmod(self.coarse[rows], totals[:, None])
        self.fine[rows] = (self.fine[rows] + (left << FINE)) // totals[:, None]


def rolls(turn: Turn, stage: Stage, brains: range, deciding: dict[Stage, Array], first: int) -> Fixed:
    """Each roll's premium by Bellman's equation, given the decisions' by state and `brains - first`."""
    states, (fewest, most) = turn.states(stage), turn.holds(stage)
    size = len(states.hand)
    sums, tally = Fixed(*np.zeros((2, size, len(brains)), np.int64)), np.zeros((size, 2), np.int64)
    columns = np.clip([fewest - brains.start, most + (1 - brains.start)], 0, len(brains))
    shift = brains.start - first  # it is as much as a throw can lose, so no column is before the first
    for then, throws in turn.throws_to(stage).items():
        _add_throws(sums, tally, states, columns, throws, deciding[then], turn.states(then).number, shift)
    _add_throws(sums, tally, states, columns, turn.throws_that_bank(stage), np.zeros((size, 0)), states.number, shift)

    full = np.flatnonzero(states.is_full[states.hand])
    sides, (survived, gained) = turn.throws(stage).sides[states.hand[full]], tally[full].T
    if (survived > sides).any():
        raise ValueError("a throw's results have more ways than it has sides")
    sums.coarse[full] += (gained[:, None] - np.outer(sides - survived, brains)) << COARSE
    sums.divide(full, sides)
    for short in turn.short_hands(stage):
        ways, after = states.draws(short)
        for part in sums:
            part[short] = sum(dice[:, None] * part[drawn] for dice, drawn in zip(ways.T, after.T, strict=True))
        sums.divide(short, np.maximum(states.cup[short], 1))
    return sums


@compiled
def _add_throws(
    sums: Fixed,
    tally: Array,
    states: States,
    columns: Array,
    throws: Throws,
    deciding: Array,
    number: Array,
    shift: int,
) -> None:
    """Add each result's ways times the premium after it; and to `tally`, its ways, and those times its gain."""
    for state in range(len(states.hand)):
        hand, pile = states.hand[state], states.pile[state]
        low, high = columns[0, pile], columns[1, pile]
        for n in range(throws.first[hand], throws.first[hand + 1] if low < high else 0):
            result = throws.results[n]
            ways, gain = signed(result["ways"]), signed(throws.gain[result["landing"], pile])
            tally[state, 0] += ways
            tally[state, 1] += ways * gain
            for column in range(low, min(high, deciding.shape[1] - shift - gain)):
                after = number[result["feet"], throws.next_pile[result["landing"], pile]]
                scaled = deciding[unsigned(after), unsigned(column + shift + gain)] * 2.0**COARSE
                if scaled:
                    sums.coarse[state, column] += ways * signed(scaled)
                    sums.fine[state, column] += ways * signed((scaled - signed(scaled)) * 2.0**FINE)


def longest_turn(turn: Turn) -> int:
    """A number of throws that no player exceeds on average, from any roll.

    Lengths are raised until each throw's is at least 1 more than the mean of those after it, whichever option is taken.
    """

    def lengths_in(stage: Stage, later: dict[Stage, Array]) -> Array:
        """By roll and decision, and by state."""
        states, (leaving, rolling, deciding) = turn.states(stage), np.zeros((3, turn.sizes[stage]), np.int64)
        staying = None
        for _, then, leads_to in turn.options(stage):
            if then == stage:
                staying = leads_to
            else:
                np.maximum(deciding, np.where(leads_to == NOWHERE, 0, later[then][0][leads_to]), out=deciding)
        for then, throws in turn.throws_to(stage).items():
            if then != stage:
                _add_lengths(leaving, states, throws, later[then][1], turn.states(then).number)
        while staying is not None and _raise_lengths(
            rolling, deciding, leaving, states, turn.throws_to(stage)[stage], staying
        ):
            pass
        return np.array([rolling, deciding])

    needs = {stage: turn.next_stages(stage) for stage in turn.stages}
    found = as_needs_allow(lengths_in, needs, lambda stage, then, lengths: lengths, turn.uses_threads)
    return -(-max(int(lengths.max()) for _, lengths in found) // THROW)


@inlined
def _lengths_after(state: int, states: States, throws: Throws, deciding: Array, number: Array) -> int:
    total, hand = 0, states.hand[state]
    for n in range(throws.first[hand], throws.first[hand + 1]):
        result = throws.results[n]
        total += (
            result["ways"] * deciding[number[result["feet"], throws.next_pile[result["landing"], states.pile[state]]]]
        )
    return total


@compiled
def _add_lengths(sums: Array, states: States, throws: Throws, deciding: Array, number: Array) -> None:
    for state in range(len(sums)):
        sums[state] += _lengths_after(state, states, throws, deciding, number)


@compiled
def _raise_lengths(
    rolling: Array, deciding: Array, leaving: Array, states: States, throws: Throws, leads_to: Array
) -> bool:
    """Returns whether any had to rise."""
    raised = False
    for state in range(len(rolling)):
        hand, pile, needed = states.hand[state], states.pile[state], 0
        if states.is_full[hand]:
            total = leaving[state] + _lengths_after(state, states, throws, deciding, states.number)
            needed = THROW + (total + throws.sides[hand] - 1) // throws.sides[hand]
        elif states.cup[state]:
            total, cup = 0, signed(states.cup[state])
            for kind in range(states.free.shape[1]):
                dice = signed(states.free[hand, kind] - states.spent[pile, kind])
                total += dice * rolling[states.number[states.drawn[hand, kind], pile]] if dice else 0
            needed = (total + cup - 1) // cup
        if rolling[state] < needed:
            rolling[state], raised = needed + THROW // 4 * states.is_full[hand], True  # some slack saves many passes
        if leads_to[state] != NOWHERE and deciding[state] < rolling[leads_to[state]]:
            deciding[state], raised = rolling[leads_to[state]], True
    return raised
