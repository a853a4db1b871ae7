import random
from fractions import Fraction

import numpy as np
import pytest

from support import ALL_LARGE, DATA, EVERY_SET, PRINTED, TWO_SHOTGUNS, VALUES, WHEN_SHORT, mini, slow
from zdice import InputError, advise, exact_value, load_rules, match, odds, position, simulate, solve
from zdice.advice.ordinary import COUNTED
from zdice.game.spelling import read_strategy
from zdice.reading.rule_files import models_folder
from zdice.strategies.card_search import cards, search
from zdice.strategies.ordinary import ON_FOOT
from zdice.strategies.visits import kept_visits, visits_of
from zdice.turn import turn_of


@pytest.mark.parametrize(
    "case",
    [*VALUES["strategies"][:3], *slow(*VALUES["strategies"][3:])],
    ids=lambda case: f"{case['rules']}: {case['strategy']}",
)
def test_reference_strategies(case, zdice_json):
    answer = zdice_json("odds", case["strategy"], "--rules", case["rules"], *WHEN_SHORT)
    assert (answer["mean"], answer["bust"]) == pytest.approx((case["mean"], case["bust"]), abs=1e-9)
    assert sum(answer["scores"].values()) + answer["beyond"] == pytest.approx(1, abs=1e-9)


@pytest.mark.parametrize("name", EVERY_SET)
def test_the_odds_of_optimal_play_equal_the_solution(name):
    assert odds("optimal", name).mean == pytest.approx(solve(name).value, abs=1e-9)


@pytest.mark.parametrize("name", ALL_LARGE)
def test_the_card_loses_little(name):
    assert 0 < 1 - cards(load_rules(name))["large"].mean / solve(name).value < (0.005 if name == "base" else 0.015)


@pytest.mark.parametrize("name", ALL_LARGE)
def test_a_shipped_card_scores_what_it_says(name):
    card = cards(load_rules(name))["large"]
    assert (card.mean, card.optimal) == pytest.approx(
        (odds("card", name).mean, PRINTED["optimal_turn"][name]), abs=1e-9
    )


def test_the_base_card_follows_the_feet_and_gives_up_less_than_a_brain_in_250_turns():
    card = cards(load_rules())["large"]
    assert [row[0] for row in card.lines[1].on_foot] == [2, 3, 4, 6]
    assert card.optimal - card.mean < 1 / 250


def test_the_shipped_cards_are_those_that_the_search_finds():
    for found in search(load_rules()):
        assert found.chart(load_rules()).rows == cards(load_rules())[found.size].chart(load_rules()).rows
    assert odds("card-small").mean < odds("card-medium").mean < odds("card").mean


@pytest.mark.large
def test_a_function_may_answer_true_or_false():
    assert odds(lambda here: here.shotguns < 2).mean == pytest.approx(odds(TWO_SHOTGUNS).mean, abs=1e-12)
    assert odds(lambda here, limit=2: here.shotguns < limit).mean == pytest.approx(odds(TWO_SHOTGUNS).mean, abs=1e-12)


def test_a_function_sees_the_scores_as_a_rule_does():
    def chaser(here, game):
        return here.brains + game.lead < 1 or (game.score == game.scores[game.seat - 1] and here.brains < 1)

    rules, rule = mini("base", target=3), "stop when brains + lead >= 1 and brains >= 1"
    assert match([chaser, "optimal"], rules).wins == pytest.approx(match([rule, "optimal"], rules).wins, abs=1e-12)


def test_a_strategy_that_never_stops_scores_nothing():
    assert odds("stop never").mean == pytest.approx(0, abs=1e-12)


def test_one_roll_can_be_worked_by_hand():
    """Mean brains on three dice, as a bust with three shotguns holds none."""
    assert odds("stop when rolls >= 1", exact=True).exact.mean == 3 * Fraction(6 * 3 + 4 * 2 + 3 * 1, 13 * 6)


