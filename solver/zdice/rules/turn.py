"""The rules of a turn, as pure functions. The solver's tables are derived from these and from nothing else."""

from functools import lru_cache
from typing import NamedTuple

from zdice.rules.dice import BRAINS, ITEMS, SHOTGUNS, BusFace, Die, Face, Sign
from zdice.rules.position import Action, Bus, Lot, Position
from zdice.rules.ruleset import HAND, RuleSet

Throw = tuple[tuple[int, Face], ...]  # each die's kind and the face that came up


# Picking an action


class Plan(NamedTuple):
    """What happens between picking an action and drawing."""

    discard: bool  # the feet are set aside
    leftovers: bool  # the whole cup is taken in hand before the refill
    refill: bool
    bus: Bus | None


def hand_size(bus: Bus | None) -> int:
    """Dice from the cup in a roll: the bus die takes the place of one."""
    return HAND - (bus is Bus.RIDING)


def plan(rules: RuleSet, action: Action, bus: Bus | None, feet: int, cup: int) -> Plan | None:
    """How a roll or a bus ride begins with so many feet held and dice in the cup; None if it is illegal."""
    riding = bus is Bus.RIDING
    if action is Action.BUS:
        if not riding and (bus is not Bus.AVAILABLE or feet == HAND):
            return None
        bus = Bus.RIDING
    elif riding:
        if rules.leave_bus == "only-chasing" and not feet:
            return None
        bus = Bus.GONE
    discard = riding and action is Action.BUS
    short = cup < hand_size(bus) - (0 if discard else feet)
    if short and rules.refill == "never":
        return None
    refill = cup < HAND if rules.refill == "below-three" else short
    return Plan(discard, short and rules.refill == "leftovers-first", refill, bus)


def discard_feet(lot: Lot) -> Lot:
    return lot._replace(feet=0, discarded=lot.discarded + lot.feet)


def take_leftovers(lot: Lot) -> Lot:
    return lot._replace(cup=0, feet=lot.feet + lot.cup)


def refill(lot: Lot) -> Lot:
    return Lot(cup=lot.cup + lot.spent, feet=lot.feet, aside=lot.aside)


def draw(lot: Lot) -> Lot:
    return lot._replace(cup=lot.cup - 1, feet=lot.feet + 1)


def prepare(position: Position, action: Action) -> Position | None:
    """The position once a roll or the bus is picked, before the draw; None if that is illegal."""
    rules, lots, tokens, shotguns, item, bus = position
    steps = plan(rules, action, bus, position.feet_count, position.cup_count)
    if steps is None:
        return None
    if steps.discard:
        lots = tuple(map(discard_feet, lots))
    if steps.leftovers:
        lots = tuple(map(take_leftovers, lots))
    if steps.refill:
        lots, tokens = tuple(map(refill, lots)), position.brains
    return Position(rules, lots, tokens, shotguns, item, steps.bus)


def legal_actions(position: Position) -> list[Action]:
    if position.is_start:
        return [Action.ROLL]
    feet, cup = position.feet_count, position.cup_count
    return [Action.STOP, *(a for a in (Action.ROLL, Action.BUS) if plan(position.rules, a, position.bus, feet, cup))]


# Resolving a roll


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


def land(die: Die, lot: Lot, landed: Lot, rescue: bool) -> Lot:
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
        land(die, lot, landed, rescue) if lot.feet or rescue else lot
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
        return die.name + "-double" * (self.double and die.own_brain is Face.BRAIN)


def all_losses(rules: RuleSet) -> list[Loss]:
    """In the order that a strategy with no opinion prefers them."""
    kinds = range(len(rules.dice))
    return [Loss(), *map(Loss, kinds), *(Loss(k, True) for k in kinds if rules.dice[k].has(Face.DOUBLE_BRAIN))]


def give_back(lot: Lot, double: bool) -> Lot:
    return lot._replace(cup=lot.cup + 1, singles=lot.singles - (not double), doubles=lot.doubles - double)


def run_over(position: Position) -> dict[Loss | None, Position]:
    """Each brain that the player may give up, and the position it leaves. The key is None if there is no brain."""
    position = position._replace(bus=Bus.GONE)
    tokens = position.brain_tokens
    choices: dict[Loss | None, Position] = {Loss(): position._replace(brain_tokens=tokens - 1)} if tokens else {}
    for double in (False, True):
        for kind, lot in enumerate(position.lots):
            if lot.doubles if double else lot.singles:
                left = position.with_lot(kind, give_back(lot, double))
                choices[Loss(kind, double)] = left._replace(brain_tokens=tokens + double)
        if choices:
            return choices
    return {None: position}
