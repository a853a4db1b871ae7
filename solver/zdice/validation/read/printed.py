"""Scores, wins and final scores, as programs print them."""

import re
from collections import Counter
from collections.abc import Iterator

from zdice.errors import InputError
from zdice.validation.evidence import Tournament, tournament
from zdice.validation.read.counts import count_of
from zdice.validation.read.reading import HIGH_SCORE, MOST_NAMES, Aside, CutOff, Numbered, Reading, at_line, way_forward
from zdice.validation.read.tables import Row, Table, label_of

FEWEST_IN_A_ROW = 4  # rows with fewer numbers are more likely a table's, and need its header

_NUMBER = r"\d{1,3}(?:[,.\u00a0\u202f]\d{3})+|\d[\d.]*\s*%?"
_TITLE = r"\W*(?P<section>wins|ties)\W*"
_UNDER_A_TITLE = (_TITLE, rf"(?P<name>.*?\S):?[\s,;]+?(?P<count>{_NUMBER})")
_IN_WORDS = (
    _TITLE,
    rf"\W*(?:ties|tied|draws)(?: games)?\W+(?P<shared>{_NUMBER}).*",
    rf"(?P<shared>{_NUMBER}) (?:ties|draws|games (?:were )?tied).*",
    rf"(?P<name>.{{1,80}}?\S):\s+(?P<count>{_NUMBER}) wins\b.*",
    rf"(?P<name>.{{1,80}}?\S)\W*\s(?:has )?(?:wins|won)\W+(?P<count>{_NUMBER}).*",
    r".*?(?P<games>\d[\d,. ]{0,20}) games.*",
)
_A_SEAT = re.compile(r"(?i)\b(?:seat|starter|won|wins|(?:first|second|last|starting) (?:player|mover|to)|ing first)\b")
_NOT_A_TALLY = re.compile(
    r"(?i)^\W*(?:game|round) ?#?\d|w(?:ins|on)\W+\d+ ?(?:-|to) ?\d|\bw(?:ins|on)\b.*\bw(?:ins|on)\b"
)
_FINAL = re.compile(r"([^|:]*?\S)\s*[\s=]\s*(\d{1,9})(?:\.0)?\s*(?:\||$)")
_SCORED = re.compile(
    r"(?i)\b(?:scored?|scores|banked|banks|ate|brains this turn)\s*[:= ]\s*(\d+)\b"
    r"|\bturn \d+\W+(\d+)(?: brains?)?$|\bbust"
)
_COUNTED = re.compile(r"[^\d\[{]*\{(?:\s*['\"]?\d+['\"]?:\s*\d+,?)+\s*\}\)?")
_TALLIED = re.compile(  # as in `3 brains: 405 ####`, or `scored 3 in 405 turns`
    r"(?i)(?=.*(?:score|brain|times))\W*(?:score[ds]?(?: of)?\W*)?(\d+\+?)(?: brains?)?"
    r"(?:\s*(?::|=>?|->)\s*|\D+(?=[\d,]+ (?:time|turn)))(\d[\d,]*)(?: times?| turns?)?(?:\s[^a-z]*)?"
)
_NUMBERS = re.compile(r'(?:[^\d\[]*[\[(])?[\s"]*\d[\d\s,;."]*[\])]*')  # a list, or a line of one


def _told(line: str, patterns: tuple[str, ...]) -> dict[str, str]:
    """The named groups of the first pattern that fits."""
    return next((found.groupdict() for one in patterns if (found := re.fullmatch(one, line, re.IGNORECASE))), {})


def tells_of_wins(lines: list[str]) -> bool:
    told = [key for line in lines for key in _told(line, _IN_WORDS)]
    return "section" in told or told.count("name") > 1


def wins(reading: Reading, lines: Numbered[str]) -> Tournament:
    """Under the titles `Wins:` and `Ties:`, or as `ann won 512 games`."""
    sections, section, totals = {"wins": Counter[str](), "ties": Counter[str]()}, "", dict[str, int]()
    shapes = set[tuple[str, bool]]()  # of the players' lines: all but the name and the numbers, and if it is a seat

    def read(line: str) -> dict[str, str]:
        if (line := line.strip(' \t",;')).lower().startswith("total"):
            raise Aside("a row of totals")
        if not (told := _told(line, _UNDER_A_TITLE if section else _IN_WORDS)):
            raise Aside(line and "a line of text")
        if name := told.get("name"):
            rest = "" if section else line.removeprefix(name)
            shapes.add((re.sub(r"\(.*|[\d\s.,s]", "", rest), bool(_A_SEAT.search(name))))
            if len(shapes) > 1 or (not section and _NOT_A_TALLY.search(line)):
                raise InputError(way_forward("this line is not surely one player's wins; give just those, a line each"))
        totals.update({key: count_of(told[key]) for key in told.keys() & {"count", "shared", "games"}})
        return told

    for number, told in reading.each(lines, read):
        counts = sections[(section := told.get("section", section).lower()) or "wins"]
        if ("section" in told and counts) or told.get("name") in counts:
            raise at_line(number, way_forward("a second tournament seems to begin here; give one at a time"))
        if "name" in told:
            counts[told["name"]] = totals["count"]
        if len(counts) > MOST_NAMES:
            raise at_line(number, f"more than the limit of {MOST_NAMES} players")
    won, ties = sections.values()
    if ties.keys() - won.keys():
        raise InputError(way_forward("the ties name a player that the wins do not"))
    names = sorted(won) if all(re.fullmatch(r"(?i)player ?\d", name) for name in won) else list(won)
    games = won.total() + totals["shared"] if totals.get("shared") else totals.get("games")
    return tournament(names, [won[name] for name in names], [ties[name] for name in names] if ties else [], games)


