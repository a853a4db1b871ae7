"""What is at stake where a strategy goes: the positions that it meets, and roughly what each option is worth there."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from zdice.numeric.arrays import Array
from zdice.rules.ruleset import RuleSet
from zdice.turn import BUS, NOWHERE, ROLL, Solution, Stage, Turn, gains, premiums_of, risks, solve


class Stakes(NamedTuple):
    """Positions of one stage."""

    stage: Stage
    states: Array
    brains: Array
    visits: Array
    premiums: Array  # by choice: the roll and the bus stand in for each other where one is illegal; or else 0


def stakes_of(rules: RuleSet, visits: dict[Stage, Array], rare: float) -> Iterator[Stakes]:
    """For the positions that are met more often than `rare` times a turn."""
    solution = solve(rules)
    for stage in filter(visits.__contains__, solution.turn.stages):
        states, brains = np.nonzero(visits[stage] > rare)
        if len(states):
            yield stakes_in(solution, stage, states, brains, visits[stage][states, brains])


def stakes_in(solution: Solution, stage: Stage, states: Array, brains: Array, visits: Array) -> Stakes:
    premiums, is_set = np.zeros((BUS + 1, len(states))), np.zeros(len(states), bool)
    for choice, then, leads_to in solution.turn.options(stage):
        rows = np.flatnonzero(leads_to[states] != NOWHERE)
        premiums[choice, rows] = _rough_premiums(solution, then, leads_to[states[rows]], brains[rows])
        alone = rows[~is_set[rows]]
        premiums[ROLL + BUS - choice, alone], is_set[rows] = premiums[choice, alone], True
    return Stakes(stage, states, brains, visits, premiums)


def in_full(solution: Solution, stakes: Stakes, wanted: Array) -> Array:
    """The premiums, with those that are `wanted`, by choice and position, no longer rough."""
    rough, premiums = stakes.premiums, stakes.premiums.copy()
    for choice, then, leads_to in solution.turn.options(stakes.stage):
        rolls = leads_to[stakes.states]
        if len(rows := np.flatnonzero(wanted[choice] & (rough[choice] <= 0) & (rolls != NOWHERE))):
            premiums[choice, rows] = premiums_of(solution, then, rolls[rows], stakes.brains[rows])
            alike = rows[rough[ROLL, rows] == rough[BUS, rows]]  # where one stands in for the other
            premiums[ROLL + BUS - choice, alike] = premiums[choice, alike]
    return premiums


def _rough_premiums(solution: Solution, stage: Stage, states: Array, brains: Array) -> Array:
    """Of rolls: as solved where they beat stopping, and elsewhere as if one more throw ended the turn."""
    solved = solution.matrix("rolling", stage, range(brains.max(initial=0) + 1))[states, brains]
    gain, risk = _one_roll(solution.turn, stage)
    once = gain[states] - risk[states] * brains
    return np.where(solved > 0, solved, np.minimum(once, 0))


@lru_cache(maxsize=4)  # the stages that differ only in the bus offer each other's rolls
def _one_roll(turn: Turn, stage: Stage) -> tuple[Array, Array]:
    return gains(turn, stage), risks(turn, stage)
