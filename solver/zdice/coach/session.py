"""A game in progress: what has been entered so far, and where that leaves the players."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from zdice.errors import InputError
from zdice.phrases import harmless, listed, plural
from zdice.reading.logged_table import Change
from zdice.rules.moves import Loss
from zdice.rules.play import Played, Roll, action_of, play
from zdice.rules.position import Action, Position, start
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, after_turn, check_players
from zdice.rules.table import Table

HIGHEST_SCORE, LONGEST_NAME = 9999, 40


@dataclass(frozen=True)
class Total:
    """A whole turn, known only by how it ended."""

    brains: int
    bust: bool = False


@dataclass(frozen=True)
class Correction:
    """The table after a change to its players, its scores or whose turn it is; and that change as a log tells it."""

    table: Table
    changes: tuple[Change, ...]


Entry = Roll | Loss | Action | Total | Correction  # the only action that needs saying is a stop


@dataclass(frozen=True)
class Moment:
    table: Table
    position: Position
    played: Played | None = None  # what the last move came to, even if it ended the turn before this one

    @property
    def standing(self) -> Standing:
        return self.table.standing

    @property
    def choices(self) -> dict[str, Position]:
        """When Run Over, the brains of which one is yet to be given up."""
        return self.played.choices if self.played else {}

    def then(self, entry: Entry) -> "Moment":
        """Raises InputError if the entry cannot come next."""
        if self.standing.winners:
            raise InputError("the game is over")
        if isinstance(entry, Correction):
            return self._corrected(entry.table)
        if self.choices or isinstance(entry, Loss):
            return self._given_up(entry)
        if isinstance(entry, Total):
            if not self.position.is_start:
                raise InputError("this turn's dice are being followed, so it ends with a roll or with stop")
            return self._banked(_in_range(entry.brains))
        if isinstance(entry, Action):
            played = play(self.position, entry)
        else:
            played = play(self.position, action_of(entry), entry)
        return self._banked(played.score, played) if played.ended else Moment(self.table, played.position, played)

    def _banked(self, brains: int, played: Played | None = None) -> "Moment":
        rules = self.position.rules
        return Moment(self.table._replace(standing=after_turn(rules, self.standing, brains)), start(rules), played)

    def _given_up(self, entry: Entry) -> "Moment":
        if not self.choices:
            raise InputError("there is no brain to give up now")
        if not isinstance(entry, Loss) or entry.name(self.position.rules) not in self.choices:
            raise InputError(f"first say which brain is given up: {listed(self.choices, 'or')}")
        return Moment(self.table, self.choices[entry.name(self.position.rules)])

    def _corrected(self, table: Table) -> "Moment":
        """Passing the turn to another player drops the one that is under way."""
        for score in table.standing.scores:
            _in_range(score)
        if table.on_turn == self.table.on_turn and not table.standing.winners:
            return replace(self, table=table)
        return Moment(table, start(self.position.rules))


def _in_range(score: int) -> int:
    if not 0 <= score <= HIGHEST_SCORE:
        raise InputError(f"a score must be from 0 to {HIGHEST_SCORE:,}")
    return score


class Step(NamedTuple):
    before: Moment
    entry: Entry
    after: Moment

    @property
    def player(self) -> str:
        return self.before.table.on_turn

    @property
    def begins_turn(self) -> bool:
        return isinstance(self.entry, Roll | Total) and self.before.position.is_start

    @property
    def banked(self) -> int | None:
        """What the turn scored, if this step ended it."""
        if isinstance(self.entry, Total):
            return self.entry.brains
        played = self.after.played if isinstance(self.entry, Roll | Action) else None
        return played.score if played and played.ended else None

    @property
    def is_bust(self) -> bool:
        if isinstance(self.entry, Total):
            return self.entry.bust
        return isinstance(self.entry, Roll) and self.after.played is not None and self.after.played.ended == "bust"


class Session:
    def __init__(self, rules: RuleSet, players: Sequence[str]) -> None:
        if len(players) != 1:  # the app lets someone play alone
            check_players(len(players))
        self.rules, self.first = rules, Moment(Table(tuple(players), Standing((0,) * len(players))), start(rules))
        self.steps: list[Step] = []
        self._undone: list[Step] = []

    @property
    def now(self) -> Moment:
        return self.steps[-1].after if self.steps else self.first

    @property
    def players(self) -> list[str]:
        """Those who are in the game now, by seat."""
        return [*self.now.table.players]

    @property
    def scores(self) -> dict[str, int]:
        """Of the players, and then of those who have left."""
        last = {name: score for step in self.steps for name, score in step.before.table.scores.items()}
        return self.now.table.scores | {name: score for name, score in last.items() if name not in self.players}

    def objective(self, wanted: str) -> str:
        """A player alone has nobody to beat."""
        return wanted if len(self.players) > 1 else "brains"

    def enter(self, entry: Entry) -> Step:
        self.steps.append(Step(self.now, entry, self.now.then(entry)))
        self._undone.clear()
        return self.steps[-1]

    def undo(self) -> Step:
        if not self.steps:
            raise InputError("there is nothing to undo")
        self._undone.append(self.steps.pop())
        return self._undone[-1]

    def redo(self) -> Step:
        if not self._undone:
            raise InputError("there is nothing to redo")
        self.steps.append(self._undone.pop())
        return self.steps[-1]

    def numbered(self) -> Iterator[tuple[int, Step]]:
        """Each step, and which of its player's turns it is part of."""
        turns = Counter[str]()
        for step in self.steps:
            if step.begins_turn:
                turns[step.player] += 1
            yield turns[step.player], step

    def expects_dice(self) -> bool:
        """Whether the player on turn seems likely to type rolls, and not just a total."""
        latest = {step.player: type(step.entry) for step in self.steps if step.begins_turn}
        if self.now.table.on_turn in latest:
            return latest[self.now.table.on_turn] is Roll
        return set(latest.values()) != {Roll, Total}  # once one player rolls and another gives totals, so will the rest


def read_players(text: str) -> list[str]:
    """`Ann,Bo`, or just how many: `4`."""
    if text.strip().isdecimal():
        check_players(int(text))
        return [f"Player {seat}" for seat in range(1, int(text) + 1)]
    names = [name.strip() for name in text.split(",")]
    if len(names) == 1:
        raise InputError("give the number of players, or all their names with commas between them")
    if len(set(names)) < len(names) or not all(0 < len(name) <= LONGEST_NAME for name in names):
        raise InputError(f"each player needs a name of their own, of 1 to {plural(LONGEST_NAME, 'character')}")
    return list(map(harmless, names))
