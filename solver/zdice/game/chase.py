"""Final rounds and tiebreaks, played from a menu.

Only the gaps between scores matter here, and those who have played matter only if they hold the top score. So a round
is a *field*: the seats that can still win, in seat order, each either a `LEADER` or a *chaser*, who has yet to play.
A chaser is written as its score less the best chaser's. Each field is worked out for every top score at once.
"""

from functools import cache

import numpy as np

from zdice.numeric.arrays import Array
from zdice.rules.standing import Standing

LEADER = None
Field = tuple[int | None, ...]

TIEBREAKS = {"shared": 0, "one-round": 1, "until-decided": 4}  # rounds followed; any still level then share the win


def shares(standing: Standing) -> Array:
    """Each seat's share of a finished game."""
    chances = np.zeros(len(standing.scores))
    chances[list(standing.winners)] = 1 / len(standing.winners)
    return chances


class Chase:
    def __init__(self, turns: Array, tiebreak: str) -> None:
        self._turns, self._tiebreaks = turns, TIEBREAKS[tiebreak]
        self.width = turns.shape[1]
        self._tops = np.arange(self.width + 1)  # top scores, less the best chaser's; the last cannot be caught
        self._field = cache(self._work_out)

    def chances(self, standing: Standing) -> Array:
        """Each seat's chance in a final round or a tiebreak, or once the game is over."""
        if standing.winners:
            return shares(standing)
        scores, closing = standing.scores, standing.closing
        best_chaser = max(scores[seat] for seat in closing)
        leaders = [seat for seat, score in enumerate(scores) if score == max(scores) and seat not in closing]
        chances: Array = self.by_top(standing, leaders)[min(max(scores) - best_chaser, self.width)]
        return chances

    def by_top(self, standing: Standing, leaders: list[int]) -> Array:
        """Each seat's chance (columns), were the score of `leaders` each top score (rows)."""
        scores, closing = standing.scores, standing.closing
        best_chaser = max(scores[seat] for seat in closing)
        seats = sorted([*leaders, *closing])
        field = tuple(max(scores[seat] - best_chaser, -self.width) if seat in closing else LEADER for seat in seats)
        tiebreaks = self._tiebreaks - 1 if standing.tiebreak else self._tiebreaks
        return self._among(field, seats, standing.seat, max(tiebreaks, 0), len(scores))

    def _among(self, field: Field, seats: list[int], on_turn: int, tiebreaks: int, players: int) -> Array:
        """The chances of a field that fills only `seats`. Play goes on with the first chaser from `on_turn` round."""
        chasers = [place for place, score in enumerate(field) if score is not LEADER]
        chances = np.zeros((len(self._tops), players))
        if chasers:
            chaser = next((place for place in chasers if seats[place] >= on_turn), chasers[0])
            chances[:, seats] = self._field(field, chaser, tiebreaks)
        elif len(field) > 1 and tiebreaks:
            chances[:, seats] = self._field((0,) * len(field), 0, tiebreaks - 1)[0]
        elif field:
            chances[:, seats] = 1 / len(field)
        return chances

    def _work_out(self, field: Field, chaser: int, tiebreaks: int) -> Array:
        """Each place's chance (columns) by the top score (rows), with `chaser` on turn."""
        led = (*field[:chaser], LEADER, *field[chaser + 1 :])
        everyone = list(range(len(field)))

        def going_on(places: list[int]) -> Array:
            return self._among(tuple(led[place] for place in places), places, chaser, tiebreaks, len(field))

        if_short = going_on([place for place in everyone if place != chaser])
        if_level = going_on(everyone)
        if_ahead = going_on([place for place in everyone if field[place] is not LEADER])

        score = field[chaser]
        assert score is not None
        totals = score + np.arange(self.width)
        margins = (totals - self._tops[:, None])[:, :, None]
        # By top score, brains banked and place.
        outlook = np.where(margins < 0, if_short[:, None], if_level[:, None])
        outlook = np.where(margins > 0, if_ahead[np.maximum(totals, 0)], outlook)
        best = (outlook[:, :, chaser] @ self._turns.T).argmax(axis=1)
        chances: Array = (self._turns[best, None] @ outlook)[:, 0]
        return chances
