"""Scores, wins and final scores, as programs print them."""

import re
from collections import Counter
from collections.abc import Iterator

from zdice.errors import InputError
from zdice.reading.lines import LONGEST_LINE
from zdice.validation.evidence import FinalScores, Tournament, tournament
from zdice.validation.read.counts import count_of
from zdice.validation.read.reading import (
    MOST_NAMES,
    Aside,
    CutOff,
    Numbered,
    Reading,
    at_line,
    short_lines,
    way_forward,
)
from zdice.validation.read.tables import Row, Table, label_of

FEWEST_IN_A_ROW = 4  # rows with fewer numbers are more likely a table's, and need its header
BEYOND = 100  # no histogram has a count for this score

_COUNTER = re.compile(r"[^\d\[{]*\{(?:\s*['\"]?\d+['\"]?:\s*\d+,?)+\s*\}\)?")
_TALLIED = re.compile(  # as in `3 brains: 405 ####`, or `scored 3 in 405 turns`
    r"(?i)(?=.*(?:score|brain|times))\W*(?:score[ds]?(?: of)?\W*)?(\d+\+?)(?: brains?)?"
    r"(?:\s*(?::|=>?|->)\s*|\D+(?=[\d,]+ (?:time|turn)))(\d[\d,.]*%?)(?: times?| turns?)?(?:\s[^a-z]*)?"
)
_SCORED = re.compile(  # as in `Turn 1: scored 3`
    r"(?i).{0,80}?\bturn\W*\d+\b(?:.*?\b(?:score[ds]?|banked|banks|ate)\W+(?<!-)(\d+)\b.*"
    r"|\W+(?<!-)(\d+)(?: brains?)?|.*\bbust.*)"
)
_NUMBERS = re.compile(r'(?:[^\d\[]*[\[(])?[\s"]*\d[\d\s,;."]*[\])]*')  # a list, or a line of one

_COUNT = r"\d{1,3}(?:[,.\u00a0\u202f]\d{3})+|\d[\d.]*\s*%?"
_TITLE = r"\W*(?P<title>wins|ties)\W*"
_UNDER_A_TITLE = (_TITLE, rf"(?P<name>.*?\S):?[\s,;]+?(?P<count>{_COUNT})")
_IN_WORDS = (
    _TITLE,
    rf"\W*(?:ties|tied|draws)(?: games)?\W+(?P<shared>{_COUNT}).*",
    rf"(?P<shared>{_COUNT}) (?:ties|draws|games (?:were )?tied).*",
    rf"(?P<name>.{{1,80}}?\S):\s+(?P<count>{_COUNT}) wins\b[^a-z]*",
    rf"(?!\W*(?:game|round) ?#?\d)(?P<name>.{{1,80}}?\S)\W*\s(?:has )?(?:wins|won)\W+(?P<count>{_COUNT})"
    r"(?: (?:out )?of (?:the )?(?P<games>[\d,]+))?(?: games?| matches| times?)?(?:\W*|\W+[\d.]+ ?%.*|\s*\(.*)",
    r".*?(?P<games>\d[\d,. ]{0,20}) games.*",
)
_A_SEAT = re.compile(
    r"(?i)\b(?:seat|start(?:er|ing)|won|wins|(?:first|second|last) (?:player|mover|to))\b|(?:^|ing )(?:first|second)$"
)
_FINAL = re.compile(r"([^|:]*?\S)\s*[\s=]\s*(\d{1,9})(?:\.0)?\s*(?:\||$)")


def score_table(reading: Reading, head: list[str], lines: Iterator[str]) -> Table | None:
    """If most of the `head` is a Counter, a sentence for each count or for each turn, or bare numbers."""
    if len(head) == 1 and _COUNTER.fullmatch(head[0]):
        return _table(((1, list(pair)) for pair in re.findall(r"(\d+)['\"]?:\s*(\d+)", head[0])), "score", "count")
    tallied = [found[1] for line in head if (found := _TALLIED.fullmatch(line[:LONGEST_LINE]))]
    if len(set(tallied)) == len(tallied) > max(len(head) / 2, 1):
        return _table(_sentences(reading, lines, _TALLIED, r"\W*((score\D*)?\d|bust)"), "score", "count")
    if sum(bool(_SCORED.fullmatch(line[:LONGEST_LINE])) for line in head) * 2 > len(head) > 1:
        if not (reading.form or re.search(r"(?i)\b(?:scored|banked|banks|ate)\b", " ".join(head))):
            reading.doubt = "its scores may not be those of single turns; if they are, say --format scores"
        return _table(_sentences(reading, lines, _SCORED, r"\W*turn\W*\d+\W+\w"), "score")
    lists = [line for line in head if _NUMBERS.fullmatch(line)]
    is_listed = any("[" in line for line in lists) or len(lists) * 2 > len(head)
    if not is_listed or (len(lists) > 1 and 1 < max(len(_numbers_in(line)) for line in lists) < FEWEST_IN_A_ROW):
        return None
    roles = ("count", "score") if reading.form == "histogram" else ("score", "")  # a turn's place is of no use
    return _table(_listed(reading, lines), *roles)


def _table(rows: Numbered[Row], *roles: str) -> Table:
    return Table(rows, [*roles], {role: at for at, role in enumerate(roles) if role}, "printed")


