"""Other engines and bots that might have written a roll log, and how likely each makes it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import permutations
from math import comb, inf, log, prod
from typing import NamedTuple

from zdice.rules import moves
from zdice.rules.play import Impossible, Roll, action_of, pick_up
from zdice.rules.position import Action, Counts, Position, start
from zdice.rules.ruleset import OPTIONS, RuleSet
from zdice.rules.standing import Standing
from zdice.simulator.faults import TURN_FAULTS
from zdice.simulator.positions import believable
from zdice.strategies.base import Strategy
from zdice.validation.replay import drawn_between, landings

PENALTY = -40.0  # the log-likelihood given to a turn that cannot happen


class Seen(NamedTuple):
    """A logged turn, with all that it is judged by."""

    rolls: tuple[Roll, ...]
    score: int | None
    strategy: Strategy | None
    standing: Standing | None


def option_text(option: str, value: object) -> str:
    return f"{option} = {value}: pass --set {option}={value} if that is meant"


def other_options(rules: RuleSet, *options: str) -> Iterator[tuple[str, str, RuleSet]]:
    """For each other value of these options: a name, its words, and the rule set."""
    for option in options:
        for value in OPTIONS[option]:
            if value != getattr(rules, option) and (option != "leave_bus" or rules.bus):
                name, text = f"{option}={value}", option_text(option, value)
                if value == "never":
                    name, text = "no-refill", f"{TURN_FAULTS['no-refill']}, or {text}"
                yield name, text, replace(rules, **{option: value})  # type: ignore[arg-type]


class Variant:
    """`rules` with a fault. Some faults come in more than one `manner`."""

    def __init__(self, rules: RuleSet, name: str = "", text: str = "", manner: int = 0) -> None:
        self.rules, self.name, self.text, self.manner = rules, name, text or TURN_FAULTS.get(name, ""), manner
        self._step, self._wishes = cache(self._take_step), cache(self._ask)

    def _ready(self, position: Position, action: Action) -> tuple[Position | None, int | None]:
        """The position before the draw, and the dice to roll if that is not the usual number."""
        fault, lots = self.name, position.lots
        if fault == "feet-return" or (fault == "fresh-cup" and self.manner == 2):
            lots = tuple([lot._replace(cup=lot.cup + lot.feet, feet=0) for lot in lots])
        elif fault == "feet-vanish":
            lots = tuple(map(moves.discard_feet, lots))
        ready = moves.prepare(position._replace(lots=lots), action)
        if ready is None:
            return None, None
        refilled = ready.cup_count > sum(lot.cup for lot in lots)
        if fault == "short-roll" and (refilled or ready.cup_count + ready.feet_count < moves.hand_size(ready.bus)):
            if action is Action.BUS and position.bus is ready.bus:
                lots = tuple(map(moves.discard_feet, lots))
            size = sum(lot.cup + lot.feet for lot in lots)
            return (position._replace(lots=lots, bus=ready.bus), size) if size else (None, None)
        if fault == "fresh-cup" or (refilled and fault in ("fresh-refill", "refill-shotguns")):
            less_feet = fault != "fresh-refill" and self.manner == 0
            cups = [
                max(die.number - lot.feet * less_feet - (bool(ready.item) and kind == self.rules.item_die), 0)
                for kind, (die, lot) in enumerate(zip(self.rules.dice, ready.lots, strict=True))
            ]
            ready = ready._replace(lots=tuple([lot._replace(cup=n) for lot, n in zip(ready.lots, cups, strict=True)]))
        return ready, None

    def _take_step(self, position: Position, roll: Roll) -> tuple[float, list[Position], bool]:
        """The chance of the draw, the positions that may follow, and whether the turn is over."""
        ready, size = self._ready(position, action_of(roll))
        if ready is None:
            return 0.0, [], True
        try:
            hand = pick_up(ready, roll, size)
            return draw_chance(ready.cup_counts, drawn_between(ready, hand)), *landings(hand, roll)
        except Impossible:
            return 0.0, [], True

    def _ask(
        self, strategy: Strategy, position: Position, rolls: int, standing: Standing | None
    ) -> dict[Action, float]:
        """What the bot does here; a roll that the engine cannot make ends the turn."""
        lots = [
            lot._replace(cup=die.number - sum(lot[1:]))
            for die, lot in zip(strategy.rules.dice, position.lots, strict=True)
        ]
        chances = defaultdict[Action, float](float)
        for action, chance in strategy.chances(
            believable(Position(strategy.rules, tuple(lots), *position[2:])), rolls, standing
        ).items():
            others = (action, Action.ROLL, Action.BUS) if action is not Action.STOP else ()
            chances[next((a for a in others if self._ready(position, a)[0]), Action.STOP)] += chance
        return dict(chances)

    def likelihood(self, seen: Seen, decisions: bool = True) -> float:
        """The log-likelihood of a turn's draws, and perhaps its decisions and score; the faces are left out."""
        ways, over, before, late = {start(self.rules): 1.0}, False, 0, False
        for count, roll in enumerate((*seen.rolls, None)):
            action = action_of(roll) if roll else Action.STOP
            if count and not over and seen.strategy and decisions and not late:
                for position in ways:
                    shown = position._replace(shotguns=position.shotguns - before * (self.name == "shotguns-per-roll"))
                    chances = self._wishes(seen.strategy, shown, count * seen.strategy.uses_rolls, seen.standing)
                    late = (
                        self.name == "stop-late"
                        and Action.STOP in chances
                        and bool(self._ready(position, Action.ROLL)[0])
                    )
                    ways[position] *= (action is Action.ROLL) if late else chances.get(action, 0.0)
            elif roll and (over or late):
                return -inf
            if roll:
                onward: dict[Position, float] = {}
                for position, weight in ways.items():
                    chance, left, ends = self._step(position, roll) if weight else (0.0, [], True)
                    for landed in left:
                        onward[landed] = onward.get(landed, 0.0) + weight * chance / len(left)
                        over, before = ends, position.shotguns
                ways = onward
        if seen.score is not None and decisions:
            ways = {
                p: w for p, w in ways.items() if seen.score == p.brains * (p.lives > 0 or self.name == "bust-scores")
            }
        return log(total) if (total := sum(ways.values())) else -inf


