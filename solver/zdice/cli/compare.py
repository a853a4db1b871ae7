import csv
from importlib import import_module

import click

from zdice.advice.compare import Comparison
from zdice.advice.compare import compare as compared
from zdice.cli.common import echo_json, json_option, rules_options, rules_were_given
from zdice.errors import InputError, quoted
from zdice.reading.rule_files import read_settings
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import MOST_PLAYERS
from zdice.storage.output import cell, writing


@click.command()
@click.argument("sources", nargs=-1, metavar="[NAME|FILE]...")
@click.option("--vary", multiple=True, metavar="KEY=A,B,...", help="Try several values of a setting: shotguns=2,3,4.")
@click.option("--players", type=click.IntRange(2, MOST_PLAYERS), default=2, metavar="N", help="Default: 2.")
@click.option("--out", metavar="FILE", help="Draw the scores and the seats (.png, .svg, .pdf), or write .csv.")
@json_option
@rules_options
def compare(
    rules: RuleSet, sources: tuple[str, ...], vary: tuple[str, ...], players: int, out: str | None, as_json: bool
) -> None:
    """What a house rule does to the game: rule sets side by side.

    \b
      zdice compare base heroes house.toml
      zdice compare --vary shotguns=2,3,4 --players 4
    """
    if out and not out.lower().endswith((".csv", ".png", ".svg", ".pdf")):
        raise InputError("--out takes a file ending in .csv, .png, .svg or .pdf")
    given = click.get_current_context().params
    first = [given["source"]] if not sources or rules_were_given("source") else []
    varied = dict(map(_values, vary))
    if len(varied) < len(vary):
        raise InputError("give each setting to --vary once, with commas between its values")
    once = {key: [value] for key, value in read_settings(given["changes"]).items()}
    found = compared([*first, *sources], players=players, vary=once | varied)
    if out and out.lower().endswith(".csv"):
        _write_csv(found, out)
    elif out:
        import_module("zdice.charts.plots").draw_variants(found.variants, out)  # Matplotlib is slow to load
    if as_json:
        echo_json({"players": players, "variants": found.figures()})
    else:
        click.echo(found)


def _values(text: str) -> tuple[str, list[object]]:
    key, _, values = (part.strip() for part in text.partition("="))
    if not values:
        raise InputError(f"--vary takes a setting and its values, such as shotguns=2,3,4; not {quoted(text)}")
    return key, [read_settings([f"{key}={value}"])[key] for value in values.split(",")]


def _write_csv(found: Comparison, out: str) -> None:
    """A row for each variant."""
    rows = [
        {"rules": cell(one.rules.label), "players": one.players, "mean": one.mean, "bust": one.bust}
        | {"rounds": one.rounds, "skill": one.skill, "estimated": " ".join(one.estimated)}
        | {f"seat_{seat}": chance for seat, chance in enumerate(one.seats, 1)}
        | {f"head_start_{seat}": brains for seat, brains in enumerate(one.head_start, 1)}
        | {f"stop_at_{shotguns}": "never" if brains is None else brains for shotguns, brains in one.stop_at.items()}
        for one in found.variants
    ]
    with writing(out) as file:
        writer = csv.DictWriter(file, list({column: 0 for row in rows for column in row}), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
