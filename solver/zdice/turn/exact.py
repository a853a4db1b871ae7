"""Exact values: the proved policy, followed in rational arithmetic."""

from fractions import Fraction
from functools import lru_cache

from zdice.errors import InputError, ProofError
from zdice.progress import expect, task
from zdice.reading.rule_files import load_rules
from zdice.rules import moves
from zdice.rules.position import Action, Position, start
from zdice.rules.ruleset import RuleSet
from zdice.storage.cache import Cached, Contents
from zdice.storage.source import TURN_CODE
from zdice.turn.brains import solve
from zdice.turn.proof import Proof, best_play, prove
from zdice.turn.rational import ExactFlow
from zdice.turn.stages import stage_of

MOST_EDGES, MOST_VALUES = 20_000_000, 20_000_000
EDGES_A_SECOND = 60_000  # very roughly
ROUNDING = 1e-9  # a fraction further than this from the floating-point value is not that value


def has_fractions(rules: RuleSet) -> bool:
    """Whether exact arithmetic on this rule set ends in minutes rather than days."""
    solution = solve(rules)
    if solution.size["edges"] > MOST_EDGES:
        return False
    solution.every_page()
    return bool(sum(volume["index"]["values"] for volume in solution.volumes) <= MOST_VALUES)


@lru_cache(maxsize=1)
def proved_flow(rules: RuleSet, listed: int = 0) -> ExactFlow:
    if not has_fractions(rules):
        raise InputError(f"the fractions of {rules.label} are out of reach; prove() gives bounds in their place")
    solution = solve(rules)
    expect(f"Working out fractions for {rules.label}", solution.size["edges"] / EDGES_A_SECOND)
    prove(rules)  # it raises an error unless the policy is optimal
    return best_play(solution, listed)


def exact_worth(position: Position, action: Action) -> Fraction:
    """The brains expected from a legal action."""
    ready = None if action is Action.STOP else moves.prepare(position, action)
    if ready is None:
        return Fraction(position.brains)
    flow, state = proved_flow(position.rules), solve(position.rules).turn.locate(ready)
    with task("Working out the fraction", None) as advance:
        return flow.run({(stage_of(ready), state, ready.brains): 1}, lambda: advance(1)).mean


def exact_value(rules: RuleSet | str = "base", *, fresh: bool = False) -> Fraction:
    """The brains that a turn scores on average with best play, exactly.

    >>> import zdice
    >>> len(str(zdice.exact_value("base").denominator))
    481
    """
    rules = load_rules(rules)
    cached = _cached(rules)
    if fresh or abs(_value_in(cached) - solve(rules).value) > ROUNDING:
        cached.make()
    return _value_in(cached)


def check_fraction(proof: Proof) -> None:
    """Raise an error if the cache has a fraction for the turn that lies outside the proved bounds."""
    cached = _cached(proof.rules)
    if cached.is_kept() and not proof.lower <= _value_in(cached) <= proof.upper:
        raise ProofError(
            f"the solution of {proof.rules.label} could not be proved: its fraction lies outside its bounds"
        )


def _cached(rules: RuleSet) -> Cached:
    def compute() -> Contents:
        value = exact_worth(start(rules), Action.ROLL)
        yield "value", [hex(value.numerator), hex(value.denominator)]

    return Cached(f"exact-{rules.fingerprint}", TURN_CODE, compute)


def _value_in(cached: Cached) -> Fraction:
    return Fraction(*(int(part, 16) for part in cached["value"]))
