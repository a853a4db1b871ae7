import click

from zdice.advice.match import match as play
from zdice.cli.common import echo_json, echo_lines, json_option, numbers, rules_options
from zdice.rules.ruleset import RuleSet


@click.command()
@click.argument("strategies", nargs=-1, required=True, metavar="STRATEGY STRATEGY...")
@click.option("--shuffle-seats", is_flag=True, help="Seat them at random, not in the order given.")
@click.option("--scores", metavar="A,B,...", help="Head starts, one for each strategy.")
@click.option("--games", type=click.IntRange(1), default=5000, metavar="N", help="Games to play, if it must simulate.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="S", help="The seed, if it must simulate.")
@json_option
@rules_options
def match(
    rules: RuleSet,
    strategies: tuple[str, ...],
    shuffle_seats: bool,
    scores: str | None,
    games: int,
    seed: int,
    as_json: bool,
) -> None:
    """Each strategy's chance to win a whole game."""
    found = play(
        strategies, rules, shuffle_seats=shuffle_seats, scores=numbers(scores, "--scores"), games=games, seed=seed
    )
    kind = "simulated" if found.games else "floating point"
    if as_json:
        report = {
            "rules": rules.label,
            "kind": kind,
            "strategies": found.strategies,
            "wins": found.wins,
            "shared": found.shared,
        }
        return echo_json(report | ({"games": found.games, "intervals": found.intervals} if found.games else {}))
    return echo_lines(found.lines())
