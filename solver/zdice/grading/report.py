"""Grades, and the report that gives them."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from zdice.advice.decisions import Decisions
from zdice.advice.habits import Habit
from zdice.phrases import aligned, harmless, indented, percent
from zdice.rules.ruleset import RuleSet
from zdice.shown import Shown


class Figures(NamedTuple):
    """The errors are standard errors, and 0 for a figure that is computed."""

    name: str
    mean: float
    mean_error: float = 0.0
    wins: float | None = None  # against perfect play; None if the rule set is too large
    wins_error: float | None = 0.0

    def row(self) -> list[str]:
        mean = f"{self.mean:.3f}" + (f" +/- {self.mean_error:.3f}" if self.mean_error >= 5e-4 else "")
        error = f" +/- {self.wins_error:.1%}" if self.wins_error and self.wins_error >= 5e-4 else ""
        return [self.name, mean, "" if self.wins is None else percent(self.wins) + error]


@dataclass(frozen=True)
class Grade:
    name: str
    mean: float
    mean_error: float
    wins: float | None
    wins_error: float | None
    habits: list[Habit]
    fix: str | None
    fix_mean: float | None  # the brains a turn with that change
    notes: list[str]
    decisions: Decisions = field(repr=False)

    def lines(self) -> list[str]:
        lines = [f"{harmless(self.name)}: where the loss goes", *map(indented, self.habits)]
        if not self.habits:
            lines = [f"{harmless(self.name)}: it makes no mistake that costs brains."]
        return [*lines, *(["The change that would gain most", indented(self.fix)] if self.fix else []), *self.notes]


@dataclass(frozen=True)
class Grades(Shown):
    """Get one from `grade`. If it has just one of `bots`, that one's figures can be read from it directly."""

    rules: RuleSet
    bots: list[Grade]
    yardsticks: list[Figures] = field(repr=False)

    def __getattr__(self, name: str) -> Any:
        if name in Grade.__dataclass_fields__ and len(self.bots) == 1:
            return getattr(self.bots[0], name)
        raise AttributeError(f"there is no {name!r} here; look in each of `bots`")

    def lines(self) -> list[str]:
        own = [Figures(f"* {one.name}", one.mean, one.mean_error, one.wins, one.wins_error) for one in self.bots]
        others = [one._replace(name=f"  {one.name}") for one in self.yardsticks]
        ranked = sorted([*others, *own], key=lambda one: -(one.mean if one.wins is None else one.wins))
        has_wins = self.yardsticks[0].wins is not None
        heading = ["", "brains a turn", "wins against perfect play" if has_wins else ""]
        lines = aligned([heading, *(one.row() for one in ranked)], left=(0, 1, 2))
        for one in self.bots:
            lines += ["", *one.lines()]
        lines += ["", f"Rules: {self.rules.label}."]
        if not has_wins:
            lines.append("The games are left out, as they take long with these dice; zdice match can play them.")
        return lines
