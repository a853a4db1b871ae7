import ast
import csv
import io
from itertools import groupby

import pytest

from support import ROOT, TWO_SHOTGUNS
from zdice import load_rules, simulate
from zdice.reading.logged_rolls import read_roll
from zdice.reading.rule_files import BUILT_IN
from zdice.rules.play import action_of, play
from zdice.rules.position import start
from zdice.simulator.faults import FAULTS, GAME_FAULTS

RECKLESS = "stop when brains >= 14; bus when coin"


def test_a_seed_gives_the_turns_that_it_always_has():
    assert list(simulate(TWO_SHOTGUNS, turns=5, seed=1)) == [2, 0, 0, 4, 5]
    assert list(simulate(TWO_SHOTGUNS, turns=50, seed=2)) != list(simulate(TWO_SHOTGUNS, turns=50, seed=1))


def test_it_borrows_no_rule_from_the_solver():
    """It may use the words for dice and positions, and read a rule set's fields, but nothing that works out a rule."""
    words = {"Action", "Bus", "BusFace", "Counts", "Die", "Face", "Loss", "Lot", "Position", "RuleSet", "Sign"}
    words |= {"Standing", "check_players", "HAND", "MOST_DICE", "MOST_KINDS", "MOST_SIDES", "OPTIONS"}
    for path in (ROOT / "solver" / "zdice" / "simulator").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("zdice.rules"):
                assert {alias.name for alias in node.names} <= words, path
            if isinstance(node, ast.Attribute):
                assert node.attr not in ("own_brain", "lives", "spent"), path


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        *((name, "refill=below-three") for name in BUILT_IN),
        *(("base-bus", f"refill={refill}") for refill in ("leftovers-first", "when-short", "never")),
        ("base-bus", "leave_bus=only-chasing"),
    ],
)
@pytest.mark.large
def test_the_two_readings_of_the_rules_agree_on_every_roll(name, setting, zdice_cli):
    rules = load_rules(name, **dict([setting.split("=")]))
    rule = RECKLESS if rules.bus else RECKLESS.partition(";")[0]
    _, log, _ = zdice_cli("simulate", rule, "--rules", name, "--set", setting, "--turns", 1500, "--log", "rolls")
    turns = [list(rows) for _, rows in groupby(csv.DictReader(io.StringIO(log)), lambda row: row["turn"])]
    assert len(turns) == 1500
    for rows in turns:
        position = start(rules)
        for row in rows:
            roll = read_roll(rules, [(row[f"die{n}"], row[f"face{n}"]) for n in "123"], row["bus"], row["gave_up"])
            played = play(position, action_of(roll), roll)
            position = played.position
        assert (played.score, played.ended == "bust") == (int(row["score"]), row["action"] == "bust")


@pytest.mark.parametrize("fault", sorted(FAULTS.keys() - GAME_FAULTS.keys()))
def test_each_fault_changes_the_log(fault, zdice_cli):
    rule = "stop when shotguns >= 2 and coin(0.2); bus when coin(0.3)"
    args = "simulate", rule, "--rules", "sequel-bus", "--turns", 800, "--log", "rolls"
    sound, faulty = zdice_cli(*args), zdice_cli(*args, "--fault", fault)
    assert (faulty[0], faulty[1] == sound[1]) == (0, False)


def test_a_bot_that_is_blind_to_the_dice_plays_as_if_it_saw_them():
    rules = [f"stop when shotguns >= 2 and brains > {blind}; bus when rolls == 2" for blind in ("1", "1 and cup >= 0")]
    blind, seeing = (list(simulate(rule, "heroes-bus", turns=300, seed=1)) for rule in rules)
    assert blind == seeing


def test_several_faults_at_once():
    alone, both = (
        sum(simulate(TWO_SHOTGUNS, turns=5000, seed=1, fault=f))
        for f in ("bust-scores", ["bust-scores", "green-two-each"])
    )
    assert both < 0.9 * alone


@pytest.mark.parametrize(
    ("out", "first", "noted"), [("X.JSONL", "{", False), ("x.CSV", "t", False), ("x.xlsx", "t", True)]
)
def test_a_files_ending_picks_its_format(out, first, noted, zdice_cli, tmp_path):
    _, _, err = zdice_cli("simulate", TWO_SHOTGUNS, "--turns", 5, "--log", "rolls", "--out", out)
    assert ((tmp_path / out).read_text()[0], "will hold CSV" in err) == (first, noted)


def test_a_chart_is_not_replaced_by_its_own_log(refused, tmp_path):
    (tmp_path / "mine.csv").write_text("shotguns,stop_at\n0,never\n")
    assert "own input" in refused("simulate", "mine.csv", "--turns", 5, "--out", "mine.csv")
