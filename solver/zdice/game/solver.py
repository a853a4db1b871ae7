"""Each player's chance to win when all play to win, with every turn solved in full. docs/games.md gives the method.

A turn is solved with "the chance to win after banking b brains" as its payoff. Scores never fall, so standings are
solved from the end.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import product

import numpy as np

from zdice.game import win_table
from zdice.game.final_round import NEGLECTED, USUAL_REACH, FinalRounds, level
from zdice.game.menu import WIDTH, nearest
from zdice.game.round import solve_round
from zdice.game.work import seconds_for
from zdice.numeric.arrays import Array
from zdice.progress import expect, task
from zdice.rules.chance import check_can_score
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, after_turn

ALL_ROUNDS_SETTLED = 5e-10  # the error allowed over a whole game, from rounds that have not quite settled
SOLVES_A_STANDING = 2  # as a rule
SAVE_EVERY = 10.0  # seconds


class Game:
    """The game for a number of players. With `fresh`, it takes nothing that was solved before."""

    def __init__(self, rules: RuleSet, players: int, *, fresh: bool = False) -> None:
        check_can_score(rules, "no game would end")
        self.rules, self.players = rules, players
        self.table = win_table.WinTable() if fresh else win_table.known(rules, players)
        self.final_rounds = FinalRounds(rules, self.table)
        self._known, self._saved = self.table.chances, time.monotonic()

    @property
    def opening(self) -> Standing:
        return Standing((0,) * self.players)

    @property
    def is_solved(self) -> bool:
        return self.opening in self._known

    @property
    def reach(self) -> int:
        return self.final_rounds.reach

    @property
    def error(self) -> float:
        """An estimate, on the safe side, of how far a two-player chance is from the truth."""
        return self._most_rounds * (self.table.error + 4 * NEGLECTED)

    @property
    def _most_rounds(self) -> int:
        """How many rounds' errors can add up in a game of two: one for each point scored, and the last."""
        return 2 * self.rules.target + 2

    def chances(self, standing: Standing) -> Array:
        """Each seat's chance to win, a shared win counting as its share."""
        if standing.winners or standing.closing:
            return self.final_rounds.chances(standing)
        if standing not in self._known:
            self.solve()
        return np.array(self._known[standing])

    def outlook(self, standing: Standing, brains: range) -> Array:
        """Every seat's chance (columns) once the player on turn banks each of `brains` (rows)."""
        after = [after_turn(self.rules, standing, banked) for banked in brains]
        self.final_rounds.solve_together(after)
        return np.array([self.chances(one) for one in after])

    def turns_to_solve(self) -> int:
        """About how many turns `solve` has yet to solve."""
        if self.is_solved:
            return 0
        standings: int = self.players * self.rules.target**self.players
        standings -= sum(not known.closing for known in self._known)
        # The last two seats of three may be any distance behind the first, and apart.
        closing = 0 if self.players == 2 or self.rules.ending == "instant" else self.rules.target * USUAL_REACH
        final = self.final_rounds.as_if_alone(closing) + self.final_rounds.tiebreak_turns(self.players)
        return SOLVES_A_STANDING * standings + final

    def tiebreaks(self) -> dict[int, list[float]]:
        """Each seat's chance in a tiebreak, by the number of players in it."""
        expect("Solving the tiebreaks", seconds_for(self.rules, self.final_rounds.tiebreak_turns(self.players)))
        with self.saving(always=True):
            return {tied: self.chances(level(self.rules, tied)).tolist() for tied in range(2, self.players + 1)}

    def solve_after(self, standing: Standing) -> None:
        """Solve all that can follow a turn of a final round or a tiebreak."""
        label = f"Solving the final round of {self.rules.label} (resumes if stopped)"
        expect(label, seconds_for(self.rules, sum(self.final_rounds.turns_to_solve(standing))))
        with self.saving():
            self.outlook(standing, range(self.reach + 1))

    def solve(self) -> None:
        """Solve every standing before the final round, saving as it goes so that an interrupted solve resumes."""
        rounds = sorted(product(range(self.rules.target), repeat=self.players), key=lambda scores: -sum(scores))
        label = f"Solving {self.rules.label} for {self.players} players (resumes if stopped)"
        expect(label, seconds_for(self.rules, self.turns_to_solve()))
        with self.saving(always=True), task(label, len(rounds)) as advance:
            for scores in rounds:
                if Standing(scores) not in self._known:
                    self._solve_round(scores)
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
        win_table.keep(self.table, self.rules, self.players)
        self._saved = time.monotonic()

    def _solve_round(self, scores: tuple[int, ...]) -> None:
        standings = [Standing(scores, seat) for seat in range(self.players)]
        outlooks = [self.outlook(standing, range(1, max(self.reach + 1, WIDTH))) for standing in standings]
        solved = solve_round(self.rules, outlooks, nearest(self.rules).turns, ALL_ROUNDS_SETTLED / self._most_rounds)
        self.table.allow_for(solved.residual, solved.error)
        self._known.update(zip(standings, [chances.tolist() for chances in solved.chances], strict=True))


@lru_cache(maxsize=8)
def game_of(rules: RuleSet, players: int) -> Game:
    return Game(rules, players)
