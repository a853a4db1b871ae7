"""A game between strategies that ignore the scores. Their scores grow independently, so each is followed alone.

Inside this file a set of seats is a number with one bit for each seat, so that an array holds the chance of every set.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from zdice.errors import InputError
from zdice.numeric.arrays import Array
from zdice.rules.ruleset import RuleSet

MOST_ROUNDS = 100_000
UNFINISHED = 1e-14
NEVER = 1e-11  # a chance of scoring that is no more than rounding
BATCH = 64  # rounds at a time

Seats = tuple[int, ...]
Endings = dict[Seats, float]  # the chance of each set of winners


def endings(rules: RuleSet, turns: Sequence[Array], shuffle: bool, start: Sequence[int] = ()) -> Endings:
    """`turns` holds each seat's chance of each score in a turn, and `start` any head starts."""
    width, target = max(map(len, turns)), rules.target
    turn = np.array([np.pad(scores / scores.sum(), (0, width - len(scores))) for scores in turns])
    if turn[:, 1:].sum() < NEVER:
        raise InputError("none of these strategies ever scores, so the game would never end")
    step = np.zeros((len(turn), target, target + width))  # from a score below the target to the next
    for score in range(target):
        step[:, score, score : score + width] = turn
    short = np.zeros((len(turn), target))  # each seat's score, for as long as it has not reached the target
    short[range(len(turn)), list(start) or 0] = 1.0
    leading = np.zeros(2 ** len(turn))
    for _ in range(MOST_ROUNDS // BATCH):
        befores = []
        for _ in range(BATCH):
            befores.append(short)
            short = np.einsum("ps,pst->pt", short, step[:, :, :target])
            if short.sum(axis=1).prod() < UNFINISHED:
                break
        for weight, finals in _last_rounds(rules, np.array(befores), step, shuffle):
            leading += weight * _leaders(finals, target)
        if short.sum(axis=1).prod() < UNFINISHED:
            winning = _after_tiebreaks(rules, turn, leading).tolist()
            return {_seats_in(winners): chance for winners, chance in enumerate(winning) if winners and chance}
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
            finals = earlier * ahead + (1 - earlier) * behind  # `earlier` is each seat's chance to precede the first
            finals[:, first, :target], finals[:, first, target:] = 0.0, after[:, first, target:]
            yield weight, finals


def _seats_in(bits: int) -> Seats:
    return tuple(seat for seat in range(bits.bit_length()) if bits >> seat & 1)


def _leaders(finals: Array, least: int) -> Array:
    """The chance of each set of leaders with a score of `least` or more, summed over the first axis."""
    at, under = finals[:, :, least:], (finals.cumsum(axis=2) - finals)[:, :, least:]

    def by_set(seats: range) -> Array:
        """By set of these seats, round and score: the chance that it has that score and the rest less."""
        chances = np.ones((1, at[:, 0].size))
        for seat in seats:
            chances = np.vstack([chances * under[:, seat].ravel(), chances * at[:, seat].ravel()])
        return chances

    players = finals.shape[1]  # taken in two halves, as twelve have thousands of sets
    leading: Array = (by_set(range(players // 2, players)) @ by_set(range(players // 2)).T).ravel()
    leading[0] = 0.0
    return leading


def _after_tiebreaks(rules: RuleSet, turn: Array, leading: Array) -> Array:
    """The chance of each set of winners, from that of each set of leaders."""
    if rules.tiebreak == "shared":
        return leading
    winning = np.zeros(len(leading))
    for leaders in range(len(leading) - 1, 0, -1):  # a set comes before any part of it
        seats = _seats_in(leaders)
        if len(seats) == 1 or not leading[leaders]:
            winning[leaders] += leading[leaders]
            continue
        onward, parts = _leaders(turn[None, list(seats)], 0), np.zeros(1, int)
        for seat in seats:
            parts = np.append(parts, parts | 1 << seat)
        if rules.tiebreak == "one-round":
            winning[parts] += leading[leaders] * onward
        elif (parted := onward[:-1].sum()) < UNFINISHED:  # the last part is all of them again
            raise InputError("these strategies can tie and then always score alike, so the game would never end")
        else:
            leading[parts[:-1]] += leading[leaders] * onward[:-1] / parted
    return winning


def turns_played(rules: RuleSet, scores: Array, players: int) -> Array:
    """The chance that a game lasts each number of turns, tiebreaks aside, if all have these chances of each score."""
    short, still = np.eye(1, rules.target)[0], [1.0]  # `still`: one player's chance to be short after each round
    while still[-1] ** players >= UNFINISHED:
        if len(still) > MOST_ROUNDS:
            raise InputError(f"these dice score so rarely that a game may pass the limit of {MOST_ROUNDS:,} rounds")
        short = np.convolve(short, scores)[: rules.target]
        still.append(float(short.sum()))
    rounds, played = np.divmod(np.arange((len(still) - 1) * players), players)
    going_on = np.take(still, rounds + 1) ** played * np.take(still, rounds) ** (players - played)
    to_come = players - 1 - played if rules.ending == "finish-round" else (players - 1) * (rules.ending == "last-turn")
    return np.bincount(np.arange(1, len(going_on) + 1) + to_come, -np.diff(going_on, append=0))
