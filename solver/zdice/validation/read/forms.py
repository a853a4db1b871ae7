"""Working out what kind of output a file is, from its first lines, and then streaming the rest."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, dropwhile, islice
from typing import NamedTuple

from zdice.errors import InputError, quoted
from zdice.reading import spreadsheet
from zdice.reading.lines import LONGEST_LINE
from zdice.reading.logged_rules import names_rules, played_with
from zdice.storage.output import uncell
from zdice.validation.read import counts, printed, prose, records, roll_rows, tables
from zdice.validation.read.evidence import HEAD, FinalScores, Numbered, Reading, Scores, Tournament, at_line, peek
from zdice.validation.read.rewording import rewording
from zdice.validation.read.tables import Columns, Row, Table, is_number
from zdice.validation.read.turns import Turn, turns_of

FORMS = {
    "rolls": "a roll log",
    "prose": "a printed roll log",
    "scores": "turn scores",
    "histogram": "a histogram",
    "wins": "a win table",
    "games": "final scores",
}
_JSON = ('{"', '{ "', '[{"', '[["', "[[[")

Evidence = Iterator[Turn] | dict[str, Scores] | Tournament | FinalScores


class _Top(NamedTuple):
    """What is above a table's data."""

    last_line: int
    header: Row
    columns: Columns


def from_lines(reading: Reading, lines: Iterator[str]) -> Evidence:
    head = list(islice(lines, HEAD))
    if not (filled := [line.strip(" \t,;") for line in head if line.strip(" \t,;")]):
        raise InputError("the file is empty" if len(head) < HEAD else f"the first {HEAD} lines are empty")
    lines, has_dice = chain(head, lines), prose.has_dice(reading.rules, filled)
    json_lines = sum(line.startswith(_JSON) for line in filled) * 2 >= len(filled) > 1
    is_json = json_lines or filled[0] in ("[", "{") or filled[0].startswith(_JSON)
    if is_json and (reword := rewording(reading, filled, is_json)):
        return _printed_rolls(reading, lines, reword)
    may_be_list = reading.form in (None, "scores", "histogram") and not reading.mapping and not has_dice
    if may_be_list and (table := printed.score_table(reading, filled, enumerate(lines, 1))):
        return from_table(reading, table, "printed")
    if json_lines:
        return from_table(reading, records.table_of(reading, enumerate(lines, 1), records.json_line), "JSON Lines")
    if is_json:
        return from_table(reading, records.table_of(reading, records.json_document(lines)), "JSON")
    return _from_text(reading, [line for _, line in _limited(head)], filled, lines, has_dice)


def _from_text(reading: Reading, head: list[str], filled: list[str], lines: Iterator[str], has_dice: bool) -> Evidence:
    form, delimiter, first = reading.form, spreadsheet.delimiter_of(head), list[tuple[int, Row]]()
    with suppress(InputError):  # a stray quotation mark matters only if this proves to be a table
        first += spreadsheet.rows(head, delimiter)
    top = _by_header(reading, first, delimiter)
    # A printed log's empty pile, `Brains:`, passes for the header of a lone column of scores.
    is_table = top and top.columns.keys() != {"score"}
    if not is_table and (reword := rewording(reading, filled, is_json=False)):
        return _printed_rolls(reading, lines, reword)
    if form == "prose" or (not top and form in (None, "rolls") and has_dice):
        return _printed_rolls(reading, lines)
    if form in (None, "wins") and not (top and len(top.columns) > 1) and printed.tells_of_wins(filled):
        reading.read_as = FORMS["wins"]
        return printed.wins(reading, _limited(lines))
    if form in (None, "games") and sum(bool(printed.scores_in(line)) for line in filled) * 2 >= len(filled):
        reading.read_as = "final scores, a game a line"
        return FinalScores(printed.final_scores(reading, _limited(lines)))
    if not (top or form or reading.mapping) and prose.has_only_faces(reading.rules, filled):
        raise InputError("its rolls have faces but no colours; log each die's colour beside its face")
    last_line, header, columns = top or _by_contents(reading, first)
    for number, cells in first:
        if number <= last_line and cells is not header:
            reading.skip("a title line", number)
    rows = dropwhile(lambda row: row[0] <= last_line, spreadsheet.raw_rows(lines, delimiter))
    how = f"separated by {spreadsheet.SEPARATORS[delimiter]}" if len(first[-1][1]) > 1 else "one column"
    return from_table(reading, Table(rows, header, columns), how if header else f"{how}, no header")


def _printed_rolls(reading: Reading, lines: Iterator[str], reword: Callable[[str], str] | None = None) -> Evidence:
    reading.read_as, numbered = FORMS["prose"], _limited(lines)
    if reword:
        numbered = ((number, reword(line)) for number, line in numbered)
    return turns_of(reading, prose.entries(reading, numbered), printed=True)


