"""The odds of a roll, as integer weights: what can be drawn, and what can come up."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement, product
from math import comb, prod

from zdice.rules.dice import BusFace, Face, Sign
from zdice.rules.position import Bus, Lot, Position
from zdice.rules.ruleset import RuleSet
from zdice.rules.turn import Outcome, after, hand_size, resolve

Counts = tuple[int, ...]  # a number of dice of each kind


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


def hands(ready: Position) -> Iterator[tuple[Position, int, int]]:
    """Each hand that the draw can complete, its number of ways, and the ways in all."""
    cup = tuple([lot.cup for lot in ready.lots])
    size = hand_size(ready.bus) - ready.feet_count
    total = comb(sum(cup), size)
    for drawn, ways in draws(cup, size):
        lots = [
            Lot(lot.cup - n, lot.feet + n, *lot[2:]) if n else lot for lot, n in zip(ready.lots, drawn, strict=True)
        ]
        yield ready._replace(lots=tuple(lots)), ways, total


def throws_of(hand: Position) -> dict[Outcome, int]:
    held = tuple([lot.feet for lot in hand.lots])
    return throws(hand.rules, held, hand.bus is Bus.RIDING, hand.item is Face.DRINK)


def outcomes(ready: Position) -> Iterator[tuple[Position, Sign | None, int, int]]:
    """Each result of drawing and throwing, busts included, with its sign and its chance as ways out of a total."""
    for hand, drawn, total in hands(ready):
        thrown = throws_of(hand)
        sides = sum(thrown.values())
        for outcome, ways in thrown.items():
            yield after(hand, outcome), outcome.sign, drawn * ways, total * sides


def bust_chance(ready: Position) -> Fraction:
    """The chance that the roll about to be drawn ends the turn with nothing."""
    cup, feet = zip(*[lot[:2] for lot in ready.lots], strict=True)
    return _bust_chance(ready.rules, cup, feet, ready.bus is Bus.RIDING, ready.lives)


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
    fatal = sum(ways for outcome, ways in thrown.items() if outcome.lives_left(lives) <= 0)
    return fatal, sum(thrown.values())
