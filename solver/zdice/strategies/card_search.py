"""Finding pocket cards. Those of the built-in rule sets are shipped in models/cards; any others are searched for.

Each cell of a card covers many positions. How often play meets each, times what going on gains or loses there, says
what any entry in that cell would be worth. So the best entries, the best way to cut the cells and the best use of the
bus can all be read off without playing. An entry that gives away too much in a usual position is ruled out, where
any other will do. The winner is played out to get its true mean.
"""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, pairwise, product
from math import inf
from typing import NamedTuple

import numpy as np

from zdice.numeric.arrays import Array
from zdice.progress import expect, task
from zdice.reading.rule_files import models_folder
from zdice.rules.chance import check_can_score
from zdice.rules.ruleset import HAND, RuleSet
from zdice.storage.cache import Cached
from zdice.storage.source import STRATEGY_CODE
from zdice.strategies.card import SIZES, Card, Line
from zdice.strategies.card_stakes import AVAILABLE, BRAINS, CUP, RARE, RIDING, CardStakes, card_stakes
from zdice.strategies.chart_csv import ANY, Range
from zdice.strategies.spread import spread
from zdice.turn import BUS, ROLL, STOP, solve, turn_of

CAPS = {"small": 2.5, "medium": 2.5, "large": 2.1}  # brains that a card may give away in a usual position
NEVER_FROM = {1: BRAINS, 2: BRAINS}  # by lives, an entry that is written as "never stop"; with more lives, half of it
STATES_A_SECOND = 150_000  # of a search, roughly


class _Shape(NamedTuple):
    """All of a card but its entries. A cut lists where each range of balances begins, counted from the lowest."""

    feet_cut: tuple[int, ...]
    cup_cut: tuple[int, ...]
    catch_up_to: int
    stay_up_to: int


def _by_row(by_action: Array, shape: _Shape, join: np.ufunc) -> Array:
    """Join the positions of each row, the bus's last: by going on or stopping, lives, row, cup and brains."""
    feet, by_bus = np.arange(-HAND, HAND + 1), np.zeros((RIDING + 1, 2 * HAND + 1), bool)
    by_bus[AVAILABLE], by_bus[RIDING] = feet <= shape.catch_up_to, feet <= shape.stay_up_to
    rows, in_bus_row = np.searchsorted(shape.feet_cut, feet + HAND, "right"), by_bus.copy()
    in_bus_row[AVAILABLE] &= rows == rows[HAND]
    going_on = np.where(by_bus[..., None, None], by_action[..., BUS, :], by_action[..., ROLL, :])
    both = np.array([going_on, by_action[..., STOP, :]])
    on_foot = join.reduceat(join.reduce(np.where(in_bus_row[..., None, None], 0, both), axis=2), shape.feet_cut, axis=2)
    riding = join.reduce(np.where(in_bus_row[..., None, None], both, 0), axis=(2, 3))
    return np.concatenate([on_foot, riding[:, :, None]], axis=2)


class _Rows:
    """What each entry would bring in the rows of a shape, before the cup is cut: by lives, row, cup and entry."""

    def __init__(self, stakes: CardStakes, shape: _Shape) -> None:
        (gains, _), (going_on, stopping) = (
            _by_row(stakes.gains, shape, np.add),
            _by_row(stakes.worst, shape, np.maximum),
        )
        before, after = ([(0, 0)] * 3 + [ends] for ends in ((1, 0), (0, 1)))
        self._gains = np.pad(gains.cumsum(axis=-1), before)  # an entry of 0 is worth nothing
        below, from_there = np.maximum.accumulate(going_on, -1), np.maximum.accumulate(stopping[..., ::-1], -1)
        self._worst = np.maximum(np.pad(below, before), np.pad(from_there[..., ::-1], after))

    def worths(self, cup_cut: tuple[int, ...], cap: float) -> Array:
        """What each cell is worth with each entry. A loss past the cap counts as if it were made in every turn."""
        excess = np.maximum(np.maximum.reduceat(self._worst, cup_cut, axis=2) - cap, 0)
        worths: Array = np.add.reduceat(self._gains, cup_cut, axis=2) - excess
        return worths

    def worth(self, cup_cut: tuple[int, ...] = (0,), cap: float = inf) -> float:
        return float(self.worths(cup_cut, cap).max(axis=-1).sum())


def _cuts(reach: int, parts: int) -> Iterator[tuple[int, ...]]:
    return ((0, *cut) for cut in combinations(range(1, 2 * reach + 1), parts - 1))


def _best_shape(rules: RuleSet, stakes: CardStakes, size: str) -> _Shape:
    """First the use of the bus, with cells as fine as they can be; then the cuts."""
    feet_parts, cup_parts = SIZES[size]
    finest, balances = tuple(range(2 * HAND + 1)) if feet_parts > 1 else (0,), range(HAND - 1, -HAND - 1, -1)
    shape = max(
        (_Shape(finest, (0,), *bus) for bus in product(balances, repeat=2)), key=lambda one: _Rows(stakes, one).worth()
    )
    # The bus row stands beside the row for even feet, so there must be one.
    needed = {HAND, HAND + 1} if rules.bus and feet_parts > 1 else set()
    worths = {}
    for feet_cut in filter(needed.issubset, _cuts(HAND, feet_parts)):
        rows = _Rows(stakes, shape._replace(feet_cut=feet_cut))
        for cup_cut in _cuts(CUP, cup_parts):
            worths[shape._replace(feet_cut=feet_cut, cup_cut=cup_cut)] = rows.worth(cup_cut, CAPS[size])
    return max(worths, key=worths.__getitem__)


def rising(worth: Array) -> Array:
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


def _fitted(rules: RuleSet, size: str, stakes: CardStakes) -> Card:
    shape, lines = _best_shape(rules, stakes, size), []
    worths = np.split(_Rows(stakes, shape).worths(shape.cup_cut, CAPS[size]), [-1], axis=1)  # on foot, and by bus
    for lives in range(len(stakes.gains) - 1, 0, -1):
        if stakes.gains[lives].any():
            never = NEVER_FROM.get(lives, BRAINS // 2)
            grids = [rising(worth[lives]) for worth in worths]
            if rules.bus and size == "small" and grids[1].item() < grids[0].item():
                # The bus is no riskier: it only seems so because those who get off it hold good feet.
                grids = [rising(worths[0][lives] + worths[1][lives])] * 2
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
    label, found = f"Searching for cards for {rules.label}", []
    expect(label, turn_of(rules).size / STATES_A_SECOND)
    check_can_score(rules, "there is nothing to chart")
    optimal, stakes = solve(rules).value, card_stakes(rules)
    with task(label, len(SIZES)) as advance:
        for size in SIZES:
            card = _fitted(rules, size, stakes)
            chart = card.chart(rules)
            found.append(card._replace(mean=spread(chart).mean, optimal=optimal, worst=stakes.worst_loss(chart)))
            advance(1)
    return found


@lru_cache(maxsize=8)
def cards(rules: RuleSet) -> dict[str, Card]:
    """The card of each size: shipped, or searched for and kept in the cache."""
    shipped = (json.loads(path.read_text("utf-8")) for path in (models_folder() / "cards").glob("*.json"))
    found = next((one for one in shipped if one["fingerprint"] == rules.fingerprint), None)
    found = found or Cached(f"cards-{rules.fingerprint}", STRATEGY_CODE, lambda: [("cards", search(rules))])
    return {card.size: card for card in map(Card.from_json, found["cards"])}
