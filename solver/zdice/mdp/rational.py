"""Following a policy forward in exact arithmetic.

No move lowers the lane or returns to a stage, so probability is pushed through one lane of one stage at a time, as
integers over one denominator. What comes round a cycle is caught at the few steps where the order is broken. If r is
what comes back to those the first time, and B[i, j] is how much of a unit at step j comes back to step i, then the
total x that will ever pass them solves the small linear system

    x = r + B x.

From some lane on the policy no longer changes. All those lanes are one, the *tail*, and the same linear systems sum it
in closed form. What the tail forgets, how far above its first lane the probability really is, flows through it a second
time as the *excess*, and is added to the score wherever it stops.
"""

import heapq
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, lru_cache, reduce
from math import lcm
from typing import Any, NamedTuple

import gmpy2
import numpy as np

from zdice.mdp import STOP
from zdice.mdp.arrays import Array
from zdice.mdp.graph import Graph, Stage
from zdice.mdp.policy import Policy

Number = Any  # one of gmpy2's
Masses = dict[int, Number]  # by *place*: a step's rank in its stage's order, plus the stage's first node

# Beside the scores themselves, the mass that stops is summed under these two keys.
ALL_STOPS, FIRST_MOMENT = -1, -2
MANY_STEPS = 8  # a push from more steps than this is taken to be typical of its stage


class Result(NamedTuple):
    stopped: Fraction
    mean: Fraction  # of the score
    scores: list[Fraction]  # the chance to stop with each of the first few


class _Where(NamedTuple):
    """One lane of one stage, under one policy. Sorted, each comes before all that it can lead to."""

    is_excess: bool
    phase: int  # which of the policies
    lane: int
    rank: int
    low: int
    high: int


class _Pushed(NamedTuple):
    """Where one push sent its probability, as numerators."""

    denominator: Number
    onward: dict[int, Masses]  # by lane
    returned: Masses  # to steps already passed
    excess: Masses
    stops: Masses  # by score, and under ALL_STOPS and FIRST_MOMENT


class _Branches(NamedTuple):
    """What one step does to a mass in one lane, in whole shares of a total."""

    throws: bool
    total: int
    moves: list[tuple[int, int, int]]  # place, lane, ways
    stops: list[tuple[int, int]]  # score, ways


class _Run(NamedTuple):
    end: int  # counted, like the rise, from the lane of the throw
    place: int | None  # None to stop
    rise: int


def _fraction(number: Number) -> Fraction:
    return Fraction(int(number.numerator), int(number.denominator))


