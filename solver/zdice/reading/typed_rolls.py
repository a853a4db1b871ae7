"""What a player types at the table."""

import re
from functools import lru_cache

from zdice.errors import InputError, quoted, unknown
from zdice.reading.notation import die_pattern
from zdice.rules import play as rules_of_play
from zdice.rules.dice import FACE_WORDS, Face, Sign, read_bus_face, read_face, squeezed
from zdice.rules.moves import Loss, all_losses
from zdice.rules.play import Played, Roll
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet

_NUMBERS = {"a": 1, "one": 1, "two": 2, "three": 3, "1": 1, "2": 2, "3": 3}


@lru_cache(maxsize=4)
def _die_and_face(rules: RuleSet) -> re.Pattern[str]:
    faces = "|".join(
        r"[\s_-]*".join(word) if len(word) > 2 else word for word in sorted(FACE_WORDS, key=len, reverse=True)
    )
    return re.compile(
        rf"(?:(one|two|three|a)\s+|([123])\s*x?\s*)?({die_pattern(rules)})[\s:=-]*({faces})\b(?:[\s,;]|\band\b)*"
    )


def read_typed_roll(rules: RuleSet, line: str) -> Roll:
    """`gb ys rf`, `2 green brains, red shotgun`, or with the bus, `gb ys bus 2 brains` or `gb ys yield`."""
    text, throw, at = line.casefold().strip(), [], 0
    while found := _die_and_face(rules).match(text, at):
        kind, face = rules.kind(found[3]), read_face(found[4])
        if face is Face.BRAIN and not rules.dice[kind].has(face):
            face = rules.dice[kind].own_brain
        throw += [(kind, face)] * _NUMBERS[found[1] or found[2] or "1"]
        at = found.end()
    rest = text[at:].strip()
    if not rest:
        return Roll(tuple(sorted(throw)))
    if throw and rules.bus and (rest.startswith("bus") or squeezed(rest) in map(squeezed, Sign)):
        return Roll(tuple(sorted(throw)), read_bus_face(rest.removeprefix("bus").strip(" :")))
    raise InputError(f"cannot read {quoted(rest)}; type a roll like gb ys rf, or stop, undo or help")


def play(position: Position, action: str, roll: str | Roll | None = None) -> Played:
    """What comes of an action and the roll that it brought. Raises InputError, with the reason, if that cannot happen.

    The result has the new `position`, the `events` on the way, how the turn has `ended` if it has, and when Run Over,
    the `choices` of a brain to give up.

    >>> import zdice
    >>> played = zdice.play(zdice.position("heroes", brains="hunk,G,G"), "roll", "hottie shotgun, gb, yf")
    >>> played.position.brains, played.ended, played.events
    (3, None, (Event(kind='rescue', name='', dice=('hunk',)),))
    """
    if action not in tuple(Action):
        raise unknown("action", action, Action)
    thrown = read_typed_roll(position.rules, roll) if isinstance(roll, str) else roll
    return rules_of_play.play(position, Action(action), thrown)


def read_typed_loss(rules: RuleSet, line: str) -> Loss | None:
    """`token`, `green`, `give up santa-double`."""
    word = squeezed(line).removeprefix("giveup").removesuffix("brain")
    names = {squeezed(loss.name(rules)): loss for loss in all_losses(rules)}
    return names.get(word) or (names.get(squeezed(rules.dice[rules.words[word]].name)) if word in rules.words else None)
