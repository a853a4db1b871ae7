"""The solver of one turn. The rest of zdice uses only the names here.

To read it, begin with `textbook`, which is the whole method done slowly; then `model`, `bellman` and `iterate`.
docs/architecture.md has a map.
"""

from zdice.turn.brains import Solution, solve, solve_from, would_take_long
from zdice.turn.choosing import EQUAL
from zdice.turn.edges import count_edges, edges_from, gains, risks
from zdice.turn.exact import check_fraction, exact_value, exact_worth, has_fractions, proved_flow
from zdice.turn.flow import Policy, follow
from zdice.turn.goal import Goal, out_of_reach, solve_for_need
from zdice.turn.ladder import is_a_ladder
from zdice.turn.marks import Marks
from zdice.turn.model import Turn, turn_of
from zdice.turn.options import BUS, ROLL, STOP
from zdice.turn.proof import proof_of, prove
from zdice.turn.rational import ExactFlow
from zdice.turn.rolls import payoffs_of, premiums_of
from zdice.turn.solved import SHOWN, SolvedTurn
from zdice.turn.stages import Stage, stage_of
from zdice.turn.states import NOWHERE
from zdice.turn.throws import BANKED

# fmt: off
__all__ = [  # noqa: RUF022
    # The states and the moves
    "Turn", "turn_of", "Stage", "stage_of", "STOP", "ROLL", "BUS", "NOWHERE", "BANKED",
    "edges_from", "count_edges", "risks", "gains",
    # Best play, for the most brains or for any other payoff
    "SolvedTurn", "EQUAL", "SHOWN", "Solution", "solve", "solve_from", "would_take_long",
    "Goal", "solve_for_need", "out_of_reach", "Marks", "is_a_ladder", "premiums_of", "payoffs_of",
    # Any play
    "Policy", "follow", "ExactFlow",
    # Proofs and fractions
    "prove", "proof_of", "has_fractions", "exact_value", "exact_worth", "proved_flow", "check_fraction",
]
