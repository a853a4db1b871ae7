from collections import Counter
from contextlib import nullcontext
from typing import IO, Any

import click

from zdice.cli.common import echo_json, json_option, rules_options
from zdice.errors import InputError
from zdice.progress import task
from zdice.rules.ruleset import RuleSet
from zdice.simulator.faults import FAULTS, GAME_FAULTS
from zdice.storage.output import writing


@click.command(epilog=f"Faults: {', '.join(FAULTS)}.")
@click.argument("strategies", nargs=-1, metavar="[STRATEGY]...")
@click.option("--turns", type=click.IntRange(1), metavar="N", help="Play N turns of one strategy.")
@click.option("--games", type=click.IntRange(1), metavar="N", help="Play N games, a strategy to a seat.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="S", help="The same seed gives the same play.")
@click.option("--log", type=click.Choice(["rolls", "turns"]), help="Write a row for each roll, or each turn.")
@click.option("--out", metavar="FILE", help="Where: .csv or .jsonl, perhaps .gz. With no --log, the totals.")
@click.option("--fault", metavar="NAME", help="Plant a known fault.")
@click.option("--shuffle-seats", is_flag=True, help="Seat the players at random in each game.")
@json_option
@rules_options
def simulate(
    rules: RuleSet, strategies: tuple[str, ...], turns: int | None, games: int | None, as_json: bool, **how: Any
) -> None:
    """Play with simulated dice."""
    if (turns is None) == (games is None):
        raise InputError("give either --turns N or --games N")
    if turns and (len(strategies) > 1 or how["fault"] in GAME_FAULTS):
        raise InputError("several strategies, or a fault in how games end, need --games")
    out = how["out"] or (how["log"] and "-")
    with writing(out) if out else nullcontext() as file:
        how["jsonl"] = bool(out and out.removesuffix(".gz").endswith((".jsonl", ".ndjson"))) or (out == "-" and as_json)
        if turns:
            report, lines = _turns(rules, strategies or ("optimal",), turns, file, how)
        else:
            report, lines = _games(rules, strategies or ("optimal",) * 2, games or 0, file, how)
    if out != "-":
        echo_json({"rules": rules.name, "seed": how["seed"]} | report) if as_json else click.echo("\n".join(lines))


def _turns(
    rules: RuleSet, names: tuple[str, ...], turns: int, file: IO[str] | None, how: dict[str, Any]
) -> tuple[dict[str, Any], list[str]]:
    import numpy as np

    from zdice.game.spelling import read_strategy
    from zdice.simulator import logs
    from zdice.simulator.turns import Simulator, batches

    strategy, log = read_strategy(rules, names[0]), how["log"]
    simulator = Simulator(rules, how["seed"], how["fault"])
    columns = {"rolls": logs.ROLL_COLUMNS, "turns": logs.TURN_COLUMNS, None: ("score", "count")}[log]
    write = logs.row_writer(file, columns, how["jsonl"]) if file else lambda rows: None
    counts, busts = Counter[int](), 0
    with task("Playing turns", turns) as advance:
        for batch in batches(simulator, strategy, turns, log=log == "rolls"):
            if log:
                write(
                    logs.roll_rows(rules, batch, counts.total())
                    if log == "rolls"
                    else logs.turn_rows(batch, counts.total())
                )
            counts.update(dict(enumerate(np.bincount(batch.scores).tolist())))
            busts += int(batch.busts.sum())
            advance(len(batch.scores))
    if not log:
        write(sorted(counts.items()))
    mean = sum(score * count for score, count in counts.items()) / turns
    report = {
        "strategy": strategy.name,
        "turns": turns,
        "mean": mean,
        "busts": busts,
        "scores": dict(sorted(counts.items())),
    }
    return report, [f"{strategy.name} ({rules.name}), {turns:,} simulated turns: mean {mean:.4f}, {busts:,} busts."]


def _games(
    rules: RuleSet, names: tuple[str, ...], games: int, file: IO[str] | None, how: dict[str, Any]
) -> tuple[dict[str, Any], list[str]]:
    from zdice.game.spelling import read_strategies
    from zdice.simulator import logs
    from zdice.simulator.games import play_games

    strategies, log, players = read_strategies(rules, names), how["log"], range(len(names))
    columns = {"rolls": ("player", *logs.ROLL_COLUMNS), "turns": ("player", *logs.TURN_COLUMNS)}
    heads = ("game", *columns.get(log, [f"player{n + 1}" for n in players]))
    write = logs.row_writer(file, heads, how["jsonl"]) if file else lambda rows: None
    wins, ties, turns = Counter[int](), Counter[int](), 0
    played = play_games(
        rules, strategies, games, how["seed"], shuffle=how["shuffle_seats"], fault=how["fault"], log=log == "rolls"
    )
    for number, game in enumerate(played, 1):
        (wins if len(game.winners) == 1 else ties).update(game.winners)
        if not log:
            write([(number, *(game.scores[game.seating.index(n)] for n in players))])
        for player, turn in game.turns if log else ():
            rows = logs.roll_rows(rules, turn, turns) if log == "rolls" else logs.turn_rows(turn, turns)
            write((number, player + 1, *row) for row in rows)
            turns += 1
    lines = [f"Tournament of {games} games ({rules.name}, simulated)"]
    for title, counts in (("Wins:", wins), ("Ties:", ties)):
        lines += [title, *(f"  player {n + 1} ({strategies[n].name})  {counts[n]}" for n in players)]
    report = {"strategies": [s.name for s in strategies], "games": games}
    return report | {"wins": [wins[n] for n in players], "ties": [ties[n] for n in players]}, lines
