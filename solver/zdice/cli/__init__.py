"""The command line: it parses, calls the library and prints."""

import gc
import os
import sys
from importlib import import_module

import click

from zdice import __version__, progress
from zdice.cli import bars
from zdice.errors import InputError

COMMANDS = ("ask", "coach", "chart", "odds", "match", "solve", "rules", "validate", "simulate", "export")


class _Commands(click.Group):
    """Each command's module is imported only when it is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"zdice.cli.{cmd_name}"), cmd_name)
        return command


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="zdice")
@click.pass_context
def zdice(context: click.Context) -> None:
    """Best play for Zombie Dice and both its expansions.

    Try: zdice ask --brains GGY --shotguns R --feet GY
    """
    if os.environ.get("NO_COLOR"):
        context.color = False
    if not context.invoked_subcommand:
        click.echo(context.get_help())


def main() -> None:
    """Exit with 0 for success, 1 for an inconsistent log, 2 for bad input and 130 when interrupted."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin against ours
    gc.set_threshold(200_000)  # big imports and long logs make many objects, and next to no garbage
    sys.set_int_max_str_digits(0)  # any number of brain tokens
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="replace")
    try:
        with progress.shown_by(bars.bar if sys.stderr.isatty() else bars.lines):
            status = zdice.main(prog_name="zdice", standalone_mode=False)
    except click.Abort:
        status = _fail("interrupted", 130)
    except click.ClickException as error:
        status = _fail(error.format_message(), 2)
    except (InputError, OSError) as error:
        status = _fail(str(error), 2)
    except MemoryError:
        status = _fail("there is not enough memory for this rule set", 2)
    gc.freeze()  # or the interpreter would search all that is loaded for garbage on its way out
    sys.exit(status)


def _fail(message: str, status: int) -> int:
    click.echo("zdice: " + "".join(c if c.isprintable() else " " for c in message), err=True)
    return status
