"""Are the dice fair, and the draws? Tests on a roll log's counts, and the lopsided dice that would fit them."""

from collections import Counter
from collections.abc import Iterator
from math import log

import numpy as np

from zdice.rules.dice import BusFace, Face
from zdice.rules.play import Roll
from zdice.rules.ruleset import RuleSet
from zdice.simulator.faults import TURN_FAULTS
from zdice.validation.replay import Draw
from zdice.validation.report import Comparison, Report, Suspect, Test, binomial_p, count_p, skewed_p
from zdice.validation.variants import draw_chance

Shown = Counter[Face | BusFace]
Sides = dict[Face | BusFace, int]


def faces_shown(rules: RuleSet, rolls: Counter[Roll]) -> Iterator[tuple[str, Sides, Shown]]:
    """For each die that was thrown: its name, its faces, and how often each came up."""
    shown = [Shown() for _ in range(len(rules.dice) + 1)]
    for roll, times in rolls.items():
        for kind, face in (*roll.throw, *([(-1, roll.bus)] if roll.bus else ())):
            shown[kind][face] += times
    dice = [*((die.name, Sides(die.faces)) for die in rules.dice), ("bus", Sides(rules.bus))]
    return ((name, sides, counts) for (name, sides), counts in zip(dice, shown, strict=True) if counts.total())


def face_tests(name: str, sides: Sides, shown: Shown) -> list[Test]:
    throws, tests = shown.total(), []
    for face, number in sides.items():
        chance = number / sum(sides.values())
        detail = f"{shown[face]:,} in {throws:,} throws, expected {throws * chance:,.0f}"
        tests.append(Test(f"{name} faces: {face}", binomial_p(shown[face], throws, chance), detail))
    return tests if len(sides) > 1 else []


def test_faces(report: Report, rules: RuleSet, rolls: Counter[Roll]) -> None:
    for name, sides, shown in faces_shown(rules, rolls):
        report.tests += face_tests(name, sides, shown)
        expected = [shown.total() * number / sum(sides.values()) for number in sides.values()]
        report.comparisons.append(
            Comparison(f"Faces of the {name} die", list(map(str, sides)), [shown[f] for f in sides], expected)
        )


def wrong_faces(rules: RuleSet, rolls: Counter[Roll], level: float) -> Iterator[tuple[float, Suspect]]:
    """For each die that fails, the die with as many sides that fits best, and what it gains in log-likelihood."""
    for name, sides, shown in faces_shown(rules, rolls):
        if shown.keys() <= sides.keys() and all(test.p >= level for test in face_tests(name, sides, shown)):
            continue
        fitted = dict.fromkeys((face for face in (*sides, *shown) if shown[face]), 1)
        while sum(fitted.values()) < sum(sides.values()):
            fitted[max(fitted, key=lambda face: shown[face] * log(1 + 1 / fitted[face]))] += 1
        gain = sum(shown[face] * log(number / sides.get(face, 1e-9)) for face, number in fitted.items())
        fits = fitted != sides and all(test.p >= level for test in face_tests(name, fitted, shown))
        listed = ", ".join(f"{number} {face}" for face, number in fitted.items())
        suspect = Suspect("wrong-faces", f"a {name} die with the faces {listed}")
        if not fits:
            gain = sum(
                n * log(n / shown.total() * sum(sides.values()) / sides.get(f, 1e-9)) for f, n in shown.items() if n
            )
            suspect = Suspect(
                "loaded-die", f"a loaded {name} die, which no set of {sum(sides.values())} faces would give"
            )
        elif name == "red" and Face.BRAIN not in fitted:
            suspect = Suspect("red-no-brain", f"{TURN_FAULTS['red-no-brain']} ({listed})")
        elif name == "green" and fitted == dict.fromkeys((Face.BRAIN, Face.FEET, Face.SHOTGUN), 2):
            suspect = Suspect("green-two-each", TURN_FAULTS["green-two-each"])
        yield gain, suspect


class Draws:
    """Running sums over draws: each is compared with its own cup, so they add up whatever the player does."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self.seen, self.mean, self.variance = np.zeros((3, len(rules.dice)))
        self.to_full, self.to_aside = np.zeros((2, 3))  # how draws lean: the sum, its variance, its third moment
        self.kept = Counter[Draw]()

    def add(self, draws: Counter[Draw]) -> None:
        if not draws:
            return
        cup, drawn = np.array([draw.cup for draw in draws], float), np.array([draw.drawn for draw in draws], float)
        times, size, total = (
            np.array(list(draws.values()))[:, None],
            drawn.sum(1, keepdims=True),
            cup.sum(1, keepdims=True),
        )
        share, spread = cup / np.maximum(total, 1), times * size * (total - size) / np.maximum(total - 1, 1)
        self.seen += (times * drawn).sum(0)
        self.mean += (times * size * share).sum(0)
        self.variance += (spread * share * (1 - share)).sum(0)
        full = np.array([die.number for die in self.rules.dice])
        aside = np.array([draw.aside or (0,) * len(full) for draw in draws])
        for sums, other_cup in ((self.to_full, full), (self.to_aside, cup + aside)):
            points = np.log(np.maximum(other_cup, 1) / np.maximum(cup, 1))  # what each die says for that cup
            points -= (share * points).sum(1, keepdims=True)
            skew = np.maximum(total - 2 * size, 0) / np.maximum(total - 2, 1)
            sums += (
                (times * drawn * points).sum(),
                (spread * share * points**2).sum(),
                (spread * skew * share * points**3).sum(),
            )
        if len(self.kept) < 20_000:
            self.kept += draws

    def test(self, report: Report) -> None:
        for die, seen, mean, variance in zip(self.rules.dice, self.seen, self.mean, self.variance, strict=True):
            if variance > 5:
                detail = f"{seen:,.0f} drawn, expected {mean:,.0f}"
                report.tests.append(Test(f"draws: {die.name}", count_p(seen, mean, variance), detail))
        # Refills are rare, so the test of them has little to go on, and gets half of alpha.
        for name, sums, weight in (
            ("a full cup", self.to_full, 1),
            ("the shotgun dice, after a refill", self.to_aside, len(report.tests) + 3),
        ):
            if sums[1] > 1:
                detail = f"{sums[0] / sums[1] ** 0.5:+.1f} standard errors that way"
                report.tests.append(Test(f"draws: lean towards {name}", skewed_p(*sums), detail, weight))
        names = [die.name for die in self.rules.dice]
        report.comparisons.append(Comparison("Dice drawn from the cup", names, self.seen.tolist(), self.mean.tolist()))

    def bias(self) -> tuple[float, Suspect]:
        """The die that is furthest from its share, and how readily it seems to be taken."""
        from scipy.optimize import minimize_scalar

        common = [(draw, times) for draw, times in self.kept.most_common(3000) if any(draw.drawn)]

        def fit(kind: int) -> tuple[float, float, int]:
            def loss(power: float) -> float:
                return -sum(times * log(draw_chance(cup, drawn, kind, 2.0**power)) for (cup, drawn, _), times in common)

            best = minimize_scalar(loss, bounds=(-4, 4), method="bounded", options={"xatol": 0.005})
            return loss(0.0) - float(best.fun), 2.0 ** float(best.x), kind

        furthest = np.argsort(-((self.seen - self.mean) ** 2) / np.maximum(self.variance, 1))[:2]
        gain, bias, kind = max(map(fit, furthest.tolist()))
        return gain, Suspect(
            "biased-draw",
            f"a biased draw, which takes {self.rules.dice[kind].name} {bias:.2f} times as readily as it should",
        )
