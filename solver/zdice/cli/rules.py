import json

import click
from click.core import ParameterSource

from zdice.cli.common import echo_json, echo_table, json_option, rules_options
from zdice.reading.rule_files import BUILT_IN, Document, aliases, load_rules, to_document
from zdice.rules.ruleset import RuleSet, write_dice


@click.command()
@click.argument("name", required=False)
@json_option
@rules_options
def rules(chosen: RuleSet, as_json: bool) -> None:
    """List the rule sets, or show one as a file that you can edit."""
    context = click.get_current_context()
    if any(context.get_parameter_source(key) is ParameterSource.COMMANDLINE for key in ("name", "source", "changes")):
        return echo_json(to_document(chosen)) if as_json else click.echo(_toml(to_document(chosen)))
    sets = [load_rules(name) for name in BUILT_IN]
    if as_json:
        return echo_json([to_document(one) | {"aliases": aliases(one.name)} for one in sets])
    rows = [
        [
            one.name,
            ", ".join(aliases(one.name)),
            write_dice(one, (d.number for d in one.dice)) + "; bus" * bool(one.bus),
        ]
        for one in sets
    ]
    return echo_table([["name", "also", "dice"], *rows], left=(0, 1, 2))


def _toml(table: Document) -> str:
    def key(text: str) -> str:
        return text if text.isascii() and text.replace("-", "_").isidentifier() else value(text)

    def value(item: object) -> str:
        if isinstance(item, dict):
            return "{ " + ", ".join(lines(item)) + " }"
        return json.dumps(item, ensure_ascii=False)

    def lines(items: Document) -> list[str]:
        return [f"{key(name)} = {value(item)}" for name, item in items.items()]

    sections = {f"dice.{key(name)}": die for name, die in table.pop("dice").items()}
    sections |= {"bus": table.pop("bus")} if "bus" in table else {}
    return "\n".join(
        lines(table) + [line for name, items in sections.items() for line in (f"\n[{name}]", *lines(items))]
    )
