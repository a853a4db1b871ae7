"""Either reading of the refill passes, and a game's log is checked by the rules that it names."""

import pytest

from support import DATA
from validating import HEADER
from zdice import load_rules, odds
from zdice.coach.log import GameLog
from zdice.coach.session import Session
from zdice.reading.logged_rolls import read_roll
from zdice.rules.ruleset import READINGS

pytest_plugins = ["validating"]

BOLD = "stop when brains >= 13"


@pytest.mark.parametrize("bot", [BOLD, "optimal"])
@pytest.mark.parametrize("refill", READINGS)
def test_either_reading_passes_and_is_named(refill, bot, played, checked):
    log = played(bot, "--turns", 6000, "--seed", 1, "--log", "rolls", "--set", f"refill={refill}")
    assert checked(log, "--strategy", bot, "--set", "target=14")["refill"] == refill


@pytest.mark.parametrize("refill", READINGS)
def test_a_setting_holds_an_engine_to_one_reading(refill, played, checked):
    log = played(BOLD, "--turns", 6000, "--seed", 1, "--log", "rolls", "--set", f"refill={refill}")
    (other,) = set(READINGS) - {refill}
    held = checked(log, "--set", f"refill={other}", status=1)
    assert (held["refill"], held["suspects"][0]["name"]) == (None, f"refill={refill}")


@pytest.mark.parametrize("refill", READINGS)
@pytest.mark.large
def test_a_fault_elsewhere_is_not_laid_on_the_refill(refill, played, checked):
    log = played(BOLD, "--turns", 3000, "--log", "rolls", "--fault", "feet-return", "--set", f"refill={refill}")
    found = checked(log, status=1)["mechanisms"]
    assert [name for name, status in found.items() if status == "wrong"] == ["feet"]


def test_a_log_with_no_low_cup_shows_neither(checked):
    assert checked(HEADER + "1,1,green,brain,red,feet,green,shotgun,,,stop,1\n")["refill"] == "either"


@pytest.mark.parametrize("refill", READINGS)
def test_a_mean_of_either_reading_passes(refill, zdice_json):
    mean = odds(BOLD, load_rules(refill=refill)).mean
    summary = ("validate", "--strategy", BOLD, "--mean", f"{mean:.6f}", "--turns", 10**10)
    assert zdice_json(*summary)["rules"] == load_rules(refill=refill).label
    (other,) = set(READINGS) - {refill}
    assert zdice_json(*summary, "--set", f"refill={other}", status=1)["verdict"] == "inconsistent"


def saved_game(path, rules, dice):
    session = Session(rules, ["Ann", "Bo"])
    session.enter(read_roll(rules, dice))
    GameLog(path).save(session)
    return path


@pytest.mark.large
def test_a_games_log_is_checked_by_its_own_rules(tmp_path, zdice_json, refused):
    rules = load_rules("horde", shotguns=4, target=9)
    log = saved_game(tmp_path / "game.csv", rules, [("hunk", "double-shotgun"), ("red", "shotgun"), ("santa", "feet")])
    assert zdice_json("validate", log)["rules"] == "sequel-bus with shotguns=4, target=9"
    assert "leave out --rules and --set" in refused("validate", log, "--rules", "heroes")


def test_a_game_of_a_house_set_asks_for_its_file(tmp_path, zdice_json, refused):
    (tmp_path / "house.toml").write_text('format = 1\nextends = "base"\nshotguns = 4\n')
    log = saved_game(tmp_path / "game.csv", load_rules("house.toml", refill="when-short"), [("red", "shotgun")] * 3)
    assert "give its file with --rules" in refused("validate", log)
    assert zdice_json("validate", log, "--rules", "house.toml")["verdict"] == "consistent"


def test_a_game_saved_before_the_default_changed_keeps_its_refill(zdice_json):
    log = DATA / "format-1" / "game.csv"
    rules = GameLog(log).read().rules
    assert rules.refill == GameLog(log).read(load_rules(rules.name)).rules.refill == "when-short"
    assert zdice_json("validate", log)["rules"] == rules.label
