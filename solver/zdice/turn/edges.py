"""The draws and throws of some states, spelt out from the tables for whoever needs a plain list of them."""

from typing import NamedTuple

import numpy as np

from zdice.numeric.arrays import Array, ranges
from zdice.turn.model import Turn
from zdice.turn.stages import Stage
from zdice.turn.throws import BANKED


class Edges(NamedTuple):
    """A draw leads to a roll, and a throw to a decision. Whatever ways a roll's edges leave over are a bust."""

    source: Array  # a place among the states asked about; these are in order
    stage: Array  # that it leads to, by number, or BANKED
    state: Array
    gain: Array  # brains
    ways: Array


def edges_from(turn: Turn, stage: Stage, which: Array) -> tuple[Edges, Array]:
    """The edges of these states' rolls; and for each state, the ways in all."""
    states, throws = turn.states(stage), turn.throws(stage)
    hand, pile = states.hand[which], states.pile[which]

    short = np.flatnonzero(~states.is_full[hand])
    ways, after = states.draws(which[short])
    drawing, kind = np.nonzero(ways)
    own, no_gain = np.full(len(kind), turn.stage_number[stage]), np.zeros(len(kind), int)
    drawn = short[drawing], own, after[drawing, kind], no_gain, ways[drawing, kind]

    counts = np.diff(throws.first)[hand]
    source, results = np.repeat(np.arange(len(which)), counts), throws.results[ranges(throws.first[hand], counts)]
    landed, after = (results["landing"], pile[source]), np.zeros(len(source), int)
    for number in set(np.unique(results["stage"]).tolist()) - {BANKED}:
        to = results["stage"] == number
        after[to] = turn.states(turn.stages[number]).number[results["feet"][to], throws.next_pile[landed][to]]
    thrown = source, results["stage"], after, throws.gain[landed], results["ways"]

    order = np.argsort(np.append(drawn[0], source), kind="stable")
    edges = Edges(*(np.concatenate(both, dtype=int)[order] for both in zip(drawn, thrown, strict=True)))
    return edges, np.where(states.is_full[hand], throws.sides[hand], states.cup[which])


def count_edges(turn: Turn, stage: Stage) -> int:
    if stage.run_over:
        return 0
    states = turn.states(stage)
    draws = np.count_nonzero(states.in_cup(np.flatnonzero(~states.is_full[states.hand])))
    return int(draws + np.diff(turn.throws(stage).first)[states.hand].sum())


def risks(turn: Turn, stage: Stage) -> Array:
    """By state: the chance that its roll busts."""
    return _before_the_draws(turn, stage, turn.throws(stage).risk[turn.states(stage).hand])


def gains(turn: Turn, stage: Stage) -> Array:
    """By state: the brains that its roll gains on average, a bust counting as none."""
    states, throws = turn.states(stage), turn.throws(stage)
    chances = np.zeros((len(states.number), len(throws.gain)), np.float64)
    np.add.at(chances, (throws.results["hand"], throws.results["landing"]), throws.results["chance"])
    return _before_the_draws(turn, stage, (chances @ throws.gain)[states.hand, states.pile])


def _before_the_draws(turn: Turn, stage: Stage, figures: Array) -> Array:
    """Give each short hand the mean of the full ones that it can become."""
    states = turn.states(stage)
    for these in turn.short_hands(stage):
        ways, after = states.draws(these)
        figures[these] = (ways * figures[after]).sum(axis=1) / np.maximum(states.cup[these], 1)
    return figures
