"""Scores, histograms and results of games, from rows and columns."""

import re
from collections import defaultdict
from itertools import islice
from statistics import median_high

from zdice.errors import InputError, quoted
from zdice.reading.spreadsheet import heading, whole_number
from zdice.validation.read.evidence import MOST_NAMES, Aside, Numbered, Reading, Scores, Tournament, at_line
from zdice.validation.read.tables import TOTALS, Row, Table, is_number, label_of

HIGHEST_SCORE = 100_000
BUST = -1  # as a histogram's row
SUM_ABOVE = 100  # a score this high that equals the sum of those before it is a row of totals

_FLAGS = dict.fromkeys(("1", "true", "yes", "y", "t", "x", "bust"), True)
_FLAGS |= dict.fromkeys(("0", "false", "no", "n", "f"), False)


def scores(reading: Reading, table: Table) -> dict[str, Scores]:
    at, bust_at, player_at = table.columns["score"], table.columns.get("bust"), table.columns.get("player")

    def read(cells: Row) -> tuple[str, int, bool | None]:
        player = "" if player_at is None else cells[player_at]
        if cells[at].strip().lower() == "bust":
            return player, 0, True
        flag = label_of(cells[bust_at]).lower() if bust_at is not None and bust_at < len(cells) else ""
        if flag and flag not in _FLAGS:
            raise InputError(f"bust must be 1 or 0, yes or no, not {quoted(flag)}")
        return player, _score(cells[at]), _FLAGS.get(flag)

    players, total = defaultdict[str, Scores](Scores), 0
    for number, (player, score, bust) in table.each(reading, read):
        if score > SUM_ABOVE and score == total:
            reading.skip("a row of totals", number)
            continue
        tally, total = players[label_of(player) if reading.by_player else ""], total + score
        if len(players) > MOST_NAMES:
            raise at_line(number, f"more than the limit of {MOST_NAMES} players")
        tally.add(number, score)
        if bust is not None:
            tally.busts = (tally.busts or 0) + bust
        if bust and score:
            tally.scoring_busts.add(number, "a bust scores")
    return dict(players)


def _score(text: str) -> int:
    if (score := whole_number(text, "a score", grouped=len(text) > 4 and not text.endswith("000"))) > HIGHEST_SCORE:
        raise InputError(f"a score is above the limit of {HIGHEST_SCORE:,}")
    return score


def histogram(reading: Reading, table: Table) -> dict[str, Scores]:
    tally, amounts, lines = Scores(), defaultdict[int, float](float), dict[int, int]()
    steps: list[float] = []  # what each share is rounded to

    def read(cells: Row) -> tuple[int, float]:
        label = cells[table.columns["score"]].strip().lower()
        amount = cells[table.columns.get("count", table.columns.get("share", 1))].strip()
        if not label and is_number(amount) and amounts:
            raise Aside("a row of totals")
        if ends_open := re.fullmatch(r"(?:>=|\u2265)\s*(\d+)|(\d+)\s*(?:\+|or more)", label):
            score = tally.open_from = _score(ends_open[1] or ends_open[2])
        else:
            score = BUST if label in ("bust", "busts", "busted") else _score(label)
        if "count" in table.columns and not amount.endswith("%"):
            return score, count_of(amount)
        if not (share := re.fullmatch(r"(?=[.,]?\d)(\d{0,9})(?:[.,](\d*))?([eE]-\d+)?\s*%?", amount)):
            raise InputError(f"cannot read {quoted(amount)} as a share")
        steps.append(0.0 if share[3] else 10.0 ** -len(share[2] or ""))
        return score, float(f"{share[1] or 0}.{share[2] or 0}{share[3] or ''}")

    for number, (score, amount) in table.each(reading, read):
        if lines.setdefault(score, number) != number:
            reading.skip("a score that is listed again, and added its count", number)
        amounts[score] += amount
    scale, tally.slack = _scale(sum(amounts.values()), steps, reading.turns) if steps else (1.0, 0.0)
    for score, amount in amounts.items():
        tally.add(lines[score], max(score, 0), round(amount * scale))
    tally.busts = round(amounts[BUST]) if BUST in amounts and 0 in amounts and not steps else None
    return {"": tally}


def _scale(total: float, steps: list[float], turns: int | None) -> tuple[float, float]:
    """The turns that one unit of a share stands for, percentage or fraction, and how far a count may be out."""
    if turns is None:
        raise InputError("these are percentages, which say nothing without the sample size; add --turns N")
    whole = 100 if total > 2 else 1
    slack = median_high(steps) / 2 * turns / whole
    if abs(total * turns / whole - turns) > len(steps) * slack + turns * 1e-6:
        raise InputError(f"the percentages add up to {total * 100 / whole:g}, not 100")
    return turns / whole, slack


def win_table(reading: Reading, table: Table) -> Tournament:
    def read(cells: Row) -> tuple[str, list[int]]:
        name = cells[table.columns["player"]].strip() if "player" in table.columns else ""
        if TOTALS.fullmatch(heading(name)):
            raise Aside("a row of totals")
        return name, [count_of(cells[table.columns[role]]) for role in ("wins", "ties") if role in table.columns]

    rows = [row for _, row in islice(table.each(reading, read), MOST_NAMES)]
    names = [name or f"player {place}" for place, (name, _) in enumerate(rows, 1)]
    if len(set(names)) < len(names) and not table.header:
        raise InputError("a name is listed twice, so this may not be a table of wins; add a header, such as name,score")
    return tournament(names, [counts[0] for _, counts in rows], [n for _, counts in rows for n in counts[1:]], None)


def count_of(text: str) -> int:
    if text.strip().endswith("%"):
        raise InputError("these are percentages, which say nothing without the sample size; give the counts")
    return whole_number(text, "a count", grouped=True)


def tournament(names: list[str], wins: list[int], ties: list[int], games: int | None) -> Tournament:
    """From a table in which a shared game is listed for each of those who shared it."""
    most = max(ties, default=0)
    if games is not None and games < sum(wins) + most:
        raise InputError(f"the wins and ties come to more than the {games:,} games played")
    if games is not None and games - sum(wins) > sum(ties) // 2 and ties:
        raise InputError(f"the wins and ties come to less than the {games:,} games played; is a row missing?")
    if len(wins) == 2 and len(set(ties)) > 1:
        raise InputError("with two players, both must have the same number of ties")
    shared = games - sum(wins) if games is not None else most if len(wins) == 2 or not most else None
    return Tournament(names, wins, shared, sum(wins) + (sum(ties) // 2 if shared is None else shared))


def final_scores(reading: Reading, table: Table, first: Row) -> Numbered[dict[str, int]]:
    others = {table.columns.get("game"), table.columns.get("round")}
    names = table.header or [f"player {n + 1}" for n in range(len(first))]
    seats = {n: name for n, name in enumerate(names) if name and n not in others and heading(name) != "winner"}
    words = [n for n in seats if n < len(first) and not re.search(r"\d", first[n])]
    if words and len(seats) - len(words) >= 2:
        reading.notes.append(f"did not use the columns {quoted(', '.join(map(seats.pop, words)), 80)}")
    return table.each(reading, lambda cells: {name: _score(cells[at]) for at, name in seats.items()})
