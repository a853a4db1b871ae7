"""Scores, histograms and results of games, from rows and columns."""

import re
from collections import defaultdict
from collections.abc import Iterator

from zdice.errors import InputError, quoted
from zdice.reading.spreadsheet import heading, is_comment, whole_number
from zdice.validation.columns import Columns, is_number
from zdice.validation.records import (
    HIGHEST_SCORE,
    MOST_NAMES,
    Notes,
    ScoreLog,
    Scores,
    Tournament,
)

Rows = Iterator[tuple[int, list[str]]]

_TOTALS = re.compile(r"(grand|sub)?(totals?|sum|mean|average|avg|all|overall|count|summe|gesamt)\d*")
_FLAGS = dict.fromkeys(("1", "true", "yes", "y", "t", "x", "bust"), True)
_FLAGS |= dict.fromkeys(("0", "false", "no", "n", "f", ""), False)


def is_aside(number: int, cells: list[str], header: list[str], notes: Notes) -> bool:
    """Whether a row that could not be read is no data at all. If so, it is noted."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    if not filled:
        return True
    if is_comment(filled[0]):
        notes.skip("a comment", number)
    elif list(map(heading, filled)) == [heading(cell) for cell in header if cell]:
        notes.skip("a repeated header", number)
    elif _TOTALS.fullmatch(heading(filled[0].split()[0])):
        notes.skip("a row of totals", number)
    elif not re.search(r"[^\s|:=+-]", "".join(filled)):
        notes.skip("a ruled line", number)
    elif len(filled) == 1 and len(re.findall(r"[^\W\d]{2,}", filled[0])) > 1:
        notes.skip("a line of text", number)
    else:
        return False
    return True


def at_line(number: int, error: Exception) -> InputError:
    return InputError(f"line {number}: {'it has too few cells' if isinstance(error, IndexError) else error}")


def label_of(text: str) -> str:
    """`3`, `3.0` and ` 3` name the same turn."""
    text = text.strip()
    return text[:-2] if text.endswith((".0", ",0")) else text[:-3] if text.endswith((".00", ",00")) else text


def scores(rows: Rows, columns: Columns, header: list[str], notes: Notes) -> ScoreLog:
    players: dict[str | None, Scores] = defaultdict(Scores)
    at, bust_at, player_at = columns["score"], columns.get("bust"), columns.get("player")
    for number, cells in rows:
        try:
            if cells[0][:1].isalpha() and _TOTALS.fullmatch(heading(cells[0])):
                raise InputError("a row of totals")
            if header and len(cells) > len(header) and any(cells[len(header) :]):
                raise InputError("it has more cells than the header")
            bust = cells[at].strip().lower() == "bust"
            score = 0 if bust else _score(cells[at])
            if bust_at is not None:
                bust = _flag(cells[bust_at] if bust_at < len(cells) else "")
        except (InputError, IndexError) as error:
            if is_aside(number, cells, header, notes):
                continue
            raise at_line(number, error) from None
        tally = players[None if player_at is None else label_of(cells[player_at])]
        if score > 100 and score == sum(s * n for one in players.values() for s, n in one.counts.items()):
            notes.skip("a row of totals", number)
            continue
        if len(players) > MOST_NAMES:
            raise InputError(f"line {number}: more than the limit of {MOST_NAMES} players")
        tally.counts[score] += 1
        tally.first_line.setdefault(score, number)
        if bust or (bust_at is not None and "".join(cells[bust_at : bust_at + 1]).strip()):
            tally.busts = (tally.busts or 0) + bust
        if bust and score and len(tally.scoring_busts) < 10:
            tally.scoring_busts.append(number)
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
    tally, shares, amount_at = Scores(), {}, columns.get("count", columns.get("share", 1))
    amounts: dict[int, float] = defaultdict(float)
    for number, cells in rows:
        try:
            label, amount = cells[columns["score"]].strip().lower(), cells[amount_at].strip()
            if not label and is_number(amount) and amounts:
                notes.skip("a row of totals", number)
                continue
            ends_open = re.fullmatch(r"(?:>=|\u2265)\s*(\d+)|(\d+)\s*(?:\+|or more)", label)
            score = (
                -1
                if label in ("bust", "busts", "busted")
                else _score(ends_open[1] or ends_open[2] if ends_open else label)
            )
            if "count" in columns and not amount.endswith("%"):
                amounts[score] += whole_number(amount, "a count", grouped=True)
            elif found := re.fullmatch(r"(\d*)(?:[.,](\d*))?([eE]-\d+)?\s*%?", amount if is_number(amount) else "?"):
                amounts[score] += float(f"{found[1] or 0}.{found[2] or 0}{found[3] or ''}")
                shares[score] = 0.0 if found[3] else 10.0 ** -len(found[2] or "")
            else:
                raise InputError(f"cannot read {quoted(amount)} as a share")
        except (InputError, IndexError) as error:
            if is_aside(number, cells, header, notes):
                continue
            raise at_line(number, error) from None
        if max(score, 0) in tally.first_line and score >= 0 and -1 not in amounts:
            notes.remarks.append(f"the score {score} is listed again on line {number}, and the counts are added")
        tally.first_line.setdefault(max(score, 0), number)
        tally.open_from = score if ends_open else tally.open_from
    scale = 1.0
    if shares:
        if turns is None:
            raise InputError("these are percentages, which say nothing without the sample size; add --turns N")
        whole = 100 if sum(amounts.values()) > 2 else 1
        scale, tally.slack = (
            turns / whole,
            min(max(shares.values()), sorted(shares.values())[len(shares) // 2]) / 2 * turns / whole,
        )
        if abs(sum(amounts.values()) * scale - turns) > len(amounts) * tally.slack + turns * 1e-6:
            raise InputError(f"the percentages add up to {sum(amounts.values()) * 100 / whole:g}, not 100")
    for score, share in amounts.items():
        tally.counts[max(score, 0)] += round(share * scale)
    tally.busts = round(amounts[-1] * scale) if -1 in amounts and 0 in amounts and not shares else None
    return ScoreLog({None: tally})


def win_table(rows: Rows, columns: Columns, header: list[str], notes: Notes) -> Tournament:
    names, wins, ties = list[str](), list[int](), list[int]()
    for number, cells in rows:
        try:
            name = cells[columns["player"]].strip() if "player" in columns else f"player {len(names) + 1}"
            if _TOTALS.fullmatch(heading(name)):
                raise InputError("a row of totals")
            counts = [count_of(cells[columns[role]]) for role in ("wins", "ties") if role in columns]
        except (InputError, IndexError) as error:
            if is_aside(number, cells, header, notes):
                continue
            raise at_line(number, error) from None
        names.append(name)
        wins.append(counts[0])
        ties += counts[1:]
        if len(names) > MOST_NAMES:
            raise InputError(f"line {number}: more than the limit of {MOST_NAMES} players")
    return tournament(names, wins, ties, None)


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
    seats = {n: name for n, name in enumerate(header) if name and n not in others and heading(name) != "winner"}
    for place, (number, cells) in enumerate(rows):
        seats = seats or {n: f"player {n + 1}" for n in range(len(cells)) if n not in others}
        words = [n for n in seats if not place and n < len(cells) and not re.search(r"\d", cells[n])]
        if words and len(seats) - len(words) >= 2:
            notes.remarks.append(f"did not use the columns {quoted(', '.join(map(seats.pop, words)), 80)}")
        try:
            if _TOTALS.fullmatch(heading(cells[0])):
                raise InputError("a row of totals")
            yield number, {name: _score(cells[at]) for at, name in seats.items()}
        except (InputError, IndexError) as error:
            if not is_aside(number, cells, header, notes):
                raise at_line(number, error) from None
