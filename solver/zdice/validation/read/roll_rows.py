"""The entries of a roll log that has columns, and the records of one that is nested."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from itertools import count, islice, zip_longest
from operator import itemgetter
from typing import Any

from zdice.errors import InputError, quoted
from zdice.reading.logged_rolls import read_die
from zdice.reading.spreadsheet import heading, whole_number
from zdice.rules.dice import FACE_WORDS, read_face, squeezed
from zdice.rules.ruleset import RuleSet
from zdice.simulator.records import BUS, BUST, NONE, ROLL, STOP
from zdice.storage.output import uncell
from zdice.validation.read.columns import PAIRS, ROLES, Columns, Table
from zdice.validation.read.entries import KEPT, SET_SCORE, SET_TURN, Entry, Said
from zdice.validation.read.evidence import Reading, at_line
from zdice.validation.read.words import NO_DICE, Dice, bus_die, dice_in, is_blank

LARGEST = 10**9  # of a roll's number or a score
SOME = 200  # rows

_WORDS = {
    STOP: "stop s bank stay end hold take stopped",
    ROLL: "roll r again rollagain continue reroll go",
    BUS: "bus ride catch",
    BUST: "bust dead died death killed shotgunned busted",
}
_ACTIONS = {word: action for action, words in _WORDS.items() for word in words.split()}
_ACTIONS |= {"set": SET_SCORE, "turn": SET_TURN, "": NONE}
_NOT_THE_ROLL = re.compile(r"cup|bag|tube|remaining|kept|held|aside|brains|shotguns|feet|name|rules|time|level")


def dice_columns(rules: RuleSet, header: list[str], columns: Columns, rows: list[list[str]]) -> list[int]:
    """The columns that hold a roll's dice: `die1`, `face1` and so on, or else any with dice and faces in them."""
    found = {}
    if any(face in columns for _, face in PAIRS):
        for die, face in PAIRS:
            if (die in columns) != (face in columns) or (die == "die1" and die not in columns):
                missing = face if die in columns else die
                raise InputError(f"a roll log needs a {missing} column; name it with --column {missing}=NAME")
        return [columns[role] for pair in PAIRS for role in pair if role in columns]
    others = {columns.get(role) for role in ("player", "action", "bus", "gave_up", "bust", "players", "rules")}
    for place, name in enumerate(header):
        cells = [row[place] for row in rows if place < len(row) and not is_blank(row[place])]
        if place not in others and not _NOT_THE_ROLL.search(heading(name)):
            dice = [one for cell in cells if (one := dice_in(rules, cell)) != NO_DICE]
            if len(dice) * 2 > len(cells):
                found[place] = dice[0]
    has_both = any(dice.kinds for dice in found.values()) and any(dice.faces for dice in found.values())
    return list(found) if has_both else []


def counts_brains(header: list[str], columns: Columns, rows: list[list[str]]) -> bool:
    """Whether what was taken for the score is a count of brains after every roll, which a bust need not undo."""
    at = columns.get("score", len(header))
    return at < len(header) and heading(header[at]) == "brains" and all(row[at] for row in rows if at < len(row))


def entries(reading: Reading, table: Table, places: list[int]) -> Iterator[Entry]:
    """`places` are the `dice_columns`."""
    width = max(*table.columns.values(), *places, 0) + 1
    labels_in, claims_in, preamble_in = (
        itemgetter(*(table.columns.get(role, -1) for role in roles.split()), *more)
        for roles, more in (
            ("game round player turn", ()),
            ("roll score action bus gave_up", places),
            ("players rules", ()),
        )
    )
    meaning = cache(partial(_meaning, reading.rules, "face1" in table.columns))

    def is_data(number: int, cells: list[str], said: Said) -> bool:
        if not (said.dice and said.is_plain) and table.is_aside(reading, number, cells):
            return False
        if said.error and "".join(cells[width - 1 : width]).strip() and "unknown face" not in str(said.error):
            raise at_line(number, said.error)  # it is not merely cut off
        return True

    begun, whole_rolls = False, set[Said]()
    while some := list(islice(table.rows, SOME)):  # a column at a time is far quicker than a row at a time
        numbers, rows = zip(*some, strict=True)
        columns = [*zip_longest(*rows, fillvalue=""), *[("",) * len(rows)] * width]  # the last is for any absent one
        saids = list(map(meaning, map("\0".join, zip(*claims_in(columns), strict=True))))
        found = zip(numbers, zip(*labels_in(columns), strict=True), saids, strict=True)
        if meaning.cache_info().currsize > KEPT:  # quicker than to keep them in order of use
            meaning.cache_clear()
            whole_rolls.clear()
        whole_rolls.update(said for said in set(saids) - whole_rolls if said.dice and said.is_plain)
        if begun and whole_rolls.issuperset(saids):
            yield from found
            continue
        for entry, cells, *preamble in zip(found, rows, *preamble_in(columns), strict=True):
            if is_data(entry[0], cells, entry[2]):
                if not begun:
                    _read_preamble(reading, *preamble)
                begun = True
                yield entry