@pytest.mark.parametrize("rule", ["stop when rolls >= 4", "stop when rolls >= 5; bus when rolls >= 2 and rolls < 4"])
def test_a_rule_that_counts_rolls_has_the_same_odds_in_fractions(rule):
    found = odds(rule, mini("heroes-bus"), exact=True)
    assert list(found.scores.values())[:8] == pytest.approx(list(found.exact.scores.values())[:8], abs=1e-15)


@pytest.mark.parametrize(
    "rule",
    [
        TWO_SHOTGUNS.replace("2", "1"),
        "stop when coin(1/3) or rolls >= 3; bus when coin",
        "stop when brains >= 4; bus when feet > 0",
        "stop when bust > 60%",
    ],
)
def test_floating_point_fractions_and_simulation_agree(rule):
    rules = mini("heroes-bus")
    found = odds(rule, rules, exact=True)
    assert (found.exact.mean, found.exact.bust) == pytest.approx((found.mean, found.bust), abs=1e-11)
    assert float(found.exact.scores[2]) == pytest.approx(found.scores[2], abs=1e-12)
    assert sum(found.exact.scores.values()) + found.exact.beyond == 1
    scores = list(simulate(rule, rules, turns=100_000, seed=3))
    assert np.mean(scores) == pytest.approx(found.mean, abs=4 * found.deviation / 100_000**0.5)


@pytest.mark.large
def test_exact_odds_of_optimal_play():
    assert odds(exact=True).exact.mean == exact_value()


def test_a_function_plays_as_the_same_rule_does():
    def careful(here):
        return "stop" if here.brains >= 4 or here.feet["red"] else "bus"

    rules = mini("base-bus")
    assert odds(careful, rules).mean == pytest.approx(odds("stop when brains >= 4 or red_feet; bus always", rules).mean)


def test_playing_for_a_number(zdice_json):
    chance = zdice_json("odds", "--need", 6)["value"]
    assert chance == pytest.approx(advise(position(), need=6).actions["roll"].value)
    assert chance == pytest.approx(zdice_json("odds", "stop when brains >= 6", "--need", 6)["value"])


def test_slips_are_what_advice_says_they_cost():
    found = odds(TWO_SHOTGUNS)
    worst = found.slips[0]
    first_roll = Fraction(6 * 4 * 3, 286) * Fraction(2 * 2 * 3, 216)  # green feet, yellow and red shotguns
    actions = advise(worst.position).actions
    assert (worst.position, worst.played, worst.best) == (position(shotguns="YR", feet="G"), "stop", "roll")
    assert first_roll * actions["roll"].value < worst.lost < 2 * first_roll * actions["roll"].value


@pytest.mark.parametrize(
    ("rule", "table", "action"),
    [
        ("stop when shotguns >= 1; bus always", {"brains": "GG", "shotguns": "R"}, "stop"),
        ("bus always", {"feet": "GGG"}, "roll"),
        ("stop never", {"brains": "GG", "bus": "riding"}, "bus"),
        ("bus always", {"brains": "5g4y3r", "bus": "gone"}, "stop"),
        ("stop when 1 <= feet.green < 2 and not (lives = 1 or item == helmet)", {"brains": "GG", "feet": "G"}, "stop"),
        ("stop when bust >= 1/216", {"feet": "GGG"}, "stop"),
        ("stop when bust > 1/216", {"feet": "GGG"}, "roll"),
        ("STOP IF brains * bust > 0.1 && red_cup == 3", {"brains": "GGG", "shotguns": "Y"}, "stop"),
    ],
)
def test_what_a_rule_does(rule, table, action):
    rules = load_rules("santa-bus", leave_bus="only-chasing", refill="never")
    assert read_strategy(rules, rule).chances(position(rules, **table)) == {action: 1.0}


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("stop when shotgnus >= 2", "when -->shotgnus >= 2': unknown fact 'shotgnus'; did you mean 'shotguns'"),
        ("stop when brains >=", ">=-->'"),
        ("stop when (brains > 2", "expected ')'"),
        ("go when brains < 2", "begins with 'stop', 'roll' or 'bus'"),
        ("stop when __import__('os')", "expected a number"),
        ("stop when brains / 0 > 1", "division"),
        ("stop when " + "(" * 200, "nested deeper"),
        ("stop when lead > 0", "looks at the scores"),
        ("optimum", "unknown strategy"),
        ("missing.csv", "cannot read missing.csv"),
    ],
)
def test_a_mistake_is_pointed_at(rule, cause, refused):
    assert cause in refused("odds", rule)


