"""The pocket cards as pictures, poker size, front and back. All lengths are in millimetres, from the top left."""

import textwrap
from dataclasses import dataclass
from math import inf
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, Rectangle

from zdice.charts import card_words as words
from zdice.charts.canvas import INK, house_style, save
from zdice.charts.drawn_dice import POINTS_A_MM, draw_die, draw_icon
from zdice.rules.ruleset import RuleSet
from zdice.strategies.card import Card, Line
from zdice.strategies.chart_csv import Range

WIDTH, HEIGHT, MARGIN, BAND = 63.0, 88.0, 4.0, 14.0
INSIDE = WIDTH - 2 * MARGIN
LABELS = 28.0  # the width of a grid's first column
PAGE = (210.0, 279.0)  # fits both A4 and Letter
DIE, TEXT_SIZES = 8.0, (9, 8.5, 8, 7.5, 7, 6.5, 6, 5.7, 5.4, 5)  # on the back; the largest that fits is used
LETTER = 0.54  # a letter's mean width, as a share of its size
DARK, LIME, GREY, TINT = "#1f2a1c", "#b6e36a", "#555555", "#eef3e6"


@dataclass
class _Side:
    """One side of a card, being filled from the top."""

    axes: Axes
    left: float
    top: float
    used: float = BAND + 3

    def text(self, x: float, y: float, text: str, size: float, **style: Any) -> None:
        settings: dict[str, Any] = {"color": INK, "va": "center", "linespacing": 1.15, "zorder": 5} | style
        self.axes.text(self.left + x, self.top + y, text, size=size, **settings)

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self.axes.add_patch(Rectangle((self.left + x, self.top + y), width, height, facecolor=colour, lw=0, zorder=2))

    def die(self, name: str, face: str, x: float, y: float, size: float) -> None:
        draw_die(self.axes, name, face, self.left + x, self.top + y, size)

    def shotguns(self, count: int, x: float, y: float, size: float) -> None:
        for nth in range(count):
            draw_icon(
                self.axes, "shotgun", self.left + x + nth * size * min(1, 2 / count), self.top + y, size, INK, "white"
            )

    def paragraph(self, text: str, size: float, closer: float = 0.0, **style: Any) -> None:
        self.text(MARGIN, self.used, _wrapped(text, INSIDE, size), size, va="top", **style)
        self.used += _height(text, size) - closer

    def frame(self, title: str, game: str, foot: str, rounded: bool) -> None:
        corners = f"round,pad=0,rounding_size={3 if rounded else 0.01}"
        edge = FancyBboxPatch(
            (self.left, self.top), WIDTH, HEIGHT, corners, facecolor="white", edgecolor="#999999", lw=0.4
        )
        band = Rectangle((self.left, self.top), WIDTH, BAND, facecolor=DARK, lw=0, zorder=2)
        self.axes.add_patch(edge)
        self.axes.add_patch(band).set_clip_path(edge)
        self.text(MARGIN, 4.4, game, min(6.5, INSIDE * POINTS_A_MM / LETTER / len(game)), color=LIME)
        self.text(MARGIN, 9.6, title, 11.5, color="white", weight="bold")
        self.text(WIDTH / 2, HEIGHT - 3.6, foot, 5.5, color=GREY, ha="center")


def _wrapped(text: str, width: float, size: float) -> str:
    return textwrap.fill(
        text, max(int(width * POINTS_A_MM / LETTER / size), 4), break_on_hyphens=False, break_long_words=False
    )


def _height(paragraph: str, size: float) -> float:
    """With the gap after it."""
    return (_wrapped(paragraph, INSIDE, size).count("\n") + 1) * size / POINTS_A_MM * 1.17 + 1.2


def _entry(entry: float) -> str:
    return "never" if entry == inf else f"{entry:g}"


