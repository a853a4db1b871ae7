import csv
import re
import shutil
import subprocess
import sys
import threading

import pexpect
import pytest

from support import DATA, VALUES
from zdice import advise, load_rules, position, review, solve, validate
from zdice.coach.adviser import Adviser
from zdice.coach.conversation import Conversation
from zdice.coach.log import GameLog, claimed
from zdice.coach.session import Session
from zdice.coach.solving import SolvingThread
from zdice.coach.typed import read_entry
from zdice.progress import task

STORED = DATA / "format-1" / "game.csv"
COACH = ["-m", "zdice", "coach", "--log", "game.csv"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal and POSIX limits")


@pytest.fixture
def terminal(tmp_path):
    """Start the coach at a real pseudo-terminal, type each line, and wait for the replies beside it."""
    started = []

    def run(args, dialogue):
        coach = pexpect.spawn(sys.executable, [*COACH, *args.split()], cwd=tmp_path, encoding="utf-8", timeout=120)
        started.append(coach)
        for typed, *replies in dialogue:
            coach.expect_exact("> ")
            coach.sendline(typed)
            for reply in replies:
                coach.expect_exact(reply)
        return coach

    yield run
    for coach in started:
        coach.close(force=True)


def leave(coach):
    coach.expect_exact("> ")
    coach.sendeof()
    coach.expect(pexpect.EOF)
    return coach.wait()


@pytest.fixture
def piped(zdice_cli, monkeypatch, tmp_path):
    def run(lines, *args):
        (tmp_path / "typed").write_text("\n".join(lines), "utf-8")
        with open(tmp_path / "typed") as typed:
            monkeypatch.setattr(sys, "stdin", typed)
            return zdice_cli(*COACH[2:], *args)

    return run


def rows_of(path, *columns):
    with open(path) as file:
        return [tuple(row[column] for column in columns) for row in csv.DictReader(file)]


@posix
def test_a_game_at_a_real_terminal(terminal, tmp_path):
    coach = terminal(
        "--players Ann,Bo --set target=5",
        [
            ("gb ys rf", "1 brain, 1 shotgun; feet: 1 red", "Keep the foot, draw 2 dice", "bust: 28.3% by rolling"),
            ("gb gb gb", "Refused: 1 red had to be rolled"),
            ("rs rs rs", "Ann is shotgunned"),
            ("undo", "Undid Ann's roll of red shotgun, red shotgun, red shotgun", "1 brain, 1 shotgun"),
            ("two green brains and a red brain", "Chance to win: stop"),
            ("why", "If you roll", "So rolling wins"),
            ("stop", "Ann: 4, Bo: 0. Bo to play"),
            ("gb gb gb", "3 brains"),
            ("gb gb gs", "STOP"),
            ("stop", "Bo wins!", "Review, in percentage points", "Luck is what"),
        ],
    )
    assert leave(coach) == 0
    assert validate(tmp_path / "game.csv", rules=load_rules("base", target=5)).sample == "1 game, 2 turns, 4 rolls"
    assert review(tmp_path / "game.csv").winners == ["Bo"]  # the log names the changed target


@posix
def test_other_players_turns_are_their_totals(terminal, tmp_path):
    coach = terminal(
        "--players Ann,Bo,Cy",
        [
            ("3", "Ann banks 3 brains"),
            ("Cy 2", "Refused: it is Bo's turn, not Cy's"),
            ("bo 2", "Ann: 3, Bo: 2, Cy: 0. Cy to play"),
            ("bust", "Cy is shotgunned"),
            ("set Ann 5", "Ann now has 5 brains"),
            ("undo", "Undid Ann's score of 5", "Ann: 3"),
            ("redo", "Ann: 5"),
            ("redo", "nothing to redo"),
            ("gb gb gf", "2 brains"),
            ("set Cy 1", "2 brains"),
            ("7", "ends with a roll or with stop"),
            ("gb yf yf", "3 brains"),
            ("3", "Ann banks 3 brains"),
            ("scores", "Ann: 8, Bo: 2, Cy: 1. Bo to play."),
        ],
    )
    assert leave(coach) == 0
    assert rows_of(tmp_path / "game.csv", "player", "turn", "roll", "action", "score") == [
        ("Ann", "1", "", "stop", "3"),
        ("Bo", "2", "", "stop", "2"),
        ("Cy", "3", "", "bust", "0"),
        ("Ann", "", "", "set", "5"),
        ("Ann", "4", "1", "roll", ""),
        ("Cy", "", "", "set", "1"),
        ("Ann", "4", "2", "stop", "3"),
    ]
    assert review(tmp_path / "game.csv").scores == (8, 2, 1)


@posix
@pytest.mark.large
def test_joining_a_game_with_no_names(terminal, tmp_path):
    dialogue = [("scores", "Final round. Player 1: 9, Player 2: 15, Player 3: 9, Player 4: 12. Player 3 to play")]
    assert leave(terminal("--players 4 --scores 9,15,9,12 --seat 3", [*dialogue, ("player 3 bust", "shotgunned")])) == 0
    assert [action for (action,) in rows_of(tmp_path / "game.csv", "action")] == [*["set"] * 4, "turn", "bust"]
    assert leave(terminal("", [("p4 4", "Player 4 wins!")])) == 0


@posix
def test_playing_for_brains_ignores_the_score(terminal):
    dialogue = [("gb gb gb", "Expected brains"), ("ys rs rf", "STOP"), ("stop", "Review, in brains")]
    assert leave(terminal("--scores 13,0 --seat 2 --objective brains", dialogue)) == 0


@posix
def test_it_says_what_happened_and_what_to_do_with_the_dice(terminal):
    small = "--set dice.green.count=3 --set dice.yellow.count=0 --set dice.red.count=1 --set dice.hunk.count=1"
    coach = terminal(
        f"--rules heroes+bus --objective brains {small}",
        [
            ("hub gb gf", "3 brains"),
            ("gf hos bus 2 brains", "A rescue! Put the hunk die back in the cup", "Take 2 brain tokens", "3 brains"),
            ("gf rf dead end", "The feet from the last roll (green) are set aside", "Dead End", "5 brains"),
            ("roll", "Put the brain pile and the discards back in the cup (you still have 5 brains), draw 3 dice"),
            ("gf gf run over", "The cup was refilled", "Run Over", "Give back one brain token", "4 brains"),
            ("bus", "Refused: the bus is gone"),
        ],
    )
    assert leave(coach) == 0


def test_a_refused_line_from_a_pipe_is_quoted(piped):
    status, _, err = piped(["3", "gb gb purple"])
    assert (status, err.count("\n")) == (2, 1)
    assert err.endswith("Nothing has changed. The line was: 'gb gb purple'\n")


@posix
def test_two_coaches_cannot_share_a_log(terminal, piped, tmp_path):
    first = terminal("", [("3", "banks 3")])
    status, _, err = piped(["4"])
    assert (status, "another coach" in err) == (2, True)
    assert leave(first) == 0
    assert rows_of(tmp_path / "game.csv", "score") == [("3",)]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["game.csv", "typed"]


def test_coaches_started_together_get_their_own_logs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("time.strftime", lambda form: "game")
    with claimed(None) as one, claimed(None) as other:
        assert (one, other) == ("game.csv", "game-1.csv")


@posix
def test_an_edit_made_during_the_game_is_not_overwritten(terminal, tmp_path):
    coach = terminal("", [("3", "to play")])
    edited = "Game night\n" + (tmp_path / "game.csv").read_text()
    (tmp_path / "game.csv").write_text(edited)
    coach.sendline("4")
    coach.expect_exact("something else has changed")
    assert (leave(coach), (tmp_path / "game.csv").read_text()) == (2, edited)


@posix
def test_a_failed_save_is_owned_up_to(tmp_path):
    import resource

    advise(position(), scores=[0, 0], seat=1)  # so that nothing but the log needs writing
    done = subprocess.run(
        [sys.executable, *COACH],
        input="gf gf gf\n" * 12,
        capture_output=True,
        text=True,
        cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600)),
    )
    saved = len(rows_of(tmp_path / "game.csv", "roll"))
    assert (done.returncode, "To go on later" in done.stdout) == (2, False)
    assert f"Left unsaved: the last {12 - saved} entries (Player 1's roll of green feet" in done.stderr


