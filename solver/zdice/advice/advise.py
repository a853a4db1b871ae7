"""Should I roll? It must stay light: a warm `zdice ask` loads it."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from zdice.advice.objective import Objective, objective_for, risk_of, standing_of
from zdice.advice.wording import (
    WORTHS,
    doing,
    headline,
    holding_text,
    kind_text,
    lead_text,
    loss_text,
    seats_text,
)
from zdice.checked import checked
from zdice.errors import InputError
from zdice.phrases import aligned, listed, percent, short_fraction
from zdice.rules import moves
from zdice.rules.position import Action, Bus, Position
from zdice.shown import Shown
from zdice.turn import EQUAL, exact_worth, has_fractions, prove, would_take_long

if TYPE_CHECKING:
    from zdice.advice.explain import Explanation


class Prospect(NamedTuple):
    """What an action is worth under the objective, and its chance to bust on this one roll."""

    value: float
    bust: Fraction
    exact: Fraction | None = None
    bounds: tuple[Fraction, Fraction] | None = None


class Advice(Shown):
    """The answer for one position. `best` is ready at once; the rest is worked out when first read.

    Get one from `advise`. Printed, it reads as `zdice ask` does.

    >>> import zdice
    >>> advice = zdice.advise(zdice.position(brains="GGY", shotguns="RR"))
    >>> print(advice.best, advice.actions["stop"].value, advice.holds_up_to)
    stop 3.0 None
    """

    def __init__(self, position: Position, objective: Objective, run_over: bool = False, exact: bool = False) -> None:
        self._basis, self._solved, self._run_over, self._exact = objective, objective.solved, run_over, exact
        self.objective: str = objective.name
        """`"brains"`, `"need"` or `"win"`."""
        self.command: str | None = objective.command
        """Where the chances to win are estimates, the command that would solve the game, if one would."""
        self.give_up: str | None = None
        """When Run Over, the brain to give up: `"token"` or a die's name."""
        if run_over:
            if position.bus is not Bus.RIDING:
                raise InputError("only a player who is riding the bus can be Run Over; give bus='riding'")
            loss = self._solved.best_loss(objective.shown(position))
            position, self.give_up = moves.run_over(position)[loss], loss and loss.name(position.rules)
        self.position = position
        """The position advised on; when Run Over, after the brain is given up."""
        self.best: Action = self._solved.best(objective.shown(position))

    def __repr__(self) -> str:
        return f"<advice: {self.best}>"

    @cached_property
    def _premiums(self) -> dict[Action, float]:
        position, _ = self._basis.within_reach(self.position)
        return {action: self._solved.premium(position, action) for action in moves.legal_actions(position)}

    @cached_property
    def actions(self) -> dict[Action, Prospect]:
        """Each legal action."""
        prospects = {
            action: Prospect(self._basis.worth(self.position, action, premium), risk_of(self.position, action))
            for action, premium in self._premiums.items()
        }
        return {action: self._made_exact(action, prospect) for action, prospect in prospects.items()}

    def _made_exact(self, action: Action, prospect: Prospect) -> Prospect:
        if not self._exact:
            return prospect
        if self.kind == "exact":
            return prospect._replace(exact=exact_worth(self.position, action))
        return prospect._replace(bounds=prove(self.position.rules).bounds(self.position, action))

    @cached_property
    def kind(self) -> str:
        """How far the values can be trusted: `"exact"`, `"proved"`, `"floating point"` or `"approximate"`."""
        if not self._exact:
            return self._basis.kind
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
        more = None if self.position.is_start else self._solved.holds_for(self._basis.shown(self.position))
        return None if more is None else self.position.brains + more

    @cached_property
    def differs(self) -> str | None:
        """When playing to win, why that is not playing for brains here; None if it is.

        It is None too early in a turn of the very largest sets, until they have been solved for brains.
        """
        standing, position = self._basis.standing, self.position
        if not standing or position.is_start or would_take_long(position):
            return None
        if (usual := advise(position).best) is self.best:
            return None
        total = standing.score + position.brains

        def wins(action: Action) -> str:
            at = f" at {total:,}, {lead_text(total - standing.rival_score)}," if action is Action.STOP else ""
            chance = self.actions[action].value
            fate = {0.0: "cannot win", 1.0: "is sure to win"}.get(chance, f"wins {self._basis.text(chance)} of games")
            return f"{doing(action, position.bus)}{at} {fate}"

        would = f"For brains alone you would {headline(usual, position.bus).lower()}"
        if usual in self.equal:
            return f"{would}; for the game, that is just as good."
        return f"{would}. But {wins(usual)}, while {wins(self.best)}."

    @cached_property
    def chances(self) -> list[float] | None:
        """When playing to win, each seat's chance after the best action. They sum to 1."""
        if not self._basis.standing:
            return None
        from zdice.advice.seats import chances_after

        return chances_after(self._basis, self.position, self.best)

    def explain(self, action: Action | str) -> "Explanation":
        """The outcomes of a roll or of the bus, each with its chance and its worth."""
        from zdice.advice.explain import explain

        if action == Action.STOP or action not in self.actions:
            raise InputError("only a roll or the bus can be explained, and only where it is legal")
        return explain(self._basis, self.position, Action(action))

    def workings(self) -> list[str]:
        """The kind of the values, and every explanation in words, each after an empty line."""
        from zdice.advice.explain import explanation_lines

        risky = [action for action in self.actions if action is not Action.STOP]
        sums = [line for action in risky for line in ("", *explanation_lines(self._basis, self.position, action))]
        return [kind_text(self.kind), *sums]

    def lines(self, called: str | None = None) -> list[str]:
        """The answer in words, with the rule set `called` as the user knows it."""
        position, lead = self.position, [headline(self.best, self.position.bus)]
        if self._run_over:
            lead.insert(
                0, f"GIVE UP {loss_text(self.give_up).upper()}, then" if self.give_up else "No brain to give up, so"
            )
        if self.equal:
            others = listed(doing(action, position.bus) for action in self.equal)
            lead.append(f"It ties {'exactly ' if self.kind == 'exact' else ''}with {others}.")
        rows = [
            [
                action,
                self._basis.text(one.value),
                "" if action is Action.STOP else f"{percent(float(one.bust))} ({one.bust})",
            ]
            for action, one in self.actions.items()
        ]
        holding = (
            "The first roll is compulsory." if position.is_start else holding_text(position.brains, self.holds_up_to)
        )
        rough = self.kind == "approximate"
        seats = seats_text(self.chances, doing(self.best, position.bus), rough) if self.chances else ""
        return [
            *lead,
            "",
            *aligned([["action", WORTHS[self.objective], "chance to bust"], *rows], left=(0, 2)),
            "",
            *self._fractions(),
            *filter(None, [self.differs, seats, holding]),
            *self._basis.small_print(str(position), position.brains, called),
        ]

    def _fractions(self) -> list[str]:
        lines = []
        for action, prospect in self.actions.items():
            if prospect.exact is not None:
                lines.append(f"{action} = {short_fraction(prospect.exact)}")
            elif prospect.bounds and action is not Action.STOP:
                lines.append(f"{action} lies between {prospect.bounds[0]} and {prospect.bounds[1]}")
        return lines


@checked
def advise(
    position: Position,
    *,
    run_over: bool = False,
    need: int | None = None,
    scores: Sequence[int] | None = None,
    seat: int | None = None,
    exact: bool = False,
) -> Advice:
    """The best action: for the most brains, for `need` brains or more, or to win from `scores` in `seat` (from 1).

    Values are for the player on turn, with best play afterwards. With `run_over`, the position is still riding, and
    the brain is yet to be lost.

    >>> import zdice
    >>> here = zdice.position(brains="GGY", shotguns="RR")
    >>> print(zdice.advise(here).best, zdice.advise(here, scores=[13, 5], seat=2).best)
    stop roll
    """
    standing = standing_of(position.rules, scores, seat)
    if exact and (standing or need is not None):
        raise InputError("exact values are for expected brains only; leave out --exact, or --need and --scores")
    objective = objective_for(position.rules, position.brain_tokens, need, standing, None if exact else position)
    return Advice(position, objective, run_over, exact)
