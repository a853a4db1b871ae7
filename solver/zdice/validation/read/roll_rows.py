"""The entries of a roll log that has columns."""

import re
from functools import lru_cache, partial, reduce
from itertools import chain
from operator import itemgetter

from zdice.errors import InputError, quoted
from zdice.reading.logged_rolls import read_die
from zdice.reading.spreadsheet import heading, whole_number
from zdice.rules.dice import FACE_WORDS, read_face, squeezed
from zdice.rules.ruleset import RuleSet
from zdice.simulator.records import BUS, BUST, NONE, ROLL, STOP
from zdice.validation.read.entries import KEPT, SET_SCORE, SET_TURN, Entries, Entry, Said
from zdice.validation.read.evidence import CutOff, Reading
from zdice.validation.read.shapes import Memo, remembering
from zdice.validation.read.tables import PAIRS, Columns, Row, Table
from zdice.validation.read.words import NO_DICE, Dice, bus_die, dice_in, is_blank

LARGEST = 10**9  # of a roll's number or a score
NOT_THE_ROLL = re.compile(r"cup|bag|tube|remaining|kept|held|aside|brains|shotguns|feet|name|rules|time|level")

_JSON_NUMBER = r'((?<=")\d[^"\\]*(?=")|(?<!")\d[\d.]*(?=[,}]))'  # or text that begins like one, such as a time
_WORDS = {
    STOP: "stop s bank stay end hold take stopped",
    ROLL: "roll r again rollagain continue reroll go",
    BUS: "bus ride catch",
    BUST: "bust dead died death killed shotgunned busted",
}
_ACTIONS = {word: action for action, words in _WORDS.items() for word in words.split()}
_ACTIONS |= {"set": SET_SCORE, "turn": SET_TURN, "": NONE}


def dice_columns(rules: RuleSet, header: Row, columns: Columns, rows: list[Row]) -> list[int]:
    """The columns that hold a roll's dice: `die1`, `face1` and so on, or else any with dice and faces in them."""
    if any(face in columns for _, face in PAIRS):
        pairs = [pair for pair in PAIRS if pair == PAIRS[0] or columns.keys() & pair]
        if missing := [role for role in chain(*pairs) if role not in columns]:
            raise InputError(f"a roll log needs a {missing[0]} column; name it with --column {missing[0]}=NAME")
        return [columns[role] for role in chain(*pairs)]
    found = {}
    others = {columns.get(role) for role in ("player", "action", "bus", "gave_up", "bust", "players", "rules")}
    for place, name in enumerate(header):
        if place not in others and not NOT_THE_ROLL.search(heading(name)):
            cells = [row[place] for row in rows if place < len(row) and not is_blank(row[place])]
            dice = [one for cell in cells if (one := dice_in(rules, cell)) != NO_DICE]
            if len(dice) * 2 > len(cells):
                found[place] = dice[0]
    has_both = any(dice.kinds for dice in found.values()) and any(dice.faces for dice in found.values())
    return list(found) if has_both else []


def entries(reading: Reading, table: Table, dice: list[int]) -> Entries:
    """`dice` are the `dice_columns`."""
    last = max(*table.columns.values(), *dice, 0)
    blanks = [""] * (last + 1)  # to fill out a short row. The last of them stands for any column that is absent.
    labels_in = itemgetter(*(table.columns.get(role, -1) for role in ("game", "round", "player", "turn")))
    rest_in = itemgetter(
        *(table.columns.get(role, -1) for role in ("roll", "score", "action", "bus", "gave_up")), *dice
    )
    meanings = Memo(partial(_meaning, reading.rules, "face1" in table.columns))

    def read(cells: Row) -> Entry:
        row = cells + blanks
        try:
            said = meanings["\0".join(rest_in(row))]  # one string is quicker to look up than many
        except InputError as error:
            table.pass_over_aside(cells)
            raise error if row[last].strip() and "unknown face" not in str(error) else CutOff(error) from None
        if not said.is_whole:
            table.pass_over_aside(cells)
        return labels_in(row), said

    if not (decode := table.decode):
        return reading.each(table.rows, read)
    labels = [table.columns.get(role, -1) for role in ("game", "round", "turn")]
    unused = set(range(len(table.header))) - {*table.columns.values(), *dice}
    keys = [re.escape([*table.header, "\0"][at]) for at in (*labels, *unused)]
    fields = [re.compile(rf'"{key}": ?"?{_JSON_NUMBER}') for key in keys]
    return reading.each(table.rows, remembering(lambda line: read(decode(line)), fields))


def _meaning(rules: RuleSet, paired: bool, cells: str) -> Said:
    roll, score, action, thrown = cells.split("\0", 3)
    if (word := heading(action.rstrip(". ").rpartition(".")[2])) not in _ACTIONS:  # it may be an enum's name
        raise InputError(f"unknown action {quoted(action)}; it is stop, roll, bus or bust")
    dice, count, banked = _dice(rules, paired, thrown), _number(roll), _number(score)
    if dice != NO_DICE or count != NONE:
        return Said(dice, count, _ACTIONS[word], banked)
    if paired and banked == NONE and not word:
        raise InputError("this row has no dice")
    return Said(action=_ACTIONS[word], score=banked)


@lru_cache(KEPT)
def _dice(rules: RuleSet, paired: bool, cells: str) -> Dice:
    bus, gave_up, *named = cells.split("\0")
    parts = map(partial(_pair, rules), named[::2], named[1::2]) if paired else [dice_in(rules, " , ".join(named))]
    return reduce(Dice.plus, [*parts, bus_die(rules, bus, gave_up)])


def _pair(rules: RuleSet, die: str, face: str) -> Dice:
    """From cells that each hold one thing. Here a word that is no die or no face is an error."""
    if is_blank(die) != is_blank(face):
        raise InputError(f"the die {quoted(die)} and the face {quoted(face)} do not make a pair")
    if is_blank(die) or (squeezed(die) == "bus" and "bus" not in rules.words):
        return bus_die(rules, face)
    kinds = () if squeezed(die) in rules.words else dice_in(rules, die).kinds
    faces = () if squeezed(face) in FACE_WORDS else dice_in(rules, face).faces
    kind = kinds[0] if len(kinds) == 1 else read_die(rules, die)[0]
    return Dice((kind,), faces if len(faces) == 1 else (read_face(face),))


def _number(cell: str) -> int:
    if cell.strip().lower() in ("", "none", "null", "nan", "na", "-"):
        return NONE
    if (number := whole_number(cell, "a roll's number or a score")) > LARGEST:
        raise InputError(f"{number:,} is too large for a roll's number or a score")
    return number
