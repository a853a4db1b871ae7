"""Which solved turn answers a question."""

from collections.abc import Sequence
from typing import NamedTuple

from zdice.errors import InputError
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, standing_from
from zdice.turn.brains import solve
from zdice.turn.solved import SHOWN, SolvedTurn


class Objective(NamedTuple):
    """A solved turn, in which positions are to show `skipped` fewer tokens than they hold."""

    solved: SolvedTurn
    skipped: int = 0
    kind: str = "floating point"


def standing_of(rules: RuleSet, scores: Sequence[int] | None, seat: int | None) -> Standing | None:
    """From the scores and the seat as players give them, counting seats from 1."""
    if scores is None and seat is None:
        return None
    if scores is None or seat is None:
        raise InputError("to play to win, give both the scores and your seat, like --scores 9,11 --seat 1")
    return standing_from(rules, scores, seat - 1)


def objective_for(rules: RuleSet, tokens: int, need: int | None, standing: Standing | None) -> Objective:
    if need is not None and standing:
        raise InputError("give either the brains needed or the scores, not both")
    if standing:
        from zdice.game.winning import is_approximate, solve_for_win

        skipped = max(tokens - SHOWN, 0)
        kind = "approximate" if is_approximate(rules, standing) else "floating point"
        return Objective(solve_for_win(rules, standing, skipped), skipped, kind)
    if need is None:
        return Objective(solve(rules))
    from zdice.turn.goal import solve_for_need

    if need < 1:
        raise InputError("the brains needed must be 1 or more")
    skipped = max(tokens - SHOWN, 0) if need > 100 else 0
    return Objective(solve_for_need(rules, max(need - skipped, 1)), skipped)
