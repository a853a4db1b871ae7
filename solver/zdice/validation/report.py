"""The verdict: what was found of each mechanism, and the evidence for it."""

import textwrap
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from zdice.phrases import TableLine, harmless, listed, plural
from zdice.rules.ruleset import RuleSet
from zdice.shown import Shown

SHOWN = 3  # examples of each kind of impossible event, and failed tests of each mechanism
MOST_NOTES, MOST_SUSPECTS, WIDTH = 6, 8, 116

RULES = {
    "faces": "Every side of a die is as likely to come up as any other.",
    "draws": "Dice are drawn blind from those left in the cup, and stay out of it until a refill.",
    "feet": "Feet stay in hand and are rolled again, with enough new dice to make three.",
    "refill": "When the cup runs short, the brain dice go back in it and their brains are kept. Shotguns stay out.",
    "reset": "Every turn starts with all the dice in the cup, and no feet in hand.",
    "rescue": "A hero's shotgun sends the other heroes' brains back to the cup. Santa counts, but his present stays.",
    "item": "With the helmet it takes one more shotgun to die. With the drink, green feet join the brain pile.",
    "bus": "The bus die takes the place of one drawn die, once a turn. To stay on the bus is to discard one's feet.",
    "scores": "A turn adds its brains to the player's total, unless the third shotgun ends it at once with nothing.",
    "decisions": "After each roll that it survives, the bot does what its strategy says.",
    "ending": "Seats play in order. Once one has the target, the round is finished, and tied leaders play on.",
    "log": "A log has every roll, those that bust too, and a turn's score is what that turn alone banked.",
}

REFILLS = {
    "below-three": "It refills as the rules are printed, whenever the cup has fewer than three dice (below-three).",
    "when-short": "It refills as most programs do, only when the cup cannot supply the draw (when-short).",
    "either": "The log does not show which reading of the refill it keeps to, and either would do.",
}

Status = Literal["right", "wrong", "unseen"]


class Test(NamedTuple):
    name: str
    p: float
    detail: str
    weight: float = 1  # its share of alpha

    def fails(self, alpha: float) -> bool:
        return self.p < alpha * self.weight


class Event(NamedTuple):
    """Something that cannot happen."""

    kind: str
    line: int | None
    text: str


class Suspect(NamedTuple):
    name: str
    text: str
    fits: bool = True  # whether it accounts for all that is wrong with its mechanism


@dataclass
class Breach:
    """Impossible events of one kind: the first few, how many in all, and the turn that shows the first."""

    kind: str
    events: list[Event] = field(default_factory=list)
    times: int = 0
    story: Sequence[str] = ()

    def add(self, line: int | None, text: str, times: int = 1, story: Sequence[str] = ()) -> "Breach":
        self.events = [*self.events, Event(self.kind, line, text)][:SHOWN]
        self.times, self.story = self.times + times, self.story or story
        return self


class Case(NamedTuple):
    """All the evidence on one mechanism."""

    breaches: Sequence[Breach] = ()
    tests: Sequence[Test] = ()
    suspects: Sequence[Suspect] = ()  # the faults that together explain it
    others: Sequence[Suspect] = ()  # and those that would do as well in their place
    unseen: str = ""  # if nothing is wrong: why that does not show it to be right
    story: Sequence[str] = ()  # for a fault that shows only in the odds: the turn that points to it most
    rivals: Sequence[str] = ()  # other mechanisms, in which a fault could have caused this evidence
    symptom: str = ""  # what happened, if the kind of event says too little


class Finding(NamedTuple):
    """Of one mechanism. `text` is the fault if it is wrong; and if it is unseen, why, or what would show one."""

    status: Status
    text: str = ""
    evidence: tuple[str, ...] = ()  # lines: the failed tests, and the first turn that shows the fault


class Comparison(NamedTuple):
    """Observed against expected, for a picture."""

    title: str
    labels: list[str]
    observed: list[float]
    expected: list[float]


