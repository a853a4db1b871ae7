"""A rule set as data, so that the app looks up what a move does and need not know the rules a second time.

web/rules/ruleset.js describes the same document from the reader's side.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations_with_replacement, product
from typing import Any

from zdice.errors import InputError
from zdice.reading.notation import typed_words
from zdice.rules import moves
from zdice.rules.chance import handfuls, throws
from zdice.rules.dice import BRAINS, SHOTGUNS, BusFace, Die, Face, Sign
from zdice.rules.moves import Illegal, Outcome, Throw
from zdice.rules.position import Action, Bus
from zdice.rules.ruleset import HAND, HIGHEST_TARGET, OPTIONS, READINGS, RuleSet, check

Document = dict[str, Any]

_TURNING_SIGNS = (Sign.YIELD, Sign.DEAD_END)  # they change the faces of the other dice


def rule_data(rules: RuleSet) -> Document:
    numbers: dict[Outcome, int] = {}

    def number(outcome: Outcome) -> int:
        return numbers.setdefault(outcome, len(numbers))

    results = {_roll_key(*roll): number(moves.resolve(rules, *roll)) for roll in _every_roll(rules)}
    thrown = {key: [[number(outcome), n] for outcome, n in ways.items()] for key, ways in _every_hand(rules)}
    return {
        "name": rules.name,
        "title": rules.title,
        "fingerprints": fingerprints(rules),
        "shotguns": rules.shotguns,
        "settings": {option: getattr(rules, option) for option in ("target", *OPTIONS)},
        "dice": [_die(rules, kind, die) for kind, die in enumerate(rules.dice)],
        "bus": [_bus_face(face, sides) for face, sides in rules.bus],
        "plans": {f"{variant.refill} {variant.leave_bus}": _plans(variant) for variant in _variants(rules)},
        "outcomes": [_outcome(outcome) for outcome in numbers],
        "results": results,
        "throws": thrown,
        "gameFingerprints": _game_fingerprints(rules),
    }


def _die(rules: RuleSet, kind: int, die: Die) -> Document:
    return {
        "name": die.name,
        "count": die.number,
        "words": [word for word, named in typed_words(rules).items() if named == kind],
        "faces": [
            {"name": face, "sides": sides, "brains": BRAINS.get(face, 0), "shotguns": SHOTGUNS.get(face, 0)}
            for face, sides in die.faces
        ],
        "hero": die.hero,
        "drink": die.drink,
        "ownBrain": die.own_brain,
        "rescuedSingle": rules.rescues and moves.can_be_rescued(die, Face.BRAIN),
        "rescuedDouble": rules.rescues and moves.can_be_rescued(die, Face.DOUBLE_BRAIN),
    }


def _bus_face(face: BusFace, sides: int) -> Document:
    return {"name": str(face), "sides": sides, **face._asdict(), "turnsDice": face.sign in _TURNING_SIGNS}


def _drink_states(rules: RuleSet) -> tuple[bool, ...]:
    return (False, True) if Face.DRINK in rules.items else (False,)


def _every_roll(rules: RuleSet) -> Iterator[tuple[Throw, BusFace | None, bool]]:
    faces = sorted((kind, face) for kind, die in enumerate(rules.dice) for face, _ in die.faces)
    for bus_face in (None, *dict(rules.bus)):
        for throw in combinations_with_replacement(faces, HAND - 1 if bus_face else HAND):
            kinds = [kind for kind, _ in throw]
            if all(kinds.count(kind) <= rules.dice[kind].number for kind in kinds):
                yield from ((throw, bus_face, drink) for drink in _drink_states(rules))


def _roll_key(throw: Throw, bus_face: BusFace | None, drink: bool) -> str:
    keys = sorted(f"{kind}:{face}" for kind, face in throw)
    if bus_face:
        keys.append(f"bus:{bus_face}")
    return ",".join([*keys, "drink"] if drink else keys)


def _every_hand(rules: RuleSet) -> Iterator[tuple[str, dict[Outcome, int]]]:
    """A hand is named by its count of each kind of die, and by what is thrown with it.

    That is nothing, the bus die, or a bus die with only the faces that turn the other dice. The app's solver takes
    the other faces as a step of their own, once the dice have landed.
    """
    turning = replace(rules, bus=tuple((face, sides) for face, sides in rules.bus if face.sign in _TURNING_SIGNS))
    ways = [(HAND, "alone", rules)]
    if rules.bus:
        ways += [(HAND - 1, "alone", rules), (HAND - 1, "bus", rules), (HAND - 1, "turning", turning)]
    for (size, company, variant), drink in product(ways, _drink_states(rules)):
        for hand in handfuls(tuple(die.number for die in rules.dice), size):
            words = [*map(str, hand), company]
            yield ",".join([*words, "drink"] if drink else words), throws(variant, hand, company != "alone", drink)


def _outcome(outcome: Outcome) -> Document:
    """Whatever is nothing is left out, which halves the file."""
    landed = [
        [kind, place]
        for kind, lot in enumerate(outcome.landed)
        for place, number in lot._asdict().items()
        for _ in range(number)
    ]
    effects = {
        "rescue": outcome.rescue,
        "shotguns": outcome.shotguns,
        "tokens": outcome.brain_tokens,
        "item": outcome.item,
        "sign": outcome.sign,
    }
    return {"landed": landed} | {name: effect for name, effect in effects.items() if effect}


def _variants(rules: RuleSet) -> Iterator[RuleSet]:
    """The same dice under each ruling on the refill and the bus with which they can be played."""
    for refill, leave_bus in product(OPTIONS["refill"], OPTIONS["leave_bus"]):
        variant = replace(rules, refill=refill, leave_bus=leave_bus)
        try:
            check(variant)
        except InputError:
            continue
        yield variant


def _plans(rules: RuleSet) -> Document:
    """A cup of more than a handful is planned for like a handful."""
    plans = {}
    counts = range(HAND + 1)
    for action, bus, feet, cup in product((Action.ROLL, Action.BUS), Bus if rules.bus else [None], counts, counts):
        if not isinstance(plan := moves.plan(rules, action, bus, feet, cup), Illegal):
            plans[f"{action} {bus or 'null'} {feet} {cup}"] = plan._asdict()
    return plans


def fingerprints(rules: RuleSet) -> dict[str, str]:
    """Of the turn, under each refill that a game may be played with. A saved game tells its refill by this."""
    refills = READINGS if rules.refill in READINGS else (rules.refill,)
    return {refill: replace(rules, refill=refill).fingerprint for refill in refills}


def _game_fingerprints(rules: RuleSet) -> Document:
    """Listed, as a page served over plain HTTP is given no SHA-256."""
    return {
        f"{target} {ending} {tiebreak}": {
            refill: replace(rules, refill=refill, target=target, ending=ending, tiebreak=tiebreak).game_fingerprint
            for refill in fingerprints(rules)
        }
        for target, ending, tiebreak in product(range(1, HIGHEST_TARGET + 1), OPTIONS["ending"], OPTIONS["tiebreak"])
    }
