"""Finding pocket cards. Those of the built-in rule sets are shipped in models/cards; any others are searched for.

Each cell of a card covers many positions. How often play meets each, times what going on gains or loses there, says
what any entry in that cell would be worth. So the best entries, the best way to cut the cells and the best use of the
bus can all be read off without playing. The play counted is optimal play, mixed with that of an ordinary player, so
that the card is sound for someone who has strayed. The winner is played out to get its true mean.
"""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, pairwise, product
from math import inf
from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.mdp.arrays import Array
from zdice.progress import expect, task
from zdice.reading.rule_files import models_folder
from zdice.rules.position import Bus
from zdice.rules.ruleset import HAND, RuleSet
from zdice.storage.cache import Cached
from zdice.strategies.base import Best, Strategy
from zdice.strategies.card import SIZES, Card, Line
from zdice.strategies.chart_csv import ANY, Range
from zdice.strategies.facts import View, facts
from zdice.strategies.in_bulk import stage_lots
from zdice.strategies.rule_of_thumb import Rule
from zdice.strategies.spread import spread
from zdice.strategies.stakes import stakes_of
from zdice.strategies.visits import visits_of
from zdice.turn.brains import solve
from zdice.turn.builder import graph_of
from zdice.turn.numbering import BUS, ROLL, numbering_of

ORDINARY = "stop when lives == 1 and coin; bus when coin(0.3)"
ORDINARY_SHARE = 0.15  # of the play counted: enough to fill the cells that optimal play never meets
BRAINS = 24  # positions with more are not counted
NEVER_FROM = {1: BRAINS, 2: BRAINS}  # by lives, an entry that is written as "never stop"; with more lives, half of it
CUP = 6  # balances further from 0 are lumped together
RARE = 1e-11  # visits a turn
STATES_A_SECOND = 150_000  # of a search, roughly

NO_BUS, AVAILABLE, RIDING = range(3)  # whether the bus can be taken
BUS_PLACES: dict[Bus | None, int] = {Bus.AVAILABLE: AVAILABLE, Bus.RIDING: RIDING}


class _Shape(NamedTuple):
    """All of a card but its entries. A cut lists where each range of balances begins, counted from the lowest."""

    feet_cut: tuple[int, ...]
    cup_cut: tuple[int, ...]
    catch_up_to: int
    stay_up_to: int


def _stakes(strategy: Strategy) -> Array:
    """What going on adds to the mean where a strategy goes: by lives, bus, feet, cup, roll or bus, and brains."""
    rules, graph, known = strategy.rules, graph_of(strategy.rules), facts(strategy.rules)
    stakes = np.zeros((rules.shotguns + 2, 3, 2 * HAND + 1, 2 * CUP + 1, 2, BRAINS))
    for stage, states, _, brains, visits, premiums in stakes_of(rules, visits_of(strategy, BRAINS), RARE):
        view = View(rules, stage_lots(graph, stage), 0, *stage.in_view, float, 0, None)
        own = states - graph.stage_for[stage].low
        held, feet, cup = (known[fact](view)[own, 0] for fact in ("feet", "feet_balance", "cup_balance"))
        bus = np.where(held < HAND, BUS_PLACES.get(stage.bus, NO_BUS), NO_BUS)
        for label in (ROLL, BUS):
            cells = (bus, feet + HAND, np.clip(cup, -CUP, CUP) + CUP, np.full_like(bus, label), brains)
            np.add.at(stakes[known["lives"](view)], cells, premiums[label] * visits)
    return stakes


def _worths(stakes: Array, shape: _Shape) -> tuple[Array, Array]:
    """What each cell is worth with each entry: by lives, feet, cup and entry on foot; and with one row, by bus."""
    by_bus = np.zeros((3, 2 * HAND + 1, 1, 1), bool)
    by_bus[AVAILABLE, : shape.catch_up_to + HAND + 1] = by_bus[RIDING, : shape.stay_up_to + HAND + 1] = True
    on_foot = np.add.reduceat(np.where(by_bus, 0, stakes[..., ROLL, :]).sum(axis=1), shape.feet_cut, axis=1)
    riding = np.where(by_bus, stakes[..., BUS, :], 0).sum(axis=(1, 2))[:, None]
    cells = (np.add.reduceat(part, shape.cup_cut, axis=2).cumsum(axis=-1) for part in (on_foot, riding))
    first, second = (np.pad(part, [(0, 0)] * 3 + [(1, 0)]) for part in cells)  # an entry of 0 is worth nothing
    return first, second


def _cuts(reach: int, parts: int) -> Iterator[tuple[int, ...]]:
    return ((0, *cut) for cut in combinations(range(1, 2 * reach + 1), parts - 1))


