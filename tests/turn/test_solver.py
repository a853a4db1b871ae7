from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from support import ALL_LARGE, EVERY_SET, PRINTED, VALUES, WHEN_SHORT, lines_of, mini, slow
from zdice import Action, advise, exact_value, load_rules, position, solve
from zdice.reading.rule_files import models_folder
from zdice.rules import moves
from zdice.turn import NOWHERE, STOP, Goal, Solution, edges_from, solve_for_need, solve_from, stage_of, turn_of
from zdice.turn.textbook import action_worths

MINIATURES = {
    **{refill: mini("base", refill=refill) for refill in ("when-short", "leftovers-first", "below-three", "never")},
    **{f"bus, {refill}": mini("base-bus", refill=refill) for refill in ("leftovers-first", "below-three", "never")},
    "only chasing": mini("base-bus", leave_bus="only-chasing"),
    "heroes": mini("heroes"),
    "heroes on the bus": mini("heroes-bus"),
    "heroes and Santa": mini("sequel", shotguns=1),
    "everything": mini("sequel-bus", shotguns=1, refill="never", **{"dice.yellow.count": 1}),
    "doubles on a plain die": mini(
        "base-bus", shotguns=1, **{"dice.red.faces": ["brain", "double-brain", "feet", "shotgun"]}
    ),
}
SLOW = (
    "doubles on a plain die",
    "bus, below-three",
    "bus, leftovers-first",
    "only chasing",
    "heroes on the bus",
    "heroes and Santa",
    "everything",
)


@pytest.mark.parametrize("name", EVERY_SET)
def test_the_turns_value(name, zdice_json):
    assert zdice_json("solve", "--rules", name)["value"] == pytest.approx(PRINTED["optimal_turn"][name], abs=1e-9)


def test_the_refill_is_as_printed(zdice_json):
    table = ("ask", "--brains", "6g3y1r", "--feet", "Y")
    printed, short = zdice_json(*table), zdice_json(*table, *WHEN_SHORT)
    assert (printed["best"], short["best"]) == ("roll", "stop")
    assert printed["actions"]["roll"]["value"] == pytest.approx(11.18, abs=0.005)


@pytest.mark.parametrize("name", ALL_LARGE)
def test_reference_positions(name, zdice_json):
    value = zdice_json("solve", "--rules", name, *WHEN_SHORT)["value"]
    assert value == pytest.approx(VALUES["optimal_turn"][name], abs=1e-9)
    cases = [case for case in lines_of("positions.jsonl") if case["args"][1] == name]
    assert len(cases) == 30
    for case in cases:
        answer = zdice_json("ask", *case["args"], *WHEN_SHORT)
        assert {action: told["value"] for action, told in answer["actions"].items()} == pytest.approx(
            case["value"], abs=1e-9
        )
        assert {action: answer["actions"][action]["bust"] for action in case["bust"]} == case["bust"]
        assert case["value"][answer["best"]] == max(case["value"].values())


@pytest.mark.parametrize("case", VALUES["optimal_turn_with_options"])
def test_options(case):
    settings = {"refill": "when-short"} | {key: value for key, value in case.items() if key not in ("rules", "value")}
    assert solve(load_rules(case["rules"], **settings)).value == pytest.approx(case["value"], abs=1e-9)


@pytest.mark.parametrize("name", [*(name for name in MINIATURES if name not in SLOW), *slow(*SLOW)])
def test_every_position_of_a_miniature_against_the_textbook(name):
    worths = {
        choice: worth for choice, worth in action_worths(MINIATURES[name], cap=11).items() if choice[0].brains < 6
    }
    assert len(worths) >= 50
    for (here, action), worth in worths.items():
        assert advise(here).actions[action].value == pytest.approx(worth, abs=1e-9), here


@pytest.mark.parametrize("name", ["when-short", "bus, never", *slow("heroes on the bus")])
def test_need_against_the_textbook(name):
    for (here, action), worth in action_worths(MINIATURES[name], 5, lambda brains: int(brains >= 5)).items():
        assert advise(here, need=5).actions[action].value == pytest.approx(worth, abs=1e-9), here


def test_the_fraction_of_a_miniature_is_the_textbooks():
    rules = MINIATURES["when-short"]
    assert exact_value(rules) == action_worths(rules, cap=11)[position(rules), Action.ROLL]


@pytest.mark.parametrize("name", ["santa", "heroes on the bus"])
def test_pages_join_up_as_if_they_were_one(name):
    rules = MINIATURES.get(name) or load_rules(name)
    paged, at_once = solve(rules), Goal(rules, "brains", np.arange(400))
    for stage in paged.turn.stages:
        expected = at_once.matrix("rolling", stage, range(300))
        np.testing.assert_allclose(paged.matrix("rolling", stage, range(300)), expected, rtol=0, atol=1e-12)


def test_very_safe_dice_are_solved_from_as_far_up_as_they_need():
    safe = {"count": 5, "faces": {"brain": 19, "shotgun": 1}}
    rules = load_rules("base", dice={"green": safe, "yellow": {"count": 0}, "red": {"count": 0}})
    assert solve(rules).value == pytest.approx(Goal(rules, "brains", np.arange(1500)).value, abs=1e-11)


@pytest.mark.parametrize("name", ["heroes on the bus", "bus, never", "doubles on a plain die"])
def test_a_state_survives_being_numbered(name):
    turn = turn_of(MINIATURES[name])
    for stage, size in turn.sizes.items():
        assert turn.locate_each(turn.positions(stage)).tolist() == list(range(size))


