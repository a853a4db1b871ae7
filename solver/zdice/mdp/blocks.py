"""How edges are kept: not one by one, but as a few moves for each block of nodes.

A *block* is a run of nodes numbered like a car's odometer: each *digit* runs through the first symbols of an alphabet.
A *move* takes every node of a block to a node of another, by putting each digit through a *map* of its own. So an
edge's target, its rise and its weight are each a sum with one term for each digit, and the sums are quickly made.

Each digit also stands for a store. A symbol uses up some of the store's capacity, and what is left is *free*. A move
may ask for so much to be free, in one store or in all together, and may take its weight from what is free in one.
"""

from typing import NamedTuple

import numpy as np

from zdice.mdp.arrays import Array
from zdice.mdp.compiled import compiled, inlined, signed, u
from zdice.mdp.fans import BARRED, RISE_BIT, TARGET_BIT, Fans, fan, unpacked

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
    sizes: Array  # by block and digit, as are the next three
    strides: Array
    alphabet: Array
    capacity: Array
    depth: Array  # added to the depths of its nodes' steps
    decision_depth: Array  # and to those of their decisions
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


def figures(blocks: Blocks, span: range, by_symbol: Array, by_block: Array) -> Array:
    """For each node of these blocks: its block's own figure, plus those of its symbols."""
    found = np.empty(blocks.first[span.stop] - blocks.first[span.start], np.int32)
    _add_up(blocks, span.start, span.stop, by_symbol, by_block.astype(np.int32), found)
    return found


def fans_of(blocks: Blocks, span: range, alphabets: Alphabets, maps: Maps, moves: Moves) -> Fans:
    """The edges that these moves give the nodes of these blocks, whatever they ask to be free in all the stores.

    One of an edge's terms stands for its node's leading digits, and the other for the trailing ones.
    """
    sizes, first = blocks.sizes[span.start : span.stop], moves.first[span.start : span.stop + 1]
    counts, half = np.diff(first), sizes.shape[1] // 2
    room = counts @ (sizes[:, :half].prod(axis=1) + sizes[:, half:].prod(axis=1))
    places = np.empty((blocks.first[span.stop] - blocks.first[span.start], 4), np.uint32)
    fans = Fans(places, np.empty(room, np.int64), moves.weight[first[0] : first[-1]].astype(float))
    _fan_out(blocks, span.start, span.stop, alphabets.used, maps, moves, np.empty(counts.max(), np.int64), fans)
    return fans


def list_edges(blocks: Blocks, span: range, alphabets: Alphabets, maps: Maps, moves: Moves) -> Edges:
    """The edges that these moves give the nodes of these blocks, one by one."""
    fans, bounds = fans_of(blocks, span, alphabets, maps, moves), slice(span.start, span.stop + 1)
    room = int(np.diff(blocks.first[bounds]) @ np.diff(moves.first[bounds])) + 1
    edges = Edges(np.zeros(len(fans.places) + 1, np.uint32), *(np.empty(room, kind) for kind in ("u4", "u1", "u2")))
    free = figures(blocks, span, -alphabets.used, blocks.capacity[span.start : span.stop].sum(axis=1))
    own = slice(moves.first[span.start], None)
    _list(fans, moves.least[own], moves.most[own], free, edges)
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
def _fan_out(
    blocks: Blocks, begin: int, end: int, used: Array, maps: Maps, moves: Moves, term: Array, fans: Fans
) -> None:
    """`term` is scratch, for one symbol's term in each move."""
    (places, terms, _), digits = fans, blocks.sizes.shape[1]
    (new_symbols, rises, needs), strides = maps, blocks.strides
    targets, maps_of, weighed_by = moves.target, moves.maps, moves.weighed_by

    def term_of(move: int, digit: int, symbol: int, left: int) -> int:
        """What one symbol of one digit adds to a move's edge, if so much is `left` free in its store."""
        through = u(maps_of[move, digit])
        new, rise = new_symbols[through, symbol], rises[through, symbol]
        packed = (new * strides[u(targets[move]), digit] << TARGET_BIT) + (rise << RISE_BIT)
        packed += left if signed(digit) == weighed_by[move] else 0
        return BARRED if new < 0 or left < needs[through] else packed

    node = at = 0
    for block in range(begin, end):
        first, count = moves.first[block], moves.first[block + 1] - moves.first[block]
        trail, lead, rows = at, at, 1  # the table of the trailing digits is made first, a digit at a time
        for move in range(count):
            terms[at + move] = 0
        for digit in range(digits - 1, -1, -1):
            if digit == digits // 2 - 1:
                lead, rows = at + rows * count, 1
                at = lead
                for move in range(count):
                    terms[at + move] = (blocks.first[moves.target[first + move]] << TARGET_BIT) + moves.weight[
                        first + move
                    ]
            for symbol in range(blocks.sizes[block, digit] - 1, -1, -1):
                left = blocks.capacity[block, digit] - used[blocks.alphabet[block, digit], symbol]
                for move in range(u(count)):
                    term[move] = term_of(u(first) + move, u(digit), u(symbol), left)
                for row in range(rows):
                    old, new = u(at + row * count), u(at + (symbol * rows + row) * count)
                    for move in range(u(count)):
                        terms[new + move] = terms[old + move] + term[move]
            rows *= blocks.sizes[block, digit]
        at += rows * count
        for leading in range(rows):
            for trailing in range((blocks.first[block + 1] - blocks.first[block]) // rows):
                places[u(node), 0], places[u(node), 1] = lead + leading * count, trail + trailing * count
                places[u(node), 2], places[u(node), 3] = first - moves.first[begin], count
                node += 1


@compiled
def _list(fans: Fans, least: Array, most: Array, free: Array, edges: Edges) -> None:
    (first, target, rise, weight), terms, edge = edges, fans.terms, u(0)
    for node in range(u(len(free))):
        (lead, trail, move, count), left = fan(fans.places, node), free[node]
        for m in range(count):
            if least[move + m] <= left <= most[move + m]:  # write the edge, and step past it if it stands
                packed = terms[lead + m] + terms[trail + m]
                target[edge], rise[edge], weight[edge] = unpacked(packed)
                edge += u(packed >= 0)
        first[node + u(1)] = edge
