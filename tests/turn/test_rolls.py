import numpy as np
import pytest

from random_rules import random_rules
from zdice.turn import Goal, premiums_of, solve
from zdice.turn.look_ahead import look_ahead
from zdice.turn.states import NOWHERE


@pytest.mark.parametrize("seed", range(8))
def test_many_premiums_at_once_equal_one_at_a_time(seed):
    rules, random = random_rules(seed, 1500), np.random.default_rng(seed)
    for solved in (solve(rules), Goal(rules, "win", np.sort(random.random(9)))):
        turn = solved.turn
        for stage in turn.stages:
            for _, then, leads_to in turn.options(stage):
                rolls = random.permutation(leads_to[leads_to != NOWHERE])[:3]
                brains = turn.holds(then)[0][turn.states(then).pile[rolls]]
                slowly = [look_ahead(solved, ready) for ready in turn.each_position(then, rolls, brains)]
                assert premiums_of(solved, then, rolls, brains) == pytest.approx(slowly, abs=1e-11)
