"""Proving a solution: bounds from the checker, and exact arithmetic wherever they overlap."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

import numpy as np

from zdice.errors import InputError
from zdice.mdp.checker import FINE, NEVER, Checked, Refuted, check
from zdice.mdp.graph import Array, Graph
from zdice.mdp.iterate import maximise_score
from zdice.mdp.policy import Policy
from zdice.mdp.rational import ExactFlow
from zdice.progress import task
from zdice.reading.rule_files import load_rules
from zdice.rules import moves
from zdice.rules.chance import outcomes
from zdice.rules.play import Played
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet
from zdice.turn.brains import solve
from zdice.turn.builder import process_of

Bounds = tuple[Fraction, Fraction]


@dataclass(frozen=True)
class Proof:
    """The turn is worth between `lower` and `upper`, and no value's bounds are further apart than `width`.

    A decision is a table and a brain count; all the counts past the last that is stored for a table are one decision.
    """

    lower: Fraction
    upper: Fraction
    width: Fraction
    proved: int
    ties: int
    undecided: int
    rules: RuleSet = field(repr=False)
    _start: Array = field(repr=False)
    _checked: Checked = field(repr=False)
    _policy: Policy = field(repr=False)

    def bounds(self, position: Position, action: Action) -> Bounds:
        """Proved bounds on the brains expected from a legal action."""
        ready = None if action is Action.STOP else moves.prepare(position, action)
        if ready is None:
            return Fraction(position.brains), Fraction(position.brains)
        if stored := self._stored(ready):
            return stored
        lower = upper = Fraction()
        for played, chance in outcomes(ready):
            low, high = self._worth(played)
            lower, upper = lower + low * chance, upper + high * chance
        return lower, upper

    def _stored(self, ready: Position) -> Bounds | None:
        """None where the step is past its cut, and so known only to lose to stopping."""
        step, lane = process_of(self.rules).numbering.locate(ready)
        claim, bits, error, cut, *_ = self._checked
        if cut[step] != NEVER and lane >= cut[step]:
            return None
        middle = ready.brains + Fraction(
            int(claim[min(int(self._start[step]) + lane, self._start[step + 1] - 1)]), 1 << bits
        )
        doubt = Fraction(int(error[step]), 1 << bits + FINE)
        return middle - doubt, middle + doubt

    def _worth(self, played: Played) -> Bounds:
        choices = [(Fraction(played.score), Fraction(played.score))]
        for position in played.onward:
            steps = filter(None, (moves.prepare(position, action) for action in (Action.ROLL, Action.BUS)))
            choices += filter(None, map(self._stored, steps))
        return max(low for low, _ in choices), max(high for _, high in choices)


def prove(rules: RuleSet | str = "base") -> Proof:
    """Prove bounds on every value of a rule set, and that the action advised in every position is optimal."""
    return _prove(load_rules(rules))


@lru_cache(maxsize=1)
def _prove(rules: RuleSet) -> Proof:
    solution, graph = solve(rules), process_of(rules).graph
    start, premium, *_ = maximise_score(graph)
    widest = int(np.diff(start).max())
    policy = solution._policy(widest + 1 + int(graph.decisions.floor.max()))
    try:
        checked = check(graph, start, premium, policy)
    except Refuted as failure:
        raise InputError(f"the solution of {rules.name} could not be proved: {failure}") from None
    proved, ties, undecided = settle_close_calls(graph, policy, widest, checked.close)
    lower = Fraction(
        (int(checked.claim[start[graph.start]]) << FINE) - int(checked.error[graph.start]), 1 << checked.bits + FINE
    )
    unit = Fraction(2, 1 << checked.bits + FINE)
    upper, width = lower + unit * int(checked.error[graph.start]), unit * int(checked.error.max())
    return Proof(lower, upper, width, checked.proved + proved, ties, undecided, rules, start, checked, policy)


def settle_close_calls(graph: Graph, policy: Policy, tail: int, close: Array) -> tuple[int, int, int]:
    """Compare each close rival with the choice exactly. Count the decisions proved, tied, and not shown optimal."""
    pairs, which = np.unique(close[:, 2:], axis=0, return_inverse=True)
    flow, leads = ExactFlow(graph, [policy], tail), np.zeros(len(pairs), int)
    with task("Settling ties exactly", len(pairs)) as advance:
        for row, (taken, at, rival, rival_at) in enumerate(pairs.tolist()):
            if (taken, at) != (rival, rival_at):
                # Flowing both at once, with opposite signs, cancels all the play that they share.
                masses = {state: sign for state, sign in (((taken, at), 1), ((rival, rival_at), -1)) if state[0] >= 0}
                at_stake = sum(sign * (int(graph.steps.floor[step]) + lane) for (step, lane), sign in masses.items())
                lead = flow.run(masses).mean - at_stake
                leads[row] = (lead > 0) - (lead < 0)
            advance(1)
    decisions, of_call = np.unique(close[:, 0] << 32 | close[:, 1], return_inverse=True)
    least = np.ones(len(decisions), int)
    np.minimum.at(least, of_call, leads[which.ravel()])
    return int((least > 0).sum()), int((least == 0).sum()), int((least < 0).sum())
