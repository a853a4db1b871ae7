"""The coach's words: what has just happened, and what to do with the dice."""

from collections.abc import Iterator, Sequence

from zdice.advice.wording import loss_text
from zdice.coach.session import Correction, Session, Step, Total
from zdice.phrases import listed, plural
from zdice.rules import moves
from zdice.rules.dice import Face, Sign
from zdice.rules.moves import Loss
from zdice.rules.play import Event, Played, Roll, pick_up, ready_for
from zdice.rules.position import Action, Bus, Position

_ITEMS = {
    Face.HELMET: "The helmet: set its die aside. It now takes one more shotgun to end the turn.",
    Face.DRINK: "The energy drink: set its die aside. For this turn, {} feet are brains.",
}
_SIGNS = {
    Sign.STOP: "Stop: the turn ends here.",
    Sign.YIELD: "Yield: any shotguns in this roll are feet.",
    Sign.DEAD_END: "Dead End: any feet in this roll are brains.",
    Sign.RUN_OVER: "Run Over: the bus is gone for this turn.",
}


def scores_text(players: Sequence[str], scores: Sequence[int]) -> str:
    return ", ".join(f"{name}: {score}" for name, score in zip(players, scores, strict=True))


def result_text(winners: Sequence[str]) -> str:
    return f"{listed(winners)} {'wins' if len(winners) == 1 else 'share the win'}!"


def entry_text(session: Session, step: Step) -> str:
    """An entry in few words, enough to type it again."""
    entry, rules, name = step.entry, session.rules, step.player
    if isinstance(entry, Correction):
        words = {
            "set": "{}'s score of {}",
            "join": "{} joining",
            "leave": "{} leaving",
            "turn": "the turn passing to {}",
        }
        changes = [one for one in entry.changes if one.action in words and (one.action, one.player) != ("turn", name)]
        return listed(words[action].format(name, score) for action, name, score in changes) or "a correction"
    if isinstance(entry, Total):
        return f"{name}'s bust" if entry.bust else f"{name}'s turn of {plural(entry.brains, 'brain')}"
    if isinstance(entry, Loss):
        return f"{name} giving up {loss_text(entry.name(rules))}"
    if isinstance(entry, Action):
        return f"{name}'s stop"
    dice = [f"{rules.dice[kind].name} {face}" for kind, face in entry.throw]
    return f"{name}'s roll of {', '.join([*dice, f'bus {entry.bus}'] if entry.bus else dice)}"


def happenings(session: Session, step: Step) -> Iterator[str]:
    """All that an entry brought about which the dice alone do not show."""
    entry, played, name = step.entry, step.after.played, step.player
    if isinstance(entry, Correction):
        words = {"set": "{} now has {}.", "join": "{} joins with {}.", "leave": "{} leaves."}
        for action, player, score in entry.changes:
            yield from [words[action].format(player, plural(score or 0, "brain"))] if action in words else []
    elif isinstance(entry, Loss):
        yield _giving_up(step.before.position, step.after.position)
    elif isinstance(entry, Roll) and played:
        yield from (_event(event, step.before.position) for event in played.events if event.kind != "bust")
        if played.ended != "bust":
            yield from _from_the_bus(step.before.position, entry, played)
    if step.is_bust:
        yield f"{name} is shotgunned, and scores nothing."
    elif step.banked is not None:
        yield f"{name} banks {plural(step.banked, 'brain')}."


def _event(event: Event, before: Position) -> str:
    match event.kind:
        case "discard":
            return f"The feet from the last roll ({', '.join(event.dice)}) are set aside."
        case "refill":
            return f"The cup was refilled before this roll; the {plural(before.brains, 'brain')} so far stay as tokens."
        case "item":
            drinkers = [die.name for die in before.rules.dice if die.drink]
            return _ITEMS[Face(event.name)].format(listed(drinkers or ["no"]))
        case "rescue":
            dice = f"{listed(event.dice)} {'die' if len(event.dice) == 1 else 'dice'}"
            return f"A rescue! Put the {dice} back in the cup; those brains are lost."
    return _SIGNS[Sign(event.name)]


def _from_the_bus(before: Position, roll: Roll, played: Played) -> Iterator[str]:
    if not roll.bus:
        return
    tokens = ((roll.bus.brains, "brain token"), (roll.bus.shotguns, "shotgun token"))
    if not roll.bus.sign:
        yield f"Take {listed(plural(number, token) for number, token in tokens if number)} for the bus."
    elif roll.bus.sign is Sign.RUN_OVER and not played.choices:
        hand = pick_up(ready_for(before, Action.BUS), roll)
        landed = moves.after(hand, moves.resolve(hand.rules, roll.throw, roll.bus, hand.item is Face.DRINK))
        yield _giving_up(landed, played.position)


def _giving_up(before: Position, after: Position) -> str:
    if before.brains == after.brains:
        return "There is no brain to lose."
    if not (returned := after.cup - before.cup):
        return "Give back one brain token."
    change = ", and take a brain token as change" if after.brain_tokens > before.brain_tokens else ""
    return f"Put the {listed(returned)} die from the brain pile back in the cup{change}."


def how_to(position: Position, action: Action) -> str:
    """What to do with the dice in order to take an action."""
    if action is Action.STOP:
        return f"Type stop to bank {plural(position.brains, 'brain')}."
    plan = moves.plan(position.rules, action, position.bus, position.feet_count, position.cup_count)
    assert isinstance(plan, moves.Plan)
    ready, steps = ready_for(position, action), []
    feet = "foot" if position.feet_count == 1 else f"{position.feet_count} feet"
    if position.feet_count:
        steps.append(f"set the {feet} aside" if plan.discard else f"keep the {feet}")
    if plan.leftovers and position.cup_count:
        steps.append("take what is left in the cup")
    if plan.refill:
        spent = (
            "brain pile and the discards"
            if plan.discard or any(lot.discarded for lot in position.lots)
            else "brain pile"
        )
        steps.append(f"put the {spent} back in the cup (you still have {plural(position.brains, 'brain')})")
    if drawn := moves.hand_size(ready.bus) - ready.feet_count:
        steps.append(f"draw {plural(drawn, 'die', 'dice')}")
    steps.append("roll with the bus die" if ready.bus is Bus.RIDING else "roll")
    return f"{listed(steps).capitalize()}."
