"""Should I roll?"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from zdice.advice.objective import Objective, objective_for, standing_of
from zdice.errors import InputError
from zdice.mdp import EQUAL
from zdice.rules import moves
from zdice.rules.chance import bust_chance
from zdice.rules.position import Action, Bus, Position


class Prospect(NamedTuple):
    """What an action is worth under the objective, and its chance to bust on this one roll."""

    value: float
    bust: Fraction
    exact: Fraction | None = None
    bounds: tuple[Fraction, Fraction] | None = None


class Advice:
    """The answer for one position. `best` is ready at once; the rest is worked out when first read."""

    def __init__(self, position: Position, objective: Objective, run_over: bool = False, exact: bool = False) -> None:
        self._solved, self._skipped, self._exact = objective.solved, objective.skipped, exact
        self._kind = objective.kind
        self.objective: str = self._solved.objective
        """`"brains"`, `"need"` or `"win"`."""
        self.give_up: str | None = None
        """When Run Over, the brain to give up: `"token"` or a die's name."""
        if run_over:
            if position.bus is not Bus.RIDING:
                raise InputError("only a player who is riding the bus can be Run Over; give bus='riding'")
            loss = self._solved.best_loss(self._shown(position))
            position, self.give_up = moves.run_over(position)[loss], loss and loss.name(position.rules)
        self.position = position
        """The position advised on; when Run Over, after the brain is given up."""
        self.best: Action = self._solved.best(self._shown(position))

    def __repr__(self) -> str:
        return f"<advice: {self.best}>"

    def _shown(self, position: Position) -> Position:
        return position._replace(brain_tokens=position.brain_tokens - self._skipped) if self._skipped else position

    @cached_property
    def _premiums(self) -> dict[Action, float]:
        """With more tokens than make any difference to play, these are for fewer."""
        position = self._shown(self.position)
        position = position._replace(brain_tokens=min(position.brain_tokens, self._solved.widest + 1))
        return {action: self._solved.premium(position, action) for action in moves.legal_actions(position)}

    @cached_property
    def actions(self) -> dict[Action, Prospect]:
        """Each legal action."""
        position, actions = self._shown(self.position), {}
        more = max(position.brain_tokens - self._solved.widest - 1, 0) * (self.objective == "brains")
        for action, premium in self._premiums.items():
            ready = None if action is Action.STOP else moves.prepare(position, action)
            bust = bust_chance(ready) if ready else Fraction()
            value = self._solved.payoff(position.brains - more) + premium
            if more:  # only safe rolls will follow, so each further brain is kept unless this roll busts
                whole = Fraction(value) + more * (1 - bust)
                value = float(whole) if whole < 1e300 else round(whole)  # too large for a float
            actions[action] = self._made_exact(action, Prospect(value, bust))
        return actions

    def _made_exact(self, action: Action, prospect: Prospect) -> Prospect:
        if not self._exact:
            return prospect
        from zdice.turn.exact import exact_worth
        from zdice.turn.proof import prove

        if self.kind == "exact":
            return prospect._replace(exact=exact_worth(self.position, action))
        return prospect._replace(bounds=prove(self.position.rules).bounds(self.position, action))

    @cached_property
    def kind(self) -> str:
        """How far the values can be trusted: `"exact"`, `"proved"`, `"floating point"` or `"approximate"`."""
        if not self._exact:
            return self._kind
        from zdice.turn.exact import has_fractions

        return "exact" if has_fractions(self.position.rules) else "proved"

    @cached_property
    def equal(self) -> tuple[Action, ...]:
        """The other actions that are worth as much as the best."""
        others = [action for action in self._premiums if action is not self.best]
        if self.kind == "exact":
            return tuple(a for a in others if self.actions[a].exact == self.actions[self.best].exact)
        best = self._premiums[self.best]
        slim = self.best is not Action.STOP and best < EQUAL
        return tuple(a for a in others if abs(self._premiums[a] - best) <= EQUAL and not slim)

    @cached_property
    def holds_up_to(self) -> int | None:
        """The most brains with which the same action is still best, if tokens were added. None: any number."""
        more = None if self.position.is_start else self._solved.holds_for(self._shown(self.position))
        return None if more is None else self.position.brains + more


def advise(
    position: Position,
    *,
    run_over: bool = False,
    need: int | None = None,
    scores: Sequence[int] | None = None,
    seat: int | None = None,
    exact: bool = False,
) -> Advice:
    """The best action: for the most brains, for `need` brains or more, or to win from `scores` in `seat` (from 1)."""
    standing = standing_of(position.rules, scores, seat)
    if exact and (standing or need is not None):
        raise InputError("exact values are for expected brains only; leave out --exact, or --need and --scores")
    return Advice(position, objective_for(position.rules, position.brain_tokens, need, standing), run_over, exact)
