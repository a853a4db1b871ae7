"""The whole policy as a spreadsheet."""

import csv
from typing import IO

import numpy as np

from zdice.mdp.graph import Array
from zdice.mdp.policy import STOP
from zdice.progress import task
from zdice.rules import moves
from zdice.rules.dice import Face
from zdice.turn.brains import Solution
from zdice.turn.builder import BUS, process_of
from zdice.turn.numbering import Stage


def write_policy(solution: Solution, file: IO[str]) -> None:
    """One row for each table, and one more for each table on the bus when Run Over. See docs/solver.md."""
    rules, process = solution.rules, process_of(solution.rules)
    decisions, numbering = process.graph.decisions, process.numbering
    below = solution.widest + int(decisions.floor.max()) + 1
    policy = solution._policy(below)
    losses = [loss.name(rules) for loss in moves.all_losses(rules)]

    def ranges(decision: int, run_over: bool) -> list[str]:
        """The brain counts at which to stop, roll and take the bus; and at Run Over, what to give up before rolling."""
        choices = policy.choice[0, policy.start[decision] : policy.start[decision + 1]].tolist()
        floor = int(decisions.floor[decision])
        if floor + len(choices) < below:
            choices.append(STOP)
        cuts = [lane for lane, choice in enumerate(choices) if not lane or choice != choices[lane - 1]]
        columns: list[list[str]] = [[], [], [], []]
        for lane, end in zip(cuts, [*cuts[1:], None], strict=True):
            span = f"{floor + lane} or more" if end is None else f"{floor + lane} to {floor + end - 1}"
            if choices[lane] == STOP:
                columns[0].append(span)
                continue
            label = process.label[decisions.first[decision] + choices[lane]]
            columns[1 + (label == BUS and not run_over)].append(span)
            if run_over and label < len(losses):
                columns[3].append(f"{span}: {losses[label]}")
        return ["; ".join(column) for column in columns]

    def named(counts: list[Array], suffix: str = "") -> list[str]:
        codes, which = np.unique(np.ravel_multi_index(counts, [d.number + 1 for d in rules.dice]), return_inverse=True)
        distinct = np.transpose(np.unravel_index(codes, [die.number + 1 for die in rules.dice]))
        words = [
            ", ".join(f"{n} {d.name}{suffix}" for n, d in zip(row, rules.dice, strict=True) if n) for row in distinct
        ]
        return [words[place] for place in which.tolist()]

    def rows(stage: Stage, run_over: bool) -> list[list[object]]:
        tables = process.catalogue.tables(stage)
        pile = zip(named(tables.each("singles")), named(tables.each("doubles"), "-double"), strict=True)
        columns = zip(
            named(tables.each("feet")),
            named(tables.each("cup")),
            (", ".join(filter(None, both)) for both in pile),
            named(tables.each("discarded")),
            (("no", "yes")[token] if numbering.counts_tokens(stage.bus) else "" for token in tables.tokens.tolist()),
            strict=True,
        )
        item: Face | str = stage.item or ""
        aside = named([np.array([n]) for n in stage.aside])[0]
        head = [stage.shotguns, aside, item, "run-over" if run_over else stage.bus or ""]
        first = numbering.first[stage] + (process.run_over_shift[stage] if run_over else 0)
        return [[*head, *row, *ranges(first + place, run_over)] for place, row in enumerate(columns)]

    writer = csv.writer(file, lineterminator="\n")
    table = ["shotguns", "aside", "item", "bus_state", "feet", "cup", "brain_pile", "other_spent", "has_token"]
    writer.writerow([*table, "stop", "roll", "bus", "give_up"])
    with task("Writing the policy", numbering.count) as advance:
        for stage in numbering.stages:
            for run_over in (False, True)[: 1 + (stage in process.run_over_shift)]:
                writer.writerows(rows(stage, run_over))
            advance(numbering.sizes[stage])