@pytest.mark.parametrize("first", ["=Ann", "'Tis", "a;=1+1", "Zo\u00eb\u00a0\U0001f9df\u200d\u2640\ufe0f"])
def test_a_game_resumes_part_way_through_a_turn(first, piped, tmp_path):
    assert piped(["gb gb gb", "stop", "gb ys rf"], "--players", f"{first},Bo")[0] == 0
    assert not re.search('[,;]"?=', (tmp_path / "game.csv").read_text("utf-8"))
    _, out, _ = piped(["rb gb gb", "stop"], "--players", f"{first},Bo")
    chance = advise(position(brains="G", shotguns="Y", feet="R"), scores=[3, 0], seat=2).actions["roll"].value
    assert f"roll {chance:.1%}" in out
    assert f"{first}: 3, Bo: 4." in out
    assert "other rules" in piped([], "--rules", "santa")[2]


def test_the_bus_and_run_over(piped, tmp_path):
    status, out, err = piped(["gb rb gf", "gb yf run over", "stop", "red", "stop"], "--rules", "base-bus")
    assert re.search("GIVE UP THE GREEN BRAIN.*Put the red die.*Player 1 banks 2 brains", out, re.DOTALL)
    assert (status, "first say which brain" in err) == (2, True)
    assert validate(tmp_path / "game.csv", rules="base-bus").consistent
    assert GameLog(tmp_path / "game.csv").read().now.standing.scores == (2, 0)
    assert "gave up the red brain, but giving up the green brain was best" in str(review(tmp_path / "game.csv"))


