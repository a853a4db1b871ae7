"""A stand-in for perfect play that needs no turn solved: at every standing, the best turn on the menu."""

from functools import cache

import numpy as np

from zdice.game.dependent import share_of_duels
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

    return share_of_duels(rules, lambda standing: own, best)
