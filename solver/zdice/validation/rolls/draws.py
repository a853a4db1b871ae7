"""Are the draws blind, and from the right cup? Each is set against its own cup, so any bot's draws add up."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
from scipy import special

from zdice.rules.chance import handfuls, throws
from zdice.rules.ruleset import HAND
from zdice.simulator.records import Records
from zdice.simulator.replay import FIRST_ROLL, LOW_CUP, draw_chance
from zdice.validation.report import Comparison, Test
from zdice.validation.rolls.engines import Engine
from zdice.validation.rolls.logs import Logging
from zdice.validation.stats import count_p, normal_p

SHARE = 0.02  # of alpha, for each test; the tests of the kinds of dice have five such between them
THINNEST = 20  # the rarest hands are pooled until they expect this many
LEAST_VARIANCE = 5  # below this, a sum is too lumpy to test

_LEANS = {
    "draws": ("towards the dice already set out",),
    "feet": ("towards the feet of the roll before",),
    "reset": ("towards the dice that the turn before set out", "towards the feet that the turn before left"),
}


class Draws:
    """For `draws`, and for `reset`: a turn's first draw must owe nothing to the turn before."""

    def __init__(self, engine: Engine, log: Logging) -> None:
        self.rules, self.log = engine.rules, log
        self.box, self.dice = engine.box[0], engine.rules.dice
        self.full = self.box["number"][: len(self.dice)]
        self.sums: dict[str, Any] = defaultdict(lambda: np.zeros(3))  # as seen, as expected, and the variance
        self.first_hands = Counter[tuple[int, ...]]()

    def see(self, trace: Records) -> None:
        kinds = len(self.dice)
        first = trace["in_play"] & FIRST_ROLL > 0
        keep = trace["sure"] & (first | (trace["in_play"] & LOW_CUP == 0))  # the rest is evidence on the refill
        keep[:1] = False  # it has no roll before it
        cup, drawn = (trace[name][keep, :kinds].astype(float) for name in ("cup", "drawn"))
        first, before, size = first[keep], np.flatnonzero(keep) - 1, drawn.sum(1, keepdims=True)
        mean, total = self._expected(cup, size), cup.sum(1, keepdims=True)
        share, spread = mean / np.maximum(size, 1), size[:, 0]
        if not (self.box["with_replacement"] or self.box["draws_twice"]):
            spread = (size * (total - size) / np.maximum(total - 1, 1))[:, 0]

        def add(name: str, points: Any) -> None:
            variance = (spread @ (share * points**2)).sum() - spread @ np.einsum("rk,rk->r", share, points) ** 2
            self.sums[name] += np.vdot(drawn, points), np.vdot(mean, points), variance

        def centred(counts: Any, rows: Any) -> Any:
            """So that a draw which merely favours one kind leans no way."""
            points = counts[:, :kinds] / np.maximum(self.full, 1)
            return (points - points[rows].sum(0) / max(rows.sum(), 1)) * rows[:, None]

        for kind, die in enumerate(self.dice):
            one = share[:, kind]
            self.sums[die.name] += drawn[:, kind].sum(), mean[:, kind].sum(), spread @ (one * (1 - one))
        out, feet = (trace["singles"] + trace["doubles"] + trace["aside"])[before], trace["feet"][before]
        add(_LEANS["draws"][0], centred(out, ~first))
        add(_LEANS["feet"][0], centred(feet, ~first))
        add(_LEANS["reset"][0], centred(out, first))
        add(_LEANS["reset"][1], centred(feet, first))
        whole = first & (cup == self.full).all(1) & (size[:, 0] == HAND)
        self.first_hands.update(map(tuple, drawn[whole].astype(int).tolist()))

    def _expected(self, cup: Any, size: Any) -> Any:
        """How many of each kind each draw should hold."""
        grip = self.box["grip"][: len(self.dice)]
        share = cup * grip / np.maximum((cup * grip).sum(1, keepdims=True), 1e-9)
        if (grip == 1).all() or size.max(initial=0) <= 1 or self.box["with_replacement"] or self.box["draws_twice"]:
            return share * size
        rest = [self._expected(np.maximum(cup - one, 0), np.maximum(size - 1, 0)) for one in np.eye(len(grip))]
        return share * (size > 0) + sum(share[:, [kind]] * mean for kind, mean in enumerate(rest))

    def tests(self, mechanism: str, *, only_first_rolls: bool = False) -> list[Test]:
        """A log without its busts is short of risky dice. Only on first rolls is it known by how much."""
        tests = self._first_hands_test() if mechanism == "draws" and not self.log.skewed else []
        for name, (seen, mean, variance) in self.sums.items() if self.log.whole and not only_first_rolls else ():
            if name in _LEANS[mechanism] and variance > LEAST_VARIANCE:
                detail = f"{(seen - mean) / variance**0.5:+.1f} standard errors that way"
                tests.append(Test(f"{mechanism}: lean {name}", normal_p(seen - mean, variance), detail, SHARE))
            elif mechanism == "draws" and not name.startswith("towards") and variance > LEAST_VARIANCE:
                detail, weight = f"{seen:,.0f} drawn, expected {mean:,.0f}", 5 * SHARE / len(self.dice)
                tests.append(Test(f"draws: {name}", count_p(seen, mean, variance), detail, weight))
        return tests

    def _first_hands_test(self) -> list[Test]:
        odds = {hand: self._first_chance(hand) for hand in handfuls((HAND,) * len(self.dice), HAND)}
        turns, cells = self.first_hands.total(), [[0.0, 0.0]]
        for hand in sorted(odds, key=odds.__getitem__, reverse=True):
            if cells[-1][1] >= THINNEST and turns - sum(due for _, due in cells) >= THINNEST:
                cells.append([0.0, 0.0])
            cells[-1] = [cells[-1][0] + self.first_hands[hand], cells[-1][1] + turns * odds[hand] / sum(odds.values())]
        if len(cells) < 2:
            return []
        chi = sum((seen - due) ** 2 / due for seen, due in cells)
        detail = f"chi-square {chi:,.1f} on {len(cells) - 1} degrees of freedom"
        return [Test("draws: the hands of first rolls", float(special.chdtrc(len(cells) - 1, chi)), detail, SHARE)]

    def _first_chance(self, hand: tuple[int, ...]) -> float:
        """That a turn begins with this hand, and that the roll is logged."""
        chance = draw_chance(self.box, self.box["number"].copy(), np.array(hand, np.int8))
        if self.log.whole or not chance:
            return chance
        ways = throws(self.rules, hand, False, False)
        return (
            chance * sum(n for roll, n in ways.items() if roll.lives_left(self.rules.shotguns) > 0) / sum(ways.values())
        )

    def comparison(self) -> Comparison:
        seen, mean, _ = np.array([self.sums[die.name] for die in self.dice]).T
        return Comparison("Dice drawn from the cup", [die.name for die in self.dice], seen.tolist(), mean.tolist())
