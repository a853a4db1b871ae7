import importlib.util
import random
import sys
import textwrap

import pytest

from random_rules import random_rules
from support import TWO_SHOTGUNS, mini
from zdice import InputError, grade, load_rules, match, odds
from zdice.grading import duel, zombies

SMALL = mini("base", shotguns=3, target=4, **{"dice.green.count": 3})


def assert_near(found, mean, wins):
    assert 0 < found.mean_error <= 0.01
    assert 0 < found.wins_error <= 0.004
    assert found.mean == pytest.approx(mean, abs=3 * found.mean_error)
    assert found.wins == pytest.approx(wins, abs=3 * found.wins_error)


def computed(rule, rules):
    return odds(rule, rules).mean, match([rule, "win"], rules, shuffle_seats=True).wins[0]


@pytest.mark.large
def test_a_rule_is_computed_and_its_fix_scores_what_it_says():
    found = grade("Timid=stop when shotguns >= 1", load_rules(target=2))
    assert (found.name, found.mean_error, found.wins_error) == ("Timid", 0, 0)
    assert (found.mean, found.wins) == pytest.approx(computed("stop when shotguns >= 1", found.rules), abs=1e-9)
    assert found.fix.startswith("With 1 shotgun, roll until you have 5 brains")
    assert found.fix_mean == pytest.approx(odds("stop when shotguns >= 2 or shotguns == 1 and brains >= 5").mean)


@pytest.mark.large
def test_best_play_has_no_habits():
    found = grade("optimal", SMALL)
    assert (found.habits, found.fix) == ([], None)


@pytest.mark.parametrize("rule", ["stop always", "stop when brains >= 6; bus when coin", "stop when coin or feet == 1"])
@pytest.mark.parametrize("seed", [None, 1, 2, 3, 4])
def test_a_few_habits_cover_most_of_the_loss(rule, seed):
    found = odds(rule, "base" if seed is None else random_rules(seed, 1500))
    assert len(found.habits) <= 8
    assert 0.8 * found.lost - 1e-6 <= sum(habit.cost for habit in found.habits) <= found.lost + 1e-6


def test_a_habit_in_words():
    worst = odds("stop always").habits[0]
    assert str(worst) == f"With no shotguns you stop, where you should always roll: {worst.cost:.2f} brains a turn."


@pytest.mark.large
@pytest.mark.parametrize(
    ("bot", "rule"),
    [
        (lambda position: random.random() < 0.5, "stop when coin"),
        (lambda position, rolls: rolls < 2, "stop when rolls >= 2"),
    ],
)
def test_a_function_that_is_random_or_counts_its_rolls_is_played(bot, rule):
    assert_near(grade(bot, SMALL), *computed(rule, SMALL))


@pytest.mark.large
def test_a_plain_function_is_computed():
    found = grade(lambda position: position.shotguns < 2, SMALL)
    assert (found.mean, found.mean_error) == (pytest.approx(odds(TWO_SHOTGUNS, SMALL).mean), 0)


@pytest.mark.large
def test_a_roll_log(zdice_cli, zdice_json, refused):
    log = ("simulate", TWO_SHOTGUNS, "--turns", 4000, "--seed", 1, "--log", "rolls", "--out", "rolls.csv")
    zdice_cli(*log)
    (found,) = zdice_json("grade", "rolls.csv", "--set", "target=2", "--plot", "loss.png")["bots"]
    mean, wins = computed(TWO_SHOTGUNS, load_rules(target=2))
    assert found["mean"] == pytest.approx(mean, abs=3 * found["mean_error"])
    assert found["wins"] == pytest.approx(wins, abs=3 * found["wins_error"])
    assert found["habits"][0].keys() >= {"when", "did", "best", "cost"}
    zdice_cli(*log, "--fault", "feet-return")
    assert "gets feet wrong" in refused("grade", "rolls.csv")


