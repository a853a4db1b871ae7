"""The engines that might have written a roll log, and the search for the one that did."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from math import inf
from typing import NamedTuple

import numpy as np

from zdice.rules.ruleset import MOST_DICE, OPTIONS, READINGS, RuleSet
from zdice.rules.standing import MOST_PLAYERS
from zdice.simulator.faults import FAULTS, MECHANISM_OF, TURN_FAULTS, can_plant
from zdice.simulator.records import TURN, Records, box_of
from zdice.simulator.replay import TRACE, replay
from zdice.validation.rolls.breaches import Replayed

BIASES = (0.25, 0.5, 0.8, 1.25, 2.0, 4.0)  # how readily one kind of die may be drawn, to begin with
NUDGES = (0.87, 0.96, 1.04, 1.15)
PATIENCE = 10  # an engine with this many more impossible events than another cannot be the better
CLEARLY = 3.0  # a lead in log-likelihood: twenty to one
MOST_FAULTS = 8


class Change(NamedTuple):
    """One way in which an engine may differ from the rules."""

    name: str
    mechanism: str
    text: str
    edits: tuple[tuple[str, int | None, float], ...]  # to a `BOX`: the field, the kind of die if any, and the value


def option_text(option: str, value: object) -> str:
    return f"{option} = {value}: pass --set {option}={value} if that is meant"


def known_changes(rules: RuleSet, known: Collection[str]) -> list[Change]:
    """Of the named faults, only those that are `known`."""
    return [change for change in _changes(rules) if change.name in known or change.name not in FAULTS]


def _changes(rules: RuleSet) -> Iterator[Change]:
    def switch(*faults: str) -> Change:
        edits = tuple((fault.replace("-", "_"), None, True) for fault in faults)
        return Change(faults[0], MECHANISM_OF[faults[0]], FAULTS[faults[0]], edits)

    for fault in TURN_FAULTS:  # faces and decisions need no replay, and the other three follow
        is_plain = fault not in ("biased-draw", "no-refill", "own-feet-kept")
        if is_plain and MECHANISM_OF[fault] not in ("faces", "decisions") and can_plant(rules, fault):
            yield switch(fault)
    yield from (switch("own-feet-kept", how) for how in ("feet-copied", "feet-carry"))
    yield switch("cup-not-reset", "fresh-refill")
    for place, value in enumerate(OPTIONS["refill"]):
        name, text = f"refill={value}", option_text("refill", value)
        if value == "never":
            name, text = "no-refill", f"{FAULTS['no-refill']}, or {text}"
        if value != rules.refill and (rules.refill_is_given or value not in READINGS):
            yield Change(name, "refill", text, (("refill", None, place),))
    if rules.bus and rules.leave_bus == "only-chasing":
        yield Change("leave_bus=any-time", "bus", option_text("leave_bus", "any-time"), (("only_chasing", None, 0),))
    for kind, die in enumerate(rules.dice):
        yield from (_biased(rules, kind, bias) for bias in BIASES if not die.hero)
        for number in () if die.hero else (die.number - 1, die.number + 1, die.number + 2):
            if sum(one.number for one in rules.dice) + number - die.number <= MOST_DICE:
                text = f"a cup with {number} {die.name} dice, not {die.number}"
                yield Change("wrong-cup", "draws", text, (("number", kind, number),))


def _biased(rules: RuleSet, kind: int, bias: float) -> Change:
    text = f"a biased draw, which takes {rules.dice[kind].name} about {bias:.2g} times as readily as it should"
    return Change("biased-draw", "draws", text, (("grip", kind, bias),))


_sound_box = lru_cache(maxsize=4)(box_of)


class Engine:
    def __init__(self, rules: RuleSet, changes: tuple[Change, ...] = ()) -> None:
        self.rules, self.changes, self.box = rules, changes, _sound_box(rules).copy()
        for name, kind, value in (edit for change in self.changes for edit in change.edits):
            self.box[name][(0,) if kind is None else (0, kind)] = value

    def without(self, mechanism: str) -> "Engine":
        return Engine(self.rules, tuple(change for change in self.changes if change.mechanism != mechanism))

    def plus(self, change: Change) -> "Engine":
        return Engine(self.rules, (*self.changes, change))

    def fit(self, rolls: Records, patience: float = inf) -> tuple[float, int]:
        """The log-likelihood of the rolls, and how many events in them are impossible."""
        return replay(self.box, np.zeros(MOST_PLAYERS, TURN), rolls, np.zeros(1, TRACE), float(patience))

    def replayed(self, rolls: Records) -> Replayed:
        return self.replayed_with_fit(rolls)[0]

    def replayed_with_fit(self, rolls: Records) -> tuple[Replayed, float]:
        trace = np.zeros(len(rolls), TRACE)
        fit, _ = replay(self.box, np.zeros(MOST_PLAYERS, TURN), rolls, trace, inf)
        return Replayed(self.rules, rolls, trace), fit


def likeliest(rules: RuleSet, changes: list[Change], rolls: Records, price: float) -> Engine:
    """Add, swap or drop one change at a time while that pays. Each costs `price` in log-likelihood."""
    best = Engine(rules)
    for _ in range(2 * MOST_FAULTS):
        likelihood, problems = best.fit(rolls)
        options = [
            (other.fit(rolls, problems + PATIENCE)[0] - price * (len(other.changes) - len(best.changes)), other)
            for other in _neighbours(best, changes)
        ]
        worth, better = max(options, key=lambda option: option[0])
        if worth <= likelihood + 0.5:
            break
        # A few odd rolls may fit faults of two mechanisms alike. To name either would be a guess.
        new = {change.mechanism for change in better.changes} - {change.mechanism for change in best.changes}
        close = [other for value, other in options if value > max(worth - CLEARLY, likelihood)]
        if any(new - {change.mechanism for change in other.changes} for other in close):
            break
        best = better
    return best


def _neighbours(engine: Engine, changes: list[Change]) -> Iterator[Engine]:
    held = {change.name for change in engine.changes}
    yield from (engine.plus(change) for change in changes if change.name not in held)
    for old in engine.changes:
        rest = Engine(engine.rules, tuple(change for change in engine.changes if change != old))
        yield rest
        swaps = [new for new in changes if new.mechanism == old.mechanism and new.name not in held - {old.name}]
        yield from (rest.plus(new) for new in swaps if new != old)
        field_name, kind, value = old.edits[0]
        if field_name == "grip" and kind is not None:
            yield from (rest.plus(_biased(engine.rules, kind, value * nudge)) for nudge in NUDGES)
