"""The full chart: when to stop, by shotguns, feet and cup, and when to take the bus."""

from collections.abc import Iterator
from itertools import groupby
from math import inf
from typing import NamedTuple

import numpy as np

from zdice.charts.labels import dice_leaning, how_to_count, range_label, shade_for
from zdice.charts.sheet import Cell, Grid, Sheet
from zdice.mdp.arrays import ranges
from zdice.mdp.graph import Array
from zdice.mdp.policy import Policy
from zdice.phrases import plural
from zdice.rules.dice import Face
from zdice.rules.position import Bus
from zdice.rules.ruleset import RuleSet
from zdice.strategies.chart_csv import Chart, Row
from zdice.strategies.facts import View, facts
from zdice.strategies.in_bulk import stage_lots
from zdice.turn.brains import solve
from zdice.turn.builder import graph_of
from zdice.turn.numbering import BUS, Stage

LEANINGS = (1, 0, -1)  # safe dice, middling ones and risky ones


class _Feet(NamedTuple):
    held: int
    safe: int
    risky: int


class _States(NamedTuple):
    """Some states, and what best play does in each."""

    feet: Array  # a row for each, as in `_Feet`
    cup: Array  # its balance
    stop_at: Array
    lanes: Array  # in which play goes on
    bus_lanes: Array  # those of them in which it takes the bus

    def only(self, kept: Array) -> "_States":
        return _States(*(column[kept] for column in self))

    @property
    def going(self) -> Array:
        """The stopping points of those that ever go on."""
        points: Array = self.stop_at[self.lanes > 0]
        return points

    @property
    def bus_share(self) -> float:
        return float(self.bus_lanes.sum() / max(self.lanes.sum(), 1))


class _Situation(NamedTuple):
    shotguns: int
    item: Face | None
    bus: Bus | None
    states: _States


def _situations(rules: RuleSet) -> Iterator[_Situation]:
    solution, stages = solve(rules), graph_of(rules).numbering.stages
    policy = solution.policy()
    in_order = sorted(stages, key=lambda stage: (str(stage.bus), bool(stage.item), str(stage.item), stage.shotguns))
    for (shotguns, item, bus), alike in groupby(in_order, lambda stage: stage.in_view):
        parts = [_states_of(rules, stage, policy, solution.widest) for stage in alike]
        yield _Situation(shotguns, item, bus, _States(*map(np.concatenate, zip(*parts, strict=True))))


def _states_of(rules: RuleSet, stage: Stage, policy: Policy, widest: int) -> _States:
    graph, known = graph_of(rules), facts(rules)
    nodes, view = graph.stage_for[stage], View(rules, stage_lots(graph, stage), 0, *stage.in_view, float, 0, None)
    feet = np.hstack([known[fact](view) for fact in ("feet", "safe_feet", "risky_feet")])
    length = policy.length[0, nodes.nodes]
    runs, owner = ranges(policy.first[0, nodes.nodes], length), np.repeat(np.arange(nodes.size), length)
    ends = np.minimum(policy.runs.end[runs], widest + 1).astype(int)
    run_lanes = ends - np.where(np.diff(owner, prepend=-1), 0, np.roll(ends, 1))
    lanes, bus_lanes = (
        np.bincount(owner, run_lanes * kept, nodes.size) for kept in (1, policy.runs.label[runs] == BUS)
    )
    stop_at = np.where(lanes > widest, inf, graph.floor[nodes.nodes] + lanes)
    return _States(feet, known["cup_balance"](view)[:, 0], stop_at, lanes, bus_lanes)


