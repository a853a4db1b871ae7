"""Scores, wins and final scores, as programs print them."""

import re
from collections import Counter
from collections.abc import Iterator

from zdice.errors import InputError
from zdice.validation.read.counts import count_of, tournament
from zdice.validation.read.evidence import MOST_NAMES, Lines, Reading, Rows, Tournament, at_line

_NUMBER = r"(\d{1,3}(?:[,.\u00a0\u202f]\d{3})+|\d[\d.]*\s*%?)"
_SECTION = re.compile(r"\W*(wins|ties)\W*", re.IGNORECASE)
_ROW = re.compile(rf"(.*?\S):?[\s,;]+?{_NUMBER}")
_WON = re.compile(
    rf"(.{{1,80}}?\S):\s+{_NUMBER} wins\b.*|(.{{1,80}}?\S)\W*\s(?:has )?(?:wins|won)\W+{_NUMBER}.*"
    rf"|(.{{1,80}}?\S)\s+{_NUMBER} wins\b.*",
    re.I,
)
_TIED = re.compile(
    rf"\W*(?:ties|tied|draws)(?: games)?\W+{_NUMBER}.*|{_NUMBER} (?:ties|draws|games (?:were )?tied).*", re.I
)
_ONE_WIN = re.compile(
    r"(?:game \d+\W+)?(?:(player \d+|(?!.*\s[\d,]+ wins).{1,80}?) (?:wins|won)(?: the game)?"
    r"|(?:the )?winner(?: is|:) (.{1,80}?))[.!]*",
    re.I,
)
_SEVERAL = re.compile(r"(?:[,;]|(?<=^[Ww]ins:)|(?<=^[Tt]ies:))\s+(?=[^\W\d])")
_FINAL = re.compile(r"([^|:]*?\S)\s*[\s=]\s*(\d{1,9})(?:\.0)?\s*(?:\||$)")
_SCORED = re.compile(
    r"\b(?:scored?|scores|banked|banks|brains this turn)\s*[:= ]\s*(\d+)\b|\bturn \d+\W+(\d+)(?: brains?)?$|\b(bust)",
    re.I,
)
_LIST = re.compile(r"[^\d\[{]*(?:\[(?=\s*\d)[\d\s,.]*\]?\)?|\d+(?:(?:,\s*|\s+)\d+){19,},?)")
_COUNTED = re.compile(r"[^\d\[{]*\{(?:\s*['\"]?\d+['\"]?:\s*\d+,?)+\s*\}\)?")


def _phrases(line: str) -> list[str]:
    """One line may give several players' wins."""
    several = _SEVERAL.split(line) if re.match(r"(?i)(wins|ties):|.*\b(wins|won)\b.*\b(wins|won)\b", line) else [line]
    return [phrase.strip(' \t",;') for phrase in several]


def tells_of_wins(lines: list[str]) -> bool:
    lines = [phrase for line in lines for phrase in _phrases(line)]
    worded = sum(bool(_WON.fullmatch(line) or _ONE_WIN.fullmatch(line)) for line in lines)
    return worded > 1 or any(_SECTION.fullmatch(line) for line in lines)


