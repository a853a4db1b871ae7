"""From premiums to the best action: the one place where that is picked."""

from zdice.numeric.arrays import Array
from zdice.numeric.compiled import compiled, unsigned
from zdice.turn.bellman import Deciding
from zdice.turn.states import NOWHERE

EQUAL = 1e-12  # worths this close in floating point are taken to be the same


@compiled
def pick(
    choices: Array,
    choice: int,
    deciding: Deciding,
    rolling: Array,
    rows: Array,
    leads_to: Array,
    payoff: Array,
    hopeless: int,
) -> None:
    """Choose an option wherever it is as good as the best, and better than stopping.

    Worths below 1 are compared by their ratio, so that a slim chance still counts. With fewer brains than `hopeless`,
    stopping has no chance at all, so the player goes on even if that has none either.
    """
    for row in rows:
        state, option = row["state"], leads_to[row["state"]]
        if option != NOWHERE:
            end = min(row["high"], rolling.shape[1], max(deciding.ends[state], hopeless))
            for brains in range(unsigned(row["low"]), unsigned(end)):
                best = deciding.premiums[state, brains]
                rounding = EQUAL * min(payoff[brains] + best, 1.0)
                if rolling[option, brains] >= best - rounding and (best > rounding or brains < hopeless):
                    choices[state, brains] = choice
