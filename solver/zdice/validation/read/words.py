"""The dice in a piece of text, however they are spelt: the one reader behind every form of roll log."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from functools import lru_cache, reduce

from zdice.errors import Misfit, quoted
from zdice.reading.logged_rolls import BLANK, read_loss
from zdice.reading.rule_files import load_rules
from zdice.rules.dice import FACE_WORDS, Face, read_bus_face
from zdice.rules.ruleset import RuleSet
from zdice.simulator.records import DOUBLE, FACES, SINGLE, TOKEN, bus_sides
from zdice.validation.evidence import NO_DICE, Dice
from zdice.validation.read.reading import KEPT

_FACE_WORDS = FACE_WORDS | dict.fromkeys(("run", "runs"), Face.FEET) | dict.fromkeys(("gun", "bang"), Face.SHOTGUN)
_EMOJI = {"green": "🟢🟩💚", "yellow": "🟡🟨💛", "red": "🔴🟥❤", "brain": "🧠", "shotgun": "💥🔫", "feet": "👣🦶🏃👟🐾"}
_EMOJI |= {"santa": "🎅", "helmet": "⛑🪖🏈", "drink": "🥤", "bus": "🚌"}
_SPELT_OUT = {ord(picture): f" {word} " for word, pictures in _EMOJI.items() for picture in pictures}
_HEROES = {word: name for name in ("heroes", "santa") for word in load_rules(name).words.keys() - load_rules().words}
_NOT_INITIALS = ("by", "fry")
_SPACED_OUT = re.compile(r"\b[^\W\d](?: +[^\W\d]\b){3,}")  # as in a title: B R A I N S
# A label and its list, which is in brackets, or else runs up to the next label. A count is no list.
_LIST = re.compile(r"""\b(\w\w+)['"]?\s*[:=](?!\s*\d)\s*(\[[^][]*\]|(?:[^\W\d]+\b(?!['"]?\s*[:=])[, ]*)*)""")


def plain(text: str) -> str:
    """In lower case, with emoji spelt out, `GreenBrain` in two words, and the number gone from `<Color.RED: 3>`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|: ?\d+>", " ", text.translate(_SPELT_OUT)).lower()


@lru_cache(KEPT)
def dice_in(rules: RuleSet, text: str) -> Dice:
    """The colours and faces that a text names. They pair up in order, unless all of them are in piles."""
    text = plain(text)
    piles = [*filter(None, (_pile(rules, label, listed) for label, listed in _LIST.findall(text)))]
    if piles and _in_order(rules, without_piles(rules, text, {*FACE_WORDS, *rules.words})) == NO_DICE:
        return reduce(Dice.plus, piles)
    return _in_order(rules, text)


def without_piles(rules: RuleSet, text: str, labels: Container[str] = FACE_WORDS) -> str:
    """The text less any piles with these `labels`: by default those by face, such as `brains: green, red`."""
    return _LIST.sub(lambda one: " " if one[1] in labels and _pile(rules, one[1], one[2]) else one[0], text)


def _pile(rules: RuleSet, label: str, listed: str) -> Dice | None:
    """From `brains: [green, red]`, `brains: [green brain]` or `green: [brain, feet]`."""
    items = _in_order(rules, listed)
    if label in FACE_WORDS and {*items.faces} <= {face := FACES.index(FACE_WORDS[label])}:
        return Dice(items.kinds, (face,) * len(items.kinds))
    if label in rules.words and not items.kinds:
        return Dice((rules.words[label],) * len(items.faces), items.faces)
    return None


def _in_order(rules: RuleSet, text: str) -> Dice:
    text = re.sub(r"['\u2019]s\b(?!['\u2019])|\(s\)|['\"][a-z]['\"]:", " ", text)  # no initials, these
    text = _SPACED_OUT.sub(lambda run: run[0] if _are_initials(rules, "".join(run[0].split())) else " ", text)
    words = re.findall(r"[^\W\d_]+|(?<!\d)2(?!\d)", text)
    found = list(_tokens(rules, words[::-1]))
    if found and (hero := next((word for word in words if word in _HEROES and word not in rules.words), None)):
        raise Misfit(f"{rules.label} has no {hero} die; choose a rule set with it, such as --rules {_HEROES[hero]}")
    kinds = tuple(one for one in found if isinstance(one, int))
    return Dice(kinds, tuple(FACES.index(one) for one in found if isinstance(one, Face)))


def _tokens(rules: RuleSet, words: list[str]) -> Iterator[int | Face]:
    """From words, the last first."""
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
        elif _are_initials(rules, word):
            yield from (rules.words[letter] if letter in rules.words else FACE_WORDS[letter] for letter in word)
        after_hero = word in rules.words and rules.dice[rules.words[word]].hero


def _are_initials(rules: RuleSet, word: str) -> bool:
    return word not in _NOT_INITIALS and all(letter in rules.words or letter in FACE_WORDS for letter in word)


def is_blank(cell: str) -> bool:
    return cell.strip(" \t[]").lower() in BLANK


def bus_die(rules: RuleSet, face: str, gave_up: str = "") -> Dice:
    """The bus die's face and the brain lost to Run Over, either of which may be blank."""
    dice = NO_DICE
    if not is_blank(face):
        shown = read_bus_face(face.rstrip(". ").rpartition(".")[2])  # it may be an enum's name
        if not rules.bus:
            raise Misfit(f"this roll has the bus die, and {rules.label} has no bus; give --rules, such as base-bus")
        if shown not in bus_sides(rules):
            raise Misfit(f"the bus die has no face {quoted(shown)}; if yours has, describe it in a --rules file")
        dice = Dice(side=bus_sides(rules).index(shown))
    if (loss := read_loss(rules, gave_up)) is None:
        return dice
    return replace(dice, loss=(TOKEN, 0) if loss.kind is None else (DOUBLE if loss.double else SINGLE, loss.kind))
