"""Advice from bare counts: the best action in every position that fits them, and the best guess among them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from zdice.advice.clues import ACTIONS, Clue, best_clue, depends_on
from zdice.advice.fitting import column, count_of, fitting, only, position_at
from zdice.advice.objective import Objective, objective_for, standing_of
from zdice.advice.ordinary import ordinary_visits
from zdice.advice.seats import chances_after
from zdice.advice.wording import WORTHS, doing, gap_text, headline, kind_text, said_text, seats_text
from zdice.advice.worths import Worth, Worths
from zdice.checked import checked
from zdice.errors import InputError
from zdice.numeric.arrays import Array, examples_of, kinds_of
from zdice.phrases import aligned, listed, percent
from zdice.reading.description import Description, Dice, describe
from zdice.reading.rule_files import load_rules
from zdice.rules import moves
from zdice.rules.chance import bust_chance
from zdice.rules.position import Action, Lot, Position, start
from zdice.rules.ruleset import RuleSet
from zdice.shown import Shown
from zdice.strategies.base import legal_form

SAMPLED = 200  # a mean over more kinds of position than this is taken from a sample, spread evenly by weight
NEARLY_ALWAYS = 0.99


class Risk(NamedTuple):
    """An action's chance to bust on this one roll."""

    mean: float
    known: Fraction | None  # if it is the same in every position that fits


@dataclass(frozen=True)
class Survey(Shown):
    """The answer for bare counts. Printed, it reads as `zdice ask` does."""

    said: Description
    basis: Objective
    best: Action | None  # None where it depends on what was not said
    actions: dict[Action, Worth]  # each that is legal in any of the positions
    shares: dict[Action, float]  # how often each action is the right one
    positions: int  # how many fit
    weighted: bool  # by how often ordinary play meets each; equally, if not
    depends_on: list[str]  # the fewest parts whose colours would settle it
    example: Position  # the one that is met most often
    likely: Action  # the action that is right most often
    cost: float  # what always taking it gives away on average, in brains or in chance
    clue: Clue | None
    risks: dict[Action, Risk]

    @property
    def objective(self) -> str:
        return self.basis.name

    @property
    def kind(self) -> str:
        return self.basis.kind

    @property
    def command(self) -> str | None:
        """What would solve the game, if the chances are estimates."""
        return self.basis.command

    @property
    def chances(self) -> list[float] | None:
        """When playing to win, each seat's usual chance. The rivals share theirs as they do in the `example`."""
        if not (standing := self.basis.standing):
            return None
        action = legal_form(self.likely, moves.legal_actions(self.example))
        chances, own = np.array(chances_after(self.basis, self.example, action)), self.actions[self.likely].value
        chances[standing.seat] = 0
        if not chances.any():
            chances = 1.0 * (np.arange(len(chances)) != standing.seat)
        chances *= (1 - own) / chances.sum()
        chances[standing.seat] = own
        return [float(chance) for chance in chances]

    def lines(self, called: str | None = None, explain: bool = False) -> list[str]:
        """The answer in words, with the rule set `called` as the user knows it."""
        return _lines(self, called, explain)


@checked
def survey(
    rules: RuleSet | str = "base",
    *,
    brains: Dice | int | None = None,
    shotguns: Dice | int | None = None,
    feet: Dice | int | None = None,
    item: str | None = None,
    bus: str | None = None,
    need: int | None = None,
    scores: Sequence[int] | None = None,
    seat: int | None = None,
) -> Survey:
    """The advice over all the positions that fit some counts. The objective is chosen as for `advise`.

    >>> import zdice
    >>> print(zdice.survey("base", brains=4, shotguns=2).best)
    stop
    >>> found = zdice.survey("base", brains=1, shotguns=2)
    >>> print(found.best, found.likely)
    None stop
    """
    said = describe(load_rules(rules), brains=brains, shotguns=shotguns, feet=feet, item=item, bus=bus)
    return survey_of(said, need, scores, seat)


def survey_of(said: Description, need: int | None, scores: Sequence[int] | None, seat: int | None) -> Survey:
    rules = said.rules
    pile = sum(2 * die.number for die in rules.dice)
    tokens = max(said.brains - pile if isinstance(said.brains, int) else 0, said.brain_tokens or 0)
    objective = objective_for(rules, tokens, need, standing_of(rules, scores, seat))
    # So many tokens that they change nothing could overflow an array.
    hidden = max(objective.skipped, objective.solved.spare(tokens))
    shown = said._replace(
        brains=said.brains - hidden if isinstance(said.brains, int) else said.brains,
        brain_tokens=said.brain_tokens and said.brain_tokens - hidden,
    )
    if found := list(fitting(shown)):
        return _surveyed(said, found, objective, hidden)
    if any((*said.places, said.brain_tokens, said.shotgun_tokens, said.item)) or said.bus != start(rules).bus:
        raise InputError("no position fits those counts; the last roll must have left its dice on the table")
    bust, value = bust_chance(start(rules)), objective.worth(start(rules), Action.ROLL)
    return Survey(
        said=said,
        basis=objective,
        best=Action.ROLL,
        actions={Action.ROLL: Worth(value, value, value)},
        shares={Action.ROLL: 1.0},
        positions=1,
        weighted=False,
        depends_on=[],
        example=start(rules),
        likely=Action.ROLL,
        cost=0.0,
        clue=None,
        risks={Action.ROLL: Risk(float(bust), bust)},
    )


