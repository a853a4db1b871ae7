"""The entries of a roll log that has columns."""

import re
import shlex
from collections.abc import Callable
from functools import lru_cache, partial, reduce
from itertools import chain
from operator import itemgetter

from zdice.errors import InputError, quoted
from zdice.phrases import harmless, listed
from zdice.reading.spreadsheet import heading, whole_number
from zdice.rules.dice import FACE_WORDS, squeezed
from zdice.rules.ruleset import RuleSet
from zdice.simulator.records import BUS, BUST, FACES, NO_SCORE, NONE, ROLL, STOP
from zdice.validation.evidence import CORRECTIONS, NO_DICE, Dice
from zdice.validation.read.reading import KEPT, CutOff, Reading
from zdice.validation.read.tables import PAIRS, Columns, Row, Table
from zdice.validation.read.turns import Entries, Entry, Said
from zdice.validation.read.words import bus_die, dice_in, is_blank

LARGEST = 10**9  # of a roll's number or a score
NOT_THE_ROLL = re.compile(r"cup|bag|tube|remaining|kept|held|aside|brains|shotguns|feet|name|rules|time|level")

_WORDS = {
    STOP: "stop s bank stay end hold take stopped",
    ROLL: "roll r again rollagain continue reroll go",
    BUS: "bus ride catch",
    BUST: "bust dead died death killed shotgunned busted",
}
ACTION_WORDS = {word: action for action, words in _WORDS.items() for word in words.split()}
ACTION_WORDS |= {word: action for action, word in CORRECTIONS.items()} | {"": NONE}


def dice_columns(rules: RuleSet, header: Row, columns: Columns, rows: list[Row]) -> list[int]:
    """The columns that hold a roll's dice: `die1`, `face1` and so on, or else any with dice and faces in them."""
    if any(face in columns for _, face in PAIRS):
        pairs = [pair for pair in PAIRS if pair == PAIRS[0] or columns.keys() & pair]
        if missing := [role for role in chain(*pairs) if role not in columns]:
            raise InputError(f"a roll log needs a {missing[0]} column; name it with --column {missing[0]}=NAME")
        return [columns[role] for role in chain(*pairs)]
    found = {}
    others = {columns.get(role) for role in ("player", "action", "bus", "gave_up", "bust", "total", "players", "rules")}
    for place, name in enumerate(header):
        if place not in others and not NOT_THE_ROLL.search(heading(name)):
            cells = [row[place] for row in rows if place < len(row) and not is_blank(row[place])]
            dice = [one for cell in cells if (one := dice_in(rules, cell)) != NO_DICE]
            if len(dice) * 2 > len(cells):
                found[place] = dice[0]
    has_both = any(dice.kinds for dice in found.values()) and any(dice.faces for dice in found.values())
    return list(found) if has_both else []


class _UnknownWord(InputError):
    """A cell that names no die, or no face. Its arguments are which of those, and the cell."""


def entries(reading: Reading, table: Table, dice: list[int], head: list[Row]) -> Entries:
    """`dice` are the `dice_columns`, and `head` the first rows."""
    last = max(*table.columns.values(), *dice, 0)
    blanks = [""] * (last + 1)  # to fill out a short row. The last of them stands for any column that is absent.
    labels_in = itemgetter(*(table.columns.get(role, -1) for role in ("game", "round", "player", "turn")))
    roles = ("roll", "score", "total", "action", "bus", "gave_up")
    rest_in = itemgetter(*(table.columns.get(role, -1) for role in roles), *dice)
    dice_of = lru_cache(KEPT)(partial(_dice, reading.rules, "face1" in table.columns))
    meaning = lru_cache(KEPT)(partial(_meaning, dice_of, "face1" in table.columns))

    def read(cells: Row) -> Entry:
        row = cells + blanks
        try:
            said = meaning("\0".join(rest_in(row)))  # one string is quicker to look up than many
        except InputError as error:
            table.pass_over_aside(cells)
            if isinstance(error, _UnknownWord):
                raise CutOff(_word_advice(reading.rules, head, *error.args)) from None
            raise error if row[last].strip() else CutOff(error) from None
        if not (said.dice and said.dice.kinds):
            table.pass_over_aside(cells)
        return labels_in(row), said

    return reading.each(table.rows, read)


def _meaning(dice_of: Callable[[str], Dice], paired: bool, cells: str) -> Said:
    roll, score, total, action, thrown = cells.split("\0", 4)
    if (word := heading(action.rstrip(". ").rpartition(".")[2])) not in ACTION_WORDS:  # it may be an enum's name
        raise InputError(f"unknown action {quoted(action)}; it is stop, roll, bus or bust, as --word can say")
    dice, count = dice_of(thrown), max(_number(roll), NONE)
    said = Said(
        dice if dice != NO_DICE or count != NONE else None, count, ACTION_WORDS[word], _number(score), _number(total)
    )
    if paired and not (said.dice or word) and said.score == said.total == NO_SCORE:
        raise InputError("this row has no dice")
    return said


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
    kinds = (rules.words[squeezed(die)],) if squeezed(die) in rules.words else dice_in(rules, die).kinds
    faces = (FACES.index(named),) if (named := FACE_WORDS.get(squeezed(face))) else dice_in(rules, face).faces
    if len(kinds) != 1 or len(faces) != 1:
        raise _UnknownWord(*(("colour", die) if len(kinds) != 1 else ("face", face)))
    return Dice(kinds, faces)


def _word_advice(rules: RuleSet, head: list[Row], what: str, word: str) -> str:
    """The word most likely stands for a colour or a face that the first rows never name."""
    named = dice_in(rules, " , ".join(dict.fromkeys(chain(*head))))
    colours = {die.name: kind in named.kinds for kind, die in enumerate(rules.dice)}
    faces = {str(face): FACES.index(face) in named.faces for die in rules.dice for face, _ in die.faces}
    known = colours if what == "colour" else faces
    likely = [name for name, is_named in known.items() if not is_named] or list(known)
    option = f"--word {shlex.quote(f'{harmless(word.strip().lower()[:40])}={likely[0]}')}"
    return f"unknown {what} {quoted(word)}; if it means {listed(likely, 'or')}, say so, as in {option}"


def _number(cell: str) -> int:
    if (text := cell.strip().lstrip("'").lower()) in ("", "none", "null", "nan", "na", "-"):
        return NO_SCORE
    unsigned = text.lstrip("-\u2212")
    if (number := whole_number(unsigned, "a roll's number or a score")) > LARGEST:
        raise InputError(f"{number:,} is too large for a roll's number or a score")
    return number if unsigned == text else -number
