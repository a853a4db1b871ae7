"""How often a strategy meets each position."""

from collections.abc import Collection

import numpy as np

from zdice.numeric.arrays import Array
from zdice.reading.rule_files import models_folder
from zdice.rules.ruleset import digest
from zdice.storage.cache import Cached, Contents
from zdice.storage.source import STRATEGY_CODE
from zdice.strategies.base import Strategy
from zdice.turn import Stage, follow, turn_of


def visits_of(strategy: Strategy, below: int, stages: Collection[Stage] = ()) -> dict[Stage, Array]:
    """The mean visits a turn, by state and by brains `below` a limit: in some stages, or else in all.

    A stage that is never met is left out.
    """
    turn = turn_of(strategy.rules)
    watched = dict.fromkeys(stages or [stage for stage in turn.stages if not stage.run_over], below)
    needed = [stage for stage in turn.stages if not stages or any(map(stage.can_reach, stages))]
    _, policy = strategy.policies(below + turn.most_lost)  # a position can be reached from one with more brains
    return follow(turn, policy, watched=watched, stages=needed).visits


def kept_visits(strategy: Strategy, below: int, like: Stage) -> Cached:
    """The same, by the stage's number, for the stages that differ from one only in the colours of the dice aside.

    The strategy must ignore the scores, as the visits are kept under its name.
    """
    turn = turn_of(strategy.rules)

    def compute() -> Contents:
        stages = [stage for stage in turn.stages if stage.in_view == like.in_view and not stage.run_over]
        visits = visits_of(strategy, below, stages)
        for stage in stages:
            yield str(turn.stage_number[stage]), visits.get(stage, np.zeros((turn.sizes[stage], below), np.float32))

    key = f"visits-{strategy.rules.fingerprint}-{digest((strategy.name, below, list(map(str, like.in_view))))}"
    return Cached(key, STRATEGY_CODE, compute, shipped=models_folder() / "turns")