def _surveyed(said: Description, found: list[Position], objective: Objective, hidden: int) -> Survey:
    best, worths = np.concatenate([*map(objective.solved.best_of_each, found)]), Worths(objective, found, hidden)
    visits = np.zeros(len(best)) if hidden else ordinary_visits(found)
    weights = visits / visits.sum() if visits.any() else np.full(len(best), 1 / len(best))
    totals, example = np.bincount(best, weights), position_at(found, int(weights.argmax()))
    shares = {ACTIONS[place]: float(totals[place] / totals.sum()) for place in np.unique(best)}
    likely, settled = max(shares, key=shares.__getitem__), len(shares) == 1
    risks = {action: _risk(found, weights, action) for action in (Action.ROLL, Action.BUS)}
    return Survey(
        said=said,
        basis=objective,
        best=likely if settled else None,
        actions=worths.summary(weights),
        shares=shares,
        positions=len(best),
        weighted=bool(visits.any()),
        depends_on=[] if settled else depends_on(found, best),
        example=example._replace(brain_tokens=example.brain_tokens + hidden),
        likely=likely,
        cost=0.0 if settled else float(weights @ worths.lost_by(likely)),
        clue=None if settled else best_clue(found, best, weights, likely),
        risks={action: risk for action, risk in risks.items() if risk},
    )


def _sample(weights: Array) -> list[tuple[int, float]]:
    """Places, and the weight that each stands for: all that have any, or else some at equal steps of weight."""
    if np.count_nonzero(weights) <= SAMPLED:
        return [(int(place), float(weights[place])) for place in np.flatnonzero(weights)]
    running, step = weights.cumsum(), weights.sum() / SAMPLED
    places, times = np.unique(np.searchsorted(running, (np.arange(SAMPLED) + 0.5) * step), return_counts=True)
    return list(zip(places.tolist(), (times * step).tolist(), strict=True))


def _risk(found: list[Position], weights: Array, action: Action) -> Risk | None:
    """Over the positions where the action is legal. The chance depends only on the cup and the feet at the draw."""
    prepared, firsts = list[tuple[Array, Position]](), np.cumsum([0, *map(count_of, found)])
    for first, positions in zip(firsts, found, strict=False):
        prepared += ((first + rows, ready) for rows, ready in _prepared(positions, action))
    if not prepared:
        return None
    rows, ready = np.concatenate([rows for rows, _ in prepared]), [ready for _, ready in prepared]
    draw = kinds_of(np.vstack([column(ready, "cup"), column(ready, "feet")]))
    examples = examples_of(draw)
    totals = np.bincount(draw, weights[rows] if weights[rows].any() else None)

    def chance(place: int) -> Fraction:
        return bust_chance(position_at(ready, int(examples[place])))

    if all(chance(place) == chance(0) for place in range(len(examples))):
        return Risk(float(chance(0)), chance(0))
    return Risk(sum(weight * float(chance(place)) for place, weight in _sample(totals / totals.sum())), None)


def _prepared(positions: Any, action: Action) -> Iterator[tuple[Array, Position]]:
    """`moves.prepare` for many: each group of rows with the same plan for the action, and those before the draw."""
    feet, cup = positions.feet_count, positions.cup_count
    case, plans = kinds_of([feet, cup]), defaultdict(list)
    for number, row in enumerate(examples_of(case)):
        plans[moves.plan(positions.rules, action, positions.bus, int(feet[row]), int(cup[row]))].append(number)
    for plan, cases in plans.items():
        if isinstance(plan, moves.Plan):
            rows = np.flatnonzero(np.isin(case, cases))
            ready = moves.carry_out(plan, only(positions, rows))
            lots = [
                Lot._make([*(np.broadcast_to(dice, len(rows)) for dice in lot[:-1]), lot.aside]) for lot in ready.lots
            ]
            yield rows, ready._replace(lots=tuple(lots))


def _lines(found: Survey, called: str | None, explain: bool) -> list[str]:
    bus, clue, basis = found.example.bus, found.clue, found.basis
    if found.best:
        lead, advice = f"{headline(found.likely, bus)}, whatever the colours", []
    else:
        sureness = "Almost surely" if found.shares[found.likely] >= NEARLY_ALWAYS else "Probably"
        lead = f"{sureness} {headline(found.likely, bus)}."
        cost = f"Always {doing(found.likely, bus)} costs {gap_text(found.objective, found.cost)} on average."
        if clue:
            lead += f" {headline(clue.action, bus).capitalize()} if {clue.when}."
            cost += f" With the exception above, you are right {percent(clue.share)} of the time."
        parts = listed(found.depends_on).replace("discarded", "discards")
        advice = [cost, f"To be sure, give the colours of your {parts}."]
    heading = ["action", WORTHS[found.objective], "range", "is best", "chance to bust"]
    rows = [heading, *(_row(found, action) for action in found.actions)]
    if found.best:
        rows = [[*row[:3], row[4]] for row in rows]
    how = "weighted by how often ordinary play meets each" if found.weighted else "counted equally"
    chances = found.chances
    return [
        lead,
        "",
        *aligned(rows, left=(0, len(rows[0]) - 1)),
        "",
        *advice,
        *([seats_text(chances, doing(found.likely, bus), rough=True)] if chances else []),
        *basis.small_print(said_text(found.said), found.said.brains_named, called),
        *([f"{found.positions:,} positions fit, {how}. {kind_text(found.kind)}"] if explain else []),
    ]


def _row(found: Survey, action: Action) -> list[str]:
    value, low, high = (found.basis.text(worth, rough=True) for worth in found.actions[action])
    # An action is listed as best if it is so anywhere, even if ordinary play never gets there.
    best = percent(min(max(found.shares[action], 1e-9), 1 - 1e-9)) if action in found.shares else "never"
    risk = _risk_text(found.risks[action]) if action in found.risks else ""
    return [action, value, "" if low == high else f"{low} to {high}", best, risk]


def _risk_text(risk: Risk) -> str:
    return f"about {percent(risk.mean, 0)}" if risk.known is None else f"{percent(risk.mean)} ({risk.known})"
