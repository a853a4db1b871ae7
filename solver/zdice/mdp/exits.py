"""The moves that leave a stage, sorted by whether play may go on after them.

Most leave the player with more to lose and fewer lives, and so end the turn. The score alone tells which.
"""

from typing import NamedTuple

import numpy as np

from zdice.mdp.arrays import Array
from zdice.mdp.compiled import compiled, u
from zdice.mdp.layout import Layout


class Exits(NamedTuple):
    """In tier t, block b leaves by `moves[t, first[b]:last[b]]`. Those from `dead[t, b]` on end the turn."""

    first: Array
    last: Array
    dead: Array
    moves: Array


def exits_of(layout: Layout, horizons: Array, base: int) -> Exits:
    """For the lanes from `base` up. `horizons` has, for every block, a score from which its decisions all stop."""
    dead, moves = np.empty((len(layout.after), len(layout.total)), np.uint32), np.empty(layout.after.shape, np.uint32)
    exits = Exits(layout.leaving, layout.fans.first[1:], dead, moves)
    _sort(layout.after, horizons[layout.target] - base, exits)
    return exits


@compiled
def _sort(after: Array, horizon: Array, exits: Exits) -> None:
    first, last, dead, moves = exits
    for tier in range(u(len(after))):
        for block in range(u(len(first))):
            front, back = u(first[block]), u(last[block])
            for move in range(front, back):  # write it at both ends, and keep one
                moves[tier, front] = moves[tier, back - u(1)] = move
                live = u(after[tier, move] < horizon[move])
                front, back = front + live, back + live - u(1)
            dead[tier, block] = front
