"""From what a player says is on the table to a position, refusing what cannot be."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import Any, NamedTuple

from zdice.checked import checked
from zdice.errors import InputError, Misfit, quoted, unknown
from zdice.phrases import plural
from zdice.reading.notation import Named, read_dice
from zdice.reading.rule_files import BUILT_IN, load_rules
from zdice.reading.typed_rolls import read_typed_parts
from zdice.rules.dice import BRAINS, FACE_WORDS, ITEMS, SHOTGUNS, Face, Sign, squeezed
from zdice.rules.moves import hand_size
from zdice.rules.position import Bus, Lot, Position, start
from zdice.rules.ruleset import HAND, RuleSet, write_dice

Said = Named | int | None  # the dice by name, a bare count, or nothing
Dice = str | Iterable[str] | Mapping[str, int]  # "GGY", ["green", "green", "yellow"] or {"green": 2, "yellow": 1}


class Description(NamedTuple):
    """What was said. It need not settle where every die is."""

    rules: RuleSet
    brains: Said
    shotguns: Said
    feet: Said
    discarded: Said
    cup: Said
    brain_tokens: int | None
    shotgun_tokens: int | None
    item: Face | None
    bus: Bus | None  # when Run Over, still riding: the brain is yet to be lost

    @property
    def places(self) -> tuple[Said, ...]:
        return self.brains, self.shotguns, self.feet, self.discarded, self.cup

    @property
    def is_bare(self) -> bool:
        return any(isinstance(said, int) for said in self.places)

    def named(self, said: Said, double: bool | None = None) -> list[int]:
        """How many dice of each kind were named, counting only doubles or only singles if asked."""
        dice = said if isinstance(said, dict) else Named()
        sides = (False, True) if double is None else (double,)
        return [sum(dice[kind, side] for side in sides) for kind in range(len(self.rules.dice))]

    @property
    def item_dice(self) -> list[int]:
        return [int(bool(self.item) and kind == self.rules.item_die) for kind in range(len(self.rules.dice))]

    @property
    def brains_named(self) -> int | None:
        """How many in all, unless only the cup tells of them."""
        if isinstance(self.brains, int) or (self.brains is None and self.cup is not None):
            return self.brains
        return sum(self.named(self.brains)) + sum(self.named(self.brains, True)) + (self.brain_tokens or 0)

    @property
    def shotgun_total(self) -> int:
        if isinstance(self.shotguns, int):
            return self.shotguns
        return sum(self.named(self.shotguns)) + sum(self.named(self.shotguns, True)) + (self.shotgun_tokens or 0)


@checked
def position(
    rules: RuleSet | str = "base",
    *,
    brains: Dice | int | None = None,
    shotguns: Dice | int | None = None,
    feet: Dice | int | None = None,
    discarded: Dice | int | None = None,
    cup: Dice | int | None = None,
    brain_tokens: int = 0,
    shotgun_tokens: int = 0,
    item: str | None = None,
    bus: str | None = None,
) -> Position:
    """The position with these dice on the table, each part as text, a list of names, or counts by name.

    The cup is whatever is left. Raises InputError if no turn can come to this.

    >>> import zdice
    >>> print(zdice.position("base", brains="GGY", shotguns=["red"], feet={"green": 1, "yellow": 1}))
    3 brains, 1 shotgun; feet: 1 green, 1 yellow; cup: 3 green, 2 yellow, 2 red
    """
    description = describe(
        load_rules(rules),
        brains=brains,
        shotguns=shotguns,
        feet=feet,
        discarded=discarded,
        cup=cup,
        brain_tokens=brain_tokens,
        shotgun_tokens=shotgun_tokens,
        item=item,
        bus=bus,
    )
    if description.is_bare:
        raise InputError("a position needs the dice's colours; for bare counts use survey()")
    return settle(description)


def describe(rules: RuleSet, words: str = "", called: str | None = None, **parts: Any) -> Description:
    """Read what is on the table, from a player's `words` and from the parts that `Description` lists.

    Errors speak of the rule set as it was `called`, and name a built-in set that the dice would fit.
    """

    def reading(rules: RuleSet) -> Description:
        typed: dict[str, Any] = read_typed_parts(rules, words)
        if twice := [part for part in typed if parts.get(part) is not None]:
            raise InputError(f"--{twice[0]} repeats what the words before it say; give it once")
        return _describe(rules, **parts | typed)

    try:
        return reading(replace(rules, name=called or rules.name))._replace(rules=rules)
    except Misfit as misfit:
        others = sorted(map(load_rules, BUILT_IN), key=partial(_distance, rules))
        fitting = next((other for other in others if _reads(reading, other)), None)
        raise InputError(f"{misfit}; those dice fit --rules {fitting.name}" if fitting else str(misfit)) from None


def _distance(rules: RuleSet, other: RuleSet) -> int:
    """How many kinds of dice, the bus included, are in one set and not the other."""
    return len({die.name for die in rules.dice} ^ {die.name for die in other.dice}) + (
        bool(rules.bus) != bool(other.bus)
    )


def _reads(reading: Callable[[RuleSet], Description], rules: RuleSet) -> bool:
    try:
        reading(rules)
    except InputError:
        return False
    return True


def _describe(
    rules: RuleSet,
    brains: Dice | int | None = None,
    shotguns: Dice | int | None = None,
    feet: Dice | int | None = None,
    discarded: Dice | int | None = None,
    cup: Dice | int | None = None,
    brain_tokens: int | None = None,
    shotgun_tokens: int | None = None,
    item: str | None = None,
    bus: str | None = None,
    run_over: bool = False,
) -> Description:
    """Read each part, and check all that can be checked without knowing every colour."""
    if not rules.bus and (bus or run_over or (discarded and discarded != "0") or shotgun_tokens):
        raise Misfit(f"{rules.label} has no bus, so no discards or shotgun tokens either")
    if run_over and not rules.has_sign(Sign.RUN_OVER):
        raise InputError(f"the bus of {rules.label} has no Run Over face")
    if bus and bus.lower() not in tuple(Bus):
        raise unknown("state of the bus", bus, Bus)
    held = FACE_WORDS.get(squeezed(item)) if item else None
    if item and held not in ITEMS:
        raise unknown("item", item, ITEMS)
    if held and held not in rules.items:
        raise Misfit(f"no die in {rules.label} gives the {held}")
    if min(brain_tokens or 0, shotgun_tokens or 0) < 0:
        raise InputError("a number of tokens cannot be negative")
    description = Description(
        rules,
        _read(rules, brains, "brains", (Face.BRAIN, Face.DOUBLE_BRAIN)),
        _read(rules, shotguns, "shotguns", (Face.SHOTGUN, Face.DOUBLE_SHOTGUN)),
        _read(rules, feet, "feet"),
        _read(rules, discarded, "discards"),
        _read(rules, cup, "cup"),
        brain_tokens,
        shotgun_tokens,
        held,
        (Bus.RIDING if run_over else Bus((bus or "available").lower())) if rules.bus else None,
    )
    _check(description, run_over)
    return description


def _as_text(given: object, where: str) -> str:
    if isinstance(given, str | Integral):
        return str(given)
    if isinstance(given, Mapping) and all(isinstance(n, Integral) and int(n) >= 0 for n in given.values()):
        return ", ".join(f"{number} {name}" for name, number in given.items())
    if isinstance(given, Iterable) and not isinstance(given, Mapping):
        names = list(given)
        if all(isinstance(name, str) for name in names):
            return ", ".join(names)
    raise InputError(f"give the {where} as text, a list of dice's names or counts by name, not {quoted(given)}")


def _read(rules: RuleSet, given: Dice | int | None, where: str, faces: tuple[Face, Face] | None = None) -> Said:
    if given is None:
        return None
    text = _as_text(given, where)
    if text.strip().removeprefix("-").isdecimal():
        if int(text) < 0:
            raise InputError(f"the number of {where} cannot be negative")
        return int(text)
    dice = Named()
    for (kind, double), number in read_dice(rules, text).items():
        die = rules.dice[kind]
        if faces and faces[0] in BRAINS:
            double, possible = double or die.own_brain is faces[1], not double or die.has(faces[1])
            possible &= die.has(*faces) or (die.drink and Face.DRINK in rules.items) or rules.has_sign(Sign.DEAD_END)
        elif faces:
            double = double or (die.has(faces[1]) and not die.has(faces[0]))
            possible = die.has(faces[double])
        else:
            possible = not double
        if not possible:
            how = " as a double" if double else ""
            raise InputError(f"a {die.name} die cannot be among the {where}{how}; check its faces")
        dice[kind, double] += number
    return dice


def _check(said: Description, run_over: bool) -> None:
    rules = said.rules
    places = [*map(said.named, said.places), said.item_dice]
    for die, *counts in zip(rules.dice, *places, strict=True):
        if sum(counts) > die.number:
            if die.number == 1:
                raise InputError(f"{die.name} is in two places; name that die once (as an item, only with --item)")
            raise Misfit(
                f"that makes {sum(counts)} {die.name} dice, and {rules.label} has {die.number} "
                "(brains from before a refill go in --brain-tokens)"
            )
    feet = said.feet if isinstance(said.feet, int) else sum(said.named(said.feet))
    if feet > hand_size(said.bus):
        rolled = "a roll has three dice" if feet > HAND else "a roll with the bus has two other dice"
        raise InputError(f"{feet} feet cannot be, as {rolled}; give only the feet from the last roll")
    if said.shotgun_total >= rules.deadly(said.item):
        hint = " (or give --item helmet)" if Face.HELMET in rules.items and not said.item else ""
        raise InputError(
            f"with {plural(said.shotgun_total, 'shotgun')} the turn is already bust; check the shotguns{hint}"
        )
    if said.bus is Bus.AVAILABLE and (said.discarded or said.shotgun_tokens):
        raise InputError("discards and shotgun tokens come only from the bus; add --bus riding or --bus gone")
    if said.shotgun_tokens and not any(face.shotguns for face, _ in rules.bus):
        raise InputError(f"the bus of {rules.label} gives no shotgun tokens; leave them out")
    if said.item is Face.DRINK and (run_over or not _may_have_yielded(rules, said.bus)):
        for die, number in zip(rules.dice, said.named(said.feet), strict=True):
            if die.drink and number:
                raise InputError(f"with the drink, {die.name} feet are brains; give them with --brains")


def _may_have_yielded(rules: RuleSet, bus: Bus | None) -> bool:
    return bus is Bus.RIDING and rules.has_sign(Sign.YIELD)


def drink_allows_feet(said: Description, kind: int) -> bool:
    return not (said.item is Face.DRINK and said.rules.dice[kind].drink) or _may_have_yielded(said.rules, said.bus)


def fewest_on_table(said: Description, lots: Sequence[Any]) -> Any:
    """How many dice the last roll must have left out of the cup. The lots' fields may be arrays."""
    rules = said.rules
    heroes = [(lot, held) for die, lot, held in zip(rules.dice, lots, said.item_dice, strict=True) if die.hero]
    rescuers = sum(lot.aside - held for lot, held in heroes)
    if _may_have_yielded(rules, said.bus):  # a hero's shotgun may now be feet
        rescuers = rescuers + sum(lot.feet for lot, _ in heroes)
    rescued = (rescuers > 0) * sum(lot.cup for lot, _ in heroes)
    if said.bus is Bus.GONE and rules.has_sign(Sign.RUN_OVER):
        return 1
    return hand_size(said.bus) - rescued


