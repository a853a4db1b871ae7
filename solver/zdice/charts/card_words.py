"""What a pocket card says, in a player's words. Every format shows these same sentences, in plain ASCII."""

from math import inf
from typing import NamedTuple

from zdice.charts.labels import dice_leaning
from zdice.phrases import listed, plural
from zdice.reading.rule_files import load_rules
from zdice.rules import moves
from zdice.rules.dice import Die, Face, Sign
from zdice.rules.position import Action, Position, start
from zdice.rules.ruleset import HAND, RuleSet
from zdice.strategies.card import Card, Line
from zdice.strategies.chart_csv import ANY, Chart, Range
from zdice.strategies.facts import leaning
from zdice.strategies.win_card import WinCard

TITLES = {"small": "By heart", "medium": "By your feet", "large": "By feet and cup"}
PURPOSE = 'For the most brains. The card "To win" wins more games.'
TOKEN = "a brain token"
NO_LOSS = 1e-6  # brains a turn
DOING = {Action.STOP: "stop", Action.ROLL: "roll", Action.BUS: "catch the bus"}


class Note(NamedTuple):
    head: str  # in bold, where there is any
    text: str

    def __str__(self) -> str:
        return f"{self.head} {self.text}".strip()


class FeetRow(NamedTuple):
    label: str
    dice: list[str]  # a typical handful
    place: int | None  # among the card's ranges of the feet, or None for the bus

    def entries(self, line: Line) -> list[float]:
        return line.by_bus if self.place is None else line.on_foot[self.place]


class Example(NamedTuple):
    position: Position
    text: str


def game_title(rules: RuleSet) -> str:
    """The title, with the game's name, any name that the box goes by, and what has been changed."""
    if rules.title == load_rules("horde").title:
        return rules.called("Zombie Dice: Horde")
    return rules.called(rules.title if "Zombie" in rules.title else f"Zombie Dice: {rules.title}")


def colours(rules: RuleSet) -> tuple[str, str]:
    """What to call safe dice and risky ones."""
    return next(iter(dice_leaning(rules, 1)), "safe"), next(iter(dice_leaning(rules, -1)), "risky")


def balance(rules: RuleSet, bounds: Range) -> str:
    """A range of safe dice less risky ones: `2+ more red`, `equal`, `1-2 more green`, `equal or more green`."""
    (low, high), (safe, risky) = bounds, colours(rules)

    def more(least: float, most: float, colour: str) -> str:
        if most == inf:
            return f"more {colour}" if least == 1 else f"{least:g}+ more {colour}"
        return f"{least:g} more {colour}" if least == most else f"{least:g}-{most:g} more {colour}"

    if bounds == ANY:
        return "any"
    if low > 0 or high < 0:
        return more(low, high, safe) if low > 0 else more(-high, -low, risky)
    if low == 0 < high < inf or -inf < low < 0 == high:
        return more(0, high, safe) if high else more(0, -low, risky)
    if -inf == low < 0 < high or low < 0 < high == inf:
        return f"at most {more(high, high, safe) if high < inf else more(-low, -low, risky)}"
    sides = [more(1, -low, risky) if low else "", "equal", more(1, high, safe) if high else ""]
    return listed(filter(None, sides), "or")


def feet_rows(rules: RuleSet, card: Card) -> list[FeetRow]:
    (safe, risky), rows = colours(rules), []
    for place, bounds in enumerate(card.feet):
        typical = int(min(max(0, bounds[0]), bounds[1]))
        dice = [safe if typical > 0 else risky] * min(abs(typical), 2)
        rows.append(FeetRow("equal, or none" if bounds == (0, 0) else balance(rules, bounds), dice, place))
        if rules.bus and not typical:
            rows.append(FeetRow("equal/none, by bus", ["bus"], None))
    return rows


def shotguns(rules: RuleSet, lives: int) -> str:
    if lives > rules.shotguns:
        return "Helmet and no shotguns"
    return plural(rules.shotguns - lives, "shotgun") if lives < rules.shotguns else "No shotguns"


