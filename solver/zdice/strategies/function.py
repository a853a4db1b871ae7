"""A strategy written as a Python function."""

from collections.abc import Callable

import numpy as np

from zdice.errors import InputError, quoted
from zdice.mdp.flow import follow
from zdice.mdp.policy import STOP, Policy, starts
from zdice.rules import moves
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing
from zdice.strategies.base import Strategy, legal_form
from zdice.turn.builder import BUS, ROLL, Process, process_of


class Function(Strategy):
    """Any function from a position to `"stop"`, `"roll"` or `"bus"`."""

    def __init__(self, rules: RuleSet, function: Callable[[Position], str]) -> None:
        self.rules, self.name, self._function = rules, getattr(function, "__name__", "function"), function

    def _action(self, position: Position) -> Action:
        wish = self._function(position)
        if wish not in tuple(Action):
            raise InputError(f"the strategy {self.name} returned {quoted(wish)}, not 'stop', 'roll' or 'bus'")
        return Action.STOP if wish == Action.STOP else legal_form(Action(wish), moves.legal_actions(position))

    def chances(self, position: Position, rolls: int = 1, standing: Standing | None = None) -> dict[Action, float]:
        return {self._action(position): 1.0}

    def policies(self, below: int, standing: Standing | None = None, at_least: int = 0) -> tuple[None, Policy]:
        """The function is asked only about the positions that it reaches: play, ask about the new ones, play again."""
        process = process_of(self.rules)
        start = starts(np.maximum(below - process.graph.decisions.floor.astype(int), 0))
        policy, asked = Policy(start, np.full((1, start[-1]), STOP, np.uint8), np.ones(1)), np.zeros(start[-1], bool)
        while (new := np.flatnonzero((follow(process.graph, policy, below, visits=True).visits > 1e-18) & ~asked)).size:
            decisions = np.searchsorted(start, new, "right") - 1
            lanes = (new - start[decisions]).tolist()
            policy.choice[0, new] = [self._choice(process, *at) for at in zip(decisions.tolist(), lanes, strict=True)]
            asked[new] = True
        return None, policy

    def _choice(self, process: Process, decision: int, lane: int) -> int:
        begin, end = process.graph.decisions.first[decision : decision + 2]
        if begin == end:
            return STOP
        position, run_over = process.position(decision, 0)
        if run_over:
            loss, position = next(iter(moves.run_over(position).items()))
        if (action := self._action(position._replace(brain_tokens=position.brain_tokens + lane))) is Action.STOP:
            return STOP
        label = [*moves.all_losses(self.rules), None].index(loss) if run_over else BUS if action is Action.BUS else ROLL
        return int(process.label[begin:end].tolist().index(label))
