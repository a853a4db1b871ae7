"""A game between strategies that ignore the scores. Their scores grow independently, so each is followed alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from zdice.errors import InputError
from zdice.mdp.graph import Array
from zdice.rules.ruleset import RuleSet

MOST_ROUNDS = 100_000
UNFINISHED = 1e-14
BATCH = 64  # rounds at a time

Seats = tuple[int, ...]
Endings = dict[Seats, float]  # the chance of each set of winners


def endings(rules: RuleSet, turns: Sequence[Array], shuffle: bool) -> Endings:
    """`turns` holds each seat's chance of each score in a turn."""
    width, target = max(map(len, turns)), rules.target
    turn = np.array([np.pad(scores / scores.sum(), (0, width - len(scores))) for scores in turns])
    if turn[:, 1:].sum() < 1e-11:
        raise InputError("none of these strategies ever scores, so the game would never end")
    step = np.zeros((len(turn), target, target + width))  # from a score below the target to the next
    for score in range(target):
        step[:, score, score : score + width] = turn
    short = np.zeros((len(turn), target))  # each seat's score, for as long as it has not reached the target
    short[:, 0] = 1.0
    leading: Endings = defaultdict(float)
    for _ in range(MOST_ROUNDS // BATCH):
        befores = []
        for _ in range(BATCH):
            befores.append(short)
            short = np.einsum("ps,pst->pt", short, step[:, :, :target])
            if short.sum(axis=1).prod() < UNFINISHED:
                break
        for weight, finals in _last_rounds(rules, np.array(befores), step, shuffle):
            for leaders, chance in _leaders(finals, target).items():
                leading[leaders] += weight * chance
        if short.sum(axis=1).prod() < UNFINISHED:
            return _after_tiebreaks(rules, turn, leading)
    raise InputError(f"these strategies score so rarely that a game may pass the limit of {MOST_ROUNDS:,} rounds")


def _last_rounds(rules: RuleSet, before: Array, step: Array, shuffle: bool) -> Iterator[tuple[float, Array]]:
    """Ways for the game to end in each round: weights, and independent final scores by round, seat and score."""
    target, players = rules.target, before.shape[1]
    after = np.einsum("rps,pst->rpt", before, step)
    if rules.ending == "finish-round":
        yield 1.0, after
        return
    ahead = after.copy()  # for a seat that played before the one that reached the target
    if rules.ending == "instant":
        ahead[:, :, target:], behind = 0.0, np.pad(before, ((0, 0), (0, 0), (0, after.shape[2] - target)))
    else:
        ahead, behind = np.einsum("rps,pst->rpt", after[:, :, :target], step), after
    # Shuffled seats: give every player a uniform random time. Given the first finisher's, the rest are independent.
    times, weights = np.polynomial.legendre.leggauss(players // 2 + 1)
    for first in range(players):
        orders = (
            zip((times + 1) / 2, weights / 2, strict=True)
            if shuffle
            else [((np.arange(players) < first)[:, None], 1.0)]
        )
        for earlier, weight in orders:
            finals = earlier * ahead + (1 - earlier) * behind
            finals[:, first] = after[:, first] * (np.arange(after.shape[2]) >= target)
            yield weight, finals


def _leaders(finals: Array, least: int) -> Endings:
    """The chance of each set of leaders with a score of `least` or more, summed over the first axis."""
    at, under = finals[:, :, least:], (finals.cumsum(axis=2) - finals)[:, :, least:]
    sets: dict[Seats, Array] = {(): np.ones(1)}
    for seat in range(finals.shape[1]):
        sets = {s: p * under[:, seat] for s, p in sets.items()} | {(*s, seat): p * at[:, seat] for s, p in sets.items()}
    return {seats: float(chance.sum()) for seats, chance in sets.items() if seats}


def _after_tiebreaks(rules: RuleSet, turn: Array, leading: Endings) -> Endings:
    if rules.tiebreak == "shared":
        return leading
    result: Endings = defaultdict(float)
    for size in range(len(turn), 0, -1):
        for seats in combinations(range(len(turn)), size):
            if size == 1 or not leading[seats]:
                result[seats] += leading[seats]
                continue
            onward = {tuple(seats[n] for n in level): p for level, p in _leaders(turn[None, list(seats)], 0).items()}
            if rules.tiebreak == "one-round":
                for level, chance in onward.items():
                    result[level] += leading[seats] * chance
                continue
            del onward[seats]
            if (parted := sum(onward.values())) < UNFINISHED:
                raise InputError("these strategies can tie and then always score alike, so the game would never end")
            for level, chance in onward.items():
                leading[level] += leading[seats] * chance / parted
    return result
