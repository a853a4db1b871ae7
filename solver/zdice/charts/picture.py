"""A sheet as a picture, in the style of the cards. All lengths are in millimetres, from the top left."""

from itertools import accumulate

from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from zdice.charts.canvas import DARK, INK, LIME, PAGE, POINTS_A_MM, house_style, save, text_width, wrapped
from zdice.charts.drawn_dice import draw_chip
from zdice.charts.sheet import Cell, Grid, Sheet, with_columns

MARGIN, GAP, BAND, TITLE, HEAD, LINE = 11.0, 4.0, 12.0, 6.5, 4.0, 3.9
INSIDE = PAGE[0] - 2 * MARGIN
LOWEST_ROW, USUAL_ROW, TALLEST_ROW = 4.4, 6.0, 11.0  # on paper, rows are stretched to fill the page
NOTE_SIZE, CELL_SIZE, CHIP = 8.0, 10.0, 4.4
SHADES = LinearSegmentedColormap.from_list("shades", ["white", "#d9ebbd", "#86c166"])  # black is clear on all

Band = list[Grid]  # side by side


def _rows(bands: list[Band]) -> int:
    return sum(max(len(grid.rows) for grid in band) for band in bands)


def _height(bands: list[Band], row: float) -> float:
    return sum(TITLE + HEAD * max(len(grid.heads) for grid in band) + GAP for band in bands) + row * _rows(bands)


def _filled(bands: list[Band], room: float, row: float) -> list[list[Band]]:
    pages: list[list[Band]] = [[]]
    for band in bands:
        if pages[-1] and _height([*pages[-1], band], row) > room:
            pages.append([])
        pages[-1].append(band)
    return pages


def _pages(bands: list[Band], room: float) -> list[list[Band]]:
    """As few as will hold them, and about equally full."""
    fewest, row = len(_filled(bands, room, LOWEST_ROW)), LOWEST_ROW
    while row < TALLEST_ROW and len(_filled(bands, room, row + 0.1)) == fewest:
        row += 0.1
    return _filled(bands, room, row)


def _write(axes: Axes, x: float, y: float, text: str, size: float, room: float, **style: str) -> None:
    """Smaller, if it would not fit."""
    width = text_width(text, "weight" in style) / POINTS_A_MM
    axes.text(x, y, text, {"size": min(size, room / width), "va": "center_baseline", "color": INK} | style, zorder=5)


def _edges(grid: Grid, left: float, room: float) -> list[float]:
    """Columns of short entries are all as wide, and dice take less room than their names."""
    label, *columns = grid.widths(1)
    if any(row[0].dice for row in grid.rows):
        label_room = 3 * CHIP + 2.5
        return [left, *(left + label_room + n * (room - label_room) / len(columns) for n in range(len(columns) + 1))]
    widths = [width + 1.5 for width in (label, *([max(columns)] * len(columns) if len(columns) > 2 else columns))]
    return list(accumulate((width * room / sum(widths) for width in widths), initial=left))


def _draw_cell(axes: Axes, cell: Cell, box: Rectangle, size: float, is_label: bool) -> None:
    (left, top), width, height = box.get_xy(), box.get_width(), box.get_height()
    if cell.bar:
        axes.add_patch(Rectangle((left, top + 0.7), width * cell.bar, height - 1.4, color=LIME, lw=0, zorder=2))
    chip = min(CHIP, height - 0.6)
    for nth, name in enumerate(cell.dice):
        draw_chip(axes, name, left + 0.8 + nth * (chip + 0.4), top + (height - chip) / 2, chip)
    if cell.text and not cell.dice:
        x, align = (left + 1, "left") if is_label or cell.bar else (left + width / 2, "center")
        _write(axes, x, top + height / 2, cell.text, size, max(width - 1.8, width / 2), ha=align)


def _draw_grid(axes: Axes, grid: Grid, left: float, top: float, room: float, height: float) -> None:
    _write(axes, left, top + TITLE / 2, grid.title, 9.5, room, weight="bold")
    edges, boxes = _edges(grid, left, room), []
    tops = accumulate([*[HEAD] * len(grid.heads), *[height] * len(grid.rows)], initial=top + TITLE)
    for number, (row, y) in enumerate(zip(grid.heads + grid.rows, tops, strict=False)):
        is_head = number < len(grid.heads)
        for cell, at in with_columns(row):
            box = Rectangle((edges[at], y), edges[at + cell.span] - edges[at], HEAD if is_head else height, lw=0.4)
            box.set(
                facecolor="#e8e8e8" if is_head else SHADES(cell.shade), edgecolor="#e8e8e8" if is_head else "#aaaaaa"
            )
            boxes.append(box)
            _draw_cell(axes, cell, box, 7 if is_head else min(CELL_SIZE, height * 1.6), not at)
    axes.add_collection(PatchCollection(boxes, match_original=True))


def _draw_page(sheet: Sheet, notes: list[str], bands: list[Band], row: float, height: float) -> Figure:
    figure = Figure((PAGE[0] / 25.4, height / 25.4))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, PAGE[0]), ylim=(height, 0))
    axes.set_axis_off()
    axes.add_patch(Rectangle((MARGIN, MARGIN), INSIDE, BAND, color=DARK, lw=0))
    _write(axes, MARGIN + GAP, MARGIN + BAND / 2, sheet.title, 15, INSIDE - 2 * GAP, weight="bold", color="white")
    for number, line in enumerate(notes, 1):
        _write(axes, MARGIN, MARGIN + BAND + LINE * number, line, NOTE_SIZE, INSIDE)
    top, room = _heading(notes), (INSIDE + GAP) / sheet.across - GAP
    for band in bands:
        for place, grid in enumerate(band):
            _draw_grid(axes, grid, MARGIN + place * (room + GAP), top, room, row)
        top += _height([band], row)
    return figure


def _heading(notes: list[str]) -> float:
    return MARGIN + BAND + LINE * (len(notes) + 1)


def draw_sheet(sheet: Sheet, path: str) -> None:
    """A PDF has pages to print; any other picture is as long as it needs to be."""
    bands = [sheet.grids[at : at + sheet.across] for at in range(0, len(sheet.grids), sheet.across)]
    with house_style():
        notes = [line for note in sheet.notes for line in wrapped(note, INSIDE * POINTS_A_MM / NOTE_SIZE)]
        around = _heading(notes) + MARGIN - GAP
        if not path.lower().endswith(".pdf"):
            return save([_draw_page(sheet, notes, bands, USUAL_ROW, around + _height(bands, USUAL_ROW))], path)
        figures = []
        for page in _pages(bands, PAGE[1] - around):
            row = min(max((PAGE[1] - around - _height(page, 0)) / max(_rows(page), 1), LOWEST_ROW), TALLEST_ROW)
            figures.append(_draw_page(sheet, notes, page, row, max(PAGE[1], around + _height(page, row))))
        return save(figures, path)
