"""The rules as patterns: what each draw, throw and option does to the states of a block, one kind of die at a time.

A state's digits are its piles, one for each kind of die, and last whether it has a token. Each digit's store is the
cup: what is free in it is the number of dice of that kind in the cup. See `mdp.blocks` for those terms.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from zdice.mdp.blocks import ANY_AMOUNT, Maps
from zdice.rules import moves
from zdice.rules.chance import handfuls, throws
from zdice.rules.dice import Face, Sign
from zdice.rules.moves import Ending, Loss, Outcome, Plan
from zdice.rules.position import Action, Bus, Counts, Lot
from zdice.turn.numbering import BUS, ROLL, Numbering

# A block's *code* adds up its stage and its feet, so that a move adds the same to the code of any block.
RUN_OVER, BANKED = 1 << 48, 1 << 49

Change = tuple[
    Any, ...
]  # a function of a lot, and its other arguments. It returns the new lot, or None to bar the move


@lru_cache(maxsize=1 << 12)
def code(aside: Counts, feet: Counts, shotguns: int = 0, item: Face | None = None, bus: Bus | None = None) -> int:
    """Five bits for each kind of die, and above those the shotguns, the item and the bus."""
    dice = sum(8 * held + out << 5 * kind for kind, (out, held) in enumerate(zip(aside, feet, strict=True)))
    return (
        dice + (shotguns << 40) + ([None, Face.HELMET, Face.DRINK].index(item) << 44) + ([None, *Bus].index(bus) << 46)
    )


class Pattern(NamedTuple):
    """One row of `mdp.blocks.Moves`, for any block that it fits."""

    maps: tuple[int, ...]
    change_of_code: int
    weight: int
    weighed_by: int = -1
    least: int = 0  # dice in the cup
    most: int = ANY_AMOUNT
    forfeits: bool = False  # a rescue
    gain: int = 0
    toll: int = 0  # the brain lost to Run Over


class _Choice(NamedTuple):
    """What an option does before its plan is carried out."""

    label: int
    changes: tuple[tuple[Change, ...], ...]  # by kind
    returned: Counts  # dice put back in the cup
    tokens: int = 0  # gained
    without_token: bool = False  # it is open only to a player who has none


def _if_holding(lot: Lot, field: str) -> Lot | None:
    return lot if getattr(lot, field) else None


def _unless_holding(lot: Lot, field: str) -> Lot | None:
    return None if getattr(lot, field) else lot


class Patterns:
    def __init__(self, numbering: Numbering) -> None:
        self._numbering, self._rules = numbering, numbering.rules
        self._kinds, self._none = range(len(self._rules.dice)), (0,) * len(self._rules.dice)
        self._rows: list[tuple[list[tuple[int, int]], int]] = []
        self._pile_map, self._token_map = cache(self._new_pile_map), cache(self._new_token_map)
        self._outcomes = cache(self._new_outcomes)
        self._landing, self._landing_map = cache(self._new_landing), cache(self._new_landing_map)

    def maps(self, symbols: int) -> Maps:
        """All that the patterns made so far refer to, for alphabets of at most so many symbols."""
        entries = np.array([row + [(-1, 0)] * (symbols - len(row)) for row, _ in self._rows])
        return Maps(entries[..., 0].copy(), entries[..., 1].copy(), np.array([needs for _, needs in self._rows]))

    # Steps

    def draws(self, feet: Counts, bus: Bus | None) -> Iterator[Pattern]:
        """One more die into the hand, each kind as likely as there are dice of it in the cup."""
        for drawn in handfuls((1,) * len(feet), 1):
            maps = [self._pile_map(kind, bus, bus, (), needs=drawn[kind]) for kind in self._kinds]
            yield Pattern(
                (*maps, self._token_map(bus, bus)),
                code(self._none, drawn),
                weight=0,
                weighed_by=drawn.index(1),
                least=moves.hand_size(bus) - sum(feet),  # a state whose cup is short is never drawn from
            )

    def throws(self, hand: Counts, bus: Bus | None, drink: bool, lives: int) -> list[Pattern]:
        """The outcomes that the player survives."""
        patterns: list[Pattern] = []
        banking: dict[tuple[int, bool], int] = {}  # at the Stop sign only the brains are left to matter
        for outcome, pattern in self._outcomes(hand, bus, drink):
            ending, place = outcome.ending(lives), len(patterns)
            if ending is Ending.STOP_SIGN:
                place = banking.setdefault((pattern.gain, outcome.rescue), place)
            if place < len(patterns):
                patterns[place] = patterns[place]._replace(weight=patterns[place].weight + pattern.weight)
            elif ending is not Ending.BUST:
                patterns.append(pattern)
        return patterns

    def _new_outcomes(self, hand: Counts, bus: Bus | None, drink: bool) -> list[tuple[Outcome, Pattern]]:
        found, held = [], code(self._none, hand)
        for outcome, ways in throws(self._rules, hand, bus is Bus.RIDING, drink).items():
            maps, change, gain = self._landing(outcome, bus)
            toll = int(outcome.sign is Sign.RUN_OVER)
            found.append((outcome, Pattern(maps, change - held, ways, forfeits=outcome.rescue, gain=gain, toll=toll)))
        return found

    def _new_landing(self, outcome: Outcome, bus: Bus | None) -> tuple[tuple[int, ...], int, int]:
        ending = outcome.ending(lives=outcome.shotguns + 1)  # for a player who survives it
        banks = ending is Ending.STOP_SIGN
        maps = [self._landing_map(kind, bus, lot, outcome.rescue, banks) for kind, lot in enumerate(outcome.landed)]
        maps.append(self._token_map(bus, Bus.GONE if banks else bus, outcome.brain_tokens))
        aside, feet = tuple([lot.aside for lot in outcome.landed]), tuple([lot.feet for lot in outcome.landed])
        change = code(aside, feet, outcome.shotguns, outcome.item)
        return (
            tuple(maps),
            change + {Ending.STOP_SIGN: 2 * BANKED, Ending.RUN_OVER: RUN_OVER}.get(ending, 0),
            outcome.brains,
        )

    def _new_landing_map(self, kind: int, bus: Bus | None, landed: Lot, rescue: bool, banks: bool) -> int:
        lands = (moves.land, self._rules.dice[kind], landed, rescue)
        return self._pile_map(kind, bus, bus, (lands, (moves.refill,)) if banks else (lands,))

    # Decisions

    def actions(self, feet: Counts, bus: Bus | None) -> Iterator[Pattern]:
        for action, label in ((Action.ROLL, ROLL), (Action.BUS, BUS)):
            yield from self._going_on(feet, bus, bus, action, _Choice(label, ((),) * len(feet), self._none))

    def losses_and_rolls(self, feet: Counts) -> Iterator[Pattern]:
        """When Run Over: each brain that may be given up, followed by a roll."""
        for choice in self._losses():
            for pattern in self._going_on(feet, Bus.RIDING, Bus.GONE, Action.ROLL, choice):
                yield pattern._replace(change_of_code=pattern.change_of_code - RUN_OVER)

    def losses(self, feet: Counts) -> Iterator[Pattern]:
        """The same, stopping short of the roll: each leads to the state left."""
        nothing = Plan(discard=False, leftovers=False, refill=False, bus=Bus.GONE)
        for choice in self._losses():
            for pattern in self._carried_out(nothing, feet, Bus.RIDING, choice, self._none):
                yield pattern._replace(change_of_code=pattern.change_of_code - RUN_OVER)

    def _losses(self) -> Iterator[_Choice]:
        """`moves.run_over`, by kind of die."""
        losses: list[Loss] = moves.all_losses(self._rules)
        for label, (lost, double) in enumerate(losses):
            if lost is None:
                yield _Choice(label, ((),) * len(self._kinds), self._none, tokens=-1)
                continue
            others: tuple[Change, ...] = ((_unless_holding, "singles"),) if double else ()
            own = (*others, (_if_holding, "doubles" if double else "singles"), (moves.give_back, double))
            changes = tuple(own if kind == lost else others for kind in self._kinds)
            returned = tuple(int(kind == lost) for kind in self._kinds)
            yield _Choice(label, changes, returned, tokens=int(double), without_token=double)
        yield _Choice(len(losses), (((_unless_holding, "brains"),),) * len(self._kinds), self._none, without_token=True)

    def _going_on(
        self, feet: Counts, was: Bus | None, bus: Bus | None, action: Action, choice: _Choice
    ) -> Iterator[Pattern]:
        """A pattern for each plan that the action can have, by how many dice the cup holds after the choice."""
        back, dice = sum(choice.returned), sum(die.number for die in self._rules.dice)
        for plan, same in groupby(range(dice + 1), lambda cup: moves.plan(self._rules, action, bus, sum(feet), cup)):
            if not isinstance(plan, Plan):
                continue
            cups = list(same)
            if plan.leftovers:  # the whole cup joins the hand, so each such cup leads to a block of its own
                cases = [(taken, cup, cup) for cup in cups for taken in handfuls((cup,) * len(feet), cup)]
            else:
                cases = [(self._none, cups[0], cups[-1])]
            for taken, least, most in cases:
                if not plan.leftovers or all(map(int.__ge__, taken, choice.returned)):
                    for pattern in self._carried_out(plan, feet, was, choice, taken):
                        yield pattern._replace(least=least - back, most=most - back)

    def _carried_out(
        self, plan: Plan, feet: Counts, was: Bus | None, choice: _Choice, taken: Counts
    ) -> Iterator[Pattern]:
        """`moves.carry_out`, by kind of die. `taken` is any leftovers."""
        hand = taken if plan.discard else tuple(map(int.__add__, feet, taken))
        change = code(self._none, hand, bus=plan.bus) - code(self._none, feet, bus=was)
        then: tuple[Change, ...] = ((moves.discard_feet,),) if plan.discard else ()
        then += ((moves.refill,),) if plan.refill else ()
        # A refill turns brain dice into tokens. Where a first token makes another state, the first kind of die that has
        # a brain gives it: so there is a pattern for each such kind, and one for no brains at all.
        givers = [*self._kinds, len(feet)] if plan.refill and self._numbering.counts_tokens(plan.bus) else [-1]
        for giver in givers:
            maps = []
            for kind in self._kinds:
                test = (_unless_holding if kind < giver else _if_holding, "brains")
                changes = (*choice.changes[kind], *([test] if kind <= giver else []), *then)
                needs = max(taken[kind] - choice.returned[kind], 0)
                maps.append(self._pile_map(kind, was, plan.bus, changes, feet[kind], needs, kind == giver))
            tokens = choice.tokens + 1 if giver in self._kinds else choice.tokens
            yield Pattern((*maps, self._token_map(was, plan.bus, tokens, choice.without_token)), change, choice.label)

    # Maps

    def _new_pile_map(
        self,
        kind: int,
        was: Bus | None,
        bus: Bus | None,
        changes: tuple[Change, ...],
        feet: int = 0,
        needs: int = 0,
        gives_token: bool = False,
    ) -> int:
        def changed(lot: Lot) -> tuple[int, int]:
            tokens = -1 if gives_token else 0
            for change, *arguments in changes:
                tokens += lot.brains if change is moves.refill else 0
                lot = change(lot, *arguments)
                if lot is None:
                    return -1, 0
            symbol, forgotten = self._numbering.digits(bus)[kind].read.get(lot.pile, (-1, 0))
            return symbol, tokens + forgotten

        self._rows.append(([changed(Lot(0, feet, *pile)) for pile in self._numbering.digits(was)[kind].piles], needs))
        return len(self._rows) - 1

    def _new_token_map(self, was: Bus | None, bus: Bus | None, gained: int = 0, without_token: bool = False) -> int:
        def changed(held: int) -> tuple[int, int]:
            if held + gained < 0 or (held and without_token):
                return -1, 0
            shown = min(held + gained, 1) if self._numbering.counts_tokens(bus) else 0
            return shown, held + gained - shown

        self._rows.append(([changed(held) for held in ((0, 1) if self._numbering.counts_tokens(was) else (0,))], 0))
        return len(self._rows) - 1
