"""The rule set and the turn in hand, as the NumPy records that compiled code works on."""

from typing import Any

import numpy as np

from zdice.rules.dice import BusFace, Face, Sign
from zdice.rules.position import Bus
from zdice.rules.ruleset import HAND, MOST_DICE, MOST_KINDS, MOST_SIDES, OPTIONS, RuleSet
from zdice.simulator.faults import BIAS, TURN_FAULTS, as_played

Record = Any  # one element of a structured array
Records = Any

NONE = -1  # no die, face or side
NO_SCORE = -(10**12)  # as a faulty engine's score may be -1
FACES, SIGNS, BUS_STATES = list(Face), [None, *Sign], [None, *Bus]
BRAIN, DOUBLE_BRAIN, FEET, SHOTGUN, DOUBLE_SHOTGUN, HELMET, DRINK = range(len(FACES))
NO_SIGN, STOP_SIGN, YIELD, DEAD_END, RUN_OVER = range(len(SIGNS))
NO_BUS, AVAILABLE, RIDING, GONE = range(len(BUS_STATES))
BELOW_THREE, WHEN_SHORT, LEFTOVERS_FIRST, NEVER = range(len(OPTIONS["refill"]))
ACTIONS = ("stop", "roll", "bus", "bust")
STOP, ROLL, BUS, BUST, UNDECIDED = range(len(ACTIONS) + 1)
NO_LOSS, TOKEN, SINGLE, DOUBLE = range(4)  # what Run Over takes


def record_of(fields: list[Any], align: bool = False) -> np.dtype[Any]:
    """A type whose fields are attributes in plain Python too, as they are in compiled code."""
    return np.dtype((np.record, np.dtype(fields, align=align)))


# What is in the game's box. Each fault is a switch, such as `box.feet_return`.
BOX = record_of(
    [
        ("grip", "f8", MOST_KINDS),  # how readily each kind is drawn, the readiest being 1
        ("kinds", "i1"),
        ("number", "i1", MOST_KINDS),
        ("sides", "i1", MOST_KINDS),
        ("faces", "i1", (MOST_KINDS, MOST_SIDES)),
        ("hero", "u1", MOST_KINDS),
        ("present", "u1", MOST_KINDS),
        ("drink", "u1", MOST_KINDS),
        ("item_die", "i1"),
        ("bus_sides", "i1"),
        ("bus_brains", "i1", MOST_SIDES),
        ("bus_shotguns", "i1", MOST_SIDES),
        ("bus_sign", "i1", MOST_SIDES),
        ("deadly", "i1"),
        ("refill", "i1"),
        ("only_chasing", "?"),
        *((fault.replace("-", "_"), "?") for fault in TURN_FAULTS),
    ],
    align=True,
)

# All that a player can see of a turn. The piles count the dice of each kind.
SEEN = [
    ("tokens", "i4"),
    ("feet", "i2", MOST_KINDS),  # once the draw is made, all the dice in hand
    ("singles", "i2", MOST_KINDS),
    ("doubles", "i2", MOST_KINDS),
    ("discarded", "i2", MOST_KINDS),
    ("aside", "i2", MOST_KINDS),
    ("shotguns", "i2"),
    ("item", "i1"),
    ("bus", "i1"),
]
TURN = record_of(
    [
        *SEEN,
        ("rolls", "i4"),
        ("coin", "f8"),  # for a strategy that flips one after this roll
        ("cup", "i1", MOST_DICE),  # each die's kind; the first `cup_size` count
        ("cup_size", "i1"),
        ("in_cup", "i1", MOST_KINDS),
        ("hand", "i1", HAND),  # each die's kind; the first `held` count
        ("shown", "i1", HAND),  # and its face
        ("held", "i1"),
        ("wanted", "i1"),  # how many dice this roll is to have, besides the bus die
        ("sign", "i1"),  # on the bus die, until it has taken effect
        ("old_shotguns", "i2"),  # from before this roll
        ("refilled", "?"),  # in this turn
        ("unsure", "f4", MOST_KINDS),  # in a replay: how many dice a faulty draw is likely to have left in the cup
        ("extra", "f4", MOST_KINDS),  # and with those, the dice that a refill adds in the middle of this draw
        ("action", "i1"),
        ("late", "?"),  # the bot is making its one roll too many
    ],
    align=True,
)

# A roll as it fell: the dice, the bus die's side and the brain lost to Run Over. Then the same, as a row of a log.
_THROWN = [("dice", "i1", HAND), ("faces", "i1", HAND), ("side", "i1"), ("loss", "i1"), ("lost_kind", "i1")]
THROWN = record_of(_THROWN)
ROLLED = record_of([("turn", "i4"), ("roll", "i4"), *_THROWN, ("action", "i1")])


def bus_sides(rules: RuleSet) -> list[BusFace]:
    return [face for face, sides in rules.bus for _ in range(sides)]


def box_of(rules: RuleSet, faults: frozenset[str] = frozenset()) -> Records:
    """An array of one box."""
    rules, boxes = as_played(rules, faults), np.zeros(1, BOX)
    box = boxes[0]
    for kind, die in enumerate(rules.dice):
        box["faces"][kind, : die.sides] = [FACES.index(face) for face, sides in die.faces for _ in range(sides)]
        for field in ("number", "sides", "hero", "present", "drink"):
            box[field][kind] = getattr(die, field)
        box["grip"][kind] = 1 / BIAS if "biased-draw" in faults and kind != rules.kind("green") else 1.0
    for side, face in enumerate(bus_sides(rules)):
        box["bus_brains"][side], box["bus_shotguns"][side] = face.brains, face.shotguns
        box["bus_sign"][side] = SIGNS.index(face.sign)
    box["kinds"], box["bus_sides"], box["deadly"] = len(rules.dice), len(bus_sides(rules)), rules.shotguns
    box["item_die"] = NONE if rules.item_die is None else rules.item_die
    box["refill"], box["only_chasing"] = OPTIONS["refill"].index(rules.refill), rules.leave_bus == "only-chasing"
    for fault in faults & TURN_FAULTS.keys():
        box[fault.replace("-", "_")] = True
    box["feet_copied"] |= box["own_feet_kept"] and not box["feet_carry"]  # only each player has their own `TURN`
    return boxes
