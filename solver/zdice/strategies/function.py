"""A strategy written as a Python function."""

import inspect
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from zdice.errors import InputError, quoted
from zdice.numeric.arrays import Array, columns_used
from zdice.rules import moves
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing
from zdice.strategies.base import Strategy, legal_form
from zdice.strategies.tabulate import preferred_losses
from zdice.turn import STOP, Policy, Stage, follow, turn_of

MET = 1e-18  # visits a turn: the function is not asked about a position that is rarer
ASKED_TWICE = 5000  # of the first positions, to see whether it is random or remembers: each answer is used many times


class Unrepeatable(InputError):
    """A function that is random or remembers, so that its figures cannot be computed."""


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
        self._asked = 0

    def _action(self, position: Position, standing: Standing | None) -> Action:
        action, self._asked = self.ask(position, standing), self._asked + 1
        if self._asked <= ASKED_TWICE and self.ask(position, standing) is not action:
            raise Unrepeatable(
                f"the strategy {self.name} gave two answers for one position; give one that is random or remembers "
                "to zdice.grade, or write it as a rule, such as 'stop when coin or rolls >= 3'"
            )
        return action

    def ask(self, position: Position, standing: Standing | None) -> Action:
        """Just once."""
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

    def policies(self, below: int, standing: Standing | None = None) -> tuple[list[Policy], Policy]:
        """The function is asked only about the positions that it reaches: play, ask about the new ones, play again."""
        turn = turn_of(self.rules)
        choices: dict[Stage, Array] = {stage: np.zeros((1, size, 0), np.uint8) for stage, size in turn.sizes.items()}
        asked = {stage: np.zeros((size, below), bool) for stage, size in turn.sizes.items()}
        policy, is_whole = Policy(choices.__getitem__), False
        while not is_whole:
            reached = min(max(chosen.shape[2] for chosen in choices.values()) + turn.most_gained + 1, below)
            visits, is_whole = follow(turn, policy, watched=dict.fromkeys(turn.stages, reached)).visits, True
            for stage in filter(visits.__contains__, turn.stages):
                states, brains = np.nonzero((visits[stage] > MET) & ~asked[stage][:, :reached])
                asked[stage][states, brains], picked = True, self._choices(stage, states, brains, standing)
                if any(picked):
                    wider = np.pad(choices[stage], [(0, 0), (0, 0), (0, reached - choices[stage].shape[2])])
                    wider[0, states, brains] = picked
                    choices[stage], is_whole = wider[..., : columns_used(wider)], False
        return [], policy

    def _choices(self, stage: Stage, states: Array, brains: Array, standing: Standing | None) -> list[int]:
        turn = turn_of(self.rules)
        if stage.run_over:
            lost, left = (found[states] for found in preferred_losses(turn, stage, self))
            off_the_bus = self._choices(turn.options(stage)[0].stage, left, brains, standing)
            return [STOP if choice == STOP else loss for choice, loss in zip(off_the_bus, lost.tolist(), strict=True)]
        return [
            list(Action).index(self._action(position, standing))
            if moves.legal_actions(position) != [Action.STOP]
            else STOP
            for position in turn.each_position(stage, states, brains)
        ]


def _required_arguments(function: Callable[..., object]) -> int:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # a built-in that does not say
        return 1
    return sum(one.default is one.empty and one.kind <= one.POSITIONAL_OR_KEYWORD for one in parameters)
