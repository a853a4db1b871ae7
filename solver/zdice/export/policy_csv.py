"""The whole policy as a spreadsheet."""

import csv
from collections.abc import Iterator
from typing import IO

import numpy as np

from zdice.mdp import FOREVER, STOP
from zdice.mdp.arrays import Array
from zdice.mdp.graph import Stage as Nodes
from zdice.mdp.policy import Policy
from zdice.progress import expect, task
from zdice.rules import moves
from zdice.rules.ruleset import RuleSet
from zdice.turn.brains import Solution
from zdice.turn.builder import TurnGraph, graph_of
from zdice.turn.numbering import BUS
from zdice.turn.states import Catalogue, States

STATE_COLUMNS = ("shotguns", "aside", "item", "bus_state", "feet", "cup", "brain_pile", "other_spent", "has_token")
CHOICE_COLUMNS = ("stop", "roll", "bus", "give_up")
ROWS_A_SECOND = 100_000  # roughly


def write_policy(solution: Solution, file: IO[str]) -> None:
    """One row for each state, and one more for each state on the bus when Run Over. See docs/solver.md."""
    graph, policy, catalogue = graph_of(solution.rules), solution.policy(), Catalogue(solution.numbering)
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow([*STATE_COLUMNS, *CHOICE_COLUMNS])
    expect("Writing the policy", len(graph.floor) / ROWS_A_SECOND)
    with task("Writing the policy", graph.step_count) as advance:
        for stage, nodes in graph.stage_for.items():
            aside = _named(solution.rules, [np.array([number]) for number in stage.aside])[0]
            states = list(_described(catalogue.states(stage)))
            for bus, decisions in ((stage.bus or "", nodes), ("run-over", graph.run_over_stage_for.get(stage))):
                if decisions:
                    head = [stage.shotguns, aside, stage.item or "", bus]
                    choices = _choices(graph, policy, decisions)
                    writer.writerows([*head, *state, *choice] for state, choice in zip(states, choices, strict=True))
            advance(nodes.size)


def _named(rules: RuleSet, counts: list[Array], suffix: str = "") -> list[str]:
    """For each state, its dice in words, from an array of counts for each kind of die."""
    shape = [die.number + 1 for die in rules.dice]
    codes, which = np.unique(np.ravel_multi_index(counts, shape), return_inverse=True)
    words = [
        ", ".join(f"{number} {die.name}{suffix}" for number, die in zip(row, rules.dice, strict=True) if number)
        for row in np.transpose(np.unravel_index(codes, shape))
    ]
    return [words[place] for place in which.tolist()]


def _described(states: States) -> Iterator[tuple[str, ...]]:
    numbering = states.catalogue.numbering
    feet, cup, singles, discarded = (
        _named(numbering.rules, states.each(field)) for field in ("feet", "cup", "singles", "discarded")
    )
    pile = zip(singles, _named(numbering.rules, states.each("doubles"), "-double"), strict=True)
    words = ("no", "yes") if numbering.counts_tokens(states.stage.bus) else ("",)
    tokens = (words[token] for token in states.tokens.tolist())
    return zip(feet, cup, (", ".join(filter(None, both)) for both in pile), discarded, tokens, strict=True)


def _choices(graph: TurnGraph, policy: Policy, decisions: Nodes) -> Iterator[list[str]]:
    """The brain counts at which to stop, roll and take the bus; and when Run Over, what to give up before rolling."""
    losses, run_over = [loss.name(graph.rules) for loss in moves.all_losses(graph.rules)], not decisions.has_steps
    columns = [column[decisions.nodes] for column in (policy.first[0], policy.length[0], graph.floor)]
    columns.append(np.minimum(graph.real_lanes(decisions), FOREVER))
    for first, length, floor, lanes in zip(*(column.tolist() for column in columns), strict=True):
        spans: dict[str, list[str]] = {column: [] for column in CHOICE_COLUMNS}
        begin, own = 0, slice(first, first + length)
        runs = zip(policy.runs.end[own].tolist(), policy.runs.label[own].tolist(), strict=True)
        for end, label in (*runs, (lanes, STOP)):
            if begin < end:
                span = f"{floor + begin} or more" if end == FOREVER else f"{floor + begin} to {floor + end - 1}"
                spans["stop" if label == STOP else "bus" if label == BUS and not run_over else "roll"].append(span)
                if run_over and label < len(losses):
                    spans["give_up"].append(f"{span}: {losses[label]}")
            begin = end
        yield ["; ".join(listed) for listed in spans.values()]
