"""States on the bus that play alike for anyone who, when Run Over, gives up a token before a die.

Such a player keeps a token for as long as the ride lasts, so which dice show brains matters only to a rescue. Each
state with a token then has a *twin*, in which all other brain dice count as discarded. The twins are far fewer.
"""

from functools import reduce

import numpy as np

from zdice.mdp.course import Twins
from zdice.rules.position import Bus, Lot
from zdice.turn.numbering import Numbering, Pile, blur


def twins_of(numbering: Numbering) -> Twins:
    """Only states with no feet are given one, as each roll on the bus begins from those."""
    rules = numbering.rules
    twins = Twins(np.arange(numbering.count, dtype=np.uint32), np.zeros(numbering.count, np.uint8))
    symbols, rises = [], []  # by kind of die, and then by pile
    for die, digit in zip(rules.dice, numbering.digits(Bus.RIDING), strict=True):
        blurred = [blur(rules, die, Bus.GONE, pile) for pile in digit.piles]
        symbols.append(np.array([digit.read[pile][0] for pile in blurred]))
        rises.append(np.subtract([*map(_brains, digit.piles)], [*map(_brains, blurred)]))
    for stage in (stage for stage in numbering.stages if stage.bus is Bus.RIDING):
        offset, (*sizes, tokens), strides = numbering.blocks(stage)[(0,) * len(rules.dice)]
        first = numbering.first[stage] + offset + tokens - 1  # the token is the last digit
        places = [symbol[:size] * stride for symbol, size, stride in zip(symbols, sizes, strides, strict=False)]
        twin = first + reduce(np.add.outer, places).ravel()
        states = slice(first, first + tokens * len(twin), tokens)
        twins.step[states] = twin
        twins.rise[states] = reduce(
            np.add.outer, [rise[:size] for rise, size in zip(rises, sizes, strict=True)]
        ).ravel()
    return twins


def _brains(pile: Pile) -> int:
    return Lot(0, 0, *pile).brains
