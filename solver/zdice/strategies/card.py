"""A pocket card: a chart small enough to carry."""

from itertools import product
from math import inf
from typing import Any, NamedTuple

from zdice.rules.ruleset import RuleSet
from zdice.strategies.chart_csv import ANY, Chart, Range, Row

SIZES = {"small": (1, 1), "medium": (4, 1), "large": (4, 3)}  # how many ranges of the feet, and of the cup


class Line(NamedTuple):
    """With so many lives left: the brains at which to stop, or infinity for never."""

    lives: int
    on_foot: list[list[float]]  # by feet and cup, for a roll of three dice
    by_bus: list[float]  # by cup; empty in a set without the bus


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

    def chart(self, rules: RuleSet) -> Chart:
        rows: list[Row] = []
        for line in self.lines:
            lives: dict[str, Range] = {"lives": (line.lives, line.lives)}
            for when in self._taking_the_bus() if rules.bus else ():
                cells = zip(self.cup, line.by_bus, strict=True)
                rows += _rows(lives | when, [({"cup_balance": cup}, stop_at) for cup, stop_at in cells], bus=True)
            places = [{"feet_balance": feet, "cup_balance": cup} for feet, cup in product(self.feet, self.cup)]
            rows += _rows(lives, list(zip(places, (n for row in line.on_foot for n in row), strict=True)), bus=False)
        name = "card" if self.size == "large" else f"card-{self.size}"
        return Chart(rules, name, rows, safest_first=bool(rules.bus))

    def _taking_the_bus(self) -> list[dict[str, Range]]:
        return [
            {"available": (1, 1), "feet": (-inf, 2), "feet_balance": (-inf, self.catch_up_to)},
            {"riding": (1, 1), "feet_balance": (-inf, self.stay_up_to)},
        ]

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
