"""Playing one turn to win, for any number of players."""

from collections.abc import Hashable
from contextlib import nullcontext
from functools import lru_cache

import numpy as np

from zdice.game.solver import Game, game_of
from zdice.mdp.graph import Array
from zdice.progress import task
from zdice.rules.dice import Face
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing
from zdice.strategies.base import Best
from zdice.turn.goal import Goal
from zdice.turn.numbering import numbering_of
from zdice.turn.solved import SHOWN, SolvedTurn


def is_approximate(rules: RuleSet, standing: Standing) -> bool:
    """True before the final round, unless there are two players, or three and their game has been solved."""
    players = len(standing.scores)
    return not standing.closing and players > 2 and not (players == 3 and game_of(rules, 3).is_solved)


def from_duels(duel: Game, standing: Standing, brains: range) -> Array:
    """An estimate of the chance to win after banking each of `brains`: the odds against in every duel, added up."""
    if standing.closing:
        return _from_chases(duel, standing, brains)
    odds = np.zeros(len(brains))
    for rival, score in enumerate(standing.scores):
        if rival != standing.seat:
            seat = int(rival < standing.seat)
            pair = (score, standing.score) if seat else (standing.score, score)
            chance = duel.outlook(Standing(pair, seat), brains)[:, seat]
            odds += (1 - chance) / np.maximum(chance, 1e-200)
    return 1 / (1 + odds)


def _from_chases(duel: Game, standing: Standing, brains: range) -> Array:
    """In a final round: the chance to beat those who have played, and to be caught by none of the others."""
    totals = standing.score + np.array(brains)
    played = [score for seat, score in enumerate(standing.scores) if seat not in standing.closing]
    chances: Array = (1 + np.sign(totals - max(played, default=-1))) / 2
    for rival in standing.closing[1:]:
        pairs = [(total, standing.scores[rival]) for total in totals.tolist()]
        chances *= [duel.chances(Standing(pair, 1, (1,)))[0] if pair[0] >= pair[1] else 0.0 for pair in pairs]
    return chances


def payoffs(rules: RuleSet, standing: Standing, brains: range, approximate: bool) -> Array:
    """The chance of the player on turn to win after banking each of `brains`."""
    if approximate:
        return from_duels(game_of(rules, 2), standing, brains)
    game = game_of(rules, len(standing.scores))
    with game.saving(), task("Solving the final round", None) if standing.closing else nullcontext():
        return game.outlook(standing, brains)[:, standing.seat]


@lru_cache(maxsize=2)
def solve_for_win(rules: RuleSet, standing: Standing, skipped: int = 0, approximate: bool | None = None) -> Goal:
    """The turn solved for the chance to win, for positions that hold `skipped` more brains than they show."""
    approximate = is_approximate(rules, standing) if approximate is None else approximate
    reach = game_of(rules, 2 if approximate else len(standing.scores)).reach
    held = SHOWN + sum(die.number * (1 + die.has(Face.DOUBLE_BRAIN)) for die in rules.dice)
    payoff = payoffs(rules, standing, range(skipped, skipped + held + reach + 1), approximate)
    payoff[0] = payoffs(rules, standing, range(1), approximate)[0]
    return Goal(rules, "win", payoff)


class Win(Best):
    """The best chance to win. Outside a game, it plays the first turn of two players."""

    uses_scores = True

    def __init__(self, rules: RuleSet, approximate: bool | None = None) -> None:
        def solved(standing: Standing | None) -> SolvedTurn:
            standing = standing or Standing((0, 0))
            if not standing.closing:
                return solve_for_win(rules, standing, approximate=approximate)
            # A crowded final round takes seconds to solve, which one question can spare and many games cannot.
            return solve_for_win(rules, standing, approximate=len(standing.scores) > 3 and len(standing.closing) > 2)

        super().__init__(rules, "win", lru_cache(maxsize=1 + 5_000_000 // numbering_of(rules).count)(solved))

    def situation(self, standing: Standing) -> Hashable:
        if not standing.closing:
            return standing
        seats, reduced = game_of(self.rules, len(standing.scores)).reduced(standing)
        return reduced if standing.seat in seats else None