def _best_shape(stakes: Array, size: str) -> _Shape:
    """First the use of the bus, with cells as fine as they can be; then the cuts."""

    def worth(shape: _Shape) -> float:
        return float(sum(part.max(axis=-1).sum() for part in _worths(stakes, shape)))

    feet_parts, cup_parts = SIZES[size]
    finest, balances = tuple(range(2 * HAND + 1)) if feet_parts > 1 else (0,), range(HAND - 1, -HAND - 1, -1)
    shape = max((_Shape(finest, (0,), *bus) for bus in product(balances, repeat=2)), key=worth)
    cuts = product(_cuts(HAND, feet_parts), _cuts(CUP, cup_parts))
    return max((shape._replace(feet_cut=feet, cup_cut=cup) for feet, cup in cuts), key=worth)


def _rising(worth: Array) -> Array:
    """The best entries for a grid of cells, among those that never fall as the feet or the cup get better.

    Each row has a table with an axis for each of its cells: the most that it and the rows above it can be worth.
    """
    rows = np.indices((BRAINS + 1,) * worth.shape[1])
    falls = (np.diff(rows, axis=0) < 0).any(axis=0)
    tables, above = [], np.zeros(falls.shape)
    for cells in worth:
        # Brain counts that are never met in a cell are all worth the same, so lean to what suits its row as a whole.
        leaning = cells - RARE * np.abs(np.arange(BRAINS + 1) - cells.sum(axis=0).argmax())
        above = np.where(falls, -inf, above + sum(cell[entry] for cell, entry in zip(leaning, rows, strict=True)))
        tables.append(above)
        for axis in range(above.ndim):
            above = np.maximum.accumulate(above, axis)
    entries = [(BRAINS,) * worth.shape[1]]
    for table in reversed(tables):
        allowed = table[tuple(slice(most + 1) for most in entries[-1])]
        entries.append(tuple(map(int, np.unravel_index(allowed.argmax(), allowed.shape))))
    return np.array(entries[:0:-1])


def _ranges(cut: tuple[int, ...], reach: int) -> list[Range]:
    edges = [-inf, *(begin - reach for begin in cut[1:]), inf]
    return [(low, following - 1) for low, following in pairwise(edges)]


def _fitted(rules: RuleSet, size: str, stakes: Array) -> Card:
    shape, lines = _best_shape(stakes, size), []
    worths = _worths(stakes, shape)
    for lives in range(len(stakes) - 1, 0, -1):
        if stakes[lives].any():
            never = NEVER_FROM.get(lives, BRAINS // 2)
            grids = [_rising(worth[lives]) for worth in worths]
            if all(worth[lives].sum(axis=(0, 1)).argmax() >= never for worth in worths if worth[lives].any()):
                grids = [np.full_like(grid, never) for grid in grids]  # its few exceptions are not worth a row
            on_foot, (by_bus,) = ([[n if n < never else inf for n in row] for row in grid.tolist()] for grid in grids)
            lines.append(Line(lives, on_foot, by_bus if rules.bus else []))
    feet, cup = _ranges(shape.feet_cut, HAND), _ranges(shape.cup_cut, CUP)
    if all(len({entry for row in line.on_foot for entry in row}) == 1 for line in lines):  # the dice are too alike
        feet, cup, lines = [ANY], [ANY], [Line(one.lives, [one.on_foot[0][:1]], one.by_bus[:1]) for one in lines]
    return Card(size, feet, cup, lines, shape.catch_up_to, shape.stay_up_to)


def search(rules: RuleSet) -> list[Card]:
    """A card of each size."""
    label, found = f"Searching for cards for {rules.name}", []
    expect(label, numbering_of(rules).count / STATES_A_SECOND)
    with task(label, len(SIZES) + 3) as advance:
        solution, stakes = solve(rules), np.zeros(1)
        if not solution.value:
            raise InputError(f"the dice of {rules.name} can never score a brain, so there is nothing to chart")
        advance(1)
        optimal = Best(rules, "optimal", lambda standing: solution)
        for strategy, share in ((optimal, 1 - ORDINARY_SHARE), (Rule(rules, ORDINARY), ORDINARY_SHARE)):
            stakes = stakes + share * _stakes(strategy)
            advance(1)
        for size in SIZES:
            card = _fitted(rules, size, stakes)
            found.append(card._replace(mean=spread(card.chart(rules)).mean, optimal=solution.value))
            advance(1)
    return found


@lru_cache(maxsize=8)
def cards(rules: RuleSet) -> dict[str, Card]:
    """The card of each size: shipped, or searched for and kept in the cache."""
    shipped = (json.loads(path.read_text("utf-8")) for path in (models_folder() / "cards").glob("*.json"))
    found = next((one for one in shipped if one["fingerprint"] == rules.fingerprint), None)
    found = found or Cached(f"cards-{rules.fingerprint}", lambda: ({"cards": search(rules)}, {})).facts
    return {card.size: card for card in map(Card.from_json, found["cards"])}
