"""A roll log that an engine in Python keeps as it plays, with no file."""

from collections.abc import Iterable, Mapping
from typing import Any

from zdice.errors import InputError
from zdice.game.spelling import Spelling
from zdice.reading.rule_files import load_rules
from zdice.rules.ruleset import HAND, RuleSet
from zdice.validation.read.tables import PAIRS
from zdice.validation.report import Report
from zdice.validation.validate import validate


class Recorder:
    """Call `turn` before each turn and `roll` after each roll, and `check` at the end.

    >>> log = Recorder()
    >>> log.turn()
    >>> log.roll([("red", "feet"), ("green", "brain"), ("green", "brain")])
    >>> log.roll(["green", "green", "yellow"], ["brain", "feet", "shotgun"])
    >>> log.check().mechanisms["feet"]
    'wrong'
    """

    def __init__(self, rules: RuleSet | str = "base", *, words: Mapping[str, str] | None = None) -> None:
        self._rules, self._words = load_rules(rules), words
        self._rows: list[dict[str, object]] = []
        self._labels: dict[str, object] = {}
        self._turns = 0

    def turn(self, player: object = None, game: object = None) -> None:
        """With both, the order of play and the end of each game are checked."""
        self._turns += 1
        self._labels = {"game": game, "player": player, "turn": self._turns, "score": None, "total": None}

    def roll(
        self, dice: Iterable[Any], faces: Iterable[Any] | None = None, *, bus: Any = None, gave_up: Any = None
    ) -> None:
        """Pairs of a colour and a face, or the colours and then the faces. Enums are known by their names."""
        if not self._turns:
            raise InputError("call turn() before each turn's first roll")
        try:
            pairs = [(die, face) for die, face in (dice if faces is None else zip(dice, faces, strict=True))]
        except (TypeError, ValueError):
            raise InputError("roll() takes (colour, face) pairs, or a list of colours and one of faces") from None
        if len(pairs) > HAND:
            raise InputError(f"a roll has at most {HAND} dice, not {len(pairs)}")
        row = self._labels | {"bus": _word(bus), "gave_up": _word(gave_up)}
        for (die_column, face_column), (die, face) in zip(PAIRS, pairs, strict=False):
            row |= {die_column: _word(die), face_column: _word(face)}
        self._rows.append(row)

    def score(self, score: int, total: int | None = None) -> None:
        """What the turn banked, and perhaps that player's total after it."""
        if not self._rows or self._rows[-1]["turn"] != self._turns:
            raise InputError("call score() after the turn's last roll")
        self._rows[-1] |= {"score": score, "total": total}

    def check(self, strategy: Spelling | list[Spelling] | None = None, *, alpha: float = 0.001) -> Report:
        """The report, which is true if all is consistent: so `assert log.check()` is a test."""
        return validate(self._rows, strategy, self._rules, alpha=alpha, words=self._words)


def _word(thing: object) -> object:
    return getattr(thing, "name", thing)
