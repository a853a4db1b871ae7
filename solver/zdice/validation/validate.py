"""Is this simulator right?"""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from zdice.errors import InputError, unknown
from zdice.game.spelling import Spelling, read_strategies
from zdice.reading.lines import read_lines
from zdice.reading.rule_files import load_rules
from zdice.rules.ruleset import RuleSet
from zdice.validation.read.evidence import Evidence, FinalScores, Notes, RollLog, Tournament
from zdice.validation.read.forms import FORMS, LONGEST_DOCUMENT, Reader
from zdice.validation.report import MOST_NOTES, Report
from zdice.validation.rolls.check import check_rolls
from zdice.validation.scores import check_scores
from zdice.validation.wins import check_finals, check_wins

Data = str | os.PathLike[str] | Iterable[int] | Iterable[Mapping[str, Any]] | Iterable[Sequence[Any]]

_ROLL = ("turn", "roll", "die1", "face1", "die2", "face2", "die3", "face3", "bus", "gave_up")


def validate(
    data: Data,
    strategy: Spelling | list[Spelling] | None = None,
    rules: RuleSet | str = "base",
    *,
    alpha: float = 0.001,
    shuffle_seats: bool = False,
    format: str | None = None,
    columns: Mapping[str, str] | None = None,
    turns: int | None = None,
) -> Report:
    """Check a file, or an iterable of turn scores or of rolls.

    A roll is a mapping with the columns of a roll log, or a sequence of them in order, from `turn` on.

    >>> report = validate([(1, 1, "red", "feet", "green", "brain", "green", "brain"), (1, 2, *["green", "brain"] * 3)])
    >>> report.verdict, report.mechanisms["feet"]
    ('inconsistent', 'wrong')
    """
    rules, notes = load_rules(rules), Notes()
    if format not in (None, *FORMS):
        raise unknown("format", format, FORMS)
    reader = Reader(rules, notes, format, columns or {}, turns)
    try:
        if isinstance(data, str | os.PathLike):
            evidence = reader.from_lines(read_lines(data, longest=LONGEST_DOCUMENT))
        else:
            evidence = reader.from_objects(enumerate(map(_named, data), 1), "from Python")
        return judge(evidence, notes, rules, strategy, alpha, shuffle_seats)
    except RecursionError:
        raise InputError("its records are nested too deeply") from None


def _named(row: Any) -> Mapping[str, Any]:
    if isinstance(row, Mapping):
        return row
    if isinstance(row, str) or not isinstance(row, Iterable):
        return {"score": row}
    cells = list(row)
    return dict(zip(("score", "bust") if len(cells) <= 2 else _ROLL, cells, strict=False))


def judge(
    evidence: Evidence,
    notes: Notes,
    rules: RuleSet,
    strategy: Spelling | list[Spelling] | None,
    alpha: float,
    shuffle: bool,
) -> Report:
    if not 1e-9 <= alpha <= 0.5:
        raise InputError("alpha must be from 1e-9 to 0.5")
    strategies = read_strategies(
        rules, strategy if isinstance(strategy, list) else [] if strategy is None else [strategy]
    )
    report = Report(alpha, notes.read_as)
    if isinstance(evidence, RollLog):
        check_rolls(report, rules, evidence.turns, strategies, notes)
    elif isinstance(evidence, FinalScores):
        check_finals(report, rules, evidence, strategies, shuffle)
    elif isinstance(evidence, Tournament):
        check_wins(report, rules, evidence, strategies, shuffle)
    else:
        check_scores(report, rules, evidence, strategies)
    if notes.doubt and not report.consistent:
        raise InputError(f"this log does not follow the rules as it was read, but {notes.doubt}")
    report.notes = notes.all() + report.notes
    if len(report.notes) > MOST_NOTES:
        report.notes[MOST_NOTES - 1 :] = [f"there are {len(report.notes) - MOST_NOTES + 1} more notes like these"]
    return report


def assert_consistent(
    data: Data,
    strategy: Spelling | list[Spelling] | None = None,
    rules: RuleSet | str = "base",
    *,
    alpha: float = 0.001,
) -> None:
    """For your own tests: raise AssertionError, with the whole report, unless `validate` finds the data consistent.

    >>> assert_consistent([2, 0, 0, 4, 5, 1, 3, 0], "stop when shotguns >= 2")
    """
    __tracebackhide__ = True
    if not (report := validate(data, strategy, rules, alpha=alpha)).consistent:
        raise AssertionError(str(report))
