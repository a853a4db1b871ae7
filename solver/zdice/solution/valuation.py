"""What positions and actions are worth under some objective, given the premiums of the steps worth taking."""

from abc import ABC, abstractmethod
from functools import lru_cache
from math import comb, inf
from typing import TYPE_CHECKING, TypeVar

from zdice.engine import EQUAL
from zdice.process.layout import Layout
from zdice.rules import turn
from zdice.rules.chance import Counts, draws, throws
from zdice.rules.dice import Face, Sign
from zdice.rules.position import Action, Bus, Lot, Position
from zdice.rules.ruleset import RuleSet

if TYPE_CHECKING:
    from zdice.engine.graph import Array
    from zdice.engine.policy import Policy

T = TypeVar("T")

SHOWN = 12  # tokens past this many can be set aside for the length of a question: no turn loses so many


def best_of(worths: dict[T, float]) -> T:
    """The first that no later one beats by more than rounding could."""
    best, *others = worths
    for other in others:
        if worths[other] > worths[best] + EQUAL:
            best = other
    return best


class Valuation(ABC):
    """A solved turn. A *premium* is how much more something is worth than stopping where one stands."""

    objective: str
    rules: RuleSet
    _layout: Layout
    _widest: int  # no lane from here on differs from the one before
    _bust: float = 0.0

    @abstractmethod
    def _payoff(self, brains: int) -> float:
        """What it is worth to bank so many brains."""

    @abstractmethod
    def _stored(self, step: int, lane: int) -> float:
        """A step's premium; or minus infinity, if all that is known is that it is no better than stopping."""

    @abstractmethod
    def _stored_many(self, steps: "Array", lanes: "Array") -> "Array": ...

    @abstractmethod
    def _horizon(self, lives: int) -> float:
        """From this many brains on, a player with so many lives stops."""

    @abstractmethod
    def _policy(self, below: int, at_least: int = 0) -> "Policy": ...

    def _known_premiums(self, position: Position) -> dict[Action, float]:
        """Each legal action's premium as stored: enough to tell which is best."""
        if position.is_start:
            return {Action.ROLL: self._stored(*self._layout.locate(position))}
        premiums = {Action.STOP: 0.0}
        for action in (Action.ROLL, Action.BUS) if position.bus else (Action.ROLL,):
            if ready := turn.prepare(position, action):
                premiums[action] = self._stored(*self._layout.locate(ready))
        return premiums

    def _best(self, position: Position) -> Action:
        return best_of(self._known_premiums(position))

    def _best_loss(self, position: Position) -> turn.Loss | None:
        """Which brain to give up when Run Over."""
        choices = turn.run_over(position)
        return best_of({loss: max(self._known_premiums(left).values()) for loss, left in choices.items()})

    def _premium(self, position: Position, action: Action) -> float:
        """The premium of a legal action, looking one roll ahead where it is not stored."""
        ready = None if action is Action.STOP else turn.prepare(position, action)
        if ready is None:
            return 0.0
        stored = self._stored(*self._layout.locate(ready))
        return stored if stored > -inf else self._look_ahead(ready)

    def _worth(self, position: Position, sign: Sign | None = None) -> float:
        """What the position after a roll is worth, with best play from there."""
        if position.lives <= 0:
            return self._bust
        if sign is Sign.STOP:
            return self._payoff(position.brains)
        if sign is Sign.RUN_OVER:
            return max(map(self._worth, turn.run_over(position).values()))
        return self._payoff(position.brains) + max(self._known_premiums(position).values())

    def _look_ahead(self, ready: Position) -> float:
        rules, brains, with_bus = self.rules, ready.brains, ready.bus is Bus.RIDING
        cup, feet = zip(*[lot[:2] for lot in ready.lots], strict=True)
        size = turn.hand_size(ready.bus) - sum(feet)
        rescued = sum(
            [lot.brains - turn.land(d, lot, Lot(), True).brains for d, lot in zip(rules.dice, ready.lots, strict=True)]
        )
        now, premium = self._payoff(brains), 0.0
        for drawn, ways in draws(cup, size):
            held = tuple(map(int.__add__, feet, drawn))
            risk, groups = _survivals(rules, held, with_bus, ready.item is Face.DRINK, ready.lives)
            hand, mean = None, risk * (self._bust - now)
            for (gain, rescue, lives, sign), (chance, outcomes) in groups.items():
                total = max(brains + gain - rescue * rescued - (sign is Sign.RUN_OVER), 0)
                if sign is Sign.STOP or total >= self._horizon(lives):  # no need to ask where the dice lie
                    mean += chance * (self._payoff(total) - now)
                    continue
                if hand is None:
                    lots = [Lot(lot.cup - n, lot.feet + n, *lot[2:]) for lot, n in zip(ready.lots, drawn, strict=True)]
                    hand = ready._replace(lots=tuple(lots))
                mean += sum([p * (self._worth(turn.after(hand, outcome), sign) - now) for outcome, p in outcomes])
            premium += ways * mean
        return premium / comb(sum(cup), size)


_Groups = dict[tuple[int, bool, int, Sign | None], tuple[float, list[tuple[turn.Outcome, float]]]]


@lru_cache(maxsize=1 << 12)
def _survivals(rules: RuleSet, hand: Counts, with_bus: bool, drink: bool, lives: int) -> tuple[float, _Groups]:
    """A hand's chance to bust, and its other outcomes grouped by brains gained, rescue, lives left and sign."""
    thrown = throws(rules, hand, with_bus, drink)
    total, busts = sum(thrown.values()), 0
    groups: dict[tuple[int, bool, int, Sign | None], list[tuple[turn.Outcome, float]]] = {}
    for outcome, ways in thrown.items():
        if (left := outcome.lives_left(lives)) > 0:
            groups.setdefault((outcome.brains, outcome.rescue, left, outcome.sign), []).append((outcome, ways / total))
        else:
            busts += ways
    return busts / total, {key: (sum(p for _, p in group), group) for key, group in groups.items()}
