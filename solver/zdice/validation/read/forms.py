"""Working out what kind of output a file is, from its first lines, and then streaming the rest."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, dropwhile, islice
from typing import Any

from zdice.errors import InputError, quoted
from zdice.reading import spreadsheet
from zdice.reading.lines import LONGEST_LINE
from zdice.rules.ruleset import RuleSet
from zdice.validation.read import columns as roles
from zdice.validation.read import counts, printed_counts, prose, roll_rows
from zdice.validation.read.evidence import Evidence, FinalScores, Notes, RollLog, Rows, at_line
from zdice.validation.read.turns import turns_of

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

Objects = Iterator[tuple[int, Any]]


@dataclass
class Reader:
    """`form`, `mapping` and `turns` are what the user said with --format, --column and --turns."""

    rules: RuleSet
    notes: Notes
    form: str | None
    mapping: Mapping[str, str]
    turns: int | None

    def from_lines(self, lines: Iterator[str]) -> Evidence:
        head = list(islice(lines, HEAD))
        filled = [line.strip(" \t,;") for line in head if line.strip(" \t,;")]
        if not filled:
            raise InputError("the file is empty" if len(head) < HEAD else f"the first {HEAD} lines are empty")
        lines = chain(head, lines)
        may_be_list = self.form in (None, "scores", "histogram") and not self.mapping and not self._has_dice(filled)
        if may_be_list and (listed := printed_counts.score_rows(filled, enumerate(lines, 1), self.notes)):
            return self._from_rows(listed[1], roles.from_header(listed[0], {}), listed[0], "printed")
        if sum(_is_json(line) for line in filled) * 2 >= len(filled) > 1:
            return self.from_objects(self._json_lines(lines), "JSON Lines")
        if filled[0] in ("[", "{") or _is_json(filled[0]) or filled[0].startswith('[{"'):
            return self.from_objects(_json_document(lines), "JSON")
        return self._from_text(list(_limited(head)), filled, _limited(lines))

    def _from_text(self, head: list[str], filled: list[str], lines: Iterator[str]) -> Evidence:
        delimiter, first = spreadsheet.delimiter_of(head), list[tuple[int, list[str]]]()
        with suppress(InputError):  # a stray quotation mark matters only if this proves to be a table
            first += spreadsheet.rows(head, delimiter)
        top, header, columns = self._header(first, delimiter)
        if not columns and self.form in (None, "rolls"):
            top, columns = next(((n - 1, c) for n, row in first[:9] if (c := roles.of_rolls(self.rules, row))), (0, {}))
        if self.form == "prose" or (not columns and self.form in (None, "rolls") and self._has_dice(filled)):
            self.notes.read_as = FORMS["prose"]
            entries = prose.entries(self.rules, enumerate(lines, 1), self.notes)
            return RollLog(turns_of(self.rules, entries, self.notes, printed=True))
        if self.form in (None, "wins") and len(columns) < 2 and printed_counts.tells_of_wins(filled):
            self.notes.read_as = FORMS["wins"]
            return printed_counts.wins(enumerate(lines, 1), self.notes)
        if self.form in (None, "games") and sum(map(bool, map(printed_counts.scores_in, filled))) * 2 >= len(filled):
            self.notes.read_as = "final scores, a game a line"
            return FinalScores(printed_counts.final_scores(enumerate(lines, 1), self.notes))
        if not columns:
            top, header, columns = self._without_header(first)
        for number, cells in first:
            if number <= top and cells is not header:
                self.notes.skip("a title line", number)
        rows = dropwhile(lambda row: row[0] <= top, spreadsheet.raw_rows(lines, delimiter))
        how = f"separated by {spreadsheet.SEPARATORS[delimiter]}" if len(first[-1][1]) > 1 else "one column"
        return self._from_rows(rows, columns, header, how if header else f"{how}, no header")

    def _has_dice(self, lines: list[str]) -> bool:
        """Whether these lines name both dice and faces, or would but for a die of another rule set."""
        found = [entry for line in lines if len(line) <= LONGEST_LINE and (entry := prose.entry_in(self.rules, line))]
        dice = [entry.dice for entry in found if entry.dice]
        if any(entry.error and "--rules" in str(entry.error) for entry in found):
            return True
        return sum(len(one.kinds) for one in dice) > 2 and sum(len(one.faces) for one in dice) > 2

    def _header(self, rows: list[tuple[int, list[str]]], delimiter: str) -> tuple[int, list[str], roles.Columns]:
        """The first row that names columns we can use: its line, its cells and their roles."""
        for place, (number, cells) in enumerate(rows):
            if any(map(roles.is_number, cells)) or (spreadsheet.is_comment(cells[0]) and len(cells) < 2):
                continue
            columns, below = roles.from_header(cells, self.mapping), [row for _, row in rows[place + 1 :]]
            if sum(map(bool, cells)) == 1 and below and sum(map(bool, below[0])) > 1 and delimiter != " ":
                continue  # a title that happens to be a column's name
            if columns.keys() & {"die1", "face1", "score", "wins"} and (delimiter != " " or self._is_plain(cells)):
                return number, cells, columns
            if not (columns and delimiter != " " and self._is_plain(cells)):
                continue
            if ("game" in columns and len(cells) > 2) or roll_rows.dice_columns(self.rules, columns, cells, below):
                return number, cells, columns
        return 0, [], {}

    def _is_plain(self, cells: list[str]) -> bool:
        """Whether a row may be a header, rather than a sentence or a roll."""
        return not self._has_dice([" ".join(cells)]) and not any(cell.endswith((":", "!", "]")) for cell in cells)

    def _without_header(self, first: list[tuple[int, list[str]]]) -> tuple[int, list[str], roles.Columns]:
        data = [(number, cells) for number, cells in first if any(map(roles.is_number, cells))]
        if not data:
            raise InputError("found no rolls, scores or wins in this file; a roll needs its dice's colours and faces")
        width = sorted(len(cells) for _, cells in data)[len(data) // 2]
        data = [(number, cells) for number, cells in data if len(cells) >= width]
        top = data[0][0] - 1
        header = next((cells for number, cells in first if number == top and len(cells) == width), [])
        if header and width > 1 and not self.mapping and not self.form:
            unknown = f"cannot tell what the columns {quoted(','.join(header))} are"
            raise at_line(top, f"{unknown}; give --column score=NAME, --column wins=NAME or the like")
        guess = self.form != "games" and not self.mapping
        return top, header, roles.of_counts([cells for _, cells in data], self.form) if guess else {}

    def _from_rows(self, rows: Rows, columns: roles.Columns, header: list[str], how: str) -> Evidence:
        columns = columns | roles.numbered(self.mapping)
        if absent := [name for role, name in self.mapping.items() if role not in columns]:
            raise InputError(f"no column is called {quoted(absent[0])}")
        if not (head := list(islice(rows, HEAD))):
            raise InputError("there are no rows under the header")
        rows, cells, notes = chain(head, rows), [row for _, row in head], self.notes
        dice = roll_rows.dice_columns(self.rules, columns, header, cells) if self.form in (None, "rolls") else []
        columns = {role: at for role, at in columns.items() if at not in dice or "face1" in columns}
        form = "rolls" if dice else self._form_of(columns, cells)
        used = dict.fromkeys(dice, "dice") | {at: role for role, at in columns.items()}
        notes.read_as = f"{FORMS[form]} ({how}; columns: {', '.join(used[at] for at in sorted(used))})"
        if form != "games" and (unused := [name for at, name in enumerate(header) if name and at not in used]):
            notes.remarks.append(f"did not use the columns {quoted(', '.join(unused), 80)}")
        if form == "rolls":
            entries = roll_rows.entries(self.rules, rows, columns, dice, header, notes)
            return RollLog(turns_of(self.rules, entries, notes, printed=False))
        if form == "histogram":
            return counts.histogram(rows, columns, header, notes, self.turns)
        if form == "games":
            return FinalScores(counts.final_scores(rows, columns, header, notes))
        return (counts.scores if form == "scores" else counts.win_table)(rows, columns, header, notes)

    def _form_of(self, columns: roles.Columns, rows: list[list[str]]) -> str:
        """Of a table without dice. A count of one thing is dropped from `columns` if it only numbers the turns."""
        if self.form == "rolls" or (not self.form and "die1" in columns):
            raise InputError("a roll log needs each die's colour and face; name them with --column face1=NAME")
        if self.form != "histogram" and {"score", "count"} <= columns.keys() and "count" not in self.mapping:
            scores = [row[columns["score"]] for row in rows if len(row) > columns["score"]]
            if self.form == "scores" or len(set(scores)) < 0.8 * len(scores):  # a histogram lists each score once
                columns["turn"] = columns.pop("count")
        counted = "histogram" if columns.keys() & {"count", "share"} else "scores"
        form = self.form or ("wins" if "wins" in columns else counted if "score" in columns else "games")
        needed = {"scores": "score", "histogram": "score", "wins": "wins"}.get(form)
        if form == "histogram" and counted == "scores":
            needed = "count"
        if needed and needed not in columns:
            raise InputError(f"found no {needed} column; name it with --column {needed}=NAME")
        return form

    def _json_lines(self, lines: Iterable[str]) -> Objects:
        broken = None
        for number, line in enumerate(lines, 1):
            if (line := line.strip().removesuffix(",")) in ("", "[", "]"):
                continue
            if broken:
                raise at_line(broken, "this is not JSON")
            if line.startswith(("#", "//")):
                self.notes.skip("a comment", number)
                continue
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError):
                broken = number
        if broken:
            self.notes.remarks.append(f"the last line, {broken}, is cut off, and is left out")

    def from_objects(self, objects: Objects, how: str) -> Evidence:
        """From numbered records that name their own columns. One may leave out those that it has no use for."""
        if not (head := list(islice(objects, HEAD))):
            raise InputError("there is nothing to check")
        objects, flat = chain(head, objects), [row for _, row in head if isinstance(row, Mapping)]
        header = list(dict.fromkeys(str(key) for row in flat for key in row))
        columns = roles.from_header(header, self.mapping)
        if len(flat) < len(head) or any(isinstance(one, list | tuple | dict) for row in flat for one in row.values()):
            nested = list(roll_rows.nested_rows(self.rules, iter(head[:9]), self.mapping))
            if self._has_dice([row[-1] for _, row in nested[:HEAD]]):
                rows, header = roll_rows.nested_rows(self.rules, objects, self.mapping), roll_rows.NESTED_HEADER
                unmapped = Reader(self.rules, self.notes, self.form, {}, self.turns)
                return unmapped._from_rows(rows, roles.from_header(header, {}), header, f"nested {how}")
        if "die1" in columns and "face1" in columns:
            header += [
                role for role in (*chain(*roles.PAIRS), "bus", "gave_up", "action", "score") if role not in columns
            ]
            columns = roles.from_header(header, self.mapping)
        elif not (self.form or self.mapping or columns):
            unknown = f"cannot tell what the keys {quoted(', '.join(header))} are"
            raise InputError(f"{unknown}; give --column score=NAME or the like")
        return self._from_rows(((n, _cells(n, row, header)) for n, row in objects), columns, header, how)


def _cells(number: int, row: Any, header: list[str]) -> list[str]:
    if not isinstance(row, Mapping):
        raise at_line(number, "this is not a record with names, as the others are")
    return ["" if (value := row.get(key)) is None else str(value) for key in header] or [""]


def _is_json(line: str) -> bool:
    return line.startswith(('{"', '{ "', '[{"', '[["', "[[["))


def _json_document(lines: Iterable[str]) -> Objects:
    """The records of one document, numbered in place of lines."""
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        if (size := size + len(line) + 1) > LONGEST_DOCUMENT:
            raise InputError(f"one JSON document has a limit of {LONGEST_DOCUMENT:,} characters; write JSON Lines")
    try:
        found = json.loads("\n".join(kept))
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not whole JSON ({error})") from None
    if isinstance(found, dict) and len(found) == 1 and isinstance(only := next(iter(found.values())), list):
        found = only if "games" not in found and "turns" not in found else found
    records = found if isinstance(found, list) else [found]
    return enumerate((one if isinstance(one, dict | list) else {"score": one} for one in records), 1)


def _limited(lines: Iterable[str]) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise at_line(number, f"longer than the limit of {LONGEST_LINE:,} characters")
        yield line
