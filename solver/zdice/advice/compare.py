"""Rule sets side by side."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from zdice.advice.variant import Variant
from zdice.checked import checked
from zdice.errors import InputError
from zdice.phrases import aligned, percent, plural
from zdice.progress import task
from zdice.reading.rule_files import load_rules
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import check_players
from zdice.shown import Shown

MOST_VARIANTS = 16
FIGURES = ("mean", "bust", "stop_at", "seats", "head_start", "evened", "rounds", "skill", "estimated", "scores")

Source = RuleSet | str | os.PathLike[str]


@dataclass(frozen=True)
class Comparison(Shown):
    """Get one from `compare`. Printed, it reads as `zdice compare` does."""

    variants: list[Variant]

    def lines(self) -> list[str]:
        notes = [
            "A turn, and the rounds, are for players who go for the most brains. The seats all play to win.",
            '"About" marks an estimate. The last line is for two players, with the seats shuffled.',
        ]
        return [*aligned(self.rows()), "", *notes]

    def figures(self) -> list[dict[str, Any]]:
        """Each variant's, by name."""
        return [{"rules": one.rules.label} | {name: getattr(one, name) for name in FIGURES} for one in self.variants]

    def rows(self) -> list[list[str]]:
        """The table, with a column for each variant."""

        def row(label: str, cell: Callable[[Variant], str]) -> list[str]:
            return [label, *map(cell, self.variants)]

        def stopping(shotguns: int) -> list[str]:
            return row(f"with {plural(shotguns, 'shotgun')}, stop at", lambda one: _stop_at(one, shotguns))

        def seat(seat: int) -> list[str]:
            return row(f"seat {seat + 1} wins", lambda one: _chance(one, "seats", one.seats[seat]))

        return [
            row("", lambda one: one.rules.label),
            row("brains a turn", lambda one: f"{one.mean:.3f}"),
            row("turns that bust", lambda one: percent(one.bust)),
            *map(stopping, range(max(one.rules.shotguns for one in self.variants))),
            *map(seat, range(self.variants[0].players)),
            row("head start, by seat", lambda one: ", ".join(map(str, one.head_start))),
            row("then the best seat wins", lambda one: _chance(one, "evened", max(one.evened))),
            row("rounds in a game", lambda one: f"{one.rounds:.1f}"),
            row("the simple rule beats perfect play", lambda one: _chance(one, "skill", one.skill)),
        ]


def _stop_at(variant: Variant, shotguns: int) -> str:
    entry = variant.stop_at.get(shotguns, "-")
    return "never" if entry is None else str(entry)


def _chance(variant: Variant, figure: str, chance: float) -> str:
    return f"about {percent(chance, 0)}" if figure in variant.estimated else percent(chance)


def variants_of(
    sources: Sequence[Source], players: int, vary: Mapping[str, Sequence[object]], settings: Mapping[str, object]
) -> list[Variant]:
    """Each source with each combination of the values in `vary`. Nothing is worked out yet."""
    check_players(players)
    if any(isinstance(values, str) or not isinstance(values, Sequence) or not values for values in vary.values()):
        raise InputError("give a list of values for each setting that is to vary")
    if len(sources) * prod(map(len, vary.values())) > MOST_VARIANTS:
        raise InputError(f"that is more than the limit of {MOST_VARIANTS} variants")
    changes = [dict(zip(vary, values, strict=True)) for values in product(*vary.values())]
    return [Variant(load_rules(one, **{**settings, **change}), players) for one, change in product(sources, changes)]


@checked
def compare(
    *rules: Source | Iterable[Source],
    players: int = 2,
    vary: Mapping[str, Sequence[object]] | None = None,
    **settings: object,
) -> Comparison:
    """What each of some rule sets does to the game. `vary` tries several values of a setting on each.

    Any `settings` are as for `load_rules`, and change every one.

    >>> import zdice
    >>> found = zdice.compare("base", vary={"ending": ["finish-round", "instant"]})
    >>> [round(variant.seats[0], 2) for variant in found.variants]
    [0.46, 0.57]
    """
    groups = ([one] if isinstance(one, str) or not isinstance(one, Iterable) else one for one in rules)
    variants = variants_of([source for group in groups for source in group] or ["base"], players, vary or {}, settings)
    with task("Comparing", len(variants)) as advance:
        for variant in variants:  # one at a time, while its solution is at hand
            Comparison([variant]).figures()
            advance(1)
    return Comparison(variants)
