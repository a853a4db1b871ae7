"""What a simulator's output can hold, once read."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from zdice.errors import InputError

LONGEST_TURN, LONGEST_GAME, HIGHEST_SCORE, MOST_NAMES = 10_000, 20_000, 100_000, 64

Rows = Iterator[tuple[int, list[str]]]  # each with its line's number


@dataclass(slots=True)
class Turn:
    """A turn with its rolls; or without them, a turn given by its total, or a row that changes the game."""

    line: int
    game: str | None = None
    player: str | None = None
    rolls: list[bytes] = field(default_factory=list)  # each is a `records.THROWN`
    lines: list[int] = field(default_factory=list)
    actions: list[str] = field(default_factory=list)  # after each roll, if logged: stop, roll, bus or bust
    score: int | None = None
    tallies: dict[int, tuple[int, int]] | None = None  # any running counts of brains and shotguns, by roll
    winner: str | None = None  # named after this turn
    change: str = ""  # `set`: the score is the player's total from now on; `turn`: it is now this player's turn


class RollLog(NamedTuple):
    turns: Iterator[Turn]


@dataclass
class Scores:
    """Turn scores, counted."""

    counts: Counter[int] = field(default_factory=Counter)
    busts: int | None = None
    open_from: int | None = None  # this score's count includes all higher ones
    slack: float = 0.0  # how far each count may be out, if it came from a rounded percentage
    first_line: dict[int, int] = field(default_factory=dict)  # of each score; and under -1, of a bust that scores
    scoring_busts: int = 0


class ScoreLog(NamedTuple):
    players: dict[str | None, Scores]


class Summary(NamedTuple):
    turns: int
    mean: float | None
    slack: float  # half of the mean's last digit
    busts: int | None


class Tournament(NamedTuple):
    names: list[str]
    wins: list[int]  # outright
    ties: int | None  # games shared, if that can be told
    games: int


class FinalScores(NamedTuple):
    games: Iterator[tuple[int, dict[str, int]]]  # each game's line, and its scores in seat order


Evidence = RollLog | ScoreLog | Summary | Tournament | FinalScores


class Notes:
    """How the input was read, and every line that was passed over."""

    def __init__(self) -> None:
        self.read_as = ""
        self.remarks: list[str] = []
        self.doubt = ""  # why the reading cannot be trusted to condemn an engine, and what would settle it
        self.players: list[str] = []  # in seat order, if the log lists them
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


def at_line(number: int, error: Exception | str) -> InputError:
    return InputError(f"line {number}: {'it has too few cells' if isinstance(error, IndexError) else error}")
