"""Scores, histograms and results of games, from rows and columns."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, islice
from statistics import median_high
from typing import TypeVar

from zdice.errors import InputError, quoted
from zdice.reading.spreadsheet import heading, whole_number
from zdice.validation.read.columns import TOTALS, Columns, is_aside, is_number, label_of
from zdice.validation.read.evidence import HIGHEST_SCORE, MOST_NAMES, Notes, Rows, ScoreLog, Scores, Tournament, at_line

T = TypeVar("T")

BUST = -1  # as a histogram's row
SUM_ABOVE = 100  # a score this high that equals the sum of those before it is a row of totals

_FLAGS = dict.fromkeys(("1", "true", "yes", "y", "t", "x", "bust"), True)
_FLAGS |= dict.fromkeys(("0", "false", "no", "n", "f", ""), False)


def _each(read: Callable[[list[str]], T], rows: Rows, header: list[str], notes: Notes) -> Iterator[tuple[int, T]]:
    """Read each row that is data. Any other that cannot be read stops the run."""
    for number, cells in rows:
        try:
            if cells[0][:1].isalpha() and TOTALS.fullmatch(heading(cells[0])):
                raise InputError("a row of totals")
            if header and len(cells) > len(header) and any(cells[len(header) :]):
                raise InputError("it has more cells than the header")
            yield number, read(cells)
        except (InputError, IndexError) as error:
            if not is_aside(number, cells, header, notes):
                raise at_line(number, error) from None


def scores(rows: Rows, columns: Columns, header: list[str], notes: Notes) -> ScoreLog:
    at, bust_at, player_at = columns["score"], columns.get("bust"), columns.get("player")

    def read(cells: list[str]) -> tuple[str | None, int, bool | None]:
        player = None if player_at is None else label_of(cells[player_at])
        if cells[at].strip().lower() == "bust":
            return player, 0, True
        flag = cells[bust_at].strip() if bust_at is not None and bust_at < len(cells) else ""
        return player, _score(cells[at]), _flag(flag) if flag else None

    players: dict[str | None, Scores] = defaultdict(Scores)
    total = 0
    for number, (player, score, bust) in _each(read, rows, header, notes):
        if score > SUM_ABOVE and score == total:
            notes.skip("a row of totals", number)
            continue
        tally, total = players[player], total + score
        if len(players) > MOST_NAMES:
            raise at_line(number, f"more than the limit of {MOST_NAMES} players")
        tally.counts[score] += 1
        tally.first_line.setdefault(score, number)
        if bust is not None:
            tally.busts = (tally.busts or 0) + bust
        if bust and score:
            tally.scoring_busts += 1
            tally.first_line.setdefault(BUST, number)
    return ScoreLog(dict(players))


def _flag(text: str) -> bool:
    word = label_of(text).lower()
    if word not in _FLAGS:
        raise InputError(f"bust must be 1 or 0, yes or no, not {quoted(text)}")
    return _FLAGS[word]


def _score(text: str) -> int:
    if (score := whole_number(text, "a score", grouped=len(text) > 4 and not text.endswith("000"))) > HIGHEST_SCORE:
        raise InputError(f"a score is above the limit of {HIGHEST_SCORE:,}")
    return score


def histogram(rows: Rows, columns: Columns, header: list[str], notes: Notes, turns: int | None) -> ScoreLog:
    tally, amount_at = Scores(), columns.get("count", columns.get("share", 1))
    amounts: dict[int, float] = defaultdict(float)
    steps: list[float] = []  # what each share is rounded to

    def read(cells: list[str]) -> tuple[int | None, float]:
        label, amount = cells[columns["score"]].strip().lower(), cells[amount_at].strip()
        if not label and is_number(amount) and amounts:
            return None, 0.0
        if ends_open := re.fullmatch(r"(?:>=|\u2265)\s*(\d+)|(\d+)\s*(?:\+|or more)", label):
            score = tally.open_from = _score(ends_open[1] or ends_open[2])
        else:
            score = BUST if label in ("bust", "busts", "busted") else _score(label)
        if "count" in columns and not amount.endswith("%"):
            return score, whole_number(amount, "a count", grouped=True)
        if not (
            found := re.fullmatch(r"(\d{0,9})(?:[.,](\d*))?([eE]-\d+)?\s*%?", amount if is_number(amount) else "?")
        ):
            raise InputError(f"cannot read {quoted(amount)} as a share")
        steps.append(0.0 if found[3] else 10.0 ** -len(found[2] or ""))
        return score, float(f"{found[1] or 0}.{found[2] or 0}{found[3] or ''}")

    for number, (score, amount) in _each(read, rows, header, notes):
        if score is None:
            notes.skip("a row of totals", number)
            continue
        if score in amounts:
            notes.skip("a score that is listed again, and added its count", number)
        amounts[score] += amount
        tally.first_line.setdefault(max(score, 0), number)
    scale = _scale(tally, sum(amounts.values()), steps, turns) if steps else 1.0
    for score, amount in amounts.items():
        tally.counts[max(score, 0)] += round(amount * scale)
    tally.busts = round(amounts[BUST]) if BUST in amounts and 0 in amounts and not steps else None
    return ScoreLog({None: tally})


def _scale(tally: Scores, total: float, steps: list[float], turns: int | None) -> float:
    """The turns that one unit of a share stands for, be it a percentage or a fraction. Sets the tally's slack."""
    if turns is None:
        raise InputError("these are percentages, which say nothing without the sample size; add --turns N")
    whole = 100 if total > 2 else 1
    tally.slack = median_high(steps) / 2 * turns / whole
    if abs(total * turns / whole - turns) > len(steps) * tally.slack + turns * 1e-6:
        raise InputError(f"the percentages add up to {total * 100 / whole:g}, not 100")
    return turns / whole


