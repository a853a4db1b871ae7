"""A rule set, and the conditions under which it makes a playable, solvable turn."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from zdice.errors import InputError, unknown
from zdice.rules.dice import ITEMS, SHOTGUNS, BusFace, Die, Face, Sign, squeezed

HAND = 3  # dice in a roll, the bus die included

# The first of each is the default.
OPTIONS = {
    "refill": ("below-three", "when-short", "leftovers-first", "never"),
    "leave_bus": ("any-time", "only-chasing"),
    "ending": ("finish-round", "last-turn", "instant"),
    "tiebreak": ("until-decided", "one-round", "shared"),
}
READINGS = ("below-three", "when-short")  # of the refill: as printed, and as most programs have it
MOST_KINDS, MOST_DICE, MOST_SIDES, MOST_SHOTGUNS, HIGHEST_TARGET = 8, 40, 20, 6, 50


@dataclass(frozen=True, eq=False, repr=False)
class RuleSet:
    """Everything that a rule-set file says. Get one from `load_rules`."""

    name: str
    title: str
    dice: tuple[Die, ...]
    bus: tuple[tuple[BusFace, int], ...]
    shotguns: int
    refill: str
    leave_bus: str
    target: int
    ending: str
    tiebreak: str
    changes: tuple[str, ...] = ()  # the settings, as `key=value`, that make it differ from the set of its name
    refill_is_given: bool = False  # by its own file or a setting, and not just by default

    def __repr__(self) -> str:
        return f"<rule set {self.label}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RuleSet) and self._content == other._content

    def __hash__(self) -> int:
        return hash(self._content)

    @cached_property
    def _content(self) -> str:
        return repr((self.label, self.title, self.dice, self.game_fingerprint))

    @property
    def label(self) -> str:
        """What answers and files call it: `base`, or `base with shotguns=4, target=10`."""
        return self.called(self.name)

    def called(self, name: str) -> str:
        return f"{name} with {', '.join(self.changes)}" if self.changes else name

    @cached_property
    def fingerprint(self) -> str:
        """A digest of all that affects a turn, and of nothing else."""
        dice = [(d.number, [(str(f), n) for f, n in d.faces], d.hero, d.present, d.drink) for d in self.dice]
        bus = [(str(face), sides) for face, sides in self.bus]
        return digest((dice, bus, self.shotguns, self.refill, bool(bus) and self.leave_bus))

    @cached_property
    def game_fingerprint(self) -> str:
        """A digest of all that affects a game. Saved games hold it, so it must never change for the same rules."""
        return digest((self.fingerprint, self.target, self.ending, self.tiebreak))

    @cached_property
    def words(self) -> dict[str, int]:
        """Each name that a die goes by, squeezed, and its place in `dice`."""
        aliases = {squeezed(word): kind for kind, die in enumerate(self.dice) for word in die.aliases}
        return aliases | {squeezed(die.name): kind for kind, die in enumerate(self.dice)}

    @cached_property
    def item_die(self) -> int | None:
        """Which die carries the helmet and the drink."""
        return next((kind for kind, die in enumerate(self.dice) if die.has(*ITEMS)), None)

    @cached_property
    def items(self) -> tuple[Face, ...]:
        return tuple(item for item in ITEMS if any(die.has(item) for die in self.dice))

    @cached_property
    def rescues(self) -> bool:
        return sum(die.hero for die in self.dice) > 1

    def kind(self, word: str) -> int:
        """The place in `dice` of the die called `word`."""
        if (kind := self.words.get(squeezed(word))) is None:
            raise unknown("die", word, [die.name for die in self.dice])
        return kind

    def has_sign(self, sign: Sign) -> bool:
        return any(face.sign is sign for face, _ in self.bus)

    def deadly(self, item: Face | None) -> int:
        """How many shotguns end the turn."""
        return self.shotguns + (item is Face.HELMET)


def write_dice(rules: RuleSet, counts: Iterable[int]) -> str:
    """`2 green, 1 red, hunk`, or `none`."""
    words = [die.name if die.hero else f"{n} {die.name}" for die, n in zip(rules.dice, counts, strict=True) if n]
    return ", ".join(words) or "none"


def digest(content: object) -> str:
    return hashlib.sha256(repr(content).encode()).hexdigest()[:20]


def check(rules: RuleSet) -> None:
    """Refuse a rule set whose turn cannot be played out."""
    total = sum(die.number for die in rules.dice)
    if len(rules.dice) > MOST_KINDS or total > MOST_DICE:
        raise InputError(f"too many dice: the limit is {MOST_DICE} dice of {MOST_KINDS} kinds")
    if total < HAND:
        raise InputError(f"the cup holds {total} dice, and the first roll needs {HAND}")
    for die in rules.dice:
        if die.hero and die.number > 1:
            raise InputError(f"there can be only one {die.name}, as it is a hero")
    if sum(die.number for die in rules.dice if die.has(*ITEMS)) > 1:
        raise InputError("only one die in the cup may carry the helmet or the drink")
    endless = "a turn could go on for ever without risk"
    if sum(die.number for die in rules.dice if [face for face, _ in die.faces] == [Face.FEET]) >= HAND:
        raise InputError(f"{endless}: three dice show nothing but feet")
    if rules.bus and all(face.sign is Sign.YIELD for face, _ in rules.bus):
        raise InputError(f"{endless}: every face of the bus is Yield")
    if rules.refill == "never":
        return
    for item in (None, *rules.items):
        lives = rules.deadly(item)
        risky = sorted(
            min(SHOTGUNS[face] for face, _ in die.faces if face in SHOTGUNS)
            for kind, die in enumerate(rules.dice)
            if die.has(*SHOTGUNS) and not (item and kind == rules.item_die)
            for _ in range(die.number)
        )
        aside = max(n for n in range(len(risky) + 1) if sum(risky[:n]) < lives) + bool(item)
        if total - aside < HAND:
            raise InputError(
                f"with {aside} of the {total} dice set aside, even a refill cannot supply a draw; "
                'add dice, or set refill = "never"'
            )
        if sum(risky) < lives:
            raise InputError(f"{endless}: the dice with a shotgun face can all be set aside by a living player")
