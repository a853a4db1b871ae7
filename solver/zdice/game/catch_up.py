"""The turns of a final round that differ only in the top score, and in who holds it, solved together.

A player who is behind can fall short, draw level, or go ahead. Falling short is worth nothing, and once they are ahead,
those who have played no longer matter. So such turns are one ladder with many marks (see `turn.marks`).
"""

from collections.abc import Callable
from itertools import chain

import numpy as np

from zdice.numeric.arrays import Array
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, after_turn
from zdice.turn import Marks


def chasers_in(standing: Standing) -> Standing:
    """The round among only those who have yet to play, with scores counted from that of the player on turn."""
    seats = sorted(standing.closing)
    closing = tuple([seats.index(seat) for seat in standing.closing])
    scores = tuple([standing.scores[seat] - standing.score for seat in seats])
    return Standing(scores, closing[0], closing, standing.tiebreak)


class CatchUp:
    """`standings` have the same `chasers_in` them, and in each the player on turn is behind."""

    def __init__(self, rules: RuleSet, marks: Marks, standings: list[Standing]) -> None:
        self._marks, self._standings, chasers = marks, standings, chasers_in(standings[0])
        self._gaps = gaps = [standing.rival_score - standing.score for standing in standings]
        self._short = [after_turn(rules, standing, 0) for standing in standings]
        self._level = [after_turn(rules, standing, gap) for standing, gap in zip(standings, gaps, strict=True)]
        self._ahead = [after_turn(rules, chasers, brains) for brains in range(min(gaps) + 1, marks.top + 1)]
        self._order = list(chasers.closing)

    def followers(self) -> list[Standing]:
        """The standings whose chances `solve` will ask for."""
        return list(chain(self._short, self._level, self._ahead))

    def solve(self, chances: Callable[[Standing], Array]) -> dict[Standing, list[float]]:
        """Each seat's chance at each standing."""
        if_short, if_level = list(map(chances, self._short)), list(map(chances, self._level))
        # The columns are each chaser's chance, in the order of play, and last the chance that the turn ends level.
        ahead = np.pad([chances(standing)[self._order] for standing in self._ahead], ((0, 0), (0, 1)))
        level = np.zeros((len(self._standings), len(self._order) + 1))
        level[:, 0] = [tied[standing.seat] for tied, standing in zip(if_level, self._standings, strict=True)]
        level[:, -1] = 1.0
        means = self._marks.means(np.array(self._gaps), level, ahead)

        solved = {}
        for standing, short, tied, mean in zip(self._standings, if_short, if_level, means, strict=True):
            found, ends_level = np.zeros(len(tied)), mean[-1]
            found[list(standing.closing)] = mean[:-1]
            own = found[standing.seat]  # this counts a level turn already
            found += ends_level * tied
            found[standing.seat] = own
            solved[standing] = (found + (1 - found.sum()) * short).tolist()
        return solved
