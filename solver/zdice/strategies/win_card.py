"""The win card: one small grid and three adjustments, which look at the scores and ignore the cup."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from zdice.numeric.arrays import Array
from zdice.rules.ruleset import HAND, RuleSet
from zdice.rules.standing import Standing, after_turn
from zdice.strategies.clauses import Clauses, Look
from zdice.strategies.facts import View, facts
from zdice.strategies.tabulate import policy_of
from zdice.turn import Policy

COLUMNS = 2  # the grid has one for each number of lives up to this; with more, the card rolls until the final round
NOBODY = -1  # the best score of those yet to play, if there are none
OPENING = Standing((0, 0))


class Scores(NamedTuple):
    """All that the card asks about the game. The fields may be arrays."""

    own: Any
    rival: Any  # the best other score
    yet_to_play: Any  # the best score of those who would still have a turn, if this one reached the target


def scores_at(rules: RuleSet, standing: Standing) -> Scores:
    following = standing.closing[1:] if standing.closing else after_turn(rules, standing, rules.target).closing
    return Scores(standing.score, standing.rival_score, max((standing.scores[s] for s in following), default=NOBODY))


class WinCard(NamedTuple):
    """A list by lives begins with one life. A list by seat has a player who is not last in the round, then the last."""

    rows: list[int]  # how far behind each row of the grid begins, but the first
    stop_at: list[list[list[int]]]  # brains, by seat, lives and row
    per_foot: list[int]  # by lives: what a safe foot adds to that, and a risky one takes off
    run_from: list[list[int]]  # by seat and lives: the sum of the two scores from which to run for the target
    margins: list[int]  # by lives: in the final round, the lead to have over anyone yet to play
    tie_up_to: int  # the most lives with which to settle for a tie
    catch_up_to: int  # as on a `Card`, like the next
    stay_up_to: int
    wins: float | None = None  # its estimated chance against best play, in a game of two, if that game is solved

    def stops(self, rules: RuleSet, scores: Scores, lives: Array, balance: Array, brains: Array) -> Array:
        """Whether to stop, given the balance of the feet that the next roll would keep. The arguments broadcast."""
        lives = np.clip(lives, 1, min(rules.shotguns, COLUMNS + 1))
        column, last = np.minimum(lives, COLUMNS) - 1, np.where(scores.yet_to_play == NOBODY, 1, 0)
        row = np.searchsorted(self.rows, scores.rival - scores.own, "right")
        enough = np.array(self.stop_at)[last, column, row] + np.take(self.per_foot, column) * balance
        running = scores.own + scores.rival >= np.array(self.run_from)[last, column]
        usually = (lives <= COLUMNS) & (brains >= np.maximum(enough, 1)) & ~running

        total = scores.own + brains
        leads = total >= scores.rival + np.where(lives <= self.tie_up_to, 0, 1)
        safe = (last == 1) | (total >= scores.yet_to_play + np.take(self.margins, lives - 1))
        stops: Array = np.where(np.maximum(total, scores.rival) >= rules.target, leads & safe, usually)
        return stops


class WinCardPlayer(Clauses):
    """Outside a game, it plays the first turn of two players."""

    def __init__(self, rules: RuleSet, card: WinCard) -> None:
        self.rules, self.name, self.card, self.safest_first = rules, "win-card", card, True
        self._uses(frozenset(["lives", "brains", "feet", "feet_balance", "available", "riding", "score", "rival"]))
        self._stops_for = lru_cache(maxsize=4096)(self._list_stops)

    def wishes_at(self, view: View) -> list[tuple[Any, Any]]:
        seen = {name: facts(self.rules)[name](view) for name in self.used}
        return self.wishes((seen | {"stops": self._stops(view.standing or OPENING)}).__getitem__)

    def wishes(self, look: Look) -> list[tuple[Any, Any]]:
        balance, stops = look("feet_balance"), look("stops")
        catches = np.logical_and(look("available"), (look("feet") < HAND) & (balance <= self.card.catch_up_to))
        stays = np.logical_and(look("riding"), balance <= self.card.stay_up_to)
        by_feet = stops[min(look("lives"), len(stops)) - 1]
        stop = by_feet[np.where(stays, 0, balance) + HAND, np.minimum(look("brains"), by_feet.shape[1] - 1)]
        return [(stop, catches | stays)]

    def settles(self, fact: str) -> None:
        """Where more brains make no difference depends on the scores."""

    def policies(self, below: int, standing: Standing | None = None) -> tuple[list[Policy], Policy]:
        brains = min(self._stops(standing or OPENING).shape[-1], below)
        return [], policy_of(self, self.wishes_at, brains, below, 1, standing)

    def situation(self, standing: Standing) -> Hashable:
        return self._stops(standing).tobytes()

    def _stops(self, standing: Standing) -> Array:
        return self._stops_for(scores_at(self.rules, standing))

    def _list_stops(self, scores: Scores) -> Array:
        """Whether to stop, by lives, feet and brains, up to the brains from which it always does."""
        plenty = max(self.rules.target, scores.rival + max(self.card.margins), scores.own) - scores.own
        stops = self.card.stops(self.rules, scores, *np.ogrid[1 : COLUMNS + 2, -HAND : HAND + 1, : plenty + 1])
        return stops[..., : np.flatnonzero(~stops.all(axis=(0, 1))).max(initial=-1) + 2]
