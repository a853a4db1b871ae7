"""A strategy written as a rule."""

import operator
from fractions import Fraction
from functools import reduce
from itertools import product
from math import prod
from typing import Any

from zdice.rules.ruleset import MOST_DICE, RuleSet
from zdice.strategies.clauses import Clauses, Look
from zdice.strategies.facts import GAME_FACTS
from zdice.strategies.grammar import NEVER, Coin, Compare, ParsedRule, Test

_ROUNDING = 1e-11  # so that `bust >= 1/3` holds when the chance is exactly a third


class Rule(Clauses):
    def __init__(self, rules: RuleSet, text: str) -> None:
        parsed = ParsedRule(rules, text)
        self.rules, self.name, self._comparisons = rules, parsed.text, parsed.comparisons
        self._stop, self._bus = parsed.clauses.get("stop", NEVER), parsed.clauses.get("bus", NEVER)
        self._flips = list(product((True, False), repeat=len(parsed.coins)))
        self.coins = tuple(
            prod((p if heads else 1 - p for p, heads in zip(parsed.coins, flips, strict=True)), start=Fraction(1))
            for flips in self._flips
        )
        self._uses(frozenset(name for test in parsed.comparisons for name in _facts_in(test)))

    def wishes(self, look: Look) -> list[tuple[Any, Any]]:
        return [(_holds(self._stop, look, flips), _holds(self._bus, look, flips)) for flips in self._flips]

    def settles(self, fact: str) -> int | None:
        largest = {"shotguns": self.rules.shotguns, "bust": 1, "target": self.rules.target}
        bound = 0
        for difference, _ in self._comparing(fact):
            others = {names: by for names, by in difference.items() if names != (fact,)}
            if any(name in ("brains", "rolls", *GAME_FACTS) for names in others for name in names):
                return None
            reach = sum(abs(by) * prod(largest.get(name, MOST_DICE) for name in names) for names, by in others.items())
            bound = max(bound, int(reach / abs(difference[fact,])) + 1)
        return bound

    def _comparing(self, fact: str) -> list[Compare]:
        return [test for test in self._comparisons if fact in _facts_in(test)]


def _facts_in(test: Compare) -> set[str]:
    return {name for names in test.difference for name in names}


def _holds(test: Test, look: Look, flips: tuple[bool, ...]) -> Any:
    if isinstance(test, Coin):
        return flips[test.number]
    if isinstance(test, Compare):
        value = sum(prod(map(look, names), start=float(by)) for names, by in test.difference.items())
        match test.operator:
            case "==":
                return abs(value) <= _ROUNDING
            case "!=":
                return abs(value) > _ROUNDING
            case "<" | "<=":
                return value < (_ROUNDING if "=" in test.operator else -_ROUNDING)
        return value > (-_ROUNDING if "=" in test.operator else _ROUNDING)
    parts = (_holds(part, look, flips) for part in test.tests)
    if test.operator == "and":
        return reduce(operator.and_, parts, True)
    some = reduce(operator.or_, parts, False)
    return some ^ True if test.operator == "not" else some  # `not` would refuse an array
