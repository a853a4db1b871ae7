"""What holds for every command: its exit status, and the care that it takes of files and text."""

import doctest
import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import zdice
from support import DATA
from zdice import load_rules, odds, progress
from zdice.cli import COMMANDS, bars
from zdice.cli.common import format_for
from zdice.phrases import aligned, harmless
from zdice.storage.output import cell, uncell

ZDICE = [sys.executable, "-m", "zdice"]
CARD = DATA / "format-1" / "card.csv"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links, modes and pipes")


@posix
@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize(
    "args",
    [
        "odds mine.csv --out",
        "odds optimal Mine=mine.csv --out",
        "simulate mine.csv --turns 5 --out",
        "export --cap 3 --rules mine.csv --out",
        "chart --rules mine.csv --out",
        "validate mine.csv --plot",
    ],
)
def test_no_output_replaces_an_input(args, link, refused):
    shutil.copy(CARD, "mine.csv")
    if link:
        link("mine.csv", "other.csv")
    assert "own input" in refused(*args.split(), "other.csv" if link else "./mine.csv")
    with open("mine.csv") as kept:
        assert kept.read() == CARD.read_text()


@posix
def test_a_replaced_file_keeps_its_mode_and_a_read_only_one_is_left(zdice_cli, refused, tmp_path):
    out = tmp_path / "odds.csv"
    out.touch(0o600)
    assert zdice_cli("odds", "--out", out)[0] == 0
    assert (out.stat().st_mode & 0o777, out.read_text()[:5]) == (0o600, "score")
    out.write_text("mine")
    out.chmod(0o444)
    assert "read-only" in refused("odds", "--out", out)
    assert out.read_text() == "mine"


def test_endings_in_any_case(capsys):
    formats = {".csv": "csv", ".jsonl": "jsonl"}
    assert [format_for(out, formats, "csv") for out in ("X.JSONL", "x.Jsonl.GZ", "-", None)] == [
        *["jsonl"] * 2,
        *["csv"] * 2,
    ]
    assert not capsys.readouterr().err
    assert format_for("x.xlsx", formats, "csv") == "csv"
    assert "x.xlsx will hold CSV" in capsys.readouterr().err


@posix
@pytest.mark.parametrize(
    ("args", "status"), [(["rules"], 141), (["--help"], 141), (["validate", DATA / "format-1" / "game.csv"], 0)]
)
def test_a_closed_pipe_is_no_verdict(args, status):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*ZDICE, *args], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (status, b"")


@posix
def test_closed_standard_input_reads_as_empty():
    done = subprocess.run([*ZDICE, "validate", "-"], capture_output=True, preexec_fn=lambda: os.close(0))
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)


def test_an_unforeseen_error_is_no_verdict(zdice_cli, monkeypatch):
    monkeypatch.setattr("zdice.cli.common.load_rules", lambda *args: 1 / 0)
    status, _, err = zdice_cli("ask")
    assert (status, err.count("\n"), "ZeroDivisionError" in err) == (3, 1, True)


def test_help_imports_no_command():
    code = "import sys, zdice.cli; zdice.cli.zdice(['--help'], standalone_mode=False); print(*sys.modules)"
    out = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert [name for name in COMMANDS if f"  {name} " in out and f"zdice.cli.{name}" not in out] == list(COMMANDS)


def test_only_a_long_job_is_announced(capsys):
    with progress.shown_by(bars.lines, bars.notice), progress.task("Outer", None):
        progress.expect("Quick", 9)
        progress.expect("Solving the game", 170)
    assert capsys.readouterr().err == "Solving the game: this will take about 3 minutes.\n"


@pytest.mark.parametrize(
    ("text", "written"),
    [("=1+1", "'=1+1"), ("a;=1+1", "a;'=1+1"), ("a\t@b", "a @b"), (" -1", "' -1"), ("'Tis", "'Tis"), ("a-b", "a-b")],
)
def test_no_cell_is_a_formula(text, written):
    assert cell(text) == written


@given(st.text("a;'=- \""))
def test_a_cell_reads_back(text):
    assert uncell(cell(text)) == text


@pytest.mark.parametrize("title", ["House\u00a0rules", "\U0001f9df\u200d\u2640\ufe0f night"])
def test_ordinary_text_is_taken_and_control_codes_are_not_shown(title):
    assert load_rules(title=title).title == title
    assert harmless(f"\x1b]0;{title}\x07\u202e") == f" ]0;{title}  "


def test_a_strategy_can_be_given_a_name(zdice_json):
    named, plain = ["Two = stop when shotguns=2", "Best=optimal"], ["stop when shotguns=2", "optimal"]
    assert zdice_json("match", *named) == zdice_json("match", *plain) | {"strategies": ["Two", "Best"]}
    assert [one["strategy"] for one in zdice_json("odds", *named, plain[0])["strategies"]] == ["Two", "Best", plain[0]]
    assert odds(named[0]).strategy == "Two"


def test_columns_line_up_whatever_the_script():
    assert aligned([["Zoe\u0308", "1"], ["\u660e", "10"]]) == ["  Zoe\u0308    1", "  \u660e    10"]


@pytest.mark.parametrize(
    "name", ["Advice", "InputError", "advise", "load_rules", "play", "position", "review", "solve_game", "survey"]
)
def test_a_public_call_has_an_example_that_runs(name):
    example = doctest.DocTestParser().get_doctest(getattr(zdice, name).__doc__, {}, name, None, None)
    results = doctest.DocTestRunner().run(example)
    assert (results.failed, results.attempted > 0) == (0, True)


def test_a_range_is_told_in_words(refused, zdice_cli):
    assert "--players takes a whole number from 2 to 12, not '14'" in refused("compare", "--players", 14)
    assert "--turns takes a whole number, 1 or more, not 'many'" in refused("simulate", "--turns", "many")
    assert "<=" not in zdice_cli("solve", "--help")[1]
