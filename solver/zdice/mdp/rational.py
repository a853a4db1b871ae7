"""Following a policy forward in exact arithmetic.

No move lowers the lane or returns to a stage, so probability is pushed through one lane of one stage at a time, as
integers over one denominator. What comes round a cycle is caught at the few steps where the order is broken, and a
small linear system gives the total that will ever pass them.

From some lane on the policy no longer changes. All those lanes are one, the *tail*, and the same linear systems sum it
in closed form. What the tail forgets, how far above its first lane the probability really is, flows through it a second
time as the *excess*, and is added to the score wherever it stops.
"""

import heapq
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, reduce
from math import lcm
from typing import Any, NamedTuple

import gmpy2
import numpy as np

from zdice.mdp.graph import RISE, SHIFT, Graph
from zdice.mdp.policy import STOP, Policy

Number = Any  # one of gmpy2's
Masses = dict[int, Number]  # by the step's place in the graph's order


class Result(NamedTuple):
    stopped: Fraction
    mean: Fraction  # of the score
    scores: list[Fraction]  # the chance to stop with each of the first few


class _Pushed(NamedTuple):
    """Where one push sent its probability, as numerators."""

    denominator: Number
    onward: dict[int, Masses]  # by lane
    returned: Masses  # to steps already passed
    excess: Masses
    stops: Masses  # by score; under -1 all together, and under -2 their first moment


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
        self._place = np.empty_like(graph.order)
        self._place[graph.order] = np.arange(len(graph.order))
        self._lows = sorted(low for low, _ in graph.spans)
        self._stage = {low: (-rank, low, high) for rank, (low, high) in enumerate(graph.spans)}
        self._edges, self._decision = cache(self._read_edges), cache(self._read_decision)
        self._choices = [[row.data for row in policy.choice] for policy in policies]
        self._scale: dict[int, Number] = {}

    def _read_edges(self, place: int) -> tuple[bool, int, list[int], list[int]]:
        steps, step = self._graph.steps, self._graph.order[place]
        edges = slice(steps.first[step], steps.first[step + 1])
        links = steps.link[edges] if steps.throws[step] else self._place[steps.link[edges] >> SHIFT]
        return bool(steps.throws[step]), int(steps.total[step]), links.tolist(), steps.weight[edges].tolist()

    def _read_decision(self, link: int, phase: int) -> tuple[int, int, int, list[tuple[int, int]]]:
        """For an edge's link: its first policy lane, how many it has, its score in lane 0, and its options."""
        (first, links, floor), decision, rise = self._graph.decisions, link >> SHIFT, link & RISE
        begin, end = self._policies[phase].start[decision : decision + 2].tolist()
        options = links[first[decision] : first[decision + 1]].tolist()
        onward = [(int(self._place[option >> SHIFT]), rise + (option & RISE)) for option in options]
        return begin + rise, end - begin - rise, int(floor[decision]) + rise, onward

    def _push(self, phase: int, lane: int, low: int, high: int, denominator: Number, given: Masses) -> _Pushed:
        """Move `given` through one lane of one stage, once."""
        scale, tail, listed = self._scale.get(low, 1), self._tail, self._listed
        live = {place: mass * scale for place, mass in given.items()}
        out = _Pushed(0, defaultdict(lambda: defaultdict(int)), defaultdict(int), defaultdict(int), defaultdict(int))
        _, onward, returned, excess, stops = out
        coins, lasting = list(zip(self._choices[phase], self._coin_ways, strict=True)), phase == len(self._policies) - 1
        edges, decision, queue = self._edges, self._decision, sorted(-place for place in live)
        while queue:
            place = -heapq.heappop(queue)
            if not (mass := live.pop(place)):
                continue
            throws, total, links, weights = edges(place)
            moves, stopping = [], []
            if not throws:
                moves = [(target, lane, ways) for target, ways in zip(links, weights, strict=True)]
            else:
                total *= self._coin_total
                for link, weight in zip(links, weights, strict=True):
                    row, lanes, score, options = decision(link, phase)
                    for choice, share in coins:
                        if lane >= lanes or (picked := choice[row + lane]) == STOP:
                            stopping.append((score + lane, weight * share))
                        elif options[picked] == (place, 0) and lasting:
                            total -= weight * share  # straight back here: as if thrown until something else comes
                        else:
                            target, rise = options[picked]
                            moves.append((target, lane + rise, weight * share))
            unit, left = divmod(mass, total)
            if left:
                more = total // gmpy2.gcd(left, total)
                for masses in (live, returned, excess, stops, *onward.values()):
                    for key in masses:
                        masses[key] *= more
                scale, unit = scale * more, mass * more // total
            for target, arrives, ways in moves:
                moved = unit * ways
                if arrives > tail:
                    excess[target] += moved * (arrives - tail)
                    arrives = tail
                if arrives != lane or not low <= target < high or (throws and not lasting):
                    onward[arrives][target] += moved
                elif target >= place:
                    returned[target] += moved
                elif target in live:
                    live[target] += moved
                else:
                    live[target] = moved
                    heapq.heappush(queue, -target)
            if stopping:
                stops[-1] += unit * sum([ways for _, ways in stopping])
                stops[-2] += unit * sum([score * ways for score, ways in stopping])
                for score, ways in stopping if lane < listed else ():
                    stops[score] += unit * ways
        if len(given) > 8:  # the next lane will need much the same
            self._scale[low] = scale
        return out._replace(denominator=denominator * scale)

    def _through_cycles(self, where: tuple[int, int, int, int], first: _Pushed) -> _Pushed:
        """Push on all that will ever come back, given what came back the first time."""
        from sympy import QQ
        from sympy.polys.matrices import DomainMatrix

        returns: dict[int, _Pushed] = {}
        pending = list(first.returned)
        while pending:
            if (place := pending.pop()) not in returns:
                returns[place] = self._push(*where, gmpy2.mpz(1), {place: gmpy2.mpz(1)})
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
        return self._push(*where, *_merged([(first.denominator * int(determinant), totals)]))

    def run(self, masses: dict[tuple[int, int], int], advance: Callable[[int], None] | None = None) -> Result:
        """Start with a whole-number mass at each (step, lane). `advance` hears of each lane as it is reached."""
        waiting: dict[tuple[int, ...], list[tuple[Number, Masses]]] = {}
        queue: list[tuple[int, ...]] = []
        stops: dict[int, Number] = defaultdict(gmpy2.mpq)

        def send(is_excess: int, phase: int, lane: int, denominator: Number, sent: Masses) -> None:
            stages: dict[int, Masses] = defaultdict(dict)
            for place, mass in sent.items():
                if mass:
                    stages[self._lows[bisect_right(self._lows, place) - 1]][place] = mass
            for low, part in stages.items():
                if (key := (is_excess, phase, lane, *self._stage[low])) not in waiting:
                    heapq.heappush(queue, key)
                waiting.setdefault(key, []).append((denominator, part))

        for (step, lane), mass in masses.items():
            place = int(self._place[step])
            send(0, 0, min(lane, self._tail), gmpy2.mpz(1), {place: gmpy2.mpz(mass)})
            send(1, 0, self._tail, gmpy2.mpz(1), {place: gmpy2.mpz(mass * max(lane - self._tail, 0))})
        while queue:
            is_excess, phase, lane, _, low, high = key = heapq.heappop(queue)
            pushes = [self._push(phase, lane, low, high, *_merged(waiting.pop(key)))]
            if any(pushes[0].returned.values()):
                pushes.append(self._through_cycles((phase, lane, low, high), pushes[0]))
            phase = min(phase + 1, len(self._policies) - 1)
            for pushed in pushes:
                for arrives, sent in pushed.onward.items():
                    send(is_excess, phase, arrives, pushed.denominator, sent)
                if is_excess:
                    stops[-2] += gmpy2.mpq(pushed.stops[-1], pushed.denominator)
                    continue
                send(1, phase, self._tail, pushed.denominator, pushed.excess)
                for score, mass in pushed.stops.items():
                    if score < self._listed:
                        stops[score] += gmpy2.mpq(mass, pushed.denominator)
            if advance:
                advance(lane)
        return Result(_fraction(stops[-1]), _fraction(stops[-2]), [_fraction(stops[k]) for k in range(self._listed)])


def _merged(parts: list[tuple[Number, Masses]]) -> tuple[Number, Masses]:
    """The sum of several sets of masses, over their least denominator."""
    denominator = reduce(gmpy2.lcm, (part[0] for part in parts))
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
