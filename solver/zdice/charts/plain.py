"""A sheet as text: for the terminal, Markdown and CSV."""

import csv
import re
import textwrap
from typing import IO

from zdice.charts.sheet import Cell, Sheet, spelt_out, with_columns
from zdice.storage.output import cell

_GAP = " | "


def as_text(sheet: Sheet) -> str:
    lines = [
        sheet.title,
        *([""] if sheet.notes else []),
        *(line for note in sheet.notes for line in textwrap.wrap(note, 100)),
    ]
    for grid in sheet.grids:
        lines += ["", grid.title]
        lines += [textwrap.fill(note, 100, initial_indent="- ", subsequent_indent="  ") for note in grid.notes]
        if not grid.rows:
            continue
        widths = grid.widths(len(_GAP))

        def row_text(row: list[Cell], widths: list[int] = widths) -> str:
            texts = []
            for one, at in with_columns(row):
                width = sum(widths[at : at + one.span]) + len(_GAP) * (one.span - 1)
                text = f"{one.text} {'#' * round(23 * one.bar)}" if one.bar else one.text
                texts.append(text.center(width) if at and not one.bar else text.ljust(width))
            return _GAP.join(texts).rstrip()

        rule = "-+-".join("-" * width for width in widths)
        lines += [*([""] if grid.notes else []), *map(row_text, grid.heads), rule, *map(row_text, grid.rows)]
    return "\n".join(lines) + "\n"


def as_markdown(sheet: Sheet) -> str:
    def plain(text: str) -> str:
        """Nothing in it can become markup, a link or HTML."""
        return re.sub(r"([\\`*_\[\]<>|&~#!$@]|:(?=/)|(?<=www)\.)", r"\\\1", text.strip())

    lines = [f"# {plain(sheet.title)}", *([""] if sheet.notes else []), *(f"- {plain(note)}" for note in sheet.notes)]
    for grid in sheet.grids:
        lines += ["", f"## {plain(grid.title)}", "", *(f"- {plain(note)}" for note in grid.notes)]
        if not grid.rows:
            continue
        heading, *rows = ([plain(text) for text in row] for row in spelt_out(grid))
        lines += [""] if grid.notes else []
        lines += ["| " + " | ".join(row) + " |" for row in [heading, ["---", *[":-:"] * (len(heading) - 1)], *rows]]
    return "\n".join(lines) + "\n"


def write_csv(sheet: Sheet, file: IO[str]) -> None:
    if sheet.strategy:
        return sheet.strategy.write(file, [sheet.title, sheet.strategy_note])
    writer = csv.writer(file, lineterminator="\n")
    for grid in sheet.grids:
        for row in [[f"# {sheet.title}: {grid.title}"], *spelt_out(grid), []]:
            writer.writerow(text if re.fullmatch(r"[+-]?[\d.]+%?", text) else cell(text) for text in row)
    return None
