"""Reference figures, miniature rule sets, and a solver too simple to be wrong."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from zdice import load_rules
from zdice.reading.rule_files import BUILT_IN
from zdice.rules import moves
from zdice.rules.chance import outcomes
from zdice.rules.position import Action, start

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
VALUES = json.loads((DATA / "values.json").read_text())
TWO_SHOTGUNS = "stop when shotguns >= 2"

LARGE = ("santa-bus", "sequel-bus")
EVERY_SET = [pytest.param(name, marks=[pytest.mark.large] * (name in LARGE)) for name in BUILT_IN]
ALL_LARGE = [pytest.param(name, marks=[pytest.mark.large] * (name not in ("base", "base-bus"))) for name in BUILT_IN]


def slow(*cases):
    return [pytest.param(case, marks=pytest.mark.large) for case in cases]


def lines_of(name):
    return [json.loads(line) for line in (DATA / name).read_text().splitlines()]


def mini(name, shotguns=2, **settings):
    """A built-in set with a handful of dice: two yellow, which take the drink, and whatever heroes it has."""
    counts = (
        {"green": 0, "yellow": 2, "red": 0}
        if "sequel" in name or "heroes" in name
        else {"green": 0, "yellow": 3, "red": 1}
    )
    dice = {f"dice.{die}.count": count for die, count in counts.items()} | {"dice.yellow.drink": True}
    return load_rules(name, shotguns=shotguns, **(dice | settings))


def brute_force(rules, payoff=lambda brains: brains, cap=14):
    """Each action's worth in every real position, by value iteration. With `cap` brains one must stop."""
    positions, number = [start(rules)], {start(rules): 0}
    choices, edges, banked, endings = [], [], [], {}

    def ending(left):
        for position in left:
            if position not in number:
                number[position] = len(positions)
                positions.append(position)
        return endings.setdefault(tuple(number[position] for position in left), len(endings))

    for position in positions:
        for action in moves.legal_actions(position) if position.brains < cap else [Action.STOP]:
            banked.append(payoff(position.brains) if action is Action.STOP else 0.0)
            for played, chance in [] if action is Action.STOP else outcomes(moves.prepare(position, action)):
                if played.ended == "sign":
                    banked[-1] += float(chance) * payoff(played.score)
                elif not played.ended:
                    edges.append((len(choices), ending(played.onward), float(chance)))
            choices.append((position, action))
    rows, columns, chances = zip(*edges, strict=True)
    matrix = sparse.csr_array((chances, (rows, columns)), (len(choices), len(endings)))
    owners = np.array([number[position] for position, _ in choices])
    picks = np.array([[*among, *among[:1] * 8][:8] for among in endings])
    worths = np.zeros(len(choices))
    for _ in range(400):
        values = np.zeros(len(positions))
        np.maximum.at(values, owners, worths)
        worths = banked + matrix @ values[picks].max(axis=1)
    return dict(zip(choices, worths.tolist(), strict=True))
