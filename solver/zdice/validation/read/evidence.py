"""What a simulator's output can hold, and the state of reading it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from zdice.errors import InputError
from zdice.rules.ruleset import RuleSet
from zdice.validation.report import Breach

HEAD = 200  # lines or records looked at to tell the form
MOST_NAMES = 64

T = TypeVar("T")
Numbered = Iterator[tuple[int, T]]  # each with the number of its line


class Aside(InputError):
    """A line that is no data. It is passed over, and noted as what the message calls it, unless that is blank."""


class CutOff(InputError):
    """A line that cannot be read, which is forgiven if no data follow it."""


@dataclass
class Scores:
    """One player's turn scores: counted, or else only summed up."""

    turns: int = 0
    mean: float | None = None
    rounding: float = 0.0  # half of the mean's last digit
    busts: int | None = None
    counts: Counter[int] = field(default_factory=Counter)
    open_from: int | None = None  # this score's count includes all higher ones
    slack: float = 0.0  # how far each count may be out, if it came from a rounded percentage
    first_line: dict[int, int] = field(default_factory=dict)  # of each score
    scoring_busts: Breach = field(default_factory=lambda: Breach("a bust that scores"))

    def add(self, line: int, score: int, times: int = 1) -> None:
        self.turns += times
        self.counts[score] += times
        self.first_line.setdefault(score, line)


class Tournament(NamedTuple):
    names: list[str]
    wins: list[int]  # outright
    ties: int | None  # games shared, if that can be told
    games: int


class FinalScores(NamedTuple):
    games: Numbered[dict[str, int]]  # in seat order


@dataclass
class Reading:
    """What the user said of the input (--format, --column and --turns), and then what was made of it."""

    rules: RuleSet
    rules_are_given: bool = True  # if not, a game's log may name its own
    form: str | None = None
    mapping: Mapping[str, str] = field(default_factory=dict)
    turns: int | None = None
    by_player: bool = False  # each player's scores are to be kept apart
    read_as: str = ""
    notes: list[str] = field(default_factory=list)
    doubt: str = ""  # why the reading cannot be trusted to condemn an engine, and what would settle it
    cut_off: InputError | None = None  # what is wrong with the last line
    seats: list[str] = field(default_factory=list)  # the players in order, if a roll log lists them
    skipped: dict[str, list[int]] = field(default_factory=dict)  # each kind of line: how many, and the first

    def skip(self, what: str, line: int) -> None:
        self.skipped.setdefault(what, [0, line])[0] += 1

    def each(self, lines: Iterable[tuple[int, Any]], read: Callable[[Any], T]) -> Numbered[T]:
        """`read` each line or row. One that cannot be read stops the run, unless it is an `Aside` or `CutOff`."""
        cut_off = None
        for number, line in lines:
            try:
                value = read(line)
            except Aside as aside:
                if str(aside):
                    self.skip(str(aside), number)
            except InputError as error:
                if cut_off or not isinstance(error, CutOff):
                    raise cut_off or at_line(number, error) from None
                cut_off, note = at_line(number, error), f"the last line, {number}, is cut off, and is left out"
            else:
                if cut_off and str(line).strip(' \t",;-=*_~'):
                    raise cut_off
                yield number, value
        if cut_off:
            self.cut_off = cut_off
            self.notes.append(note)


def peek(lines: Numbered[Any], read: Callable[[Any], Any] | None = None) -> tuple[list[Any], Numbered[Any]]:
    """Those of the first lines that can be `read`, and all the lines again."""
    head, found = list(islice(lines, HEAD)), []
    for _, line in head:
        with suppress(InputError):
            found.append(read(line) if read else line)
    return found, chain(head, lines)


def at_line(number: int, error: Exception | str) -> InputError:
    return InputError(f"line {number}: {error}")
