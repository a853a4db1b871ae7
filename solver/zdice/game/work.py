"""How much work it is to solve many turns. It is judged by size, so that no answer depends on the machine's speed."""

from zdice.rules.ruleset import RuleSet
from zdice.turn import turn_of

# Roughly, with two cores, for a turn solved to win and its chance of each score. Horde takes a few times longer.
SECONDS_A_TURN, SECONDS_A_STATE = 0.002, 6e-7
# The seconds that a question may spend. A game is solved once and for all, but each final round is new.
ON_A_GAME, ON_A_FINAL_ROUND = 9.0, 3.0


def seconds_for(rules: RuleSet, turns: int) -> float:
    return turns * (SECONDS_A_TURN + SECONDS_A_STATE * turn_of(rules).size)
