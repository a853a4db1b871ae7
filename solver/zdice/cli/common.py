"""Options and output that the commands share."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any

import click

from zdice.errors import InputError, quoted
from zdice.reading.rule_files import BUILT_IN, load_rules, read_settings
from zdice.rules.ruleset import OPTIONS

Command = Callable[..., Any]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _starting_with(words: Iterable[str]) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    return lambda context, parameter, typed: [word for word in words if word.startswith(typed)]


def rules_options(command: Command) -> Command:
    """Add --rules and --set, and pass the command their rule set."""
    settings = [f"{option}={value}" for option, values in OPTIONS.items() for value in values]

    @click.option(
        "--rules",
        "source",
        default="base",
        metavar="NAME|FILE",
        shell_complete=_starting_with(BUILT_IN),
        help="The rule set (default: base).",
    )
    @click.option(
        "--set",
        "changes",
        multiple=True,
        metavar="KEY=VALUE",
        shell_complete=_starting_with(settings),
        help="Change a setting, such as refill=never.",
    )
    @wraps(command)
    def with_rules(source: str, changes: tuple[str, ...], **options: Any) -> Any:
        return command(load_rules(options.pop("name", None) or source, **read_settings(changes)), **options)

    return with_rules


def numbers(text: str | None, option: str) -> list[int] | None:
    if text is None:
        return None
    try:
        return [int(word) for word in text.replace(",", " ").split()]
    except ValueError:
        raise InputError(f"{option} takes whole numbers with commas between them, not {quoted(text)}") from None


def echo_json(content: object) -> None:
    click.echo(json.dumps(content, indent=2))


def echo_table(rows: Sequence[Sequence[str]], left: Sequence[int] = (0,)) -> None:
    """The first row is the heading. Columns are aligned right, but for those in `left`."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for number, row in enumerate(rows):
        cells = (
            cell.ljust(w) if n in left else cell.rjust(w) for n, (cell, w) in enumerate(zip(row, widths, strict=True))
        )
        click.secho(("  " + "   ".join(cells)).rstrip(), dim=not number or None)


def percent(chance: float, places: int = 1) -> str:
    """Never rounded to a certainty that it is not."""
    text = f"{chance:.{places}%}"
    if 0 < chance < 1 and float(text[:-1]) in (0, 100):
        return f"<{10**-places:.{places}f}%" if chance < 0.5 else f">{100 - 10**-places:.{places}f}%"
    return text
