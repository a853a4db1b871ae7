"""A rule or a chart as a policy: its facts and its wishes for all the states of a stage at once."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from zdice.mdp import STOP
from zdice.mdp.arrays import Array, starts
from zdice.mdp.graph import Options
from zdice.mdp.graph import Stage as Nodes
from zdice.mdp.policy import Choices, Policy, PolicySoFar, wished_choices
from zdice.mdp.threads import in_parallel
from zdice.rules.moves import all_losses
from zdice.rules.position import Bus, Lot
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing
from zdice.strategies.facts import BLIND_TO_DICE, View
from zdice.turn.builder import TurnGraph, graph_of
from zdice.turn.numbering import BUS, ROLL, Stage, numbering_of
from zdice.turn.states import Catalogue

if TYPE_CHECKING:
    from zdice.strategies.clauses import Clauses


class _Losing(NamedTuple):
    """For a stage of decisions when Run Over."""

    left: Nodes  # the stage that giving up a brain leads to
    ranks: Array  # by label: the lower, the sooner that brain is given up


def policy_of(
    strategy: "Clauses", brains: int, rolls: int, standing: Standing | None, stages: Sequence[Stage] | None
) -> Policy:
    """After so many rolls. The last of so many brain counts stands for all further ones."""
    graph = graph_of(strategy.rules)

    ranks = np.array([*map(strategy.losses.index, all_losses(graph.rules)), 0])

    def wishes_in(stage: Stage) -> list[Array]:
        """For each way that the coins can fall: the label wished for, by state (or one row for all) and brains."""
        lots = () if strategy.used <= BLIND_TO_DICE else stage_lots(graph, stage)
        view = View(graph.rules, lots, np.arange(brains), *stage.in_view, lambda: _risks(graph, stage), rolls, standing)
        stop_label, roll_label, bus_label = np.array([STOP, ROLL, BUS], np.uint8)
        return [
            np.atleast_2d(np.where(stop, stop_label, np.where(ride, bus_label, roll_label)))
            for stop, ride in strategy.wishes_at(view)
        ]

    def choices_in(stage: Stage) -> list[tuple[Nodes, Choices, int]]:
        wishes = wishes_in(stage)
        found = _chosen(graph, graph.stage_for[stage], wishes)
        if stage.bus is Bus.GONE and (run_over := graph.run_over_stage_for.get(stage._replace(bus=Bus.RIDING))):
            found += _chosen(graph, run_over, wishes, _Losing(graph.stage_for[stage], ranks))
        return found

    gathered = PolicySoFar(len(graph.floor), [float(chance) for chance in strategy.coins])
    for found in in_parallel(choices_in, stages or graph.numbering.stages, not graph.is_small):
        for nodes, choices, coins in found:
            gathered.add(nodes, choices, coins)
    return gathered.policy


def _chosen(
    graph: TurnGraph, nodes: Nodes, wishes: list[Array], losing: _Losing | None = None
) -> list[tuple[Nodes, Choices, int]]:
    """The choices of a stage, for each fall of the coins that ever goes on.

    When Run Over, `wishes` are for the stage that is left.
    """
    going = {coins: wished for coins, wished in enumerate(wishes) if (wished != STOP).any()}
    if not going:
        return []
    options, floor = graph.options(nodes), graph.floor[nodes.nodes]
    if losing:
        options, left = _after_loss(options, graph.losses(nodes), losing)
        going = {coins: wished[left] if len(wished) > 1 else wished for coins, wished in going.items()}
    return [(nodes, wished_choices(options, floor, wished), coins) for coins, wished in going.items()]


def _after_loss(options: Options, losses: Options, losing: _Losing) -> tuple[Options, Array]:
    """For each decision: only the roll, if any, that follows the brain given up; and the state that is left."""
    keys = losing.ranks[losses.label] << 32 | np.arange(len(losses.label))
    taken = np.minimum.reduceat(keys, losses.first[:-1].astype(int)) & 0xFFFFFFFF
    kept = options.label == np.repeat(losses.label[taken], np.diff(options.first))
    first = starts(kept)[options.first].astype(np.uint32)
    return Options(first, *(column[kept] for column in options[1:])), losses.step[taken] - losing.left.low


def _risks(graph: TurnGraph, stage: Stage) -> Array:
    """The chance to bust on each state's first way of going on, or 1 if it has none."""
    options = graph.options(graph.stage_for[stage])
    risks, going = np.ones(len(options.first) - 1), np.flatnonzero(np.diff(options.first))
    risks[going] = graph.hazards[0][options.step[options.first[going]]]
    return risks[:, None]


def stage_lots(graph: TurnGraph, stage: Stage) -> list[Lot]:
    """The stage's lots, with a column of all its states in each field that a fact looks at."""
    return (_kept_lots if graph.is_small else _lots)(graph.rules, stage)


def _lots(rules: RuleSet, stage: Stage) -> list[Lot]:
    states = _catalogue(rules).states(stage)
    fields = zip(*map(states.each, ("cup", "feet", "singles", "doubles")), strict=True)
    return [Lot(*(column[:, None] for column in lot)) for lot in fields]


_kept_lots = lru_cache(maxsize=256)(_lots)  # a match asks for hundreds of policies
_catalogue = lru_cache(maxsize=2)(lambda rules: Catalogue(numbering_of(rules)))
