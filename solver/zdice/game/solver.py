"""Each player's chance to win when all play to win. docs/games.md gives the method and its error.

A turn is solved with "the chance to win after banking b brains" as its payoff. Scores never fall, so standings are
solved from the end. A round in which nobody scores, or a tiebreak that ends level, comes back to where it began: those
are small fixed points.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import product

import numpy as np

from zdice.game import win_table
from zdice.mdp.graph import Array
from zdice.progress import task
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, after_turn
from zdice.turn.goal import Goal, out_of_reach

NEGLECTED = 1e-12  # the chance, in any one turn, of scoring more than is allowed for
SETTLED = 2e-12
TURN_SETTLED = 1e-10  # a sweep's change is made just after a refill, which few turns reach
MOST_ROUNDS = 25
MOST_TIED = 8  # players in the largest tiebreak that is solved ahead
SAVE_EVERY = 10.0  # seconds


class Game:
    """The game for a number of players. With more than three, only final and tiebreak rounds can be solved."""

    def __init__(self, rules: RuleSet, players: int, *, fresh: bool = False) -> None:
        self.rules, self.players = rules, players
        self._filed_as = players if players <= 3 else MOST_TIED  # larger games share their final rounds
        self.table = win_table.WinTable() if fresh else win_table.known(rules, self._filed_as)
        self._known, self._saved = self.table.chances, time.monotonic()
        self._guesses: dict[Standing, Array] = {}  # tiebreaks whose fixed points are being sought
        self._chase = lru_cache(maxsize=4)(self._solve_chase)

    @property
    def opening(self) -> Standing:
        return Standing((0,) * self.players)

    @property
    def is_solved(self) -> bool:
        return self.opening in self._known

    @property
    def reach(self) -> int:
        self.table.reach = self.table.reach or out_of_reach(self.rules, NEGLECTED)
        return self.table.reach

    @property
    def error(self) -> float:
        """How far a two-player chance can be from the truth: each point scored can add one fixed point's error."""
        return (2 * self.rules.target + 2) * (self.table.error + 4 * NEGLECTED)

    def chances(self, standing: Standing) -> Array:
        """Each seat's chance to win, a shared win counting as its share."""
        chances = np.zeros(len(standing.scores))
        if standing.winners:
            chances[list(standing.winners)] = 1 / len(standing.winners)
        elif standing.closing:
            seats, reduced = self.reduced(standing)
            chances[seats] = self._closing(reduced)
        else:
            if standing not in self._known:
                self.solve()
            chances[:] = self._known[standing]
        return chances

    def knows(self, standing: Standing) -> bool:
        """Whether `chances` has no turn to solve."""
        if standing.closing:
            standing = self.reduced(standing)[1]
            standing = standing._replace(tiebreak=standing.tiebreak and self.rules.tiebreak == "one-round")
        return bool(standing.winners) or standing in self._known

    def tiebreaks(self) -> dict[int, list[float]]:
        """Each seat's chance in a tiebreak, by the number of players in it."""
        levels = {n: Standing((0,) * n, 0, tuple(range(n)), tiebreak=True) for n in range(2, self.players + 1)}
        with self.saving(always=True):
            return {n: self.chances(level).tolist() for n, level in levels.items()}

    def outlook(self, standing: Standing, brains: range) -> Array:
        """Every seat's chance (columns) once the player on turn banks each of `brains` (rows)."""
        return np.array([self.chances(after_turn(self.rules, standing, banked)) for banked in brains])

    def reduced(self, standing: Standing) -> tuple[list[int], Standing]:
        """A closing round with only the seats that can still win, and scores counted from the lead."""
        scores, _, closing, tiebreak, _ = standing
        top = max(scores)
        seats = [s for s, score in enumerate(scores) if score == top or (s in closing and top - score <= self.reach)]
        waiting = tuple([seats.index(seat) for seat in closing if seat in seats])
        behind = tuple([scores[seat] - top for seat in seats])
        tiebreak &= self.rules.tiebreak == "one-round"
        if len(seats) == 1 or not waiting:  # as if the last leader had just banked nothing
            return seats, after_turn(self.rules, Standing(behind, 0, (0,), tiebreak), 0)
        return seats, Standing(behind, waiting[0], waiting, tiebreak)

    def _closing(self, standing: Standing) -> Array | list[float]:
        if standing.winners:
            return self.chances(standing)
        standing = standing._replace(tiebreak=standing.tiebreak and self.rules.tiebreak == "one-round")
        if standing in self._guesses:
            return self._guesses[standing]
        if standing not in self._known:
            players = len(standing.scores)
            if self.rules.tiebreak == "until-decided":
                level = Standing((0,) * players, 0, tuple(range(players)))
                if level not in self._known and level not in self._guesses:
                    self._solve_tiebreak(level)
            if standing not in self._known:
                with task("Solving the final round", None) as advance:
                    self._known[standing] = self._closing_turn(standing).tolist()
                    advance(1)
        return self._known[standing]

    def _closing_turn(self, standing: Standing) -> Array:
        if len(standing.scores) == 2 and len(standing.closing) == 1:
            tied = self.chances(after_turn(self.rules, standing, -standing.score))[standing.seat]
            ahead = standing.score - standing.rival_score
            return _two_ways(standing.seat, self._chase(tied)[self.reach + ahead])
        return _Turn(self, standing, self.outlook(standing, range(self.reach + 1))).chances()

    def _solve_chase(self, tied: float) -> Array:
        """The last of two players' chance, by how far behind: all at once, as one is a head start on another."""
        payoff = np.append(np.zeros(self.reach), [tied, 1.0])
        chances = Goal(self.rules, "win", payoff).values_with_head_start()
        if tied:  # level with the leader, scoring nothing is still a tie
            chances[self.reach] = Goal(self.rules, "win", payoff[-2:]).value
        return chances

    def _solve_tiebreak(self, level: Standing) -> None:
        players = len(level.scores)

        def forget() -> None:
            for standing in [s for s in self._known if s.closing and len(s.scores) == players]:
                del self._known[standing]

        def play(guess: Array) -> Array:
            self._guesses[level] = guess
            forget()
            return self._closing_turn(level)

        try:
            with task(f"Solving a tiebreak of {players}", None):
                self._known[level] = self._fixed_point(play, np.full(players, 1 / players), 0.0)[0].tolist()
        except BaseException:
            forget()
            raise
        finally:
            del self._guesses[level]

    def _fixed_point(self, play: Callable[[Array], Array], guess: Array, again: float) -> tuple[Array, float]:
        """Solve x = play(x). With the policies fixed, play(x) = a + again * x, where `again` is a chance."""
        result = play(guess)
        for _ in range(MOST_ROUNDS):
            if np.abs(result - guess).max() <= SETTLED:
                break
            step = (result - guess) / (1 - again)
            guess, before, result = guess + step, result, play(guess + step)
            if step @ step > 1e-20:
                again = float(np.clip((result - before) @ step / (step @ step), 0.0, 0.99))
        residual = float(np.abs(result - guess).max())
        self.table.residual = max(self.table.residual, residual)
        self.table.error = max(self.table.error, residual / (1 - again))
        return result, again

    def solve(self) -> None:
        """Solve every standing before the final round, saving as it goes so that an interrupted solve resumes."""
        rounds = sorted(product(range(self.rules.target), repeat=self.players), key=lambda scores: -sum(scores))
        again = 0.0
        with (
            self.saving(always=True),
            task(f"Solving {self.rules.name} for {self.players} players (resumes if stopped)", len(rounds)) as advance,
        ):
            for scores in rounds:
                if Standing(scores) not in self._known:
                    again = self._solve_round(scores, again)
                if time.monotonic() > self._saved + SAVE_EVERY:
                    self._save()
                advance(1)

    @contextmanager
    def saving(self, always: bool = False) -> Iterator[None]:
        """Keep whatever is solved inside this block, even if it is interrupted, unless it is quickly done again."""
        before, began = len(self._known), time.monotonic()
        try:
            yield
        finally:
            if len(self._known) != before and (always or time.monotonic() > began + 1):
                self._save()

    def _save(self) -> None:
        win_table.keep(self.table, self.rules, self._filed_as)
        self._saved = time.monotonic()

    def _solve_round(self, scores: tuple[int, ...], again: float) -> float:
        standings = [Standing(scores, seat) for seat in range(self.players)]
        blank = np.zeros((1, self.players))
        turns = [_Turn(self, s, np.vstack([blank, self.outlook(s, range(1, self.reach + 1))])) for s in standings]
        found: dict[Standing, list[float]] = {}

        def play(chances: Array) -> Array:
            for turn in reversed(turns):
                turn.outlook[0] = chances
                chances = turn.chances()
                found[turn.standing] = chances.tolist()
            return chances

        _, again = self._fixed_point(play, self._first_guess(scores), again)
        self._known.update(found)
        return again

    def _first_guess(self, scores: tuple[int, ...]) -> Array:
        """Carry on the trend of the standings already solved."""
        a, b, *rest = scores
        near = [self._known.get(Standing((a + i, b + j, *rest))) for i, j in ((1, 0), (0, 1), (1, 1))]
        if near[0] and near[1] and near[2]:
            guess: Array = np.clip(np.add(near[0], near[1]) - near[2], 0, 1)
            return guess / float(guess.sum())
        return np.array(near[0] or near[1] or [1 / self.players] * self.players)


class _Turn:
    """One turn played to win, given everyone's chances after each score."""

    def __init__(self, game: Game, standing: Standing, outlook: Array) -> None:
        self.rules, self.standing, self.outlook = game.rules, standing, outlook
        self.goal: Goal | None = None

    def chances(self) -> Array:
        own = self.outlook[:, self.standing.seat]
        if self.goal:
            self.goal.revise(own[0])
        else:
            self.goal = Goal(self.rules, "win", own, settled=TURN_SETTLED)
        if len(self.standing.scores) == 2:
            return _two_ways(self.standing.seat, self.goal.value)
        chances: Array = self.goal.scores() @ self.outlook
        return chances


def _two_ways(seat: int, chance: float) -> Array:
    return np.array([1 - chance, chance] if seat else [chance, 1 - chance])


game_of = lru_cache(maxsize=8)(Game)
