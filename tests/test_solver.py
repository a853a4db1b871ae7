import csv
import gzip
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from support import EVERY_SET, VALUES, lines_of, mini, slow
from zdice import Action, advise, exact_value, load_rules, position, solve
from zdice.game.spelling import read_strategy
from zdice.mdp import FOREVER, STOP
from zdice.mdp.aims import Score
from zdice.mdp.flow import follow
from zdice.mdp.iterate import iterate
from zdice.mdp.policy import wished_choices
from zdice.strategies.spread import spread
from zdice.turn.brains import Solution, solve_from
from zdice.turn.builder import graph_of
from zdice.turn.compute import compute
from zdice.turn.goal import Goal, solve_for_need
from zdice.turn.numbering import ROLL, numbering_of, stage_of
from zdice.turn.proof import proof_of
from zdice.turn.textbook import action_worths
from zdice.turn.twins import twins_of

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
SLOW = ("bus, leftovers-first", "only chasing", "heroes on the bus", "heroes and Santa", "everything")


@pytest.mark.parametrize("name", EVERY_SET)
def test_the_turns_value(name, zdice_json):
    assert zdice_json("solve", "--rules", name)["value"] == pytest.approx(VALUES["optimal_turn"][name], abs=1e-9)


@pytest.mark.parametrize("name", EVERY_SET)
def test_reference_positions(name, zdice_json):
    cases = [case for case in lines_of("positions.jsonl") if case["args"][1] == name]
    assert len(cases) == 30
    for case in cases:
        answer = zdice_json("ask", *case["args"])
        assert {action: told["value"] for action, told in answer["actions"].items()} == pytest.approx(
            case["value"], abs=1e-9
        )
        assert {action: answer["actions"][action]["bust"] for action in case["bust"]} == case["bust"]
        assert case["value"][answer["best"]] == max(case["value"].values())


@pytest.mark.parametrize("case", VALUES["optimal_turn_with_options"])
def test_options(case):
    settings = {key: value for key, value in case.items() if key not in ("rules", "value")}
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


@pytest.mark.parametrize("name", ["santa", "base-bus"])
def test_solving_in_windows_of_lanes_changes_nothing(name, monkeypatch):
    graph = graph_of(load_rules(name))
    windowed = iterate(graph, Score(graph)).rows
    monkeypatch.setattr("zdice.mdp.settle.WINDOW", 4000)
    whole = iterate(graph, Score(graph)).rows
    assert (whole.width == windowed.width).all()
    assert np.abs(whole.premium - windowed.premium).max() < 1e-13


def test_a_state_survives_being_numbered():
    numbering = numbering_of(load_rules("heroes-bus"))
    for table in range(0, numbering.count, 499):
        assert numbering.locate(numbering.position(table)) == (table, 0)


def test_every_draws_weights_sum_to_its_total():
    graph = graph_of(load_rules("base-bus"))
    for steps in (graph.steps(stage) for stage in graph.stages if stage.has_steps):
        sums = sum(np.diff(np.append(0, edges.weight.cumsum())[edges.first]) for edges in (steps.inner, steps.outer))
        assert ((sums == steps.total) | (sums == 0))[~steps.throws].all()
        assert (sums <= steps.total).all()


@pytest.mark.parametrize("name", ["heroes on the bus", "when-short", "bus, never"])
def test_a_layout_has_room_for_every_rise_and_puts_each_step_after_what_it_reads(name):
    graph = graph_of(MINIATURES[name])
    for stage in (stage for stage in graph.stages if stage.has_steps):
        layout, steps, options = graph.layout(stage), graph.steps(stage), graph.options(stage)
        assert graph.hazards_in(stage).edges == steps.edge_count
        assert steps.inner.rise.max(initial=0) <= layout.most_rise
        step, node = np.repeat(np.arange(stage.size), np.diff(steps.inner.first)), steps.inner.target - stage.low
        place, grid = np.argsort(steps.order), layout.grid
        assert (place[node] < place[step])[~steps.throws[step]].all()
        # A throw leads to a deeper site, or to its own decision, unless it forfeits.
        behind = (place[node] > place[step]) & steps.throws[step]
        assert (
            np.bincount(step[behind], minlength=stage.size) <= (layout.deeper - layout.fans.first[:-1])[grid.block]
        ).all()
        decision = np.repeat(np.arange(stage.size), np.diff(options.first))
        staying = (stage.low <= options.step) & (options.step < stage.high)
        assert max(np.bincount(decision[some], minlength=1).max() for some in (staying, ~staying)) <= 1


