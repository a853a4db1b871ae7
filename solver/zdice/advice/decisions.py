"""The decisions that a player makes: how often each comes up, and what every action was worth there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from zdice.numeric.arrays import Array
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet
from zdice.strategies.facts import facts
from zdice.strategies.spread import Spread
from zdice.strategies.stakes import Stakes, in_full, stakes_in, stakes_of
from zdice.strategies.tabulate import view_of
from zdice.turn import STOP, Stage, solve, stage_of, turn_of

RARE = 1e-7  # visits a turn
COMMON = 1e-5  # likewise: for a rarer roll that loses to stopping, the rough premium will do

Decision = tuple[Position, int, Action]  # with the number of rolls made


class Decisions(NamedTuple):
    """Each field has an entry for each decision. An action is a place in `list(Action)`."""

    lives: Array
    brains: Array
    feet: Array  # 1 with more safe feet than risky ones, -1 with fewer, or else 0
    rolls: Array  # made so far; or 1, if the player does not count them
    did: Array
    often: Array  # times a turn
    premiums: Array  # by action, and then decision

    @property
    def best(self) -> Array:
        best: Array = self.premiums.argmax(axis=0)
        return best

    @property
    def taken(self) -> Array:
        """The premium of what was done."""
        taken: Array = self.premiums[self.did, np.arange(len(self.did))]
        return taken

    @property
    def lost(self) -> Array:
        """Brains a turn."""
        lost: Array = self.often * (self.premiums.max(axis=0) - self.taken)
        return lost


def decisions_of(rules: RuleSet, found: Spread) -> Decisions:
    """From a strategy that was followed with its visits counted."""

    def parts() -> Iterator[Decisions]:
        for stakes in stakes_of(rules, found.visits, RARE):
            choices = found.policy.choices(stakes.stage)
            going = np.flatnonzero(stakes.brains < choices.shape[2])
            for chance, chosen in zip(found.policy.coins, choices, strict=True):
                did = np.full(len(stakes.states), STOP)
                did[going] = chosen[stakes.states[going], stakes.brains[going]]
                yield _in_a_stage(rules, stakes._replace(visits=stakes.visits * float(chance)), did, np.ones_like(did))

    return _joined(parts())


def decisions_seen(rules: RuleSet, seen: Mapping[Decision, int], turns: int) -> Decisions:
    """From how many times each was made in so many turns."""
    turn, by_stage = turn_of(rules), defaultdict[Stage, list[tuple[int, ...]]](list)
    for (position, rolls, action), times in seen.items():
        row = turn.locate(position), position.brains, rolls, list(Action).index(action), times
        by_stage[stage_of(position)].append(row)

    def parts() -> Iterator[Decisions]:
        for stage, rows in by_stage.items():
            states, brains, rolls, did, times = np.array(rows).T
            yield _in_a_stage(rules, stakes_in(solve(rules), stage, states, brains, times / turns), did, rolls)

    return _joined(parts())


def _in_a_stage(rules: RuleSet, stakes: Stakes, did: Array, rolls: Array) -> Decisions:
    (stage, states, brains, often, _), solution = stakes, solve(rules)
    premiums = in_full(solution, stakes, (np.arange(len(Action))[:, None] == did) & (often >= COMMON))
    feet = np.sign(facts(rules)["feet_balance"](view_of(solution.turn, stage))[states, 0])
    return Decisions(np.full(len(did), solution.turn.lives(stage)), brains, feet, rolls, did, often, premiums)


def _joined(parts: Iterable[Decisions]) -> Decisions:
    nothing = Decisions._make([*[np.zeros(0, int)] * 6, np.zeros((len(Action), 0))])
    return Decisions(*(np.concatenate(field, axis=-1) for field in zip(nothing, *parts, strict=True)))
