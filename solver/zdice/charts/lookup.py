"""The advice that a web page carries, so that it need know no rules: every table's plan, and the usual values."""

import base64
import gzip
import json
from typing import Any

import numpy as np

from zdice.mdp.graph import RISE, SHIFT, Array
from zdice.mdp.iterate import maximise_score
from zdice.mdp.policy import STOP
from zdice.rules.dice import Face
from zdice.rules.ruleset import RuleSet
from zdice.strategies.visits import visits_of
from zdice.turn.brains import solve
from zdice.turn.builder import Process, process_of
from zdice.turn.numbering import Numbering

VALUES_BELOW = 16  # brains
ALL_TABLES_UP_TO = 60_000
MOST_STATES = 230_000  # with values; this keeps the largest page under 5 MB
COMMON = 2e-7  # visits a turn


def lookup(rules: RuleSet) -> dict[str, str]:
    """Gzipped, in base 64: the `data` in JSON, and the `index` of each table's plan."""
    process = process_of(rules)
    plans, index = _plans(process)
    data = _numbering(process.numbering) | _figures(process) | {"plans": plans}
    # All the low bytes, then the next ones, and so on: that packs best.
    planes = index.astype("<u4").view(np.uint8).reshape(-1, 4).T[: len(plans).bit_length() // 8 + 1]
    parts = {
        "data": json.dumps(data | {"count": len(index)}, separators=(",", ":")).encode(),
        "index": planes.tobytes(),
    }
    return {name: base64.b64encode(gzip.compress(part, 7, mtime=0)).decode() for name, part in parts.items()}


def _plans(process: Process) -> tuple[list[list[int]], Array]:
    """The distinct plans, commonest first, and each table's.

    A plan lists an action (0 stop, 1 roll, 2 bus), the brain count at which the next takes over, and so on.
    """
    solution, count = solve(process.rules), process.numbering.count
    first, _, floor = process.graph.decisions
    forever = solution.widest + int(floor.max()) + 1
    policy = solution._policy(forever)
    rows, choice = policy.start[: count + 1], policy.choice[0, : policy.start[count]]
    ends_a_run = np.append(choice[1:] != choice[:-1], True)
    ends_a_run[rows[1:][np.diff(rows) > 0] - 1] = True
    at = np.flatnonzero(ends_a_run)
    table = np.searchsorted(rows, at, "right") - 1
    action = np.where(choice[at] == STOP, 0, 1 + process.label.take(first[table] + choice[at], mode="clip"))
    runs = (at - rows[table] + 1 + floor[table]) * 3 + action
    bounds = np.searchsorted(table, np.arange(count + 1))
    place, kind = np.arange(len(at)) - bounds[table], np.zeros(count, np.int64)
    for nth in range(place.max(initial=0) + 1):
        kind *= 3 * (forever + 1)
        kind[table[place == nth]] += runs[place == nth]
        kind = np.unique(kind, return_inverse=True)[1]
    _, examples, sizes = np.unique(kind, return_index=True, return_counts=True)
    order = np.argsort(-sizes, kind="stable")

    def plan(example: int) -> list[int]:
        steps = [n for run in runs[bounds[example] : bounds[example + 1]].tolist() for n in (run % 3, run // 3)]
        return steps[:-1] if steps and (steps[-1] == forever or steps[-2] == 0) else [*steps, 0]

    return list(map(plan, examples[order].tolist())), np.argsort(order)[kind]


def _figures(process: Process) -> dict[str, Any]:
    """For the tables met most: each action, its chance to bust in thousandths, and its premiums in hundredths."""
    count, graph = process.numbering.count, process.graph
    first, link, floor = graph.decisions
    tables, lanes = np.arange(count), np.maximum(VALUES_BELOW - floor.astype(int), 0)
    if count > ALL_TABLES_UP_TO:
        rows, visits = visits_of(solve(process.rules), VALUES_BELOW)
        met = np.flatnonzero(visits[: rows[count]] > COMMON)
        owner = np.searchsorted(rows, met, "right") - 1
        tables = np.unique(owner)
        tables = np.sort(tables[np.argsort(-np.bincount(owner, visits[met])[tables])[:MOST_STATES]])
        lanes = np.zeros_like(lanes)
        np.maximum.at(lanes, owner, met - rows[owner] + 1)
    needed = np.zeros(count, np.int32)
    for place in (0, 1):
        having = tables[first[tables] + place < first[tables + 1]]
        options = link[first[having] + place]
        np.maximum.at(needed, options >> SHIFT, lanes[having] + (options & RISE))
    values = maximise_score(graph, at_least=needed)

    def figures(table: int, option: int) -> list[int]:
        step, rise = link[option] >> SHIFT, link[option] & RISE
        premiums = np.rint(values.row(step)[rise:][: lanes[table]] * 100).astype(int).tolist()
        return [1 + int(process.label[option]), round(graph.risk[step] * 1000), *premiums]

    return {
        "gaps": np.diff(tables, prepend=0).tolist(),
        "figures": [[figures(t, option) for option in range(first[t], first[t + 1])] for t in tables.tolist()],
    }


def _numbering(numbering: Numbering) -> dict[str, Any]:
    """What the page needs to work out a position's table and lane."""
    rules, buses = numbering.rules, dict.fromkeys(stage.bus for stage in numbering.stages)
    return {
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
                for digit in numbering.digits(bus)
            ]
            for bus in buses
        },
        "tokens": [bus for bus in buses if numbering.counts_tokens(bus)],
        "stages": {
            "|".join([",".join(map(str, stage.aside)), str(stage.shotguns), stage.item or "", stage.bus or ""]): {
                "".join(map(str, feet)): numbering.first[stage] + block.offset
                for feet, block in numbering.blocks(stage).items()
            }
            for stage in numbering.stages
        },
    }
