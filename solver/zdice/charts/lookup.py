"""The advice that a web page carries, so that it need know no rules: for each table, runs of actions, and values."""

import base64
import gzip
import json
from itertools import groupby
from typing import Any

import numpy as np

from zdice.engine.graph import RISE, SHIFT
from zdice.engine.iterate import maximise_score
from zdice.engine.policy import STOP
from zdice.process.build import process_of
from zdice.rules.dice import Face
from zdice.rules.ruleset import RuleSet
from zdice.solution.brains import solve
from zdice.solution.visits import visits_of

VALUES_BELOW = 16  # brains; the best action is given for any number
COVERAGE = 0.9992
ALL_TABLES_UP_TO = 60_000
MOST_TABLES = 230_000


def lookup(rules: RuleSet) -> tuple[str, float]:
    """The data, gzipped, in base 64; and the share of optimal play's decisions that it covers."""
    process, solution = process_of(rules), solve(rules)
    layout, graph = process.layout, process.graph
    first, link, floor = graph.decisions
    rows, visits = visits_of(solution, VALUES_BELOW)
    met = np.flatnonzero(visits[: rows[layout.count]])
    owner = np.searchsorted(rows, met, "right") - 1
    weight = np.bincount(owner, visits[met], layout.count)
    tables, lanes = np.arange(layout.count), np.maximum(VALUES_BELOW - floor.astype(int), 0)
    if layout.count > ALL_TABLES_UP_TO:
        tables = np.argsort(-weight)
        tables = np.sort(
            tables[: min(int(np.searchsorted(weight[tables].cumsum(), COVERAGE * weight.sum())) + 1, MOST_TABLES)]
        )
        common = visits[met] > 2e-7
        lanes = np.zeros_like(lanes)
        np.maximum.at(lanes, owner[common], met[common] - rows[owner[common]] + 1)
    needed = np.zeros(layout.count, np.int32)
    for place in (0, 1):
        having = tables[first[tables] + place < first[tables + 1]]
        options = link[first[having] + place]
        np.maximum.at(needed, options >> SHIFT, lanes[having] + (options & RISE))
    values = maximise_score(graph, at_least=needed)
    below = solution._widest + int(floor.max()) + 1
    policy = solution._policy(below)

    def entry(table: int) -> list[Any]:
        """Runs of an action (0 stop, 1 roll, 2 bus) and its lanes, the last for ever; then each action's figures."""
        options = list(
            zip(
                link[first[table] : first[table + 1]].tolist(),
                process.label[first[table] : first[table + 1]].tolist(),
                strict=True,
            )
        )
        choices = policy.choice[0, policy.start[table] : policy.start[table + 1]].tolist()
        choices += [STOP] * (int(floor[table]) + len(choices) < below)
        runs = [
            n
            for choice, run in groupby(choices)
            for n in (0 if choice == STOP else 1 + options[choice][1], len(list(run)))
        ]
        figures = [
            [
                1 + label,
                round(graph.risk[step >> SHIFT] * 1000),
                *np.rint(values.row(step >> SHIFT)[step & RISE :][: lanes[table]] * 100).astype(int).tolist(),
            ]
            for step, label in options
        ]
        return [runs[:-1], *figures[: 2 * bool(lanes[table])]]

    data = {
        "dice": [
            {
                "name": die.name,
                "count": die.number,
                "own": 1 + (die.own_brain is Face.DOUBLE_BRAIN),
                "faces": [f for f, _ in die.faces],
                "drink": die.drink,
            }
            for die in rules.dice
        ],
        "deadly": rules.shotguns,
        "bus": bool(rules.bus),
        "digits": {
            str(bus or ""): [
                {"size": digit.size, "read": {",".join(map(str, heap)): read for heap, read in digit.read.items()}}
                for digit in layout.digits(bus)
            ]
            for bus in dict.fromkeys(stage.bus for stage in layout.stages)
        },
        "tokens": [bus for bus in dict.fromkeys(stage.bus for stage in layout.stages) if layout.counts_tokens(bus)],
        "stages": {
            "|".join([",".join(map(str, stage.aside)), str(stage.shotguns), stage.item or "", stage.bus or ""]): {
                "".join(map(str, feet)): layout.first[stage] + block.offset
                for feet, block in layout.blocks(stage).items()
            }
            for stage in layout.stages
        },
        "gaps": np.diff(tables, prepend=0).tolist(),
        "entries": list(map(entry, tables.tolist())),
    }
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 7, mtime=0)
    return base64.b64encode(packed).decode(), float(weight[tables].sum() / weight.sum())