def _sentences(side: _Side, rules: RuleSet, card: Card) -> None:
    lines = words.shown_lines(rules, card)
    height = min(21.0, (HEIGHT - side.used - 7) / len(lines))
    scale = height / 21
    for line in lines:
        middle, rule = side.used + height / 2 - 0.7, words.rule_for(rules, line).removesuffix(".")
        label, _, rest = rule.partition(": ")
        rest, _, exception = rest.partition(" (")
        side.box(MARGIN, side.used, INSIDE, height - 1.4, TINT)
        side.shotguns(max(rules.shotguns - line.lives, 0), WIDTH - MARGIN - 12 * scale, side.used + 1.2, 5.2 * scale)
        side.text(MARGIN + 2.5, middle - 5.6 * scale, label, 8 * scale, color=GREY)
        side.text(
            MARGIN + 2.5, middle + 0.6 * scale, rest.capitalize(), min(12.5, 212 / len(rest)) * scale, weight="bold"
        )
        side.text(MARGIN + 2.5, middle + 6 * scale, exception.removesuffix(")").capitalize(), 6.5 * scale)
        side.used += height


def _feet_label(side: _Side, rules: RuleSet, bounds: Range | None, y: float, height: float) -> None:
    """A typical handful of such feet, and the words for them. None stands for the bus."""
    size = min(height - 1.2, 5.6)
    if bounds is None:
        side.die("bus", "bus", MARGIN + 1, y - size / 2, size)
    else:
        typical = int(min(max(0, bounds[0]), bounds[1]))
        safe, risky = words.colours(rules)
        for nth, name in enumerate([safe if typical > 0 else risky] * min(abs(typical), 2) or [safe, risky]):
            side.die(name, "feet", MARGIN + 1 + nth * (size + 0.4), y - size / 2, size)
    label, x = words.feet_balance(rules, bounds) if bounds else "with the bus", MARGIN + 2.4 + 2 * size
    side.text(x, y, _wrapped(label, LABELS + MARGIN - x + 1, 6), 6)


def _grid(side: _Side, rules: RuleSet, card: Card, columns: list[list[float]], height: float) -> None:
    """A row for each range of the feet, and one for the bus."""
    width = (INSIDE - LABELS) / len(columns)
    for row, bounds in enumerate([*card.feet, *([None] if rules.bus else [])]):
        middle = side.used + height / 2
        side.box(MARGIN, side.used, INSIDE, height, TINT if row % 2 == 0 else "white")
        _feet_label(side, rules, bounds, middle, height)
        for place, column in enumerate(columns):
            size = min(height * 1.7, 13 if column[row] < inf else 6)
            side.text(
                MARGIN + LABELS + (place + 0.5) * width,
                middle + 0.25,
                _entry(column[row]),
                size,
                weight="bold",
                ha="center",
            )
        side.used += height


def _headings(side: _Side, headings: list[str], size: float, height: float) -> None:
    width = (INSIDE - LABELS) / len(headings)
    for place, heading in enumerate(headings):
        x = MARGIN + LABELS + (place + 0.5) * width
        side.text(x, side.used + height - 0.5, _wrapped(heading, width - 2.2, size), size, ha="center", va="bottom")
    side.used += height


def _columns(line: Line) -> list[list[float]]:
    return [list(column) for column in zip(*line.on_foot, *filter(None, [line.by_bus]), strict=True)]


def _front(side: _Side, rules: RuleSet, card: Card) -> None:
    if len(card.feet) == 1:
        return _sentences(side, rules, card)
    lines, side.used = words.shown_lines(rules, card), BAND + 2
    always = [f"{words.shotguns(rules, line)}: always roll." for line in lines if words.never_stops(line)]
    lines, rows = [line for line in lines if not words.never_stops(line)], len(card.feet) + bool(rules.bus)
    against = " against ".join(words.colours(rules))
    if len(card.cup) == 1:
        side.paragraph(" ".join(always), 7.5, 0.6, weight="bold")
        side.paragraph("Otherwise, stop at this many brains:", 7)
        side.text(MARGIN + 1, side.used + 4.4, f"Your feet:\n{against}", 6, color=GREY)
        _headings(side, [words.shotguns(rules, line) for line in lines], 5.7, 7.5)
        return _grid(side, rules, card, [_columns(line)[0] for line in lines], min(12, (HEIGHT - 7 - side.used) / rows))
    side.paragraph(" ".join(always), 6.5, 1.1, weight="bold")
    side.paragraph("Otherwise, stop at this many brains:", 6.5, 1.2)
    side.text(MARGIN + LABELS - 1.5, side.used + 4.4, "The cup has", 6, color=GREY, ha="right")
    _headings(side, [words.balance(rules, cup) for cup in card.cup], 5, 7.4)
    height = ((HEIGHT - 6 - side.used) / len(lines) - 3.6) / rows
    for line in lines:
        side.box(MARGIN, side.used, INSIDE, 3.6, DARK)
        side.text(
            MARGIN + 1,
            side.used + 1.9,
            f"{words.shotguns(rules, line)}. Your feet: {against}",
            6,
            color="white",
            weight="bold",
        )
        side.used += 3.6
        _grid(side, rules, card, _columns(line), min(height, 8))
    return None


