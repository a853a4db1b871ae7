"""Turns played die by die, in compiled code: the draws, the throws and the decisions. The rules are in `steps`.

Strategies live in Python, so their answers are kept in a dictionary. At a position that is not in it, `play` returns,
and is called again once the answer is in. It does likewise when it needs more random numbers or more room for its log.
"""

from typing import Any

from zdice.numeric.compiled import compiled, inlined, signed
from zdice.rules.ruleset import HAND
from zdice.simulator import steps
from zdice.simulator.records import (
    BUS,
    BUST,
    NO_LOSS,
    NONE,
    RIDING,
    ROLL,
    RUN_OVER,
    STOP,
    STOP_SIGN,
    UNDECIDED,
    Record,
    Records,
    record_of,
)

FINISHED, ASKS, NEEDS_RANDOM, LOG_FULL = range(4)
RANDOM_A_ROLL = 200  # far more than a roll takes, even if a biased draw tries many times
MOST_ANSWERS = 1 << 20  # kept at a time
UNKNOWN = -1.0  # in place of an answer

# How far the work has got, and who is playing.
_HABITS = [("counts_rolls", "?"), ("sees_dice", "?")]  # what the player's answers depend on
JOB = record_of(
    [("random", "i8"), ("turn", "i8"), ("row", "i8"), ("player", "i8"), *_HABITS, ("logs", "?")], align=True
)
RESULT = record_of([("score", "i8"), ("bust", "?")])

State = tuple[Records, Records, Records]  # the box, the turn and the job, each in an array of one
Key = tuple[Any, ...]
Answers = dict[Key, tuple[float, float]]  # the chances to stop, and to stop or take the bus; or a loss and its kind


@compiled
def play(state: State, answers: Answers, random: Any, results: Records, log: Records) -> int:
    """Play on until `results` is full or something is needed, and say which. Unless the job logs, `log` has one row."""
    box, turn, job = state[0][0], state[1][0], state[2][0]
    while job.turn < len(results):
        if turn.action == UNDECIDED:
            first, second = answers.get(_key(box, turn, job), (UNKNOWN, UNKNOWN))
            if first == UNKNOWN:
                return ASKS
            _decide(box, turn, (first, second), log[job.row - 1])
        elif turn.action in (STOP, BUST):
            _bank(box, turn, results[job.turn])
            job.turn += 1
            steps.begin_turn(box, turn)
            continue
        elif job.random + RANDOM_A_ROLL > len(random):
            return NEEDS_RANDOM
        elif job.row == len(log):
            return LOG_FULL
        elif steps.get_ready(box, turn, turn.action):
            _roll(box, turn, job, random, log[job.row])
            job.row += 1 if job.logs else 0
        else:
            turn.action = BUST if box.refill_busts else STOP
        log[job.row - 1].action = turn.action
    return FINISHED


@inlined
def _roll(box: Record, turn: Record, job: Record, random: Any, row: Record) -> None:
    job.random = _draw(box, turn, random, job.random)
    side = _throw(box, turn, random, job.random)
    job.random += HAND + 2  # one for each die, the bus die and the coin, used or not
    _write(turn, side, job.turn, row)
    steps.resolve(box, turn, side)
    if steps.is_dead(box, turn):
        turn.action = BUST
    elif turn.sign == STOP_SIGN:
        turn.action = STOP
    else:
        turn.action = UNDECIDED
    if turn.sign == RUN_OVER and box.no_run_over:
        steps.get_run_over(box, turn, NO_LOSS, 0)


@inlined
def _draw(box: Record, turn: Record, random: Any, at: int) -> int:
    """Fill the hand, blind, using the random numbers from `at` on. Returns the place of the first one left."""
    feet, picked = turn.held, (NONE, NONE, NONE)  # the places in the cup of the dice drawn
    while turn.held < turn.wanted:
        if box.refill_mid_draw and turn.cup_size < HAND:
            steps.refill(box, turn)
        spot = random[at] * turn.cup_size
        place, at = int(spot), at + 1
        if spot - place < box.grip[turn.cup[place]]:  # always, unless the draw is biased
            steps.hold(turn, turn.cup[place])
            picked = (place, picked[0], picked[1])
            if not (box.with_replacement or box.draws_twice or box.same_die_twice):
                steps.take_from_cup(turn, place)
    if box.draws_twice:
        for die in range(feet, turn.held):
            steps.take_kind_from_cup(turn, turn.hand[die])
    elif box.same_die_twice:
        for place in range(turn.cup_size - 1, -1, -1):
            if place in picked:
                steps.take_from_cup(turn, place)
    return at


