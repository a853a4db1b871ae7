"""What one line of a printed roll log says.

Programs chatter of busts, scores and winners in too many ways to be sure of. So little is taken but the dice, and the
marks between the turns.
"""

import re
from contextlib import suppress
from functools import lru_cache
from itertools import dropwhile
from typing import NamedTuple

from zdice.errors import InputError
from zdice.rules.dice import read_bus_face
from zdice.rules.ruleset import HAND, RuleSet
from zdice.simulator.records import NO_SCORE, NONE
from zdice.validation.evidence import NO_DICE, Dice
from zdice.validation.read.parts import Said, unpaired
from zdice.validation.read.reading import KEPT, Aside, CutOff
from zdice.validation.read.words import bus_die, dice_in, plain, without_piles

_TIME, _LEVEL = r"[\[(]?\d[\d/.T-]*[ T]?\d\d:\d\d\S*\s*", r"\W*(?:DEBUG|INFO|TRACE|WARN\w*)\b\]?(?::[\w.]+:)?"
_LOGGER = re.compile(rf"^(?:{_TIME}|{_LEVEL})+")
_NUMBER = r"(?:[\s_]?(?:no|num|number|id))?[\s_#.:='\"]*(\d{1,12})\b"
_LABEL = re.compile(rf"(?i)(?<![a-z])(game|round|turn){_NUMBER}")
_ROLL = re.compile(rf"(?<![a-z])(?:roll|throw){_NUMBER}")
_PLAYER = re.compile(r"(?<![a-z])(?:player(?:[\s_#]*(\d+|[a-z]\b)|['\"]?\s*[:=]\s*['\"]?(\w+))|p(\d)\b)")
_HEADING = re.compile(
    r"\b(\w+)['\u2019]s? (?:turn|go)\b|\b(\w+) (?:to play|is up|starts|begins)\b|\bturn(?: of| for|:) ([^\W\d]\w*)"
    r"|\b(?:new|next|your|start\w*|begin\w*)(?: of)?(?: a)? turn\b|^\W*turn\W*$"
)
# All that is left of a line such as `Now playing: Player 2` without its player.
_ANNOUNCED = re.compile(r"\W*(?:current\D*|(?:(?:active|next|now|is|playing|rolling|rolls)\W*)*)")
_ROLLED = r"\b(?:roll(?:s|ed)|thr[eo]ws?|g[eo]ts?|dr[ae]ws?)\b"
_SPEAKER = re.compile(rf".*?\b([^\W\d]\w*(?: ?\d+)?)\s+{_ROLLED}|[\W\d]*([^\W\d]\w*(?: ?\d+)?) ?[^\w\s,.'\"=_]")
_NOT_NAMES = re.compile(
    r"(roll\w*|re\w*roll\w*|thr[eo]w\w*|dr[ae]w\w*|pick\w*|pull\w*|got|dice|die|d|hand|colou?rs?|faces?|results?|"
    r"outcomes?|icons?|sides?|has|have|is|was|and|then|bus|now|first|second|third|next|again|new) ?\d*"
)
_NOT_THE_ROLL = re.compile(
    r"\bfrom (?:the )?(?:cup|bag|tube)\b|\brun \d+|"
    rf"\b(?:cup|bag|tube|remaining|left|keep\w*|kept|h[eo]ld\w*|aside|so far|re-?rolling)\b(?!\W*\d).*?(?={_ROLLED}|$)"
)
_FACE = r"(?:brains?|shot(?:gun)?s?|blasts?|feet|foot\w*|runners?|steps?|[bsf])"
_COUNTS = re.compile(rf"\b\d+\s*{_FACE}\b|\b{_FACE}['\"]?\s*[:=]?\s*\d+")
_BANKS = re.compile(r"\b(?:taking|banks|banking) (\d{1,5}) brain")
# Words that tell of a stop, a bust or the end of a game.
_ENDS = re.compile(
    r"\b(?:(?:taking|bank\w+|scor(?:es|ed)) \d|stop(?:s|ped|ping)|turn (?:over|ends)|end of|wins|game"
    r"|bust(?:s|ed)(?!\W*(?:false|no|0))|killed|shotgunned|die[sd]\b|(?:is|was|got) shot\W*$)|^\W*(?:bust|stop)\b"
)


