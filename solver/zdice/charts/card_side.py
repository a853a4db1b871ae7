"""One side of a poker-size card, and a page of them. All lengths are in millimetres, from the top left."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, Rectangle

from zdice.charts.canvas import DARK, INK, LIME, PAGE, POINTS_A_MM, house_style, save, text_width, wrapped
from zdice.charts.card_words import Example, Note
from zdice.charts.drawn_dice import draw_die, draw_icon

WIDTH, HEIGHT, MARGIN, BAND = 63.0, 88.0, 4.0, 12.5
INSIDE, BOTTOM = WIDTH - 2 * MARGIN, HEIGHT - 6  # the footnote is below that
GAP = 3.0  # between the cards of a picture that is not for cutting
DIE = 7.0  # in an example
TEXT_SIZES = (9, 8.5, 8, 7.5, 7, 6.7, 6.4, 6.1, 5.8, 5.5, 5.2, 4.9, 4.5, 4)  # the largest that fits is used
LEADING, AFTER_A_NOTE = 1.2 / POINTS_A_MM, 1.1  # a line's height for each point of its size, and a gap
GREY, TINT = "#4d4d4d", "#eaf1df"
FACES = {"singles": "brain", "aside": "shotgun", "feet": "feet"}


@dataclass
class Side:
    """It is filled from the top."""

    axes: Axes
    left: float
    top: float
    rounded: bool
    used: float = BAND + 2

    def text(self, x: float, y: float, text: str, size: float, **style: Any) -> None:
        settings: dict[str, Any] = {"color": INK, "va": "center", "linespacing": 1.15, "zorder": 5} | style
        self.axes.text(self.left + x, self.top + y, text, size=size, **settings)

    def line(self, x: float, y: float, text: str, size: float, room: float, **style: Any) -> None:
        """One line, made smaller if it would not fit."""
        width = text_width(text, style.get("weight") == "bold") / POINTS_A_MM
        self.text(x, y, text, min(size, room / max(width, 0.1)), **style)

    def label(self, x: float, y: float, text: str, size: float, room: float, **style: Any) -> None:
        """As many lines as it needs."""
        self.text(x, y, "\n".join(wrapped(text, room * POINTS_A_MM / size)), size, **style)

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self.axes.add_patch(Rectangle((self.left + x, self.top + y), width, height, facecolor=colour, lw=0, zorder=2))

    def die(self, name: str, face: str, x: float, y: float, size: float) -> None:
        draw_die(self.axes, name, face, self.left + x, self.top + y, size)

    def shotguns(self, count: int, middle: float, y: float, size: float) -> None:
        """In a row, which overlap if there are more than two."""
        step = size * 2 / max(count, 2)
        left = self.left + middle - (size + step * (count - 1)) / 2
        for nth in range(count):
            draw_icon(self.axes, "shotgun", left + nth * step, self.top + y, size, INK, "white")

    def note(self, note: Note, size: float, after: float = AFTER_A_NOTE) -> None:
        """A paragraph that opens in bold."""
        indent, baseline = _indent(note) * size / POINTS_A_MM, self.used + size * LEADING * 0.75
        self.text(MARGIN, baseline, note.head, size, weight="bold", va="baseline")
        for nth, line in enumerate(_lines(note, size)):
            self.text(MARGIN + (0 if nth else indent), baseline + nth * size * LEADING, line, size, va="baseline")
        self.used += height_of([note], size) - AFTER_A_NOTE + after

    def frame(self, title: str, above: str, footnote: str) -> None:
        corners, place = f"round,pad=0,rounding_size={3 if self.rounded else 0.01}", (self.left, self.top)
        edge = FancyBboxPatch(place, WIDTH, HEIGHT, corners, facecolor="white", edgecolor="#999999", lw=0.4)
        self.axes.add_patch(edge)
        self.axes.add_patch(Rectangle(place, WIDTH, BAND, facecolor=DARK, lw=0, zorder=2)).set_clip_path(edge)
        self.line(MARGIN, 4.3, above, 6.5, INSIDE, color=LIME)
        self.line(MARGIN, 8.8, title, 11.5, INSIDE, color="white", weight="bold")
        self.line(WIDTH / 2, HEIGHT - 3.7, footnote, 5.5, INSIDE, color=GREY, ha="center")

    def explain(self, notes: Sequence[Note], example: Example | None) -> None:
        """The back of a card: notes, and at the foot an example with its dice."""
        worked = [Note("Example.", example.text)] if example else []
        size = fitting_size([*notes, *worked], BOTTOM - self.used - (DIE + 4 if example else 0))
        for note in notes:
            self.note(note, size)
        if not example:
            return
        self.used = BOTTOM - DIE - 3 - height_of(worked, size)
        self.box(MARGIN - 1.5, self.used, INSIDE + 3, BOTTOM - self.used, TINT)
        lots = list(zip(example.position.rules.dice, example.position.lots, strict=True))
        dice = [(die.name, face) for at, face in FACES.items() for die, lot in lots for _ in range(getattr(lot, at))]
        for nth, (name, face) in enumerate(dice):
            self.die(name, face, MARGIN + nth * (DIE + 1.4), self.used + 1.5, DIE)
        self.used += DIE + 2.7
        self.note(worked[0], size)


def _indent(note: Note) -> float:
    return text_width(note.head, bold=True) + text_width(" ") if note.head else 0.0


def _lines(note: Note, size: float) -> list[str]:
    return wrapped(note.text, INSIDE * POINTS_A_MM / size, _indent(note))


def height_of(notes: Sequence[Note], size: float) -> float:
    return sum(len(_lines(note, size)) * size * LEADING + AFTER_A_NOTE for note in notes)


def fitting_size(notes: Sequence[Note], room: float) -> float:
    return next((size for size in TEXT_SIZES if height_of(notes, size) <= room), TEXT_SIZES[-1])


@contextmanager
def page_of(cards: int, path: str) -> Iterator[list[tuple[Side, Side]]]:
    """Each card's front and back, to fill in. A PDF is a page to print and cut; any other holds just the cards."""
    to_print = path.lower().endswith(".pdf")
    gap, (across, down) = 0 if to_print else GAP, (cards, 2) if cards > 1 else (2, 1)
    size = across * (WIDTH + gap) - gap, down * (HEIGHT + gap) - gap
    page = PAGE if to_print else (size[0] + 2 * gap, size[1] + 2 * gap)
    left, top = (page[0] - size[0]) / 2, (page[1] - size[1]) / 2
    with house_style():
        figure = Figure((page[0] / 25.4, page[1] / 25.4))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, page[0]), ylim=(page[1], 0))
        axes.set_axis_off()
        sides = [
            Side(axes, left + x * (WIDTH + gap), top + y * (HEIGHT + gap), not to_print)
            for y in range(down)
            for x in range(across)
        ]
        yield list(zip(sides[:cards], sides[cards:], strict=True))
        if to_print:
            _cut_marks(axes, [left + n * WIDTH for n in range(across + 1)], [top + n * HEIGHT for n in range(down + 1)])
        save([figure], path)


def _cut_marks(axes: Axes, xs: list[float], ys: list[float]) -> None:
    for x, y, near, far in ((xs[0], ys[0], -1.5, -6), (xs[-1], ys[-1], 1.5, 6)):
        axes.vlines(xs, y + near, y + far, color=INK, lw=0.4)
        axes.hlines(ys, x + near, x + far, color=INK, lw=0.4)
    note = "Print at actual size. Cut along the marks, and glue each front to its back."
    axes.text(PAGE[0] / 2, ys[0] - 14, note, size=9, ha="center", color=GREY)
