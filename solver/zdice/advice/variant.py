"""What a rule set does to the game: the figures of `compare`, each worked out when it is first read."""

from functools import cached_property
from math import inf

import numpy as np

from zdice.game.independent import turns_played
from zdice.game.menu_player import wins_against_it
from zdice.game.spelling import read_strategy
from zdice.game.winning import Outlook, outlook_at_hand
from zdice.numeric.arrays import Array
from zdice.rules.chance import check_can_score
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing
from zdice.strategies.card_search import cards
from zdice.strategies.spread import Spread, spread
from zdice.turn import solve


class Variant:
    """A rule set, played by so many."""

    def __init__(self, rules: RuleSet, players: int) -> None:
        check_can_score(rules, "there is nothing to compare")
        self.rules, self.players = rules, players

    def __repr__(self) -> str:
        return f"<variant {self.rules.label} for {self.players}>"

    # A turn, played for the most brains

    @cached_property
    def mean(self) -> float:
        return solve(self.rules).value

    @property
    def bust(self) -> float:
        return self._turn.bust

    @property
    def scores(self) -> list[float]:
        """The chance of each score, a bust counting as 0."""
        return [float(chance) for chance in self._turn.scores]

    @cached_property
    def _turn(self) -> Spread:
        return spread(read_strategy(self.rules, "optimal"))

    @cached_property
    def stop_at(self) -> dict[int, int | None]:
        """The simplest rule, which is the small card's: by shotguns, the brains at which to stop, or None for never."""
        entries = {self.rules.shotguns - line.lives: line.on_foot[0][0] for line in cards(self.rules)["small"].lines}
        return {shotguns: None if n == inf else int(n) for shotguns, n in entries.items() if shotguns >= 0}

    @cached_property
    def length(self) -> Array:
        """The chance that a game lasts each number of turns, tiebreaks aside."""
        return turns_played(self.rules, self._turn.scores, self.players)

    @property
    def rounds(self) -> float:
        return float(self.length @ np.arange(len(self.length))) / self.players

    # A game, played to win

    @cached_property
    def _outlook(self) -> Outlook:
        return outlook_at_hand(self.rules, self.players)

    @property
    def estimated(self) -> list[str]:
        """The names of the figures that are estimates."""
        return ["skill"] if self._outlook.solved else ["seats", "head_start", "evened", "skill"]

    @property
    def seats(self) -> list[float]:
        """Each seat's chance to win."""
        return self._chances([0] * self.players)

    @cached_property
    def head_start(self) -> list[int]:
        """The brains for each seat to begin with that bring the best seat and the worst nearest together.

        A brain is given to whoever is worst off, again and again, until everyone has had one.
        """
        starts = [[0] * self.players]
        while not min(starts[-1]):
            worst = int(np.argmin(self._chances(starts[-1])))
            if starts[-1][worst] + 1 == self.rules.target:
                break
            starts.append([score + (seat == worst) for seat, score in enumerate(starts[-1])])
        return min((start for start in starts if not min(start)), key=lambda start: np.ptp(self._chances(start)))

    @property
    def evened(self) -> list[float]:
        """Each seat's chance with that head start."""
        return self._chances(self.head_start)

    @cached_property
    def skill(self) -> float:
        """How often the simplest rule beats perfect play, in a game of two with the seats shuffled."""
        return wins_against_it(self.rules, spread(read_strategy(self.rules, "card-small")).scores)

    def _chances(self, scores: list[int]) -> list[float]:
        return [float(chance) for chance in self._outlook.chances(Standing(tuple(scores)))]