def wins(lines: Lines, reading: Reading) -> Tournament:
    """Under the headings `Wins:` and `Ties:`; or as `ann won 512 games`; or a line for each game, as `ann wins`."""
    sections = {"wins": Counter[str](), "ties": Counter[str]()}
    section, games, shared = None, None, 0
    for number, line in ((number, phrase) for number, whole in lines for phrase in _phrases(whole)):
        try:
            if title := _SECTION.fullmatch(line):
                section = sections[title[1].lower()]
                if section:
                    raise InputError("a second tournament begins; give one at a time")
            elif line.lower().startswith("total"):
                reading.skip("a row of totals", number)
            elif section is None and (tied := _TIED.fullmatch(line)):
                shared = count_of(tied[1] or tied[2])
            elif section is None and (one := _ONE_WIN.fullmatch(line)):
                sections["wins"][one[1] or one[2]] += 1
            elif row := (_WON if section is None else _ROW).fullmatch(line):
                name, amount = filter(None, row.groups())
                counts = sections["wins"] if section is None else section
                if name in counts:
                    raise InputError("a name is listed twice; give one tournament at a time")
                counts[name] = count_of(amount)
            elif section is None and (size := re.search(r"(\d[\d,. ]*) games", line)):
                games = count_of(size[1])
            elif line:
                reading.skip("a line of text", number)
            if len(sections["wins"]) > MOST_NAMES:
                raise InputError(f"more than the limit of {MOST_NAMES} players")
        except InputError as error:
            raise at_line(number, error) from None
    won, ties = sections.values()
    if ties.keys() - won.keys():
        raise InputError("the ties name a player that the wins do not")
    names = sorted(won) if all(re.fullmatch(r"(?i)player ?\d", name) for name in won) else list(won)
    games = won.total() + shared if shared else games
    return tournament(names, [won[name] for name in names], [ties[name] for name in names] if ties else [], games)


def scores_in(line: str) -> dict[str, int] | None:
    """From `Game 1  Round 4 : ann 3 | bo 13`."""
    _, colon, listed = line.replace('"', "").rpartition(":")
    listed = (re.sub(r"[,;\t]", "|", listed) if colon and "game" in line.lower() else listed).strip(" \t|")
    if "|" not in listed or len(listed) > 1000:
        return None
    found = {name.strip(): int(score) for name, score in _FINAL.findall(listed)}
    return found if len(found) == listed.count("|") + 1 else None


def final_scores(lines: Lines, reading: Reading) -> Iterator[tuple[int, dict[str, int]]]:
    cut, begun = None, False
    for number, line in lines:
        line = line.strip(" \t|,;")
        if cut and line:
            raise at_line(cut, "cannot read it as a name and a score for each player")
        if scores := scores_in(line):
            begun = True
            yield number, scores
        elif (begun and "|" in line) or re.match(r"\s*game\s*\d", line, re.IGNORECASE):
            cut = number
        elif line:
            reading.skip("a line of text", number)
    if cut:
        reading.notes.append(f"the last game is cut off at line {cut}, and is left out")


def score_rows(first: list[str], lines: Lines, reading: Reading) -> tuple[list[str], Rows] | None:
    """A header and rows, if the lines that begin with `first` are a printed list, Counter or line for each score."""
    if len(first) == 1 and _COUNTED.fullmatch(first[0]):
        pairs = ((n, list(pair)) for n, line in lines for pair in re.findall(r"(\d+)['\"]?:\s*(\d+)", line))
        return ["score", "count"], pairs
    lists = [line for line in first if _LIST.fullmatch(line)]
    if lists and sum("[" in line for line in first) < 2 and ("[" in lists[0] or lists[0] == first[0]):
        return ["score"], _listed(lines, reading)
    if sum(bool(_SCORED.search(line)) for line in first) * 2 > len(first) > 1:
        return ["score"], _scored(lines, reading)
    return None


def _scored(lines: Lines, reading: Reading) -> Rows:
    for number, line in lines:
        if found := _SCORED.findall(line):
            yield number, [next((a or b for a, b, _ in found if a or b), "0")]
        elif line.strip():
            reading.skip("a line of text", number)


def _listed(lines: Lines, reading: Reading) -> Rows:
    inside = closed = False
    for number, line in lines:
        if (begins := bool(_LIST.fullmatch(line.strip(" \t,;")))) and closed:
            raise at_line(number, "a second list begins; give one at a time")
        if inside := begins or inside:
            yield from ((number, [word]) for word in re.findall(r"-?\d[\d.]*|\.\.\.", line))
            inside, closed = "]" not in line, "]" in line
        elif line.strip():
            reading.skip("a line of text", number)