def tells_of_games(lines: list[str]) -> bool:
    return sum(bool(_scores_in(line)) for line in lines) * 2 >= len(lines)


def _scores_in(line: str) -> dict[str, int] | None:
    """From `Game 1  Round 4 : ann 3 | bo 13`."""
    _, colon, listed = line.replace('"', "").rpartition(":")
    listed = (re.sub(r"[,;\t]", "|", listed) if colon and "game" in line.lower() else listed).strip(" \t|")
    if "|" not in listed or len(listed) > 1000:
        return None
    found = {name.strip(): int(score) for name, score in _FINAL.findall(listed)}
    return found if len(found) == listed.count("|") + 1 else None


def final_scores(reading: Reading, lines: Numbered[str]) -> Numbered[dict[str, int]]:
    begun = False

    def read(line: str) -> dict[str, int]:
        nonlocal begun
        if scores := _scores_in(line := line.strip(" \t|,;")):
            begun = True
            return scores
        if (begun and "|" in line) or re.match(r"(?i)game\s*\d", line):
            raise CutOff(way_forward("cannot read it as a name and a score for each player"))
        raise Aside(line and "a line of text")

    return reading.each(lines, read)


def score_table(reading: Reading, first: list[str], lines: Numbered[str]) -> Table | None:
    """If the lines that begin with `first` are a Counter, a sentence for each count or score, or bare numbers."""
    tallied = [found[1] for line in first if (found := _TALLIED.fullmatch(line))]
    lists = [line for line in first if _NUMBERS.fullmatch(line)]
    if len(first) == 1 and _COUNTED.fullmatch(first[0]):
        return _histogram((n, list(pair)) for n, line in lines for pair in re.findall(r"(\d+)['\"]?:\s*(\d+)", line))
    if len(set(tallied)) == len(tallied) > max(len(first) / 2, 1):
        return _histogram(reading.each(lines, _tallied))
    if sum(bool(_SCORED.search(line)) for line in first) * 2 > len(first) > 1:
        if not (reading.form or any(re.search(r"(?i)\bturn\b.*\b(?:scored|banked|banks|ate)\b", one) for one in first)):
            reading.doubt = "its scores may not be those of single turns; if they are, say --format scores"
        return Table(reading.each(lines, _scored), ["score"], {"score": 0}, "printed")
    is_listed = any("[" in line for line in lists) or len(lists) * 2 > len(first)
    if not is_listed or (len(lists) > 1 and 1 < max(len(_numbers_in(line)) for line in lists) < FEWEST_IN_A_ROW):
        return None
    if reading.form == "histogram":
        return _histogram((n, [str(score), count]) for n, score, count in _listed(reading, lines))
    return Table(_as_scores(reading, _listed(reading, lines)), ["score"], {"score": 0}, "printed")


def _histogram(rows: Numbered[Row]) -> Table:
    return Table(rows, ["score", "count"], {"score": 0, "count": 1}, "printed")


def _tallied(line: str) -> Row:
    if found := _TALLIED.fullmatch(line.strip()):
        return list(found.groups())
    if re.match(r"(?i)\W*(?:(?:score\D*)?\d|bust)", line):
        raise InputError(way_forward("cannot read it as a score and its count"))
    raise Aside(line.strip() and "a line of text")


def _scored(line: str) -> Row:
    if not (found := _SCORED.findall(line)):
        raise Aside(line.strip() and "a line of text")
    return [next((one or other for one, other in found if one or other), "0")]  # a bust has no number


def _numbers_in(line: str) -> list[str]:
    return re.findall(r"-?\d[\d.]*(?:,0$)?|\.\.\.", line)


def _listed(reading: Reading, lines: Numbered[str]) -> Iterator[tuple[int, int, str]]:
    """Each number's line, its place in its list, and its text. A list is in brackets, a row, or a column."""
    inside, place = False, 0
    for number, line in lines:
        if inside or _NUMBERS.fullmatch(line.strip(" \t,;")):
            texts = _numbers_in(line.strip(' \t,;"'))
            place = place if inside or len(texts) == 1 else 0
            yield from ((number, at, text) for at, text in enumerate(texts, place))
            inside, place = (inside or "[" in line) and "]" not in line, place + len(texts)
        elif re.match(r"\s*-?\d[^a-z]*$", line):
            raise at_line(number, way_forward("cannot read it as scores"))
        elif line.strip(" \t,;"):
            reading.skip("a line of text", number)


def _as_scores(reading: Reading, numbers: Iterator[tuple[int, int, str]]) -> Numbered[Row]:
    """Bare numbers are turns' scores. But lists that are short, or have high numbers, might be histograms."""
    is_long = is_high = False
    for number, place, text in numbers:
        is_long, is_high = is_long or (place > 2 * HIGH_SCORE and text != "0"), is_high or len(label_of(text)) > 2
        yield number, [text]
    if not reading.form and (is_high or not is_long):
        reading.doubt = "its numbers may be counts of each score from 0; say --format histogram, or --format scores"
