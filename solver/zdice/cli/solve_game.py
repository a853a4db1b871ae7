"""The part of `zdice solve` that is about whole games."""

from typing import Any

from zdice.advice.objective import standing_of
from zdice.advice.whole_game import by_seat, game_lines
from zdice.errors import InputError
from zdice.game.solver import Game
from zdice.game.win_table import MOST_TIED
from zdice.reading.rule_files import as_options
from zdice.rules.ruleset import RuleSet
from zdice.storage.output import writing


def game_report(rules: RuleSet, players: int, fresh: bool, out: str | None) -> tuple[dict[str, Any], list[str]]:
    game = Game(rules, players, fresh=fresh)
    wins = game.chances(game.opening).tolist()
    report = {"objective": "win", "kind": "floating point", "players": players, "value": wins[0], "wins": wins}
    report |= {"residual": game.table.residual} | ({"error": game.error} if players == 2 else {})
    if out:
        _write_chances(game, f"--players {players}", out)
    return report, game_lines(game)


def final_round_report(
    rules: RuleSet, scores: list[int] | None, seat: int | None, fresh: bool
) -> tuple[dict[str, Any], list[str]]:
    standing = standing_of(rules, scores, seat)
    if not standing or not standing.closing:
        raise InputError(f"--scores solves a final round, and nobody has {rules.target} yet; try --players")
    game = Game(rules, len(standing.scores), fresh=fresh)
    with game.saving(always=True):
        game.solve_after(standing)
        wins = game.chances(standing).tolist()
    report = {"objective": "win", "kind": "floating point", "players": game.players, "wins": wins}
    lines = [f"{rules.label}, the final round from seat {seat}'s turn, each playing to win (floating point):"]
    return report | {"residual": game.table.residual}, [*lines, *by_seat(wins)]


def tiebreaks_report(rules: RuleSet, fresh: bool, out: str | None) -> tuple[dict[str, Any], list[str]]:
    if rules.tiebreak == "shared" or rules.ending == "instant":
        raise InputError("these rules have no tiebreaks to solve")
    game = Game(rules, MOST_TIED, fresh=fresh)
    found = game.tiebreaks()
    lines = [f"{rules.label}, each seat's chance to win a tiebreak (floating point):"]
    lines += [f"  {players} players: " + ", ".join(f"{p:.6f}" for p in chances) for players, chances in found.items()]
    if out:
        _write_chances(game, "--tiebreaks", out)
    return {"objective": "win", "kind": "floating point", "tiebreaks": found, "residual": game.table.residual}, lines


def _write_chances(game: Game, option: str, out: str) -> None:
    with writing(out) as file:
        file.write(game.table.dumps(game.rules, f"zdice solve {as_options(game.rules)} {option} --fresh --out {out}"))
