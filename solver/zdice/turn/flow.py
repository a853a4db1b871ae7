"""Following a policy forward, in floating point: where all the probability goes, a stage at a time."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from zdice.numeric.arrays import Array
from zdice.numeric.threads import as_needs_allow
from zdice.rules.position import Bus
from zdice.turn import mass
from zdice.turn.mass import Choice, Mass, Moving, no_mass
from zdice.turn.model import Turn
from zdice.turn.options import STOP
from zdice.turn.stages import Stage

NEGLECTED = 1e-13  # the most probability that may be dropped, in all, for being too thinly spread to follow
NEGLIGIBLE = 1e-22  # in one cell, at a first try


class Policy(NamedTuple):
    """What a player does in every position."""

    choices: Callable[[Stage], Array]
    """By fall of the player's coins, state and brains. Past the last column the player stops."""
    coins: tuple[Fraction, ...] = (Fraction(1),)  # the chance of each fall


class Flow(NamedTuple):
    scores: Array  # the chance to stop with each score
    bust: float
    visits: dict[Stage, Array]  # by state and brains: how often a turn, on average, comes to each decision watched


class _Arriving(NamedTuple):
    """Mass from an earlier stage: that was thrown, or else that was decided and may have taken these options."""

    mass: Mass
    options: Sequence[Choice] = ()


class _Passed(NamedTuple):
    """What came of the mass in one stage."""

    onward: dict[Stage, _Arriving]
    waiting: Mass | None  # at rolls of this stage that were left for the next policy
    visits: Array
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
    first.matrix()[state, brains], first.low[state], first.high[state] = 1.0, brains, brains + 1
    while True:
        follower = _Follower(turn, stages or turn.stages_from(stage), negligible)
        waiting = {stage: first}
        for early in opening:
            waiting = waiting and follower.play(early, waiting, {}, once=True)
        follower.play(policy, waiting, watched or {}, once=False)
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
        self, policy: Policy, waiting: dict[Stage, Mass], watched: Mapping[Stage, int], once: bool
    ) -> dict[Stage, Mass]:
        """Roll what is `waiting`: to the end of the turn, or only `once`, returning what then goes on."""

        def work(stage: Stage, earlier: dict[Stage, _Arriving | None]) -> _Passed | None:
            arriving = {before: some for before, some in earlier.items() if some}
            if not arriving and stage not in waiting:
                return None
            return self._pass(stage, policy, waiting.get(stage), arriving, watched.get(stage, 0), once)

        def share(stage: Stage, before: Stage, passed: _Passed | None) -> _Arriving | None:
            return passed.onward.get(stage) if passed else None

        done = as_needs_allow(work, self._earlier, share, self._turn.uses_threads)
        results = {stage: passed._replace(onward={}) for stage, passed in done if passed}
        for stage in filter(results.__contains__, self._earlier):  # always in one order, so that the sums are the same
            _, _, visits, scores, bust, dropped = results[stage]
            self.scores, self.bust, self.dropped = _sum(self.scores, scores), self.bust + bust, self.dropped + dropped
            if stage in watched:
                self.visits[stage] = visits
        return {stage: passed.waiting for stage, passed in results.items() if passed.waiting}

    def _pass(
        self,
        stage: Stage,
        policy: Policy,
        waiting: Mass | None,
        arriving: dict[Stage, _Arriving],
        watched: int,
        once: bool,
    ) -> _Passed:
        turn, states, size = self._turn, self._turn.states(stage), self._turn.sizes[stage]
        choices, coins = np.ascontiguousarray(policy.choices(stage)), np.array(policy.coins, float)
        options = [(then, Choice(choice, leads_to, choices, coins)) for choice, then, leads_to in turn.options(stage)]

        # There must be room for all that is to roll here, or to be watched. The rest stops as soon as it arrives.
        to_roll = [*filter(None, [waiting]), *(some.mass for some in arriving.values() if some.options)]
        scores = (
            max(int(one.high.max()) for one in [*to_roll, *(some.mass for some in arriving.values())])
            + turn.most_gained
        )
        going = min(choices.shape[2], scores) if once else choices.shape[2]
        columns = max(going, watched, *(int(one.high.max()) for one in to_roll))
        scores = max(scores, columns + turn.most_gained)
        deciding, rolling, decided, thrown = (no_mass(size, columns, scores) for _ in range(4))
        going_on = no_mass(size, columns) if once else rolling

        if waiting:
            mass.add(rolling, waiting)
        for before, (source, taken) in arriving.items():
            for option in taken:
                mass.choose(going_on, source, option)
            if not taken:
                mass.throw(deciding, source, turn.states(before), turn.throws_to(before)[stage], states.number)
        if stage.run_over:
            decided, dropped = deciding, 0.0
        else:
            moving, staying = Moving(deciding, rolling, going_on, decided, thrown), dict(options)[stage]
            dropped = self._drain(stage, moving, staying, once)

        banked, thrown = no_mass(1, scores), thrown.packed()  # every stop leads to the one state of the first
        mass.choose(banked, decided, Choice(STOP, np.zeros(size, np.int32), choices, coins))
        if stage.bus is Bus.RIDING:
            mass.throw(banked, thrown, states, turn.throws_that_bank(stage), np.zeros(states.number.shape, np.int32))
        risks = np.repeat(turn.throws(stage).risk[states.hand], np.maximum(thrown.high - thrown.low, 0))

        onward = {then: _Arriving(thrown) for then in turn.throws_to(stage) if thrown.amounts.size}
        for then in {then for then, _ in options if then != stage and decided.high.any()}:
            onward[then] = _Arriving(decided.packed(), [option for to, option in options if to == then])
        left = going_on.packed() if once and going_on.high.any() else None
        visits = decided.matrix()[:, :watched].astype(np.float32)
        return _Passed(onward, left, visits, banked.amounts + deciding.beyond, float(risks @ thrown.amounts), dropped)

    def _drain(self, stage: Stage, moving: Moving, staying: Choice, once: bool) -> float:
        """Sweep until all the mass has stopped or left the stage. Returns how much was dropped."""
        states, throws, dropped = self._turn.states(stage), self._turn.throws_to(stage)[stage], 0.0
        results, again = throws.results[throws.results["again"]], np.zeros(len(throws.sides))
        again[results["hand"]] = 0.0 if once else results["chance"]
        while moving.deciding.high.any() or moving.rolling.high.any():
            dropped += mass.sweep(moving, states, throws, staying, again, self._negligible)
        return dropped


def _sum(one: Array, other: Array) -> Array:
    shorter, longer = sorted([one, other], key=len)
    total = longer.copy()
    total[: len(shorter)] += shorter
    return total
