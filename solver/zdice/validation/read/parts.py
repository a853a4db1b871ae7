"""What each line of a roll log says, and whole rolls from lines that have a part of one, or several."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from zdice.rules.ruleset import HAND
from zdice.simulator.records import NO_SCORE, NONE
from zdice.validation.evidence import NO_DICE, Dice
from zdice.validation.read.reading import HEAD, at_line


class Said(NamedTuple):
    """All that a line says, but for its labels."""

    dice: Dice | None = None
    roll: int = NONE  # its number in the turn
    action: int = NONE
    score: int = NO_SCORE
    total: int = NO_SCORE


Place = tuple[int, str, str, str]  # the count of games, and the round, player and turn as the log calls them
Placed = Iterator[tuple[int, Place, Said]]  # each after the number of its line


def unpaired(dice: Dice) -> str:
    colours = f"{len(dice.kinds)} colours" if dice.kinds else "no colours"
    return f"it has {len(dice.faces)} faces, but {colours} in words that are known (see --word)"


def paired(lines: Placed) -> Placed:
    """With a colour for every face, and at most one roll at a time. A roll's number or hand may come before it."""
    hand: tuple[int, ...] = ()
    number = NONE
    for line, place, said in lines:
        dice, number = said.dice or NO_DICE, number if said.roll == NONE else said.roll
        if dice.kinds and not dice.faces:
            hand, dice = (hand + dice.kinds)[-HAND:], replace(dice, kinds=())
        elif not (dice.kinds or hand) and len(dice.faces) < HAND:  # a remark, such as "no brains!"
            dice = replace(dice, faces=())
        elif dice.faces:
            kinds, hand = (dice.kinds, ()) if dice.kinds else (hand[: len(dice.faces)], hand[len(dice.faces) :])
            if len(kinds) != len(dice.faces) or (len(kinds) > HAND and len(kinds) % HAND):
                raise at_line(line, unpaired(Dice(kinds, dice.faces)))
            while len(kinds) > HAND:
                yield line, place, Said(Dice(kinds[:HAND], dice.faces[:HAND]))
                kinds, dice = kinds[HAND:], replace(dice, faces=dice.faces[HAND:])
            dice = replace(dice, kinds=kinds)
        if dice != NO_DICE:
            yield line, place, said._replace(dice=dice, roll=number)
            number = NONE
        elif (remark := said._replace(dice=None, roll=NONE)) != Said():
            yield line, place, remark


def joined(lines: Placed) -> Placed:
    """The bus die may have a line of its own; and so may every die, if most of the first lines have part of a roll."""
    if not (head := list(islice(lines, HEAD))):
        return
    wholes = [said.dice.is_whole for _, _, said in head if said.dice]
    in_parts = sum(wholes) * 2 < len(wholes)
    last_line, last_place, last = head[0]
    for line, place, said in chain(head[1:], lines):
        is_same_roll = place == last_place and said.roll in (NONE, last.roll)
        if is_same_roll and last.dice and said.dice and _go_together(last.dice, said.dice, in_parts):
            # Any of its lines may have the action or a score, which is higher than the mark for none.
            action, score = max(last.action, said.action), max(last.score, said.score)
            last = Said(last.dice.plus(said.dice), last.roll, action, score, max(last.total, said.total))
        else:
            yield last_line, last_place, last
            last_line, last_place, last = line, place, said
    yield last_line, last_place, last


def _go_together(one: Dice, other: Dice, in_parts: bool) -> bool:
    if one.is_whole or other.is_whole or len(one.kinds + other.kinds) > HAND:
        return False
    return in_parts or not (one.kinds and other.kinds)
