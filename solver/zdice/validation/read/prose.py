"""The entries of a roll log that was printed for people to read."""

import re
from contextlib import suppress
from functools import partial

from zdice.errors import InputError, Misfit
from zdice.reading.lines import LONGEST_LINE
from zdice.rules.dice import read_bus_face
from zdice.rules.ruleset import HAND, RuleSet
from zdice.simulator.records import BUST, NONE, ROLL, STOP
from zdice.validation.read.entries import GAP, NEW_GAME, NEW_TURN, Entries, Entry, Said
from zdice.validation.read.evidence import Aside, CutOff, Numbered, Reading
from zdice.validation.read.shapes import remembering
from zdice.validation.read.words import NO_DICE, Dice, bus_die, dice_in, plain

_TIME, _LEVEL = r"[\[(]?\d[\d/.T-]*[ T]?\d\d:\d\d\S*\s*", r"\W*(?:DEBUG|INFO|TRACE|WARN\w*)\b\]?(?::[\w.]+:)?"
_LOGGER = re.compile(rf"^((?:{_TIME}|{_LEVEL})+)")
_NUMBER = r"(?:[\s_]?(?:no|num|number|id))?[\s_#.:='\"]*(\d{1,12})\b"
_LABELS = [re.compile(rf"(?i)(?<![a-z]){word}{_NUMBER}") for word in ("game", "round", "turn")]
_COUNT = re.compile(rf"(?<![a-z])(?:roll|throw){_NUMBER}")
_PLAYER = re.compile(r"(?<![a-z])(?:player(?:[\s_#]*(\d+|[a-z]\b)|['\"]?\s*[:=]\s*['\"]?(\w+))|p(\d)\b)")
_HEADING = re.compile(
    r"\b(\w+)['\u2019]s? (?:turn|go)\b|\b(\w+) (?:to play|is up|starts|begins)\b|\bturn(?: of| for|:) ([^\W\d]\w*)"
    r"|\b(?:new|next|your|start\w*|begin\w*)(?: of)?(?: a)? turn\b|^\W*turn\W*$"
)
_ROLLED = r"\b(?:roll(?:s|ed)|thr[eo]ws?|g[eo]ts?|dr[ae]ws?)\b"
_SPEAKER = re.compile(rf".*?\b([^\W\d]\w*(?: ?\d+)?)\s+{_ROLLED}|[\W\d]*([^\W\d]\w*(?: ?\d+)?) ?[^\w\s,.'\"=_]")
_LONG_NAME = re.compile(rf"\W*((?:[^\W\d]+\b ?){{1,3}}?)(?::|{_ROLLED})(.*)")  # as in `Red Baron rolled ...`
_NOT_NAMES = re.compile(
    r"(roll\w*|re\w*roll\w*|thr[eo]w\w*|dr[ae]w\w*|pick\w*|pull\w*|got|dice|die|d|hand|colou?rs?|faces?|results?|"
    r"outcomes?|icons?|sides?|you|i|has|have|is|was|and|then|bus|now|first|second|third|next|again|new) ?\d*"
)
_NOT_THE_ROLL = re.compile(
    r"\bfrom (?:the )?(?:cup|bag|tube)\b|\brun \d+|"
    rf"\b(?:cup|bag|tube|remaining|left|keep\w*|kept|h[eo]ld\w*|aside|so far|re-?rolling)\b(?!\W*\d).*?(?={_ROLLED}|$)"
)
_FACE = r"(?:brains?|shot(?:gun)?s?|blasts?|feet|foot\w*|runners?|steps?|[bsf])"
_COUNTS = re.compile(rf"\b\d+\s*{_FACE}\b|\b{_FACE}['\"]?\s*[:=]?\s*\d+")
_SEVERAL = re.compile(r"(?<![#\d])([23])(?: ?x ?(\w+ \w+)| (\w+ (?:\w+s|feet))\b)")  # as in `2 green brains`
_TALLY = re.compile(r"brains\W{0,3}(\d{1,4})\W+shotguns\W{0,3}(\d{1,4})")
_BUST = re.compile(r"\b(?:killed|bust(?:s|ed)?|shotgunned|dies|died|dead(?!.?end)|(?:is|was|gets) shot|got shot\W*$)\b")
_STOP = re.compile(
    r"\b(?:taking|takes|bank(?:s|ed|ing)|scor(?:es|ed)|stop(?:s|ped|ping)(?: with| at)?)"
    r"\s+(\d{1,5})\b(?! (?:dic?e|shot))"
    r"|\b(?:stop(?:s|ped|ping)|bank(?:s|ed)|turn (?:over|ends)|end of turn)\b(?:.*?\b(?:bank|scor)[a-z]* (\d{1,5})\b)?"
)
_WINNER = re.compile(r"\b(?:player\s*|p(?=\d))?(\w+) (?:wins|won)\b|\bwinner(?: is|:) (?:player\s*)?(\w+)")
_TOTALS = re.compile(r"\s*\[((?:\s*\d{1,5}\s*,)+\s*\d{1,5}\s*)\]\s*")
_NO_ROLL = Said()


def entries(reading: Reading, lines: Numbered[str]) -> Entries:
    entry_of = remembering(partial(_entry, reading.rules), [*_LABELS, _LOGGER])

    def read(line: str) -> Entry:
        _, said = entry = entry_of(line)
        if said is _NO_ROLL:  # it is raised only here, as an error is not remembered
            raise Aside("a line that tells of no roll")
        return entry

    return reading.each(lines, read)


