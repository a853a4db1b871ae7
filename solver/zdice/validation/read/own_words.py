"""A program's own words for colours, faces and columns, as `--word tiro=shotgun` gives them."""

import re
from collections.abc import Callable, Mapping

from zdice.errors import InputError, quoted, unknown
from zdice.reading.spreadsheet import heading
from zdice.rules.dice import FACE_WORDS, Sign, squeezed
from zdice.rules.ruleset import RuleSet
from zdice.validation.read.roll_rows import ACTION_WORDS
from zdice.validation.read.tables import ROLES

_LETTER = r"[^\W\d_]"


def translator(rules: RuleSet, words: Mapping[str, str]) -> Callable[[str], str]:
    """What puts our word for each of theirs in a text, in any case. `dado=die` serves for `dado1` too."""
    known = [*rules.words, *FACE_WORDS, *ROLES, *filter(None, ACTION_WORDS), *map(squeezed, Sign)]
    known += ["die", "dice", "colour", "color", "face"]
    for word, meaning in words.items():
        if not word.strip() or word.strip().isdecimal():
            raise InputError(f"--word takes a word, not {quoted(word)}; a number could as well be a turn or a score")
        if heading(meaning) not in known:
            usual = [*(die.name for die in rules.dice), "brain", "feet", "shotgun", "turn", "roll", "die", "face"]
            raise unknown("colour, face or column", meaning, usual)
    theirs = sorted(words, key=len, reverse=True)
    pattern = re.compile("|".join(f"({_whole(word.strip())})" for word in theirs), re.IGNORECASE)
    ours = [words[word].strip() if _is_spaced(word) else f" {words[word]} " for word in theirs]
    return lambda text: pattern.sub(lambda found: ours[(found.lastindex or 1) - 1], text)


def _is_spaced(word: str) -> bool:
    """Scripts that have no capitals, and emoji, are often written with nothing between the words."""
    return word.lower() != word.upper()


def _whole(word: str) -> str:
    return f"(?<!{_LETTER}){re.escape(word)}(?!{_LETTER})" if _is_spaced(word) else re.escape(word)
