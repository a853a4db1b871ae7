"""What a pocket card says, in a player's words. Every format shows these same sentences, in plain ASCII."""

from math import inf
from typing import NamedTuple

from zdice.charts.labels import dice_leaning
from zdice.phrases import listed, plural
from zdice.reading.rule_files import load_rules
from zdice.rules import moves
from zdice.rules.dice import Face, Sign
from zdice.rules.position import Action, Lot, Position, start
from zdice.rules.ruleset import HAND, RuleSet
from zdice.strategies.card import Card, Line
from zdice.strategies.chart_csv import ANY, Range
from zdice.strategies.facts import leaning

TITLES = {"small": "By heart", "medium": "By your feet", "large": "By feet and cup"}
PICKS = {
    "small": "The simplest of three.",
    "medium": "The middle one of three.",
    "large": "The most accurate of three.",
}


class Example(NamedTuple):
    position: Position
    text: str


def game_title(rules: RuleSet) -> str:
    """The title, with the game's name and any name that the box goes by."""
    if rules.title == load_rules("horde").title:
        return "Zombie Dice: Horde"
    return rules.title if "Zombie" in rules.title else f"Zombie Dice: {rules.title}"


def colours(rules: RuleSet) -> tuple[str, str]:
    """What to call safe dice and risky ones."""
    return next(iter(dice_leaning(rules, 1)), "safe"), next(iter(dice_leaning(rules, -1)), "risky")


def balance(rules: RuleSet, bounds: Range) -> str:
    """A range of safe dice less risky ones: `2+ more red`, `even`, `1-2 more green`, `even or more green`."""
    (low, high), (safe, risky) = bounds, colours(rules)

    def more(least: float, most: float, colour: str) -> str:
        if most == inf:
            return f"more {colour}" if least == 1 else f"{least:g}+ more {colour}"
        return f"{least:g} more {colour}" if least == most else f"{least:g}-{most:g} more {colour}"

    if bounds == ANY:
        return "any"
    if low > 0 or high < 0:
        return more(low, high, safe) if low > 0 else more(-high, -low, risky)
    sides = [more(1, -low, risky) if low else "", "even", more(1, high, safe) if high else ""]
    return listed(filter(None, sides), "or")


def feet_balance(rules: RuleSet, bounds: Range) -> str:
    return "even, or no feet" if bounds == (0, 0) else balance(rules, bounds)


def shotguns(rules: RuleSet, line: Line) -> str:
    held = rules.shotguns - line.lives
    return plural(held, "shotgun") if held > 0 else "No shotguns"


def shown_lines(rules: RuleSet, card: Card) -> list[Line]:
    """Without the line for the helmet and no shotguns, if it says no more than the next."""
    first, *rest = card.lines
    return rest if first.lives > rules.shotguns and never_stops(rest[0]) else card.lines


def never_stops(line: Line) -> bool:
    return all(entry == inf for row in (*line.on_foot, line.by_bus) for entry in row)


def stop_at(entry: float) -> str:
    if entry == inf:
        return "always roll"
    if entry <= 1:
        return "stop if you have a brain" if entry else "always stop"
    return f"stop at {entry:g} brains"


def rule_for(rules: RuleSet, line: Line) -> str:
    """A line of the small card: `1 shotgun: stop at 5 brains.`"""
    on_foot, by_bus = line.on_foot[0][0], next(iter(line.by_bus), None)
    exception = "" if by_bus in (None, on_foot) else f" (with the bus, {stop_at(by_bus or 0)})"
    label = "Helmet and no shotguns" if line.lives > rules.shotguns else shotguns(rules, line)
    return f"{label}: {stop_at(on_foot)}{exception}."


def cost(card: Card) -> str:
    if (lost := card.optimal - card.mean) < 1e-6:
        return "as good as best play"
    return (
        f"gives up 1 brain in {float(f'{1 / lost:.2g}'):,.0f} turns"
        if lost < 0.5
        else f"gives up {lost:.1f} brains a turn"
    )