def _sentences(reading: Reading, lines: Iterator[str], pattern: re.Pattern[str], like_one: str) -> Numbered[Row]:
    """A line that only begins `like_one` is not passed over, as the rest would then be skewed."""

    def read(line: str) -> Row:
        if found := pattern.fullmatch(line := line.strip(" \t,;")):
            return [*filter(None, found.groups())] or ["0"]  # a bust has no number
        if re.match(like_one, line, re.IGNORECASE):
            raise InputError(way_forward("it is unlike the lines that give the scores"))
        raise Aside(line and "a line of text")

    return reading.each(short_lines(lines), read)


def _numbers_in(line: str) -> list[str]:
    return re.findall(r"-?\d[\d.]*(?:,0$)?|\.\.\.", line.strip(' \t,;"'))


def _listed(reading: Reading, lines: Iterator[str]) -> Numbered[Row]:
    """Each number, and its place in its list: which is in brackets, a row, or a column."""
    inside, place, is_long, is_high = False, 0, False, False
    for number, line in enumerate(lines, 1):
        if inside or _NUMBERS.fullmatch(line.strip(" \t,;")):
            texts = _numbers_in(line)
            place, inside = place if inside or len(texts) == 1 else 0, (inside or "[" in line) and "]" not in line
            for text in texts:
                yield number, [text, str(place)]
                is_long, is_high = is_long or (place > BEYOND and text != "0"), is_high or len(label_of(text)) > 2
                place += 1
        elif re.match(r"\s*-?\d[^a-z]*$", line):
            raise at_line(number, way_forward("cannot read it as scores"))
        elif line.strip(" \t,;"):
            reading.skip("a line of text", number)
    if not reading.form and (is_high or not is_long):
        reading.doubt = "its numbers may be counts of each score from 0; say --format histogram, or --format scores"


def _told(line: str, patterns: tuple[str, ...]) -> dict[str, str]:
    """The named groups of the first pattern that fits."""
    found = next(filter(None, (re.fullmatch(one, line, re.IGNORECASE) for one in patterns)), None)
    return {key: text for key, text in found.groupdict().items() if text} if found else {}


def tells_of_wins(head: list[str]) -> bool:
    told = [key for line in head for key in _told(line, _IN_WORDS)]
    return "title" in told or told.count("name") > 1


def wins(reading: Reading, lines: Iterator[str]) -> Tournament:
    """Under the titles `Wins:` and `Ties:`, or as `ann won 512 games`."""
    counts, title, totals = {"wins": Counter[str](), "ties": Counter[str]()}, "", dict[str, int]()
    wordings = set[tuple[str, bool]]()  # of the players' lines: all but the name and the numbers, and if it is a seat

    def read(line: str) -> tuple[dict[str, str], dict[str, int]]:
        """Its parts, and those that are numbers."""
        if (line := line.strip(' \t",;')).lower().startswith("total"):
            raise Aside("a row of totals")
        if not (told := _told(line, _UNDER_A_TITLE if title else _IN_WORDS)):
            raise Aside(line and "a line of text")
        if name := told.get("name"):
            rest = "" if title else line.removeprefix(name)
            wordings.add((re.sub(r"\(.*|[\d\s.,s]", "", rest), bool(_A_SEAT.search(name))))
        if len(wordings) > 1:
            raise InputError(way_forward("this line is not surely one player's wins; give just those, a line each"))
        return told, {key: count_of(told[key]) for key in told.keys() & {"count", "shared", "games"}}

    for number, (told, numbers) in reading.each(short_lines(lines), read):
        tally, totals = counts[(title := told.get("title", title).lower()) or "wins"], totals | numbers
        if ("title" in told and tally) or told.get("name") in tally:
            raise at_line(number, way_forward("a second tournament seems to begin here; give one at a time"))
        if "name" in told:
            tally[told["name"]] = numbers["count"]
        if len(tally) > MOST_NAMES:
            raise at_line(number, f"more than the limit of {MOST_NAMES} players")
    reading.read_as, (won, ties) = "a win table", counts.values()
    if ties.keys() - won.keys():
        raise InputError(way_forward("the ties name a player that the wins do not"))
    names = sorted(won) if all(re.fullmatch(r"(?i)player ?\d", name) for name in won) else list(won)
    games = won.total() + totals["shared"] if totals.get("shared") else totals.get("games")
    return tournament(names, [won[name] for name in names], [ties[name] for name in names] if ties else [], games)


def tells_of_games(head: list[str]) -> bool:
    return sum(bool(_scores_in(line)) for line in head) * 2 >= len(head)


def _scores_in(line: str) -> dict[str, int] | None:
    """From `Game 1  Round 4 : ann 3 | bo 13`."""
    _, colon, listed = line.strip(" \t|,;").replace('"', "").rpartition(":")
    listed = (re.sub(r"[,;\t]", "|", listed) if colon and "game" in line.lower() else listed).strip(" \t|")
    if "|" not in listed or len(listed) > 1000:
        return None
    found = {name.strip(): int(score) for name, score in _FINAL.findall(listed)}
    return found if len(found) == listed.count("|") + 1 else None


def final_scores(reading: Reading, lines: Iterator[str]) -> FinalScores:
    def read(line: str) -> dict[str, int]:
        if scores := _scores_in(line):
            return scores
        if re.search(r"(?i)^\W*game\s*\d|\|.*\d\W*$", line):
            raise CutOff(way_forward("cannot read it as a name and a score for each player"))
        raise Aside(line.strip(" \t|,;") and "a line of text")

    reading.read_as = "final scores, a game a line"
    return FinalScores(reading.each(short_lines(lines), read))
