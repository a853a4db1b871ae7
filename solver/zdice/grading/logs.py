"""The decisions in a roll log, from a program in any language."""

import os
from collections import Counter
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from zdice.advice.decisions import Decision
from zdice.errors import InputError
from zdice.grading.table import regret
from zdice.numeric.arrays import Array
from zdice.phrases import listed
from zdice.reading.lines import read_lines
from zdice.reading.rule_files import load_rules
from zdice.reading.spreadsheet import heading
from zdice.rules.position import Action
from zdice.rules.ruleset import RuleSet
from zdice.simulator.positions import position_of
from zdice.simulator.records import BUS, ROLL
from zdice.turn import solve
from zdice.validation.evidence import FinalScores, Tournament
from zdice.validation.read.forms import from_lines
from zdice.validation.read.reading import HEAD, Reading
from zdice.validation.read.records import LONGEST_DOCUMENT
from zdice.validation.rolls.check import check_rolls
from zdice.validation.rolls.decisions import actions_after
from zdice.validation.rolls.engines import Engine
from zdice.validation.rolls.logs import Logging

MOST_TURNS, FEWEST_TURNS = 100_000, 20  # any more add nothing worth the wait
ALPHA = 1e-6


class Logged(NamedTuple):
    """One player's turns."""

    name: str
    rules: RuleSet
    scores: Array  # by turn
    lost: Array  # likewise
    decisions: Counter[Decision]


def is_log(path: str) -> bool:
    """And not a chart."""
    if path == "-" or not os.path.isfile(path):
        return path == "-"
    return not any("stopat" in heading(line) for line in islice(read_lines(path, longest=LONGEST_DOCUMENT), HEAD))


def players_in(path: str, rules: RuleSet | None) -> list[Logged]:
    reading = Reading(rules or load_rules(), bool(rules))
    evidence = from_lines(reading, read_lines(path, longest=LONGEST_DOCUMENT))
    if isinstance(evidence, dict | Tournament | FinalScores):
        raise InputError(f"{path} has no rolls, and so shows no decisions; log each roll's dice")
    turns = list(islice(evidence, MOST_TURNS))
    report = check_rolls(iter([replace(turn) for turn in turns]), reading, [], ALPHA)
    # What cannot happen spoils a grade even if it is not sure which mechanism is at fault.
    if faulty := [name for name, found in report.findings.items() if found.evidence and name != "ending"]:
        wrong = [name for name in faulty if report.mechanisms[name] == "wrong"]
        how = f"gets {listed(wrong)} wrong" if wrong else "breaks the rules"
        raise InputError(f"{path} {how}, so it cannot be graded; see: zdice validate {path}")
    rules, players = report.rules, np.array([turn.player for turn in turns if turn.rolls])
    _, rolls, trace = batch = Engine(rules).replayed(Logging(rules, turns, []).believed(turns))
    if not (trace["clear"] | trace["over"]).all():
        raise InputError(f"{path} does not say which brain was given up to Run Over; add a gave_up column")
    turn_of_roll = np.cumsum(rolls["roll"] == 1) - 1
    actions = actions_after(rolls)
    if rolls[-1]["action"] in (ROLL, BUS):  # it is cut off
        players = players[:-1]
    lost, decisions, solution = np.zeros(len(players)), {name: Counter[Decision]() for name in players}, solve(rules)
    cost = cache(partial(regret, solution))
    for at in np.flatnonzero(~trace["over"] & (turn_of_roll < len(players))).tolist():
        position, action = position_of(rules, trace[at]), list(Action)[actions[at]]
        decisions[players[turn_of_roll[at]]][position, int(rolls[at]["roll"]), action] += 1
        lost[turn_of_roll[at]] += cost(position, action)
    scores = batch.scores()[: len(players)]
    found = [
        Logged(name or os.path.basename(path), rules, scores[players == name], lost[players == name], made)
        for name, made in decisions.items()
    ]
    if enough := [one for one in found if len(one.scores) >= FEWEST_TURNS]:
        return enough
    raise InputError(f"a grade needs {FEWEST_TURNS} turns of one player; for one game, try: zdice review {path}")
