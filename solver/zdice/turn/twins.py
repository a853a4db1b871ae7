"""States on the bus that play alike for anyone who, when Run Over, gives up brains in a fixed order.

A token, or a brain die that cannot be rescued, is held for as long as the ride lasts or until a refill. So the brains
after it in that order are never given up, and unless they can be rescued it makes no difference that they are dice.
A state's *twin* counts those as discarded. The twins are far fewer than the states.
"""

from functools import cache

import numpy as np

from zdice.mdp.arrays import Array
from zdice.mdp.course import Twins
from zdice.rules.moves import Loss
from zdice.rules.position import Bus, Lot
from zdice.turn.numbering import Numbering, Pile, blur


def twins_of(numbering: Numbering, losses: list[Loss]) -> Twins:
    """`losses` is that order. Only states with no feet are given a twin, as each roll on the bus begins from those."""
    twins = Twins(np.arange(numbering.count, dtype=np.uint32), np.zeros(numbering.count, np.uint8))
    within, no_feet = cache(lambda sizes: _within(numbering, losses, sizes)), (0,) * len(numbering.rules.dice)
    for stage in (stage for stage in numbering.stages if stage.bus is Bus.RIDING):
        block = numbering.blocks(stage)[no_feet]
        first, (twin, rise) = numbering.first[stage] + block.offset, within(block.sizes)
        twins.step[first:][: len(twin)], twins.rise[first:][: len(twin)] = first + twin, rise
    return twins


def _within(numbering: Numbering, losses: list[Loss], sizes: tuple[int, ...]) -> tuple[Array, Array]:
    """For each state of a block: its twin's place in the block, and how many brains that forgets."""
    rules, symbols = numbering.rules, np.indices(sizes).reshape(len(sizes), -1)
    passed, rise = np.zeros(symbols.shape[1], bool), np.zeros(symbols.shape[1], int)
    for kind in dict.fromkeys(loss.kind for loss in losses):
        if kind is None:
            passed |= symbols[-1] > 0  # the last digit says whether there is a token
            continue
        digit, own = numbering.digits(Bus.RIDING)[kind], symbols[kind].copy()
        blurred = [blur(rules, rules.dice[kind], Bus.GONE, pile) for pile in digit.piles]
        symbols[kind] = np.where(passed, np.take([digit.read[pile][0] for pile in blurred], own), own)
        rise += passed * np.subtract([*map(_brains, digit.piles)], [*map(_brains, blurred)])[own]
        passed |= np.take([pile[0] > left[0] for pile, left in zip(digit.piles, blurred, strict=True)], own)
    return np.asarray(np.ravel_multi_index(tuple(symbols), sizes)), rise


def _brains(pile: Pile) -> int:
    return Lot(0, 0, *pile).brains