def full_sheet(rules: RuleSet) -> Sheet:
    grids, maps, chart_rows = [], [], []
    for situation in _situations(rules):
        shotguns, item, bus, states = situation
        title = ", ".join(filter(None, [plural(shotguns, "shotgun"), item, bus and f"bus {bus}"]))
        cups = range(int(states.cup.min()), int(states.cup.max()) + 1)
        heads = [[Cell(""), Cell("cup", len(cups))], [Cell("feet"), *(Cell(range_label((cup, cup))) for cup in cups)]]
        stops, rides = [], []
        for feet in sorted(
            {_Feet(*row) for row in np.unique(states.feet, axis=0).tolist()},
            key=lambda f: (f.risky - f.safe, -f.held, f.safe),
        ):
            holding = states.only((states.feet == feet).all(axis=1))
            cells = [holding.only(holding.cup == cup) for cup in cups]
            stops.append([Cell(_feet_label(rules, feet)), *(_stop_cell(cell.stop_at, cell.going) for cell in cells)])
            rides.append([Cell(_feet_label(rules, feet)), *(_bus_cell(cell, bus) for cell in cells)])
            chart_rows += [
                _chart_row(situation, feet, cup, cell) for cup, cell in zip(cups, cells, strict=True) if len(cell.going)
            ]
        grids.append(Grid(f"Stop at: {title}", heads, stops))
        if bus in (Bus.AVAILABLE, Bus.RIDING):
            maps.append(Grid(f"Bus map: {title}", heads, rides))
    notes = [
        "Stop when you hold this many brains or more. A blank cell cannot occur.",
        "A range, such as 5-8, means that the positions in that cell disagree.",
        f"To score the cup, {how_to_count(rules)}.",
    ]
    for first, *rest in filter(None, (dice_leaning(rules, way) for way in LEANINGS)):
        if rest:
            notes.append(f"Among the feet, {' and '.join(rest)} count as {first}.")
    if maps:
        notes.append("The bus map says how to go on, when going on; mixed means that its positions disagree.")
    chart, note = Chart(rules, "full chart", chart_rows), "full chart; where positions disagree, the middle one"
    return Sheet(f"{rules.title}: the full chart", notes, grids + maps, chart, note)


def _feet_label(rules: RuleSet, feet: _Feet) -> str:
    counts = zip(LEANINGS, (feet.safe, feet.held - feet.safe - feet.risky, feet.risky), strict=True)
    return ", ".join(f"{count} {dice_leaning(rules, way)[0]}" for way, count in counts if count) or "none"


def _bus_cell(states: _States, bus: Bus | None) -> Cell:
    if not len(states.going):
        return Cell("stop" if len(states.stop_at) else "")
    on_foot, by_bus = ("get off", "stay") if bus is Bus.RIDING else ("roll", "catch")
    return Cell({0.0: on_foot, 1.0: by_bus}.get(states.bus_share, "mixed"), shade=0.15 + 0.85 * states.bus_share)


def _chart_row(situation: _Situation, feet: _Feet, cup: int, states: _States) -> Row:
    when = {"shotguns": situation.shotguns, "item": [None, Face.HELMET, Face.DRINK].index(situation.item)}
    if situation.bus:
        when |= {"available": int(situation.bus is Bus.AVAILABLE), "riding": int(situation.bus is Bus.RIDING)}
    when |= {"feet": feet.held, "safe_feet": feet.safe, "risky_feet": feet.risky, "cup_balance": cup}
    text = _stop_cell(states.stop_at, states.going).text
    note = f"positions here stop at {text.replace('-', ' to ')}" if "-" in text else ""
    middle = float(np.sort(states.going)[len(states.going) // 2])
    return Row({fact: (value, value) for fact, value in when.items()}, middle, states.bus_share > 0.5, note)


def _stop_cell(stop_at: Array, going: Array) -> Cell:
    if not len(going):
        return Cell("stop" if len(stop_at) else "")
    low, high = ("never" if edge == inf else f"{edge:g}" for edge in (stop_at.min(), going.max()))
    return Cell(
        high if stop_at.min() >= going.max() else f"{low}-{high}",
        shade=shade_for(float(np.sort(going)[len(going) // 2])),
    )