def settle(said: Description) -> Position:
    """The one position that a description with no bare counts names."""
    rules = said.rules
    feet, discarded = said.named(said.feet), said.named(said.discarded)
    aside = list(map(int.__add__, said.named(said.shotguns), said.item_dice))
    singles, doubles = said.named(said.brains, False), said.named(said.brains, True)
    left = [die.number - sum(n) for die, *n in zip(rules.dice, feet, discarded, aside, singles, doubles, strict=True)]
    cup = left if said.cup is None else said.named(said.cup)
    if said.brains is None:  # the cup stands in for the brain dice
        for kind, die in enumerate(rules.dice):
            if left[kind] > cup[kind] and all(map(die.has, BRAINS)):
                raise InputError(f"{die.name} may be worth one brain or two; give --brains, if only as a number")
            (singles if die.own_brain is Face.BRAIN else doubles)[kind] = left[kind] - cup[kind]
    elif cup != left:
        raise InputError(f"the dice named leave {write_dice(rules, left)} in the cup; correct --cup or leave it out")
    lots = tuple(map(Lot, cup, feet, singles, doubles, discarded, aside))
    found = Position(rules, lots, said.brain_tokens or 0, said.shotgun_total, said.item, said.bus)
    on_table, fewest = (
        sum(lot.feet + lot.singles + lot.doubles + lot.aside for lot in lots),
        fewest_on_table(said, lots),
    )
    if on_table < max(fewest, 1) and found != start(rules):
        raise InputError(
            f"that is only {plural(on_table, 'die', 'dice')}, and the last roll must have left {max(fewest, 1)} "
            "on the table; add the missing feet, brains or shotguns"
        )
    return found


def shotgun_worths(rules: RuleSet, kind: int) -> list[int]:
    return [SHOTGUNS[face] for face, _ in rules.dice[kind].faces if face in SHOTGUNS]
