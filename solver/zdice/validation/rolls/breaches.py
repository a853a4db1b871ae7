"""Events that cannot happen: which mechanism each is laid to, and the turn that shows it, replayed."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from zdice.phrases import plural
from zdice.rules.ruleset import RuleSet, write_dice
from zdice.simulator import replay as r
from zdice.simulator.records import ACTIONS, FACES, NONE, Record, Records, bus_sides
from zdice.validation.report import SHOWN, Event

MOST_TOLD = 8  # rolls of a turn

# For each problem: its kind, the mechanism that it is laid to, and what else may be to blame if it is in play.
_EXPANSIONS = r.TWO_HEROES | r.AN_ITEM | r.THE_BUS
_PROBLEMS = {
    r.AFTER_END: ("a roll after the turn is over", "scores", r.AN_ITEM | r.THE_BUS),
    r.ILLEGAL: ("an illegal action", "bus", 0),
    r.NO_DRAW: ("an illegal action", "refill", 0),
    r.FEET_LEFT: ("feet not rolled again", "feet", r.LOW_CUP | r.AN_ITEM | r.THE_BUS),
    r.MISCOUNT: ("a wrong number of dice", "feet", r.LOW_CUP | r.AN_ITEM | r.THE_BUS),
    r.NOT_IN_CUP: ("a die that is not in the cup", "draws", r.LOW_CUP | _EXPANSIONS),
    r.WRONG_LOSS: ("a wrong brain given up", "bus", 0),
    r.WRONG_SCORE: ("a wrong score", "scores", r.LOW_CUP | _EXPANSIONS),
    r.WRONG_TALLY: ("a wrong count", "scores", r.LOW_CUP | _EXPANSIONS),
    r.FALSE_BUST: ("a wrong action", "scores", r.LOW_CUP | r.AN_ITEM | r.THE_BUS),
    r.BROKEN_OFF: ("a wrong action", "log", r.LOW_CUP),
    r.GOES_ON: ("a wrong action", "log", 0),
}
_IN_PLAY = {r.TWO_HEROES: "rescue", r.AN_ITEM: "item", r.LOW_CUP: "refill", r.THE_BUS: "bus"}
OF_THE_CUP = (r.NOT_IN_CUP, r.MISCOUNT)  # the problems that can be judged only if the cup is known


class Breach(NamedTuple):
    """Like events: the first few, how many in all, and the first one's turn."""

    events: list[Event]
    times: int
    story: list[str]


