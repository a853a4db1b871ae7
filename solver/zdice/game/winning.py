"""Playing one turn to win: from the solved game where that is at hand or cheap, and otherwise from the estimate."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache
from math import inf

import numpy as np

from zdice.game.chase import shares
from zdice.game.estimate import Estimate
from zdice.game.final_round import reduced
from zdice.game.menu_making import menu_for
from zdice.game.solver import game_of
from zdice.game.win_table import MOST_SOLVED, MOST_TIED
from zdice.game.work import ON_A_FINAL_ROUND, ON_A_GAME, seconds_for
from zdice.numeric.arrays import Array
from zdice.reading.rule_files import as_options
from zdice.rules.chance import check_can_score
from zdice.rules.dice import Face
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, after_turn
from zdice.strategies.base import Best
from zdice.turn import SHOWN, Goal, SolvedTurn, turn_of

KEPT_STATES = 5_000_000  # of the solved turns that the strategy keeps, which bounds its memory


@dataclass(frozen=True)
class Outlook:
    """Everyone's chances from some point in a game onward."""

    chances: Callable[[Standing], Array]
    """Each seat's chance to win at that standing, or at any that can follow it. A shared win counts as its share."""
    solved: bool
    """False if the chances are estimated."""
    reach: int
    """The most brains that a turn is taken to gain."""
    command: str | None = None
    """If the chances are estimated, the command that would solve them, if there is one."""


def outlook_for(rules: RuleSet, standing: Standing) -> Outlook:
    """The solved game if it is shipped, cached or cheap, and otherwise the estimate. It never starts a long solve."""
    if standing.winners:
        return Outlook(shares, True, 0)
    if standing.closing:
        return _final_round(rules, standing)
    if (players := len(standing.scores)) > MOST_SOLVED:
        return estimated(rules)
    game = game_of(rules, players)
    if game.is_solved or seconds_for(rules, game.turns_to_solve()) <= ON_A_GAME:
        return Outlook(game.chances, True, game.reach)
    return estimated(rules, _command(rules, f"--players {players}"))


def outlook_at_hand(rules: RuleSet, players: int) -> Outlook:
    """A whole game: solved if it is shipped or cached, and otherwise estimated."""
    if players <= MOST_SOLVED and (game := game_of(rules, players)).is_solved:
        return Outlook(game.chances, True, game.reach)
    return estimated(rules)


def _final_round(rules: RuleSet, standing: Standing) -> Outlook:
    game = game_of(rules, len(standing.scores))
    tiebreaks, the_rest = (seconds_for(rules, turns) for turns in game.final_rounds.turns_to_solve(standing))
    if tiebreaks + the_rest <= ON_A_FINAL_ROUND:
        game.solve_after(standing)
        return Outlook(game.chances, True, game.reach)
    if game.players == 2:
        return estimated(rules, _command(rules, "--players 2"))
    if the_rest <= ON_A_FINAL_ROUND and MOST_SOLVED < game.players <= MOST_TIED:
        return estimated(rules, _command(rules, "--tiebreaks"))
    scores = ",".join(map(str, standing.scores))
    return estimated(rules, _command(rules, f"--scores {scores} --seat {standing.seat + 1}"))


def estimated(rules: RuleSet, command: str | None = None) -> Outlook:
    check_can_score(rules, "no game would end")
    return Outlook(_estimate(rules).chances, False, menu_for(rules).turns.shape[1], command)


@lru_cache(maxsize=8)
def _estimate(rules: RuleSet) -> Estimate:
    return Estimate(rules, menu_for(rules).turns)


def _command(rules: RuleSet, option: str) -> str:
    return f"zdice solve {option} {as_options(rules)}"


@lru_cache(maxsize=2)
def solve_for_win(rules: RuleSet, standing: Standing, skipped: int = 0) -> Goal:
    """The turn solved for the chance to win, for positions that hold `skipped` more brains than they show."""
    return _turn_against(outlook_for(rules, standing), rules, standing, skipped)


def _turn_against(outlook: Outlook, rules: RuleSet, standing: Standing, skipped: int = 0) -> Goal:
    held = SHOWN + sum(die.number * (1 + die.has(Face.DOUBLE_BRAIN)) for die in rules.dice)
    brains = [0, *range(skipped + 1, skipped + held + outlook.reach + 1)]
    payoff = [outlook.chances(after_turn(rules, standing, banked))[standing.seat] for banked in brains]
    return Goal(rules, "win", np.array(payoff))


class Win(Best):
    """The best chance to win. Outside a game, it plays the first turn of two players."""

    uses_scores = True

    def __init__(self, rules: RuleSet) -> None:
        def solved(standing: Standing | None) -> SolvedTurn:
            standing = standing or Standing((0, 0))
            # A crowded final round takes a second or so to solve, which one question can spare and many games cannot.
            if len(standing.scores) > MOST_SOLVED and len(standing.closing) > 2:
                goal = _turn_against(estimated(rules), rules, standing)
            else:
                goal = solve_for_win(rules, standing)
            goal.solve_from(goal.turn.stages[0])
            return goal

        super().__init__(rules, "win", lru_cache(maxsize=1 + KEPT_STATES // turn_of(rules).size)(solved))

    def situation(self, standing: Standing) -> Hashable:
        if not standing.closing:
            return standing
        seats, among = reduced(self.rules, standing, inf)
        return among if standing.seat in seats else None
