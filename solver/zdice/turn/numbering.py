"""From positions to states and back."""

from collections.abc import Iterator
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np

from zdice.numeric.arrays import Array
from zdice.rules import moves
from zdice.rules.chance import handfuls
from zdice.rules.position import Bus, Counts, Lot, Position
from zdice.rules.ruleset import HAND, RuleSet
from zdice.turn.piles import Piles
from zdice.turn.stages import Stage, stage_of
from zdice.turn.states import States, states_of


class Numbering:
    """The hands, piles and states of one rule set. A table is made when it is first asked for."""

    def __init__(self, rules: RuleSet) -> None:
        dice = tuple(die.number for die in rules.dice)
        hands = [hand for size in range(HAND + 1) for hand in handfuls(dice, size)]
        self.rules, self.hands = rules, {hand: number for number, hand in enumerate(hands)}
        self.dice_in_hand = np.array(hands, np.int16)
        """By hand and kind of die."""
        self.piles = cache(lambda bus: Piles(rules, bus))
        self._states, self._holds = cache(self._list_states), cache(self._list_holds)

    def states(self, stage: Stage) -> States:
        """Stages that differ only in the shotguns, the item or Run Over have the same."""
        return self._states(stage.aside, stage.bus)

    def _list_states(self, aside: Counts, bus: Bus | None) -> States:
        return states_of(self.rules, aside, bus, self.hands, self.piles(bus))

    def holds(self, stage: Stage) -> tuple[Array, Array]:
        """By pile: the fewest and the most brains that a player can hold."""
        return self._holds(stage.bus, stage.run_over)

    def _list_holds(self, bus: Bus | None, run_over: bool) -> tuple[Array, Array]:
        fewest: Any = self.piles(bus).fewest
        most: Any = self.piles(bus).most
        if run_over:
            fewest, most = moves.brains_when_run_over(fewest), moves.brains_when_run_over(most)
        return fewest, most

    def locate(self, position: Position) -> int:
        """A position's state, within its stage."""
        states = self._states(tuple([lot.aside for lot in position.lots]), position.bus)
        return int(states.number[self.hands[position.feet_counts], self.piles(position.bus).number(position)])

    def locate_each(self, positions: Position) -> Array:
        """The same, for a position whose numbers within the stage are arrays."""
        hands = self.hand_numbers(np.stack(positions.feet_counts, axis=1))
        states: Array = self.states(stage_of(positions)).number[hands, self.piles(positions.bus).number(positions)]
        return states

    def hand_numbers(self, dice: Array) -> Array:
        """From counts by hand and kind of die."""
        places = (HAND + 1) ** np.arange(len(self.rules.dice))
        numbers = np.zeros((HAND + 1) * places[-1], int)
        numbers[self.dice_in_hand @ places] = np.arange(len(self.hands))
        found: Array = numbers[dice @ places]
        return found

    def positions(self, stage: Stage, which: Any = np.s_[:]) -> Any:
        """Some or all of a stage's states, as one position whose numbers are arrays. It holds the fewest brains."""
        states, piles = self.states(stage), self.piles(stage.bus)
        pile, feet = states.pile[which], self.dice_in_hand[states.hand[which]]
        kinds = zip(states.in_cup(which).T.astype(np.int16), feet.T, piles.every.lots, stage.aside, strict=True)
        lots = [
            Lot._make([cup, held, *(piles.by_pile(dice)[pile] for dice in lot.pile), aside])
            for cup, held, lot, aside in kinds
        ]
        return Position(self.rules, tuple(lots), piles.by_pile(piles.every.brain_tokens)[pile], *stage.in_view)

    def each_position(self, stage: Stage, which: Array, brains: Array) -> Iterator[Position]:
        """Positions that play as these states do with so many brains. Those that the dice do not show are tokens."""
        found = self.positions(stage, which)
        tokens = found.brain_tokens + brains - self.holds(stage)[0][self.states(stage).pile[which]]
        kinds = [zip(*(dice.tolist() for dice in lot[:-1]), repeat(lot.aside)) for lot in found.lots]
        for held, *lots in zip(tokens.tolist(), *kinds, strict=True):
            yield Position(self.rules, tuple(map(Lot._make, lots)), held, *stage.in_view)

    def short_hands(self, stage: Stage) -> list[Array]:
        """The states that have yet to draw: those that lack one die, then those that lack two, and so on."""
        held = self.dice_in_hand.sum(axis=1)[self.states(stage).hand]
        return [np.flatnonzero(held == size) for size in reversed(range(moves.hand_size(stage.bus)))]
