"""What the validator's tests share. PYTEST_DONT_REWRITE, as they import it before it is loaded as a plugin."""

import pytest

from support import TWO_SHOTGUNS

HEADER = "turn,roll,die1,face1,die2,face2,die3,face3,bus,gave_up,action,score\n"
BOT = ["--strategy", TWO_SHOTGUNS]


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
