"""Random house rules, held against the checker and against the textbook."""

from fractions import Fraction

import numpy as np
import pytest

from random_rules import cap_is_idle, random_rules, slow_scores
from support import slow
from zdice import Action, InputError, advise, odds, prove, solve
from zdice.game.solver import Game
from zdice.game.spelling import read_strategy
from zdice.rules.position import start
from zdice.rules.standing import Standing, after_turn
from zdice.turn.textbook import action_worths

SEEDS = [*range(8), *slow(*range(8, 200))]
PROVABLE, TINY = 30_000, 500  # states
CAP = 7  # brains at which the textbook stops


@pytest.mark.parametrize("seed", SEEDS)
def test_the_checker_passes(seed):
    rules = random_rules(seed, PROVABLE)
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
        assert_advice_is(worths)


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
