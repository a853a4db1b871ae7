import click

from zdice.cli.common import format_for, rules_options
from zdice.errors import InputError
from zdice.export.model import model, write_drn, write_npz
from zdice.rules.ruleset import RuleSet
from zdice.storage.output import writing, writing_bytes
from zdice.strategies.facts import identifier


@click.command()
@click.option(
    "--format", "form", type=click.Choice(["drn", "npz"]), help="For Storm or for SciPy; by default, as --out ends."
)
@click.option("--cap", type=click.IntRange(1, 10_000), required=True, metavar="N", help="With N brains one must stop.")
@click.option("--out", metavar="FILE", help="Where to write (default: RULES.FORMAT; - for standard output).")
@rules_options
def export(rules: RuleSet, form: str | None, cap: int, out: str | None) -> None:
    """Write the turn as a Markov decision process, for other tools to check."""
    form = form or format_for(out, {".drn": "drn", ".npz": "npz"}, "drn")
    out = out or f"{identifier(rules.name).replace('_', '-') or 'turn'}.{form}"
    if form == "npz" and out == "-":
        raise InputError("an npz export needs a file; give --out FILE")
    exported = model(rules, cap)
    if form == "drn":
        with writing(out) as text:
            write_drn(exported, rules, text)
    else:
        with writing_bytes(out) as file:
            write_npz(exported, rules, file)
    click.echo(f"Wrote {len(exported.names):,} states and {exported.weights.nnz:,} transitions to {out}.", err=True)
