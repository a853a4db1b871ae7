"""The premiums of many rolls at once, those that lose to stopping too. `look_ahead` does the same for one."""

import numpy as np

from zdice.numeric.arrays import Array
from zdice.turn.edges import edges_from
from zdice.turn.solved import SolvedTurn
from zdice.turn.stages import Stage
from zdice.turn.states import NOWHERE
from zdice.turn.throws import BANKED


def premiums_of(solved: SolvedTurn, stage: Stage, states: Array, brains: Array) -> Array:
    """Of these states' rolls, each with its number of brains."""
    turn, counts = solved.turn, int(brains.max(initial=0)) + 1
    cells, which = np.unique(states.astype(int) * counts + brains, return_inverse=True)
    states, brains = np.divmod(cells, counts)
    edges, ways = edges_from(turn, stage, states)
    before, is_draw = brains[edges.source], ~turn.states(stage).is_full[turn.states(stage).hand[states]][edges.source]
    after = before + edges.gain
    onward = np.zeros(len(after))
    if is_draw.any():
        onward[is_draw] = premiums_of(solved, stage, edges.state[is_draw], after[is_draw])
    for number in set(np.unique(edges.stage[~is_draw]).tolist()) - {BANKED}:
        to = ~is_draw & (edges.stage == number)
        onward[to] = _deciding(solved, turn.stages[number], edges.state[to], after[to])
    survived = edges.ways * (payoffs_of(solved, after) - payoffs_of(solved, before) + onward)
    busts = ways - np.bincount(edges.source, edges.ways, len(states))
    totals = np.bincount(edges.source, survived, len(states)) + busts * (solved.bust - payoffs_of(solved, brains))
    premiums: Array = (totals / ways)[which]
    return premiums


def payoffs_of(solved: SolvedTurn, brains: Array) -> Array:
    counts, which = np.unique(brains, return_inverse=True)
    return np.array([solved.payoff(count) for count in counts.tolist()], float)[which]


def _deciding(solved: SolvedTurn, stage: Stage, states: Array, brains: Array) -> Array:
    """The premiums of decisions: that of the best option, or 0 for stopping."""
    best, held = np.zeros(len(states)), range(brains.min(), brains.max() + 1)
    for _, then, leads_to in solved.turn.options(stage):
        rolls = leads_to[states]
        rolling = solved.matrix("rolling", then, held)[rolls, brains - held.start]
        best = np.maximum(best, np.where(rolls == NOWHERE, 0, rolling))
    return best
