"""A stand-in for perfect play that needs no turn solved: at every standing, the best turn on the menu."""

from collections.abc import Callable
from functools import cache

import numpy as np

from zdice.game.dependent import played_out
from zdice.game.menu_making import menu_for
from zdice.game.winning import outlook_at_hand
from zdice.numeric.arrays import Array
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, after_turn


def wins_against_it(rules: RuleSet, scores: Array) -> float:
    """The share of games of two, with the seats shuffled, won by a player who has these chances of each score."""
    menu, outlook, own = menu_for(rules).turns, cache(outlook_at_hand(rules, 2).chances), scores.tolist()

    @cache
    def best(standing: Standing) -> list[float]:
        payoff = [outlook(after_turn(rules, standing, brains))[standing.seat] for brains in range(menu.shape[1])]
        turn: list[float] = menu[np.argmax(menu @ payoff)].tolist()
        return turn

    def seated(seat: int) -> Callable[[Standing], list[float]]:
        return lambda standing: own if standing.seat == seat else best(standing)

    games = ((seat, played_out(rules, Standing((0, 0)), seated(seat))) for seat in range(2))
    return sum(chance / len(won) for seat, endings in games for won, chance in endings.items() if seat in won) / 2
