import csv
from collections import Counter

import numpy as np
import pytest

from support import PRINTED, TWO_SHOTGUNS, mini
from zdice import InputError, compare, load_rules, match, odds
from zdice.advice.variant import Variant
from zdice.game.spelling import read_strategies
from zdice.rules.ruleset import OPTIONS
from zdice.simulator.games import play_games


def test_a_column_for_each_set(zdice_json, zdice_cli):
    base, heroes = zdice_json("compare", "base", "heroes")["variants"]
    assert (base["rules"], heroes["rules"]) == ("base", "heroes")
    assert [base["mean"], heroes["mean"]] == pytest.approx([PRINTED["optimal_turn"][n] for n in ("base", "heroes")])
    assert base["seats"][0] == pytest.approx(PRINTED["base_first_seat_wins"], abs=1e-9)
    assert (base["bust"], base["stop_at"]) == (odds().bust, {"0": None, "1": 5, "2": 1})
    assert (base["head_start"], base["estimated"]) == ([1, 0], ["skill"])


def test_it_prints_as_the_command_does_and_marks_estimates(zdice_cli):
    text = str(compare(players=5))
    assert zdice_cli("compare", "--players", 5)[1] == f"{text}\n"
    assert "about" in next(line for line in text.splitlines() if "seat 5 wins" in line)


def test_varying_a_setting_and_writing_it_out(zdice_cli, tmp_path):
    varied = ("compare", "--vary", "ending=instant,last-turn", "--set", "target=4")
    assert zdice_cli(*varied, "--out", "both.csv")[0] == zdice_cli(*varied, "--out", "both.svg")[0] == 0
    instant, last_turn = csv.DictReader((tmp_path / "both.csv").read_text().splitlines())
    assert instant["rules"] == "base with target=4, ending=instant"
    assert float(last_turn["rounds"]) == pytest.approx(float(instant["rounds"]) + 0.5)
    assert "base with target=4, ending=last-turn" in (tmp_path / "both.svg").read_text()


@pytest.mark.parametrize("ending", OPTIONS["ending"])
def test_the_length_of_a_game_against_simulated_ones(ending):
    rules = mini("base", target=4, ending=ending, tiebreak="shared")
    turns = [len(game.turns) for game in play_games(rules, read_strategies(rules, ["optimal"] * 3), 2000, seed=1)]
    assert Variant(rules, 3).rounds * 3 == pytest.approx(np.mean(turns), abs=4 * np.std(turns) / 2000**0.5)


@pytest.mark.large
def test_the_skill_is_near_what_a_match_computes():
    rules = load_rules(target=5)
    assert Variant(rules, 2).skill == pytest.approx(
        match(["card-small", "win"], rules, shuffle_seats=True).wins[0], abs=1e-3
    )


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("--vary shotguns", "shotguns=2,3,4"),
        ("--vary shotguns=2,9", "from 1 to 6"),
        ("--vary shotgun=2,3", "did you mean 'shotguns'"),
        ("--vary target=1,2,3,4,5 --vary shotguns=1,2,3,4", "limit of 16"),
        ("--vary target=1 --vary target=2", "once"),
        ("base nonsense", "unknown rule set"),
        ("--players 13", "from 2 to 12"),
        ("--out x.txt", ".csv"),
    ],
)
def test_what_is_refused(args, cause, refused):
    assert cause in refused("compare", *args.split())


@pytest.mark.parametrize("shuffle", [False, True])
def test_a_head_start_in_a_match_by_all_three_methods(shuffle):
    rules, seats = mini("base", target=4), ["stop when brains >= 2", "stop when shotguns >= 1"]
    computed = match(seats, rules, scores=[3, 0], shuffle_seats=shuffle).wins
    assert computed[0] > match(seats, rules).wins[0] + 0.1
    followed = match([f"{seats[0]} and lead > -99", seats[1]], rules, scores=[3, 0], shuffle_seats=shuffle).wins
    assert followed == pytest.approx(computed, abs=1e-10)
    games = play_games(rules, read_strategies(rules, seats), 1500, 1, shuffle=shuffle, start=[3, 0])
    assert Counter(game.winners for game in games)[0,] / 1500 == pytest.approx(computed[0], abs=0.04)
    with pytest.raises(InputError, match="from 0 to 3"):
        match(seats, rules, scores=[4, 0])


def test_questions_about_seats_point_to_it(zdice_cli, zdice_json, refused):
    assert "zdice compare --players 5" in refused("solve", "--players", 5)
    assert "ignore the score" in zdice_cli("match", *["optimal"] * 5)[1]
    assert zdice_json("match", "optimal", "optimal", "--scores", "3,0")["wins"][0] > 0.6


@pytest.mark.parametrize("rule", ["roll when shotguns < 2", "Mine=roll while not shotguns >= 2"])
def test_a_rule_may_say_when_to_roll(rule, refused):
    assert odds(rule).mean == odds(TWO_SHOTGUNS).mean
    assert "clause already" in refused("odds", "roll when shotguns < 2; stop when brains > 3")
