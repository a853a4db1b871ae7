"""Random house rules, held against the checker and against the textbook."""

import random
from fractions import Fraction
from itertools import count

import numpy as np
import pytest

from random_rules import cap_is_idle, random_rules, slow_scores
from support import slow
from zdice import Action, InputError, advise, odds, prove, solve
from zdice.game.solver import Game
from zdice.game.spelling import read_strategy
from zdice.rules.chance import can_score
from zdice.rules.position import start
from zdice.rules.standing import Standing, after_turn
from zdice.turn import Goal, Solution, is_a_ladder, solve_for_need, turn_of
from zdice.turn.textbook import action_worths

SEEDS = [*range(4), *slow(*range(4, 200))]
PROVABLE, TINY = 30_000, 500  # states
CAP = 7  # brains at which the textbook stops


@pytest.fixture(autouse=True)
def threads(seed, monkeypatch):
    """Every other set is solved as the large ones are."""
    if seed % 2:
        monkeypatch.setattr("zdice.turn.model.THREADS_FROM", 0)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_checker_passes(seed):
    """Sets in which a risky roll pays with thousands of brains take minutes, so `test_proof` has just one."""
    candidates = (random_rules(1000 * n + seed, PROVABLE) for n in count())
    rules = next(one for one in candidates if solve(one).page(1023).brains.stop < 1024)
    proof = prove(rules)
    assert proof.lower - 1e-15 <= solve(rules).value <= proof.upper + 1e-15
    assert proof.width < 1e-10


def assert_advice_is(worths, **objective):
    for (here, action), worth in worths.items():
        if here.brains < CAP:
            advice = advise(here, **objective)
            assert advice.actions[action].value == pytest.approx(worth, abs=1e-9), here
            assert worths[here, advice.best] >= worth - 1e-9, here


@pytest.mark.parametrize("seed", SEEDS)
def test_values_and_advice_are_the_textbooks(seed):
    rules = random_rules(seed, TINY)
    assert_advice_is(action_worths(rules, CAP, lambda brains: int(brains >= CAP)), need=CAP)
    worths = action_worths(rules, CAP)
    assert solve(rules).value >= worths[start(rules), Action.ROLL] - 1e-9
    if cap_is_idle(worths, CAP, lambda brains: brains):
        assert_advice_is(action_worths(rules, CAP + 3))  # a roll that loses by itself may still lead to one that pays


@pytest.mark.parametrize("seed", SEEDS)
def test_odds_are_those_of_every_position_met(seed):
    rules = random_rules(seed, TINY)
    rule = "stop when brains >= 6 or (brains > 0 and bust > 0.3 and coin)" + "; bus when feet < 2" * bool(rules.bus)
    expected, found = slow_scores(read_strategy(rules, rule)), odds(rule, rules).scores
    assert [found.get(score, 0) for score in range(len(expected))] == pytest.approx(expected, abs=1e-11)
    assert odds("optimal", rules).mean == pytest.approx(solve(rules).value, abs=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_short_game_is_the_textbooks(seed):
    """Each turn's chance must be what the textbook makes of the chances that follow it."""
    rules = random_rules(seed, TINY)
    try:
        game = Game(rules, 2, fresh=True)
        _ = game.reach
    except InputError as refusal:
        pytest.skip(str(refusal))  # the dice cannot score, or are past the limit for safe ones
    for standing in (Standing((0, 0)), Standing((rules.target - 1, 0), 1)):

        def payoff(brains, standing=standing):
            return Fraction(game.chances(after_turn(rules, standing, brains))[standing.seat])

        worths = action_worths(rules, CAP, payoff)
        chances, textbook = game.chances(standing), float(worths[start(rules), Action.ROLL])
        assert np.sum(chances) == pytest.approx(1, abs=1e-9)
        assert chances[standing.seat] >= textbook - 1e-9
        if cap_is_idle(worths, CAP, payoff):
            assert chances[standing.seat] == pytest.approx(textbook, abs=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_solving_a_part_of_the_turn_gives_what_the_whole_does(seed):
    rules = random_rules(seed, PROVABLE)
    turn, payoff = turn_of(rules), np.random.default_rng(seed).random(12)  # it falls as well as rises
    root = random.Random(seed).choice([stage for stage in turn.stages if not stage.run_over])
    part, whole = Goal(rules, "win", payoff), Goal(rules, "win", payoff)
    part.solve_from(root)
    assert whole.scores() @ payoff == pytest.approx(whole.value, abs=1e-11)
    for some, every in ((part, whole), (Solution(rules, root), solve(rules))):
        for stage in turn.stages_from(root):
            expected = every.matrix("rolling", stage, range(40))
            np.testing.assert_allclose(some.matrix("rolling", stage, range(40)), expected, rtol=1e-12, atol=1e-12)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_look_ahead_rule_leaves_out_nothing_that_pays(seed, monkeypatch):
    rules = random_rules(seed, PROVABLE)
    turn, payoff = turn_of(rules), np.random.default_rng(seed).random(24).cumsum() ** (0.3 + seed % 3)
    payoff[seed % 24] /= 2
    cut, uncut = (Goal(rules, "win", payoff / payoff.max()) for _ in range(2))
    cut.solve_from(turn.stages[0])
    monkeypatch.setattr("zdice.turn.iterate._width", lambda turn, aim, *_: aim.columns)
    for stage in turn.stages:
        expected = uncut.matrix("rolling", stage, range(24))
        np.testing.assert_allclose(cut.matrix("rolling", stage, range(24)), expected, rtol=0, atol=1e-13)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_turns_of_a_final_round_solved_together_are_as_if_solved_alone(seed, monkeypatch):
    ladders = (random_rules(1000 * n + seed, TINY) for n in count())
    rules = next(one for one in ladders if is_a_ladder(one) and can_score(one) and solve_for_need(one, 25).value < 1e-9)
    standing = Standing((5, 3, 4), 1, (1, 2))
    together = Game(rules, 3, fresh=True).chances(standing)
    monkeypatch.setattr("zdice.game.final_round.is_a_ladder", lambda rules: False)
    assert together == pytest.approx(Game(rules, 3, fresh=True).chances(standing), abs=1e-9)
