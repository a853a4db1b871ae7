"""Is this simulator right?"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from zdice.checked import checked
from zdice.errors import InputError, unknown
from zdice.game.spelling import Spelling, read_strategies
from zdice.reading.lines import read_lines
from zdice.reading.rule_files import load_rules, readings
from zdice.rules.ruleset import RuleSet
from zdice.validation.evidence import Evidence, FinalScores, Scores, Tournament
from zdice.validation.read.forms import FORMS, from_lines, from_table
from zdice.validation.read.own_words import translator
from zdice.validation.read.reading import Reading, way_forward
from zdice.validation.read.records import LONGEST_DOCUMENT, table_of
from zdice.validation.read.tables import NAMES, USUAL
from zdice.validation.report import MOST_NOTES, Report
from zdice.validation.rolls.check import check_rolls
from zdice.validation.scores import check_scores
from zdice.validation.wins import check_finals, check_wins, tally

Data = str | os.PathLike[str] | Iterable[int] | Iterable[Mapping[str, Any]] | Iterable[Sequence[Any]]


@checked
def validate(
    data: Data,
    strategy: Spelling | list[Spelling] | None = None,
    rules: RuleSet | str | None = None,
    *,
    alpha: float = 0.001,
    shuffle_seats: bool = False,
    format: str | None = None,
    columns: Mapping[str, str] | None = None,
    words: Mapping[str, str] | None = None,
    turns: int | None = None,
) -> Report:
    """Check a file, or an iterable of turn scores or of rolls.

    A roll is a mapping with the columns of a roll log, or a sequence of them in order, from `turn` on.
    With no `rules`, they are those that the log names, or else `base`. Either reading of the refill passes, unless the
    rules give one. `words` maps the program's own words to ours, as in `{"tiro": "shotgun"}`.

    >>> report = validate([(1, 1, "red", "feet", "green", "brain", "green", "brain"), (1, 2, *["green", "brain"] * 3)])
    >>> report.verdict, report.mechanisms["feet"]
    ('inconsistent', 'wrong')
    """
    if format not in (None, *FORMS):
        raise unknown("format", format, FORMS)
    for role, name in (columns or {}).items():
        if role not in NAMES:
            raise unknown("column role", role, NAMES)
        if not name.strip():
            raise InputError(f"--column {role}= needs the column's name or number")
    spellings = strategy if isinstance(strategy, list) else [] if strategy is None else [strategy]
    reading = Reading(
        load_rules(rules or "base"), bool(rules), format, columns or {}, turns, by_player=len(spellings) > 1
    )
    translate = translator(reading.rules, words) if words else None
    try:
        if isinstance(data, str | os.PathLike):
            lines = read_lines(data, longest=LONGEST_DOCUMENT)
            evidence = from_lines(reading, map(translate, lines) if translate else lines)
        else:
            rows = (_in_our_words(row, translate) for row in map(_named, data)) if translate else map(_named, data)
            evidence = from_table(reading, table_of(reading, enumerate(rows, 1), "from Python"))
        return judge(evidence, reading, spellings, alpha, shuffle_seats)
    except RecursionError:
        raise InputError("its records are nested too deeply") from None


def _named(row: Any) -> Any:
    if isinstance(row, Mapping):
        return dict(row)
    if isinstance(row, str) or not isinstance(row, Iterable):
        return row
    cells = list(row)
    return dict(zip(("score", "bust") if len(cells) <= 2 else ("turn", "roll", *USUAL), cells, strict=False))


def _in_our_words(row: Any, translate: Callable[[str], str]) -> Any:
    if isinstance(row, dict):
        return {translate(str(key)): _in_our_words(cell, translate) for key, cell in row.items()}
    if isinstance(row, list | tuple):
        return [_in_our_words(one, translate) for one in row]
    return row if row is None else translate(str(row))


def judge(evidence: Evidence, reading: Reading, spellings: list[Spelling], alpha: float, shuffle: bool) -> Report:
    if not 1e-9 <= alpha <= 0.5:
        raise InputError("alpha must be from 1e-9 to 0.5")
    if isinstance(evidence, dict | Tournament | FinalScores):
        report = _check_results(evidence, reading, spellings, alpha, shuffle)
    else:
        report = check_rolls(evidence, reading, spellings, alpha)
    report.read_as, report.notes = reading.read_as, [*reading.notes, *report.notes]
    if reading.is_printed and {name for name, status in report.mechanisms.items() if status == "wrong"} <= {"log"}:
        reading.doubt = reading.doubt or "its busts or its scores may not mean what they seem to"
    if reading.doubt and not report.consistent:
        raise InputError(way_forward(f"cannot be sure of this log: {reading.doubt}"))
    for what, (count, first) in reading.skipped.items():
        where = f" (line {first})" if count == 1 else f", {count:,} times from line {first}"
        report.notes.append(f"passed over {what}{where}")
    if len(report.notes) > MOST_NOTES:
        report.notes[MOST_NOTES - 1 :] = [f"there are {len(report.notes) - MOST_NOTES + 1} more notes like these"]
    return report


def _check_results(
    results: dict[str, Scores] | Tournament | FinalScores,
    reading: Reading,
    spellings: list[Spelling],
    alpha: float,
    shuffle: bool,
) -> Report:
    """Scores and wins seldom tell the readings of the refill apart, so the second is tried only if the first fails."""
    games = tally(reading.rules, results, bool(spellings), shuffle) if isinstance(results, FinalScores) else results

    def under(rules: RuleSet) -> Report:
        report, strategies = Report(alpha, rules), read_strategies(rules, spellings)
        if isinstance(games, dict):
            check_scores(report, rules, games, strategies)
        elif isinstance(games, Tournament):
            check_wins(report, rules, games, strategies, shuffle)
        else:
            check_finals(report, rules, games, strategies, shuffle)
        return report

    printed, *others = readings(reading.rules)
    if not (report := under(printed)).consistent:
        for other in (under(rules) for rules in others):
            if other.consistent:
                other.refill = other.rules.refill
                return other
    return report


@checked
def assert_consistent(
    data: Data,
    strategy: Spelling | list[Spelling] | None = None,
    rules: RuleSet | str | None = None,
    *,
    alpha: float = 0.001,
) -> None:
    """For your own tests: raise AssertionError, with the whole report, unless `validate` finds the data consistent.

    >>> assert_consistent([2, 0, 0, 4, 5, 1, 3, 0], "stop when shotguns >= 2")
    """
    __tracebackhide__ = True
    if not (report := validate(data, strategy, rules, alpha=alpha)).consistent:
        raise AssertionError(str(report))
