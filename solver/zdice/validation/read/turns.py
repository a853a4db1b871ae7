"""Putting a log's rolls together into turns and games, a batch of entries at a time."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from operator import attrgetter
from typing import Any

import numpy as np

from zdice.rules.dice import SHOTGUNS, Sign
from zdice.rules.ruleset import HAND, RuleSet
from zdice.simulator.records import BUST, FACES, HELMET, NONE, STOP, Records, bus_sides
from zdice.simulator.replay import LOGGED
from zdice.storage.output import uncell
from zdice.validation.read.columns import label_of
from zdice.validation.read.entries import ENTRY, NEW_GAME, NEW_TURN, SET_SCORE, SET_TURN, Entry, joined
from zdice.validation.read.evidence import Reading, at_line

BATCH = 30_000  # entries; twice as many of a printed log, whose lines are not all rolls
LONGEST_TURN, LONGEST_GAME = 10_000, 20_000  # in rolls, and in turns
FEW = 20  # turns; more than this would hardly all be of one roll, with no word of a stop
ODD = 0.1  # if more of a log's rolls than this are short, its lines may not be rolls at all

GAME, ROUND, PLAYER, TURN = range(4)  # the labels
CORRECTIONS = (SET_SCORE, SET_TURN)
_NO_ENDS = 'cannot tell where its turns end; print a heading such as "Turn 7" before each, or give --column turn=NAME'


def batches(reading: Reading, entries: Iterator[Entry], *, printed: bool) -> Iterator[tuple[Records, bool]]:
    """Rows of `LOGGED`, and whether they end the log. A turn given by its total, or a correction, has `roll` 0."""
    entries, size, done = joined(reading, entries), 2 * BATCH if printed else BATCH, 0
    log, labels = np.empty(0, ENTRY), np.empty((4, 0), object)
    while True:
        wanted = len(log) + size
        log, labels = _extended(reading, log, labels, islice(entries, size))
        rows = _in_turns(reading, log, labels, printed, is_first=not done)
        if len(log) < wanted:
            rows = _without_cut_off(reading, rows, labels)
            yield _logged(rows[rows["entry"] >= done]), True
            return
        turns = rows[(rows["roll"] <= 1) & (rows["action"] <= BUST)]
        in_games = len(turns) and turns[-1]["game"] != NONE and turns[-1]["player"] != NONE
        cut = turns["game"].searchsorted(turns[-1]["game"]) if in_games else len(turns) - 1
        if len(turns) - cut > LONGEST_GAME or len(log) > 30 * BATCH:
            raise at_line(log[-1]["line"], f"a game is longer than the limit of {LONGEST_GAME:,} turns")
        if cut > 1:  # the last game or turn may go on. The turn before it is kept too, to be compared with.
            before, end = turns["entry"][cut - 1 : cut + 1]
            yield _logged(rows[(rows["entry"] >= done) & (rows["entry"] < end)]), False
            log, labels, done = log[before:], labels[:, before:], end - before
            log[0]["count"], log["entry"] = turns[cut - 1]["count"], np.arange(len(log))


@lru_cache(maxsize=1 << 10)
def _tidy(label: str) -> str:
    return uncell(label_of(label))


def _logged(rows: Records) -> Records:
    return rows[list(LOGGED.names or ())].astype(LOGGED)


def _latest(marked: Any) -> Any:
    """For each place, the last marked one up to there; or else the first."""
    return np.maximum.accumulate(np.where(marked, np.arange(len(marked)), 0))


def _changes(values: Any) -> Any:
    """Where a value, or any in a column, differs from the one before. The first does."""
    return np.append(True, np.atleast_2d(values[..., 1:] != values[..., :-1]).any(0))[: values.shape[-1]]


def _extended(reading: Reading, log: Records, labels: Any, more: Iterator[Entry]) -> tuple[Records, Any]:
    """The entries so far and `more`, as arrays, with every label filled in and every game numbered."""
    if not (entries := list(more)):
        return log, labels
    lines, all_labels, saids = zip(*entries, strict=True)
    new = np.frombuffer(bytearray().join(map(attrgetter("record"), saids)), ENTRY)
    new["line"], named = lines, np.fromiter(chain.from_iterable(all_labels), object).reshape(-1, len(labels)).T
    for one in named:
        if (text := "".join(one.tolist())) and not text.isalnum():
            one[one != ""] = list(map(_tidy, one[one != ""]))
    for at in np.flatnonzero(new["action"] == NEW_GAME):
        new[at]["winner"] = reading.number_of(saids[at].winner)
    for at in np.flatnonzero(np.isin(new["action"], CORRECTIONS)):  # its player is not the one on turn
        new[at]["player"], named[ROUND:, at] = reading.number_of(named[PLAYER, at]), ""
    log, labels = np.append(log, new), np.hstack([labels, named])
    for one in labels:
        if "" in (cells := one.tolist()) and any(cells):
            one[:] = one[_latest(one != "")]
    begins, rounds = _changes(labels[GAME]) | (log["action"] == NEW_GAME), labels[ROUND]
    for at in np.flatnonzero(_changes(rounds)):
        begins[at] |= (len(rounds[at]), rounds[at]) < (len(rounds[at - 1]), rounds[at - 1])
    log["game"], log["entry"] = log[0]["game"] + begins.cumsum() - 1, np.arange(len(log))
    return log, labels


def _rolls(log: Records, relabelled: Any, printed: bool) -> Records:
    """A row for each roll, or turn given by its total, with all that the entries around it say."""
    action, plain = log["action"], ~np.isin(log["action"], CORRECTIONS)
    is_row = (log["roll"] == 1) | (relabelled & (action != NONE) & plain & (not printed))
    rows, counted, owner = log[is_row], _latest(log["count"] != NONE)[is_row], is_row.cumsum() - 1
    rows["count"], rows["action"] = np.where(_changes(counted), log["count"][counted], NONE), NONE
    # Once the next roll has been announced, counts are no longer of the last one. Of the actions, a bust prevails.
    in_time = _latest((action >= NEW_TURN) | (log["count"] != NONE) | relabelled) <= _latest(is_row)
    claims = [("action", action < BUST), ("action", action == BUST), ("score", plain), ("winner", plain)]
    for name, among in [*claims, ("brains", in_time), ("shotguns", in_time), ("totals", in_time)]:
        told = among & (log[name] != NONE) & (owner >= 0)
        rows[name][owner[told]] = log[name][told]
    return rows


def _in_turns(reading: Reading, log: Records, labels: Any, printed: bool, is_first: bool) -> Records:
    """The `_rolls`, numbered within their turns. One begins where a label changes, or after a heading."""
    used = labels[labels[:, -1:].any(axis=1).astype(bool)]  # the others are blank throughout
    rows = _rolls(log, _changes(used), printed)
    at, action = rows["entry"], log["action"]
    begins = _changes(used[:, at]) | _changes(_latest(action >= SET_TURN)[at]) | _changes(rows["roll"])
    if not (turn_column := not printed and labels[TURN].any()):
        begins = _unlabelled_turns(reading, rows, begins)
    first = _latest(begins)
    rows["roll"], rows["last"] = np.where(rows["roll"], np.arange(len(rows)) - first + 1, 0), np.roll(begins, -1)
    _check_numbers(rows, begins, is_first)
    reading.doubt = reading.doubt or _doubt(rows, turn_column)
    rows["player"] = np.array([*map(reading.number_of, labels[PLAYER, at[begins]])], int)[begins.cumsum() - 1]
    if not (len(log) and (log[-1]["game"] or labels[GAME, -1])):
        rows["game"] = NONE

    _score_by_totals(rows, first)
    rows = _with_corrections(rows, log[np.isin(action, CORRECTIONS)])
    rows["score"][~rows["last"]] = NONE  # it was only a count so far
    return rows


def _score_by_totals(rows: Records, first: Any) -> None:
    """A turn's score is what it added to the players' totals, if those are printed, whatever else was said."""
    totals, before = rows["totals"], _latest(rows["totals"] != NONE)[first - 1]
    old = np.where((first > 0) & (rows["game"][before] == rows["game"]), totals[before].clip(0), 0)
    rows["score"] = np.select([totals >= old, totals != NONE], [totals - old, totals], rows["score"])


def _unlabelled_turns(reading: Reading, rows: Records, begins: Any) -> Any:
    """Where turns begin, going also by the rolls' numbers, or else the last action, or else a bust."""
    count, last = rows["count"], np.roll(rows["count"], 1)
    counted = (count != NONE) & (last != NONE)
    restarts = counted & (count <= last)
    after_end = np.isin(np.roll(rows["action"], 1), (STOP, BUST))
    begins = begins | np.where(counted & restarts[1:].any(), restarts, after_end)
    if (count == NONE).all() and (busts := _after_busts(reading.rules, rows["thrown"], begins)):
        begins[busts], reading.doubt = True, _NO_ENDS  # as nothing tells of the stops
    return begins


