"""A turn solved for a payoff that levels off, such as the chance to reach a score or to win the game."""

from functools import lru_cache
from math import inf

import numpy as np

from zdice.errors import InputError
from zdice.mdp import EQUAL
from zdice.mdp.flow import follow
from zdice.mdp.graph import Array
from zdice.mdp.iterate import HEADROOM, Premiums, iterate, spread_to_throws
from zdice.mdp.policy import Policy, greedy
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet
from zdice.turn.builder import process_of
from zdice.turn.solved import SolvedTurn, best_of

MOST_NEEDED = 200

_GRADES = 0.5 ** (np.arange(1, 61) / 4)  # risks are rounded down to one of these, or to 0


class Goal(SolvedTurn):
    """`payoff[b]` is what b brains are worth; the last entry holds for any more, and reaching it ends the turn.

    A bust is worth `payoff[0]`. That entry alone may be changed afterwards, with `revise`.
    """

    def __init__(self, rules: RuleSet, objective: str, payoff: Array, *, settled: float = 1e-14) -> None:
        self.rules, self.objective = rules, objective
        process = process_of(rules)
        self._graph, self.numbering = process.graph, process.numbering
        self._below, self._settled = len(payoff) - 1, settled
        self._payoffs = np.concatenate([payoff, np.full(HEADROOM, payoff[-1])])
        self._covered, self.widest = -inf, len(payoff)
        self.revise(payoff[0])

    def revise(self, bust: float) -> None:
        """Solve again with another worth for scoring nothing, starting from the last solution."""
        self.bust = self._payoffs[0] = bust
        if bust > self._covered:
            self._covered = bust + 0.05 * (self._payoffs.max() - bust)
            self._values = Premiums.blank(self._widths(self._covered))
        never = np.zeros(self.numbering.count, bool)
        iterate(self._graph, self._values, self._payoffs, bust, never, settled=self._settled)

    def _widths(self, bust: float) -> Array:
        """A roll with a risk r is worth at most r * bust + (1 - r) * the best payoff: no use if stopping gives that."""
        payoff, best = self._payoffs[: self._below], self._payoffs.max()
        ceiling = best - np.append(_GRADES, 0.0) * max(best - bust, 0.0)
        useful = np.where(payoff < ceiling[:, None], np.arange(1, self._below + 1), 1).max(axis=1, initial=1)
        grades = _grades(self.rules)
        return np.maximum(np.append(0, useful).astype(np.int16).take(grades) - self._graph.steps.floor, 0)

    @property
    def value(self) -> float:
        """What the whole turn is worth."""
        return float(self.bust + self._values.row(self._graph.start)[0])

    def values_with_head_start(self) -> Array:
        """What the turn would be worth if it began with 0, 1, 2... brains in hand, up to the last payoff."""
        values = self._payoffs[: self._below + 1].copy()
        row = self._values.row(self._graph.start)
        values[: len(row)] += row
        return values

    def scores(self) -> Array:
        """The chance of each score with best play, a bust counting as 0; the last entry is that score or more."""
        flow = follow(self._graph, self._policy(self._below), self._below)
        scores = flow.scores[: self._below + 1].copy()
        scores[-1] += flow.scores[self._below + 1 :].sum()
        scores[0] += flow.bust
        return scores

    def payoff(self, brains: int) -> float:
        return float(self._payoffs[min(brains, self._below)])

    def best(self, position: Position) -> Action:
        """However slim the chance, going on beats stopping with no more than a bust would give."""
        premiums = self.known_premiums(position)
        if len(premiums) > 1 and self.payoff(position.brains) <= self.bust < EQUAL:
            del premiums[Action.STOP]
            largest = max(*premiums.values(), 1e-300)
            return best_of({action: premium / largest for action, premium in premiums.items()})
        return best_of(premiums)

    def horizon(self, lives: int) -> float:
        return self._below

    def stored(self, step: int, lane: int) -> float:
        row = self._values.row(step)
        return float(row[lane]) if lane < len(row) else -inf

    def stored_many(self, steps: Array, lanes: Array) -> Array:
        at = self._values.start[steps] + lanes.astype(np.int64)
        return np.where(at < self._values.start[steps + 1], self._values.premium.take(at, mode="clip"), -inf)

    def _policy(self, below: int, at_least: int = 0) -> Policy:
        return greedy(self._graph, self._values.start, self._values.premium, False, below, at_least)


@lru_cache(maxsize=1)
def _grades(rules: RuleSet) -> Array:
    """For each step, 1 + the grade of the least risk among the options that need it; 0 if none does."""
    graph = process_of(rules).graph
    grades = (1 + np.searchsorted(-_GRADES, -graph.risk * (1 - 1e-9))) * graph.is_option
    return spread_to_throws(graph, grades.astype(np.uint8))


@lru_cache(maxsize=4)
def solve_for_need(rules: RuleSet, need: int) -> Goal:
    """The turn solved for the best chance of banking at least `need` brains."""
    if need > MOST_NEEDED:
        raise InputError(f"the limit is {MOST_NEEDED} brains still needed")
    return Goal(rules, "need", np.append(np.zeros(need), 1.0), settled=0.0 if need > 30 else 1e-17)


def out_of_reach(rules: RuleSet, chance: float) -> int:
    """The least number of brains that no play can bank in one turn with more than this chance."""
    for need in (80, MOST_NEEDED):
        chances = Goal(rules, "need", np.append(np.zeros(need), 1.0), settled=chance / 100).values_with_head_start()
        if chances[0] <= chance:
            return need + 1 - int(np.argmax(chances > chance))
    raise InputError(f"a turn of {rules.name} can too easily score {MOST_NEEDED} brains for its games to be solved")
