"""A whole game played from a menu: every standing before the final round, for a few players."""

from itertools import product

import numpy as np

from zdice.game.chase import Chase
from zdice.numeric.arrays import Array
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, after_turn

PASSES = 4  # of policy iteration, for a round in which nobody scores; a fifth changes no chance by 1e-6


def menu_game(rules: RuleSet, turns: Array, chase: Chase, players: int) -> Array:
    """Everyone's chances, indexed by the seat on turn, then by each seat's score, then by whose chance it is."""
    banked = once_banked(rules, turns, chase, players)
    short = (slice(rules.target),) * players
    return np.array([banked[seat - 1][short] for seat in range(players)])


def once_banked(rules: RuleSet, turns: Array, chase: Chase, players: int) -> list[Array]:
    """For each seat, everyone's chances by the scores with which its turn ends. Its own score may pass the target."""
    seats, target = range(players), rules.target
    banked = [_endings(rules, chase, players, seat) for seat in seats]
    every = np.indices((target,) * players).reshape(players, -1)
    totals = every.sum(axis=0)
    for total in range(totals.max(), -1, -1):  # scores never fall, so higher totals come first
        scores = every[:, totals == total]
        outlooks = []
        for seat in seats:
            after = [score[:, None] for score in scores]
            after[seat] = after[seat] + np.arange(1, chase.width)
            outlooks.append(banked[seat][tuple(after)])
        for seat, chances in enumerate(play_round(turns, outlooks)):
            banked[seat - 1][tuple(scores)] = chances
    return banked


def play_round(turns: Array, outlooks: list[Array]) -> list[Array]:
    """Everyone's chances with each seat on turn, for many sets of scores at once.

    `outlooks[seat]` is indexed by the set of scores, the brains that the seat banks (from 1), and whose chance it is.
    If nobody scores, the round comes back to where it began.
    """
    blank, scoring = turns[:, 0], turns[:, 1:]
    worths = [outlook[:, :, seat] @ scoring.T for seat, outlook in enumerate(outlooks)]
    start = outlooks[-1][:, 0]  # a first guess at the chances with the first seat on turn
    for _ in range(PASSES):
        chances, again, found = start, np.ones((len(start), 1)), []
        for seat in reversed(range(len(outlooks))):
            best = (worths[seat] + chances[:, seat, None] * blank).argmax(axis=1)
            chances = (scoring[best, None] @ outlooks[seat])[:, 0] + blank[best, None] * chances
            again = again * blank[best, None]
            found.append(chances)
        start = start + (chances - start) / (1 - again)  # where these picks would settle
    return found[::-1]


def _endings(rules: RuleSet, chase: Chase, players: int, seat: int) -> Array:
    """Everyone's chances by the scores, filled in only where this seat's turn has reached the target."""
    target = rules.target
    chances = np.zeros((*[target] * (players - 1), target + chase.width, players))
    for others in product(range(target), repeat=players - 1):
        ended = after_turn(rules, Standing((*others[:seat], 0, *others[seat:]), seat), target)
        if ended.winners:
            chances[others][target:, seat] = 1.0
        else:
            leads = np.arange(target, target + chase.width) - max(ended.scores[chaser] for chaser in ended.closing)
            chances[others][target:] = chase.by_top(ended, [seat])[np.minimum(leads, chase.width)]
    return np.moveaxis(chances, -2, seat)
