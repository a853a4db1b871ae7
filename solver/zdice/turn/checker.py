"""The checker. It is given a solved turn, and believes nothing but the turn's tables.

docs/proof.md says why these checks are a proof, and the numbers in the comments are those of the checks there.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from zdice.numeric.arrays import Array, columns_used
from zdice.numeric.threads import as_needs_allow
from zdice.progress import task
from zdice.turn.brains import Solution
from zdice.turn.model import Turn
from zdice.turn.options import STOP
from zdice.turn.stages import Stage
from zdice.turn.states import NOWHERE
from zdice.turn.whole_numbers import COARSE, FINE, ROUNDING, UNIT, Fixed, longest_turn, rolls

# Options are compared in single whole numbers, which have a few bits less after the point.
DROPPED = 8
ONE = UNIT >> DROPPED
LARGEST = 1 << 13  # premium
CLOSED = -2 * LARGEST * ONE  # what an option that is not open is worth
MARGIN = ONE >> 30  # a lead larger than this is clear. No error may come near it

CALL = np.dtype([("stage", "i4"), ("state", "i4"), ("brains", "i4"), ("choice", "u1"), ("rival", "u1"), ("lead", "i8")])
"""A decision, and a rival that the choice made there does not clearly beat."""


class Refuted(Exception):
    """A claim is false, or too rough to prove anything."""


class Checked(NamedTuple):
    error: Fraction  # every premium is within this of the claim
    decisions: int
    close: Array  # of CALL: those that the bounds cannot settle


class _Found(NamedTuple):
    """In one stage of one page."""

    deciding: Array  # the premiums that the claims imply, as far as a throw from this page can lead
    worths: Array  # of the rolls, as worked out here
    residual: int = 0
    decisions: int = 0
    close: Array = np.zeros(0, CALL)


def check(solution: Solution) -> Checked:
    """Bound every premium and test every decision, or raise Refuted."""
    turn, pages = solution.turn, [page.brains for page in solution.every_page()]
    # Past the last page the claims repeat its last column. By the last two columns here, a throw reads only those.
    pages.append(range(pages[-1].stop, pages[-1].stop + turn.most_lost + 2))
    ends, residual, decisions, close = _ends(solution, pages[-1].stop), 0, 0, []
    with task("Checking every value", sum(turn.sizes[stage] * ends[stage] for stage in turn.stages)) as advance:
        for page in pages:

            def check_stage(stage: Stage, later: dict[Stage, Array], page: range = page) -> _Found:
                return _check_stage(solution, stage, page[: max(ends[stage] - page.start, 0)], later, page is pages[-1])

            def share(stage: Stage, then: Stage, found: _Found) -> Array:
                return found.deciding if then in turn.throws_to(stage) else found.worths

            wanted = {stage for stage in turn.stages if ends[stage] > page.start - turn.most_lost}
            needs = {stage: [then for then in turn.next_stages(stage) if then in wanted] for stage in wanted}
            for stage, found in as_needs_allow(check_stage, needs, share, turn.uses_threads):
                residual, decisions = max(residual, found.residual), decisions + found.decisions
                close.append(found.close)
                advance(turn.sizes[stage] * found.worths.shape[1])
    error = (residual + ROUNDING) * longest_turn(turn) + ROUNDING  # check 3
    overlap = 2 * ((error >> DROPPED) + 2)
    if overlap > MARGIN:
        raise Refuted("the errors add up to too much")
    calls = np.concatenate(close)
    if (calls["lead"] < -overlap).any():
        raise Refuted("a choice is worse than a rival")
    return Checked(Fraction(error, UNIT), decisions, calls[calls["lead"] <= overlap])


def _ends(solution: Solution, last: int) -> dict[Stage, int]:
    """By stage, how many brain counts to check: up to one at which every state of it, on or off the bus, stops."""
    turn, ends = solution.turn, dict[Stage, int]()
    for stage in turn.stages:
        group = stage._replace(bus=None, run_over=False)
        ends[group] = max(ends.get(group, 0), int(turn.holds(stage)[0].max()) + 1)
        for page in solution.every_page():
            if width := max(page.matrix(name, stage).shape[1] for name in ("rolling", "choices")):
                repeats = page.brains.start + width >= solution.every_page()[-1].brains.stop
                ends[group] = max(ends[group], last if repeats else page.brains.start + width + 1)
    if max(ends.values()) > last:
        raise Refuted("its pages end before every state has been met")
    return {stage: ends[stage._replace(bus=None, run_over=False)] for stage in turn.stages}


def _check_stage(solution: Solution, stage: Stage, brains: range, later: dict[Stage, Array], is_last: bool) -> _Found:
    turn = solution.turn
    reached = range(brains.start - turn.most_lost, brains.stop + turn.most_gained)
    deciding = _deciding(solution, stage, reached)
    if not brains:
        return _Found(deciding, np.zeros((turn.sizes[stage], 0), np.int64))
    fewest, most = (limit[turn.states(stage).pile, None] for limit in turn.holds(stage))
    held = (fewest <= brains) & (most >= brains)
    worths, residual = np.zeros((len(held), 0), np.int64), 0
    if not stage.run_over:  # check 1
        after = {then: later.get(then, np.zeros((turn.sizes[then], 0))) for then in turn.throws_to(stage)}
        found, claimed = (
            rolls(turn, stage, brains, after | {stage: deciding}, reached.start),
            solution.matrix("rolling", stage, brains),
        )
        worths = (np.clip(found.coarse, -LARGEST << COARSE, LARGEST << COARSE) << FINE - DROPPED) + (
            found.fine >> DROPPED
        )
        residual = _residual(found, Fixed.of(claimed), held)
        if is_last and ((claimed[:, -1] > 0) & held[:, -1] & (worths[:, -1] != worths[:, -2:][:, 0])).any():
            raise Refuted("a roll that can bust is claimed to pay for ever")
    decisions, close = _compare(solution, stage, brains, later | {stage: worths}, held, is_last)
    return _Found(deciding, worths, residual, decisions, close)


def _deciding(solution: Solution, stage: Stage, brains: range) -> Array:
    """The largest of 0 and what each option is claimed to be worth."""
    options = solution.turn.options(stage)
    claims = {then: solution.matrix("rolling", then, brains) for then in {option.stage for option in options}}
    if not all(((claimed >= 0) & (claimed < LARGEST)).all() for claimed in claims.values()):
        raise Refuted(f"a premium is negative, or past the limit of {LARGEST:,} brains")
    width = max(map(columns_used, claims.values()))
    deciding = np.zeros((solution.turn.sizes[stage], width))
    for _, then, leads_to in options:
        rows = np.flatnonzero(leads_to != NOWHERE)
        deciding[rows] = np.maximum(deciding[rows], claims[then][leads_to[rows], :width])
    return deciding


def _residual(found: Fixed, claimed: Fixed, held: Array) -> int:
    """How far any claim is from the larger of 0 and what was found."""

    def less(other: Fixed | None) -> Array:
        coarse, fine = (found.coarse - other.coarse, found.fine - other.fine) if other else found
        gap: Array = (np.clip(coarse, -1 << COARSE, 1 << COARSE) << FINE) + fine  # past one brain, all are as bad
        return gap

    gaps = np.where(less(None) > 0, less(claimed), (np.minimum(claimed.coarse, 1 << COARSE) << FINE) + claimed.fine)
    residual = int(np.abs(gaps).max(where=held, initial=0))
    if residual >> DROPPED > MARGIN:
        raise Refuted("a value does not follow from those that it leads to")
    return residual


def _compare(
    solution: Solution, stage: Stage, brains: range, worths: dict[Stage, Array], held: Array, is_last: bool
) -> tuple[int, Array]:
    """Check 2. Count the decisions, and list the close calls."""
    turn = solution.turn
    since_one_fewer = solution.matrix("choices", stage, range(brains.start - 1, brains.stop))
    choices, states = since_one_fewer[:, 1:], np.flatnonzero(held.any(axis=1))
    offers = {STOP: (states, np.zeros((len(states), len(brains)), np.int64))}
    for choice, then, leads_to in turn.options(stage):
        rows = states[leads_to[states] != NOWHERE]
        offers[choice] = rows, worths[then][leads_to[rows]]
    chosen = np.full(choices.shape, CLOSED)
    for choice, (rows, offer) in offers.items():
        chosen[rows] = np.where(choices[rows] == choice, offer, chosen[rows])
    if is_last and (held[:, -1] & (chosen[:, -1] != chosen[:, -2:][:, 0])).any():
        raise Refuted("a roll that can bust is chosen for ever")

    # All the brain counts from which a state stops for good are one decision.
    counted, close = (
        held & ((choices != STOP) | (since_one_fewer[:, :-1] != STOP) | _first_held(turn, stage, brains)),
        [],
    )
    for rival, (rows, offer) in offers.items():
        leads = chosen[rows] - offer
        row, column = np.nonzero((leads <= MARGIN) & held[rows] & (choices[rows] != rival))
        state, calls = rows[row], np.empty(len(row), CALL)
        calls["stage"], calls["state"], calls["brains"] = turn.stage_number[stage], state, brains.start + column
        calls["choice"], calls["rival"], calls["lead"] = choices[state, column], rival, leads[row, column]
        if (calls["lead"] < -MARGIN).any():
            raise Refuted("a choice is worse than a rival")
        counted[state, column] = True
        close.append(calls)
    return int(np.count_nonzero(counted)), np.concatenate(close)


def _first_held(turn: Turn, stage: Stage, brains: range) -> Array:
    first: Array = turn.holds(stage)[0][turn.states(stage).pile, None] == brains
    return first
