"""One whole move: an action, the roll that follows it, and all that comes of them."""

from typing import Literal, NamedTuple

from zdice.errors import InputError
from zdice.rules import moves
from zdice.rules.dice import BusFace, Face
from zdice.rules.moves import Ending, Illegal, Loss, Outcome, Throw
from zdice.rules.position import Action, Counts, Position
from zdice.rules.ruleset import RuleSet, write_dice


class Roll(NamedTuple):
    """The dice as they fell, before the drink or a sign changes them."""

    throw: Throw  # sorted, so that equal rolls compare equal
    bus: BusFace | None = None
    gave_up: Loss | None = None  # the brain chosen when Run Over, if that is known


class Event(NamedTuple):
    """Something that a player must notice, besides where each die landed."""

    kind: Literal["discard", "refill", "item", "rescue", "sign", "bust"]
    name: str = ""  # of the item or the sign
    dice: tuple[str, ...] = ()  # those discarded, or put back in the cup


class Played(NamedTuple):
    """What a move came to."""

    position: Position  # if there are `choices`, the brain is yet to be given up
    ended: Literal["stop", "sign", "bust"] | None  # None while the turn goes on
    choices: dict[str, Position]  # when Run Over leaves a choice: each brain that may go, and the position left
    events: tuple[Event, ...] = ()

    @property
    def score(self) -> int:
        """What the turn has scored, or would score if the player stopped now."""
        return 0 if self.ended == "bust" else next(iter(self.choices.values()), self.position).brains

    @property
    def onward(self) -> list[Position]:
        """The positions from which the player may go on: none, one, or one for each choice."""
        return [] if self.ended else list(self.choices.values()) or [self.position]


class Impossible(InputError):
    """A move that the rules do not allow. `kind` names the sort of fault, and the message this one."""

    def __init__(self, message: str, kind: str = "an illegal action") -> None:
        super().__init__(message)
        self.kind = kind


def play(position: Position, action: Action, roll: Roll | None = None) -> Played:
    """Take an action, with the roll that it brought unless it is a stop. Raises Impossible if that cannot happen."""
    if position.lives <= 0:
        raise Impossible(f"a roll after {position.shotguns} shotguns", "a roll after the turn is over")
    if action is Action.STOP:
        if position.is_start:
            raise Impossible("the first roll is compulsory")
        if roll:
            raise Impossible("a player who stops does not roll")
        return Played(position, "stop", {})
    if roll is None or action is not action_of(roll):
        wanted = "two dice and the bus die" if action is Action.BUS else "three dice, without the bus die"
        raise Impossible(f"the action {action} needs a roll of {wanted}")
    check_faces(position.rules, roll)
    hand = pick_up(ready_for(position, action), roll)
    outcome = moves.resolve(position.rules, roll.throw, roll.bus, position.item is Face.DRINK)
    events = _before_the_draw(position, action) + _after_the_throw(hand, roll, outcome)
    return finish(hand, outcome, roll.gave_up)._replace(events=tuple(events))


def action_of(roll: Roll) -> Action:
    """The action that a roll shows to have been taken."""
    return Action.BUS if roll.bus else Action.ROLL


def check_faces(rules: RuleSet, roll: Roll) -> None:
    for kind, face in roll.throw:
        if not rules.dice[kind].has(face):
            raise Impossible(f"the {rules.dice[kind].name} die has no {face} face", "a face that the die lacks")
    if roll.bus and roll.bus not in dict(rules.bus):
        raise Impossible(f"the bus die has no face {roll.bus}", "a face that the die lacks")


def ready_for(position: Position, action: Action) -> Position:
    """The position once a roll or the bus is picked, before the draw."""
    if action is Action.BUS and position.is_start:
        raise Impossible("the first roll is never with the bus")
    plan = moves.plan(position.rules, action, position.bus, position.feet_count, position.cup_count)
    if isinstance(plan, Illegal):
        raise Impossible(plan.why)
    return moves.carry_out(plan, position)


def pick_up(ready: Position, roll: Roll, size: int | None = None) -> Position:
    """The position with the roll's dice in hand, if they can have come from these feet and this cup."""
    rules, size = ready.rules, size or moves.hand_size(ready.bus)
    if len(roll.throw) != size:
        raise Impossible(f"this roll needs {size} dice, not {len(roll.throw)}", "a wrong number of dice")
    kinds = [kind for kind, _ in roll.throw]
    rolled = [kinds.count(kind) for kind in range(len(rules.dice))]
    drawn = tuple([number - lot.feet for number, lot in zip(rolled, ready.lots, strict=True)])
    if min(drawn) < 0:
        held = write_dice(rules, (lot.feet for lot in ready.lots))
        raise Impossible(
            f"{held} had to be rolled, but the roll has {write_dice(rules, rolled)}", "feet not rolled again"
        )
    for die, lot, number in zip(rules.dice, ready.lots, drawn, strict=True):
        if number > lot.cup:
            raise Impossible(
                f"{number} {die.name} drawn from a cup that holds {lot.cup}", "a die that is not in the cup"
            )
    return moves.take(ready, drawn)


def finish(hand: Position, outcome: Outcome, gave_up: Loss | None = None) -> Played:
    """`play` from the moment that the dice land, without the events."""
    landed = moves.after(hand, outcome)
    match outcome.ending(hand.lives):
        case Ending.BUST:
            return Played(landed, "bust", {})
        case Ending.STOP_SIGN:
            return Played(landed, "sign", {})
        case Ending.RUN_OVER:
            return _run_over(landed, gave_up)
    return Played(landed, None, {})


def _run_over(landed: Position, gave_up: Loss | None) -> Played:
    choices = moves.run_over(landed)
    if gave_up is not None:
        if gave_up not in choices:
            raise Impossible(f"a {gave_up.name(landed.rules)} brain cannot be given up here", "a wrong brain given up")
        return Played(choices[gave_up], None, {})
    if len(choices) == 1:
        return Played(next(iter(choices.values())), None, {})
    return Played(landed, None, {loss.name(landed.rules): left for loss, left in choices.items() if loss})


def _before_the_draw(position: Position, action: Action) -> list[Event]:
    plan = moves.plan(position.rules, action, position.bus, position.feet_count, position.cup_count)
    assert not isinstance(plan, Illegal)
    lots, events = position.lots, []
    if plan.discard and position.feet_count:
        events.append(Event("discard", dice=_names(position.rules, position.feet_counts)))
        lots = tuple(map(moves.discard_feet, lots))
    if plan.refill:
        events.append(Event("refill", dice=_names(position.rules, tuple(lot.spent for lot in lots))))
    return events


def _after_the_throw(hand: Position, roll: Roll, outcome: Outcome) -> list[Event]:
    events = [Event("item", outcome.item.value)] if outcome.item else []
    rescued = tuple(map(int.__sub__, moves.after(hand, outcome).cup_counts, hand.cup_counts))
    if any(rescued):
        events.append(Event("rescue", dice=_names(hand.rules, rescued)))
    bust = outcome.ending(hand.lives) is Ending.BUST
    if roll.bus and roll.bus.sign and not (bust and outcome.sign):  # death comes before Stop and Run Over
        events.append(Event("sign", roll.bus.sign.value))
    return [*events, Event("bust")] if bust else events


def _names(rules: RuleSet, counts: Counts) -> tuple[str, ...]:
    return tuple(die.name for die, number in zip(rules.dice, counts, strict=True) for _ in range(number))
