"""The dice in a piece of text, however they are spelt: the one reader behind every form of roll log."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from zdice.errors import InputError, quoted
from zdice.reading.logged_rolls import BLANK, read_die, read_loss
from zdice.reading.rule_files import load_rules
from zdice.rules.dice import FACE_WORDS, Face, read_bus_face, read_face, squeezed
from zdice.rules.ruleset import HAND, RuleSet
from zdice.simulator import records
from zdice.simulator.records import FACES, NONE

_FACE_WORDS = FACE_WORDS | dict.fromkeys(("run", "runs"), Face.FEET) | dict.fromkeys(("gun", "bang"), Face.SHOTGUN)
_EMOJI = {"green": "🟢🟩💚", "yellow": "🟡🟨💛", "red": "🔴🟥❤", "brain": "🧠", "shotgun": "💥🔫", "feet": "👣🦶🏃👟🐾"}
_EMOJI |= {"santa": "🎅", "helmet": "⛑🪖🏈", "drink": "🥤"}
_SPELT_OUT = {ord(picture): f" {word} " for word, pictures in _EMOJI.items() for picture in pictures}
_NOT_INITIALS = ("by", "fry")


class Dice(NamedTuple):
    """What a line or a row tells of a roll: all of it, a part, or nothing."""

    kinds: tuple[int, ...] = ()
    faces: tuple[Face, ...] = ()
    side: int = NONE  # of the bus die
    loss: tuple[int, int] = (records.NO_LOSS, 0)

    @property
    def is_whole(self) -> bool:
        return len(self.kinds) == len(self.faces) >= HAND - (self.side != NONE)

    def packed(self) -> bytes:
        """As a `records.THROWN`."""
        padding = [NONE] * (HAND - len(self.kinds))
        numbers = [*self.kinds, *padding, *map(FACES.index, self.faces), *padding, self.side, *self.loss]
        return bytes(number % 256 for number in numbers)


def plain(text: str) -> str:
    """In lower case, with emoji spelt out, `GreenBrain` in two words, and the number gone from `<Color.RED: 3>`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|: ?\d+>", " ", text.translate(_SPELT_OUT)).lower()


def dice_in(rules: RuleSet, text: str) -> Dice:
    """The dice and the faces that `plain` text names. Each comes in order, so they pair up whichever is given first."""
    found = list(_tokens(rules, text))
    return Dice(tuple(t for t in found if isinstance(t, int)), tuple(t for t in found if isinstance(t, Face)))


def _tokens(rules: RuleSet, text: str) -> Iterator[int | Face]:
    words = re.findall(r"[^\W\d_]+|(?<!\d)2(?!\d)", re.sub(r"['\u2019]s\b(?!['\u2019])|\(s\)", "", text))[::-1]
    after_hero = False  # only a hero has doubles, so elsewhere `2 brains` is a count and `bb` is two faces
    while words:
        word = words.pop()
        both = word + words[-1] if words and words[-1] not in (word, "2") else ""
        if (len(word) > 1 or (word == "2" and after_hero)) and (both in rules.words or both in _FACE_WORDS):
            word = word + words.pop()
        if word in rules.words:
            yield rules.words[word]
        elif word in _FACE_WORDS and (after_hero or word not in ("bb", "ss")):
            yield _FACE_WORDS[word]
        elif word in load_rules("sequel").words and word not in load_rules("base").words:
            has_it = "santa" if word in load_rules("santa").words else "heroes"
            raise InputError(f"{rules.name} has no {word} die; choose a rule set with it, such as --rules {has_it}")
        elif word not in _NOT_INITIALS and all(letter in rules.words or letter in FACE_WORDS for letter in word):
            yield from (rules.words[letter] if letter in rules.words else FACE_WORDS[letter] for letter in word)
        after_hero = word in rules.words and rules.dice[rules.words[word]].hero


def from_pairs(rules: RuleSet, pairs: list[tuple[str, str]]) -> Dice:
    """From cells that each hold one die or one face. Here a word that is neither is an error."""
    kinds, faces, side = [], [], NONE
    for die, face in pairs:
        if is_blank(die) != is_blank(face):
            raise InputError(f"the die {quoted(die)} and the face {quoted(face)} do not make a pair")
        if squeezed(die) == "bus" and "bus" not in rules.words:
            side = bus_side(rules, face)
        elif not is_blank(die):
            kinds.append(_one_die(rules, die))
            faces.append(_one_face(rules, face))
    return Dice(tuple(kinds), tuple(faces), side)


@lru_cache(maxsize=1 << 10)
def _one_die(rules: RuleSet, cell: str) -> int:
    named = () if squeezed(cell) in rules.words else dice_in(rules, plain(cell)).kinds
    return named[0] if len(named) == 1 else read_die(rules, cell)[0]


@lru_cache(maxsize=1 << 10)
def _one_face(rules: RuleSet, cell: str) -> Face:
    named = () if squeezed(cell) in FACE_WORDS else dice_in(rules, plain(cell)).faces
    return named[0] if len(named) == 1 else read_face(cell)


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in BLANK


def with_bus(rules: RuleSet, dice: Dice, bus: str, gave_up: str) -> Dice:
    """Add the bus die's face and the brain lost to Run Over, if they are given."""
    if not is_blank(bus):
        dice = dice._replace(side=bus_side(rules, bus))
    if (loss := read_loss(rules, gave_up)) is None:
        return dice
    if loss.kind is None:
        return dice._replace(loss=(records.TOKEN, 0))
    return dice._replace(loss=(records.DOUBLE if loss.double else records.SINGLE, loss.kind))


def bus_side(rules: RuleSet, text: str) -> int:
    face = read_bus_face(text.rstrip(". ").rpartition(".")[2])  # it may be an enum's name
    if not rules.bus:
        raise InputError(f"this roll has the bus die, and {rules.name} has no bus; give --rules, such as base-bus")
    with suppress(ValueError):
        return records.bus_sides(rules).index(face)
    raise InputError(f"the bus die has no face {quoted(face)}; if yours has, describe it in a --rules file")
