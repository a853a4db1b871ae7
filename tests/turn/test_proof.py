from fractions import Fraction
from zipfile import ZipFile

import numpy as np
import pytest

from support import ALL_LARGE, PRINTED, VALUES, WHEN_SHORT, mini, slow
from zdice import Action, advise, exact_value, load_rules, position, prove, solve
from zdice.phrases import fraction_text, short_fraction
from zdice.storage.cache import Cached
from zdice.storage.source import TURN_CODE
from zdice.turn import ROLL, STOP, Solution, stage_of
from zdice.turn.checker import CALL, Refuted, check
from zdice.turn.proof import settle_close_calls
from zdice.turn.whole_numbers import longest_turn


def test_the_base_fraction_digit_for_digit(zdice_json):
    answer = zdice_json("solve", "--exact", *WHEN_SHORT)
    assert (answer["exact"], answer["kind"]) == (VALUES["base_optimal_turn_exact"], "exact")


def test_the_tie_at_324_is_exact(zdice_json):
    answer = zdice_json("ask", "--feet", "GGG", "--brain-tokens", 324, "--exact", *WHEN_SHORT)
    assert (answer["best"], answer["equal"], answer["actions"]["roll"]["exact"]) == ("stop", ["roll"], "324")


@pytest.mark.parametrize("name", ALL_LARGE)
def test_every_decision_is_proved(name):
    proof = prove(name)
    assert proof.undecided == 0 < proof.ties < proof.proved
    assert 0 < proof.upper - proof.lower <= proof.width < Fraction(1, 10**12)
    assert float(proof.lower) == pytest.approx(PRINTED["optimal_turn"][name], abs=1e-9)


@pytest.mark.parametrize(
    "rules",
    [
        mini("heroes-bus"),
        mini("santa", 3, **{"dice.yellow.count": 5}),
        *slow("heroes", "santa", "sequel", "base-bus"),
    ],
)
def test_fractions_lie_within_the_proved_bounds(rules):
    assert prove(rules).lower <= exact_value(rules) <= prove(rules).upper


def test_the_tail_is_summed_in_closed_form():
    rules = mini("santa", 3, **{"dice.yellow.count": 5})
    near, far = (position(rules, feet="YYY", item="helmet", brain_tokens=n) for n in (10**4, 10**9))
    worths = [advise(here, exact=True).actions["roll"].exact for here in (near, far)]
    assert worths[0] - 10**4 == worths[1] - 10**9 > 0
    low, high = prove(rules).bounds(far, Action.ROLL)
    assert low <= worths[1] <= high


def test_bounds_stand_in_where_fractions_are_out_of_reach(zdice_cli, zdice_json, monkeypatch):
    monkeypatch.setattr("zdice.turn.exact.MOST_EDGES", 0)
    assert "out of reach" in zdice_cli("solve", "--exact")[2]
    answer = zdice_json("ask", "--brains", "GGY", "--shotguns", "RR", "--exact")
    roll = answer["actions"]["roll"]
    assert (answer["kind"], "exact" in roll) == ("proved", False)
    assert Fraction(roll["lower"]) - 1e-14 < roll["value"] < Fraction(roll["upper"]) + 1e-14


def cell_of(solution, name, here):
    """The cells from a position's own on, as the solution holds them in memory, to plant a fault in."""
    page = solution.page(here.brains)
    return page.matrix(name, stage_of(here))[solution.turn.locate(here), here.brains - page.brains.start :]


GREEN = position(feet="GGG", brain_tokens=5)


@pytest.mark.parametrize("tokens", [0, 31, 32, 64, 300])
@pytest.mark.parametrize("error", [1e-3, -1e-6])
def test_a_wrong_value_is_caught(error, tokens):
    solution = Solution(load_rules())
    cell_of(solution, "rolling", GREEN._replace(brain_tokens=tokens))[0] += error
    with pytest.raises(Refuted, match="does not follow"):
        check(solution)


def test_a_slightly_wrong_value_shows_in_the_bounds():
    solution = Solution(load_rules())
    cell_of(solution, "rolling", GREEN)[0] += 1e-11
    assert check(solution).error > 1e-11


@pytest.mark.parametrize(("here", "choice"), [(GREEN, STOP), (GREEN, 2), (position(feet="RRR", brain_tokens=30), ROLL)])
def test_a_wrong_or_illegal_action_is_caught(here, choice):
    solution = Solution(load_rules())
    cell_of(solution, "choices", here)[0] = choice
    with pytest.raises(Refuted, match="worse than a rival"):
        check(solution)


