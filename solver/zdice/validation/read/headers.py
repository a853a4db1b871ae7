"""Where a table begins in a text: under a header that we know, or where the user or our own formats say."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile, islice, pairwise
from typing import NamedTuple

from zdice.errors import InputError, Misfit
from zdice.reading import spreadsheet
from zdice.rules.dice import FACE_WORDS, squeezed
from zdice.validation.evidence import NO_DICE
from zdice.validation.read.reading import HIGH_SCORE, Reading
from zdice.validation.read.roll_rows import dice_columns
from zdice.validation.read.tables import USUAL, Row, Table, from_header, is_number, label_of, numbered
from zdice.validation.read.words import dice_in

NEARBY = 8  # rows, from which a table's separator is told, and whether they suit its header

_IN_ORDER = {"wins": ("player", "wins", "ties"), "histogram": ("score", "count")}


class Top(NamedTuple):
    above: list[str]  # the lines before the table
    delimiter: str
    header: Row = []  # noqa: RUF012 (it is never changed)
    order: tuple[str, ...] = ()  # with no header, the roles of the columns
    has_rolls: bool = False

    def table(self, reading: Reading, lines: Iterator[str]) -> Table:
        for number, line in enumerate(self.above, 1):
            if line.strip(" \t,;"):
                reading.skip("a title line", number)
        last_line = len(self.above) + bool(self.header)
        rows = dropwhile(lambda row: row[0] <= last_line, spreadsheet.raw_rows(lines, self.delimiter))
        how = "one column" if len(self.header) == 1 else f"separated by {spreadsheet.SEPARATORS[self.delimiter]}"
        if self.header:
            return Table(rows, self.header, from_header(self.header, reading.mapping), how)
        return Table(rows, [], {role: at for at, role in enumerate(self.order)}, f"{how}, no header")


def top_of(reading: Reading, head: list[str]) -> Top | None:
    starts = list(_starts(head))
    for above, delimiter, (first, *below) in starts:
        if order := _order_of_rolls(reading, first):
            return Top(above, delimiter, order=order, has_rolls=True)
        is_title = delimiter != " " and below and sum(map(bool, first)) == 1 < sum(map(bool, below[0]))
        is_sentence = delimiter == " " and any(cell.endswith((":", "!", "]")) for cell in first)
        if not (is_title or is_sentence or any(map(is_number, first))):
            has_rolls = _heads_rolls(reading, first, below)
            if has_rolls or _heads_results(reading, first, below):
                return Top(above, delimiter, first, has_rolls=has_rolls)
    for above, delimiter, rows in starts:
        if is_number(rows[0][-1]) or sum(map(is_number, rows[0])) > 1:
            numbers = _order_of_numbers(reading, [row for row in rows if len(row) == len(rows[0])], len(head))
            return None if numbers is None else Top(above, delimiter, order=numbers[: len(rows[0])])
    return None


def _starts(head: list[str]) -> Iterator[tuple[list[str], str, list[Row]]]:
    """For each line at which a table might begin: the lines above it, the separator, and the first rows."""
    filled = [at for at, line in enumerate(head) if line.strip(" \t,;")]
    for place, at in enumerate(filled):
        nearby, rows = [head[one] for one in filled[place : place + NEARBY]], list[Row]()
        delimiter = spreadsheet.delimiter_of(nearby[:4])
        with suppress(InputError):  # a stray quotation mark matters only if this proves to be a table
            rows += (cells for _, cells in islice(spreadsheet.rows(nearby, delimiter), NEARBY))
        if rows and not (spreadsheet.is_comment(rows[0][0]) and len(rows[0]) < 2):
            yield head[:at], delimiter, rows


def _heads_rolls(reading: Reading, header: Row, below: list[Row]) -> bool:
    columns, named = from_header(header, reading.mapping, strict=False), NO_DICE
    with suppress(Misfit):  # a column of final scores may be called Santa
        named = dice_in(reading.rules, " ".join(header))
    if reading.form not in (None, "rolls") or not columns or (named.kinds and named.faces):
        return False
    if columns.keys() & {"die1", "face1"}:
        return True
    fitting = [row for row in below if len(row) == len(header) > 1]
    return len(fitting) * 2 > len(below) and bool(dice_columns(reading.rules, header, columns, fitting))


def _heads_results(reading: Reading, header: Row, below: list[Row]) -> bool:
    """It names a column of scores or wins, or the game and its players; and that column has numbers in it."""
    columns = from_header(header, reading.mapping, strict=False)
    keys = [columns[role] for role in ("score", "wins") if role in columns]
    keys += [len(header) - 2] if "game" in columns and len(header) > 2 else []
    cells = [row[at] for row in below for at in keys if at < len(row) and not any(row[len(header) :])]
    return bool(keys) and (not below or any(is_number(cell) or cell.lower() == "bust" for cell in cells))


def _order_of_rolls(reading: Reading, first: Row) -> tuple[str, ...]:
    """If this row is a roll, with the columns of a roll log in their usual order."""
    rules, pairs = reading.rules, enumerate(pairwise(map(squeezed, first)))
    at = next((at for at, (die, face) in pairs if die in rules.words and face in FACE_WORDS), 0)
    roles = (*("game", "player", "turn", "roll")[4 - at :], *USUAL)
    usual = len(first) in (at + 6, len(roles)) or (rules.bus and len(first) <= len(roles))
    is_roll = at in (2, 4) and usual and is_number(first[at - 1]) and is_number(first[at - 2])
    return roles[: len(first)] if is_roll and reading.form in (None, "rolls") else ()


def _order_of_numbers(reading: Reading, rows: list[Row], length: int) -> tuple[str, ...] | None:
    """What the user said of the columns, or else the turns or the histogram that `zdice simulate` writes."""
    width, labels = len(rows[0]), [label_of(row[0]) for row in rows]
    if reading.mapping:
        return () if numbered(reading.mapping).keys() == reading.mapping.keys() else None
    if reading.form == "games" or 1 < width <= len(_IN_ORDER.get(reading.form or "", ())):
        return _IN_ORDER.get(reading.form or "", ()) if width > 1 and is_number(rows[0][1]) else None
    if (
        width == 3
        and labels == [*map(str, range(1, len(rows) + 1))]
        and {label_of(row[2]) for row in rows} <= {"0", "1"}
    ):
        return "turn", "score", "bust"
    is_short = width == 2 and labels[:2] == ["0", "1"] and 2 < length < 2 * HIGH_SCORE and not reading.form
    return ("score", "count") if is_short and label_of(rows[0][1]) not in map(str, range(HIGH_SCORE)) else None
