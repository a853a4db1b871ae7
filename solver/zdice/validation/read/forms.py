"""Which form a program's output is in. Each is tried in turn on the first lines, and the rest is then streamed."""

from collections.abc import Iterator
from itertools import chain, islice

from zdice.errors import InputError, quoted
from zdice.reading.lines import LONGEST_LINE
from zdice.reading.logged_rules import names_rules, played_with
from zdice.storage.output import uncell
from zdice.validation.evidence import Evidence
from zdice.validation.read import counts, headers, printed, prose, records, roll_rows
from zdice.validation.read.reading import HEAD, Reading, peek, short_lines, way_forward
from zdice.validation.read.tables import Table, is_number

FORMS = ("rolls", "prose", "scores", "histogram", "wins", "games")
_NOTHING = "found no rolls with their colours and faces, and no scores or wins that are sure (see --column and --word)"


def from_lines(reading: Reading, lines: Iterator[str]) -> Evidence:
    head = list(islice(lines, HEAD))
    if not (filled := [line.strip(" \t,;") for line in head if line.strip(" \t,;")]):
        raise InputError("the file is empty" if len(head) < HEAD else f"the first {HEAD} lines are empty")
    lines, may_be_prose = chain(head, lines), reading.form in (None, "rolls", "prose") and not reading.mapping

    # 1. JSON. A logger's messages are printed lines.
    if records.is_json(filled):
        messages = [*map(records.message, head)]
        if may_be_prose and prose.has_rolls(reading.rules, messages):
            return prose.turns(reading, messages, map(records.message, lines))
        return from_table(reading, records.table(reading, filled, lines))

    # 2. A table of rolls.
    top = None if reading.form == "prose" else headers.top_of(reading, [line[:LONGEST_LINE] for line in head])
    if top and top.has_rolls:
        return from_table(reading, top.table(reading, lines))

    # 3. Printed rolls. If there are any, a table among them is only a scoreboard. Its own rows are left out of
    # the search, as a player may be called Red Brains.
    text = [line if not top or not is_number(line.rpartition(top.delimiter)[2]) else "" for line in head]
    if may_be_prose and prose.has_rolls(reading.rules, [line for line in text if len(line) <= LONGEST_LINE]):
        return prose.turns(reading, head, lines)

    # 4. Any other table.
    if top:
        return from_table(reading, top.table(reading, lines))
    if reading.mapping:
        raise _no_such_columns(reading)

    # 5. Printed scores, wins or games.
    if reading.form in (None, "scores", "histogram") and (table := printed.score_table(reading, filled, lines)):
        return from_table(reading, table)
    short = [line for _, line in short_lines(filled)]
    if reading.form in (None, "wins") and printed.tells_of_wins(short):
        return printed.wins(reading, lines)
    if reading.form in (None, "games") and printed.tells_of_games(short):
        return printed.final_scores(reading, lines)
    raise InputError(way_forward(_NOTHING))


def _no_such_columns(reading: Reading) -> InputError:
    return InputError(f"found no table with the columns {quoted(', '.join(reading.mapping.values()))}")


def from_table(reading: Reading, table: Table) -> Evidence:
    if reading.mapping.keys() - table.columns.keys():
        raise _no_such_columns(reading)
    head, rows = peek(table.rows)
    if not head:
        raise InputError("there are no rows under the header")
    table = table._replace(rows=rows)

    # A saved game's first row names the players and the rules.
    players, rules = ("".join(table.cells(role, head)[:1]) for role in ("players", "rules"))
    reading.seats = [name.strip() for name in uncell(players).split(",") if name.strip()]
    if names_rules(rules):
        reading.rules = played_with(rules, reading.rules if reading.rules_are_given else None)

    may_be_rolls = reading.form in (None, "rolls")
    if may_be_rolls and (dice := roll_rows.dice_columns(reading.rules, table.header, table.columns, head)):
        return roll_rows.turns(reading, table, dice, head)
    return counts.results(reading, table, head)