@pytest.mark.parametrize("name", ["heroes on the bus", "bus, leftovers-first", "everything"])
def test_no_move_leaves_the_brains_that_a_state_can_hold(name):
    turn = turn_of(MINIATURES[name])
    limits = {stage: np.array(turn.holds(stage))[:, turn.states(stage).pile] for stage in turn.stages}

    def assert_within(then, states, fewest, most):
        assert (limits[then][0, states] <= fewest).all()
        assert (limits[then][1, states] >= np.minimum(most, 1000)).all()

    for stage in turn.stages:
        for _, then, leads_to in turn.options(stage):
            assert_within(then, leads_to[leads_to != NOWHERE], *limits[stage][:, leads_to != NOWHERE])
        edges, _ = edges_from(turn, stage, np.arange(0 if stage.run_over else turn.sizes[stage]))
        assert -turn.most_lost <= edges.gain.min(initial=0) <= edges.gain.max(initial=0) <= turn.most_gained
        for then in turn.throws_to(stage):
            these = edges.stage == turn.stage_number[then]
            assert_within(then, edges.state[these], *(limits[stage][:, edges.source] + edges.gain)[:, these])


def test_where_stopping_has_no_chance_the_policy_goes_on_as_the_advice_does():
    rules = MINIATURES["never"]
    goal, here = solve_for_need(rules, 30), position(rules, brains="Y", feet="YY")
    assert goal.value == 0
    assert goal.best(here) is Action.ROLL
    assert goal.policy(31).choices(stage_of(here))[0, goal.turn.locate(here), 1] != STOP


@pytest.mark.parametrize("name", ["base", "heroes"])
@pytest.mark.large
def test_the_slimmest_chances_settle_to_the_last_digit(name):
    chances = [solve_for_need(load_rules(name), need).value for need in (31, 64, 100, 150, 200)]
    assert chances == sorted(set(chances), reverse=True)
    assert chances[-1] > 0


def test_following_a_policy_on_two_threads_gives_the_same_sums_every_time():
    goal = Goal(load_rules("sequel"), "win", np.linspace(0.3, 1, 20))
    first, *others = (goal.scores() for _ in range(4))
    assert first @ np.linspace(0.3, 1, 20) == pytest.approx(goal.value, abs=1e-12)
    assert all((scores == first).all() for scores in others)


def test_a_late_question_solves_only_what_can_follow_it(tmp_path, monkeypatch):
    monkeypatch.setenv("ZDICE_CACHE", str(tmp_path))
    rules = load_rules("base-bus", name="solved in part")
    late, early = (position(rules, brains="G", shotguns=shotguns, feet="GG") for shotguns in ("RR", ""))
    part = solve_from(late)
    assert part.size["edges"] < solve("base-bus").size["edges"] / 4
    assert solve_from(early) is solve_from(late) is solve(rules)
    for action in moves.legal_actions(late):
        assert part.premium(late, action) == pytest.approx(solve(rules).premium(late, action), abs=1e-14)
        goal = Goal(rules, "win", payoff := np.linspace(0.3, 1, 9))
        assert goal.scores(late, action) @ payoff == pytest.approx(payoff[1] + goal.premium(late, action))


def test_high_brain_counts_are_solved_only_when_asked_for(tmp_path, monkeypatch):
    monkeypatch.setenv("ZDICE_CACHE", str(tmp_path))
    solution = Solution(load_rules("heroes"))
    assert solution.holds_for(position("heroes", brains="GGG", shotguns="RR")) is None
    assert len(solution.volumes) == 1
    assert solution.holds_for(position("heroes", feet="GGG")) == 323
    assert len(solution.volumes) == 3


def test_the_shipped_turn_is_what_a_fresh_solve_gives(tmp_path, monkeypatch):
    monkeypatch.setenv("ZDICE_CACHE", str(tmp_path))
    shipped = Solution(load_rules())
    pages = [page.brains for page in shipped.every_page()]
    assert not list(tmp_path.iterdir())
    assert len(list((models_folder() / "turns").glob("turn-*"))) == len(shipped.volumes)
    fresh, brains = Solution(load_rules(), fresh=True), range(pages[-1].stop)
    assert ([page.brains for page in fresh.every_page()], fresh.size) == (pages, shipped.size)
    for name, stage in product(("rolling", "choices"), fresh.turn.stages):
        np.testing.assert_allclose(shipped.matrix(name, stage, brains), fresh.matrix(name, stage, brains), atol=1e-14)


def test_no_brain_cap_shows():
    three_green = [advise(position(feet="GGG", brain_tokens=n)) for n in (323, 324, 10**6, 10**400)]
    assert [(one.best, one.equal) for one in three_green] == [
        ("roll", ()),
        ("stop", ("roll",)),
        ("stop", ()),
        ("stop", ()),
    ]
    assert three_green[0].holds_up_to == 323
    assert three_green[2].actions["roll"].value == pytest.approx((10**6 + 1.5) - 10**6 / 216, abs=1e-6)
    assert three_green[3].actions["roll"].value // 10**390 == 215 * 10**10 // 216


def test_a_roll_that_cannot_kill_pays_for_ever():
    near, far = (advise(position("santa", feet="RRR", item="helmet", brain_tokens=n)) for n in (1000, 10**6))
    assert (far.best, far.holds_up_to, far.actions["roll"].bust) == ("roll", None, Fraction(0))
    assert far.actions["roll"].value - 10**6 == pytest.approx(near.actions["roll"].value - 1000, abs=1e-9)
