"""What a simulator's output can hold, in whatever form it was written."""

from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from zdice.errors import InputError
from zdice.reading.logged_table import CHANGES
from zdice.rules.ruleset import HAND
from zdice.simulator.records import ACTIONS, BUST, NO_LOSS, NO_SCORE, NONE, STOP
from zdice.validation.report import Breach

CORRECTIONS = dict(enumerate(CHANGES, len(ACTIONS)))  # the further actions of a saved game, by their numbers


@dataclass(frozen=True)
class Dice:
    """A roll, or the part of one that a line tells of. The numbers are those of `simulator.records`."""

    kinds: tuple[int, ...] = ()
    faces: tuple[int, ...] = ()
    side: int = NONE  # of the bus die
    loss: tuple[int, int] = (NO_LOSS, 0)  # to Run Over

    @cached_property
    def is_whole(self) -> bool:
        return HAND - (self.side != NONE) <= len(self.kinds) == len(self.faces) <= HAND

    @cached_property
    def record(self) -> bytes:
        """As a row of `THROWN`."""
        padding = [NONE] * (HAND - len(self.kinds))
        return array("b", [*self.kinds, *padding, *self.faces, *padding, self.side, *self.loss]).tobytes()

    def plus(self, more: "Dice") -> "Dice":
        kinds, faces = self.kinds + more.kinds, self.faces + more.faces
        return Dice(kinds, faces, max(self.side, more.side), max(self.loss, more.loss))


NO_DICE = Dice()


@dataclass(slots=True)
class Turn:
    """A turn that is given by its score, or a correction to a saved game, has a line and an action but no rolls."""

    game: int  # 0 until the log tells of a game
    player: str
    lines: list[int]
    rolls: list[Dice]
    actions: list[int]  # as the log gives them, after each roll
    score: int = NO_SCORE
    total: int = NO_SCORE  # what the player has banked, after this turn
    is_bust: bool = False  # once it has been replayed

    @property
    def is_closed(self) -> bool:
        """Whether the log says that it has ended."""
        return self.actions[-1] in (STOP, BUST) or self.score != NO_SCORE or not self.rolls

    @property
    def is_correction(self) -> bool:
        return self.actions[0] in CORRECTIONS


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


def tournament(names: list[str], wins: list[int], ties: list[int], games: int | None) -> Tournament:
    """From a table in which a shared game is listed for each of those who shared it."""
    most = max(ties, default=0)
    if games is not None and games < sum(wins) + most:
        raise InputError(f"the wins and ties come to more than the {games:,} games played")
    if games is not None and games - sum(wins) > sum(ties) // 2 and ties:
        raise InputError(f"the wins and ties come to less than the {games:,} games played; is a row missing?")
    if len(wins) == 2 and len(set(ties)) > 1:
        raise InputError("with two players, both must have the same number of ties")
    shared = games - sum(wins) if games is not None else most if len(wins) == 2 or not most else None
    return Tournament(names, wins, shared, sum(wins) + (sum(ties) // 2 if shared is None else shared))


class FinalScores(NamedTuple):
    games: Iterator[tuple[int, dict[str, int]]]  # each with its line, and its scores in seat order


Evidence = Iterator[Turn] | dict[str, Scores] | Tournament | FinalScores
