"""A solved turn, as everything else reads it. This file must stay light.

A *premium* is how much more something is worth than stopping where one stands. The best action is never worked out
here: it is read from the policy that the solver picked, which is also what the proof checks and the exports hold.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from math import inf
from typing import TYPE_CHECKING, Any, Protocol

from zdice.mdp import EQUAL, FOREVER, STOP
from zdice.rules import moves
from zdice.rules.play import Played
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet
from zdice.turn.look_ahead import look_ahead
from zdice.turn.numbering import BUS, ROLL, Numbering, stage_of

if TYPE_CHECKING:
    from zdice.mdp.arrays import Array
    from zdice.mdp.policy import Policy
    from zdice.turn.states import States

SHOWN = 12  # tokens past this many can be set aside for the length of a question: no turn loses so many

ACTIONS = {STOP: Action.STOP, ROLL: Action.ROLL, BUS: Action.BUS}


class Arrays(Protocol):
    """The fields of `mdp.rows.Rows`, `mdp.policy.Policy` and its runs, by name: in memory, or in the cache."""

    def item(self, name: str, index: int, /) -> Any: ...

    def take(self, name: str, indices: "Array", /) -> "Array": ...

    def whole(self, name: str, /) -> "Array": ...


class SolvedTurn(ABC):
    """What positions and actions are worth under some objective, and which action is best."""

    objective: str
    rules: RuleSet
    numbering: Numbering
    arrays: Arrays
    widest: int  # no lane from here on differs from the one before
    bust: float = 0.0  # what a bust is worth
    hopeless: int = 0  # with fewer brains than this, stopping has no more chance than a bust, and that is none

    @property
    @abstractmethod
    def horizons(self) -> list[int]:
        """By lives: from this many brains on, a player stops."""

    @abstractmethod
    def payoff(self, brains: int) -> float:
        """What it is worth to bank so many brains."""

    # The best action

    def best(self, position: Position) -> Action:
        if position.is_start:
            return Action.ROLL
        best = ACTIONS[self._label(*self.numbering.locate(position))]
        if best is Action.STOP and position.brains < self.hopeless:  # go on, however slim the chance
            return next(iter(moves.legal_actions(position)[1:]), best)
        return best

    def best_loss(self, position: Position) -> moves.Loss | None:
        """Which brain to give up when Run Over. If the player will then stop, any does, and this is the first."""
        state, lane = self.numbering.locate(position)
        label = self._label(state + self.numbering.run_over_shift[stage_of(position)], lane)
        return next(iter(moves.run_over(position))) if label == STOP else [*moves.all_losses(self.rules), None][label]

    def holds_for(self, position: Position) -> int | None:
        """How many more brains, held as tokens, leave the best action as it is. None: any number."""
        best, more = self.best(position), position._replace(brain_tokens=position.brain_tokens + 1)
        state, lane = self.numbering.locate(more)
        changes = {0, self.hopeless - more.brains, *(end - lane for end, _ in self._runs(state) if end != FOREVER)}
        for extra in sorted(changes):
            if extra >= 0 and self.best(more._replace(brain_tokens=more.brain_tokens + extra)) is not best:
                return extra
        return None

    def best_of_each(self, found: "list[States]") -> "Array":
        """`best` for many positions at once, as places in `list(Action)`."""
        from zdice.turn.in_bulk import best_of_each

        return best_of_each(self.arrays, self.hopeless, found)

    def policy(self) -> "Policy":
        """The best option of every decision."""
        from zdice.turn.in_bulk import policy_in

        return policy_in(self.arrays)

    def _runs(self, decision: int) -> Iterator[tuple[int, int]]:
        """The lane at which each run ends, and its label."""
        if length := self.arrays.item("length", decision):
            first = self.arrays.item("first", decision)
            for run in range(first, first + length):
                yield self.arrays.item("end", run), self.arrays.item("label", run)

    def _label(self, decision: int, lane: int) -> int:
        return next((label for end, label in self._runs(decision) if lane < end or end == FOREVER), STOP)

    # What things are worth

    def premium(self, position: Position, action: Action) -> float:
        """The premium of a legal action, looking one roll ahead where it is not stored."""
        ready = None if action is Action.STOP else moves.prepare(position, action)
        if ready is None:
            return 0.0
        stored = self.stored(*self.numbering.locate(ready))
        return stored if stored > -inf else look_ahead(self, ready)

    def known_premiums(self, position: Position) -> dict[Action, float]:
        """Each legal action's premium, or minus infinity for one that is known only to be no better than stopping."""
        return {action: self._known_premium(position, action) for action in moves.legal_actions(position)}

    def worth(self, played: Played) -> float:
        """What the result of a roll is worth, with best play from there."""
        if played.ended:
            return self.bust if played.ended == "bust" else self.payoff(played.score)
        premiums = (self._known_premium(position, self.best(position)) for position in played.onward)
        return self.payoff(played.score) + max(0.0, *premiums)

    def pays_up_to(self, position: Position, action: Action) -> float | None:
        """The most brains with which an action beats stopping, with these dice; None if it never does."""
        found = None
        for tokens in range(self.widest + 2):
            here = position._replace(brain_tokens=tokens)
            if self._known_premium(here, action) > EQUAL:
                found = here.brains
            elif tokens:
                return found
        return inf

    def stored(self, step: int, lane: int) -> float:
        """A step's premium; or minus infinity, if all that is known is that it is no better than stopping."""
        width = self.arrays.item("width", step)
        if lane >= width and self.arrays.item("live", step) != FOREVER:
            return -inf
        return float(self.arrays.item("premium", self.arrays.item("start", step) + min(lane, width - 1)))

    def _known_premium(self, position: Position, action: Action) -> float:
        if action is Action.STOP:
            return 0.0
        ready = moves.prepare(position, action)
        return self.stored(*self.numbering.locate(ready)) if ready else -inf
