"""Where a table begins: under a header that we know, unless the user says which column is which."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile
from typing import NamedTuple

from zdice.errors import InputError
from zdice.reading import spreadsheet
from zdice.rules.dice import squeezed
from zdice.validation.read.reading import Reading
from zdice.validation.read.roll_rows import dice_columns
from zdice.validation.read.tables import USUAL, Row, Table, from_header, is_number
from zdice.validation.read.words import dice_in

NEARBY = 8  # lines, from which a table's separator is told, and whether they suit its header

_IN_ORDER = {"wins": ["player", "wins", "ties"], "histogram": ["score", "count"]}


class Top(NamedTuple):
    above: list[str]  # the lines before the table
    delimiter: str
    header: Row
    is_written: bool  # if not, the header is ours
    has_rolls: bool

    def table(self, reading: Reading, lines: Iterator[str]) -> Table:
        for number, line in enumerate(self.above, 1):
            if line.strip(" \t,;"):
                reading.skip("a title line", number)
        last_line = len(self.above) + self.is_written
        rows = dropwhile(lambda row: row[0] <= last_line, spreadsheet.raw_rows(lines, self.delimiter))
        how = "one column" if len(self.header) == 1 else f"separated by {spreadsheet.SEPARATORS[self.delimiter]}"
        how += "" if self.is_written else ", no header"
        return Table(rows, self.header, from_header(self.header, reading.mapping), how)


def top_of(reading: Reading, head: list[str]) -> Top | None:
    filled = [at for at, line in enumerate(head) if line.strip(" \t,;")]
    for place, at in enumerate(filled):
        nearby, rows = [head[one] for one in filled[place : place + NEARBY]], list[Row]()
        delimiter = spreadsheet.delimiter_of(nearby[:4])
        with suppress(InputError):  # a stray quotation mark matters only if this proves to be a table
            rows += (cells for _, cells in spreadsheet.rows(nearby, delimiter))
        first, *below = rows or [[]]
        if len(first) == 1 and spreadsheet.is_comment(first[0]):
            continue
        is_title = delimiter != " " and below and sum(map(bool, first)) == 1 < sum(map(bool, below[0]))
        is_written = not any(map(is_number, first))
        header, below = (first, below) if is_written else (_header_for(reading, first), rows)
        if header and not is_title and not (delimiter == " " and _is_sentence(reading, header, below)):
            has_rolls = reading.form in (None, "rolls") and _heads_rolls(reading, header, below)
            if has_rolls or _heads_results(reading, header, below):
                return Top(head[:at], delimiter, header, is_written, has_rolls)
    return None


def _is_sentence(reading: Reading, words: Row, below: list[Row]) -> bool:
    """Words between spaces are a header only if a third of them are known, and the next rows have as many."""
    is_known = reading.mapping or 3 * len(from_header(words, {}, strict=False)) >= len(words)
    is_even = all(len(row) == len(words) for row in below[:2])
    return not (is_known and is_even) or any(word.endswith((":", "!", "]")) for word in words)


def _header_for(reading: Reading, row: Row) -> Row:
    """Of a table that has none: numbered for `--column`, or in the usual order for its form."""
    if reading.mapping:
        return [f"column {place}" for place in range(1, len(row) + 1)]
    if len(row) >= 8 and is_number(row[0]) and is_number(row[1]) and squeezed(row[2]) in reading.rules.words:
        return ["turn", "roll", *USUAL] if len(row) in (8, 2 + len(USUAL)) else []
    order = _IN_ORDER.get(reading.form or "", [])
    return order[: len(row)] if 1 < len(row) <= len(order) else []


def _heads_rolls(reading: Reading, header: Row, below: list[Row]) -> bool:
    """It names the dice; or most rows have dice, it names some other column, and it is no roll itself."""
    columns = from_header(header, reading.mapping, strict=False)
    if columns.keys() & {"die1", "face1"}:
        return True
    fitting = [row for row in below if len(row) == len(header)]
    dice = dice_columns(reading.rules, header, columns, fitting) if columns and len(fitting) * 2 > len(below) else []
    return bool(dice and {*columns.values()} - {*dice} and not dice_in(reading.rules, " ".join(header)).is_whole)


def _heads_results(reading: Reading, header: Row, below: list[Row]) -> bool:
    """It names a column of scores or wins, or the game and its players; and that column has numbers in it."""
    columns = from_header(header, reading.mapping, strict=False)
    keys = [columns[role] for role in ("score", "wins") if role in columns]
    keys += [len(header) - 2] if "game" in columns and len(header) > 2 else []
    cells = [row[at] for row in below for at in keys if at < len(row) and not any(row[len(header) :])]
    return bool(keys) and (not below or any(is_number(cell) or cell.lower() == "bust" for cell in cells))
