"""Scores, wins and final scores, as programs print them."""

import re
from collections import Counter

from zdice.errors import InputError
from zdice.validation.read.counts import count_of, tournament
from zdice.validation.read.evidence import MOST_NAMES, Aside, CutOff, Numbered, Reading, Tournament, at_line
from zdice.validation.read.tables import Row, Table

_NUMBER = r"\d{1,3}(?:[,.\u00a0\u202f]\d{3})+|\d[\d.]*\s*%?"
_TITLE = r"\W*(?P<section>wins|ties)\W*"
_UNDER_A_TITLE = (_TITLE, rf"(?P<name>.*?\S):?[\s,;]+?(?P<count>{_NUMBER})")
_IN_WORDS = (
    _TITLE,
    rf"\W*(?:ties|tied|draws)(?: games)?\W+(?P<shared>{_NUMBER}).*",
    rf"(?P<shared>{_NUMBER}) (?:ties|draws|games (?:were )?tied).*",
    r"(?:game \d+\W+)?(?P<name>player \d+|(?!.*\s[\d,]+ wins).{1,80}?) (?:wins|won)(?: the game)?"
    r"(?: with \d\d? (?:brains|points)|,? \d\d? ?(?:-|to) ?\d\d?)?[.!]*",
    r"(?:game \d+\W+)?(?:the )?winner(?: is|:) (?P<name>.{1,80}?)[.!]*",
    rf"(?P<name>.{{1,80}}?\S):\s+(?P<count>{_NUMBER}) wins\b.*",
    rf"(?P<name>.{{1,80}}?\S)\W*\s(?:has )?(?:wins|won)\W+(?P<count>{_NUMBER}).*",
    rf"(?P<name>.{{1,80}}?\S)\s+(?P<count>{_NUMBER}) wins\b.*",
    r".*?(?P<games>\d[\d,. ]{0,20}) games.*",
)
_NEXT_PLAYER = re.compile(r"(?:[,;]|(?<=^[Ww]ins:)|(?<=^[Tt]ies:))\s+(?=[^\W\d])")
_FINAL = re.compile(r"([^|:]*?\S)\s*[\s=]\s*(\d{1,9})(?:\.0)?\s*(?:\||$)")
_SCORED = re.compile(
    r"(?i)\b(?:scored?|scores|banked|banks|ate|brains this turn)\s*[:= ]\s*(\d+)\b"
    r"|\bturn \d+\W+(\d+)(?: brains?)?$|\bbust"
)
_LIST = re.compile(r"[^\d\[{]*(?:\[(?=\s*\d)[\d\s,.]*\]?\)?|\d+(?:(?:,\s*|\s+)\d+){19,},?\)?)")
_COUNTED = re.compile(r"[^\d\[{]*\{(?:\s*['\"]?\d+['\"]?:\s*\d+,?)+\s*\}\)?")
_TALLIED = re.compile(  # as in `3 brains: 405 ####`, or `scored 3 in 405 turns`
    r"(?i)(?=.*(?:score|brain|times))\W*(?:score[ds]?(?: of)?\W*)?(\d+\+?)(?: brains?)?"
    r"(?:\s*(?::|=>?|->)\s*|\D+(?=[\d,]+ (?:time|turn)))(\d[\d,]*)(?: times?| turns?)?(?:\s[^a-z]*)?"
)
_WINS_BY_NAME = re.compile(r"(?i)\bwins\W*(?:Counter\W*)?\{([^{}]*)\}\W*$")  # as in `wins = {'ann': 12, 'bo': 8}`


def _phrases(line: str) -> list[str]:
    """One line may give several players' wins."""
    if listed := _WINS_BY_NAME.search(line):
        counts = re.findall(r"['\"]([^'\"]+)['\"]:\s*(\d+)", listed[1])
        return [f"ties {n}" if re.fullmatch("(?i)ties?|draws?", name) else f"{name} won {n}" for name, n in counts]
    has_several = re.match(r"(?i)(wins|ties):|.*\b(wins|won)\b.*\b(wins|won)\b", line)
    return [phrase.strip(' \t",;') for phrase in (_NEXT_PLAYER.split(line) if has_several else [line])]


def _told(phrase: str, patterns: tuple[str, ...]) -> dict[str, str]:
    """The named groups of the first pattern that fits."""
    return next((found.groupdict() for one in patterns if (found := re.fullmatch(one, phrase, re.IGNORECASE))), {})


