"""Are the draws blind, and from the right cup? Each is set against its own cup, so any bot's draws add up."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np

from zdice.rules.chance import handfuls, throws
from zdice.rules.ruleset import HAND
from zdice.simulator.records import Records
from zdice.simulator.replay import FIRST_ROLL, LOW_CUP, draw_chance
from zdice.validation.report import Comparison, Test
from zdice.validation.rolls.engines import Engine
from zdice.validation.rolls.logs import Logging
from zdice.validation.stats import cells_for, chi_square, count_p, normal_p, pooled

SHARE = 0.02  # of alpha, for each test; the tests of the kinds of dice have five such between them
LEAST_VARIANCE = 5  # below this, a sum is too lumpy to test

_LEANS = {  # and the mechanism that each is evidence on
    "towards the dice already set out": "draws",
    "towards the feet of the roll before": "feet",
    "towards the dice that the turn before set out": "reset",
    "towards the feet that the turn before left": "reset",
}


class Draws:
    """For `draws`, and for `reset`: a turn's first draw must owe nothing to the turn before."""

    def __init__(self, engine: Engine, log: Logging) -> None:
        self.rules, self.log, self.box, self.dice = engine.rules, log, engine.box[0], engine.rules.dice
        self.replaced = self.box["with_replacement"] or self.box["draws_twice"]
        self.full = self.box["number"][: len(self.dice), None]
        self.sums: dict[str, Any] = defaultdict(lambda: np.zeros(3))  # as seen, as expected, and the variance
        self.first_hands = Counter[tuple[int, ...]]()

    def see(self, trace: Records) -> None:
        """The counts here have a row for each kind of die, and a column for each draw."""
        first = trace["in_play"] & FIRST_ROLL > 0
        keep = trace["sure"] & (first | (trace["in_play"] & LOW_CUP == 0))  # the rest is evidence on the refill
        at = np.flatnonzero(keep[1:]) + 1  # the very first has no roll before it

        def pile(name: str, rows: Any) -> Any:
            return np.array([trace[name][:, kind][rows] for kind in range(len(self.dice))], float)

        cup, drawn, first = pile("cup", at), pile("drawn", at), first[at]
        size, total = drawn.sum(0), cup.sum(0)
        share = (mean := self._expected(cup, size)) / np.maximum(size, 1)
        spread = size if self.replaced else size * (total - size) / np.maximum(total - 1, 1)
        for die, seen, due, one in zip(self.dice, drawn, mean, share, strict=True):
            self.sums[die.name] += seen.sum(), due.sum(), (spread * one * (1 - one)).sum()
        out, feet = sum(pile(name, at - 1) for name in ("singles", "doubles", "aside")), pile("feet", at - 1)
        for name, counts, among in zip(_LEANS, (out, feet, out, feet), (~first, ~first, first, first), strict=True):
            points = np.where(among, counts / np.maximum(self.full, 1), 0)
            points -= np.where(among, points.sum(1, keepdims=True) / max(among.sum(), 1), 0)  # so a bias leans no way
            variance = spread * ((share * points**2).sum(0) - (share * points).sum(0) ** 2)
            self.sums[name] += (drawn * points).sum(), (mean * points).sum(), variance.sum()
        whole = first & (cup == self.full).all(0) & (size == HAND)
        self.first_hands.update(zip(*drawn[:, whole].astype(int).tolist(), strict=True))

    def _expected(self, cup: Any, size: Any) -> Any:
        """How many of each kind each draw should hold."""
        grip = self.box["grip"][: len(self.dice), None]
        share = cup * grip / np.maximum((cup * grip).sum(0), 1e-9)
        if (grip == 1).all() or size.max(initial=0) <= 1 or self.replaced:
            return share * size
        rest = [self._expected(np.maximum(cup - one[:, None], 0), np.maximum(size - 1, 0)) for one in np.eye(len(grip))]
        return share * (size > 0) + sum(chance * mean for chance, mean in zip(share, rest, strict=True))

    def tests(self, mechanism: str, *, only_first_rolls: bool = False) -> list[Test]:
        """A log without its busts is short of risky dice. Only on first rolls is it known by how much.

        That shortage owes nothing to the turn before, so it does not spoil the tests of `reset`.
        """
        trusted = (self.log.whole or mechanism == "reset") and not only_first_rolls
        tests = self._first_hands_test() if mechanism == "draws" and not self.log.skewed else []
        for name, (seen, mean, variance) in self.sums.items() if trusted else ():
            if _LEANS.get(name) == mechanism and variance > LEAST_VARIANCE:
                detail = f"{(seen - mean) / variance**0.5:+.1f} standard errors that way"
                tests.append(Test(f"{mechanism}: lean {name}", normal_p(seen - mean, variance), detail, SHARE))
            elif mechanism == "draws" and name not in _LEANS and variance > LEAST_VARIANCE:
                detail, weight = f"{seen:,.0f} drawn, expected {mean:,.0f}", 5 * SHARE / len(self.dice)
                tests.append(Test(f"draws: {name}", count_p(seen, mean, variance), detail, weight))
        return tests

    def _first_hands_test(self) -> list[Test]:
        odds = sorted(
            ((self._first_chance(hand), hand) for hand in handfuls((HAND,) * len(self.dice), HAND)), reverse=True
        )
        chances, seen = np.array([(chance, self.first_hands[hand]) for chance, hand in odds]).T
        due = chances * seen.sum() / chances.sum()
        if len(cells := cells_for(due, seen.sum())) < 2:
            return []
        chi = float((pooled(seen - due, cells) ** 2 / pooled(due, cells)).sum())
        return [Test("draws: the hands of first rolls", *chi_square(chi, cells), SHARE)]

    def _first_chance(self, hand: tuple[int, ...]) -> float:
        """That a turn begins with this hand, and that the roll is logged."""
        chance = draw_chance(self.box, self.box["number"].copy(), np.array(hand, np.int8))
        if self.log.whole or not chance:
            return chance
        ways = throws(self.rules, hand, False, False)
        survived = sum(n for roll, n in ways.items() if roll.lives_left(self.rules.shotguns) > 0)
        return chance * survived / sum(ways.values())

    def comparison(self) -> Comparison:
        seen, mean, _ = np.array([self.sums[die.name] for die in self.dice]).T
        return Comparison("Dice drawn from the cup", [die.name for die in self.dice], seen.tolist(), mean.tolist())
