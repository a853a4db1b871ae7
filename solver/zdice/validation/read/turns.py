"""Putting what a roll log's lines say together into turns. Each step is a generator, so that the log is streamed."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, combinations, islice, pairwise
from typing import NamedTuple

from zdice.rules.moves import resolve
from zdice.rules.ruleset import HAND
from zdice.simulator.records import BUST, FACES, NO_SCORE, NONE, STOP, bus_sides
from zdice.storage.output import uncell
from zdice.validation.evidence import CORRECTIONS, Dice, Turn
from zdice.validation.read.reading import Reading, at_line
from zdice.validation.read.tables import label_of
from zdice.validation.read.words import unpaired

SAMPLE = 2000  # the first entries, from which a log's layout is told; and the last turns, to tell if it was misread
LONGEST_TURN = 10_000  # rolls
FEW = 20  # turns, or different rolls; more than this would hardly share a pattern by chance
GAP, NEW_TURN, NEW_GAME = range(3)  # the breaks in a printed log

_MISSING = "are rows missing, repeated or out of order?"
_NO_ENDS = "one cannot tell where its turns end (in a table, give --column turn=NAME)"


class Said(NamedTuple):
    """All that a line says, but for its labels."""

    dice: Dice | None = None
    roll: int = NONE  # its number in the turn
    action: int = NONE
    score: int = NO_SCORE
    total: int = NO_SCORE
    winner: str = ""
    breaks: int = NONE


Entry = tuple[tuple[str, ...], Said]  # with the game, round, player and turn, where a blank repeats the one before
Entries = Iterator[tuple[int, Entry]]
_Placed = tuple[int, tuple[int, str, int, str, str], Said]


class _Layout:
    def __init__(self, head: list[Entry], printed: bool) -> None:
        sizes = [len(said.dice.faces) for _, said in head if said.dice and said.dice.faces]
        numbers = [said.roll for _, said in head if said.roll != NONE]
        gaps = sum(said.breaks == GAP for _, said in head)
        marked = numbers or any(any(labels) or said.action != NONE or said.breaks > GAP for labels, said in head)
        self.printed, self.numbered, self.numbered_afresh = printed, bool(numbers), numbers != sorted(numbers)
        self.turn_column = not printed and any(labels[-1] for labels, _ in head)
        self.die_a_line, self.gaps_end_rolls = sizes.count(1) * 2 > len(sizes), gaps * 2 < len(sizes)
        # Where nothing else marks the turns, they may stand a line each, or between gaps.
        self.turn_a_line = not marked and max(sizes, default=0) > HAND
        self.gaps_end_turns = not marked and gaps > 1 and sum(sizes) > (HAND + 1) * (gaps + 1)


def turns_of(reading: Reading, entries: Entries, *, printed: bool = False, paired: bool = False) -> Iterator[Turn]:
    head = list(islice(entries, SAMPLE))
    layout, entries = _Layout([entry for _, entry in head], printed), chain(head, entries)
    turns = _grouped(_placed(entries if paired else _paired(entries, layout)), layout)
    return _vetted(reading, turns if layout.numbered or layout.turn_column else _split(reading, turns), layout)


def _paired(entries: Entries, layout: _Layout) -> Entries:
    """The same with a colour for every face, and at most one roll in an entry."""
    hand: tuple[int, ...] = ()  # dice drawn, whose faces are to come
    for line, (labels, said) in entries:
        if layout.turn_a_line or (layout.gaps_end_turns and said.breaks == GAP):
            yield line, (labels, Said(breaks=NEW_TURN))
        if not said.dice or (said.dice.is_whole and not hand):
            yield line, (labels, said)
            continue
        kinds, faces = said.dice.kinds, said.dice.faces
        is_remark = 0 < len(faces) < HAND and not (kinds or hand)  # such as "no brains!"
        if is_remark or (kinds and not faces):
            hand = hand + kinds if len(hand + kinds) <= HAND else kinds
            yield line, (labels, said._replace(dice=None))
            continue
        kinds, hand = (kinds, ()) if kinds else (hand[: len(faces)], hand[len(faces) :])
        if len(kinds) != len(faces) or (len(kinds) > HAND and len(kinds) % HAND):
            raise at_line(line, unpaired(Dice(kinds, faces)))
        *first, last = (Dice(kinds[at : at + HAND], faces[at : at + HAND]) for at in range(0, len(kinds) or 1, HAND))
        yield from ((line, (labels, Said(dice))) for dice in first)
        yield line, (labels, said._replace(dice=replace(said.dice, kinds=last.kinds, faces=last.faces)))


def _placed(entries: Entries) -> Iterator[_Placed]:
    """Each with its game, player, headings passed, round and turn. A game begins too when the round falls."""
    games = headings = 0
    game = round_ = player = turn = ""
    last_labels, place = None, (games, player, headings, round_, turn)
    for line, (labels, said) in entries:
        if labels != last_labels or said.breaks > GAP:
            last_labels = labels
            tidy = labels if "".join(labels).isalnum() else [one and uncell(label_of(one)) for one in labels]
            new_game, new_round, new_player, new_turn = tidy
            round_falls = new_round and (len(new_round), new_round) < (len(round_), round_)
            games += said.breaks == NEW_GAME or new_game not in ("", game) or bool(round_falls)
            headings += said.breaks == NEW_TURN
            game, round_, player, turn = new_game or game, new_round or round_, new_player or player, new_turn or turn
            place = games, player, headings, round_, turn
        yield line, place, said


def _grouped(entries: Iterator[_Placed], layout: _Layout) -> Iterator[Turn]:
    """Each entry is a correction, a remark on the last roll, more dice of it, the next roll, or the next turn."""
    turn, turn_place, wants_dice = None, None, False
    announced, last_number = NONE, 0  # of the roll to come, and of the last one
    for line, place, (dice, number, action, score, total, winner, breaks) in entries:
        here, number = place == turn_place, announced if number == NONE else number
        if action in CORRECTIONS:  # it comes before the turn under way, or breaks that turn off
            if turn and (
                turn.is_closed
                or CORRECTIONS[action] == "wins"
                or (CORRECTIONS[action] == "turn" and place[1] != turn.player)
            ):
                yield from [turn] if turn.is_closed else []
                turn = turn_place = None
            yield Turn(place[0], place[1], [line], [], [action], score)
            continue
        if dice is None and (here or layout.printed or (action, score) == (NONE, NO_SCORE)):
            announced = number
            wants_dice &= action == NONE and not (breaks == GAP and layout.gaps_end_rolls)
            if turn:
                _note(turn, action, score, total, winner)
            continue
        if wants_dice and turn and dice and here and number in (NONE, last_number) and _adds_to(turn, dice, layout):
            turn.rolls[-1], number = turn.rolls[-1].plus(dice), last_number
            if len(turn.rolls[-1].kinds) > HAND:
                raise at_line(line, "this makes more than three dice in a roll")
            _note(turn, action, score, total, winner)
        elif here and turn and dice and _goes_on(turn, last_number, number, layout):
            if number != last_number + 1 and NONE not in (number, last_number):
                raise at_line(line, f"roll {number} follows roll {last_number}; {_MISSING}")
            if len(turn.rolls) == LONGEST_TURN:
                raise at_line(line, f"a turn is longer than the limit of {LONGEST_TURN:,} rolls")
            turn.lines.append(line)
            turn.rolls.append(dice)
            turn.actions.append(action)
            turn.score, turn.total = score, total
        else:
            if number > 1 and (layout.numbered_afresh or last_number not in (NONE, number - 1)):
                raise at_line(line, f"a turn begins after its first roll; {_MISSING}")
            if turn:
                yield turn
            turn, turn_place = Turn(place[0], place[1], [line], [dice] if dice else [], [action], score, total), place
        announced, last_number, wants_dice = NONE, number, dice is not None and not turn.rolls[-1].is_whole
    yield from [turn] if turn else []


def _note(turn: Turn, action: int, score: int, total: int, winner: str) -> None:
    """Add what a later line says of a turn's last roll."""
    turn.actions[-1] = turn.actions[-1] if action == NONE or turn.actions[-1] == BUST else action
    turn.score, turn.winner = turn.score if score == NO_SCORE else score, winner or turn.winner
    turn.total = turn.total if total == NO_SCORE else total


