"""Turns played die by die, in compiled code.

Strategies live in Python, so their answers are kept in a hash table. At a position that is not in it, `play` returns
with the position on the `table` and its place in the random numbers put back to the start of the turn, and the turn
is played again, the same, once the answer is in.
"""

from typing import NamedTuple

import numpy as np

from zdice.mdp.compiled import compiled
from zdice.mdp.graph import Array

BRAIN, DOUBLE_BRAIN, FEET, SHOTGUN, DOUBLE_SHOTGUN, HELMET, DRINK = range(7)  # as in `Face`
STOP_SIGN, YIELD, DEAD_END, RUN_OVER = range(1, 5)  # as in `Sign`, after none
NO_BUS, AVAILABLE, RIDING, GONE = range(4)
WHEN_SHORT, LEFTOVERS_FIRST, BELOW_THREE, NEVER = range(4)
STOP, ROLL, BUS, BUST = range(4)
SHORT_ROLL, FEET_RETURN, FEET_VANISH, FRESH_CUP, FRESH_REFILL, REFILL_SHOTGUNS, BUST_SCORES, STOP_LATE, PER_ROLL = (
    range(1, 10)
)
HELD, SINGLES, DOUBLES, DISCARDED, ASIDE, OTHER = range(6)  # the table's rows; all but the last are by kind of die
TOKENS, SHOTGUNS, ITEM, BUS_STATE, ROLLS, MUST_GIVE_UP = range(6)  # the last row
FINISHED, ASKS, NEEDS_RANDOM, LOG_FULL = range(4)
LOG_COLUMNS = 11  # turn, roll, three dice and their faces, the bus's face, the brain given up, the action


class Box(NamedTuple):
    """A rule set in numbers."""

    number: Array
    sides: Array
    faces: Array
    hero: Array
    present: Array
    drink: Array
    own_brain: Array
    grip: Array  # how readily each kind is drawn, the readiest being 1
    bus: Array  # brains, shotguns and sign of each side
    item_die: int
    deadly: int
    refill: int
    fault: int


