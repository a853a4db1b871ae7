"""Logs from an engine that shares no code with ours, with faults that the validator has no name for."""

import random

import pytest

from support import TWO_SHOTGUNS
from zdice import validate

SIDES = {"G": "BBBFFS", "Y": "BBFFSS", "R": "BFFSSS"}
FULL = list("GGGGGGYYYYRRR")


def log_of(faults, turns=4000):
    chance, cup = random.Random(1), []
    for turn in range(turns):
        cup = cup if "cup kept" in faults and cup else list(FULL)
        feet, pile, brains, shotguns, roll = [], [], 0, 0, 0
        while shotguns < 2:
            if "red feet dropped" in faults:
                feet = [die for die in feet if die != "R"]
            if len(cup) < (7 if "very early" in faults else 3 - len(feet)):
                cup, pile = list(FULL) if "cup kept" in faults else cup + pile, []
            if "brains back" in faults:
                cup, pile = cup + pile, []
            chance.shuffle(cup)
            hand = feet + [cup.pop() for _ in range(3 - len(feet))]
            dice = [(die, chance.choice(SIDES[die])) for die in hand]
            feet, won = ([die for die, face in dice if face == wanted] for wanted in "FB")
            brains = len(won) + (0 if "last roll scores" in faults else brains)
            pile, shotguns, roll = pile + won, shotguns + 3 - len(feet) - len(won), roll + 1
            score = None if shotguns < 2 else brains if shotguns == 2 else 0
            yield {"turn": turn, "roll": roll, "dice": dice, "score": score}


@pytest.mark.parametrize(
    ("faults", "wrong"),
    [
        ([], []),
        (["red feet dropped"], ["feet"]),
        (["brains back"], ["draws"]),
        (["last roll scores"], ["scores"]),
        (["red feet dropped", "last roll scores"], ["feet", "scores"]),
    ],
    ids=str,
)
@pytest.mark.large
def test_the_mechanism_is_found_and_no_fault_is_named(faults, wrong):
    report = validate(log_of(faults), TWO_SHOTGUNS)
    assert ([name for name, status in report.mechanisms.items() if status == "wrong"], report.suspects) == (wrong, [])


@pytest.mark.parametrize(("fault", "mechanism"), [("cup kept", "reset"), ("very early", "refill")])
def test_faults_that_upset_the_cup(fault, mechanism):
    report = validate(log_of([fault]), TWO_SHOTGUNS)
    assert [name for name, status in report.mechanisms.items() if status == "wrong"] == [mechanism]
