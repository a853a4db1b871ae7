"""A turn as a card sees it: the lives, the feet, the bus and the brains, with the cup averaged out.

A search tries thousands of stopping rules, and following each through every state would take hours. So many turns are
dealt once, to a player who never stops, and the rolls from each of these few *sights* to the next are counted. Any
stopping rule's chance of each score then takes a moment. Those chances are estimates.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from zdice.numeric.arrays import Array
from zdice.progress import task
from zdice.rules.position import Bus
from zdice.rules.ruleset import HAND
from zdice.strategies.base import Strategy
from zdice.strategies.facts import facts
from zdice.strategies.tabulate import view_of
from zdice.turn import BANKED, STOP, Stage, edges_from, turn_of

TURNS, SEED = 500_000, 13
SCORES = 24  # the last stands for that many brains or more, and ends the turn
MOST_LIVES = 4  # more are seen as so many
DRAINED = 1e-6  # of the turns: when fewer are still in play, the rest are left out
MOST_MOVES = 1000  # in a stage, which only dice that hardly ever show anything but feet can reach

# A sight is a place in an array of this shape: by lives, bus in the next roll, balance of the feet kept, and brains.
SIGHTS = (MOST_LIVES + 1, 2, 2 * HAND + 1, SCORES)
# There is no choice with no lives, so those places are free. The first stand for a turn that ended, by its score.
START = SCORES


class RoughTurn:
    """`rolling` must never stop: it says how to use the bus.

    `lives`, `balance` and `brains` describe each sight, and `visits` says how often a turn that never stops meets it.
    """

    def __init__(self, rolling: Strategy, turns: int = TURNS) -> None:
        counts = np.zeros((np.prod(SIGHTS),) * 2, np.int32)
        for before, after in _Deal(rolling, turns).rolls():
            np.add.at(counts, (after, before), 1)
        sights = np.flatnonzero(counts.any(axis=0) | counts.any(axis=1))
        counts = counts[np.ix_(sights, sights)]
        self.lives, _, balance, self.brains = np.unravel_index(sights, SIGHTS)
        self.balance, self.visits = balance - HAND, counts.sum(axis=1) / turns
        self._rolls, self._start = csr_array(counts / np.maximum(counts.sum(axis=0), 1)), sights == START
        self._known: dict[bytes, Array] = {}

    def scores(self, stops: Array) -> Array:
        """Each stopping rule's chance of each score. `stops` says whether to stop, by rule and sight."""
        going = self._start | (~stops & (self.lives > 0))
        keys = [rule.tobytes() for rule in np.packbits(going, axis=1)]
        if new := {key: place for place, key in enumerate(keys) if key not in self._known}:
            self._known.update(zip(new, self._followed(going[list(new.values())].T), strict=True))
        return np.array([self._known[key] for key in keys])

    def premiums(self, payoffs: Array) -> Array:
        """What going on gains over stopping, with the best play that goes by sights: by payoff and sight."""
        stopping = worth = payoffs[:, self.brains]
        for _ in range(MOST_MOVES):
            going_on = worth @ self._rolls
            before, worth = worth, np.where(self.lives > 0, np.maximum(stopping, going_on), stopping)
            if np.abs(worth - before).max() < DRAINED:
                break
        premiums: Array = going_on - stopping
        return premiums

    def _followed(self, going: Array) -> Array:
        here, met = self._start[:, None] * np.ones(going.shape), np.zeros(going.shape)
        for _ in range(MOST_MOVES):
            here = self._rolls @ (here * going)
            met += here
            if here.max() < DRAINED:
                break
        scores: Array = np.where(going, 0, met).T @ np.eye(SCORES)[self.brains]
        return scores


