import os
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
import pytest

import zdice
from support import VALUES, WHEN_SHORT, slow
from zdice import InputError, advise, position, survey
from zdice.advice.fitting import fitting, position_at
from zdice.reading.description import describe
from zdice.rules.chance import outcomes
from zdice.rules.moves import prepare
from zdice.rules.position import Action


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


@pytest.mark.large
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


@cache
def ordinary_positions(rules, brains, shotguns):
    """How often rolling on, with a coin's toss at the last life, meets each position with these counts."""
    met, level = Counter(), {position(rules): 1.0}
    while level:
        following = Counter()
        for here, chance in level.items():
            for played, odds in outcomes(prepare(here, Action.ROLL)):
                if not played.ended and played.score <= brains and played.position.shotguns <= shotguns:
                    following[played.position] += chance * float(odds) / (2 if here.lives == 1 else 1)
        met.update({here: p for here, p in following.items() if (here.brains, here.shotguns) == (brains, shotguns)})
        level = {here: chance for here, chance in following.items() if chance > 1e-8}
    return {here: chance / met.total() for here, chance in met.items()}


@pytest.mark.parametrize(("rules", "brains", "shotguns"), [("base", 4, 1), ("base", 1, 2), ("bus", 2, 1)])
@pytest.mark.large
def test_bare_counts_are_weighted_by_ordinary_play(rules, brains, shotguns):
    found, met = survey(rules, brains=brains, shotguns=shotguns), ordinary_positions(rules, brains, shotguns)
    shares, cost, bust = Counter(), 0, 0
    for here, share in met.items():
        advice = advise(here)
        shares[advice.best] += share
        cost += share * (
            advice.actions[advice.best].value - advice.actions.get(found.likely, advice.actions["roll"]).value
        )
        bust += share * advice.actions["roll"].bust
    assert found.shares == pytest.approx({action: shares[action] for action in found.shares}, abs=1e-5)
    assert found.likely == max(shares, key=shares.get)
    assert found.cost == pytest.approx(cost, abs=1e-5)
    assert found.risks["roll"].mean == pytest.approx(bust, rel=0.04)  # it is sampled


@pytest.mark.large
def test_bare_counts_lead_with_a_guess_and_one_thing_to_look_at(zdice_cli, zdice_json):
    assert zdice_cli("ask", 4, 1)[1].startswith("Probably ROLL. Stop if you hold a red foot.\n")
    met = ordinary_positions("base", 4, 1)
    right = sum(share for here, share in met.items() if advise(here).best == ("stop" if here.feet["red"] else "roll"))
    answer = zdice_json("ask", 4, 1)
    assert (answer["best"], answer["likely"], answer["clue"]["share"]) == (None, "roll", pytest.approx(right, abs=1e-5))


@pytest.mark.parametrize("rules", ["bus", *slow("horde")])
def test_bare_counts_do_not_assume_that_the_bus_was_caught_at_once(rules, zdice_cli):
    assert survey(rules, brains=4, shotguns=1).shares["stop"] > 0.1
    assert "100.0%" not in zdice_cli("ask", 4, 1, "--rules", rules)[1]


def test_bare_counts_give_the_chance_to_bust_when_it_is_known(zdice_cli, zdice_json):
    assert zdice_json("ask", 1, 2, "-f", "RRR")["risks"]["roll"]["bust"] == "7/8"
    assert "87.5% (7/8)" in zdice_cli("ask", 1, 2, "-f", "RRR")[1]
    assert zdice_json("ask", 1, 2)["risks"]["roll"]["bust"] is None


@pytest.mark.parametrize(
    ("words", "options"),
    [
        ("4 2", "--brains 4 --shotguns 2"),
        ("4 1 2", "--brains 4 --shotguns 1 --feet 2"),
        ("4 brains, 1 shotgun", "-b 4 -s 1"),
        ("I have 3 brains and 2 shotguns", "3 2"),
        ("should I roll with 5 brains and one shotgun?", "5 1"),
        ("5 brains no shotguns", "5 0"),
        ("I've got a brain and two shotguns, should I stop?", "1 2"),
        ("3 brains 2 shotguns helmet --rules santa", "3 2 --item helmet --rules santa"),
        ("2 brains 1 shotgun on the bus --rules bus", "2 1 --bus riding --rules bus"),
        ("1 2 ggg", "1 2 -f GGG"),
        ("3/1", "3 1"),
        ("brains=3 shotguns=1", "3 1"),
        ("shotguns: 1, brains 3, feet=gy", "3 1 -f GY"),
        ("4 1 gf rf", "-b 4 -s 1 --footprints GR"),
        ("gb gb yb rs gf yf", "--brains GGY --shotguns R --feet GY"),
        ("2 green brains and a red shotgun", "-b GG -s R"),
        ("4gb 2 yf", "-b GGGG -f YY"),
        ("hub hof sabb gs --rules sequel", "--rules sequel -b hunk,santa-double -f hottie -s G"),
        ("huss sah gb --rules sequel", "--rules sequel -b G -s hu-double --item helmet"),
    ],
)
def test_a_question_in_a_players_words(words, options, zdice_json):
    assert zdice_json("ask", *words.split()) == zdice_json("ask", *options.split())


