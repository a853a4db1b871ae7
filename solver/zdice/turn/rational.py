"""Following a policy forward in exact arithmetic.

Call *extra* the brains that a player holds beyond their state's fewest. No move lowers those, or returns to a
stage. So probability is pushed through one stage for one number of extra brains at a time, as whole numbers over one
denominator. What comes round a cycle is caught at the few states where their order is broken. If r is what comes back
to those the first time, and B[i, j] is how much of a unit at state j comes back to state i, then the total x that will
ever pass them solves the small linear system

    x = r + B x.

From some number of brains on, the policy no longer changes. All those are one, the *tail*, and the same linear systems
sum it in closed form. What the tail forgets, how far above its start the probability really is, flows through it a
second time as the *excess*, and is added to the score wherever it stops.
"""

import heapq
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import accumulate
from math import lcm
from typing import Any, NamedTuple

import gmpy2
import numpy as np

from zdice.turn.edges import edges_from
from zdice.turn.flow import Policy
from zdice.turn.model import Turn
from zdice.turn.options import STOP
from zdice.turn.stages import Stage
from zdice.turn.throws import BANKED

Number = Any  # one of gmpy2's
Masses = dict[int, Number]  # by *place*: a state's number, with the stages laid end to end from the last to the first

# Beside the scores themselves, the mass that stops is summed under these two keys.
ALL_STOPS, FIRST_MOMENT = -1, -2
MANY_STATES = 8  # a push from more states than this is taken to be typical of its stage


class Result(NamedTuple):
    stopped: Fraction
    mean: Fraction  # of the score
    scores: list[Fraction]  # the chance to stop with each of the first few


class _Where(NamedTuple):
    """One stage, with so many extra brains, under one policy. Sorted, each comes before all that it can lead to."""

    is_excess: bool
    phase: int  # which of the policies
    extra: int
    rank: int  # of the stage, the first first
    low: int
    high: int


class _Pushed(NamedTuple):
    """Where one push sent its probability, as numerators."""

    denominator: Number
    onward: dict[int, Masses]  # by extra brains
    returned: Masses  # to states already passed
    excess: Masses
    stops: Masses  # by score, and under ALL_STOPS and FIRST_MOMENT


class _Branches(NamedTuple):
    """What one roll does to a mass, in whole shares of a total."""

    throws: bool
    total: int
    moves: list[tuple[int, int, int]]  # place, extra brains, ways
    stops: list[tuple[int, int]]  # score, ways


def _fraction(number: Number) -> Fraction:
    return Fraction(int(number.numerator), int(number.denominator))


class _Decision(NamedTuple):
    choices: list[tuple[int, bytes]]  # for each fall of the coins: its ways, and the choice by brains, until it stops
    rolls: dict[int, tuple[int, int]]  # by choice: the place that it leads to, and that state's fewest brains


