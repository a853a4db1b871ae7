"""The verdict: what was found of each mechanism, and the evidence for it."""

import textwrap
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from zdice.phrases import harmless, listed, plural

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
    "scores": "A turn scores its brains, unless the third shotgun ends it at once with nothing.",
    "decisions": "After each roll that it survives, the bot does what its strategy says.",
    "ending": "Seats play in order. Once one has the target, the round is finished, and tied leaders play on.",
    "log": "A log has every roll, those that bust too, and a turn's score is what that turn alone banked.",
}

Status = Literal["right", "wrong", "unseen"]


class Test(NamedTuple):
    name: str
    p: float
    detail: str
    weight: float = 1  # its share of alpha


class Event(NamedTuple):
    """Something that cannot happen."""

    kind: str
    line: int | None
    text: str


class Suspect(NamedTuple):
    name: str
    text: str
    fits: bool = True  # whether it accounts for all that is wrong with its mechanism


class Finding(NamedTuple):
    """Of one mechanism. `text` is the fault if it is wrong, and what would show one if it is unseen."""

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
class Report:
    """What `validate` found. Its text is the report that the command prints."""

    alpha: float
    read_as: str = ""
    sample: str = ""
    example: str = ""  # the first turn, as it was read
    notes: list[str] = field(default_factory=list)
    findings: dict[str, Finding] = field(default_factory=dict)  # of those mechanisms that the rule set has
    tests: list[Test] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)  # the first few of each kind
    impossible: Counter[str] = field(default_factory=Counter)  # how many of each kind
    comparisons: list[Comparison] = field(default_factory=list)
    # These take time, and so are worked out only when asked for.
    find_suspects: Callable[[], list[Suspect]] = list
    find_blind_spots: Callable[[], list[str]] = list
    find_lost: Callable[[], float | None] = lambda: None

    def add_event(self, event: Event, times: int = 1) -> None:
        self.impossible[event.kind] += times
        alike = sorted([*(e for e in self.events if e.kind == event.kind), event], key=lambda e: e.line or 0)
        others = [e for e in self.events if e.kind != event.kind]
        self.events = sorted(others + alike[:SHOWN], key=lambda e: e.line or 0)

    @property
    def mechanisms(self) -> dict[str, Status]:
        return {name: self.findings[name].status if name in self.findings else "unseen" for name in RULES}

    @property
    def level(self) -> float:
        """One share of alpha. The tests divide it, so that together they raise no more false alarms than that."""
        return self.alpha / max(sum(test.weight for test in self.tests), 1)

    @property
    def failed(self) -> list[Test]:
        return [test for test in self.tests if test.p < self.level * test.weight]

    @property
    def consistent(self) -> bool:
        return not (self.impossible or self.failed or "wrong" in self.mechanisms.values())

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

    def __str__(self) -> str:
        wrong = [name for name, status in self.mechanisms.items() if status == "wrong"]
        lines = [self.verdict.upper(), f"{self.sample}; wrong: {listed(wrong)}." if wrong else f"{self.sample}.", ""]
        for name in filter(self.findings.__contains__, RULES):
            status, text, _ = self.findings[name]
            lines.append(f"  {name:<10} {status.upper() if status == 'wrong' else status:<7} {text}")
        for name in wrong:
            lines += ["", f"{name}: {self.findings[name].text}", f"  The rule: {RULES[name]}"]
            lines += [f"  {line}" for line in self.findings[name].evidence]
        if not self.example:
            lines += self._counted()
        lines += ["", f"Read as {self.read_as}."]
        lines += [f"Its first turn, {self.example}."] if self.example else []
        lines += [f"Note: {note}." for note in self.notes]
        if self.lost is not None:
            lines.append(f"Its decisions lose {self.lost:.4f} brains a turn against optimal play.")
        if self.tests:
            made = plural(len(self.tests), "statistical test")
            lines.append(f"{made}, {len(self.failed)} failed (false alarms: at most {self.alpha:g} in all).")
        return "\n".join(_wrapped(harmless(line)) for line in lines).replace("\n\n\n", "\n\n")

    def _counted(self) -> list[str]:
        """Scores and wins show that something is wrong, but seldom what: so list all that would fit."""
        lines = [f"Cannot happen: {kind} ({times:,})" for kind, times in self.impossible.most_common()]
        lines += [f"  line {event.line}: {event.text}" if event.line else f"  {event.text}" for event in self.events]
        lines += [result_text(test, test in self.failed) for test in sorted(self.tests, key=lambda t: t.p)[: 2 * SHOWN]]
        if self.suspects:
            lines += ["", "Each of these would fit, the likeliest first:", *(f"  {s.text}" for s in self.suspects)]
        elif not self.consistent:
            lines += ["", "No known fault or rule option fits. A roll log would show what is wrong."]
        elif self.blind_spots:
            lines += ["", "This sample could not have shown:", *(f"  {spot}" for spot in self.blind_spots)]
        return ["", *lines]


def result_text(test: Test, failed: bool = True) -> str:
    return f"{'FAILED' if failed else 'passed'} {test.name}: {test.detail} (p = {test.p:.2g})"


def _wrapped(line: str) -> str:
    return textwrap.fill(line, WIDTH, subsequent_indent=" " * 21 if line.startswith("  ") else "  ")
