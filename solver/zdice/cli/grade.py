from importlib import import_module

import click

from zdice.cli.common import echo_json, echo_lines, json_option, rules_options, rules_were_given
from zdice.errors import InputError
from zdice.grading.grade import grade as graded
from zdice.rules.ruleset import RuleSet

FIGURES = ("name", "mean", "mean_error", "wins", "wins_error", "fix", "fix_mean", "notes")


@click.command()
@click.argument("bots", nargs=-1, required=True, metavar="BOT...")
@click.option("--plot", metavar="FILE", help="Draw the loss by shotguns and brains: .png, .svg or .pdf.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="S", help="The seed, if it must play the bot.")
@json_option
@rules_options
def grade(rules: RuleSet, bots: tuple[str, ...], plot: str | None, seed: int, as_json: bool) -> None:
    """How good a bot is, where its loss goes, and what to change.

    A BOT is a Python file, a roll log, or a strategy such as "stop when shotguns >= 2".

    This runs a Python file, so give it only one that you trust. It grades the bots for the zombiedice package that
    the file defines, and starts no tournament, server or browser of that package's.
    """
    if plot and not plot.lower().endswith((".png", ".svg", ".pdf")):
        raise InputError("--plot takes a file ending in .png, .svg or .pdf")
    found = graded(bots, rules if rules_were_given() else None, seed=seed)
    if plot:  # Matplotlib takes a second to load
        import_module("zdice.charts.loss_picture").draw_losses(found, plot)
    if not as_json:
        return echo_lines(found.lines())
    reports = [
        {key: getattr(one, key) for key in FIGURES} | {"habits": [habit._asdict() for habit in one.habits]}
        for one in found.bots
    ]
    return echo_json({"rules": found.rules.label, "bots": reports})
