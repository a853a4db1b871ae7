"""The built-in rule sets side by side."""

from itertools import product

from zdice.advice.compare import variants_of
from zdice.charts.sheet import Cell, Grid, Sheet
from zdice.phrases import percent
from zdice.reading.rule_files import BUILT_IN


def overview_sheet(settings: dict[str, object]) -> Sheet:
    """The settings change every set."""
    variants = dict(zip(BUILT_IN, variants_of(BUILT_IN, 2, {}, settings), strict=True))
    turns = {name: (one.mean, one.bust) for name, one in variants.items()}
    value = {name: mean for name, (mean, _) in turns.items()}
    rows = [
        [
            Cell(variants[name].rules.label),
            Cell(f"{mean:.4f}", bar=mean / max(value.values())),
            Cell("" if name == "base" else f"{mean - value['base']:+.4f}"),
            Cell(percent(bust)),
        ]
        for name, (mean, bust) in turns.items()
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
        Grid(
            "The eight rule sets",
            [[Cell("rule set"), Cell("brains a turn"), Cell("against base"), Cell("turns that bust")]],
            rows,
        ),
        Grid("What each expansion is worth", [[Cell("expansion"), Cell("brains a turn"), Cell("change")]], worths),
    ]
    return Sheet("Zombie Dice: the rule sets side by side", ["Mean brains a turn with optimal play."], grids)
