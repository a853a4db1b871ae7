"""A turn solved for a payoff that levels off, such as the chance to reach a score or to win the game."""

from functools import lru_cache, partial

import numpy as np

from zdice.errors import InputError
from zdice.mdp import EQUAL
from zdice.mdp.aims import Levelling
from zdice.mdp.arrays import Array
from zdice.mdp.flow import follow
from zdice.mdp.iterate import iterate
from zdice.rules import moves
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet
from zdice.turn.builder import graph_of
from zdice.turn.in_bulk import InMemory
from zdice.turn.numbering import Stage
from zdice.turn.solved import SHOWN, SolvedTurn

MOST_NEEDED = 200


class Goal(SolvedTurn):
    """`payoff[b]` is what b brains are worth; the last entry holds for any more, and reaching it ends the turn.

    A bust is worth `payoff[0]`. With a `root`, only that stage and those that can follow it are solved. With some
    `leeway`, it is quicker to `revise` the worth of a bust by no more than that.
    """

    def __init__(
        self,
        rules: RuleSet,
        objective: str,
        payoff: Array,
        *,
        settled: float = 1e-14,
        root: Stage | None = None,
        leeway: float = 0.0,
        head_starts: bool = False,
    ) -> None:
        self.rules, self.objective, self._graph = rules, objective, graph_of(rules)
        self.numbering, self.widest = self._graph.numbering, len(payoff)
        self._payoffs, self._root = np.array(payoff, float), root
        self._aim = partial(Levelling, self._graph, self._payoffs, settled, leeway, head_starts)
        self._solve(None)
        self._first_bust, self._leeway, self._first_widths = self.bust, leeway, self._solved.rows.width

    def revise(self, bust: float) -> None:
        """Solve again with another worth for scoring nothing. No premium changes by more than that does."""
        self._payoffs[0] = bust
        self._solve(self._first_widths if abs(bust - self._first_bust) < self._leeway else None)

    def _solve(self, widths: Array | None) -> None:
        graph, payoffs = self._graph, self._payoffs
        self.bust = bust = float(payoffs[0])
        self._solved = iterate(graph, self._aim(widths), graph.roots(self._root))
        self.arrays = InMemory.of(self._solved.policy, self._solved.rows)
        self._horizons: list[int] = []
        if bust >= EQUAL:
            self.hopeless = 0
        else:
            self.hopeless = int(np.argmax(payoffs > bust)) if payoffs.max() > bust else len(payoffs)

    @property
    def horizons(self) -> list[int]:
        self._horizons = self._horizons or self._graph.horizons(self._solved.policy)
        return self._horizons

    @property
    def value(self) -> float:
        """What the whole turn is worth."""
        return float(self.bust + self._solved.rows.row(self._graph.start)[0])

    def values_with_head_start(self) -> Array:
        """What the turn would be worth if it began with 0, 1, 2... brains in hand. This needs `head_starts`."""
        values, row = self._payoffs.copy(), self._solved.rows.row(self._graph.start)
        values[: len(row)] += row
        return values

    def scores(self, position: Position | None = None, action: Action = Action.ROLL) -> Array:
        """The chance of each score with best play: in the whole turn, or after an action in some position.

        A bust counts as 0, and the last entry is that score or more.
        """
        last = len(self._payoffs) - 1
        ready = moves.prepare(position, action) if position and action is not Action.STOP else None
        if position and not ready:
            return np.bincount([min(position.brains, last)], minlength=last + 1).astype(float)
        most = last + SHOWN  # with so many tokens any more make no difference
        origin = ready and self.numbering.locate(ready._replace(brain_tokens=min(ready.brain_tokens, most)))
        flow = follow(self._graph, self._solved.policy, last, origin=origin)
        scores = flow.scores[: last + 1].copy()
        scores[-1] += flow.scores[last + 1 :].sum()
        scores[0] += flow.bust
        return scores

    def rough_blank(self, negligible: float) -> tuple[float, float]:
        """The chance to score nothing, and how far off that may be for leaving out chances too `negligible`."""
        flow = follow(self._graph, self._solved.policy, len(self._payoffs) - 1, negligible=negligible)
        blank = flow.bust + float(flow.scores[0])
        doubt = flow.cut_short + abs(1 - flow.bust - float(flow.scores.sum()))
        return blank + doubt / 2, doubt

    def payoff(self, brains: int) -> float:
        return float(self._payoffs[min(brains, len(self._payoffs) - 1)])


@lru_cache(maxsize=4)
def solve_for_need(rules: RuleSet, need: int, root: Stage | None = None) -> Goal:
    """The turn solved for the best chance of banking at least `need` brains."""
    if need > MOST_NEEDED:
        raise InputError(f"the limit is {MOST_NEEDED} brains still needed")
    settled = 0.0 if need > 30 else 1e-17  # the chance may be far smaller than rounding would be at 1
    return Goal(rules, "need", np.append(np.zeros(need), 1.0), settled=settled, root=root)


def out_of_reach(rules: RuleSet, chance: float) -> int:
    """The least number of brains that no play can bank in one turn with more than this chance."""
    for need in (80, MOST_NEEDED):
        goal = Goal(rules, "need", np.append(np.zeros(need), 1.0), settled=chance / 100, head_starts=True)
        chances = goal.values_with_head_start()
        if chances[0] <= chance:
            return need + 1 - int(np.argmax(chances > chance))
    raise InputError(f"a turn of {rules.name} can too easily score {MOST_NEEDED} brains for its games to be solved")
