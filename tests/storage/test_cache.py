import errno
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from support import VALUES
from zdice import Action, load_rules, position
from zdice.storage import cache, source
from zdice.turn import Solution

RULES = load_rules("base", refill="never")
(VALUE,) = (
    pytest.approx(case["value"], abs=1e-9)
    for case in VALUES["optimal_turn_with_options"]
    if (case["rules"], case.get("refill")) == ("base", "never")
)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ZDICE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_solution_is_computed_once(folder, monkeypatch):
    Solution(RULES)
    monkeypatch.setattr("zdice.turn.brains.solve_pages", None)
    assert Solution(load_rules(RULES, name="renamed")).value == VALUE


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
    here = position(RULES, brains="GGY", shotguns="R", feet="GY")
    expected = Solution(RULES).premium(here, Action.ROLL)
    (path,) = folder.glob("*.zip")
    whole = path.read_bytes()
    path.write_bytes(damage(whole))
    assert Solution(RULES).premium(here, Action.ROLL) == expected
    assert path.read_bytes() == whole


def test_no_changed_byte_gives_a_wrong_answer(folder):
    def thing():
        return cache.Cached("thing", ("rules",), lambda: [("numbers", np.arange(9)), ("fact", 42)])

    thing().make()
    whole = thing().path.read_bytes()
    for at in range(len(whole)):
        thing().path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        assert (thing()["numbers"].tolist(), thing()["fact"]) == (list(range(9)), 42)


def test_another_rule_sets_file_is_not_believed(folder):
    other = Solution(load_rules(RULES, shotguns=2)).volumes[0].path
    other.rename(Solution(RULES).volumes[0].path)
    assert Solution(RULES).value == VALUE


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "full"), KeyboardInterrupt()])
def test_a_failed_write_leaves_nothing_behind(failure, folder, monkeypatch):
    def fail(*paths):
        raise failure

    monkeypatch.setattr(os, "replace", fail)
    if isinstance(failure, OSError):
        assert Solution(RULES).value == VALUE
    else:
        with pytest.raises(KeyboardInterrupt):
            Solution(RULES)
    assert not [path for path in folder.iterdir() if path.suffix != ".lock"]


def test_a_cache_folder_that_cannot_be_made(folder):
    folder.write_text("a file")
    assert Solution(RULES).value == VALUE


SLOW_JOB = """
import sys, time
from zdice.storage.cache import Cached

def compute():
    print("computing")
    time.sleep(1)
    yield "answer", 42

print(Cached("slow", ("rules",), compute)["answer"])
"""


def test_two_first_questions_at_once_compute_once(folder):
    jobs = [subprocess.Popen([sys.executable, "-c", SLOW_JOB], stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert sorted(one.communicate()[0] for one in jobs) == ["42\n", "computing\n42\n"]


FORKED = """
import multiprocessing, numpy as np
from zdice.storage.cache import Cached

def compute():
    print("computing", flush=True)
    yield "numbers", np.arange(2_000_000)

def read(_):
    return int(cached["numbers"].sum())

Cached("shared", ("rules",), compute).make()
cached = Cached("shared", ("rules",), compute)
with multiprocessing.get_context("fork").Pool(4) as pool:
    print(set(pool.map(read, range(40))))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_forked_workers_share_a_file(folder):
    done = subprocess.run([sys.executable, "-c", FORKED], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["computing", str({sum(range(2_000_000))})]


def test_a_file_may_be_deleted_while_it_is_in_use(folder, monkeypatch):
    Solution(RULES)
    solution = Solution(RULES)
    monkeypatch.setattr("zdice.turn.brains.solve_pages", None)
    shutil.rmtree(folder)
    assert solution.value == VALUE


def test_a_file_from_other_code_is_made_again(folder, monkeypatch):
    def made(where):
        return cache.Cached("thing", ("rules",), lambda: [("made", where)])

    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(cache, "source_digest", lambda *folders: "edited")
        assert (made("there")["made"], made("twice")["made"]) == ("there", "there")
    assert not made("here").is_kept()
    assert made("here")["made"] == "here"
    assert made("again").is_kept()


@pytest.mark.parametrize(("edited", "matters"), [("rules/moves.py", True), ("validation/report.py", False)])
def test_a_solved_turn_is_keyed_only_by_the_source_that_makes_it(edited, matters, tmp_path, monkeypatch):
    before = source.source_digest(*source.TURN_CODE)
    shutil.copytree(source.PACKAGE, tmp_path / "zdice", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(source, "PACKAGE", tmp_path / "zdice")
    with (tmp_path / "zdice" / edited).open("a") as file:
        file.write("# edited")
    assert (source.source_digest.__wrapped__(*source.TURN_CODE) != before) == matters


def test_the_files_of_earlier_releases_are_ignored(folder):
    folder.mkdir()
    for version in ("", "-v1"):
        (folder / f"turn-{RULES.fingerprint}{version}.zdice").write_bytes(b"anything")
    assert Solution(RULES).value == VALUE
