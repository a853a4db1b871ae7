"""Simulated turns."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np

from zdice.checked import checked
from zdice.errors import InputError
from zdice.game.spelling import Spelling, read_strategy
from zdice.reading.rule_files import load_rules
from zdice.rules.position import Action
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing
from zdice.simulator import kernel, records
from zdice.simulator.faults import Faults, read_faults
from zdice.simulator.positions import believable, position_of, sees_dice
from zdice.simulator.records import Records
from zdice.strategies.base import Strategy

BATCH = 1 << 15  # turns
RANDOM_BATCH = 1 << 16
MOST_TURNS = 10**10
MOST_ROLLS = 500_000  # in one turn
USUAL_ROLLS = 4  # a turn, for the log's first size


class Turns(NamedTuple):
    scores: Records
    busts: Records
    rolls: Records  # a `records.ROLLED` for each roll, if they were logged


class Simulator:
    """An engine, with a stream of random numbers and a memory of what the strategies have answered."""

    def __init__(self, rules: RuleSet, seed: int, fault: Faults = None) -> None:
        self.rules, self.generator = rules, np.random.default_rng(seed)
        self._random, self._job = np.empty(0), np.zeros(1, kernel.JOB)
        self._answers = kernel.no_answers()
        self._players: dict[tuple[Strategy, Hashable], int] = {}
        self.plant(fault)

    def plant(self, fault: Faults, rules: RuleSet | None = None) -> None:
        """From now on play with these faults, or by other `rules` with the same dice."""
        self.faults, self._turn = read_faults(self.rules, fault), np.zeros(1, records.TURN)
        self._state = records.box_of(rules or self.rules, self.faults), self._turn, self._job
        kernel.begin(self._state)
        self._first_turn, self._own_turns = self._turn.copy(), dict[int, Records]()

    def new_game(self) -> None:
        self._own_turns.clear()

    def play(self, strategy: Strategy, turns: int, standing: Standing | None = None, *, log: bool = False) -> Turns:
        results = np.empty(turns, kernel.RESULT)
        rolls = np.empty(USUAL_ROLLS * (turns + 2) if log else 1, records.ROLLED)
        player = self._players.setdefault((strategy, standing and strategy.situation(standing)), len(self._players))
        job, seat = self._job[0], standing.seat if standing and "own-feet-kept" in self.faults else None
        if seat is not None:
            self._turn[:] = self._own_turns.get(seat, self._first_turn)
        job["turn"] = job["row"] = 0
        job["player"], job["counts_rolls"], job["logs"] = player, strategy.uses_rolls, log
        job["sees_dice"] = sees_dice(strategy)
        while (need := kernel.play(self._state, self._answers, self._random, results, rolls)) != kernel.FINISHED:
            if self._turn[0]["rolls"] > MOST_ROLLS:
                raise InputError("a simulated turn does not end; these dice are too safe for this strategy")
            if need == kernel.ASKS:
                kernel.remember(self._state, self._answers, self._answer(strategy, standing))
            elif need == kernel.LOG_FULL:
                rolls = np.concatenate([rolls, rolls])
            else:
                self._random = np.append(self._random[job["random"] :], self.generator.random(RANDOM_BATCH))
                job["random"] = 0
        if seat is not None:
            self._own_turns[seat] = self._turn.copy()
        return Turns(results["score"], results["bust"], rolls[: job["row"]])

    def _answer(self, strategy: Strategy, standing: Standing | None) -> tuple[float, float]:
        """What the strategy does in the turn as it stands, in the form of `kernel.Answers`."""
        turn = self._turn[0]
        position = position_of(self.rules, turn)
        if "shotguns-per-roll" in self.faults:
            position = position._replace(shotguns=position.shotguns - int(turn["old_shotguns"]))
        seen = believable(position) if self.faults else position
        if turn["sign"] != records.RUN_OVER:
            chances = strategy.chances(seen, int(turn["rolls"]) if strategy.uses_rolls else 0, standing)
            stop = float(chances.get(Action.STOP, 0))
            return stop, stop + float(chances.get(Action.BUS, 0))
        loss = strategy.give_up(position, standing) if seen is position else None
        if loss is None:  # the kernel then takes the first brain that it may
            return float(records.NO_LOSS), 0.0
        if loss.kind is None:
            return float(records.TOKEN), 0.0
        return float(records.DOUBLE if loss.double else records.SINGLE), float(loss.kind)


def batches(simulator: Simulator, strategy: Strategy, turns: int, *, log: bool = False) -> Iterator[Turns]:
    if not 1 <= turns <= MOST_TURNS:
        raise InputError(f"the number of turns must be from 1 to {MOST_TURNS:,}")
    if strategy.uses_scores:
        raise InputError(f"{strategy.name} looks at the scores, so it needs whole games; give --games")
    for done in range(0, turns, BATCH):
        yield simulator.play(strategy, min(BATCH, turns - done), log=log)


@checked
def simulate(
    strategy: Spelling = "optimal", rules: RuleSet | str = "base", *, turns: int, seed: int, fault: Faults = None
) -> Iterator[int]:
    """The scores of so many simulated turns. The same seed gives the same turns. `fault` names one or several to plant.

    >>> list(simulate("stop when shotguns >= 2", turns=5, seed=1))
    [2, 0, 0, 4, 5]
    """
    rules = load_rules(rules)
    for batch in batches(Simulator(rules, seed, fault), read_strategy(rules, strategy), turns):
        yield from batch.scores.tolist()
