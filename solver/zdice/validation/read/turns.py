"""Putting a log's entries together: dice into rolls, rolls into turns, and turns into games."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from zdice.errors import InputError
from zdice.rules.dice import SHOTGUNS, Face, Sign
from zdice.rules.ruleset import HAND, RuleSet
from zdice.simulator.records import NONE, bus_sides
from zdice.validation.read.evidence import LONGEST_TURN, Notes, Turn, at_line
from zdice.validation.read.words import Dice

HEAD = 2000  # entries from which a log's habits are told
ODD_ROLLS = 0.1  # if more of a printed log's rolls than this are short, its lines may not be rolls at all

GAME, ROUND, PLAYER, TURN, SPEAKER = range(5)  # the speaker is a name before the dice, as in `ann: ...`
NO_LABELS: tuple[str, ...] = ("",) * 5
NO_DICE = Dice()
_CHANGES = ("set", "turn")
_SETTLE = 'print a heading such as "Turn 7" before each turn, and "Roll 2" before each roll'


class Entry(NamedTuple):
    """What one line or row says. A blank label repeats the one before it."""

    line: int
    labels: tuple[str, ...] = NO_LABELS
    roll: int | None = None  # its number
    dice: Dice | None = None
    packed: bytes = b""  # the dice, if they are one whole roll
    action: str = ""  # stop, roll, bus, bust; set, turn; or for printed logs, new turn, new game, gap
    score: int | None = None
    tally: tuple[int, int] | None = None
    totals: int | None = None  # the sum of all the players' scores
    winner: str | None = None
    error: InputError | None = None  # forgiven only at the end of the log, where a line may be cut off
    short: bool = False  # it ends early, as it would if cut off


def turns_of(rules: RuleSet, entries: Iterator[Entry], notes: Notes, *, printed: bool) -> Iterator[Turn]:
    head = list(islice(entries, HEAD))
    return _Builder(rules, head, notes, printed).turns(chain(head, entries))


class _Builder:
    def __init__(self, rules: RuleSet, head: list[Entry], notes: Notes, printed: bool) -> None:
        self.rules, self.notes, self.printed = rules, notes, printed
        sizes = [len(entry.dice.faces) for entry in head if entry.dice and entry.dice.faces]
        rounds = [int(entry.labels[ROUND]) for entry in head if entry.labels[ROUND].isdecimal()]
        self.die_a_line = sizes.count(1) * 2 > len(sizes)
        self.gaps_end_rolls = sum(entry.action == "gap" for entry in head) * 2 < len(sizes)
        self.turn_column = not printed and any(entry.labels[TURN] for entry in head)
        self.numbered = any(entry.roll is not None for entry in head)
        self.has_games = any(e.labels[GAME] or e.winner or e.action == "new game" for e in head) or any(
            later < earlier for earlier, later in pairwise(rounds)
        )
        self.turn: Turn | None = None
        self.done: list[Turn] = []
        self.labels = self.turn_labels = NO_LABELS  # as they stand, and as they were when the turn began
        self.heading = ""  # `new turn` or `new game`, if one has come since the last roll
        self.count: int | None = None  # of the roll to come
        self.last_count: int | None = None
        self.part: Entry | None = None  # a roll that may have more dice to come
        self.hand: tuple[int, ...] = ()  # dice drawn, whose faces are to come
        self.total = self.old_total = 0  # of all the players' scores: now, and when the turn began
        self.game = self.shotguns = self.runs_on = 0
        self.helmet = self.restarts = False
        self.seen: dict[str, int] = defaultdict(int)

    def turns(self, entries: Iterable[Entry]) -> Iterator[Turn]:
        broken, last = None, Entry(0)
        for entry in entries:
            if broken and entry.action != "gap":
                raise at_line(broken.line, broken.error or "")
            if self.turn_column and self._add_plain_row(entry):
                last = entry
            elif entry.error:
                broken = entry
            elif entry.action != "gap" or self.gaps_end_rolls:
                self._add(entry)
                last = last if entry.action == "gap" else entry
            if self.done:
                yield from self.done
                self.done.clear()
        self._finish(broken or last)
        yield from self.done

    def _add_plain_row(self, entry: Entry) -> bool:
        """A short cut through `_add` for most rows of a long log: the next whole roll, or a next turn's first."""
        line, labels, roll, _, packed, action, score, _, _, _, _, _ = entry
        turn, last = self.turn, self.last_count
        if not (packed and turn and turn.rolls and roll and last and self.restarts) or self.part or action in _CHANGES:
            return False
        if roll == 1 and labels[TURN] not in ("", self.labels[TURN]):
            self.labels = _filled_in(labels, self.labels)
            turn = self._begin_turn(line)
        elif roll != last + 1 or labels != self.turn_labels or roll > LONGEST_TURN:
            return False
        turn.rolls.append(packed)
        turn.lines.append(line)
        turn.actions.append(action)
        turn.score, self.last_count = score, roll
        return True

    def _add(self, entry: Entry) -> None:
        if self.part and not self._continues_part(entry):
            self._end_part()
        if entry.action in _CHANGES:
            return self._change_game(entry)
        if entry.labels != self.labels:
            self.labels = _filled_in(entry.labels, self.labels)
        if entry.roll is not None:
            self.count = entry.roll
        if entry.action in ("new turn", "new game"):
            self.heading = min(self.heading or entry.action, entry.action)  # a new game is a new turn too
        if entry.packed:
            self.hand = ()
            self._add_roll(entry, entry.packed)
        elif entry.dice:
            self._add_dice(entry, entry.dice)
        elif not self.printed and (self.turn is None or self.labels != self.turn_labels):
            self._begin_turn(entry.line)  # a whole turn, given by its total
        if not self.part:
            self._add_claims(entry)
        return None

    # Dice into rolls

    def _continues_part(self, entry: Entry) -> bool:
        if entry.roll not in (None, self.count) or self._relabels(entry):
            return False
        if entry.dice is None:
            return not (entry.action or entry.tally or entry.totals is not None)
        return not entry.packed and (self.die_a_line or (entry.dice.side != NONE and not entry.dice.kinds))

    def _relabels(self, entry: Entry) -> bool:
        return _filled_in(entry.labels, self.labels) != self.labels

    def _add_dice(self, entry: Entry, dice: Dice) -> None:
        """Anything but one whole roll: a hand, its faces, one die, a short roll, or several rolls."""
        kinds, faces = dice.kinds, dice.faces
        if kinds and not faces:
            self.hand = self.hand + kinds if len(self.hand + kinds) <= HAND else kinds
            return
        if faces and not kinds:
            if len(faces) < HAND and not self.hand:  # a remark, such as "no brains!"
                return
            kinds, self.hand = self.hand[: len(faces)], self.hand[len(faces) :]
        if len(kinds) != len(faces) or (len(kinds) > HAND and len(kinds) % HAND):
            found = f"it has the colours of {len(kinds)} dice and the faces of {len(faces)}"
            raise at_line(entry.line, f"{found}; log each roll's three dice, each with its colour and its face")
        while len(kinds) > HAND:
            self._add_roll(entry, Dice(kinds[:HAND], faces[:HAND]).packed())
            kinds, faces = kinds[HAND:], faces[HAND:]
        before = (self.part and self.part.dice) or NO_DICE
        if len(before.kinds + kinds) > HAND:
            raise at_line(entry.line, "this makes more than three dice in a roll; log one die a line, or all three")
        dice = Dice(before.kinds + kinds, before.faces + faces, max(before.side, dice.side), dice.loss)
        self.part = entry._replace(line=(self.part or entry).line, dice=dice)
        if dice.is_whole:
            self._end_part()

    def _end_part(self) -> None:
        part, self.part = self.part, None
        if part and part.dice:
            self.seen["short rolls"] += not part.dice.is_whole
            self._add_roll(part, part.dice.packed())
            self._add_claims(part)

    # Rolls into turns

    def _add_roll(self, entry: Entry, packed: bytes) -> None:
        count, last, turn = self.count, self.last_count, self.turn
        if turn is None or self._is_new_turn(turn):
            turn = self._begin_turn(entry.line)
            if count is not None:
                self._check_first_number(entry.line, count, last)
        elif count is not None and last is not None and count != last + 1:
            raise at_line(entry.line, f"roll {count} follows roll {last}; are rows missing, repeated or out of order?")
        elif len(turn.rolls) == LONGEST_TURN:
            raise at_line(entry.line, f"a turn is longer than the limit of {LONGEST_TURN:,} rolls")
        else:
            turn.score = None  # it was only a count so far
        turn.rolls.append(packed)
        turn.lines.append(entry.line)
        turn.actions.append("")
        self.count, self.last_count = None, count
        if not (self.numbered or self.turn_column):
            self._count_shotguns(entry.dice or NO_DICE)

    def _check_first_number(self, line: int, count: int, last: int | None) -> None:
        """Rolls are numbered afresh in every turn, or else straight through the log."""
        self.restarts = self.restarts or (last is not None and count <= last)
        self.runs_on = self.runs_on or (line if count > 1 else 0)
        if (self.restarts and self.runs_on) or (count > 1 and count - 1 != last):
            raise at_line(self.runs_on, "a turn begins after its first roll; are rows missing or misplaced?")

    def _is_new_turn(self, turn: Turn) -> bool:
        if self.labels != self.turn_labels or self.heading or not turn.rolls:
            return True
        if self.turn_column:
            return False
        if self.count is not None and self.last_count is not None and self.count <= self.last_count:
            return True
        if turn.actions[-1] in ("stop", "bust") and (self.count is None or not self.restarts):
            return True
        dead = self.shotguns >= self.rules.deadly(Face.HELMET if self.helmet else None)
        self.seen["unmarked turns"] += dead
        return dead

    def _count_shotguns(self, dice: Dice) -> None:
        """Where nothing else marks the end of a turn, a bust does."""
        bus = None if dice.side == NONE else bus_sides(self.rules)[dice.side]
        if len(dice.faces) <= HAND and not (bus and bus.sign is Sign.YIELD):
            self.shotguns += sum(SHOTGUNS.get(face, 0) for face in dice.faces) + (bus.shotguns if bus else 0)
        self.helmet = self.helmet or Face.HELMET in dice.faces

    def _begin_turn(self, line: int) -> Turn:
        labels, before = self.labels, self.turn_labels
        if self.has_games and (
            labels[GAME] != before[GAME]
            or self.heading == "new game"
            or (self.turn and self.turn.winner)
            or (len(labels[ROUND]), labels[ROUND]) < (len(before[ROUND]), before[ROUND])
        ):
            self.game, self.total = self.game + 1, 0
        self._end_turn()
        self.old_total = self.total
        self.turn = Turn(line, str(self.game) if self.has_games else None, labels[PLAYER] or labels[SPEAKER] or None)
        self.turn_labels, self.heading, self.shotguns, self.helmet = labels, "", 0, False
        return self.turn

    def _end_turn(self) -> None:
        if self.turn:
            self.seen["turns"] += 1
            self.seen["rolls"] += len(self.turn.rolls)
            self.seen["closed turns"] += _is_closed(self.turn)
            self.done.append(self.turn)
            self.turn = None

    def _add_claims(self, entry: Entry) -> None:
        """What the log says of the turn, besides its dice."""
        if (turn := self.turn) is None:
            return
        if entry.action in ("stop", "roll", "bus", "bust") and turn.actions and turn.actions[-1] != "bust":
            turn.actions[-1] = entry.action
        if entry.score is not None:
            turn.score = entry.score
        elif entry.action == "bust" and not turn.rolls:
            turn.score = 0
        turn.winner = entry.winner or turn.winner
        if not self.printed or self.heading or self.labels != self.turn_labels or self.count is not None:
            return  # the next roll has been announced, so counts are no longer of the last one
        if entry.tally:
            turn.tallies = (turn.tallies or {}) | {len(turn.rolls) - 1: entry.tally}
        if entry.totals is not None:  # the totals are what counts, whatever else was said
            turn.score = entry.totals - self.old_total if entry.totals >= self.old_total else entry.totals
            self.total = entry.totals

    def _change_game(self, entry: Entry) -> None:
        if self.turn and _is_closed(self.turn):
            self._end_turn()
        elif entry.action == "turn":
            self.turn = None  # it was broken off
        self.game, self.has_games = self.game or 1, True
        self.labels = self.turn_labels = (entry.labels[GAME] or self.labels[GAME], *self.labels[GAME + 1 :])
        self.done.append(Turn(entry.line, str(self.game), entry.labels[PLAYER], score=entry.score, change=entry.action))

    def _finish(self, last: Entry) -> None:
        """Leave out a last turn that is cut off, and say how far the reading can be trusted."""
        stub = bool(self.part) and last.short and not self.seen["short rolls"] and self.seen["turns"] > 0
        self._end_part()
        if last.error and not (last.short and self.turn):
            raise at_line(last.line, last.error)
        turn, seen = self.turn, self.seen
        unclosed = turn and not _is_closed(turn) and seen["closed turns"] * 2 > seen["turns"]
        if turn and (stub or unclosed or (last.error and not _is_closed(turn) and not self._relabels(last))):
            self.notes.remarks.append(f"the last turn, from line {turn.line}, is cut off, and is left out")
            self.turn = None
        elif last.error:
            self.notes.remarks.append(f"the last line, {last.line}, is cut off, and is left out")
        self._end_turn()
        if not (self.numbered or self.turn_column):
            if seen["unmarked turns"] or (seen["turns"] == 1 and seen["rolls"] > 1 and not seen["closed turns"]):
                self.notes.doubt = f"cannot tell where its turns end; {_SETTLE}"
            elif seen["short rolls"] > ODD_ROLLS * seen["rolls"]:
                self.notes.doubt = f"many lines have fewer than three dice, and may not be rolls; {_SETTLE}"


def _filled_in(new: tuple[str, ...], old: tuple[str, ...]) -> tuple[str, ...]:
    return new[0] or old[0], new[1] or old[1], new[2] or old[2], new[3] or old[3], new[4] or old[4]


def _is_closed(turn: Turn) -> bool:
    return turn.score is not None or not turn.rolls or turn.actions[-1] in ("stop", "bust")