def variants(rules: RuleSet, with_bot: bool) -> list[Variant]:
    found = [Variant(other, name, text) for name, text, other in other_options(rules, "refill", "leave_bus")]
    refilling = replace(rules, refill="when-short") if rules.refill == "never" else rules
    found += [Variant(refilling, name) for name in ("short-roll", "fresh-refill", "refill-shotguns")]
    found += [Variant(rules, name) for name in ("feet-return", "feet-vanish", "bust-scores")]
    found += [Variant(rules, "fresh-cup", manner=manner) for manner in range(3)]
    for kind, die in enumerate(rules.dice):  # as when an expansion's dice are added, and none taken out
        for number in () if die.hero else (die.number - 1, die.number + 1, die.number + 2):
            dice = (*rules.dice[:kind], die._replace(number=number), *rules.dice[kind + 1 :])
            found.append(
                Variant(
                    replace(rules, dice=dice), "wrong-cup", f"a cup with {number} {die.name} dice, not {die.number}"
                )
            )
    return found + [Variant(rules, name) for name in ("stop-late", "shotguns-per-roll") if with_bot]


@cache
def _orders(drawn: Counts) -> set[tuple[int, ...]]:
    return set(permutations([kind for kind, number in enumerate(drawn) for _ in range(number)]))


def draw_chance(cup: Counts, drawn: Counts, favoured: int = 0, bias: float = 1.0) -> float:
    """The chance of a draw, if one kind of die is taken `bias` times as readily as the rest."""
    if bias == 1.0:
        return prod(map(comb, cup, drawn)) / comb(sum(cup), sum(drawn))
    total = 0.0
    for order in _orders(drawn):
        left, chance = list(cup), 1.0
        for kind in order:
            chance *= left[kind] * (bias if kind == favoured else 1) / (sum(left) + (bias - 1) * left[favoured])
            left[kind] -= 1
        total += chance
    return total
