"""A sheet as one HTML file that needs no network."""

from html import escape
from importlib.resources import files
from string import Template

from zdice.charts.sheet import Cell, Grid, Sheet
from zdice.rules.ruleset import RuleSet


def _cell(cell: Cell, heading: bool) -> str:
    tag = "th" if heading else "td"
    style = f' style="--shade:{cell.shade:.2f}"' if cell.shade else ""
    return f"<{tag}{f' colspan={cell.span}' * (cell.span > 1)}{style}>{escape(cell.text)}</{tag}>"


def _grid(grid: Grid) -> str:
    rows = (
        "<tr>"
        + "".join(_cell(cell, number < len(grid.heads) or not place) for place, cell in enumerate(row))
        + "</tr>\n"
        for number, row in enumerate(grid.heads + grid.rows)
    )
    return f'<h3>{escape(grid.title)}</h3>\n<div class="scroll"><table>\n{"".join(rows)}</table></div>\n'


def as_page(sheet: Sheet, tap_table_for: RuleSet | None) -> str:
    notes = "".join(f"<li>{escape(note)}</li>" for note in sheet.notes)
    return Template(files("zdice.charts").joinpath("page.html").read_text("utf-8")).substitute(
        title=escape(sheet.title), notes=notes, grids="".join(map(_grid, sheet.grids))
    )
