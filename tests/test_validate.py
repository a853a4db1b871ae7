import gzip
import re

import pytest

from support import ALL_LARGE, TWO_SHOTGUNS, slow
from zdice import assert_consistent, simulate, validate
from zdice.simulator.faults import GAME_FAULTS

HEADER = "turn,roll,die1,face1,die2,face2,die3,face3,bus,gave_up,action,score\n"
REFILLS = {"fresh-refill", "refill-shotguns"}
SUBTLE = ("fresh-refill", "refill-shotguns", "biased-draw")
BOT = ["--strategy", TWO_SHOTGUNS]

PROSE = """Round 1, Player 1, Roll 1
Easy Brain, Hard Runner, Medium Blast
Brains 1, Shotguns 1
Rolling again!
Round 1, Player 1, Roll 2
Red Brain, Green Brain, Green Footprints
Brains 3, Shotguns 1
Taking 3 brains!
[3, 0]

Round 1, Player 2, Roll 1
Red Shotgun, Red Shotgun, Yellow Shotgun
Killed by shotguns!
[3, 0]
"""
TOURNAMENT = """Tournament of 2,000 games started...
Wins:
  Two Guns  1,330
  One Gun  661
Ties:
  Two Guns  9
  One Gun  9
"""


@pytest.fixture
def checked(zdice_json, tmp_path):
    def run(content, *args, status=0):
        (tmp_path / "log").write_bytes(content if isinstance(content, bytes) else content.encode())
        return zdice_json("validate", "log", *args, status=status)

    return run


@pytest.fixture
def played(zdice_cli, tmp_path):
    def run(*args):
        assert zdice_cli("simulate", *args, "--out", "played.csv")[0] == 0
        return (tmp_path / "played.csv").read_text()

    return run


