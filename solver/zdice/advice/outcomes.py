"""All that can come of an action."""

from fractions import Fraction
from typing import NamedTuple

from zdice.checked import checked
from zdice.errors import unknown
from zdice.rules.chance import every_roll
from zdice.rules.play import Played, play
from zdice.rules.position import Action, Position


class Possible(NamedTuple):
    played: Played
    chance: Fraction


@checked
def outcomes(position: Position, action: str) -> list[Possible]:
    """Each different thing that `play` could return for an action, with its chance. The chances sum to 1.

    >>> import zdice
    >>> possible = zdice.outcomes(zdice.position(brains="G", shotguns="GG", feet="RRR"), "roll")
    >>> print(sum(chance for played, chance in possible if played.ended == "bust"))
    7/8
    """
    if action not in tuple(Action):
        raise unknown("action", action, Action)
    if action == Action.STOP:
        return [Possible(play(position, Action.STOP), Fraction(1))]
    found: dict[object, Possible] = {}
    for roll, chance in every_roll(position, Action(action)):
        played = play(position, Action(action), roll)
        key = played.position, played.ended, tuple(played.choices), played.events
        found[key] = Possible(played, chance + (found[key].chance if key in found else 0))
    return sorted(found.values(), key=lambda one: -one.chance)
