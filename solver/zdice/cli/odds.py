import csv
from dataclasses import replace
from importlib import import_module
from typing import Any

import click

from zdice.advice.odds import Odds
from zdice.advice.odds import odds as odds_of
from zdice.cli.common import echo_json, echo_lines, echo_table, json_option, rules_options
from zdice.errors import InputError
from zdice.game.spelling import given_name, read_strategies
from zdice.phrases import fraction_text, harmless, percent, short_fraction
from zdice.rules.ruleset import RuleSet
from zdice.storage.output import cell, writing


@click.command()
@click.argument("strategies", nargs=-1, metavar="[STRATEGY]...")
@click.option("--need", type=int, metavar="N", help="Judge by the chance of N brains or more.")
@click.option("--exact", is_flag=True, help="Give fractions.")
@click.option("--out", metavar="FILE", help="Write the distribution: .csv, .png, .svg or .pdf.")
@json_option
@rules_options
def odds(
    rules: RuleSet, strategies: tuple[str, ...], need: int | None, exact: bool, out: str | None, as_json: bool
) -> None:
    """What a strategy scores in a turn: computed, not sampled.

    A STRATEGY is optimal, card, a CSV chart, or a rule such as "stop when shotguns >= 2".
    To give one a name, write "Careful=stop when shotguns >= 2".
    """
    if out and not out.lower().endswith((".csv", ".png", ".svg", ".pdf")):
        raise InputError("--out takes a file ending in .csv, .png, .svg or .pdf")
    spellings = strategies or ("optimal",)
    found = [odds_of(one, rules, need=need, exact=exact) for one in read_strategies(rules, spellings)]
    found = [
        replace(one, strategy=given_name(typed) or one.strategy) for one, typed in zip(found, spellings, strict=True)
    ]
    if out:
        _write(found, rules, out)
    if as_json:
        head = {"rules": rules.label, "objective": "brains" if need is None else "need"}
        reports = [_json(one, need) for one in found]
        echo_json(head | (reports[0] if len(found) == 1 else {"strategies": reports}))
    elif len(found) == 1:
        echo_lines(found[0].lines())
    else:
        _echo_league(found, rules, need)


def _json(found: Odds, need: int | None) -> dict[str, Any]:
    report: dict[str, Any] = {"strategy": found.strategy, "kind": "exact" if found.exact else "floating point"}
    report |= {key: getattr(found, key) for key in ("mean", "deviation", "bust", "lost", "scores", "beyond")}
    report["habits"] = [habit._asdict() for habit in found.habits]
    report["slips"] = [slip._asdict() | {"position": str(slip.position)} for slip in found.slips]
    if need is not None:
        report |= {"need": need, "value": found.at_least(need)}
    if found.exact:
        report["exact"] = {key: fraction_text(getattr(found.exact, key)) for key in ("mean", "bust", "beyond")}
        report["exact"]["scores"] = {score: fraction_text(chance) for score, chance in found.exact.scores.items()}
    return report


def _echo_league(found: list[Odds], rules: RuleSet, need: int | None) -> None:
    ranked = sorted(found, key=lambda one: -(one.mean if need is None else one.at_least(need)))
    rows = [
        [
            one.strategy,
            f"{one.mean:.6f}",
            f"{one.deviation:.4f}",
            percent(one.bust, 2),
            f"{one.lost:.6f}" if need is None else percent(one.at_least(need), 4),
        ]
        for one in ranked
    ]
    echo_table([["strategy", "mean", "deviation", "bust", "lost" if need is None else f"{need} or more"], *rows])
    for one in ranked:
        if one.exact:
            click.echo(f"{harmless(one.strategy)}: mean = {short_fraction(one.exact.mean)}")
    click.echo(f"Brains a turn ({rules.label}; {'exact' if found[0].exact else 'floating point'}).")


def _write(found: list[Odds], rules: RuleSet, out: str) -> None:
    if not out.lower().endswith(".csv"):
        import_module("zdice.charts.plots").draw_scores(found, rules, out)  # only now, as Matplotlib is slow to load
        return
    with writing(out) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["score", *(cell(one.strategy) for one in found)])
        for score in range(max(len(one.scores) for one in found)):
            writer.writerow([score, *(one.scores.get(score, 0.0) for one in found)])
        writer.writerow(["more", *(one.beyond for one in found)])
