"""The ways in which public simulators and bots are known to go wrong."""

from dataclasses import replace

from zdice.errors import InputError, unknown
from zdice.rules.dice import Face
from zdice.rules.position import Bus, Lot, Position
from zdice.rules.ruleset import RuleSet
from zdice.turn.numbering import numbering_of, stage_of

TURN_FAULTS = {
    "no-refill": "a turn that ends when the cup runs short",
    "short-roll": "no refill: fewer than three dice are rolled when the cup runs short",
    "feet-return": "feet that go back into the cup",
    "feet-vanish": "feet that vanish, with three new dice drawn",
    "fresh-cup": "a fresh cup for every roll",
    "fresh-refill": "a refill that is a whole fresh cup",
    "refill-shotguns": "a refill that takes the shotgun dice too",
    "red-no-brain": "a red die with no brain face",
    "green-two-each": "a green die with two of each face",
    "biased-draw": "a draw that favours green",
    "bust-scores": "a bust that still scores",
    "stop-late": "a bot that stops one roll late",
    "shotguns-per-roll": "a bot that counts only the last roll's shotguns",
}
GAME_FAULTS = {
    "instant-end": "a game that ends the moment someone reaches the target",
    "last-turn": "a game in which everyone else gets one more turn",
    "shared-ties": "ties that are left standing",
    "tie-to-first": "ties that go to the earliest seat",
}
FAULTS = TURN_FAULTS | GAME_FAULTS

BIAS = 1.25  # how readily a biased draw takes green

_FACES = {
    "red-no-brain": ("red", ((Face.FEET, 3), (Face.SHOTGUN, 3))),
    "green-two-each": ("green", ((Face.BRAIN, 2), (Face.FEET, 2), (Face.SHOTGUN, 2))),
}


def can_plant(rules: RuleSet, fault: str) -> bool:
    needs = _FACES[fault][0] if fault in _FACES else "green" if fault == "biased-draw" else None
    return needs is None or needs in rules.words


def as_played(rules: RuleSet, fault: str | None) -> RuleSet:
    """The rule set that an engine with this fault plays by, so far as a rule set can say it."""
    if fault is not None and fault not in FAULTS:
        raise unknown("fault", fault, FAULTS)
    if fault and not can_plant(rules, fault):
        raise InputError(f"{rules.name} lacks the die that the fault {fault} is about")
    if fault in _FACES:
        name, faces = _FACES[fault]
        dice = (die._replace(faces=faces) if kind == rules.kind(name) else die for kind, die in enumerate(rules.dice))
        return replace(rules, dice=tuple(dice))
    if fault in ("instant-end", "last-turn"):
        return replace(rules, ending=fault.removesuffix("-end"))
    if fault in ("shared-ties", "tie-to-first"):
        return replace(rules, tiebreak="shared")
    return replace(rules, refill="never") if fault == "no-refill" else rules


def believable(position: Position) -> Position:
    """What a bot makes of a faulty engine's table: the nearest position that the rules allow, with the same counts."""
    rules, numbering = position.rules, numbering_of(position.rules)
    lots = list(position.lots)
    discards = position.bus in (Bus.RIDING, Bus.GONE)
    if stage_of(position) in numbering.first and all(lot.cup >= 0 and (discards or not lot.discarded) for lot in lots):
        return position
    stage = min(
        (stage for stage in numbering.stages if stage[1:] == position[3:]),
        key=lambda stage: sum(abs(aside - lot.aside) for aside, lot in zip(stage.aside, lots, strict=True)),
        default=stage_of(position),
    )
    for kind, (die, lot, aside) in enumerate(zip(rules.dice, lots, stage.aside, strict=True)):
        room, kept = die.number - aside, []
        for wanted in (lot.feet, lot.singles, lot.doubles, lot.discarded * discards):
            kept.append(max(min(wanted, room), 0))
            room -= kept[-1]
        lots[kind] = Lot(room, kept[0], kept[1], kept[2], kept[3], aside)
    return position._replace(lots=tuple(lots), brain_tokens=position.brains - sum(lot.brains for lot in lots))
