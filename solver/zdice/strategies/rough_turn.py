"""A turn as a card sees it: the lives, the feet, the bus and the brains, with the cup averaged out.

A search tries thousands of stopping rules, and following each through every state would take hours. So many turns are
dealt once, to a player who never stops, and the rolls from each of these few *sights* to the next are counted. Any
stopping rule's chance of each score then takes a moment. Those chances are estimates.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from zdice.mdp.arrays import Array
from zdice.mdp.graph import Stage as Nodes
from zdice.mdp.graph import Steps
from zdice.progress import task
from zdice.rules.position import Bus
from zdice.rules.ruleset import HAND
from zdice.strategies.base import Strategy
from zdice.strategies.facts import View, facts
from zdice.strategies.in_bulk import stage_lots
from zdice.turn.builder import graph_of
from zdice.turn.numbering import Stage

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
    """Turns played side by side, by picking edges of the graph. A turn that has ended is at step -1."""

    def __init__(self, rolling: Strategy, turns: int) -> None:
        self._graph, self._policy = graph_of(rolling.rules), rolling.policies(SCORES)[1]
        self._random = np.random.default_rng(SEED)
        self._step, self._lane = np.full(turns, self._graph.start), np.zeros(turns, int)
        self._sight, self._has_thrown = np.full(turns, START), np.zeros(turns, bool)

    def rolls(self) -> Iterator[tuple[Array, Array]]:
        """Batches of rolls: the sight before each, and the sight after it."""
        stages = {nodes: stage for stage, nodes in self._graph.stage_for.items()}
        with task("Dealing turns", self._graph.step_count) as advance:
            for nodes in reversed(self._graph.in_order()):
                if nodes in stages:
                    yield from self._through(stages[nodes], nodes)
                    advance(nodes.size)

    def _through(self, stage: Stage, nodes: Nodes) -> Iterator[tuple[Array, Array]]:
        step, lane = self._step, self._lane
        turns = np.flatnonzero((nodes.low <= step) & (step < nodes.high))
        if not len(turns):
            return
        steps, sights = self._graph.steps(nodes), self._sights(stage)
        for _ in range(MOST_MOVES):
            seeing = turns[self._has_thrown[turns]]
            seen = sights[step[seeing] - nodes.low] + self._brains(seeing)
            yield self._sight[seeing], seen
            self._sight[seeing], self._has_thrown[turns] = seen, steps.throws[step[turns] - nodes.low]
            step[turns], rise = self._pick_edges(steps, step[turns] - nodes.low)
            lane[turns] += rise
            yield self._decide(turns[self._has_thrown[turns]])
            if not len(turns := turns[(nodes.low <= step[turns]) & (step[turns] < nodes.high)]):
                return

    def _sights(self, stage: Stage) -> Array:
        """For each step of a stage, its sight with no brains."""
        rules = self._graph.rules
        known, view = facts(rules), View(rules, stage_lots(self._graph, stage), 0, *stage.in_view, float, 0, None)
        lives, by_bus = min(known["lives"](view), MOST_LIVES), int(stage.bus is Bus.RIDING)
        return np.asarray(np.ravel_multi_index((lives, by_bus, known["feet_balance"](view)[:, 0] + HAND, 0), SIGHTS))

    def _brains(self, turns: Array) -> Array:
        brains: Array = np.minimum(self._graph.floor[self._step[turns]] + self._lane[turns], SCORES - 1)
        return brains

    def _pick_edges(self, steps: Steps, own: Array) -> tuple[Array, Array]:
        """For each of these steps, the target and the rise of an edge picked by its weight. A bust's target is -1."""
        spot = self._random.integers(steps.total[own])
        target, rise = np.full(len(own), -1), np.zeros(len(own), int)
        for edges in (steps.inner, steps.outer):
            sums = np.append(0, np.cumsum(edges.weight, dtype=int))
            begin, end = sums[edges.first[own]], sums[edges.first[own + 1]]
            hit = (spot >= 0) & (begin + spot < end)
            edge = np.searchsorted(sums, (begin + spot)[hit], "right") - 1
            target[hit], rise[hit], spot = edges.target[edge], edges.rise[edge], spot - (end - begin)
        return target, rise

    def _decide(self, turns: Array) -> tuple[Array, Array]:
        """Move turns that have just thrown to their next step. Of those that end, return the last sight and score."""
        policy, decision = self._policy, self._step[turns]
        score = np.where(decision < 0, 0, self._brains(turns))
        ends = (decision < 0) | (policy.length[0, decision] == 0) | (score == SCORES - 1)
        run = policy.first[0, decision[~ends]]
        self._step[turns[ends]], self._step[turns[~ends]] = -1, policy.runs.step[run]
        self._lane[turns[~ends]] += policy.runs.rise[run]
        return self._sight[turns[ends]], score[ends]