def _adds_to(turn: Turn, dice: Dice, layout: _Layout) -> bool:
    """Whether these are more dice of its last roll: the next die, or the bus die on a line of its own."""
    last = turn.rolls[-1]
    return not dice.is_whole and (
        layout.die_a_line or (max(last.side, dice.side) != NONE and not (last.kinds and dice.kinds))
    )


def _goes_on(turn: Turn, last_number: int, number: int, layout: _Layout) -> bool:
    """Whether a roll is of the same turn as the last: by a column for that, or its number, or else the last action."""
    if not turn.rolls or layout.turn_column:
        return bool(turn.rolls)
    if NONE not in (number, last_number) and (layout.numbered_afresh or number <= last_number):
        return number > last_number
    return turn.actions[-1] not in (STOP, BUST)


def _split(reading: Reading, turns: Iterator[Turn]) -> Iterator[Turn]:
    """A bust ends a turn though the log does not say so. But then it may not tell of the stops either."""
    rules, sides = reading.rules, [*bus_sides(reading.rules), None]
    for turn in turns:
        first, lives = 0, rules.shotguns
        for after, roll in enumerate(turn.rolls[:-1], 1):
            throw = tuple((kind, FACES[face]) for kind, face in zip(roll.kinds, roll.faces, strict=True))
            if (lives := resolve(rules, throw, sides[roll.side], False).lives_left(lives)) <= 0:
                part = slice(first, after)
                yield Turn(turn.game, turn.player, turn.lines[part], turn.rolls[part], turn.actions[part])
                first, lives, reading.doubt = after, rules.shotguns, _NO_ENDS
        del turn.lines[:first], turn.rolls[:first], turn.actions[:first]
        yield turn


