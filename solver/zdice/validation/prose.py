"""Evidence from what simulators print for people to read."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from zdice.errors import InputError
from zdice.reading.logged_rolls import read_roll
from zdice.reading.notation import die_pattern
from zdice.reading.rule_files import load_rules
from zdice.rules.dice import FACE_WORDS, squeezed
from zdice.rules.play import Roll
from zdice.rules.ruleset import RuleSet
from zdice.validation.records import LONGEST_TURN, MOST_NAMES, Notes, Tournament, Turn
from zdice.validation.tabular import at_line, count_of, tournament

_COUNTER = re.compile(r"\b(game|round|turn|player|roll)\s*#?\s*(\d{1,12})\b")
_TALLY = re.compile(r"brains:?\s*(\d{1,9})\W+shotguns:?\s*(\d{1,9})")
_TAKES = re.compile(r"\b(?:taking|takes|banks|banking|scores|stops with|stopping with)\s+(\d{1,9})")
_TOTALS = re.compile(r"\[((?:\s*\d{1,9}\s*,)+\s*\d{1,9}\s*)\]")
_FINAL = re.compile(r"([^|:]*?\S)\s*[\s=]\s*(\d{1,9})(?:\.0)?\s*(?:\||$)")
WINS = re.compile(r"\W*(wins|ties)\W*", re.IGNORECASE)


@lru_cache(maxsize=16)
def _thrown(rules: RuleSet) -> re.Pattern[str]:
    """A die and its face. The expansions' dice are always known, so that a wrong --rules is noticed."""
    faces = "|".join(sorted((r"[\s_-]*".join(word) for word in FACE_WORDS), key=len, reverse=True))
    dice = f"{die_pattern(rules)}|{die_pattern(load_rules('sequel'))}"
    return re.compile(rf"(?<![^\W_])({dice})(?:\s+die)?[\s:=/_(-]*({faces})(?![^\W_])")


@lru_cache(maxsize=1 << 14)
def roll_in(rules: RuleSet, line: str) -> Roll | None:
    """The roll that a line tells of, if any."""
    line, _, gave_up = line.partition("gave up")
    line, *bus = re.split(r"\bbus\b:?", line, maxsplit=1)
    if not (dice := _thrown(rules).findall(line)):
        return None
    left = re.findall(r"[^\W\d]+", _thrown(rules).sub(" ", line))
    strays = [word for word in left if len(word) > 1 and (word in FACE_WORDS or squeezed(word) in rules.words)]
    if strays and len(dice) < 3 - len(bus):
        raise InputError(f"{strays[0]!r} is not part of a die and its face")
    return read_roll(rules, dice, "".join(bus).strip(" ,.;"), gave_up.strip(" :,."))


