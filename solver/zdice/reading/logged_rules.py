"""The cell in which a game's log names its rules: `rules 53398538093b210a71bd (base target=14)`."""

import re
import shlex
from contextlib import suppress

from zdice.errors import InputError, quoted
from zdice.reading.rule_files import built_in_name, load_rules, read_settings, readings
from zdice.rules.ruleset import RuleSet


def rules_cell(rules: RuleSet) -> str:
    return f"rules {rules.game_fingerprint} ({rules.name} {shlex.join(rules.changes)}".strip() + ")"


def names_rules(cell: str) -> bool:
    return bool(re.match(r"rules [0-9a-f]{20}", cell.lower()))


def played_with(cell: str, given: RuleSet | None) -> RuleSet:
    """The rules of a logged game: those `given`, or else those that it names.

    A log that names no refill may be of either reading, as the default has changed. The fingerprint tells which.
    """
    found = re.search(r"\((.*)\)", cell)
    words = found[1] if found else cell
    named = _named(words)
    if matching := _matching(given or named, cell):
        return matching
    remedy = "leave out --rules and --set" if _matching(named, cell) else "give its file with --rules, and any --set"
    raise InputError(f"this game was played with other rules, {quoted(words, 70)}; {remedy}")


def _named(words: str) -> RuleSet:
    """Only a built-in set can be named, so a log never leads to a file being opened."""
    with suppress(InputError, ValueError):
        name, *settings = shlex.split(words.lower())
        return load_rules(built_in_name(name) or "base", **read_settings(settings))
    return load_rules()


def _matching(rules: RuleSet, cell: str) -> RuleSet | None:
    return next((one for one in readings(rules) if one.game_fingerprint in cell.lower()), None)
