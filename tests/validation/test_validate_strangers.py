"""Logs from an engine that shares no code with ours, mostly with faults that the validator has no name for."""

import json
import random

import pytest

from chatter import printed
from stranger import Stranger
from support import TWO_SHOTGUNS
from zdice import InputError, validate

pytest_plugins = ["validating"]

MECHANISM_OF = {
    "red feet dropped": "feet",
    "feet copied back": "feet",
    "feet back, late": "feet",
    "brains back": "draws",
    "same die twice": "draws",
    "very early": "refill",
    "mid-draw": "refill",
    "cup kept": "reset",
    "own feet": "reset",
    "own green feet": "reset",
    "last roll scores": "scores",
    "shotguns cost": "scores",
    "bust wipes": "scores",
    "banked twice": "scores",
    "to ten": "ending",
    "lead of five": "ending",
    "ends after seat 1": "ending",
    "running total": "log",
}


def judged(faults, without=(), seed=1):
    return validate(Stranger(faults, seed).rows(200, without), TWO_SHOTGUNS)


def those(report, status):
    return [name for name, found in report.mechanisms.items() if found == status]


@pytest.mark.parametrize("without", [(), ("total",), ("score",), ("game",), ("game", "player")], ids=str)
def test_a_sound_engine_passes_whatever_it_leaves_out(without):
    assert judged([], without).verdict == "consistent"


@pytest.mark.parametrize(
    ("fault", "without", "name"),
    [
        ("own feet", (), "own-feet-kept"),
        ("bust wipes", (), "bust-wipes-bank"),
        ("bust wipes", ("score",), "bust-wipes-bank"),
        ("bust wipes", ("total",), "bust-wipes-bank"),
        ("same die twice", (), "same-die-twice"),
        ("mid-draw", (), "refill-mid-draw"),
        ("to ten", ("total",), "target=10"),
        ("running total", ("total",), "running-total"),
    ],
    ids=str,
)
def test_a_known_fault_is_named(fault, without, name):
    report = judged([fault], without)
    assert (those(report, "wrong"), report.suspects[0].name) == ([MECHANISM_OF[fault]], name)


@pytest.mark.parametrize(
    "faults",
    [
        ["red feet dropped"],
        ["brains back"],
        ["very early"],
        ["cup kept"],
        ["own green feet"],
        ["last roll scores"],
        ["shotguns cost"],
        ["banked twice"],
        ["lead of five"],
        ["red feet dropped", "last roll scores"],
    ],
    ids=str,
)
def test_the_mechanism_of_a_fault_with_no_name_is_found(faults):
    assert those(judged(faults), "wrong") == [MECHANISM_OF[fault] for fault in faults]


def test_own_feet_are_laid_to_reset_with_no_column_of_players():
    report = judged(["own feet"], ("game", "player", "total"))
    assert (those(report, "wrong"), report.mechanisms["draws"]) == (["reset"], "unseen")


@pytest.mark.parametrize("fault", ["banked twice", "lead of five"])
def test_without_totals_a_games_end_is_laid_to_neither_and_is_replayed(fault):
    report = judged([fault], ("total",))
    assert (report.verdict, those(report, "wrong")) == ("inconsistent", [])
    assert {"scores", "ending"} <= {*those(report, "unseen")}
    assert "the game ends at " in report.findings["ending"].text
    assert "The first turn that shows it" in str(report)


def test_an_ending_with_no_name_says_what_happened():
    finding = judged(["ends after seat 1"], ("total",)).findings["ending"]
    assert (finding.status, " at " in finding.text, "(line " in finding.text) == ("wrong", True, True)


@pytest.mark.parametrize("meaning", ["before the turn", "of this turn"])
def test_a_total_that_means_something_else_neither_condemns_nor_clears_the_scores(meaning):
    rows = [*Stranger().rows(40)]
    for row in (row for row in rows if "total" in row):
        row["total"] = row["total"] - row["score"] if meaning == "before the turn" else row["score"]
    report = validate(rows)
    status, why, _ = report.findings["scores"]
    assert (report.verdict, status, "total column" in why) == ("consistent", "unseen", True)


def test_a_stray_event_with_a_low_cup_is_not_laid_on_the_refill():
    rows = [*Stranger(["running total"]).rows(150, ("total",))]
    stray = next(row for row in rows if row["roll"] > 4 and row["action"] == "stop")
    stray["score"] += 1
    assert "refill" not in those(validate(rows), "wrong")


@pytest.mark.parametrize("logs", [150, pytest.param(2000, marks=pytest.mark.large)])
def test_a_sound_engine_is_passed_or_refused_however_it_prints_its_games(logs, tmp_path):
    passed = 0
    for seed in range(logs):
        (tmp_path / "log").write_text(printed(seed))
        try:
            found = validate(tmp_path / "log", TWO_SHOTGUNS if seed % 2 else None, alpha=1e-6).verdict
        except InputError as error:
            found = str(error)
        assert found == "consistent" or "--snippet" in found, (seed, found)
        passed += found == "consistent"
    assert passed > logs / 2


def test_a_bot_that_never_stops(played, checked):
    text = checked(played("stop when brains >= 99", "--turns", 100, "--log", "rolls"))["findings"]["decisions"]["text"]
    assert text.endswith("it never stops")


@pytest.mark.large
@pytest.mark.parametrize("seed", range(40))
def test_in_any_mix_no_sound_mechanism_is_blamed_and_no_broken_one_is_called_right(seed):
    chance = random.Random(seed)
    planted = {MECHANISM_OF[fault]: fault for fault in chance.sample([*MECHANISM_OF], chance.randint(1, 3))}
    if planted.get("feet") == "feet copied back":
        planted.pop("draws", None)  # together they would be `full-cup`, a fault of the draws alone
    without = chance.choice([(), ("total",), ("total", "action")])
    report = judged(planted.values(), without, seed=seed)
    assert {*those(report, "wrong")} <= planted.keys(), planted
    assert not {*those(report, "right")} & planted.keys(), planted


def test_a_log_whose_fault_is_laid_to_no_one_mechanism_is_not_graded(refused, tmp_path):
    rows = [*Stranger(["feet copied back"]).rows(60, ("total",))]
    (tmp_path / "log.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert those(validate(rows), "wrong") == []
    assert "breaks the rules, so it cannot be graded" in refused("grade", "log.jsonl")
