"""Strategies made of two tests, when to stop and when to take the bus: the common ground of rules and charts."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any

from zdice.rules import moves
from zdice.rules.chance import bust_chance
from zdice.rules.position import Action, Position
from zdice.rules.standing import Standing
from zdice.strategies.base import Strategy, legal_form
from zdice.strategies.facts import GAME_FACTS, View, facts
from zdice.strategies.tabulate import policy_of
from zdice.turn import Policy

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

    def wishes_at(self, view: View) -> list[tuple[Any, Any]]:
        known = facts(self.rules)
        return self.wishes({name: known[name](view) for name in self.used}.__getitem__)

    def situation(self, standing: Standing) -> Hashable:
        view = View(self.rules, (), 0, 0, None, None, float, 0, standing)
        return tuple([fact(view) for name, fact in GAME_FACTS.items() if name in self.used])

    def chances(self, position: Position, rolls: int = 1, standing: Standing | None = None) -> dict[Action, float]:
        def bust() -> float:
            ready = moves.prepare(position, Action.ROLL) or moves.prepare(position, Action.BUS)
            return float(bust_chance(ready)) if ready else 1.0

        view = View(
            self.rules,
            position.lots,
            position.brains,
            position.shotguns,
            position.item,
            position.bus,
            bust,
            rolls,
            standing,
        )
        legal, chances = moves.legal_actions(position), defaultdict[Action, Fraction](Fraction)
        for (stop, bus), chance in zip(self.wishes_at(view), self.coins, strict=True):
            chances[legal_form(Action.STOP if stop else Action.BUS if bus else Action.ROLL, legal)] += chance
        return {action: float(chance) for action, chance in chances.items() if chance}

    def policies(self, below: int, standing: Standing | None = None) -> tuple[list[Policy], Policy]:
        settled = self.settles("brains")
        brains = below if settled is None else min(settled + 1, below)
        last = min(self.settles("rolls") or MOST_ROLLS, MOST_ROLLS) if self.uses_rolls else 1
        *opening, lasting = (policy_of(self, self.wishes_at, brains, below, n, standing) for n in range(1, last + 1))
        return opening, lasting
