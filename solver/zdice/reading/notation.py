"""Dice as people write them: `GGY`, `2g1y`, `green,green,yellow`, `2 green, 1 yellow`, `hunk-double`."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from zdice.errors import InputError, Misfit, quoted
from zdice.reading.rule_files import load_rules
from zdice.rules.dice import squeezed
from zdice.rules.ruleset import RuleSet

Named = Counter[tuple[int, bool]]  # how many dice of each kind, and whether they show a double

_GAP = r"[\s_+&-]*"


@lru_cache(maxsize=16)
def typed_words(rules: RuleSet) -> dict[str, int]:
    """Each die's names, and its short code where no other die has the same: one letter, or two for a hero."""
    codes = [squeezed(die.name)[: 2 if die.hero else 1] for die in rules.dice]
    return {code: kind for kind, code in enumerate(codes) if codes.count(code) == 1} | rules.words


def short_names(rules: RuleSet) -> list[str]:
    """The shortest way to type each kind of die."""
    words = typed_words(rules)
    return [
        min((word for word in words if words[word] == kind), key=len, default="") for kind in range(len(rules.dice))
    ]


def any_of(words: Iterable[str]) -> str:
    """A regular expression for any of these squeezed words, longest first. Only a long one may have gaps in it."""
    ordered = sorted(filter(None, words), key=len, reverse=True)
    return "|".join((_GAP if len(word) > 2 else "").join(map(re.escape, word)) for word in ordered)


def die_pattern(rules: RuleSet) -> str:
    """A regular expression for any name that the rule set gives a die."""
    return any_of(rules.words)


@lru_cache(maxsize=16)
def _pattern(rules: RuleSet) -> re.Pattern[str]:
    return re.compile(
        rf"(?:(?P<count>\d{{1,9}})\s*(?:x\s*)??)?(?P<before>double{_GAP})?(?P<die>{any_of(typed_words(rules))})"
        r"(?:(?<=\w\w\w)s\b)?(?P<after>[_-]?double|\s+double(?=\s*(?:,|$)))?(?:[\s,;+&]|\band\b)*"
    )


def read_dice(rules: RuleSet, text: str) -> Named:
    text, dice, at = text.casefold().strip().strip(" ,"), Named(), 0
    while at < len(text) and text != "none":
        if not (found := _pattern(rules).match(text, at)):
            raise _unknown_die(rules, text, at)
        kind = typed_words(rules)[squeezed(found["die"])]
        dice[kind, bool(found["before"] or found["after"])] += int(found["count"] or 1)
        at = found.end()
    return +dice


def _unknown_die(rules: RuleSet, text: str, at: int) -> InputError:
    word = next((m[0] for m in re.finditer(r"[^\W\d]+", text) if m.end() > at), text[at:])
    if missing := missing_hero(rules, word):
        return missing
    codes = zip(rules.dice, short_names(rules), strict=True)
    names = ", ".join(die.name if code == squeezed(die.name) else f"{die.name} ({code})" for die, code in codes)
    return Misfit(f"cannot read {quoted(word)} as dice; the dice of {rules.label} are {names}")


def missing_hero(rules: RuleSet, word: str) -> Misfit | None:
    """The error for a word that names a hero whom this rule set lacks."""
    everyone = load_rules("sequel")
    kind = typed_words(everyone).get(squeezed(word))
    if kind is None or not everyone.dice[kind].hero or squeezed(word) in typed_words(rules):
        return None
    return Misfit(f"{rules.label} has no {everyone.dice[kind].name} die")
