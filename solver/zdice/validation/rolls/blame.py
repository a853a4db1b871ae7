"""Whose fault is it, when no known fault explains something?

A mechanism is wrong only on evidence that no fault elsewhere could explain, and right only if nothing unexplained
touches it. An event is usually the work of one mechanism, but others may lead to it too: some always, and some only
once they have come into play in that turn, such as the refill once the cup is low.

A mechanism's *rivals* are the others that could have caused the evidence against it. Play is *plain* while nothing
that could matter has come into play.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from zdice.simulator import replay as r
from zdice.validation.report import RULES, Breach, Case, Test
from zdice.validation.rolls.breaches import Breaches
from zdice.validation.rolls.draws import Draws

CUP = ("reset", "feet", "draws")  # with a fault in one of these, it is not known what the cup holds
IN_PLAY = {"refill": r.LOW_CUP, "rescue": r.TWO_HEROES, "item": r.AN_ITEM, "bus": r.THE_BUS}
FEWEST = 5  # events; fewer may be strays
# If the cup is low for more than this share of the rolls after a turn's first, then other mechanisms' faults may show
# only with a low cup too. So that is no longer a reason to blame the refill.
OFTEN_LOW = 0.4
BY_CHANCE = 1e-3  # a pattern that is rarer than this is no accident


class Causes(NamedTuple):
    usual: str
    others: tuple[str, ...] = ()
    if_in_play: tuple[str, ...] = ()


_CAUSES = {
    r.AFTER_END: Causes("scores", (), ("item", "bus")),
    r.ILLEGAL: Causes("bus", ("reset", "feet"), ("item",)),
    r.NO_DRAW: Causes("refill", CUP, ("rescue", "item", "bus")),
    r.FEET_LEFT: Causes("feet", (), ("refill", "item", "bus")),
    r.MISCOUNT: Causes("feet", ("reset", "draws"), ("refill", "item", "bus")),
    r.NOT_IN_CUP: Causes("draws", ("reset", "feet"), tuple(IN_PLAY)),
    r.WRONG_LOSS: Causes("bus", (*CUP, "scores"), ("refill", "rescue", "item")),
    r.WRONG_SCORE: Causes("scores", ("log",), tuple(IN_PLAY)),
    r.HUGE_SCORE: Causes("scores", ("log", "reset")),
    r.FALSE_BUST: Causes("scores", (), ("refill", "item", "bus")),
    r.BROKEN_OFF: Causes("log", (), ("refill",)),
    r.GOES_ON: Causes("log", ("decisions",)),
}
_ON_A_FIRST_ROLL = Causes("reset", ("draws", "feet"))  # when no feet can be held, and the cup cannot be short


class Clue(NamedTuple):
    """Events of one kind, and all that could have caused them."""

    breach: Breach
    causes: Causes
    has_no_sure_cause: bool

    @property
    def mechanisms(self) -> tuple[str, ...]:
        return self.causes.usual, *self.causes.others, *self.causes.if_in_play


class Blame:
    """What one replay leaves unexplained. Faults with names have been found in the mechanisms `named`."""

    def __init__(self, breaches: Breaches, draws: Draws, named: Collection[str], alpha: float) -> None:
        self.alpha, self.named = alpha, {*named}
        self.tests = {name: draws.tests(name) for name in (*CUP, "rescue", "item", "bus")}
        self.breaches: dict[str, list[Breach]] = defaultdict(list)
        self.rivals: dict[str, set[str]] = {}  # of each mechanism that has evidence against it; none if that is sure
        self.touched: dict[str, str] = {}  # by the evidence against which
        self.hinted = set[str]()  # by a lean of the draws that is too slight to fail its test

        clues = [_clue(problem, in_play, breach) for (problem, in_play), breach in breaches.found.items()]
        plain = [clue for clue in clues if not clue.causes.if_in_play]
        self._weigh_the_cup([clue for clue in plain if clue.causes.usual in CUP], draws)
        for clue in plain:
            if clue.causes.usual not in CUP:
                self._lay(clue.causes.usual, clue, self._broken(clue.causes.others))
        for name in {clue.causes.usual for clue in plain if clue.has_no_sure_cause}:  # it taints the rest of its kind
            self.rivals[name] = {one for clue in plain if clue.causes.usual == name for one in clue.causes.others}
        self._weigh_the_rest([clue for clue in clues if clue.causes.if_in_play], breaches.rolls)
        for name in IN_PLAY:
            if self._fail(self.tests.get(name, [])):
                self.rivals.setdefault(name, {"draws"})
                self._touch(name, ["draws"])

    def _fail(self, tests: list[Test]) -> bool:
        return any(test.fails(self.alpha) for test in tests)

    def _broken(self, mechanisms: Collection[str]) -> set[str]:
        return {*mechanisms} & {*self.named, *self.rivals}

    def _lay(self, name: str, clue: Clue, rivals: set[str]) -> None:
        """One sure clue, which is one with no `rivals`, is enough to leave the mechanism with none."""
        self.breaches[name].append(clue.breach)
        is_sure = not rivals or self.rivals.get(name) == set()
        self.rivals[name] = set() if is_sure else rivals | self.rivals.get(name, set())
        self._touch(name, clue.mechanisms)

    def _touch(self, name: str, others: Collection[str]) -> None:
        self.touched = dict.fromkeys(others, name) | self.touched

    def _weigh_the_cup(self, clues: list[Clue], draws: Draws) -> None:
        """Only `reset` can make a draw depend on earlier turns, and only `feet` can leave feet out of a roll."""
        leans = {name: [test.p for test in self.tests[name] if "lean" in test.name] for name in CUP}
        least = {name: min(chances) * len(chances) if chances else 1.0 for name, chances in leans.items()}
        if self._fail(self.tests["reset"]):
            self.rivals["reset"] = set()
        for clue in sorted(clues, key=lambda clue: CUP.index(clue.causes.usual)):
            if clue.causes.usual != "draws":
                self._lay(clue.causes.usual, clue, self._broken(clue.causes.others))
        # If the feet are taken not to be held, no roll is impossible, so only the odds can show that they are.
        if "feet" in self.named and "reset" not in self.rivals and self._fail(self.tests["feet"]):
            self.rivals.setdefault("feet", set())
        self.hinted = {name for name in ("reset", "feet") if least[name] < min(BY_CHANCE, least["draws"])}
        doubts = self._broken(("reset", "feet")) | self.hinted
        for clue in clues:
            if clue.causes.usual == "draws":
                self._lay("draws", clue, doubts)
        if self._fail(draws.first_hands_test()):
            self.rivals["draws"] = doubts - {"feet"}
        elif self._fail(self.tests["draws"]) or ("feet" not in self.rivals and self._fail(self.tests["feet"])):
            self.rivals["draws"] = doubts
        if "feet" not in self.rivals:  # as feet are held, its test is of what is drawn beside them
            self.tests["draws"] += self.tests.pop("feet")
        for name in CUP:
            if name in self.rivals:
                self._touch(name, [*(CUP if name == "draws" else ["draws"]), "refill"])

    def _weigh_the_rest(self, clues: list[Clue], rolls: Mapping[int, int]) -> None:
        """A mechanism that fails in plain play takes all of its kinds of event. Else, whatever is always in play."""
        plainly = {*self.rivals}
        for clue in [clue for clue in clues if clue.causes.usual in plainly]:
            self._lay(clue.causes.usual, clue, self.rivals[clue.causes.usual])
            clues.remove(clue)
        later = {in_play: n for in_play, n in rolls.items() if not in_play & r.FIRST_ROLL}
        while clues:
            times = {name: sum(c.breach.times for c in clues if name in c.causes.if_in_play) for name in IN_PLAY}
            name = max(times, key=times.__getitem__)
            some = [clue for clue in clues if name in clue.causes.if_in_play]
            clues = [clue for clue in clues if clue not in some]
            rivals = {other for other in IN_PLAY if all(other in clue.mechanisms for clue in some)}
            rivals |= self._broken({*CUP, *(other for clue in some for other in clue.mechanisms)})
            share = sum(n for in_play, n in later.items() if in_play & IN_PLAY[name]) / max(sum(later.values()), 1)
            if times[name] < FEWEST or share ** times[name] > BY_CHANCE or (name == "refill" and share > OFTEN_LOW):
                rivals |= {clue.causes.usual for clue in some}
            for clue in some:
                self._lay(name, clue, rivals - {name})

    def case(self, name: str) -> Case:
        rivals = [other for other in RULES if other in self.rivals.get(name, ())]
        return Case(self.breaches.get(name, []), self.tests.get(name, []), rivals=rivals)


def _clue(problem: int, in_play: int, breach: Breach) -> Clue:
    if in_play & r.FIRST_ROLL and problem in (r.FEET_LEFT, r.MISCOUNT):
        return Clue(breach, _ON_A_FIRST_ROLL, problem == r.MISCOUNT)
    causes = _CAUSES[problem]
    causes = causes._replace(if_in_play=tuple(name for name in causes.if_in_play if in_play & IN_PLAY[name]))
    return Clue(breach, causes, problem == r.HUGE_SCORE)
