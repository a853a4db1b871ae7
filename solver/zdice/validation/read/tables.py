"""Which column is which, and which rows are no data."""

import re
from collections.abc import Callable, Mapping
from itertools import chain
from typing import NamedTuple

from zdice.errors import InputError, quoted
from zdice.reading.spreadsheet import heading, is_comment
from zdice.validation.read.reading import Aside, Numbered, Reading, T, way_forward

NAMES = {
    "turn": "turn turnid turnno turnnumber turnnum turnindex gameturn trial sample id index",
    "roll": "roll rollid rollno rollnumber rollnum rollindex throw",
    "game": "game gameid gameno gamenumber gamenum match",
    "player": "player playerid playername seat bot zombie name strategy",
    "round": "round rounds",
    "bus": "bus busface busdie",
    "gave_up": "gaveup giveup givenup",
    "action": "action decision choice",
    "score": "score scores turnscore brains points banked brainsbanked result",
    "total": "total totalscore totalbrains runningtotal gamescore bank",
    "bust": "bust busted busts died dead death shotgunned isbust",
    "count": "count counts n frequency freq turns occurrences times observed",
    "share": "percent percentage pct share probability prob proportion fraction p",
    "wins": "wins won win victories gameswon numwins wincount totalwins",
    "ties": "ties tied tie draws gamestied",
    "players": "players",
    "rules": "rules",
}
NAMES |= {f"die{n}": f"die{n} dice{n} d{n} color{n} colour{n} c{n} die{n}color die{n}colour" for n in "123"}
NAMES |= {f"face{n}": f"face{n} f{n} icon{n} side{n} result{n} symbol{n} die{n}face" for n in "123"}
ROLES = {word: role for role, words in NAMES.items() for word in words.split()}

PAIRS = [(f"die{n}", f"face{n}") for n in "123"]
USUAL = [*chain(*PAIRS), "bus", "gave_up", "action", "score"]  # a roll log's columns, after `turn` and `roll`
TOTALS = re.compile(r"(grand|sub)?(totals?|sum|mean|average|avg|all|overall|count|summe|gesamt)\d*")

Row = list[str]
Columns = dict[str, int]  # the place of each role


class Table(NamedTuple):
    rows: Numbered[Row]
    header: Row
    columns: Columns
    how: str  # it was written

    def cells(self, role: str, rows: list[Row]) -> list[str]:
        at = self.columns.get(role)
        return [row[at] for row in rows if at is not None and at < len(row) and any(row)]

    def describe(self, reading: Reading, form: str, others: Mapping[int, str]) -> None:
        """Say what it is read as. `others` are the columns that are used without a role."""
        used = {**others, **{at: role for role, at in self.columns.items()}}
        reading.read_as = f"{form} ({self.how}; columns: {', '.join(used[at] for at in sorted(used))})"
        if unused := [name for at, name in enumerate(self.header) if name and at not in used]:
            reading.notes.append(f"did not use the columns {quoted(', '.join(unused), 80)}")

    def each(self, reading: Reading, read: Callable[[Row], T]) -> Numbered[T]:
        """`read` each row that is data."""

        def read_data(cells: Row) -> T:
            try:
                if cells[0][:1].isalpha() and TOTALS.fullmatch(heading(cells[0])):
                    raise Aside("a row of totals")
                if any(cells[len(self.header) :]):
                    raise InputError(way_forward("it has more cells than the header"))
                return read(cells)
            except (InputError, IndexError) as error:
                self.pass_over_aside(cells)
                too_few = InputError(way_forward("it has too few cells"))
                raise too_few if isinstance(error, IndexError) else error from None

        return reading.each(self.rows, read_data)

    def pass_over_aside(self, cells: Row) -> None:
        """Raise `Aside` if a row that could not be read is no data at all."""
        if not (filled := [cell.strip() for cell in cells if cell.strip()]):
            raise Aside
        if filled[0].removeprefix("#").isdecimal():
            return
        if is_comment(filled[0]):
            raise Aside("a comment")
        if list(map(heading, filled)) == [heading(cell) for cell in self.header if cell]:
            raise Aside("a repeated header")
        if TOTALS.fullmatch(heading(filled[0].split()[0])):
            raise Aside("a row of totals")
        if not re.search(r"[^\s|:=+-]", "".join(filled)):
            raise Aside("a ruled line")
        if len(filled) == 1 and len(re.findall(r"[^\W\d]{2,}", filled[0])) > 1:
            raise Aside("a line of text")


def from_header(cells: Row, mapping: Mapping[str, str], *, strict: bool = True) -> Columns:
    """The roles that this row names; the first word listed for a role wins. If `strict`, none may come twice."""
    words, columns = [heading(cell) for cell in cells], {}
    if not mapping and any(word.endswith("0") and ROLES.get(f"{word[:-1]}1") == "face1" for word in words):
        words = [re.sub(r"[012]$", lambda digit: str(int(digit[0]) + 1), word) for word in words]  # they count from 0
    for word, role in ROLES.items():
        if word in words and role not in columns:
            if strict and words.count(word) > 1:
                raise InputError(f"two columns are called {quoted(cells[words.index(word)])}; rename one")
            columns[role] = words.index(word)
    percent = [place for place, cell in enumerate(cells) if "%" in cell and not re.search(r"\d", cell)]
    if percent and columns.get("count") in (None, percent[0]):
        columns = {role: place for role, place in columns.items() if place != percent[0]} | {"share": percent[0]}
    for role, name in mapping.items():
        if not (name.isdecimal() or heading(name) in words):
            return {}
        place = max(int(name[:6]) - 1, 0) if name.isdecimal() else words.index(heading(name))
        columns = {other: at for other, at in columns.items() if at != place} | {role: place}
    return columns


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"['+-]?[\d.,' \u00a0\u202f]*\d(?:[eE][+-]?\d+)?\s*[%+]?", cell))


def label_of(text: str) -> str:
    """`3`, `3.0` and ` 3` name the same turn."""
    return re.sub(r"[.,]00?$", "", text.strip())