def _by_header(reading: Reading, rows: list[tuple[int, Row]], delimiter: str) -> _Top | None:
    """The first row that names columns we can use, or else the one before a roll log's usual rows."""
    for place, (number, cells) in enumerate(rows):
        if reading.form in (None, "rolls") and (columns := tables.of_rolls(reading.rules, cells)):
            return _Top(number - 1, [], columns)
        if any(map(is_number, cells)) or (spreadsheet.is_comment(cells[0]) and len(cells) < 2):
            continue
        columns, below = tables.from_header(cells, reading.mapping), [row for _, row in rows[place + 1 :]]
        if not columns or (sum(map(bool, cells)) == 1 and below and sum(map(bool, below[0])) > 1 and delimiter != " "):
            continue  # a title, which may happen to be a column's name
        is_sentence = any(cell.endswith((":", "!", "]")) for cell in cells)
        is_sentence = is_sentence or prose.has_dice(reading.rules, [" ".join(cells)])
        if columns.keys() & {"die1", "face1", "score", "wins"} and not (delimiter == " " and is_sentence):
            return _Top(number, cells, columns)
        if delimiter == " " or is_sentence:
            continue
        if ("game" in columns and len(cells) > 2) or roll_rows.dice_columns(reading.rules, cells, columns, below):
            return _Top(number, cells, columns)
    return None


def _by_contents(reading: Reading, first: list[tuple[int, Row]]) -> _Top:
    """The data begin at the first full row with a number in it."""
    if not (data := [(number, cells) for number, cells in first if any(map(is_number, cells))]):
        raise InputError("found no rolls, scores or wins in this file; a roll needs its dice's colours and faces")
    width = sorted(len(cells) for _, cells in data)[len(data) // 2]
    data = [(number, cells) for number, cells in data if len(cells) >= width]
    last_line = data[0][0] - 1
    header = next((cells for number, cells in first if number == last_line and len(cells) == width), [])
    if header and width > 1 and not (reading.form or reading.mapping):
        raise at_line(last_line, _unknown_columns(header))
    guess = reading.form != "games" and not reading.mapping
    return _Top(last_line, header, tables.of_counts([cells for _, cells in data], reading.form) if guess else {})


def _unknown_columns(header: Row) -> str:
    return f"cannot tell what the columns {quoted(','.join(header))} are; give --column score=NAME or the like"


def from_table(reading: Reading, table: Table, how: str) -> Evidence:
    header, columns = table.header, table.columns | tables.numbered(reading.mapping)
    if absent := [name for role, name in reading.mapping.items() if role not in columns]:
        raise InputError(f"no column is called {quoted(absent[0])}")
    rows, all_rows = peek(table.rows, table.decode)
    if not rows:
        raise InputError("there are no rows under the header")
    cells = {role: [row[at] for row in rows if at < len(row) and any(row)] for role, at in columns.items()}
    _read_preamble(reading, cells)
    dice = roll_rows.dice_columns(reading.rules, header, columns, rows) if reading.form in (None, "rolls") else []
    columns = {role: at for role, at in columns.items() if at not in dice or "face1" in columns}
    named = {role: spreadsheet.heading(header[at]) for role, at in table.columns.items() if header}
    if dice and named.get("score") == "brains" and "score" not in reading.mapping and all(cells["score"]):
        columns.pop("score", None)  # it is a count after every roll, which a bust need not undo
    form = "rolls" if dice else _form_of(reading, header, columns, cells.get("score", []))
    table = table._replace(rows=all_rows, columns=columns)
    used = dict.fromkeys(dice, "dice") | {at: role for role, at in columns.items()}
    reading.read_as = f"{FORMS[form]} ({how}; columns: {', '.join(used[at] for at in sorted(used))})"
    if form == "games":
        return FinalScores(counts.final_scores(reading, table, rows[0]))
    if unused := [name for at, name in enumerate(header) if name and at not in used]:
        reading.notes.append(f"did not use the columns {quoted(', '.join(unused), 80)}")
    if form == "rolls":
        return turns_of(reading, roll_rows.entries(reading, table, dice), printed=False)
    if form == "wins":
        return counts.win_table(reading, table)
    return counts.scores(reading, table) if form == "scores" else counts.histogram(reading, table)


def _form_of(reading: Reading, header: Row, columns: Columns, scores: list[str]) -> str:
    """Of a table without dice. A `count` is dropped from `columns` if it only numbers the turns."""
    if reading.form == "rolls" or (not reading.form and "die1" in columns):
        raise InputError("a roll log needs each die's colour and face; name them with --column face1=NAME")
    if not (reading.form or columns):
        raise InputError(_unknown_columns(header))
    is_list = reading.form == "scores" or len(set(scores)) < 0.8 * len(scores)  # a histogram has each score once
    if is_list and reading.form != "histogram" and "count" in columns.keys() - reading.mapping:
        columns["turn"] = columns.pop("count")
    counted = "histogram" if columns.keys() & {"count", "share"} else "scores"
    form = reading.form or ("wins" if "wins" in columns else counted if "score" in columns else "games")
    needed = {"scores": "score", "histogram": "score" if counted == form else "count", "wins": "wins"}.get(form)
    if needed and needed not in columns:
        raise InputError(f"found no {needed} column; name it with --column {needed}=NAME")
    return form


def _read_preamble(reading: Reading, cells: dict[str, list[str]]) -> None:
    """A game log's first row names the players and the rules."""
    players, rules = ("".join(cells.get(role, [])[:1]) for role in ("players", "rules"))
    reading.seats = [name.strip() for name in uncell(players).split(",") if name.strip()]
    if names_rules(rules):
        reading.rules = played_with(rules, reading.rules if reading.rules_are_given else None)


def _limited(lines: Iterable[str]) -> Numbered[str]:
    """Lines that are matched against patterns must not be long."""
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise at_line(number, f"longer than the limit of {LONGEST_LINE:,} characters")
        yield number, line
