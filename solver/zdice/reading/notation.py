"""Dice as people write them: `GGY`, `2g1y`, `green,green,yellow`, `2 green, 1 yellow`, `hunk-double`."""

import re
from collections import Counter
from functools import lru_cache

from zdice.errors import InputError, quoted
from zdice.reading.rule_files import load_rules
from zdice.rules.dice import squeezed
from zdice.rules.ruleset import RuleSet

Named = Counter[tuple[int, bool]]  # how many dice of each kind, and whether they show a double

_GAP = r"[\s_+&-]*"


def die_pattern(rules: RuleSet) -> str:
    """A regular expression for any name of a die, longest first."""
    return "|".join(_GAP.join(map(re.escape, word)) for word in sorted(rules.words, key=len, reverse=True) if word)


@lru_cache(maxsize=16)
def _pattern(rules: RuleSet) -> re.Pattern[str]:
    return re.compile(
        rf"(?:(\d{{1,9}})\s*(?:x\s*)??)?(double{_GAP})?({die_pattern(rules)})(?:(?<=\w\w\w)s\b)?([_-]?double|\s+double(?=\s*(?:,|$)))?"
        r"(?:[\s,;+&]|\band\b)*"
    )


def read_dice(rules: RuleSet, text: str) -> Named:
    text, dice, at = text.casefold().strip(" \t,"), Named(), 0
    while at < len(text) and text != "none":
        if not (found := _pattern(rules).match(text, at)):
            raise _unknown_die(rules, text, at)
        dice[rules.kind(found[3]), bool(found[2] or found[4])] += int(found[1] or 1)
        at = found.end()
    return +dice


def _unknown_die(rules: RuleSet, text: str, at: int) -> InputError:
    word = next((m[0] for m in re.finditer(r"[^\W\d]+", text) if m.end() > at), text[at:])
    for name in ("heroes", "santa"):
        if squeezed(word) in load_rules(name).words and squeezed(word) not in rules.words:
            return InputError(f"{rules.name} has no {word} die; choose a rule set with it, such as --rules {name}")
    names = ", ".join(die.name for die in rules.dice)
    return InputError(f"cannot read {quoted(word)} as dice; write them like GGY or '2 green, 1 red' (from {names})")