class Sentence(NamedTuple):
    said: Said = Said()
    player: str = ""  # from a heading or a label
    speaker: str = ""  # the name before its dice
    wording: frozenset[str] = frozenset()  # the other words before its last die
    mark: str = ""  # it is a "heading", the "end" of a turn, or a "gap": a blank or ruled line


Labelled = tuple[dict[str, str], Sentence]  # with the numbers that it gives to the game, the round and the turn


def read(rules: RuleSet, in_piles: bool, line: str) -> Labelled:
    """Piles, as in `brains: [green, red]`, are passed over unless the rolls are given `in_piles`."""
    parts = _LABEL.split(_LOGGER.sub("", line))  # the text around the labels, and each one's name and number
    labels = dict(zip(map(str.lower, parts[-3::-3]), parts[-2::-3], strict=True))
    sentence = _meaning(rules, "".join(parts[::3]), in_piles)
    if not labels and sentence == Sentence():
        raise Aside("a line that tells of no roll")
    return labels, sentence


@lru_cache(KEPT)
def _meaning(rules: RuleSet, line: str, in_piles: bool) -> Sentence:
    """Each step takes what it finds, and leaves the rest to the next."""
    text = plain(line).strip(' \t",;')
    if not text.strip("-=*_~ "):
        return Sentence(mark="gap")
    roll, heading, named = _ROLL.search(text), _HEADING.search(text), _PLAYER.search(text)
    text = _ROLL.sub(" ", _PLAYER.sub(" ", _HEADING.sub(" ", text))).partition("?")[0]
    banks, ends = _BANKS.search(text), _ENDS.search(text)
    is_heading = heading and not re.search(r"\b(end\w*|over|again)\b", text)
    if ends and not dice_in(rules, text[ends.end() :]).kinds:  # its count of brains is no face
        text = text[: ends.start()]
    text = text if in_piles else without_piles(rules, text)
    speaker, dice = ("", None) if line.startswith("# ") and not roll else _dice(rules, text)
    # A player who is named on any other line may be on a scoreboard, or may have just finished.
    is_their_turn = roll or heading or (dice and dice.kinds) or (not ends and _ANNOUNCED.fullmatch(text))
    names = [name for found in (named, heading) if found and is_their_turn for name in found.groups() if name]
    words = re.findall(r"[^\W\d_]+", text.replace(speaker, "", 1)) if dice else []
    before = dropwhile(lambda word: dice_in(rules, word) == NO_DICE, reversed(words))
    return Sentence(
        Said(dice, int(roll[1]) if roll else NONE, score=int(banks[1]) if banks else NO_SCORE),
        "".join(names[:1]),
        speaker,
        frozenset(word for word in before if dice_in(rules, word) == NO_DICE),
        "heading" if is_heading else "end" if ends else "",
    )


def _dice(rules: RuleSet, text: str) -> tuple[str, Dice | None]:
    """The name before the dice, as in `ann: ...` or `ann rolls ...`, and the dice."""
    text, gave_up = [*re.split(r"\bg[ai]ves? up\b\W*", text), ""][:2]
    bus = ""
    if found := re.search(r"\bbus\b(?: die)?\W*([\w +&-]+)", text):
        with suppress(InputError):
            read_bus_face(found[1])
            bus, text = found[1], text.replace(found[0], " ")
    text = _NOT_THE_ROLL.sub(" ", text)
    name, rest = (one[1] or one[2], text[one.end() :]) if (one := _SPEAKER.match(text)) else ("", text)
    dice, unnamed = dice_in(rules, text), dice_in(rules, _COUNTS.sub(" ", rest))
    if len(dice.kinds) != len(dice.faces):  # counts may look like faces, and a name like a die
        dice = unnamed if unnamed.is_whole else dice_in(rules, _COUNTS.sub(" ", text))
    dice = dice.plus(bus_die(rules, bus, gave_up.strip(" ,.")))
    if dice.kinds and dice.faces and len(dice.kinds) != len(dice.faces):
        raise CutOff(unpaired(dice))
    is_the_cup = len(dice.faces) + HAND < len(dice.kinds)
    if is_the_cup or not (dice.kinds or dice.faces or dice.side != NONE):
        return "", None
    is_a_die = len(dice.kinds) == 1 and name.endswith(("1", "2", "3"))  # as in `Cube 2: red feet`
    is_a_name = unnamed.is_whole or dice_in(rules, name) == NO_DICE
    return name if dice.kinds and is_a_name and not (is_a_die or _NOT_NAMES.fullmatch(name)) else "", dice
