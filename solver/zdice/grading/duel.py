"""Games of two against perfect play, with the seats shuffled."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from random import Random
from typing import Protocol

import numpy as np

from zdice.advice.decisions import Decision
from zdice.game import dependent
from zdice.game.spelling import read_strategy
from zdice.game.winning import Win
from zdice.grading.table import Turn, regret
from zdice.progress import task
from zdice.rules.position import start
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, after_turn
from zdice.strategies.base import Strategy
from zdice.strategies.spread import spread
from zdice.turn import solve

MEAN_ERROR, WINS_ERROR = 0.0095, 0.0038  # games are played until the standard errors are under these
BATCH, FEWEST_GAMES, MOST_GAMES = 100, 1000, 30_000


class Player(Protocol):
    def play(self, turn: Turn, round_number: int) -> None: ...

    def game_over(self, standing: Standing, seat: int) -> bool:
        """Returns whether it has time for another."""


@dataclass
class Sample:
    """What a player gave away in each of some games."""

    turns: list[int] = field(default_factory=list)
    brains: list[float] = field(default_factory=list)
    wins: list[float] = field(default_factory=list)
    decisions: Counter[Decision] = field(default_factory=Counter)

    @property
    def brains_lost(self) -> tuple[float, float]:
        """A turn; and the standard error of that."""
        turns, brains = np.array(self.turns), np.array(self.brains)
        mean = brains.sum() / turns.sum()
        return float(mean), float((brains - mean * turns).std(ddof=1) / turns.mean() / len(turns) ** 0.5)

    @property
    def wins_lost(self) -> tuple[float, float]:
        return float(np.mean(self.wins)), float(np.std(self.wins, ddof=1) / len(self.wins) ** 0.5)


class Duel:
    """Without `to_win`, no turn is solved for the win: the rival plays for brains, and only brains are judged."""

    def __init__(self, rules: RuleSet, to_win: bool) -> None:
        self.rules, self._win = rules, Win(rules) if to_win else None
        self._solution, self._regret = solve(rules), cache(regret)  # for brains, the same positions recur
        self._turns: dependent.Turns = {}
        self._for_brains = None if to_win else spread(read_strategy(rules, "optimal")).scores.tolist()

    @property
    def to_win(self) -> bool:
        return self._win is not None

    def _rival(self, standing: Standing) -> list[float]:
        """The chance of each score."""
        return dependent.scores_of(self._win, standing, self._turns) if self._win else self._for_brains or []

    def wins_of(self, strategy: Strategy) -> float:
        """Computed."""
        return self.wins_with(lambda standing: dependent.scores_of(strategy, standing, self._turns))

    def wins_with(self, scores_at: dependent.ScoresAt) -> float:
        return dependent.share_of_duels(self.rules, scores_at, self._rival)

    def sample(self, player: Player, name: str, seed: int) -> Sample:
        found, random = Sample(), Random(seed)
        with task(f"Playing {name}", None) as advance:
            for game in range(1, MOST_GAMES + 1):
                goes_on = self._play(player, game % 2, random, found)
                advance(1)
                if game >= FEWEST_GAMES and not game % BATCH:
                    goes_on &= found.brains_lost[1] > MEAN_ERROR or found.wins_lost[1] > WINS_ERROR
                if not goes_on:
                    break
        return found

    def _play(self, player: Player, seat: int, random: Random, found: Sample) -> bool:
        standing, turns, brains, wins = Standing((0, 0)), 0, 0.0, 0.0
        while not standing.winners:
            if standing.seat == seat:
                turns += 1
                player.play(turn := Turn(start(self.rules), standing, random), turns)
                brains += turn.lost(self._solution, self._regret)
                wins += turn.lost(self._win.solved(standing), regret) if self._win else 0.0
                found.decisions.update(turn.decisions)
                score = turn.score
            else:
                (score,) = random.choices(range(len(chances := self._rival(standing))), chances)
            standing = after_turn(self.rules, standing, score)
        found.turns.append(turns)
        found.brains.append(brains)
        found.wins.append(wins)
        return player.game_over(standing, seat)
