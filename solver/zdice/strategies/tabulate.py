"""A rule or a chart as a policy: its facts and its wishes for all the states of a stage at once."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from zdice.numeric.arrays import Array, columns_used
from zdice.rules.position import Lot
from zdice.rules.standing import Standing
from zdice.strategies.base import Strategy
from zdice.strategies.facts import View
from zdice.turn import BUS, NOWHERE, ROLL, STOP, Policy, Stage, Turn, risks, turn_of

Wishes = Callable[[View], list[tuple[Any, Any]]]  # for each fall of the coins: whether to stop, and to take the bus


def view_of(turn: Turn, stage: Stage, brains: Any = 0, rolls: int = 0, standing: Standing | None = None) -> View:
    """With a row for each state of a stage."""
    return View(turn.rules, _lots(turn, stage), brains, *stage.in_view, lambda: _risks(turn, stage), rolls, standing)


def policy_of(
    strategy: Strategy, wishes: Wishes, brains: int, below: int, rolls: int, standing: Standing | None
) -> Policy:
    """After so many rolls. The last of so many brain counts stands for all further ones `below` a limit."""
    turn = turn_of(strategy.rules)

    def choices_in(stage: Stage) -> Array:
        if stage.run_over:
            lost, left = preferred_losses(turn, stage, strategy)  # and then it rolls, if it would in the state left
            going_on: Array = choices_in(turn.options(stage)[0].stage)[:, left] != STOP
            return going_on * lost[:, None]
        by_roll, by_bus = (_legal_form(turn, stage, wish)[:, None] for wish in (ROLL, BUS))
        choices = np.empty((len(strategy.coins), turn.sizes[stage], brains), np.uint8)
        for chosen, (stop, bus) in zip(
            choices, wishes(view_of(turn, stage, np.arange(brains), rolls, standing)), strict=True
        ):
            chosen[:] = np.where(stop, np.uint8(STOP), np.where(bus, by_bus, by_roll))
        return choices

    def padded(stage: Stage) -> Array:
        choices = choices_in(stage)
        if choices[..., -1].any():
            return np.pad(choices, [(0, 0), (0, 0), (0, below - brains)], "edge")
        return choices[..., : columns_used(choices)]

    return Policy(padded, strategy.coins)


@lru_cache(maxsize=256)  # a match asks for hundreds of policies
def _legal_form(turn: Turn, stage: Stage, wish: int) -> Array:
    """By state: the choice wished for if it is open, or else the other way to go on, or else to stop."""
    choices = np.full(turn.sizes[stage], STOP, np.uint8)
    for choice, _, leads_to in sorted(turn.options(stage), key=lambda option: option.choice == wish):
        choices[leads_to != NOWHERE] = choice
    return choices


def preferred_losses(turn: Turn, stage: Stage, strategy: Strategy) -> tuple[Array, Array]:
    """By state, when Run Over: the choice of the brain that a strategy gives up, and the state left off the bus."""
    loss, left = np.zeros(turn.sizes[stage], np.uint8), np.zeros(turn.sizes[stage], int)
    numbers = {lost: choice for choice, lost in turn.losses.items()}
    for choice in reversed([numbers[lost] for lost in (*strategy.losses, None)]):
        after = turn.after_loss(stage, choice)
        np.copyto(left, after, where=after != NOWHERE)
        loss[after != NOWHERE] = choice
    return loss, left


def _risks(turn: Turn, stage: Stage) -> Array:
    """The chance to bust on each state's first way of going on, or 1 if it has none."""
    found = np.ones(turn.sizes[stage])
    for _, then, leads_to in reversed(turn.options(stage)):
        found = np.where(leads_to == NOWHERE, found, risks(turn, then)[leads_to])
    return found[:, None]


@lru_cache(maxsize=128)
def _lots(turn: Turn, stage: Stage) -> list[Lot]:
    """With a column of all the stage's states in each field that a fact looks at."""
    return [Lot(*(dice[:, None] for dice in lot[:4])) for lot in turn.positions(stage).lots]