class Breaches:
    """The impossible events of a log, counted by the problem and by what was in play."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self.found: dict[tuple[int, int], Breach] = {}

    def see(self, rolls: Records, trace: Records, excused: Records | None = None) -> None:
        """Rolls that are just as impossible in the trace `excused` are left out."""
        for column in ("problem", "claim"):
            bad = trace[column] != r.FINE
            at = np.flatnonzero(bad if excused is None else bad & (excused[column] == r.FINE))
            in_play = trace["in_play"][at]
            if column == "claim":  # a turn may end for want of dice
                in_play = in_play | np.where(trace["cup_size"][at] <= r.LOW, r.LOW_CUP, 0)
            groups = defaultdict(list)
            for place, *key in zip(at.tolist(), trace[column][at].tolist(), in_play.tolist(), strict=True):
                groups[key[0], key[1]].append(place)
            for (problem, bits), places in groups.items():
                old = self.found.get((problem, bits)) or self._first(problem, places, rolls, trace)
                self.found[problem, bits] = old._replace(times=old.times + len(places))

    def _first(self, problem: int, places: list[int], rolls: Records, trace: Records) -> Breach:
        texts = {at: _problem_text(self.rules, problem, rolls[at], trace[at], trace[at - 1]) for at in places[:SHOWN]}
        events = [Event(_PROBLEMS[problem][0], int(rolls[at]["line"]), text) for at, text in texts.items()]
        return Breach(events, 0, story(self.rules, rolls, trace, places[0], events[0].text))

    def blamed(self, failing: Iterable[str] = (), ignored: Iterable[int] = ()) -> dict[str, list[Breach]]:
        """By mechanism. One that fails in plain play, or is known to be `failing`, takes all of its kinds of event.

        If it fails only when something else is in play, such as the bus, the blame goes to that.
        """
        blame, waiting, plain = defaultdict(list), {}, set(failing)
        for (problem, in_play), breach in self.found.items():
            _, mechanism, may_matter = _PROBLEMS[problem]
            if in_play & r.FIRST_ROLL and problem in (r.FEET_LEFT, r.MISCOUNT):
                mechanism, may_matter = "reset", 0
            if problem not in ignored:
                waiting[problem, in_play] = mechanism, in_play & may_matter, breach
                plain |= set() if in_play & may_matter else {mechanism}
        left = []
        for mechanism, in_play, breach in waiting.values():
            if mechanism in plain:
                blame[mechanism].append(breach)
            else:
                left.append((in_play, breach))
        while left:
            shares = Counter({bit: sum(breach.times for bits, breach in left if bits & bit) for bit in _IN_PLAY})
            ((bit, _),) = shares.most_common(1)
            blame[_IN_PLAY[bit]] += [breach for bits, breach in left if bits & bit]
            left = [(bits, breach) for bits, breach in left if not bits & bit]
        return dict(blame)


def _problem_text(rules: RuleSet, problem: int, roll: Record, row: Record, before: Record) -> str:
    kinds, dice = len(rules.dice), roll["thrown"]["dice"].tolist()
    held, drawn, cup = (write_dice(rules, row[name][:kinds].tolist()) for name in ("held", "drawn", "cup"))
    counts = f"{plural(row['brains'], 'brain')} and {plural(row['shotguns'], 'shotgun')}"
    return {
        r.AFTER_END: f"a roll after {plural(before['shotguns'], 'shotgun') if before['dead'] else 'the Stop sign'}",
        r.ILLEGAL: "the bus cannot be " + ("left with no feet" if roll["thrown"]["side"] == NONE else "caught now"),
        r.NO_DRAW: "the cup is short, and is never refilled",
        r.FEET_LEFT: f"{held} had to be rolled, but the roll has {write_dice(rules, map(dice.count, range(kinds)))}",
        r.MISCOUNT: f"{plural(len(dice) - dice.count(NONE), 'die is', 'dice are')} rolled, not {row['wanted']}",
        r.NOT_IN_CUP: f"{drawn} cannot be drawn from a cup of {cup}",
        r.WRONG_LOSS: "that brain cannot be given up here",
        r.WRONG_SCORE: f"the turn scores {0 if row['dead'] else row['brains']}, not {roll['score']}",
        r.WRONG_TALLY: f"there are {counts}, not {roll['brains']} and {roll['shotguns']}",
        r.FALSE_BUST: f"a bust with {plural(row['shotguns'], 'shotgun')}",
        r.BROKEN_OFF: f"the action is {ACTIONS[roll['action']]}, but the turn has no more rolls",
        r.GOES_ON: "the turn goes on after it is said to end",
    }[problem]


def roll_text(rules: RuleSet, thrown: Record) -> str:
    pairs = zip(thrown["dice"].tolist(), thrown["faces"].tolist(), strict=True)
    dice = [f"{rules.dice[kind].name} {FACES[face]}" for kind, face in pairs if kind != NONE]
    return (
        ", ".join(dice if thrown["side"] == NONE else [*dice, f"bus {bus_sides(rules)[thrown['side']]}"]) or "no dice"
    )


def story(rules: RuleSet, rolls: Records, trace: Records, at: int, point: str) -> list[str]:
    """A turn as far as roll `at`: the cup and the feet before each roll, and then the `point` of it."""
    lines, first = [], at - min(int(rolls[at]["roll"]), MOST_TOLD) + 1
    for roll, row in zip(rolls[first : at + 1], trace[first : at + 1], strict=True):
        cup, held = (write_dice(rules, row[name][: len(rules.dice)].tolist()) for name in ("cup", "held"))
        lines += [f"  line {roll['line']}: cup {cup}; feet {held}", f"    rolls {roll_text(rules, roll['thrown'])}"]
    return [*lines, f"  -> line {rolls[at]['line']}: {point}"]
