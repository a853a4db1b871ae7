"""What a simulator's output can hold, once read."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from zdice.rules.play import Roll

LONGEST_TURN, LONGEST_GAME, HIGHEST_SCORE, MOST_NAMES = 10_000, 20_000, 100_000, 64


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