def shown_lines(rules: RuleSet, card: Card) -> list[Line]:
    """Without the line for the helmet and no shotguns, if it says no more than the next."""
    first, *rest = card.lines
    return rest if first.lives > rules.shotguns and never_stops(rest[0]) else card.lines


def never_stops(line: Line) -> bool:
    return all(entry == inf for row in (*line.on_foot, line.by_bus) for entry in row)


def always(rules: RuleSet, card: Card) -> list[str]:
    return [f"{shotguns(rules, line.lives)}: always roll." for line in shown_lines(rules, card) if never_stops(line)]


def grid_lines(rules: RuleSet, card: Card) -> list[Line]:
    return [line for line in shown_lines(rules, card) if not never_stops(line)]


def entry(brains: float) -> str:
    return "never" if brains == inf else f"{brains:g}"


def stop_at(entry: float) -> str:
    if entry == inf:
        return "always roll"
    if entry <= 1:
        return "stop if you have a brain" if entry else "always stop"
    return f"stop at {entry:g} brains"


def bus_exception(line: Line) -> str:
    """On the small card."""
    differs = line.by_bus and line.by_bus != line.on_foot[0]
    return f"with the bus in your next roll, {stop_at(line.by_bus[0])}" if differs else ""


def rule_for(rules: RuleSet, line: Line) -> str:
    """A line of the small card: `1 shotgun: stop at 5 brains.`"""
    exception = f" ({bus_exception(line)})" if bus_exception(line) else ""
    return f"{shotguns(rules, line.lives)}: {stop_at(line.on_foot[0][0])}{exception}."


def cost(card: Card) -> str:
    if (lost := card.optimal - card.mean) < NO_LOSS:
        return "as good as best play"
    return (
        f"gives up 1 brain in {float(f'{1 / lost:.2g}'):,.0f} turns"
        if lost < 0.5
        else f"gives up {lost:.1f} brains a turn"
    )


def cost_in_full(card: Card) -> str:
    return f"Against perfect play, this {cost(card)}" if card.optimal - card.mean >= NO_LOSS else "As good as best play"


def how_to_use(rules: RuleSet, card: Card) -> list[Note]:
    if len(card.feet) == 1:
        return [*_meaning(rules, card), *counting(rules, card), *expansions(rules)]
    return [*counting(rules, card), *bus_row(rules, card), *expansions(rules)]


def _meaning(rules: RuleSet, card: Card) -> list[Note]:
    """Of the first number on the small card, if it has one."""
    numbers = [line.on_foot[0][0] for line in shown_lines(rules, card) if 1 < line.on_foot[0][0] < inf]
    return [Note(f'"Stop at {n:g}"', f"means {n:g} or more brains this turn. With fewer, go on.") for n in numbers[:1]]


def counting(rules: RuleSet, card: Card) -> list[Note]:
    """How to judge the feet and the cup."""
    if len(card.feet) == 1:
        return [Note("Feet.", other_dice(rules))] if rules.bus and any(die.hero for die in rules.dice) else []
    safe, risky = colours(rules)
    notes = [Note("Feet.", f"Each {risky} foot cancels a {safe} one: see what is left. {other_dice(rules)}".strip())]
    if len(card.cup) > 1:
        notes.append(Note("Cup.", f"Count the dice still in it the same way. Entries climb fast as it turns {safe}."))
    return notes


def bus_row(rules: RuleSet, card: Card) -> list[Note]:
    if not rules.bus or len(card.feet) == 1:
        return []
    even = next(place for place, (low, high) in enumerate(card.feet) if low <= 0 <= high)
    lower = any(bus < foot for line in card.lines for bus, foot in zip(line.by_bus, line.on_foot[even], strict=True))
    why = " That row can be lower, as a good cup is safer than the bus." if lower else ""
    return [Note('"By bus"', f"is for when your next roll would have the bus die in it.{why}")]