@inlined
def _throw(box: Record, turn: Record, random: Any, at: int) -> int:
    """Throw the dice in hand. Returns the bus die's side."""
    for die in range(turn.held):
        kind = turn.hand[die]
        turn.shown[die] = box.faces[kind, int(random[at + die] * box.sides[kind])]
    turn.coin = random[at + HAND + 1]
    return int(random[at + HAND] * box.bus_sides) if turn.bus == RIDING else NONE


@inlined
def _decide(box: Record, turn: Record, answer: tuple[float, float], row: Record) -> None:
    """Give up a brain, if Run Over; otherwise pick an action."""
    if turn.sign == RUN_OVER:
        loss, kind = int(answer[0]), int(answer[1])
        if not steps.may_give_up(box, turn, loss, kind):
            loss, kind = steps.first_loss(box, turn)
        steps.get_run_over(box, turn, loss, kind)
        row.loss, row.lost_kind = loss, kind
    elif turn.late:
        turn.action = STOP
    elif turn.coin >= answer[0]:
        has_room = turn.held < HAND or turn.bus == RIDING  # a bot can miscount a faulty engine's feet
        turn.action = BUS if turn.coin < answer[1] and has_room else ROLL
    elif box.stop_late:
        turn.action, turn.late = ROLL, True
    else:
        turn.action = STOP


@inlined
def _bank(box: Record, turn: Record, result: Record) -> None:
    result.bust = turn.action == BUST
    result.score = 0 if result.bust and not box.bust_scores else steps.brains(box, turn)


@inlined
def _write(turn: Record, side: int, number: int, row: Record) -> None:
    row.turn, row.roll, row.side, row.loss, row.lost_kind = number, turn.rolls + 1, side, NO_LOSS, 0
    for die in range(HAND):
        row.dice[die] = turn.hand[die] if die < turn.held else NONE
        row.faces[die] = turn.shown[die] if die < turn.held else NONE


# The strategies' answers


@inlined
def _key(box: Record, turn: Record, job: Record) -> Key:
    """All that an answer may depend on. Each pile is one number, with a byte for each kind of die."""
    feet = singles = doubles = discarded = aside = signed(0)
    tokens, sees_dice = turn.tokens, job.sees_dice or turn.sign == RUN_OVER
    if not sees_dice:
        feet, tokens = signed(turn.held), steps.brains(box, turn)
    for kind in range(box.kinds if sees_dice else 0):
        feet = feet * 256 + turn.feet[kind]
        singles = singles * 256 + turn.singles[kind]
        doubles = doubles * 256 + turn.doubles[kind]
        discarded = discarded * 256 + turn.discarded[kind]
        aside = aside * 256 + turn.aside[kind]
    shotguns = turn.shotguns - turn.old_shotguns if box.shotguns_per_roll else turn.shotguns
    rest = ((signed(shotguns) * 256 + turn["item"]) * 256 + turn.bus) * 256 + (RUN_OVER if turn.sign == RUN_OVER else 0)
    rolls = turn.rolls if job.counts_rolls else 0
    return feet, singles, doubles, discarded, aside, (signed(rolls) << 32) + tokens, (job.player << 32) + rest


@compiled
def no_answers() -> Answers:
    """Numba's typed dictionary, made here because making one from Python would compile it afresh in every run."""
    answers: Answers = {(0, 0, 0, 0, 0, 0, 0): (0.0, 0.0)}
    answers.clear()
    return answers


@compiled
def remember(state: State, answers: Answers, answer: tuple[float, float]) -> None:
    """Keep the answer to the position that `play` asked about."""
    if len(answers) >= MOST_ANSWERS:
        answers.clear()
    answers[_key(state[0][0], state[1][0], state[2][0])] = answer


@compiled
def begin(state: State) -> None:
    steps.begin_turn(state[0][0], state[1][0])