class ExactFlow:
    """Plays each of `policies` for one throw, and the last for ever.

    What they do with `tail` brains they are taken to do with any more. `listed` scores get a probability of their own.
    """

    def __init__(self, turn: Turn, policies: Sequence[Policy], tail: int, listed: int = 0) -> None:
        self._turn, self._tail, self._listed, coins = turn, tail, listed, policies[-1].coins
        self._policies = [cache(policy.choices) for policy in policies]
        self._coin_total = lcm(*(chance.denominator for chance in coins))
        self._coin_ways = [int(chance * self._coin_total) for chance in coins]
        self._stages = turn.last_first(turn.stages)
        self._lows = [0, *accumulate(turn.sizes[stage] for stage in self._stages)]
        self._low_of = dict(zip(self._stages, self._lows, strict=False))
        self._edges, self._fewest = cache(self._read_edges), cache(self._read_fewest)
        self._decision = cache(self._read_decision)
        self._scale: dict[int, Number] = {}

    def _state_at(self, place: int) -> tuple[Stage, int]:
        at = bisect_right(self._lows, place) - 1
        return self._stages[at], place - self._lows[at]

    def _read_fewest(self, place: int) -> int:
        stage, state = self._state_at(place)
        return int(self._turn.holds(stage)[0][self._turn.states(stage).pile[state]])

    def _read_edges(self, place: int) -> tuple[bool, int, list[tuple[int | None, int, int]]]:
        """Whether a roll is a throw, its ways in all, and each edge's place (None for the Stop sign), gain and ways."""
        turn, (stage, state) = self._turn, self._state_at(place)
        (_, *columns), totals = edges_from(turn, stage, np.array([state]))
        edges = [
            (None if then == BANKED else self._low_of[turn.stages[then]] + after, gain, ways)
            for then, after, gain, ways in zip(*(column.tolist() for column in columns), strict=True)
        ]
        return bool(turn.states(stage).is_full[turn.states(stage).hand[state]]), int(totals[0]), edges

    def _read_decision(self, place: int | None, phase: int) -> _Decision:
        if place is None:
            return _Decision([(self._coin_total, b"")], {})
        (stage, state), rolls = self._state_at(place), {}
        choices = [row.tobytes().rstrip(bytes([STOP])) for row in self._policies[phase](stage)[:, state]]
        for choice, then, leads_to in self._turn.options(stage):
            if any(choice in row for row in choices):
                roll = self._low_of[then] + leads_to.item(state)
                rolls[choice] = roll, self._fewest(roll)
        return _Decision(list(zip(self._coin_ways, choices, strict=True)), rolls)

    def _branches(self, place: int, extra: int, phase: int) -> _Branches:
        throws, total, edges = self._edges(place)
        if not throws:
            return _Branches(False, total, [(after or 0, extra, ways) for after, _, ways in edges], [])
        total, moves, stops, lasting = total * self._coin_total, [], [], phase == len(self._policies) - 1
        held = self._fewest(place) + extra
        for decision, gain, weight in edges:
            (by_coins, rolls), brains = self._decision(decision, phase), held + gain
            column = brains if brains < self._tail else self._tail
            for ways, choices in by_coins:
                if column >= len(choices) or choices[column] == STOP:
                    stops.append((brains, weight * ways))
                    continue
                roll, fewest = rolls[choices[column]]
                if roll == place and not gain and lasting:
                    total -= weight * ways  # straight back here: as if thrown until something else comes
                else:
                    moves.append((roll, brains - fewest, weight * ways))
        return _Branches(True, total, moves, stops)

    def _push(self, where: _Where, denominator: Number, given: Masses) -> _Pushed:
        """Move `given` through one stage, once."""
        _, phase, extra, _, low, high = where
        scale, tail, lasting = self._scale.get(low, 1), self._tail, phase == len(self._policies) - 1
        live = {place: mass * scale for place, mass in given.items()}
        out = _Pushed(0, defaultdict(lambda: defaultdict(int)), defaultdict(int), defaultdict(int), defaultdict(int))
        queue = sorted(-place for place in live)
        while queue:
            place = -heapq.heappop(queue)
            if not (mass := live.pop(place)):
                continue
            throws, total, moves, stops = self._branches(place, extra, phase)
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
                if arrives != extra or not low <= target < high or (throws and not lasting):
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
                for score, ways in stops if extra < self._listed else ():
                    out.stops[score] += unit * ways
        if len(given) > MANY_STATES:  # the next push here will need much the same denominator
            self._scale[low] = scale
        return out._replace(denominator=denominator * scale)

    def _through_cycles(self, where: _Where, first: _Pushed) -> _Pushed:
        """Push on all that will ever come back, given what came back the first time."""
        from sympy import QQ  # it is slow to load, and most solves and proofs never get here
        from sympy.polys.matrices import DomainMatrix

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

    def run(self, masses: dict[tuple[Stage, int, int], int], advance: Callable[[], None] | None = None) -> Result:
        """Start with a whole-number mass at the roll of each stage, state and brains. `advance` hears of each push."""
        waiting: dict[_Where, list[tuple[Number, Masses]]] = {}
        queue: list[_Where] = []
        stops: dict[int, Number] = defaultdict(gmpy2.mpq)

        def send(is_excess: bool, phase: int, extra: int, denominator: Number, sent: Masses) -> None:
            stages: dict[int, Masses] = defaultdict(dict)
            for place, mass in sent.items():
                if mass:
                    stages[bisect_right(self._lows, place)][place] = mass
            for at, part in stages.items():
                if (where := _Where(is_excess, phase, extra, -at, *self._lows[at - 1 : at + 1])) not in waiting:
                    heapq.heappush(queue, where)
                waiting.setdefault(where, []).append((denominator, part))

        for (stage, state, brains), mass in masses.items():
            place = self._low_of[stage] + state
            extra = brains - self._fewest(place)
            send(False, 0, min(extra, self._tail), gmpy2.mpz(1), {place: gmpy2.mpz(mass)})
            send(True, 0, self._tail, gmpy2.mpz(1), {place: gmpy2.mpz(mass * max(extra - self._tail, 0))})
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
                advance()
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
