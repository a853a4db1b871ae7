"""Menus, the estimate made from them, and when it stands in for the solved game."""

import re
import shlex

import numpy as np
import pytest

from random_rules import random_rules
from support import WHEN_SHORT, mini
from zdice import load_rules
from zdice.game import final_round, menu_making, win_table
from zdice.game.estimate import Estimate
from zdice.game.menu import WIDTH, entry, nearest
from zdice.game.solver import Game, game_of
from zdice.game.winning import estimated, outlook_for, solve_for_win
from zdice.reading.rule_files import BUILT_IN
from zdice.rules.ruleset import OPTIONS
from zdice.rules.standing import Standing, after_turn, standing_from

POINT = 0.01


def worst_error(rules, chances):
    estimate = estimated(rules)
    return max(np.abs(estimate.chances(standing) - solved).max() for standing, solved in chances.items())


@pytest.fixture
def no_turn_solved(monkeypatch):
    def solved(*args, **kwargs):
        pytest.fail("a turn was solved")

    for module, name in ((final_round, "Goal"), (final_round, "out_of_reach"), (menu_making, "Goal")):
        monkeypatch.setattr(module, name, solved)


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_set_has_its_own_menu(name):
    assert nearest(load_rules(name)).fingerprint == load_rules(name).fingerprint


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_full_menu_gives_the_solved_game_of_two(name, no_turn_solved):
    rules = load_rules(name)
    assert worst_error(rules, win_table.shipped(rules, 2).chances) < 0.05 * POINT


@pytest.mark.parametrize("players", [3, 8])
def test_against_the_shipped_games_of_more(players):
    assert worst_error(load_rules(), win_table.shipped(load_rules(), players).chances) < 2 * POINT


@pytest.mark.parametrize(
    "settings", [{"ending": "last-turn"}, {"ending": "instant"}, {"tiebreak": "one-round"}, {"tiebreak": "shared"}]
)
@pytest.mark.large
def test_two_players_under_other_rules(settings):
    game = Game(load_rules(target=5, **settings), 2)
    game.solve()
    assert worst_error(game.rules, game.table.chances) < 0.05 * POINT


def test_a_tiebreak_goes_by_seat_order_when_the_last_turns_wrap():
    """With one way to play, which scores 1 or nothing, the tiebreak is even and the rest can be done by hand."""
    rules = load_rules(ending="last-turn")
    coin = Estimate(rules, np.array([entry(np.array([0.5, 0.5]))]))
    assert coin.chances(Standing((12, 13, 12), 2, (2, 0))) == pytest.approx([5 / 24, 14 / 24, 5 / 24])
    # With real dice, the seat that plays second in the tiebreak has the edge, whoever reached the top first.
    before, after = (estimated(rules).chances(standing_from(rules, *at)) for at in (([12, 13], 0), ([13, 12], 1)))
    assert before[0] < after[1] - 0.1 * POINT


@pytest.mark.parametrize("ending", OPTIONS["ending"])
@pytest.mark.parametrize(("players", "target"), [(2, 50), (3, 1), (4, 13), (7, 30), (12, 13)])
@pytest.mark.large
def test_the_estimate_follows_a_game_to_its_end(ending, players, target, no_turn_solved):
    rules, random = load_rules("horde", ending=ending, target=target), np.random.default_rng(players)
    standing, outlook = Standing((0,) * players), estimated(rules)
    while not standing.winners:
        chances = outlook.chances(standing)
        assert chances.min() >= 0
        assert chances.sum() == pytest.approx(1)
        # Near the mean of the chances after the best turn on the menu, as a true chance would be.
        after = np.array([outlook.chances(after_turn(rules, standing, banked)) for banked in range(WIDTH)])
        best = max(nearest(rules).turns, key=lambda scores: scores @ after[:, standing.seat])
        assert best @ after == pytest.approx(chances, abs=3 * POINT)
        standing = after_turn(rules, standing, int(random.choice(WIDTH, p=best)))
    assert outlook.chances(standing)[standing.winners[0]] == 1


@pytest.mark.parametrize(
    ("settings", "scores", "seat", "solved", "command"),
    [
        ({}, [5, 9], 1, True, None),
        ({}, [9, 15, 9, 12], 3, True, None),
        ({"target": 20}, [21, 9], 1, True, None),
        ({"target": 20}, [5, 9], 1, False, "zdice solve --players 2 --rules heroes-bus --set target=20"),
        ({}, [5, 9, 3], 1, False, "zdice solve --players 3 --rules heroes-bus"),
        ({}, [5, 9, 3, 11], 2, False, None),
        ({}, [9, 15, 9, 12], 2, False, "zdice solve --scores 9,15,9,12 --seat 3 --rules heroes-bus"),
    ],
)
def test_a_question_never_solves_a_large_game(settings, scores, seat, solved, command, no_turn_solved):
    rules = load_rules("heroes-bus", **settings)
    standing = standing_from(rules, scores, seat)
    outlook = outlook_for(rules, standing)
    assert (outlook.solved, outlook.command) == (solved, command)
    assert outlook.chances(after_turn(rules, standing, 3)).sum() == pytest.approx(1)