def test_a_seed_repeats_itself():
    first, again, other = (list(simulate(turns=200, seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("name", ALL_LARGE)
def test_the_simulator_and_the_solver_agree(name, played, checked):
    both = ["--rules", name, "--strategy", "optimal"]
    assert checked(played("--rules", name, "--turns", 5000, "--log", "rolls"), *both)["lost"] == 0
    assert_consistent(simulate("optimal", name, turns=50_000, seed=2), "optimal", name)


@pytest.mark.parametrize(
    "setting", ["refill=never", *slow("refill=below-three", "refill=leftovers-first", "leave_bus=only-chasing")]
)
def test_each_option_passes_as_itself_and_is_named_otherwise(setting, played, checked):
    rule = "stop when shotguns >= 2; bus when rolls == 2"
    log = played(rule, "--rules", "base-bus", "--set", setting, "--turns", 10_000, "--log", "rolls")
    checked(log, "--rules", "base-bus", "--strategy", rule, "--set", setting)
    assert (
        f"--set {setting}" in checked(log, "--rules", "base-bus", "--strategy", rule, status=1)["suspects"][0]["text"]
    )


@pytest.mark.parametrize("fault", ["no-refill", "short-roll", "feet-return", "red-no-brain", *slow(*SUBTLE)])
def test_each_fault_in_a_turn_is_named_first(fault, played, checked):
    log = played(TWO_SHOTGUNS, "--turns", 20_000, "--log", "rolls", "--fault", fault)
    assert checked(log, *BOT, status=1)["suspects"][0]["name"] in (REFILLS if fault in REFILLS else {fault})


@pytest.mark.parametrize("fault", [None, *GAME_FAULTS])
def test_faults_in_how_games_end(fault, played, checked):
    log = played(TWO_SHOTGUNS, "optimal", "--games", 300, "--log", "rolls", *(["--fault", fault] if fault else []))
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


def test_without_gave_up_every_choice_is_followed(played, checked):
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


def test_it_says_when_nothing_fits(zdice_cli, tmp_path):
    (tmp_path / "log").write_text(HEADER + "1,1,R,S,R,S,R,S\n1,2,G,B,G,B,G,B")
    assert "No known fault or rule option fits." in zdice_cli("validate", "log")[1]


def test_prose(checked):
    assert checked(PROSE)["sample"] == "1 game, 2 turns, 3 rolls"
    assert checked(PROSE.replace("Brains 3", "Brains 4"), status=1)["events"][0]["line"] == 6
    assert "cut off" in checked(PROSE + "Round 2, Player 1, Roll 1\nGreen Brain, Red Foo")["notes"][0]


SAVED = {
    "semicolons": lambda text: text.replace(",", ";").encode(),
    "tabs and UTF-16": lambda text: text.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "BOM and capitals": lambda text: text.upper().encode("utf-8-sig"),
    "title, blanks and totals": lambda text: (
        "My run, March\n\n" + text.replace("\n", "\n,,\n", 3) + "Total,123\n"
    ).encode(),
    "decimals": lambda text: re.sub(r"\b(\d+)\b", r"\1.0", text).encode(),
    "no header": lambda text: text.partition("\n")[2].encode(),
    "columns reversed": lambda text: "\n".join(",".join(line.split(",")[::-1]) for line in text.splitlines()).encode(),
    "quoted and gzipped": lambda text: gzip.compress(re.sub(r"[^,\n]+", r'"\g<0>"', text).encode()),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("log", [["--log", "rolls"], ["--log", "turns"], []])
def test_a_file_reads_the_same_however_it_was_saved(saved, log, played, tmp_path):
    clean = played(TWO_SHOTGUNS, "--turns", 400, *log)
    (tmp_path / "saved").write_bytes(SAVED[saved](clean))
    expected, found = (validate(tmp_path / name, TWO_SHOTGUNS) for name in ("played.csv", "saved"))
    assert (found.sample, found.tests, found.verdict) == (expected.sample, expected.tests, "consistent")


def test_json_lines(zdice_cli, played, checked):
    zdice_cli("simulate", "--turns", 300, "--log", "rolls", "--out", "r.jsonl.gz")
    assert validate("r.jsonl.gz").sample == checked(played("--turns", 300, "--log", "rolls"))["sample"]


@pytest.mark.parametrize(
    "tail", ["2,1,green,bra", "2,1,green,brain,red,feet", "2,1,green,brain,red,feet,red,feet,,,roll,"]
)
def test_a_cut_off_last_turn_is_named(tail, checked):
    found = checked(HEADER + "1,1,G,B,G,B,G,S,,,stop,2\n" + tail)
    assert (found["sample"], "cut off" in found["notes"][0]) == ("1 turn, 1 roll", True)


def test_a_histogram_with_thousands_and_an_open_end(checked):
    rows = "score;count\n0;35.740\n1;16.300\n2;12.390\n3;12.430\n4+;23.140\n"
    assert checked(rows, *BOT)["sample"] == "100,000 turns"


def test_percentages_need_a_sample_size(refused, tmp_path):
    (tmp_path / "log").write_text("score,%\n0,35.7\n1,16.3\n2,12.4\n3,12.4\n4+,23.1\n")
    assert validate("log", TWO_SHOTGUNS, turns=10**8).consistent
    assert "sample size" in refused("validate", "log", *BOT)


def test_columns_can_be_named(checked, refused):
    checked("who,got\na,1\nb,0\n", *BOT, "--column", "score=got")
    assert "--column" in refused("validate", "log", *BOT)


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


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("score\n", "no rows"),
        ("score\n3\n2.5\n", "line 3"),
        ("1,2\n2,3\n", "cannot tell"),
        ("x" * 20_000, "longer than the limit"),
        (HEADER + "1,1,G,B,G,B,G,bran\n2,1,G,B,G,B,G,B\n", "line 2: unknown face 'bran'"),
        (HEADER + "1,1,hunk,F,G,B,G,B\n2,1,G,B,G,B,G,B\n", "--rules heroes"),
        (HEADER + "1,1,G,B,G,B,G,B\n1,3,G,B,G,B,G,B\n", "line 3: roll 3 follows roll 1"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_cannot_be_read_is_refused(content, cause, refused, tmp_path):
    (tmp_path / "log").write_text(content)
    assert cause in refused("validate", "log", *BOT)


def test_the_call_for_a_users_own_tests():
    with pytest.raises(AssertionError, match="red die with no brain"):
        assert_consistent(simulate(TWO_SHOTGUNS, turns=50_000, seed=1, fault="red-no-brain"), TWO_SHOTGUNS)
    with pytest.raises(AssertionError, match="line 2: 1 red had to be rolled"):
        assert_consistent([(1, 1, "R", "F", "G", "B", "G", "B"), (1, 2, "G", "B", "G", "B", "G", "B")])


def test_the_plot(played, checked, tmp_path):
    checked(played("--turns", 300, "--log", "rolls"), "--plot", "seen.svg")
    assert "Faces of the red die" in (tmp_path / "seen.svg").read_text()
