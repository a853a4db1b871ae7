"""What positions and actions are worth under some objective, given the premiums of the steps worth taking."""

from abc import ABC, abstractmethod
from functools import lru_cache
from math import comb, inf
from typing import TYPE_CHECKING, TypeVar

from zdice.mdp import EQUAL
from zdice.rules import moves
from zdice.rules.chance import draws, throws
from zdice.rules.dice import Face, Sign
from zdice.rules.play import Played, finish
from zdice.rules.position import Action, Bus, Counts, Lot, Position
from zdice.rules.ruleset import RuleSet
from zdice.turn.numbering import Numbering

if TYPE_CHECKING:
    from zdice.mdp.graph import Array
    from zdice.mdp.policy import Policy
    from zdice.turn.states import States

T = TypeVar("T")

SHOWN = 12  # tokens past this many can be set aside for the length of a question: no turn loses so many


def best_of(worths: dict[T, float]) -> T:
    """The first that no later one beats by more than rounding could."""
    best, *others = worths
    for other in others:
        if worths[other] > worths[best] + EQUAL:
            best = other
    return best


class SolvedTurn(ABC):
    """A solved turn. A *premium* is how much more something is worth than stopping where one stands."""

    objective: str
    rules: RuleSet
    numbering: Numbering
    widest: int  # no lane from here on differs from the one before
    bust: float = 0.0

    @abstractmethod
    def payoff(self, brains: int) -> float:
        """What it is worth to bank so many brains."""

    @abstractmethod
    def stored(self, step: int, lane: int) -> float:
        """A step's premium; or minus infinity, if all that is known is that it is no better than stopping."""

    @abstractmethod
    def stored_many(self, steps: "Array", lanes: "Array") -> "Array": ...

    @abstractmethod
    def horizon(self, lives: int) -> float:
        """From this many brains on, a player with so many lives stops."""

    @abstractmethod
    def _policy(self, below: int, at_least: int = 0) -> "Policy": ...

    def known_premiums(self, position: Position) -> dict[Action, float]:
        """Each legal action's premium as stored: enough to tell which is best."""
        if position.is_start:
            return {Action.ROLL: self.stored(*self.numbering.locate(position))}
        premiums = {Action.STOP: 0.0}
        for action in (Action.ROLL, Action.BUS) if position.bus else (Action.ROLL,):
            if ready := moves.prepare(position, action):
                premiums[action] = self.stored(*self.numbering.locate(ready))
        return premiums

    def best(self, position: Position) -> Action:
        return best_of(self.known_premiums(position))

    def best_loss(self, position: Position) -> moves.Loss | None:
        """Which brain to give up when Run Over."""
        choices = moves.run_over(position)
        return best_of({loss: max(self.known_premiums(left).values()) for loss, left in choices.items()})

    def best_of_each(self, found: "list[States]") -> "Array":
        """`best` for many positions at once, as places in `list(Action)`."""
        import numpy as np

        firsts = np.cumsum([0, *(len(states.tokens) for states in found)])
        best, premium = np.zeros(firsts[-1], int), np.zeros(firsts[-1])
        if self.objective != "brains" and self.bust < EQUAL:
            brains = np.concatenate([states.total("brains") + states.tokens for states in found])
            premium[np.array([self.payoff(n) <= self.bust for n in range(brains.max() + 1)])[brains]] = -1.0
        for action in (Action.ROLL, Action.BUS)[: 1 + bool(self.rules.bus)]:
            prepared = [states.prepare(action) for states in found]
            rows = np.concatenate([first + legal for first, (legal, _) in zip(firsts, prepared, strict=False)])
            if len(rows):
                stored = self.stored_many(*np.concatenate([ready.locate() for _, ready in prepared], axis=1))
                better = stored > premium[rows] + EQUAL
                best[rows[better]], premium[rows[better]] = list(Action).index(action), stored[better]
        return best

    def holds_for(self, position: Position) -> int | None:
        """How many more brains, held as tokens, leave the best action as it is. None: any number."""
        best = self.best(position)
        for extra in range(self.widest + 1):
            if self.best(position._replace(brain_tokens=position.brain_tokens + extra + 1)) is not best:
                return extra
            if best is Action.STOP and self.objective == "brains":
                break
        return None

    def pays_up_to(self, position: Position, action: Action) -> float | None:
        """The most brains with which an action beats stopping, with these dice; None if it never does."""
        found = None
        for tokens in range(self.widest + 2):
            ready = moves.prepare(position._replace(brain_tokens=tokens), action)
            if ready and self.stored(*self.numbering.locate(ready)) > EQUAL:
                found = ready.brains
            elif tokens:
                return found
        return inf

    def rough_premiums(self, found: "list[States]", action: Action) -> "Array":
        """An action's premium in many positions: true where it beats stopping, and NaN where it is illegal.

        Where it loses to stopping, it is taken as if one more throw ended the turn. This is for expected brains.
        """
        import numpy as np

        from zdice.turn.builder import process_of

        graph, parts = process_of(self.rules).graph, []
        for states in found:
            legal, ready = states.prepare(action)
            steps, lanes = ready.locate()
            stored, premiums = self.stored_many(steps, lanes), np.full(len(states.tokens), np.nan)
            one_throw = graph.gain[steps] - graph.risk[steps] * (graph.steps.floor[steps] + lanes)
            premiums[legal] = np.where(stored > 0, stored, np.minimum(one_throw, 0))
            parts.append(premiums)
        return np.concatenate(parts)

    def premium(self, position: Position, action: Action) -> float:
        """The premium of a legal action, looking one roll ahead where it is not stored."""
        ready = None if action is Action.STOP else moves.prepare(position, action)
        if ready is None:
            return 0.0
        stored = self.stored(*self.numbering.locate(ready))
        return stored if stored > -inf else self._look_ahead(ready)

    def worth(self, played: Played) -> float:
        """What the result of a roll is worth, with best play from there."""
        if played.ended:
            return self.bust if played.ended == "bust" else self.payoff(played.score)
        return max(self.payoff(here.brains) + max(self.known_premiums(here).values()) for here in played.onward)

    def _look_ahead(self, ready: Position) -> float:
        rules, brains, with_bus = self.rules, ready.brains, ready.bus is Bus.RIDING
        cup, feet = zip(*[lot[:2] for lot in ready.lots], strict=True)
        size = moves.hand_size(ready.bus) - sum(feet)
        rescued = sum(
            [lot.brains - moves.land(d, lot, Lot(), True).brains for d, lot in zip(rules.dice, ready.lots, strict=True)]
        )
        now, premium = self.payoff(brains), 0.0
        for drawn, ways in draws(cup, size):
            held = tuple(map(int.__add__, feet, drawn))
            risk, groups = _survivals(rules, held, with_bus, ready.item is Face.DRINK, ready.lives)
            hand, mean = None, risk * (self.bust - now)
            for (gain, rescue, lives, sign), (chance, outcomes) in groups.items():
                total = max(brains + gain - rescue * rescued - (sign is Sign.RUN_OVER), 0)
                if sign is Sign.STOP or total >= self.horizon(lives):  # no need to ask where the dice lie
                    mean += chance * (self.payoff(total) - now)
                    continue
                if hand is None:
                    lots = [Lot(lot.cup - n, lot.feet + n, *lot[2:]) for lot, n in zip(ready.lots, drawn, strict=True)]
                    hand = ready._replace(lots=tuple(lots))
                mean += sum([p * (self.worth(finish(hand, outcome)) - now) for outcome, p in outcomes])
            premium += ways * mean
        return premium / comb(sum(cup), size)


_Groups = dict[tuple[int, bool, int, Sign | None], tuple[float, list[tuple[moves.Outcome, float]]]]


@lru_cache(maxsize=1 << 12)
def _survivals(rules: RuleSet, hand: Counts, with_bus: bool, drink: bool, lives: int) -> tuple[float, _Groups]:
    """A hand's chance to bust, and its other outcomes grouped by brains gained, rescue, lives left and sign."""
    thrown = throws(rules, hand, with_bus, drink)
    total, busts = sum(thrown.values()), 0
    groups: dict[tuple[int, bool, int, Sign | None], list[tuple[moves.Outcome, float]]] = {}
    for outcome, ways in thrown.items():
        if (left := outcome.lives_left(lives)) > 0:
            groups.setdefault((outcome.brains, outcome.rescue, left, outcome.sign), []).append((outcome, ways / total))
        else:
            busts += ways
    return busts / total, {key: (sum(p for _, p in group), group) for key, group in groups.items()}
