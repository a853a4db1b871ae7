import click
import tomli_w

from zdice.advice.wording import set_text
from zdice.cli.common import echo_json, echo_table, json_option, rules_options, rules_were_given
from zdice.reading.rule_files import BUILT_IN, aliases, load_rules, to_document
from zdice.rules.ruleset import RuleSet


@click.command()
@click.argument("name", required=False)
@json_option
@rules_options
def rules(chosen: RuleSet, as_json: bool) -> None:
    """List the rule sets, or show one as a file that you can edit."""
    if rules_were_given():
        return echo_json(to_document(chosen)) if as_json else click.echo(tomli_w.dumps(to_document(chosen)), nl=False)
    sets = [load_rules(name) for name in BUILT_IN]
    if as_json:
        return echo_json([to_document(one) | {"aliases": aliases(one.name)} for one in sets])
    rows = [
        [
            one.name,
            ", ".join(aliases(one.name)),
            set_text(one),
        ]
        for one in sets
    ]
    return echo_table([["name", "also", "dice"], *rows], left=(0, 1, 2))
