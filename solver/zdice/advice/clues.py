"""What to look at, when bare counts leave the best action open."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from zdice.advice.fitting import column
from zdice.numeric.arrays import Array, kinds_of
from zdice.phrases import plural
from zdice.rules.dice import Die
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import HAND

ACTIONS = list(Action)
PARTS = {"feet": ["feet"], "shotguns": ["aside"], "brains": ["singles", "doubles"], "discarded": ["discarded"]}
IN_THE_CUP = 0.6  # the feet are in plain view and the cup is not, so a clue there must do this much better to be told
SLIGHT = 0.001  # a clue that mends a smaller share of the positions is not worth a glance


class Clue(NamedTuple):
    """The one exception to the likely action that is most worth knowing."""

    action: Action
    when: str  # such as "you hold a red foot"
    share: float  # how often the advice is right, with this exception made


def best_clue(found: list[Position], best: Array, shares: Array, likely: Action) -> Clue | None:
    """`best` is each position's best action, as a place in ACTIONS, and `shares` its share of the weight."""
    right = {action: shares * (best == place) for place, action in enumerate(ACTIONS)}
    clue, most = None, SLIGHT * IN_THE_CUP
    for when, holds, ease in _tests(found):
        for action in ACTIONS:
            gain = float((right[action] - right[likely]).sum(where=holds))
            if gain * ease > most * (1 + 1e-9):  # of two that say the same, the first is the plainer
                clue, most = Clue(action, when, round(float(right[likely].sum()) + gain, 12)), gain * ease
    return clue


def _tests(found: list[Position]) -> Iterator[tuple[str, Array, float]]:
    """Each thing that one can see at a glance, the positions where it holds, and how easy it is to see."""
    dice = found[0].rules.dice
    feet, cup, pile = column(found, "feet"), column(found, "cup"), column(found, "singles") + column(found, "doubles")
    for when, holds in _holding("", feet.sum(axis=0)):
        yield when, holds, 1.0
    for die, held, taken in zip(dice, feet, pile, strict=True):
        if die.hero:
            yield from ((when, holds, 1.0) for when, holds in _hero(die, {"feet": held, "brains": taken}))
        else:
            yield from ((when, holds, 1.0) for when, holds in _holding(f"{die.name} ", held))
    for die, left in zip(dice, cup, strict=True):
        yield from ((when, holds, IN_THE_CUP) for when, holds in _in_the_cup(die, left))


def _holding(colour: str, feet: Array) -> Iterator[tuple[str, Array]]:
    yield f"you hold no {colour}feet", feet == 0
    yield f"you hold {'an' if colour.startswith(tuple('aeiou')) else 'a'} {colour}foot", feet > 0
    yield f"you hold {HAND} {colour}feet", feet == HAND
    yield f"you hold 2 or more {colour}feet", feet >= 2
    yield f"you hold at most one {colour}foot", feet <= 1


def _hero(die: Die, places: dict[str, Array]) -> Iterator[tuple[str, Array]]:
    for place, there in places.items():
        yield f"the {die.name} die is among your {place}", there > 0
        yield f"the {die.name} die is not among your {place}", there == 0


def _in_the_cup(die: Die, left: Array) -> Iterator[tuple[str, Array]]:
    yield f"no {die.name} die is left in the cup", left == 0
    for number in range(1, die.number + 1):
        dice = plural(number, f"{die.name} die", f"{die.name} dice")
        yield f"the cup holds {dice}" if number == die.number else f"the cup holds at least {dice}", left >= number
        yield f"the cup holds at most {dice}", left <= number


def depends_on(found: list[Position], best: Array) -> list[str]:
    """The fewest parts whose colours would settle the best action."""
    colours = {part: kinds_of(np.vstack([column(found, field) for field in fields])) for part, fields in PARTS.items()}
    unknown = [part for part in PARTS if colours[part].any()]
    for size in range(1, len(unknown)):
        for some in combinations(unknown, size):
            known = kinds_of(colours[part] for part in some)
            if kinds_of([known, best]).max() == known.max():
                return list(some)
    return unknown
