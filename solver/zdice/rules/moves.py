"""The parts of a move, as pure functions. `play` puts them together, and the solver's tables are made with them.

Most work just as well on a position whose numbers are arrays, which stands for many positions at once.
"""

from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from zdice.rules.dice import BRAINS, ITEMS, SHOTGUNS, BusFace, Die, Face, Sign
from zdice.rules.position import Action, Bus, Counts, Lot, Position
from zdice.rules.ruleset import HAND, RuleSet

Throw = tuple[tuple[int, Face], ...]  # each die's kind and the face that came up


# Picking an action


class Plan(NamedTuple):
    """What happens between picking an action and drawing."""

    discard: bool  # the feet are set aside
    leftovers: bool  # the whole cup is taken in hand before the refill
    refill: bool
    bus: Bus | None


class Illegal(NamedTuple):
    why: str


def hand_size(bus: Bus | None) -> int:
    """Dice from the cup in a roll: the bus die takes the place of one."""
    return HAND - 1 if bus is Bus.RIDING else HAND


def plan(rules: RuleSet, action: Action, bus: Bus | None, feet: int, cup: int) -> Plan | Illegal:
    """How a roll or a bus ride begins with so many feet held and dice in the cup."""
    riding = bus is Bus.RIDING
    if action is Action.BUS:
        if bus is None:
            return Illegal("there is no bus in this set")
        if bus is Bus.GONE:
            return Illegal("the bus is gone")
        if not riding and feet == HAND:
            return Illegal("the bus cannot be caught with three feet")
        bus = Bus.RIDING
    elif riding:
        if rules.leave_bus == "only-chasing" and not feet:
            return Illegal("the bus is left with no feet to chase")
        bus = Bus.GONE
    discard = riding and action is Action.BUS
    short = cup < hand_size(bus) - (0 if discard else feet)
    if short and rules.refill == "never":
        return Illegal("the cup is short, and is never refilled")
    refill = cup < HAND if rules.refill == "below-three" else short
    return Plan(discard, short and rules.refill == "leftovers-first", refill, bus)


def discard_feet(lot: Lot) -> Lot:
    return lot._replace(feet=0, discarded=lot.discarded + lot.feet)


def take_leftovers(lot: Lot) -> Lot:
    return lot._replace(cup=0, feet=lot.feet + lot.cup)


def refill(lot: Lot) -> Lot:
    return Lot(cup=lot.cup + lot.spent, feet=lot.feet, aside=lot.aside)


def draw(lot: Lot, number: int = 1) -> Lot:
    return Lot(lot.cup - number, lot.feet + number, *lot.pile, lot.aside)


def take(ready: Position, drawn: Counts) -> Position:
    """The position with these dice drawn from the cup into the hand."""
    lots = [draw(lot, number) if number else lot for lot, number in zip(ready.lots, drawn, strict=True)]
    return ready._replace(lots=tuple(lots))


def carry_out(steps: Plan, position: Position) -> Position:
    rules, lots, tokens, shotguns, item, _ = position
    if steps.discard:
        lots = tuple(map(discard_feet, lots))
    if steps.leftovers:
        lots = tuple(map(take_leftovers, lots))
    if steps.refill:
        lots, tokens = tuple(map(refill, lots)), position.brains
    return Position(rules, lots, tokens, shotguns, item, steps.bus)


def prepare(position: Position, action: Action) -> Position | None:
    """The position once a roll or the bus is picked, before the draw; None if that is illegal."""
    steps = plan(position.rules, action, position.bus, position.feet_count, position.cup_count)
    return None if isinstance(steps, Illegal) else carry_out(steps, position)


def legal_actions(position: Position) -> list[Action]:
    if position.is_start:
        return [Action.ROLL]
    table = position.bus, position.feet_count, position.cup_count
    return [Action.STOP, *(a for a in (Action.ROLL, Action.BUS) if isinstance(plan(position.rules, a, *table), Plan))]


# Resolving a roll


class Ending(Enum):
    """What is left to happen once the dice have landed."""

    BUST = auto()
    STOP_SIGN = auto()
    RUN_OVER = auto()
    DECIDE = auto()  # nothing: the player picks the next action


class Outcome(NamedTuple):
    """What a roll does, whatever was on the table before."""

    landed: tuple[Lot, ...]  # where the dice in hand went, by kind
    rescue: bool
    shotguns: int
    brain_tokens: int
    item: Face | None
    sign: Sign | None  # only Stop and Run Over are left to take effect

    @property
    def brains(self) -> int:
        """Brains taken in this roll, before any are lost from the brain pile."""
        return self.brain_tokens + sum([lot.brains for lot in self.landed])

    def lives_left(self, lives: int) -> int:
        return lives + (self.item is Face.HELMET) - self.shotguns

    def ending(self, lives: int) -> Ending:
        """For a player who had so many lives before the roll. Death comes first, then Stop, then Run Over."""
        if self.lives_left(lives) <= 0:
            return Ending.BUST
        if self.sign is Sign.STOP:
            return Ending.STOP_SIGN
        return Ending.RUN_OVER if self.sign is Sign.RUN_OVER else Ending.DECIDE