def turns(rules: RuleSet, lines: Iterable[str], notes: Notes) -> Iterator[Turn]:
    turn, ended, heading = Turn(), False, dict[str, str]()
    games, totals, broken, whole = 1, list[int](), None, False
    for number, line in enumerate(lines, 1):
        if not (line := line.strip(' \t",;').lower()):
            continue
        if broken:
            raise broken
        counters = dict(_COUNTER.findall(line)) if "wins" not in line else {}
        try:
            roll = roll_in(rules, _COUNTER.sub("", line) if counters else line)
        except InputError as error:
            broken = at_line(number, error)
            continue
        begins = counters.get("roll") in ("0", "1") and heading.get("roll") != "0"
        begins |= any(heading.get(name, value) != value for name, value in counters.items() if name != "roll")
        if turn.rolls and (begins or (ended and roll and "roll" not in heading)):
            yield turn
            earlier_round = int(counters.get("round", 10**12)) < int(heading.get("round", 0))
            if turn.winner or earlier_round or counters.get("game", heading.get("game")) != heading.get("game"):
                games, totals = games + 1, []
            turn, ended, whole = Turn(), False, True
        heading |= counters
        if roll:
            if len(turn.rolls) == LONGEST_TURN:
                raise InputError(f"line {number}: a turn is longer than the limit of {LONGEST_TURN:,} rolls")
            turn.player = heading.get("player")
            turn.game = str(games) if heading.keys() & {"round", "game"} else None
            turn.rolls.append(roll)
            turn.lines.append(number)
            turn.actions.append("")
        elif not turn.rolls:
            if not counters:
                notes.skip("a line that tells of no roll", number)
        elif tally := _TALLY.search(line):
            turn.tallies = [*(turn.tallies or ()), (len(turn.rolls), int(tally[1]), int(tally[2]))]
        elif "again" in line:
            turn.actions[-1] = "roll"
        elif re.search(r"\b(killed|bust|busted|shotgunned|dies|died|dead)\b", line):
            turn.actions[-1], turn.score, ended = "bust", 0, True
        elif takes := _TAKES.search(line):
            turn.actions[-1], turn.score, ended = "stop", int(takes[1]), True
        elif winner := re.search(r"player\s*(\d+)\s+wins", line):
            turn.winner = winner[1]
        elif listed := _TOTALS.search(line):
            now = [int(total) for total in listed[1].split(",")]
            if turn.game:  # the totals are what counts, whatever else was said
                turn.score = sum(now) - sum(totals)
            totals, ended = now, True
        elif not counters:
            notes.skip("a line that tells of no roll", number)
    if broken and not (turn.rolls or whole):
        raise broken
    if broken:
        notes.remarks.append(f"the last turn is cut off, and is left out ({broken})")
    if turn.rolls and (ended or not broken):
        yield turn


def win_table(lines: Iterable[str], notes: Notes) -> Tournament:
    sections: dict[str, dict[str, int]] = {"wins": {}, "ties": {}}
    section, games = None, None
    for number, line in enumerate(lines, 1):
        line = line.strip(' \t",;')
        try:
            if title := WINS.fullmatch(line):
                section = sections[title[1].lower()]
                if section:
                    raise InputError("a second tournament begins; give one at a time")
            elif size := re.search(r"(\d[\d,. ]*) games", line) if section is None else None:
                games = count_of(size[1])
            elif section is not None and (
                row := re.fullmatch(r"(.*?\S):?[\s,;]+?(\d{1,3}(?:[,.\u00a0\u202f]\d{3})+|[\d.]+\s*%?)", line)
            ):
                if row[1].lower().startswith("total"):
                    notes.skip("a row of totals", number)
                elif row[1] in section or len(section) == MOST_NAMES:
                    raise InputError("a name is listed twice, or there are too many")
                else:
                    section[row[1]] = count_of(row[2])
            elif line:
                notes.skip("a line of text", number)
        except InputError as error:
            raise at_line(number, error) from None
    wins, ties = sections.values()
    if ties.keys() - wins.keys():
        raise InputError("the ties name a player that the wins do not")
    return tournament(list(wins), list(wins.values()), [ties.get(name, 0) for name in wins] if ties else [], games)


def scores_in(line: str) -> dict[str, int] | None:
    """From `Game 1  Round 4 : ann 3 | bo 13`."""
    _, colon, listed = line.replace('"', "").rpartition(":")
    listed = (re.sub(r"[,;\t]", "|", listed) if colon and "game" in line.lower() else listed).strip(" \t|")
    if "|" not in listed or len(listed) > 1000:
        return None
    found = {name.strip(): int(score) for name, score in _FINAL.findall(listed)}
    return found if len(found) == listed.count("|") + 1 else None


def final_scores(lines: Iterable[str], notes: Notes) -> Iterator[tuple[int, dict[str, int]]]:
    cut, begun = None, False
    for number, line in enumerate(lines, 1):
        line = line.strip(" \t|,;")
        if cut and line:
            raise InputError(f"line {cut}: cannot read it as a name and a score for each player")
        if scores := scores_in(line):
            begun = True
            yield number, scores
        elif (begun and "|" in line) or re.match(r"\s*game\s*\d", line, re.IGNORECASE):
            cut = number
        elif line:
            notes.skip("a line of text", number)
    if cut:
        notes.remarks.append(f"the last game is cut off at line {cut}, and is left out")
