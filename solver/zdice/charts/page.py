"""A sheet as one HTML file that needs no network. Its tables can be read with scripts turned off."""

from collections.abc import Iterable
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from zdice.app.one_file import position_screen, style
from zdice.app.site import fits_a_phone
from zdice.charts.phone import for_a_phone
from zdice.charts.sheet import Sheet
from zdice.rules.ruleset import RuleSet


def _row(row: dict[str, Any], table: dict[str, Any], tag: str) -> str:
    label = escape(row["label"])
    cells = "".join(
        f'<{tag} colspan="{cell["span"]}" style="--shade:{cell["shade"]}">{escape(cell["text"])}</{tag}>'
        for cell in row["cells"]
    )
    if not table["labelsAbove"]:
        return f'<tr><th class="label">{label}</th>{cells}</tr>\n'
    return f'<tr><th class="label above" colspan="{table["columns"]}">{label}</th></tr><tr>{cells}</tr>\n'


def _items(notes: Iterable[str]) -> str:
    return "".join(f"<li>{escape(note)}</li>" for note in notes)


def _table(table: dict[str, Any]) -> str:
    heads = "".join(_row(row, table, "th") for row in table["heads"])
    rows = "".join(_row(row, table, "td") for row in table["rows"])
    layout = "even" if table["labelsAbove"] else ""
    grid = f'<table class="{layout}"><thead>{heads}</thead>{rows}</table>\n' if rows else ""
    return f"<h3>{escape(table['title'])}</h3>\n<ul>{_items(table['notes'])}</ul>\n{grid}"


def as_page(sheet: Sheet, advise_on: RuleSet | None) -> str:
    """With a rule set, the page opens with the app's screen for asking about one position."""
    narrow = for_a_phone(sheet)
    return Template(files("zdice.charts").joinpath("page.html").read_text("utf-8")).substitute(
        title=escape(sheet.title),
        style=style(),
        screen=position_screen(advise_on) if advise_on and fits_a_phone(advise_on) else "",
        notes=_items(sheet.notes),
        tables="".join(map(_table, narrow["tables"])),
    )
