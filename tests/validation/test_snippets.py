"""Each snippet is pasted into a tiny engine, which is compiled and run. So is the recorder."""

import enum
import shutil
import subprocess
import sys

import pytest

from stranger import Stranger
from support import TWO_SHOTGUNS
from zdice import InputError, Recorder, validate

# For each language: its file, how to run it, the engine around the snippet, and how it spells a call and a list.
LANGUAGES = {
    "python": ("engine.py", [[sys.executable, "engine.py"]], "{snippet}\n{calls}", "log_{}({})", "[{}]"),
    "javascript": ("engine.mjs", [["node", "engine.mjs"]], "{snippet}\n{calls}", "rollLog.{}({});", "[{}]"),
    "java": (
        "Engine.java",
        [["javac", "-Xlint", "-Werror", "Engine.java"], ["java", "Engine"]],
        "public class Engine {{ public static void main(String[] words) {{\n{calls}\n}} }}\n{snippet}",
        "RollLog.{}({});",
        "new String[] {{{}}}",
    ),
    "c++": (
        "engine.cpp",
        [["g++", "-std=c++17", "-Wall", "-Werror", "engine.cpp", "-o", "engine"], ["./engine"]],
        "{snippet}\nint main() {{\n{calls}\n}}",
        "roll_log.{}({});",
        "{{{}}}",
    ),
}
ROWS = [*Stranger(["bust wipes"]).rows(3)]


def calls(call, a_list):
    game = None
    for row in ROWS:
        if row["game"] != game:
            game = row["game"]
            yield call.format("game", "")
        if row["roll"] == 1:
            yield call.format("turn", row["player"] - 1)
        lists = (a_list.format(", ".join(f'"{word}"' for word in words)) for words in zip(*row["dice"], strict=True))
        yield call.format("roll", ", ".join(lists))
        if "score" in row:
            yield call.format("score", f"{row['score']}, {row['total']}")


@pytest.mark.parametrize(
    "language", ["python", *(pytest.param(one, marks=pytest.mark.peer) for one in [*LANGUAGES][1:])]
)
def test_a_snippet_logs_all_that_the_engine_did(language, zdice_cli, tmp_path):
    name, commands, engine, call, a_list = LANGUAGES[language]
    if not shutil.which(commands[0][0]):
        pytest.skip(f"needs {commands[0][0]}")
    snippet = zdice_cli("validate", "--snippet", language)[1]
    (tmp_path / name).write_text(engine.format(snippet=snippet, calls="\n".join(calls(call, a_list))))
    for command in commands:
        subprocess.run(command, cwd=tmp_path, check=True)
    found, expected = validate(tmp_path / "rolls.csv"), validate(ROWS)
    assert (found.sample, found.mechanisms, found.tests) == (expected.sample, expected.mechanisms, expected.tests)
    assert found.suspects[0].name == "bust-wipes-bank"


@pytest.mark.parametrize("faults", [[], ["bust wipes"]])
def test_the_recorder(faults):
    colour, log = enum.Enum("Colour", {"VERDE": "G", "YELLOW": "Y", "RED": "R"}), Recorder(words={"verde": "green"})
    for row in (rows := [*Stranger(faults).rows(20)]):
        if row["roll"] == 1:
            log.turn(row["player"], row["game"])
        log.roll((colour(die), face) for die, face in row["dice"])
        if "score" in row:
            log.score(row["score"], row["total"])
    assert log.check(TWO_SHOTGUNS).mechanisms == validate(rows, TWO_SHOTGUNS).mechanisms
    assert bool(log.check()) == (not faults)


def test_the_recorder_says_how_it_is_called():
    with pytest.raises(InputError, match="call turn"):
        Recorder().roll([("red", "feet")])
    (log := Recorder()).turn()
    with pytest.raises(InputError, match="pairs"):
        log.roll(["red", "green"], ["feet"])
