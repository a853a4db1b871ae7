"""Which form a program's output is in. Each is tried in turn on the first lines, and the rest is then streamed."""

from collections.abc import Iterator
from itertools import chain, islice

from zdice.errors import InputError, quoted
from zdice.reading.lines import LONGEST_LINE
from zdice.reading.logged_rules import names_rules, played_with
from zdice.reading.spreadsheet import heading
from zdice.storage.output import uncell
from zdice.validation.evidence import Evidence, FinalScores, Turn
from zdice.validation.read import counts, headers, printed, records, roll_rows
from zdice.validation.read.prose import Prose
from zdice.validation.read.reading import HEAD, Reading, at_line, peek, way_forward
from zdice.validation.read.tables import Table, numbered
from zdice.validation.read.turns import turns_of

FORMS = {
    "rolls": "a roll log",
    "prose": "a printed roll log",
    "scores": "turn scores",
    "histogram": "a histogram",
    "wins": "a win table",
    "games": "final scores",
}
_JSON = ('{"', '{ "', '[{"', '[["', "[[[")


def from_lines(reading: Reading, lines: Iterator[str]) -> Evidence:
    head = list(islice(lines, HEAD))
    if not (filled := [line.strip(" \t,;") for line in head if line.strip(" \t,;")]):
        raise InputError("the file is empty" if len(head) < HEAD else f"the first {HEAD} lines are empty")
    lines, prose, form = chain(head, lines), Prose(reading, filled), reading.form
    may_be_prose = form in (None, "rolls", "prose") and not reading.mapping

    # 1. JSON. A logger's messages are printed lines, and so are records that have their dice only in piles.
    json_lines = sum(line.startswith(_JSON) for line in filled) * 2 >= len(filled) > 1
    is_json = json_lines or filled[0] in ("[", "{") or filled[0].startswith(_JSON)
    if is_json and may_be_prose:
        messages = Prose(reading, [*map(records.message, filled)])
        if messages.has_rolls or messages.names_other_dice:
            return _printed_rolls(messages, map(records.message, lines))
    if is_json and not (may_be_prose and prose.rolls_in_piles):
        values = records.json_lines(reading, lines) if json_lines else records.json_document(lines)
        return from_table(reading, records.table_of(reading, values, "JSON Lines" if json_lines else "JSON"))

    # 2. Rolls, in a table or printed. They come before other tables, as a scoreboard may be printed between them.
    top = None if form == "prose" else headers.top_of(reading, [line[:LONGEST_LINE] for line in head])
    if not (top and top.has_rolls) and may_be_prose:
        if prose.has_rolls or form == "prose" or (prose.names_other_dice and not top):
            return _printed_rolls(prose, lines)
        if prose.has_only_faces:
            raise InputError(way_forward("its rolls have faces, but no colours in words that are known"))

    # 3. A table under a header that we know, or whose columns were named.
    if top:
        return from_table(reading, top.table(reading, lines))
    if reading.mapping:
        raise InputError(f"found no table with the columns {quoted(', '.join(reading.mapping.values()))}")

    # 4. Scores, wins or games, as they are printed.
    if form in (None, "scores", "histogram") and (table := printed.score_table(reading, filled, enumerate(lines, 1))):
        return from_table(reading, table)
    numbered_lines, filled = enumerate(_checked(lines), 1), [*_checked(iter(filled))]
    if form in (None, "wins") and printed.tells_of_wins(filled):
        reading.read_as = FORMS["wins"]
        return printed.wins(reading, numbered_lines)
    if form in (None, "games") and printed.tells_of_games(filled):
        reading.read_as = "final scores, a game a line"
        return FinalScores(printed.final_scores(reading, numbered_lines))
    raise InputError(
        way_forward("found no rolls with their colours and faces, and no scores or wins that are sure (see --column)")
    )


def _printed_rolls(prose: Prose, lines: Iterator[str]) -> Iterator[Turn]:
    prose.reading.read_as = FORMS["prose"]
    try:
        yield from turns_of(prose.reading, prose.entries(enumerate(_checked(lines), 1)), printed=True)
    except InputError as error:
        raise InputError(way_forward(error)) from None


def from_table(reading: Reading, table: Table) -> Evidence:
    header, columns = table.header, table.columns | numbered(reading.mapping)
    if absent := [name for role, name in reading.mapping.items() if role not in columns]:
        raise InputError(f"no column is called {quoted(absent[0])}")
    rows, all_rows = peek(table.rows)
    if not rows:
        raise InputError("there are no rows under the header")
    cells = {role: [row[at] for row in rows if at < len(row) and any(row)] for role, at in columns.items()}
    _read_preamble(reading, cells)
    dice = roll_rows.dice_columns(reading.rules, header, columns, rows) if reading.form in (None, "rolls") else []
    columns = {role: at for role, at in columns.items() if at not in dice or "face1" in columns}
    is_brains = header and "score" in columns.keys() - reading.mapping and heading(header[columns["score"]]) == "brains"
    if dice and is_brains and all(cells["score"]):
        del columns["score"]  # it is a count after every roll, which a bust need not undo
    form = "rolls" if dice else counts.form_of(reading, columns, cells.get("score", []))
    table = table._replace(rows=all_rows, columns=columns)
    used = dict.fromkeys(dice, "dice") | {at: role for role, at in columns.items()}
    reading.read_as = f"{FORMS[form]} ({table.how}; columns: {', '.join(used[at] for at in sorted(used))})"
    if form == "games":
        return FinalScores(counts.final_scores(reading, table, rows[0]))
    if unused := [name for at, name in enumerate(header) if name and at not in used]:
        reading.notes.append(f"did not use the columns {quoted(', '.join(unused), 80)}")
    if form == "rolls":
        return turns_of(reading, roll_rows.entries(reading, table, dice, rows), paired="face1" in columns)
    if form == "wins":
        return counts.win_table(reading, table)
    return counts.scores(reading, table) if form == "scores" else counts.histogram(reading, table)


def _read_preamble(reading: Reading, cells: dict[str, list[str]]) -> None:
    """A game log's first row names the players and the rules."""
    players, rules = ("".join(cells.get(role, [])[:1]) for role in ("players", "rules"))
    reading.seats = [name.strip() for name in uncell(players).split(",") if name.strip()]
    if names_rules(rules):
        reading.rules = played_with(rules, reading.rules if reading.rules_are_given else None)


def _checked(lines: Iterator[str]) -> Iterator[str]:
    """Lines that are matched against patterns must not be long."""
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise at_line(number, f"longer than the limit of {LONGEST_LINE:,} characters")
        yield line
