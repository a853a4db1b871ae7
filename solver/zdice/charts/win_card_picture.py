"""The win card as a picture, front and back. All lengths are in millimetres, from the top left."""

from zdice.charts import card_words
from zdice.charts import win_card_words as words
from zdice.charts.canvas import DARK
from zdice.charts.card_side import BOTTOM, GREY, INSIDE, MARGIN, TINT, Side, fitting_size, page_of
from zdice.game.win_card_search import win_card
from zdice.rules.ruleset import RuleSet
from zdice.strategies.win_card import WinCard

LABELS = 24.0  # the width of the first column
ROW, SEAT_HEADING, SHOTGUNS = 3.8, 5.0, 3.5  # heights


def draw_win_card(rules: RuleSet, path: str) -> None:
    card = win_card(rules)
    with page_of(1, path) as ((front, back),):
        front.frame(words.TITLE, card_words.game_title(rules), words.cost(card).capitalize())
        back.frame(f"{words.TITLE}: notes", card_words.game_title(rules), "For any number of players")
        _front(front, rules, card)
        back.explain(words.how_to_use(rules, card), words.example(rules, card))


def _front(side: Side, rules: RuleSet, card: WinCard) -> None:
    columns, entries, margins = words.columns(rules), words.entries(rules, card), words.margins(rules, card)
    width = (INSIDE - LABELS) / len(columns)
    middles = [MARGIN + LABELS + (place + 0.5) * width for place in range(len(columns))]

    def row(label: str, numbers: list[int], colour: str) -> None:
        side.box(MARGIN, side.used, INSIDE, ROW, colour)
        side.line(MARGIN + 1, side.used + ROW / 2, label, 6.2, LABELS - 2)
        for number, x in zip(numbers, middles, strict=True):
            side.text(x, side.used + ROW / 2 + 0.25, str(number), 8, weight="bold", ha="center")
        side.used += ROW

    steps = [words.final_round(rules, card), words.nothing_to_lose(rules), words.run(rules, ":"), words.otherwise(":")]
    feet, side.used = words.feet(rules, card), side.used - 0.8
    grids = ROW * (len(entries) + 2) + SEAT_HEADING + SHOTGUNS
    size = min(fitting_size([*steps, *feet], BOTTOM + 1 - side.used - grids), 7)
    side.note(steps[0], size, 0.2)
    _margins(side, margins)
    side.note(steps[1], size)
    side.note(steps[2], size, 0.3)
    _seat_headings(side, rules)
    for (_, lives), x in zip(columns, middles, strict=True):
        side.shotguns(rules.shotguns - lives, x, side.used + 0.3, SHOTGUNS - 0.6)
    side.text(MARGIN + LABELS - 1, side.used + SHOTGUNS / 2, "your shotguns", 5.8, color=GREY, ha="right")
    side.used += SHOTGUNS
    row("sum of scores", words.run_from(rules, card), TINT)
    side.used += 0.9
    side.note(steps[3], size, 0.2)
    for nth, (gap, numbers) in enumerate(entries.items()):
        row(gap, numbers, "white" if nth % 2 else TINT)
    side.used += 0.4
    for note in feet:
        side.note(note, size)


def _margins(side: Side, margins: dict[str, int]) -> None:
    for place, (held, margin) in enumerate(margins.items()):
        width = INSIDE / len(margins)
        left, middle = MARGIN + place * width, side.used + ROW / 2
        side.box(left, side.used, width - 1, ROW, TINT)
        side.line(left + width - 5.2, middle, f"{held}:", 5.6, width - 5.6, ha="right")
        side.text(left + width - 4.8, middle + 0.2, str(margin), 6.5, weight="bold")
    side.used += (ROW if margins else 0) + 0.9


def _seat_headings(side: Side, rules: RuleSet) -> None:
    if len(words.seats(rules)) > 1:
        width = (INSIDE - LABELS) / len(words.SEATS)
        for place, heading in enumerate(words.SEATS):
            left = MARGIN + LABELS + place * width
            side.box(left + 0.3, side.used, width - 0.3, SEAT_HEADING, DARK)
            side.label(
                left + width / 2, side.used + SEAT_HEADING / 2, heading, 5.7, width - 3.5, color="white", ha="center"
            )
    side.used += SEAT_HEADING
