"""A roll from the cells of a log."""

from functools import lru_cache

from zdice.errors import InputError, quoted
from zdice.reading.notation import read_dice
from zdice.rules.dice import Face, read_bus_face, read_face, squeezed
from zdice.rules.moves import Loss
from zdice.rules.play import Roll
from zdice.rules.ruleset import RuleSet

BLANK = frozenset(("", "-", "none", "null", "na", "n/a", "nan", "#n/a", "no", "false", "0", "\u2014", "\u2013"))


@lru_cache(maxsize=1 << 10)
def read_die(rules: RuleSet, word: str) -> tuple[int, bool]:
    """One die, and whether it was called a double."""
    word = word.strip().removeprefix("'")
    if squeezed(word) in rules.words:
        return rules.kind(word), False
    dice = read_dice(rules, word.lower().removesuffix("die"))
    if dice.total() != 1:
        raise InputError(f"{quoted(word)} is not one die")
    return next(iter(dice))


def read_roll(rules: RuleSet, dice: list[tuple[str, str]], bus: str = "", gave_up: str = "") -> Roll:
    throw = []
    for die, face in dice:
        if (die.strip().lower() in BLANK) != (face.strip().lower() in BLANK):
            raise InputError(f"the die {quoted(die)} and the face {quoted(face)} do not make a pair")
        if squeezed(die) == "bus" and "bus" not in rules.words:
            bus = face
        elif die.strip().lower() not in BLANK:
            throw.append((read_die(rules, die)[0], read_face(face)))
    bus_face = None if bus.strip().lower() in BLANK else read_bus_face(bus)
    if bus_face and not rules.bus:
        raise InputError(f"this roll has the bus die, and {rules.label} has no bus; give --rules, such as base-bus")
    if not throw and not bus_face:
        raise InputError("this roll has no dice")
    return Roll(tuple(sorted(throw)), bus_face, read_loss(rules, gave_up))


def read_loss(rules: RuleSet, gave_up: str) -> Loss | None:
    """The brain given up to Run Over, if the cell names one."""
    if gave_up.strip().lower() in BLANK:
        return None
    if squeezed(gave_up) in ("token", "braintoken"):
        return Loss()
    kind, double = read_die(rules, gave_up)
    return Loss(kind, double or rules.dice[kind].own_brain is Face.DOUBLE_BRAIN)
