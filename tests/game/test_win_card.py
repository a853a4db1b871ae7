import re

import pytest

from zdice import chart, load_rules, match, position
from zdice.game.spelling import read_strategy
from zdice.game.win_card_search import rough_turn, search, win_card
from zdice.reading.rule_files import BUILT_IN
from zdice.rules.standing import Standing, standing_from
from zdice.strategies.spread import spread
from zdice.strategies.win_card import scores_at


@pytest.mark.large
@pytest.mark.parametrize(("name", "least"), [("base", 0.494), ("heroes", 0.49)])
def test_the_win_card_all_but_holds_its_own_against_best_play(name, least):
    assert least < match(["win-card", "win"], name, shuffle_seats=True).wins[0] < 0.5


@pytest.mark.large
def test_the_shipped_win_card_is_the_one_that_the_search_finds():
    assert search(load_rules()) == win_card(load_rules())


@pytest.mark.parametrize(
    ("scores", "seat", "dice", "action"),
    [
        ((0, 0), 1, {"brains": "GGGGG", "shotguns": "R"}, "stop"),
        ((0, 0), 1, {"brains": "GGGGG", "shotguns": "R", "feet": "G"}, "roll"),
        ((0, 0), 2, {"brains": "GGG", "shotguns": "R", "feet": "RY"}, "stop"),
        ((0, 6), 1, {"brains": "G", "shotguns": "RR"}, "roll"),
        ((9, 0), 1, {"shotguns": "RR", "feet": "R"}, "roll"),  # there is nothing to bank
        ((9, 10), 1, {"brains": "GGG", "shotguns": "RR", "feet": "Y"}, "roll"),  # the run for 13
        ((10, 9), 2, {"brains": "GGG", "shotguns": "RR", "feet": "Y"}, "stop"),
        ((14, 11), 2, {"brains": "GGG", "shotguns": "RR", "feet": "Y"}, "stop"),  # a tie will do
        ((14, 11), 2, {"brains": "GGG", "shotguns": "R"}, "roll"),
        ((12, 10), 2, {"brains": "GGG"}, "stop"),  # it wins, with no shotguns or not
        ((11, 11), 1, {"brains": "GGG", "shotguns": "R"}, "roll"),
        ((12, 11, 2), 2, {"brains": "GGG", "shotguns": "R"}, "stop"),  # the 12 has had their last turn
        ((2, 11, 12), 2, {"brains": "GGG", "shotguns": "R"}, "roll"),
    ],
)
def test_it_plays_as_the_printed_card_reads(scores, seat, dice, action):
    rules = load_rules()
    standing = standing_from(rules, scores, seat - 1)
    assert read_strategy(rules, "win-card").chances(position(rules, **dice), 1, standing) == {action: 1.0}


def test_no_strategys_name_is_taken_for_a_file_to_spare(zdice_cli, tmp_path):
    (tmp_path / "card-small").write_text("old")
    assert zdice_cli("simulate", "card-small", "--turns", "1", "--out", "card-small")[0] == 0


def test_only_the_cards_for_brains_have_a_size(refused):
    assert "have a size" in refused("chart", "--kind", "win", "--size", "small")
    assert "have a size" in refused("chart", "--players", "2", "--size", "small")


def test_the_printed_card(zdice_cli):
    out = zdice_cli("chart", "--kind", "win")[1]
    assert re.search(
        r"^sum of scores\W+13\W+19\W+17\W+22$.*^6\+ behind\W+11\W+2\W+7\W+2$", out, re.MULTILINE | re.DOTALL
    )
    assert re.findall(r"^- Step (\d)", out, re.MULTILINE) == list("1234")  # in the order in which they override


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_built_in_set_has_one_shipped_in_plain_ascii(name, monkeypatch):
    monkeypatch.delattr("zdice.game.win_card_search.search")
    text = chart(name, "win")
    assert text.isascii()
    assert all(words in text for words in ("Run for 13?", "Final round?", "Example: "))
    assert ("Get off" in text) == name.endswith("-bus")


@pytest.mark.parametrize("name", ["base", "base-bus"])
def test_the_rough_turn_is_near_the_true_one(name):
    rules, standing = load_rules(name), Standing((3, 8))
    turn = rough_turn(rules, 100_000)
    stops = win_card(rules).stops(rules, scores_at(rules, standing), turn.lives, turn.balance, turn.brains)
    true = spread(read_strategy(rules, "win-card"), standing).scores
    assert turn.scores(stops[None])[0, :12] == pytest.approx(true[:12], abs=0.005)


@pytest.mark.parametrize(
    ("settings", "said", "unsaid"),
    [
        ({"ending": "instant"}, "Would stopping give you 4?", "play last"),
        pytest.param({"ending": "last-turn"}, "Run for 4?", "play last", marks=pytest.mark.large),
        pytest.param({"shotguns": 2}, "No brains? Roll.", "2 shotguns", marks=pytest.mark.large),
    ],
)
@pytest.mark.large
def test_house_rules_get_a_card_of_their_own(settings, said, unsaid, monkeypatch, tmp_path):
    monkeypatch.setattr("zdice.game.win_card_search.GAMES", 500)
    rules = load_rules(target=4, **settings)
    text = chart(rules, "win", out=tmp_path / "card.svg")
    assert said in text
    assert unsaid not in text
    assert match(["win-card", "win"], rules, shuffle_seats=True).wins[0] > 0.485
