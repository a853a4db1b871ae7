import click

from zdice.cli.common import rules_options
from zdice.errors import InputError
from zdice.reading.rule_files import BUILT_IN, load_rules, read_settings
from zdice.rules.ruleset import RuleSet


@click.command()
@click.option(
    "--kind",
    type=click.Choice(["card", "full", "overview"]),
    help="Pocket cards (the default), the full chart, or all eight sets.",
)
@click.option("--size", type=click.Choice(["small", "medium", "large"]), help="Only this card.")
@click.option(
    "--players", type=click.IntRange(2, 2), metavar="2", help="Chart the chance to win, and when to stop, by score."
)
@click.option("--out", metavar="FILE", help="Write .png, .svg, .pdf, .csv, .md, .html or .txt.")
@rules_options
def chart(rules: RuleSet, kind: str | None, size: str | None, players: int | None, out: str | None) -> None:
    """Print a strategy chart."""
    from zdice.charts import formats, plain, turn_sheets

    if (players and kind) or (size and (players or kind not in (None, "card"))):
        raise InputError("choose one chart: --kind, --players or a card's --size")
    if out:
        formats.ending_of(out)
    if players:
        from zdice.charts.game_sheets import wins_sheet

        sheet = wins_sheet(rules)
    elif kind == "overview":
        changes = read_settings(click.get_current_context().params["changes"])
        sheet = turn_sheets.overview_sheet({name: load_rules(name, **changes) for name in BUILT_IN})
    else:
        sheet = turn_sheets.full_sheet(rules) if kind == "full" else turn_sheets.card_sheet(rules, size)
    if out:
        formats.write_sheet(sheet, out, None if players or kind == "overview" else rules)
        click.echo(f"Wrote {out}.", err=True)
    else:
        click.echo(plain.as_text(sheet), nl=False)