def _entry(rules: RuleSet, line: str) -> Entry:
    line = _LOGGER.sub("", line)
    game, round_, turn = (found[1] if (found := label.search(line)) else "" for label in _LABELS)
    for label in _LABELS:
        line = label.sub("", line, 1)
    player, said = _meaning(rules, line)
    if (game or round_ or turn) and (not said or said.breaks == GAP):
        said = Said()
    return (game, round_, player, turn), said or _NO_ROLL


def has_dice(rules: RuleSet, lines: list[str]) -> bool:
    """Whether these lines name both dice and faces, or would but for a die of another rule set."""
    dice, unread = NO_DICE, 0
    for line in lines:
        try:
            if len(line) <= LONGEST_LINE and (said := _meaning(rules, line)[1]):
                dice = dice.plus(said.dice or NO_DICE)
        except Misfit:
            return True
        except InputError:
            unread += 1
    return min(len(dice.kinds), len(dice.faces)) >= HAND or unread * 2 > len(lines)


def has_only_faces(rules: RuleSet, lines: list[str]) -> bool:
    """Whether these lines tell of rolls without any colours, as in `You rolled brain, feet, shotgun`."""
    rolls = [dice_in(rules, line) for line in lines if re.search(_ROLLED, line.lower())]
    return any(len(dice.faces) == HAND for dice in rolls) and not any(dice.kinds for dice in rolls)


def _meaning(rules: RuleSet, line: str) -> tuple[str, Said | None]:
    """Who a line is about, and what it says. Each step takes what it finds, and leaves the rest to the next."""
    text = plain(line).strip(' \t",;')
    if not text.strip("-=*_~ "):
        return "", Said(breaks=GAP)
    if winner := _WINNER.search(text):
        return "", Said(breaks=NEW_GAME, winner=winner[1] or winner[2])
    count, heading, named = _COUNT.search(text), _HEADING.search(text), _PLAYER.search(text)
    player = next(filter(None, (*(named.groups() if named else ()), *(heading.groups() if heading else ()))), "")
    if named and not count and re.fullmatch(r"\W*(?:score|total|has)?\W+\d+\D*", text[named.end() :]):
        player = ""  # a line of the scoreboard
    breaks = NEW_TURN if heading and not re.search(r"\b(end\w*|over|again)\b", text) else NONE
    if re.search(r"\b(new game|game over|game (starts|begins))\b", text):
        breaks, player = NEW_GAME, ""
    text = _COUNT.sub(" ", _PLAYER.sub(" ", _HEADING.sub(" ", text)))
    tally = (int(found[1]), int(found[2])) if (found := _TALLY.search(text)) else None
    totals = sum(map(int, found[1].split(","))) if (found := _TOTALS.fullmatch(text)) else NONE
    text, action, score = _ending(text)
    speaker, dice = ("", None) if line.startswith("# ") and not count else _dice(rules, text)
    if not (player or count or dice or tally) and action == totals == breaks == NONE:
        return "", None
    return player or speaker, Said(dice, int(count[1]) if count else NONE, action, score, tally, totals, breaks=breaks)


def _ending(text: str) -> tuple[str, int, int]:
    """The text before any word of what the player does next; that action; and the score."""
    if "?" in text or re.search(r"\b(bust|dead)\w*\W+(false|no|0)\b", text):  # a question, or a flag that is off
        return text.partition("?")[0], NONE, NONE
    if found := _BUST.search(text):
        return text[: found.start()], BUST, NONE
    if found := _STOP.search(text):
        return text[: found.start()], STOP, int(found[1] or found[2] or NONE)
    return text, ROLL if re.fullmatch(r"[\w\s]*\b(roll\w*|go\w*) again\W*", text) else NONE, NONE


def _dice(rules: RuleSet, text: str) -> tuple[str, Dice | None]:
    """The dice, and the name before them, as in `ann: ...` or `ann rolls ...`."""
    text, gave_up = [*re.split(r"\bg[ai]ves? up\b\W*", text), ""][:2]
    bus = ""
    if found := re.search(r"\bbus\b(?: die)?\W*([\w +&-]+)", text):
        with suppress(InputError):
            read_bus_face(found[1])
            bus, text = found[1], text.replace(found[0], " ")
    name, dice = _named_dice(rules, _NOT_THE_ROLL.sub(" ", text))
    dice = dice.plus(bus_die(rules, bus, gave_up.strip(" ,.")))
    if dice.kinds and dice.faces and len(dice.kinds) != len(dice.faces):
        raise CutOff(dice.complaint)
    if dice._replace(loss=NO_DICE.loss) == NO_DICE or len(dice.faces) + HAND < len(dice.kinds):  # or the cup's list
        return "", None
    return name if dice.kinds and not _NOT_NAMES.fullmatch(name) else "", dice


def _named_dice(rules: RuleSet, text: str) -> tuple[str, Dice]:
    """Counts may look like faces, and a name like a die. So if the dice do not pair up, those are left out."""
    name = speaker[1] or speaker[2] if (speaker := _SPEAKER.match(text)) else ""
    dice, unnamed = dice_in(rules, text), dice_in(rules, _COUNTS.sub(" ", text.replace(name, " ", 1)))
    if len(dice.kinds) != len(dice.faces):
        dice = unnamed if unnamed.is_whole else dice_in(rules, _COUNTS.sub(" ", text))
    has_one_too_many = len(dice.kinds + dice.faces) == 2 * HAND + 1
    if has_one_too_many and (named := _LONG_NAME.fullmatch(text)) and dice_in(rules, named[2]).is_whole:
        return named[1].strip(), dice_in(rules, named[2])
    in_full = dice_in(rules, _SEVERAL.sub(lambda some: f" {some[2] or some[3]} " * int(some[1]), text))
    is_name = unnamed.is_whole or dice_in(rules, name) == NO_DICE
    return name if is_name else "", in_full if in_full.is_whole and not dice.is_whole else dice
