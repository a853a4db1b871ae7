"""Putting a log's entries together into turns and games. Each step is a generator, so that the log is streamed."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

from zdice.rules.moves import resolve
from zdice.rules.ruleset import HAND
from zdice.simulator.records import BUST, NONE, STOP, bus_sides
from zdice.storage.output import uncell
from zdice.validation.read import doubts
from zdice.validation.read import entries as e
from zdice.validation.read.evidence import Reading, at_line
from zdice.validation.read.tables import label_of
from zdice.validation.read.words import NO_DICE

SAMPLE = 2000  # the first entries, from which a log's layout is told; and the last turns, to tell if it was misread
LONGEST_TURN = 10_000  # rolls

_MISSING = "are rows missing, repeated or out of order?"

Place = tuple[int, str, int, str, str]  # the game, the player, how many headings have passed, the round and the turn


@dataclass(slots=True)
class Turn:
    """A turn that is given by its total, or a correction to a saved game, has one of `rolls` with no dice."""

    game: int  # 0 until the log tells of a game
    player: str
    lines: list[int]
    rolls: list[e.Said]
    score: int = NONE

    @property
    def is_closed(self) -> bool:
        return self.rolls[-1].closes


def turns_of(reading: Reading, entries: e.Entries, *, printed: bool) -> Iterator[Turn]:
    head = list(islice(entries, SAMPLE))
    layout = e.Layout([entry for _, entry in head], printed)
    turns = _grouped(_placed(e.in_pieces(chain(head, entries), layout)), layout)
    if not (layout.numbered or layout.turn_column):
        turns = _split_after_busts(reading, turns)
    return _vetted(reading, _scored(turns), layout)


def _placed(entries: e.Entries) -> Iterator[tuple[int, Place, e.Said]]:
    """A game begins when the log says so, or its label changes, or the number of the round falls."""
    games = headings = 0
    game = round_ = player = turn = ""
    last_labels, place = None, (games, player, headings, round_, turn)
    for line, (labels, said) in entries:
        if labels != last_labels or said.breaks > e.GAP:
            last_labels = labels
            new_game, new_round, new_player, new_turn = labels if "".join(labels).isalnum() else map(_tidy, labels)
            round_falls = new_round and (len(new_round), new_round) < (len(round_), round_)
            if said.breaks == e.NEW_GAME or new_game not in ("", game) or round_falls:
                games += 1
            headings += said.breaks == e.NEW_TURN
            game, round_, player, turn = new_game or game, new_round or round_, new_player or player, new_turn or turn
            place = games, player, headings, round_, turn
        yield line, place, said


@lru_cache(maxsize=1 << 10)
def _tidy(label: str) -> str:
    return uncell(label_of(label))


def _grouped(entries: Iterator[tuple[int, Place, e.Said]], layout: e.Layout) -> Iterator[Turn]:
    """Each entry is a correction, a remark on the last roll, more dice of it, the next roll, or the next turn."""
    turn, turn_place = None, None
    announced, last_count = NONE, 0  # the numbers of the roll to come and of the last one
    wants_dice = False
    for line, place, said in entries:
        here = turn is not None and place == turn_place
        count = announced if said.count == NONE else said.count
        if said.action in e.CORRECTIONS:  # it comes before the turn under way, or breaks that turn off
            if turn and turn.is_closed:
                yield turn
            if turn and (turn.is_closed or said.action == e.SET_TURN):
                turn = None
            yield _begun(line, place, said)
            continue
        if not said.dice and (here or layout.printed or said.action == NONE):
            if turn:
                turn.rolls[-1] = e.with_remark(turn.rolls[-1], said, here and count == NONE)
            announced = count
            wants_dice &= said.action == NONE and not (said.breaks == e.GAP and layout.gaps_end_rolls)
            continue
        same_roll = wants_dice and here and count in (NONE, last_count)
        if turn and same_roll and (longer := e.with_more_dice(turn.rolls[-1], said, layout.die_a_line)):
            turn.rolls[-1], count = longer, last_count
            if len((longer.dice or NO_DICE).kinds) > HAND:
                raise at_line(line, "this makes more than three dice in a roll; log one die a line, or all three")
        elif turn and here and _goes_on(turn.rolls[-1], last_count, count, layout):
            if count != last_count + 1 and NONE not in (count, last_count):
                raise at_line(line, f"roll {count} follows roll {last_count}; {_MISSING}")
            if len(turn.rolls) == LONGEST_TURN:
                raise at_line(line, f"a turn is longer than the limit of {LONGEST_TURN:,} rolls")
            turn.lines.append(line)
            turn.rolls.append(said)
        else:
            if count > 1 and (layout.numbered_afresh or last_count not in (NONE, count - 1)):
                raise at_line(line, f"a turn begins after its first roll; {_MISSING}")
            if turn:
                yield turn
            turn, turn_place = _begun(line, place, said), place
        announced, last_count, wants_dice = NONE, count, not turn.rolls[-1].is_whole
    if turn:
        yield turn


def _begun(line: int, place: Place, said: e.Said) -> Turn:
    game, player, _, _, _ = place
    return Turn(game, player, [line], [said])


def _goes_on(last: e.Said, last_count: int, count: int, layout: e.Layout) -> bool:
    """Whether a roll is of the same turn as the last: by a column for that, or its number, or else the last action."""
    if not last.dice or layout.turn_column:
        return bool(last.dice)
    if NONE not in (count, last_count) and (layout.numbered_afresh or count <= last_count):
        return count > last_count
    return last.action not in (STOP, BUST)


def _split_after_busts(reading: Reading, turns: Iterator[Turn]) -> Iterator[Turn]:
    """A bust ends a turn though the log does not say so. But then it may not tell of the stops either."""
    rules, sides = reading.rules, [*bus_sides(reading.rules), None]
    for turn in turns:
        first, lives = 0, rules.shotguns
        for after, roll in enumerate(turn.rolls[:-1], 1):
            kinds, faces, side, _ = roll.dice or NO_DICE
            lives = resolve(rules, tuple(zip(kinds, faces, strict=True)), sides[side], False).lives_left(lives)
            if lives <= 0:
                yield Turn(turn.game, turn.player, turn.lines[first:after], turn.rolls[first:after])
                first, lives, reading.doubt = after, rules.shotguns, doubts.NO_ENDS
        del turn.lines[:first], turn.rolls[:first]
        yield turn


def _scored(turns: Iterator[Turn]) -> Iterator[Turn]:
    """A turn's score is what it added to the players' totals, if those are printed, whatever else was said."""
    game = before = 0
    for turn in turns:
        turn.score, totals = turn.rolls[-1].score, turn.rolls[-1].totals
        if totals != NONE:
            turn.score = totals - before if turn.game == game and totals >= before else totals
            game, before = turn.game, totals
        yield turn


def _vetted(reading: Reading, turns: Iterator[Turn], layout: e.Layout) -> Iterator[Turn]:
    """Leave out a last turn that is cut off, which ends unlike those before it; and say if the reading is in doubt."""
    if not (recent := deque(islice(turns, 1), SAMPLE)):
        return
    for turn in turns:
        yield recent[-1]
        recent.append(turn)
    rolls = [turn.rolls for turn in recent]
    reading.doubt = doubts.about_dice(rolls, layout) or reading.doubt or doubts.about_turns(rolls, layout)
    last, short = recent[-1], [roll for roll in chain(*rolls) if roll.is_short]
    ends_short = last.rolls[-1].is_short and (reading.cut_off or (len(short) == 1 and len(recent) > 1))
    if last.is_closed or not (ends_short or sum(turn.is_closed for turn in recent) * 2 >= len(recent)):
        yield last
    else:
        reading.notes.append(f"the last turn, from line {last.lines[0]}, is cut off, and is left out")
