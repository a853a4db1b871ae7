"""The full chart: when to stop, by shotguns, feet and cup, and when to take the bus.

A cell covers many positions. Its entry is the one that scores most over those that an ordinary player meets.
"""

from itertools import product
from math import inf
from typing import NamedTuple

import numpy as np

from zdice.charts import card_words as words
from zdice.charts.labels import dice_leaning, shade_for
from zdice.charts.sheet import Cell, Grid, Sheet
from zdice.numeric.arrays import Array
from zdice.progress import expect, task
from zdice.rules.dice import Face
from zdice.rules.position import Bus
from zdice.rules.ruleset import HAND, RuleSet
from zdice.strategies.card_search import rising
from zdice.strategies.card_stakes import BRAINS, RARE
from zdice.strategies.chart_csv import Chart, Range, Row
from zdice.strategies.facts import facts
from zdice.strategies.ordinary import BY_BUS, ON_FOOT
from zdice.strategies.rule_of_thumb import Rule
from zdice.strategies.stakes import stakes_of
from zdice.strategies.tabulate import view_of
from zdice.strategies.visits import visits_of
from zdice.turn import BUS, ROLL, turn_of

LEANINGS = (1, 0, -1)  # safe dice, middling ones and risky ones
CUPS: list[Range] = [(-inf, -1), (0, 0), (1, 1), (2, 2), (3, 3), (4, inf)]  # safe dice less risky ones
GO_ON_FROM = 21  # brains: a higher entry is written as never stopping
LEAN = 1e-6  # brains a visit: enough to settle which of two entries that are worth the same is shown
STATES_A_SECOND = 150_000  # roughly
PLACES = {None: "", Bus.AVAILABLE: "bus not yet taken", Bus.RIDING: "on the bus", Bus.GONE: "bus gone"}


class _Feet(NamedTuple):
    safe: int
    middling: int
    risky: int


class _Situation(NamedTuple):
    drink: bool
    bus: Bus | None
    lives: int


class _Tally(NamedTuple):
    """Indexed by the three counts of `_Feet`, and the cup."""

    visits: Array
    gains: Array  # what going on adds to the mean: further by choice, and brains


class _Entry(NamedTuple):
    stop_at: float
    by_bus: bool
    occurs: bool


_Rows = dict[_Feet, list[_Entry]]  # an entry for each cup


def _tallies(rules: RuleSet) -> dict[_Situation, _Tally]:
    turn, known, shape = turn_of(rules), facts(rules), (HAND + 1, HAND + 1, HAND + 1, len(CUPS))
    tallies: dict[_Situation, _Tally] = {}
    with task("Weighing the positions", turn.size) as advance:
        for found in stakes_of(rules, visits_of(Rule(rules, BY_BUS if rules.bus else ON_FOOT), BRAINS), RARE):
            stage, view = found.stage, view_of(turn, found.stage)
            held, safe, risky, cup = (
                known[fact](view)[found.states, 0] for fact in ("feet", "safe_feet", "risky_feet", "cup_balance")
            )
            cells = (safe, held - safe - risky, risky, np.searchsorted([high for _, high in CUPS], cup))
            situation = _Situation(stage.item is Face.DRINK, stage.bus, min(known["lives"](view), rules.shotguns))
            visits, gains = tallies.setdefault(situation, _Tally(np.zeros(shape), np.zeros((*shape, BUS + 1, BRAINS))))
            np.add.at(visits.ravel(), np.ravel_multi_index(cells, shape), found.visits.astype(float))
            for action, premiums in enumerate(found.premiums):
                places = np.ravel_multi_index((*cells, action, found.brains), gains.shape)
                np.add.at(gains.ravel(), places, premiums * found.visits)
            advance(turn.sizes[stage])
    return tallies


def _rows(tally: _Tally) -> _Rows:
    """The worst feet first."""
    hands = map(_Feet._make, np.argwhere(tally.visits.any(axis=-1)).tolist())
    in_order = sorted(hands, key=lambda feet: (feet.safe - feet.risky, -sum(feet), feet.safe))
    return {feet: _entries(tally.visits[feet], tally.gains[feet]) for feet in in_order}


def _entries(visits: Array, gains: Array) -> list[_Entry]:
    """One row. Some counts of brains cannot go with some cups, so an entry that is free leans to the row's best."""
    worths = np.pad(gains.cumsum(axis=-1), [(0, 0), (0, 0), (1, 0)])
    merits = worths.max(axis=-1) + LEAN * worths[..., -1]
    by_bus = merits[:, BUS] > merits[:, ROLL]
    worth = np.where(by_bus[:, None], worths[:, BUS], worths[:, ROLL])
    whole_row = worth.sum(axis=0)
    best = whole_row.argmax() if whole_row[-1] < whole_row.max() else BRAINS  # stopping was never seen to pay
    lean = LEAN * np.outer(visits / visits.sum(), np.abs(np.arange(BRAINS + 1) - best))
    entries = rising((worth / visits.sum() - lean)[:, None])[:, 0].tolist()
    return [
        _Entry(max(entry, 1) if entry < GO_ON_FROM else inf, bool(bus), bool(met))
        for entry, bus, met in zip(entries, by_bus, visits, strict=True)
    ]


