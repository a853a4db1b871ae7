"""Options and output that the commands share. It must stay light: a warm `zdice ask` loads it."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import wraps
from itertools import pairwise
from typing import Any

import click
from click.core import ParameterSource

from zdice.errors import InputError, quoted
from zdice.game.spelling import WORDS
from zdice.phrases import TableLine, aligned, harmless, listed
from zdice.reading.rule_files import BUILT_IN, built_in_name, load_rules, read_settings, set_of_boxes
from zdice.rules.position import Action
from zdice.rules.ruleset import OPTIONS, RuleSet
from zdice.storage.output import check_target, ending, sparing

Command = Callable[..., Any]

COLOURS = {Action.STOP: "red", Action.ROLL: "green", Action.BUS: "yellow"}
OUTPUTS = ("out", "plot")  # the options that name a file to write
STANDARD_INPUT = 0

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
objective_option = click.option(
    "--objective",
    type=click.Choice(["win", "brains"], case_sensitive=False),
    default="win",
    help="Play to win (the default), or for the most brains each turn, whatever the score.",
)


def _starting_with(words: Iterable[str]) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    return lambda context, parameter, typed: [word for word in words if word.startswith(typed)]


def _only_one(context: click.Context, parameter: click.Parameter, sources: tuple[str, ...]) -> str:
    if len(set(sources)) > 1:
        raise InputError("--rules is given twice; to play with several boxes, join them, as in --rules heroes+bus")
    return sources[0] if sources else "base"


def rules_options(command: Command) -> Command:
    """Add --rules and --set, and pass the command their rule set. Refuse an output that is one of its inputs."""
    settings = [f"{option}={value}" for option, values in OPTIONS.items() for value in values]

    @click.option(
        "--rules",
        "source",
        multiple=True,
        callback=_only_one,
        metavar="NAME|FILE",
        shell_complete=_starting_with(BUILT_IN),
        help="The rule set: base (the default), horde, the boxes that you own, such as heroes+bus, or a file.",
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
        context = click.get_current_context()
        context.with_resource(sparing(_inputs(context)))
        for out in filter(None, map(context.params.get, OUTPUTS)):
            check_target(out)  # before any long solve
        return command(load_rules(options.pop("name", None) or source, **read_settings(changes)), **options)

    return with_rules


def rules_were_given(*keys: str) -> bool:
    """By these parameters; or with none, by any."""
    source = click.get_current_context().get_parameter_source
    return any(source(key) is ParameterSource.COMMANDLINE for key in keys or ("name", "source", "changes"))


def _inputs(context: click.Context) -> Iterator[str | int]:
    """All that the command was given that may name a file to read."""
    yield STANDARD_INPUT
    for parameter in context.command.params:
        if parameter.name in OUTPUTS or isinstance(parameter.type, click.Choice):
            continue
        given = context.params.get(parameter.name or "")
        for word in given if isinstance(given, tuple) else [given]:
            if isinstance(word, str) and word not in WORDS and not built_in_name(word):
                yield word
                yield word.partition("=")[2].strip()  # a strategy may have a name: mine=chart.csv


def format_for(out: str | None, formats: Mapping[str, str], usual: str) -> str:
    """The format that a file's ending asks for, given `{".csv": "csv", ...}`; for another, `usual`, with a note."""
    found = ending(out or "")
    if found and found not in formats:
        note = f"Note: {out} will hold {usual.upper()}; the endings that choose a format are {listed(formats)}."
        click.echo(harmless(note), err=True)
    return formats.get(found, usual)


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
    echo_lines(aligned(rows, left))


def echo_lines(lines: Sequence[str]) -> None:
    """The first line of each table is its heading, and is dimmed."""
    for before, line in pairwise(["", *lines]):
        click.secho(line, dim=(isinstance(line, TableLine) and not isinstance(before, TableLine)) or None)


def typed_name(rules: RuleSet) -> str:
    """The rule set's name as the user gave it: `horde`, not `sequel-bus`."""
    typed: str = click.get_current_context().params["source"]
    return harmless(typed.strip()) if rules.name in (built_in_name(typed), set_of_boxes(typed)) else rules.name
