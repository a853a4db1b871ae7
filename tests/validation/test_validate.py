"""Each mechanism is judged by itself."""

import re
from graphlib import TopologicalSorter
from xml.dom import minidom

import pytest

from support import ALL_LARGE, ROOT, TWO_SHOTGUNS, slow
from validating import BOT, HEADER
from zdice import assert_consistent, load_rules, simulate, validate
from zdice.simulator.faults import FAULTS, GAME_FAULTS, MECHANISM_OF, can_plant

pytest_plugins = ["validating"]

BOLD = "stop when shotguns >= 2 and brains >= 3"

TOURNAMENT = """Tournament of 2,000 games started...
Wins:
  Two Guns  1,330
  One Gun  661
Ties:
  Two Guns  9
  One Gun  9
"""


def wrong(found):
    return {name for name, status in found["mechanisms"].items() if status == "wrong"}


def named(found):
    return [suspect["name"] for suspect in found["suspects"]]


@pytest.mark.parametrize("name", ALL_LARGE)
@pytest.mark.large
def test_the_simulator_and_the_solver_agree(name, played, checked):
    both = ["--rules", name, "--strategy", "optimal"]
    assert checked(played("--rules", name, "--turns", 5000, "--log", "rolls"), *both)["lost"] == 0
    assert_consistent(simulate("optimal", name, turns=50_000, seed=2), "optimal", name)


@pytest.mark.parametrize("setting", ["refill=never", *slow("refill=leftovers-first", "leave_bus=only-chasing")])
def test_each_option_passes_as_itself_and_is_named_otherwise(setting, played, checked):
    rule = "stop when shotguns >= 2; bus when rolls == 2"
    log = played(rule, "--rules", "base-bus", "--set", setting, "--turns", 10_000, "--log", "rolls")
    checked(log, "--rules", "base-bus", "--strategy", rule, "--set", setting)
    assert (
        f"--set {setting}" in checked(log, "--rules", "base-bus", "--strategy", rule, status=1)["suspects"][0]["text"]
    )


IN_TURNS = [fault for fault in FAULTS if fault not in (*GAME_FAULTS, "own-feet-kept")]
IN_BASE = [fault for fault in IN_TURNS if can_plant(load_rules("base"), fault)]
SUBTLE = ("fresh-refill", "refill-shotguns")


@pytest.mark.parametrize("fault", [*(fault for fault in IN_BASE if fault not in SUBTLE), *slow(*SUBTLE)])
def test_each_fault_is_named_and_nothing_else_is_blamed(fault, played, checked):
    log = played(BOLD, "--turns", 80_000 if fault in SUBTLE else 2500, "--log", "rolls", "--fault", fault)
    found = checked(log, "--strategy", BOLD, status=1)
    assert (wrong(found), fault in named(found)) == ({MECHANISM_OF[fault]}, True)


@pytest.mark.parametrize("fault", [fault for fault in IN_TURNS if fault not in IN_BASE])
def test_each_fault_of_an_expansion(fault, played):
    name, rule = ("base-bus", f"{BOLD}; bus when shotguns < 2") if MECHANISM_OF[fault] == "bus" else ("sequel", BOLD)
    played(rule, "--rules", name, "--turns", 1500, "--log", "rolls", "--fault", fault)
    report = validate("played.csv", rule, name)
    assert (wrong({"mechanisms": report.mechanisms}), report.suspects[0].name) == ({MECHANISM_OF[fault]}, fault)


def test_several_faults_are_told_apart(played, checked):
    faults = ["green-two-each", "feet-return", "short-roll", "bust-scores", "stop-late"]
    log = played(TWO_SHOTGUNS, "--turns", 4000, "--log", "rolls", *(f"--fault={fault}" for fault in faults))
    found = checked(log, *BOT, status=1)
    assert (wrong(found), named(found)) == ({MECHANISM_OF[fault] for fault in faults}, faults)
    assert [found["mechanisms"][name] for name in ("draws", "reset", "log")] == ["right"] * 3


def test_a_bot_confused_by_copies_of_dice_still_cannot_catch_the_bus_with_three_feet(played):
    rule = f"{BOLD}; bus when rolls == 2 and cup > 0"
    log = played(rule, "--rules", "heroes-bus", "--turns", 1500, "--log", "rolls", "--fault", "full-cup")
    assert not [row for row in (line.split(",") for line in log.splitlines()[1:]) if row[6] and row[8]]


def test_missing_busts_do_not_put_the_blame_on_the_draws_or_a_coin(played, checked):
    rule = "stop when shotguns >= 2 and coin(0.7)"
    log = played(rule, "--turns", 3000, "--log", "rolls", "--fault", "busts-unlogged", "--fault", "cup-not-reset")
    assert wrong(checked(log, "--strategy", rule, status=1)) == {"log", "reset"}


