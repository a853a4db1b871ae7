"""What a player types at the table."""

import re
from functools import lru_cache
from typing import NamedTuple

from zdice.errors import InputError, Misfit, quoted, unknown
from zdice.reading.notation import any_of, missing_hero, typed_words
from zdice.reading.rule_files import load_rules
from zdice.rules import play as rules_of_play
from zdice.rules.dice import BRAINS, FACE_WORDS, ITEMS, SHOTGUNS, Face, Sign, read_bus_face, squeezed
from zdice.rules.moves import Loss, all_losses
from zdice.rules.play import Played, Roll
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet

_NUMBERS = {"a": 1, "one": 1, "two": 2, "three": 3}
_FACES = FACE_WORDS | {"h": Face.HELMET, "d": Face.DRINK}
_BETWEEN = r"(?:[\s,;]|\band\b)*"
_PARTS = dict.fromkeys(BRAINS, "brains") | dict.fromkeys(SHOTGUNS, "shotguns") | {Face.FEET: "feet"}
_TOTAL = re.compile(
    rf"(\d+)\s*({any_of(word for word, face in _FACES.items() if face in (Face.BRAIN, Face.SHOTGUN, Face.FEET))})\b"
    + _BETWEEN
)


class Shown(NamedTuple):
    """So many dice of one kind with one face up."""

    number: int
    kind: int
    face: Face


@lru_cache(maxsize=16)
def _die_and_face(rules: RuleSet) -> re.Pattern[str]:
    return re.compile(
        rf"(?:(?P<word>{'|'.join(_NUMBERS)})\s+|(?P<digits>[1-9]\d?)\s*x?\s*)?"
        rf"(?P<die>{any_of(typed_words(rules))})[\s:=-]*(?P<face>{any_of(_FACES)})\b{_BETWEEN}"
    )


def _shown(rules: RuleSet, found: re.Match[str]) -> Shown:
    kind, face = typed_words(rules)[squeezed(found["die"])], _FACES[squeezed(found["face"])]
    if face is Face.BRAIN and not rules.dice[kind].has(face):
        face = rules.dice[kind].own_brain
    return Shown(_NUMBERS.get(found["word"]) or int(found["digits"] or 1), kind, face)


def _unreadable(rules: RuleSet, rest: str, advice: str) -> InputError:
    foreign = _die_and_face(load_rules("sequel")).match(rest)
    return (foreign and missing_hero(rules, foreign["die"])) or Misfit(f"cannot read {quoted(rest)}; {advice}")


def read_typed_roll(rules: RuleSet, line: str) -> Roll:
    """`gb ys rf`, `2 green brains, red shotgun`, or with the bus, `gb ys bus 2 brains` or `gb ys yield`."""
    text, throw, at = line.casefold().strip(), [], 0
    while found := _die_and_face(rules).match(text, at):
        number, kind, face = _shown(rules, found)
        throw += [(kind, face)] * number
        at = found.end()
    rest = text[at:].strip()
    if not rest:
        return Roll(tuple(sorted(throw)))
    if throw and (rest.startswith("bus") or squeezed(rest) in map(squeezed, Sign)):
        if not rules.bus:
            raise InputError(f"cannot read {quoted(rest)}, as {rules.label} has no bus")
        return Roll(tuple(sorted(throw)), read_bus_face(rest.removeprefix("bus").strip(" :")))
    raise _unreadable(rules, rest, "a roll is typed like gb ys rf")


def read_typed_parts(rules: RuleSet, line: str) -> dict[str, str]:
    """A position in a player's words, as the arguments of `describe`: `4 2`, `4 brains, 1 shotgun` or `gb yb rs gf`."""
    text, totals, dice = line.casefold().strip(), {}, dict[str, list[str]]()
    bare = re.match(rf"(\d+)(?:$|[\s,]+(\d+)\b(?:[\s,]+(\d+)$)?){_BETWEEN}", text)
    if bare:
        totals = {part: n for part, n in zip(("brains", "shotguns", "feet"), bare.groups(), strict=True) if n}
    at = bare.end() if bare else 0
    while at < len(text):
        if found := _die_and_face(rules).match(text, at):
            number, kind, face = _shown(rules, found)
            name = rules.dice[kind].name
            if face in ITEMS and kind != rules.item_die:
                raise InputError(f"the {name} die has no {face} face")
            double = "-double" if face in (Face.DOUBLE_BRAIN, Face.DOUBLE_SHOTGUN) else ""
            dice.setdefault(_PARTS.get(face, "item"), []).append(face if face in ITEMS else f"{number} {name}{double}")
        elif (found := _TOTAL.match(text, at)) and _PARTS[_FACES[squeezed(found[2])]] not in totals:
            totals[_PARTS[_FACES[squeezed(found[2])]]] = found[1]
        else:
            raise _unreadable(
                rules, text[at:], "give your brains and shotguns, like 4 2, or each die, like gb yb rs gf"
            )
        at = found.end()
    if twice := totals.keys() & dice.keys():
        raise InputError(f"give the {min(twice)} as a number or as dice, not both")
    return totals | {part: ", ".join(named) for part, named in dice.items()}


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
    kind = typed_words(rules).get(word)
    return names.get(word if kind is None else squeezed(rules.dice[kind].name))