@pytest.mark.large
@pytest.mark.peer
def test_the_packages_own_bots():
    if not importlib.util.find_spec("zombiedice"):
        pytest.skip("needs zombiedice")
    with zombies.our_package() as package:
        examples = package.examples
    bots = {
        "stop when coin": examples.RandomCoinFlipZombie("coin"),
        TWO_SHOTGUNS: examples.MinNumShotgunsThenStopsZombie("two", 2),
        "stop when rolls >= 2": examples.AlwaysRollsTwiceZombie("twice"),
    }
    *found, leader = grade([*bots.values(), examples.RollsUntilInTheLeadZombie("leader")]).bots
    for one, rule in zip(found, bots, strict=True):
        assert_near(one, *computed(rule, zombies.RULES))
    rule = "stop when lead <= 0 and lead + brains > 0 or lead > 0 and shotguns >= 2"
    wins = match([rule, "win"], zombies.RULES, shuffle_seats=True).wins[0]
    assert leader.wins == pytest.approx(wins, abs=3 * leader.wins_error)


@pytest.fixture
def bot_file(tmp_path, monkeypatch):
    """Without the package, and for short games."""
    find = importlib.util.find_spec
    monkeypatch.setattr("importlib.util.find_spec", lambda name, *rest: name != "zombiedice" and find(name, *rest))
    monkeypatch.delitem(sys.modules, "zombiedice", raising=False)
    monkeypatch.setattr(zombies, "RULES", load_rules(target=2))
    monkeypatch.setattr(duel, "MOST_GAMES", 60)
    monkeypatch.setattr("zdice.grading.grade.PATIENCE", 1)

    def write(body, foot="zombiedice.runWebGui(zombies=[zombiedice.examples.SlowZombie('x'), Bot()], numGames=9)"):
        head = "import zombiedice\nfrom zombiedice import roll\nclass Bot:\n    def turn(self, gameState):\n"
        (tmp_path / "bot.py").write_text(f"{head}{textwrap.indent(body, ' ' * 8)}\n{foot}\n")
        return tmp_path / "bot.py"

    return write


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("roll()\n1 / 0", "Bot crashes (bot.py, line 6): ZeroDivisionError"),
        ("while True:\n    roll()['brains']", "(bot.py, line 6): TypeError"),
        (
            "while True:\n    zombiedice.roll()",
            "rolls on for ever after a bust, when roll() returns None (bot.py, line 6)",
        ),
        ("while True: pass", "Bot hangs (bot.py, line 5)"),
        ("input()", "waits for a person to type (bot.py, line 5)"),
        ("raise SystemExit", "Bot crashes (bot.py, line 5): SystemExit"),
        ("roll(", "bot.py is not valid Python (bot.py, line"),
    ],
)
def test_a_bot_that_goes_wrong_gets_one_line_with_its_place(body, line, bot_file, refused):
    assert line in refused("grade", bot_file(body))


@pytest.mark.large
def test_a_bot_that_prints_or_rolls_on_is_graded_with_a_note(bot_file, zdice_json):
    (found,) = zdice_json("grade", bot_file("print('grr')\nfor _ in range(30):\n    roll()"))["bots"]
    assert found["notes"] == [
        "It rolls on after a bust (bot.py, line 7), when roll() returns None.",
        "It prints (bot.py, line 5), which was hidden.",
    ]


@pytest.mark.large
def test_a_bot_that_never_rolls_scores_nothing(bot_file):
    assert grade(bot_file("pass", foot="")).mean == pytest.approx(0)


def test_what_is_no_bot(tmp_path, refused):
    (tmp_path / "empty.py").write_text("x = 1\n")
    assert "defines no bot" in refused("grade", "empty.py")
    assert "no such file" in refused("grade", "missing.py")
    assert "zdice grade empty.py" in refused("odds", "empty.py")
    with pytest.raises(InputError, match="is no bot"):
        grade(3)
