import errno
import os
import shutil
import subprocess
import sys

import pytest

from support import VALUES
from zdice import load_rules, position
from zdice.storage import cache, source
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
        lambda data: bytes(len(data) - 5000) + data[-5000:],
        lambda data: data[:-40] + bytes(40),
    ],
)
def test_damage_is_noticed_and_mended(damage, folder):
    here = position(brains="GGY", shotguns="R", feet="GY")
    expected = Solution(load_rules()).known_premiums(here)
    (path,) = folder.glob("*.zdice")
    whole = path.read_bytes()
    path.write_bytes(damage(whole))
    assert Solution(load_rules()).known_premiums(here) == expected
    assert path.read_bytes() == whole


def test_another_rule_sets_file_is_not_believed(folder):
    other = Solution(load_rules("base", refill="never")).cached.path
    other.rename(Solution(load_rules()).cached.path)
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
    assert not [path for path in folder.iterdir() if path.suffix != ".lock"]


def test_a_cache_folder_that_cannot_be_made(folder):
    folder.write_text("a file")
    assert Solution(load_rules()).value == BASE


SLOW_JOB = """
import sys, time
from zdice.storage.cache import Cached

def compute():
    print("computing")
    time.sleep(1)
    return {"answer": 42}, {}

print(Cached("slow", compute).facts["answer"])
"""


def test_two_first_questions_at_once_compute_once(folder):
    jobs = [subprocess.Popen([sys.executable, "-c", SLOW_JOB], stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert sorted(one.communicate()[0] for one in jobs) == ["42\n", "computing\n42\n"]


FORKED = """
import multiprocessing, numpy as np
from zdice.storage.cache import Cached

def compute():
    print("computing", flush=True)
    return {}, {"numbers": np.arange(2_000_000)}

def read(_):
    return int(cached.whole("numbers").sum())

cached = Cached("shared", compute)
with multiprocessing.get_context("fork").Pool(4) as pool:
    print(set(pool.map(read, range(40))))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_forked_workers_share_a_file(folder):
    done = subprocess.run([sys.executable, "-c", FORKED], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["computing", str({sum(range(2_000_000))})]


def test_no_file_is_held_open_so_windows_can_replace_it(folder, monkeypatch):
    opened = []

    def spy(*args):
        opened.append(open(*args))  # noqa: SIM115
        return opened[-1]

    monkeypatch.setattr(cache, "open", spy, raising=False)
    solution = Solution(load_rules())
    assert solution.value == BASE
    assert opened
    assert all(file.closed for file in opened)


@pytest.mark.parametrize(
    ("name", "other"), [("zdice.storage.cache.source_digest", lambda: "edited"), ("sys.byteorder", "middle")]
)
def test_a_file_from_other_code_or_another_platform_is_made_again(name, other, folder, monkeypatch):
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(name, other)
        cache.Cached("thing", lambda: ({"made": "there"}, {}))
        assert cache.Cached("thing", lambda: ({"made": "twice"}, {})).facts == {"made": "there"}
    assert not cache.is_kept("thing")
    assert cache.Cached("thing", lambda: ({"made": "here"}, {})).facts == {"made": "here"}
    assert cache.is_kept("thing")


def test_an_edit_to_the_rules_changes_the_digest(tmp_path, monkeypatch):
    shutil.copytree(source.PACKAGE, tmp_path / "zdice", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(source, "PACKAGE", tmp_path / "zdice")
    before = source.source_digest.__wrapped__()
    with (tmp_path / "zdice" / "rules" / "moves.py").open("a") as file:
        file.write("# edited")
    assert before == source.source_digest() != source.source_digest.__wrapped__()


def test_compiled_code_is_not_reused_after_a_constant_in_another_file_changes(tmp_path):
    package = tmp_path / "zdice"
    shutil.copytree(source.PACKAGE, package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "mdp" / "user.py").write_text(
        "from zdice.mdp.compiled import compiled\nfrom zdice.mdp.constant import N\n\n@compiled\ndef n():\n return N\n"
    )
    for number in (1, 22):
        (package / "mdp" / "constant.py").write_text(f"N = {number}")
        command = [sys.executable, "-c", "from zdice.mdp.user import n; print(n())"]
        assert subprocess.check_output(command, cwd=tmp_path, text=True) == f"{number}\n"


def test_the_first_releases_file_is_cleared_away(folder):
    folder.mkdir()
    old = folder / f"turn-{load_rules().fingerprint}-v1.zdice"
    old.write_bytes(b"anything")
    assert Solution(load_rules()).value == BASE
    assert not old.exists()
