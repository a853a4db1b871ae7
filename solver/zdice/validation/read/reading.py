"""The state of reading a simulator's output, and the ways in which a line may fail to be data."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, TypeVar

from zdice.errors import InputError
from zdice.reading.lines import LONGEST_LINE
from zdice.rules.ruleset import RuleSet

HEAD = 200  # lines or records looked at to tell the form
MOST_NAMES = 64
KEPT = 1 << 15  # different rolls whose meaning is worked out only once

T = TypeVar("T")
Numbered = Iterator[tuple[int, T]]  # each with the number of its line


class Aside(InputError):
    """A line that is no data. It is passed over, and noted as what the message calls it, unless that is blank."""


class CutOff(InputError):
    """A line that cannot be read, which is forgiven if no data follow it."""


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
    is_printed: bool = False  # it is a roll log in words, not in columns
    is_numbered: bool = True  # every roll has its number, counted afresh in each turn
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


def peek(rows: Numbered[T]) -> tuple[list[T], Numbered[T]]:
    """The first few, and all of them again."""
    head = list(islice(rows, HEAD))
    return [row for _, row in head], chain(head, rows)


def short_lines(lines: Iterable[str]) -> Numbered[str]:
    """Lines that are matched against patterns must not be long."""
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise at_line(number, f"longer than the limit of {LONGEST_LINE:,} characters")
        yield number, line


def way_forward(missing: Exception | str) -> str:
    """The one refusal of text that cannot be read surely."""
    return f"{missing}. A few lines of logging give a log that is sure: run zdice validate --snippet python"


def at_line(number: int, error: Exception | str) -> InputError:
    return InputError(f"line {number}: {error}")