class _Deal:
    """Turns played side by side, by picking edges. Each is at a roll or a decision, or has ended as BANKED."""

    def __init__(self, rolling: Strategy, turns: int) -> None:
        self._turn, self._policy = turn_of(rolling.rules), rolling.policies(SCORES)[1]
        self._random = np.random.default_rng(SEED)
        self._stage, self._state, self._brains = (
            np.zeros(turns, int),
            np.full(turns, self._turn.start[1]),
            np.zeros(turns, int),
        )
        self._sight, self._deciding, self._has_thrown = np.full(turns, START), *np.zeros((2, turns), bool)

    def rolls(self) -> Iterator[tuple[Array, Array]]:
        """Batches of rolls: the sight before each, and the sight after it."""
        with task("Dealing turns", sum(self._turn.sizes.values())) as advance:
            for stage in reversed(self._turn.last_first(self._turn.stages)):
                yield from self._through(stage)
                advance(self._turn.sizes[stage])

    def _through(self, stage: Stage) -> Iterator[tuple[Array, Array]]:
        number = self._turn.stage_number[stage]
        if not len(turns := np.flatnonzero(self._stage == number)):
            return
        choices, sights = self._policy.choices(stage)[0], self._sights(stage)
        for _ in range(MOST_MOVES):
            yield self._decide(stage, choices, turns[self._deciding[turns]])
            if not len(turns := turns[self._stage[turns] == number]):
                return
            seeing = turns[self._has_thrown[turns]]
            seen = sights[self._state[seeing]] + self._brains[seeing]
            yield self._sight[seeing], seen
            self._sight[seeing] = seen
            yield self._roll(stage, turns)
            turns = turns[self._stage[turns] == number]

    def _sights(self, stage: Stage) -> Array:
        """For each roll of a stage, its sight with no brains."""
        known, view = facts(self._turn.rules), view_of(self._turn, stage)
        lives, by_bus = min(known["lives"](view), MOST_LIVES), int(stage.bus is Bus.RIDING)
        return np.asarray(np.ravel_multi_index((lives, by_bus, known["feet_balance"](view)[:, 0] + HAND, 0), SIGHTS))

    def _roll(self, stage: Stage, turns: Array) -> tuple[Array, Array]:
        """Draw or throw, by an edge picked by its ways. Of the turns that end, return the last sight and the score."""
        states, which = np.unique(self._state[turns], return_inverse=True)
        edges, totals = edges_from(self._turn, stage, states)
        sums, first = np.append(0, np.cumsum(edges.ways)), np.searchsorted(edges.source, np.arange(len(states) + 1))
        spot = sums[first[which]] + self._random.integers(totals[which])
        survives = spot < sums[first[which + 1]]
        edge, alive = np.searchsorted(sums, spot[survives], "right") - 1, turns[survives]
        known = self._turn.states(stage)
        self._deciding[turns] = self._has_thrown[turns] = known.is_full[known.hand[self._state[turns]]]
        self._stage[alive], self._state[alive] = edges.stage[edge], edges.state[edge]
        self._brains[alive] = np.minimum(self._brains[alive] + edges.gain[edge], SCORES - 1)
        self._stage[turns[~survives]], self._brains[turns[~survives]] = BANKED, 0
        ended = turns[self._stage[turns] == BANKED]
        return self._sight[ended], self._brains[ended]

    def _decide(self, stage: Stage, choices: Array, turns: Array) -> tuple[Array, Array]:
        """Move turns from a decision to their next roll. Of those that end, return the last sight and the score."""
        chosen, states = np.full(len(turns), STOP), self._state[turns]
        going = self._brains[turns] < min(choices.shape[1], SCORES - 1)
        chosen[going] = choices[states[going], self._brains[turns[going]]]
        for choice, then, leads_to in self._turn.options(stage):
            taking = chosen == choice
            self._stage[turns[taking]], self._state[turns[taking]] = (
                self._turn.stage_number[then],
                leads_to[states[taking]],
            )
        ended = turns[chosen == STOP]
        self._stage[ended], self._deciding[turns] = BANKED, False
        return self._sight[ended], self._brains[ended]
