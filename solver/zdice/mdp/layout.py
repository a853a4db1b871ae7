"""One stage, as the hot loops read it."""

from typing import NamedTuple

import numpy as np

from zdice.mdp.arrays import Array
from zdice.mdp.blocks import Blocks, Moves
from zdice.mdp.compiled import compiled, u
from zdice.mdp.fans import Fans, unpacked
from zdice.mdp.grid import Grid


class Layout(NamedTuple):
    """Nodes, blocks and moves count from the stage's first; but an edge's target is a node's own number.

    A block's moves come in three groups: those that stay but forfeit, and so may lead to a shallower site;
    the others that stay, as all of a draw's do; and those that leave.
    """

    low: int  # the first node
    first_block: int
    grid: Grid
    fans: Fans
    total: Array  # by block: a throw's edge has the probability of its weight over this; 0 for a draw
    busts: Array  # by block: the weight with which a throw busts
    deeper: Array  # by block: the first move of the second group
    leaving: Array  # by block: the first move of the third
    weight: Array  # by move. A throw's edges are never barred, and have their move's weight
    gain: Array  # by move: no less than the score gained
    least: Array  # by move: a draw whose weights come to less is never reached
    target: Array  # by move: a block's own number
    after: Array  # by tier and move: the score that a throw from lane 0 leaves
    most_rise: int  # no edge that stays has more


class Hazards(NamedTuple):
    """By step."""

    total: Array  # an edge's probability is exactly its weight over this
    risk: Array  # the chance to bust at the next throw, in floating point; exactly 0 where it cannot
    gain: Array  # no less than the mean gain from that throw
    edges: int  # of all the steps together


def in_layout_order(blocks: Blocks, moves: Moves) -> Moves:
    return moves.only(np.argsort(_places(blocks, moves), kind="stable"))


def _places(blocks: Blocks, moves: Moves) -> Array:
    """Three times each move's block, plus its group: 0, 1 or 2, as in `Layout`."""
    stays = blocks.stage[moves.source] == blocks.stage[moves.target]
    places: Array = 3 * moves.source + np.where(stays, moves.forfeits == 0, 2)
    return places


def lay_out(blocks: Blocks, span: range, moves: Moves, grid: Grid, fans: Fans) -> Layout:
    places = _places(blocks, moves)
    deeper, leaving = (np.searchsorted(places, 3 * np.array(span) + n).astype(np.uint32) for n in (1, 2))
    held = np.where(moves.forfeits, grid.secure[:, None], grid.floor[:, None])
    return Layout(
        low=int(blocks.first[span.start]),
        first_block=span.start,
        grid=grid,
        fans=fans,
        total=blocks.total[span].astype(float),
        busts=blocks.total[span] - np.bincount(moves.source - span.start, moves.weight, len(span)),
        deeper=deeper,
        leaving=leaving,
        weight=moves.weight.astype(float),
        gain=moves.gain,
        least=moves.least,
        target=moves.target,
        after=np.maximum(held + (moves.gain - moves.toll), 0),
        most_rise=int(moves.gain[places % 3 < 2].max(initial=0)),
    )


def hazards_of(layout: Layout) -> Hazards:
    blocks, total, counts = layout.grid.block, np.maximum(layout.total, 1), np.diff(layout.fans.first)
    source, nodes = np.repeat(np.arange(len(total)), counts), np.bincount(blocks)
    gained = np.bincount(source, layout.weight * layout.gain, len(total))
    totals, risk, gain = (
        np.repeat(figure, nodes) for figure in (layout.total.astype(int), layout.busts / total, gained / total)
    )
    drawn = _average_draws(layout.low, blocks, layout.grid.site, layout.fans, layout.least, totals, risk, gain)
    return Hazards(totals, risk, gain, drawn + int(nodes @ (counts * (layout.total > 0))))


@compiled
def _average_draws(
    low: int, blocks: Array, sites: Array, fans: Fans, least: Array, totals: Array, risks: Array, gains: Array
) -> int:
    """Give each draw its total, and the mean risk and gain of the steps that it leads to. Count the draws' edges."""
    (first, leads, trails, terms), edges = fans, 0
    for place in range(len(risks) - 1, -1, -1):  # a draw leads to a higher node
        step = u(place)
        if not totals[step]:
            block, lead, trail = u(blocks[step]), u(leads[sites[step]]), u(trails[sites[step]])
            total, risk, gain, standing = 0, 0.0, 0.0, 0
            for move in range(u(first[block]), u(first[block + u(1)])):
                edge = terms[lead + move] + terms[trail + move]
                if edge >= 0:
                    target, _, weight = unpacked(edge)
                    total, standing = total + weight, standing + 1
                    risk += weight * risks[target - u(low)]
                    gain += weight * gains[target - u(low)]
            if total and total >= least[first[block]]:
                totals[step], risks[step], gains[step], edges = total, risk / total, gain / total, edges + standing
            else:  # too little is free, and such a draw is never reached
                totals[step], risks[step], gains[step] = 1, 0.0, 0.0
    return edges
