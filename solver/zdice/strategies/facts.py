"""What a rule or a chart may look at: for one position, or for all the states of a stage at once."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from zdice.rules.dice import SHOTGUNS, Die, Face
from zdice.rules.moves import can_be_rescued
from zdice.rules.position import Bus
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing


class View(NamedTuple):
    """The numbers here, and the fields of the lots, may be arrays."""

    rules: RuleSet
    lots: Sequence[Any]
    brains: Any
    shotguns: int
    item: Face | None
    bus: Bus | None
    bust: Callable[[], Any]
    rolls: int
    standing: Standing | None


Fact = Callable[[View], Any]


def leaning(die: Die) -> int:
    """1 for a die that shoots less than a yellow one, -1 for one that shoots more."""
    excess = 3 * sum(SHOTGUNS.get(face, 0) * sides for face, sides in die.faces) - die.sides
    return (excess < 0) - (excess > 0)


def _balance(field: str) -> Fact:
    return lambda v: sum(leaning(die) * getattr(lot, field) for die, lot in zip(v.rules.dice, v.lots, strict=True))


def _feet_leaning(way: int) -> Fact:
    return lambda v: sum((leaning(die) == way) * lot.feet for die, lot in zip(v.rules.dice, v.lots, strict=True))


def _at_risk(v: View) -> Any:
    return v.rules.rescues * sum(
        lot.singles * can_be_rescued(die, Face.BRAIN) + 2 * lot.doubles * can_be_rescued(die, Face.DOUBLE_BRAIN)
        for die, lot in zip(v.rules.dice, v.lots, strict=True)
    )


def _in_game(fact: Callable[[Standing], int]) -> Fact:
    return lambda v: fact(v.standing or Standing((0, 0)))


GAME_FACTS: dict[str, Fact] = {
    "score": _in_game(lambda s: s.score),
    "rival": _in_game(lambda s: s.rival_score),
    "lead": _in_game(lambda s: s.score - s.rival_score),
    "seat": _in_game(lambda s: s.seat + 1),
    "last_round": _in_game(lambda s: int(bool(s.closing))),
}

_TURN_FACTS: dict[str, Fact] = {
    "brains": lambda v: v.brains,
    "shotguns": lambda v: v.shotguns,
    "lives": lambda v: v.rules.deadly(v.item) - v.shotguns,
    "rolls": lambda v: v.rolls,
    "feet": lambda v: sum(lot.feet for lot in v.lots),
    "cup": lambda v: sum(lot.cup for lot in v.lots),
    "safe_feet": _feet_leaning(1),
    "risky_feet": _feet_leaning(-1),
    "feet_balance": _balance("feet"),
    "cup_balance": _balance("cup"),
    "at_risk": _at_risk,
    "bust": lambda v: v.bust(),
    "item": lambda v: {None: 0, Face.HELMET: 1, Face.DRINK: 2}[v.item],
    "helmet": lambda v: int(v.item is Face.HELMET),
    "drink": lambda v: int(v.item is Face.DRINK),
    "available": lambda v: int(v.bus is Bus.AVAILABLE),
    "riding": lambda v: int(v.bus is Bus.RIDING),
    "target": lambda v: v.rules.target,
}

BLIND_TO_DICE = frozenset(
    [
        "brains",
        "shotguns",
        "lives",
        "rolls",
        "bust",
        "item",
        "helmet",
        "drink",
        "available",
        "riding",
        "target",
        *GAME_FACTS,
    ]
)  # the facts that need no lots

_SYNONYMS = {
    "brain": "brains",
    "shotgun": "shotguns",
    "shots": "shotguns",
    "lives_left": "lives",
    "rolls_made": "rolls",
    "footsteps": "feet",
    "footprints": "feet",
    "tube": "cup",
    "bust_chance": "bust",
    "risk": "bust",
    "my_score": "score",
    "opponent": "rival",
    "opponent_score": "rival",
    "final_round": "last_round",
}


def identifier(name: str) -> str:
    return re.sub(r"\W+", "_", name.casefold()).strip("_")


def _of_kind(kind: int, field: str) -> Fact:
    return lambda v: getattr(v.lots[kind], field)


@lru_cache(maxsize=16)
def facts(rules: RuleSet) -> dict[str, Fact]:
    by_die = {
        f"{identifier(die.name)}_{field}": _of_kind(kind, field)
        for field in ("feet", "cup")
        for kind, die in enumerate(rules.dice)
    }
    return by_die | _TURN_FACTS | GAME_FACTS


def fact_name(rules: RuleSet, word: str) -> str | None:
    """The fact that `word` means: `green_feet` may also be `feet.green` or `feet_green`."""
    word = identifier(word)
    first, _, rest = word.partition("_")
    spellings = (_SYNONYMS.get(word, word), f"{rest}_{first}", word.replace("_in_", "_"))
    return next((name for name in spellings if name in facts(rules)), None)
