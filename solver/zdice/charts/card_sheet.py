"""The pocket cards as a sheet of text, the simplest first."""

from math import inf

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
        _without_repeats([grid for card in chosen for grid in _grids(rules, card)], words.expansions(rules, chosen[0])),
        best.chart(rules),
        f"{best.size} card: {best.mean:.6f} brains a turn; best play scores {best.optimal:.6f}",
    )


def _without_repeats(grids: list[Grid], said_once: list[str]) -> list[Grid]:
    """What the first card says of the expansions need not be said again below it."""
    first, *others = grids
    return [first, *(grid._replace(notes=[note for note in grid.notes if note not in said_once]) for grid in others)]


def _grids(rules: RuleSet, card: Card) -> list[Grid]:
    title, lines = f"{words.TITLES[card.size]} ({words.cost(card)})", words.shown_lines(rules, card)
    example = words.example(rules, card)
    after = [*words.counting(rules, card), *words.expansions(rules, card)]
    after += [f"Example: {example.text}"] if example else []
    if len(card.feet) == 1:
        return [Grid(title, [], [], [*(words.rule_for(rules, line) for line in lines), *after])]

    def cell(entry: float) -> Cell:
        return Cell("never" if entry == inf else f"{entry:g}", shade=shade_for(entry))

    always = [f"{words.shotguns(rules, line)}: always roll." for line in lines if words.never_stops(line)]
    lines, labels = (
        [line for line in lines if not words.never_stops(line)],
        [words.feet_balance(rules, f) for f in card.feet],
    )
    labels += ["with the bus"] if rules.bus else []
    notes = [*always, "Otherwise stop when you have this many brains.", *after]
    columns = [[*line.on_foot, *filter(None, [line.by_bus])] for line in lines]
    if len(card.cup) == 1:
        heads = [[Cell("your feet"), *(Cell(words.shotguns(rules, line)) for line in lines)]]
        rows = [[Cell(label), *(cell(column[row][0]) for column in columns)] for row, label in enumerate(labels)]
        return [Grid(title, heads, rows, notes)]
    grids = [Grid(title, [], [], notes)]
    for line, column in zip(lines, columns, strict=True):
        heads = [
            [Cell(""), Cell("the cup", len(card.cup))],
            [Cell("your feet"), *(Cell(words.balance(rules, c)) for c in card.cup)],
        ]
        rows = [[Cell(label), *map(cell, entries)] for label, entries in zip(labels, column, strict=True)]
        grids.append(Grid(f"With {words.shotguns(rules, line).lower()}", heads, rows))
    return grids
