"""A game as the rows of a log, and back. The app writes the same rows; docs/coach.md describes them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from zdice.coach.session import Correction, Session, Step, Total
from zdice.errors import InputError, quoted
from zdice.phrases import harmless
from zdice.reading.logged_rolls import BLANK, read_roll
from zdice.reading.logged_rules import played_with, rules_cell
from zdice.reading.logged_table import CHANGES, Change, changed, player_called, runs
from zdice.reading.spreadsheet import whole_number
from zdice.rules.moves import Loss
from zdice.rules.play import Roll, action_of
from zdice.rules.position import Action
from zdice.rules.ruleset import RuleSet

DICE = (("die1", "face1"), ("die2", "face2"), ("die3", "face3"))
PLAY = ("player", "turn", "roll", *(column for pair in DICE for column in pair), "bus", "gave_up", "action", "score")
COLUMNS = ("game", *PLAY, "players", "rules")

Row = dict[str, str]


def to_rows(session: Session) -> list[Row]:
    """The first row also names the players and the rules."""
    rows: list[Row] = []
    rolled: Row = {}  # the row of the last roll, which is finished by what the player does next
    turn = rolls = 0
    for step in session.steps:
        entry, player = step.entry, step.player
        if step.begins_turn:
            turn, rolls = turn + 1, 0
        if isinstance(entry, Correction):
            rows += map(_change_row, entry.changes)
        elif isinstance(entry, Total) or (entry is Action.STOP and rows[-1] is not rolled):  # it follows a correction
            rows.append({"player": player, "turn": str(turn)} | _ending(step))
        else:
            if isinstance(entry, Roll):
                if rolls:
                    rolled["action"] = action_of(entry)
                rolls += 1
                rolled = {"player": player, "turn": str(turn), "roll": str(rolls)} | _dice(session.rules, entry)
                rows.append(rolled)
            elif isinstance(entry, Loss):
                rolled["gave_up"] = entry.name(session.rules)
            rolled |= _ending(step)
    players = session.first.table.players
    rows = rows or [_change_row(Change("turn", players[0]))]
    rows[0] |= {"players": ",".join(players), "rules": rules_cell(session.rules)}
    return rows


def _change_row(change: Change) -> Row:
    return {
        "player": change.player,
        "action": change.action,
        "score": "" if change.score is None else str(change.score),
    }


def _dice(rules: RuleSet, roll: Roll) -> Row:
    cells = {"bus": str(roll.bus)} if roll.bus else {}
    for (die, face), (kind, shown) in zip(DICE, roll.throw, strict=False):
        cells |= {die: rules.dice[kind].name, face: shown}
    return cells


def _ending(step: Step) -> Row:
    return {} if step.banked is None else {"action": "bust" if step.is_bust else "stop", "score": str(step.banked)}


def from_rows(rows: Sequence[tuple[int, Row]], rules: RuleSet | None) -> Session:
    """Play a log again, given each row's line number. With no `rules`, they are the ones that the log names."""
    line, first = rows[0]
    with _at(line):
        if not first["players"] or not first["rules"]:
            raise InputError("the first row of a saved game must name the players and the rules")
        names = [harmless(name).strip() for name in first["players"].split(",")]
        session = Session(played_with(first["rules"], rules), names)
    for run in runs((row["action"].lower(), (line, row)) for line, row in rows):
        line, row = run[-1]
        with _at(line):
            if row["action"].lower() not in CHANGES:
                _replay(session, row)
            else:
                changes = tuple(_change(one) for _, one in run)
                session.enter(Correction(changed(session.rules, session.now.table, changes), changes))
    if len(rows) == 1 and session.now == session.first and not session.steps[0].begins_turn:
        session.steps.clear()  # that row was there only to name the players
    return session


@contextmanager
def _at(line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"line {line}: {error}") from None


def _change(row: Row) -> Change:
    action = row["action"].lower()
    has_score = action == "set" or (action == "join" and row["score"])
    return Change(
        action, harmless(row["player"]).strip(), whole_number(row["score"], "the score") if has_score else None
    )


def _replay(session: Session, row: Row) -> None:
    now, action = session.now, row["action"].lower()
    player = harmless(row["player"]).strip()
    if player and not now.standing.winners and player_called(player, session.players) != now.table.on_turn:
        raise InputError(f"it is {now.table.on_turn}'s turn, not {player}'s")
    if row["roll"].lower() in BLANK and row["die1"].lower() in BLANK:
        if action not in ("stop", "bust"):
            raise InputError(f"a row with no dice cannot have the action {quoted(action)}")
        total = Total(whole_number(row["score"], "the score")) if action == "stop" else Total(0, True)
        step = session.enter(total if now.position.is_start or total.bust else Action.STOP)
    else:
        roll = read_roll(session.rules, [(row[die], row[face]) for die, face in DICE], row["bus"], row["gave_up"])
        if (whole_number(row["roll"], "roll") == 1) != now.position.is_start:
            raise InputError("this roll does not follow from the one before")
        step = session.enter(roll._replace(gave_up=None))
        if roll.gave_up and session.now.choices:
            step = session.enter(roll.gave_up)
        if action == "stop" and step.banked is None:
            step = session.enter(Action.STOP)
    _check_ending(step, row, now.table.on_turn)


def _check_ending(step: Step, row: Row, player: str) -> None:
    """Saving would put back whatever the rolls give, so an edit that disagrees with them must not pass in silence."""
    if row["action"].lower() == "bust" and not step.is_bust:
        raise InputError("the action says bust, and the rolls disagree")
    if step.banked is None or row["score"].lower() in BLANK - {"0"}:
        return
    if (score := whole_number(row["score"], "the score")) != step.banked:
        raise InputError(
            f"the score and the rolls disagree: it says {score}, and they give {step.banked}. "
            f"Put it back, and then correct {player}'s total in the coach with set"
        )
