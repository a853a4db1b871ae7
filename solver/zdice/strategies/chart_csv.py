"""A strategy written as a table, in which the first row that fits decides. The format is in docs/strategies.md."""

import csv
import os
import re
from collections.abc import Iterable
from itertools import islice
from math import inf
from typing import IO, Any, NamedTuple

import numpy as np

from zdice.errors import InputError, quoted, unknown
from zdice.reading import spreadsheet
from zdice.reading.lines import read_lines
from zdice.rules.position import Position
from zdice.rules.ruleset import RuleSet
from zdice.storage.output import cell
from zdice.strategies.clauses import Clauses, Look
from zdice.strategies.facts import View, fact_name, facts
from zdice.turn import stage_of

FORMATS = {False: 1, True: 2}  # by whether, when Run Over, the chart gives up a safe die first
MOST_ROWS = 10_000

Range = tuple[float, float]
ANY: Range = (-inf, inf)

_NUMBER = r"([+-]?\d{1,9}(?:[.,]\d{1,20})?(?:e\+0\d)?)"
_RANGES = {
    rf"{_NUMBER}": lambda n: (n, n),
    rf"{_NUMBER}\s*(?:to|\.\.|-|\u2013)\s*{_NUMBER}": lambda low, high: (low, high),
    rf"{_NUMBER}\s*(?:\+|or more)": lambda n: (n, inf),
    rf"(?:>=|at least)\s*{_NUMBER}": lambda n: (n, inf),
    rf"{_NUMBER}\s*or (?:less|fewer)": lambda n: (-inf, n),
    rf"(?:<=|at most)\s*{_NUMBER}": lambda n: (-inf, n),
}
_WORDS = {"yes": "1", "true": "1", "no": "0", "false": "0", "none": "0", "helmet": "1", "drink": "2"}


class Row(NamedTuple):
    when: dict[str, Range]
    stop_at: float  # brains; infinite for never
    bus: bool
    note: str = ""


class Chart(Clauses):
    """Where no row fits, it stops."""

    def __init__(self, rules: RuleSet, name: str, rows: list[Row], safest_first: bool = False) -> None:
        self.rules, self.name, self.rows, self.safest_first = rules, name, rows, safest_first
        self.columns = list(dict.fromkeys(fact for row in rows for fact in row.when))
        self._uses(frozenset(["brains", *self.columns]))

    def wishes(self, look: Look) -> list[tuple[Any, Any]]:
        values = {fact: look(fact) for fact in self.columns}
        single = {fact for fact, value in values.items() if np.ndim(value) == 0}
        stop_at: Any = 0.0
        bus: Any = False
        for row in reversed(self.rows):
            if all(low <= values[fact] <= high for fact, (low, high) in row.when.items() if fact in single):
                fits: Any = True
                for fact in row.when.keys() - single:
                    fits = fits & (values[fact] >= row.when[fact][0]) & (values[fact] <= row.when[fact][1])
                stop_at, bus = np.where(fits, row.stop_at, stop_at), np.where(fits, row.bus, bus)
        return [(look("brains") >= stop_at, bus)]

    def row_for(self, position: Position) -> Row:
        """The row that decides. There must be one, and it must not ask about the chance to bust."""
        view = View(self.rules, position.lots, position.brains, *stage_of(position).in_view, float, 1, None)
        known = facts(self.rules)
        return next(
            row for row in self.rows if all(low <= known[fact](view) <= high for fact, (low, high) in row.when.items())
        )

    def settles(self, fact: str) -> int:
        edges = [
            edge for row in self.rows for edge in (*row.when.get(fact, ANY), row.stop_at if fact == "brains" else 0)
        ]
        return int(max((max(edge, 0) for edge in edges if abs(edge) < inf), default=0)) + 1

    def write(self, file: IO[str], notes: Iterable[str]) -> None:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows([cell(f"# {note}")] for note in [f"zdice chart format {FORMATS[self.safest_first]}", *notes])
        writer.writerow([*self.columns, "stop_at", "action", "note"])
        for when, stop_at, bus, note in self.rows:
            cells = [write_range(when.get(fact, ANY)) for fact in self.columns]
            writer.writerow([*cells, "never" if stop_at == inf else int(stop_at), "bus" if bus else "roll", note])