def test_twelve_players_get_an_estimate_that_says_so(piped):
    _, out, _ = piped(["gb gb gb"], "--players", 12)
    assert "The chances are estimates" in out
    assert "Estimated chance to win" in out


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("--players 13", "not 13"),
        ("--players Ann", "all their names"),
        ("--players Ann,Ann", "of their own"),
        ("--players 3 --scores 1,2", "gives 2 scores"),
        ("--scores 1,14", "would be over"),
        ("--seat 3", "from 1 to 2"),
        ("--log nowhere/game.csv", "cannot write"),
    ],
)
def test_a_game_that_cannot_be_is_refused(args, cause, refused, tmp_path):
    assert cause in refused("coach", *args.split())
    assert not list(tmp_path.iterdir())


def test_another_file_is_never_overwritten(piped, tmp_path):
    (tmp_path / "game.csv").write_text("my,own\n1,2\n")
    assert piped(["gb gb gb"])[0] == 2
    assert (tmp_path / "game.csv").read_text() == "my,own\n1,2\n"


@pytest.mark.parametrize("separator", [",", ";"])
def test_a_title_and_notes_are_kept(separator, piped, tmp_path):
    head, *rolls = list(csv.reader(STORED.read_text().splitlines()))[:5]
    rows = [
        ["Game night"],
        ["notes", *head],
        ["Lucky,\nagain", *rolls[0]],
        ["# tea"],
        *(["", *row] for row in rolls[1:]),
    ]
    rows[-1][0] = "ouch"
    with open(tmp_path / "game.csv", "w") as file:
        csv.writer(file, delimiter=separator, lineterminator="\n").writerows(rows)
    before = (tmp_path / "game.csv").read_text()
    assert piped(["4"])[0] == 0
    assert (tmp_path / "game.csv").read_text() == before + ",1,Ann,3,,,,,,,,,,stop,4,,\n".replace(",", separator)
    assert piped(["undo", "undo"])[0] == piped(["scores"])[0] == 0
    assert (tmp_path / "game.csv").read_text().endswith("\nouch" + separator * 16 + "\n")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("stop,5", "stop,9", "line 4: the score and the rolls disagree: it says 9, and they give 5"),
        ("stop,5", "bust,", "line 4: the action says bust"),
        ("1,Bo,2", "1,Ann,2", "line 5: it is Bo's turn"),
    ],
)
def test_an_edit_that_disagrees_with_the_rolls_is_told(old, new, cause, piped, tmp_path):
    edited = STORED.read_text().replace(old, new)
    (tmp_path / "game.csv").write_text(edited)
    status, _, err = piped(["undo"])
    assert (status, cause in err, (tmp_path / "game.csv").read_text()) == (2, True, edited)


def test_control_codes_in_a_name_are_not_printed(piped, zdice_cli, tmp_path):
    (tmp_path / "game.csv").write_text(STORED.read_text().replace("Ann", "A\x1b]0;hi\x07nn"))
    for status, out, _ in (piped([]), zdice_cli("review", "game.csv")):
        assert (status, "A ]0;hi nn wins!" in out, "\x1b" in out) == (0, True, False)


def test_a_stored_game_opens_whole(piped, tmp_path):
    shutil.copy(STORED, tmp_path)
    assert "Ann wins! Ann: 14, Bo: 2" in piped(["undo", "redo"])[1]
    assert (tmp_path / "game.csv").read_text() == STORED.read_text()
    assert validate(STORED).sample == "1 game, 4 turns, 8 rolls"


