"""A turn with dice that fall at random, and what the choices in it give away."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from zdice.advice.decisions import Decision
from zdice.rules.chance import random_roll
from zdice.rules.play import Played, Roll, play
from zdice.rules.position import Action, Position
from zdice.rules.standing import Standing
from zdice.strategies.base import Strategy
from zdice.turn import SolvedTurn


@dataclass
class Turn:
    position: Position
    standing: Standing
    random: Random
    rolls: int = 0
    last: Played | None = None
    decisions: list[Decision] = field(default_factory=list)  # all but the first roll, which is compulsory
    run_overs: list[tuple[Played, Position]] = field(default_factory=list)  # each, and the position chosen

    @property
    def is_over(self) -> bool:
        return bool(self.last and self.last.ended)

    @property
    def score(self) -> int:
        return self.last.score if self.last else 0

    def take(self, action: Action) -> Roll | None:
        """Returns the dice as they fell."""
        if self.rolls:
            self.decisions.append((self.position, self.rolls, action))
        roll = None if action is Action.STOP else random_roll(self.position, action, self.random)
        self.last = play(self.position, action, roll)
        self.position, self.rolls = self.last.position, self.rolls + 1
        return roll

    def give_up(self, strategy: Strategy) -> None:
        """If Run Over has left a choice of a brain, make it as the strategy does."""
        if self.last and self.last.choices and (loss := strategy.give_up(self.position, self.standing)):
            self.position = self.last.choices[loss.name(self.position.rules)]
            self.run_overs.append((self.last, self.position))

    def play_as(self, strategy: Strategy) -> None:
        self.take(Action.ROLL)
        while not self.is_over:
            self.give_up(strategy)
            chances = strategy.chances(self.position, self.rolls, self.standing)
            self.take(*self.random.choices(list(chances), list(chances.values())))

    def lost(self, solved: SolvedTurn, regret: Callable[[SolvedTurn, Position, Action], float]) -> float:
        """What its choices gave away. On average, that is how far the turn falls short of the best."""
        if not self.rolls:
            return solved.value - solved.bust
        worse = (solved.worth(played) - solved.worth(Played(left, None, {})) for played, left in self.run_overs)
        return sum(worse) + sum(regret(solved, position, action) for position, _, action in self.decisions)


def regret(solved: SolvedTurn, position: Position, action: Action) -> float:
    """How much less an action is worth than the best."""
    best = solved.best(position)
    return 0.0 if action is best else max(solved.premium(position, best) - solved.premium(position, action), 0.0)