def write_range(bounds: Range) -> str:
    """In words that a spreadsheet takes for neither a date nor a formula."""
    low, high = (f"{edge:g}" for edge in bounds)
    if bounds == ANY or low == high:
        return "any" if bounds == ANY else low
    if bounds[0] == -inf or bounds[1] == inf:
        return f"at least {low}" if bounds[1] == inf else f"at most {high}"
    return f"from {low} to {high}" if bounds[0] < 0 else f"{low} to {high}"


def _read_range(text: str) -> Range:
    plain = text.lower().replace("\u2212", "-").lstrip("'").removeprefix("from ")
    if plain in ("", "any", "*"):
        return ANY
    for pattern, make in _RANGES.items():
        if found := re.fullmatch(pattern, _WORDS.get(plain, plain)):
            bounds: Range = make(*(float(number.replace(",", ".")) for number in found.groups()))  # type: ignore[operator]
            if bounds[0] <= bounds[1]:
                return bounds
    raise InputError(f"cannot read {quoted(text)}; write a number, 'any', '1 to 2', 'at least 3' or 'at most 0'")


def read_chart(rules: RuleSet, path: str | os.PathLike[str]) -> Chart:
    lines = list(islice(read_lines(path), MOST_ROWS + 1))
    if len(lines) > MOST_ROWS:
        raise InputError(f"{path} is longer than the limit of {MOST_ROWS:,} lines for a chart")
    top = next((at for at, line in enumerate(lines) if _is_header(line)), None)
    if top is None:
        raise InputError(f"{path} has no header with a stop_at column; `zdice chart --out card.csv` writes an example")
    stated = re.search(r"zdice chart\W+format (\d+)", "\n".join(lines[:top]), re.IGNORECASE)
    if stated and stated[1] not in map(str, FORMATS.values()):
        raise InputError(f"{path} has format {quoted(stated[1])}, and this zdice reads formats 1 and 2")
    rows: list[Row] = []
    header: list[str] = []
    for number, cells in spreadsheet.rows(lines, spreadsheet.delimiter_of(lines[top : top + 1])):
        try:
            if number == top + 1:
                header = [_column(rules, cell) for cell in cells]
                if twice := [name for name in header if name and header.count(name) > 1]:
                    raise InputError(f"there are two {twice[0]} columns")
            elif number > top and not spreadsheet.is_comment(cells[0]) and not _is_header(lines[number - 1]):
                if any(cells[len(header) :]):
                    raise InputError("there are more cells than columns")
                rows.append(_row(dict(zip(header, cells, strict=False))))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    if not rows:
        raise InputError(f"{path} has no rows under its header")
    return Chart(rules, os.path.basename(path), rows, bool(stated and int(stated[1]) == FORMATS[True]))


def _is_header(line: str) -> bool:
    return not line.lstrip('"').startswith("#") and "stopat" in map(spreadsheet.heading, re.split(r"[,;\t|]", line))


def _column(rules: RuleSet, cell: str) -> str:
    """Its fact or role, or nothing for a column of remarks."""
    known = {spreadsheet.heading(name): name for name in (*facts(rules), "stop_at", "action")}
    if spreadsheet.heading(cell) in ("", "note", "notes", "comment", "comments", "remark", "remarks"):
        return ""
    if name := known.get(spreadsheet.heading(cell)) or fact_name(rules, cell):
        return name
    raise unknown("column", cell, known.values())


def _row(cells: dict[str, str]) -> Row:
    stop_at, action = cells.pop("stop_at", "").lower(), cells.pop("action", "").lower()
    if action not in ("", "roll", "bus"):
        raise unknown("action", action, ("roll", "bus"))
    when = {fact: bounds for fact, cell in cells.items() if fact and (bounds := _read_range(cell)) != ANY}
    return Row(
        when,
        inf if stop_at == "never" else spreadsheet.whole_number(stop_at, "stop_at, unless 'never',"),
        action == "bus",
    )
