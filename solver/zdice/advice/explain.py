"""The sum behind a piece of advice."""

from collections import defaultdict
from fractions import Fraction
from math import inf
from typing import NamedTuple

import sympy

from zdice.advice.objective import Objective, plain_number
from zdice.advice.wording import doing, headline
from zdice.phrases import aligned, percent, plural
from zdice.rules import moves
from zdice.rules.chance import outcomes
from zdice.rules.position import Action, Position


class Group(NamedTuple):
    """Outcomes that a player would call the same. A bust has neither brains nor shotguns."""

    brains: int | None
    shotguns: int | None
    chance: Fraction
    worth: float


class Explanation(NamedTuple):
    """The formula and its break-even point are about expected brains, so other objectives have neither."""

    groups: list[Group]
    formula: str | None  # in b, the brains held: their mean after this one roll
    break_even: Fraction | None  # where that equals b; None if the roll cannot bust
    pays_up_to: float | None  # the most brains at which it beats stopping, with best play after; None if at none


def explain(objective: Objective, position: Position, action: Action) -> Explanation:
    """What can come of a roll or of the bus, and what each outcome is worth with best play after it."""
    groups = _groups(objective, position, action)
    most = objective.solved.pays_up_to(position, action)
    pays_up_to = most if most is None or most == inf else most + objective.skipped
    if objective.name != "brains":
        return Explanation(groups, None, None, pays_up_to)
    held, survived = sympy.Symbol("b"), [group for group in groups if group.brains is not None]
    formula = sympy.expand(sum(sympy.Rational(group.chance) * (held + group.brains) for group in survived))
    roots = sympy.solve(formula - held, held) if survived != groups else []
    return Explanation(groups, str(formula), Fraction(str(roots[0])) if roots else None, pays_up_to)


def _groups(objective: Objective, position: Position, action: Action) -> list[Group]:
    shown, spare = objective.within_reach(position)
    ready = moves.prepare(shown, action)
    assert ready
    chances: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
    worths: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
    for played, chance in outcomes(ready):
        if played.ended != "bust":
            gained = played.position.shotguns - ready.shotguns, played.score - ready.brains
            chances[gained] += chance
            worths[gained] += chance * (Fraction(objective.solved.worth(played)) + spare)
    groups = [
        Group(brains, shotguns, chance, plain_number(worths[shotguns, brains] / chance))
        for (shotguns, brains), chance in sorted(chances.items())
    ]
    bust = Fraction(1) - sum(chances.values())
    return [*groups, Group(None, None, bust, objective.solved.bust)] if bust else groups


def explanation_lines(objective: Objective, position: Position, action: Action) -> list[str]:
    found = explain(objective, position, action)
    total, stop = (objective.text(objective.worth(position, one)) for one in (action, Action.STOP))
    rows = [
        [_outcome(group), str(group.chance), percent(float(group.chance)), objective.text(group.worth)]
        for group in found.groups
    ]
    heads = ["outcome", "chance", "", "then wins" if objective.name == "win" else "then worth"]
    lines = [f"If you {headline(action, position.bus).lower()}"]
    lines += aligned([heads, *rows, ["in all", "1", "100.0%", total]])
    if position.is_start:
        return lines
    if objective.name == "brains":
        return [*lines, *_break_even(found)]
    aim = "wins" if objective.name == "win" else "gets the brains needed"
    return [*lines, f"So {doing(action, position.bus)} {aim} {total} of the time, and stopping {stop}."]


def _outcome(group: Group) -> str:
    if group.brains is None or group.shotguns is None:
        return "bust"
    return (
        f"{'-' if group.brains < 0 else '+'}{plural(abs(group.brains), 'brain')}, {plural(group.shotguns, 'shotgun')}"
    )


def _break_even(found: Explanation) -> list[str]:
    mean = f"With b brains, this one roll and then stopping gives {found.formula} on average"
    if found.break_even is not None:
        mean += f", which equals b at b = {found.break_even} ({float(found.break_even):.2f})"
    if found.pays_up_to is None:
        truth = "does not beat stopping even at the fewest brains that these dice can hold"
    elif found.pays_up_to == inf:
        truth = "beats stopping with any number of brains"
    else:
        truth = f"beats stopping with up to {plural(int(found.pays_up_to), 'brain')}"
    return [f"{mean}.", f"With best play after it, it {truth}."]
