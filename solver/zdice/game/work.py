"""How much work it is to solve many turns. It is judged by size, so that no answer depends on the machine's speed."""

from zdice.rules.ruleset import RuleSet
from zdice.turn.numbering import numbering_of

# Measured on the built-in rule sets, with two cores, for a turn solved to win and its chance of each score.
SECONDS_A_TURN, SECONDS_A_STATE = 0.002, 4e-7
CHEAP = 5.0  # seconds: as long as a question may take over a game


def seconds_for(rules: RuleSet, turns: int) -> float:
    return turns and turns * (SECONDS_A_TURN + SECONDS_A_STATE * numbering_of(rules).count)


def is_cheap(rules: RuleSet, turns: int) -> bool:
    return seconds_for(rules, turns) <= CHEAP
