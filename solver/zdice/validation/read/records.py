"""JSON, and records from Python, however they are nested, as the rows of a table."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count, islice
from typing import Any

from zdice.errors import InputError
from zdice.reading.spreadsheet import heading
from zdice.rules.ruleset import RuleSet
from zdice.validation.read.reading import HEAD, Aside, CutOff, Numbered, Reading, peek, way_forward
from zdice.validation.read.roll_rows import NOT_THE_ROLL
from zdice.validation.read.tables import ROLES, USUAL, Row, Table, from_header
from zdice.validation.read.words import dice_in

LONGEST_DOCUMENT = 10_000_000  # characters of one JSON document or printed list, which is not streamed

_DECODER = json.JSONDecoder(parse_float=str, parse_int=str)  # a label stays as it is written
_OPENING = re.compile(r'\[?\{ ?"(?!\d+")|\[\[["[]')  # with numbers for keys, it is a printed Counter

Record = dict[Any, Any]


def is_json(head: list[str]) -> bool:
    return _is_json_lines(head) or head[0] in ("[", "{") or bool(_OPENING.match(head[0]))


def _is_json_lines(head: list[str]) -> bool:
    return sum(bool(_OPENING.match(line)) for line in head) * 2 >= len(head) > 1


def table(reading: Reading, head: list[str], lines: Iterator[str]) -> Table:
    if _is_json_lines(head):
        return table_of(reading, _json_lines(reading, lines), "JSON Lines")
    return table_of(reading, _document(lines), "JSON")


def _json_lines(reading: Reading, lines: Iterator[str]) -> Numbered[Any]:
    """Many at a time, which is three times as quick, until some line is no record."""
    first = 1
    while some := list(islice(lines, HEAD)):
        try:
            records = _DECODER.decode(f"[{','.join(some)}]")
        except json.JSONDecodeError:
            break
        if len(records) != len(some):
            break
        yield from enumerate(records, first)
        first += len(some)
    yield from reading.each(enumerate(chain(some, lines), first), _json_line)


def _json_line(line: str) -> Any:
    try:
        return _DECODER.decode(line.rstrip(", \t"))
    except ValueError:
        if not line.strip(" \t[],"):
            raise Aside from None
        is_comment = line.lstrip().startswith(("#", "//"))
        raise Aside("a comment") if is_comment else CutOff(way_forward("this is not JSON")) from None


def message(line: str) -> str:
    """What a logger's record says, if this is one."""
    with suppress(InputError):
        if isinstance(record := _json_line(line), dict):
            return str(record.get("msg", record.get("message", "")))
    return ""


def _document(lines: Iterator[str]) -> Numbered[Any]:
    """Its records are numbered in place of lines."""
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
        found = found if found.keys() & {"games", "turns"} else only
    return enumerate(found if isinstance(found, list) else [found], 1)


def table_of(reading: Reading, records: Numbered[Any], how: str) -> Table:
    """The first records name the columns, and any may leave out those that it has no use for."""
    head, records = peek(records)
    if any(_holds_rolls(reading.rules, one) or _flat(one).keys() != _named(one).keys() for one in head):
        serial = count(1)
        rolls = ((number, roll) for number, one in records for roll in _rolls_in(reading.rules, one, "", serial))
        return table_of(reading, rolls, how)
    if not (keys := list(dict.fromkeys(key for one in head for key in _named(one)))):
        raise InputError("there is nothing to check")
    if "face1" in (columns := from_header(list(map(str, keys)), reading.mapping)):
        keys += [role for role in USUAL if role not in columns]
    header = list(map(str, keys))

    def row(record: Record) -> Row:
        return ["" if (cell := record.get(key)) is None else f"{cell}" for key in keys]

    return Table(((n, row(_named(one))) for n, one in records), header, from_header(header, reading.mapping), how)


def _named(value: Any) -> Record:
    return value if isinstance(value, dict) else {"dice" if isinstance(value, list | tuple) else "score": value}


def _flat(value: Any) -> Record:
    """With the fields of any record inside it that is more than a die."""
    flat = Record()
    for key, one in _named(value).items():
        is_part = isinstance(one, dict) and any(isinstance(field, dict | list) for field in one.values())
        flat |= _flat(one) if is_part and not NOT_THE_ROLL.search(str(key).lower()) else {key: one}
    return flat


def _holds_rolls(rules: RuleSet, value: Any) -> bool:
    """Whether a value is more than one roll's record: it has a list of rolls in it somewhere."""
    if isinstance(value, dict):
        return any(_holds_rolls(rules, one) for key, one in value.items() if not NOT_THE_ROLL.search(str(key).lower()))
    each = (dice_in(rules, str(one)) for one in value) if isinstance(value, list | tuple) else ()
    return any(len(dice.kinds) > 1 and len(dice.faces) > 1 for dice in each)


def _rolls_in(rules: RuleSet, value: Any, name: Any, serial: Iterator[int]) -> list[Record]:
    """A record for each roll, however deep. Each list of rolls is a turn, and what holds that list describes it."""
    if not _holds_rolls(rules, value):
        return [{"dice": value} if isinstance(value, str) else _flat(value)]
    if not isinstance(value, dict):
        turn = {"turn": next(serial)}
        return [turn | roll for one in value for roll in _rolls_in(rules, one, name, serial)]
    roles = {key: ROLES.get(heading(str(key))) for key, one in value.items() if isinstance(one, str | int)}
    labels = {key: value[key] for key, role in roles.items() if role in ("game", "round", "player")}
    if name in ("games", "rounds"):
        labels[name.removesuffix("s")] = next(serial)
    inner = {key: one for key, one in value.items() if _holds_rolls(rules, one)}
    rolls = [labels | roll for key, one in inner.items() for roll in _rolls_in(rules, one, key, serial)]
    if rolls[0]["turn"] == rolls[-1]["turn"]:
        rolls[-1] = {key: value[key] for key, role in roles.items() if role in ("action", "score", "total")} | rolls[-1]
    return rolls
