"""Advice from bare counts: the best action in every position that fits them."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from zdice.advice.objective import Objective, objective_for, standing_of
from zdice.errors import InputError
from zdice.game.spelling import read_strategy
from zdice.mdp.graph import Array
from zdice.reading.description import Description, Said, describe, drink_allows_feet, fewest_on_table, shotgun_worths
from zdice.reading.rule_files import load_rules
from zdice.rules.moves import hand_size
from zdice.rules.position import Action, Bus, Lot, Position, start
from zdice.rules.ruleset import RuleSet
from zdice.strategies.visits import visits_to
from zdice.turn.numbering import Stage
from zdice.turn.states import Catalogue, Shelf, States

ACTIONS = list(Action)
WEIGHED = (16, 48)  # visits are counted up to the first of these brain counts that is enough


class Survey(NamedTuple):
    objective: str
    kind: str
    best: Action | None  # None where it depends on what was not said
    shares: dict[Action, float]  # how often each action is the right one
    positions: int  # how many fit
    weighted: bool  # by how often optimal play meets each; equally, if not
    depends_on: list[str]  # the fewest parts whose colours would settle it
    example: Position


def survey(
    rules: RuleSet | str = "base",
    *,
    brains: str | int | None = None,
    shotguns: str | int | None = None,
    feet: str | int | None = None,
    item: str | None = None,
    bus: str | None = None,
    need: int | None = None,
    scores: Sequence[int] | None = None,
    seat: int | None = None,
) -> Survey:
    """The advice over all positions with these counts: `survey("base", brains=4, shotguns=2)`."""
    return survey_of(describe(load_rules(rules), brains, shotguns, feet, item=item, bus=bus), need, scores, seat)


def survey_of(said: Description, need: int | None, scores: Sequence[int] | None, seat: int | None) -> Survey:
    rules = said.rules
    pile = sum(2 * die.number for die in rules.dice)
    tokens = max(said.brains - pile, 0) if isinstance(said.brains, int) else 0
    objective = objective_for(rules, max(tokens, said.brain_tokens or 0), need, standing_of(rules, scores, seat))
    solved = objective.solved
    # Tokens past the widest row change nothing, and could overflow an array.
    hidden = max(objective.skipped, max(tokens, said.brain_tokens or 0) - solved.widest - 2)
    shown = said._replace(
        brains=said.brains - hidden if isinstance(said.brains, int) else said.brains,
        brain_tokens=said.brain_tokens and said.brain_tokens - hidden,
    )
    found = [tables for tables in _fitting(shown, Catalogue(solved.numbering)) if len(tables.tokens)]
    if not found and not (said.brains or said.shotguns or said.feet or said.brain_tokens or said.item or said.cup):
        return Survey(solved.objective, objective.kind, Action.ROLL, {Action.ROLL: 1.0}, 1, False, [], start(rules))
    if not found:
        raise InputError("no position fits those counts, as the last roll must have left three dice; check them")
    best = solved.best_of_each(found)
    lots = tuple(shelf.lots[lots[0]] for shelf, lots in zip(found[0].catalogue.shelves, found[0].lots, strict=True))
    example = Position(rules, lots, int(found[0].tokens[0]) + hidden, *found[0].stage[1:])
    if (best == best[0]).all():
        return Survey(
            solved.objective, objective.kind, ACTIONS[best[0]], {ACTIONS[best[0]]: 1.0}, len(best), False, [], example
        )
    weights = np.zeros(len(best)) if hidden else _weights(found, objective)
    totals = np.bincount(best, weights if weights.any() else None)
    shares = {ACTIONS[n]: float(totals[n] / totals.sum()) for n in np.flatnonzero(np.bincount(best))}
    return Survey(
        solved.objective,
        objective.kind,
        None,
        shares,
        len(best),
        bool(weights.any()),
        _depends_on(found, best),
        example,
    )


def _fitting(said: Description, catalogue: Catalogue) -> Iterator[States]:
    for stage in catalogue.numbering.stages:
        if stage[1:] != (said.shotgun_total, said.item, said.bus) or not _shotguns_fit(said, stage):
            continue
        tables = States(catalogue, stage, [], np.zeros(1, np.int32))
        feet = brains = np.zeros(1, np.int32)
        for kind, shelf in enumerate(catalogue.shelves):  # kind by kind, dropping what has already gone too far
            fit = _fitting_lots(said, shelf, kind, stage.aside[kind])
            feet, brains = np.add.outer(feet, shelf.feet[fit]), np.add.outer(brains, shelf.brains[fit])
            rows, columns = np.nonzero(
                (feet <= hand_size(said.bus)) & (brains <= (said.brains if isinstance(said.brains, int) else np.inf))
            )
            feet, brains = feet[rows, columns], brains[rows, columns]
            tables = tables._replace(lots=[*(lots[rows] for lots in tables.lots), fit[columns]])
        tokens = said.brains - brains if isinstance(said.brains, int) else np.full_like(brains, said.brain_tokens or 0)
        tables = tables._replace(tokens=tokens)
        keep = tokens == (tokens if said.brain_tokens is None else said.brain_tokens)
        for field in ("feet", "discarded", "cup"):
            if isinstance(count := getattr(said, field), int):
                keep &= tables.total(field) == count
        fields = zip(tables.each("cup"), tables.each("feet"), stage.aside, strict=True)
        fewest = fewest_on_table(said, [Lot(cup, held, aside=aside) for cup, held, aside in fields])  # type: ignore[arg-type]
        on_table = feet + tables.total("singles") + tables.total("doubles") + sum(stage.aside)
        yield tables.only(np.flatnonzero(keep & (on_table >= np.maximum(fewest, 1))))


def _shotguns_fit(said: Description, stage: Stage) -> bool:
    shot = [aside - item for aside, item in zip(stage.aside, said.item_dice, strict=True)]
    if not isinstance(said.shotguns, int):
        return shot == said.named(said.shotguns)
    if said.shotgun_tokens is None or said.bus is Bus.AVAILABLE:
        return True
    faces = [shotgun_worths(said.rules, kind) for kind, number in enumerate(shot) for _ in range(number)]
    return said.shotguns - said.shotgun_tokens in map(sum, product(*faces))


def _fitting_lots(said: Description, shelf: Shelf, kind: int, aside: int) -> Array:
    def named(part: Said, double: bool | None = None) -> int | None:
        return None if isinstance(part, int) else said.named(part, double)[kind]

    brains = 0 if said.brains is None and said.cup is not None else said.brains
    wanted = Lot(
        named(0 if said.cup is None else said.cup),  # type: ignore[arg-type]
        named(0 if said.feet is None else said.feet) if drink_allows_feet(said, kind) else 0,  # type: ignore[arg-type]
        named(brains, False),  # type: ignore[arg-type]
        named(brains, True),  # type: ignore[arg-type]
        named(said.discarded),  # type: ignore[arg-type]
        aside,
    )
    fits = (all(want in (None, have) for want, have in zip(wanted, lot, strict=True)) for lot in shelf.lots)
    return np.flatnonzero(list(fits)).astype(np.int32)


def _weights(found: list[States], objective: Objective) -> Array:
    """Positions that play alike share their table's visits."""
    most = max(int((tables.total("brains") + tables.tokens).max()) for tables in found)
    tables, lanes = np.concatenate([tables.locate() for tables in found], axis=1).astype(np.int64)
    if most >= WEIGHED[-1]:
        return np.zeros(len(tables))
    _, which, alike = np.unique(tables << 16 | lanes, return_inverse=True, return_counts=True)
    return (
        visits_to(read_strategy(objective.solved.rules, "optimal"), next(n for n in WEIGHED if n > most), tables, lanes)
        / alike[which]
    )


def _depends_on(found: list[States], best: Array) -> list[str]:
    def code(part: str, tables: States) -> Array:
        columns: dict[str, Sequence[Array | int]] = {
            "feet": tables.each("feet"),
            "shotguns": list(tables.stage.aside),
            "brains": tables.each("singles") + tables.each("doubles"),
            "discarded": tables.each("discarded"),
        }
        digest = np.zeros(len(tables.tokens), np.int64)
        for column in columns[part]:
            digest = digest * 43 + column
        return digest

    parts = ("feet", "shotguns", "brains", "discarded")
    codes = {part: np.concatenate([code(part, tables) for tables in found]) for part in parts}
    unknown = [part for part in parts if (codes[part] != codes[part][0]).any()]
    for size in range(1, len(unknown)):
        for some in combinations(unknown, size):
            key = sum(codes[part] * (1_000_003**n) for n, part in enumerate(some))
            if len(np.unique(key)) == len(np.unique(key * len(ACTIONS) + best)):
                return list(some)
    return unknown
