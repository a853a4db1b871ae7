"""A turn solved for a payoff that levels off, such as the chance to reach a score or to win the game."""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from zdice.errors import InputError
from zdice.numeric.arrays import Array
from zdice.progress import task
from zdice.rules import moves
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet
from zdice.turn.choosing import EQUAL
from zdice.turn.flow import Policy, follow
from zdice.turn.iterate import Aim, iterate
from zdice.turn.solved import SHOWN, Name, Page, SolvedTurn
from zdice.turn.stages import Stage, stage_of

MOST_NEEDED = 200


class Goal(SolvedTurn):
    """`payoff[b]` is what b brains are worth; the last entry holds for any more, and reaching it ends the turn.

    A bust is worth `payoff[0]`. The first question solves only the stages that can follow it; and if a later one goes
    outside those, the whole turn is solved.
    """

    def __init__(self, rules: RuleSet, objective: str, payoff: Array, *, head_starts: bool = False) -> None:
        super().__init__(rules)
        self.objective, self._payoff, self.bust = objective, np.array(payoff, float), float(payoff[0])
        last = len(payoff) - 1
        hopeless = int(np.append(np.flatnonzero(self._payoff > self.bust), last)[0]) if self.bust < EQUAL else 0
        padded = np.append(self._payoff, np.full(self.turn.most_gained, payoff[-1]))
        self._aim = Aim(range(last), padded, self.bust, hopeless=hopeless, head_starts=head_starts)
        self._page = Page(range(last + 1), self._matrix)
        self._solved: dict[Stage, dict[Name, Array]] = {}
        self._horizons: dict[int, float] = {}

    def payoff(self, brains: int) -> float:
        return float(self._payoff[min(brains, len(self._payoff) - 1)])

    def page(self, brains: int) -> Page:
        return self._page

    def horizons(self, stage: Stage) -> dict[int, float]:
        self.solve_from(stage)
        return self._horizons

    def _matrix(self, name: Name, stage: Stage) -> Array:
        self.solve_from(stage)
        return self._solved[stage][name]

    def solve_from(self, root: Stage) -> None:
        if root in self._solved:
            return
        root = self.turn.stages[0] if self._solved else root
        solved, horizons = dict[Stage, dict[Name, Array]](), defaultdict[int, float](int)
        with task("Solving", self.turn.size_from(root)) as advance:
            for stage, (rolling, _, choices) in iterate(self.turn, self._aim, self.turn.stages_from(root)):
                solved[stage], lives = {"rolling": rolling, "choices": choices}, self.turn.lives(stage)
                horizons[lives] = max(horizons[lives], choices.shape[1])
                advance(self.turn.sizes[stage])
        self._solved, self._horizons = solved, horizons

    def values_with_head_start(self) -> Array:
        """What the turn is worth with 0, 1, 2... brains in hand, and the choice not to roll. It needs `head_starts`."""
        stage, state = self.turn.start
        values: Array = self._payoff + self.matrix("rolling", stage, self._page.brains)[state]
        return values

    def scores(self, position: Position | None = None, action: Action = Action.ROLL) -> Array:
        """The chance of each score with best play: in the whole turn, or after an action in some position.

        A bust counts as 0, and the last entry is that score or more.
        """
        last, origin = len(self._payoff) - 1, (*self.turn.start, 0)
        if position:
            if (ready := None if action is Action.STOP else moves.prepare(position, action)) is None:
                return np.bincount([min(position.brains, last)], minlength=last + 1).astype(float)
            ready = ready._replace(brain_tokens=min(ready.brain_tokens, last + SHOWN))  # more make no difference
            origin = stage_of(ready), self.turn.locate(ready), ready.brains
        self.solve_from(origin[0])
        flow = follow(self.turn, Policy(lambda stage: self._solved[stage]["choices"][None]), origin=origin)
        scores = np.bincount(np.minimum(np.arange(len(flow.scores)), last), flow.scores, last + 1)
        scores[0] += flow.bust
        return scores


@lru_cache(maxsize=4)
def solve_for_need(rules: RuleSet, need: int) -> Goal:
    """The turn solved for the best chance of banking at least `need` brains."""
    if need > MOST_NEEDED:
        raise InputError(f"the limit is {MOST_NEEDED} brains still needed")
    return Goal(rules, "need", np.append(np.zeros(need), 1.0))


def out_of_reach(rules: RuleSet, chance: float) -> int:
    """The least number of brains that no play can bank in one turn with more than this chance."""
    for need in (80, MOST_NEEDED):
        chances = Goal(rules, "need", np.append(np.zeros(need), 1.0), head_starts=True).values_with_head_start()
        if chances[0] <= chance:
            return need + 1 - int(np.argmax(chances > chance))
    raise InputError(f"a turn of {rules.label} can too easily score {MOST_NEEDED} brains for its games to be solved")
