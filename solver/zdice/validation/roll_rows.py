"""Turns from a table with a row for each roll."""

from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter

from zdice.errors import InputError, quoted
from zdice.reading.logged_rolls import read_roll
from zdice.reading.spreadsheet import heading, whole_number
from zdice.rules.play import Roll
from zdice.rules.ruleset import RuleSet
from zdice.validation.columns import Columns
from zdice.validation.records import LONGEST_TURN, Notes, Turn
from zdice.validation.tabular import Rows, at_line, is_aside, label_of

_ACTIONS = {
    "stop": "stop s bank stay end hold take stopped",
    "roll": "roll r again rollagain continue reroll go",
    "bus": "bus ride catch",
    "bust": "bust dead died death killed shotgunned busted",
    "": "",
}
_ACTION_WORDS = {word: action for action, words in _ACTIONS.items() for word in words.split(" ")}


def _renumbered(new: str, old: str) -> bool:
    """The usual way for a turn to end, and so tested first."""
    return new != old and new.isdecimal() and old.isdecimal()


@lru_cache(maxsize=1 << 10)
def _score(text: str) -> int | None:
    return whole_number(text, "score") if text.strip() else None


def _same_turn(key: tuple[str, ...], last: tuple[str, ...]) -> bool:
    """A blank cell repeats the one above it."""
    return all(not new or label_of(new) == label_of(old) for new, old in zip(key, last, strict=True))


def turns(rules: RuleSet, rows: Rows, columns: Columns, header: list[str], notes: Notes) -> Iterator[Turn]:
    if missing := [role for role in ("die1", "face1", "die2", "face2") if role not in columns]:
        raise InputError(f"a roll log needs a {missing[0]} column; name it with --column {missing[0]}=NAME")
    if not columns.keys() & {"turn", "roll"}:
        raise InputError("a roll log needs a turn or a roll column, to tell where a turn ends")
    width = max(columns.values()) + 1
    needed = max(columns.get(role, 0) for role in ("turn", "roll", "die2", "face2", *("face3",) * (not rules.bus))) + 1

    def cells_of(*roles: str) -> "itemgetter[tuple[int, ...]]":
        return itemgetter(*(columns.get(role, -1) for role in roles))

    thrown = cells_of("die1", "face1", "die2", "face2", "die3", "face3", "bus", "gave_up", "action")
    whose, rest = cells_of("game", "player", "turn", "round"), cells_of("roll", "score")
    known: dict[str, tuple[Roll, str]] = {}  # one joined key is found faster than nine
    blank, blanks = [""], [""] * (width + 1)  # the last cell stands for any column that is absent
    turn, last_key, last_count = None, ("",) * 4, 0
    restarts, runs_on = False, 0
    broken: tuple[int, Exception, tuple[str, ...]] | None = None  # a line is forgiven only if it is the last
    for number, cells in rows:
        short = len(cells) < needed
        cells += blanks[len(cells) :] if len(cells) < width else blank
        try:
            if (found := known.get(joined := "\0".join(words := thrown(cells)))) is None:
                if len(known) > 100_000:
                    known.clear()
                if heading(words[8]) not in _ACTION_WORDS:
                    raise InputError(f"unknown action {quoted(words[8])}; it is stop, roll, bus or bust")
                dice = list(zip(words[:6:2], words[1:6:2], strict=True))
                found = known[joined] = read_roll(rules, dice, *words[6:8]), _ACTION_WORDS[heading(words[8])]
            count_text, score_text = rest(cells)
            count = (
                int(count_text) if count_text.isdecimal() else whole_number(count_text, "roll") if count_text else None
            )
            score = _score(score_text) if score_text else None
        except InputError as error:
            if not is_aside(number, cells, header, notes):
                if broken:
                    raise at_line(*broken[:2]) from None
                broken = number, error, whose(cells)
            continue
        if broken:
            raise at_line(*broken[:2])
        key = whose(cells)
        same = key == last_key or (not _renumbered(key[2], last_key[2]) and _same_turn(key, last_key))
        if turn is None or not same or (count is not None and count <= last_count and "turn" not in columns):
            if turn:
                yield turn
            last_key = key[0] or last_key[0], key[1] or last_key[1], key[2] or last_key[2], key[3] or last_key[3]
            turn = Turn(label_of(last_key[0]) if last_key[0] else None, label_of(last_key[1]) if last_key[1] else None)
            if count is not None and count > 1:  # fine only if rolls are numbered through the whole log
                if restarts or count != last_count + 1:
                    raise InputError(f"line {number}: a turn begins with roll {count}; are rows missing or misplaced?")
                runs_on = runs_on or number
            elif count is not None and count <= last_count and last_count:
                if runs_on:
                    raise InputError(f"line {runs_on}: a turn begins after its first roll; check the turn column")
                restarts = True
        elif count is not None and count != last_count + 1:
            raise InputError(
                f"line {number}: roll {count} follows roll {last_count}; are rows missing, repeated or out of order?"
            )
        elif len(turn.rolls) == LONGEST_TURN:
            raise InputError(f"line {number}: a turn is longer than the limit of {LONGEST_TURN:,} rolls")
        turn.rolls.append(found[0])
        turn.actions.append(found[1])
        turn.lines.append(number)
        turn.score, last_count = score, count or 0
        if short:
            broken = number, IndexError(), key
    if broken:
        if turn is None or not _looks_cut(broken[1], cells, width):
            raise at_line(*broken[:2])
        notes.remarks.append(f"the last turn is cut off at line {broken[0]}, and is left out")
        if _same_turn(broken[2], last_key):
            return
    if turn:
        yield turn


def _looks_cut(error: Exception, cells: list[str], width: int) -> bool:
    """Whether the last line, which could not be read, ends before its columns do."""
    return isinstance(error, IndexError) or not cells[width - 1].strip() or "unknown face" in str(error)
