"""Actions, rule sets and objectives in words. It must stay light: a warm `zdice ask` loads it."""

from typing import NamedTuple

from zdice.phrases import percent, plural
from zdice.reading.description import Description, Said
from zdice.rules.position import Action, Bus
from zdice.rules.ruleset import RuleSet, write_dice
from zdice.rules.standing import Standing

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


def estimate_text(command: str | None) -> str:
    """What to say of chances to win that come from no solved game."""
    remedy = f"To solve it, run: {command}" if command else "It is too large to solve."
    return f"The chances are estimates, as this game has not been solved. {remedy}"


def kind_text(kind: str) -> str:
    return f"The values are {'in ' * (kind == 'floating point')}{kind}."


def aim_text(need: int | None, standing: Standing | None, brains: int | None) -> str:
    """`brains` are those in hand, if that is known."""
    if standing:
        last = ", in a tiebreak" if standing.tiebreak else ", in the final round" if standing.closing else ""
        return f"to win from seat {standing.seat + 1}, at {', '.join(map(str, standing.scores))}{last}"
    if need is None:
        return "the most brains this turn"
    more = "" if brains is None else f", so {need - brains:,} more" if need > brains else ", which you have"
    return f"{need:,} in all{more}"


def said_text(said: Description) -> str:
    """Counts and dice as they were given, and what is taken for granted."""

    def part(given: Said, noun: str, nouns: str, extra: int = 0) -> str:
        if isinstance(given, int):
            return plural(given, noun, nouns)
        total = sum(said.named(given)) + sum(said.named(given, True)) + extra
        return f"{plural(total, noun, nouns)} ({write_dice(said.rules, said.named(given)) if given else 'none given'})"

    by_cup = said.brains is None and said.cup is not None
    parts = [
        "" if by_cup else part(said.brains, "brain", "brains", said.brain_tokens or 0),
        part(said.shotguns, "shotgun", "shotguns", said.shotgun_tokens or 0),
        "any feet" if said.feet is None else part(said.feet, "foot", "feet"),
        "" if said.discarded is None else part(said.discarded, "discard", "discards"),
        "" if said.cup is None else part(said.cup, "die in the cup", "dice in the cup"),
    ]
    return ", ".join(filter(None, [*parts, said.item, said.bus and f"bus {said.bus}"]))


def seats_text(chances: list[float], action: str, rough: bool) -> str:
    by_seat = ", ".join(percent(chance, 0 if rough else 1) for chance in chances)
    return f"Each seat's chance to win, after {action}: {'about ' * rough}{by_seat}."


def holding_text(brains: int, holds_up_to: int | None) -> str:
    if holds_up_to is None:
        return "With the same dice, the answer is the same however many more brains you have."
    if holds_up_to == brains:
        return "With the same dice and one more brain, the answer would change."
    return f"With the same dice, the answer is the same up to {plural(holds_up_to, 'brain')}."
