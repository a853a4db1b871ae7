"""A pocket card: a chart small enough to carry."""

from itertools import product
from math import inf
from typing import Any, NamedTuple

from zdice.rules.ruleset import HAND, RuleSet
from zdice.strategies.chart_csv import ANY, Chart, Range, Row

SIZES = {"small": (1, 1), "medium": (4, 1), "large": (4, 3)}  # how many ranges of the feet, and of the cup


class Line(NamedTuple):
    """With so many lives left: the brains at which to stop, or infinity for never."""

    lives: int
    on_foot: list[list[float]]  # by feet and cup, for any other roll
    by_bus: list[float]  # by cup, for a roll with the bus and even feet, or none; empty in a set without the bus


class Card(NamedTuple):
    """The feet and the cup are judged by their balance: safe dice less risky ones."""

    size: str
    feet: list[Range]
    cup: list[Range]
    lines: list[Line]  # the most lives first
    catch_up_to: int  # the highest balance of feet with which to catch the bus
    stay_up_to: int  # and with which to stay on it
    mean: float = 0.0  # brains a turn
    optimal: float = 0.0  # the same with best play
    worst: float = 0.0  # the most brains that it gives away in one of ordinary play's usual positions

    def chart(self, rules: RuleSet) -> Chart:
        rows: list[Row] = []
        for line in self.lines:
            lives: dict[str, Range] = {"lives": (line.lives, line.lives)}
            if rules.bus:
                rows += self._bus_rows(line)
            rows += _rows(lives, self._cells(self.feet, line.on_foot), bus=False)
        name = "card" if self.size == "large" else f"card-{self.size}"
        return Chart(rules, name, rows, safest_first=bool(rules.bus))

    def _bus_rows(self, line: Line) -> list[Row]:
        """Whoever stays on the bus discards their feet, and whoever catches it keeps them."""
        lives: dict[str, Range] = {"lives": (line.lives, line.lives)}
        staying = lives | {"riding": (1, 1), "feet_balance": (-inf, self.stay_up_to)}
        rows = _rows(staying, self._cells([ANY], [line.by_bus]), bus=True)
        for (low, high), entries in zip(self.feet, line.on_foot, strict=True):
            if low <= self.catch_up_to:
                feet = {
                    "available": (1, 1),
                    "feet": (-inf, HAND - 1),
                    "feet_balance": (low, min(high, self.catch_up_to)),
                }
                rows += _rows(
                    lives | feet, self._cells([ANY], [line.by_bus if low <= 0 <= high else entries]), bus=True
                )
        return rows

    def _cells(self, feet: list[Range], entries: list[list[float]]) -> list[tuple[dict[str, Range], float]]:
        places = [{"feet_balance": held, "cup_balance": cup} for held, cup in product(feet, self.cup)]
        return list(zip(places, (stop_at for row in entries for stop_at in row), strict=True))

    @classmethod
    def from_json(cls, fields: list[Any]) -> "Card":
        size, feet, cup, lines, *rest = fields
        feet, cup = ([(low, high) for low, high in ranges] for ranges in (feet, cup))
        return cls(size, feet, cup, [Line(*line) for line in lines], *rest)


def _rows(when: dict[str, Range], cells: list[tuple[dict[str, Range], float]], bus: bool) -> list[Row]:
    """A row for each cell, or just one if they all say the same."""
    if len({stop_at for _, stop_at in cells}) == 1:
        return [Row(when, cells[0][1], bus)]
    return [
        Row(when | {fact: edges for fact, edges in place.items() if edges != ANY}, stop_at, bus)
        for place, stop_at in cells
    ]
