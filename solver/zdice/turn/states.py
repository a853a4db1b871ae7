"""States: a hand and a pile, within a stage. A position is a stage, a state and a number of brains.

The hand is the feet that the player holds; or during a roll, those and the dice drawn so far.
"""

from typing import NamedTuple

import numpy as np

from zdice.numeric.arrays import Array
from zdice.rules.moves import hand_size
from zdice.rules.position import Bus, Counts
from zdice.rules.ruleset import RuleSet
from zdice.turn.piles import Piles, plays_as, token_matters
from zdice.turn.stages import Stage

NOWHERE = -1  # in place of a hand or a state that cannot be


class States(NamedTuple):
    """Those of one stage, numbered from the emptiest cup to the fullest, and then by hand.

    So a move leads to a lower number or stays where it is, unless dice go back in the cup.
    """

    hand: Array  # [state]
    pile: Array  # [state]
    cup: Array  # [state]: how many dice it holds
    batches: Array  # where each run of states with the same hand and size of cup begins, and where the last ends
    number: Array  # [hand, pile]: the state, or NOWHERE if there are not the dice for both
    is_full: Array  # [hand]: whether it is ready to throw
    drawn: Array  # [hand, kind]: the hand with one more die of that kind
    free: Array  # [hand, kind]: the dice that are neither aside nor in hand
    spent: Array  # [pile, kind]

    def in_cup(self, states: Array | slice = np.s_[:]) -> Array:
        """By state and kind of die."""
        dice: Array = self.free[self.hand[states]] - self.spent[self.pile[states]]
        return dice

    def draws(self, states: Array) -> tuple[Array, Array]:
        """By state and kind, for hands that are short: in how many ways it can be drawn, and to what state if any."""
        return self.in_cup(states), self.number[self.drawn[self.hand[states]], self.pile[states, None]]


def states_of(rules: RuleSet, aside: Counts, bus: Bus | None, hands: dict[Counts, int], piles: Piles) -> States:
    held = np.array(list(hands), np.int8)
    free = (np.array([die.number for die in rules.dice]) - aside - held).astype(np.int8)
    # Piles that can hold the same brains go side by side, as loops of the same length in a row are quicker.
    alike = np.lexsort([piles.fewest, piles.most])
    fits = np.ones((np.count_nonzero(held.sum(axis=1) <= hand_size(bus)), len(alike)), bool)
    for room, spent in zip(free.T, piles.spent[alike].T.copy(), strict=True):
        fits &= spent <= room[: len(fits), None]
    rows, columns = np.nonzero(fits)
    hand, pile = rows.astype(np.int16), alike.astype(np.int32)[columns]
    cup = free.sum(axis=1, dtype=np.int8)[hand] - piles.spent.sum(axis=1, dtype=np.int8)[pile]
    order = np.argsort(cup, kind="stable")
    hand, pile, cup, number = hand[order], pile[order], cup[order], np.full(fits.shape, NOWHERE, np.int32)
    number[hand, pile] = np.arange(len(hand))
    drawn = np.array(
        [[hands.get(tuple(dice + one), NOWHERE) for one in np.eye(len(aside), dtype=int)] for dice in held]
    )
    batches = np.flatnonzero(np.diff(hand, prepend=-1, append=-1) | np.diff(cup, prepend=-1, append=-1))
    return States(hand, pile, cup, batches, number, held.sum(axis=1) == hand_size(bus), drawn, free, piles.spent)


def count_states(rules: RuleSet, stage: Stage) -> int:
    """Without listing them, as there may be far too many: a kind of die at a time, by the size of the hand."""
    by_size = [1 + token_matters(rules, stage.bus)] + [0] * hand_size(stage.bus)
    for die, aside in zip(rules.dice, stage.aside, strict=True):
        piles = [sum(spent) for spent in set(plays_as(rules, die, stage.bus).values())]
        fitting = [sum(spent + held + aside <= die.number for spent in piles) for held in range(len(by_size))]
        by_size = [
            sum(by_size[size - held] * fitting[held] for held in range(size + 1)) for size in range(len(by_size))
        ]
    return sum(by_size)
