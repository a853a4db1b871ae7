"""Solving a turn for expected brains, and cutting the result down to what is worth keeping."""

from typing import Any

from zdice.mdp import FOREVER
from zdice.mdp.aims import Score
from zdice.mdp.iterate import Solved, iterate
from zdice.mdp.policy import in_node_order
from zdice.mdp.rows import narrowed
from zdice.progress import expect
from zdice.rules.ruleset import RuleSet
from zdice.storage.cache import Contents
from zdice.turn.builder import graph_of
from zdice.turn.in_bulk import InMemory
from zdice.turn.numbering import Stage, numbering_of

MOST_KEPT = 12_000_000  # values; a solution with more keeps only the first lanes of each row
KEPT_LANES = 16
STATES_A_SECOND = 600_000  # roughly, on two cores


def solve_for_brains(rules: RuleSet, root: Stage | None = None) -> tuple[Solved, int]:
    """Every stage, or only those that can follow one. With the solution comes the number of their edges."""
    expect(f"Solving {rules.name}", 0 if root else numbering_of(rules).count / STATES_A_SECOND)
    graph = graph_of(rules)
    aim = Score(graph)
    return iterate(graph, aim, graph.roots(root)), sum(aim.edges_by_stage.values())


def compute(rules: RuleSet, root: Stage | None) -> Contents:
    (solved, edges), numbering = solve_for_brains(rules, root), numbering_of(rules)
    rows = solved.rows
    values = int(rows.width.sum())
    facts: dict[str, Any] = {
        "stages": [(*stage, size) for stage, size in numbering.sizes.items()],
        "horizons": graph_of(rules).horizons(solved.policy),
        "widest": int(rows.width.max()),
        "widest_tried": solved.widest,
        "kept_lanes": KEPT_LANES if values > MOST_KEPT else None,
        "size": {"tables": numbering.count, "edges": edges, "values": values},
    }
    # Laid out afresh, so that the file is the same whenever it is made.
    policy = solved.policy
    del solved
    rows = narrowed(rows, facts["kept_lanes"] or FOREVER)
    return facts, InMemory.of(in_node_order(policy), rows).named
