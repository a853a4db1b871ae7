"""Which column is which, from the header or from what it holds; and which rows are no data."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import chain, pairwise
from typing import Any, NamedTuple

from zdice.errors import InputError, quoted, unknown
from zdice.reading.spreadsheet import heading, is_comment, whole_number
from zdice.rules.dice import FACE_WORDS, squeezed
from zdice.rules.ruleset import RuleSet
from zdice.validation.read.evidence import Aside, Numbered, Reading, T

_NAMES = {
    "turn": "turn turnid turnno turnnumber turnnum turnindex gameturn trial sample id index",
    "roll": "roll rollid rollno rollnumber rollnum rollindex throw",
    "game": "game gameid gameno gamenumber gamenum match",
    "player": "player playerid playername seat bot zombie name strategy",
    "round": "round rounds",
    "bus": "bus busface busdie",
    "gave_up": "gaveup giveup givenup",
    "action": "action decision choice",
    "score": "score scores turnscore brains points banked brainsbanked result",
    "bust": "bust busted busts died dead death shotgunned isbust",
    "count": "count counts n frequency freq turns occurrences times observed",
    "share": "percent percentage pct share probability prob proportion fraction p",
    "wins": "wins won win victories gameswon numwins wincount totalwins",
    "ties": "ties tied tie draws gamestied",
    "players": "players",
    "rules": "rules",
}
_NAMES |= {f"die{n}": f"die{n} dice{n} d{n} color{n} colour{n} c{n} die{n}color die{n}colour" for n in "123"}
_NAMES |= {f"face{n}": f"face{n} f{n} icon{n} side{n} result{n} symbol{n} die{n}face" for n in "123"}
ROLES = {word: role for role, words in _NAMES.items() for word in words.split()}

PAIRS = [(f"die{n}", f"face{n}") for n in "123"]
USUAL = [*chain(*PAIRS), "bus", "gave_up", "action", "score"]  # a roll log's columns, after `turn` and `roll`
TOTALS = re.compile(r"(grand|sub)?(totals?|sum|mean|average|avg|all|overall|count|summe|gesamt)\d*")

LIKELY_SCORE = 50  # a number above this is hardly a turn's score, and a longer table hardly a histogram

Row = list[str]
Columns = dict[str, int]  # the place of each role


class Table(NamedTuple):
    rows: Numbered[Any]  # each a `Row`, or a line to `decode`
    header: Row  # empty if there is none
    columns: Columns
    decode: Callable[[str], Row] | None = None

    def each(self, reading: Reading, read: Callable[[Row], T]) -> Numbered[T]:
        """`read` each row that is data."""

        def read_data(cells: Row) -> T:
            try:
                if cells[0][:1].isalpha() and TOTALS.fullmatch(heading(cells[0])):
                    raise Aside("a row of totals")
                if self.header and any(cells[len(self.header) :]):
                    raise InputError("it has more cells than the header")
                return read(cells)
            except (InputError, IndexError) as error:
                self.pass_over_aside(cells)
                raise InputError("it has too few cells") if isinstance(error, IndexError) else error from None

        return reading.each(reading.each(self.rows, self.decode) if self.decode else self.rows, read_data)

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


def from_header(cells: Row, mapping: Mapping[str, str]) -> Columns:
    """The roles that this row names; the first word listed for a role wins over a later one."""
    words, columns = [heading(cell) for cell in cells], {}
    if not mapping and any(word.endswith("0") and ROLES.get(f"{word[:-1]}1") == "face1" for word in words):
        words = [re.sub(r"[012]$", lambda digit: str(int(digit[0]) + 1), word) for word in words]  # they count from 0
    for word, role in ROLES.items():
        if word in words and role not in columns:
            if words.count(word) > 1:
                raise InputError(f"two columns are called {quoted(cells[words.index(word)])}; rename one")
            columns[role] = words.index(word)
    percent = [place for place, cell in enumerate(cells) if "%" in cell and not re.search(r"\d", cell)]
    if percent and columns.get("count") in (None, percent[0]):
        columns = {role: place for role, place in columns.items() if place != percent[0]} | {"share": percent[0]}
    for role, name in mapping.items():
        if not name.isdecimal():
            if heading(name) not in words:
                return {}
            place = words.index(heading(name))
            columns = {other: at for other, at in columns.items() if at != place} | {role: place}
    return columns


def numbered(mapping: Mapping[str, str]) -> Columns:
    for role, name in mapping.items():
        if role not in _NAMES:
            raise unknown("column role", role, _NAMES)
        if not name.strip():
            raise InputError(f"--column {role}= needs the column's name or number")
    return {role: max(int(name[:6]) - 1, 0) for role, name in mapping.items() if name.isdecimal()}


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"['+-]?[\d.,' \u00a0\u202f]*\d(?:[eE][+-]?\d+)?\s*[%+]?", cell))


def label_of(text: str) -> str:
    """`3`, `3.0` and ` 3` name the same turn."""
    return re.sub(r"[.,]00?$", "", text.strip())


def of_rolls(rules: RuleSet, first: Row) -> Columns:
    """For a table with no header: the columns of a roll log, if its first row has them in their usual order."""
    pairs = (
        at for at, (die, face) in enumerate(pairwise(map(squeezed, first))) if die in rules.words and face in FACE_WORDS
    )
    before = {2: ("turn", "roll"), 4: ("game", "player", "turn", "roll")}.get(at := next(pairs, 0))
    roles = [*(before or ()), *USUAL]
    usual = len(first) in (at + 2 * len(PAIRS), len(roles)) or (rules.bus and len(first) <= len(roles))
    if not (before and usual and is_number(first[at - 1]) and is_number(first[at - 2])):
        return {}
    return {role: place for place, role in enumerate(roles[: len(first)])}


def of_counts(rows: list[Row], form: str | None) -> Columns:
    """For a table with no header: the columns of scores, a histogram or wins. `rows` are its first."""
    first = rows[0]
    if is_number(first[0]):
        with suppress(InputError, IndexError):
            if found := _of_numbers([row for row in rows if is_number(row[0])], form):
                return {role: place for place, role in enumerate(found)}
    elif len(first) in (2, 3) and all(map(is_number, first[1:])):
        return dict(zip(("player", "wins", "ties"), range(len(first)), strict=False))
    remedy = "add a header, or give --format or --column score=2"
    raise InputError(f"cannot tell what the columns of {quoted(','.join(first))} are; {remedy}")


def _of_numbers(rows: list[Row], form: str | None) -> tuple[str, ...]:
    width = max(max(n for n, cell in enumerate(row, 1) if cell) for row in rows)
    if width == 1:
        return ("score",)
    firsts, lasts = [whole_number(row[0].rstrip("+"), "") for row in rows], [row[width - 1].lower() for row in rows]
    flags = set(lasts) <= {"0", "1", "true", "false", "yes", "no"}
    counting, distinct = firsts == list(range(firsts[0], firsts[0] + len(rows))), len(set(firsts)) == len(firsts)
    if width > 2:
        return ("turn", "score", "bust") if width == 3 and counting and flags else ()
    if flags and not distinct and form != "histogram":
        return "score", "bust"
    if not flags and all(re.fullmatch(r".*%|[01]|0[.,]\d+|\d\.\d+e-\d+", last) for last in lasts):
        return "score", "share"
    many = max(whole_number(last, "", grouped=True) for last in lasts) > LIKELY_SCORE
    if form == "histogram" or (form != "scores" and distinct and many and max(firsts) < 2 * LIKELY_SCORE):
        return "score", "count"
    return ("turn", "score") if counting and (form == "scores" or len(rows) > LIKELY_SCORE) else ()
