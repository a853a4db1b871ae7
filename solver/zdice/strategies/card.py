"""Pocket cards: small charts, found by search.

Each cell of a card covers many positions. How often optimal play meets each, times what going on gains or loses there,
says what any entry in that cell would be worth, so the best entry for every cell, and then the best way to cut the
cells, can be read off without playing. The winner is then played out to get its true mean, and on a small rule set,
improved entry by entry.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, pairwise, product
from math import inf
from typing import Any, NamedTuple

import numpy as np

from zdice.mdp.graph import Array
from zdice.progress import task
from zdice.rules.ruleset import HAND, RuleSet
from zdice.storage.cache import Cached, Contents
from zdice.strategies.base import Best
from zdice.strategies.chart_csv import ANY, Chart, Range, Row
from zdice.strategies.facts import View, facts
from zdice.strategies.in_bulk import stage_lots
from zdice.strategies.spread import spread
from zdice.strategies.stakes import stakes_of
from zdice.strategies.visits import visits_of
from zdice.turn.brains import solve
from zdice.turn.builder import graph_of

SIZES = {"small": (1, 1), "medium": (4, 1), "large": (4, 3)}  # columns for the feet, and for the cup
SPECIALS = ("", "drink", "at_risk")  # what can earn a row of its own
BUSES = ("", "available", "riding")
BRAINS = 24  # an entry this high is written as "never stop"; with three lives, one half as high
CUP = 6  # balances further from 0 are lumped together
WORTH_A_ROW = 3e-4  # brains a turn


class Entry(NamedTuple):
    stop_at: float
    bus: bool


class Line(NamedTuple):
    """A row of a card."""

    lives: int
    bus: str
    special: str
    entries: list[Entry]  # by feet, then cup


class Card(NamedTuple):
    size: str
    feet: list[Range]
    cup: list[Range]
    lines: list[Line]
    mean: float = 0.0

    def chart(self, rules: RuleSet) -> Chart:
        rows = []
        for line in sorted(self.lines, key=lambda line: (-line.lives, not line.bus, not line.special)):
            when: dict[str, Range] = {"lives": (line.lives, line.lives)}
            when |= {fact: (1, inf if fact == "at_risk" else 1) for fact in (line.bus, line.special) if fact}
            if len(set(line.entries)) == 1:
                rows.append(Row(when, line.entries[0].stop_at, line.entries[0].bus))
                continue
            for (feet, cup), entry in zip(product(self.feet, self.cup), line.entries, strict=True):
                more = {fact: edges for fact, edges in (("feet_balance", feet), ("cup_balance", cup)) if edges != ANY}
                rows.append(Row(when | more, entry.stop_at, entry.bus))
        return Chart(rules, "card" if self.size == "large" else f"{self.size} card", rows)


def _stakes(rules: RuleSet) -> Array:
    """What going on adds to the mean: by lives, bus, special, feet, cup, roll or bus, and brains."""
    graph, known, solution = graph_of(rules), facts(rules), solve(rules)
    visits = visits_of(Best(rules, "optimal", lambda standing: solution), BRAINS)
    stakes = np.zeros((rules.shotguns + 2, len(BUSES), len(SPECIALS), 2 * HAND + 1, 2 * CUP + 1, 2, BRAINS))
    for nodes in graph.stage_for.values():  # so that entries make sense where optimal play never comes
        visits.amount[visits.start[nodes.low] : visits.start[nodes.high] : 13] += 2e-11
    for stage, states, _, brains, met, premiums in stakes_of(rules, visits, 1e-11):
        view = View(rules, stage_lots(graph, stage), 0, *stage.in_view, float, 0, None)
        own = states - graph.stage_for[stage].low
        feet, cup, at_risk = (known[fact](view)[own, 0] for fact in ("feet_balance", "cup_balance", "at_risk"))
        special = np.where(known["drink"](view), 1, 2 * (at_risk > 0))
        here = stakes[known["lives"](view), BUSES.index(stage.bus) if stage.bus in BUSES else 0]
        for ride in (0, 1):
            cells: Any = (special, feet + HAND, np.clip(cup, -CUP, CUP) + CUP, ride, brains)
            np.add.at(here, cells, premiums[ride] * met)
    return stakes


def _cuts(reach: int, parts: int) -> Iterator[list[int]]:
    return ([0, *cut, 2 * reach + 1] for cut in combinations(range(1, 2 * reach + 1), parts - 1))


def _best_entries(stakes: Array) -> tuple[Array, Array]:
    """For each cell, its best worth and the entry that has it, as stop_at * 2 + bus."""
    worth = np.concatenate([np.zeros_like(stakes[..., :1]), stakes.cumsum(axis=-1)], axis=-1)
    worth[..., :-1][stakes == 0] = -inf  # stop where going on is seen to lose, not sooner
    flat = worth.swapaxes(-1, -2).reshape(*worth.shape[:-2], -1)
    return flat.max(axis=-1), flat.argmax(axis=-1)


def _search(rules: RuleSet, size: str, stakes: Array) -> Card:
    def cells(cut: tuple[list[int], list[int]]) -> Array:
        return np.add.reduceat(np.add.reduceat(stakes, cut[0][:-1], axis=3), cut[1][:-1], axis=4)

    cuts = product(_cuts(HAND, SIZES[size][0]), _cuts(CUP, SIZES[size][1]))
    cut = max(cuts, key=lambda cut: _best_entries(cells(cut).sum(axis=2))[0].sum())
    cut_stakes, lines = cells(cut), []
    for lives, bus in product(range(len(stakes) - 1, 0, -1), (1, 2, 0)):
        own = cut_stakes[lives, bus]
        if not own.any():
            continue
        together = _best_entries(own.sum(axis=0))[0].sum()
        gains = {
            special: _best_entries(np.array([own[special], own.sum(axis=0) - own[special]]))[0].sum() - together
            for special in (1, 2)
        }
        apart = [special for special, gain in gains.items() if gain > WORTH_A_ROW]
        for special, part in [(0, np.delete(own, apart, axis=0).sum(axis=0)), *((n, own[n]) for n in apart)]:
            lines.append(
                Line(lives, BUSES[bus], SPECIALS[special], _entries(part, BRAINS if lives < 3 else BRAINS // 2))
            )
    feet, cup = (
        [(low - reach if low else -inf, end - 1 - reach if end < edges[-1] else inf) for low, end in pairwise(edges)]
        for edges, reach in zip(cut, (HAND, CUP), strict=True)
    )
    if all(len(set(line.entries)) == 1 for line in lines):  # the dice are too alike for columns to help
        return Card(size, [ANY], [ANY], [line._replace(entries=line.entries[:1]) for line in lines])
    return Card(size, feet, cup, lines)


def _entries(stakes: Array, never_from: int) -> list[Entry]:
    """One entry for a whole line, or for all the cups of some feet, where finer ones would gain next to nothing."""
    worth, codes = _best_entries(stakes)
    by_feet, feet_codes = _best_entries(stakes.sum(axis=1))
    codes = np.where((worth.sum(axis=1) - by_feet < WORTH_A_ROW / 100)[:, None], feet_codes[:, None], codes)
    whole, code = _best_entries(stakes.sum(axis=(0, 1)))
    if worth.sum() - whole < WORTH_A_ROW:
        codes[:] = code
    codes = np.where(stakes.any(axis=(-1, -2)), codes, code)
    return [Entry(code // 2 if code // 2 < never_from else inf, bool(code % 2)) for code in codes.ravel().tolist()]


def _played(rules: RuleSet, card: Card) -> Card:
    return card._replace(mean=spread(card.chart(rules)).mean)


def _polished(rules: RuleSet, card: Card) -> Card:
    """Move any one entry by one brain, for as long as that raises the true mean."""
    for row, column, change in product(range(len(card.lines)), range(len(card.feet) * len(card.cup)), (-1, 1)):
        while 0 <= (entries := card.lines[row].entries)[column].stop_at + change < BRAINS:
            alike = len(set(entries)) == 1
            moved = entries[column]._replace(stop_at=entries[column].stop_at + change)
            line = card.lines[row]._replace(
                entries=[moved if alike or n == column else e for n, e in enumerate(entries)]
            )
            if alike and column:
                break
            other = _played(rules, card._replace(lines=[*card.lines[:row], line, *card.lines[row + 1 :]]))
            if other.mean < card.mean + WORTH_A_ROW / 100:
                break
            card = other
    return card


@lru_cache(maxsize=8)
def cards(rules: RuleSet) -> dict[str, Card]:
    """The card of each size, kept in the cache."""

    def compute() -> Contents:
        with task(f"Searching for cards for {rules.name}", len(SIZES) + 1) as advance:
            stakes, found = _stakes(rules), {}
            for size in SIZES:
                advance(1)
                card = _played(rules, _search(rules, size, stakes))
                found[size] = _polished(rules, card) if graph_of(rules).numbering.count < 30_000 else card
        return found, {}

    return {
        size: Card(
            size,
            [(low, high) for low, high in feet],
            [(low, high) for low, high in cup],
            [Line(lives, bus, special, [Entry(*entry) for entry in entries]) for lives, bus, special, entries in lines],
            mean,
        )
        for size, (_, feet, cup, lines, mean) in Cached(f"cards-{rules.fingerprint}", compute).facts.items()
    }