def counting(rules: RuleSet, card: Card) -> list[str]:
    """How to judge the feet and the cup."""
    if len(card.feet) == 1:
        return []
    safe, risky = colours(rules)
    where = "among your feet, and again in the cup" if len(card.cup) > 1 else "among your feet"
    sentences = [f"Count {safe} dice against {risky} {where}."]
    for first, *rest in filter(None, (dice_leaning(rules, way) for way in (1, -1))):
        if rest:
            sentences.append(f"Count {listed(_named(rules, name) for name in rest)} as {first}.")
    if neutral := dice_leaning(rules, 0):
        sentences.append(f"Ignore {listed(_named(rules, name) for name in neutral)}.")
    return sentences


def _named(rules: RuleSet, name: str) -> str:
    return name.title() if rules.dice[rules.kind(name)].hero else name


def expansions(rules: RuleSet, card: Card) -> list[str]:
    sentences = []
    if rules.bus:
        sentences += [
            _bus_rule(rules, card.catch_up_to, "Catch the bus whenever you can", "Never catch the bus"),
            _bus_rule(rules, card.stay_up_to, "Stay on the bus", "Get off the bus at once"),
        ]
        if len(card.feet) > 1:
            sentences.append("If that puts the bus in your next roll, use the bus row.")
    if rules.has_sign(Sign.RUN_OVER) and (safe := dice_leaning(rules, 1)):
        sentences.append(f"Run Over: give up a {safe[0]} brain if you can, or else a token.")
    if Face.HELMET in rules.items:
        sentences.append("With the helmet, count one shotgun fewer.")
    return sentences


def _bus_rule(rules: RuleSet, up_to: int, take: str, leave: str) -> str:
    if up_to >= HAND - 1 or up_to <= -HAND:
        return f"{take}." if up_to > 0 else f"{leave}."
    if up_to == 1:
        return f"{take}, unless you hold two {colours(rules)[0]} feet."
    safe, risky = colours(rules)
    if up_to == 0:
        return f"{take}, unless you hold more {safe} feet than {risky}."
    return f"{take}, but only while your feet have {balance(rules, (-inf, up_to))}."


def example(rules: RuleSet, card: Card) -> Example | None:
    """Three brains, a shotgun and a safe foot, read off the card; None if these dice cannot lie so."""
    position, order = start(rules), sorted(range(len(rules.dice)), key=lambda kind: -leaning(rules.dice[kind]))
    middling = sorted(order, key=lambda kind: abs(leaning(rules.dice[kind])))
    wanted = [("singles", Face.BRAIN, order)] * 2 + [("singles", Face.BRAIN, middling), ("feet", Face.FEET, order)]
    for place, face, kinds in (*wanted, ("aside", Face.SHOTGUN, order[::-1])):
        plain = [k for k in kinds if position.lots[k].cup and rules.dice[k].has(face) and not rules.dice[k].hero]
        if not plain or rules.shotguns < 2:
            return None
        lot = position.lots[plain[0]]
        position = position.with_lot(plain[0], lot._replace(cup=lot.cup - 1, **{place: getattr(lot, place) + 1}))
    position = position._replace(shotguns=1)
    return Example(position, _reading(rules, card, position)) if len(moves.legal_actions(position)) > 1 else None


def _reading(rules: RuleSet, card: Card, position: Position) -> str:
    def found(ranges: list[Range], field: str) -> Range:
        total = sum(
            leaning(die) * lot[Lot._fields.index(field)] for die, lot in zip(rules.dice, position.lots, strict=True)
        )
        return next(bounds for bounds in ranges if bounds[0] <= total <= bounds[1])

    chart = card.chart(rules)
    row, (action,) = chart.row_for(position), chart.chances(position)
    facts = ["3 brains", "1 shotgun", f"a {next(iter(position.feet))} foot"]
    if len(card.cup) > 1:
        facts.append(f'a cup that is "{balance(rules, found(card.cup, "cup"))}"')
    does = {Action.STOP: "stop", Action.ROLL: "roll", Action.BUS: "catch the bus"}[action]
    says = f"{'The bus row' if row.bus and len(card.feet) > 1 else 'The card'} says {stop_at(row.stop_at)}"
    fewer = ". You have fewer" if action is not Action.STOP and row.stop_at < inf else ""
    return f"You have {listed(facts)}. {says}{fewer}, so {does}."
