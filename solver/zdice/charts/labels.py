"""Labels and shades that the charts of a turn share."""

from math import inf, log

from zdice.rules.ruleset import RuleSet
from zdice.strategies.chart_csv import Range
from zdice.strategies.facts import leaning


def dice_leaning(rules: RuleSet, way: int) -> list[str]:
    return [die.name for die in rules.dice if leaning(die) == way]


def how_to_count(rules: RuleSet) -> str:
    parts = [
        f"{sign}1 for each {' or '.join(names)}"
        for sign, way in (("+", 1), ("-", -1))
        if (names := dice_leaning(rules, way))
    ]
    return f"count {', and '.join(parts)}" if parts else "these dice all count 0"


def range_label(bounds: Range) -> str:
    low, high = (f"{edge:g}" for edge in bounds)
    if bounds[0] == -inf or bounds[1] == inf:
        return f"{high} or less" if bounds[0] == -inf else f"{low} or more"
    return low if low == high else f"{low},{high}" if bounds[1] == bounds[0] + 1 else f"{low}..{high}"


def shade_for(stop_at: float) -> float:
    return 1.0 if stop_at == inf else min(log(max(stop_at, 1)) / log(40), 0.85)
