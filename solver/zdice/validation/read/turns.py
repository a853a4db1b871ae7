"""Putting a roll log's lines together into turns. Each step is a generator, so that the log is streamed."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, pairwise

from zdice.rules.moves import resolve
from zdice.rules.ruleset import HAND
from zdice.simulator.records import BUST, FACES, NO_SCORE, NONE, STOP, bus_sides
from zdice.storage.output import uncell
from zdice.validation.evidence import CORRECTIONS, Turn
from zdice.validation.read.parts import Placed, Said, joined, paired
from zdice.validation.read.reading import HEAD, Numbered, Reading, at_line
from zdice.validation.read.tables import label_of

RECENT = 2000  # turns, from which it is told whether the log was misread
LONGEST_TURN = 10_000  # rolls
FEW = 20  # turns, or different rolls; more than this would hardly share a pattern by chance

_MISSING = "are rows missing, repeated or out of order?"
NO_ENDS = "one cannot tell where its turns end (in a table, give --column turn=NAME)"

Entry = tuple[Sequence[str], Said]  # with the game, round, player and turn, where a blank repeats the one before


def turns_of(reading: Reading, entries: Numbered[Entry], *, whole: bool, turn_column: bool) -> Iterator[Turn]:
    """If the entries are `whole`, none has a part of a roll, or more than one."""
    lines = _placed(entries) if whole else joined(paired(_placed(entries)))
    turns = _grouped(reading, lines, turn_column)
    return _vetted(reading, turns if turn_column else _split(reading, turns), turn_column)


def _placed(entries: Numbered[Entry]) -> Placed:
    """A game begins when its label changes, or when the round falls."""
    last_labels, games, game, round_, player, turn = None, 0, "", "", "", ""
    for line, (labels, said) in entries:
        if labels != last_labels:
            last_labels = labels
            tidy = labels if "".join(labels).isalnum() else [one and uncell(label_of(one)) for one in labels]
            new_game, new_round, new_player, new_turn = tidy
            round_falls = bool(new_round) and (len(new_round), new_round) < (len(round_), round_)
            games += new_game not in ("", game) or round_falls
            game, round_, player, turn = new_game or game, new_round or round_, new_player or player, new_turn or turn
            place = games, round_, player, turn
        yield line, place, said


def _grouped(reading: Reading, lines: Placed, turn_column: bool) -> Iterator[Turn]:
    """Each line is a correction, a remark on the last roll, the next roll, or the next turn."""
    head = list(islice(lines, HEAD))
    numbers = [said.roll for _, _, said in head if said.roll != NONE]
    afresh = numbers != sorted(numbers)  # each turn's rolls are numbered from the start, and not on from the last
    turn, turn_place, last_number = None, None, 0
    for line, place, (dice, number, action, score, total) in chain(head, lines):
        if action in CORRECTIONS:
            correction = Turn(place[0], place[2], [line], [], [action], score)
            if turn and (turn.is_closed or _breaks_off(correction, turn)):
                yield from [turn] if turn.is_closed else []
                turn = turn_place = None
            yield correction
            continue
        here = place == turn_place
        if dice is None and (here or (action, score) == (NONE, NO_SCORE)):
            if turn:
                _remark(turn, action, score, total)
            continue
        reading.is_numbered &= number != NONE
        if here and turn and turn.rolls and dice and (turn_column or _goes_on(turn, last_number, number, afresh)):
            if number != last_number + 1 and NONE not in (number, last_number):
                raise at_line(line, f"roll {number} follows roll {last_number}; {_MISSING}")
            if len(turn.rolls) == LONGEST_TURN:
                raise at_line(line, f"a turn is longer than the limit of {LONGEST_TURN:,} rolls")
            turn.lines.append(line)
            turn.rolls.append(dice)
            turn.actions.append(action)
            turn.score, turn.total = score, total
        else:
            if number > 1 and (afresh or last_number not in (NONE, number - 1)):
                raise at_line(line, f"a turn begins after its first roll; {_MISSING}")
            reading.is_numbered &= number <= 1
            if turn:
                yield turn
            turn, turn_place = Turn(place[0], place[2], [line], [dice] if dice else [], [action], score, total), place
        last_number = number
    yield from [turn] if turn else []


def _goes_on(turn: Turn, last_number: int, number: int, afresh: bool) -> bool:
    """Whether a roll is of the same turn as the last, where no column says: by its number, or by the last action."""
    if NONE not in (number, last_number) and (afresh or number <= last_number):
        return number > last_number
    return turn.actions[-1] not in (STOP, BUST)


def _breaks_off(correction: Turn, turn: Turn) -> bool:
    """Whether it ends the game or passes the turn on. Any other correction comes before the turn under way."""
    word = CORRECTIONS[correction.actions[0]]
    return word == "wins" or (word == "turn" and correction.player != turn.player)


def _remark(turn: Turn, action: int, score: int, total: int) -> None:
    """Add what a later line says of a turn's last roll."""
    turn.actions[-1] = turn.actions[-1] if action == NONE or turn.actions[-1] == BUST else action
    turn.score = turn.score if score == NO_SCORE else score
    turn.total = turn.total if total == NO_SCORE else total


