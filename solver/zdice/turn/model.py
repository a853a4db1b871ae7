"""A turn as tables: the one description of the moves, which solving, following, checking and exporting all read.

Each state has two moments. At its *decision* the player stops, or takes an *option*: to roll, to take the bus, or when
Run Over, to give up some brain and roll. An option leads to a state's *roll*, where the dice take over: one more is
drawn if the hand is short, and the hand is thrown if it is full. A throw leads to a decision, unless it ends the turn.
"""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from graphlib import TopologicalSorter
from itertools import product, repeat
from typing import Any, NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.numeric.arrays import Array
from zdice.rules import moves
from zdice.rules.chance import handfuls
from zdice.rules.dice import BRAINS, Sign
from zdice.rules.position import Action, Bus, Counts, Lot, Position, start
from zdice.rules.ruleset import HAND, RuleSet
from zdice.turn.piles import Piles
from zdice.turn.stages import Stage, stage_of, stages_of
from zdice.turn.states import NOWHERE, States, count_states, states_of
from zdice.turn.throws import BANKED, Outcomes, Throws

MOST_STATES = 40_000_000
THREADS_FROM = 100_000  # states: with fewer, a stage is done sooner than it can be handed to a thread

# A *choice* is a place in this list; or when Run Over, STOP or a key of `Turn.losses`.
ACTIONS = list(Action)
STOP, ROLL, BUS = range(len(ACTIONS))


class Option(NamedTuple):
    choice: int
    stage: Stage
    leads_to: Array  # [state]: the state of that stage whose roll follows, or NOWHERE if the option is not open