def win_table(rows: Rows, columns: Columns, header: list[str], notes: Notes) -> Tournament:
    def read(cells: list[str]) -> tuple[str, list[int]]:
        name = cells[columns["player"]].strip() if "player" in columns else ""
        if TOTALS.fullmatch(heading(name)):
            raise InputError("a row of totals")
        return name, [count_of(cells[columns[role]]) for role in ("wins", "ties") if role in columns]

    table = [row for _, row in islice(_each(read, rows, header, notes), MOST_NAMES)]
    names = [name or f"player {place}" for place, (name, _) in enumerate(table, 1)]
    if len(set(names)) < len(names) and not header:
        raise InputError("a name is listed twice, so this may not be a table of wins; add a header, such as name,score")
    return tournament(names, [counts[0] for _, counts in table], [n for _, counts in table for n in counts[1:]], None)


def count_of(text: str) -> int:
    if text.strip().endswith("%"):
        raise InputError("these are percentages, which say nothing without the sample size; give the counts")
    return whole_number(text, "a count", grouped=True)


def tournament(names: list[str], wins: list[int], ties: list[int], games: int | None) -> Tournament:
    """From a table in which a shared game is listed for each of those who shared it."""
    if games is not None and games < sum(wins) + max(ties, default=0):
        raise InputError(f"the wins and ties come to more than the {games:,} games played")
    if games is not None and games - sum(wins) > sum(ties) // 2 and ties:
        raise InputError(f"the wins and ties come to less than the {games:,} games played; is a row missing?")
    if len(wins) == 2 and len(set(ties)) > 1:
        raise InputError("with two players, both must have the same number of ties")
    shared = (
        games - sum(wins) if games is not None else max(ties, default=0) if len(wins) == 2 or not any(ties) else None
    )
    return Tournament(names, wins, shared, sum(wins) + (sum(ties) // 2 if shared is None else shared))


def final_scores(rows: Rows, columns: Columns, header: list[str], notes: Notes) -> Iterator[tuple[int, dict[str, int]]]:
    others = {columns.get("game"), columns.get("round")}
    number, first = next(rows)
    names = header or [f"player {n + 1}" for n in range(len(first))]
    seats = {n: name for n, name in enumerate(names) if name and n not in others and heading(name) != "winner"}
    words = [n for n in seats if n < len(first) and not re.search(r"\d", first[n])]
    if words and len(seats) - len(words) >= 2:
        notes.remarks.append(f"did not use the columns {quoted(', '.join(map(seats.pop, words)), 80)}")
    rows = chain([(number, first)], rows)
    return _each(lambda cells: {name: _score(cells[at]) for at, name in seats.items()}, rows, header, notes)