def other_dice(rules: RuleSet) -> str:
    sentences = [
        f"Count {listed(_named(rules, name) for name in rest)} as {first}."
        for first, *rest in filter(None, (dice_leaning(rules, way) for way in (1, -1)))
        if rest
    ]
    if neutral := dice_leaning(rules, 0):
        sentences.append(f"Ignore {listed(_named(rules, name) for name in neutral)}.")
    return " ".join(sentences)


def _named(rules: RuleSet, name: str) -> str:
    return name.title() if rules.dice[rules.kind(name)].hero else name


def bus_rule(rules: RuleSet, card: Card | WinCard) -> list[Note]:
    if not rules.bus:
        return []
    catch = _catching(rules, card.catch_up_to)
    counts_feet = isinstance(card, WinCard) or len(card.feet) > 1
    stay = "stay on, and count no feet" if counts_feet else "stay on"
    if card.stay_up_to >= HAND - 1:
        return [Note("Bus.", f"{catch} Once on it, {stay}.")]
    if card.stay_up_to <= -HAND:
        return [Note("Bus.", f"{catch} Get off at once.")]
    return [Note("Bus.", f"{catch} Get off with {_feet_past(rules, card.stay_up_to)}; if not, {stay}.")]


def expansions(rules: RuleSet) -> list[Note]:
    notes = []
    if rules.bus:
        notes.append(
            Note("Why get off?", "Catching the bus keeps your feet (two at most), but staying on discards them.")
        )
    if rules.has_sign(Sign.RUN_OVER):
        notes.append(Note("Run Over.", f"Give up {', or else '.join(_losses(rules))}."))
    if Face.HELMET in rules.items:
        notes.append(Note("Helmet.", "Count one shotgun fewer."))
    return notes


def _losses(rules: RuleSet) -> list[str]:
    """What a card gives up, in order, as far as the first die that it would rather keep than a token."""

    def brain(die: Die) -> str:
        return f"{die.name.title()}'s single brain" if die.hero else f"a {die.name} brain"

    singles = [loss for loss in Chart(rules, "card", [], safest_first=True).losses if not loss.double]
    names = [TOKEN if loss.kind is None else brain(rules.dice[loss.kind]) for loss in singles]
    return names[: names.index(TOKEN) + 2]


def _catching(rules: RuleSet, up_to: int) -> str:
    if up_to <= -HAND:
        return "Never catch it."
    unless = f", but not with {_feet_past(rules, up_to)}" if up_to < HAND - 1 else ""
    return f"Unless you stop, catch it{unless}."


def _feet_past(rules: RuleSet, most: int) -> str:
    """Feet whose balance is more than this."""
    safe, risky = colours(rules)
    if most in (0, 1):
        return f"two {safe} feet" if most else f"more {safe} feet than {risky}"
    return f'feet that are "{balance(rules, (most + 1, inf))}"'


def example(rules: RuleSet, card: Card) -> Example | None:
    position = example_position(rules)
    return position and Example(position, _reading(rules, card, position))


def example_position(rules: RuleSet) -> Position | None:
    """Three brains, a shotgun and a safe foot; None if these dice cannot lie so."""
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
    return position if len(moves.legal_actions(position)) > 1 else None


def _reading(rules: RuleSet, card: Card, position: Position) -> str:
    chart = card.chart(rules)
    row, (action,) = chart.row_for(position), chart.chances(position)
    text = f"You have 3 brains, 1 shotgun and a {next(iter(position.feet))} foot."
    if len(card.cup) > 1:
        cup = {way: sum(position.cup.get(name, 0) for name in dice_leaning(rules, way)) for way in (1, -1)}
        low, high = next((low, high) for low, high in card.cup if low <= cup[1] - cup[-1] <= high)
        safe, risky = colours(rules)
        text += f' The cup counts {cup[1]} {safe} and {cup[-1]} {risky}: "{balance(rules, (low, high))}".'
    fewer = ". You have fewer" if action is not Action.STOP and row.stop_at < inf else ""
    return f"{text} The card says {stop_at(row.stop_at)}{fewer}, so {DOING[action]}."
