"""A turn in which the brains never fall, and the only choice is whether to roll, as a *ladder* of brain counts.

Every *rung* of the ladder has the same states and edges. No edge leads down, and none leads round in a circle on one
rung, unless straight back to where it began. So one pass over the states solves a rung, once those above are solved.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from zdice.numeric.arrays import Array, starts
from zdice.rules.ruleset import RuleSet
from zdice.turn.edges import edges_from
from zdice.turn.model import turn_of
from zdice.turn.states import NOWHERE


class Ladder(NamedTuple):
    """Rolls are numbered anew, each after those that it leads to. Decisions that offer the same roll are one *choice*.

    The *rows* of a rung are its rolls, then its choices, and then the choices of each higher rung that it can reach.
    """

    start: int
    first: Array  # roll r has the edges first[r] to first[r + 1]
    target: Array  # by edge: a row
    chance: Array
    choice: Array  # by roll: the row of the choice whether to make it, or 0 if there is none
    again: Array  # by roll: its chance to lead straight back to that choice, for which no edge is listed
    choices: int  # on each rung
    rungs: int  # that the rows cover


def is_a_ladder(rules: RuleSet) -> bool:
    return not rules.bus and not rules.rescues


@lru_cache(maxsize=2)
def ladder_of(rules: RuleSet) -> Ladder:
    turn, count = turn_of(rules), 1  # roll 0 surely busts: it is what a decision with no option offers
    rolls, offers, parts = {}, {}, []
    for stage in turn.last_first(turn.stages):
        states, ((_, _, leads_to),) = turn.states(stage), turn.options(stage)
        # Without a brain, a throw stays in its stage only as three feet, and then the cup can only grow.
        order = np.lexsort([-states.cup, -turn.dice_in_hand.sum(axis=1)[states.hand]])
        rolls[stage], count = count + np.argsort(order), count + len(order)
        offers[stage] = np.where(leads_to == NOWHERE, 0, rolls[stage][leads_to])
        edges, totals = edges_from(turn, stage, order)
        thrown, roll = states.is_full[states.hand[order]][edges.source], np.empty(len(edges.source), int)
        roll[~thrown] = rolls[stage][edges.state[~thrown]]
        for then in turn.throws_to(stage):
            these = thrown & (edges.stage == turn.stage_number[then])
            roll[these] = offers[then][edges.state[these]]
        parts.append((rolls[stage][order[edges.source]], roll, edges.gain, edges.ways / totals[edges.source], thrown))
    source, roll, gain, chance, thrown = map(np.concatenate, zip(*parts, strict=True))

    offered, choice = np.unique(np.concatenate(list(offers.values()))), np.zeros(count, np.uint32)
    choice[offered] = count + np.arange(len(offered))
    target, returns = np.where(thrown, choice[roll] + gain * len(offered), roll), (roll == source) & (gain == 0)
    again = np.bincount(source[returns], chance[returns], count)
    first = starts(np.bincount(source[~returns], minlength=count)).astype(np.uint32)
    stage, state = turn.start
    listed = first, target[~returns].astype(np.uint32), chance[~returns]
    return Ladder(int(rolls[stage][state]), *listed, choice, again, len(offered), int(gain.max(initial=0)) + 1)
