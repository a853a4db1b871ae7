"""Replaying logged rolls, with any faults: what could not happen, and how likely the rest is."""

from itertools import permutations
from math import inf, log
from typing import Any

import numpy as np

from zdice.numeric.compiled import compiled, inlined
from zdice.rules.ruleset import HAND, MOST_KINDS
from zdice.simulator import records as r
from zdice.simulator import steps
from zdice.simulator.records import NO_SCORE, NONE, Record, Records

PENALTY = 20.0  # the log-likelihood that an impossible event costs
LOW = 6  # with so few dice in the cup, an engine may be about to refill it

# What cannot happen: first with the dice, then with what the log says of them.
FINE, AFTER_END, ILLEGAL, NO_DRAW, FEET_LEFT, MISCOUNT, NOT_IN_CUP, WRONG_LOSS = range(8)
WRONG_SCORE, HUGE_SCORE, FALSE_BUST, BROKEN_OFF, GOES_ON = range(8, 13)
# What has come into play in a turn, as bits.
FIRST_ROLL, LOW_CUP, TWO_HEROES, AN_ITEM, THE_BUS = 1, 2, 4, 8, 16

# A roll and what the log says of it. The score is on a turn's last roll; all that is not logged is NONE or NO_SCORE.
_WHERE = [("line", "i8"), ("game", "i8"), ("player", "i4"), ("roll", "i4")]
_SAID = [("action", "i1"), ("score", "i8"), ("last", "?")]
LOGGED = r.record_of([("thrown", r.THROWN), *_WHERE, *_SAID])

# The turn after a roll, and how it came to that. `cup`, `held` and `wanted` are from just before the draw.
_COUNTS = [(name, "i1", MOST_KINDS) for name in ("cup", "held", "drawn")]
_SMALL = [(name, "i1") for name in ("wanted", "cup_size", "problem", "claim", "in_play")]
_FLAGS = [(name, "?") for name in ("refilled", "dead", "over", "sure", "clear")]  # sure of the draw; clear after it
TRACE = r.record_of(
    [*r.SEEN, ("brains", "i4"), ("old_shotguns", "i2"), ("log_chance", "f8"), *_COUNTS, *_SMALL, *_FLAGS], align=True
)

_ORDERS = np.array(list(permutations(range(HAND))))


@compiled
def replay(boxes: Records, turns: Records, rolls: Records, trace: Records, patience: float) -> tuple[float, int]:
    """Returns the log-likelihood and the count of impossible events, giving up once that passes `patience`.

    `trace` has a row for each roll, or just one if it is not wanted. `turns` are to work on, one for each player.
    """
    box, turn, total, problems = boxes[0], turns[0], 0.0, 0
    in_play, heroes, sure, known, over = 0, 0, True, True, False
    for at in range(len(rolls)):
        roll, row = rolls[at], trace[min(at, len(trace) - 1)]
        if roll.roll == 1:
            if box.own_feet_kept:
                for player in range(len(turns) if at and roll.game != rolls[at - 1].game else 0):
                    steps.let_go(turns[player])
                turn = turns[roll.player % len(turns)]
            steps.begin_turn(box, turn)
            for kind in range(box.kinds if box.same_die_twice else 0):
                turn.unsure[kind] = 0
            in_play, heroes, sure, known, over = 0, 0, True, True, False
        in_play |= LOW_CUP if turn.cup_size <= LOW else 0
        cup_is_known = True
        for kind in range(box.kinds if box.same_die_twice or box.refill_mid_draw else 0):
            turn.extra[kind], cup_is_known = turn.unsure[kind], cup_is_known and turn.unsure[kind] == 0
        _pick_up(box, turn, roll.thrown, row)
        for kind in range(box.kinds if box.same_die_twice else 0):  # two of a kind may have been one die, twice
            turn.unsure[kind] += max(row.drawn[kind] - 1, 0) / max(row.cup[kind], 1)
        if over or not known:
            row.problem, row.log_chance = AFTER_END if over else FINE, 0.0
        row.sure = sure and known and cup_is_known and row.problem == FINE
        steps.resolve(box, turn, roll.thrown.side)
        row.dead = steps.is_dead(box, turn)
        over = row.over = row.dead or turn.sign == r.STOP_SIGN
        if turn.sign == r.RUN_OVER and not over:
            known = _get_run_over(box, turn, roll.thrown, row, known)
        for die in range(HAND):
            kind = roll.thrown.dice[die]
            heroes |= 1 << kind if kind != NONE and box.hero[kind] else 0
        in_play |= (TWO_HEROES if heroes & (heroes - 1) else 0) | (AN_ITEM if turn["item"] != NONE else 0)
        in_play |= THE_BUS if roll.thrown.side != NONE else 0
        row.in_play = in_play | (FIRST_ROLL if roll.roll == 1 else 0)
        # A rescue depends on which brain was given up, and on whether a refill took the hero's.
        brains_known = (known or not in_play & TWO_HEROES) and ((sure and row.problem == FINE) or not heroes)
        row.claim = _check_claims(box, turn, roll, row) if brains_known and row.problem != AFTER_END else FINE
        problems_here = int(row.problem != FINE) + int(row.claim != FINE)
        total, problems = total + row.log_chance - PENALTY * problems_here, problems + problems_here
        row.problem = row.problem if sure else FINE  # only a turn's first is to be trusted
        sure = sure and row.problem == FINE
        row.clear = sure and known
        if problems > patience:
            return -inf, problems
        if len(trace) == len(rolls):
            _copy(box, turn, row)
    return total, problems


