"""Value iteration, a stage at a time, from the end of the turn back to its start."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from zdice.errors import InputError
from zdice.numeric.arrays import Array
from zdice.numeric.threads import as_needs_allow
from zdice.turn import bellman
from zdice.turn.bellman import Deciding, Rows
from zdice.turn.choosing import pick
from zdice.turn.model import Turn
from zdice.turn.stages import Stage
from zdice.turn.window import columns_that_may_pay, raise_ceiling, rows_of

MOST_VALUES = 200_000_000  # in one matrix

Later = dict[Stage, Any]  # of each stage that can come next: `deciding` if a throw leads there, and else `rolling`


class Aim(NamedTuple):
    """What play is for, over some range of `brains`. Past those the player stops, unless told what lies `above`."""

    brains: range
    payoff: Array  # [brains - first]: what stopping is worth, from `first` on, and for one throw past the range
    bust: float
    first: int = 0  # the brains of the first column: as far below the range as play can fall from it
    hopeless: int = 0  # with fewer brains than this, stopping has no chance
    head_starts: bool = False  # any state may hold any number of brains, as if some were banked before the turn

    @property
    def columns(self) -> int:
        return self.brains.stop - self.first


class SolvedStage(NamedTuple):
    """By state and brains, counted from `Aim.first`. Each ends where the player always stops."""

    rolling: Array  # 0 where a roll is no better than stopping
    deciding: Deciding
    choices: Array


def iterate(
    turn: Turn, aim: Aim, stages: Sequence[Stage], above: dict[Stage, Array] | None = None
) -> Iterator[tuple[Stage, SolvedStage]]:
    """Solve these stages, on every core. In any others the player stops.

    `above` has `deciding` for the first brains past the range, in the stages where the player may go on there.
    """
    # The most that any state is worth, with so many brains or fewer: by stage, and last for a turn that has ended.
    ceilings = np.tile(np.maximum.accumulate(aim.payoff), (len(turn.stages) + 1, 1))

    def solve(stage: Stage, later: Later) -> SolvedStage:
        return _solve_stage(turn, aim, stage, later, (above or {}).get(stage), ceilings)

    def share(stage: Stage, then: Stage, solved: SolvedStage) -> Array | Deciding:
        return solved.deciding if then in turn.throws_to(stage) else solved.rolling

    wanted = set(stages)
    needs = {stage: [then for then in turn.next_stages(stage) if then in wanted] for stage in stages}
    return as_needs_allow(solve, needs, share, turn.uses_threads)


def _solve_stage(turn: Turn, aim: Aim, stage: Stage, later: Later, above: Array | None, ceilings: Array) -> SolvedStage:
    size, width = turn.sizes[stage], aim.columns if above is not None else _width(turn, aim, stage, later, ceilings)
    if size * width > MOST_VALUES:
        raise InputError(f"this needs more than the limit of {MOST_VALUES:,} values at once; use fewer or riskier dice")
    rolling, choices = np.zeros((size, 0 if stage.run_over else width)), np.zeros((size, width), np.uint8)
    deciding = _before_solving(size, width, above)
    if not width:
        return SolvedStage(rolling, deciding, choices)

    fewest, most = turn.holds(stage)
    high = np.full(len(most), width) if aim.head_starts else np.minimum(most + (1 - aim.first), width)
    rows = rows_of(turn.states(stage), np.maximum(fewest - aim.first, 0), high)
    options = [option for option in turn.options(stage) if option.stage == stage or option.stage in later]
    for option in options:
        if option.stage != stage:
            bellman.decide(deciding, later[option.stage], rows.every, option.leads_to)
    if not stage.run_over:
        _settle(turn, aim, stage, later, rows, rolling, deciding)
    for choice, then, leads_to in reversed(options):  # so that of equals the first is kept
        pick(choices, choice, deciding, later.get(then, rolling), rows.every, leads_to, aim.payoff, aim.hopeless)

    ceiling = ceilings[turn.stage_number[stage]]
    paying = max(raise_ceiling(ceiling, rolling, aim.payoff), aim.hopeless)
    going_on = max(raise_ceiling(ceiling, deciding.premiums, aim.payoff), aim.hopeless)
    np.maximum.accumulate(ceiling, out=ceiling)
    deciding = deciding._replace(premiums=np.ascontiguousarray(deciding.premiums[:, :going_on]))
    return SolvedStage(np.maximum(rolling[:, :paying], 0.0), deciding, choices[:, :going_on])


def _width(turn: Turn, aim: Aim, stage: Stage, later: Later, ceilings: Array) -> int:
    """How many columns can be worth going on in: the one-step look-ahead rule of optimal stopping.

    Suppose that the player could pick any hand to throw, never lost a brain short of a bust, and always landed in a
    later stage's best state. That player does at least as well as a real one. So from where even they would lose by one
    more throw, with that many brains and with any more, every real state stops.
    """
    ceiling, width = ceilings[turn.stage_number[stage]], aim.hopeless
    for then in later.keys() - turn.throws_to(stage).keys():  # where an option leads
        width = max(width, later[then].shape[1])
        np.maximum(ceiling, ceilings[turn.stage_number[then]], out=ceiling)
    if not stage.run_over:
        width = max(width, columns_that_may_pay(turn.throws(stage), ceilings, aim.payoff, aim.bust, aim.columns))
    return min(width, aim.columns)


def _before_solving(size: int, width: int, above: Array | None) -> Deciding:
    """Every decision stops, but for what is known to lie above."""
    if above is None:
        return Deciding(np.zeros((size, width)), np.zeros(size, np.int32))
    premiums = np.zeros((size, width + above.shape[1]))
    premiums[:, width:] = above
    return Deciding(premiums, np.where(above.any(axis=1), np.int32(premiums.shape[1]), np.int32(0)))


def _settle(turn: Turn, aim: Aim, stage: Stage, later: Later, rows: Rows, rolling: Array, deciding: Deciding) -> None:
    """What the later stages give is added up once. The rest is swept until a sweep changes nothing at all.

    Each sweep carries the values back through one more refill. They only ever rise, so that point is always reached.
    """
    throws_to, leaving = turn.throws_to(stage), np.zeros(rolling.shape)
    bellman.throw_and_stop(leaving, rows, turn.throws(stage), aim.payoff, aim.bust)
    for then, throws in throws_to.items():
        if then in later and later[then].premiums.size:
            bellman.throw_and_go_on(leaving, later[then], rows, throws, turn.states(then).number)
    (staying,) = (option.leads_to for option in turn.options(stage) if option.stage == stage)
    changed = True
    while changed:
        changed = bellman.sweep(rolling, deciding, leaving, rows, turn.states(stage), throws_to[stage], staying)
        # A refill leads to a roll that is swept after the decision to take it, and which may just have risen.
        changed = changed or bellman.decide(deciding, rolling, rows.every, staying)
