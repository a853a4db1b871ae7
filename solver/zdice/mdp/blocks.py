"""How edges are kept: not one by one, but as a few moves for each block of nodes. Only `graph` reads this.

A *block* is a run of nodes numbered like a car's odometer: each *digit* runs through the first symbols of an alphabet.
A *move* takes every node of a block to a node of another, by putting each digit through a *map* of its own. So an
edge's target, its rise and its weight are each a sum with one term for each digit, and can be listed very quickly.

Each digit also stands for a store. A symbol uses up some of the store's capacity, and what is left is *free*. A move
may ask for so much to be free, in one store or in all together, and may take its weight from what is free in one.
"""

from typing import NamedTuple

import numpy as np

from zdice.mdp.arrays import Array
from zdice.mdp.compiled import compiled, inlined, u

ANY_AMOUNT = 1 << 14  # more than can be free


class Alphabets(NamedTuple):
    """By alphabet and symbol: what the symbol adds to each of its node's figures."""

    used: Array
    floor: Array
    depth: Array


class Maps(NamedTuple):
    symbol: Array  # by map and symbol: the new symbol, or -1 where the move cannot be made
    rise: Array  # likewise
    needs: Array  # by map: how much must be free in its store


class Blocks(NamedTuple):
    first: Array  # block b has the nodes first[b] to first[b + 1]
    sizes: Array  # by block and digit, as are the next two
    alphabet: Array
    capacity: Array
    depth: Array  # added to its nodes' depths
    total: Array  # of a throw's weights, those of a bust included; 0 for a draw
    stage: Array


class Moves(NamedTuple):
    first: Array  # block b has the moves first[b] to first[b + 1]
    target: Array  # a block
    maps: Array  # by move and digit
    weight: Array  # for an option, its label
    weighed_by: Array  # the digit whose free amount is added to the weight, or -1
    least: Array  # free in all
    most: Array
    gain: Array  # no less than the score gained


class Edges(NamedTuple):
    """The edges of some nodes, listed. The nth of those nodes has the edges `first[n]` to `first[n + 1]`."""

    first: Array
    target: Array
    rise: Array
    weight: Array


# While it is added up, an edge is one integer: target, rise, weight. One barred term makes the whole sum negative.
_TARGET_BIT, _RISE_BIT = 24, 16
_BARRED = -(1 << 59)


def figures(blocks: Blocks, span: range, by_symbol: Array, by_block: Array) -> Array:
    """For each node of these blocks: its block's own figure, plus those of its symbols."""
    found = np.empty(blocks.first[span.stop] - blocks.first[span.start], np.int16)
    _add_up(blocks, span.start, span.stop, by_symbol, by_block.astype(np.int16), found)
    return found


def list_edges(blocks: Blocks, span: range, alphabets: Alphabets, maps: Maps, moves: Moves) -> Edges:
    """The edges that these moves give the nodes of these blocks."""
    bounds = slice(span.start, span.stop + 1)
    nodes, counts = np.diff(blocks.first[bounds]), np.diff(moves.first[bounds])
    room = int(nodes @ counts) + 1
    edges = Edges(np.zeros(nodes.sum() + 1, np.uint32), *(np.empty(room, kind) for kind in ("u4", "u1", "u2")))
    free = figures(blocks, span, -alphabets.used, blocks.capacity[span.start : span.stop].sum(axis=1))
    sums, terms = np.empty(int((nodes * counts).max()), np.int64), np.empty(alphabets.used.shape[1], np.int64)
    _list(blocks, span.start, span.stop, alphabets.used, maps, moves, free, (sums, terms), edges)
    count = edges.first[-1]
    return Edges(edges.first, edges.target[:count], edges.rise[:count], edges.weight[:count])


@inlined
def _add_digit(sums: Array, at: int, done: int, terms: Array, symbols: int) -> int:
    """Put one more digit in front of those `done`: copy their sums once for each symbol, adding its term."""
    for symbol in range(symbols - 1, -1, -1):
        to, term = u(at + symbol * done), terms[u(symbol)]
        if symbol or term:
            for node in range(u(done)):
                sums[to + node] = sums[u(at) + node] + term
    return done * symbols


@compiled
def _add_up(blocks: Blocks, begin: int, end: int, by_symbol: Array, by_block: Array, found: Array) -> None:
    for block in range(begin, end):
        at, done = blocks.first[block] - blocks.first[begin], 1
        found[at] = by_block[block - begin]
        for digit in range(blocks.sizes.shape[1] - 1, -1, -1):
            done = _add_digit(found, at, done, by_symbol[blocks.alphabet[block, digit]], blocks.sizes[block, digit])


@compiled
def _list(
    blocks: Blocks,
    begin: int,
    end: int,
    used: Array,
    maps: Maps,
    moves: Moves,
    free: Array,
    scratch: tuple[Array, Array],
    edges: Edges,
) -> None:
    sums, terms = scratch  # the edges of one block, by move and node; and one digit's term for each symbol
    node = edge = u(0)
    for block in range(begin, end):
        nodes = blocks.first[block + 1] - blocks.first[block]
        for move in range(moves.first[block], moves.first[block + 1]):
            at, target, done, stride = (move - moves.first[block]) * nodes, moves.target[move], 1, 1
            sums[at] = (blocks.first[target] << _TARGET_BIT) + moves.weight[move]
            for digit in range(blocks.sizes.shape[1] - 1, -1, -1):
                through = moves.maps[move, digit]
                for symbol in range(u(blocks.sizes[block, digit])):
                    left = blocks.capacity[block, digit] - used[blocks.alphabet[block, digit], symbol]
                    new, rise = maps.symbol[through, symbol], maps.rise[through, symbol]
                    term = (new * stride << _TARGET_BIT) + (rise << _RISE_BIT)
                    term += left if digit == moves.weighed_by[move] else 0
                    terms[symbol] = _BARRED if new < 0 or left < maps.needs[through] else term
                done = _add_digit(sums, at, done, terms, blocks.sizes[block, digit])
                stride *= blocks.sizes[target, digit]
            least, most = moves.least[move], moves.most[move]
            if least > 0 or most < ANY_AMOUNT:
                for own in range(u(nodes)):
                    sums[u(at) + own] |= 0 if least <= free[node + own] <= most else _BARRED

        columns = moves.first[block + 1] - moves.first[block]
        for own in range(u(nodes)):
            for column in range(u(columns)):  # write every edge, and step past those that stand
                packed = sums[column * u(nodes) + own]
                edges.target[edge] = packed >> _TARGET_BIT
                edges.rise[edge], edges.weight[edge] = packed >> _RISE_BIT, packed
                edge += u(packed >= 0)
            node += u(1)
            edges.first[node] = edge
