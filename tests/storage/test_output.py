import os
import subprocess
import sys

import pytest

import zdice
from zdice.storage.output import holding, writing

RULES = "format = 1\nextends = 'base'\n"


def test_an_exports_default_name_spares_its_rule_file(refused, tmp_path):
    (tmp_path / "h.drn").write_text(RULES)
    assert "own input" in refused("export", "--rules", "h.drn", "--cap", 1)
    assert (tmp_path / "h.drn").read_text() == RULES


def test_the_librarys_chart_spares_its_rule_file(tmp_path):
    (path := tmp_path / "house.txt").write_text(RULES)
    with pytest.raises(zdice.InputError, match="own input"):
        zdice.chart(path, out=path)
    assert path.read_text() == RULES


def test_a_log_that_a_coach_has_open_is_not_replaced(tmp_path):
    (log := tmp_path / "game.csv").write_text("a game")
    command = [sys.executable, "-m", "zdice", "chart", "--out", log]
    with holding(log):
        done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "a coach is recording" in done.stderr, log.read_text()) == (2, True, "a game")


def test_the_drafts_of_killed_processes_are_removed_but_not_those_in_use(tmp_path):
    own, old, in_use = (tmp_path / f".{name}.csv.0123abcd.zdice-part" for name in ("game", "old", "new"))
    for draft in (own, old, in_use):
        draft.touch()
    os.utime(old, (0, 0))
    with holding(tmp_path / "game.csv"), writing(tmp_path / "game.csv") as file:
        file.write("a game")
    assert set(tmp_path.iterdir()) == {in_use, tmp_path / "game.csv"}
