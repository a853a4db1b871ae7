import click

from zdice.advice.match import match as play
from zdice.cli.common import echo_json, echo_table, json_option, numbers, percent, rules_options
from zdice.reading.rule_files import as_options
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
    ranges = [f"{low:.1%} to {high:.1%}" for low, high in found.intervals or ()] or [""] * len(strategies)
    rows = [
        ["any" if shuffle_seats else str(seat), name, percent(chance, 1 if found.games else 4), interval]
        for seat, (name, chance, interval) in enumerate(zip(found.strategies, found.wins, ranges, strict=True), 1)
    ]
    echo_table([["seat", "strategy", "wins", "95% interval" if found.games else ""], *rows], left=(1,))
    if rules.tiebreak != "until-decided":
        click.echo(f"A shared win: {percent(found.shared, 4)}, counted above by shares.")
    if scores:
        click.echo(f"Head starts: {', '.join(map(str, numbers(scores, '--scores') or ()))}.")
    if not found.heeds_scores and not shuffle_seats:
        click.echo(
            "These players ignore the score, so none gains by knowing what to beat. For each seat's chance when all "
            f"play to win: zdice compare --players {len(strategies)} {as_options(rules)}"
        )
    how = f"Simulated, over {found.games:,} games" if found.games else "Computed in floating point"
    return click.echo(f"{how} ({rules.label}).")
