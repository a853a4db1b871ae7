"""Each player's chance to win, for any number of players, from a menu alone. docs/games.md says how near it comes.

Final rounds, and games of two or three, are played out from the menu. A larger game has too many standings, so it is
pieced together from the games of two and of three that its players would have among themselves.
"""

from functools import cache, cached_property
from itertools import combinations

import numpy as np

from zdice.game.chase import Chase
from zdice.game.menu_game import menu_game
from zdice.numeric.arrays import Array
from zdice.progress import task
from zdice.rules.ruleset import RuleSet, digest
from zdice.rules.standing import Standing
from zdice.storage.cache import Cached, Contents
from zdice.storage.source import GAME_CODE

FADING = 0.09  # how much less each further player changes: fitted to games of 4, 5, 6, 8 and 12 from `base`'s menu
LEAST = 1e-12  # no chance is taken to be nearer than this to 0 or 1, so that all odds are finite


class Estimate:
    def __init__(self, rules: RuleSet, turns: Array) -> None:
        self._rules, self._turns = rules, turns
        self._chase = Chase(turns, rules.tiebreak)

    def chances(self, standing: Standing) -> Array:
        """Each seat's chance to win, a shared win counting as its share."""
        if standing.winners or standing.closing:
            return self._chase.chances(standing)
        scores, players = np.array(standing.scores), len(standing.scores)
        if players == 2:
            chances: Array = self._duels[standing.seat, *scores].copy()
            return chances
        by_duels = _log_odds(self._duels, scores, standing.seat)
        crowding = _log_odds(self._trios, scores, standing.seat) - by_duels
        weight = (players - 2) / (1 + FADING * (players - 3))
        rough: Array = 1 / (1 + np.exp(by_duels + weight * crowding))
        return rough / float(rough.sum())

    @cached_property
    def _duels(self) -> Array:
        return menu_game(self._rules, self._turns, self._chase, 2)

    @cached_property
    def _trios(self) -> Array:
        def compute() -> Contents:
            with task("Estimating the game", None):  # some seconds, to the highest targets
                yield "chances", menu_game(self._rules, self._turns, self._chase, 3)

        key = f"trios-{self._rules.game_fingerprint}-{digest(self._turns.tobytes())}"
        chances: Array = Cached(key, GAME_CODE, compute)["chances"]
        return chances


def _log_odds(game: Array, scores: Array, on_turn: int) -> Array:
    """The log of the odds against each seat: its mean odds for each rival in a smaller `game`, times its rivals."""
    size, players = len(game), len(scores)
    groups = _groups(players, size)
    next_to_play = (groups < on_turn).sum(axis=1) % size
    chances = game[next_to_play, *scores[groups].T].clip(LEAST, 1 - LEAST)
    odds = (1 - chances) / chances
    mean = np.bincount(groups.ravel(), odds.ravel()) / np.bincount(groups.ravel())
    log_odds: Array = np.log(mean / (size - 1) * (players - 1))
    return log_odds


@cache
def _groups(players: int, size: int) -> Array:
    return np.array(list(combinations(range(players), size)))