def _meaning(rules: RuleSet, paired: bool, cells: str) -> Said:
    roll, score, action, bus, gave_up, *named = cells.split("\0")
    try:
        if (word := heading(action.rstrip(". ").rpartition(".")[2])) not in _ACTIONS:  # it may be an enum's name
            raise InputError(f"unknown action {quoted(action)}; it is stop, roll, bus or bust")
        dice = NO_DICE if paired else dice_in(rules, " , ".join(named))
        for die, face in zip(named[::2], named[1::2], strict=False) if paired else ():
            dice = dice.plus(_pair(rules, die, face))
        dice, number, banked = dice.plus(bus_die(rules, bus, gave_up)), _number(roll), _number(score)
        if dice == NO_DICE and number == banked == NONE and paired and not word:
            raise InputError("this row has no dice")
    except InputError as error:
        return Said(error=error)
    return Said(number, None if dice == NO_DICE and number == NONE else dice, _ACTIONS[word], banked)


@lru_cache(maxsize=1 << 10)
def _pair(rules: RuleSet, die: str, face: str) -> Dice:
    """From cells that each hold one thing. Here a word that is no die or no face is an error."""
    if is_blank(die) != is_blank(face):
        raise InputError(f"the die {quoted(die)} and the face {quoted(face)} do not make a pair")
    if is_blank(die) or (squeezed(die) == "bus" and "bus" not in rules.words):
        return bus_die(rules, face)
    kinds = () if squeezed(die) in rules.words else dice_in(rules, die).kinds
    faces = () if squeezed(face) in FACE_WORDS else dice_in(rules, face).faces
    return Dice(
        kinds if len(kinds) == 1 else (read_die(rules, die)[0],), faces if len(faces) == 1 else (read_face(face),)
    )


def _number(cell: str) -> int:
    if cell.strip().lower() in ("", "none", "null", "nan", "na", "-"):
        return NONE
    if (number := whole_number(cell, "a roll's number or a score")) > LARGEST:
        raise InputError(f"{number:,} is too large for a roll's number or a score")
    return number


def _read_preamble(reading: Reading, players: str, played_by: str) -> None:
    """A game log's first row names the players and the rules."""
    reading.seats = [reading.number_of(name.strip()) for name in uncell(players).split(",") if name.strip()]
    if re.match(r"rules [0-9a-f]{20}", played_by) and reading.rules.game_fingerprint not in played_by:
        reading.doubt = f"it was played by other rules, {quoted(played_by, 90)}; give the same --rules and --set"
        reading.notes.append(reading.doubt)


def is_nested(rules: RuleSet, record: Any) -> bool:
    return _holds_rolls(rules, record) or (isinstance(record, dict) and _flat(record).keys() != record.keys())


def _flat(record: dict[Any, Any]) -> dict[Any, Any]:
    """With the fields of any record inside it that is more than a die."""
    flat = dict[Any, Any]()
    for key, one in record.items():
        is_part = isinstance(one, dict) and any(isinstance(field, dict | list) for field in one.values())
        flat |= _flat(one) if is_part and not _NOT_THE_ROLL.search(str(key).lower()) else {key: one}
    return flat


def _holds_rolls(rules: RuleSet, value: Any) -> bool:
    """Whether a JSON value is more than one roll's record: it has a list of rolls in it somewhere."""
    if isinstance(value, dict):
        return any(_holds_rolls(rules, one) for key, one in value.items() if not _NOT_THE_ROLL.search(str(key).lower()))
    each = (dice_in(rules, str(one)) for one in value) if isinstance(value, list | tuple) else ()
    return any(len(dice.kinds) > 1 and len(dice.faces) > 1 for dice in each)


def unnested(rules: RuleSet, records: Iterator[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """A record for each roll, however deep. Each list of rolls is a turn, and what holds that list describes it."""
    serial = count(1)

    def inside(value: Any, above: dict[Any, Any], name: Any) -> Iterator[dict[Any, Any]]:
        if not _holds_rolls(rules, value):
            yield above | (_flat(value) if isinstance(value, dict) else {"dice": value})
        elif isinstance(value, dict):
            roles = {key: ROLES.get(heading(str(key))) for key, one in value.items() if isinstance(one, str | int)}
            own = {key: value[key] for key, role in roles.items() if role in ("game", "round", "player")}
            ends = {key: value[key] for key, role in roles.items() if role in ("action", "score")}
            own |= {name.removesuffix("s"): next(serial)} if name in ("games", "rounds") else {}
            *rolls, last = (
                row for key, one in value.items() if _holds_rolls(rules, one) for row in inside(one, above | own, key)
            )
            yield from (*rolls, ends | last if all(row["turn"] == last["turn"] for row in rolls) else last)
        else:
            above = above | {"turn": next(serial)}
            yield from (row for one in value for row in inside(one, above, name))

    return ((number, row) for number, value in records for row in inside(value, {}, ""))
