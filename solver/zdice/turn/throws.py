"""Throws: what can come of throwing a full hand. It is all read from `rules`.

A throw changes the stage, the hand and the pile, each without looking at the others. So a result is listed once for a
hand, and what it does to each pile is one row of a table.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from zdice.numeric.arrays import Array
from zdice.rules import moves
from zdice.rules.chance import throws
from zdice.rules.dice import Face, Sign
from zdice.rules.moves import Ending, Outcome
from zdice.rules.position import Bus, Counts, Lot
from zdice.rules.ruleset import HAND, RuleSet
from zdice.turn.piles import Piles
from zdice.turn.stages import Stage

BANKED = -1  # in place of a stage, when the Stop sign has ended the turn
_BUST = -2

RESULT = np.dtype(
    [
        ("chance", "f8"),
        ("ways", "i4"),  # the same, as so many of the hand's `sides`
        ("hand", "i4"),  # that is thrown
        ("stage", "i4"),  # that it leads to, by number
        ("feet", "i4"),  # the hand that it leaves
        ("landing", "i4"),  # a row of `Throws.next_pile` and of `Throws.gain`
        ("brains", "i2"),  # that it brings, before any are lost
        ("again", "?"),  # three feet, so that nothing has changed
    ],
    align=True,
)


class Throws(NamedTuple):
    """Some or all of the results that a player survives in one stage, in order of the hand thrown."""

    results: Array
    first: Array  # [hand]: where its results begin
    sides: Array  # [hand]: in how many ways it can fall
    risk: Array  # [hand]: its chance to bust
    next_pile: Array  # [landing, pile]
    gain: Array  # [landing, pile]: the brains won, less any that are lost

    def only(self, wanted: Array) -> "Throws":
        results = self.results[wanted]
        return self._replace(results=results, first=np.searchsorted(results["hand"], np.arange(len(self.first))))


class Outcomes:
    """Of every full hand in one state of the bus, whatever the stage."""

    def __init__(self, rules: RuleSet, bus: Bus | None, hands: dict[Counts, int], piles: Piles) -> None:
        self._rules, self._bus, self._hands = rules, bus, hands
        self._sides = np.ones(len(hands), np.int64)
        # Many outcomes do the same to the pile, or the same to the stage. Each kind is numbered, by one example.
        self._landings: dict[Outcome, int] = {}
        self._setbacks: dict[Outcome, int] = {}
        drinks = {False, Face.DRINK in rules.items}
        self._results = {drink: np.array(list(self._list(drink)), RESULT) for drink in drinks}
        self._next_pile = np.empty((len(self._landings), len(piles.fewest)), np.int32)
        self._gain = np.empty(self._next_pile.shape, np.int8)
        for outcome, row in self._landings.items():
            after = moves.after(piles.every, outcome)
            brains = moves.brains_when_run_over(after.brains) if outcome.sign is Sign.RUN_OVER else after.brains
            self._next_pile[row], self._gain[row] = (
                piles.by_pile(piles.number(after)),
                piles.by_pile(brains) - piles.fewest,
            )

    def _list(self, drink: bool) -> Iterator[tuple[float, int, int, int, int, int, int, bool]]:
        """Records of `RESULT`, but with the number of a setback in place of the stage."""
        for hand, number in self._hands.items():
            if sum(hand) == moves.hand_size(self._bus):
                outcomes = throws(self._rules, hand, self._bus is Bus.RIDING, drink)
                self._sides[number] = sides = sum(outcomes.values())
                for outcome, ways in outcomes.items():
                    feet = tuple([lot.feet for lot in outcome.landed])
                    setback = self._setbacks.setdefault(_for_the_stage(outcome), len(self._setbacks))
                    landing = self._landings.setdefault(_for_the_pile(outcome), len(self._landings))
                    again = sum(feet) == HAND
                    yield ways / sides, ways, number, setback, self._hands[feet], landing, outcome.brains, again

    def throws_in(self, stage: Stage, stages: dict[Stage, int]) -> Throws:
        results = self._results[stage.item is Face.DRINK].copy()
        after = np.array([self._stage_after(stage, outcome, stages) for outcome in self._setbacks], np.int32)
        results["stage"] = after[results["stage"]]
        results = results[np.lexsort([results["again"], results["hand"]])]
        free = np.array([die.number for die in self._rules.dice]) - stage.aside
        possible = (np.array(list(self._hands)) <= free).all(axis=1)[results["hand"]]
        results = results[possible & (results["stage"] != _BUST)]
        risk = (self._sides - np.bincount(results["hand"], results["ways"], len(self._hands))) / self._sides
        first = np.searchsorted(results["hand"], np.arange(len(self._hands) + 1))
        return Throws(results, first, self._sides, risk, self._next_pile, self._gain)

    def _stage_after(self, stage: Stage, outcome: Outcome, stages: dict[Stage, int]) -> int:
        ending = outcome.ending(self._rules.deadly(stage.item) - stage.shotguns)
        if ending in (Ending.BUST, Ending.STOP_SIGN):
            return _BUST if ending is Ending.BUST else BANKED
        aside = tuple([out + lot.aside for out, lot in zip(stage.aside, outcome.landed, strict=True)])
        shotguns, item = stage.shotguns + outcome.shotguns, stage.item or outcome.item
        after = Stage(aside, shotguns, item, stage.bus, ending is Ending.RUN_OVER)
        return stages.get(after, _BUST)  # there is no such stage only if there are not the dice for such a hand


def _for_the_stage(outcome: Outcome) -> Outcome:
    landed = tuple([Lot(aside=lot.aside) for lot in outcome.landed])
    return outcome._replace(landed=landed, rescue=False, brain_tokens=0)


def _for_the_pile(outcome: Outcome) -> Outcome:
    landed = tuple([Lot(singles=lot.singles, doubles=lot.doubles) for lot in outcome.landed])
    sign = outcome.sign if outcome.sign is Sign.RUN_OVER else None
    return outcome._replace(landed=landed, shotguns=0, item=None, sign=sign)
