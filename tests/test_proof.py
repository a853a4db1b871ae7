from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

from support import ALL_LARGE, VALUES, mini, slow
from zdice import Action, advise, exact_value, load_rules, position, prove, solve
from zdice.mdp import FOREVER, checker
from zdice.mdp.aims import Score
from zdice.mdp.checker import Refuted, check
from zdice.mdp.graph import joined_options
from zdice.mdp.iterate import iterate
from zdice.phrases import fraction_text, short_fraction
from zdice.storage.cache import Cached
from zdice.turn.builder import TurnGraph, graph_of
from zdice.turn.compute import compute
from zdice.turn.proof import _whole_rows, settle_close_calls


def test_the_base_fraction_digit_for_digit(zdice_json):
    answer = zdice_json("solve", "--exact")
    assert (answer["exact"], answer["kind"]) == (VALUES["base_optimal_turn_exact"], "exact")


def test_the_tie_at_324_is_exact(zdice_json):
    answer = zdice_json("ask", "--feet", "GGG", "--brain-tokens", 324, "--exact")
    assert (answer["best"], answer["equal"], answer["actions"]["roll"]["exact"]) == ("stop", ["roll"], "324")


@pytest.mark.parametrize("name", ALL_LARGE)
def test_every_decision_is_proved(name):
    proof = prove(name)
    assert proof.undecided == 0 < proof.ties < proof.proved
    assert 0 < proof.upper - proof.lower <= proof.width < Fraction(1, 10**12)
    assert float(proof.lower) == pytest.approx(VALUES["optimal_turn"][name], abs=1e-9)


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


@pytest.fixture
def claims():
    graph = TurnGraph(load_rules())  # one of its own, to plant faults in
    return graph, iterate(graph, Score(graph, for_checker=0), whole_rows=True).rows, solve().policy()


def three_green(graph):
    return graph.numbering.locate(position(feet="GGG"))[0]


@pytest.mark.parametrize("error", [1e-3, -1e-6])
def test_a_wrong_value_is_caught(error, claims):
    claims[1].row(1234)[0] += error
    with pytest.raises(Refuted):
        check(*claims)


def test_a_slightly_wrong_value_shows_in_the_bounds(claims):
    claims[1].row(1234)[0] += 1e-10
    checked = check(*claims)
    assert checked.error[1234] / 2 ** (checked.claims.bits + 8) > 0.9e-10


def test_a_wrong_action_is_caught(claims):
    graph, _, policy = claims
    policy.runs.end[policy.first[0, three_green(graph)]] -= 1
    with pytest.raises(Refuted, match="wrong choice"):
        check(*claims)


def test_an_option_that_changes_the_score_is_caught(claims):
    graph = claims[0]
    graph.options(graph.stage_of(graph.start)).rise[5] += 1
    with pytest.raises(Refuted, match="changes the score"):
        check(*claims)


def test_the_checkers_rows_are_widened_until_the_endless_ones_are_as_wide_as_any():
    graph = graph_of(load_rules("santa"))
    rows = _whole_rows(graph, 1)
    assert set(rows.width[rows.live == FOREVER].tolist()) == {rows.width.max()}


def test_a_negative_chance_to_bust_is_caught(claims):
    """One throw is given less total weight than its edges have, and claims that fit Bellman's equation for that."""
    graph, rows, _ = claims
    step = graph.numbering.locate(position(feet="RRR", shotguns="GG", brains="GGGG"))[0]
    steps, lanes = graph.steps(graph.stage_of(step)), np.arange(rows.width[step])
    own = slice(*steps.inner.first[step - steps.low :][:2])
    gained = steps.inner.weight[own] @ (graph.floor[steps.inner.target[own]] - 4.0)
    assert rows.row(step) == pytest.approx((gained - (216 - 27) * (4 + lanes)) / 216)
    steps.total[step - steps.low] = 26
    claimed = checker._in_integers(graph, rows)
    claimed.premium[rows.start[step] + lanes] = np.rint((gained + 4 + lanes) / 26 * 2.0**claimed.bits)
    residual, options = np.full(len(steps.total), checker.UNKNOWN), joined_options(map(graph.options, graph.stages))
    scratch = np.zeros((3, claimed.width.max()), np.int64)
    checker._find_residuals(steps, options, graph.floor, claimed, graph.hazards[0] == 0, scratch, residual)
    assert np.flatnonzero(residual == checker.UNKNOWN).tolist()[-1] == step - steps.low


