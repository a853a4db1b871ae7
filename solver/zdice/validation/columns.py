"""Which column of a table is which: from its header, or from what it holds."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise

from zdice.errors import InputError, quoted, unknown
from zdice.reading.spreadsheet import heading, whole_number
from zdice.rules.dice import FACE_WORDS, squeezed
from zdice.rules.ruleset import RuleSet

_NAMES = {
    "turn": "turn turnid turnno turnnumber turnnum trial sample id index",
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
    "wins": "wins won win victories",
    "ties": "ties tied tie draws",
}
for _n in "123":
    _NAMES[f"die{_n}"] = (
        " ".join(word + _n for word in ("die", "dice", "d", "color", "colour", "c")) + f" die{_n}color die{_n}colour"
    )
    _NAMES[f"face{_n}"] = (
        " ".join(word + _n for word in ("face", "f", "icon", "side", "result", "symbol")) + f" die{_n}face"
    )
ROLES = {word: role for role, words in _NAMES.items() for word in words.split()}

Columns = dict[str, int]


def from_header(cells: list[str], mapping: Mapping[str, str]) -> Columns:
    """The roles that this row names; the first word listed for a role wins over a later one."""
    words, columns = [heading(cell) for cell in cells], {}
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
    for role in mapping:
        if role not in _NAMES:
            raise unknown("column role", role, _NAMES)
    return {role: max(int(name[:6]) - 1, 0) for role, name in mapping.items() if name.isdecimal()}


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"['+-]?[\d.,' \u00a0\u202f]*\d(?:[eE][+-]?\d+)?\s*[%+]?", cell))


def from_contents(rules: RuleSet, rows: list[list[str]], form: str | None) -> Columns:
    """For a table with no header. `rows` are its first."""
    first = rows[0]
    for at, (die, face) in enumerate(pairwise(first)):
        if squeezed(die) in rules.words and squeezed(face) in FACE_WORDS:
            before = ("game", "player", "turn", "roll")[-at:] if at else ()
            if at not in (2, 4):
                break
            roles = [*before, "die1", "face1", "die2", "face2", "die3", "face3", "bus", "gave_up", "action", "score"]
            if len(first) - at not in (4, 5, 6, 10) and not (rules.bus and len(first) - at <= 10):
                break
            return {role: place for place, role in enumerate(roles[: max(len(first), at + 6)])}
    else:
        if guess := _of_numbers([row for row in rows if is_number(row[0])], form) if is_number(first[0]) else None:
            return guess
        if len(first) in (2, 3) and all(map(is_number, first[1:])) and not is_number(first[0]):
            return dict(zip(("player", "wins", "ties"), range(len(first)), strict=False))
    raise InputError(
        f"cannot tell what the columns of {quoted(','.join(first))} are; "
        "add a header, or give --format or --column score=2"
    )


def _of_numbers(rows: list[list[str]], form: str | None) -> Columns | None:
    width = max(max(n for n, cell in enumerate(row, 1) if cell) for row in rows)
    if width == 1:
        return {"score": 0}
    if width == 2 and any(row[1].endswith("%") for row in rows if len(row) > 1):
        return {"score": 0, "share": 1}
    with suppress(InputError, IndexError):
        firsts = [whole_number(row[0].rstrip("+"), "") for row in rows]
        flags = all(row[width - 1].lower() in ("0", "1", "true", "false", "yes", "no") for row in rows)
        counting = firsts == list(range(firsts[0], firsts[0] + len(rows)))
        distinct = len(set(firsts)) == len(firsts)
        if width == 3:
            return {"turn": 0, "score": 1, "bust": 2} if counting and flags else None
        if width == 2 and form != "histogram" and flags and not distinct:
            return {"score": 0, "bust": 1}
        if width == 2 and all(re.fullmatch(r"[01]|0[.,]\d+|\d\.\d+e-\d+", row[1]) for row in rows) and not flags:
            return {"score": 0, "share": 1}
        seconds = [whole_number(row[1], "", grouped=True) for row in rows]
        if (
            width == 2
            and form != "scores"
            and (form == "histogram" or (distinct and max(seconds) > 50 and max(firsts) < 100))
        ):
            return {"score": 0, "count": 1}
        if width == 2 and counting and (form == "scores" or len(rows) > 60):
            return {"turn": 0, "score": 1}
    return None
