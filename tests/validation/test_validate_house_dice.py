"""The rules of blame hold for other dice too, and for cups so small that they are nearly always low."""

from dataclasses import replace

import pytest

from random_rules import random_rules
from support import slow
from zdice import validate
from zdice.game.spelling import read_strategy
from zdice.simulator.faults import FAULTS, MECHANISM_OF
from zdice.simulator.logs import Log
from zdice.simulator.turns import Simulator
from zdice.validation.read.forms import from_table
from zdice.validation.read.reading import Reading
from zdice.validation.read.records import table_of
from zdice.validation.rolls.check import check_rolls


def house_rules(seed):
    return replace(random_rules(seed, 10**6), refill_is_given=True)


def played(rules, seed, faults=()):
    rule = f"stop when shotguns >= {max(rules.shotguns - 1, 1)} or brains >= 8 or rolls >= 12"
    bot, log = read_strategy(rules, rule + "; bus when rolls == 2" * bool(rules.bus)), Log(rules)
    rows = log.rows(Simulator(rules, seed, faults).play(bot, 2000, log=True))
    return [dict(zip(log.columns, row, strict=True)) for row in rows], bot


@pytest.mark.parametrize("seed", [*range(5), *slow(*range(5, 60))])
def test_a_sound_engine_passes_on_random_rules(seed):
    rules = house_rules(seed)
    assert validate(*played(rules, seed), rules, alpha=1e-6).verdict == "consistent"


@pytest.mark.parametrize(
    ("seed", "fault", "is_known"),
    [(7, "feet-stuck", True), (217, "feet-vanish", True), (34, "feet-stuck", False), (28, "bust-scores", False)],
)
def test_a_cup_that_is_often_low_does_not_put_the_blame_on_the_refill(seed, fault, is_known):
    rules = house_rules(seed)
    (rows, bot), reading = played(rules, seed, [fault]), Reading(rules)
    turns = from_table(reading, table_of(reading, enumerate(rows, 1), "from Python"))
    report = check_rolls(turns, reading, [bot], 0.001, FAULTS.keys() - ([] if is_known else [fault]))
    assert report.verdict == "inconsistent"
    assert {name for name, status in report.mechanisms.items() if status == "wrong"} <= {MECHANISM_OF[fault]}