def tells_of_wins(lines: list[str]) -> bool:
    told = [key for line in lines for phrase in _phrases(line) for key in _told(phrase, _IN_WORDS)]
    return "section" in told or told.count("name") > 1


def wins(reading: Reading, lines: Numbered[str]) -> Tournament:
    """Under the titles `Wins:` and `Ties:`; or as `ann won 512 games`; or a line for each game, as `ann wins`."""
    sections, section, totals = {"wins": Counter[str](), "ties": Counter[str]()}, "", dict[str, int]()

    def read(phrase: str) -> dict[str, str]:
        if phrase.lower().startswith("total"):
            raise Aside("a row of totals")
        if not (told := _told(phrase, _UNDER_A_TITLE if section else _IN_WORDS)):
            raise Aside(phrase and "a line of text")
        totals.update({key: count_of(told[key]) for key in told.keys() & {"count", "shared", "games"}})
        return told

    for number, told in reading.each(((n, phrase) for n, line in lines for phrase in _phrases(line)), read):
        counts = sections[(section := told.get("section", section).lower()) or "wins"]
        if "section" in told and counts:
            raise at_line(number, "a second tournament begins; give one at a time")
        if "count" in told and told["name"] in counts:
            raise at_line(number, "a name is listed twice; give one tournament at a time")
        if "name" in told:
            counts[told["name"]] += totals.pop("count", 1)
        if len(counts) > MOST_NAMES:
            raise at_line(number, f"more than the limit of {MOST_NAMES} players")
    won, ties = sections.values()
    if ties.keys() - won.keys():
        raise InputError("the ties name a player that the wins do not")
    names = sorted(won) if all(re.fullmatch(r"(?i)player ?\d", name) for name in won) else list(won)
    games = won.total() + totals["shared"] if totals.get("shared") else totals.get("games")
    return tournament(names, [won[name] for name in names], [ties[name] for name in names] if ties else [], games)


def scores_in(line: str) -> dict[str, int] | None:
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
        if scores := scores_in(line := line.strip(" \t|,;")):
            begun = True
            return scores
        if (begun and "|" in line) or re.match(r"(?i)game\s*\d", line):
            raise CutOff("cannot read it as a name and a score for each player")
        raise Aside(line and "a line of text")

    return reading.each(lines, read)


def score_table(reading: Reading, first: list[str], lines: Numbered[str]) -> Table | None:
    """If the lines that begin with `first` are a printed list, a Counter, or a sentence for each score or its count."""
    if len(first) == 1 and _COUNTED.fullmatch(first[0]):
        pairs = ((n, list(pair)) for n, line in lines for pair in re.findall(r"(\d+)['\"]?:\s*(\d+)", line))
        return Table(pairs, ["score", "count"], {"score": 0, "count": 1})
    tallied = [found[1] for line in first if (found := _TALLIED.fullmatch(line))]
    if len(set(tallied)) == len(tallied) > max(len(first) / 2, 1):
        return Table(reading.each(lines, _tallied), ["score", "count"], {"score": 0, "count": 1})
    lists = [line for line in first if _LIST.fullmatch(line)]
    if lists and sum("[" in line for line in first) < 2 and ("[" in lists[0] or lists[0] == first[0]):
        return Table(_listed(reading, lines), ["score"], {"score": 0})
    if sum(bool(_SCORED.search(line)) for line in first) * 2 > len(first) > 1:
        return Table(reading.each(lines, _scored), ["score"], {"score": 0})
    return None


def _tallied(line: str) -> Row:
    if found := _TALLIED.fullmatch(line.strip()):
        return list(found.groups())
    if re.match(r"(?i)\W*(?:(?:score\D*)?\d|bust)", line):
        raise InputError("cannot read it as a score and its count")
    raise Aside(line.strip() and "a line of text")


def _scored(line: str) -> Row:
    if not (found := _SCORED.findall(line)):
        raise Aside(line.strip() and "a line of text")
    return [next((one or other for one, other in found if one or other), "0")]  # a bust has no number


def _listed(reading: Reading, lines: Numbered[str]) -> Numbered[Row]:
    inside = closed = False
    for number, line in lines:
        if (begins := bool(_LIST.fullmatch(line.strip(" \t,;")))) and closed:
            raise at_line(number, "a second list begins; give one at a time")
        if begins or inside:
            yield from ((number, [word]) for word in re.findall(r"-?\d[\d.]*|\.\.\.", line))
            inside, closed = "]" not in line, "]" in line
        elif line.strip():
            reading.skip("a line of text", number)
