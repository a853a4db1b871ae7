import os
import subprocess
import sys
from fractions import Fraction
from itertools import combinations_with_replacement

import pytest

import zdice
from support import VALUES
from zdice import InputError, advise, position, survey
from zdice.game.spelling import read_strategy
from zdice.simulator.turns import Simulator


@pytest.mark.parametrize(
    "spelling", ["ggy", "2g1y", "2G 1Y", "green,green,yellow", "2 green, 1 yellow", "2 Greens and 1 yellow"]
)
def test_spellings_of_dice(spelling):
    assert position(brains=spelling) == position(brains="GGY")


def test_heroes_by_any_name():
    here = position("sequel", brains="Beauty, santa-double", shotguns="strongman-double")
    assert (here.brains, here.shotguns) == (3, 2)


def test_the_cup_can_stand_in_for_the_brain_dice(zdice_json):
    table = ["--shotguns", "R", "--feet", "GY", "--cup", "3g2y2r"]
    expected = zdice_json("ask", "--brains", "GGY", *table[:4])
    assert zdice_json("ask", *table) == zdice_json("ask", "--brains", "3", *table) == expected


def test_with_no_position_it_answers_for_the_start(zdice_json):
    answer = zdice_json("ask")
    assert (answer["rules"], answer["objective"], answer["best"], list(answer["actions"])) == (
        "base",
        "brains",
        "roll",
        ["roll"],
    )
    assert answer["actions"]["roll"]["bust"] == VALUES["base_first_roll_bust"]


@pytest.mark.parametrize(
    ("args", "word"),
    [
        ("--brains GGY --shotguns R --feet GY", "ROLL"),
        ("--brains GGY --shotguns RR", "STOP"),
        ("--brains 4 --shotguns 2", "STOP, whatever the colours"),
        ("--rules base-bus --brains G --feet RR", "CATCH THE BUS"),
        ("--rules base-bus --feet RR --bus riding", "STAY ON THE BUS"),
        ("--rules base-bus --feet GG --bus riding --brain-tokens 30", "GET OFF AND ROLL"),
    ],
)
def test_the_answer_leads_with_the_action(args, word, zdice_cli):
    status, out, _ = zdice_cli("ask", *args.split())
    assert (status, out.splitlines()[0]) == (0, word)
    assert "Objective: " in out
    assert "\x1b" not in out


def test_run_over_puts_back_the_best_die(zdice_json):
    answer = zdice_json(
        "ask", "--rules", "base-bus", "--brains", "GR", "--feet", "G", "--brain-tokens", 1, "--run-over"
    )
    after = zdice_json(
        "ask", "--rules", "base-bus", "--brains", "R", "--feet", "G", "--brain-tokens", 1, "--bus", "gone"
    )
    assert answer == after | {"give_up": "green"}


def test_bare_counts_cover_exactly_the_positions_that_fit():
    def handfuls(*sizes):
        return ["".join(dice) for size in sizes for dice in combinations_with_replacement("GYR", size)]

    bests = []
    for pile, shotgun, feet in [
        (p, s, f) for p in handfuls(0, 1, 2, 3, 4) for s in "GYR" for f in handfuls(0, 1, 2, 3)
    ]:
        try:
            bests.append(advise(position(brains=pile, shotguns=shotgun, feet=feet, brain_tokens=4 - len(pile))).best)
        except InputError:
            continue
    found = survey(brains=4, shotguns=1)
    assert (found.best, found.positions, set(found.shares), found.weighted) == (None, len(bests), set(bests), True)


def test_bare_counts_are_weighted_by_optimal_play():
    """Against a count of what a simulated optimal player does with four brains and one shotgun."""
    rules = zdice.load_rules()
    log = Simulator(rules, 1).play(read_strategy(rules, "optimal"), 200_000, log=True).rolls
    brains = shotguns = 0
    actions = []
    for _, roll, _, a, _, b, _, c, _, _, action in log.tolist():
        brains, shotguns = brains * (roll > 1) + (a, b, c).count(0), shotguns * (roll > 1) + (a, b, c).count(3)
        actions += [action] * ((brains, shotguns) == (4, 1))
    assert survey(brains=4, shotguns=1).shares["roll"] == pytest.approx(sum(actions) / len(actions), abs=0.015)


def test_bare_counts_say_which_colours_settle_it(zdice_json):
    answer = zdice_json("ask", "--brains", "G", "--shotguns", "2", "--feet", "3")
    assert (answer["best"], answer["depends_on"]) == (None, ["feet"])


def test_bare_counts_with_any_number_of_brains(zdice_json):
    assert zdice_json("ask", "--brains", 10**30)["best"] == "stop"
    assert zdice_json("ask", "--brains", 10**30, "--rules", "santa", "--item", "helmet")["best"] == "roll"


def test_the_explanation_adds_up(zdice_json):
    answer = zdice_json("ask", "--feet", "GGG", "--brain-tokens", 5, "--explain")
    told = answer["explain"]["roll"]
    assert sum(Fraction(row["chance"]) for row in told["outcomes"]) == 1
    total = sum(Fraction(row["chance"]) * row["worth"] for row in told["outcomes"])
    assert total == pytest.approx(answer["actions"]["roll"]["value"])
    assert (told["formula"], told["break_even"], told["pays_up_to"]) == ("215*b/216 + 3/2", "324", 323)


def test_a_hopeless_need_still_says_roll():
    assert advise(position(brains="GGG", shotguns="RR"), need=150).best == "roll"


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("--brains 7g", "7 green dice"),
        ("--feet GGYY", "4 feet"),
        ("--shotguns RRR", "already bust"),
        ("--brains santa,G,G", "no santa die"),
        ("--rules santa --brains santa,G,G --item helmet", "two places"),
        ("--brains G", "must have left 3"),
        ("--brains GXG", "cannot read 'gxg'"),
        ("--brains GGG --bus riding", "no bus"),
        ("--rules base-bus --brains GGG --discarded R", "--bus riding"),
        ("--rules base-bus --feet GGG --bus riding", "two other dice"),
        ("--rules santa --feet GGG --item drink", "are brains"),
        ("--brains GGG --brain-tokens -1", "negative"),
        ("--brains GGG --cup GG", "leave 3 green, 4 yellow, 3 red"),
        ("--brains 1 --feet 0", "no position fits"),
        ("--scores 3,4", "--seat"),
        ("--scores 3,14 --seat 1", "game is over"),
        ("--rules sequal", "did you mean 'sequel'"),
        ("--set refill", "has no value"),
        ("--brian GGG", "--brains"),
    ],
)
def test_what_cannot_be_is_refused(args, cause, refused):
    assert cause in refused("ask", *args.split())


def test_a_solved_question_imports_nothing_heavy():
    zdice.solve()
    command = [sys.executable, "-X", "importtime", "-m", "zdice", "ask", "--brains", "GGY"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not [name for name in ("numpy", "numba", "scipy", "sympy", "rich", "networkx") if name in imports]


def test_shell_completion():
    asked = {"_ZDICE_COMPLETE": "bash_complete", "COMP_WORDS": "zdice ask --rules sa", "COMP_CWORD": "3"}
    done = subprocess.run(
        [sys.executable, "-m", "zdice"], env=os.environ | asked, capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["plain,santa", "plain,santa-bus"]


def test_every_public_name_is_there():
    assert all(callable(getattr(zdice, name)) for name in zdice.__all__)
