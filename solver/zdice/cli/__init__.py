"""The command line: it parses, calls the library and prints. It must stay light: a warm `zdice ask` loads it."""

import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from importlib import import_module
from typing import Any

import click

from zdice import __version__, progress
from zdice.cli import bars
from zdice.errors import InputError, ProofError, quoted
from zdice.phrases import harmless

COMMANDS = {
    "ask": "Should I roll? Say what is on the table.",
    "app": "The phone app: best play at the table, three taps a roll.",
    "coach": "Follow a real game, with advice after each roll.",
    "review": "Luck, skill and mistakes in a saved game.",
    "chart": "Print a strategy card or chart.",
    "grade": "How good a bot is, and what to change.",
    "odds": "What a strategy scores in a turn.",
    "match": "Each strategy's chance to win a whole game.",
    "compare": "What a house rule does to the game.",
    "solve": "Solve a rule set, and prove the result.",
    "rules": "List the rule sets, or show one as a file to edit.",
    "validate": "Check a simulator's output, and name the fault.",
    "simulate": "Play turns or games, and write their log.",
    "export": "Write the turn for other tools to check.",
}

# Status 1 is kept for a verdict. The last two are what a shell reports for SIGINT and SIGPIPE.
CHECK_FAILED, BAD_INPUT, OWN_FAULT, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 130, 141


class _PipeClosed(Exception):
    """Carries a broken pipe past Click, which would exit with status 1."""


@contextmanager
def _minding_the_pipe() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise _PipeClosed from None


class _WholeNumber(click.types.IntParamType):
    """Stands in for any command's IntRange, to say "from 2 to 3" where Click would say "2<=x<=3"."""

    def __init__(self, allowed: click.IntRange) -> None:
        self._allowed = allowed

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        with suppress(click.BadParameter):
            return int(self._allowed.convert(value, param, ctx))
        least, most = self._allowed.min, self._allowed.max
        if least == most:
            wanted = f"only {least}"
        else:
            wanted = (
                f"a whole number, {least:,} or more" if most is None else f"a whole number from {least:,} to {most:,}"
            )
        raise InputError(f"{param.opts[-1] if param else 'this'} takes {wanted}, not {quoted(value)}")


class _Commands(click.Group):
    """A command's module is imported only when it is run; until then, its line in COMMANDS stands for it."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, _, rest = super().resolve_command(ctx, args)
        if name is None:
            return None, None, rest
        command: click.Command = getattr(import_module(f"zdice.cli.{name}"), name)
        for parameter in command.params:
            if isinstance(parameter.type, click.IntRange):
                parameter.type = _WholeNumber(parameter.type)
        return name, command, rest

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _minding_the_pipe():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _minding_the_pipe():
            return super().invoke(ctx)


@click.group(
    cls=_Commands,
    commands=[click.Command(name, short_help=summary) for name, summary in COMMANDS.items()],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="zdice")
@click.pass_context
def zdice(context: click.Context) -> None:
    """Best play for Zombie Dice and both its expansions.

    With four brains and two shotguns, try: zdice ask 4 2
    """
    if os.environ.get("NO_COLOR"):
        context.color = False
    if not context.invoked_subcommand:
        click.echo(context.get_help())
    elif context.invoked_subcommand == "validate" and not sys.stdout.isatty():
        context.with_resource(_verdict_first())


@contextmanager
def _verdict_first() -> Iterator[None]:
    """Hold back the report, so that the exit status is the verdict even if nobody reads to the end."""
    report = io.StringIO()
    try:
        with redirect_stdout(report):
            yield
    finally:
        with suppress(BrokenPipeError):
            click.echo(report.getvalue(), nl=False)


def main() -> None:
    """Exit with 0 for success, or one of the statuses above."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin against ours
    gc.set_threshold(200_000)  # big imports and long logs make many objects, and next to no garbage
    sys.set_int_max_str_digits(0)  # any number of brain tokens
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # it was closed before we began
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="replace")
    status = _run()
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # or the interpreter would try again on its way out, and change the status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()  # or the interpreter would search all that is loaded for garbage on its way out
    sys.exit(status)


def _run() -> int:
    try:
        with progress.shown_by(bars.bar if sys.stderr.isatty() else bars.lines, bars.notice):
            status: int | None = zdice.main(prog_name="zdice", standalone_mode=False)
        with suppress(BrokenPipeError):
            sys.stdout.flush()
    except (_PipeClosed, BrokenPipeError):
        return PIPE_CLOSED
    except click.Abort:
        return _fail("interrupted", INTERRUPTED)
    except click.ClickException as error:
        return _fail(error.format_message(), BAD_INPUT)
    except ProofError as error:
        return _fail(f"{error}; solve it again with --fresh", CHECK_FAILED)
    except (InputError, OSError) as error:
        return _fail(str(error), BAD_INPUT)
    except MemoryError:
        return _fail("there is not enough memory for this rule set", BAD_INPUT)
    except Exception as error:
        return _own_fault(error)
    return status or 0


def _own_fault(error: Exception) -> int:
    import traceback

    if os.environ.get("ZDICE_DEBUG"):
        traceback.print_exception(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    what = f"{type(error).__name__}: {error}; {os.path.basename(place.filename)}, line {place.lineno}"
    return _fail(f"a fault in zdice itself ({what}). Set ZDICE_DEBUG=1 to see the details", OWN_FAULT)


def _fail(message: str, status: int) -> int:
    with suppress(OSError):
        click.echo(f"zdice: {harmless(message)}", err=True)
    return status
