"""The verdict, and the statistical tests behind it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from scipy import special

from zdice.phrases import plural

SHOWN = 3  # examples of each kind of impossible event


class Test(NamedTuple):
    name: str
    p: float
    detail: str
    weight: int = 1  # its shares of alpha


class Event(NamedTuple):
    """Something that cannot happen."""

    kind: str
    line: int | None
    text: str


class Suspect(NamedTuple):
    name: str
    text: str
    fits: bool = True  # whether it accounts for everything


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
    notes: list[str] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)  # the first few of each kind
    impossible: Counter[str] = field(default_factory=Counter)  # how many of each kind
    lost: float | None = None  # brains a turn that the logged decisions lose against optimal play
    comparisons: list[Comparison] = field(default_factory=list)
    _diagnose: Callable[[], list[Suspect]] = list
    _blind_spots: Callable[[], list[str]] = list

    def add_event(self, kind: str, line: int | None, text: str, times: int = 1) -> None:
        self.impossible[kind] += times
        alike = sorted(
            [*(e for e in self.events if e.kind == kind), Event(kind, line, text)], key=lambda e: e.line or 0
        )
        self.events = sorted([*(e for e in self.events if e.kind != kind), *alike[:SHOWN]], key=lambda e: e.line or 0)

    @property
    def level(self) -> float:
        """One share of alpha. The tests divide it, so that together they raise no more false alarms than that."""
        return self.alpha / max(sum(test.weight for test in self.tests), 1)

    @property
    def failed(self) -> list[Test]:
        return [test for test in self.tests if test.p < self.level * test.weight]

    @property
    def consistent(self) -> bool:
        return not self.impossible and not self.failed

    @property
    def verdict(self) -> str:
        return "consistent" if self.consistent else "inconsistent"

    @cached_property
    def suspects(self) -> list[Suspect]:
        """If inconsistent: the faults and other rules that would explain it, best first."""
        return [] if self.consistent else self._diagnose()[:5]

    @cached_property
    def blind_spots(self) -> list[str]:
        """If consistent: the faults that this sample could not have shown."""
        return self._blind_spots() if self.consistent else []

    def __str__(self) -> str:
        lines = [
            self.verdict.upper(),
            "",
            f"Read as {self.read_as}: {self.sample}.",
            *(f"Note: {n}." for n in self.notes),
        ]
        if self.impossible:
            lines += ["", "Cannot happen: " + "; ".join(f"{kind} ({n:,})" for kind, n in self.impossible.most_common())]
            lines += [f"  {f'line {e.line}: ' * bool(e.line)}{e.text}" for e in self.events]
        if self.tests:
            made = plural(len(self.tests), "statistical test")
            lines += ["", f"{made}, {len(self.failed)} failed (false alarms: at most {self.alpha:g} in all)."]
            shown = sorted(self.failed or self.tests, key=lambda test: test.p)[: 6 if self.failed else 3]
            lines += [
                f"  {'FAILED' if t in self.failed else 'passed'} {t.name}: {t.detail} (p = {t.p:.2g})" for t in shown
            ]
        if self.lost is not None:
            lines += ["", f"Its decisions lose {self.lost:.4f} brains a turn against optimal play."]
        if not self.consistent:
            fitting, near = [s for s in self.suspects if s.fits], [s for s in self.suspects if not s.fits]
            lines += ["", "Suspects, best first:" if fitting else "No known fault or rule option fits."]
            lines += [f"  fits {s.text}" for s in fitting] or [f"  partly fits {s.text}" for s in near]
        if self.blind_spots:
            lines += ["", "This sample could not have shown:", *(f"  {spot}" for spot in self.blind_spots)]
        return "\n".join(lines)


def binomial_p(hits: int, trials: int, chance: float) -> float:
    """Twice the smaller tail."""
    lower = special.betaincc(hits + 1, trials - hits, chance) if hits < trials else 1.0
    upper = special.betainc(hits, trials - hits + 1, chance) if hits > 0 else 1.0
    return min(2 * float(min(lower, upper)), 1.0)


def count_p(count: float, mean: float, variance: float) -> float:
    """For a sum of unlike trials: by the binomial with the same mean and variance."""
    chance = min(max(1 - variance / mean, 1e-6), 1 - 1e-6)
    trials = mean / chance
    lower = special.betaincc(count + 1, trials - count, chance) if count < trials else 1.0
    upper = special.betainc(count, max(trials - count + 1, 1e-9), chance) if count > 0 else 1.0
    return min(2 * float(min(lower, upper)), 1.0)


def normal_p(deviation: float, variance: float) -> float:
    return float(2 * special.ndtr(-abs(deviation) / variance**0.5))


def skewed_p(deviation: float, variance: float, third: float) -> float:
    """The upper tail of a sum with these central moments: by a gamma distribution, if it leans that way."""
    if third <= 0.01 * variance**1.5:
        return float(special.ndtr(-deviation / variance**0.5))
    shape = 4 * variance**3 / third**2
    return float(special.gammaincc(shape, max(shape + deviation * 2 * variance / third, 0.0)))


def needed_z(level: float) -> float:
    """How many standard errors a fault must be worth, to be caught nine times in ten."""
    return float(special.ndtri(0.9) - special.ndtri(level / 2))


def about(number: float) -> str:
    return f"about {float(f'{number:.1g}'):,.0f}"
