"""The figures that the guide quotes."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from zdice import load_rules, match
from zdice.advice.variant import Variant
from zdice.charts.wins_sheet import stopping_points
from zdice.game import dependent
from zdice.game.menu import WIDTH
from zdice.game.menu_making import menu_for
from zdice.game.spelling import read_strategy
from zdice.game.win_card_search import GAMES, rough_turn, stakes_in, win_card
from zdice.game.winning import estimated
from zdice.rules.ruleset import HAND, OPTIONS, RuleSet
from zdice.rules.standing import Standing, after_turn
from zdice.strategies.card_search import cards
from zdice.strategies.spread import spread
from zdice.turn import Goal, solve_for_need, turn_of

PLAYERS = range(2, 7)
MOST_STATES = 200_000  # with more, a match against `win` takes many minutes, and the win card's chance is estimated
TURNS_DEALT = 3_000_000  # for that estimate
SEED = 1  # not the search's, so that the win card is measured on games of its own
GAMES_SAMPLED, TURNS_SOLVED = 200, 24  # where the game is not solved
OWN_SCORE = 4  # in the picture of how bold to be
HABITS = {
    "The win card": "win-card",
    "The most brains each turn, played perfectly": "optimal",
    "The card by feet and cup": "card",
    "The card by your feet": "card-medium",
    "The three rules": "card-small",
    "Stop at two shotguns": "stop when shotguns >= 2",
    "Stop at three brains": "stop when brains >= 3",
    "Stop at four brains": "stop when brains >= 4",
    "Roll twice": "stop when rolls >= 2",
    "Roll until you lead; if ahead, to two shotguns": (
        "stop when lead <= 0 and lead + brains > 0 or lead > 0 and shotguns >= 2"
    ),
    "Stop at one shotgun": "stop when shotguns >= 1",
    "Toss a coin": "stop when coin",
}


def turn_figures(rules: RuleSet) -> dict[str, Any]:
    best = Variant(rules, 2)
    return {
        "bust": best.bust,
        "target in passing": sum(best.scores[rules.target :]),
        "target if trying": solve_for_need(rules, rules.target).value,
    }


def win_card_figures(rules: RuleSet) -> dict[str, Any]:
    """Its chance against best play, in a random seat."""
    card, turn = win_card(rules), rough_turn(rules, TURNS_DEALT)
    two, four = (stakes_in(rules, players, GAMES, SEED) for players in (2, 4))
    small = turn_of(rules).size <= MOST_STATES
    return {
        "two": match(["win-card", "win"], rules, shuffle_seats=True).wins[0] if small else None,
        "two, estimated": 1 / 2 + two.gain(rules, turn, card) - (0 if two.solved else _menu_shortfall(rules)),
        "four, estimated": 1 / 4 + four.gain(rules, turn, card),
    }


def _menu_shortfall(rules: RuleSet) -> float:
    """What the best turns on the menu give away in a game of two, from a sample of standings solved in full."""
    menu, chances, random = menu_for(rules).turns, cache(estimated(rules).chances), np.random.default_rng(SEED)
    met = []
    for _ in range(GAMES_SAMPLED):
        standing = Standing((0, 0))
        while not standing.winners:
            payoff = np.array([chances(after_turn(rules, standing, brains))[standing.seat] for brains in range(WIDTH)])
            best = menu[(menu @ payoff).argmax()]
            met.append((standing.score, standing.rival_score, payoff, best @ payoff))
            standing = after_turn(rules, standing, int(random.choice(WIDTH, p=best)))
    met.sort(key=lambda one: (one[0], one[1]))  # so that an evenly spaced sample covers the game
    sample = [met[int((nth + 0.5) * len(met) / TURNS_SOLVED)] for nth in range(TURNS_SOLVED)]
    shortfalls = [Goal(rules, "win", payoff).value - value for _, _, payoff, value in sample]
    return float(np.mean(shortfalls)) * len(met) / GAMES_SAMPLED / 2


def game_figures(rules: RuleSet) -> dict[str, Any]:
    points = stopping_points(rules)
    return {
        "habits": _habits(rules),
        "stopping points": {lives: by_seat[:, OWN_SCORE].tolist() for lives, by_seat in points.items()},
        "bus": _ways_with_the_bus(load_rules("base-bus")),
        "seats": {ending: _seats(replace(rules, ending=ending)) for ending in OPTIONS["ending"]},
        "length": _lengths(rules),
    }


def _habits(rules: RuleSet) -> dict[str, dict[str, float | None]]:
    """Brains a turn, and the chance against `win` in a random seat. The matches share the turns solved for `win`."""
    best, found = read_strategy(rules, "win"), {}
    turns: dependent.Turns = {}
    for name, spelling in HABITS.items():
        habit = read_strategy(rules, spelling)
        own, rival = (partial(dependent.scores_of, one, turns=turns) for one in (habit, best))
        wins = dependent.share_of_duels(rules, own, rival)
        found[name] = {"mean": None if habit.uses_scores else spread(habit).mean, "wins": wins}
    return found


def _ways_with_the_bus(rules: RuleSet) -> dict[str, float]:
    """Brains a turn with the medium card's stopping points."""
    card, never = cards(rules)["medium"], -HAND - 1
    ways = {
        "never": card._replace(catch_up_to=never),
        "one roll": card._replace(stay_up_to=never),
        "stay on": card._replace(stay_up_to=HAND),
        "the card": card,
    }
    return {name: spread(way.chart(rules)).mean for name, way in ways.items()}


def _seats(rules: RuleSet) -> dict[int, dict[str, Any]]:
    variants = {players: Variant(rules, players) for players in PLAYERS}
    return {
        players: {
            "chances": one.seats,
            "starts": one.head_start,
            "evened": one.evened,
            "solved": "seats" not in one.estimated,
        }
        for players, one in variants.items()
    }


def _lengths(rules: RuleSet) -> dict[int, dict[str, float]]:
    found = {}
    for one in (Variant(rules, players) for players in PLAYERS):
        low, high = np.searchsorted(one.length.cumsum(), (0.05, 0.95)).tolist()
        found[one.players] = {"mean": one.rounds * one.players, "low": low, "high": high}
    return found
