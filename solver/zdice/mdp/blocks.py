"""How edges are kept: not one by one, but as a few moves for each block of nodes.

A *block* is a run of nodes numbered like a car's odometer: each *digit* runs through the first symbols of an alphabet.
A *move* takes every node of a block to a node of another, by putting each digit through a *map* of its own. So an
edge's target, its rise and its weight are each a sum with one term for each digit, and the sums are quickly made.

Each digit also stands for a store. A symbol uses up some of the store's capacity, and what is left is *free*. A move
may ask for so much to be free, in one store or in all together, and may take its weight from what is free in one.

The blocks of a stage have the same alphabets, and the first has every symbol that the others have.
"""

from typing import NamedTuple

import numpy as np

from zdice.mdp.arrays import Array
from zdice.mdp.compiled import compiled, u

ANY_AMOUNT = 1 << 14  # more than can be free


class Alphabets(NamedTuple):
    """By alphabet and symbol: what the symbol adds to each of its node's figures."""

    used: Array
    floor: Array
    secure: Array  # the part of the floor that no move forfeits
    lanes: Array  # how many play can be in; FOREVER or more if they have no end
    era: Array  # play never goes back to an earlier one
    depth: Array  # within an era play goes deeper, but for a few options. Among equals, it goes to later symbols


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
    total: Array  # of a throw's weights, those of a bust included; 0 for a draw
    stage: Array


class Moves(NamedTuple):
    """In the order of their sources."""

    source: Array  # a block
    target: Array  # another
    maps: Array  # by move and digit
    weight: Array  # for an option, its label
    weighed_by: Array  # the digit whose free amount is added to the weight, or -1
    least: Array  # free in all
    most: Array
    forfeits: Array  # whether a throw first takes the floor down to its secure part
    gain: Array  # what it then adds to the score
    toll: Array  # and what it last takes from the floor, if there is as much

    def only(self, which: Array | slice) -> "Moves":
        return Moves(*(column[which] for column in self))

    def starts(self, span: range) -> Array:
        """Where the moves of each of these blocks begin, and where those of the last end."""
        return np.searchsorted(self.source, np.arange(span.start, span.stop + 1, dtype=self.source.dtype))


def figures(blocks: Blocks, span: range, by_symbol: Array) -> Array:
    """For each node of these blocks, the sum of its symbols' figures."""
    found = np.empty(blocks.first[span.stop] - blocks.first[span.start], np.int32)
    _add_up(blocks.sizes[span.start : span.stop], blocks.alphabet[span.start : span.stop], by_symbol, found)
    return found


@compiled
def _add_up(sizes: Array, alphabet: Array, by_symbol: Array, found: Array) -> None:
    at = 0
    for block in range(len(sizes)):
        found[at], done = 0, 1
        for digit in range(sizes.shape[1] - 1, -1, -1):  # each goes in front of those done, which are copied
            for symbol in range(sizes[block, digit] - 1, -1, -1):
                to, term = u(at + symbol * done), by_symbol[alphabet[block, digit], symbol]
                for node in range(u(done if symbol or term else 0)):
                    found[to + node] = found[u(at) + node] + term
            done *= sizes[block, digit]
        at += done
