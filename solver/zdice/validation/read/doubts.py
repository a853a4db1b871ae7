"""Signs that a roll log was misread: turns and rolls that are unlike any that an engine would play."""

from collections.abc import Sequence
from itertools import combinations, pairwise

from zdice.rules.ruleset import HAND
from zdice.validation.read.entries import Layout, Said

FEW = 20  # turns, or different rolls; more than this would hardly share a pattern by chance
ODD = 0.1  # if more of a log's rolls than this are short, its lines may not be rolls at all
REPEATED = 0.4  # of rolls that are just like the one before; by chance, the share is about 0.01

NO_ENDS = 'cannot tell where its turns end; number the rolls of each turn, as in "Roll 2", or give --column turn=NAME'

Turns = Sequence[Sequence[Said]]  # the rolls of each


def about_dice(turns: Turns, layout: Layout) -> str:
    """If the logger seems to repeat or sort its dice: that doubt, and what would settle it. Otherwise nothing."""
    rolls = [roll.dice for turn in turns for roll in turn if roll.dice and roll.is_whole]
    if len(different := set(rolls)) <= FEW:
        return ""
    if not layout.numbered and sum(one == other for one, other in pairwise(rolls)) > REPEATED * len(rolls):
        return "many rolls seem to be logged twice; log each once, with its number in the turn"
    if _in_one_order([dice.kinds for dice in different]) and _in_one_order([dice.faces for dice in different]):
        return "its colours and its faces each seem to be sorted, and so do not pair up; log both in the dice's order"
    return ""


def _in_one_order(lists: Sequence[Sequence[object]]) -> bool:
    """Whether no two items ever come in both orders, as if every list had been sorted by the same key."""
    pairs = {pair for items in lists for pair in combinations(items, 2)}
    return not any(first != second and (second, first) in pairs for first, second in pairs)


def about_turns(turns: Turns, layout: Layout) -> str:
    """Likewise, if the log seems to have been cut into rolls or turns at the wrong places."""
    # A faulty engine's later rolls may well be short, so where the turns are certain only first rolls count.
    counted = 1 if layout.turn_column or layout.numbered else None
    short = [roll.is_short for turn in turns for roll in turn[:counted]]
    if sum(short) > (max(len(short) - 1, HAND) if layout.turn_column else ODD * len(short)):
        return "many rolls have fewer than three dice, and may be misread; give each die one colour and one face"
    if layout.numbered or any(turn[-1].closes for turn in turns):
        return ""
    all_in_one = not layout.turn_column and len(turns) == 1 and len(turns[0]) > 1
    one_each = len(turns) > FEW and all(len(turn) == 1 for turn in turns)
    return NO_ENDS if all_in_one or one_each else ""
