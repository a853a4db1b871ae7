"""Solving for the most brains, which have no limit: a page of brain counts at a time, from high counts down to low.

A page needs only the first few columns of the page above. For the highest page that is wanted, those are found by
starting further up still, twice: once too meanly and once too generously, from so far up that the two agree.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from zdice.errors import InputError
from zdice.numeric.arrays import Array
from zdice.turn.iterate import Aim, SolvedStage, iterate
from zdice.turn.model import Turn
from zdice.turn.stages import Stage
from zdice.turn.window import columns_that_may_pay

PAGE = 32  # brain counts
AGREED = 1e-14  # how near the two must come, as a share of the generous premium
MOST_VALUES = 6_000_000_000  # on all the pages that are solved together

Above = dict[Stage, Array]  # `deciding` for the first brains past a page, wherever the player may go on there


def solve_pages(turn: Turn, root: Stage, pages: Sequence[range]) -> Iterator[tuple[range, Stage, SolvedStage]]:
    """The stages that can follow `root`, for adjoining pages; all of a page before the one below it.

    A stage may be left out where the player always stops. Columns are counted from the page's first.
    """
    stages = turn.last_first(turn.stages_from(root))
    going_on = _may_go_on(turn, stages, pages[0].start)
    if sum(turn.sizes[stage] for stage in going_on) * (pages[-1].stop - pages[0].start) > MOST_VALUES:
        raise InputError(
            f"going on can still pay with {pages[0].start:,} brains, and solving further is past the limit of "
            f"{MOST_VALUES:,} values; use fewer or riskier dice"
        )
    above = _above(turn, stages, pages[-1].stop)
    for page in reversed(pages):
        for stage, solved in _solve_page(turn, stages, page, above):
            yield page, stage, solved


def _solve_page(turn: Turn, stages: list[Stage], page: range, above: Above) -> Iterator[tuple[Stage, SolvedStage]]:
    """It leaves in `above` what the next page down will need."""
    first = max(page.start - turn.most_lost, 0)  # these few columns only serve the page, and are then dropped
    aim = Aim(page, np.arange(first, page.stop + turn.most_gained, dtype=float), 0.0, first)
    own = slice(page.start - first, aim.columns)
    for stage, (rolling, deciding, choices) in iterate(turn, aim, _may_go_on(turn, stages, first), above):
        above.pop(stage, None)
        if page.start and (edge := deciding.premiums[:, own.start :][:, : turn.most_gained]).size:
            above[stage] = edge.copy()
        deciding = deciding._replace(premiums=deciding.premiums[:, own])
        yield stage, SolvedStage(rolling[:, own], deciding, choices[:, own])


def _may_go_on(turn: Turn, last_first: list[Stage], brains: int) -> list[Stage]:
    """The stages in which going on might pay with so many brains or more.

    It cannot where it cannot in any later stage, and one more throw loses with any hand: each further brain only adds
    to that loss.
    """
    payoff, found = np.arange(brains, brains + turn.most_gained + 1, dtype=float), dict[Stage, None]()
    ceilings = np.tile(payoff, (len(turn.stages) + 1, 1))
    for stage in last_first:
        later = any(then in found for then in turn.next_stages(stage))
        if later or columns_that_may_pay(turn.throws(stage), ceilings, payoff, 0.0, 1):
            found[stage] = None
    return list(found)


def _above(turn: Turn, stages: list[Stage], end: int) -> Above:
    """What lies above the pages that `end` here, bracketed from ever further up.

    A premium is never below 0, so 0 at the top gives a lower bound. And it never rises with the brains (docs/proof.md).
    So if a `bonus` at the top leaves no premium above that bonus further down, it is too much, and gives an upper one.
    """
    pages = 2

    def starting_with(above: Above) -> tuple[Above, float]:
        """With the largest premium of the lowest page, which has brain counts that every state can hold."""
        for at in reversed(range(end, end + pages * PAGE, PAGE)):
            solving = _solve_page(turn, stages, range(at, at + PAGE), above)
            peak = max((solved.deciding.premiums.max(initial=0.0) for _, solved in solving), default=0.0)
        return above, peak

    while True:
        low, peak = starting_with({})
        if not (going_on := _may_go_on(turn, stages, end + pages * PAGE)):
            return low  # the player does stop at the top
        bonus = 2 * peak + 1
        high, peak = starting_with({stage: np.full((turn.sizes[stage], turn.most_gained), bonus) for stage in going_on})
        if peak <= bonus and all(_gap(high[stage], low.get(stage)) <= AGREED * bonus for stage in high):
            return low
        pages += (pages + 1) // 2


def _gap(high: Array, low: Array | None) -> float:
    shared = 0 if low is None else low.shape[1]
    return float(max(high[:, shared:].max(initial=0.0), (high[:, :shared] - low).max() if shared else 0.0))
