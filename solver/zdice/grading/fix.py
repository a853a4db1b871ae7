"""The one change that would gain most: a new stopping point for one count of shotguns, or taking the bus."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from zdice.advice.decisions import Decisions
from zdice.advice.habits import FEET, when_text
from zdice.numeric.arrays import Array
from zdice.phrases import plural
from zdice.rules.ruleset import RuleSet
from zdice.strategies.clauses import Clauses, Look
from zdice.strategies.spread import spread
from zdice.turn import BUS, ROLL, STOP

BRAINS, ROLLS = 16, 6  # more than so many are taken to be alike; and as a stopping point, BRAINS is never
TRIED = 3  # changes that look best from the decisions made, and are then played out in full
SIMPLER = 0.9  # a change that looks at the feet is harder to follow, so only this share of its gain counts
WORTH_SAYING = 5e-4  # brains a turn
SIDES = 8  # of the coin by which a likeness makes its random choices


class Change(NamedTuple):
    lives: int
    feet: tuple[int, ...]
    stop_at: int | None  # None: stop as before, but take the bus with any lives and feet

    def text(self, rules: RuleSet) -> str:
        if self.stop_at is None:
            return "Whenever you go on, take the bus if you can."
        when = when_text(rules, [self.lives], self.feet).replace("w", "W", 1)
        if self.stop_at in (0, BRAINS):
            return f"{when}, always {'roll' if self.stop_at else 'stop'}."
        return f"{when}, roll until you have {plural(self.stop_at, 'brain')}, and then stop."


class Changed(Clauses):
    def __init__(self, before: Clauses, change: Change) -> None:
        self._before, self._change = before, change
        self.rules, self.name, self.coins, self.safest_first = (
            before.rules,
            before.name,
            before.coins,
            before.safest_first,
        )
        self._uses(before.used | {"lives", "brains", "feet_balance"})

    def wishes(self, look: Look) -> list[tuple[Any, Any]]:
        (lives, feet, stop_at), wishes = self._change, self._before.wishes(look)
        if stop_at is None:
            return [(stop, True) for stop, _ in wishes]
        there = (look("lives") == lives) & np.isin(np.sign(look("feet_balance")), feet)
        return [(np.where(there, np.minimum(look("brains"), BRAINS - 1) >= stop_at, stop), bus) for stop, bus in wishes]

    def settles(self, fact: str) -> int | None:
        before = self._before.settles(fact)
        return before if before is None or fact == "rolls" else max(before, BRAINS)


class Likeness(Clauses):
    """Plays as a bot was seen to, by lives, brains, feet and rolls. Where it was not seen, as in the nearest place."""

    coins = (Fraction(1, SIDES),) * SIDES

    def __init__(self, rules: RuleSet, made: Decisions) -> None:
        self.rules, self.name = rules, "its likeness"
        self._uses(frozenset(["lives", "brains", "feet_balance", *["rolls"] * bool(made.rolls.max() > 1)]))
        shape = rules.shotguns + 2, BRAINS, 3, ROLLS + 1
        times = np.zeros((BUS + 1, *shape))
        cells = made.lives, np.minimum(made.brains, BRAINS - 1), made.feet + 1, np.minimum(made.rolls, ROLLS)
        np.add.at(times, (made.did, *cells), made.often)
        seen, every = np.argwhere(times.sum(axis=0)), np.argwhere(np.ones(shape))
        nearest = seen[(np.abs(every[:, None] - seen) @ (20, 2, 1, 3)).argmin(axis=1)]  # lives matter most
        times = times[:, *nearest.T].reshape(times.shape)
        self._stops = times[STOP] / times.sum(axis=0)
        self._takes_the_bus = made.often[made.did == BUS].sum() > made.often[made.did == ROLL].sum() / 2

    def wishes(self, look: Look) -> list[tuple[Any, Any]]:
        rolls = min(look("rolls"), ROLLS) if self.uses_rolls else 1
        cell = look("lives"), np.minimum(look("brains"), BRAINS - 1), np.sign(look("feet_balance")) + 1, rolls
        return [(self._stops[cell] > (side + 0.5) / SIDES, self._takes_the_bus) for side in range(SIDES)]

    def settles(self, fact: str) -> int | None:
        return BRAINS if fact == "brains" else ROLLS


def best_change(strategy: Clauses, made: Decisions) -> tuple[Change, float] | None:
    """And the brains a turn that it gains."""
    promising = sorted(_promising(made), key=lambda pair: -pair[0])[:TRIED]
    changes = [change for gain, some in promising if gain > WORTH_SAYING for change in some]
    before = spread(strategy).mean if changes else 0.0
    gains = {change: spread(Changed(strategy, change)).mean - before for change in changes}
    best = max(gains, key=lambda one: gains[one] * (1 if one.feet == FEET[-1] else SIMPLER), default=None)
    return (best, gains[best]) if best and gains[best] > WORTH_SAYING else None


def _promising(made: Decisions) -> Iterator[tuple[float, set[Change]]]:
    """What a change would gain in the decisions made, if all that followed were perfect.

    They cannot tell apart the stopping points past the most brains that were seen, so the highest is tried too.
    """
    stopping: Array = -made.often * made.taken
    going_on = made.often * (made.did == STOP) * made.premiums[ROLL]
    for lives, feet in product(np.unique(made.lives).tolist(), FEET):
        there = (made.lives == lives) & np.isin(made.feet, feet)
        brains = np.minimum(made.brains[there], BRAINS - 1)
        below, from_there = (np.bincount(brains, gains[there], BRAINS) for gains in (going_on, stopping))
        by_stop = np.append(0, below.cumsum()) + np.append(from_there[::-1].cumsum()[::-1], 0)
        best = np.flatnonzero(by_stop >= by_stop.max() - 1e-12)[[0, -1]].tolist()
        yield by_stop.max() * (1 if feet == FEET[-1] else SIMPLER), {Change(lives, feet, stop_at) for stop_at in best}
    by_bus = made.often @ ((made.did == ROLL) * (made.premiums[BUS] - made.premiums[ROLL]))
    yield float(by_bus), {Change(0, FEET[-1], None)}
