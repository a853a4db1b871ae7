"""The entries of a roll log that was printed for people to read."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from functools import lru_cache, reduce
from itertools import takewhile

from zdice.errors import InputError, Misfit
from zdice.reading.lines import LONGEST_LINE
from zdice.rules.dice import read_bus_face
from zdice.rules.ruleset import HAND, RuleSet
from zdice.simulator.records import BUST, NO_SCORE, NONE, ROLL, STOP
from zdice.validation.evidence import NO_DICE, Dice
from zdice.validation.read.reading import KEPT, Aside, CutOff, Numbered, Reading
from zdice.validation.read.turns import GAP, NEW_GAME, NEW_TURN, Entries, Entry, Said
from zdice.validation.read.words import bus_die, dice_in, plain, unpaired

STRAYS = 2  # lines of one kind; so few are hardly how rolls are printed

_TIME, _LEVEL = r"[\[(]?\d[\d/.T-]*[ T]?\d\d:\d\d\S*\s*", r"\W*(?:DEBUG|INFO|TRACE|WARN\w*)\b\]?(?::[\w.]+:)?"
_LOGGER = re.compile(rf"^((?:{_TIME}|{_LEVEL})+)")
_NUMBER = r"(?:[\s_]?(?:no|num|number|id))?[\s_#.:='\"]*(\d{1,12})\b"
_LABEL = re.compile(rf"(?i)(?<![a-z])(game|round|turn){_NUMBER}")
_COUNT = re.compile(rf"(?<![a-z])(?:roll|throw){_NUMBER}")
_PLAYER = re.compile(r"(?<![a-z])(?:player(?:[\s_#]*(\d+|[a-z]\b)|['\"]?\s*[:=]\s*['\"]?(\w+))|p(\d)\b)")
_HEADING = re.compile(
    r"\b(\w+)['\u2019]s? (?:turn|go)\b|\b(\w+) (?:to play|is up|starts|begins)\b|\bturn(?: of| for|:) ([^\W\d]\w*)"
    r"|\b(?:new|next|your|start\w*|begin\w*)(?: of)?(?: a)? turn\b|^\W*turn\W*$"
)
_ROLLED = r"\b(?:roll(?:s|ed)|thr[eo]ws?|g[eo]ts?|dr[ae]ws?)\b"
_SPEAKER = re.compile(rf".*?\b([^\W\d]\w*(?: ?\d+)?)\s+{_ROLLED}|[\W\d]*([^\W\d]\w*(?: ?\d+)?) ?[^\w\s,.'\"=_]")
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
_BUST = re.compile(r"\b(?:killed|bust(?:s|ed)?|shotgunned|dies|died|dead(?!.?end)|(?:is|was|gets) shot|got shot\W*$)\b")
_STOP = re.compile(
    r"\b(?:taking|takes|bank(?:s|ed|ing)|scor(?:es|ed)|stop(?:s|ped|ping)(?: with| at)?)"
    r"\s+(\d{1,5})\b(?! (?:dic?e|shot))"
    r"|\b(?:stop(?:s|ped|ping)|bank(?:s|ed)|turn (?:over|ends)|end of turn)\b(?:.*?\b(?:bank|scor)[a-z]* (\d{1,5})\b)?"
)
_WINNER = re.compile(r"\b(?:player\s*|p(?=\d))?(\w+) (?:wins|won)\b|\bwinner(?: is|:) (?:player\s*)?(\w+)")
# A label and its list, which is in brackets, or else runs up to the next label. A count is no list.
_LIST = re.compile(r"""\b(\w\w+)['"]?\s*[:=](?!\s*\d)\s*(\[[^][]*\]|(?:[^\W\d]+\b(?!['"]?\s*[:=])[, ]*)*)""")


