"""Writing what was played, in the forms that `validate` reads. See docs/validate.md."""

import csv
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO

from zdice.rules.moves import Loss
from zdice.rules.ruleset import RuleSet
from zdice.simulator import records
from zdice.simulator.games import PlayedGame
from zdice.simulator.turns import Turns
from zdice.storage.output import cell

ROLL_COLUMNS = ("turn", "roll", "die1", "face1", "die2", "face2", "die3", "face3", "bus", "gave_up", "action", "score")
TURN_COLUMNS = ("turn", "score", "bust")

Row = Sequence[object]


def row_writer(file: IO[str], columns: Sequence[str], as_json: bool) -> Callable[[Iterable[Row]], None]:
    """Write the header, if the form has one, and return a function that writes rows."""
    if as_json:
        return lambda rows: file.writelines(json.dumps(dict(zip(columns, row, strict=True))) + "\n" for row in rows)
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(cell, columns))
    return writer.writerows


class Log:
    """Turns as rows, one for each roll or else for each turn. The faults of logging are planted here."""

    def __init__(self, rules: RuleSet, rolls: bool = True, faults: frozenset[str] = frozenset()) -> None:
        self.rules, self.rolls, self.faults = rules, rolls, faults
        self.columns = ROLL_COLUMNS if rolls else TURN_COLUMNS
        self._written, self._totals = 0, Counter[int]()
        # Each list ends with None, for `records.NONE` to pick.
        self._dice = [*(cell(die.name) for die in rules.dice), None]
        self._faces = [*map(str, records.FACES), None]
        self._sides = [*map(str, records.bus_sides(rules)), None]

    def game_rows(self, number: int, game: PlayedGame) -> Iterator[Row]:
        """With the game and the player before the `columns`."""
        self._totals.clear()
        for player, turn in game.turns:
            yield from ((number, player + 1, *row) for row in self.rows(turn, player))

    def rows(self, turns: Turns, player: int = 0) -> Iterator[Row]:
        first, scores = self._written + 1, turns.scores.tolist()
        self._written += len(scores)
        if "running-total" in self.faults:
            scores = (self._totals[player] + turns.scores.cumsum()).tolist()
            self._totals[player] = scores[-1]
        keep_busts = "busts-unlogged" not in self.faults
        if self.rolls:
            return self._roll_rows(turns.rolls[(turns.rolls["action"] != records.BUST) | keep_busts], first, scores)
        each = enumerate(zip(scores, turns.busts.tolist(), strict=True), first)
        return ((number, score, int(bust)) for number, (score, bust) in each if keep_busts or not bust)

    def _roll_rows(self, rolls: records.Records, first: int, scores: list[int]) -> Iterator[Row]:
        dice, faces = self._dice, self._faces
        columns = [rolls[field].tolist() for field in rolls.dtype.names]
        for turn, roll, (d1, d2, d3), (f1, f2, f3), side, loss, kind, action in zip(*columns, strict=True):
            thrown = dice[d1], faces[f1], dice[d2], faces[f2], dice[d3], faces[f3], self._sides[side]
            gave_up = None if loss == records.NO_LOSS else self._loss(loss, kind)
            score = scores[turn] if action in (records.STOP, records.BUST) else None
            yield first + turn, roll, *thrown, gave_up, records.ACTIONS[action], score

    def _loss(self, loss: int, kind: int) -> str:
        return cell((Loss() if loss == records.TOKEN else Loss(kind, loss == records.DOUBLE)).name(self.rules))