@pytest.fixture
def cached(tmp_path, monkeypatch):
    """A way to tamper with the cache of a rule set that no other test has solved."""
    monkeypatch.setenv("ZDICE_CACHE", str(tmp_path))

    def tamper(change):
        rules = load_rules("base", name=tmp_path.name)
        facts, arrays = compute(rules, None)
        change(facts, arrays)
        Cached(f"turn-{rules.fingerprint}", lambda: (facts, arrays), fresh=True)
        return ["solve", "--prove", "--set", f"name={rules.name}"]

    return tamper


@pytest.mark.parametrize(
    "change",
    [
        lambda facts, arrays: np.multiply(arrays["premium"], 1.5, out=arrays["premium"]),
        lambda facts, arrays: np.add.at(arrays["premium"], [70_000], 1e-3),
        lambda facts, arrays: np.add.at(arrays["end"], [100], 1),
        lambda facts, arrays: np.minimum(arrays["width"], 5, out=arrays["width"]),
        lambda facts, arrays: facts.update(horizons=[0] * 5),
    ],
    ids=["all values", "one value", "an action", "short rows", "horizons"],
)
def test_the_proof_checks_what_questions_read(change, cached, refused):
    assert "could not be proved" in refused(*cached(change))


def test_an_untouched_cache_passes(cached, zdice_json):
    assert zdice_json(*cached(lambda facts, arrays: None))["kind"] == "proved"


def test_exact_arithmetic_tells_a_loss_from_a_tie(claims):
    graph, _, policy = claims
    step = three_green(graph)
    stop_rather_than_roll = np.array([[step, lane, -1, 0, step, lane] for lane in (323, 324, 325, 326)])
    assert settle_close_calls(graph, policy, 400, stop_rather_than_roll) == (2, 1, 1)


def test_a_decision_that_exact_arithmetic_refutes_fails_the_proof(cached, refused, monkeypatch):
    def with_a_wrong_call(graph, *claimed):
        checked, step = check(graph, *claimed), three_green(graph)
        return checked._replace(close=np.vstack([checked.close, [step, 323, -1, 0, step, 323]]))

    monkeypatch.setattr("zdice.turn.proof.check", with_a_wrong_call)
    assert "finds a better action at 1 of" in refused(*cached(lambda facts, arrays: None))


def test_long_fractions_are_whole_in_files_and_short_on_screen():
    number = Fraction(1, 10**5000)
    assert (len(fraction_text(number)), short_fraction(number)) == (5003, "1/10000000...00000000 (5,001 digits)")


@pytest.mark.peer
@pytest.mark.parametrize("name", ["base", "heroes-bus"])
def test_storm_agrees_exactly(name, zdice_cli, tmp_path):
    stormpy = pytest.importorskip("stormpy")
    rules = mini(name)
    settings = [
        f"--set=dice.{die}.count={n}"
        for die, n in ({"green": 0, "red": 0} | {d.name: d.number for d in rules.dice}).items()
    ]
    assert (
        zdice_cli(
            "export", "--rules", name, "--set=shotguns=2", *settings, "--format", "drn", "--cap", 20, "--out", "t.drn"
        )[0]
        == 0
    )
    model = stormpy.build_model_from_drn[stormpy.Rational](tmp_path / "t.drn")
    result = stormpy.model_checking(model, stormpy.parse_properties('Rmax=? [F "end"]')[0])
    assert Fraction(str(result.get_value(0))) == exact_value(rules)


def test_scipy_can_solve_the_arrays(zdice_cli):
    assert zdice_cli("export", "--format", "npz", "--cap", 40)[0] == 0
    moves = sparse.load_npz("base.npz")
    with np.load("base.npz") as saved:
        reward, first, states = saved["reward"], saved["first_choice"], saved["state"]
    values = np.zeros(moves.shape[1])
    for _ in range(300):
        values = np.maximum.reduceat(reward + moves @ values, first[:-1])
    assert values[0] == pytest.approx(solve().value, abs=1e-9)
    assert len(set(states)) == len(states)


def test_an_exports_format_follows_its_ending_in_any_case(zdice_cli, tmp_path):
    assert "Note" not in zdice_cli("export", "--cap", 2, "--out", "T.NPZ")[2]
    assert (tmp_path / "T.NPZ").read_bytes().startswith(b"PK")
    assert "will hold DRN" in zdice_cli("export", "--cap", 2, "--out", "t.prism")[2]
    assert "@type: MDP" in (tmp_path / "t.prism").read_text()