class Turn:
    """Get one from `turn_of`. A table is made when it is first asked for."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules, self.sizes, self.size = rules, dict[Stage, int](), 0
        for stage in stages_of(rules):
            self.sizes[stage] = count_states(rules, stage)
            self.size += 0 if stage.run_over else self.sizes[stage]
            if self.size > MOST_STATES:
                raise InputError(f"this rule set has more than the limit of {MOST_STATES:,} states; use fewer dice")
        self.stages = list(self.sizes)
        self.stage_number = {stage: number for number, stage in enumerate(self.stages)}
        dice = tuple(die.number for die in rules.dice)
        self.hands = {hand: n for n, hand in enumerate(h for size in range(HAND + 1) for h in handfuls(dice, size))}
        self.losses = dict(enumerate([*moves.all_losses(rules), None], STOP + 1))

        self.piles = cache(lambda bus: Piles(rules, bus))
        self._outcomes = cache(lambda bus: Outcomes(rules, bus, self.hands, self.piles(bus)))
        self._states, self._plans = cache(self._list_states), cache(self._list_plans)
        self._prepared, self._options = cache(self._prepare), cache(self._list_options)
        self.throws, self.throws_to = cache(self._throws), cache(self._throws_to)
        self.holds = cache(self._holds)
        self.options, self.next_stages = cache(self._options_in), cache(self._next_stages)

    # States

    def states(self, stage: Stage) -> States:
        return self._states(stage.aside, stage.bus)

    def _list_states(self, aside: Counts, bus: Bus | None) -> States:
        return states_of(self.rules, Stage(aside, 0, None, bus), self.hands, self._drawn, self.piles(bus))

    @cached_property
    def _drawn(self) -> Array:
        one_more = np.eye(len(self.rules.dice), dtype=int)
        return np.array([[self.hands.get(tuple(hand + one), NOWHERE) for one in one_more] for hand in self.hands])

    def locate(self, position: Position) -> int:
        """A position's state, within its stage."""
        states = self._states(tuple([lot.aside for lot in position.lots]), position.bus)
        return int(states.number[self.hands[position.feet_counts], self.piles(position.bus).number(position)])

    def locate_each(self, positions: Position) -> Array:
        """The same, for a position whose numbers within the stage are arrays."""
        hands = self._hand_numbers(np.stack(positions.feet_counts, axis=1))
        states: Array = self.states(stage_of(positions)).number[hands, self.piles(positions.bus).number(positions)]
        return states

    def _hand_numbers(self, dice: Array) -> Array:
        """From counts by hand and kind of die."""
        places = (HAND + 1) ** np.arange(len(self.rules.dice))
        numbers = np.zeros((HAND + 1) * places[-1], int)
        numbers[np.array(list(self.hands)) @ places] = np.arange(len(self.hands))
        found: Array = numbers[dice @ places]
        return found

    def positions(self, stage: Stage, which: Any = np.s_[:]) -> Any:
        """Some or all of a stage's states, as one position whose numbers are arrays. It holds the fewest brains."""
        states, piles = self.states(stage), self.piles(stage.bus)
        pile, feet = states.pile[which], np.array(list(self.hands), np.int16)[states.hand[which]]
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
        held = np.array(list(self.hands)).sum(axis=1)[self.states(stage).hand]
        return [np.flatnonzero(held == size) for size in reversed(range(moves.hand_size(stage.bus)))]

    def lives(self, stage: Stage) -> int:
        return self.rules.deadly(stage.item) - stage.shotguns

    def _holds(self, stage: Stage) -> tuple[Array, Array]:
        """By pile: the fewest and the most brains that a player can hold."""
        piles = self.piles(stage.bus)
        limits: Any = piles.fewest, piles.most
        return tuple(map(moves.brains_when_run_over, limits)) if stage.run_over else limits  # type: ignore[return-value]

    @cached_property
    def most_gained(self) -> int:
        """Brains in one throw, at most."""
        a_die = max(BRAINS.get(face, 1) for die in self.rules.dice for face, _ in die.faces)
        return max([HAND * a_die, *((HAND - 1) * a_die + face.brains for face, _ in self.rules.bus)])

    @cached_property
    def most_lost(self) -> int:
        """How far the brains can ever fall without a bust: by all the heroes' being rescued, and by one Run Over."""
        heroes = [die for die in self.rules.dice if die.hero and self.rules.rescues]
        return sum(max(BRAINS.get(face, 1) for face, _ in die.faces) for die in heroes) + self.rules.has_sign(
            Sign.RUN_OVER
        )

    # Options

    def _options_in(self, stage: Stage) -> list[Option]:
        """In the order preferred when they are worth the same. At most one stays in the stage."""
        found = self._options(stage.aside, stage.bus, stage.run_over)
        return [Option(choice, stage._replace(bus=bus, run_over=False), leads_to) for choice, bus, leads_to in found]

    def _list_options(self, aside: Counts, bus: Bus | None, run_over: bool) -> list[tuple[int, Bus | None, Array]]:
        if run_over:
            ((_, _, rolling),) = self._options(aside, Bus.GONE, False)
            left = {choice: self.after_loss(Stage(aside, 0, None, bus), choice) for choice in self.losses}
            return [(choice, Bus.GONE, np.append(rolling, np.int32(NOWHERE))[left[choice]]) for choice in left]
        return [(choice, then, self._going_on(aside, bus, then, plans)) for choice, then, plans in self._plans(bus)]

    def _list_plans(self, bus: Bus | None) -> list[tuple[int, Bus | None, dict[moves.Plan, Array]]]:
        """Each action that is ever legal, where it leaves the bus, and each plan's cases: by feet held and by cup."""
        found, dice = [], sum(die.number for die in self.rules.dice)
        for choice in (ROLL, BUS):
            plans: dict[moves.Plan, Array] = {}
            for feet, cup in product(range(HAND + 1), range(max(dice, HAND) + 1)):
                if isinstance(plan := moves.plan(self.rules, ACTIONS[choice], bus, feet, cup), moves.Plan):
                    plans.setdefault(plan, np.zeros((HAND + 1, dice + 1), bool))[feet, cup] = True
            if plans:
                found.append((choice, next(iter(plans)).bus, plans))
        return found

    def _going_on(self, aside: Counts, bus: Bus | None, then: Bus | None, plans: dict[moves.Plan, Array]) -> Array:
        states, hands = self._states(aside, bus), np.array(list(self.hands))
        leads_to, feet = np.full(len(states.hand), NOWHERE, np.int32), hands.sum(axis=1)[states.hand]
        for plan, cases in plans.items():
            these = np.flatnonzero(cases[feet, states.cup])
            hand = states.hand[these]
            pile = self._prepared(bus, plan)[hand if plan.discard else 0, states.pile[these]]
            hand = 0 * hand if plan.discard else hand
            if plan.leftovers:
                hand = self._hand_numbers(hands[hand] + states.in_cup(these))
            leads_to[these] = self._states(aside, then).number[hand, pile]
        return leads_to

    def _prepare(self, bus: Bus | None, plan: moves.Plan) -> Array:
        """The pile that a plan leaves: by the feet discarded, if it discards them, and by pile."""
        every, found = self.piles(bus).every, []
        for feet in [hand for hand in self.hands if sum(hand) <= plan.discard * moves.hand_size(bus)]:
            lots = tuple([lot._replace(feet=held) for lot, held in zip(every.lots, feet, strict=True)])
            found.append(self.piles(plan.bus).number(moves.carry_out(plan, every._replace(lots=lots))))
        return np.array(list(map(self.piles(bus).by_pile, found)), np.int32)

    def after_loss(self, stage: Stage, choice: int) -> Array:
        """By state, when Run Over: the state left off the bus, or NOWHERE if that brain cannot be given up."""
        states, piles, loss = self.states(stage), self.piles(stage.bus), self.losses[choice]
        is_open = piles.by_pile(moves.can_give_up(piles.every, loss) if loss else piles.every.brains == 0)
        pile = piles.by_pile(self.piles(Bus.GONE).number(moves.give_up(piles.every, loss)))
        left, these = np.full(len(states.pile), NOWHERE, np.int32), np.flatnonzero(is_open[states.pile])
        left[these] = self._states(stage.aside, Bus.GONE).number[states.hand[these], pile[states.pile[these]]]
        return left

    # Throws

    def _throws(self, stage: Stage) -> Throws:
        throws = self._outcomes(stage.bus).throws_in(stage, self.stage_number)
        return throws.only(np.zeros(0, int)) if stage.run_over else throws

    def _throws_to(self, stage: Stage) -> dict[Stage, Throws]:
        """The same, by the stage that they lead to. Its own is always there."""
        throws = self.throws(stage)
        numbers = {self.stage_number[stage], *throws.results["stage"].tolist()} - {BANKED}
        return {self.stages[number]: throws.only(throws.results["stage"] == number) for number in sorted(numbers)}

    def throws_that_bank(self, stage: Stage) -> Throws:
        """The rest: those that the Stop sign ends."""
        throws = self.throws(stage)
        return throws.only(throws.results["stage"] == BANKED)

    # The order of the stages

    @cached_property
    def start(self) -> tuple[Stage, int]:
        """The stage and the state whose roll begins the turn."""
        return self.stages[0], self.locate(start(self.rules))

    def _next_stages(self, stage: Stage) -> list[Stage]:
        """The other stages that one move can lead to."""
        buses = [Bus.GONE] if stage.run_over else [bus for _, bus, _ in self._plans(stage.bus)]
        found = [*(stage._replace(bus=bus, run_over=False) for bus in buses), *self.throws_to(stage)]
        return [other for other in dict.fromkeys(found) if other != stage]

    @property
    def uses_threads(self) -> bool:
        return self.size >= THREADS_FROM

    def last_first(self, stages: Iterable[Stage]) -> list[Stage]:
        """These stages and those that follow them, each after all that it leads to."""
        return list(TopologicalSorter({stage: self.next_stages(stage) for stage in stages}).static_order())

    def stages_from(self, root: Stage) -> list[Stage]:
        """A stage, and all that can follow it."""
        return [stage for stage in self.stages if root.can_reach(stage)] if root != self.stages[0] else self.stages

    def size_from(self, root: Stage) -> int:
        """How many states those have."""
        return sum(self.sizes[stage] for stage in self.stages_from(root))


turn_of = lru_cache(maxsize=4)(Turn)
