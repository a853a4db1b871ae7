"""A player for tournaments in the `zombiedice` package, which it does not need until it takes a turn.

from zdice.grading.zombies import RULES
from zdice.bot import WinZombie
zombiedice.runTournament([WinZombie("zdice"), my_bot], numGames=1000)
"""

from typing import Any

from zdice.game.winning import Win
from zdice.grading.zombies import RULES
from zdice.reading.logged_rolls import read_roll
from zdice.rules.play import play
from zdice.rules.position import Action, start
from zdice.rules.standing import MOST_PLAYERS, standing_from

__all__ = ["WinZombie"]


class WinZombie:
    """Plays for the best chance to win, by that package's rules: it refills when short, and has one tiebreak round."""

    def __init__(self, name: str = "zdice") -> None:
        self.name = name
        self._rules = RULES
        self._strategy = Win(self._rules)

    def turn(self, gameState: dict[str, Any]) -> None:
        import zombiedice  # noqa: PLC0415 - it is optional, and importing it changes the working directory

        scores = {name: max(gameState["SCORES"][name], 0) for name in gameState["ORDER"]}  # a crashed bot has -1
        rivals = sorted(scores.keys() - {self.name}, key=lambda name: (-scores[name], name))[: MOST_PLAYERS - 1]
        seats = [name for name in scores if name == self.name or name in rivals]
        standing = standing_from(self._rules, [scores[name] for name in seats], seats.index(self.name))
        position = start(self._rules)
        while Action.ROLL in self._strategy.chances(position, standing=standing):
            roll = read_roll(self._rules, list(zombiedice.roll()["rolls"]))
            played = play(position, Action.ROLL, roll)
            if played.ended:
                return
            position = played.position
