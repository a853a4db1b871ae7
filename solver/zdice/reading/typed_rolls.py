"""What a player types at the table."""

from zdice.checked import checked
from zdice.errors import InputError, quoted, unknown
from zdice.reading.notation import typed_words
from zdice.reading.table_talk import PARTS, BusDie, Dice, Part, terms
from zdice.rules import play as rules_of_play
from zdice.rules.dice import ITEMS, Face, read_bus_face, squeezed
from zdice.rules.moves import Loss, all_losses
from zdice.rules.play import Played, Roll
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet


def read_typed_roll(rules: RuleSet, line: str) -> Roll:
    """`gb ys rf`, `2 green brains, red shotgun`, or with the bus, `gb ys bus 2 brains` or `gb ys yield`."""
    throw, bus, advice = [], None, "a roll is typed like gb ys rf"
    for term in terms(rules, line, advice):
        if isinstance(term, Dice):
            throw += [(term.kind, term.face)] * term.number
        elif isinstance(term, Part):
            raise InputError(f"cannot read {quoted(line.strip())} as each die's colour and face; {advice}")
        elif rules.bus:
            bus = read_bus_face(term.face)
        else:
            raise InputError(f"cannot read {quoted(term.face)}, as {rules.label} has no bus")
    return Roll(tuple(sorted(throw)), bus)


def read_typed_parts(rules: RuleSet, line: str) -> dict[str, str]:
    """A position in a player's words, as the arguments of `describe`: `4 2`, `4 brains, 1 shotgun` or `gb yb rs gf`."""
    parts, dice = dict[str, str](), dict[str, list[str]]()
    advice = "give your brains and shotguns, like 4 2, or each die, like gb yb rs gf"
    for term in terms(rules, line, advice):
        if isinstance(term, BusDie):
            raise InputError(f"cannot read {quoted(term.face)}; give the bus with --bus, and its tokens as totals")
        if isinstance(term, Part):
            if term.name in parts:
                raise InputError(f"give the {term.name} only once")
            parts[term.name] = term.value
            continue
        number, kind, face = term
        name, double = rules.dice[kind].name, "-double" if face in (Face.DOUBLE_BRAIN, Face.DOUBLE_SHOTGUN) else ""
        if face in ITEMS and kind != rules.item_die:
            raise InputError(f"the {name} die has no {face} face")
        dice.setdefault(PARTS.get(face, "item"), []).append(face if face in ITEMS else f"{number} {name}{double}")
    if twice := parts.keys() & dice.keys():
        raise InputError(f"give the {min(twice)} as a number or as dice, not both")
    return parts | {part: ", ".join(named) for part, named in dice.items()}


@checked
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
