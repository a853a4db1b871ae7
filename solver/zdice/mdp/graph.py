"""A stopping problem in arrays.

Play alternates between *decisions* and *steps*. At a decision the player stops, or takes one of its options, each of
which is a step. A step is a matter of chance: a *draw* leads to another step, and a *throw* leads to a decision or,
with whatever weight its edges leave over, to a bust.

Every state is a node and a *lane*, a whole number that never falls; the score at stake is the node's `floor` plus the
lane. The edges are the same in every lane. A *link* packs an edge's target and the rise in lane.
"""

from typing import Any, NamedTuple

from numpy.typing import NDArray

Array = NDArray[Any]

SHIFT = 7  # link = target << SHIFT | rise
RISE = (1 << SHIFT) - 1


class Steps(NamedTuple):
    first: Array  # step s has edges first[s] to first[s + 1]
    link: Array
    weight: Array  # an edge's probability is exactly weight / total
    total: Array
    throws: Array  # true for a throw, false for a draw
    floor: Array


class Decisions(NamedTuple):
    first: Array  # decision d has options first[d] to first[d + 1], most preferred first
    link: Array
    floor: Array


class Graph(NamedTuple):
    steps: Steps
    decisions: Decisions
    start: int  # the step that play begins with, in lane 0
    order: Array  # within each stage's span: its steps, each after those it leads to, as far as cycles allow
    generations: list[list[tuple[int, int]]]  # the stages' spans of steps; one leads only to earlier generations
    is_option: Array  # whether a step is the start or some decision's option
    risk: Array  # a step's chance to bust at the next throw, in floating point; exactly 0 where it cannot
    gain: Array  # no less than its mean gain from that throw

    @property
    def spans(self) -> list[tuple[int, int]]:
        """Every stage, each after those that it leads to."""
        return [span for generation in self.generations for span in generation]
