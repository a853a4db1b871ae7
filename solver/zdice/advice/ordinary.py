"""How often an ordinary player meets each position.

Whoever asks has not been playing optimally: on Horde, optimal play is on the bus long before it has four brains, and
so would give no weight to the positions that people ask about. The ordinary player rolls on, but stops half the time
when one more shotgun would end the turn. If the bus is still there, they have ignored it; if not, they have taken it
at every other chance.
"""

from dataclasses import replace

import numpy as np

from zdice.game.spelling import read_strategy
from zdice.rules.position import Bus
from zdice.strategies.ordinary import BY_BUS, ON_FOOT
from zdice.strategies.visits import visits_to
from zdice.turn.numbering import numbering_of
from zdice.turn.states import Array, Catalogue, States

COUNTED = (16, 48)  # visits are counted up to the first of these brain counts that is enough


def ordinary_visits(found: list[States]) -> Array:
    """Visits a turn, or zeros past the brains counted. Positions that play alike share their visits equally."""
    if found[0].stage.bus is Bus.AVAILABLE:
        found = _without_the_bus(found)
    rules = found[0].catalogue.numbering.rules
    most = max(int((states.total("brains") + states.tokens).max()) for states in found)
    located = np.hstack([np.array(states.locate(), np.int64) for states in found])
    if most >= COUNTED[-1]:
        return np.zeros(located.shape[1])
    _, which, alike = np.unique(located[0] * COUNTED[-1] + located[1], return_inverse=True, return_counts=True)
    strategy = read_strategy(rules, BY_BUS if rules.bus else ON_FOOT)
    return visits_to(strategy, next(n for n in COUNTED if n > most), *located) / alike[which]


def _without_the_bus(found: list[States]) -> list[States]:
    """The same positions in the same set less its bus, which plays alike until the bus is caught and is far smaller."""
    full = found[0].catalogue
    small = Catalogue(numbering_of(replace(full.numbering.rules, bus=())))
    numbers = [  # a lot that the smaller set lacks is in no position here
        np.array([to.number.get(lot, 0) for lot in possible.lots], np.int32)
        for possible, to in zip(full.kinds, small.kinds, strict=True)
    ]
    return [
        States(small, states.stage._replace(bus=None), list(map(np.take, numbers, states.lots)), states.tokens)
        for states in found
    ]