@pytest.mark.parametrize("name", ["base", "base-bus"])
def test_a_card_read_back_has_the_mean_printed_on_it(name, zdice_cli, tmp_path):
    zdice_cli("chart", "--rules", name, "--out", "card.csv")
    assert f"{odds('card.csv', name).mean:.6f} brains a turn" in (tmp_path / "card.csv").read_text()


def test_a_stored_card_still_opens_however_it_was_saved(tmp_path):
    text = (DATA / "format-1" / "card.csv").read_text()
    (tmp_path / "excel.csv").write_bytes(text.upper().replace(",", ";").replace("\n", "\r\n").encode("utf-16"))
    rules = load_rules(refill="when-short")
    stored, saved_again = (odds(path, rules).mean for path in (DATA / "format-1" / "card.csv", tmp_path / "excel.csv"))
    assert stored == saved_again == pytest.approx(2.2557, abs=1e-6)


@pytest.mark.parametrize(("form", "lost"), [(1, "token"), (2, "green")])
def test_a_charts_format_says_what_it_gives_up_when_run_over(form, lost, tmp_path):
    """Format 1 plays as a rule does, and the simulator agrees with the odds of both."""
    (tmp_path / "c.csv").write_text(f"# zdice chart format {form}\nlives,stop_at,action\nany,4,bus\n")
    rules = mini("base-bus", 3, **{"dice.green.count": 2, "bus": {"run-over": 1, "1 brain": 1}})
    here = position(rules, brains="GY", brain_tokens=1, bus="riding")
    assert read_strategy(rules, tmp_path / "c.csv").give_up(here).name(rules) == lost
    found, as_a_rule = odds(tmp_path / "c.csv", rules), odds("stop when brains >= 4; bus always", rules)
    assert (found.mean == pytest.approx(as_a_rule.mean, abs=1e-12)) == (form == 1)
    scores = list(simulate(tmp_path / "c.csv", rules, turns=200_000, seed=1))
    assert np.mean(scores) == pytest.approx(found.mean, abs=4 * found.deviation / 200_000**0.5)


def test_an_edited_chart(tmp_path, refused):
    (tmp_path / "mine.csv").write_text("Shotguns,Stop at\n0 to 1,never\n")
    assert odds(tmp_path / "mine.csv").mean == pytest.approx(odds(TWO_SHOTGUNS).mean)
    (tmp_path / "mine.csv").write_text("shotguns,stop_at\n1,5\nlots,2\n")
    assert "line 3: cannot read 'lots'" in refused("odds", "mine.csv")


def test_the_shipped_visits_are_what_following_the_policy_gives():
    ordinary, turn = read_strategy(load_rules(), ON_FOOT), turn_of(load_rules())
    for below in COUNTED:
        for stage, visits in visits_of(ordinary, below).items():
            kept = kept_visits(ordinary, below, stage)
            assert (models_folder() / "turns" / kept.path.name).exists()
            np.testing.assert_allclose(kept[str(turn.stage_number[stage])], visits, rtol=1e-6, atol=1e-17)


@pytest.mark.parametrize("chance", [0.5, 0.98])
def test_a_function_that_is_random_has_no_computed_odds(chance):
    coin = random.Random(1)
    with pytest.raises(InputError, match="two answers"):
        odds(lambda here: coin.random() < chance, mini("base"))
    with pytest.raises(InputError, match="two answers"):
        list(simulate(lambda here: coin.random() < chance, turns=1000, seed=1))