def test_luck_and_skill_account_for_the_whole_result(zdice_json):
    ann, bo = (one["luck"] + one["skill"] for one in zdice_json("review", STORED)["players"])
    assert VALUES["first_seat_wins"][0]["value"] + ann - bo == pytest.approx(1)


def test_the_review_says_who_when_what_and_what_was_best(piped):
    piped(["bust", "2", "gb gb gb", "stop"], "--players", "Ann,Bo")
    found, advice = review("game.csv"), advise(position(brains="GGG"), scores=[0, 2], seat=1)
    lost = advice.actions["roll"].value - advice.actions["stop"].value
    assert f"Ann, turn 2: stopped, but rolling was best. It cost {100 * lost:.2f} points." in str(found)
    assert (found.players[0].skill, found.players[1].decisions) == (pytest.approx(-lost), 0)


def test_trifles_count_but_are_not_listed(piped):
    piped(["gb gb gb", "stop"], "--scores", "0,12", "--set", "target=30", "--players", "Ann,Bo")
    assert review("game.csv").players[0].mistakes
    piped(["gb gb gb", "stop"], "--scores", "0,29", "--set", "target=30", "--log", "lost.csv")
    hopeless = review("lost.csv").players[0]
    assert (hopeless.skill < 0, hopeless.mistakes) == (True, [])


def test_a_coached_game_is_reviewed_with_nothing_solved(piped, monkeypatch):
    piped(["gb gb yf", "yb rs gb", "stop", "5", "ys ys gb", "stop"])
    monkeypatch.delattr(Adviser, "solve_turn")
    assert review("game.csv").players[0].decisions == 3


def test_the_turn_is_solved_while_the_player_rolls(monkeypatch):
    solving, rolled = threading.Event(), threading.Event()

    def slow(self, standing):
        solving.set()
        rolled.wait(60)

    monkeypatch.setattr(Adviser, "solve_turn", slow)
    talk = Conversation(Session(load_rules(), ["Ann", "Bo"]), "win", patience=0.01)
    assert "Ann to play; chance to win" in list(talk.greeting())[-1].text
    assert solving.wait(60)
    talk.change("3")
    assert list(talk.advice())[-1].text == "Ann: 3, Bo: 0. Bo to play."  # no waiting on the turn that was not needed
    rolled.set()
    talk.close()


def test_a_solve_that_is_not_needed_is_stopped():
    begun, dropped, done = threading.Event(), threading.Event(), []

    def solve():
        with task("Solving", 10) as advance:
            for stage in range(10):
                advance(1)
                done.append(stage)
                begun.set()
                dropped.wait(60)

    solver = SolvingThread()
    errand = solver.ahead(solve)
    assert (begun.wait(60), errand.left) == (True, 9)
    errand.drop()
    dropped.set()
    assert solver.now(lambda: done) == [0]
    solver.close()


def test_a_turn_solved_from_part_way_gives_the_same_advice():
    """As on a large set, where the whole turn is not ready at the first roll; then an undo leaves that part."""
    worths = []
    for name in ("in time", "too late"):
        rules = load_rules("heroes", name=name)
        session, adviser = Session(rules, ["Ann", "Bo"]), Adviser(rules, "win")
        if name == "in time":
            adviser.solve_turn(session.now.standing)
        for line in ("gb gb rs", "gb yb ys", "undo", "undo", "gb gb yb"):
            session.undo() if line == "undo" else session.enter(read_entry(session, line))
            worths += [prospect.value for prospect in adviser.advice(session.now).actions.values()]
    assert worths[len(worths) // 2 :] == pytest.approx(worths[: len(worths) // 2], abs=1e-12)


def test_a_game_played_alone_is_reviewed_in_brains(tmp_path):
    lines = STORED.read_text().replace('"Ann,Bo"', "Ann").splitlines()
    (tmp_path / "alone.csv").write_text("\n".join([*lines[:4], "1,Ann,,,,,,,,,,,set,6", *lines[5:8]]))
    found = review(tmp_path / "alone.csv")
    (ann,) = found.players
    assert (found.objective, found.scores) == ("brains", (15,))
    assert 2 * solve(found.rules).value + ann.luck + ann.skill == pytest.approx(5 + 9)


def test_passing_the_turn_drops_the_one_under_way(piped):
    assert piped(["gb gb gf", "turn 2", "yb yb yb", "stop"])[0] == 0
    assert review("game.csv").scores == (0, 3)
