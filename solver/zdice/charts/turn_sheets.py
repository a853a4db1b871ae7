"""The charts of a turn: pocket cards, the full chart and the overview."""

from collections.abc import Iterator
from itertools import product
from math import inf, log

import numpy as np

from zdice.charts.sheet import Cell, Grid, Sheet, joined
from zdice.mdp.arrays import ranges
from zdice.mdp.graph import Array
from zdice.phrases import plural
from zdice.rules.dice import Face
from zdice.rules.moves import all_losses
from zdice.rules.position import Bus
from zdice.rules.ruleset import RuleSet
from zdice.strategies.card import SIZES, Card, Entry, Line, cards
from zdice.strategies.chart_csv import Chart, Range, Row
from zdice.strategies.facts import View, facts, leaning
from zdice.strategies.in_bulk import stage_lots
from zdice.turn.brains import solve
from zdice.turn.builder import graph_of
from zdice.turn.numbering import BUS

_SIZE_TITLES = {"small": "by shotguns", "medium": "by shotguns and feet", "large": "by shotguns, feet and cup"}


def _names(rules: RuleSet, way: int) -> list[str]:
    return [die.name for die in rules.dice if leaning(die) == way]


def _counting(rules: RuleSet) -> str:
    parts = [
        f"{sign}1 for each {' or '.join(names)}" for sign, way in (("+", 1), ("-", -1)) if (names := _names(rules, way))
    ]
    return f"count {', and '.join(parts)}" if parts else "these dice all count 0"


def _lives_label(rules: RuleSet, lives: int) -> str:
    plain, helmet = plural(rules.shotguns - lives, "shotgun"), rules.shotguns + 1 - lives
    if Face.HELMET not in rules.items:
        return plain
    return "helmet, 0 shotguns" if lives > rules.shotguns else f"{plain} (helmet: {helmet})"


def _range_label(bounds: Range) -> str:
    low, high = (f"{edge:g}" for edge in bounds)
    if bounds[0] == -inf or bounds[1] == inf:
        return f"\u2264{high}" if bounds[0] == -inf else f"\u2265{low}"
    return low if low == high else f"{low},{high}" if bounds[1] == bounds[0] + 1 else f"{low}..{high}"


def _shade(stop_at: float) -> float:
    return 1.0 if stop_at == inf else min(log(max(stop_at, 1)) / log(40), 0.85)


def _worth(rules: RuleSet, card: Card) -> str:
    return f"{card.mean:.6f} brains a turn, {max(1 - card.mean / solve(rules).value, 0):.2%} below optimal"


def _card_grid(rules: RuleSet, card: Card) -> Grid:
    def label(line: Line) -> str:
        if line.special:
            return "   ...and " + {"drink": "the drink", "at_risk": "a hero at risk"}[line.special]
        return _lives_label(rules, line.lives) + (f", bus {line.bus or 'gone'}" if rules.bus else "")

    def cell(entry: Entry) -> Cell:
        number = "never" + ";" * entry.bus if entry.stop_at == inf else f"{entry.stop_at:g}"
        return Cell(number + " B" * entry.bus, shade=_shade(entry.stop_at))

    heads = [[Cell(""), Cell("stop at")]]
    if len(card.feet) > 1:
        heads = [[Cell("feet"), *(Cell(_range_label(feet), len(card.cup)) for feet in card.feet)]]
    if len(card.cup) > 1:
        heads.append([Cell("cup"), *(Cell(_range_label(cup)) for _ in card.feet for cup in card.cup)])

    def roomy(cell: Cell) -> Cell:
        return (
            cell._replace(text=cell.text.replace("never", "never stop"))
            if cell.span > 2 or len(card.cup) == 1
            else cell
        )

    rows = [[Cell(label(line)), *map(roomy, joined(list(map(cell, line.entries))))] for line in card.lines]
    return Grid(f"{card.size.title()} card, {_SIZE_TITLES[card.size]}: {_worth(rules, card)}", heads, rows)


def card_sheet(rules: RuleSet, size: str | None = None) -> Sheet:
    chosen = [cards(rules)[name] for name in reversed(SIZES) if size in (None, name)]
    notes = [
        f"Stop when you hold this many brains or more. Optimal play scores {solve(rules).value:.6f} brains a turn."
    ]
    if any(len(card.feet) > 1 for card in chosen):
        notes.append(f"To score the feet or the cup, {_counting(rules)}.")
    if rules.bus:
        notes.append(
            "B: until then take the bus (catch it, or stay on). No B: roll three dice, getting off the bus if on it."
        )
        order = [
            loss.name(rules)
            for loss in all_losses(rules)
            if loss.double or loss.kind is None or rules.dice[loss.kind].has(Face.BRAIN)
        ]
        notes.append(f"Run Over: give up the first that you have of {', '.join(order)}.")
    if rules.rescues:
        notes.append("A hero is at risk while in your brain pile (but not as a present).")
    for fact, thing in (("drink", "the drink"), ("at_risk", "a hero at risk")):
        applies = rules.rescues if fact == "at_risk" else Face.DRINK in rules.items
        if applies:
            notes.append(f"Where there is no row for {thing}, it makes too little difference to matter.")
    grids = [_card_grid(rules, card) for card in chosen]
    return Sheet(
        f"{rules.title}: when to stop",
        notes,
        grids,
        chosen[0].chart(rules),
        f"{chosen[0].size} card: {_worth(rules, chosen[0])}",
    )


