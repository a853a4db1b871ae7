"""A roll log that has columns."""

import re
import shlex
from collections.abc import Callable, Iterator
from functools import lru_cache, partial, reduce
from itertools import chain
from operator import add, itemgetter

from zdice.errors import InputError, quoted
from zdice.phrases import harmless, listed
from zdice.reading.spreadsheet import heading, whole_number
from zdice.rules.dice import FACE_WORDS, squeezed
from zdice.rules.ruleset import RuleSet
from zdice.simulator.records import BUS, BUST, FACES, NO_SCORE, NONE, ROLL, STOP
from zdice.validation.evidence import CORRECTIONS, NO_DICE, Dice, Turn
from zdice.validation.read.parts import Said
from zdice.validation.read.reading import KEPT, CutOff, Numbered, Reading
from zdice.validation.read.tables import PAIRS, Columns, Row, Table, is_number
from zdice.validation.read.turns import NO_ENDS, Entry, turns_of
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
    others = {columns.get(role) for role in ("player", "action", "bus", "gave_up", "bust", "total", "players", "rules")}
    plain, piles = list[int](), list[int]()
    for at, name in enumerate(header):
        cells = [row[at] for row in rows if at < len(row) and not is_blank(row[at])]
        if _label(rules, name):
            piles += [] if any(map(is_number, cells)) else [at]
        elif at not in others and not NOT_THE_ROLL.search(heading(name)):
            plain += [at] if sum(dice_in(rules, cell) != NO_DICE for cell in cells) * 2 > len(cells) else []
    places = plain or piles
    texts = (" , ".join(_label(rules, header[at]) + row[at] for at in places if at < len(row)) for row in rows)
    return places if any((dice := dice_in(rules, text)).kinds and dice.faces for text in texts) else []


def _label(rules: RuleSet, name: str) -> str:
    """What comes before the cells of a column that is a pile, such as `brains` or `green`."""
    word = heading(name)
    return f"{word}: " if len(word) > 1 and (word in rules.words or word in FACE_WORDS) else ""


class _UnknownWord(InputError):
    """A cell that names no die, or no face. Its arguments are which of those, and the cell."""


def turns(reading: Reading, table: Table, dice: list[int], head: list[Row]) -> Iterator[Turn]:
    """`dice` are the `dice_columns`, and `head` the first rows."""
    is_paired, columns = "face1" in table.columns, table.columns
    for role in [role for role, at in columns.items() if at in dice and not is_paired]:
        del columns[role]
    is_brains = "score" in columns.keys() - reading.mapping and heading(table.header[columns["score"]]) == "brains"
    if is_brains and all(table.cells("score", head)):
        del columns["score"]  # it is a count after every roll, which a bust need not undo
    table.describe(reading, "a roll log", dict.fromkeys(dice, "dice"))
    if not columns.keys() & {"turn", "roll", "player", "action"}:
        reading.doubt = NO_ENDS
    entries = _entries(reading, table, dice, head)
    return turns_of(reading, entries, whole="face2" in columns, turn_column=any(table.cells("turn", head)))


def _entries(reading: Reading, table: Table, dice: list[int], head: list[Row]) -> Numbered[Entry]:
    last = max(*table.columns.values(), *dice, 0)
    blanks = [""] * (last + 1)  # to fill out a short row. The last of them stands for any column that is absent.
    labels_in = itemgetter(*(table.columns.get(role, -1) for role in ("game", "round", "player", "turn")))
    roles = ("roll", "score", "total", "action", "bus", "gave_up")
    rest_in = itemgetter(*(table.columns.get(role, -1) for role in roles), *dice)
    piles = None if "face1" in table.columns else [_label(reading.rules, table.header[at]) for at in dice]
    dice_of = lru_cache(KEPT)(partial(_dice, reading.rules, piles))
    meaning = lru_cache(KEPT)(partial(_meaning, dice_of, piles is None))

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


def _dice(rules: RuleSet, labels: list[str] | None, cells: str) -> Dice:
    """From cells that have `labels`, or else are a die, a face, and so on."""
    bus, gave_up, *named = cells.split("\0")
    if labels:
        return dice_in(rules, " , ".join(map(add, labels, named))).plus(bus_die(rules, bus, gave_up))
    return reduce(Dice.plus, [*map(partial(_pair, rules), named[::2], named[1::2]), bus_die(rules, bus, gave_up)])


def _pair(rules: RuleSet, die: str, face: str) -> Dice:
    """From cells that each hold one thing. Here a word that is no die or no face is an error."""
    if is_blank(die) != is_blank(face):
        raise InputError(f"the die {quoted(die)} and the face {quoted(face)} do not make a pair")
    if is_blank(die) or (squeezed(die) == "bus" and "bus" not in rules.words):
        return bus_die(rules, face)
    kinds = (rules.words[squeezed(die)],) if squeezed(die) in rules.words else dice_in(rules, die).kinds
    faces = (FACES.index(named),) if (named := FACE_WORDS.get(squeezed(face))) else dice_in(rules, face).faces
    if len(kinds) != 1 or len(faces) != 1:
        dice_in(rules, f"{die} {face}")  # this raises a clearer error if the die is of another rule set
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
