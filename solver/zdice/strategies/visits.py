"""How often a strategy meets each position. This file must stay light."""

from typing import TYPE_CHECKING

from zdice.rules.ruleset import digest
from zdice.storage.cache import Cached, Contents
from zdice.strategies.base import Strategy
from zdice.turn.numbering import Stage, numbering_of

if TYPE_CHECKING:
    from zdice.mdp.arrays import Array
    from zdice.mdp.flow import ByLane

MARGIN = 8  # a position can be reached from one with more brains, by a rescue or by Run Over


def visits_of(strategy: Strategy, below: int, stages: list[Stage] | None = None) -> "ByLane":
    """The mean visits a turn to each state, in the lanes with brains `below` a limit: in every stage, or in some."""
    from zdice.mdp.flow import follow
    from zdice.turn.builder import graph_of

    graph = graph_of(strategy.rules)
    needed = stages and [stage for stage in graph.numbering.stages if any(map(stage.can_reach, stages))]
    _, policy = strategy.policies(below + MARGIN, None, needed)
    return follow(graph, policy, below + MARGIN, watched=graph.lanes_below(below, stages)).visits


def visits_to(strategy: Strategy, below: int, states: "Array", lanes: "Array") -> "Array":
    """How often a turn, on average, a strategy meets each of these positions, which all hold brains `below` a limit.

    The strategy must ignore the scores. The visits are kept in the cache under its name.
    """
    numbering = numbering_of(strategy.rules)
    in_view = {numbering.stage_at(int(state)).in_view for state in (states.min(), states.max())}
    if len(in_view) == 1:  # as for bare counts; then the stages that follow can be left out
        stages = [stage for stage in numbering.stages if stage.in_view in in_view]
    else:
        stages = numbering.stages

    def compute() -> Contents:
        start, amount = visits_of(strategy, below, stages)
        return {}, {"start": start.astype("u4"), "amount": amount}

    cached = Cached(f"visits-{strategy.rules.fingerprint}-{digest((strategy.name, below, stages))}", compute)
    return cached.take("amount", cached.take("start", states) + lanes)
