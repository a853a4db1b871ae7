import re
import shutil
import subprocess
import sys

import pexpect
import pytest

from support import DATA
from zdice import advise, load_rules, position, validate
from zdice.coach.review import review
from zdice.coach.session import resume

STORED = DATA / "format-1" / "game.csv"


def piped(folder, lines, *args):
    command = [sys.executable, "-m", "zdice", "coach", "--log", "game.csv", *args]
    return subprocess.run(command, input="\n".join(lines), capture_output=True, text=True, cwd=folder)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_game_at_a_real_terminal(tmp_path):
    args = ["-m", "zdice", "coach", "--players", "Ann,Bo", "--log", "game.csv", "--set", "target=5"]
    terminal = pexpect.spawn(sys.executable, args, cwd=tmp_path, encoding="utf-8", timeout=60)
    terminal.expect("Ann> ")
    for typed, reply in [
        ("gb ys rf", "1 brain, 1 shotgun; feet: 1 red; cup: 5 green, 3 yellow, 2 red"),
        ("gb gb gb", "Refused: 1 red had to be rolled"),
        ("rs rs rs", "Ann is shotgunned"),
        ("undo", "1 brain, 1 shotgun"),
        ("two green brains and a red brain", "chance to win: stop"),
        ("stop", "Ann 4, Bo 0. Bo to roll"),
        ("gb gb gb", "3 brains"),
        ("gb gb gs", "STOP"),
        ("stop", "Bo wins!"),
    ]:
        terminal.sendline(typed)
        terminal.expect_exact(reply)
    terminal.expect("Bo: luck \\+")
    terminal.sendeof()
    terminal.expect(pexpect.EOF)
    assert terminal.wait() == 0
    assert validate(tmp_path / "game.csv", rules=load_rules("base", target=5)).sample == "1 game, 2 turns, 4 rolls"


def test_a_game_resumes_part_way_through_a_turn(tmp_path):
    assert piped(tmp_path, ["gb gb gb", "stop", "gb ys rf"], "--players", "=Ann,Bo").returncode == 0
    assert "\n1,=Ann" not in (tmp_path / "game.csv").read_text()
    done = piped(tmp_path, ["rb gb gb", "stop"])
    chance = advise(position(brains="G", shotguns="Y", feet="R"), scores=[3, 0], seat=2).actions["roll"].value
    assert f"roll {chance:.1%}" in done.stdout
    assert "=Ann 3, Bo 4." in done.stdout
    assert "other rules" in piped(tmp_path, [], "--rules", "santa").stderr


def test_the_bus_and_run_over(tmp_path):
    done = piped(tmp_path, ["gb rb gf", "gb yf run over", "stop", "red", "stop"], "--rules", "base-bus")
    assert re.search("GIVE UP green.*Player 1 banks 2 brains", done.stdout, re.DOTALL)
    assert (done.returncode, "first say which brain" in done.stderr) == (2, True)
    assert validate(tmp_path / "game.csv", rules="base-bus").consistent
    assert resume(load_rules("base-bus"), None, tmp_path / "game.csv").now.standing.scores == (2, 0)


def test_another_file_is_never_overwritten(tmp_path):
    (tmp_path / "game.csv").write_text("my,own\n1,2\n")
    assert piped(tmp_path, ["gb gb gb"]).returncode == 2
    assert (tmp_path / "game.csv").read_text() == "my,own\n1,2\n"


def test_a_stored_game_opens_whole(tmp_path):
    shutil.copy(STORED, tmp_path)
    assert "Ann wins! (Ann 14, Bo 2)" in piped(tmp_path, []).stdout
    assert validate(STORED).sample == "1 game, 4 turns, 8 rolls"


def test_luck_and_skill_account_for_the_whole_result():
    ann, bo = review(resume(load_rules(), None, STORED))
    moved = [one.luck - sum(mistake.lost for mistake in one.mistakes) for one in (ann, bo)]
    assert advise(position(), scores=[0, 0], seat=1).actions["roll"].value + moved[0] - moved[1] == pytest.approx(1)
    assert ann.mistakes[0].text.startswith("ROLL, not STOP")
