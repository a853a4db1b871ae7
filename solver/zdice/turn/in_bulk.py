"""The solver's arrays by name, and reading many positions from them at once."""

from typing import TYPE_CHECKING, Any

import numpy as np

from zdice.mdp import FOREVER, STOP
from zdice.mdp.arrays import Array
from zdice.rules.position import Action
from zdice.turn.numbering import BUS, ROLL
from zdice.turn.states import States

if TYPE_CHECKING:
    from zdice.mdp.graph import Graph
    from zdice.mdp.policy import Policy
    from zdice.mdp.rows import Rows
    from zdice.turn.solved import Arrays


class InMemory:
    """Arrays at hand, as `turn.solved.Arrays`."""

    def __init__(self, named: dict[str, Array]) -> None:
        self.named = named

    @classmethod
    def of(cls, policy: "Policy", rows: "Rows | None" = None, coins: int = 0) -> "InMemory":
        decisions = {"first": policy.first[coins], "length": policy.length[coins]}
        return cls(decisions | policy.runs._asdict() | (rows._asdict() if rows else {}))

    def item(self, name: str, index: int) -> Any:
        return self.named[name].item(index)

    def take(self, name: str, indices: Array) -> Array:
        return self.named[name].take(indices)

    def whole(self, name: str) -> Array:
        return self.named[name]


def policy_in(arrays: "Arrays") -> "Policy":
    from zdice.mdp.policy import Policy, Runs  # they load Numba, which bare counts can do without

    first, length = arrays.whole("first")[None], arrays.whole("length")[None]
    return Policy(first, length, Runs(*map(arrays.whole, Runs._fields)), np.ones(1))


def labels_at(arrays: "Arrays", decisions: Array, lanes: Array) -> Array:
    """The label of the option taken at each of these decisions and lanes, or STOP."""
    first, length = arrays.take("first", decisions), arrays.take("length", decisions)
    labels = np.full(len(lanes), STOP)
    for nth in reversed(range(length.max(initial=0))):
        rows = np.flatnonzero(length > nth)
        rows = rows[lanes[rows] < arrays.take("end", first[rows] + nth)]
        labels[rows] = arrays.take("label", first[rows] + nth)
    return labels


def rough_premiums(arrays: "Arrays", graph: "Graph", steps: Array, lanes: Array) -> Array:
    """Premiums for brains: as stored where they beat stopping, and elsewhere as if one more throw ended the turn."""
    (risk, gain), width = graph.hazards, arrays.take("width", steps)
    premiums: Array = np.minimum(gain[steps] - risk[steps] * (graph.floor[steps] + lanes), 0)
    rows = np.flatnonzero((lanes < arrays.take("live", steps)) & (width > 0))
    past = np.maximum(lanes[rows] - width[rows] + 1, 0)  # a row that is cut short falls by about the risk in each lane
    stored = arrays.take("premium", arrays.take("start", steps[rows]) + lanes[rows] - past)
    premiums[rows] = np.maximum(stored - past * risk[steps[rows]], 0)
    return premiums


def best_of_each(arrays: "Arrays", hopeless: int, found: list[States]) -> Array:
    states, lanes = np.hstack([np.array(some.locate(), np.int64) for some in found])
    labels = labels_at(arrays, states, np.minimum(lanes, FOREVER - 1))
    if hopeless:
        going_on = np.concatenate([_first_labels(some, hopeless) for some in found])
        labels = np.where(labels == STOP, going_on, labels)
    places = np.zeros(STOP + 1, int)
    places[[STOP, ROLL, BUS]] = [list(Action).index(action) for action in (Action.STOP, Action.ROLL, Action.BUS)]
    return places.take(labels)


def _first_labels(states: States, below: int) -> Array:
    """The first way to go on from each position with fewer brains than a limit, or STOP."""
    labels = np.full(len(states.tokens), STOP)
    for action, label in ((Action.BUS, BUS), (Action.ROLL, ROLL)):
        labels[states.prepare(action)[0]] = label
    return np.where(states.total("brains") + states.tokens < below, labels, STOP)
