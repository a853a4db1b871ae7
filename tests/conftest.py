import json
import os
import sys

import pytest
from hypothesis import settings

from support import ROOT
from zdice.cli import main

# Commands run as subprocesses test the checkout too, not an installed copy.
os.environ["PYTHONPATH"] = str(ROOT / "solver")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def cache_folder(tmp_path_factory):
    os.environ["ZDICE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def zdice_cli(monkeypatch, capsys, tmp_path):
    """Run the command in this process, in an empty folder; return its status, output and errors."""

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["zdice", *map(str, args)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code or 0, *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    return run


@pytest.fixture
def zdice_json(zdice_cli):
    def run(*args, status=0):
        code, out, err = zdice_cli(*args, "--json")
        assert code == status, out + err
        return json.loads(out)

    return run


@pytest.fixture
def refused(zdice_cli):
    """Assert status 2 and one line, and return the line."""

    def run(*args):
        code, out, err = zdice_cli(*args)
        assert (code, out, err.count("\n")) == (2, "", 1), out + err
        return err

    return run
