"""Exact values: the proved policy, followed in rational arithmetic."""

from fractions import Fraction
from functools import lru_cache

from zdice.errors import InputError
from zdice.mdp.rational import ExactFlow
from zdice.progress import expect, task
from zdice.reading.rule_files import load_rules
from zdice.rules import moves
from zdice.rules.position import Action, Position, start
from zdice.rules.ruleset import RuleSet
from zdice.storage.cache import Cached, Contents
from zdice.turn.brains import solve
from zdice.turn.builder import graph_of
from zdice.turn.proof import prove

MOST_EDGES, MOST_VALUES = 20_000_000, 12_000_000
EDGES_A_SECOND = 60_000  # very roughly


def has_fractions(rules: RuleSet) -> bool:
    """Whether exact arithmetic on this rule set ends in minutes rather than days."""
    size = solve(rules).size
    return size["edges"] <= MOST_EDGES and size["values"] <= MOST_VALUES


@lru_cache(maxsize=1)
def proved_flow(rules: RuleSet, listed: int = 0) -> ExactFlow:
    if not has_fractions(rules):
        raise InputError(f"the fractions of {rules.name} are out of reach; prove() gives bounds in their place")
    solution = solve(rules)
    expect(f"Working out fractions for {rules.name}", solution.size["edges"] / EDGES_A_SECOND)
    prove(rules)  # it raises an error unless the policy is optimal
    return ExactFlow(graph_of(rules), [solution.policy()], max(solution.widest, listed), listed=listed)


def exact_worth(position: Position, action: Action) -> Fraction:
    """The brains expected from a legal action."""
    ready = None if action is Action.STOP else moves.prepare(position, action)
    if ready is None:
        return Fraction(position.brains)
    flow, solution = proved_flow(position.rules), solve(position.rules)
    step, lane = solution.numbering.locate(ready)
    with task("Working out the fraction", None) as advance:
        return flow.run({(step, lane): 1}, lambda lane: advance(1)).mean


def exact_value(rules: RuleSet | str = "base", *, fresh: bool = False) -> Fraction:
    """The brains that a turn scores on average with best play, exactly.

    >>> import zdice
    >>> len(str(zdice.exact_value("base").denominator))
    361
    """
    rules = load_rules(rules)

    def compute() -> Contents:
        value = exact_worth(start(rules), Action.ROLL)
        return {"value": [hex(value.numerator), hex(value.denominator)]}, {}

    cached = Cached(f"exact-{rules.fingerprint}", compute, fresh=fresh)
    return Fraction(*(int(part, 16) for part in cached.facts["value"]))
