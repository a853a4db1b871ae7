"""Simulated turns."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.game.spelling import Spelling, read_strategy
from zdice.mdp.graph import Array
from zdice.reading.rule_files import load_rules
from zdice.rules.dice import BusFace, Face, Sign
from zdice.rules.moves import run_over
from zdice.rules.position import Action, Bus, Lot, Position
from zdice.rules.ruleset import MOST_SIDES, OPTIONS, RuleSet
from zdice.rules.standing import Standing
from zdice.simulator import kernel
from zdice.simulator.faults import BIAS, as_played, believable
from zdice.strategies.base import Strategy

BATCH = 1 << 15
MOST_TURNS = 10**10

FACES = list(Face)
_CODES = {
    "short-roll": kernel.SHORT_ROLL,
    "feet-return": kernel.FEET_RETURN,
    "feet-vanish": kernel.FEET_VANISH,
    "fresh-cup": kernel.FRESH_CUP,
    "fresh-refill": kernel.FRESH_REFILL,
    "refill-shotguns": kernel.REFILL_SHOTGUNS,
    "bust-scores": kernel.BUST_SCORES,
    "stop-late": kernel.STOP_LATE,
    "shotguns-per-roll": kernel.PER_ROLL,
}


class Turns(NamedTuple):
    scores: Array
    busts: Array
    rolls: Array  # a row for each roll, if they were logged: see `kernel.LOG_COLUMNS`


def bus_sides(rules: RuleSet) -> list[BusFace]:
    return [face for face, sides in rules.bus for _ in range(sides)]


def _box(rules: RuleSet, fault: str | None) -> kernel.Box:
    rules = as_played(rules, fault)
    faces = np.zeros((len(rules.dice), MOST_SIDES), np.int64)
    for kind, die in enumerate(rules.dice):
        faces[kind, : die.sides] = [FACES.index(face) for face, sides in die.faces for _ in range(sides)]
    grip = np.ones(len(rules.dice))
    if fault == "biased-draw":
        grip[np.arange(len(grip)) != rules.kind("green")] = 1 / BIAS
    bus = [(brains, shotguns, [None, *Sign].index(sign)) for brains, shotguns, sign in bus_sides(rules)]
    return kernel.Box(
        number=np.array([die.number for die in rules.dice]),
        sides=np.array([die.sides for die in rules.dice]),
        faces=faces,
        hero=np.array([die.hero for die in rules.dice]),
        present=np.array([die.present for die in rules.dice]),
        drink=np.array([die.drink for die in rules.dice]),
        own_brain=np.array([FACES.index(die.own_brain) for die in rules.dice]),
        grip=grip,
        bus=np.array(bus, np.int64).reshape(-1, 3),
        item_die=-1 if rules.item_die is None else rules.item_die,
        deadly=rules.shotguns,
        refill=OPTIONS["refill"].index(rules.refill),
        fault=_CODES.get(fault or "", 0),
    )


class Simulator:
    """An engine, with a stream of random numbers and a memory of what the strategies have answered."""

    def __init__(self, rules: RuleSet, seed: int, fault: str | None = None) -> None:
        self.rules, self.generator = rules, np.random.default_rng(seed)
        self.plant(fault)
        self._random, self._at = np.empty(0), 0
        self._keys, self._answers, self._known = np.zeros(1 << 16, np.int64), np.zeros((1 << 16, 2)), 0
        self._table = np.zeros((6, 8), np.int64)
        self._salts: dict[tuple[Strategy, Hashable], int] = {}

    def plant(self, fault: str | None, rules: RuleSet | None = None) -> None:
        """From now on play with this fault, or by other `rules` with the same dice."""
        self._box = _box(rules or self.rules, fault)

    def play(self, strategy: Strategy, turns: int, standing: Standing | None = None, *, log: bool = False) -> Turns:
        scores, busts = np.empty(turns, np.int64), np.empty(turns, bool)
        rolls = np.empty(((4 * turns + 8) * log, kernel.LOG_COLUMNS), np.int32)
        who = strategy, standing and strategy.situation(standing)
        salt = self._salts.setdefault(who, (len(self._salts) + 1) * 0x9E3779B97F4A7C15 % (1 << 63))
        turn = row = 0
        while True:
            memory = self._keys, self._answers, salt, strategy.uses_rolls, self._table
            why, turn, self._at, row, key = kernel.play(
                self._box, self._random, self._at, *memory, scores, busts, turn, rolls, row
            )
            if why == kernel.FINISHED:
                return Turns(scores, busts, rolls[:row])
            if why == kernel.ASKS:
                self._remember(key, self._answer(strategy, standing))
            elif why == kernel.LOG_FULL:
                rolls = np.concatenate([rolls, rolls])
            elif len(self._random) - self._at > 1 << 22:
                raise InputError("a simulated turn does not end; these dice are too safe for this strategy")
            else:
                self._random, self._at = np.append(self._random[self._at :], self.generator.random(1 << 16)), 0

    def _remember(self, key: int, answer: tuple[float, float]) -> None:
        if self._known * 2 > len(self._keys):
            kept = np.flatnonzero(self._keys) if len(self._keys) < 1 << 22 else np.empty(0, int)
            entries = zip(self._keys[kept].tolist(), self._answers[kept].tolist(), strict=True)
            size = min(4 * len(self._keys), 1 << 22)
            self._keys, self._answers, self._known = np.zeros(size, np.int64), np.zeros((size, 2)), 0
            for entry in entries:
                self._remember(*entry)
        slot = (key >> 32) % len(self._keys)
        while self._keys[slot]:
            slot = (slot + 1) % len(self._keys)
        self._keys[slot], self._answers[slot] = key, answer
        self._known += 1

    def _answer(self, strategy: Strategy, standing: Standing | None) -> tuple[float, float]:
        *piles, (tokens, shotguns, item, bus, rolls, must_give_up, *_) = self._table.tolist()
        lots = [
            Lot(die.number - sum(lot), *lot)
            for die, lot in zip(self.rules.dice, zip(*piles, strict=True), strict=False)
        ]
        position = Position(self.rules, tuple(lots), tokens, shotguns, FACES[item] if item else None, [None, *Bus][bus])
        seen = believable(position)
        if must_give_up:
            loss = strategy.give_up(position, standing) if seen == position else next(iter(run_over(position)))
            if loss is None or loss.kind is None:
                return kernel.OTHER if loss else kernel.HELD, 0
            return kernel.SINGLES + loss.double, loss.kind
        chances = strategy.chances(seen, rolls, standing)
        return chances.get(Action.STOP, 0.0), chances.get(Action.STOP, 0.0) + chances.get(Action.BUS, 0.0)


def batches(simulator: Simulator, strategy: Strategy, turns: int, *, log: bool = False) -> Iterator[Turns]:
    if not 1 <= turns <= MOST_TURNS:
        raise InputError(f"the number of turns must be from 1 to {MOST_TURNS:,}")
    if strategy.uses_scores:
        raise InputError(f"{strategy.name} looks at the scores, so it needs whole games; give --games")
    for done in range(0, turns, BATCH):
        yield simulator.play(strategy, min(BATCH, turns - done), log=log)


def simulate(
    strategy: Spelling = "optimal", rules: RuleSet | str = "base", *, turns: int, seed: int, fault: str | None = None
) -> Iterator[int]:
    """The scores of so many simulated turns. The same seed gives the same turns."""
    rules = load_rules(rules)
    for batch in batches(Simulator(rules, seed, fault), read_strategy(rules, strategy), turns):
        yield from batch.scores.tolist()
