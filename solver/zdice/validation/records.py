"""What a simulator's output can hold, once read."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from zdice.errors import InputError, quoted
from zdice.rules.dice import BusFace, Face, read_bus_face, read_face, squeezed
from zdice.rules.notation import read_dice
from zdice.rules.ruleset import RuleSet
from zdice.rules.turn import Loss

LONGEST_TURN, LONGEST_GAME, HIGHEST_SCORE, MOST_NAMES = 10_000, 20_000, 100_000, 64

BLANK = frozenset(("", "-", "none", "null", "na", "n/a", "nan", "#n/a", "no", "false", "0", "\u2014", "\u2013"))


class Roll(NamedTuple):
    throw: tuple[tuple[int, Face], ...]  # sorted, as thrown
    bus: BusFace | None = None
    gave_up: Loss | None = None


@dataclass(slots=True)
class Turn:
    game: str | None = None
    player: str | None = None
    rolls: list[Roll] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    score: int | None = None
    actions: list[str] = field(default_factory=list)  # after each roll, if logged: stop, roll, bus or bust
    tallies: list[tuple[int, int, int]] | None = None  # any running counts: after which roll, brains, shotguns
    winner: str | None = None  # named after this turn


class RollLog(NamedTuple):
    turns: Iterator[Turn]


@dataclass
class Scores:
    """Turn scores, counted."""

    counts: Counter[int] = field(default_factory=Counter)
    busts: int | None = None
    open_from: int | None = None  # this score's count includes all higher ones
    slack: float = 0.0  # how far each count may be out, if it came from a rounded percentage
    first_line: dict[int, int] = field(default_factory=dict)
    scoring_busts: list[int] = field(default_factory=list)  # the first few lines


class ScoreLog(NamedTuple):
    players: dict[str | None, Scores]


class Summary(NamedTuple):
    turns: int
    mean: float | None
    slack: float  # half of the mean's last digit
    busts: int | None


class WinTable(NamedTuple):
    names: list[str]
    wins: list[int]  # outright
    ties: int | None  # games shared, if that can be told
    games: int


class FinalScores(NamedTuple):
    games: Iterator[tuple[int, dict[str, int]]]  # each game's line, and its scores in seat order


Evidence = RollLog | ScoreLog | Summary | WinTable | FinalScores


class Notes:
    """How the input was read, and every line that was passed over."""

    def __init__(self) -> None:
        self.read_as = ""
        self.remarks: list[str] = []
        self._skipped: dict[str, list[int]] = {}

    def skip(self, what: str, line: int) -> None:
        self._skipped.setdefault(what, [0, line])[0] += 1

    def all(self) -> list[str]:
        return self.remarks + [
            f"passed over {what} (line {first})"
            if count == 1
            else f"passed over {what}, {count:,} times from line {first}"
            for what, (count, first) in self._skipped.items()
        ]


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
        raise InputError(f"this roll has the bus die, and {rules.name} has no bus; give --rules, such as base-bus")
    if not throw and not bus_face:
        raise InputError("this roll has no dice")
    loss = None
    if squeezed(gave_up) in ("token", "braintoken"):
        loss = Loss()
    elif gave_up.strip().lower() not in BLANK:
        kind, double = read_die(rules, gave_up)
        loss = Loss(kind, double or rules.dice[kind].own_brain is Face.DOUBLE_BRAIN)
    return _one_of_each(tuple(sorted(throw)), bus_face, loss)


_one_of_each = lru_cache(maxsize=1 << 16)(Roll)  # so that equal rolls are told apart by identity, which is quicker
