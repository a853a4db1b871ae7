"""The win card as a picture, front and back. All lengths are in millimetres, from the top left."""

from zdice.charts import card_words
from zdice.charts import win_card_words as words
from zdice.charts.canvas import DARK
from zdice.charts.card_side import BOTTOM, GREY, INSIDE, MARGIN, TINT, Side, fitting_size, page_of
from zdice.charts.card_words import Note
from zdice.game.win_card_search import win_card
from zdice.rules.ruleset import RuleSet
from zdice.strategies.win_card import WinCard

LABELS, ROW, SEAT_HEADING = 23.0, 4.3, 5.4  # the first column's width, and two heights


def draw_win_card(rules: RuleSet, path: str) -> None:
    card = win_card(rules)
    with page_of(1, path) as ((front, back),):
        front.frame(words.TITLE, card_words.game_title(rules), words.cost(card).capitalize())
        back.frame(words.TITLE, "How to use this card", "For any number of players. From zdice.")
        _front(front, rules, card)
        back.explain(words.how_to_use(rules, card), words.example(rules, card))


def _front(side: Side, rules: RuleSet, card: WinCard) -> None:
    columns = words.columns(rules)
    width = (INSIDE - LABELS) / len(columns)
    middles = [MARGIN + LABELS + (place + 0.5) * width for place in range(len(columns))]

    def row(label: str, numbers: list[int], colour: str) -> None:
        side.box(MARGIN, side.used, INSIDE, ROW, colour)
        side.line(MARGIN + 1, side.used + ROW / 2, label, 6.3, LABELS - 1)
        for number, x in zip(numbers, middles, strict=True):
            side.text(x, side.used + ROW / 2 + 0.25, str(number), 8.5, weight="bold", ha="center")
        side.used += ROW

    side.used -= 0.7
    side.note(Note(words.opening(rules), ""), 6.5, 0.6)
    top = side.used
    side.label(MARGIN, top, "Otherwise, stop at this many brains:", 6.5, LABELS, va="top")
    _seat_headings(side, rules)
    for (_, lives), x in zip(columns, middles, strict=True):
        side.shotguns(rules.shotguns - lives, x, side.used + 0.4, 3.1)
    side.text(MARGIN + LABELS - 1, side.used + 2.1, "shotguns", 5.8, color=GREY, ha="right")
    side.used += 3.9
    for nth, (gap, numbers) in enumerate(words.entries(rules, card).items()):
        row(gap, numbers, "white" if nth % 2 else TINT)

    side.used += 0.9
    feet, run, final_round = words.feet(rules, card), words.run(rules, ":"), words.final_round(rules, card)
    size = min(fitting_size([feet, run, final_round], BOTTOM + 0.8 - side.used - ROW), 7)
    side.note(feet, size)
    side.note(run, size, 0.2)
    row("in your column", words.run_from(rules, card), TINT)
    side.used += 0.9
    side.note(final_round, size)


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
