"""The entries of a roll log that was printed for people to read."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from zdice.errors import InputError
from zdice.rules.dice import read_bus_face
from zdice.rules.ruleset import HAND, RuleSet
from zdice.validation.read import words
from zdice.validation.read.evidence import Notes
from zdice.validation.read.turns import NO_DICE, NO_LABELS, Entry

_LOGGER = re.compile(r"^(?:[\[(]?\d[\d/.T-]*[ T]?\d\d:\d\d\S*\s*|\W*(?:DEBUG|INFO|TRACE|WARN\w*)\b\]?(?::[\w.]+:)?)+")
_COUNTER = re.compile(r"(?<![a-z])(game|round|turn|roll|throw)[\s_#:='\"]*(\d{1,12})\b")
_PLAYER = re.compile(r"(?<![a-z])player(?:[\s_#]*(\d+|[a-z]\b)|['\"]?\s*[:=]\s*['\"]?(\w+))")
_HEADING = re.compile(
    r"(\w+)['\u2019]s? (?:turn|go)\b|(\w+) (?:to play|is up|starts|begins)\b|\bturn(?: of| for|:) ([^\W\d]\w*)"
    r"|\b(?:new|next|your|start\w*|begin\w*)(?: of)?(?: a)? turn\b|^\W*turn\W*$"
)
_SPEAKER = re.compile(r"^[\W\d]*([^\W\d]\w*(?: ?\d+)?)(?: ?[:>\]]|\s(?:roll(?:s|ed)|thr[eo]ws?|dr[ae]ws?|got|gets)\b)")
_NOT_NAMES = re.compile(
    r"(roll\w*|re\w*roll\w*|thr[eo]w\w*|dr[ae]w\w*|pick\w*|pull\w*|got|dice|die|d|hand|colou?rs?|faces?|results?|"
    r"outcomes?|icons?|sides?|you|and|then|bus|now|first|second|third|next|again|new) ?\d*"
)
_ROLLED = r"\b(?:roll(?:s|ed)|threw|got|drew)\b"
_NOT_THE_ROLL = re.compile(
    r"\bfrom (?:the )?(?:cup|bag|tube)\b|\brun \d+|"
    rf"\b(?:cup|bag|tube|remaining|left|keep\w*|kept|h[eo]ld\w*|aside|so far|re-?rolling)\b(?!\W*\d).*?(?={_ROLLED}|$)"
)
_FACE = r"(?:brains?|shot(?:gun)?s?|blasts?|feet|foot\w*|runners?|steps?|[bsf])"
_COUNTS = re.compile(rf"\b\d+\s*{_FACE}\b|\b{_FACE}['\"]?\s*[:=]?\s*\d+")
_TALLY = re.compile(r"brains\W{0,3}(\d{1,4})\W+shotguns\W{0,3}(\d{1,4})")
_BUST = re.compile(
    r"\b(?:killed|bust(?:s|ed)?|shotgunned|dies|died|dead(?!.?end)|(?:is|was|gets) shot|got shot\W*$)\b.*"
)
_STOP = re.compile(
    r"\b(?:taking|takes|bank(?:s|ed|ing)|scor(?:es|ed)|stop(?:s|ped|ping)(?: with| at)?)"
    r"\s+(\d{1,5})\b(?! (?:di[c]?e|shot)).*"
    r"|\b(?:stop(?:s|ped|ping)|bank(?:s|ed)|turn (?:over|ends)|end of turn)\b.*"
)
_WINNER = re.compile(r"(?:player\s*)?(\w+) (?:wins|won)\b|\bwinner(?: is|:) (?:player\s*)?(\w+)")
_TOTALS = re.compile(r"\[((?:\s*\d{1,5}\s*,)+\s*\d{1,5}\s*)\]")


def entries(rules: RuleSet, lines: Iterable[tuple[int, str]], notes: Notes) -> Iterator[Entry]:
    for number, line in lines:
        if entry := entry_in(rules, _LOGGER.sub("", line)):
            yield Entry(number, *entry[1:])
        else:
            notes.skip("a line that tells of no roll", number)


@lru_cache(maxsize=1 << 15)
def entry_in(rules: RuleSet, line: str) -> Entry | None:
    """All that a line tells of, but for its number."""
    text = words.plain(line).strip(' \t",;')
    if not text:
        return Entry(0, action="gap")
    if text.startswith("#") and not _COUNTER.search(text):
        return None
    if winner := _WINNER.search(text):
        return Entry(0, winner=winner[1] or winner[2])
    try:
        entry = _with_dice(rules, *_with_events(*_with_labels(text)))
    except InputError as error:
        return Entry(0, error=error, short=True)
    return None if entry == Entry(0) else entry


def _with_labels(text: str) -> tuple[Entry, str]:
    """Each of these steps fills in what it finds, and leaves the rest of the text to the next."""
    counters, heading, player = dict(_COUNTER.findall(text)), _HEADING.search(text), _PLAYER.search(text)
    name = next(filter(None, (*(player.groups() if player else ()), *(heading.groups() if heading else ()))), "")
    if player and re.fullmatch(r"\W*(?:score|total|has)?\W+\d+\D*", text[player.end() :]) and not counters:
        name = ""  # a line of the scoreboard
    labels = counters.get("game", ""), counters.get("round", ""), name, counters.get("turn", ""), ""
    count = counters.get("roll", counters.get("throw"))
    action = "new game" if re.search(r"\b(new game|game over|game (starts|begins))\b", text) else ""
    if heading and not re.search(r"\b(end\w*|over|again)\b", text):
        action, text = action or "new turn", _HEADING.sub(" ", text)
    entry = Entry(0, labels, None if count is None else int(count), action=action)
    return entry, _COUNTER.sub(" ", _PLAYER.sub(" ", text))


def _with_events(entry: Entry, text: str) -> tuple[Entry, str]:
    if tally := _TALLY.search(text):
        entry = entry._replace(tally=(int(tally[1]), int(tally[2])))
    if totals := _TOTALS.fullmatch(text.strip()):
        return entry._replace(totals=sum(map(int, totals[1].split(",")))), ""
    if "?" in text or re.search(r"\b(bust|dead)\w*\W+(false|no|0)\b", text):  # a question, or a flag that is off
        return entry, text.partition("?")[0]
    if bust := _BUST.search(text):
        return entry._replace(action="bust", labels=NO_LABELS if not bust.start() else entry.labels), text[
            : bust.start()
        ]
    if stop := _STOP.search(text):
        return entry._replace(action="stop", score=int(stop[1]) if stop[1] else None), text[: stop.start()]
    again = re.fullmatch(r"[\w\s]*\b(roll\w*|go\w*) again\W*", text) and not entry.action
    return entry._replace(action="roll") if again else entry, text


def _with_dice(rules: RuleSet, entry: Entry, text: str) -> Entry:
    text, _, gave_up = re.sub(r"gives up", "gave up", text).partition("gave up")
    bus = ""
    if found := re.search(r"\bbus\b(?: die)?\W*([\w +&-]+)", text):
        with suppress(InputError):
            read_bus_face(found[1])
            bus, text = found[1], text.replace(found[0], " ")
    text = _NOT_THE_ROLL.sub(" ", text)
    speaker = _SPEAKER.search(text)
    name = speaker[1] if speaker and not _NOT_NAMES.fullmatch(speaker[1]) else ""
    if speaker and name and len(name) > 1 and words.dice_in(rules, text[: speaker.end()]) != NO_DICE:
        name = ""  # it is a die, as in `green: brain`
    dice = words.dice_in(rules, text)
    if len(dice.kinds) != len(dice.faces):
        dice = words.dice_in(rules, _COUNTS.sub(" ", text[speaker.end() :] if speaker and name else text))
    elif len(name) == 1:
        name = ""
    if dice.kinds and dice.faces and len(dice.kinds) != len(dice.faces):
        found_here = f"the colours of {len(dice.kinds)} dice and the faces of {len(dice.faces)}"
        raise InputError(f"it has {found_here}; give each die one colour and one face")
    dice = words.with_bus(rules, dice, bus, gave_up.strip(" :,."))
    if dice == NO_DICE or len(dice.faces) + HAND < len(dice.kinds):  # nothing, or a list of what is in the cup
        return entry
    whole = dice.is_whole and len(dice.kinds) <= HAND
    labels = (*entry.labels[:-1], name if dice.kinds else "")
    return entry._replace(labels=labels, dice=dice, packed=dice.packed() if whole else b"", short=not whole)
