"""Changed rules are named in every answer, card and file."""

import numpy as np
import pytest

from support import TWO_SHOTGUNS
from zdice import load_rules
from zdice.reading.logged_rules import played_with, rules_cell

CHANGED = ("--set", "shotguns=2", "--set", "target=2")


@pytest.mark.parametrize(
    "command",
    [
        ("solve",),
        ("solve", "--json"),
        ("solve", "--players", 2),
        ("solve", "--players", 2, "--out", "-"),
        ("ask", "gb", "gb", "gf"),
        ("ask", 2, 1),
        ("ask", 2, 1, "--json"),
        ("odds", TWO_SHOTGUNS),
        ("match", TWO_SHOTGUNS.replace("2", "1"), "optimal"),
        ("simulate", "--turns", 10),
        ("validate", "--mean", "1.2", "--turns", 10, "--strategy", "optimal"),
        ("chart",),
        ("chart", "--kind", "full"),
        ("export", "--cap", 1, "--out", "-"),
    ],
    ids=lambda command: " ".join(map(str, command)),
)
def test_every_command_names_what_was_changed(command, zdice_cli):
    assert " with shotguns=2, target=2" in zdice_cli(*command, *CHANGED)[1]


def test_an_export_for_scipy_names_it(zdice_cli):
    zdice_cli("export", "--cap", 1, "--out", "turn.npz", *CHANGED)
    assert np.load("turn.npz")["rules"] == "base with shotguns=2, target=2"


def test_an_edited_copy_of_a_built_in_set_is_not_called_that_set(zdice_cli, tmp_path):
    text = zdice_cli("rules", "base")[1]
    (tmp_path / "same.toml").write_text(text)
    (tmp_path / "mine.toml").write_text(text.replace("count = 3", "count = 5"))
    assert load_rules("same.toml").label == "base"
    assert load_rules("mine.toml").label == "base with dice.red.count=5"


def test_a_house_set_names_only_what_its_file_does_not_say(tmp_path):
    (tmp_path / "house.toml").write_text('format = 1\nextends = "base"\nshotguns = 4\n')
    assert load_rules(tmp_path / "house.toml").label == "house"
    assert load_rules(load_rules(tmp_path / "house.toml", target=9), shotguns=2).label == (
        "house with target=9, shotguns=2"
    )


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("base", {"dice.red.count": 0, "dice.yellow.faces.feet": 0, "dice.green.drink": False}),
        ("heroes", {"dice.blue.count": 2, "dice.blue.faces": ["brain", "shotgun"], "refill": "never"}),
        ("base-bus", {"bus.2 brains + 1 shotgun": 3, "bus.stop": 0}),
    ],
)
def test_the_changes_that_a_log_names_give_its_rules_back(name, settings):
    rules = load_rules(name, **settings)
    assert played_with(rules_cell(rules), None).game_fingerprint == rules.game_fingerprint