def _back(side: _Side, rules: RuleSet, card: Card) -> None:
    notes = [" ".join(words.counting(rules, card)), *words.expansions(rules, card)]
    notes, example = ["Stop when you have that many brains, or more.", *filter(None, notes)], words.example(rules, card)
    texts, room = [*notes, f"Example: {example.text}" if example else ""], HEIGHT - side.used - 6.5 - DIE - 6
    size = next((size for size in TEXT_SIZES if sum(_height(text, size) for text in texts) <= room), TEXT_SIZES[-1])
    for note in notes:
        side.paragraph(note, size)
    if example:
        side.used += 0.6
        side.box(MARGIN - 1.5, side.used, INSIDE + 3, DIE + 4.6 + _height(texts[-1], size), TINT)
        lots = list(zip(rules.dice, example.position.lots, strict=True))
        shown = [
            (kind.name, face)
            for field, face in (("singles", "brain"), ("aside", "shotgun"), ("feet", "feet"))
            for kind, lot in lots
            for _ in range(getattr(lot, field))
        ]
        for nth, (name, face) in enumerate(shown):
            side.die(name, face, MARGIN + nth * (DIE + 1.6), side.used + 1.8, DIE)
        side.used += DIE + 3.4
        side.paragraph(texts[-1], size)


def draw_cards(rules: RuleSet, cards: list[Card], path: str) -> None:
    """A PDF is a page to print and cut; any other picture holds just the cards."""
    to_print = path.lower().endswith(".pdf")
    gap, (across, down) = 0 if to_print else 3, (len(cards), 2) if len(cards) > 1 else (2, 1)
    size = across * (WIDTH + gap) - gap, down * (HEIGHT + gap) - gap
    page = PAGE if to_print else (size[0] + 2 * gap, size[1] + 2 * gap)
    left, top = (page[0] - size[0]) / 2, (page[1] - size[1]) / 2
    with house_style():
        figure = Figure((page[0] / 25.4, page[1] / 25.4))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, page[0]), ylim=(page[1], 0))
        axes.set_axis_off()
        for place, card in enumerate(cards):
            spots = [(place, 0), (place, 1) if down > 1 else (1, 0)]
            front, back = (_Side(axes, left + x * (WIDTH + gap), top + y * (HEIGHT + gap)) for x, y in spots)
            game, name = words.game_title(rules), words.TITLES[card.size]
            front.frame(name, game, f"Against perfect play, this {words.cost(card)}", not to_print)
            back.frame(name, "How to use this card", f"{words.PICKS[card.size]} From zdice.", not to_print)
            _front(front, rules, card)
            _back(back, rules, card)
        if to_print:
            _cut_marks(axes, [left + n * WIDTH for n in range(across + 1)], [top + n * HEIGHT for n in range(down + 1)])
        save([figure], path)


def _cut_marks(axes: Axes, xs: list[float], ys: list[float]) -> None:
    for near, far in ((-1.5, -6), (1.5, 6)):
        x, y = (edges[0 if near < 0 else -1] for edges in (xs, ys))
        axes.vlines(xs, y + near, y + far, color=INK, lw=0.4)
        axes.hlines(ys, x + near, x + far, color=INK, lw=0.4)
    note = "Print at actual size. Cut along the marks, and glue each front to its back."
    axes.text(PAGE[0] / 2, ys[0] - 14, note, size=9, ha="center", color=GREY)
