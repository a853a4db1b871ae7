"""Names of dice, and shades, that the charts of a turn share."""

from math import inf, log

from zdice.rules.ruleset import RuleSet
from zdice.strategies.facts import leaning


def dice_leaning(rules: RuleSet, way: int) -> list[str]:
    return [die.name for die in rules.dice if leaning(die) == way]


def shade_for(stop_at: float) -> float:
    return 1.0 if stop_at == inf else min(log(max(stop_at, 1)) / log(24), 0.9)
