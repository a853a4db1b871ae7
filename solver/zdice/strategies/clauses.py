"""Strategies made of two tests, when to stop and when to take the bus: the common ground of rules and charts."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from zdice.mdp.graph import SHIFT, Array
from zdice.mdp.policy import STOP, Policy, starts
from zdice.rules import moves
from zdice.rules.chance import bust_chance
from zdice.rules.position import Action, Bus, Lot, Position
from zdice.rules.standing import Standing
from zdice.strategies.base import Strategy, legal_form
from zdice.strategies.facts import GAME_FACTS, View, facts
from zdice.turn.builder import BUS, ROLL, Process, process_of
from zdice.turn.numbering import Stage

Look = Callable[[str], Any]  # a fact's value, by name

MOST_ROLLS = 1000


class Clauses(Strategy):
    used: frozenset[str]  # the facts that it looks at

    @abstractmethod
    def wishes(self, look: Look) -> list[tuple[Any, Any]]:
        """For each way that its coins can fall: whether to stop, and whether to take the bus."""

    @abstractmethod
    def settles(self, fact: str) -> int | None:
        """A value of `brains` or `rolls` from which more makes no difference, if one can be found."""

    def _uses(self, used: frozenset[str]) -> None:
        self.used, self.uses_scores, self.uses_rolls = used, not used.isdisjoint(GAME_FACTS), "rolls" in used

    def _wishes_at(self, view: View) -> list[tuple[Any, Any]]:
        known = facts(self.rules)
        return self.wishes({name: known[name](view) for name in self.used}.__getitem__)

    def situation(self, standing: Standing) -> Hashable:
        view = View(self.rules, (), 0, 0, None, None, float, 0, standing)
        return tuple([fact(view) for name, fact in GAME_FACTS.items() if name in self.used])

    def chances(self, position: Position, rolls: int = 1, standing: Standing | None = None) -> dict[Action, float]:
        def bust() -> float:
            ready = moves.prepare(position, Action.ROLL) or moves.prepare(position, Action.BUS)
            return float(bust_chance(ready)) if ready else 1.0

        view = View(self.rules, position.lots, position.brains, *position[3:], bust, rolls, standing)
        legal, chances = moves.legal_actions(position), defaultdict[Action, Fraction](Fraction)
        for (stop, bus), chance in zip(self._wishes_at(view), self.coins, strict=True):
            chances[legal_form(Action.STOP if stop else Action.BUS if bus else Action.ROLL, legal)] += chance
        return {action: float(chance) for action, chance in chances.items() if chance}

    def policies(
        self, below: int, standing: Standing | None = None, at_least: int = 0
    ) -> tuple[Iterator[Policy] | None, Policy]:
        lasting = min(self.settles("rolls") or MOST_ROLLS, MOST_ROLLS) if self.uses_rolls else 1
        opening = (self._policy(below, rolls, standing, 0) for rolls in range(1, lasting))
        return opening if lasting > 1 else None, self._policy(below, lasting, standing, at_least)

    def _policy(self, below: int, rolls: int, standing: Standing | None, at_least: int) -> Policy:
        process = process_of(self.rules)
        numbering, floors = process.numbering, process.graph.decisions.floor

        def grid(stage: Stage) -> Array:
            """The choice, by coins, table and brains. The last column stands for all further brains."""
            lots, roll, bus, bust = _stage_arrays(process, stage)
            view = View(self.rules, lots, np.arange(columns), *stage[1:], lambda: bust, rolls, standing)
            on_foot, on_bus = np.where(roll != STOP, roll, bus), np.where(bus != STOP, bus, roll)
            choices = [np.where(stop, STOP, np.where(ride, on_bus, on_foot)) for stop, ride in self._wishes_at(view)]
            return np.array([np.broadcast_to(choice, (numbering.sizes[stage], columns)) for choice in choices])

        settled = self.settles("brains")
        columns = below if settled is None else min(settled + 1, below)
        grids = {numbering.first[stage]: grid(stage) for stage in numbering.stages}
        for stage, shift in process.run_over_shift.items():
            gone, (left, option) = numbering.first[stage._replace(bus=Bus.GONE)], _first_losses(process, stage)
            grids[numbering.first[stage] + shift] = np.where(grids[gone][:, left - gone] == STOP, STOP, option[:, None])
        return _listed(grids, floors, below, at_least, np.array(self.coins, float))


def _listed(grids: dict[int, Array], floors: Array, below: int, at_least: int, chance: Array) -> Policy:
    """Grids of choices, each by its first decision, as rows that run from a decision's floor to its last going on."""
    widths = np.zeros(len(floors), np.int64)
    for first, choices in grids.items():
        span, goes = slice(first, first + choices.shape[1]), (choices != STOP).any(axis=0)
        end = np.where(goes[:, -1], below, (goes.shape[1] - goes[:, ::-1].argmax(axis=1)) * goes.any(axis=1))
        widths[span] = np.maximum(np.maximum(end, at_least) - floors[span], 0)
    start = starts(widths)
    choice = np.empty((len(chance), start[-1]), np.uint8)
    for first, choices in grids.items():
        span = slice(first, first + choices.shape[1])
        rows = slice(start[span.start], start[span.stop])
        if choices.shape[2] == 1:  # brains make no difference
            choice[:, rows] = choices[:, :, 0].repeat(widths[span], axis=1)
            continue
        floor, end = floors[span, None], (floors[span] + widths[span]).astype(np.int16)[:, None]
        brains = np.arange(end.max(), dtype=np.int16)
        listed = (brains >= floor) & (brains < end)
        choice[:, rows] = [grid.take(brains, axis=1, mode="clip")[listed] for grid in choices]
    return Policy(start, choice, chance)


