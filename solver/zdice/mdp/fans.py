"""The edges of a stage as the hot loops read them: unlisted, in tables that stay in the processor's cache.

An edge is packed in one integer, which is the sum of two *terms*: one for the leading digits of its site, and one for
the trailing digits. So the tables are far smaller than a list of the edges, and as quick to read. A node's edges are
its *fan*.
"""

from typing import NamedTuple

import numpy as np

from zdice.mdp.arrays import Array
from zdice.mdp.blocks import Alphabets, Blocks, Maps, Moves
from zdice.mdp.compiled import compiled, inlined, u
from zdice.mdp.grid import Grid

# A packed edge holds its target, weight and rise. One barred term makes the whole sum negative.
TARGET_BIT, WEIGHT_BIT = 24, 8
BARRED = -(1 << 59)


class Fans(NamedTuple):
    """The edge that move m gives a node at site s is `terms[lead[s] + m] + terms[trail[s] + m]`."""

    first: Array  # block b has the moves first[b] to first[b + 1]
    lead: Array
    trail: Array
    terms: Array


class Edges(NamedTuple):
    """The edges of some nodes, listed. The nth of those nodes has the edges `first[n]` to `first[n + 1]`."""

    first: Array
    target: Array
    rise: Array
    weight: Array


@inlined
def unpacked(edge: int) -> tuple[int, int, int]:
    """Its target, rise and weight."""
    return u(edge) >> u(TARGET_BIT), edge & 0xFF, edge >> WEIGHT_BIT & 0xFFFF


def fans_of(blocks: Blocks, span: range, alphabets: Alphabets, maps: Maps, moves: Moves, grid: Grid) -> Fans:
    """From the moves of these blocks alone, whatever they ask to be free in all the stores together."""
    sizes, strides, count = blocks.sizes[span.start], blocks.strides[span.start], len(moves.source)
    digits = int(np.argmin(strides + len(grid.reading) // strides)) + 1  # so many lead, to make the tables smallest
    trailing = int(strides[digits - 1])
    leading = len(grid.reading) // trailing
    terms, used = np.empty((leading + trailing, count), np.int64), alphabets.used[blocks.alphabet[span.start]]
    terms[0], terms[leading] = (blocks.first[moves.target] << TARGET_BIT) + (moves.weight << WEIGHT_BIT), 0
    parts = sizes, blocks.strides, blocks.capacity, used, moves.source, moves.target, moves.maps, moves.weighed_by
    for table, begin, end in ((terms[:leading], 0, digits), (terms[leading:], digits, len(sizes))):
        _add_digits(table, begin, end, parts, maps, np.empty(count, np.int64))
    lead, trail = np.divmod(grid.reading, trailing)
    first = moves.starts(span).astype(np.uint32)
    return Fans(first, lead * np.uint32(count), (trail + leading) * np.uint32(count), terms.ravel())


def listed(fans: Fans, grid: Grid, moves: Moves, capacity: Array) -> Edges:
    """The edges that stand, one by one. `capacity` is that of each block's stores together."""
    room = int(np.bincount(grid.block) @ np.diff(fans.first)) + 1
    edges = Edges(np.zeros(len(grid.block) + 1, np.uint32), *(np.empty(room, kind) for kind in ("u4", "u1", "u2")))
    _list(fans, grid.block, grid.site, grid.used, capacity, moves.least, moves.most, edges)
    count = edges.first[-1]
    return Edges(edges.first, edges.target[:count], edges.rise[:count], edges.weight[:count])


@compiled
def _add_digits(table: Array, begin: int, end: int, parts: tuple[Array, ...], maps: Maps, term: Array) -> None:
    """Make a row for each reading of these digits, from the first row. Each digit goes in front of those done.

    `term` is scratch, for one symbol's term in each move.
    """
    (sizes, strides, capacity, used, sources, targets, maps_of, weighed_by), (new_symbols, rises, needs) = parts, maps
    done, count = u(1), u(len(sources))
    for digit in range(end - 1, begin - 1, -1):
        for symbol in range(sizes[digit] - 1, -1, -1):
            for move in range(count):
                through, free = u(maps_of[move, digit]), capacity[u(sources[move]), digit] - used[digit, symbol]
                new, weight = new_symbols[through, symbol], free if digit == weighed_by[move] else 0
                packed = (new * strides[u(targets[move]), digit] << TARGET_BIT) + (weight << WEIGHT_BIT)
                term[move] = BARRED if new < 0 or free < needs[through] else packed + rises[through, symbol]
            for row in range(done):
                for move in range(count):
                    table[u(symbol) * done + row, move] = table[row, move] + term[move]
        done *= u(sizes[digit])


@compiled
def _list(
    fans: Fans, blocks: Array, sites: Array, used: Array, capacity: Array, least: Array, most: Array, edges: Edges
) -> None:
    (first_move, leads, trails, terms), (first, target, rise, weight), edge = fans, edges, u(0)
    for node in range(u(len(blocks))):
        block, site = u(blocks[node]), sites[node]
        lead, trail, free = u(leads[site]), u(trails[site]), capacity[block] - used[site]
        for move in range(u(first_move[block]), u(first_move[block + u(1)])):
            if least[move] <= free <= most[move]:  # write the edge, and step past it if it stands
                packed = terms[lead + move] + terms[trail + move]
                target[edge], rise[edge], weight[edge] = unpacked(packed)
                edge += u(packed >= 0)
        first[node + u(1)] = edge
