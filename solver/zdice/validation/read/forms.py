"""Working out what kind of output a file is, from its first lines, and then streaming the rest."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, dropwhile, islice, repeat
from typing import Any

from zdice.errors import InputError, quoted
from zdice.reading import spreadsheet
from zdice.reading.lines import LONGEST_LINE
from zdice.validation.read import columns as roles
from zdice.validation.read import counts, printed_counts, prose, roll_rows
from zdice.validation.read.columns import Table, is_number
from zdice.validation.read.evidence import Evidence, FinalScores, Lines, Reading, RollLog, Rows, at_line
from zdice.validation.read.turns import batches

FORMS = {
    "rolls": "a roll log",
    "prose": "a printed roll log",
    "scores": "turn scores",
    "histogram": "a histogram",
    "wins": "a win table",
    "games": "final scores",
}
HEAD = 200  # lines looked at to tell the form
LONGEST_DOCUMENT = 10_000_000  # characters of one JSON document or printed list, which is not streamed

_JSON = ('{"', '{ "', '[{"', '[["', "[[[")

Objects = Iterator[tuple[int, Any]]


def from_lines(reading: Reading, lines: Iterator[str]) -> Evidence:
    head, form = list(islice(lines, HEAD)), reading.form
    if not (filled := [line.strip(" \t,;") for line in head if line.strip(" \t,;")]):
        raise InputError("the file is empty" if len(head) < HEAD else f"the first {HEAD} lines are empty")
    numbered = enumerate(lines := chain(head, lines), 1)
    has_dice = prose.has_dice(reading.rules, [line for line in filled if len(line) <= LONGEST_LINE])
    may_be_list = form in (None, "scores", "histogram") and not reading.mapping and not has_dice
    if may_be_list and (listed := printed_counts.score_rows(filled, numbered, reading)):
        return _from_table(reading, Table(listed[1], listed[0], roles.from_header(listed[0], {})), "printed")
    if sum(line.startswith(_JSON) for line in filled) * 2 >= len(filled) > 1:
        return from_objects(reading, _json_lines(reading, numbered), "JSON Lines")
    if filled[0] in ("[", "{") or filled[0].startswith(_JSON):
        return from_objects(reading, _json_document(lines), "JSON")
    return _from_text(reading, list(_limited(head)), filled, _limited(lines), has_dice)


def _from_text(reading: Reading, head: list[str], filled: list[str], lines: Iterator[str], has_dice: bool) -> Evidence:
    form, delimiter, first = reading.form, spreadsheet.delimiter_of(head), list[tuple[int, list[str]]]()
    with suppress(InputError):  # a stray quotation mark matters only if this proves to be a table
        first += spreadsheet.rows(head, delimiter)
    top, header, columns = _header(reading, first, delimiter)
    if form == "prose" or (not columns and form in (None, "rolls") and has_dice):
        reading.read_as = FORMS["prose"]
        return RollLog(batches(reading, prose.entries(reading, enumerate(lines, 1)), printed=True))
    if form in (None, "wins") and len(columns) < 2 and printed_counts.tells_of_wins(filled):
        reading.read_as = FORMS["wins"]
        return printed_counts.wins(enumerate(lines, 1), reading)
    if form in (None, "games") and sum(map(bool, map(printed_counts.scores_in, filled))) * 2 >= len(filled):
        reading.read_as = "final scores, a game a line"
        return FinalScores(printed_counts.final_scores(enumerate(lines, 1), reading))
    if not columns:
        top, header, columns = _without_header(reading, first)
    for number, cells in first:
        if number <= top and cells is not header:
            reading.skip("a title line", number)
    rows = dropwhile(lambda row: row[0] <= top, spreadsheet.raw_rows(lines, delimiter))
    how = f"separated by {spreadsheet.SEPARATORS[delimiter]}" if len(first[-1][1]) > 1 else "one column"
    return _from_table(reading, Table(rows, header, columns), how if header else f"{how}, no header")


def _header(
    reading: Reading, rows: list[tuple[int, list[str]]], delimiter: str
) -> tuple[int, list[str], roles.Columns]:
    """The first row that names columns we can use, or else comes before a roll log's: its line, its cells and roles."""
    for place, (number, cells) in enumerate(rows):
        if reading.form in (None, "rolls") and (columns := roles.of_rolls(reading.rules, cells)):
            return number - 1, [], columns
        if any(map(is_number, cells)) or (spreadsheet.is_comment(cells[0]) and len(cells) < 2):
            continue
        columns, below = roles.from_header(cells, reading.mapping), [row for _, row in rows[place + 1 :]]
        if not columns or (sum(map(bool, cells)) == 1 and below and sum(map(bool, below[0])) > 1 and delimiter != " "):
            continue  # a title, which may happen to be a column's name
        is_sentence = any(cell.endswith((":", "!", "]")) for cell in cells)
        is_sentence = is_sentence or prose.has_dice(reading.rules, [" ".join(cells)])
        if columns.keys() & {"die1", "face1", "score", "wins"} and not (delimiter == " " and is_sentence):
            return number, cells, columns
        if delimiter == " " or is_sentence:
            continue
        if ("game" in columns and len(cells) > 2) or roll_rows.dice_columns(reading.rules, cells, columns, below):
            return number, cells, columns
    return 0, [], {}