def _doubt(rows: Records, turn_column: bool) -> str:
    """What makes a reading suspect, if the turns and rolls are unlike any that an engine would play."""
    numbered, short = (rows["count"] != NONE).any(), _is_short(rows)
    if turn_column or numbered:
        short = short[rows["roll"] == 1]  # a faulty engine's later rolls may well be short
    if short.sum() > (max(len(short) - 1, HAND) if turn_column else ODD * len(short)):
        return "many rolls have fewer than three dice, and may be misread; give each die one colour and one face"
    unclosed = not numbered and not _is_closed(rows).any()
    all_one, each_one = not turn_column and 1 < len(rows) == rows[-1]["roll"], len(rows) > FEW and rows["last"].all()
    return _NO_ENDS if unclosed and (all_one or each_one) else ""


def _after_busts(rules: RuleSet, thrown: Records, begins: Any) -> list[int]:
    """The rolls that follow a bust, and are not known to begin a turn."""
    on_dice = np.array([*(SHOTGUNS.get(face, 0) for face in FACES), 0])[thrown["faces"]].sum(1)
    sides = np.array([*((side.shotguns, side.sign is Sign.YIELD) for side in bus_sides(rules)), (0, 0)])
    on_bus, yields = sides[thrown["side"]].T
    losses = np.where(yields, 0, on_dice + on_bus) - (thrown["faces"] == HELMET).any(1)  # the helmet is one life more
    found, lives = [], 0
    for at, (is_first, lost) in enumerate(zip(begins.tolist(), losses.tolist(), strict=True)):
        if lives <= 0 and not is_first:
            found.append(at)
        lives = (rules.shotguns if is_first or lives <= 0 else lives) - lost
    return found