@pytest.mark.parametrize("name", ["heroes-bus", "santa", "sequel"])
def test_the_stages_of_a_wave_keep_out_of_each_others_way(name):
    graph = graph_of(load_rules(name))
    wave_of = {stage: number for number, wave in enumerate(graph.waves) for stage in wave}

    def offers(stage):
        return {graph.stages[number] for number in np.flatnonzero(graph.outline.offers[stage.number])}

    for stage, number in wave_of.items():
        written = {one for target in (stage, *graph.leads_to[stage]) for one in (target, *offers(target))} - {stage}
        assert all(wave_of[one] > number for one in written if one.has_steps)
        assert not any(written & offers(other) for other in graph.waves[number] if other != stage)


@pytest.mark.parametrize("name", ["heroes on the bus", "bus, never"])
def test_play_never_leaves_the_real_lanes(name):
    graph = graph_of(MINIATURES[name])
    real = np.minimum(np.concatenate([*map(graph.real_lanes, graph.stages)]), FOREVER)
    assert real[graph.start] == 1
    for stage in graph.stages:
        steps = [graph.steps(stage).inner, graph.steps(stage).outer] if stage.has_steps else []
        for first, target, rise, _ in (*steps, graph.options(stage)):
            assert (np.minimum(np.repeat(real[stage.nodes], np.diff(first)) + rise, FOREVER) <= real[target]).all()


@pytest.mark.parametrize("room", [0, 1000])
def test_rows_solved_where_they_stay_equal_those_that_are_copied(room, monkeypatch):
    """With no room set aside, the store has to move while it is being added to."""
    rules = load_rules("heroes")
    facts, copied = compute(rules, None)
    monkeypatch.setattr("zdice.mdp.rows.LARGE", 2000)
    monkeypatch.setattr("zdice.mdp.rows.TYPICAL_WIDTH", room)
    same_facts, in_place = compute(rules, None)
    assert same_facts == facts
    assert all(np.array_equal(in_place[name], copied[name]) for name in copied)


@pytest.mark.parametrize("name", ["bus, leftovers-first", "heroes on the bus", "everything", "doubles on a plain die"])
@pytest.mark.parametrize("safest_first", [False, True])
def test_twins_play_alike_for_a_rule(name, safest_first):
    graph, text = graph_of(MINIATURES[name]), "stop when brains >= 9 + at_risk or (cup < 2 and coin); bus when feet < 2"
    rule = read_strategy(graph.rules, text)
    rule.safest_first = safest_first
    policy, twins = rule.policies(40)[1], twins_of(graph.numbering, rule.losses)
    assert twins.rise.any()
    assert follow(graph, policy, 40, twins=twins).scores == pytest.approx(follow(graph, policy, 40).scores, abs=1e-14)


@pytest.mark.parametrize("rule", ["stop when brains >= 30; bus when coin", "stop when rolls >= 9 and brains > 20"])
def test_following_a_span_of_lanes_at_a_time_changes_nothing(rule, monkeypatch):
    strategy = read_strategy(mini("base-bus", shotguns=5, **{"dice.yellow.count": 6}), rule)
    graph, whole = graph_of(strategy.rules), spread(strategy, visits_below=12)
    monkeypatch.setattr(graph, "is_small", False)
    monkeypatch.setattr("zdice.mdp.flow.SPAN", 8)
    monkeypatch.setattr("zdice.mdp.flow.window_for", lambda nodes: 8)
    in_spans = spread(strategy, visits_below=12)
    assert whole.scores[20:].sum() > 1e-6
    assert in_spans.scores == pytest.approx(whole.scores, abs=1e-12)
    assert in_spans.visits.amount == pytest.approx(whole.visits.amount, abs=1e-6)


def test_twins_hold_only_for_the_order_in_which_brains_are_given_up():
    graph, card = graph_of(load_rules("base-bus")), read_strategy(load_rules("base-bus"), "card")
    policy, scores = card.policies(64)[1], spread(card).scores[1:20]
    assert scores == pytest.approx(follow(graph, policy, 64).scores[1:20], abs=1e-14)
    others = twins_of(graph.numbering, card.losses[::-1])
    assert scores != pytest.approx(follow(graph, policy, 64, twins=others).scores[1:20], abs=1e-9)


