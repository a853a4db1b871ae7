"""Proving a solution: bounds from the checker, and exact arithmetic wherever they overlap.

What is checked is just what questions read, from the cache or from the package.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

import numpy as np

from zdice.errors import ProofError
from zdice.numeric.arrays import Array, examples_of, kinds_of
from zdice.progress import expect, task
from zdice.rules import moves
from zdice.rules.chance import outcomes
from zdice.rules.position import Action, Position, start
from zdice.rules.ruleset import RuleSet
from zdice.shown import Shown
from zdice.turn.brains import FIRST_VOLUME, Solution, solve
from zdice.turn.checker import Refuted, check
from zdice.turn.edges import count_edges
from zdice.turn.rational import ExactFlow
from zdice.turn.states import NOWHERE

STATES_A_SECOND = 50_000  # roughly, on two cores
ROUNDING_UP = 1.05  # so that a bound shown to two digits is still a bound


@dataclass(frozen=True)
class Proof(Shown):
    """The turn is worth between `lower` and `upper`, and no value's bounds are further apart than `width`.

    A decision is a state and a brain count; all the counts from which a state stops for good are one decision. Each is
    `proved` or one of the `ties`. A proof that cannot settle one fails, so `undecided` is always 0.
    """

    lower: Fraction
    upper: Fraction
    width: Fraction
    proved: int
    ties: int
    undecided: int
    rules: RuleSet = field(repr=False)
    _solution: Solution = field(repr=False)

    def lines(self) -> list[str]:
        return [
            f"Proved to lie between {self.lower} and {self.upper}.",
            f"No value's bounds are further apart than {float(self.width) * ROUNDING_UP:.1e}.",
            f"Decisions: {self.proved:,} proved, {self.ties:,} exact ties, {self.undecided:,} undecided.",
        ]

    def bounds(self, position: Position, action: Action) -> tuple[Fraction, Fraction]:
        """Proved bounds on the brains expected from a legal action."""
        return _bounds(self._solution, self.width / 2, position, action)


def _bounds(solution: Solution, error: Fraction, position: Position, action: Action) -> tuple[Fraction, Fraction]:
    ready = None if action is Action.STOP else moves.prepare(position, action)
    if ready is None:
        return Fraction(position.brains), Fraction(position.brains)
    if premium := solution.gains_by(position, action):
        worth = ready.brains + Fraction(premium)
    else:  # one roll ahead, in exact arithmetic
        worth = Fraction()
        for played, chance in outcomes(ready):
            premiums = (solution.gains_by(onward, going_on) for onward in played.onward for going_on in Action)
            worth += chance * (played.score + Fraction(max(premiums, default=0)))
    return worth - error, worth + error


def prove(rules: RuleSet | str = "base") -> Proof:
    """Prove bounds on every value of a rule set, and that the action advised in every position is optimal.

    Raises InputError if the solution is wrong.

    >>> import zdice
    >>> proof = zdice.prove("base")
    >>> proof.lower < zdice.exact_value("base") < proof.upper, proof.ties
    (True, 138)
    """
    return proof_of(solve(rules))


@lru_cache(maxsize=1)
def proof_of(solution: Solution) -> Proof:
    rules, turn = solution.rules, solution.turn
    expect(f"Proving {rules.label}", turn.size / STATES_A_SECOND)
    try:
        error, decisions, close = check(solution)
        _check_size(solution)
        ties, wrong = settle_close_calls(solution, close)
        if wrong:
            raise Refuted(f"exact arithmetic finds a better action at {wrong:,} of its decisions")
    except Refuted as failure:
        raise ProofError(f"the solution of {rules.label} could not be proved: {failure}") from None
    lower, upper = _bounds(solution, error, start(rules), Action.ROLL)
    return Proof(lower, upper, 2 * error, decisions - ties, ties, 0, rules, solution)


def _check_size(solution: Solution) -> None:
    stages, pages = solution.turn.stages, [page for page in solution.every_page() if page.brains.start < FIRST_VOLUME]
    values = sum(np.count_nonzero(page.matrix("rolling", stage)) for page in pages for stage in stages)
    edges = sum(count_edges(solution.turn, stage) for stage in stages)
    if (solution.size["edges"], solution.size["values"]) != (edges, values):
        raise Refuted("its counts of edges and values are wrong")


def best_play(solution: Solution, listed: int = 0) -> ExactFlow:
    tail = max(solution.every_page()[-1].brains.stop, listed)
    return ExactFlow(solution.turn, [solution.policy(tail + 1)], tail, listed)


def settle_close_calls(solution: Solution, close: Array) -> tuple[int, int]:
    """Compare each close rival with the choice exactly. Count the decisions that are tied, and that are refuted."""
    taken, rival = (_rolls_after(solution, close, close[column]) for column in ("choice", "rival"))
    pair = kinds_of([*taken, *rival, close["brains"]])
    examples, flow = examples_of(pair), best_play(solution)
    leads = np.zeros(len(examples), int)
    differing = np.flatnonzero((taken != rival).any(axis=0)[examples])
    with task("Settling ties exactly", len(differing)) as advance:
        for place, call in zip(differing, examples[differing], strict=True):
            # Following both at once, with opposite signs, cancels all the play that they share.
            brains, signed = int(close["brains"][call]), ((*taken[:, call].tolist(), 1), (*rival[:, call].tolist(), -1))
            masses = {(solution.turn.stages[n], state, brains): sign for n, state, sign in signed if state != NOWHERE}
            lead = flow.run(masses).mean - brains * sum(masses.values())
            leads[place] = (lead > 0) - (lead < 0)
            advance(1)
    decision = kinds_of([close["stage"], close["state"], close["brains"]])
    least = np.ones(decision.max(initial=-1) + 1, int)
    np.minimum.at(least, decision, leads[pair])
    return int((least == 0).sum()), int((least < 0).sum())


def _rolls_after(solution: Solution, close: Array, choices: Array) -> Array:
    """For each call, the stage and the state whose roll a choice leads to; NOWHERE for a stop."""
    turn, found = solution.turn, np.full((2, len(close)), NOWHERE)
    for number in np.unique(close["stage"]).tolist():
        here = np.flatnonzero(close["stage"] == number)
        for choice, then, leads_to in turn.options(turn.stages[number]):
            calls = here[choices[here] == choice]
            found[0, calls], found[1, calls] = turn.stage_number[then], leads_to[close["state"][calls]]
    return found