class ExactFlow:
    """Plays each of `policies` for one throw, and the last for ever. No policy changes from lane `tail` on.

    `chances` are the exact values of the policies' `chance`, and `listed` scores get a probability of their own.
    """

    def __init__(
        self, graph: Graph, policies: Sequence[Policy], tail: int, chances: Sequence[Fraction] = (), listed: int = 0
    ) -> None:
        self._graph, self._policies, self._tail, self._listed = graph, policies, tail, listed
        self._coin_total = lcm(*(chance.denominator for chance in chances))
        self._coin_ways = [int(chance * self._coin_total) for chance in chances] or [1]
        self._lows = [stage.low for stage in graph.stages]
        self._rank = {stage: -rank for rank, stage in enumerate(graph.in_order())}
        self._steps, self._places = lru_cache(maxsize=128)(graph.steps), cache(self._find_places)
        self._edges, self._decision = cache(self._read_edges), cache(self._read_decision)
        self._scale: dict[int, Number] = {}

    def _stage_at(self, node: int) -> Stage:
        return self._graph.stages[bisect_right(self._lows, node) - 1]

    def _find_places(self, stage: Stage) -> Array:
        return np.argsort(self._steps(stage).order).astype(np.uint32) + np.uint32(stage.low)

    def _place(self, step: int) -> int:
        stage = self._stage_at(step)
        return int(self._places(stage)[step - stage.low])

    def _read_edges(self, place: int) -> tuple[bool, int, list[tuple[int, int, int]]]:
        """Whether a step is a throw, its total, and each edge's target (for a draw, as a place), rise and weight."""
        steps = self._steps(self._stage_at(place))
        step, edges = steps.order[place - steps.low], list[tuple[int, int, int]]()
        for first, *columns in (steps.inner, steps.outer):
            edges += zip(*(column[first[step] : first[step + 1]].tolist() for column in columns), strict=True)
        if not steps.throws[step]:
            edges = [(self._place(target), rise, weight) for target, rise, weight in edges]
        return bool(steps.throws[step]), int(steps.total[step]), edges

    def _read_decision(self, decision: int, rise: int, phase: int) -> tuple[int, list[tuple[int, list[_Run]]]]:
        """For an edge into a decision: its score from lane 0, and for each fall of the coins, its ways and its runs."""
        policy, by_coins = self._policies[phase], []
        for coins, ways in enumerate(self._coin_ways):
            first = int(policy.first[coins, decision])
            columns = (column[first : first + int(policy.length[coins, decision])].tolist() for column in policy.runs)
            runs = [
                _Run(end - rise, None if label == STOP else self._place(step), rise + more)
                for end, label, step, more in zip(*columns, strict=True)
            ]
            by_coins.append((ways, runs))
        return int(self._graph.floor[decision]) + rise, by_coins

    def _branches(self, place: int, lane: int, phase: int) -> _Branches:
        throws, total, edges = self._edges(place)
        if not throws:
            return _Branches(False, total, [(target, lane, ways) for target, _, ways in edges], [])
        total, moves, stops, lasting = total * self._coin_total, [], [], phase == len(self._policies) - 1
        for decision, rise, weight in edges:
            score, by_coins = self._decision(decision, rise, phase)
            for ways, runs in by_coins:
                target, up = None, 0
                for run in runs:
                    if lane < run.end:
                        _, target, up = run
                        break
                if target is None:
                    stops.append((score + lane, weight * ways))
                elif target == place and not up and lasting:
                    total -= weight * ways  # straight back here: as if thrown until something else comes
                else:
                    moves.append((target, lane + up, weight * ways))
        return _Branches(True, total, moves, stops)

    def _push(self, where: _Where, denominator: Number, given: Masses) -> _Pushed:
        """Move `given` through one lane of one stage, once."""
        _, phase, lane, _, low, high = where
        scale, tail, lasting = self._scale.get(low, 1), self._tail, phase == len(self._policies) - 1
        live = {place: mass * scale for place, mass in given.items()}
        out = _Pushed(0, defaultdict(lambda: defaultdict(int)), defaultdict(int), defaultdict(int), defaultdict(int))
        queue = sorted(-place for place in live)
        while queue:
            place = -heapq.heappop(queue)
            if not (mass := live.pop(place)):
                continue
            throws, total, moves, stops = self._branches(place, lane, phase)
            unit, left = divmod(mass, total)
            if left:  # the denominator must grow
                more = total // gmpy2.gcd(left, total)
                _multiply([live, out.returned, out.excess, out.stops, *out.onward.values()], more)
                scale, unit = scale * more, mass * more // total
            for target, arrives, ways in moves:
                moved = unit * ways
                if arrives > tail:
                    out.excess[target] += moved * (arrives - tail)
                    arrives = tail
                if arrives != lane or not low <= target < high or (throws and not lasting):
                    out.onward[arrives][target] += moved
                elif target >= place:
                    out.returned[target] += moved
                elif target in live:
                    live[target] += moved
                else:
                    live[target] = moved
                    heapq.heappush(queue, -target)
            if stops:
                out.stops[ALL_STOPS] += unit * sum([ways for _, ways in stops])
                out.stops[FIRST_MOMENT] += unit * sum([score * ways for score, ways in stops])
                for score, ways in stops if lane < self._listed else ():
                    out.stops[score] += unit * ways
        if len(given) > MANY_STEPS:  # the next lane will need much the same denominator
            self._scale[low] = scale
        return out._replace(denominator=denominator * scale)

    def _through_cycles(self, where: _Where, first: _Pushed) -> _Pushed:
        """Push on all that will ever come back, given what came back the first time."""
        from sympy import QQ  # noqa: PLC0415 - it is slow to load, and most solves and proofs never get here
        from sympy.polys.matrices import DomainMatrix  # noqa: PLC0415

        returns: dict[int, _Pushed] = {}
        pending = list(first.returned)
        while pending:
            if (place := pending.pop()) not in returns:
                returns[place] = self._push(where, gmpy2.mpz(1), {place: gmpy2.mpz(1)})
                pending += returns[place].returned
        back = [
            [QQ(int(push.returned[place]), int(push.denominator)) for push in returns.values()] for place in returns
        ]
        system = DomainMatrix.eye(len(back), QQ) - DomainMatrix(back, (len(back), len(back)), QQ)
        scale, whole = system.clear_denoms(convert=True)
        inverse, determinant = whole.inv_den()
        came = [first.returned[place] * int(scale.element) for place in returns]
        totals = {
            place: sum(int(a) * b for a, b in zip(row, came, strict=True))
            for place, row in zip(returns, inverse.to_list(), strict=True)
        }
        return self._push(where, *_merged([(first.denominator * int(determinant), totals)]))

    def run(self, masses: dict[tuple[int, int], int], advance: Callable[[int], None] | None = None) -> Result:
        """Start with a whole-number mass at each (step, lane). `advance` hears of each lane as it is reached."""
        waiting: dict[_Where, list[tuple[Number, Masses]]] = {}
        queue: list[_Where] = []
        stops: dict[int, Number] = defaultdict(gmpy2.mpq)

        def send(is_excess: bool, phase: int, lane: int, denominator: Number, sent: Masses) -> None:
            stages: dict[Stage, Masses] = defaultdict(dict)
            for place, mass in sent.items():
                if mass:
                    stages[self._stage_at(place)][place] = mass
            for stage, part in stages.items():
                if (where := _Where(is_excess, phase, lane, self._rank[stage], stage.low, stage.high)) not in waiting:
                    heapq.heappush(queue, where)
                waiting.setdefault(where, []).append((denominator, part))

        for (step, lane), mass in masses.items():
            send(False, 0, min(lane, self._tail), gmpy2.mpz(1), {self._place(step): gmpy2.mpz(mass)})
            send(True, 0, self._tail, gmpy2.mpz(1), {self._place(step): gmpy2.mpz(mass * max(lane - self._tail, 0))})
        while queue:
            where = heapq.heappop(queue)
            pushes = [self._push(where, *_merged(waiting.pop(where)))]
            if any(pushes[0].returned.values()):
                pushes.append(self._through_cycles(where, pushes[0]))
            phase = min(where.phase + 1, len(self._policies) - 1)
            for pushed in pushes:
                for arrives, sent in pushed.onward.items():
                    send(where.is_excess, phase, arrives, pushed.denominator, sent)
                if where.is_excess:
                    stops[FIRST_MOMENT] += gmpy2.mpq(pushed.stops[ALL_STOPS], pushed.denominator)
                    continue
                send(True, phase, self._tail, pushed.denominator, pushed.excess)
                for score, mass in pushed.stops.items():
                    if score < self._listed:
                        stops[score] += gmpy2.mpq(mass, pushed.denominator)
            if advance:
                advance(where.lane)
        scores = [_fraction(stops[score]) for score in range(self._listed)]
        return Result(_fraction(stops[ALL_STOPS]), _fraction(stops[FIRST_MOMENT]), scores)


def _multiply(sets: list[Masses], factor: Number) -> None:
    for masses in sets:
        for key in masses:
            masses[key] *= factor


def _merged(parts: list[tuple[Number, Masses]]) -> tuple[Number, Masses]:
    """The sum of several sets of masses, over their least denominator."""
    denominator = reduce(gmpy2.lcm, (own for own, _ in parts))
    total: Masses = defaultdict(int)
    for own, masses in parts:
        factor = denominator // own
        for place, mass in masses.items():
            total[place] += mass * factor
    common = denominator
    for mass in total.values():
        if (common := gmpy2.gcd(common, mass)) == 1:
            return denominator, total
    return denominator // common, {place: mass // common for place, mass in total.items()}
