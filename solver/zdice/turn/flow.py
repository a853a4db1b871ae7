"""Following a policy forward, in floating point: where all the probability goes, a stage at a time."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from zdice.numeric.arrays import Array
from zdice.numeric.threads import as_needs_allow
from zdice.rules.position import Bus
from zdice.turn import mass
from zdice.turn.mass import Choice, Mass, Moving, no_mass
from zdice.turn.model import STOP, Turn
from zdice.turn.stages import Stage

NEGLECTED = 1e-13  # the most probability that may be dropped, in all, for being too thinly spread to follow
NEGLIGIBLE = 1e-19  # in one cell, at a first try


class Policy(NamedTuple):
    """What a player does in every position."""

    choices: Callable[[Stage], Array]
    """By fall of the player's coins, state and brains. Past the last column the player stops."""
    coins: tuple[Fraction, ...] = (Fraction(1),)  # the chance of each fall


class Flow(NamedTuple):
    scores: Array  # the chance to stop with each score
    bust: float
    visits: dict[Stage, Array]  # by state and brains: how often a turn, on average, comes to each decision watched


class _Passed(NamedTuple):
    """What came of the mass in one stage."""

    thrown: Mass
    decided: Mass
    options: dict[Stage, list[Choice]]  # by where they lead
    going_on: Mass  # to rolls of this stage that were not made
    scores: Array
    bust: float
    dropped: float


def follow(
    turn: Turn,
    policy: Policy,
    *,
    opening: Sequence[Policy] = (),
    origin: tuple[Stage, int, int] | None = None,
    watched: Mapping[Stage, int] | None = None,
    stages: Sequence[Stage] | None = None,
) -> Flow:
    """Play from the start, or from the roll of some stage, state and brains. Follow it only through any `stages` given.

    The `opening` policies each decide after one throw, and `policy` after all the rest. Its visits are counted in the
    stages `watched`, each for so many brain counts.
    """
    stage, state, brains = origin or (*turn.start, 0)
    first, negligible = no_mass(turn.sizes[stage], brains + 1), NEGLIGIBLE
    first.amounts[state, brains], first.low[state], first.high[state] = 1.0, brains, brains + 1
    while True:
        follower = _Follower(turn, stages or turn.stages_from(stage), negligible)
        waiting = {stage: first}
        for early in opening:
            waiting = waiting and follower.play(early, waiting, None)
        follower.play(policy, waiting, watched or {})
        if follower.dropped <= NEGLECTED:
            return Flow(follower.scores, follower.bust, follower.visits)
        negligible /= 1000


class _Follower:
    def __init__(self, turn: Turn, stages: Sequence[Stage], negligible: float) -> None:
        self._turn, self._negligible = turn, negligible
        self.scores, self.bust, self.dropped, self.visits = np.zeros(1), 0.0, 0.0, dict[Stage, Array]()
        self._earlier: dict[Stage, list[Stage]] = {stage: [] for stage in stages}
        for stage in stages:
            for then in turn.next_stages(stage):
                self._earlier.get(then, []).append(stage)

    def play(
        self, policy: Policy, waiting: dict[Stage, Mass], watched: Mapping[Stage, int] | None
    ) -> dict[Stage, Mass]:
        """Roll what is `waiting`, to the end of the turn; or with nothing `watched`, once, returning what goes on."""

        def work(stage: Stage, earlier: dict[Stage, Any]) -> _Passed | None:
            sources = {before: given for before, given in earlier.items() if given}
            if not sources and stage not in waiting:
                return None
            return self._pass(stage, policy, waiting.get(stage), sources, watched)

        def share(stage: Stage, before: Stage, passed: _Passed | None) -> Any:
            if passed and stage in passed.options:
                return passed.decided, passed.options[stage]
            return (passed.thrown, None) if passed and passed.thrown.high.any() else None

        ends, going_on = {}, {}
        for stage, passed in as_needs_allow(work, self._earlier, share, self._turn.uses_threads):
            if passed:
                ends[stage] = passed.scores, passed.bust, passed.dropped
                if watched is None and passed.going_on.high.any():
                    going_on[stage] = passed.going_on
                if watched and stage in watched:
                    self.visits[stage] = passed.decided.amounts[:, : watched[stage]].astype(np.float32)
        for scores, bust, dropped in (ends[stage] for stage in self._earlier if stage in ends):  # always in one order
            self.scores, self.bust, self.dropped = _sum(self.scores, scores), self.bust + bust, self.dropped + dropped
        return going_on

    def _pass(
        self,
        stage: Stage,
        policy: Policy,
        waiting: Mass | None,
        sources: dict[Stage, Any],
        watched: Mapping[Stage, int] | None,
    ) -> _Passed:
        turn, states, size = self._turn, self._turn.states(stage), self._turn.sizes[stage]
        choices, coins = np.ascontiguousarray(policy.choices(stage)), np.array(policy.coins, float)
        given = [(waiting, True), *sources.values()]
        columns = max(
            choices.shape[2], (watched or {}).get(stage, 0), *(one.high.max() for one, rolls in given if one and rolls)
        )
        scores = max(columns, *(one.amounts.shape[1] for one, _ in given if one)) + turn.most_gained
        deciding, rolling, thrown = (no_mass(size, columns, scores) for _ in range(3))
        going_on = no_mass(size, columns) if watched is None else rolling
        if waiting:
            rolling.amounts[:, : waiting.high.max()] = waiting.amounts[:, : waiting.high.max()]
            rolling.low[:], rolling.high[:] = waiting.low, waiting.high
        for before, (source, taken) in sources.items():
            for option in taken or ():
                mass.choose(going_on, source, option)
            if not taken:
                mass.throw(deciding, source, turn.states(before), turn.throws_to(before)[stage], states.number)

        options: dict[Stage, list[Choice]] = {}
        for choice, then, leads_to in turn.options(stage):
            options.setdefault(then, []).append(Choice(choice, leads_to, choices, coins))
        decided, dropped = deciding, 0.0
        if not stage.run_over:
            (staying,), decided = options.pop(stage), no_mass(size, columns)
            throws, moving = turn.throws_to(stage)[stage], Moving(deciding, rolling, going_on, decided, thrown)
            again = np.bincount(
                throws.results["hand"], throws.results["chance"] * throws.results["again"], len(turn.hands)
            )
            while deciding.high.any() or rolling.high.any():
                dropped += mass.sweep(
                    moving, states, throws, staying, again * float(going_on is rolling), self._negligible
                )

        banked = no_mass(1, scores)  # as if it were one state, to which every stop leads
        mass.choose(banked, decided, Choice(STOP, np.zeros(size, np.int32), choices, coins))
        if stage.bus is Bus.RIDING:
            mass.throw(banked, thrown, states, turn.throws_that_bank(stage), np.zeros(states.number.shape, np.int32))
        bust = float(turn.throws(stage).risk[states.hand] @ thrown.amounts @ np.ones(columns))
        return _Passed(thrown, decided, options, going_on, banked.amounts[0] + deciding.beyond, bust, dropped)


def _sum(one: Array, other: Array) -> Array:
    shorter, longer = sorted([one, other], key=len)
    total = longer.copy()
    total[: len(shorter)] += shorter
    return total
