"""The pocket cards as a sheet of text, the simplest first."""

from zdice.charts import card_words as words
from zdice.charts.labels import shade_for
from zdice.charts.sheet import Cell, Grid, Sheet
from zdice.rules.ruleset import RuleSet
from zdice.strategies.card import SIZES, Card
from zdice.strategies.card_search import cards


def chosen_cards(rules: RuleSet, size: str | None) -> list[Card]:
    return [cards(rules)[name] for name in SIZES if size in (None, name)]


def card_sheet(rules: RuleSet, size: str | None = None) -> Sheet:
    chosen = chosen_cards(rules, size)
    best = chosen[-1]
    return Sheet(
        f"{words.game_title(rules)}: when to stop",
        [],
        [grid for card in chosen for grid in _grids(rules, card)],
        best.chart(rules),
        f"{best.size} card: {best.mean:.6f} brains a turn; best play scores {best.optimal:.6f}",
    )


def _grids(rules: RuleSet, card: Card) -> list[Grid]:
    title, example = f"{words.TITLES[card.size]} ({words.cost(card)})", words.example(rules, card)
    notes = [*words.counting(rules, card), *words.bus_rule(rules, card), *words.bus_row(rules, card)]
    after = list(map(str, [*notes, *words.expansions(rules)]))
    after += [f"Example: {example.text}"] if example else []
    if len(card.feet) == 1:
        return [
            Grid(title, [], [], [*(words.rule_for(rules, line) for line in words.shown_lines(rules, card)), *after])
        ]

    def cell(entry: float) -> Cell:
        return Cell(words.entry(entry), shade=shade_for(entry))

    lines, rows = words.grid_lines(rules, card), words.feet_rows(rules, card)
    after = [*words.always(rules, card), "Otherwise stop when you have this many brains, or more.", *after]
    if len(card.cup) == 1:
        heads = [[Cell("your feet"), *(Cell(words.shotguns(rules, line.lives)) for line in lines)]]
        cells = [[Cell(row.label), *(cell(row.entries(line)[0]) for line in lines)] for row in rows]
        return [Grid(title, heads, cells, after)]
    heads = [
        [Cell(""), Cell("the cup has", len(card.cup))],
        [Cell("your feet"), *(Cell(words.balance(rules, cup)) for cup in card.cup)],
    ]
    grids = [Grid(title, [], [], after)]
    for line in lines:
        cells = [[Cell(row.label), *map(cell, row.entries(line))] for row in rows]
        grids.append(Grid(f"With {words.shotguns(rules, line.lives).lower()}", heads, cells))
    return grids
