"""Actions, rule sets and objectives in words. It must stay light: a warm `zdice ask` loads it."""

from typing import NamedTuple

from zdice.phrases import percent, plural
from zdice.rules.position import Action, Bus, Position
from zdice.rules.ruleset import RuleSet, write_dice

OBJECTIVES = {
    "brains": "the most brains this turn, on average",
    "need": "the best chance of banking the brains needed this turn",
    "win": "the best chance to win the game",
}
WORTHS = {"brains": "expected brains", "need": "chance to get them", "win": "chance to win"}


class Verb(NamedTuple):
    headline: str
    doing: str
    done: str


_ON_FOOT = {
    Action.STOP: Verb("STOP", "stopping", "stopped"),
    Action.ROLL: Verb("ROLL", "rolling", "rolled"),
    Action.BUS: Verb("CATCH THE BUS", "catching the bus", "caught the bus"),
}
_RIDING = _ON_FOOT | {
    Action.ROLL: Verb("GET OFF AND ROLL", "getting off to roll", "got off to roll"),
    Action.BUS: Verb("STAY ON THE BUS", "staying on the bus", "stayed on the bus"),
}


def verb(action: Action, bus: Bus | None) -> Verb:
    return (_RIDING if bus is Bus.RIDING else _ON_FOOT)[action]


def headline(action: Action, bus: Bus | None) -> str:
    return verb(action, bus).headline


def doing(action: Action, bus: Bus | None) -> str:
    return verb(action, bus).doing


def loss_text(name: str) -> str:
    """The brain that is given up when Run Over."""
    return "a token" if name == "token" else f"the {name} brain"


def worth_text(objective: str, worth: float, places: int = 2) -> str:
    """A chance as a percentage with so many places, or brains to the same precision."""
    if objective != "brains":
        return percent(worth, places)
    return f"{worth:,}" if isinstance(worth, int) else f"{worth:,.{places + 2}f}"


def gap_text(objective: str, gap: float) -> str:
    """A difference in worth. A point is one percentage point of chance."""
    size, unit = (gap, "brains") if objective == "brains" else (100 * gap, "points")
    return f"{size:,.2f} {unit}" if size >= 0.01 else f"under 0.01 {unit}"


def lead_text(lead: int) -> str:
    if not lead:
        return "level"
    return f"{abs(lead):,} {'ahead' if lead > 0 else 'behind'}"


def set_text(rules: RuleSet) -> str:
    """All the dice that a rule set is played with."""
    cup = write_dice(rules, (die.number for die in rules.dice))
    return f"{cup} and the bus" if rules.bus else cup


def cup_text(position: Position) -> str:
    return write_dice(position.rules, position.cup_counts) if position.cup_count else "empty"


def estimate_text(command: str | None) -> str:
    """What to say of chances to win that come from no solved game."""
    remedy = f"To solve it, run: {command}" if command else "It is too large to solve."
    return f"The chances are estimates, as this game has not been solved. {remedy}"


def small_print(rules: RuleSet, called: str | None, objective: str, kind: str, caveat: str | None) -> list[str]:
    """What an answer assumes, and how far it can be trusted."""
    lines = [
        f"Rules: {rules.called(called or rules.name)} ({set_text(rules)}).",
        f"Objective: {OBJECTIVES[objective]} ({kind}).",
    ]
    return [*lines, caveat] if caveat else lines


def holding_text(brains: int, holds_up_to: int | None) -> str:
    have = f"You have {plural(brains, 'brain')}."
    if holds_up_to is None:
        return f"{have} With the same dice, the answer is the same however many more you have."
    if holds_up_to == brains:
        return f"{have} With the same dice and one more, the answer would change."
    return f"{have} With the same dice, the answer is the same up to {plural(holds_up_to, 'brain')}."
