"""Options: the ways to go on from a decision. It is all read from `rules`.

An option changes no brains, so it is one array: for each state, the state whose roll follows.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from zdice.numeric.arrays import Array
from zdice.rules import moves
from zdice.rules.position import Action, Bus, Counts
from zdice.rules.ruleset import HAND
from zdice.turn.numbering import Numbering
from zdice.turn.stages import Stage
from zdice.turn.states import NOWHERE

# A *choice* is a place in this list; or when Run Over, STOP or a key of `Options.losses`.
ACTIONS = list(Action)
STOP, ROLL, BUS = range(len(ACTIONS))

EMPTY_HAND = 0

Plans = dict[moves.Plan, Array]  # for each, where it applies: by the number of feet held and of dice in the cup


class Option(NamedTuple):
    choice: int
    stage: Stage
    leads_to: Array  # [state]: the state of that stage whose roll follows, or NOWHERE if the option is not open


class Options:
    """Those of one rule set. They depend only on the dice aside and the bus, so many stages share each table."""

    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering
        self.losses = dict(enumerate([*moves.all_losses(numbering.rules), None], STOP + 1))
        self._plans, self._piles_after = cache(self._list_plans), cache(self._list_piles_after)
        self._going_on, self._losing = cache(self._list_going_on), cache(self._list_losing)

    def targets(self, stage: Stage) -> dict[int, Stage]:
        """Where each choice leads, in the order preferred among equals. At most one stays in the stage."""
        if stage.run_over:
            return dict.fromkeys(self.losses, stage._replace(bus=Bus.GONE, run_over=False))
        plans = {choice: self._plans(stage.bus, choice) for choice in (ROLL, BUS)}
        return {choice: stage._replace(bus=next(iter(some)).bus) for choice, some in plans.items() if some}

    def of(self, stage: Stage) -> list[Option]:
        table = self._losing if stage.run_over else self._going_on
        return [Option(choice, to, table(stage.aside, stage.bus, choice)) for choice, to in self.targets(stage).items()]

    # The roll and the bus

    def _list_plans(self, bus: Bus | None, choice: int) -> Plans:
        rules, plans = self._numbering.rules, Plans()
        shape = HAND + 1, sum(die.number for die in rules.dice) + 1
        for feet, cup in product(*map(range, shape)):
            if isinstance(plan := moves.plan(rules, ACTIONS[choice], bus, feet, cup), moves.Plan):
                plans.setdefault(plan, np.zeros(shape, bool))[feet, cup] = True
        return plans

    def _list_going_on(self, aside: Counts, bus: Bus | None, choice: int) -> Array:
        numbering, stage = self._numbering, Stage(aside, 0, None, bus)
        states = numbering.states(stage)
        leads_to, feet = np.full(len(states.hand), NOWHERE, np.int32), numbering.dice_in_hand.sum(axis=1)[states.hand]
        for plan, applies in self._plans(bus, choice).items():
            these = np.flatnonzero(applies[feet, states.cup])
            held, none = states.hand[these], np.full(len(these), EMPTY_HAND)
            hand, discarded = (none, held) if plan.discard else (held, none)
            if plan.leftovers:
                hand = numbering.hand_numbers(numbering.dice_in_hand[hand] + states.in_cup(these))
            pile = self._piles_after(bus, plan)[discarded, states.pile[these]]
            leads_to[these] = numbering.states(stage._replace(bus=plan.bus)).number[hand, pile]
        return leads_to

    def _list_piles_after(self, bus: Bus | None, plan: moves.Plan) -> Array:
        """The pile that a plan leaves, by the hand that it discards and by pile."""
        piles, after, found = self._numbering.piles(bus), self._numbering.piles(plan.bus), []
        most = moves.hand_size(bus) if plan.discard else 0
        for feet in (hand for hand in self._numbering.hands if sum(hand) <= most):
            lots = tuple([lot._replace(feet=held) for lot, held in zip(piles.every.lots, feet, strict=True)])
            found.append(piles.by_pile(after.number(moves.carry_out(plan, piles.every._replace(lots=lots)))))
        return np.array(found, np.int32)

    # Run Over

    def after_loss(self, stage: Stage, choice: int) -> Array:
        """By state: the state that is left off the bus, or NOWHERE if that brain cannot be given up."""
        numbering, loss = self._numbering, self.losses[choice]
        states, piles = numbering.states(stage), numbering.piles(stage.bus)
        is_open = piles.by_pile(moves.can_give_up(piles.every, loss) if loss else piles.every.brains == 0)
        pile = piles.by_pile(numbering.piles(Bus.GONE).number(moves.give_up(piles.every, loss)))
        left, these = np.full(len(states.pile), NOWHERE, np.int32), np.flatnonzero(is_open[states.pile])
        off_the_bus = numbering.states(stage._replace(bus=Bus.GONE))
        left[these] = off_the_bus.number[states.hand[these], pile[states.pile[these]]]
        return left

    def _list_losing(self, aside: Counts, bus: Bus | None, choice: int) -> Array:
        """Giving up a brain, and then rolling. For a player who will stop, it is all one which brain goes."""
        left = self.after_loss(Stage(aside, 0, None, bus), choice)
        return np.where(left == NOWHERE, left, self._going_on(aside, Bus.GONE, ROLL)[left])
