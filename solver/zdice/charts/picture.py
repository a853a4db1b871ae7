"""A sheet as a picture. All lengths are in inches, from the top left."""

import textwrap
from itertools import accumulate

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from zdice.charts.canvas import INK, PALE, house_style, save
from zdice.charts.sheet import Grid, Sheet, with_columns

WIDTH, HEIGHT, MARGIN = 8.27, 11.0, 0.5  # fits both A4 and Letter
ROW, LINE, GAP = 0.235, 0.17, 0.3
INSIDE = WIDTH - 2 * MARGIN


def _height(band: list[Grid]) -> float:
    return LINE * 1.6 + ROW * max(len(grid.heads) + len(grid.rows) for grid in band) + GAP


def _draw_grid(axes: Axes, grid: Grid, margin: float, top: float, room: float) -> None:
    label, *columns = grid.widths(1)
    even = [max(columns)] * len(columns) if len(columns) > 2 else columns
    widths = [width + 1.5 for width in (label, *even)]
    letter = min(room / sum(widths), 0.095)
    edges = list(accumulate((width * letter for width in widths), initial=margin))
    size = min(letter * 72 / 0.6, 9.0)
    axes.text(
        margin, top + LINE, grid.title, size=min(9.5, room * 72 / 0.64 / len(grid.title)), weight="bold", color=INK
    )
    boxes, colours = [], []
    for number, row in enumerate(grid.heads + grid.rows):
        y, head = top + LINE * 1.6 + number * ROW, number < len(grid.heads)
        for cell, at in with_columns(row):
            left, right = edges[at], edges[at + cell.span]
            boxes.append(Rectangle((left, y), right - left, ROW))
            colours.append("#eeeeee" if head else colormaps["Blues"](cell.shade * 0.85) if cell.shade else "white")
            if cell.bar:
                axes.add_patch(
                    Rectangle((left, y + 0.03), (right - left) * cell.bar * 0.98, ROW - 0.06, color=PALE, zorder=2)
                )
            x, align = (left + letter * 0.6, "left") if not at or cell.bar else ((left + right) / 2, "center")
            colour = "white" if cell.shade > 0.72 else INK
            if cell.text:
                axes.text(x, y + ROW / 2, cell.text, size=size, ha=align, va="center_baseline", color=colour)
    axes.add_collection(PatchCollection(boxes, facecolors=colours, edgecolors="#888888", linewidths=0.4))


def draw_sheet(sheet: Sheet, path: str) -> None:
    titles = textwrap.wrap(sheet.title, 62)
    notes = [line for note in sheet.notes for line in textwrap.wrap(note, 118)]
    heading = MARGIN + 0.28 * len(titles) + LINE * len(notes) + 0.2
    pages: list[list[list[Grid]]] = [[]]
    for band in (sheet.grids[at : at + sheet.across] for at in range(0, len(sheet.grids), sheet.across)):
        full = heading + sum(map(_height, [*pages[-1], band])) - GAP > HEIGHT - MARGIN
        if full and pages[-1] and path.lower().endswith(".pdf"):
            pages.append([])
        pages[-1].append(band)
    room = (INSIDE + GAP) / sheet.across - GAP
    with house_style():
        figures = []
        for bands in pages:
            height = max(heading + sum(map(_height, bands)) - GAP + MARGIN, HEIGHT * path.lower().endswith(".pdf"))
            figures.append(Figure((WIDTH, height)))
            axes = figures[-1].add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(height, 0))
            axes.set_axis_off()
            for number, line in enumerate(titles):
                axes.text(MARGIN, MARGIN + 0.28 * number + 0.1, line, size=13, weight="bold", color=INK)
            for number, line in enumerate(notes):
                axes.text(MARGIN, MARGIN + 0.28 * len(titles) + LINE * number + 0.1, line, size=8, color=INK)
            for band, top in zip(bands, accumulate(map(_height, bands), initial=heading), strict=False):
                for place, grid in enumerate(band):
                    _draw_grid(axes, grid, MARGIN + place * (room + GAP), top, room)
        save(figures, path)
