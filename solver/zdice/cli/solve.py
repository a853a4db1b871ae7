from typing import Any

import click

from zdice import turn
from zdice.cli.common import echo_json, json_option, numbers, rules_options
from zdice.cli.solve_game import final_round_report, game_report, tiebreaks_report
from zdice.errors import InputError
from zdice.export.policy_csv import write_policy
from zdice.game.win_table import MOST_SOLVED
from zdice.phrases import fraction_text, short_fraction
from zdice.reading.rule_files import as_options
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import MOST_PLAYERS
from zdice.storage.output import ending, writing
from zdice.turn import Solution, check_fraction, exact_value, has_fractions, proof_of


@click.command()
@click.option("--exact", is_flag=True, help="Give the value as a fraction.")
@click.option("--prove", is_flag=True, help="Prove bounds on every value, and that every action is optimal.")
@click.option(
    "--players",
    type=click.IntRange(2, MOST_PLAYERS),
    metavar="2|3",
    help="Solve the whole game, for the chance to win.",
)
@click.option("--tiebreaks", is_flag=True, help="Solve every tiebreak now, so that crowded final rounds are quick.")
@click.option("--scores", metavar="A,B,...", help="Solve a final round: the banked scores, in seat order.")
@click.option("--seat", type=int, metavar="N", help="The seat on turn in that round, from 1.")
@click.option("--fresh", is_flag=True, help="Use nothing shipped or cached.")
@click.option(
    "--out",
    metavar="FILE",
    help="Write the policy (.csv, .csv.gz); with --players or --tiebreaks, the win chances (.json).",
)
@json_option
@rules_options
def solve(
    rules: RuleSet,
    exact: bool,
    prove: bool,
    players: int | None,
    tiebreaks: bool,
    scores: str | None,
    seat: int | None,
    fresh: bool,
    out: str | None,
    as_json: bool,
) -> None:
    """Solve a turn, a final round, or a whole game."""
    if players and players > MOST_SOLVED:
        raise InputError(
            f"a whole game can be solved for 2 or 3 players; to estimate one of {players}, "
            f"run: zdice compare --players {players} {as_options(rules)}"
        )
    final_round = scores is not None or seat is not None
    if final_round and (players or tiebreaks or exact or prove or out):
        raise InputError("--scores and --seat do not go with --players, --tiebreaks, --exact, --prove or --out")
    if (players or tiebreaks) and (exact or prove):
        raise InputError("--exact and --prove are for a turn; a game is solved in floating point")
    if (players or tiebreaks) and out and out != "-" and ending(out) != ".json":
        raise InputError("the win chances are written as .json")
    if players and tiebreaks:
        raise InputError("--tiebreaks solves them for any number of players; leave out --players")
    if final_round:
        report, lines = final_round_report(rules, numbers(scores, "--scores"), seat, fresh)
    elif tiebreaks:
        report, lines = tiebreaks_report(rules, fresh, out)
    elif players:
        report, lines = game_report(rules, players, fresh, out)
    else:
        report, lines = _turn(rules, exact, prove, fresh, out)
    if out == "-":
        return
    if as_json:
        echo_json({"rules": rules.label} | report)
    else:
        click.echo("\n".join(lines))


def _turn(rules: RuleSet, exact: bool, prove: bool, fresh: bool, out: str | None) -> tuple[dict[str, Any], list[str]]:
    if out and out != "-" and ending(out) != ".csv":
        raise InputError("the policy is written as .csv or .csv.gz")
    solution = Solution(rules, fresh=True) if fresh else turn.solve(rules)
    report: dict[str, Any] = {"objective": "brains", "kind": "floating point", "value": solution.value, **solution.size}
    lines = solution.lines()[1:]
    if prove and not fresh:
        check_fraction(proof_of(solution))
    if exact:
        if has_fractions(rules):
            value = exact_value(rules, fresh=fresh)
            report |= {"kind": "exact", "exact": fraction_text(value)}
            lines.insert(0, f"Exactly {short_fraction(value)}")
        else:
            click.echo(f"The fraction for {rules.label} is out of reach; proving bounds in its place.", err=True)
            prove = True
    if prove:
        proof = proof_of(solution)
        check_fraction(proof)
        report |= {
            "kind": "exact" if "exact" in report else "proved",
            "lower": str(proof.lower),
            "upper": str(proof.upper),
        }
        report |= {
            "width": float(proof.width),
            "proved": proof.proved,
            "ties": proof.ties,
            "undecided": proof.undecided,
        }
        lines += proof.lines()
    if out:
        with writing(out) as file:
            write_policy(solution, file)
        lines.append(f"Wrote the policy to {out}.")
    return report, [solution.lines(report["kind"])[0], *lines]
