"""The ways in which simulators and bots are known to go wrong, by the mechanism that each breaks."""

from collections.abc import Iterable
from dataclasses import replace

from zdice.errors import InputError, unknown
from zdice.rules.dice import Die, Face, Sign
from zdice.rules.ruleset import RuleSet

BY_MECHANISM = {
    "faces": {
        "red-no-brain": "a red die with no brain face",
        "green-two-each": "a green die with two of each face",
        "no-sixth-side": "dice that never show their last side",
    },
    "draws": {
        "biased-draw": "a draw that favours green",
        "with-replacement": "dice that are drawn with replacement, and never leave the cup",
        "draws-twice": "a draw that can pick the same die twice",
        "same-die-twice": "a draw that can pick the same die twice, and then takes only that one from the cup",
        "fresh-cup": "a fresh cup for every roll",
        "full-cup": "a fresh cup for every roll, with copies of the feet in it",
    },
    "feet": {
        "feet-return": "feet that go back into the cup",
        "feet-vanish": "feet that vanish, with three new dice drawn",
        "feet-stuck": "feet that are never rolled, so that only the new dice are",
    },
    "refill": {
        "no-refill": "a turn that ends when the cup runs short",
        "refill-busts": "a turn that scores 0 when the cup runs short",
        "short-roll": "no refill: fewer than three dice are rolled when the cup runs short",
        "early-refill": "a refill that comes early, as soon as the cup is down to three dice",
        "refill-mid-draw": "a refill in the middle of a draw, as soon as the cup is down to two dice",
        "fresh-refill": "a refill that is a whole fresh cup",
        "refill-shotguns": "a refill that takes the shotgun dice too",
    },
    "reset": {
        "feet-carry": "feet that are carried into the next turn",
        "feet-copied": "feet that are carried into the next turn, which also gets a full cup",
        "own-feet-kept": "a player's feet that are kept for their own next turn",
        "cup-not-reset": "a cup that is not filled again between turns",
    },
    "rescue": {
        "no-rescue": "heroes who rescue nobody",
        "no-santa-rescue": "Santa left out of rescues",
    },
    "item": {
        "drink-rerolls": "the drink's brains rolled again, as if they were still feet",
        "no-drink": "a drink that does nothing",
        "no-helmet": "a helmet that does nothing",
    },
    "bus": {
        "bus-keeps-feet": "feet that are kept on the bus",
        "no-yield": "a Yield that does nothing",
        "no-dead-end": "a Dead End that does nothing",
        "no-run-over": "a Run Over that takes no brain",
    },
    "scores": {
        "bust-scores": "a bust that still scores",
        "bust-wipes-bank": "a bust that wipes the player's banked total",
    },
    "decisions": {
        "stop-late": "a bot that stops one roll late",
        "shotguns-per-roll": "a bot that counts only the last roll's shotguns",
    },
    "ending": {
        "instant-end": "a game that ends the moment someone reaches the target",
        "last-turn": "a game in which everyone else gets one more turn",
        "shared-ties": "ties that are left standing",
        "tie-to-first": "ties that go to the earliest seat",
    },
    "log": {
        "busts-unlogged": "a log that leaves out the rolls that bust",
        "running-total": "a score column that holds each player's running total",
    },
}
FAULTS = {name: text for faults in BY_MECHANISM.values() for name, text in faults.items()}
MECHANISM_OF = {name: mechanism for mechanism, faults in BY_MECHANISM.items() for name in faults}
GAME_FAULTS = BY_MECHANISM["ending"] | {"bust-wipes-bank": FAULTS["bust-wipes-bank"]}
LOG_FAULTS = BY_MECHANISM["log"]
TURN_FAULTS = {name: text for name, text in FAULTS.items() if name not in GAME_FAULTS | LOG_FAULTS}

BIAS = 1.25  # how readily a biased draw takes green

Faults = str | Iterable[str] | None

_FACES = {
    "red-no-brain": ("red", ((Face.FEET, 3), (Face.SHOTGUN, 3))),
    "green-two-each": ("green", ((Face.BRAIN, 2), (Face.FEET, 2), (Face.SHOTGUN, 2))),
}


def can_plant(rules: RuleSet, fault: str) -> bool:
    """Whether the rule set has the dice that the fault is about."""
    return {
        "red-no-brain": "red" in rules.words,
        "green-two-each": "green" in rules.words,
        "biased-draw": "green" in rules.words,
        "no-rescue": rules.rescues,
        "no-santa-rescue": rules.rescues and any(die.hero and die.present for die in rules.dice),
        "drink-rerolls": Face.DRINK in rules.items,
        "no-drink": Face.DRINK in rules.items,
        "no-helmet": Face.HELMET in rules.items,
        "bus-keeps-feet": bool(rules.bus),
        "no-yield": rules.has_sign(Sign.YIELD),
        "no-dead-end": rules.has_sign(Sign.DEAD_END),
        "no-run-over": rules.has_sign(Sign.RUN_OVER),
    }.get(fault, True)


def read_faults(rules: RuleSet, faults: Faults) -> frozenset[str]:
    """From one name, several or none."""
    names = [faults] if isinstance(faults, str) else list(faults or ())
    for name in names:
        if name not in FAULTS:
            raise unknown("fault", name, FAULTS)
        if not can_plant(rules, name):
            raise InputError(f"{rules.label} lacks the die that the fault {name} is about")
    return frozenset(names)


def as_played(rules: RuleSet, faults: frozenset[str]) -> RuleSet:
    """The rule set that an engine with these faults plays by, so far as a rule set can say it."""
    dice = list(rules.dice)
    for name, faces in (_FACES[fault] for fault in faults & _FACES.keys()):
        dice[rules.kind(name)] = dice[rules.kind(name)]._replace(faces=faces)
    if "no-sixth-side" in faults:
        dice = [_without_last_side(die) if die.sides > 1 else die for die in dice]
    return replace(
        rules,
        dice=tuple(dice),
        refill="never" if "no-refill" in faults else rules.refill,
        ending="instant" if "instant-end" in faults else "last-turn" if "last-turn" in faults else rules.ending,
        tiebreak="shared" if faults & {"shared-ties", "tie-to-first"} else rules.tiebreak,
    )


def _without_last_side(die: Die) -> Die:
    *others, (face, sides) = die.faces
    return die._replace(faces=(*others, (face, sides - 1)) if sides > 1 else tuple(others))
