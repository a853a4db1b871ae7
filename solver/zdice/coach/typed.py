"""What a line typed at the coach adds to the game."""

import re

from zdice.coach.session import LONGEST_NAME, Correction, Entry, Session, Total
from zdice.errors import InputError, quoted
from zdice.phrases import harmless, listed
from zdice.reading.logged_table import changes_between
from zdice.reading.typed_rolls import read_typed_loss, read_typed_roll
from zdice.rules.dice import squeezed
from zdice.rules.position import Action
from zdice.rules.standing import check_players
from zdice.rules.table import Table, rearranged

_TOTAL = re.compile(r"(?:(?P<who>.+?)[\s:]+)?(?:(?P<brains>\d+)(?: brains?)?|bust(?:s|ed)?)")
_SET = re.compile(r"set\s+(?P<who>.+?)(?:\s+to)?[\s:=]+(?P<score>-?\d+)")
_TURN = re.compile(r"turn\s+(?P<who>.+)")
_LEAVE = re.compile(r"leave\s+(?P<who>.+)")
_JOIN = re.compile(r"join\s+(?P<name>.+?)(?:\s+(?:on|with)\s+(?P<score>\d+))?(?:\s+before\s+(?P<who>.+))?", re.I)


def read_entry(session: Session, line: str) -> Entry:
    """A roll, a stop, a brain given up, a turn's total (`3`, `Ann 3`, `bust`), or a change to the table."""
    text = " ".join(line.casefold().split())
    if text in ("stop", "s", "bank"):
        return Action.STOP
    if table := _new_table(session, " ".join(line.split())):
        return Correction(table, changes_between(session.rules, session.now.table, table))
    total = _TOTAL.fullmatch(text)
    if total and (not total["who"] or _seats(session, total["who"])):
        return _total(session, total)
    if text.split()[0] == "set":
        raise InputError(f"a score is corrected like this: set {session.players[0]} 5")
    if text in ("join", "leave"):
        raise InputError(f"say who, as in: {text} {session.players[0] if text == 'leave' else 'Di'}")
    try:
        return read_typed_loss(session.rules, text) or read_typed_roll(session.rules, text)
    except InputError:
        if total and " " not in total["who"]:  # more likely a slip in a name than in a roll
            _seat(session, total["who"])
        raise


def _new_table(session: Session, line: str) -> Table | None:
    """`set Ann 5`, `turn Ann`, `leave Ann`, or `join Di on 4 before Ann`."""
    text, scores, on_turn = line.casefold(), session.now.table.scores, None
    if found := _SET.fullmatch(text):
        scores[session.players[_seat(session, found["who"])]] = int(found["score"])
    elif found := _TURN.fullmatch(text):
        on_turn = session.players[_seat(session, found["who"])]
    elif found := _LEAVE.fullmatch(text):
        del scores[session.players[_seat(session, found["who"])]]
        check_players(len(scores))
    elif found := _JOIN.fullmatch(line):
        scores = _with_newcomer(session, found)
    else:
        return None
    if session.now.choices and on_turn is None and session.now.table.on_turn in scores:
        raise InputError(f"first say which brain is given up: {listed(session.now.choices, 'or')}")
    return rearranged(session.rules, session.now.table, scores, on_turn)


def _with_newcomer(session: Session, found: re.Match[str]) -> dict[str, int]:
    """They take the last seat unless another is given. One who comes back has the score that they left with."""
    name, seated = harmless(found["name"]), [*session.now.table.scores.items()]
    name = next((known for known in session.scores if squeezed(known) == squeezed(name)), name)
    if name in session.players:
        raise InputError(f"{name} is in the game already")
    if "," in name or len(name) > LONGEST_NAME:
        raise InputError(f"a name has up to {LONGEST_NAME} characters, and no comma")
    if len(seated) == 1:
        raise InputError("a game alone is played for brains, so nobody can join it")
    check_players(len(seated) + 1)
    score = int(found["score"]) if found["score"] else session.scores.get(name, 0)
    seated.insert(_seat(session, found["who"]) if found["who"] else len(seated), (name, score))
    return dict(seated)


def _total(session: Session, found: re.Match[str]) -> Entry:
    now = session.now
    if found["who"] and not now.standing.winners and (seat := _seat(session, found["who"])) != now.standing.seat:
        raise InputError(f"it is {session.players[now.standing.seat]}'s turn, not {session.players[seat]}'s")
    if found["brains"] is None:
        return Total(0, bust=True)
    if not now.position.is_start and int(found["brains"]) == now.position.brains:
        return Action.STOP
    return Total(int(found["brains"]))


def _seats(session: Session, word: str) -> list[int]:
    """Those whom a word may mean: by name, by seat (`2` or `p2`), or by the beginning of a name."""
    word, names = squeezed(word), list(enumerate(map(squeezed, session.players)))
    return (
        [seat for seat, name in names if name == word]
        or [seat for seat, _ in names if word in (f"{seat + 1}", f"p{seat + 1}")]
        or [seat for seat, name in names if word and name.startswith(word)]
    )


def _seat(session: Session, word: str) -> int:
    if len(seats := _seats(session, word)) != 1:
        choices = listed((session.players[seat] for seat in seats or range(len(session.players))), "or")
        raise InputError(f"who is {quoted(word)}? Give the name or the seat of {choices}")
    return seats[0]