@dataclass
class Report(Shown):
    """What `validate` found. Its text is the report that the command prints."""

    alpha: float
    rules: RuleSet
    read_as: str = ""
    sample: str = ""
    example: str = ""  # the first turn, as it was read
    refill: str | None = None  # one of `REFILLS`, if the rules leave the reading open and the data bear on it
    notes: list[str] = field(default_factory=list)
    cases: dict[str, Case] = field(default_factory=dict)  # by mechanism; under "", what cannot be laid to any one
    comparisons: list[Comparison] = field(default_factory=list)
    # These take time, and so are worked out only when asked for.
    find_suspects: Callable[[], list[Suspect]] = list
    find_blind_spots: Callable[[], list[str]] = list
    find_lost: Callable[[], float | None] = lambda: None

    @cached_property
    def tests(self) -> list[Test]:
        return [test for case in self.cases.values() for test in case.tests]

    @cached_property
    def level(self) -> float:
        """One share of alpha. The tests divide it, so that together they raise no more false alarms than that."""
        return self.alpha / max(sum(test.weight for test in self.tests), 1)

    @property
    def failed(self) -> list[Test]:
        return [test for test in self.tests if test.fails(self.level)]

    @property
    def impossible(self) -> Counter[str]:
        """How many events of each kind."""
        return _kinds([breach for case in self.cases.values() for breach in case.breaches])

    @property
    def events(self) -> list[Event]:
        """The first few of each kind."""
        found = [event for case in self.cases.values() for breach in case.breaches for event in breach.events]
        found.sort(key=lambda event: event.line or 0)
        return [event for at, event in enumerate(found) if [e.kind for e in found[:at]].count(event.kind) < SHOWN]

    @cached_property
    def findings(self) -> dict[str, Finding]:
        """Of those mechanisms that the rule set has, and the data bear on."""
        return {name: self._finding(self.cases[name]) for name in RULES if name in self.cases}

    @property
    def mechanisms(self) -> dict[str, Status]:
        return {name: self.findings[name].status if name in self.findings else "unseen" for name in RULES}

    @property
    def consistent(self) -> bool:
        return not (self.impossible or self.failed)

    def __bool__(self) -> bool:
        return self.consistent

    @property
    def verdict(self) -> str:
        return "consistent" if self.consistent else "inconsistent"

    @cached_property
    def suspects(self) -> list[Suspect]:
        """If inconsistent: the faults and other rules that fit."""
        return [] if self.consistent else self.find_suspects()[:MOST_SUSPECTS]

    @cached_property
    def blind_spots(self) -> list[str]:
        """The faults that this sample could not have shown, and what would show them."""
        return self.find_blind_spots()

    @cached_property
    def lost(self) -> float | None:
        """The brains a turn that the logged decisions lose against optimal play."""
        return self.find_lost()

    def _finding(self, case: Case) -> Finding:
        breaches, kinds = [breach for breach in case.breaches if breach.times], _kinds(case.breaches)
        failed = sorted((test for test in case.tests if test in self.failed), key=lambda test: test.p)
        if not (breaches or failed):
            return Finding("unseen" if case.unseen else "right", case.unseen)
        evidence, symptom = (
            [_result(test, "FAILED") for test in failed[:SHOWN]],
            "its counts are far from those expected",
        )
        if breaches:
            first, symptom = min(breaches, key=lambda breach: breach.events[0].line or 0), kinds.most_common(1)[0][0]
            evidence.insert(0, "Cannot happen: " + "; ".join(f"{kind} ({n:,})" for kind, n in kinds.most_common()))
            told = [f"  line {event.line}: {event.text}" if event.line else f"  {event.text}" for event in first.events]
            evidence += ["The first turn that shows it:", *first.story] if first.story else told
        elif case.story:
            evidence += ["The turn that points to it most:", *case.story]
        symptom = case.symptom or symptom
        if case.rivals:
            return Finding(
                "unseen", f"{symptom}; the cause may be here or in {listed(case.rivals, 'or')}", (*evidence,)
            )
        named = [*(suspect.text for suspect in case.suspects), *(f"or {suspect.text}" for suspect in case.others)]
        return Finding("wrong", "; ".join(named[:SHOWN]) or f"no known fault fits: {symptom}", tuple(evidence))

    def lines(self) -> list[str]:
        wrong = [name for name, status in self.mechanisms.items() if status == "wrong"]
        doubtful = [name for name, found in self.findings.items() if found.evidence and name not in wrong]
        summary = [self.sample, *([f"wrong: {listed(wrong)}"] if wrong else [])]
        summary += [f"unexplained events touch {listed(doubtful)}"] if doubtful else []
        lines = [self.verdict.upper(), "; ".join(summary) + ".", ""]
        for name, (status, text, _) in self.findings.items():
            word = status.upper() if status == "wrong" else status
            lines.append(TableLine.of(f"  {name:<10} {word:<7} {text}", (name, word, text)))
        for name in (*wrong, *doubtful):
            lines += ["", f"{name}: {self.findings[name].text}", f"  The rule: {RULES[name]}"]
            lines += [f"  {line}" for line in self.findings[name].evidence]
        lines += self._unplaced(self.cases[""]) if "" in self.cases else []
        lines += ["", f"Rules: {self.rules.label}.", *([REFILLS[self.refill]] if self.refill else [])]
        lines += [f"Read as {self.read_as}."]
        lines += [f"Its first turn, {self.example}."] if self.example else []
        lines += [f"Note: {note}." for note in self.notes]
        if self.tests:
            made = plural(len(self.tests), "statistical test")
            lines.append(f"{made}, {len(self.failed)} failed (false alarms: at most {self.alpha:g} in all).")
        if self.lost is not None:
            cost = f"lose {self.lost:.4f} brains a turn against" if round(self.lost, 4) else "are as good as"
            lines.append(f"How well it plays is no part of the verdict: its decisions {cost} optimal play.")
        return [_wrapped(line) for line, before in zip(lines, ["", *lines], strict=False) if line or before]

    def _unplaced(self, case: Case) -> list[str]:
        """Scores and wins show that something is wrong, but seldom what: so list all that would fit."""
        passed = sorted((test for test in case.tests if test not in self.failed), key=lambda test: test.p)
        lines = ["", *self._finding(case).evidence, *(_result(test, "passed") for test in passed[:SHOWN])]
        if self.suspects:
            lines += ["", "Each of these would fit, the likeliest first:", *(f"  {s.text}" for s in self.suspects)]
        elif not self.consistent:
            lines += ["", "No known fault or rule option fits. A roll log would show what is wrong."]
        elif self.blind_spots:
            lines += ["", "This sample could not have shown:", *(f"  {spot}" for spot in self.blind_spots)]
        return lines


def _kinds(breaches: Sequence[Breach]) -> Counter[str]:
    return sum((Counter({breach.kind: breach.times}) for breach in breaches), Counter[str]())


def _result(test: Test, word: str) -> str:
    return f"{word} {test.name}: {test.detail} (p = {test.p:.2g})"


def _wrapped(line: str) -> str:
    text = textwrap.fill(harmless(line), WIDTH, subsequent_indent=" " * 21 if line.startswith("  ") else "  ")
    return TableLine.of(text, line.cells) if isinstance(line, TableLine) else text
