"""Turns of a final round that are solved together, on a ladder, against the same turns solved one by one."""

import pytest

from support import mini
from zdice import load_rules
from zdice.game.solver import Game
from zdice.rules.ruleset import OPTIONS
from zdice.rules.standing import standing_from
from zdice.turn import is_a_ladder


@pytest.mark.parametrize(
    ("name", "is_ladder"), [("base", True), ("santa", True), ("heroes", False), ("base-bus", False)]
)
def test_a_set_in_which_brains_can_be_lost_is_no_ladder(name, is_ladder):
    assert is_a_ladder(load_rules(name)) == is_ladder


@pytest.mark.parametrize(
    ("name", "settings", "scores", "seat"),
    [
        *(("base", {"tiebreak": tiebreak}, [14, 11, 12, 4], 1) for tiebreak in OPTIONS["tiebreak"]),
        ("base", {"ending": "last-turn"}, [9, 12, 13, 11], 3),
        ("base", {"refill": "never"}, [13, 12, 11], 1),
        ("santa", {"dice.yellow.count": 5}, [13, 12, 10], 1),
    ],
)
@pytest.mark.large
def test_turns_solved_together_are_as_if_solved_alone(name, settings, scores, seat, monkeypatch):
    rules = mini(name, **settings)
    standing = standing_from(rules, scores, seat)
    together = Game(rules, len(scores), fresh=True).chances(standing)
    assert is_a_ladder(rules)
    monkeypatch.setattr("zdice.game.final_round.is_a_ladder", lambda rules: False)
    assert together == pytest.approx(Game(rules, len(scores), fresh=True).chances(standing), abs=1e-11)


def test_the_second_of_eight_is_solved_when_asked(zdice_json):
    table = ("--brains", "GGY", "--shotguns", "R", "--feet", "GY")
    answer = zdice_json("ask", *table, "--scores", "14,9,11,4,2,7,3,10", "--seat", 2)
    assert (answer["kind"], answer["command"]) == ("floating point", None)
    assert answer["actions"]["roll"]["value"] == pytest.approx(0.20516634644421422, abs=1e-11)  # by commit 891195d
    assert sum(answer["chances"]) == pytest.approx(1)


def test_a_tiebreak_solved_afresh_is_the_one_shipped():
    rules = load_rules()
    standing = standing_from(rules, [13, 13, 13, 12], 3)
    assert Game(rules, 4, fresh=True).chances(standing) == pytest.approx(Game(rules, 4).chances(standing), abs=1e-10)