def test_pages_that_end_while_a_risky_roll_still_pays_are_caught():
    solution = Solution(load_rules())
    del solution.every_page()[3:]
    solution.page = lambda brains: solution.every_page()[min(brains // 32, 2)]
    with pytest.raises(Refuted):
        check(solution)


def test_the_longest_turn_bounds_that_of_a_player_who_never_stops():
    coin = {"count": 5, "faces": {"brain": 19, "shotgun": 1}}
    rules = load_rules("base", shotguns=1, dice={"green": coin, "yellow": {"count": 0}, "red": {"count": 0}})
    throws = 1 / (1 - 0.95**3)
    assert throws <= longest_turn(solve(rules).turn) <= 1.5 * throws


@pytest.fixture
def tampered(tmp_path, monkeypatch):
    """A way to tamper with the cache of a rule set that no other test has solved. It gives the command to prove it."""
    monkeypatch.setenv("ZDICE_CACHE", str(tmp_path))
    rules = load_rules("base", name=tmp_path.name, refill="never")

    def tamper(change):
        (volume,) = Solution(rules).volumes
        with ZipFile(volume.path) as archive:
            members = {name: volume[name] for name in archive.namelist()}
        change(members)
        Cached(volume.path.stem, TURN_CODE, members.items).make()
        return ["solve", "--prove", "--set", f"name={rules.name}", "--set", "refill=never"]

    return tamper


@pytest.mark.parametrize(
    "change",
    [
        lambda members: members.update({"0/0/rolling": members["0/0/rolling"] * 1.5}),
        lambda members: members.update({"0/0/choices": members["0/0/choices"][::-1]}),
        lambda members: members["index"]["widths"][0].update({"0/rolling": 5, "0/choices": 5}),
        lambda members: members["index"]["widths"][0].pop("3/choices"),
        lambda members: members.update(edges=7),
        lambda members: members["index"].update(values=7),
    ],
    ids=["values", "actions", "widths", "a stage left out", "edges", "the count of values"],
)
def test_the_proof_checks_what_questions_read(change, tampered, zdice_cli):
    status, out, err = zdice_cli(*tampered(change))
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert "could not be proved" in err


def test_an_untouched_cache_passes(tampered, zdice_json):
    assert zdice_json(*tampered(lambda members: None))["kind"] == "proved"


def test_a_planted_fraction_fails_the_proof_and_is_never_printed(tampered, zdice_cli, zdice_json):
    solve_it, prove_it, *settings = tampered(lambda members: None)
    rules = load_rules("base", refill="never")
    Cached(f"exact-{rules.fingerprint}", TURN_CODE, lambda: [("value", ["0x7", "0x2"])]).make()
    for exact in ([], ["--exact"]):
        status, out, err = zdice_cli(solve_it, prove_it, *exact, *settings)
        assert (status, out, "fraction" in err) == (1, "", True)
    answer = zdice_json(solve_it, "--exact", *settings)
    assert float(Fraction(answer["exact"])) == pytest.approx(answer["value"], abs=1e-12)


def stops_with_three_green(*counts):
    return np.array([(0, solve().turn.locate(GREEN), brains, STOP, ROLL, 0) for brains in counts], CALL)


def test_exact_arithmetic_tells_a_loss_from_a_tie():
    assert settle_close_calls(solve(), stops_with_three_green(323, 324, 325, 326)) == (1, 1)


def test_a_decision_that_exact_arithmetic_refutes_fails_the_proof(zdice_cli, monkeypatch):
    checked = check(solve())
    with_a_wrong_call = checked._replace(close=np.append(checked.close, stops_with_three_green(323)))
    monkeypatch.setattr("zdice.turn.proof.check", lambda solution: with_a_wrong_call)
    status, _, err = zdice_cli("solve", "--prove", "--set", "name=refuted")
    assert (status, "finds a better action at 1 of" in err) == (1, True)


def test_long_fractions_are_whole_in_files_and_short_on_screen():
    number = Fraction(1, 10**5000)
    assert (len(fraction_text(number)), short_fraction(number)) == (5003, "1/10000000...00000000 (5,001 digits)")


@pytest.mark.large
def test_dice_so_safe_that_a_risky_roll_pays_with_thousands_of_brains():
    safe = {"count": 5, "faces": {"brain": 19, "shotgun": 1}}
    rules = load_rules("base", dice={"green": safe, "yellow": {"count": 0}, "red": {"count": 0}})
    assert advise(position(rules, brains="GGG")).holds_up_to > 20_000
    assert prove(rules).width < 1e-10


def test_a_tail_past_the_limit_is_refused(refused, monkeypatch):
    monkeypatch.setattr("zdice.turn.pages.MOST_VALUES", 1_000_000)
    assert "limit" in refused("solve", "--prove", "--fresh")
