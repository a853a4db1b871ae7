"""A graph in which the score never falls, and the only choice is whether to go on, as a *ladder* of scores.

Every *rung* of the ladder has the same steps and edges. No edge leads down, and none leads round in a circle on one
rung, unless straight back to where it began. So one pass over the steps solves a rung, once those above are solved.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from zdice.mdp.arrays import Array, starts
from zdice.mdp.graph import Graph, joined_options


class Ladder(NamedTuple):
    """Steps are numbered anew, each after those that it leads to. Decisions with the same option are one *choice*.

    The *rows* of a rung are its steps, then its choices, and then the choices of each higher rung that it can reach.
    """

    start: int
    first: Array  # step s has the edges first[s] to first[s + 1]
    target: Array  # by edge: a row
    chance: Array
    choice: Array  # by step: the row of the choice whether to take it, or 0 if there is none
    again: Array  # by step: its chance to lead straight back to that choice, for which no edge is listed
    choices: int  # on each rung
    rungs: int  # that the rows cover


@lru_cache(maxsize=2)
def ladder_of(graph: Graph) -> Ladder | None:
    """None if the graph is large, or is no ladder."""
    if not graph.is_small or (option := _only_options(graph)) is None:
        return None
    source, node, rise, chance, thrown = _edges(graph)
    gain = graph.floor[node].astype(int) + rise - graph.floor[source]

    stages = [stage for stage in graph.in_order() if stage.has_steps]
    order = np.concatenate([[graph.step_count], *(stage.low + graph.steps(stage).order for stage in stages)])
    number = np.argsort(order)
    source, step = number[source], number[np.where(thrown, option[node], node)]
    if (gain < 0).any() or gain[~thrown].any() or (step > source)[gain == 0].any():
        return None

    offered, choice = np.unique(number[option]), np.zeros(len(order), np.uint32)
    choice[offered] = len(order) + np.arange(len(offered))
    target = np.where(thrown, choice[step] + gain * len(offered), step)
    returns = (step == source) & (gain == 0)
    again = np.bincount(source[returns], chance[returns], len(order))
    listed = np.flatnonzero(~returns)[np.argsort(source[~returns], kind="stable")]
    first = starts(np.bincount(source[listed], minlength=len(order)))
    edges = first.astype(np.uint32), target[listed].astype(np.uint32), chance[listed]
    return Ladder(int(number[graph.start]), *edges, choice, again, len(offered), int(gain.max()) + 1)


def _only_options(graph: Graph) -> Array | None:
    """The step of each decision, unless one has several, or pays for it. With none, it gets one that surely busts."""
    options = joined_options(map(graph.options, graph.stages))
    counts = np.diff(options.first)
    if counts.max() > 1 or (graph.floor[options.step].astype(int) + options.rise != graph.floor[counts > 0]).any():
        return None
    option = np.full(len(counts), graph.step_count)
    option[counts > 0] = options.step
    return option


def _edges(graph: Graph) -> list[Array]:
    """Each edge's source, target, rise and chance, and whether it is a throw's."""
    parts = []
    for steps in (graph.steps(stage) for stage in graph.stages if stage.has_steps):
        for edges in (steps.inner, steps.outer):
            own = np.repeat(np.arange(len(steps.total)), np.diff(edges.first))
            chance = edges.weight / steps.total[own]
            parts.append((steps.low + own, edges.target, edges.rise, chance, steps.throws[own]))
    return [np.concatenate(column) for column in zip(*parts, strict=True)]
