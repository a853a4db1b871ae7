"""The odds of a roll, as integer weights: what can be drawn, and what can come up."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement, product
from math import comb, prod
from random import Random
from typing import TypeVar

from zdice.errors import InputError
from zdice.rules.dice import BusFace, Face
from zdice.rules.moves import Ending, Outcome, hand_size, legal_actions, prepare, resolve, take
from zdice.rules.play import Played, Roll, finish, ready_for
from zdice.rules.position import Action, Bus, Counts, Position, start
from zdice.rules.ruleset import RuleSet

T = TypeVar("T")


def handfuls(limits: Counts, size: int) -> Iterator[Counts]:
    """Every way to take `size` dice, with at most `limits` of each kind."""
    for kinds in combinations_with_replacement([kind for kind, limit in enumerate(limits) if limit], size):
        if all(kinds.count(kind) <= limits[kind] for kind in kinds):
            yield tuple(map(kinds.count, range(len(limits))))


@lru_cache(maxsize=1 << 14)
def draws(cup: Counts, size: int) -> list[tuple[Counts, int]]:
    """Each handful that a blind draw can give, and in how many ways."""
    return [(drawn, prod(map(comb, cup, drawn))) for drawn in handfuls(cup, size)]


@lru_cache(maxsize=1 << 12)
def throws(rules: RuleSet, hand: Counts, with_bus: bool, drink: bool) -> dict[Outcome, int]:
    """Each outcome of throwing `hand`, and in how many ways."""
    kinds = [kind for kind, number in enumerate(hand) for _ in range(number)]
    bus: tuple[tuple[BusFace | None, int], ...] = rules.bus if with_bus else ((None, 1),)
    distinct: Counter[tuple[tuple[int, Face], ...]] = Counter()
    for faces in product(*(rules.dice[kind].faces for kind in kinds)):
        distinct[tuple(sorted(zip(kinds, (face for face, _ in faces), strict=True)))] += prod(n for _, n in faces)
    ways: Counter[Outcome] = Counter()
    for (throw, count), (bus_face, sides) in product(distinct.items(), bus):
        ways[resolve(rules, throw, bus_face, drink)] += count * sides
    return ways


def outcomes(ready: Position) -> Iterator[tuple[Played, Fraction]]:
    """Each result of drawing and throwing, busts included, and its chance."""
    size = hand_size(ready.bus) - ready.feet_count
    for drawn, draw_ways in draws(ready.cup_counts, size):
        hand = take(ready, drawn)
        thrown = throws(hand.rules, hand.feet_counts, hand.bus is Bus.RIDING, hand.item is Face.DRINK)
        total = comb(ready.cup_count, size) * sum(thrown.values())
        for outcome, ways in thrown.items():
            yield finish(hand, outcome), Fraction(draw_ways * ways, total)


def random_roll(position: Position, action: Action, random: Random) -> Roll:
    """What comes up when a legal action is taken."""
    ready, rules = ready_for(position, action), position.rules
    hand, cup = (
        [kind for kind, n in enumerate(dice) for _ in range(n)] for dice in (ready.feet_counts, ready.cup_counts)
    )
    hand += random.sample(cup, hand_size(ready.bus) - len(hand))
    throw = sorted((kind, _side(rules.dice[kind].faces, random)) for kind in hand)
    return Roll(tuple(throw), _side(rules.bus, random) if action is Action.BUS else None)


def _side(faces: tuple[tuple[T, int], ...], random: Random) -> T:
    return random.choice([face for face, sides in faces for _ in range(sides)])


def every_roll(position: Position, action: Action) -> Iterator[tuple[Roll, Fraction]]:
    """All that can come up when a legal action is taken, and its chance. One roll may be given several times."""
    ready, dice = ready_for(position, action), position.rules.dice
    size = hand_size(ready.bus) - ready.feet_count
    bus: tuple[tuple[BusFace | None, int], ...] = position.rules.bus if action is Action.BUS else ((None, 1),)
    for drawn, ways in draws(ready.cup_counts, size):
        hand = [kind for kind, n in enumerate(take(ready, drawn).feet_counts) for _ in range(n)]
        total = comb(ready.cup_count, size) * prod(dice[kind].sides for kind in hand) * sum(n for _, n in bus)
        for faces, (bus_face, sides) in product(product(*(dice[kind].faces for kind in hand)), bus):
            throw = tuple(sorted(zip(hand, (face for face, _ in faces), strict=True)))
            yield Roll(throw, bus_face), Fraction(ways * sides * prod(n for _, n in faces), total)


@lru_cache(maxsize=16)
def can_score(rules: RuleSet) -> bool:
    """Whether any play at all banks a brain."""
    pending, met = [start(rules)], set[Position]()
    while pending:
        position = pending.pop()
        for ready in filter(None, (prepare(position, a) for a in legal_actions(position) if a is not Action.STOP)):
            for played, _ in outcomes(ready):
                if played.score:
                    return True
                pending += set(played.onward) - met
                met.update(played.onward)
    return False


def check_can_score(rules: RuleSet, why: str) -> None:
    if not can_score(rules):
        raise InputError(f"the dice of {rules.label} cannot score a brain, so {why}")


def bust_chance(ready: Position) -> Fraction:
    """The chance that the roll about to be drawn ends the turn with nothing."""
    return _bust_chance(ready.rules, ready.cup_counts, ready.feet_counts, ready.bus is Bus.RIDING, ready.lives)


@lru_cache(maxsize=1 << 16)
def _bust_chance(rules: RuleSet, cup: Counts, feet: Counts, with_bus: bool, lives: int) -> Fraction:
    size = hand_size(Bus.RIDING if with_bus else None) - sum(feet)
    deadly: Counter[int] = Counter()
    for drawn, ways in draws(cup, size):
        fatal, sides = _fatal_throws(rules, tuple(map(int.__add__, feet, drawn)), with_bus, lives)
        deadly[sides] += ways * fatal
    return sum((Fraction(ways, sides * comb(sum(cup), size)) for sides, ways in deadly.items()), Fraction())


@lru_cache(maxsize=1 << 12)
def _fatal_throws(rules: RuleSet, hand: Counts, with_bus: bool, lives: int) -> tuple[int, int]:
    thrown = throws(rules, hand, with_bus, False)
    fatal = sum(ways for outcome, ways in thrown.items() if outcome.ending(lives) is Ending.BUST)
    return fatal, sum(thrown.values())
