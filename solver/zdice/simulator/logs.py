"""Writing what was played, in the forms that `validate` reads. See docs/validate.md."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO

from zdice.rules.moves import Loss
from zdice.rules.ruleset import RuleSet
from zdice.simulator import kernel
from zdice.simulator.turns import FACES, Turns, bus_sides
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


def turn_rows(turns: Turns, before: int) -> Iterator[Row]:
    """`before` turns have been written already."""
    return zip(
        range(before + 1, before + len(turns.scores) + 1),
        turns.scores.tolist(),
        turns.busts.astype(int).tolist(),
        strict=True,
    )


def roll_rows(rules: RuleSet, turns: Turns, before: int) -> Iterator[Row]:
    dice, faces = [*(cell(die.name) for die in rules.dice), None], [*map(str, FACES), None]
    sides, scores = [*map(str, bus_sides(rules)), None], turns.scores.tolist()
    for turn, roll, die1, face1, die2, face2, die3, face3, side, lost, action in turns.rolls.tolist():
        gave_up = None
        if lost >= 0:
            pile, kind = divmod(lost, 16)
            gave_up = cell((Loss() if pile == kernel.OTHER else Loss(kind, pile == kernel.DOUBLES)).name(rules))
        thrown = dice[die1], faces[face1], dice[die2], faces[face2], dice[die3], faces[face3], sides[side], gave_up
        score = scores[turn] if action in (kernel.STOP, kernel.BUST) else None
        yield before + turn + 1, roll, *thrown, ("stop", "roll", "bus", "bust")[action], score
