"""The entries of a roll log that has columns, or that is nested JSON."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import count
from operator import itemgetter
from typing import Any

from zdice.errors import InputError, quoted
from zdice.reading.spreadsheet import heading, whole_number
from zdice.rules.ruleset import HAND, RuleSet
from zdice.storage.output import uncell
from zdice.validation.read import words
from zdice.validation.read.columns import PAIRS, ROLES, Columns, is_aside, label_of
from zdice.validation.read.evidence import HIGHEST_SCORE, Notes, Rows
from zdice.validation.read.turns import NO_DICE, Entry

NESTED_HEADER = ["game", "round", "player", "turn", "roll", "bus", "gave_up", "action", "score", "dice"]

_ACTIONS = {
    "stop": "stop s bank stay end hold take stopped",
    "roll": "roll r again rollagain continue reroll go",
    "bus": "bus ride catch",
    "bust": "bust dead died death killed shotgunned busted",
    "set": "set",
    "turn": "turn",
    "": "",
}
_ACTION_WORDS = {word: action for action, listed in _ACTIONS.items() for word in listed.split(" ")}
_NOT_THE_ROLL = re.compile(r"cup|bag|tube|remaining|kept|held|aside|brains|shotguns|feet|name|rules|time|level")


def dice_columns(rules: RuleSet, columns: Columns, header: list[str], rows: list[list[str]]) -> list[int]:
    """The columns that hold a roll's dice: `die1`, `face1` and so on, or else any with dice and faces in them."""
    if any(face in columns for _, face in PAIRS):
        for die, face in PAIRS:
            if (die in columns) != (face in columns) or (die == "die1" and die not in columns):
                missing = face if die in columns else die
                raise InputError(f"a roll log needs a {missing} column; name it with --column {missing}=NAME")
        return [columns[role] for pair in PAIRS for role in pair if role in columns]
    others = {columns.get(role) for role in ("player", "action", "bus", "gave_up", "bust", "players", "rules")}
    found = {}
    for place, name in enumerate(header):
        cells = [row[place] for row in rows if place < len(row) and not words.is_blank(row[place])]
        if place not in others and not _NOT_THE_ROLL.search(heading(name)):
            dice = [one for cell in cells if (one := words.dice_in(rules, words.plain(cell))) != NO_DICE]
            if len(dice) * 2 > len(cells):
                found[place] = dice[0]
    has_both = any(dice.kinds for dice in found.values()) and any(dice.faces for dice in found.values())
    return list(found) if has_both else []


def entries(
    rules: RuleSet, rows: Rows, columns: Columns, places: list[int], header: list[str], notes: Notes
) -> Iterator[Entry]:
    """`places` are the `dice_columns`."""
    width = max(*columns.values(), *places, 0) + 1
    blanks = [""] * (width + 1)  # the last cell stands for any column that is absent

    def cells_of(*roles: str, also: list[int] | None = None) -> Callable[[list[str]], tuple[str, ...]]:
        return itemgetter(*(columns.get(role, -1) for role in roles), *(also or ()))

    labels, numbers = cells_of("game", "round", "player", "turn"), cells_of("roll", "score")
    thrown, preamble = cells_of("action", "bus", "gave_up", also=places), cells_of("players", "rules")
    read_thrown = lru_cache(maxsize=1 << 16)(partial(_read_thrown, rules, "face1" in columns))
    read_labels = lru_cache(maxsize=4)(_labels)
    for order, (number, cells) in enumerate(rows):
        short = len(cells) < width
        cells += blanks[len(cells) :] if short else [""]
        try:
            dice, packed, action = read_thrown(thrown(cells))
            roll, score = _numbers(numbers(cells))
            if dice is None and is_aside(number, cells, header, notes):
                continue
            if dice is None and roll is not None:
                dice = NO_DICE  # a roll of no dice
            elif dice is None and not action:
                raise InputError("this row has no dice")
        except InputError as error:
            if not is_aside(number, cells, header, notes):
                cut = short or not cells[width - 1].strip() or "unknown face" in str(error)
                yield Entry(number, read_labels(labels(cells)), error=error, short=cut)
            continue
        if not order:
            _read_preamble(rules, notes, *preamble(cells))
        fields = number, read_labels(labels(cells)), roll, dice, packed, action, score, None, None, None, None, short
        yield Entry._make(fields)


def _labels(cells: tuple[str, ...]) -> tuple[str, ...]:
    """A table has no speaker."""
    return (*cells, "") if "".join(cells).isalnum() else (*(uncell(label_of(cell)) for cell in cells), "")


