from collections import defaultdict
from fractions import Fraction

import numpy as np
import pytest

from random_rules import random_rules
from support import mini
from zdice import InputError, model, outcomes, position
from zdice.rules.moves import legal_actions
from zdice.turn.textbook import action_worths

CAP = 4


@pytest.mark.parametrize("rules", [mini("base"), mini("base-bus", shotguns=1), random_rules(3, 400)], ids=str)
def test_the_model_is_the_textbooks_turn(rules):
    turn, worths = model(rules, cap=CAP), action_worths(rules, cap=CAP)
    assert turn.positions[0].is_start
    assert turn.values[0] == pytest.approx(worths[turn.positions[0], "roll"], abs=1e-12)
    for number, here in enumerate(turn.positions):
        for action in () if turn.run_over[number] or here.brains >= CAP else legal_actions(here):
            exact, row = turn.fractions(number, action), turn.transitions[action][[number]].toarray()[0]
            assert row == pytest.approx([float(exact.get(there, 0)) for there in range(len(turn))], abs=1e-15)
            possible = outcomes(here, action)
            assert sum(chance for _, chance in possible) == 1
            assert sum(exact.values()) == sum(chance for played, chance in possible if not played.ended)
            banked = sum(chance * played.score for played, chance in possible if played.ended)
            assert turn.rewards[action][number] == pytest.approx(banked)
        assert turn.worths[turn.policy[number]][number] == pytest.approx(turn.values[number], abs=1e-12)


def test_with_plain_dice_the_transitions_are_the_outcomes():
    turn = model(mini("base"), cap=CAP)
    for number, here in enumerate(turn.positions):
        if turn.legal["roll"][number]:
            chances = defaultdict(Fraction)
            for played, chance in outcomes(here, "roll"):
                chances[played.position] += 0 if played.ended else chance
            onward = {turn.positions[there]: chance for there, chance in turn.fractions(number, "roll").items()}
            assert onward == {there: chance for there, chance in chances.items() if chance}


def test_the_graph():
    turn = model(mini("base"), cap=CAP)
    graph = turn.graph()
    assert (len(graph), graph.number_of_edges()) == (len(turn), turn.transitions["roll"].nnz)
    assert graph.nodes[0]["position"].is_start


@pytest.mark.peer
def test_the_rows():
    turn = model(mini("base"), cap=CAP)
    frame = pytest.importorskip("pandas").DataFrame(turn.rows)
    assert np.array_equal(frame["value"], turn.values)


def test_what_is_too_large_or_illegal_is_refused():
    with pytest.raises(InputError, match="too many positions"):
        model("horde")
    with pytest.raises(InputError, match="from 1 to 138"):
        model(cap=10**9)
    with pytest.raises(InputError, match="first roll is compulsory"):
        outcomes(position(), "stop")