@lru_cache(maxsize=1 << 13)
def resolve(rules: RuleSet, throw: Throw, bus_face: BusFace | None, drink: bool) -> Outcome:
    """Items first, then the rescue, then the bus die."""
    tokens, shotguns, sign = bus_face or BusFace()
    item = next((face for _, face in throw if face in ITEMS), None)
    rescue = rules.rescues and any(rules.dice[kind].hero and face in SHOTGUNS for kind, face in throw)
    places: list[list[str]] = [[] for _ in rules.dice]
    for kind, face in throw:
        die = rules.dice[kind]
        if face is Face.FEET and die.drink and (drink or item is Face.DRINK):
            face = die.own_brain
        if rescue and face in BRAINS and can_be_rescued(die, face):
            places[kind].append("cup")
            continue
        if sign is Sign.YIELD and face in SHOTGUNS:
            face = Face.FEET
        elif sign is Sign.DEAD_END and face is Face.FEET:
            face = die.own_brain
        shotguns += SHOTGUNS.get(face, 0)
        places[kind].append(_PLACES.get(face, "aside"))
    landed = tuple([Lot(*map(went.count, Lot._fields)) if went else _NO_DICE for went in places])
    return Outcome(landed, rescue, shotguns, tokens, item, sign if sign in (Sign.STOP, Sign.RUN_OVER) else None)


_PLACES = {Face.FEET: "feet", Face.BRAIN: "singles", Face.DOUBLE_BRAIN: "doubles"}
_NO_DICE = Lot()


def can_be_rescued(die: Die, face: Face) -> bool:
    return die.hero and not (die.present and face is Face.DOUBLE_BRAIN)


def land(lot: Lot, die: Die, landed: Lot, rescue: bool) -> Lot:
    """One kind of die after a roll: any rescue from the brain pile, then the dice that were in hand."""
    cup, _, singles, doubles, discarded, aside = lot
    if rescue and can_be_rescued(die, Face.BRAIN):
        cup, singles = cup + singles, 0
    if rescue and can_be_rescued(die, Face.DOUBLE_BRAIN):
        cup, doubles = cup + doubles, 0
    return Lot(
        cup + landed.cup,
        landed.feet,
        singles + landed.singles,
        doubles + landed.doubles,
        discarded,
        aside + landed.aside,
    )


def after(hand: Position, outcome: Outcome) -> Position:
    """The position once the dice in hand have landed. With no `lives` left, it is a bust."""
    rules, rescue = hand.rules, outcome.rescue
    lots = [
        land(lot, die, landed, rescue) if rescue or landed is not _NO_DICE else lot
        for die, lot, landed in zip(rules.dice, hand.lots, outcome.landed, strict=True)
    ]
    return Position(
        rules,
        tuple(lots),
        hand.brain_tokens + outcome.brain_tokens,
        hand.shotguns + outcome.shotguns,
        hand.item or outcome.item,
        hand.bus,
    )


# Run Over


class Loss(NamedTuple):
    """A brain that can be given up: a die of some kind from the brain pile, or with no kind, a token."""

    kind: int | None = None
    double: bool = False

    def name(self, rules: RuleSet) -> str:
        if self.kind is None:
            return "token"
        die = rules.dice[self.kind]
        return f"{die.name}-double" if self.double and die.own_brain is Face.BRAIN else die.name


@lru_cache(maxsize=16)
def all_losses(rules: RuleSet) -> list[Loss]:
    """In the order that a strategy with no opinion prefers them."""
    kinds = range(len(rules.dice))
    return [Loss(), *map(Loss, kinds), *(Loss(k, True) for k in kinds if rules.dice[k].has(Face.DOUBLE_BRAIN))]


def can_give_up(position: Position, loss: Loss) -> bool:
    """A double brain is broken only if there is no token and no single."""
    if loss.kind is None:
        return position.brain_tokens > 0
    if not loss.double:
        return position.lots[loss.kind].singles > 0
    singles = position.brain_tokens + sum(lot.singles for lot in position.lots)
    return (position.lots[loss.kind].doubles > 0) & (singles == 0)


def give_up(position: Position, loss: Loss | None) -> Position:
    """The position off the bus. A die goes back in the cup, and half of a double stays as a token."""
    position = position._replace(bus=Bus.GONE)
    if loss is None:
        return position
    if loss.kind is None:
        return position._replace(brain_tokens=position.brain_tokens - 1)
    lot = position.lots[loss.kind]
    lot = lot._replace(doubles=lot.doubles - 1) if loss.double else lot._replace(singles=lot.singles - 1)
    left = position.with_lot(loss.kind, lot._replace(cup=lot.cup + 1))
    return left._replace(brain_tokens=position.brain_tokens + loss.double)


def brains_when_run_over(brains: int) -> int:
    """Whichever is given up."""
    return brains - (brains > 0)


def run_over(position: Position) -> dict[Loss | None, Position]:
    """Each brain that the player may give up, and the position it leaves. The key is None if there is no brain."""
    losses: list[Loss | None] = [loss for loss in all_losses(position.rules) if can_give_up(position, loss)]
    return {loss: give_up(position, loss) for loss in losses or [None]}