@inlined
def _pick_up(box: Record, turn: Record, thrown: Record, row: Record) -> None:
    """Get ready as the engine would, and then take the logged dice in hand, whether or not it could have."""
    legal = _is_legal(box, turn, thrown.side != NONE)
    ready = steps.get_ready(box, turn, r.ROLL if thrown.side == NONE else r.BUS)
    row.wanted, size, feet_left = max(turn.wanted, turn.held), 0, False
    for kind in range(box.kinds):
        row.cup[kind], row.held[kind], row.drawn[kind] = turn.in_cup[kind], turn.feet[kind], -turn.feet[kind]
    before_extra = _refill_mid_draw(box, turn, row) if box.refill_mid_draw else 0
    steps.let_go(turn)
    while size < HAND and thrown.dice[size] != NONE:
        turn.shown[size] = thrown.faces[size]
        steps.hold(turn, thrown.dice[size])
        row.drawn[thrown.dice[size]] += 1
        size += 1
    for kind in range(box.kinds):
        if row.drawn[kind] < 0:
            turn.discarded[kind] -= row.drawn[kind]
            row.drawn[kind], feet_left = 0, True
        for _ in range(0 if box.with_replacement else row.drawn[kind]):
            steps.take_kind_from_cup(turn, kind)
    chance, row.problem = _draw_chance(box, row.cup, row.drawn, turn.extra, before_extra), FINE
    if not legal or (size > 0 and not ready):
        row.problem = NO_DRAW if legal else ILLEGAL
    elif feet_left or size != row.wanted:
        row.problem = FEET_LEFT if feet_left else MISCOUNT
    elif chance == 0:
        row.problem = NOT_IN_CUP
    row.log_chance = log(chance) if row.problem == FINE else 0.0


@inlined
def _refill_mid_draw(box: Record, turn: Record, row: Record) -> int:
    """If it is due, with the dice that it adds as the `extra`. Returns how many are drawn before it."""
    before = max(turn.cup_size - (HAND - 1), 0)
    if before >= turn.wanted - turn.held:
        return 0
    steps.refill(box, turn)
    for kind in range(box.kinds):
        turn.extra[kind] += turn.in_cup[kind] - row.cup[kind]
    return int(before)


@inlined
def _is_legal(box: Record, turn: Record, with_bus: bool) -> bool:
    if with_bus:
        return bool(turn.bus == r.RIDING or (turn.bus == r.AVAILABLE and turn.rolls > 0 and turn.held < HAND))
    return not (box.only_chasing and turn.bus == r.RIDING and turn.held == 0)


