import errno
import os
import subprocess
import sys

import pytest

from support import VALUES
from zdice import load_rules, position
from zdice.storage import cache
from zdice.turn.brains import Solution

BASE = pytest.approx(VALUES["optimal_turn"]["base"], abs=1e-9)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ZDICE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_solution_is_computed_once(folder, monkeypatch):
    Solution(load_rules())
    monkeypatch.setattr("zdice.turn.compute.compute", None)
    assert Solution(load_rules("base", name="renamed")).value == BASE


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: bytes(900_000) + data[900_000:],
        lambda data: data[:-40] + bytes(40),
    ],
)
def test_damage_is_noticed_and_mended(damage, folder):
    here = position(brains="GGY", shotguns="R", feet="GY")
    expected = Solution(load_rules()).known_premiums(here)
    (path,) = folder.iterdir()
    whole = path.read_bytes()
    path.write_bytes(damage(whole))
    assert Solution(load_rules()).known_premiums(here) == expected
    assert path.read_bytes() == whole


def test_another_rule_sets_file_is_not_believed(folder):
    other = Solution(load_rules("base", refill="never"))._cached.path
    other.rename(Solution(load_rules())._cached.path)
    assert Solution(load_rules()).value == BASE


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "full"), KeyboardInterrupt()])
def test_a_failed_write_leaves_nothing_behind(failure, folder, monkeypatch):
    def fail(*paths):
        raise failure

    monkeypatch.setattr(os, "replace", fail)
    if isinstance(failure, OSError):
        assert Solution(load_rules()).value == BASE
    else:
        with pytest.raises(KeyboardInterrupt):
            Solution(load_rules())
    assert not list(folder.iterdir())


def test_a_cache_folder_that_cannot_be_made(folder):
    folder.write_text("a file")
    assert Solution(load_rules()).value == BASE


def test_two_solves_at_once(folder):
    solves = [subprocess.Popen([sys.executable, "-m", "zdice", "solve"], stdout=subprocess.PIPE) for _ in range(2)]
    assert all(b"2.259149860" in one.communicate()[0] for one in solves)
    assert [path.name for path in folder.iterdir()] == [f"turn-{load_rules().fingerprint}-v{cache.VERSION}.zdice"]