def test_a_fault_too_rare_to_show_is_unseen(played, checked):
    found = checked(played(TWO_SHOTGUNS, "--turns", 2000, "--log", "rolls", "--fault", "refill-shotguns"), *BOT)
    assert found["mechanisms"]["refill"] == "unseen"
    assert "turns would" in found["findings"]["refill"]["text"]


def test_a_bot_that_plays_another_rule_is_told_which(played, checked):
    rule = "stop when shotguns >= 2 or brains >= 5"
    found = checked(played(rule, "--turns", 1000, "--log", "rolls"), *BOT, status=1)
    assert (wrong(found), found["findings"]["decisions"]["text"]) == ({"decisions"}, f'it plays "{rule}"')


def test_a_missed_rescue(checked):
    rows = "1,1,santa,B,G,B,G,F\n1,2,G,B,hunk,S,R,S,,,stop,3\n"
    assert wrong(checked(HEADER + rows, "--rules", "sequel", status=1)) == {"rescue"}
    assert checked(HEADER + rows.replace("stop,3", "stop,"), "--rules", "sequel")["mechanisms"]["rescue"] == "unseen"


def test_an_impossible_roll_does_not_spoil_its_game(checked):
    rolls = ["G,B,G,B,G,B", "G,B,G,B,G,B", "Y,B,Y,B,Y,B", "Y,B,R,B,R,B", "R,B"]
    rows = [f"1,ann,1,{n},{roll}" for n, roll in enumerate(rolls, 1)] + [
        "1,bo,2,1,G,B,R,S,R,S",
        "2,ann,3,1,G,B,R,S,R,S",
    ]
    found = checked("game,player," + HEADER + "\n".join(rows), status=1)
    assert (wrong(found), named(found)) == ({"refill"}, ["short-roll"])


def test_twelve_players(played, checked):
    assert checked(played(*[TWO_SHOTGUNS] * 12, "--games", 3, "--log", "rolls"), *BOT)["sample"].startswith("3 games")


@pytest.mark.parametrize("fault", [None, *GAME_FAULTS, "own-feet-kept"])
@pytest.mark.large
def test_faults_in_how_games_end(fault, played, checked):
    log = played(TWO_SHOTGUNS, "optimal", "--games", 200, "--log", "rolls", *(["--fault", fault] if fault else []))
    found = checked(log, *BOT, "--strategy", "optimal", status=int(bool(fault)))
    expected = [fault.replace("tie-to-first", "shared-ties")] if fault else []  # a roll log names no winner
    assert [suspect["name"] for suspect in found["suspects"][:1]] == expected


def test_a_bot_that_looks_at_the_scores(played, checked):
    log = played("win", "stop when lead + brains > 1", "--games", 20, "--log", "rolls")
    checked(log, "--strategy", "win", "--strategy", "stop when lead + brains > 1")
    assert "a decision against the strategy" in checked(log, "--strategy", "win", status=1)["impossible"]


def test_a_loaded_coin(played, checked):
    log = played("stop when coin(0.6)", "--turns", 2000, "--log", "rolls")
    assert [t["name"] for t in checked(log, "--strategy", "stop when coin", status=1)["tests"] if not t["passed"]] == [
        "bot's coin: stop"
    ]


def test_a_log_need_not_say_which_brain_was_given_up(played, checked):
    rows = [line.split(",") for line in played("--rules", "heroes-bus", "--turns", 3000, "--log", "rolls").splitlines()]
    assert sum(bool(row[9]) for row in rows) > 50
    checked("\n".join(",".join(row[:9]) for row in rows), "--rules", "heroes-bus")


@pytest.mark.parametrize(
    ("rows", "line", "kind"),
    [
        (["1,1,R,F,G,B,G,B", "1,2,G,B,G,B,G,B"], 3, "feet not rolled again"),
        (["1,1,G,B,G,B,G,B", "1,2,G,B,G,B,G,B", "1,3,G,B,Y,B,Y,B"], 4, "a die that is not in the cup"),
        (["1,1,R,S,R,S,R,S", "1,2,G,B,G,B,G,B"], 3, "a roll after the turn is over"),
        (["1,1,G,B,G,B,G,S,,,stop,3"], 2, "a wrong score"),
        (["1,1,G,B,G,B,G,helmet"], 2, "a face that the die lacks"),
    ],
)
def test_an_impossible_event_has_its_line(rows, line, kind, checked):
    (event,) = checked(HEADER + "\n".join(rows), status=1)["events"]
    assert (event["line"], event["kind"]) == (line, kind)


