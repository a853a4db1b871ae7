"""The nodes of a stage as a grid, with a column for each block and a row for each *site*.

A site is one reading of the digits. A draw stays at its site, so the solver takes a site at a time, and what passes
between its draws and throws never leaves the processor's cache. Sites with the same floor, and the same secure part of
it, form a *tier*: any move does the same to the score throughout a tier. Sites also fall into *eras*, which play passes
through in one direction.
"""

from typing import NamedTuple

import numpy as np

from zdice.mdp.arrays import Array
from zdice.mdp.blocks import Alphabets, Blocks, figures
from zdice.mdp.compiled import compiled, u


class Grid(NamedTuple):
    """Nodes and blocks count from the stage's first, and sites from the deepest of the latest era."""

    order: Array  # the nodes by site, and at each site from the last block to the first
    block: Array  # by node, as is the next
    site: Array
    nodes: Array  # by site: how many it has
    reading: Array  # by site: its node in the first block
    used: Array  # by site: in all the stores together
    tier: Array  # by site
    floor: Array  # by tier, as is the next
    secure: Array
    eras: Array  # the places in `order` at which one era gives way to the one before


def grid_of(blocks: Blocks, span: range, alphabets: Alphabets) -> Grid:
    used, floor, secure, _, era, depth = (figures(blocks, span[:1], by_symbol) for by_symbol in alphabets)
    reading = np.lexsort((depth, era))[::-1].astype(np.uint32)
    place_values = np.zeros_like(alphabets.used)
    place_values[blocks.alphabet[span.start]] = np.outer(blocks.strides[span.start], range(place_values.shape[1]))
    site = np.argsort(reading).astype(np.uint32).take(figures(blocks, span, place_values))
    block = np.repeat(np.arange(len(span), dtype=np.uint16), np.diff(blocks.first[span.start : span.stop + 1]))
    order = np.empty_like(site)
    _sort_by_site(site, (nodes := np.bincount(site)).cumsum(), order)
    _, example, tier = np.unique(floor << 8 | secure, return_index=True, return_inverse=True)
    eras = nodes.cumsum()[np.flatnonzero(np.diff(era[reading]))]
    by_site = nodes, reading, used[reading], tier.astype("u2")[reading]
    return Grid(order, block, site, *by_site, floor[example], secure[example], eras)


@compiled
def _sort_by_site(site: Array, ends: Array, order: Array) -> None:
    """A sort by counting, which is several times as quick as NumPy's. Each site's nodes are filled in from its end."""
    for node in range(u(len(site))):
        ends[site[node]] -= 1
        order[u(ends[site[node]])] = node
