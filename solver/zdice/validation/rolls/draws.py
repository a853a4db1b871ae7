"""Are the draws blind, and from the right cup? Each is set against its own cup, so any bot's draws add up."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np

from zdice.rules.chance import handfuls, throws
from zdice.rules.ruleset import HAND
from zdice.rules.standing import MOST_PLAYERS
from zdice.simulator.records import Records
from zdice.simulator.replay import AN_ITEM, FIRST_ROLL, LOW_CUP, THE_BUS, TWO_HEROES, draw_chance
from zdice.validation.report import Comparison, Test
from zdice.validation.rolls.engines import Engine
from zdice.validation.rolls.logs import Logging
from zdice.validation.stats import cells_for, chi_square, count_p, normal_p, pooled

SHARE = 0.02  # of alpha, for each test; the tests of the kinds of dice have five such between them
LEAST_VARIANCE = 5  # below this, a sum is too lumpy to test

_AFTER = {"rescue": TWO_HEROES, "item": AN_ITEM, "bus": THE_BUS}  # once in play, these too could make a draw lean


class Draws:
    """For `draws`, and for `reset`: a turn's first draw must owe nothing to the turns before."""

    def __init__(self, engine: Engine, log: Logging) -> None:
        self.rules, self.log, self.box, self.dice = engine.rules, log, engine.box[0], engine.rules.dice
        self.replaced = self.box["with_replacement"] or self.box["draws_twice"]
        self.full = self.box["number"][: len(self.dice), None]
        self.sums: dict[str, Any] = defaultdict(lambda: np.zeros(3))  # as seen, as expected, and the variance
        self.leans: dict[tuple[str, str], Any] = defaultdict(lambda: np.zeros(3))  # likewise, by mechanism and way
        self.first_hands = Counter[tuple[int, ...]]()

    def see(self, trace: Records) -> None:
        """The counts here have a row for each kind of die, and a column for each draw."""
        first, is_head = trace["in_play"] & FIRST_ROLL > 0, not self.sums
        keep = trace["sure"] & (first | (trace["in_play"] & LOW_CUP == 0))  # the rest is evidence on the refill
        at = np.flatnonzero(keep[1:]) + 1  # the very first has no roll before it

        def pile(name: str, rows: Any) -> Any:
            return np.array([trace[name][:, kind][rows] for kind in range(len(self.dice))], float)

        cup, drawn, first = pile("cup", at), pile("drawn", at), first[at]
        size, total = drawn.sum(0), cup.sum(0)
        share = (mean := self._expected(cup, size)) / np.maximum(size, 1)
        spread = size if self.replaced else size * (total - size) / np.maximum(total - 1, 1)
        in_play = np.where(first, 0, trace["in_play"][at - 1])
        plain = in_play & sum(_AFTER.values()) == 0
        for die, seen, due, one in zip(self.dice, drawn, mean, share, strict=True):
            self.sums[die.name] += seen[plain].sum(), due[plain].sum(), (spread * one * (1 - one))[plain].sum()

        def lean(mechanism: str, way: str, among: Any, counts: Any) -> None:
            """Of some draws, towards the `counts` of dice that go with each."""
            points = counts / np.maximum(self.full, 1)
            points -= points.sum(1, keepdims=True) / max(points.shape[1], 1)  # so that a bias leans no way
            shares, sizes = share[:, among], spread[among]
            variance = (sizes * ((shares * points**2).sum(0) - (shares * points).sum(0) ** 2)).sum()
            self.leans[mechanism, way] += (drawn[:, among] * points).sum(), (mean[:, among] * points).sum(), variance

        singles, doubles, aside, feet = (pile(name, slice(None)) for name in ("singles", "doubles", "aside", "feet"))
        out = singles + doubles + aside
        later = np.flatnonzero(plain & ~first)
        lean("draws", "the dice already set out", later, out[:, at[later] - 1])
        lean("feet", "the feet of the roll before", later, feet[:, at[later] - 1])
        for mechanism, bit in _AFTER.items():
            some = np.flatnonzero(in_play & bit)
            lean(mechanism, "the dice already set out", some, out[:, at[some] - 1])
        # A player's own last turn was as many turns ago as there are players.
        ends, firsts = np.flatnonzero(trace["in_play"] & FIRST_ROLL)[1:] - 1, np.flatnonzero(first)
        turn_before = ends.searchsorted(at[firsts]) - 1
        for ago in range(MOST_PLAYERS if is_head else 1):
            some, end = firsts[turn_before >= ago], ends[turn_before[turn_before >= ago] - ago]
            when = f"{ago + 1} turns before" if ago else "the turn before"
            lean("reset", f"the dice that were set out {when}", some, out[:, end])
            lean("reset", f"the feet that were left {when}", some, feet[:, end])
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

    def tests(self, mechanism: str) -> list[Test]:
        """A log without its busts is short of risky dice. Only on first rolls is it known by how much.

        That shortage owes nothing to the turns before, so it does not spoil the tests of `reset`.
        """
        tests = self.first_hands_test() if mechanism == "draws" else []
        if not (self.log.whole or mechanism == "reset"):
            return tests
        for name, (seen, mean, variance) in self.sums.items() if mechanism == "draws" else ():
            if variance > LEAST_VARIANCE:
                detail, weight = f"{seen:,.0f} drawn, expected {mean:,.0f}", 5 * SHARE / len(self.dice)
                tests.append(Test(f"draws: {name}", count_p(seen, mean, variance), detail, weight))
        leans = {way: sums for (one, way), sums in self.leans.items() if one == mechanism}
        for way, (seen, mean, variance) in leans.items():
            if variance > LEAST_VARIANCE:
                detail = f"{(seen - mean) / variance**0.5:+.1f} standard errors that way"
                p, weight = normal_p(seen - mean, variance), SHARE / len(leans)
                tests.append(Test(f"{mechanism}: lean towards {way}", p, detail, weight))
        return tests

    def first_hands_test(self) -> list[Test]:
        odds = sorted(
            ((self._first_chance(hand), hand) for hand in handfuls((HAND,) * len(self.dice), HAND)), reverse=True
        )
        chances, seen = np.array([(chance, self.first_hands[hand]) for chance, hand in odds]).T
        due = chances * seen.sum() / chances.sum()
        if self.log.skewed or len(cells := cells_for(due, seen.sum())) < 2:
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
