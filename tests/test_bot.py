"""Against a live run of the `zombiedice` package."""

import contextlib
import random

import pytest

from support import TWO_SHOTGUNS
from zdice import load_rules, match, validate
from zdice.bot import WinZombie

pytestmark = pytest.mark.peer

RULES = load_rules("base", tiebreak="one-round")


@pytest.fixture
def engine():
    with contextlib.chdir("."):  # importing it changes the working directory
        package = pytest.importorskip("zombiedice")
    random.seed(1)
    return package


def test_its_rolls_are_consistent(engine):
    rows = []

    class Logger:
        def __init__(self, name):
            self.name = name

        def turn(self, state):
            turn, rolls, shotguns = len(rows), 0, 0
            while shotguns < 2:
                result = engine.roll()
                rolls, shotguns = rolls + 1, shotguns + result["shotgun"]
                rows.append((turn, rolls, *(word for die in result["rolls"] for word in die)))

    for _ in range(800):
        engine.runGame([Logger("a"), Logger("b")])
    report = validate(rows, TWO_SHOTGUNS)
    assert report.consistent, str(report)
    assert not validate(rows, TWO_SHOTGUNS, load_rules("base", refill="below-three")).consistent


@pytest.mark.large
def test_its_tournament_with_our_bot(engine, capsys, tmp_path):
    engine.runTournament([WinZombie(), engine.examples.MinNumShotgunsThenStopsZombie("two", 2)], 1500)
    (tmp_path / "table.txt").write_text(capsys.readouterr().out)
    assert validate(tmp_path / "table.txt", ["win", TWO_SHOTGUNS], RULES, shuffle_seats=True).consistent
    assert not validate(tmp_path / "table.txt", [TWO_SHOTGUNS, "win"], RULES, shuffle_seats=True).consistent
    assert match(["win", TWO_SHOTGUNS], RULES, shuffle_seats=True).wins[0] > 0.55


@pytest.mark.parametrize("rivals", [11, 14])
def test_our_bot_at_a_crowded_table(engine, rivals):
    others = [engine.examples.MinNumShotgunsThenStopsZombie(f"rival {n}", 2) for n in range(rivals)]
    games = [engine.runGame([*others[:5], WinZombie(), *others[5:]]) for _ in range(3)]
    assert all(game["SCORES"]["zdice"] >= 0 for game in games)  # the engine gives -1 to a bot that crashes
    assert any(game["SCORES"]["zdice"] > 0 for game in games)