def _vetted(reading: Reading, turns: Iterator[Turn], layout: _Layout) -> Iterator[Turn]:
    """Leave out a last turn that is cut off, which ends unlike those before it; and say if the reading is in doubt."""
    if not (recent := deque(islice(turns, 1), SAMPLE)):
        return
    for turn in turns:
        yield recent[-1]
        recent.append(turn)
    reading.doubt = _doubt([*recent], layout) or reading.doubt
    last, short = recent[-1], [roll for turn in recent for roll in turn.rolls if not roll.is_whole]
    ends_short = short and short[-1:] == last.rolls[-1:] and (reading.cut_off or (len(short) == 1 and len(recent) > 1))
    if last.is_closed or not (ends_short or sum(turn.is_closed for turn in recent) * 2 >= len(recent)):
        yield last
    else:
        reading.notes.append(f"the last turn, from line {last.lines[0]}, is cut off, and is left out")


def _doubt(turns: list[Turn], layout: _Layout) -> str:
    """Any sign of misreading: turns and rolls that are unlike those of any engine, sound or not."""
    rolls = [roll for turn in turns for roll in turn.rolls if roll.is_whole]
    if len(different := set(rolls)) > FEW:
        if not layout.numbered and sum(one == other for one, other in pairwise(rolls)) > 0.4 * len(rolls):
            return "many rolls seem to be logged twice"  # by chance, about one in a hundred is like the one before
        lists = [one for dice in different for one in enumerate((dice.kinds, dice.faces))]
        pairs = {(at, *two) for at, some in lists for two in combinations(some, 2)}
        if not any(one != other and (at, other, one) in pairs for at, one, other in pairs):
            return "its colours and its faces each seem to be sorted, and so do not pair up"
    # A faulty engine's later rolls may well be short, so where the turns are certain only first rolls count.
    short = [
        not roll.is_whole
        for turn in turns
        for roll in turn.rolls[: 1 if layout.turn_column or layout.numbered else None]
    ]
    if sum(short) > (max(len(short) - 1, HAND) if layout.turn_column else 0.1 * len(short)):
        return "many rolls have fewer than three dice, and may be misread"
    all_in_one = not layout.turn_column and len(turns) == 1 and len(turns[0].rolls) > 1
    one_each = len(turns) > FEW and all(len(turn.rolls) == 1 for turn in turns)
    return _NO_ENDS if (all_in_one or one_each) and not (layout.numbered or any(one.is_closed for one in turns)) else ""
