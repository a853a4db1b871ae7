"""Logs whose lines must be reworded before their dice pair up: a logger's JSON messages, and dice listed in piles."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from statistics import multimode

from zdice.errors import InputError
from zdice.reading.lines import LONGEST_LINE
from zdice.rules.ruleset import HAND, RuleSet
from zdice.validation.read.evidence import Reading
from zdice.validation.read.prose import has_dice
from zdice.validation.read.records import json_line
from zdice.validation.read.words import dice_in

# A label and its list, which is in brackets, or else runs up to the next label. A count is no list.
_LIST = re.compile(r"""\b(\w\w+)['"]?\s*[:=](?!\s*\d)\s*(\[[^][]*\]|(?:[^\W\d]+\b(?!['"]?\s*[:=])[, ]*)*)""")
_ITEM = re.compile(r"\w+")


def rewording(reading: Reading, head: list[str], is_json: bool) -> Callable[[str], str] | None:
    """A function that turns each line into one that `prose` can read, or None if the log is to be read as it is.

    A logger's JSON record becomes its message. Piles that make up a roll are spelt out die by die, so that
    `brains: [green, red]` becomes `brains green, brains red`. Piles printed beside the rolls are left out.
    """
    if reading.form not in (None, "rolls", "prose") or reading.mapping:
        return None
    rules, head = reading.rules, [line for line in head if len(line) <= LONGEST_LINE]
    if is_json and has_dice(rules, [*map(_message, head)]):
        return lambda line: _message(line) or line
    if not (piles := _piles(rules, head)):
        return None

    def left_out(found: re.Match[str]) -> str:
        return " " if found[1] in piles else found[0]

    def spelt_out(found: re.Match[str]) -> str:
        label, items = found[1], _ITEM.findall(found[2])
        return "".join(f" {label} {item}, " for item in items) if label in piles else found[0]

    if has_dice(rules, [_LIST.sub(left_out, line) for line in head]):  # the rolls are given apart from the piles
        return None if is_json else partial(_LIST.sub, left_out)  # the reader of JSON picks its own fields
    sizes = [sum(len(_ITEM.findall(items)) for label, items in _LIST.findall(line) if label in piles) for line in head]
    return partial(_LIST.sub, spelt_out) if multimode(filter(None, sizes)) == [HAND] else None


def _message(line: str) -> str:
    with suppress(InputError):
        if isinstance(record := json_line(line), dict):
            return str(record.get("msg", record.get("message", "")))
    return ""


def _piles(rules: RuleSet, lines: list[str]) -> set[str]:
    """The labels of lists that vary in length, such as `brains: [green, red]` or `green: [brain, feet]`."""
    lengths = defaultdict(set)
    for label, listed in (found for line in lines for found in _LIST.findall(line)):
        name, items = dice_in(rules, label), dice_in(rules, listed)
        if (len(name.faces), len(name.kinds), len(items.faces)) == (1, 0, 0):
            lengths[label].add(len(items.kinds))
        elif (len(name.kinds), len(name.faces), len(items.kinds)) == (1, 0, 0):
            lengths[label].add(len(items.faces))
    return {label for label, seen in lengths.items() if len(seen) > 1}