def _split(reading: Reading, turns: Iterator[Turn]) -> Iterator[Turn]:
    """Where rolls have no numbers, a bust ends a turn though the log does not say so. It may hide the stops too."""
    rules, sides = reading.rules, [*bus_sides(reading.rules), None]
    for turn in turns:
        first, lives = 0, rules.shotguns
        for after, roll in enumerate([] if reading.is_numbered else turn.rolls[:-1], 1):
            throw = tuple((kind, FACES[face]) for kind, face in zip(roll.kinds, roll.faces, strict=True))
            if (lives := resolve(rules, throw, sides[roll.side], False).lives_left(lives)) <= 0:
                part = slice(first, after)
                yield Turn(turn.game, turn.player, turn.lines[part], turn.rolls[part], turn.actions[part])
                first, lives, reading.doubt = after, rules.shotguns, NO_ENDS
        del turn.lines[:first], turn.rolls[:first], turn.actions[:first]
        yield turn


def _vetted(reading: Reading, turns: Iterator[Turn], turn_column: bool) -> Iterator[Turn]:
    """Leave out a last turn that is cut off, which ends unlike those before it; and say if the reading is in doubt."""
    if not (recent := deque(islice(turns, 1), RECENT)):
        return
    for turn in turns:
        yield recent[-1]
        recent.append(turn)
    reading.doubt = _doubt(reading, [turn for turn in recent if turn.rolls], turn_column)
    last, short = recent[-1], [roll for turn in recent for roll in turn.rolls if not roll.is_whole]
    ends_short = short and short[-1:] == last.rolls[-1:] and (reading.cut_off or (len(short) == 1 and len(recent) > 1))
    ends_open = not reading.is_printed and sum(turn.is_closed for turn in recent) * 2 >= len(recent)
    if last.is_closed or not (ends_short or ends_open):
        yield last
    else:
        reading.notes.append(f"the last turn, from line {last.lines[0]}, is cut off, and is left out")


def _doubt(reading: Reading, turns: list[Turn], turn_column: bool) -> str:
    """Signs of misreading: turns and rolls that are unlike those of any engine, sound or not."""
    rolls = [roll for turn in turns for roll in turn.rolls]
    lists = [one for roll in set(rolls) for one in enumerate((roll.kinds, roll.faces))]
    pairs = {(at, *two) for at, some in lists for two in combinations(some, 2)}
    is_many = len(set(rolls)) > FEW
    if is_many and not any(one != other and (at, other, one) in pairs for at, one, other in pairs):
        return "its colours and its faces each seem to be sorted, and so do not pair up"
    # A faulty engine's rolls may well be short. With a turn column, the log is in doubt only if all are.
    if sum(not roll.is_whole for roll in rolls) > (max(len(rolls) - 1, HAND) if turn_column else 0.1 * len(rolls)):
        return "many rolls have fewer than three dice, and may be misread"
    if reading.is_numbered:  # the numbers, which follow on, settle any other doubt
        return ""
    if is_many and sum(one == other for one, other in pairwise(rolls)) > 0.4 * len(rolls):
        return "many rolls seem to be logged twice"  # by chance, about one in a hundred is like the one before
    is_one_each = len(rolls) == len(turns) > (1 if reading.is_printed else FEW)
    is_all_in_one = not turn_column and len(rolls) > len(turns) == 1 and (reading.is_printed or not turns[0].is_closed)
    return NO_ENDS if is_all_in_one or (is_one_each and not any(turn.is_closed for turn in turns)) else reading.doubt