def test_a_fault_with_no_name_is_replayed(zdice_cli, tmp_path):
    (tmp_path / "log").write_text(HEADER + "1,1,R,S,R,S,R,S\n1,2,G,B,G,B,G,B")
    out = zdice_cli("validate", "log")[1]
    assert "scores     WRONG   no known fault fits" in out
    assert "line 3: cup 6 green, 4 yellow; feet none\n      rolls green brain, green brain, green brain\n" in out


def test_a_histogram_names_a_fault_that_it_can_see_and_admits_those_it_cannot(played, checked):
    faulty = played(TWO_SHOTGUNS, "--turns", 20_000, "--fault", "green-two-each")
    assert checked(faulty, *BOT, status=1)["suspects"][0]["name"] == "green-two-each"
    assert any(
        "feet that go back" in spot for spot in checked(played(TWO_SHOTGUNS, "--turns", 20_000), *BOT)["blind_spots"]
    )


def test_a_summary_allows_for_its_rounding(zdice_json):
    zdice_json("validate", "--mean", "2.1", "--turns", 150_000, *BOT)
    zdice_json("validate", "--mean", "2.11", "--turns", 150_000, *BOT, status=1)
    zdice_json("validate", "--mean", "2.07", "--turns", 10_000, "--busts", 2000, *BOT, status=1)


def test_a_win_table_with_ties(checked, zdice_json):
    seats = [*BOT, "--strategy", "stop when shotguns >= 1", "--shuffle-seats"]
    table = checked(TOURNAMENT, *seats, "--set", "tiebreak=one-round")
    typed = zdice_json("validate", "--wins", "1330,661", "--ties", 9, *seats, "--set", "tiebreak=one-round")
    assert [test["p"] for test in table["tests"]] == [test["p"] for test in typed["tests"]]
    assert "--set tiebreak=one-round" in checked(TOURNAMENT, *seats, status=1)["suspects"][0]["text"]


def test_final_scores(checked, played):
    games = "Game 1  Round 4 : ann 3 | bo 13\nGame 2  Round 6 : bo 14 | ann 14\n"
    assert checked(games, status=1)["events"][0]["line"] == 2
    checked(games, "--set", "tiebreak=shared")
    checked(played("card", TWO_SHOTGUNS, "--games", 500), "--strategy", "card", *BOT)


def test_strategies_follow_names_that_change_seats(played, checked):
    games = [
        line.split(",") for line in played(TWO_SHOTGUNS, "stop when shotguns >= 1", "--games", 400).splitlines()[1:]
    ]
    lines = [f"Game {n} : ann {a} | bo {b}" if int(n) <= 200 else f"Game {n} : bo {b} | ann {a}" for n, a, b in games]
    assert "change seats" in checked("\n".join(lines), *BOT, "--strategy", "stop when shotguns >= 1")["notes"][0]


def test_a_name_stays_harmless_text(zdice_cli, tmp_path):
    (tmp_path / "log").write_text("name,wins\nA\x1b[2Jnn,50\nBo,50\n")
    status, out, _ = zdice_cli("validate", "log", *BOT, *BOT, "--plot", "wins.svg")
    assert (status, "\x1b" in out, "A [2Jnn" in minidom.parse(str(tmp_path / "wins.svg")).toxml()) == (0, False, True)


def test_the_plot_does_not_replace_the_log(refused, tmp_path):
    (tmp_path / "log.svg").write_text("score\n3\n")
    assert "own input" in refused("validate", "log.svg", *BOT, "--plot", "log.svg")


def test_the_call_for_a_users_own_tests():
    with pytest.raises(AssertionError, match="red die with no brain"):
        assert_consistent(simulate(TWO_SHOTGUNS, turns=50_000, seed=1, fault="red-no-brain"), TWO_SHOTGUNS)
    with pytest.raises(AssertionError, match="line 2: 1 red had to be rolled"):
        assert_consistent([(1, 1, "R", "F", "G", "B", "G", "B"), (1, 2, "G", "B", "G", "B", "G", "B")])


def test_its_imports_make_no_circle():
    paths = list((ROOT / "solver" / "zdice" / "validation").rglob("[a-z]*.py"))
    imports = {
        path.stem: re.findall(r"from zdice\.validation\S*\.(\w+) import", path.read_text("utf-8")) for path in paths
    }
    order = list(TopologicalSorter(imports).static_order())  # raises if there is a circle
    assert order.index("report") < order.index("check") < order.index("validate")


def test_the_plot(played, checked, tmp_path):
    checked(played("--turns", 300, "--log", "rolls"), "--plot", "seen.svg")
    assert "Faces of the red die" in (tmp_path / "seen.svg").read_text()