def _check_numbers(rows: Records, begins: Any, is_first: bool) -> None:
    """Rolls are numbered afresh in every turn, or else straight through the log."""
    count, last = rows["count"], np.append(0 if is_first else NONE, rows["count"][:-1])
    skips = (count != NONE) & (last != NONE) & (count != last + 1)
    late = begins & (count > 1) & (skips | (begins & skips & (count <= 1))[1:].any())
    for at in np.flatnonzero((skips & ~begins) | late | (rows["roll"] > LONGEST_TURN))[:1]:
        why = "a turn begins after its first roll" if late[at] else f"roll {count[at]} follows roll {last[at]}"
        if rows[at]["roll"] > LONGEST_TURN:
            raise at_line(rows[at]["line"], f"a turn is longer than the limit of {LONGEST_TURN:,} rolls")
        raise at_line(rows[at]["line"], f"{why}; are rows missing, repeated or out of order?")


def _with_corrections(rows: Records, corrections: Records) -> Records:
    """A correction comes before the turn under way. One of whose turn it is breaks that turn off."""
    places, kept, closed = rows["entry"].searchsorted(corrections["entry"]), np.ones(len(rows), bool), _is_closed(rows)
    for at, place in enumerate(places.tolist()):
        if place and not closed[place - 1]:
            places[at] -= rows[place - 1]["roll"]
            kept[places[at] : place] &= corrections[at]["action"] == SET_SCORE
    corrections["last"] = True
    return np.insert(rows, places, corrections)[np.insert(kept, places, True)] if len(places) else rows


def _without_cut_off(reading: Reading, rows: Records, labels: Any) -> Records:
    """Leave out a last turn that is cut off: it has a line that cannot be read, or it ends unlike those before it."""
    if (broken := reading.broken) and not len(rows):
        raise at_line(*broken)
    if not len(rows):
        return rows
    first, closed, short = len(rows) - rows[-1]["roll"], _is_closed(rows)[rows["last"]], _is_short(rows)
    same_turn = broken and (labels[:, -1] == labels[:, rows[-1]["entry"]]).all()
    if not closed[-1] and (same_turn or closed.sum() * 2 >= len(closed) or (first and short[-1] and short.sum() == 1)):
        reading.notes.append(f"the last turn, from line {rows[first]['line']}, is cut off, and is left out")
        return rows[:first]
    if broken:
        reading.notes.append(f"the last line, {broken[0]}, is cut off, and is left out")
    return rows


def _is_closed(rows: Records) -> Any:
    return (rows["score"] != NONE) | np.isin(rows["action"], (STOP, BUST)) | (rows["roll"] == 0)


def _is_short(rows: Records) -> Any:
    return (rows["roll"] > 0) & ((rows["thrown"]["dice"] != NONE).sum(1) + (rows["thrown"]["side"] != NONE) < HAND)
