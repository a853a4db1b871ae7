"""What is at stake where a strategy goes: the positions that it meets, and roughly what each option is worth there."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from zdice.mdp.arrays import Array
from zdice.mdp.flow import ByLane
from zdice.mdp.rows import Rows
from zdice.mdp.threads import in_parallel
from zdice.rules.ruleset import RuleSet
from zdice.turn.brains import solve
from zdice.turn.builder import graph_of
from zdice.turn.in_bulk import InMemory, rough_premiums
from zdice.turn.numbering import BUS, ROLL, Stage


class Stakes(NamedTuple):
    """Positions of one stage."""

    stage: Stage
    states: Array
    lanes: Array
    brains: Array
    visits: Array
    premiums: Array  # by label: of the roll and of the bus, the other standing in for one that is illegal; or else 0


def stakes_of(rules: RuleSet, visits: ByLane, rare: float) -> Iterator[Stakes]:
    """For the positions that are met more often than `rare` times a turn."""
    graph, arrays = graph_of(rules), solve(rules).arrays
    rows = InMemory({name: arrays.whole(name) for name in Rows._fields})
    _ = graph.hazards  # before the threads want them

    def stakes_in(stage: Stage) -> Stakes | None:
        nodes = graph.stage_for[stage]
        bounds = visits.start[nodes.low : nodes.high + 1]
        met = bounds[0] + np.flatnonzero(visits.amount[bounds[0] : bounds[-1]] > rare)
        if not len(met):
            return None
        own, options = np.searchsorted(bounds, met, "right") - 1, graph.options(nodes)
        lanes, premiums = met - bounds[own], np.zeros((2, len(met)))
        going = np.flatnonzero(options.first[own + 1] > options.first[own])
        for label, option in ((ROLL, options.first[own[going]]), (BUS, options.first[own[going] + 1] - 1)):
            premiums[label, going] = rough_premiums(
                rows, graph, options.step[option], lanes[going] + options.rise[option]
            )
        states = nodes.low + own
        return Stakes(stage, states, lanes, graph.floor[states] + lanes, visits.amount[met], premiums)

    return filter(None, in_parallel(stakes_in, graph.numbering.stages, not graph.is_small))
