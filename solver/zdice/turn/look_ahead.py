"""The premium of a roll that is not stored, from what each of its results is worth."""

from collections import defaultdict
from functools import lru_cache
from math import comb
from typing import NamedTuple, Protocol

from zdice.rules import moves
from zdice.rules.chance import draws, throws
from zdice.rules.dice import Face
from zdice.rules.moves import Ending, Outcome
from zdice.rules.play import Played, finish
from zdice.rules.position import Bus, Counts, Position
from zdice.rules.ruleset import RuleSet
from zdice.turn.stages import Stage, stage_of


class Valued(Protocol):
    """The part of `SolvedTurn` that is needed here."""

    bust: float

    def horizons(self, stage: Stage) -> dict[int, float]: ...

    def payoff(self, brains: int) -> float: ...

    def worth(self, played: Played) -> float: ...


class _Alike(NamedTuple):
    """Outcomes of one hand that score the same, and leave the same lives."""

    ending: Ending
    lives: int
    chance: float
    outcomes: list[tuple[Outcome, float]]


def look_ahead(solved: Valued, ready: Position) -> float:
    size, now = moves.hand_size(ready.bus) - ready.feet_count, solved.payoff(ready.brains)
    scores: dict[tuple[int, bool, Ending], int] = {}
    premium, horizons = 0.0, solved.horizons(stage_of(ready))
    for drawn, ways in draws(ready.cup_counts, size):
        hand, mean = moves.take(ready, drawn), 0.0
        for ending, lives, chance, outcomes in _grouped(
            ready.rules, hand.feet_counts, ready.bus is Bus.RIDING, ready.item is Face.DRINK, ready.lives
        ):
            if ending is Ending.BUST:
                mean += chance * (solved.bust - now)
                continue
            first = outcomes[0][0]
            if (score := scores.get(key := (first.brains, first.rescue, ending))) is None:
                score = scores[key] = finish(hand, first).score
            if ending is Ending.STOP_SIGN or score >= horizons.get(lives, 0):
                # The turn ends here, so there is no need to ask where the dice lie.
                mean += chance * (solved.payoff(score) - now)
            else:
                mean += sum([share * (solved.worth(finish(hand, outcome)) - now) for outcome, share in outcomes])
        premium += ways * mean
    return premium / comb(ready.cup_count, size)


@lru_cache(maxsize=1 << 12)
def _grouped(rules: RuleSet, hand: Counts, with_bus: bool, drink: bool, lives: int) -> list[_Alike]:
    thrown = throws(rules, hand, with_bus, drink)
    total = sum(thrown.values())
    groups: dict[tuple[Ending, int, int, bool], list[Outcome]] = defaultdict(list)
    for outcome in thrown:
        ending = outcome.ending(lives)
        if ending is Ending.BUST:
            groups[ending, 0, 0, False].append(outcome)
        else:
            groups[ending, outcome.lives_left(lives), outcome.brains, outcome.rescue].append(outcome)
    return [
        _Alike(ending, left, sum(thrown[one] for one in group) / total, [(one, thrown[one] / total) for one in group])
        for (ending, left, _, _), group in groups.items()
    ]