class Prose:
    """A printed log, as its first lines show it.

    Its dice may be listed in piles, as in `brains: [green, red]`. Those are the rolls only if no others are given.
    """

    def __init__(self, reading: Reading, head: list[str]) -> None:
        self.reading, self.rules, head = reading, reading.rules, [one for one in head if len(one) <= LONGEST_LINE]
        self.piles = set[str]()
        self.has_rolls = self.rolls_in_piles = self.has_only_faces = False
        self.names_other_dice = False  # those of another rule set; or else a player is called Santa
        self._meaning = lru_cache(KEPT)(self._read)
        self._openings = Counter[str]()  # of the lines with dice: the words before the first die, but for a name
        try:
            self._look_at(head)
        except Misfit:
            self.names_other_dice = True

    def _look_at(self, head: list[str]) -> None:
        self.piles = _piles(self.rules, head)
        self.has_rolls = self._has_dice(head)
        if not self.has_rolls:
            sizes = [len(self._in_piles(line).kinds) for line in head]
            self.has_rolls = self.rolls_in_piles = sizes.count(HAND) * 2 > sum(map(bool, sizes))
        three_faces = [line for line in head if not self.has_rolls and len(dice_in(self.rules, line).faces) == HAND]
        self.has_only_faces = len(set(three_faces)) > 2 and not any(map(_COUNTS.search, map(plain, three_faces)))

    def entries(self, lines: Numbered[str]) -> Entries:
        if self._openings.total() > 10 * STRAYS and min(self._openings.values()) <= STRAYS:
            self.reading.doubt = "some lines name dice, but are unlike its rolls"
        return self.reading.each(lines, self._entry)

    def _entry(self, line: str) -> Entry:
        parts = _LABEL.split(_LOGGER.sub("", line))  # the text around the labels, and each one's name and number
        labels = dict(zip(map(str.lower, parts[-3::-3]), parts[-2::-3], strict=True))
        player, said = self._meaning("".join(parts[::3]))
        if labels and (not said or said.breaks == GAP):
            said = Said()
        if said is None:
            raise Aside("a line that tells of no roll")
        return (labels.get("game", ""), labels.get("round", ""), player, labels.get("turn", "")), said

    def _read(self, line: str) -> tuple[str, Said | None]:
        player, said = _meaning(self.rules, _LIST.sub(lambda one: " " if one[1] in self.piles else one[0], line))
        if self.rolls_in_piles and (dice := self._in_piles(line)) != NO_DICE:
            return player, (said or Said())._replace(dice=dice, breaks=NONE)
        is_a_pile = said and said.breaks == GAP and self.piles.intersection(dict(_LIST.findall(line)))
        return player, None if is_a_pile else said

    def _in_piles(self, line: str) -> Dice:
        lists = [(label, listed) for label, listed in _LIST.findall(line) if label in self.piles]
        each = (
            dice_in(self.rules, f"{label} {item}") for label, listed in lists for item in re.findall(r"\w+", listed)
        )
        return reduce(Dice.plus, (die for die in each if die.kinds and die.faces), NO_DICE)

    def _has_dice(self, lines: list[str]) -> bool:
        """Whether these lines name both dice and faces."""
        dice, unread = NO_DICE, 0
        for line in lines:
            try:
                player, said = self._read(line)
                if said and said.dice:
                    dice, words = dice.plus(said.dice), re.findall(r"[^\W\d_]+", plain(line).replace(player, ""))
                    self._openings[" ".join(takewhile(lambda word: dice_in(self.rules, word) == NO_DICE, words))] += 1
            except Misfit:
                raise
            except InputError:
                unread += 1
        return min(len(dice.kinds), len(dice.faces)) >= HAND or unread * 2 > len(lines)


def _piles(rules: RuleSet, lines: list[str]) -> set[str]:
    """The labels of lists that vary in length, such as `brains: [green, red]` or `green: [brain, feet]`."""
    lengths = defaultdict(set)
    for label, listed in (found for line in lines for found in _LIST.findall(line)):
        name, items = dice_in(rules, label), dice_in(rules, listed)
        if len(name.faces + name.kinds) == 1 and not (name.kinds and items.kinds):
            lengths[label].add(len(items.kinds if name.faces else items.faces))
    return {label for label, seen in lengths.items() if len(seen) > 1}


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
    text, action, score = _ending(text)
    speaker, dice = ("", None) if line.startswith("# ") and not count else _dice(rules, text)
    if not (player or count or dice) and action == breaks == NONE:
        return "", None
    return player or speaker, Said(dice, int(count[1]) if count else NONE, action, score, breaks=breaks)


def _ending(text: str) -> tuple[str, int, int]:
    """The text before any word of what the player does next; that action; and the score."""
    if "?" in text or re.search(r"\b(bust|dead)\w*\W+(false|no|0)\b", text):  # a question, or a flag that is off
        return text.partition("?")[0], NONE, NO_SCORE
    if found := _BUST.search(text):
        return text[: found.start()], BUST, NO_SCORE
    if found := _STOP.search(text):
        return text[: found.start()], STOP, int(found[1] or found[2] or NO_SCORE)
    return text, ROLL if re.fullmatch(r"[\w\s]*\b(roll\w*|go\w*) again\W*", text) else NONE, NO_SCORE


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
        raise CutOff(unpaired(dice))
    is_the_cup = len(dice.faces) + HAND < len(dice.kinds)
    if is_the_cup or not (dice.kinds or dice.faces or dice.side != NONE):
        return "", None
    is_a_die = len(dice.kinds) == 1 and name.endswith(("1", "2", "3"))  # as in `Cube 2: red feet`
    return name if dice.kinds and not (is_a_die or _NOT_NAMES.fullmatch(name)) else "", dice


def _named_dice(rules: RuleSet, text: str) -> tuple[str, Dice]:
    """Counts may look like faces, and a name like a die. So if the dice do not pair up, those are left out."""
    name = speaker[1] or speaker[2] if (speaker := _SPEAKER.match(text)) else ""
    dice, unnamed = dice_in(rules, text), dice_in(rules, _COUNTS.sub(" ", text.replace(name, " ", 1)))
    if len(dice.kinds) != len(dice.faces):
        dice = unnamed if unnamed.is_whole else dice_in(rules, _COUNTS.sub(" ", text))
    return name if unnamed.is_whole or dice_in(rules, name) == NO_DICE else "", dice