def _without_header(reading: Reading, first: list[tuple[int, list[str]]]) -> tuple[int, list[str], roles.Columns]:
    if not (data := [(number, cells) for number, cells in first if any(map(is_number, cells))]):
        raise InputError("found no rolls, scores or wins in this file; a roll needs its dice's colours and faces")
    width = sorted(len(cells) for _, cells in data)[len(data) // 2]
    data = [(number, cells) for number, cells in data if len(cells) >= width]
    top = data[0][0] - 1
    header = next((cells for number, cells in first if number == top and len(cells) == width), [])
    if header and width > 1 and not reading.mapping and not reading.form:
        raise at_line(top, _unknown_columns(header))
    guess = reading.form != "games" and not reading.mapping
    return top, header, roles.of_counts([cells for _, cells in data], reading.form) if guess else {}


def _unknown_columns(header: list[str]) -> str:
    return f"cannot tell what the columns {quoted(','.join(header))} are; give --column score=NAME or the like"


def _from_table(reading: Reading, table: Table, how: str) -> Evidence:
    header, columns = table.header, table.columns | roles.numbered(reading.mapping)
    if absent := [name for role, name in reading.mapping.items() if role not in columns]:
        raise InputError(f"no column is called {quoted(absent[0])}")
    if not (head := list(islice(table.rows, HEAD))):
        raise InputError("there are no rows under the header")
    cells = [row for _, row in head]
    dice = roll_rows.dice_columns(reading.rules, header, columns, cells) if reading.form in (None, "rolls") else []
    columns = {role: at for role, at in columns.items() if at not in dice or "face1" in columns}
    if dice and "score" not in reading.mapping and roll_rows.counts_brains(header, columns, cells):
        del columns["score"]
    form = "rolls" if dice else _form_of(reading, columns, cells)
    table = Table(chain(head, table.rows), header, columns)
    used = dict.fromkeys(dice, "dice") | {at: role for role, at in columns.items()}
    reading.read_as = f"{FORMS[form]} ({how}; columns: {', '.join(used[at] for at in sorted(used))})"
    if form == "games":
        return FinalScores(counts.final_scores(reading, table))
    if unused := [name for at, name in enumerate(header) if name and at not in used]:
        reading.notes.append(f"did not use the columns {quoted(', '.join(unused), 80)}")
    if form == "rolls":
        return RollLog(batches(reading, roll_rows.entries(reading, table, dice), printed=False))
    if form == "wins":
        return counts.win_table(reading, table)
    return counts.scores(reading, table) if form == "scores" else counts.histogram(reading, table)


def _form_of(reading: Reading, columns: roles.Columns, rows: list[list[str]]) -> str:
    """Of a table without dice. A count of one thing is dropped from `columns` if it only numbers the turns."""
    if reading.form == "rolls" or (not reading.form and "die1" in columns):
        raise InputError("a roll log needs each die's colour and face; name them with --column face1=NAME")
    if reading.form != "histogram" and {"score", "count"} <= columns.keys() and "count" not in reading.mapping:
        scores = [row[columns["score"]] for row in rows if len(row) > columns["score"]]
        if reading.form == "scores" or len(set(scores)) < 0.8 * len(scores):  # a histogram lists each score once
            columns["turn"] = columns.pop("count")
    counted = "histogram" if columns.keys() & {"count", "share"} else "scores"
    form = reading.form or ("wins" if "wins" in columns else counted if "score" in columns else "games")
    needed = {"scores": "score", "histogram": "score" if counted == form else "count", "wins": "wins"}.get(form)
    if needed and needed not in columns:
        raise InputError(f"found no {needed} column; name it with --column {needed}=NAME")
    return form


def from_objects(reading: Reading, objects: Objects, how: str) -> Evidence:
    """From numbered records that name their own columns. One may leave out those that it has no use for."""
    if not (head := list(islice(objects, HEAD))):
        raise InputError("there is nothing to check")
    if any(roll_rows.is_nested(reading.rules, record) for _, record in head):
        return from_objects(reading, roll_rows.unnested(reading.rules, chain(head, objects)), f"nested {how}")
    keys = list(dict.fromkeys(key for _, record in head for key in _named(record)))
    if "face1" in (columns := roles.from_header(list(map(str, keys)), reading.mapping)):
        keys += [role for role in roles.USUAL if role not in columns]
    header, example = list(map(str, keys)), str(head[0][1])[:LONGEST_LINE]
    if not (reading.form or reading.mapping or columns or prose.has_dice(reading.rules, [example])):
        raise InputError(_unknown_columns(header))
    rows = _as_rows(chain(head, objects), keys or [None])
    return _from_table(reading, Table(rows, header, roles.from_header(header, reading.mapping)), how)


def _as_rows(objects: Objects, keys: list[Any]) -> Rows:
    """A column at a time, as most hold text already."""
    while some := list(islice(objects, HEAD)):
        numbers, records = zip(*some, strict=True)
        named = list(map(_named, records))
        columns = (list(map(dict.get, named, repeat(key))) for key in keys)
        texts = (
            column if set(map(type, column)) == {str} else ["" if cell is None else str(cell) for cell in column]
            for column in columns
        )
        yield from zip(numbers, map(list, zip(*texts, strict=True)), strict=True)


def _named(record: Any) -> Any:
    return record if isinstance(record, dict) else {"dice" if isinstance(record, list) else "score": record}


def _json_lines(reading: Reading, lines: Lines) -> Objects:
    while some := dict(islice(lines, HEAD)):
        with suppress(ValueError):  # many at once are twice as quick
            if len(records := json.loads(f"[{','.join(some.values())}]")) == len(some):
                yield from zip(some, records, strict=True)
                continue
        for number, line in (rest := iter(some.items())):
            try:
                yield number, json.loads(line.strip().removesuffix(","))
            except ValueError:
                if line.lstrip().startswith(("#", "//")):
                    reading.skip("a comment", number)
                elif line.strip(" \t[],") and any(later.strip(" \t[],") for _, later in chain(rest, lines)):
                    raise at_line(number, "this is not JSON") from None
                elif line.strip(" \t[],"):
                    reading.notes.append(f"the last line, {number}, is cut off, and is left out")


def _json_document(lines: Iterator[str]) -> Objects:
    """The records of one document, numbered in place of lines."""
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        if (size := size + len(line) + 1) > LONGEST_DOCUMENT:
            raise InputError(f"one JSON document has a limit of {LONGEST_DOCUMENT:,} characters; write JSON Lines")
    try:
        found = json.loads("\n".join(kept))
    except ValueError as error:
        raise InputError(f"this is not whole JSON ({error})") from None
    if isinstance(found, dict) and len(found) == 1 and isinstance(only := next(iter(found.values())), list):
        found = only if "games" not in found and "turns" not in found else found
    return enumerate(found if isinstance(found, list) else [found], 1)


def _limited(lines: Iterable[str]) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise at_line(number, f"longer than the limit of {LONGEST_LINE:,} characters")
        yield line
