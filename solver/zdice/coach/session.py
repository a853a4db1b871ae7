"""A game in progress: the rolls so far, where they leave the table, and the log that records them."""

import csv
import os
from collections.abc import Iterator
from dataclasses import dataclass

from zdice.errors import InputError, quoted
from zdice.reading import spreadsheet
from zdice.reading.lines import read_lines
from zdice.reading.logged_rolls import read_roll
from zdice.rules import moves
from zdice.rules.play import Roll, action_of, play
from zdice.rules.position import Action, Position, start
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, after_turn
from zdice.simulator.logs import ROLL_COLUMNS
from zdice.storage.output import cell, writing

COLUMNS = ("game", "player", *ROLL_COLUMNS, "players", "rules")
MOST_ROLLS = 20_000

Move = Roll | moves.Loss | Action  # the only action that needs saying is a stop


@dataclass(frozen=True)
class Moment:
    standing: Standing
    position: Position
    run_over: bool = False  # a brain is yet to be given up
    ended: tuple[Position, str] | None = None  # if a turn has just ended: its last position, and stop, sign or bust

    def then(self, move: Move) -> "Moment":
        """Raises InputError if the move cannot be made."""
        if self.standing.winners:
            raise InputError("the game is over")
        if self.run_over or isinstance(move, moves.Loss):
            choices = moves.run_over(self.position) if self.run_over else {}
            if not isinstance(move, moves.Loss) or move not in choices:
                names = " or ".join(loss.name(self.position.rules) for loss in choices if loss)
                raise InputError(
                    f"first say which brain is given up: {names}" if names else "there is no brain to give up now"
                )
            return Moment(self.standing, choices[move])
        action, roll = (move, None) if isinstance(move, Action) else (action_of(move), move)
        played = play(self.position, action, roll)
        if played.ended:
            return self._end(played.position, played.ended)
        return Moment(self.standing, played.position, run_over=bool(played.choices))

    def _end(self, position: Position, how: str) -> "Moment":
        standing = after_turn(position.rules, self.standing, position.brains * (how != "bust"))
        return Moment(standing, start(position.rules), ended=(position, how))


class Session:
    def __init__(self, rules: RuleSet, players: list[str]) -> None:
        self.rules, self.players = rules, players
        self.moves: list[Move] = []
        self.moments = [Moment(Standing((0,) * len(players)), start(rules))]

    @property
    def now(self) -> Moment:
        return self.moments[-1]

    def play(self, move: Move) -> None:
        self.moments.append(self.now.then(move))
        self.moves.append(move)

    def undo(self) -> None:
        if not self.moves:
            raise InputError("there is nothing to undo")
        del self.moves[-1], self.moments[-1]

    def steps(self) -> Iterator[tuple[Moment, Move, Moment]]:
        return zip(self.moments, self.moves, self.moments[1:], strict=False)

    def save(self, path: str) -> None:
        """A roll log, with the players and the rules' fingerprint on its first row."""
        rows: list[dict[str, object]] = []
        turns = rolls = 0
        for before, move, after in self.steps():
            if isinstance(move, Roll):
                turns, rolls = (turns + 1, 1) if before.position.is_start else (turns, rolls + 1)
                if rolls > 1:
                    rows[-1]["action"] = action_of(move)
                rows.append(
                    {
                        "game": 1,
                        "player": cell(self.players[before.standing.seat]),
                        "turn": turns,
                        "roll": rolls,
                        "bus": move.bus and str(move.bus),
                    }
                )
                for place, (kind, face) in enumerate(move.throw, 1):
                    rows[-1] |= {f"die{place}": cell(self.rules.dice[kind].name), f"face{place}": face}
            elif isinstance(move, moves.Loss):
                rows[-1]["gave_up"] = cell(move.name(self.rules))
            if after.ended:
                position, how = after.ended
                rows[-1] |= {"action": "bust" if how == "bust" else "stop", "score": position.brains * (how != "bust")}
        if rows:
            rows[0] |= {
                "players": cell(",".join(self.players)),
                "rules": f"rules {self.rules.game_fingerprint} ({self.rules.name})",
            }
        with writing(path) as file:
            writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)


def resume(rules: RuleSet, players: list[str] | None, path: str | os.PathLike[str]) -> Session | None:
    """The game in a log that the coach wrote; None if it has no rolls yet."""
    lines = [line for line, _ in zip(read_lines(path), range(MOST_ROLLS + 1), strict=False)]
    wanted = {spreadsheet.heading(column): column for column in COLUMNS}
    table = list(spreadsheet.rows(lines, spreadsheet.delimiter_of(lines)))
    top = next(
        (at for at, (_, cells) in enumerate(table) if wanted.keys() <= set(map(spreadsheet.heading, cells))), None
    )
    if table and (top is None or len(lines) > MOST_ROLLS):
        raise InputError(f"{path} is not a game that the coach saved; choose another --log")
    header = [wanted.get(spreadsheet.heading(name), "") for name in table[top or 0][1]] if table else []
    rows = [
        (number, dict.fromkeys(COLUMNS, "") | dict(zip(header, cells, strict=False)))
        for number, cells in table[(top or 0) + 1 :]
    ]
    if not rows:
        return None
    first = rows[0][1]
    names = [name.strip() for name in first["players"].removeprefix("'").split(",")]
    if rules.game_fingerprint not in first["rules"].lower():
        raise InputError(
            f"{path} was played with other rules, {quoted(first['rules'], 70)}; give the same --rules and --set"
        )
    if players not in (None, names) or len(names) < 2:
        raise InputError(f"{path} is a game between {', '.join(names)}; leave out --players, or choose another --log")
    session = Session(rules, names)
    for number, row in rows:
        try:
            dice = [(row[f"die{n}"], row[f"face{n}"]) for n in "123"]
            roll = read_roll(rules, dice, row["bus"], row["gave_up"])
            if (spreadsheet.whole_number(row["roll"], "roll") == 1) != session.now.position.is_start:
                raise InputError("this roll does not follow from the one before")
            session.play(roll._replace(gave_up=None))
            if roll.gave_up and session.now.run_over:
                session.play(roll.gave_up)
            if row["action"].lower() == "stop" and not session.now.ended:
                session.play(Action.STOP)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    return session
