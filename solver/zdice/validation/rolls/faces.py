"""Are the dice fair?"""

import math
from collections import Counter
from itertools import product

import numpy as np

from zdice.rules.dice import Face
from zdice.rules.ruleset import HAND, RuleSet
from zdice.simulator.faults import FAULTS
from zdice.simulator.records import FACES, NONE, bus_sides
from zdice.validation.report import Breach, Case, Comparison, Suspect, Test
from zdice.validation.rolls.breaches import Replayed
from zdice.validation.rolls.logs import NO_BUSTS, Logging
from zdice.validation.stats import about, binomial_p, needed_z

SHARE = 0.2  # of alpha
PLAINLY_DUE = 100  # throws of a face

_HARMLESS = (Face.BRAIN, Face.DOUBLE_BRAIN, Face.FEET)

Sides = dict[str, int]  # of each face


class Faces:
    def __init__(self, rules: RuleSet, log: Logging) -> None:
        self.rules, self.log, self.lacking = rules, log, Breach("a face that the die lacks")
        self.dice = {die.name: Sides(die.faces) for die in rules.dice} | {"bus": {str(f): n for f, n in rules.bus}}
        self.shown: dict[str, Counter[str]] = {name: Counter() for name in self.dice}
        self.weight = SHARE / sum(map(len, self.dice.values()))

    def see(self, batch: Replayed) -> None:
        dice, faces, sides = (batch.rolls["thrown"][name].copy() for name in ("dice", "faces", "side"))
        for (kind, die), (place, face) in product(enumerate(self.rules.dice), enumerate(FACES)):
            if len(at := np.flatnonzero((dice == kind) & (faces == place)) // HAND):
                self.shown[die.name][face] += len(at)
                if not die.has(face):
                    text = f"the {die.name} die has no {face} face"
                    batch.blame(self.lacking, at, lambda _, text=text: text)  # type: ignore[misc]
        names = [str(face) for face in bus_sides(self.rules)]
        self.shown["bus"].update(names[side] for side in sides[sides != NONE].tolist())

    def case(self, alpha: float, turns: int) -> Case:
        """It is right only if the log would show one wrong side on any die, the bus too if it is ridden."""
        thrown = [name for name, shown in self.shown.items() if shown or name != "bus"]
        times = max(self._needed(name, alpha) / max(self.shown[name].total(), 1) for name in thrown)
        unseen = (
            f"too few throws to show one wrong side; {about(max(turns * times, 200))} turns would" if times > 1 else ""
        )
        tests = [test for name, sides in self.dice.items() for test in self._tests(name, sides)]
        suspects = [one for one in self._suspects(alpha) if one.name in self.log.known or one.name not in FAULTS]
        return Case([self.lacking], tests, suspects, unseen=unseen if self.log.whole else NO_BUSTS)

    def _tests(self, name: str, sides: Sides) -> list[Test]:
        """A face that bears on busts, in a log without them, is tested only if it never shows at all."""
        shown, tests = self.shown[name], []
        trusted = [face for face in sides if self.log.whole or (face in _HARMLESS and not self.log.skewed)]
        for face in sides:
            among = trusted if face in trusted else list(sides)
            throws, chance = sum(shown[one] for one in among), sides[face] / sum(sides[one] for one in among)
            if throws and chance < 1 and (face in trusted or (not shown[face] and throws * chance > PLAINLY_DUE)):
                detail = f"{shown[face]:,} in {throws:,} throws, expected {throws * chance:,.0f}"
                p = binomial_p(shown[face], throws, chance)
                tests.append(Test(f"{name} faces: {face}", p, detail, self.weight))
        return tests

    def _fits(self, name: str, sides: Sides, alpha: float) -> bool:
        possible = self.shown[name].keys() <= sides.keys()
        return possible and all(test.p >= alpha * test.weight for test in self._tests(name, sides))

    def _suspects(self, alpha: float) -> list[Suspect]:
        """One cause for all the dice, if there is one; or for each wrong die, the faces that it seems to have."""
        wrong = [name for name, sides in self.dice.items() if not self._fits(name, sides, alpha)]
        if len(wrong) > 1 and self.log.whole and all(self._lacks_a_side(name, alpha) for name in wrong):
            return [Suspect("no-sixth-side", "dice that never show one of their sides, as if it were picked from five")]
        found = []
        for name in wrong:
            shown, size = self.shown[name], sum(self.dice[name].values())
            fitted = dict.fromkeys(sorted(shown, key=[*FACES, *shown].index), 1)
            while sum(fitted.values()) < size:
                fitted[max(fitted, key=lambda face: shown[face] * math.log(1 + 1 / fitted[face]))] += 1
            faces = ", ".join(f"{number} {face}" for face, number in fitted.items())
            if not self.log.whole and (len(fitted) < len(self.dice[name]) or not self._fits(name, fitted, alpha)):
                continue  # too much is missing to say more
            if sum(fitted.values()) > size or not self._fits(name, fitted, alpha):
                found.append(Suspect("loaded-die", f"a loaded {name} die, which no {size} faces would give"))
            elif name == "red" and Face.BRAIN not in fitted:
                found.append(Suspect("red-no-brain", f"{FAULTS['red-no-brain']} ({faces})"))
            elif name == "green" and fitted == {Face.BRAIN: 2, Face.FEET: 2, Face.SHOTGUN: 2}:
                found.append(Suspect("green-two-each", FAULTS["green-two-each"]))
            elif shown.total() >= self._needed(name, alpha) / 4:
                found.append(Suspect("wrong-faces", f"a {name} die with the faces {faces}"))
        return found

    def _lacks_a_side(self, name: str, alpha: float) -> bool:
        sides = Counter(self.dice[name])
        return any(self._fits(name, sides - Counter([face]), alpha) for face in sides)

    def _needed(self, name: str, alpha: float) -> float:
        """The throws that would show one wrong side."""
        return (needed_z(alpha * self.weight) * sum(self.dice[name].values())) ** 2 / 4

    def comparisons(self) -> list[Comparison]:
        found = []
        for name, sides in self.dice.items():
            if shown := self.shown[name]:
                due = [shown.total() * number / sum(sides.values()) for number in sides.values()]
                found.append(Comparison(f"Faces of the {name} die", [*map(str, sides)], [shown[f] for f in sides], due))
        return found
