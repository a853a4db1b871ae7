"""The charts of a two-player game."""

from itertools import product

import numpy as np

from zdice.charts.sheet import Cell, Grid, Sheet
from zdice.game.solver import game_of
from zdice.game.spelling import read_strategy
from zdice.game.winning import solve_for_win
from zdice.phrases import plural
from zdice.progress import task
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing
from zdice.strategies.visits import visits_of
from zdice.turn.builder import graph_of


def _typical(rules: RuleSet) -> list[Position]:
    """For one life left and for two: the position with no brains and one or two feet that is met most."""
    graph, (start, visits) = graph_of(rules), visits_of(read_strategy(rules, "optimal"), 1)
    states = np.flatnonzero(np.diff(start))
    positions = [graph.numbering.position(state) for state in states[np.argsort(-visits)][:500].tolist()]
    found = (
        next((p for p in positions if p.lives == lives and not p.item and not p.is_start), None) for lives in (2, 1)
    )
    return [position for position in found if position]


def wins_sheet(rules: RuleSet) -> Sheet:
    game, scores, typical = game_of(rules, 2), range(rules.target), _typical(rules)
    cells: dict[tuple[int, int, int], list[Cell]] = {}
    game.solve()
    with task("Finding the stopping points", 2 * len(scores) ** 2) as advance:
        for seat, own, other in product((0, 1), scores, scores):
            standing = Standing((other, own) if seat else (own, other), seat)
            chance, goal = game.chances(standing)[seat], solve_for_win(rules, standing)
            stops = [
                next(n for n in range(goal.widest + 1) if goal.best(position._replace(brain_tokens=n)) is Action.STOP)
                for position in typical
            ]
            cells[seat, own, other] = [
                Cell(f"{min(max(chance * 100, 1), 99):.0f}", shade=chance),
                *(Cell(str(n), shade=min(n / 14, 1)) for n in stops),
            ]
            advance(1)
    heads = [
        [Cell(""), Cell("the other player's score", len(scores))],
        [Cell("yours"), *(Cell(str(n)) for n in scores)],
    ]
    titles = [
        "chance to win, %",
        *(f"stop at, with {plural(p.shotguns, 'shotgun')}" for p in typical),
    ]
    grids = [
        Grid(
            f"Seat {seat + 1}: {title}",
            heads,
            [[Cell(str(own)), *(cells[seat, own, n][part] for n in scores)] for own in scores],
        )
        for part, title in enumerate(titles)
        for seat in (0, 1)
    ]
    notes = [
        "Two players, both playing to win. Chances are at the start of your turn; 1 and 99 take in all beyond them.",
        "A stopping point is the fewest brains with which to stop.",
    ]
    notes += [f"The dice taken for {str(position).partition(', ')[2]}." for position in typical]
    return Sheet(f"{rules.title}: playing to win", notes, grids, across=1 + (rules.target < 16))