def _situations(rules: RuleSet) -> Iterator[tuple[int, Face | None, Bus | None, Array]]:
    """For each, a row for every table: its feet by leaning, its cup, and what best play does there."""
    graph, policy, known = graph_of(rules), solve(rules).policy(), facts(rules)
    in_view = {stage.in_view for stage in graph.stage_for}
    for shotguns, item, bus in sorted(in_view, key=lambda s: (str(s[2]), bool(s[1]), str(s[1]), s[0])):
        parts = []
        for stage, nodes in graph.stage_for.items():
            if stage.in_view != (shotguns, item, bus):
                continue
            view = View(rules, stage_lots(graph, stage), 0, *stage.in_view, float, 0, None)
            seen = [known[fact](view)[:, 0] for fact in ("feet", "safe_feet", "risky_feet", "cup_balance")]
            length = policy.length[0, nodes.nodes]
            runs, owner = ranges(policy.first[0, nodes.nodes], length), np.repeat(np.arange(nodes.size), length)
            ends = np.minimum(policy.runs.end[runs], solve(rules).widest + 1).astype(int)
            lanes = ends - np.where(np.diff(owner, prepend=-1), 0, np.roll(ends, 1))
            width = np.bincount(owner, lanes, nodes.size)
            stop_at = np.where(width > solve(rules).widest, inf, graph.floor[nodes.nodes] + width)
            parts.append(
                [*seen, stop_at, width, np.bincount(owner, lanes * (policy.runs.label[runs] == BUS), nodes.size)]
            )
        yield shotguns, item, bus, np.concatenate(parts, axis=1).T


def full_sheet(rules: RuleSet) -> Sheet:
    letters = {way: (_names(rules, way) or ["?"])[0] for way in (1, 0, -1)}
    grids, maps, chart_rows = [], [], []
    for shotguns, item, bus, tables in _situations(rules):
        title = ", ".join(filter(None, [plural(shotguns, "shotgun"), item, bus and f"bus {bus}"]))
        cups = range(int(tables[:, 3].min()), int(tables[:, 3].max()) + 1)
        heads = [[Cell(""), Cell("cup", len(cups))], [Cell("feet"), *(Cell(_range_label((cup, cup))) for cup in cups)]]
        stops, rides = [], []
        for feet, safe, risky in sorted(
            {*map(tuple, tables[:, :3].astype(int).tolist())}, key=lambda f: (f[2] - f[1], -f[0], f[1])
        ):
            counts = {1: safe, 0: feet - safe - risky, -1: risky}
            label = Cell(", ".join(f"{n} {letters[way]}" for way, n in counts.items() if n) or "none")
            stops.append([label])
            rides.append([label])
            row = tables[(tables[:, :3] == (feet, safe, risky)).all(axis=1)]
            for cup in cups:
                stop_at, width, riding = row[row[:, 3] == cup, 4:].T
                going, share = stop_at[width > 0], riding.sum() / max(width.sum(), 1)
                stops[-1].append(_stop_cell(stop_at, going))
                words = ("get off", "stay") if bus is Bus.RIDING else ("roll", "catch")
                word = (
                    ""
                    if not len(stop_at)
                    else "stop"
                    if not len(going)
                    else words[int(share)]
                    if share in (0, 1)
                    else "mixed"
                )
                rides[-1].append(Cell(word, shade=0.15 + 0.85 * share if len(going) else 0.0))
                if len(going):
                    when = {"shotguns": shotguns, "item": [None, Face.HELMET, Face.DRINK].index(item)} | dict.fromkeys(
                        ("available", "riding") * bool(bus), 0
                    )
                    when |= ({bus.value: 1} if bus in (Bus.AVAILABLE, Bus.RIDING) else {}) | {
                        "feet": feet,
                        "safe_feet": safe,
                        "risky_feet": risky,
                        "cup_balance": cup,
                    }
                    text = stops[-1][-1].text
                    note = f"positions here stop at {text.replace('-', ' to ')}" * ("-" in text)
                    middle = float(np.sort(going)[len(going) // 2])
                    chart_rows.append(Row({fact: (n, n) for fact, n in when.items()}, middle, share > 0.5, note))
        grids.append(Grid(f"Stop at: {title}", heads, stops))
        if bus in (Bus.AVAILABLE, Bus.RIDING):
            maps.append(Grid(f"Bus map: {title}", heads, rides))
    notes = [
        "Stop when you hold this many brains or more. A blank cell cannot occur.",
        "A range, such as 5-8, means that the positions in that cell disagree.",
        f"To score the cup, {_counting(rules)}.",
        *(
            f"Among the feet, {' and '.join(rest)} count as {first}."
            for way in letters
            for first, *rest in [_names(rules, way) or [""]]
            if rest
        ),
        *["The bus map says how to go on, when going on; mixed means that its positions disagree."] * bool(maps),
    ]
    return Sheet(
        f"{rules.title}: the full chart",
        notes,
        grids + maps,
        Chart(rules, "full chart", chart_rows),
        "full chart; where positions disagree, the middle one",
    )


def _stop_cell(stop_at: Array, going: Array) -> Cell:
    if not len(going):
        return Cell("stop" if len(stop_at) else "")
    low, high = ("never" if edge == inf else f"{edge:g}" for edge in (stop_at.min(), going.max()))
    return Cell(
        high if stop_at.min() >= going.max() else f"{low}-{high}", shade=_shade(float(np.sort(going)[len(going) // 2]))
    )


def overview_sheet(sets: dict[str, RuleSet]) -> Sheet:
    """`sets` holds the eight built-in rule sets, by name."""
    value = {name: solve(rules).value for name, rules in sets.items()}
    rows = [
        [
            Cell(name),
            Cell(f"{mean:.4f}", bar=mean / max(value.values())),
            Cell(f"{mean - value['base']:+.4f}" * (name != "base")),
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