@compiled
def play(
    box: Box,
    random: Array,
    at: int,
    keys: Array,
    answers: Array,
    salt: int,
    counts_rolls: bool,
    table: Array,
    scores: Array,
    busts: Array,
    turn: int,
    log: Array,
    row: int,
) -> tuple[int, int, int, int, int]:
    """Play on from `turn`. Return why it stopped, the turn, the places in `random` and `log`, and the key asked."""
    number, sides, faces, hero, present, drink, own_brain, grip, bus_faces, item_die, deadly, refill, fault = box
    kinds, cup, hand, shown = len(number), np.empty(1024, np.int64), np.empty(3, np.int64), np.empty(3, np.int64)
    while turn < len(scores):
        first_random, first_row = at, row
        table[:] = 0
        size = held = tokens = shotguns = item = rolls = 0
        for kind in range(kinds):
            for _ in range(number[kind]):
                cup[size] = kind
                size += 1
        bus, action, late = AVAILABLE if len(bus_faces) else NO_BUS, ROLL, False
        while action in (ROLL, BUS):
            if at + 200 > len(random):
                return NEEDS_RANDOM, turn, first_random, first_row, 0
            if row == len(log) > 0:
                return LOG_FULL, turn, first_random, first_row, 0

            # Pick up the dice.
            if (action == BUS and bus == RIDING) or fault in (FEET_VANISH, FEET_RETURN):
                for die in range(held):
                    if fault == FEET_RETURN:
                        cup[size] = hand[die]
                        size += 1
                    else:
                        table[DISCARDED, hand[die]] += 1
                held = 0
            bus = RIDING if action == BUS else GONE if bus == RIDING else bus
            wanted = 2 if bus == RIDING else 3
            short = size < wanted - held
            if fault == FRESH_CUP:
                size = 0
                for kind in range(kinds):
                    for _ in range(number[kind] - np.sum(hand[:held] == kind) - (item > 0 and kind == item_die)):
                        cup[size] = kind
                        size += 1
            elif short and (refill == NEVER or fault == SHORT_ROLL):
                wanted = held + size
                if fault != SHORT_ROLL or not wanted:
                    action = STOP
                    break
            elif short or (refill == BELOW_THREE and size < 3):
                while refill == LEFTOVERS_FIRST and size:
                    size -= 1
                    hand[held] = cup[size]
                    held += 1
                size = 0 if fault == FRESH_REFILL else size
                for kind in range(kinds):
                    back = table[SINGLES, kind] + table[DOUBLES, kind] + table[DISCARDED, kind]
                    if fault == FRESH_REFILL:
                        back = number[kind] - (item > 0 and kind == item_die)
                    elif fault == REFILL_SHOTGUNS and not (item > 0 and kind == item_die):
                        back = number[kind] - np.sum(hand[:held] == kind) - np.sum(cup[:size] == kind)
                    tokens += table[SINGLES, kind] + 2 * table[DOUBLES, kind]
                    table[SINGLES, kind] = table[DOUBLES, kind] = table[DISCARDED, kind] = 0
                    for _ in range(back):
                        cup[size] = kind
                        size += 1
            while held < wanted:
                spot = random[at] * size
                at += 1
                if spot - int(spot) < grip[cup[int(spot)]]:
                    size -= 1
                    hand[held], cup[int(spot)] = cup[int(spot)], cup[size]
                    held += 1

            # Throw them.
            rolls += 1
            side, sign, rescue, before = -1, 0, False, shotguns
            for die in range(held):
                shown[die] = faces[hand[die], int(random[at + die] * sides[hand[die]])]
                item = shown[die] if shown[die] >= HELMET else item
                rescue |= hero[hand[die]] and shown[die] in (SHOTGUN, DOUBLE_SHOTGUN)
            if bus == RIDING:
                side = int(random[at + 3] * len(bus_faces))
                tokens, shotguns, sign = tokens + bus_faces[side, 0], shotguns + bus_faces[side, 1], bus_faces[side, 2]
            coin = random[at + 4]
            at += 5
            if len(log):
                log[row] = -1
                log[row, 0], log[row, 1], log[row, 8] = turn, rolls, side
                for die in range(held):
                    log[row, 2 + 2 * die], log[row, 3 + 2 * die] = hand[die], shown[die]
                row += 1

            # Sort them.
            for kind in range(kinds if rescue else 0):
                for pile in (SINGLES, DOUBLES):
                    while hero[kind] and table[pile, kind] and not (pile == DOUBLES and present[kind]):
                        table[pile, kind] -= 1
                        cup[size] = kind
                        size += 1
            thrown, held = held, 0
            for die in range(thrown):
                kind, face = hand[die], shown[die]
                if face == FEET and item == DRINK and drink[kind]:
                    face = own_brain[kind]
                if rescue and hero[kind] and (face == BRAIN or (face == DOUBLE_BRAIN and not present[kind])):
                    cup[size] = kind
                    size += 1
                elif face <= DOUBLE_BRAIN or (face == FEET and sign == DEAD_END):
                    table[SINGLES + (own_brain[kind] if face == FEET else face), kind] += 1
                elif face == FEET or (face < HELMET and sign == YIELD):
                    hand[held] = kind
                    held += 1
                else:
                    table[ASIDE, kind] += 1
                    shotguns += (face == SHOTGUN) + 2 * (face == DOUBLE_SHOTGUN)

            # Decide.
            action = BUST if shotguns >= deadly + (item == HELMET) else STOP if sign == STOP_SIGN or late else -1
            while action < 0:
                table[HELD, :kinds] = 0
                for die in range(held):
                    table[HELD, hand[die]] += 1
                other = table[OTHER]
                other[TOKENS], other[SHOTGUNS] = tokens, shotguns - before * (fault == PER_ROLL)
                other[ITEM], other[BUS_STATE], other[ROLLS] = item, bus, rolls * counts_rolls
                other[MUST_GIVE_UP] = sign == RUN_OVER
                key = salt
                for kind in range(max(kinds, 6)):
                    packed = other[kind]
                    for place in range(OTHER):
                        packed = packed << 8 | table[place, kind]
                    key = (key ^ packed) * 0x2545F4914F6CDD1D
                    key ^= key >> 29
                key |= 1
                slot = (key >> 32) & (len(keys) - 1)
                while keys[slot] and keys[slot] != key:
                    slot = (slot + 1) & (len(keys) - 1)
                if not keys[slot]:
                    return ASKS, turn, first_random, first_row, key
                if sign == RUN_OVER:
                    pile, kind = int(answers[slot, 0]), int(answers[slot, 1])
                    if pile == OTHER:
                        tokens -= 1
                    elif pile != HELD:
                        table[pile, kind] -= 1
                        cup[size] = kind
                        size, tokens = size + 1, tokens + (pile == DOUBLES)
                    if len(log) and pile != HELD:
                        log[row - 1, 9] = pile * 16 + kind
                    bus, sign = GONE, 0
                    continue
                action = STOP if coin < answers[slot, 0] else BUS if coin < answers[slot, 1] else ROLL
                if action == STOP and fault == STOP_LATE:
                    action, late = ROLL, True
            if len(log):
                log[row - 1, 10] = action
        for kind in range(kinds):
            tokens += table[SINGLES, kind] + 2 * table[DOUBLES, kind]
        if len(log):
            log[row - 1, 10] = action
        scores[turn], busts[turn] = 0 if action == BUST and fault != BUST_SCORES else tokens, action == BUST
        turn += 1
    return FINISHED, turn, at, row, 0
