"""Events that cannot happen, and the turn that shows each, replayed."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from zdice.phrases import plural
from zdice.rules.ruleset import RuleSet, write_dice
from zdice.simulator import replay as r
from zdice.simulator.records import ACTIONS, FACES, NONE, Records, bus_sides
from zdice.validation.report import SHOWN, Breach

MOST_TOLD = 8  # rolls of a turn

_KINDS = {
    r.AFTER_END: "a roll after the turn is over",
    r.ILLEGAL: "an illegal action",
    r.NO_DRAW: "an illegal action",
    r.FEET_LEFT: "feet not rolled again",
    r.MISCOUNT: "a wrong number of dice",
    r.NOT_IN_CUP: "a die that is not in the cup",
    r.WRONG_LOSS: "a wrong brain given up",
    r.WRONG_SCORE: "a wrong score",
    r.HUGE_SCORE: "a wrong score",
    r.FALSE_BUST: "a wrong action",
    r.BROKEN_OFF: "a wrong action",
    r.GOES_ON: "a wrong action",
}


class Replayed(NamedTuple):
    """A batch of `LOGGED` rolls, and their `TRACE` under some engine."""

    rules: RuleSet
    rolls: Records
    trace: Records

    def scores(self) -> Records:
        """What each turn's dice should score."""
        return np.where(self.trace["dead"], 0, self.trace["brains"])[self.rolls["last"]]

    def blame(self, breach: Breach, places: Any, text: Callable[[int], str]) -> None:
        """Add the rolls at these `places` to a breach. `text` says what is wrong with one."""
        for at in places[: SHOWN - len(breach.events)]:
            breach.add(int(self.rolls[at]["line"]), text(at), 0, self.story(at, text(at)))
        breach.times += len(places)

    def story(self, at: int, point: str) -> list[str]:
        """A turn as far as roll `at`: the cup and the feet before each roll, and then the `point` of it."""
        lines, first = [], at - min(int(self.rolls[at]["roll"]), MOST_TOLD) + 1
        for place in range(first, at + 1):
            before = f"cup {self._dice(place, 'cup')}; feet {self._dice(place, 'held')}"
            lines += [f"  line {self.rolls[place]['line']}: {before}", f"    rolls {self.roll_text(place)}"]
        return [*lines, f"  -> line {self.rolls[at]['line']}: {point}"]

    def roll_text(self, at: int) -> str:
        kinds, faces, side, *_ = self.rolls[at]["thrown"].item()
        dice = [
            f"{self.rules.dice[kind].name} {FACES[face]}"
            for kind, face in zip(kinds, faces, strict=True)
            if kind != NONE
        ]
        return ", ".join(dice if side == NONE else [*dice, f"bus {bus_sides(self.rules)[side]}"]) or "no dice"

    def _dice(self, at: int, pile: str) -> str:
        return write_dice(self.rules, self.trace[at][pile][: len(self.rules.dice)].tolist())

    def problem_text(self, problem: int, at: int) -> str:
        roll, row, before, dice = (
            self.rolls[at],
            self.trace[at],
            self.trace[at - 1],
            self.rolls[at]["thrown"]["dice"].tolist(),
        )
        rolled = write_dice(self.rules, map(dice.count, range(len(self.rules.dice))))
        return {
            r.AFTER_END: f"a roll after {plural(before['shotguns'], 'shotgun') if before['dead'] else 'the Stop sign'}",
            r.ILLEGAL: "the bus cannot be " + ("left with no feet" if roll["thrown"]["side"] == NONE else "caught now"),
            r.NO_DRAW: "the cup is short, and is never refilled",
            r.FEET_LEFT: f"{self._dice(at, 'held')} had to be rolled, but the roll has {rolled}",
            r.MISCOUNT: f"{plural(len(dice) - dice.count(NONE), 'die is', 'dice are')} rolled, not {row['wanted']}",
            r.NOT_IN_CUP: f"{self._dice(at, 'drawn')} cannot be drawn from a cup of {self._dice(at, 'cup')}",
            r.WRONG_LOSS: "that brain cannot be given up here",
            r.WRONG_SCORE: f"the turn scores {0 if row['dead'] else row['brains']}, not {roll['score']}",
            r.HUGE_SCORE: f"the score, {roll['score']}, is more than this turn's dice could give",
            r.FALSE_BUST: f"a bust with {plural(row['shotguns'], 'shotgun')}",
            r.BROKEN_OFF: f"the action is {ACTIONS[roll['action']]}, but the turn has no more rolls",
            r.GOES_ON: "the turn goes on after it is said to end",
        }[problem]


class Breaches:
    """The impossible events of a log, counted by the problem and by what was in play."""

    def __init__(self) -> None:
        self.found: dict[tuple[int, int], Breach] = {}
        self.rolls = Counter[int]()  # all of them, by what was in play

    def see(self, batch: Replayed, excused: Records | None = None) -> None:
        """Rolls that are just as impossible in the trace `excused` are left out."""
        trace = batch.trace
        ends_low = np.where(trace["cup_size"] <= r.LOW, r.LOW_CUP, 0)  # a turn may end for want of dice
        self.rolls.update(dict(enumerate(np.bincount(trace["in_play"]).tolist())))
        for column, in_play in (("problem", trace["in_play"]), ("claim", trace["in_play"] | ends_low)):
            at = np.flatnonzero((trace[column] != r.FINE) & (excused is None or excused[column] == r.FINE))
            problems, bits = trace[column][at], in_play[at]
            for problem, some in dict.fromkeys(zip(problems.tolist(), bits.tolist(), strict=True)):
                places, text = at[(problems == problem) & (bits == some)], partial(batch.problem_text, problem)
                batch.blame(self.found.setdefault((problem, some), Breach(_KINDS[problem])), places, text)
