from typing import Any

import click

from zdice.charts import chart as charts
from zdice.cli.common import rules_options
from zdice.errors import InputError
from zdice.phrases import harmless
from zdice.reading.rule_files import read_settings
from zdice.rules.ruleset import RuleSet


@click.command()
@click.option(
    "--kind",
    type=click.Choice(["card", "win", "full", "overview"]),
    help="Pocket cards for brains (the default), the win card, the full chart, or all eight sets.",
)
@click.option("--size", type=click.Choice(["small", "medium", "large"]), help="Only this card.")
@click.option(
    "--players", type=click.IntRange(2, 2), metavar="2", help="Chart the chance to win, and when to stop, by score."
)
@click.option("--out", metavar="FILE", help="Write .png, .svg, .pdf, .csv, .md, .html or .txt.")
@rules_options
def chart(rules: RuleSet, kind: str | None, size: str | None, players: int | None, out: str | None) -> None:
    """Print a strategy chart."""
    if players and kind:
        raise InputError("choose one chart: --kind or --players")
    settings: dict[str, Any] = (
        read_settings(click.get_current_context().params["changes"]) if kind == "overview" else {}
    )
    text = charts.chart(rules, "two-players" if players else kind or "card", size=size, out=out, **settings)
    if out:
        click.echo(harmless(f"Wrote {out}."), err=True)
    else:
        click.echo(text, nl=False)
