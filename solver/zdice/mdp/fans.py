"""The edges of a stage as the hot loops read them: unlisted, in tables that stay in the processor's cache.

An edge is packed in one integer, which is the sum of two *terms*. Many nodes share each row of terms, so the tables are
far smaller than a list of the edges, and as quick to read. A node's edges are its *fan*.
"""

from typing import NamedTuple

from zdice.mdp.arrays import Array
from zdice.mdp.compiled import inlined, u

# A packed edge holds its target, rise and weight. One barred term makes the whole sum negative.
TARGET_BIT, RISE_BIT = 24, 16
BARRED = -(1 << 59)


class Fans(NamedTuple):
    """With `lead, trail, move, count = places[n]`, node n has `count` edges: `terms[lead + m] + terms[trail + m]`."""

    places: Array
    terms: Array
    weights: Array  # `weights[move + m]` is the weight of a throw's edge, none of which is barred


@inlined
def fan(places: Array, node: int) -> tuple[int, int, int, int]:
    return u(places[node, 0]), u(places[node, 1]), u(places[node, 2]), u(places[node, 3])


@inlined
def unpacked(edge: int) -> tuple[int, int, int]:
    """Its target, rise and weight."""
    return u(edge) >> u(TARGET_BIT), edge >> RISE_BIT & 0xFF, edge & 0xFFFF


def in_table(fans: Fans, low: int, stride: int) -> Array:
    """Terms that add up to where a throw's edge leads, in a table with `stride` lanes for each node from `low`."""
    each_half = low * stride // 2  # the stride is even
    terms: Array = (fans.terms >> TARGET_BIT) * stride + (fans.terms >> RISE_BIT & 0xFF) - each_half
    return terms
