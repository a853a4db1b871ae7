"""A solved turn, as everything else reads it.

The best action is never worked out here. It is read from the choices that the solver made, which are also what the
proof checks and the exports hold.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from itertools import count
from math import inf
from typing import Any, Literal, NamedTuple

import numpy as np

from zdice.numeric.arrays import Array
from zdice.rules import moves
from zdice.rules.play import Played
from zdice.rules.position import Action, Position, start
from zdice.rules.ruleset import RuleSet
from zdice.turn.choosing import EQUAL
from zdice.turn.flow import Policy
from zdice.turn.look_ahead import look_ahead
from zdice.turn.model import turn_of
from zdice.turn.options import ACTIONS, STOP
from zdice.turn.stages import Stage, stage_of

SHOWN = 12  # tokens past this many can be set aside for the length of a question: no turn loses so many

Name = Literal["rolling", "choices"]
TYPES = {"rolling": np.float64, "choices": np.uint8}


class Page(NamedTuple):
    """The solution for a range of brains. The last page's last column holds for any more."""

    brains: range
    matrix: Callable[[Name, Stage], Array]
    """By state, and brains from the first of the range: see `iterate.SolvedStage`. Past its end it is all 0."""


class SolvedTurn(ABC):
    """What positions and actions are worth under some objective, and which action is best.

    A *premium* is how much more something is worth than stopping where one stands.
    """

    objective: str
    bust: float  # what a bust is worth

    def __init__(self, rules: RuleSet) -> None:
        self.rules, self.turn = rules, turn_of(rules)

    @abstractmethod
    def payoff(self, brains: int) -> float:
        """What it is worth to bank so many brains."""

    @abstractmethod
    def page(self, brains: int) -> Page:
        """The page that has so many brains, or else the last."""

    @abstractmethod
    def horizons(self, stage: Stage) -> dict[int, float]:
        """By lives, for a stage and those that can follow it: from this many brains on, a player stops."""

    @property
    def value(self) -> float:
        """What the whole turn is worth with best play."""
        return self.bust + self.premium(start(self.rules), Action.ROLL)

    # The best action

    def best(self, position: Position) -> Action:
        return Action.ROLL if position.is_start else ACTIONS[self._read("choices", position)]

    def best_loss(self, position: Position) -> moves.Loss | None:
        """Which brain to give up when Run Over. If the player will then stop, any does, and this is the first."""
        brains, state = moves.brains_when_run_over(position.brains), self.turn.locate(position)
        choice = self.cell("choices", stage_of(position, run_over=True), state, brains)
        return next(iter(moves.run_over(position))) if choice == STOP else self.turn.losses[choice]

    def best_of_each(self, positions: Position) -> Array:
        """`best` for a position whose numbers are arrays, as places in `list(Action)`."""
        states, brains = self.turn.locate_each(positions), np.asarray(positions.brains)
        choices = self.matrix("choices", stage_of(positions), range(brains.min(), brains.max() + 1))
        found: Array = choices[states, brains - brains.min()]
        return found

    def holds_for(self, position: Position) -> int | None:
        """How many more brains, held as tokens, leave the best action as it is. None: any number."""
        best = self.best(position)
        for extra in count():
            position = position._replace(brain_tokens=position.brain_tokens + 1)
            if self.best(position) is not best:
                return extra
            if self.holds_for_ever(best, position.brains):
                break
        return None

    def holds_for_ever(self, best: Action, brains: int) -> bool:
        """Whether what is best with so many brains, some of them tokens, is sure to be best with more tokens too."""
        return brains not in self.page(brains).brains

    def policy(self, below: int) -> Policy:
        """Best play, for a player who stops with any brains not `below` a limit."""

        def choices(stage: Stage) -> Array:
            return self.matrix("choices", stage, range(self._columns("choices", stage, below)))[None]

        return Policy(choices)

    # What things are worth

    def premium(self, position: Position, action: Action) -> float:
        """The premium of a legal action. Only those above 0 are kept, so for any other this looks one roll ahead."""
        ready = None if action is Action.STOP else moves.prepare(position, action)
        if ready is None:
            return 0.0
        return float(self._read("rolling", ready)) or look_ahead(self, ready)

    def gains_by(self, position: Position, action: Action) -> float:
        """The premium of an action, or 0 if it is illegal or no better than stopping. This is always quick."""
        ready = None if action is Action.STOP else moves.prepare(position, action)
        return float(self._read("rolling", ready)) if ready else 0.0

    def worth(self, played: Played) -> float:
        """What the result of a roll is worth, with best play from there."""
        if played.ended:
            return self.bust if played.ended == "bust" else self.payoff(played.score)
        premiums = (self.gains_by(position, action) for position in played.onward for action in Action)
        return self.payoff(played.score) + max(premiums)

    def pays_up_to(self, position: Position, action: Action) -> float | None:
        """The most brains with which an action beats stopping, with these dice; None if it never does."""
        found = None
        for tokens in count():
            here = position._replace(brain_tokens=tokens)
            if self.gains_by(here, action) > EQUAL:
                found = here.brains
            elif tokens:
                break
            if tokens and here.brains not in self.page(here.brains).brains:
                return inf
        return found

    def spare(self, tokens: int) -> int:
        """How many of so many tokens make no difference to play, now or later in the turn."""
        return max(tokens - self.page(tokens).brains.stop - SHOWN, 0)

    # Reading the pages

    def _read(self, name: Name, position: Position) -> Any:
        return self.cell(name, stage_of(position), self.turn.locate(position), position.brains)

    def cell(self, name: Name, stage: Stage, state: int, brains: int) -> Any:
        page = self.page(brains)
        matrix, column = page.matrix(name, stage), min(brains, page.brains[-1]) - page.brains.start
        return matrix.item(state, column) if column < matrix.shape[1] else 0

    def _columns(self, name: Name, stage: Stage, below: int) -> int:
        """How many brain counts `below` a limit can have any cell that is not 0."""
        page = highest = self.page(below - 1)
        while not (width := page.matrix(name, stage).shape[1]) and page.brains.start:
            page = self.page(page.brains.start - 1)
        end = page.brains.start + width
        return below if end == highest.brains.stop else min(end, below)

    def matrix(self, name: Name, stage: Stage, brains: range) -> Array:
        """Every state's cells, for any range of brains."""
        found, at = np.zeros((self.turn.sizes[stage], len(brains)), TYPES[name]), max(brains.start, 0)
        while at < brains.stop:
            page = self.page(at)
            if at not in page.brains:
                found[:, at - brains.start :] = self.matrix(name, stage, page.brains[-1:])
                break
            part = page.matrix(name, stage)[:, at - page.brains.start : brains.stop - page.brains.start]
            found[:, at - brains.start :][:, : part.shape[1]] = part
            at = page.brains.stop
        return found
