"""The rules of a turn, read afresh: what a pair of hands does with the dice, step by step.

Nothing here comes from the solver, and nothing is left to chance: `kernel` supplies the draws and the throws. To audit
the rules, take every fault's switch (`box.feet_return` and the like; see `faults`) to be off.
"""

from zdice.numeric.compiled import inlined
from zdice.rules.ruleset import HAND
from zdice.simulator.records import (
    AVAILABLE,
    BELOW_THREE,
    BRAIN,
    BUS,
    DEAD_END,
    DOUBLE,
    DOUBLE_BRAIN,
    DOUBLE_SHOTGUN,
    DRINK,
    FEET,
    GONE,
    HELMET,
    LEFTOVERS_FIRST,
    NEVER,
    NO_BUS,
    NO_LOSS,
    NO_SIGN,
    NONE,
    RIDING,
    ROLL,
    SHOTGUN,
    SINGLE,
    TOKEN,
    YIELD,
    Record,
)

# Moving one die


@inlined
def put_in_cup(box: Record, turn: Record, kind: int) -> None:
    if turn.in_cup[kind] < box.number[kind]:  # a faulty draw may have left it there
        turn.cup[turn.cup_size] = kind
        turn.cup_size += 1
        turn.in_cup[kind] += 1


@inlined
def take_from_cup(turn: Record, place: int) -> None:
    turn.in_cup[turn.cup[place]] -= 1
    turn.cup_size -= 1
    turn.cup[place] = turn.cup[turn.cup_size]


@inlined
def take_kind_from_cup(turn: Record, kind: int) -> None:
    for place in range(turn.cup_size):
        if turn.cup[place] == kind:
            take_from_cup(turn, place)
            return


@inlined
def hold(turn: Record, kind: int) -> None:
    turn.hand[turn.held] = kind
    turn.held += 1
    turn.feet[kind] += 1


@inlined
def let_go(turn: Record) -> None:
    for die in range(turn.held):
        turn.feet[turn.hand[die]] = 0
    turn.held = 0


@inlined
def fill_cup(box: Record, turn: Record, copy_feet: bool) -> None:
    """A cup of all the dice but those in hand and the item."""
    turn.cup_size = 0
    for kind in range(box.kinds):
        turn.in_cup[kind] = 0
        if turn["item"] == NONE or kind != box.item_die:
            for _ in range(0 if copy_feet else turn.feet[kind], box.number[kind]):
                put_in_cup(box, turn, kind)


# Before the draw


@inlined
def begin_turn(box: Record, turn: Record) -> None:
    """A full cup, and no brains, shotguns or items."""
    turn.tokens = turn.shotguns = turn.rolls = 0
    turn["item"], turn.sign, turn.action = NONE, NO_SIGN, ROLL
    turn.refilled = turn.late = False
    turn.bus = AVAILABLE if box.bus_sides else NO_BUS
    if not (box.feet_carry or box.feet_copied):
        let_go(turn)
    if not box.cup_not_reset or turn.cup_size == 0:
        fill_cup(box, turn, box.feet_copied)
    for kind in range(box.kinds):
        turn.singles[kind] = turn.doubles[kind] = turn.aside[kind] = 0
        turn.discarded[kind] = max(box.number[kind] - turn.in_cup[kind] - turn.feet[kind], 0)  # none, in a sound game


@inlined
def get_ready(box: Record, turn: Record, action: int) -> bool:
    """All that happens between picking `roll` or `bus` and drawing. False if the cup cannot supply the draw."""
    stays_on = action == BUS and turn.bus == RIDING
    if action == BUS:
        turn.bus = RIDING
    elif turn.bus == RIDING:
        turn.bus = GONE
    turn.wanted = HAND - 1 if action == BUS else HAND
    if stays_on and not box.bus_keeps_feet:
        _discard_feet(turn)
    elif turn.rolls > 0:
        _mishandle_feet(box, turn)
    if box.fresh_cup or box.full_cup:
        fill_cup(box, turn, box.full_cup)
        return True
    return _top_up(box, turn)


@inlined
def _discard_feet(turn: Record) -> None:
    for die in range(turn.held):
        turn.discarded[turn.hand[die]] += 1
    let_go(turn)


@inlined
def _mishandle_feet(box: Record, turn: Record) -> None:
    """Only faults do anything here."""
    if box.feet_return:
        for die in range(turn.held):
            put_in_cup(box, turn, turn.hand[die])
        let_go(turn)
    elif box.feet_vanish:
        _discard_feet(turn)
    elif box.feet_stuck:
        turn.wanted = max(turn.wanted - turn.held, 0)
        _discard_feet(turn)


@inlined
def _top_up(box: Record, turn: Record) -> bool:
    """Refill the cup, if that is due."""
    short = turn.cup_size < turn.wanted - turn.held
    if short and turn.rolls > 0:
        if box.short_roll:
            turn.wanted = turn.held + turn.cup_size
            return bool(turn.wanted > 0)
        if box.refill == NEVER or box.refill_busts:
            return False
    while short and box.refill == LEFTOVERS_FIRST and turn.cup_size > 0:
        hold(turn, turn.cup[turn.cup_size - 1])
        take_from_cup(turn, turn.cup_size - 1)
    low = (box.refill == BELOW_THREE and turn.cup_size < HAND) or (box.early_refill and turn.cup_size <= HAND)
    if short or low:
        refill(box, turn)
    return bool(turn.cup_size >= turn.wanted - turn.held)


