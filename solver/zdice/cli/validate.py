"""zdice validate"""

import re
from decimal import Decimal, InvalidOperation
from importlib import import_module
from importlib.resources import files
from typing import Any

import click

from zdice.cli.common import echo_json, json_option, numbers, rules_options, rules_were_given
from zdice.errors import InputError, quoted
from zdice.rules.ruleset import RuleSet
from zdice.validation import validate as library
from zdice.validation.evidence import Evidence, Scores, Tournament
from zdice.validation.read.forms import FORMS
from zdice.validation.read.reading import Reading
from zdice.validation.report import Report

_COLOURS = {"CONSISTENT": "green", "INCONSISTENT": "red", "right": "green", "WRONG": "red", "unseen": "yellow"}
_STATUS = re.compile(r"^(?:IN)?CONSISTENT$|(?<=^  [a-z ]{10} )(?:right|WRONG|unseen)", re.MULTILINE)
LANGUAGES = ("python", "java", "javascript", "c++")
_COUNT = click.IntRange(0, 10**15)


@click.command()
@click.argument("file", required=False, type=click.Path(allow_dash=True, readable=False))
@click.option("--strategy", "strategies", multiple=True, help="What the bot plays; for games, one a player, in order.")
@click.option("--shuffle-seats", is_flag=True, help="The players were seated at random.")
@click.option("--alpha", type=float, default=0.001, show_default=True, help="The chance of a false alarm, in all.")
@click.option("--format", "form", type=click.Choice(list(FORMS)), help="What FILE is.")
@click.option(
    "--column", "columns", multiple=True, metavar="ROLE=NAME", help="Which column is which, by name or number."
)
@click.option("--word", "words", multiple=True, metavar="THEIRS=OURS", help="Its word for a colour, face or column.")
@click.option("--snippet", type=click.Choice(LANGUAGES, False), help="Print a few lines that log an engine's rolls.")
@click.option("--mean", metavar="X", help="In place of a file: the mean score, to all the digits known.")
@click.option("--turns", type=_COUNT, metavar="N", help="The number of turns, for --mean or for percentages.")
@click.option("--busts", type=_COUNT, metavar="N", help="How many of those were busts.")
@click.option("--wins", metavar="A,B,...", help="In place of a file: each player's outright wins.")
@click.option("--ties", type=_COUNT, metavar="N", help="The games that were shared.")
@click.option("--plot", metavar="FILE", help="Draw observed against expected: .png, .svg or .pdf.")
@json_option
@rules_options
def validate(
    rules: RuleSet, file: str | None, strategies: tuple[str, ...], plot: str | None, as_json: bool, **how: Any
) -> int:
    """Check a simulator's output against the rules, mechanism by mechanism.

    FILE (or - for standard input) is a roll log, turn scores, a histogram, a win table or final scores. A roll log
    shows by far the most, and --snippet prints the lines that write one.
    The exit status is 0 if it is consistent, 1 if not, and 2 if it cannot be read.
    """
    if how["snippet"]:
        click.echo(files("zdice.validation").joinpath("snippets", f"{how['snippet']}.txt").read_text("utf-8"), nl=False)
        return 0
    if plot and not plot.lower().endswith((".png", ".svg", ".pdf")):
        raise InputError("--plot takes a file ending in .png, .svg or .pdf")
    summary = how["mean"] is not None or how["busts"] is not None
    if (file is not None) + summary + (how["wins"] is not None) != 1:
        raise InputError("give one thing to check: a FILE, or --mean with --turns, or --wins")
    if file is None:
        reading = Reading(rules, read_as="a summary" if summary else "a win table")
        report = library.judge(_typed(how, summary), reading, list(strategies), how["alpha"], how["shuffle_seats"])
    else:
        columns = _pairs(how["columns"], "--column takes ROLE=NAME, such as score=points")
        words = _pairs(how["words"], "--word takes THEIRS=OURS, such as tiro=shotgun")
        given = rules if rules_were_given() else None
        options = {key: how[key] for key in ("alpha", "shuffle_seats", "turns")}
        options |= {"format": how["form"], "columns": columns, "words": words}
        report = library.validate(file, list(strategies), given, **options)
    if plot:  # Matplotlib takes a second to load, and 40 MB
        import_module("zdice.charts.plots").draw_comparisons(report, plot)
    if as_json:
        echo_json(_json(report))
    else:
        click.echo(_STATUS.sub(lambda word: click.style(word[0], fg=_COLOURS[word[0]], bold=True), str(report)))
    return 0 if report.consistent else 1


def _pairs(texts: tuple[str, ...], usage: str) -> dict[str, str]:
    if bad := [text for text in texts if not all(map(str.strip, text.partition("=")))]:
        raise InputError(f"{usage}, not {quoted(bad[0])}")
    return dict(text.split("=", 1) for text in texts)


def _typed(how: dict[str, Any], summary: bool) -> Evidence:
    if not summary:
        wins, ties = numbers(how["wins"], "--wins") or [], how["ties"] or 0
        if not all(0 <= count <= 10**15 for count in wins):
            raise InputError("--wins takes counts of games, 0 or more")
        return Tournament([f"player {n + 1}" for n in range(len(wins))], wins, ties, sum(wins) + ties)
    if not how["turns"]:
        raise InputError("a mean says nothing without the sample size; add --turns N")
    if (how["busts"] or 0) > how["turns"]:
        raise InputError("there are more busts than turns")
    if how["mean"] is None:
        return {"": Scores(how["turns"], busts=how["busts"])}
    try:
        mean = Decimal(how["mean"].replace(",", "."))
        if not 0 <= mean <= 10**6:
            raise InvalidOperation
    except InvalidOperation:
        raise InputError(f"--mean takes a number of brains, such as 2.18, not {quoted(how['mean'])}") from None
    return {"": Scores(how["turns"], float(mean), 10.0 ** min(int(mean.as_tuple().exponent), 0) / 2, how["busts"])}


def _json(report: Report) -> dict[str, Any]:
    return {
        "rules": report.rules.label,
        "refill": report.refill,
        "verdict": report.verdict,
        "mechanisms": report.mechanisms,
        "findings": {name: finding._asdict() for name, finding in report.findings.items()},
        "alpha": report.alpha,
        "read_as": report.read_as,
        "sample": report.sample,
        "example": report.example,
        "notes": report.notes,
        "impossible": report.impossible,
        "events": [event._asdict() for event in report.events],
        "tests": [test._asdict() | {"passed": test not in report.failed} for test in report.tests],
        "lost": report.lost,
        "suspects": [suspect._asdict() for suspect in report.suspects],
        "blind_spots": report.blind_spots,
    }