def test_a_policy_with_more_runs_than_were_made_room_for_keeps_its_last():
    graph = graph_of(load_rules("base"))
    stage, wishes = graph.stages[0], np.array([[ROLL, STOP] * 20], np.uint8)
    first, length, runs = wished_choices(graph.options(stage), graph.floor[stage.nodes], wishes)
    assert length.sum() > 2 * stage.size
    assert set(runs.label[first + length - 1].tolist()) == {ROLL}


@pytest.mark.parametrize("name", ["base", "heroes"])
def test_the_slimmest_chances_settle_to_the_last_digit(name):
    chances = [solve_for_need(load_rules(name), need).value for need in (31, 64, 100, 150, 200)]
    assert chances == sorted(set(chances), reverse=True)
    assert chances[-1] > 0


def test_a_large_graph_keeps_its_layouts_only_while_asked_to():
    graph = graph_of(load_rules("sequel"))
    stage = graph.stages[0]
    with graph.laid_out():
        kept = graph.layout(stage)
        with graph.laid_out():
            assert graph.layout(stage) is kept
        assert graph.layout(stage) is kept
    assert graph.layout(stage) is not kept


def test_following_a_policy_on_two_threads_gives_the_same_sums_every_time():
    goal = Goal(load_rules("sequel"), "win", np.linspace(0.3, 1, 20))
    first, *others = (goal.scores() for _ in range(4))
    assert first @ np.linspace(0.3, 1, 20) == pytest.approx(goal.value, abs=1e-12)
    assert all((scores == first).all() for scores in others)


def test_revising_a_bust_within_the_leeway_is_as_good_as_solving_afresh():
    rules, payoff = load_rules("base-bus"), np.linspace(0.3, 1, 9)
    goal = Goal(rules, "win", payoff, leeway=0.05)
    for bust in (0.349, 0.251, 0.5):
        goal.revise(bust)
        afresh = Goal(rules, "win", np.append(bust, payoff[1:]))
        assert goal.value == pytest.approx(afresh.value, abs=1e-14)
        blank, doubt = goal.rough_blank(1e-7)
        assert abs(blank - afresh.scores()[0]) <= doubt < 0.01


def test_a_late_question_solves_only_what_can_follow_it(tmp_path, monkeypatch):
    monkeypatch.setenv("ZDICE_CACHE", str(tmp_path))
    monkeypatch.setattr("zdice.turn.brains.QUICKLY_SOLVED", 0)
    rules = load_rules("base-bus", name="solved in part")
    late, early = (position(rules, brains="G", shotguns=shotguns, feet="GG") for shotguns in ("RR", ""))
    part = solve_from(late)
    assert part.size["edges"] < Solution(load_rules("base-bus"), fresh=True).size["edges"] / 4
    assert solve_from(early) is solve_from(late) is solve(rules)
    for action in Action:
        assert part.premium(late, action) == pytest.approx(solve(rules).premium(late, action), abs=1e-14)
        payoff = np.linspace(0.3, 1, 9)
        whole, rest = (Goal(rules, "win", payoff, root=root) for root in (None, stage_of(late)))
        assert rest.premium(late, action) == pytest.approx(whole.premium(late, action), abs=1e-14)
        assert rest.scores(late, action) @ payoff == pytest.approx(payoff[1] + whole.premium(late, action))


def test_lanes_that_the_cache_leaves_out_are_solved_again(tmp_path, monkeypatch):
    whole = solve("santa")
    monkeypatch.setenv("ZDICE_CACHE", str(tmp_path))
    monkeypatch.setattr("zdice.turn.compute.MOST_KEPT", 0)
    short = Solution(whole.rules)
    assert short.cached.path.stat().st_size < 8 * whole.size["values"] / 4
    for table, tokens in product([{"feet": "GGG"}, {"feet": "GYR", "item": "helmet"}], [3, 15, 16, 100, 400, 10**12]):
        here = position("santa", brain_tokens=tokens, **table)
        assert (short.best(here), short.holds_for(here)) == (whole.best(here), whole.holds_for(here))
        assert short.premium(here, Action.ROLL) == pytest.approx(whole.premium(here, Action.ROLL), abs=1e-13)
    assert proof_of(short).ties == proof_of(whole).ties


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


def test_the_exported_policy_has_a_row_for_every_table(zdice_json):
    tables = zdice_json("solve", "--out", "policy.csv.gz")["tables"]
    with gzip.open("policy.csv.gz", "rt") as file:
        rows = list(csv.DictReader(file))
    row = next(r for r in rows if (r["feet"], r["cup"]) == ("3 green", "3 green, 4 yellow, 3 red"))
    assert (len(rows), row["roll"], row["stop"]) == (tables, "0 to 323", "324 or more")
