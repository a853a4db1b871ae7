"""The pocket cards as pictures, front and back. All lengths are in millimetres, from the top left."""

from math import inf

from zdice.charts import card_words as words
from zdice.charts.canvas import DARK, POINTS_A_MM, wrapped
from zdice.charts.card_side import BOTTOM, GREY, INSIDE, LEADING, MARGIN, TINT, WIDTH, Side, height_of, page_of
from zdice.charts.card_words import Note
from zdice.rules.ruleset import RuleSet
from zdice.strategies.card import Card, Line

LABELS = 28.0  # the width of a grid's first column
SENTENCE, STRIPE = 22.0, 3.6  # the heights of a rule on the small card, and of a heading on the large one
BUS_SIZE, HEAD_SIZE = 7, 5  # in points: the small card's rule for the bus, and the large one's headings


def draw_cards(rules: RuleSet, cards: list[Card], path: str) -> None:
    with page_of(len(cards), path) as sides:
        for card, (front, back) in zip(cards, sides, strict=True):
            front.frame(words.TITLES[card.size], words.game_title(rules), words.cost_in_full(card))
            back.frame(f"{words.TITLES[card.size]}: notes", words.game_title(rules), words.PURPOSE)
            fill = _sentences if len(card.feet) == 1 else _by_feet if len(card.cup) == 1 else _by_feet_and_cup
            fill(front, rules, card)
            back.explain(words.how_to_use(rules, card), words.example(rules, card))


def _sentences(side: Side, rules: RuleSet, card: Card) -> None:
    lines, bus = words.shown_lines(rules, card), words.bus_rule(rules, card)
    side.used += 1
    height = min(SENTENCE, (BOTTOM - side.used - height_of(bus, BUS_SIZE)) / len(lines))
    scale, x, room = height / SENTENCE, MARGIN + 2.5, INSIDE - 5
    for line in lines:
        top, exception = side.used, words.bus_exception(line)
        side.box(MARGIN, top, INSIDE, height - 1.4, TINT)
        side.shotguns(rules.shotguns - line.lives, WIDTH - MARGIN - 7 * scale, top + 2 * scale, 5.2 * scale)
        side.text(x, top + 5 * scale, words.shotguns(rules, line.lives), 9 * scale, color=GREY)
        rule = words.stop_at(line.on_foot[0][0]).capitalize()
        side.line(x, top + (12 if exception else 13) * scale, rule, 13 * scale, room, weight="bold")
        side.line(x, top + 17.3 * scale, exception.capitalize(), 7 * scale, room)
        side.used += height
    for note in bus:
        side.note(note, BUS_SIZE)


def _opening(side: Side, rules: RuleSet, card: Card, size: float) -> list[Line]:
    """Write the lines that need no grid, and return the rest."""
    for sentence in words.always(rules, card):
        side.note(Note(sentence, ""), size, 0.3)
    side.note(Note("", "Otherwise, stop at this many brains or more."), 6.5, 0.3)
    for note in words.bus_rule(rules, card):
        side.note(note, size - 1.2, 0.3)
    return words.grid_lines(rules, card)


def _by_feet(side: Side, rules: RuleSet, card: Card) -> None:
    lines = _opening(side, rules, card, 7.5)
    side.text(MARGIN + 1, side.used + 6, f"Your feet,\n{_against(rules)}", 6.5, color=GREY)
    for line, x in zip(lines, _middles(len(lines)), strict=True):
        side.shotguns(rules.shotguns - line.lives, x, side.used + 1.6, 4)
        room = (INSIDE - LABELS) / len(lines) - 1
        side.line(x, side.used + 7.5, words.shotguns(rules, line.lives), 6.5, room, ha="center")
    side.used += 9.5
    rows = words.feet_rows(rules, card)
    entries = [[row.entries(line)[0] for line in lines] for row in rows]
    _grid(side, rules, rows, entries, min(12, (BOTTOM - side.used) / len(rows)))


def _by_feet_and_cup(side: Side, rules: RuleSet, card: Card) -> None:
    lines, rows = _opening(side, rules, card, 6.5), words.feet_rows(rules, card)
    room = (INSIDE - LABELS) / len(card.cup) - 1.6
    heads = [words.balance(rules, cup) for cup in card.cup]
    side.used += 0.5 + HEAD_SIZE * LEADING * max(len(wrapped(head, room * POINTS_A_MM / HEAD_SIZE)) for head in heads)
    side.text(MARGIN + LABELS - 1.5, side.used - 0.6, "The cup has \u25b8", 6, color=GREY, ha="right", va="bottom")
    for head, x in zip(heads, _middles(len(heads)), strict=True):
        side.label(x, side.used - 0.6, head, HEAD_SIZE, room, ha="center", va="bottom")
    height = min(((BOTTOM - side.used) / max(len(lines), 1) - STRIPE) / len(rows), 8)
    for line in lines:
        side.box(MARGIN, side.used, INSIDE, STRIPE, DARK)
        heading = f"{words.shotguns(rules, line.lives)}. Your feet, {_against(rules)}:"
        side.line(MARGIN + 1, side.used + STRIPE / 2 + 0.1, heading, 6.2, INSIDE - 2, color="white", weight="bold")
        side.used += STRIPE
        _grid(side, rules, rows, [row.entries(line) for row in rows], height)


def _against(rules: RuleSet) -> str:
    return " against ".join(words.colours(rules))


def _middles(columns: int) -> list[float]:
    return [MARGIN + LABELS + (place + 0.5) * (INSIDE - LABELS) / columns for place in range(columns)]


def _grid(side: Side, rules: RuleSet, rows: list[words.FeetRow], entries: list[list[float]], height: float) -> None:
    die = min(height - 1, 5.4)
    for nth, (row, numbers) in enumerate(zip(rows, entries, strict=True)):
        middle, x = side.used + height / 2, MARGIN + 2.4 + 2 * die
        side.box(MARGIN, side.used, INSIDE, height, "white" if nth % 2 else TINT)
        for place, name in enumerate(row.dice):
            face = "bus" if rules.bus and name == "bus" else "feet"
            side.die(name, face, MARGIN + 1 + place * (die + 0.4), middle - die / 2, die)
        (side.label if height > 6 else side.line)(x, middle, row.label, 6.2, MARGIN + LABELS - x)
        for entry, across in zip(numbers, _middles(len(numbers)), strict=True):
            size = min(height * 1.7, 13 if entry < inf else 6)
            side.text(across, middle + 0.25, words.entry(entry), size, weight="bold", ha="center")
        side.used += height
