import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress

import click

from zdice.advice.wording import set_text
from zdice.cli.common import COLOURS, numbers, objective_option, rules_options, rules_were_given, typed_name
from zdice.coach.conversation import Conversation, Line
from zdice.coach.log import GameLog, claimed
from zdice.coach.session import Correction, Session, read_players
from zdice.coach.telling import entry_text
from zdice.errors import InputError, quoted
from zdice.phrases import harmless, listed, plural
from zdice.reading.lines import LONGEST_LINE
from zdice.reading.logged_table import Change, changed
from zdice.rules.ruleset import RuleSet

with suppress(ImportError):
    import readline  # noqa: F401 - gives input() a history and line editing

PATIENCE = 0.15  # seconds that a person at a terminal is kept waiting for a figure that they did not ask for
QUOTED = 60  # characters shown of a refused line that came from a pipe, which nobody saw typed


@click.command()
@click.option("--players", metavar="N|NAME,NAME,...", help="How many play, or who, in seat order (default: 2).")
@click.option("--scores", metavar="A,B,...", help="Join a game under way: the banked scores, in seat order.")
@click.option("--seat", type=int, metavar="N", help="Whose turn it is, from 1 (default: 1).")
@click.option("--log", metavar="FILE", help="The game's log, resumed if it exists (default: a new file here).")
@objective_option
@rules_options
def coach(
    rules: RuleSet, players: str | None, scores: str | None, seat: int | None, log: str | None, objective: str
) -> int:
    """Follow a real game: type each roll, or just a turn's total, for advice as you go and a review at the end."""
    if log == "-":
        raise InputError("--log needs a file")
    fresh = _new_game(rules, players, numbers(scores, "--scores"), seat)
    with claimed(log) as path:
        file = GameLog(path)
        resumed = file.read(rules if rules_were_given() else None) if os.path.isfile(path) else None
        resumed = None if resumed and not resumed.steps and (players or fresh.steps) else resumed  # nothing is lost
        if resumed and (
            fresh.steps or (players and fresh.players not in ([*resumed.first.table.players], resumed.players))
        ):
            raise InputError(
                f"{path} already holds a game between {listed(resumed.players)}; "
                "leave out --players, --scores and --seat, or choose another --log"
            )
        session = resumed or fresh
        if not resumed and (log or fresh.steps):  # better to hear now that it cannot be written
            file.save(session)
        click.echo(f"{'Resuming' if resumed else 'Recording in'} {harmless(path)}. Type help for help.")
        click.echo(f"Rules: {session.rules.called(typed_name(session.rules))} ({set_text(session.rules)}).")
        try:
            refused = _converse(session, objective, file)
        finally:
            _leave(session, file)
    return 2 if refused and not sys.stdin.isatty() else 0


def _new_game(rules: RuleSet, players: str | None, scores: list[int] | None, seat: int | None) -> Session:
    session = Session(rules, read_players(str(len(scores or (0, 0))) if players is None else players))
    seats = len(session.players)
    if scores is not None and len(scores) != seats:
        raise InputError(f"there are {seats} players, and --scores gives {plural(len(scores), 'score')}")
    if seat is not None and not 1 <= seat <= seats:
        raise InputError(f"with {seats} players the seat must be from 1 to {seats}")
    if scores or seat:
        try:
            told = [Change("set", name, score) for name, score in zip(session.players, scores or (), strict=False)]
            changes = (*told, Change("turn", session.players[(seat or 1) - 1]))
            session.enter(Correction(changed(rules, session.now.table, changes), changes))
        except InputError as error:
            raise InputError(f"{error}; check --scores and --seat") from None
    return session


def _converse(session: Session, objective: str, file: GameLog) -> bool:
    """Return whether any line was refused."""
    refused = False
    with closing(Conversation(session, objective, PATIENCE if sys.stdin.isatty() else None)) as talk:
        _say(talk.greeting())
        for line in _lines(session):
            try:
                happened = talk.change(line)
                _say(talk.answer(line) if happened is None else happened)
            except InputError as error:
                refused = True
                which = "" if sys.stdin.isatty() else f" The line was: {quoted(line.strip(), QUOTED)}"
                click.echo(harmless(f"Refused: {error}. Nothing has changed.{which}"), err=True)
                continue
            if happened is not None:
                _save(session, file)
                _say(talk.advice())
    return refused


def _lines(session: Session) -> Iterator[str]:
    while (line := _typed(session) if sys.stdin.isatty() else _piped()) is not None:
        if line.strip().casefold() in ("quit", "q", "exit"):
            return
        if line.strip():
            yield line.strip()


def _typed(session: Session) -> str | None:
    standing = session.now.standing
    try:
        return input("quit or undo> " if standing.winners else f"{session.players[standing.seat]}> ")
    except EOFError:
        click.echo()
        return None


def _piped() -> str | None:
    line = sys.stdin.buffer.readline(LONGEST_LINE)
    if len(line) == LONGEST_LINE:
        raise InputError(f"a line is longer than the limit of {LONGEST_LINE:,} characters")
    return line.decode("utf-8-sig", "replace").partition("#")[0] if line else None


def _say(lines: Iterable[Line]) -> None:
    for text, lead, action in lines:
        click.echo(click.style(lead, fg=COLOURS[action] if action else None, bold=True) + text if lead else text)


def _save(session: Session, file: GameLog) -> None:
    try:
        file.save(session)
    except InputError as error:  # the game goes on, and the next save writes all of it
        click.echo(f"Warning: not saved: {harmless(str(error))}.", err=True)


def _leave(session: Session, file: GameLog) -> None:
    """Try once more to save what is unsaved, and if that fails, say what it is."""
    if (unsaved := file.unsaved(session)) is not None:
        try:
            file.save(session)
        except InputError as error:
            entries = "; ".join(entry_text(session, step) for step in unsaved)
            what = f"the last {plural(len(unsaved), 'entry', 'entries')} ({entries})" if unsaved else "the last undo"
            raise InputError(f"{error}. Left unsaved: {what}") from None
    if session.steps and not session.now.standing.winners:
        click.echo(f"To go on later: zdice coach --log {harmless(str(file.path))}")
