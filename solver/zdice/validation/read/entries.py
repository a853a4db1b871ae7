"""What each line of a roll log says, whatever its form, and how the log lays its dice out over lines."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from zdice.errors import InputError
from zdice.rules.ruleset import HAND
from zdice.simulator.records import ACTIONS, BUST, FACES, NONE, STOP
from zdice.simulator.replay import LOGGED
from zdice.validation.read.evidence import Numbered, at_line
from zdice.validation.read.words import NO_DICE, Dice

KEPT = 1 << 15  # lines whose meaning is remembered

CORRECTIONS = SET_SCORE, SET_TURN = len(ACTIONS), len(ACTIONS) + 1  # a saved game's: a score, and whose turn it is
GAP, NEW_TURN, NEW_GAME = range(3)  # the breaks in a printed log


@dataclass(eq=False, slots=True)
class Said:
    """All that a line says, but for its labels. A long log has few different ones, so each is worked out once."""

    dice: Dice | None = None
    count: int = NONE  # the roll's number
    action: int = NONE
    score: int = NONE
    tally: tuple[int, int] | None = None  # of brains and shotguns
    totals: int = NONE  # the sum of all the players' scores
    winner: str = ""
    breaks: int = NONE
    is_whole: bool = field(init=False)  # it is one whole roll
    record: bytes = field(init=False)  # as a row of `LOGGED`

    def __post_init__(self) -> None:
        self.is_whole = self.dice is not None and self.dice.is_whole
        self.record = _record(self.dice or NO_DICE, self.action, self.tally or (NONE, NONE))

    @property
    def is_short(self) -> bool:
        return bool(self.dice) and not self.is_whole

    @property
    def closes(self) -> bool:
        """Whether it says that the turn has ended."""
        return self.action in (STOP, BUST) or self.score != NONE or self.totals != NONE or not self.dice


@lru_cache(KEPT)
def _record(dice: Dice, action: int, tally: tuple[int, int]) -> bytes:
    row, padding = np.zeros(1, LOGGED), [NONE] * HAND
    kinds, faces = [*dice.kinds, *padding], [*map(FACES.index, dice.faces), *padding]
    row["thrown"] = kinds[:HAND], faces[:HAND], dice.side, *dice.loss
    row["action"], (row["brains"], row["shotguns"]) = action, tally
    return row.tobytes()


Labels = tuple[str, ...]  # the game, the round, the player and the turn. A blank repeats the one before it.
Entry = tuple[Labels, Said]
Entries = Numbered[Entry]


class Layout:
    """A log's habits, as its first entries show them."""

    def __init__(self, head: list[Entry], printed: bool) -> None:
        sizes = [len(said.dice.faces) for _, said in head if said.dice and said.dice.faces]
        counts = [said.count for _, said in head if said.count != NONE]
        gaps = sum(said.breaks == GAP for _, said in head)
        marked = counts or any(any(labels) or said.action != NONE or said.breaks > GAP for labels, said in head)
        self.printed, self.numbered, self.numbered_afresh = printed, bool(counts), counts != sorted(counts)
        self.turn_column = not printed and any(labels[-1] for labels, _ in head)
        self.die_a_line = sizes.count(1) * 2 > len(sizes)
        self.gaps_end_rolls = gaps * 2 < len(sizes)
        # Where nothing else marks the turns, they may stand a line each, or between gaps.
        self.turn_a_line = not marked and max(sizes, default=0) > HAND
        self.gaps_end_turns = not marked and gaps > 1 and sum(sizes) > (HAND + 1) * (gaps + 1)


def in_pieces(entries: Entries, layout: Layout) -> Entries:
    """The same with at most one roll in an entry, and a colour for every face."""
    hand: tuple[int, ...] = ()  # dice drawn, whose faces are to come
    heading = Said(breaks=NEW_TURN)
    for entry in entries:
        line, (labels, said) = entry
        if layout.turn_a_line or (layout.gaps_end_turns and said.breaks == GAP):
            yield line, (labels, heading)
        if (said.is_whole and not hand) or not said.dice:
            yield entry
            continue
        try:
            pieces, hand = _pieces(said, hand)
        except InputError as error:
            raise at_line(line, error) from None
        for piece in pieces:
            yield line, (labels, piece)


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
        raise InputError(Dice(kinds, faces).complaint)
    *first, last = (Dice(kinds[at : at + HAND], faces[at : at + HAND]) for at in range(0, len(kinds) or 1, HAND))
    return [*map(Said, first), replace(said, dice=said.dice._replace(kinds=last.kinds, faces=last.faces))], hand


@lru_cache(KEPT)
def with_more_dice(part: Said, more: Said, die_a_line: bool) -> Said | None:
    """The part of a roll with the next line's dice added, if those are of the same roll."""
    if not (part.dice and more.dice) or more.is_whole:
        return None
    dice = part.dice.plus(more.dice)
    adds_the_bus = dice.side != NONE and not (part.dice.kinds and more.dice.kinds)
    return replace(more, dice=dice, action=max(part.action, more.action)) if die_a_line or adds_the_bus else None


@lru_cache(KEPT)
def with_remark(roll: Said, later: Said, in_time: bool) -> Said:
    """A roll with what a later line says of it. Its counts are of that roll only if they come `in_time`."""
    return replace(
        roll,
        action=roll.action if later.action == NONE or roll.action == BUST else later.action,
        score=roll.score if later.score == NONE else later.score,
        tally=later.tally if later.tally and in_time else roll.tally,
        totals=later.totals if later.totals != NONE and in_time else roll.totals,
        winner=later.winner or roll.winner,
    )
