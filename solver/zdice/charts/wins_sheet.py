"""The charts of a two-player game."""

from collections.abc import Callable
from itertools import product

import numpy as np

from zdice.charts import card_words as words
from zdice.charts.labels import shade_for
from zdice.charts.sheet import Cell, Grid, Sheet
from zdice.game.solver import game_of
from zdice.game.win_card_search import rough_turn
from zdice.numeric.arrays import Array
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing
from zdice.strategies.rough_turn import SCORES
from zdice.strategies.win_card import COLUMNS

SEATS = ("You play first", "You play second")
WIDEST_PAIR = 15  # the highest target with which both seats' grids fit side by side


def stopping_points(rules: RuleSet) -> dict[int, Array]:
    """For each number of lives, the brains at which to stop with even feet: by seat, own score and rival's score."""
    game, turn = game_of(rules, 2), rough_turn(rules)
    premiums = turn.premiums(np.array([game.outlook(one, range(SCORES))[:, one.seat] for one in _standings(rules)]))
    points = {}
    for lives in range(min(COLUMNS, rules.shotguns), 0, -1):
        visits = np.where((turn.lives == lives) & (turn.balance == 0), turn.visits, 0)
        by_brains = visits[:, None] * np.eye(SCORES)[turn.brains]
        stops = (premiums @ by_brains <= 0) & by_brains.any(axis=0)
        stops[:, 0], stops[:, -1] = False, True
        points[lives] = stops.argmax(axis=1).reshape(len(SEATS), rules.target, -1)
    return points


def _standings(rules: RuleSet) -> list[Standing]:
    places = product(range(len(SEATS)), range(rules.target), range(rules.target))
    return [Standing((rival, own) if seat else (own, rival), seat) for seat, own, rival in places]


def _grids(title: str, numbers: Array, cell: Callable[[float], Cell]) -> list[Grid]:
    """One for each seat."""
    scores = [Cell(str(score)) for score in range(numbers.shape[1])]
    heads = [[Cell(""), Cell("your rival's score", len(scores))], [Cell("yours"), *scores]]
    return [
        Grid(f"{seat}: {title}", heads, [[own, *map(cell, row)] for own, row in zip(scores, rows, strict=True)])
        for seat, rows in zip(SEATS, numbers.tolist(), strict=True)
    ]


def wins_sheet(rules: RuleSet) -> Sheet:
    game, grids = game_of(rules, 2), []
    game.solve()
    for lives, points in stopping_points(rules).items():
        title = f"with {words.shotguns(rules, lives).lower()}, stop at"
        grids += _grids(title, points, lambda brains: Cell(str(brains), shade=shade_for(brains)))
    chances = np.reshape([game.chances(one)[one.seat] for one in _standings(rules)], (len(SEATS), rules.target, -1))
    grids += _grids("chance to win, %", chances, lambda p: Cell(f"{min(max(p * 100, 1), 99):.0f}", shade=p))
    safe, risky = words.colours(rules)
    notes = [
        "Scores are those from before this turn. Stop when you have that many brains this turn, or more.",
        "Stopping points are for even feet or none, and are estimated over the cups that go with so many brains. "
        f"Go on longer with more {safe} feet, and stop sooner with more {risky}.",
        "Chances are at the start of your turn, if both play perfectly; 1 and 99 take in all beyond them.",
    ]
    return Sheet(
        f"{words.game_title(rules)}: two players", notes, grids, across=2 if rules.target <= WIDEST_PAIR else 1
    )
