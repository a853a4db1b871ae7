"""The one grammar of what players type about their dice, to `zdice ask` and to the coach.

A line is a run of terms, with chatter between them. Any other word is refused, as it might change the meaning.

    dice      gb    2 green brains    a red shotgun
    a total   3 brains    no shotguns    brains=3
    colours   feet=gy; or after bare numbers, the feet alone: 1 2 ggg
    an item   helmet
    the bus   on the bus; or as a face, last of all: bus 2 brains    yield
    numbers   4 2    3/1: the brains, the shotguns and perhaps the feet. They come first.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from zdice.errors import InputError, Misfit, quoted
from zdice.reading.notation import any_of, missing_hero, typed_words
from zdice.reading.rule_files import load_rules
from zdice.rules.dice import BRAINS, FACE_WORDS, ITEMS, SHOTGUNS, Face, Sign, squeezed
from zdice.rules.ruleset import RuleSet

PARTS = dict.fromkeys(BRAINS, "brains") | dict.fromkeys(SHOTGUNS, "shotguns") | {Face.FEET: "feet"}
IN_ORDER = ("brains", "shotguns", "feet")  # that bare numbers stand for

_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve thirteen"
_NUMBERS = {word: number for number, word in enumerate(_COUNTING.split())} | {"no": 0, "a": 1, "an": 1}
_FACES = FACE_WORDS | {"h": Face.HELMET, "d": Face.DRINK}
# None of these words can change what is on the table.
_CHATTER = re.compile(
    r"(?:[\s,;.?!]|\b(?:(?:what )?(?:should|shall|do) i (?:do|roll(?: again)?|stop)(?: or (?:roll|stop))?"
    r"|i(?: have| am|['\u2019]ve|['\u2019]m)?(?: got| rolled)?|and|with|the|so far|now|please)\b)*"
)


class Dice(NamedTuple):
    """So many dice of one kind with one face up."""

    number: int
    kind: int
    face: Face


class Part(NamedTuple):
    """An argument of `describe`, with its value as text."""

    name: str
    value: str


class BusDie(NamedTuple):
    face: str


Term = Dice | Part | BusDie


@lru_cache(maxsize=16)
def _patterns(rules: RuleSet) -> dict[str, re.Pattern[str]]:
    """In the order in which they are tried."""
    count, die = rf"(?:\d+|(?:{'|'.join(_NUMBERS)})\b)", any_of(typed_words(rules))
    pile = any_of(word for word, face in _FACES.items() if face in (Face.BRAIN, Face.SHOTGUN, Face.FEET))
    item, colours = any_of(word for word, face in FACE_WORDS.items() if face in ITEMS), rf"(?:\d*(?:{die}))+"
    patterns = {
        "numbers": r"(?P<numbers>\d+(?:[\s,/]+\d+\b(?:[\s,/]+\d+(?=\W*$))?|(?=\W*$)))",
        "dice": rf"(?:(?P<count>{count})\s*x?\s*)?(?P<die>{die})[\s:=-]*(?P<face>{any_of(_FACES)})",
        "total": rf"(?P<count>{count})\s*(?P<face>{pile})",
        "named total": rf"(?P<face>{pile})[\s:=]+(?P<count>{count})",
        "named colours": rf"(?P<face>{pile})\s*[:=]\s*(?P<colours>{colours})",
        "colours": rf"(?P<colours>{colours})(?=\W*$)",
        "item": rf"(?:an? )?(?P<face>{item})",
        "riding": r"on the bus|riding(?: the bus)?",
        "bus die": rf"bus[\s:]*(?P<bus>.+)|(?P<sign>{any_of(map(squeezed, Sign))})$",
    }
    return {name: re.compile(rf"(?:{pattern})(?!\w)") for name, pattern in patterns.items()}


def terms(rules: RuleSet, line: str, advice: str) -> Iterator[Term]:
    """What a line says. `advice` is what to tell someone whose words cannot be read."""
    text, seen = line.casefold().strip(), list[str]()
    at = _past_chatter(text, 0)
    while at < len(text):
        in_place = {"numbers": not seen, "colours": seen == ["numbers"], "bus die": "dice" in seen}
        matches = ((name, one.match(text, at)) for name, one in _patterns(rules).items() if in_place.get(name, True))
        name, found = next(((name, found) for name, found in matches if found), ("", None))
        if not found:
            foreign = _patterns(load_rules("sequel"))["dice"].match(text, at)
            missing = foreign and missing_hero(rules, foreign["die"])
            raise missing or Misfit(f"cannot read {quoted(text[at:])}; {advice}")
        yield from _read(rules, name, found)
        seen.append(name)
        at = _past_chatter(text, found.end())


def _past_chatter(text: str, at: int) -> int:
    found = _CHATTER.match(text, at)
    return found.end() if found else at


def _read(rules: RuleSet, name: str, found: re.Match[str]) -> Iterator[Term]:
    if name == "numbers":
        yield from map(Part, IN_ORDER, re.findall(r"\d+", found[0]))
    elif name == "colours":
        yield Part("feet", found["colours"])
    elif name == "riding":
        yield Part("bus", "riding")
    elif name == "bus die":
        yield BusDie(found["bus"] or found["sign"])
    elif name == "item":
        yield Part("item", _FACES[squeezed(found["face"])])
    elif name == "dice":
        yield _dice(rules, found)
    else:
        value = found["colours"] if name == "named colours" else str(_number(found["count"]))
        yield Part(PARTS[_FACES[squeezed(found["face"])]], value)


def _dice(rules: RuleSet, found: re.Match[str]) -> Dice:
    kind, face = typed_words(rules)[squeezed(found["die"])], _FACES[squeezed(found["face"])]
    number = _number(found["count"] or "1")
    if not 0 < number < 100:
        raise InputError(f"cannot read {quoted(found[0])}; name only the dice that are there")
    if face is Face.BRAIN and not rules.dice[kind].has(face):
        face = rules.dice[kind].own_brain
    return Dice(number, kind, face)


def _number(word: str) -> int:
    return _NUMBERS[word] if word in _NUMBERS else int(word)
