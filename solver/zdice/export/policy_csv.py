"""The whole policy as a spreadsheet."""

import csv
from collections.abc import Iterator
from itertools import groupby
from typing import IO

import numpy as np

from zdice.numeric.arrays import Array
from zdice.progress import expect, task
from zdice.rules.ruleset import RuleSet
from zdice.turn import BUS, STOP, Solution, Stage, Turn

STATE_COLUMNS = ("shotguns", "aside", "item", "bus_state", "feet", "cup", "brain_pile", "other_spent", "has_token")
CHOICE_COLUMNS = ("stop", "roll", "bus", "give_up")
ROWS_A_SECOND = 100_000  # roughly


def write_policy(solution: Solution, file: IO[str]) -> None:
    """One row for each state, and one more for each state on the bus when Run Over. See docs/solver.md."""
    turn, writer = solution.turn, csv.writer(file, lineterminator="\n")
    writer.writerow([*STATE_COLUMNS, *CHOICE_COLUMNS])
    expect("Writing the policy", sum(turn.sizes.values()) / ROWS_A_SECOND)
    below = solution.every_page()[-1].brains.stop
    with task("Writing the policy", sum(turn.sizes.values())) as advance:
        for stage in turn.stages:
            aside = _named(solution.rules, [np.array([number]) for number in stage.aside])[0]
            head = [stage.shotguns, aside, stage.item or "", "run-over" if stage.run_over else stage.bus or ""]
            choices = _choices(turn, stage, solution.policy(below).choices(stage)[0], below)
            rows = [[*head, *state, *choice] for state, choice in zip(_described(turn, stage), choices, strict=True)]
            writer.writerows(reversed(rows))  # the fullest cup first
            advance(turn.sizes[stage])


def _named(rules: RuleSet, counts: list[Array], suffix: str = "") -> list[str]:
    """For each state, its dice in words, from an array of counts for each kind of die."""
    shape = [die.number + 1 for die in rules.dice]
    codes, which = np.unique(np.ravel_multi_index(counts, shape), return_inverse=True)
    words = [
        ", ".join(f"{number} {die.name}{suffix}" for number, die in zip(row, rules.dice, strict=True) if number)
        for row in np.transpose(np.unravel_index(codes, shape))
    ]
    return [words[place] for place in which.tolist()]


def _described(turn: Turn, stage: Stage) -> Iterator[tuple[str, ...]]:
    positions = turn.positions(stage)

    def named(field: str, suffix: str = "") -> list[str]:
        return _named(turn.rules, [getattr(lot, field) for lot in positions.lots], suffix)

    pile = (", ".join(filter(None, both)) for both in zip(named("singles"), named("doubles", "-double"), strict=True))
    words = ("no", "yes") if positions.brain_tokens.any() else ("",)
    tokens = (words[token] for token in positions.brain_tokens.tolist())
    return zip(named("feet"), named("cup"), pile, named("discarded"), tokens, strict=True)


def _choices(turn: Turn, stage: Stage, choices: Array, below: int) -> Iterator[list[str]]:
    """The brain counts at which to stop, roll and take the bus; and when Run Over, what to give up before rolling.

    `choices` is by state and brains. If it has all the columns `below` the limit, its last holds for any more.
    """
    fewest, most = (limit[turn.states(stage).pile].tolist() for limit in turn.holds(stage))
    for row, begin, last in zip(choices, fewest, most, strict=True):
        spans: dict[str, list[str]] = {column: [] for column in CHOICE_COLUMNS}
        held = row[begin : last + 1].tobytes() + bytes([STOP]) * (len(row) < below and last >= len(row))
        runs = [(choice, len(list(alike))) for choice, alike in groupby(held)]
        for number, (choice, length) in enumerate(runs, 1):
            end = last if number == len(runs) else begin + length - 1
            span = f"{begin} or more" if end >= below else f"{begin} to {end}"
            spans["stop" if choice == STOP else "bus" if choice == BUS and not stage.run_over else "roll"].append(span)
            if stage.run_over and (loss := turn.losses.get(choice)):
                spans["give_up"].append(f"{span}: {loss.name(turn.rules)}")
            begin = end + 1
        yield ["; ".join(listed) for listed in spans.values()]
