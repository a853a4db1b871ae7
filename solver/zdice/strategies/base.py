"""What every strategy can do, and the strategy of best play."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from fractions import Fraction

from zdice.rules import moves
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing
from zdice.strategies.facts import leaning
from zdice.turn import Policy, SolvedTurn


class Strategy(ABC):
    """A way to play under one rule set. `standing` is the state of the game, if there is one."""

    name: str
    rules: RuleSet
    uses_scores = False
    uses_rolls = False
    safest_first = False  # when Run Over it gives up a safe die, Santa above all, before a token
    coins: tuple[Fraction, ...] = (Fraction(1),)  # the chance of each way that its coins can fall

    @abstractmethod
    def chances(self, position: Position, rolls: int = 1, standing: Standing | None = None) -> dict[Action, float]:
        """How likely it is to take each action, after so many rolls."""

    def give_up(self, position: Position, standing: Standing | None = None) -> moves.Loss | None:
        """The brain that it gives up when Run Over."""
        open_to_it = moves.run_over(position)
        return next((loss for loss in self.losses if loss in open_to_it), None)

    @property
    def losses(self) -> list[moves.Loss]:
        """All the brains that it might give up, in the order that it prefers."""
        losses = moves.all_losses(self.rules)
        dice = {loss: self.rules.dice[loss.kind] for loss in losses if loss.kind is not None}
        safe = [loss for loss, die in dice.items() if leaning(die) > 0 and not loss.double]
        first = sorted(safe, key=lambda loss: not dice[loss].hero) if self.safest_first else []
        return [*first, *(loss for loss in losses if loss not in first)]

    @abstractmethod
    def policies(self, below: int, standing: Standing | None = None) -> tuple[list[Policy], Policy]:
        """Its policies after each of the first rolls, if those differ, and its lasting one.

        They stop with any brains that are not `below` a limit.
        """

    def situation(self, standing: Standing) -> Hashable:
        """Equal for standings in which it plays alike."""
        return standing if self.uses_scores else None


def legal_form(wish: Action, legal: list[Action]) -> Action:
    """An illegal bus becomes a roll and an illegal roll the bus; if both are illegal, it stops."""
    return next(action for action in (wish, Action.ROLL, Action.BUS, Action.STOP) if action in legal)


class Best(Strategy):
    """Optimal play for some objective."""

    def __init__(self, rules: RuleSet, name: str, solved: Callable[[Standing | None], SolvedTurn]) -> None:
        self.rules, self.name, self.solved = rules, name, solved

    def chances(self, position: Position, rolls: int = 1, standing: Standing | None = None) -> dict[Action, float]:
        return {self.solved(standing).best(position): 1.0}

    def give_up(self, position: Position, standing: Standing | None = None) -> moves.Loss | None:
        return self.solved(standing).best_loss(position)

    def policies(self, below: int, standing: Standing | None = None) -> tuple[list[Policy], Policy]:
        return [], self.solved(standing).policy(below)