@compiled
def draw_chance(box: Record, cup: Any, drawn: Any) -> float:
    return _draw_chance(box, cup, drawn, np.zeros(MOST_KINDS, np.float32), 0)


@inlined
def _draw_chance(box: Record, cup: Any, drawn: Any, extra: Any, before_extra: int) -> float:
    """The chance to draw so many of each kind: the mean chance of one order, times the number of orders.

    A faulty engine may have `extra` dice in its cup, once so many have been drawn.
    """
    dice = (NONE, NONE, NONE)
    size, orders, weight, extra_weight, biased = 0, 1.0, 0.0, 0.0, False
    for kind in range(box.kinds):
        weight, extra_weight = weight + cup[kind] * box.grip[kind], extra_weight + extra[kind] * box.grip[kind]
        biased = biased or box.grip[kind] != 1
        for alike in range(1, drawn[kind] + 1):
            dice, size = (kind, dice[0], dice[1]), size + 1
            orders *= size / alike
    replaced, total = box.with_replacement or box.draws_twice or box.same_die_twice, 0.0
    tries = len(_ORDERS) if biased or extra_weight else 1  # otherwise every order is as likely
    for order in range(tries):
        chance, left, before, before_that, taken = 1.0, weight, NONE, NONE, 0
        for place in range(HAND):
            kind = dice[_ORDERS[order, place]]
            if kind != NONE and chance:
                there = cup[kind] if replaced else cup[kind] - int(kind == before) - int(kind == before_that)
                more, more_weight = (extra[kind], extra_weight) if taken >= before_extra else (0.0, 0.0)
                chance *= (there + more) * box.grip[kind] / (left + more_weight) if there + more > 0 else 0.0
                left, before, before_that, taken = left if replaced else left - box.grip[kind], kind, before, taken + 1
        total += chance
    return total / tries * orders


@inlined
def _get_run_over(box: Record, turn: Record, thrown: Record, row: Record, known: bool) -> bool:
    """Returns whether it is still known where every die lies, which it is not if the log leaves out the brain lost."""
    loss, kind = int(thrown.loss), int(thrown.lost_kind)
    named = loss != r.NO_LOSS or steps.brains(box, turn) == 0
    if box.no_run_over or not steps.may_give_up(box, turn, loss, kind):
        if loss != r.NO_LOSS and known and row.problem == FINE:
            row.problem = WRONG_LOSS
        loss, kind = (r.NO_LOSS, 0) if box.no_run_over else steps.first_loss(box, turn)
    steps.get_run_over(box, turn, loss, kind)
    return known and named


@inlined
def _check_claims(box: Record, turn: Record, roll: Record, row: Record) -> int:
    brains, short = steps.brains(box, turn), turn.cup_size < HAND
    score = 0 if row.dead and not box.bust_scores else brains
    if not roll.last:
        return GOES_ON if roll.action in (r.STOP, r.BUST) and not row.over else FINE
    if box.refill_busts and short and (roll.score == 0 or roll.action == r.BUST):
        return FINE
    if roll.action == r.BUST and not row.dead:
        return FALSE_BUST
    if roll.score != NO_SCORE and roll.score != score:
        return HUGE_SCORE if roll.score > max(2 * HAND * turn.rolls, 2 * brains) else WRONG_SCORE
    stopped_short = short and (box.refill == r.NEVER or box.short_roll)
    return BROKEN_OFF if roll.action in (r.ROLL, r.BUS) and not (row.over or stopped_short) else FINE


@inlined
def _copy(box: Record, turn: Record, row: Record) -> None:
    row.tokens, row.shotguns, row["item"], row.bus = turn.tokens, turn.shotguns, turn["item"], turn.bus
    row.brains, row.cup_size = steps.brains(box, turn), turn.cup_size
    row.old_shotguns, row.refilled = turn.old_shotguns, turn.refilled
    for kind in range(box.kinds):
        row.feet[kind], row.singles[kind], row.doubles[kind] = turn.feet[kind], turn.singles[kind], turn.doubles[kind]
        row.discarded[kind], row.aside[kind] = turn.discarded[kind], turn.aside[kind]
