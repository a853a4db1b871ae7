import os
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from zdice.advice.wording import headline, position_text
from zdice.cli.common import COLOURS, percent, rules_options
from zdice.errors import InputError
from zdice.phrases import plural
from zdice.reading.lines import LONGEST_LINE
from zdice.rules.position import Action
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import check_players

if TYPE_CHECKING:
    from zdice.coach.session import Session

HELP = """Type each roll as it falls: gb ys rf, or green brain, yellow shotgun, red feet.
Heroes: hunk brain, hunk double shotgun, santa helmet. The bus comes last: gb ys bus 2 brains, or gb ys yield.
stop banks the brains, undo takes back the last entry, review looks back, and quit leaves (the game is saved)."""


@click.command()
@click.option("--players", metavar="NAME,NAME,...", help="Who plays, in seat order (default: two players).")
@click.option("--log", metavar="FILE", help="The game's roll log, resumed if it exists (default: a new file here).")
@rules_options
def coach(rules: RuleSet, players: str | None, log: str | None) -> int:
    """Follow a real game: type each roll, get advice, and a review at the end."""
    from zdice.coach.session import Session, resume

    names = None if players is None else [name.strip() for name in players.split(",")]
    if names is not None:
        check_players(len(names))
        if len(set(names)) < len(names) or not all(0 < len(name) <= 40 and name.isprintable() for name in names):
            raise InputError("each player needs a name of their own, of 1 to 40 printable characters")
    if log == "-":
        raise InputError("--log needs a file")
    stem = time.strftime("zdice-game-%Y%m%d-%H%M%S")
    chosen, log = (
        bool(log),
        log or next(name for n in range(1000) if not os.path.exists(name := f"{stem}{f'-{n}' * bool(n)}.csv")),
    )
    resumed = resume(rules, names, log) if os.path.exists(log) else None
    session = resumed or Session(rules, names or ["Player 1", "Player 2"])
    if chosen and not resumed:  # better to hear now that it cannot be written
        session.save(log)
    click.echo(f"{'Resuming' if resumed else 'Recording in'} {log}. Type help for help.")
    _show(session)
    refused, typing = False, sys.stdin.isatty()
    if typing:
        with suppress(ImportError):
            import readline  # noqa: F401 - gives input() a history and line editing
    while (line := _read(session, typing)) not in (None, "quit", "q", "exit"):
        try:
            if line and _obey(session, line):
                _save(session, log)
                _show(session)
        except InputError as error:
            refused = True
            click.echo(f"Refused: {error}. Nothing has changed.", err=True)
    if session.moves and not session.now.standing.winners:
        click.echo(f"To go on later, give --log {log}")
    return 2 if refused and not typing else 0


def _read(session: "Session", typing: bool) -> str | None:
    standing = session.now.standing
    if not typing:
        line = sys.stdin.buffer.readline(LONGEST_LINE)
        if len(line) == LONGEST_LINE:
            raise InputError(f"a line is longer than the limit of {LONGEST_LINE:,} characters")
        return line.decode("utf-8-sig", "replace").partition("#")[0].strip().lower() if line else None
    try:
        return input("quit or undo> " if standing.winners else f"{session.players[standing.seat]}> ").strip().lower()
    except EOFError:
        return None


def _obey(session: "Session", line: str) -> bool:
    """Return whether the game has changed."""
    from zdice.reading.typed_rolls import read_typed_loss, read_typed_roll

    if line in ("help", "h", "?"):
        click.echo(HELP)
    elif line == "review":
        _review(session)
    elif line in ("roll", "bus", "r"):
        click.echo("Go ahead, and type what comes up.")
    elif line in ("undo", "u"):
        session.undo()
        return True
    else:
        stop = Action.STOP if line in ("stop", "s", "bank") else None
        session.play(stop or read_typed_loss(session.rules, line) or read_typed_roll(session.rules, line))
        return True
    return False


def _save(session: "Session", log: str) -> None:
    try:
        session.save(log)
    except InputError as error:  # the game goes on, and the next save writes all of it
        click.echo(f"Warning: {error}.", err=True)


def _show(session: "Session") -> None:
    from zdice.coach.review import advice_at

    now, names = session.now, session.players
    if now.ended:
        position, how = now.ended
        banks = f"banks {plural(position.brains, 'brain')}"
        told = {"bust": "is shotgunned", "sign": f"meets the Stop sign, and {banks}", "stop": banks}[how]
        click.echo(f"{names[session.moments[-2].standing.seat]} {told}.")
    scores = ", ".join(f"{name} {score}" for name, score in zip(names, now.standing.scores, strict=True))
    if now.standing.winners:
        winners = " and ".join(names[seat] for seat in now.standing.winners)
        click.secho(f"{winners} {'wins' if len(now.standing.winners) == 1 else 'share the win'}! ({scores})", bold=True)
        return _review(session)
    advice = advice_at(now)
    about = "about " * (advice.kind == "approximate")
    if now.position.is_start:
        chance = percent(advice.actions[Action.ROLL].value)
        stage = "Tiebreak. " if now.standing.tiebreak else "Final round. " * bool(now.standing.closing)
        return click.echo(f"\n{stage}{scores}. {names[now.standing.seat]} to roll, with {about}{chance} to win.")
    click.echo(position_text(now.position))
    if now.run_over:
        click.secho(f"Run Over: GIVE UP {advice.give_up}. Type which brain goes.", bold=True)
    chances = ", ".join(f"{action} {percent(prospect.value)}" for action, prospect in advice.actions.items())
    word = click.style(headline(advice.best, advice.position.bus), fg=COLOURS[advice.best], bold=True)
    return click.echo(f"{'then ' * now.run_over}{word} ({about}chance to win: {chances})")


def _review(session: "Session") -> None:
    from zdice.coach.review import review

    click.echo("\nReview, in points of chance to win:")
    for name, (luck, mistakes) in zip(session.players, review(session), strict=True):
        lost = sum(mistake.lost for mistake in mistakes)
        click.echo(f"{name}: luck {luck * 100:+.1f}, skill {-lost * 100 + 0:+.1f} ({plural(len(mistakes), 'mistake')})")
        for mistake in mistakes[:3]:
            click.echo(f"  -{mistake.lost * 100:.2f}  {mistake.text}")
