"""Proving a solution: bounds from the checker, and exact arithmetic wherever they overlap.

What is checked is what questions read: the cached policy and the cached values. The cache keeps no more than questions
need, so the turn is solved again for the rest, and the cached values are put in their places among those.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

import numpy as np

from zdice.errors import InputError
from zdice.mdp import FOREVER
from zdice.mdp.aims import Score
from zdice.mdp.arrays import Array, ranges
from zdice.mdp.checker import FINE, NEVER, Checked, Refuted, check
from zdice.mdp.graph import Graph
from zdice.mdp.iterate import iterate
from zdice.mdp.policy import Policy
from zdice.mdp.rational import ExactFlow
from zdice.mdp.rows import Rows
from zdice.progress import expect, task
from zdice.rules import moves
from zdice.rules.chance import outcomes
from zdice.rules.play import Played
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet
from zdice.turn.brains import Solution, solve
from zdice.turn.builder import graph_of
from zdice.turn.numbering import numbering_of

Bounds = tuple[Fraction, Fraction]

STATES_A_SECOND = 150_000  # roughly, on two cores


@dataclass(frozen=True)
class Proof:
    """The turn is worth between `lower` and `upper`, and no value's bounds are further apart than `width`.

    A decision is a state and a brain count; all the counts past the last that is stored for a state are one decision.
    Each is `proved` or one of the `ties`. A proof that cannot settle one fails, so `undecided` is always 0.
    """

    lower: Fraction
    upper: Fraction
    width: Fraction
    proved: int
    ties: int
    undecided: int
    rules: RuleSet = field(repr=False)
    _checked: Checked = field(repr=False)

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
        step, lane = numbering_of(self.rules).locate(ready)
        if (cut := self._checked.claims.cut[step]) != NEVER and lane >= cut:
            return None
        low, high = _premium_bounds(self._checked, step, lane)
        return ready.brains + low, ready.brains + high

    def _worth(self, played: Played) -> Bounds:
        choices = [(Fraction(played.score), Fraction(played.score))]
        for position in played.onward:
            steps = filter(None, (moves.prepare(position, action) for action in (Action.ROLL, Action.BUS)))
            choices += filter(None, map(self._stored, steps))
        return max(low for low, _ in choices), max(high for _, high in choices)


def _premium_bounds(checked: Checked, step: int, lane: int) -> Bounds:
    claims = checked.claims
    middle = Fraction(int(claims.premium[claims.start[step] + min(lane, claims.width[step] - 1)]), 1 << claims.bits)
    doubt = Fraction(int(checked.error[step]), 1 << claims.bits + FINE)
    return middle - doubt, middle + doubt


def prove(rules: RuleSet | str = "base") -> Proof:
    """Prove bounds on every value of a rule set, and that the action advised in every position is optimal.

    Raises InputError if the solution is wrong.

    >>> import zdice
    >>> proof = zdice.prove("base")
    >>> proof.lower < zdice.exact_value("base") < proof.upper, proof.ties
    (True, 156)
    """
    return proof_of(solve(rules))


@lru_cache(maxsize=1)
def proof_of(solution: Solution) -> Proof:
    rules = solution.rules
    expect(f"Proving {rules.name}", solution.numbering.count / STATES_A_SECOND)
    graph, policy = graph_of(rules), solution.policy()
    try:
        checked = check(graph, _claims_of(solution), policy)
        if graph.horizons(policy) != solution.horizons:
            raise Refuted("the scores from which it always stops are not those of its policy")
        proved, ties, wrong = settle_close_calls(graph, policy, int(checked.claims.width.max()), checked.close)
        if wrong:
            raise Refuted(f"exact arithmetic finds a better action at {wrong:,} of its decisions")
    except Refuted as failure:
        raise InputError(f"the solution of {rules.name} could not be proved: {failure}") from None
    width = Fraction(2 * int(checked.error.max()), 1 << checked.claims.bits + FINE)
    return Proof(*_premium_bounds(checked, graph.start, 0), width, checked.proved + proved, ties, 0, rules, checked)


def _claims_of(solution: Solution) -> Rows:
    """Every row that the checker needs, holding the solution's own value wherever a question would read one."""
    graph = graph_of(solution.rules)
    rows = _whole_rows(graph, solution.cached.facts["widest_tried"])
    kept = Rows(*map(solution.arrays.whole, Rows._fields))
    cut_short = kept.width >= (solution.kept_lanes or FOREVER)  # the rest of these is solved again, as it was here
    repeating = (kept.live == FOREVER) & ~cut_short
    real = np.concatenate([graph.real_lanes(stage) for stage in graph.stages if stage.has_steps])
    long = (kept.width > 0) & (real >= FOREVER)
    if (kept.width > rows.width).any() or ((kept.live == FOREVER) != (rows.live == FOREVER))[long].any():
        raise Refuted("its rows are not as long as they should be")
    # Past its row a step is taken not to beat stopping. A premium never rises with the lane, so one lane shows that.
    ends = np.where(cut_short, kept.live, kept.width)
    offered = np.zeros(graph.step_count, bool)  # `graph.offered` may leave out a stage's own options
    for stage in graph.stages:
        offered[graph.options(stage).step] = True
    ending = np.flatnonzero(offered & (kept.live != FOREVER) & (ends < np.minimum(rows.width, real)))
    if (rows.premium[rows.start[ending] + ends[ending]] > 1e-12).any():
        raise Refuted("a row ends while its step still beats stopping")
    for stage in graph.stages:
        steps = np.arange(stage.low, stage.high if stage.has_steps else 0)
        lanes = np.where(repeating[steps], rows.width[steps], kept.width[steps])
        last = np.repeat(kept.start[steps].astype(np.int64) + kept.width[steps] - 1, lanes)
        rows.premium[ranges(rows.start[steps], lanes)] = kept.premium[
            np.minimum(ranges(kept.start[steps], lanes), last)
        ]
    return rows


def _whole_rows(graph: Graph, widest: int) -> Rows:
    """In every lane, real or not. The checker needs each endless row to be as wide as any, which may take two tries."""
    while (solved := iterate(graph, Score(graph, widest), whole_rows=True)).widest > widest:
        widest = solved.widest
        del solved  # it may be large
    return solved.rows


def settle_close_calls(graph: Graph, policy: Policy, tail: int, close: Array) -> tuple[int, int, int]:
    """Compare each close rival with the choice exactly. Count the decisions proved, tied, and refuted."""
    pairs, which = np.unique(close[:, 2:], axis=0, return_inverse=True)
    flow, leads = ExactFlow(graph, [policy], tail), np.zeros(len(pairs), int)
    with task("Settling ties exactly", len(pairs)) as advance:
        for row, (taken, at, rival, rival_at) in enumerate(pairs.tolist()):
            if (taken, at) != (rival, rival_at):
                # Flowing both at once, with opposite signs, cancels all the play that they share.
                masses = {state: sign for state, sign in (((taken, at), 1), ((rival, rival_at), -1)) if state[0] >= 0}
                at_stake = sum(sign * (int(graph.floor[step]) + lane) for (step, lane), sign in masses.items())
                lead = flow.run(masses).mean - at_stake
                leads[row] = (lead > 0) - (lead < 0)
            advance(1)
    decisions, of_call = np.unique(close[:, 0] << 32 | close[:, 1], return_inverse=True)
    least = np.ones(len(decisions), int)
    np.minimum.at(least, of_call, leads[which.ravel()])
    return int((least > 0).sum()), int((least == 0).sum()), int((least < 0).sum())
