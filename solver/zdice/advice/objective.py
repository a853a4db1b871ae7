"""Which solved turn answers a question. It must stay light: a warm `zdice ask` loads it."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from zdice.advice.wording import aim_text, estimate_text, set_text, worth_text
from zdice.errors import InputError
from zdice.numeric.arrays import Array
from zdice.phrases import percent
from zdice.rules import moves
from zdice.rules.chance import bust_chance
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, standing_from
from zdice.turn import SHOWN, SolvedTurn, solve, solve_for_need, solve_from

LARGEST_FLOAT = 1e300
SMALL_NEED = 100  # up to this many brains are solved for whole, so that questions on one need share a solve


class Objective(NamedTuple):
    """A solved turn, in which positions are to show `skipped` fewer tokens than they hold."""

    solved: SolvedTurn
    skipped: int = 0
    kind: str = "floating point"
    standing: Standing | None = None
    command: str | None = None  # what would solve the game, if its chances are estimates
    caveat: str | None = None  # what to say of them then
    chances: Callable[[Standing], Array] | None = None  # each seat's, at any standing that can follow
    need: int | None = None

    @property
    def name(self) -> str:
        return self.solved.objective

    def text(self, worth: float, rough: bool = False) -> str:
        """A worth to the digits that it has; or if it is a `rough` one, to fewer."""
        if self.kind == "approximate":
            return percent(worth, 0)
        return worth_text(self.name, worth, (0 if self.name == "brains" else 1) if rough else 2)

    def small_print(self, table: str, brains: int | None, called: str | None) -> list[str]:
        """What was understood of the `table` and the aim, the rules that are assumed, and any caveat."""
        rules = self.solved.rules
        return [
            f"Position: {table}. Objective: {aim_text(self.need, self.standing, brains)}.",
            f"Rules: {rules.called(called or rules.name)} ({set_text(rules)}).",
            *filter(None, [self.caveat]),
        ]

    def shown(self, position: Position) -> Position:
        return position._replace(brain_tokens=position.brain_tokens - self.skipped) if self.skipped else position

    def within_reach(self, position: Position) -> tuple[Position, int]:
        """The position with no more tokens than make a difference to play, and what the spare ones are worth.

        With so many, only safe rolls will follow, so the spare brains are kept unless the very next roll busts.
        """
        shown = self.shown(position)
        spare = self.solved.spare(shown.brain_tokens)
        return shown._replace(brain_tokens=shown.brain_tokens - spare), spare if self.name == "brains" else 0

    def worth(self, position: Position, action: Action, premium: float | None = None) -> float:
        """What an action is worth; quicker, if its premium within reach is already known."""
        near, spare = self.within_reach(position)
        worth = self.solved.payoff(near.brains) + (self.solved.premium(near, action) if premium is None else premium)
        return plain_number(Fraction(worth) + spare * (1 - risk_of(position, action))) if spare else worth


def risk_of(position: Position, action: Action) -> Fraction:
    """The chance that an action busts at once."""
    ready = None if action is Action.STOP else moves.prepare(position, action)
    return bust_chance(ready) if ready else Fraction()


def plain_number(number: Fraction) -> float:
    """A float, or a whole number if it is too large for one."""
    return float(number) if number < LARGEST_FLOAT else round(number)


def standing_of(rules: RuleSet, scores: Sequence[int] | None, seat: int | None) -> Standing | None:
    """From the scores and the seat as players give them, counting seats from 1."""
    if scores is None and seat is None:
        return None
    if scores is None or seat is None:
        raise InputError("to play to win, give both the scores and your seat, like --scores 9,11 --seat 1")
    return standing_from(rules, scores, seat - 1)


def objective_for(
    rules: RuleSet, tokens: int, need: int | None, standing: Standing | None, only: Position | None = None
) -> Objective:
    """If the question is `only` about one position, no more need be solved than can follow that."""
    if need is not None and standing:
        raise InputError("give either the brains needed or the scores, not both")
    if standing:
        from zdice.game.winning import outlook_for, solve_for_win

        skipped, outlook = max(tokens - SHOWN, 0), outlook_for(rules, standing)
        solved = solve_for_win(rules, standing, skipped)
        if outlook.solved:
            return Objective(solved, skipped, standing=standing, chances=outlook.chances)
        caveat = estimate_text(outlook.command)
        return Objective(solved, skipped, "approximate", standing, outlook.command, caveat, outlook.chances)
    if need is None:
        return Objective(solve_from(only) if only else solve(rules))
    if need < 1:
        raise InputError("the brains needed must be 1 or more")
    skipped = max(tokens - SHOWN, 0) if need > SMALL_NEED else 0
    return Objective(solve_for_need(rules, max(need - skipped, 1)), skipped, need=need)
