"""A whole game, solved."""

from collections.abc import Sequence

from zdice.checked import checked
from zdice.errors import InputError
from zdice.game.solver import Game, game_of
from zdice.phrases import TableLine
from zdice.reading.rule_files import load_rules
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import standing_from
from zdice.shown import Shown


class SolvedGame(Shown):
    """A game in which everyone plays to win. Get one from `solve_game`."""

    def __init__(self, rules: RuleSet, players: int) -> None:
        self.rules, self.players, self._game = rules, players, game_of(rules, players)
        self.wins = self.chances([0] * players, 1)
        """Each seat's chance to win, from the start."""

    def __repr__(self) -> str:
        return f"<game of {self.rules.label} for {self.players}: the first seat wins {self.wins[0]:.6f}>"

    def lines(self) -> list[str]:
        return game_lines(self._game)

    def chances(self, scores: Sequence[int], seat: int) -> list[float]:
        """Each seat's chance to win, when these scores are banked and `seat` (from 1) is about to begin a turn."""
        if len(scores) != self.players:
            raise InputError(f"this game needs {self.players} scores, not {len(scores)}")
        return [float(chance) for chance in self._game.chances(standing_from(self.rules, scores, seat - 1))]


def game_lines(game: Game) -> list[str]:
    wins = game.chances(game.opening).tolist()
    if game.players == 2:
        error = f"Estimated error {game.error:.0e}, from the residuals and the scores left out; it is not proved."
    else:
        error = f"Largest residual {game.table.residual:.1e}. Between equal actions a player stops, or else rolls."
    return [f"{game.rules.label}, {game.players} players, each playing to win (floating point):", *by_seat(wins), error]


def by_seat(wins: list[float]) -> list[str]:
    cells = [(f"seat {seat} wins", f"{chance:.9f}") for seat, chance in enumerate(wins, 1)]
    return [TableLine.of(f"  {' '.join(row)}", row) for row in cells]


@checked
def solve_game(rules: RuleSet | str = "base", players: int = 2) -> SolvedGame:
    """Solve the game for two or three players, unless it is shipped or cached. A large set can take hours.

    A shared win counts as its share. From then on, `advise` uses the solved game in place of an estimate.

    >>> import zdice
    >>> game = zdice.solve_game("base")
    >>> [round(chance, 3) for chance in game.chances([8, 3], seat=2)]
    [0.643, 0.357]
    """
    if players not in (2, 3):
        raise InputError(f"a whole game can be solved for 2 or 3 players, not {players}; advise() estimates the rest")
    return SolvedGame(load_rules(rules), players)
