"""The built-in rule sets side by side."""

from itertools import product

from zdice.charts.sheet import Cell, Grid, Sheet
from zdice.rules.ruleset import RuleSet
from zdice.turn import solve


def overview_sheet(sets: dict[str, RuleSet]) -> Sheet:
    """`sets` holds the eight built-in rule sets, by name."""
    value = {name: solve(rules).value for name, rules in sets.items()}
    rows = [
        [
            Cell(name),
            Cell(f"{mean:.4f}", bar=mean / max(value.values())),
            Cell("" if name == "base" else f"{mean - value['base']:+.4f}"),
        ]
        for name, mean in value.items()
    ]
    additions = {
        "the bus": {name: f"{name}-bus" for name in ("base", "heroes", "santa", "sequel")},
        "the heroes": {
            name + bus: other + bus
            for bus, (name, other) in product(("", "-bus"), (("base", "heroes"), ("santa", "sequel")))
        },
        "Santa": {
            name + bus: other + bus
            for bus, (name, other) in product(("", "-bus"), (("base", "santa"), ("heroes", "sequel")))
        },
    }
    worths = [
        [
            Cell(f"{thing}, added to {name}"),
            Cell(f"{value[other] - value[name]:+.4f}"),
            Cell(f"{value[other] / value[name] - 1:+.1%}"),
        ]
        for thing, pairs in additions.items()
        for name, other in pairs.items()
    ]
    grids = [
        Grid("The eight rule sets", [[Cell("rule set"), Cell("brains a turn"), Cell("against base")]], rows),
        Grid("What each expansion is worth", [[Cell("expansion"), Cell("brains a turn"), Cell("change")]], worths),
    ]
    return Sheet("Zombie Dice: the rule sets side by side", ["Mean brains a turn with optimal play."], grids)
