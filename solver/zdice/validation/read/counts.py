"""Scores, histograms and results of games, from rows and columns."""

import re
from collections import defaultdict
from itertools import islice
from statistics import median_high

from zdice.errors import InputError, quoted
from zdice.reading.spreadsheet import heading, whole_number
from zdice.validation.evidence import Evidence, FinalScores, Scores, Tournament, tournament
from zdice.validation.read.reading import MOST_NAMES, Aside, Reading, at_line, way_forward
from zdice.validation.read.tables import TOTALS, Row, Table, is_number, label_of

HIGHEST_SCORE = 100_000
BUST = -1  # as a histogram's row
SUM_ABOVE = 100  # a score this high that equals the sum of those before it is a row of totals

_FLAGS = dict.fromkeys(("1", "true", "yes", "y", "t", "x", "bust"), True)
_FLAGS |= dict.fromkeys(("0", "false", "no", "n", "f"), False)


def results(reading: Reading, table: Table, head: list[Row]) -> Evidence:
    """From a table without dice, whose first rows are `head`."""
    columns, given = table.columns, table.cells("score", head)
    if reading.form == "rolls" or (not reading.form and "die1" in columns):
        raise InputError(way_forward("a roll log needs each die's colour and face (see --column and --word)"))
    if not (reading.form or columns.keys() & {"score", "wins", "game"}):
        raise InputError(way_forward("no column has dice, scores or wins in it (see --column and --word)"))
    is_list = reading.form == "scores" or len(set(given)) < 0.8 * len(given)  # a histogram has each score once
    if is_list and reading.form != "histogram" and "count" in columns.keys() - reading.mapping:
        columns["turn"] = columns.pop("count")  # it only numbers the turns
    counted = "histogram" if columns.keys() & {"count", "share"} else "scores"
    form = reading.form or ("wins" if "wins" in columns else counted if "score" in columns else "games")
    if form == "games":
        return _final_scores(reading, table, head[0])
    needed = {"scores": "score", "histogram": "score" if counted == form else "count", "wins": "wins"}.get(
        form, "score"
    )
    if needed not in columns:
        raise InputError(f"found no {needed} column; name it with --column {needed}=NAME")
    if form == "wins":
        return _win_table(reading, table)
    return _scores(reading, table) if form == "scores" else _histogram(reading, table)


def _scores(reading: Reading, table: Table) -> dict[str, Scores]:
    table.describe(reading, "turn scores", {})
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
    headers, turns = reading.skipped.get("a repeated header", [0])[0], sum(one.turns for one in players.values())
    if not reading.form and headers * MOST_NAMES > turns:
        reading.doubt = "its header comes so often that it may be a scoreboard; if not, say --format scores"
    return dict(players)


def _score(text: str) -> int:
    if (score := whole_number(text, "a score", grouped=len(text) > 4 and not text.endswith("000"))) > HIGHEST_SCORE:
        raise InputError(f"a score is above the limit of {HIGHEST_SCORE:,}")
    return score


def _histogram(reading: Reading, table: Table) -> dict[str, Scores]:
    table.describe(reading, "a histogram", {})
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


def _win_table(reading: Reading, table: Table) -> Tournament:
    def read(cells: Row) -> tuple[str, list[int]]:
        name = cells[table.columns["player"]].strip() if "player" in table.columns else ""
        if TOTALS.fullmatch(heading(name)):
            raise Aside("a row of totals")
        return name, [count_of(cells[table.columns[role]]) for role in ("wins", "ties") if role in table.columns]

    table.describe(reading, "a win table", {})
    rows = [row for _, row in islice(table.each(reading, read), MOST_NAMES)]
    names = [name or f"player {place}" for place, (name, _) in enumerate(rows, 1)]
    return tournament(names, [counts[0] for _, counts in rows], [n for _, counts in rows for n in counts[1:]], None)


def count_of(text: str) -> int:
    if text.strip().endswith("%"):
        raise InputError("these are percentages, which say nothing without the sample size; give the counts")
    return whole_number(text, "a count", grouped=True)


def _final_scores(reading: Reading, table: Table, first: Row) -> FinalScores:
    others = {table.columns.get("game"), table.columns.get("round")}
    named = enumerate(table.header)
    seats = {at: name for at, name in named if name and at not in others and heading(name) != "winner"}
    with_numbers = {at: name for at, name in seats.items() if at >= len(first) or re.search(r"\d", first[at])}
    seats = with_numbers if len(with_numbers) > 1 else seats
    table.describe(reading, "final scores", dict.fromkeys(seats, "score"))
    return FinalScores(table.each(reading, lambda cells: {name: _score(cells[at]) for at, name in seats.items()}))
