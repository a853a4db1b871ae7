"""zdice simulate"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from typing import IO, Any, NamedTuple

import click
import numpy as np

from zdice.cli.common import echo_json, format_for, json_option, rules_options
from zdice.errors import InputError
from zdice.game.spelling import read_strategies, read_strategy
from zdice.phrases import harmless
from zdice.progress import task
from zdice.rules.ruleset import RuleSet
from zdice.simulator.faults import BY_MECHANISM, GAME_FAULTS, LOG_FAULTS, read_faults
from zdice.simulator.games import play_games
from zdice.simulator.logs import Log, Row, row_writer
from zdice.simulator.turns import Simulator, batches
from zdice.storage.output import writing

FORMATS = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl"}
_FAULTS = "\b\nFaults:\n" + "\n".join(f"  {name:<10} {', '.join(faults)}" for name, faults in BY_MECHANISM.items())

Summary = tuple[dict[str, Any], list[str]]  # as JSON, and as lines


class Run(NamedTuple):
    """What to play by, and what to write."""

    rules: RuleSet
    seed: int
    faults: frozenset[str]
    log: Log | None
    file: IO[str] | None
    as_jsonl: bool

    @property
    def logs_rolls(self) -> bool:
        return bool(self.log and self.log.rolls)

    def writer(self, columns: Sequence[str]) -> Callable[[Iterable[Row]], None]:
        return row_writer(self.file, columns, self.as_jsonl) if self.file else lambda rows: None


@click.command(epilog=_FAULTS)
@click.argument("strategies", nargs=-1, metavar="[STRATEGY]...")
@click.option("--turns", type=click.IntRange(1), metavar="N", help="Play N turns of one strategy.")
@click.option("--games", type=click.IntRange(1), metavar="N", help="Play N games, a strategy to a seat.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="S", help="The same seed gives the same play.")
@click.option("--log", type=click.Choice(["rolls", "turns"]), help="Write a row for each roll, or each turn.")
@click.option("--out", metavar="FILE", help="Where: .csv or .jsonl, perhaps .gz. With no --log, the totals.")
@click.option("--fault", multiple=True, metavar="NAME", help="Plant a known fault. Give it again for another.")
@click.option("--shuffle-seats", is_flag=True, help="Seat the players at random in each game.")
@json_option
@rules_options
def simulate(
    rules: RuleSet, strategies: tuple[str, ...], turns: int | None, games: int | None, as_json: bool, **how: Any
) -> None:
    """Play with simulated dice."""
    faults = read_faults(rules, how["fault"])
    if (turns is None) == (games is None):
        raise InputError("give either --turns N or --games N")
    if turns and (len(strategies) > 1 or faults & GAME_FAULTS.keys()):
        raise InputError("several strategies, or a fault that shows only in whole games, need --games")
    if faults & LOG_FAULTS.keys() and not how["log"]:
        raise InputError("a fault in the logging needs --log rolls or --log turns")
    out = how["out"] or ("-" if how["log"] else None)
    as_jsonl = as_json if out == "-" else format_for(out, FORMATS, "csv") == "jsonl"
    log = Log(rules, how["log"] == "rolls", faults) if how["log"] else None
    with writing(out) if out else nullcontext() as file:
        run = Run(rules, how["seed"], faults, log, file, as_jsonl)
        if games:
            facts, lines = _games(run, strategies or ("optimal", "optimal"), games, how["shuffle_seats"])
        else:
            facts, lines = _turns(run, strategies[0] if strategies else "optimal", turns or 0)
    if out == "-":
        return
    if as_json:
        echo_json({"rules": rules.label, "seed": run.seed} | facts)
    else:
        click.echo("\n".join(map(harmless, lines)))


def _turns(run: Run, name: str, turns: int) -> Summary:
    strategy, simulator = read_strategy(run.rules, name), Simulator(run.rules, run.seed, run.faults)
    write = run.writer(run.log.columns if run.log else ("score", "count"))
    counts, busts = Counter[int](), 0
    with task("Playing turns", turns) as advance:
        for batch in batches(simulator, strategy, turns, log=run.logs_rolls):
            if run.log:
                write(run.log.rows(batch))
            counts.update(dict(enumerate(np.bincount(batch.scores).tolist())))
            busts += int(batch.busts.sum())
            advance(len(batch.scores))
    scores = dict(sorted(counts.items()))
    if not run.log:
        write(scores.items())
    mean = sum(score * count for score, count in scores.items()) / turns
    line = f"{strategy.name} ({run.rules.label}), {turns:,} simulated turns: mean {mean:.4f}, {busts:,} busts."
    return {"strategy": strategy.name, "turns": turns, "mean": mean, "busts": busts, "scores": scores}, [line]


def _games(run: Run, names: tuple[str, ...], games: int, shuffle: bool) -> Summary:
    strategies, players = read_strategies(run.rules, names), range(len(names))
    columns = ("player", *run.log.columns) if run.log else [f"player{n + 1}" for n in players]
    write, wins, ties = run.writer(("game", *columns)), Counter[int](), Counter[int]()
    played = play_games(run.rules, strategies, games, run.seed, shuffle=shuffle, fault=run.faults, log=run.logs_rolls)
    for number, game in enumerate(played, 1):
        (wins if len(game.winners) == 1 else ties).update(game.winners)
        if run.log:
            write(run.log.game_rows(number, game))
        else:
            write([(number, *(game.scores[game.seating.index(n)] for n in players))])
    lines = [f"Tournament of {games} games ({run.rules.label}, simulated)"]
    for title, counts in (("Wins:", wins), ("Ties:", ties)):
        lines += [title, *(f"  player {n + 1} ({strategies[n].name})  {counts[n]}" for n in players)]
    facts = {"strategies": [strategy.name for strategy in strategies], "games": games}
    return facts | {"wins": [wins[n] for n in players], "ties": [ties[n] for n in players]}, lines
