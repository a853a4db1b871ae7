"""Where a player's loss goes, as a few habits: mistakes of one kind, with so many shotguns and brains."""

from typing import NamedTuple

import numpy as np

from zdice.advice.decisions import Decisions
from zdice.numeric.arrays import Array, kinds_of
from zdice.phrases import listed, plural
from zdice.rules.dice import Face
from zdice.rules.position import Action
from zdice.rules.ruleset import RuleSet
from zdice.strategies.facts import leaning

MOST_HABITS, COVERED = 8, 0.8  # they account for at least this share of the loss
KEPT = 0.92  # a habit names the narrowest feet, and then range of brains, that hold this share of its cost
TRIFLE = 0.01  # of the loss: a smaller habit is not listed
NO_LOSS = 1e-9  # brains a turn
FEET = ((1,), (-1,), (0,), (0, 1), (-1, 0), (-1, 0, 1))  # the ways to narrow by feet, the narrowest first
_DOING = {Action.STOP: "stop", Action.ROLL: "roll", Action.BUS: "take the bus"}


class Habit(NamedTuple):
    when: str
    did: Action
    best: Action
    cost: float  # brains a turn
    wrong: float  # how often `did` is a mistake in the positions that `when` describes, from 0 to 1

    def __str__(self) -> str:
        how = "always" if self.wrong > 1 - 1e-6 else "usually" if self.wrong > 0.5 else "sometimes"
        told = f"you {_DOING[self.did]}, where you should {how} {_DOING[self.best]}"
        return (
            f"{self.when[0].upper()}{self.when[1:]} {told}: {self.cost:.{2 if self.cost >= 0.1 else 3}f} brains a turn."
        )


def habits_in(rules: RuleSet, made: Decisions) -> list[Habit]:
    """The costliest first. If there would be too many, those with different shotguns are taken together."""
    lost, habits = made.lost, list[Habit]()
    for facts in ([made.lives, made.did, made.best], [made.did, made.best]):
        if lost.sum() < NO_LOSS:
            break
        kinds = kinds_of(facts)
        dear = np.flatnonzero(np.bincount(kinds, lost) > TRIFLE * lost.sum())
        habits = sorted((_habit(rules, made, lost * (kinds == kind)) for kind in dear), key=lambda one: -one.cost)
        if sum(habit.cost for habit in habits[:MOST_HABITS]) >= COVERED * lost.sum():
            break
    return habits[:MOST_HABITS]


def _habit(rules: RuleSet, made: Decisions, lost: Array) -> Habit:
    """`lost` is 0 but for mistakes of one kind."""
    first, lives = lost.argmax(), np.unique(made.lives[lost > 0]).tolist()
    feet = next(some for some in FEET if lost[np.isin(made.feet, some)].sum() >= KEPT * lost.sum())
    alike = np.isin(made.lives, lives) & np.isin(made.feet, feet) & (made.did == made.did[first])
    costs, often = (np.bincount(made.brains[alike], weights[alike]) for weights in (lost, made.often))
    mistaken = np.bincount(made.brains[alike], (made.often * (lost > 0))[alike])
    low, high = np.searchsorted(costs.cumsum() / costs.sum(), [(1 - KEPT) / 2, (1 + KEPT) / 2]).tolist()
    # There is no need to name an end, if past it the habit is still mostly a mistake, or never comes up.
    has_low, has_high = (mistaken[side].sum() < often[side].sum() / 2 for side in (np.s_[:low], np.s_[high + 1 :]))
    held = np.s_[low if has_low else 0 : high + 1 if has_high else None]
    return Habit(
        when_text(rules, lives, feet, _brains_text(low if has_low else None, high if has_high else None)),
        list(Action)[made.did[first]],
        list(Action)[made.best[first]],
        float(costs[held].sum()),
        float(mistaken[held].sum() / often[held].sum()),
    )


def when_text(rules: RuleSet, lives: list[int], feet: tuple[int, ...], brains: str = "") -> str:
    """`with 1 shotgun, more red feet than green and 3 to 4 brains`."""
    counts = [rules.shotguns - left for left in sorted(lives, reverse=True)]
    words = [
        plural(n, "shotgun") if n > 0 else "no shotguns" if n == 0 else "no shotguns but the helmet" for n in counts
    ]
    helmet = " (one more with the helmet)" if Face.HELMET in rules.items and min(counts) > 0 else ""
    return f"with {listed(filter(None, [listed(words, 'or') + helmet, _feet_text(rules, feet), brains]))}"


def _feet_text(rules: RuleSet, feet: tuple[int, ...]) -> str:
    safe, risky = (
        next((die.name for die in rules.dice if leaning(die) == way), word)
        for way, word in ((1, "safe"), (-1, "risky"))
    )
    texts = {
        (1,): f"more {safe} feet than {risky}",
        (-1,): f"more {risky} feet than {safe}",
        (0,): f"as many {safe} feet as {risky}",
        (0, 1): f"no more {risky} feet than {safe}",
        (-1, 0): f"no more {safe} feet than {risky}",
    }
    return texts.get(feet, "") if any(map(leaning, rules.dice)) else ""


def _brains_text(low: int | None, high: int | None) -> str:
    if high is None:
        return "" if low is None else f"{low} or more brains"
    if high in (0, low):
        return plural(high, "brain") if high else "no brains"
    return f"up to {plural(high, 'brain')}" if low is None else f"{low} to {high} brains"
