"""A chart as plain tables of text, which any format can show."""

from collections.abc import Sequence
from typing import NamedTuple

from zdice.strategies.chart_csv import Chart


class Cell(NamedTuple):
    text: str
    span: int = 1
    shade: float = 0.0  # from 0, white, to 1; the text always says it too
    bar: float = 0.0  # a bar to draw in place of a shade, as a share of the cell
    dice: tuple[str, ...] = ()  # by name, to draw in place of the text


class Grid(NamedTuple):
    """The first cell of each row is its label."""

    title: str
    heads: list[list[Cell]]
    rows: list[list[Cell]]  # none, if it is only sentences
    notes: Sequence[str] = ()  # to read before it

    def widths(self, padding: int) -> list[int]:
        """Each column's width in characters, wide enough for the cells that span it."""
        widths = [1] * sum(cell.span for cell in self.rows[0])
        placed = [(cell, at) for row in self.heads + self.rows for cell, at in with_columns(row)]
        for cell, at in sorted(placed, key=lambda pair: pair[0].span):
            needed = len(cell.text) + 24 * bool(cell.bar) - sum(widths[at : at + cell.span]) - padding * (cell.span - 1)
            for more in range(needed):
                widths[at + more % cell.span] += 1
        return widths


class Sheet(NamedTuple):
    title: str
    notes: list[str]
    grids: list[Grid]
    strategy: Chart | None = None  # the same advice, in the form that can be read back
    strategy_note: str = ""
    across: int = 1  # grids side by side in a picture


def with_columns(row: list[Cell]) -> list[tuple[Cell, int]]:
    return [(cell, sum(before.span for before in row[:place])) for place, cell in enumerate(row)]


def spelt_out(grid: Grid) -> list[list[str]]:
    """For formats with no spans: one heading row, and a cell for every column."""
    heads, rows = (
        [[cell.text for cell in row for _ in range(cell.span)] for row in part] for part in (grid.heads, grid.rows)
    )
    heading = [" / ".join(filter(None, column)) for column in zip(*heads, strict=True)]
    return [heading, *rows]
