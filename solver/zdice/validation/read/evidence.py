"""What a simulator's output can hold, and how it was read."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from zdice.errors import InputError
from zdice.rules.ruleset import RuleSet
from zdice.simulator.records import NONE, Records
from zdice.validation.report import Breach

HIGHEST_SCORE, MOST_NAMES = 100_000, 64

Lines = Iterator[tuple[int, str]]  # each with its number
Rows = Iterator[tuple[int, list[str]]]


class RollLog(NamedTuple):
    batches: Iterator[tuple[Records, bool]]  # rows of `replay.LOGGED`, and whether they end the log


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
    scoring_busts: Breach = field(default_factory=Breach)

    def add(self, line: int, score: int, times: int) -> None:
        self.turns += times
        self.counts[score] += times
        self.first_line.setdefault(score, line)


class Tournament(NamedTuple):
    names: list[str]
    wins: list[int]  # outright
    ties: int | None  # games shared, if that can be told
    games: int


class FinalScores(NamedTuple):
    games: Iterator[tuple[int, dict[str, int]]]  # each game's line, and its scores in seat order


Evidence = RollLog | dict[str, Scores] | Tournament | FinalScores


@dataclass
class Reading:
    """What the user said of the input (--format, --column and --turns), and then what was made of it."""

    rules: RuleSet
    form: str | None = None
    mapping: Mapping[str, str] = field(default_factory=dict)
    turns: int | None = None
    by_player: bool = False  # each player's scores are to be kept apart
    read_as: str = ""
    notes: list[str] = field(default_factory=list)
    doubt: str = ""  # why the reading cannot be trusted to condemn an engine, and what would settle it
    broken: tuple[int, InputError] | None = None  # a roll log's last line, if it cannot be read, and why
    players: dict[str, int] = field(default_factory=dict)  # a roll log's names, numbered as they come
    seats: list[int] = field(default_factory=list)  # those numbers in seat order, if the log lists the players
    skipped: dict[str, list[int]] = field(default_factory=dict)  # each kind of line: how many, and the first

    def skip(self, what: str, line: int) -> None:
        self.skipped.setdefault(what, [0, line])[0] += 1

    def number_of(self, player: str) -> int:
        return self.players.setdefault(player, len(self.players)) if player else NONE


def at_line(number: int, error: Exception | str) -> InputError:
    return InputError(f"line {number}: {'it has too few cells' if isinstance(error, IndexError) else error}")
