"""A roll log that was printed for people to read: where its turns begin, and whether that is sure."""

from collections.abc import Iterator
from functools import partial

from zdice.errors import InputError
from zdice.rules.ruleset import HAND, RuleSet
from zdice.simulator.records import NONE
from zdice.validation.evidence import Turn
from zdice.validation.read import sentences
from zdice.validation.read.reading import Numbered, Reading, peek, short_lines, way_forward
from zdice.validation.read.sentences import Labelled
from zdice.validation.read.turns import NO_ENDS, Entry, turns_of
from zdice.validation.read.words import dice_in

TITLES = 2  # lines. If no more than these name a face, they are a title or a header, and not rolls.


def has_rolls(rules: RuleSet, head: list[str]) -> bool:
    """Whether these lines give a roll of three dice. If several name dice that cannot be read, they are refused."""
    try:
        return _gives_a_roll(rules, head, in_piles=False) or _gives_a_roll(rules, head, in_piles=True)
    except InputError:
        if sum(bool(dice_in(rules, line).faces) for line in head) > TITLES:
            raise
        return False


def _gives_a_roll(rules: RuleSet, head: list[str], in_piles: bool) -> bool:
    return any(roll.is_whole for turn in _turns(Reading(rules), iter(head), in_piles) for roll in turn.rolls)


def turns(reading: Reading, head: list[str], lines: Iterator[str]) -> Iterator[Turn]:
    """Piles are the rolls only if the first lines give no others."""
    reading.read_as, reading.is_printed = "a printed roll log", True
    return _turns(reading, lines, in_piles=not _gives_a_roll(reading.rules, head, in_piles=False))


def _turns(reading: Reading, lines: Iterator[str], in_piles: bool) -> Iterator[Turn]:
    labelled = reading.each(short_lines(lines), partial(sentences.read, reading.rules, in_piles))
    try:
        yield from turns_of(reading, _entries(reading, labelled), whole=False, turn_column=False)
    except InputError as error:
        raise InputError(way_forward(error)) from None


def _entries(reading: Reading, lines: Numbered[Labelled]) -> Numbered[Entry]:
    """Each roll has the labels and the headings above it, and a score has those of the roll before."""
    head, lines = peek(lines)
    has_players, breaks = any(line.player for _, line in head), _breaks(head)
    labels, player, headings = dict.fromkeys(("game", "round", "turn"), ""), "", 0
    of_roll, has_ended = None, False
    wordings, told_by = set[frozenset[str]](), set[str]()  # how the rolls are worded, and what told the turns apart
    for number, (new_labels, line) in lines:
        labels, player = labels | new_labels, (line.player if has_players else line.speaker) or player
        headings += line.mark in breaks
        if (dice := line.said.dice) and dice.faces and (dice.kinds or len(dice.faces) == HAND):
            wordings.add(line.wording)
        if dice or line.said.roll != NONE:
            if of_roll and of_roll != _labels(labels, player, headings):
                told_by.add("their beginnings")
            elif of_roll and has_ended:
                told_by.add("their ends")
                headings += 1
            of_roll, has_ended = _labels(labels, player, headings), False
        if of_roll:
            yield number, (of_roll, line.said)
        has_ended |= line.mark == "end"
    if len(told_by) > 1:  # either some headings were missed, or some words did not really end a turn
        reading.doubt = NO_ENDS
    if len(wordings) > 1:
        reading.doubt = "its rolls have no numbers, and some lines that name dice are unlike its rolls"


def _breaks(head: list[Labelled]) -> tuple[str, ...]:
    """The marks that begin a turn. If it has no others: any line, or gaps that do not follow every roll."""
    sizes = [len(line.said.dice.faces) for _, line in head if line.said.dice]
    gaps = sum(line.mark == "gap" for _, line in head)
    is_named = any(line.player or line.speaker or line.mark == "heading" for _, line in head)
    if is_named or any(labels or line.said.roll != NONE for labels, line in head):
        return ("heading",)
    if max(sizes, default=0) > HAND:
        return "", "end"  # a turn to a line, and such a line has no mark unless it tells of the turn's end
    return ("gap",) if gaps > 1 and sum(sizes) > (HAND + 1) * (gaps + 1) else ()


def _labels(labels: dict[str, str], player: str, headings: int) -> tuple[str, ...]:
    """The game, round, player and turn of an `Entry`. The turn's is made up, and changes with any label or heading.

    Games are followed only if the players have numbers, as a name may be misread.
    """
    game, round_ = (labels["game"], labels["round"]) if player.isdecimal() else ("", "")
    return game, round_, player, "x".join((str(headings), *labels.values()))
