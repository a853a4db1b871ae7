"""Final rounds and tiebreaks, with every turn solved in full.

Only the gaps between scores matter here, so a standing is first *reduced*, and many share one solution.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from math import ceil, prod

import numpy as np

from zdice.errors import InputError
from zdice.game.catch_up import CatchUp, chasers_in
from zdice.game.chase import Chase, shares
from zdice.game.menu import nearest
from zdice.game.win_table import WinTable
from zdice.numeric.arrays import Array
from zdice.progress import task
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, after_turn
from zdice.turn import Goal, Marks, is_a_ladder, out_of_reach

NEGLECTED = 1e-12  # scores that a turn reaches less often than this are ignored
TIEBREAK_SETTLED = 2e-12
ROUNDING = 1e-15  # no chance can be settled more closely than this
RARE = 0.02  # a tiebreak seldom ends level on a score less likely than this
MOST_PASSES = 30  # for one tiebreak
REACH_TURNS = 5  # finding the reach costs about as much as so many turns
USUAL_PASSES, USUAL_REACH = 3, 60  # for judging the size of a job before it is begun
TOGETHER, TOGETHER_IN_TIEBREAKS = 40, 6  # on a ladder, so many turns cost about as much as one that is solved alone


def reduced(rules: RuleSet, standing: Standing, reach: float) -> tuple[list[int], Standing]:
    """The seats that can still win, and the round among them alone, with scores counted from the lead."""
    scores, closing = standing.scores, standing.closing
    top = max(scores)
    seats = [s for s, score in enumerate(scores) if score == top or (s in closing and top - score <= reach)]
    waiting = tuple([seats.index(seat) for seat in closing if seat in seats])
    behind = tuple([scores[seat] - top for seat in seats])
    last_chance = standing.tiebreak and rules.tiebreak == "one-round"  # otherwise a tiebreak is like any final round
    if len(seats) > 1 and waiting:
        return seats, Standing(behind, waiting[0], waiting, last_chance)
    if len(seats) == 1 or last_chance or rules.tiebreak == "shared":
        return seats, Standing(behind, winners=tuple(range(len(seats))))
    return seats, level(rules, len(seats))


def level(rules: RuleSet, players: int) -> Standing:
    """The start of a tiebreak, reduced."""
    return Standing((0,) * players, 0, tuple(range(players)), tiebreak=rules.tiebreak == "one-round")


class FinalRounds:
    """It solves standings as they are asked for, and keeps them in `table`."""

    def __init__(self, rules: RuleSet, table: WinTable) -> None:
        self._rules, self._table, self._known = rules, table, table.chances
        self._guesses: dict[Standing, Array] = {}  # the tiebreaks that are being solved
        self._last_of_two = lru_cache(maxsize=4)(self._solve_last_of_two)

    @property
    def reach(self) -> int:
        """The most brains that a turn is taken to gain."""
        self._table.reach = self._table.reach or out_of_reach(self._rules, NEGLECTED)
        return self._table.reach

    def chances(self, standing: Standing) -> Array:
        """Each seat's chance in a final round or a tiebreak, or once the game is over."""
        if standing.winners:
            return shares(standing)
        seats, among = reduced(self._rules, standing, self.reach)
        chances = np.zeros(len(standing.scores))
        chances[seats] = shares(among) if among.winners else self._solved(among)
        return chances

    def solve_together(self, standings: Iterable[Standing]) -> None:
        """Solve ahead what is quicker to solve in bulk: those of these turns, and of all later ones, that catch up."""
        groups: dict[Standing, dict[Standing, None]] = {}  # by the chasers in them

        def gather(standings: Iterable[Standing]) -> None:
            for standing in [reduced(self._rules, one, self.reach)[1] for one in standings if one.closing]:
                if standing not in self._known and self._catches_up(standing):
                    self._tiebreak_first(len(standing.scores))
                    groups.setdefault(chasers_in(standing), {})[standing] = None

        gather(standings)
        catch_ups = []
        while groups:
            earliest = max(groups, key=lambda chasers: len(chasers.closing))
            catch_ups.append(CatchUp(self._rules, self._marks, list(groups.pop(earliest))))
            gather(catch_ups[-1].followers())
        for catch_up in reversed(catch_ups):
            self._known.update(catch_up.solve(self.chances))

    def turns_to_solve(self, standing: Standing) -> tuple[int, int]:
        """About how many must be solved to know what follows the turn in hand: for tiebreaks, and for the rest."""
        reach = self._table.reach or USUAL_REACH
        after = [after_turn(self._rules, standing, banked) for banked in range(reach + 1)]
        rounds = [reduced(self._rules, one, reach)[1] for one in after if not one.winners]
        unknown = [one for one in rounds if not one.winners and one not in self._known]
        if not unknown:
            return 0, 0 if self._table.reach else REACH_TURNS
        most_tied = max(len(one.scores) for one in unknown)
        chasers = max(len(one.closing) for one in unknown)
        if most_tied == 2 and chasers == 1:
            return self.tiebreak_turns(2), 2
        # Each chaser may face any top score, held by any number of those who have played.
        return self.tiebreak_turns(most_tied), self.as_if_alone(reach * _fields(most_tied, chasers))

    def tiebreak_turns(self, most_tied: int) -> int:
        """About how many turns must be solved to know every tiebreak of up to so many players."""
        if self._rules.tiebreak == "shared":
            return 0
        unknown = [tied for tied in range(2, most_tied + 1) if level(self._rules, tied) not in self._known]
        reach = self._table.reach or USUAL_REACH
        crowded = sum(USUAL_PASSES * reach * (tied - 1) for tied in unknown if tied > 2)
        return (6 * USUAL_PASSES if 2 in unknown else 0) + self.as_if_alone(crowded, TOGETHER_IN_TIEBREAKS)

    def as_if_alone(self, turns: int, together: int = TOGETHER) -> int:
        """How many turns could be solved one by one in the time that so many turns of final rounds take."""
        return ceil(turns / together) if turns and is_a_ladder(self._rules) else turns

    @cached_property
    def _marks(self) -> Marks:
        return Marks(self._rules, self.reach + 1)

    def _catches_up(self, standing: Standing) -> bool:
        """Whether a reduced standing is for `CatchUp` to solve. The last of two players has a way of their own."""
        last_of_two = len(standing.scores) == 2 and len(standing.closing) == 1
        return bool(standing.closing) and standing.score < 0 and not last_of_two and is_a_ladder(self._rules)

    def _solved(self, standing: Standing) -> Array | list[float]:
        if standing in self._guesses:
            return self._guesses[standing]
        if standing not in self._known:
            self._tiebreak_first(len(standing.scores))
            self.solve_together([standing])
        if standing not in self._known:
            with task("Solving the final round", None) as advance:
                self._known[standing] = self._solve_turn(standing).tolist()
                advance(1)
        return self._known[standing]

    def _tiebreak_first(self, players: int) -> None:
        """A round of so many players may end in their tiebreak, the solving of which forgets all such rounds."""
        start = level(self._rules, players)
        if self._rules.tiebreak == "until-decided" and start not in self._known and start not in self._guesses:
            self._solve_tiebreak(start)

    def _outlook(self, standing: Standing, width: int) -> Array:
        """Every seat's chance (columns) after each number of brains banked (rows)."""
        after = [after_turn(self._rules, standing, banked) for banked in range(width)]
        self.solve_together(after)
        return np.array([self.chances(one) for one in after])

    def _solve_turn(self, standing: Standing) -> Array:
        if len(standing.scores) == 2 and len(standing.closing) == 1:
            if_tied = self.chances(after_turn(self._rules, standing, -standing.score))[standing.seat]
            chance = self._last_of_two(if_tied)[self.reach + standing.score - standing.rival_score]
            return np.array([1 - chance, chance] if standing.seat else [chance, 1 - chance])
        outlook = self._outlook(standing, self.reach + 1)
        chances: Array = best_scores(self._rules, outlook[:, standing.seat]) @ outlook
        return chances

    def _solve_last_of_two(self, if_tied: float) -> Array:
        """The last of two players' chance, by how far behind: all at once, as one is a head start on another."""
        payoff = np.append(np.zeros(self.reach), [if_tied, 1.0])
        chances = Goal(self._rules, "win", payoff, head_starts=True).values_with_head_start()
        if if_tied:  # level with the leader, scoring nothing is still a tie
            chances[self.reach] = Goal(self._rules, "win", payoff[-2:]).value
        return chances

    def _solve_tiebreak(self, start: Standing) -> None:
        """Policy iteration. If all tie again the round starts afresh, so its chances depend on themselves."""
        players, again, moved = len(start.scores), None, 1.0
        guess = Chase(nearest(self._rules).turns, self._rules.tiebreak).chances(start)
        try:
            for _ in range(MOST_PASSES):
                self._guesses[start] = guess
                self._forget(players)
                with task(f"Solving a tiebreak of {players}", None):
                    chances = self._solve_turn(start)
                    chances /= chances.sum()  # or the step would magnify their rounding
                    before, moved = moved, np.abs(chances - guess).max()
                    if again is None or moved > before / 2:  # the play has changed
                        again = self._all_tie(start)
                if moved <= max(TIEBREAK_SETTLED * (1 - again), ROUNDING):
                    self._table.allow_for(moved, moved / (1 - again))
                    self._known[start] = chances.tolist()
                    return
                guess = guess + (chances - guess) / (1 - again)  # to where this play would settle
                guess /= guess.sum()
            raise InputError(f"a tiebreak of {players} does not settle under these rules, so it cannot be solved")
        finally:
            del self._guesses[start]
            if start not in self._known:
                self._forget(players)

    def _all_tie(self, start: Standing) -> float:
        """The chance that a tiebreak ends level. It sets only the pace, so rare scores are left out."""

        def scores_after(seat: int, brains: int) -> Array:
            """How a seat plays once each before it has banked so many brains."""
            scores = (brains,) * seat + (0,) * (len(start.scores) - seat)
            outlook = self._outlook(Standing(scores, seat, start.closing[seat:]), self.reach + 1)
            return best_scores(self._rules, outlook[:, seat])

        opener = scores_after(0, 0)
        return sum(
            float(opener[brains]) * prod(float(scores_after(seat, brains)[brains]) for seat in start.closing[1:])
            for brains in np.flatnonzero(opener > RARE).tolist()
        )

    def _forget(self, players: int) -> None:
        """Drop all that rests on a guess at the tiebreak of so many players."""
        for standing in [known for known in self._known if known.closing and len(known.scores) == players]:
            del self._known[standing]


def best_scores(rules: RuleSet, payoff: Array) -> Array:
    """The chance of each score when a turn is played for this payoff."""
    return Goal(rules, "win", payoff).scores()


def _fields(players: int, chasers: int) -> int:
    """How many ways there are for one of the last `chasers` to be on turn, by how many hold the lead."""
    return sum(players - waiting for waiting in range(1, chasers + 1))