@pytest.mark.parametrize("aim", [{}, {"need": 5}, {"scores": [8, 11], "seat": 1}])
@pytest.mark.parametrize("rules", ["base", *slow("bus")])
def test_counts_give_each_actions_usual_value_and_its_range(rules, aim):
    met, found = ordinary_positions(rules, 1, 2), survey(rules, brains=1, shotguns=2, **aim)
    every = list(fitting(describe(zdice.load_rules(rules), brains=1, shotguns=2)))
    advised = {here: advise(here, **aim).actions for here in (position_at(every, n) for n in range(found.positions))}
    assert set(found.actions) == {action for actions in advised.values() for action in actions}
    for action, (value, low, high) in found.actions.items():
        values = {here: actions[action].value for here, actions in advised.items() if action in actions}
        assert (low, high) == pytest.approx((min(values.values()), max(values.values())), abs=1e-12)
        shares = [met.get(here, 0) for here in values]
        assert value == pytest.approx(np.average(list(values.values()), weights=shares), abs=1e-5)


def test_the_figures_for_counts_in_json(zdice_json):
    answer = zdice_json("ask", 4, 1, "--scores", "8,11,2", "--seat", 1)
    assert answer["actions"]["roll"]["low"] < answer["actions"]["roll"]["value"] < answer["actions"]["roll"]["high"]
    assert answer["actions"]["stop"]["share"] == 0
    assert (answer["chances"][0], sum(answer["chances"])) == (answer["actions"]["roll"]["value"], pytest.approx(1))
    many = zdice_json("ask", 10**30, 2, "-f", "RRR")["actions"]
    assert (many["stop"]["value"], many["roll"]["high"]) == pytest.approx((1e30, 1e30 / 8))


@pytest.mark.parametrize(
    ("question", "understood"),
    [
        ("4 1 --need 10", "Position: 4 brains, 1 shotgun, any feet. Objective: 10 in all, so 6 more."),
        ("2 shotguns", "Position: 0 brains (none given), 2 shotguns, any feet."),
        ("1 2 ggg", "1 brain, 2 shotguns, 3 feet (3 green)"),
        ("gb gb rs --scores 13,5 --seat 2", "Objective: to win from seat 2, at 13, 5, in the final round."),
        ("--scores 0,0 --seat 1", "Each seat's chance to win, after rolling: 46.5%, 53.5%."),
    ],
)
def test_it_says_what_it_understood(question, understood, zdice_cli):
    assert understood in zdice_cli("ask", *question.split())[1]


@pytest.mark.parametrize(("question", "detail"), [("4 1", "positions fit, weighted"), ("gb gb rs", "floating point")])
def test_the_method_is_told_only_when_asked_for(question, detail, zdice_cli):
    assert detail not in zdice_cli("ask", question)[1]
    assert detail in zdice_cli("ask", question, "--explain")[1]


def test_dice_with_no_aliases_go_by_their_initials():
    rules = zdice.load_rules(**{"dice.green.aliases": ["dino"], "dice.red.aliases": []})
    assert position(rules, brains="GGR") == position(rules, brains="dino, green, red")


def test_a_position_from_lists_and_counts():
    here = position(brains="GGY", shotguns="R", feet="GY")
    assert position(brains=["green", "G", "yellow"], shotguns={"red": 1, "green": 0}, feet=here.feet) == here
    assert position(shotguns=("red",), feet=here.feet, cup=here.cup) == here
    for nonsense in (2.5, [1], {"green": -1}, {"green": "two"}):
        with pytest.raises(InputError, match="brains"):
            position(brains=nonsense)


def test_printing_reads_as_ask_does(zdice_cli):
    here = position(brains="GGY", shotguns="R", feet="GY")
    assert str(here) == "3 brains, 1 shotgun; feet: 1 green, 1 yellow; cup: 3 green, 2 yellow, 2 red"
    assert f"{advise(here)}\n" == zdice_cli("ask", "gb gb yb rs gf yf")[1]
    assert f"{survey(brains=4, shotguns=1)}\n" == zdice_cli("ask", 4, 1)[1]


@pytest.mark.parametrize(
    ("boxes", "name"),
    [
        ("bus", "base-bus"),
        ("base + School Bus", "base-bus"),
        ("heroes+bus", "heroes-bus"),
        ("bus+santa", "santa-bus"),
        ("santa+heroes", "sequel"),
        ("double-feature+school-bus", "sequel-bus"),
        ("school-bus", "heroes-bus"),
    ],
)
def test_a_set_by_its_boxes(boxes, name):
    assert zdice.load_rules(boxes) == zdice.load_rules(name)


def test_the_answer_has_the_name_typed_and_the_dice_assumed(zdice_cli, zdice_json):
    assert "Rules: bus (6 green, 4 yellow, 3 red and the bus)." in zdice_cli("ask", "--rules", "bus")[1]
    assert zdice_json("ask", "--rules", "bus")["rules"] == "base-bus"