def full_sheet(rules: RuleSet) -> Sheet:
    expect(f"Making the full chart of {rules.label}", turn_of(rules).size / STATES_A_SECOND)
    tallies, grids, chart_rows = _tallies(rules), [], []
    for drink, bus in product((False, True), PLACES):
        situations = (_Situation(drink, bus, lives) for lives in range(rules.shotguns, 0, -1))
        found = {situation: _rows(tallies[situation]) for situation in situations if situation in tallies}
        grids += [_stop_grid(rules, situation, rows) for situation, rows in found.items()]
        if bus in (Bus.AVAILABLE, Bus.RIDING):
            grids += [_bus_grid(rules, situation, rows) for situation, rows in found.items()]
        chart_rows += [row for situation, rows in found.items() for row in _chart_rows(rules, situation, rows)]
    return Sheet(
        f"{words.game_title(rules)}: the full chart",
        _notes(rules),
        grids,
        Chart(rules, "full chart", chart_rows, safest_first=bool(rules.bus)),
        "full chart",
        across=min(rules.shotguns, 3),
    )


def _notes(rules: RuleSet) -> list[str]:
    safe, risky = words.colours(rules)
    notes = [
        'Find your shotguns, your feet and the cup. Stop when you have that many brains, or more. "go" means go on, '
        f"with anything up to {GO_ON_FROM - 1} brains. A blank cell hardly ever comes up.",
        f"In the cup, each {risky} die cancels a {safe} one: see what is left. {words.other_dice(rules)}".strip(),
        "Entries rise as the cup improves. They need not rise down a column: with fewer feet, the cup counts for more.",
    ]
    if rules.bus:
        notes.append("If you go on, the bus map says whether to take the bus or to roll without it.")
    if Face.HELMET in rules.items:
        notes.append("With the helmet, count one shotgun fewer.")
    return notes


def _stop_grid(rules: RuleSet, situation: _Situation, rows: _Rows) -> Grid:
    cells = {
        feet: [Cell("go" if stop_at == inf else f"{stop_at:g}", shade=shade_for(stop_at)) for stop_at, _, _ in entries]
        for feet, entries in rows.items()
    }
    return _grid(rules, "Stop at", situation, rows, cells)


def _bus_grid(rules: RuleSet, situation: _Situation, rows: _Rows) -> Grid:
    cells = {
        feet: [Cell("bus", shade=0.6) if entry.by_bus else Cell("roll") for entry in entries]
        for feet, entries in rows.items()
        if sum(feet) < HAND
    }
    return _grid(rules, "Bus map", situation, rows, cells)


def _grid(rules: RuleSet, what: str, situation: _Situation, rows: _Rows, cells: dict[_Feet, list[Cell]]) -> Grid:
    safe, risky = words.colours(rules)
    where = [words.shotguns(rules, situation.lives).lower(), PLACES[situation.bus], "drink" if situation.drink else ""]
    heads = [
        [Cell("the cup"), Cell("more"), Cell(""), Cell(f"more {safe}, by", len(CUPS) - 2)],
        [
            Cell("your feet"),
            Cell(risky),
            Cell("even"),
            *(Cell(f"{low}{'+' if high == inf else ''}") for low, high in CUPS[2:]),
        ],
    ]
    shown = [
        [
            _feet_label(rules, feet),
            *(cell if entry.occurs else Cell("") for cell, entry in zip(row, rows[feet], strict=True)),
        ]
        for feet, row in cells.items()
    ]
    return Grid(f"{what}: {', '.join(filter(None, where))}", heads, shown)


def _feet_label(rules: RuleSet, feet: _Feet) -> Cell:
    held = [(dice_leaning(rules, way)[0], count) for way, count in zip(LEANINGS, feet, strict=True) if count]
    dice = tuple(name for name, count in held for _ in range(count))
    return Cell(", ".join(f"{count} {name}" for name, count in held) or "none", dice=dice)


def _chart_rows(rules: RuleSet, situation: _Situation, rows: _Rows) -> list[Row]:
    drink, bus, lives = situation
    seen = {"drink": drink} if Face.DRINK in rules.items else {}
    seen |= {"available": bus is Bus.AVAILABLE, "riding": bus is Bus.RIDING} if bus else {}
    when: dict[str, Range] = {"lives": (lives, lives if lives < rules.shotguns else inf)}
    when |= {fact: (int(holds), int(holds)) for fact, holds in seen.items()}
    found = []
    for feet, entries in rows.items():
        counts = {"feet": sum(feet), "safe_feet": feet.safe, "risky_feet": feet.risky}
        holding = when | {fact: (count, count) for fact, count in counts.items()}
        found += [
            Row(holding | {"cup_balance": cup}, one.stop_at, one.by_bus) for cup, one in zip(CUPS, entries, strict=True)
        ]
    return found