@pytest.mark.large
def test_the_command_named_solves_the_game(zdice_json, monkeypatch):
    rules, standing = load_rules(target=2, ending="instant", refill="never"), Standing((0, 1))
    monkeypatch.setattr("zdice.game.winning.ON_A_GAME", 0)
    zdice_json(*shlex.split(outlook_for(rules, standing).command)[1:])
    assert Game(rules, 2).is_solved


@pytest.mark.large
def test_the_command_named_solves_a_crowded_final_round(zdice_json, monkeypatch):
    monkeypatch.setattr("zdice.game.winning.ON_A_FINAL_ROUND", 0)
    question = ("ask", "gb", "yb", "rs", "--scores", "13,11,9,12", "--seat", 2, *WHEN_SHORT)
    estimate = zdice_json(*question)
    assert estimate["kind"] == "approximate"
    assert sum(zdice_json(*shlex.split(estimate["command"])[1:])["wins"]) == pytest.approx(1)
    game_of.cache_clear()  # as in a new process
    solve_for_win.cache_clear()
    answer = zdice_json(*question)
    assert (answer["kind"], answer["command"]) == ("floating point", None)
    assert answer["actions"]["roll"]["value"] == pytest.approx(0.3241800749966, abs=1e-9)  # by commit 71aa5bd


def test_only_a_final_round_is_solved_from_scores(refused):
    assert "nobody has 13 yet" in refused("solve", "--scores", "5,9,3,11", "--seat", 2)
    assert "give both" in refused("solve", "--scores", "14,9,3,11")
    assert "do not go with" in refused("solve", "--scores", "14,9,3", "--seat", 2, "--players", 3)


@pytest.mark.large
def test_small_rules_get_their_own_menu():
    small = mini("heroes", target=4)
    game = Game(small, 2)
    game.solve()
    assert worst_error(small, game.table.chances) < 0.05 * POINT


@pytest.mark.large
@pytest.mark.parametrize(
    ("rules", "players"),
    [
        (mini("base", shotguns=5, target=6, **{"dice.green.count": 5}), 2),
        (load_rules(random_rules(1, 1500), target=8), 2),
        (load_rules(random_rules(2, 1500), target=3), 3),
    ],
)
def test_a_menu_that_stops_once_it_is_near_enough_is_within_two_points(rules, players):
    """As it is made for a large set."""
    game, estimate = Game(rules, players), Estimate(rules, menu_making.make_menu(rules, menu_making.BATCH).turns)
    game.solve()
    assert max(np.abs(estimate.chances(one) - solved).max() for one, solved in game.table.chances.items()) < 2 * POINT


def test_only_the_other_reading_of_the_refill_shares_a_shipped_menu(monkeypatch):
    made = []
    monkeypatch.setattr(menu_making, "Cached", lambda key, *_: made.append(key) or {"turns": None})
    menu_for = menu_making.menu_for.__wrapped__
    assert menu_for(load_rules("heroes", refill="when-short", target=20)) is nearest(load_rules("heroes"))
    others = [load_rules("heroes", shotguns=4), load_rules("heroes", refill="never")]
    assert [menu_for(rules).fingerprint for rules in others] == [rules.fingerprint for rules in others]
    assert len(made) == 2


@pytest.mark.large
def test_three_players_to_fifty_are_played_out():
    rules = load_rules(target=50)
    outlook, menu = estimated(rules), nearest(rules).turns
    for standing in (Standing((0, 0, 0)), Standing((30, 12, 25), 1)):
        after = np.array([outlook.chances(after_turn(rules, standing, banked)) for banked in range(WIDTH)])
        best = max(menu, key=lambda scores: scores @ after[:, standing.seat])
        assert best @ after == pytest.approx(outlook.chances(standing), abs=1e-5)


def test_an_estimate_says_so_and_is_printed_in_whole_points(zdice_cli):
    _, out, _ = zdice_cli("ask", "gb", "rs", "rs", "--scores", "1,2,3,4", "--seat", "1")
    assert "The chances are estimates" in out
    assert re.search(r"^  stop +\d+%$", out, re.MULTILINE)