def test_reasons_are_about_the_objective(zdice_cli, zdice_json):
    question = ["ask", "-b", "GGGYY", "-s", "R", "--scores", "8,3", "--seat", 2, "--explain"]
    out, answer = zdice_cli(*question)[1], zdice_json(*question)
    assert f"stopping at 8, level, wins {answer['actions']['stop']['value']:.2%} of games" in out
    assert ("b brains" in out, answer["explain"]["roll"]["formula"]) == (False, None)
    total = sum(Fraction(row["chance"]) * row["worth"] for row in answer["explain"]["roll"]["outcomes"])
    assert total == pytest.approx(answer["actions"]["roll"]["value"])


@pytest.mark.parametrize("objective", [[], ["--need", 5], ["--scores", "1,2", "--seat", 1]])
def test_any_number_of_tokens_can_be_explained(objective, zdice_json):
    tokens = 10**310
    answer = zdice_json("ask", "-f", "GGG", "--brain-tokens", tokens, "--explain", *objective)
    total = sum(Fraction(row["chance"]) * Fraction(row["worth"]) for row in answer["explain"]["roll"]["outcomes"])
    assert float(total / (1 if objective else tokens)) == pytest.approx(215 / 216, abs=0.003)


def test_bare_counts_say_which_colours_settle_it(zdice_json):
    answer = zdice_json("ask", "--brains", "G", "--shotguns", "2", "--feet", "3")
    assert (answer["best"], answer["depends_on"]) == (None, ["feet"])


def test_bare_counts_with_any_number_of_brains(zdice_json):
    assert zdice_json("ask", "--brains", 10**30)["best"] == "stop"
    assert zdice_json("ask", "--brains", 10**30, "--rules", "santa", "--item", "helmet")["best"] == "roll"


def test_the_explanation_adds_up(zdice_json):
    answer = zdice_json("ask", "--feet", "GGG", "--brain-tokens", 5, "--explain", *WHEN_SHORT)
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
        (
            "--rules school-bus --brains YYY",
            "school-bus has 2 (brains from before a refill go in --brain-tokens); those dice fit --rules base-bus",
        ),
        ("sab gb gb --rules bus", "bus has no santa die; those dice fit --rules santa-bus"),
        ("4 2 --brains 3", "give it once"),
        ("4 2 gb", "not both"),
        ("not 3 brains", "cannot read 'not 3 brains'"),
        ("3 brains and he has 2 shotguns", "cannot read 'he has"),
        ("3 brains 2 shotguns no helmet --rules santa", "cannot read 'no helmet'"),
        ("3 brains 2 shotguns 9 banked", "cannot read '9 banked'"),
        ("3 brains 2 brains", "only once"),
        ("3 brains 2 shotguns helmet", "those dice fit --rules santa"),
        ("3.5 1", "cannot read"),
        ("four", "like 4 2"),
        ("0 0 0 --rules bus --bus riding", "no position fits"),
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
    assert not [name for name in ("numba", "scipy", "sympy", "rich", "networkx") if name in imports]


def test_shell_completion():
    asked = {"_ZDICE_COMPLETE": "bash_complete", "COMP_WORDS": "zdice ask --rules sa", "COMP_CWORD": "3"}
    done = subprocess.run(
        [sys.executable, "-m", "zdice"], env=os.environ | asked, capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["plain,santa", "plain,santa-bus"]


def test_every_public_name_is_there():
    assert all(callable(getattr(zdice, name)) for name in zdice.__all__)


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("gb gb yb --scores 3,5 --seat 2", "floating point"),
        ("gb gb rs rs --scores 3,5,9 --seat 1", "floating point"),
        ("gb yb rs --scores 9,14,9,12 --seat 3", "floating point"),
        ("--scores 0,1,2,3,4,5,6,7,8,9,10,11 --seat 5", "approximate"),
        ("gf gf gf --brain-tokens 30 --scores 40,2,1,3 --seat 2", "floating point"),
    ],
)
def test_every_seats_chance(question, kind, zdice_json):
    answer = zdice_json("ask", *question.split())
    seat, seats = int(question[-1]), question.count(",") + 1
    assert (answer["kind"], len(answer["chances"]), sum(answer["chances"])) == (kind, seats, pytest.approx(1, abs=1e-9))
    assert answer["chances"][seat - 1] == pytest.approx(answer["actions"][answer["best"]]["value"], abs=1e-9)


def test_the_chances_at_the_start_are_those_of_the_solved_game():
    assert advise(position(), scores=[4, 2, 7], seat=2).chances == pytest.approx(
        zdice.solve_game(players=3).chances([4, 2, 7], 2), abs=1e-8
    )


def test_an_estimate_says_so_and_names_the_command(zdice_cli, zdice_json):
    question = ["ask", "gb gb yb", "--rules", "santa", "--scores", "1,2,3", "--seat", 1]
    command = zdice_json(*question)["command"]
    assert command == "zdice solve --players 3 --rules santa"
    assert f"estimates, as this game has not been solved. To solve it, run: {command}" in zdice_cli(*question)[1]