@lru_cache(maxsize=1 << 12)
def _numbers(cells: tuple[str, ...]) -> tuple[int | None, ...]:
    return tuple(map(_number, cells))


def _number(cell: str) -> int | None:
    if not cell.strip() or cell.strip().lower() in ("none", "null", "nan", "na", "-"):
        return None
    if (number := whole_number(cell, "a roll's number or a score")) > HIGHEST_SCORE * 10_000:
        raise InputError(f"{number:,} is too large for a roll's number or a score")
    return number


def _read_thrown(rules: RuleSet, paired: bool, cells: tuple[str, ...]) -> tuple[words.Dice | None, bytes, str]:
    action, bus, gave_up, *named = cells
    if (action_word := heading(action.rstrip(". ").rpartition(".")[2])) not in _ACTION_WORDS:
        raise InputError(f"unknown action {quoted(action)}; it is stop, roll, bus or bust")
    if paired:
        dice = words.from_pairs(rules, list(zip(named[::2], named[1::2], strict=True)))
    else:
        dice = words.dice_in(rules, words.plain(" , ".join(named)))
    dice = words.with_bus(rules, dice, bus, gave_up)
    packed = dice.packed() if dice.is_whole and len(dice.kinds) <= HAND else b""
    return None if dice == NO_DICE else dice, packed, _ACTION_WORDS[action_word]


def _read_preamble(rules: RuleSet, notes: Notes, players: str, played_by: str) -> None:
    """A game log's first row names the players and the rules."""
    notes.players = [name.strip() for name in uncell(players).split(",") if name.strip()]
    if re.match(r"rules [0-9a-f]{20}", played_by) and rules.game_fingerprint not in played_by:
        notes.doubt = f"it was played by other rules, {quoted(played_by, 90)}; give the same --rules and --set"
        notes.remarks.append(notes.doubt)


def nested_rows(rules: RuleSet, objects: Iterator[tuple[int, Any]], mapping: Mapping[str, str]) -> Rows:
    """A row under `NESTED_HEADER` for each roll, however deep. What holds several rolls is a turn, or a game."""
    roles, serial = ROLES | {heading(name): role for role, name in mapping.items()}, count(1)

    def rows_in(value: Any, fields: dict[str, str], label: str) -> Iterator[dict[str, str]]:
        items = value.items() if isinstance(value, dict) else ()
        own = {roles[heading(key)]: str(one) for key, one in items if heading(key) in roles and _is_plain(one)}
        own = {role: one for role, one in own.items() if role in NESTED_HEADER and (role != "roll" or one.isdecimal())}
        text = words.plain(_text_of(value, frozenset(key for key, _ in items if roles.get(heading(key)) in own)))
        several = _count_dice(rules, text) > HAND
        listed = value if isinstance(value, list | tuple) else ()
        parts = [*((heading(key), one) for key, one in items), *((label, one) for one in listed)]
        if label in ("games", "rounds") and isinstance(value, dict):
            fields = fields | {label.removesuffix("s"): str(next(serial))}
        if several or label == "turns" or any(key == "rolls" for key, _ in parts if items):
            fields = fields | {"turn": f"#{next(serial)}"}
        if not several:
            yield fields | own | {"dice": text}
            return
        ends = {role: own.pop(role) for role in ("action", "score") if role in own}
        rows = [row for key, one in parts if not _is_plain(one) and one for row in rows_in(one, fields | own, key)]
        rows = [row for row in rows if _count_dice(rules, row["dice"]) or "roll" in row or "action" in row]
        yield from [*rows[:-1], rows[-1] | ends] if rows else [fields | own | ends | {"dice": text}]

    for number, value in objects:
        yield from ((number, [row.get(role, "") for role in NESTED_HEADER]) for row in rows_in(value, {}, ""))


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | int | float)


@lru_cache(maxsize=1 << 14)
def _count_dice(rules: RuleSet, text: str) -> int:
    return len(words.dice_in(rules, text).faces)


def _text_of(value: Any, used: frozenset[str] = frozenset()) -> str:
    """All the words in a JSON value that may be of a roll."""
    if isinstance(value, dict):
        kept = (key for key in value if key not in used and not _NOT_THE_ROLL.search(str(key).lower()))
        return " , ".join(_text_of(value[key]) for key in kept if ROLES.get(heading(key)) not in ("player", "action"))
    if isinstance(value, list | tuple):
        return " , ".join(map(_text_of, value))
    return "" if value is None or isinstance(value, int | float) else str(value)
