"""Reference figures and miniature rule sets."""

import json
from pathlib import Path

import pytest

from zdice import load_rules
from zdice.reading.rule_files import BUILT_IN

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
VALUES = json.loads((DATA / "values.json").read_text())
PRINTED, WHEN_SHORT = VALUES["printed_rule"], ("--set", "refill=when-short")
TWO_SHOTGUNS = "stop when shotguns >= 2"

LARGE = ("heroes-bus", "santa-bus", "sequel-bus")
EVERY_SET = [pytest.param(name, marks=[pytest.mark.large] * (name in LARGE)) for name in BUILT_IN]
ALL_LARGE = [pytest.param(name, marks=[pytest.mark.large] * (name not in ("base", "base-bus"))) for name in BUILT_IN]


def slow(*cases):
    return [pytest.param(case, marks=pytest.mark.large) for case in cases]


def lines_of(name):
    return [json.loads(line) for line in (DATA / name).read_text().splitlines()]


def mini(name, shotguns=2, **settings):
    """A built-in set with a handful of dice: two yellow, which take the drink, and whatever heroes it has."""
    counts = (
        {"green": 0, "yellow": 2, "red": 0}
        if "sequel" in name or "heroes" in name
        else {"green": 0, "yellow": 3, "red": 1}
    )
    dice = {f"dice.{die}.count": count for die, count in counts.items()} | {"dice.yellow.drink": True}
    return load_rules(name, shotguns=shotguns, **(dice | settings))


def rules_file_naming(path, text):
    """Write a rule set whose own name, and that of one die, hold this text."""
    path.write_text(
        f"format = 1\nextends = 'base'\nname = '{text}'\n[dice.red]\ncount = 0\n"
        f"[dice.'</script>{text}']\ncount = 3\nfaces = {{ brain = 1, feet = 2, shotgun = 3 }}\n"
    )
    return path
