"""What each line of a roll log says, whatever its form; and dice that are spread over lines, joined into rolls."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, islice

import numpy as np

from zdice.errors import InputError
from zdice.rules.ruleset import HAND
from zdice.simulator.records import ACTIONS, FACES, NONE
from zdice.simulator.replay import LOGGED
from zdice.validation.read.evidence import Reading, at_line
from zdice.validation.read.words import NO_DICE, Dice

HEAD = 2000  # entries from which a log's habits are told
KEPT = 1 << 15  # lines whose meaning is remembered

# Besides the actions: a saved game's corrections (of a score, and of whose turn it is), and a printed log's breaks.
SET_SCORE, SET_TURN, NEW_TURN, NEW_GAME, GAP = range(len(ACTIONS), len(ACTIONS) + 5)

ENTRY = np.dtype([*LOGGED.descr, ("count", "i8"), ("totals", "i8"), ("entry", "i8")])


@dataclass(eq=False)
class Said:
    """All that a line says, but for its labels. A long log has few different ones, so each is worked out once."""

    count: int = NONE  # the roll's number
    dice: Dice | None = None
    action: int = NONE
    score: int = NONE
    tally: tuple[int, int] = (NONE, NONE)  # of brains and shotguns
    totals: int = NONE  # the sum of all the players' scores
    winner: str = ""
    error: InputError | None = None  # forgiven only on the log's last line, which may be cut off

    @cached_property
    def is_plain(self) -> bool:
        """Whether it needs no other line: it is one whole roll, or tells of no dice."""
        return self.dice.is_whole if self.dice else not self.error and self.action != GAP

    @cached_property
    def is_event(self) -> bool:
        return bool(self.error) or max(self.action, self.score, self.totals, *self.tally) != NONE

    @cached_property
    def record(self) -> bytes:
        """As an `ENTRY`, whose `roll` is 1 if it has dice."""
        kinds, faces, side, loss = self.dice or NO_DICE
        padding = [NONE] * (HAND - len(kinds))
        thrown = [*kinds, *padding], [*map(FACES.index, faces), *padding], side, *loss
        said = bool(self.dice), self.action, self.score, *self.tally, NONE, False, self.count, self.totals, 0
        return np.array((thrown, 0, 0, NONE, *said), ENTRY).tobytes()


_HEADING = Said(action=NEW_TURN)

Labels = tuple[str, ...]  # the game, the round, the player and the turn. A blank repeats the one before it.
Entry = tuple[int, Labels, Said]  # with its line's number


def joined(reading: Reading, entries: Iterator[Entry]) -> Iterator[Entry]:
    """The same with no gaps, and so that each entry that has dice is one roll."""
    head = list(islice(entries, HEAD))
    sizes = [len(said.dice.faces) for *_, said in head if said.dice and said.dice.faces]
    die_a_line = sizes.count(1) * 2 > len(sizes)
    gaps = sum(said.action == GAP for *_, said in head)
    unmarked = not any(any(labels) or said.count != NONE or said.action not in (NONE, GAP) for _, labels, said in head)
    # Where nothing else marks the turns, they may stand a line each, or between gaps.
    turn_a_line = unmarked and max(sizes, default=0) > HAND
    gaps_end_turns = unmarked and gaps > 1 and sum(sizes) > (HAND + 1) * (gaps + 1)
    part: Entry | None = None  # a roll that may have more dice to come
    hand: tuple[int, ...] = ()  # dice drawn, whose faces are to come
    for entry in (entries := chain(head, entries)):
        line, labels, whole_line = entry
        if turn_a_line:
            yield line, labels, _HEADING
        if whole_line.is_plain and not (part or hand):
            yield entry
            continue
        try:
            if whole_line.error and any(later.action != GAP for *_, later in entries):
                raise whole_line.error
            reading.broken = (line, whole_line.error) if whole_line.error else None
            pieces, hand = _pieces(_HEADING if gaps_end_turns and whole_line.action == GAP else whole_line, hand)
            for said in pieces if whole_line.action != GAP or gaps_end_turns or gaps * 2 < len(sizes) else ():
                longer = part and not _differ(part[1], labels) and _longer(part[2], said, die_a_line)
                if part and not longer:
                    yield part
                part = (part[0], part[1], longer) if part and longer else (line, labels, said)
                if not part[2].dice or part[2].is_plain:
                    yield from () if said.action == GAP else [part]
                    part = None
        except InputError as error:
            raise at_line(line, error) from None
    yield from [part] if part else ()


def _differ(old: Labels, new: Labels) -> bool:
    return old != new and any(one and other and one != other for one, other in zip(old, new, strict=True))


@lru_cache(KEPT)
def _pieces(said: Said, hand: tuple[int, ...]) -> tuple[list[Said], tuple[int, ...]]:
    """A line as rolls or parts of one, whose faces take their colours from the `hand`; and the hand after it."""
    if not said.dice:
        return [said], hand
    kinds, faces, *_ = said.dice
    if kinds and not faces:
        return [replace(said, dice=None)], hand + kinds if len(hand + kinds) <= HAND else kinds
    if faces and not (kinds or hand) and len(faces) < HAND:  # a remark, such as "no brains!"
        return [replace(said, dice=None)], hand
    kinds, hand = (kinds, ()) if kinds else (hand[: len(faces)], hand[len(faces) :])
    if len(kinds) != len(faces) or (len(kinds) > HAND and len(kinds) % HAND):
        raise InputError(unpaired(kinds, faces))
    *first, last = (Dice(kinds[at : at + HAND], faces[at : at + HAND]) for at in range(0, len(kinds) or 1, HAND))
    return [
        *(Said(dice=dice) for dice in first),
        replace(said, dice=said.dice._replace(kinds=last.kinds, faces=last.faces)),
    ], hand


def unpaired(kinds: tuple[int, ...], faces: tuple[str, ...]) -> str:
    found = f"it has the colours of {len(kinds)} dice and the faces of {len(faces)}"
    return f"{found}; log each roll's three dice, each with its colour and its face"


@lru_cache(KEPT)
def _longer(part: Said, more: Said, die_a_line: bool) -> Said | None:
    """The part of a roll with the next line added, if that is of the same roll."""
    if not part.dice or more.count not in (NONE, part.count) or (more.dice and more.is_plain):
        return None
    if not more.dice:  # it may be the next die's colour
        return None if more.is_event else part
    dice = part.dice.plus(more.dice)
    if not (die_a_line or (dice.side != NONE and not (part.dice.kinds and more.dice.kinds))):
        return None
    if len(dice.kinds) > HAND:
        raise InputError("this makes more than three dice in a roll; log one die a line, or all three")
    return replace(more, count=part.count, dice=dice, action=max(part.action, more.action))
