"""What a line typed at the coach adds to the game."""

import re

from zdice.coach.session import Correction, Entry, Session, Total
from zdice.errors import InputError, quoted
from zdice.phrases import listed
from zdice.reading.typed_rolls import read_typed_loss, read_typed_roll
from zdice.rules.dice import squeezed
from zdice.rules.position import Action

_TOTAL = re.compile(r"(?:(?P<who>.+?)[\s:]+)?(?:(?P<brains>\d+)(?: brains?)?|bust(?:s|ed)?)")
_SET = re.compile(r"set\s+(?P<who>.+?)(?:\s+to)?[\s:=]+(?P<score>-?\d+)")
_TURN = re.compile(r"turn\s+(?P<who>.+)")


def read_entry(session: Session, line: str) -> Entry:
    """A roll, a stop, a brain given up, a turn's total (`3`, `Ann 3`, `bust`), `set Ann 5` or `turn Ann`."""
    text = " ".join(line.casefold().split())
    if text in ("stop", "s", "bank"):
        return Action.STOP
    if found := _SET.fullmatch(text):
        return Correction(((_seat(session, found["who"]), int(found["score"])),))
    if found := _TURN.fullmatch(text):
        return Correction((), _seat(session, found["who"]))
    total = _TOTAL.fullmatch(text)
    if total and (not total["who"] or _seats(session, total["who"])):
        return _total(session, total)
    if text.split()[0] == "set":
        raise InputError(f"a score is corrected like this: set {session.players[0]} 5")
    try:
        return read_typed_loss(session.rules, text) or read_typed_roll(session.rules, text)
    except InputError:
        if total and " " not in total["who"]:  # more likely a slip in a name than in a roll
            _seat(session, total["who"])
        raise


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
