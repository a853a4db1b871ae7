"""The sum behind a piece of advice."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

import sympy

from zdice.advice.advise import Advice
from zdice.rules import moves
from zdice.rules.chance import outcomes
from zdice.rules.position import Action


class Group(NamedTuple):
    """Outcomes that a player would call the same. A bust has neither brains nor shotguns."""

    brains: int | None
    shotguns: int | None
    chance: Fraction
    worth: float


class Explanation(NamedTuple):
    groups: list[Group]
    formula: str  # in b, the brains held: their mean after this one roll
    break_even: Fraction | None  # where that equals b; None if the roll cannot bust
    pays_up_to: float | None  # the most brains at which it beats stopping, with best play after; None if at none


def explain(advice: Advice, action: Action) -> Explanation:
    solved, position = advice._solved, advice._shown(advice.position)
    ready = moves.prepare(position, action)
    assert ready
    chances: dict[tuple[int, int] | None, Fraction] = defaultdict(Fraction)
    worths: dict[tuple[int, int] | None, Fraction] = defaultdict(Fraction)
    for played, chance in outcomes(ready):
        gained = played.position.shotguns - ready.shotguns, played.score - ready.brains
        group = None if played.ended == "bust" else gained
        chances[group] += chance
        worths[group] += chance * Fraction(solved.worth(played))
    survived = sorted(group for group in chances if group is not None)
    groups = [Group(g[1], g[0], chances[g], _number(worths[g] / chances[g])) for g in survived]
    if None in chances:
        groups.append(Group(None, None, chances[None], solved.bust))

    held = sympy.Symbol("b")
    formula = sympy.expand(sum(sympy.Rational(chances[group]) * (held + group[1]) for group in survived))
    roots = sympy.solve(formula - held, held) if None in chances else []
    return Explanation(groups, str(formula), Fraction(str(roots[0])) if roots else None, _pays_up_to(advice, action))


def _number(value: Fraction) -> float:
    return float(value) if value < 1e300 else round(value)


def _pays_up_to(advice: Advice, action: Action) -> float | None:
    most = advice._solved.pays_up_to(advice.position, action)
    return None if most is None else most + advice._skipped
