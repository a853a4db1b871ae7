"""House rules at the edges of what the dice can do."""

import pytest

from zdice import advise, load_rules, odds, position, prove, solve


def house(dice, **settings):
    """`dice` gives each colour's count and faces."""
    changes = {name: {"count": 0} for name in ("green", "yellow", "red")}
    changes |= {name: {"count": count, "faces": faces} for name, (count, faces) in dice.items()}
    return load_rules("base", dice=changes, **settings)


def test_risky_dice_with_many_lives_stop_in_time():
    dice = {"green": (6, {"feet": 1, "shotgun": 5}), "red": (4, {"brain": 1, "shotgun": 5})}
    rules = house(dice, shotguns=5, refill="never")
    advice = advise(position(rules, feet="GGG", shotguns="G", brain_tokens=1))
    assert (advice.best, advice.actions["roll"].value) == ("stop", pytest.approx(1, abs=1e-9))


def test_risky_dice_with_many_lives_have_their_value():
    dice = {"green": (6, {"brain": 1, "feet": 1, "shotgun": 3}), "red": (3, {"brain": 1, "shotgun": 6})}
    rules = house(dice, shotguns=6, refill="below-three")
    assert solve(rules).value == pytest.approx(1.204630481, abs=1e-9)
    assert prove(rules).undecided == 0


def test_a_cup_of_three_dice_has_odds():
    green = {"double-shotgun": 7, "shotgun": 8, "brain": 1, "feet": 3, "double-brain": 1}
    yellow = {"feet": 2, "double-shotgun": 1, "brain": 1, "shotgun": 2}
    rules = house({"green": (1, green), "yellow": (2, yellow)}, shotguns=4, refill="never")
    assert odds("stop when brains >= 2", rules).mean == pytest.approx(0.467514124, abs=1e-9)


@pytest.mark.parametrize("blanks", [7, 20])
@pytest.mark.parametrize("players", [2, 3])
def test_a_tiebreak_settles_though_hardly_anyone_scores(blanks, players):
    dice = {
        "green": (blanks, {"shotgun": 2}),
        "yellow": (2, {"brain": 3, "feet": 12, "shotgun": 5}),
        "red": (2, {"brain": 4, "shotgun": 2}),
    }
    rules = house(dice, shotguns=1, refill="leftovers-first", target=2)
    advice = advise(position(rules), scores=[6] * players, seat=1)
    assert (advice.best, advice.kind) == ("roll", "floating point")
    assert advice.actions["roll"].value == pytest.approx(1 / players, abs=1e-4)


@pytest.mark.parametrize(
    "command",
    [
        ("ask", "--scores", "2,2", "--seat", 2),
        ("ask", "--scores", "2,2,0,1,3", "--seat", 2),
        ("ask", "--scores", "14,2,0", "--seat", 2),
        ("solve", "--players", 2),
        ("solve", "--tiebreaks"),
        ("match", "win", "optimal"),
    ],
)
def test_a_game_of_dice_that_cannot_score_is_refused(command, refused):
    faces = [f"--set=dice.{die}.faces={{feet=4,shotgun=2}}" for die in ("green", "yellow", "red")]
    assert "cannot score" in refused(*command, *faces)


def test_a_roll_that_only_a_refill_leads_to_is_not_missed():
    dice = {
        "green": (5, {"brain": 3, "feet": 3, "shotgun": 4, "double-shotgun": 1}),
        "yellow": (5, {"brain": 1, "shotgun": 3, "double-shotgun": 1}),
    }
    rules = house(dice, shotguns=4, refill="when-short", bus=["1 shotgun", "run-over"])
    assert advise(position(rules, shotguns="GGG", feet="YY", discarded="GGYY", bus="riding")).best == "bus"
