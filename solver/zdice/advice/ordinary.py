"""How often an ordinary player meets each position.

Whoever asks has not been playing optimally: on Horde, optimal play is on the bus long before it has four brains, and
so would give no weight to the positions that people ask about. The ordinary player rolls on, but stops half the time
when one more shotgun would end the turn. If the bus is still there, they have ignored it; if not, they have taken it
at every other chance.
"""

from dataclasses import replace

import numpy as np

from zdice.game.spelling import read_strategy
from zdice.numeric.arrays import Array
from zdice.rules.position import Bus, Position
from zdice.strategies.ordinary import BY_BUS, ON_FOOT
from zdice.strategies.visits import kept_visits
from zdice.turn import stage_of, turn_of

COUNTED = (16, 48)  # visits are counted up to the first of these brain counts that is enough


def ordinary_visits(found: list[Position]) -> Array:
    """Visits a turn, or zeros past the brains counted. Positions that play alike share their visits equally."""
    most = max(int(np.max(positions.brains)) for positions in found)
    if most >= COUNTED[-1]:
        return np.zeros(sum(np.size(positions.brain_tokens) for positions in found))
    if found[0].bus is Bus.AVAILABLE:  # the same set less its bus plays alike until that is caught, and is far smaller
        smaller = replace(found[0].rules, bus=())
        found = [positions._replace(rules=smaller, bus=None) for positions in found]
    rules, below, shares = found[0].rules, next(n for n in COUNTED if n > most), []
    turn, kept = (
        turn_of(rules),
        kept_visits(read_strategy(rules, BY_BUS if rules.bus else ON_FOOT), below, stage_of(found[0])),
    )
    for positions in found:
        cells = turn.locate_each(positions).astype(int) * below + positions.brains
        visits = kept[str(turn.stage_number[stage_of(positions)])].ravel()
        shares.append(visits[cells] / np.bincount(cells)[cells])
    return np.concatenate(shares)
