"""Working out what kind of output a file is, from its first lines, and then streaming the rest."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from zdice.errors import InputError, quoted
from zdice.reading import spreadsheet
from zdice.rules.ruleset import RuleSet
from zdice.validation import columns as roles
from zdice.validation import prose, roll_rows, tabular
from zdice.validation.records import Evidence, FinalScores, Notes, RollLog

FORMS = ("rolls", "prose", "scores", "histogram", "wins", "games")
HEAD = 200  # lines looked at to tell the form

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_JSON_ROLL = ("die1", "face1", "die2", "face2", "die3", "face3", "bus", "gave_up", "action", "score")


def read(
    rules: RuleSet, lines: Iterator[str], notes: Notes, form: str | None, mapping: Mapping[str, str], turns: int | None
) -> Evidence:
    head = list(islice(lines, HEAD))
    filled = [line for line in head if line.strip(" \t,;")]
    if not filled:
        raise InputError("the file is empty" if len(head) < HEAD else f"the first {HEAD} lines are empty")
    lines = chain(head, lines)
    if sum(line.lstrip().startswith("{") for line in filled) * 2 >= len(filled):
        return from_objects(rules, _json_lines(lines, notes), notes, form, mapping, turns, "JSON Lines")
    if filled[0].strip() in ("[", "{") or filled[0].lstrip().startswith("[{"):
        raise InputError("this is one JSON document; write JSON Lines, with an object on each line")
    if form in (None, "wins") and any(prose.WINS.fullmatch(line) for line in filled):
        notes.read_as = "a win table"
        return prose.win_table(lines, notes)
    if form in (None, "games") and sum(bool(prose.scores_in(line)) for line in filled) * 2 >= len(filled):
        notes.read_as = "final scores, a game a line"
        return FinalScores(prose.final_scores(lines, notes))

    delimiter = spreadsheet.delimiter_of(filled)
    first = list(spreadsheet.rows(head, delimiter))
    top, header, columns = _header(first, mapping)
    if form == "prose" or (not columns and form in (None, "rolls") and _is_prose(rules, filled, first)):
        notes.read_as = "a roll log in prose"
        return RollLog(prose.turns(rules, lines, notes))
    data = [(n, cells) for n, cells in first if n > top and (columns or any(map(roles.is_number, cells)))]
    if not data:
        raise InputError(
            "there are no rows under the header" if columns else "found no rolls, scores or wins in this file"
        )
    if not columns:
        width = sorted(len(cells) for _, cells in data)[len(data) // 2]
        data = [(n, cells) for n, cells in data if len(cells) >= width] if width > 1 else data
        top = data[0][0] - 1
        header = next((cells for n, cells in first if n == top and len(cells) == width), [])
        if header and width > 1 and not mapping and not form:
            raise InputError(
                f"line {top}: cannot tell what the columns {quoted(','.join(header))} are; "
                "give --column score=NAME or the like"
            )
        if form != "games" and not mapping:
            columns = roles.from_contents(rules, [cells for _, cells in data], form)
    columns |= roles.numbered(mapping)
    if absent := [name for role, name in mapping.items() if role not in columns]:
        raise InputError(f"no column is called {quoted(absent[0])}")
    for number, cells in first:
        if number <= top and cells is not header:
            notes.skip("a title line", number)
    rows = (row for row in spreadsheet.raw_rows(lines, delimiter) if row[0] > top)
    how = f"separated by {_SEPARATORS.get(delimiter, delimiter)}" if len(data[0][1]) > 1 else "one column"
    return _from_rows(rules, rows, columns, header, notes, form, turns, how + ", no header" * (not header))


def _header(rows: list[tuple[int, list[str]]], mapping: Mapping[str, str]) -> tuple[int, list[str], roles.Columns]:
    roles.numbered(mapping)
    for (number, cells), (_, below) in zip(rows, [*rows[1:], (0, [])], strict=True):
        columns = roles.from_header(cells, mapping)
        alone = sum(map(bool, cells)) == 1 and sum(map(bool, below)) > 1  # a title that happens to be a column's name
        if not alone and (columns.keys() & {"die1", "score", "wins"} or ("game" in columns and len(cells) > 2)):
            return number, cells, columns
    return 0, [], {}


def _is_prose(rules: RuleSet, lines: list[str], rows: list[tuple[int, list[str]]]) -> bool:
    """A die beside its face in one cell, rather than in two."""
    if any(roles.is_number(cells[0]) and len(cells) >= 6 for _, cells in rows):
        return False
    for line in lines:
        try:
            if prose.roll_in(rules, line.lower()):
                return True
        except InputError:
            return True
    return False


def _from_rows(
    rules: RuleSet,
    rows: tabular.Rows,
    columns: roles.Columns,
    header: list[str],
    notes: Notes,
    form: str | None,
    turns: int | None,
    how: str,
) -> Evidence:
    has = columns.keys()
    counted = "histogram" if has & {"count", "share"} else "scores"
    form = form or ("rolls" if "die1" in has else "wins" if "wins" in has else counted if "score" in has else "games")
    needed = {"scores": "score", "histogram": "score", "wins": "wins"}.get(form)
    if needed and needed not in has:
        raise InputError(f"found no {needed} column; name it with --column {needed}=NAME")
    if form == "histogram" and counted == "scores":
        raise InputError("found no count column; name it with --column count=NAME")
    kinds = {"rolls": "a roll log", "scores": "turn scores", "histogram": "a histogram", "wins": "a win table"}
    notes.read_as = (
        f"{kinds.get(form, 'final scores')} ({how}; columns: {', '.join(sorted(has, key=columns.__getitem__))})"
    )
    unused = [name for place, name in enumerate(header) if name and place not in columns.values()]
    if unused and form != "games":
        notes.remarks.append(f"did not use the columns {quoted(', '.join(unused), 80)}")
    if form == "rolls":
        return RollLog(roll_rows.turns(rules, rows, columns, header, notes))
    if form == "histogram":
        return tabular.histogram(rows, columns, header, notes, turns)
    if form == "games":
        return FinalScores(tabular.final_scores(rows, columns, header, notes))
    return (tabular.scores if form == "scores" else tabular.win_table)(rows, columns, header, notes)


def _json_lines(lines: Iterable[str], notes: Notes) -> Iterator[tuple[int, Mapping[str, Any]]]:
    broken = None
    for number, line in enumerate(lines, 1):
        if not (line := line.strip().removesuffix(",")) or line in "[]":
            continue
        if broken:
            raise InputError(f"line {broken}: this is not a JSON object")
        if line.startswith(("#", "//")):
            notes.skip("a comment", number)
            continue
        try:
            found = json.loads(line)
        except (ValueError, RecursionError):
            found = None
        if isinstance(found, dict):
            yield number, found
        else:
            broken = number
    if broken:
        notes.remarks.append(f"the last line, {broken}, is cut off, and is left out")


def from_objects(
    rules: RuleSet,
    objects: Iterator[tuple[int, Mapping[str, Any]]],
    notes: Notes,
    form: str | None = None,
    mapping: Mapping[str, str] | None = None,
    turns: int | None = None,
    how: str = "from Python",
) -> Evidence:
    """From numbered rows that name their own columns. A row may leave out those that it has no use for."""
    head = list(islice(objects, HEAD))
    if not head:
        raise InputError("there is nothing to check")
    header = list(dict.fromkeys(str(key) for _, row in head for key in row))
    columns = roles.from_header(header, mapping or {}) | roles.numbered(mapping or {})
    if "die1" in columns:
        header += [role for role in _JSON_ROLL if role not in columns]
        columns = {role: header.index(role) for role in _JSON_ROLL if role not in columns} | columns
    elif not form and not columns.keys() & {"score", "wins", "game"}:
        raise InputError(
            f"cannot tell what the keys {quoted(', '.join(header))} are; give --column score=NAME or the like"
        )
    rows = (
        (number, ["" if (value := row.get(key)) is None else str(value) for key in header])
        for number, row in chain(head, objects)
    )
    return _from_rows(rules, rows, columns, header, notes, form, turns, how)