@inlined
def refill(box: Record, turn: Record) -> None:
    """The brain pile and the discarded dice join the cup, and the brains are kept as tokens."""
    turn.tokens, turn.refilled = brains(box, turn), True
    for kind in range(box.kinds):
        back = turn.singles[kind] + turn.doubles[kind] + turn.discarded[kind]
        if box.refill_shotguns and (turn["item"] == NONE or kind != box.item_die):
            back = box.number[kind] - turn.feet[kind] - turn.in_cup[kind]
        turn.singles[kind] = turn.doubles[kind] = turn.discarded[kind] = 0
        for _ in range(back):
            put_in_cup(box, turn, kind)
    if box.fresh_refill:
        fill_cup(box, turn, True)


# After the throw


@inlined
def resolve(box: Record, turn: Record, side: int) -> None:
    """Sort the dice in hand by what they show: items first, then the rescue, then the bus die's `side`."""
    turn.rolls += 1
    turn.old_shotguns, turn.sign = turn.shotguns, NO_SIGN
    rescue, thrown = False, turn.held
    for die in range(thrown):
        if turn.shown[die] in (HELMET, DRINK):
            turn["item"] = turn.shown[die]
        if turn.shown[die] in (SHOTGUN, DOUBLE_SHOTGUN) and _is_hero(box, turn.hand[die]):
            rescue = True
    if rescue:
        _rescue_from_pile(box, turn)
    if side != NONE:
        turn.tokens += box.bus_brains[side]
        turn.shotguns += box.bus_shotguns[side]
        turn.sign = box.bus_sign[side]
    let_go(turn)
    for die in range(thrown):
        _place(box, turn, turn.hand[die], turn.shown[die], rescue)


@inlined
def _is_hero(box: Record, kind: int) -> bool:
    return bool(box.hero[kind]) and not (box.no_rescue or (box.no_santa_rescue and box.present[kind]))


@inlined
def _can_be_rescued(box: Record, kind: int, face: int) -> bool:
    """Any hero's brain, but not Santa's present."""
    return _is_hero(box, kind) and (face == BRAIN or (face == DOUBLE_BRAIN and not box.present[kind]))


@inlined
def _rescue_from_pile(box: Record, turn: Record) -> None:
    for kind in range(box.kinds):
        if turn.singles[kind] and _can_be_rescued(box, kind, BRAIN):
            turn.singles[kind] = 0
            put_in_cup(box, turn, kind)
        if turn.doubles[kind] and _can_be_rescued(box, kind, DOUBLE_BRAIN):
            turn.doubles[kind] = 0
            put_in_cup(box, turn, kind)


@inlined
def _feet_as_brain(box: Record, kind: int) -> int:
    """Feet that turn into a brain are worth two on a die whose only brains are doubles (the Hunk), and else one."""
    face = BRAIN
    for side in range(box.sides[kind]):
        if box.faces[kind, side] == BRAIN:
            return BRAIN
        if box.faces[kind, side] == DOUBLE_BRAIN:
            face = DOUBLE_BRAIN
    return face


@inlined
def _place(box: Record, turn: Record, kind: int, face: int, rescue: bool) -> None:
    """Put one die where its face sends it."""
    if face == FEET and turn["item"] == DRINK and box.drink[kind]:
        if box.drink_rerolls:
            turn.tokens += 1
        elif not box.no_drink:
            face = _feet_as_brain(box, kind)
    if rescue and _can_be_rescued(box, kind, face):
        put_in_cup(box, turn, kind)
        return
    if turn.sign == YIELD and face in (SHOTGUN, DOUBLE_SHOTGUN) and not box.no_yield:
        face = FEET
    elif turn.sign == DEAD_END and face == FEET and not box.no_dead_end:
        face = _feet_as_brain(box, kind)

    if face == FEET:
        hold(turn, kind)
    elif face == BRAIN:
        turn.singles[kind] += 1
    elif face == DOUBLE_BRAIN:
        turn.doubles[kind] += 1
    else:
        turn.aside[kind] += 1
        if face in (SHOTGUN, DOUBLE_SHOTGUN):
            turn.shotguns += 2 if face == DOUBLE_SHOTGUN else 1


@inlined
def is_dead(box: Record, turn: Record) -> bool:
    helmet = turn["item"] == HELMET and not box.no_helmet
    return bool(turn.shotguns >= (box.deadly + 1 if helmet else box.deadly))


@inlined
def brains(box: Record, turn: Record) -> int:
    total: int = turn.tokens
    for kind in range(box.kinds):
        total += turn.singles[kind] + 2 * turn.doubles[kind]
    return total


# Run Over


@inlined
def may_give_up(box: Record, turn: Record, loss: int, kind: int) -> bool:
    """A token or a single brain; or, only for a player with neither, a double."""
    if loss == TOKEN:
        return bool(turn.tokens > 0)
    if loss == SINGLE:
        return bool(turn.singles[kind] > 0)
    if loss == DOUBLE:
        return bool(turn.doubles[kind] > 0 and turn.tokens == 0 and turn.singles.sum() == 0)
    return brains(box, turn) == 0


@inlined
def first_loss(box: Record, turn: Record) -> tuple[int, int]:
    """A brain that may be given up, for when nobody says which."""
    for loss in (TOKEN, SINGLE, DOUBLE):
        for kind in range(box.kinds):
            if may_give_up(box, turn, loss, kind):
                return loss, kind
    return NO_LOSS, 0


@inlined
def get_run_over(box: Record, turn: Record, loss: int, kind: int) -> None:
    """The bus is gone, and one brain with it. A die goes back into the cup, and a double leaves a token as change."""
    turn.bus, turn.sign = GONE, NO_SIGN
    if loss == TOKEN:
        turn.tokens -= 1
    elif loss == SINGLE:
        turn.singles[kind] -= 1
        put_in_cup(box, turn, kind)
    elif loss == DOUBLE:
        turn.doubles[kind] -= 1
        turn.tokens += 1
        put_in_cup(box, turn, kind)
