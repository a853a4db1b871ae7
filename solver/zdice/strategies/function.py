"""A strategy written as a Python function."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from zdice.errors import InputError, quoted
from zdice.mdp import STOP
from zdice.mdp.flow import follow
from zdice.mdp.policy import Policy, PolicySoFar, wished_choices
from zdice.rules import moves
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing
from zdice.strategies.base import Strategy, legal_form
from zdice.turn.builder import graph_of
from zdice.turn.numbering import BUS, ROLL, Stage, numbering_of

MET = 1e-18  # visits a turn: the function is not asked about a position that is rarer


class Game(NamedTuple):
    """What a function that takes a second argument is told: the same facts that a rule can use, and all the scores."""

    scores: tuple[int, ...]  # banked, in seat order
    seat: int  # from 1
    score: int
    rival: int  # the best score among the others
    lead: int
    last_round: bool
    target: int


class Function(Strategy):
    """Any function from a position, and perhaps a `Game`, to `"stop"`, `"roll"` or `"bus"`; or True to roll on."""

    def __init__(self, rules: RuleSet, function: Callable[..., object]) -> None:
        self.rules, self.name, self._function = rules, getattr(function, "__name__", "function"), function
        self.uses_scores = _required_arguments(function) >= 2

    def _action(self, position: Position, standing: Standing | None) -> Action:
        wish = self._function(position, self._game(standing)) if self.uses_scores else self._function(position)
        if isinstance(wish, bool | np.bool_):
            wish = Action.ROLL if wish else Action.STOP
        if not isinstance(wish, str) or wish not in tuple(Action):
            raise InputError(
                f"the strategy {self.name} returned {quoted(wish)}, not 'stop', 'roll', 'bus', True or False"
            )
        return Action.STOP if wish == Action.STOP else legal_form(Action(wish), moves.legal_actions(position))

    def _game(self, standing: Standing | None) -> Game:
        now = standing or Standing((0, 0))
        lead = now.score - now.rival_score
        return Game(now.scores, now.seat + 1, now.score, now.rival_score, lead, bool(now.closing), self.rules.target)

    def chances(self, position: Position, rolls: int = 1, standing: Standing | None = None) -> dict[Action, float]:
        return {self._action(position, standing): 1.0}

    def policies(
        self, below: int, standing: Standing | None = None, stages: Sequence[Stage] | None = None
    ) -> tuple[Iterator[Policy], Policy]:
        """The function is asked only about the positions that it reaches: play, ask about the new ones, play again."""
        graph = graph_of(self.rules)
        watched = np.maximum(below - graph.floor[:-1].astype(int), 0)  # the last decision is the Stop sign
        wishes, asked = np.full((len(watched), below + 1), STOP, np.uint8), np.zeros(0, int)
        while True:
            gathered = PolicySoFar(len(graph.floor))
            for stage in graph.stages[:-1]:
                gathered.add(stage, wished_choices(graph.options(stage), graph.floor[stage.nodes], wishes[stage.nodes]))
            policy = gathered.policy
            start, visits = follow(graph, policy, below, watched=watched).visits
            if not (new := np.setdiff1d(np.flatnonzero(visits > MET), asked, assume_unique=True)).size:
                return iter(()), policy
            decisions = np.searchsorted(start, new, "right") - 1
            lanes, asked = new - start[decisions], np.append(asked, new)
            met = zip(decisions.tolist(), lanes.tolist(), strict=True)
            wishes[decisions, graph.floor[decisions] + lanes] = [self._label(*at, standing) for at in met]

    def _label(self, decision: int, lane: int, standing: Standing | None) -> int:
        position, run_over = numbering_of(self.rules).decision(decision)
        if run_over:
            loss, position = next(iter(moves.run_over(position).items()))
        if len(moves.legal_actions(position)) == 1 and not position.is_start:
            return STOP
        action = self._action(position._replace(brain_tokens=position.brain_tokens + lane), standing)
        if action is Action.STOP:
            return STOP
        if run_over:
            return [*moves.all_losses(self.rules), None].index(loss)
        return BUS if action is Action.BUS else ROLL


def _required_arguments(function: Callable[..., object]) -> int:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # a built-in that does not say
        return 1
    return sum(one.default is one.empty and one.kind <= one.POSITIONAL_OR_KEYWORD for one in parameters)