def _option(process: Process, first: int, size: int, label: Array | int) -> Array:
    """For `size` decisions from `first`: the place among its options of the one with this label, or STOP."""
    bounds = process.graph.decisions.first[first : first + size + 1].astype(np.int64)
    found = np.full(size, STOP, np.uint8)
    for place in range(int(np.diff(bounds).max())):
        found[(bounds[:-1] + place < bounds[1:]) & (process.label.take(bounds[:-1] + place, mode="clip") == label)] = (
            place
        )
    return found


def stage_lots(process: Process, stage: Stage) -> list[Lot]:
    """The stage's lots, with a column of all its tables in each field that a fact looks at."""
    tables = process.catalogue.tables(stage)
    fields = zip(*(tables.each(field) for field in Lot._fields[:4]), strict=True)
    return [Lot(*(column[:, None] for column in lot)) for lot in fields]


def _stage_arrays(process: Process, stage: Stage) -> tuple[list[Lot], Array, Array, Array]:
    if (found := process.memo.get(stage)) is None:
        first, size, decisions = process.numbering.first[stage], process.numbering.sizes[stage], process.graph.decisions
        roll, bus = _option(process, first, size, ROLL), _option(process, first, size, BUS)
        risk = process.graph.risk.take(decisions.link.take(decisions.first[first : first + size], mode="clip") >> SHIFT)
        bust = np.where((roll == STOP) & (bus == STOP), 1.0, risk)
        found = stage_lots(process, stage), roll[:, None], bus[:, None], bust[:, None]
        if process.numbering.count < 300_000:  # a match asks for hundreds of policies
            process.memo[stage] = found
    return found


def _first_losses(process: Process, stage: Stage) -> tuple[Array, Array]:
    """For each table of a stage on the bus: the table left by the first brain it can give up, and that option."""
    size = process.numbering.sizes[stage]
    left, labels = np.zeros(size, np.int64), np.zeros(size, np.uint8)
    for label, (_, rows, tables) in reversed(list(enumerate(process.catalogue.tables(stage).run_over()))):
        left[rows], labels[rows] = tables.locate()[0], label
    return left, _option(process, process.numbering.first[stage] + process.run_over_shift[stage], size, labels)
