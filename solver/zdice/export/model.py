"""The turn for other tools: Storm's DRN format, and arrays for SciPy. See docs/proof.md.

Both spell out the brain count, so both need a cap: a player with `cap` brains or more must stop.
"""

from math import gcd
from typing import IO, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order

from zdice.errors import InputError
from zdice.mdp.arrays import Array, ranges, starts
from zdice.mdp.graph import Steps, joined_options
from zdice.progress import expect, task
from zdice.rules import moves
from zdice.rules.position import Position
from zdice.rules.ruleset import RuleSet
from zdice.strategies.facts import identifier
from zdice.turn.builder import TurnGraph, graph_of
from zdice.turn.numbering import BUS

MOST_TRANSITIONS = 60_000_000
TRANSITIONS_A_SECOND = 300_000  # roughly


class Model(NamedTuple):
    """State 0 is the start and the last state is the end. A choice is one action in one state."""

    names: list[str]
    first_choice: Array
    actions: Array
    reward: Array
    weights: "sparse.csr_array[np.int64]"  # choices by states; a probability is a weight over its row's sum


class _Choices(NamedTuple):
    """Some choices, before the states are renumbered: a state is then `node * lanes + lane`, the steps first."""

    state: Array
    action: Array  # a place in the list of action names
    reward: Array
    owner: Array  # for each transition: which of these choices it belongs to
    target: Array
    weight: Array


DRAW, THROW, STOP, ROLL, TAKE_BUS, FIRST_LOSS = range(6)


def _entries(first: Array, nodes: Array) -> tuple[Array, Array]:
    """For the edges or options of all these nodes: which node each belongs to, and its index."""
    counts = (first[nodes + 1] - first[nodes]).astype(np.int64)
    return np.repeat(np.arange(len(nodes)), counts), ranges(first[nodes], counts)


def _chance_choices(graph: TurnGraph, steps: Steps, cap: int, lanes: int, end: int) -> _Choices:
    """The one choice of each step of a stage, in each lane under the cap."""
    step, lane = np.nonzero(graph.floor[steps.low : steps.low + len(steps.total), None] + np.arange(lanes) < cap)
    parts: list[tuple[Array, Array, Array]] = []
    for edges in (steps.inner, steps.outer):
        owner, edge = _entries(edges.first, step)
        node = edges.target[edge].astype(np.int64) + np.where(steps.throws[step][owner], graph.step_count, 0)
        parts.append((owner, node * lanes + lane[owner] + edges.rise[edge], edges.weight[edge].astype(np.int64)))
    survived = sum(np.bincount(owner, weight, len(step)).astype(np.int64) for owner, _, weight in parts)
    parts.append((np.arange(len(step)), np.full(len(step), end), steps.total[step] - survived))
    action = np.where(steps.throws[step], THROW, DRAW)
    transitions = map(np.concatenate, zip(*parts, strict=True))
    return _Choices((steps.low + step) * lanes + lane, action, np.zeros(len(step), int), *transitions)


def _certain(state: Array, action: Array, reward: Array, target: Array) -> _Choices:
    return _Choices(state, action, reward, np.arange(len(state)), target, np.ones(len(state), np.int64))


def _player_choices(graph: TurnGraph, held: Array, cap: int, lanes: int, end: int) -> list[_Choices]:
    """A stop for each of these decisions' states, and under the cap, its options."""
    options = joined_options(map(graph.options, graph.stages))
    decision, lane = np.divmod(held - graph.step_count * lanes, lanes)
    brains = graph.floor[decision] + lane
    going = np.flatnonzero(brains < cap)
    chooser, option = _entries(options.first, decision[going])
    chooser, label = going[chooser], options.label[option]
    action = np.where(decision[chooser] < graph.step_count, np.where(label == BUS, TAKE_BUS, ROLL), FIRST_LOSS + label)
    target = options.step[option].astype(np.int64) * lanes + lane[chooser] + options.rise[option]
    return [
        _certain(held, np.full(len(held), STOP), brains, np.full(len(held), end)),
        _certain(held[chooser], action, np.zeros(len(chooser), int), target),
    ]


def _joined(parts: list[_Choices]) -> _Choices:
    before = starts(np.array([len(part.state) for part in parts]))
    shifted = [part._replace(owner=part.owner + first) for part, first in zip(parts, before, strict=False)]
    state, action, reward, owner, target, weight = map(np.concatenate, zip(*shifted, strict=True))
    return _Choices(state, action, reward, owner[weight > 0], target[weight > 0], weight[weight > 0])


def model(rules: RuleSet, cap: int) -> Model:
    graph = graph_of(rules)
    stages = [stage for stage in graph.stages if stage.has_steps]
    edges = sum(graph.steps(stage).edge_count for stage in stages)
    if edges * cap > MOST_TRANSITIONS:
        most = MOST_TRANSITIONS // edges
        advice = f"for {rules.name} the cap can be at most {most}" if most else f"{rules.name} is too large"
        raise InputError(f"an export is limited to {MOST_TRANSITIONS:,} transitions; {advice}")
    expect("Writing the export", edges * cap / TRANSITIONS_A_SECOND)
    listed = [graph.steps(stage) for stage in stages]
    lanes = cap + max(int(some.rise.max(initial=0)) for steps in listed for some in (steps.inner, steps.outer))
    end = (graph.step_count + len(graph.floor)) * lanes
    losses = [f"give_up_{identifier(loss.name(rules))}_and_roll" for loss in moves.all_losses(rules)]
    words = np.array(["draw", "throw", "stop", "roll", "bus", *losses, "roll", "end"])

    chance = _joined([_chance_choices(graph, steps, cap, lanes, end) for steps in listed])
    held = np.unique(chance.target[(chance.target >= graph.step_count * lanes) & (chance.target < end)])
    staying = _certain(*(np.array([figure]) for figure in (end, len(words) - 1, 0, end)))
    choices = _joined([chance, *_player_choices(graph, held, cap, lanes, end), staying])
    return _renumbered(graph, choices, words, lanes, end)


def _renumbered(graph: TurnGraph, choices: _Choices, words: Array, lanes: int, end: int) -> Model:
    """Only the states that play can reach, the start first."""
    state, action, reward, owner, target, weight = choices
    leads_to = sparse.csr_array((np.ones(len(owner), bool), (state[owner], target)), (end + 1, end + 1))
    opening = graph.start * lanes
    reached = np.sort(breadth_first_order(leads_to, opening, return_predecessors=False))
    reached = np.concatenate([[opening], reached[reached != opening]])
    number = np.full(end + 1, -1)
    number[reached] = np.arange(len(reached))
    kept = np.flatnonzero(number[state] >= 0)
    kept = kept[np.argsort(number[state[kept]], kind="stable")]
    matrix = sparse.csr_array((weight, (owner, target)), (len(state), end + 1))[kept][:, reached]
    matrix.sort_indices()
    nodes, reached_lanes = np.divmod(reached[:-1], lanes)
    described = {node: _describe(graph, node) for node in np.unique(nodes).tolist()}
    names = [
        f"{kind} brains={brains + lane} {dice}"
        for (kind, brains, dice), lane in zip(
            map(described.__getitem__, nodes.tolist()), reached_lanes.tolist(), strict=True
        )
    ]
    first_choice = np.searchsorted(number[state[kept]], np.arange(len(reached) + 1))
    return Model([*names, "end"], first_choice, words[action[kept]], reward[kept], matrix)


def _describe(graph: TurnGraph, node: int) -> tuple[str, int, str]:
    if node < graph.step_count:
        position = graph.numbering.position(node)
        kind = "throw" if position.feet_count == moves.hand_size(position.bus) else "draw"
        return kind, position.brains, _dice_text(position, "hand")
    if node == graph.step_count + len(graph.floor) - 1:
        return "stop-sign", 0, ""
    position, run_over = graph.numbering.decision(node - graph.step_count)
    return "run-over" if run_over else "decide", position.brains, _dice_text(position, "feet")


def _dice_text(position: Position, held: str) -> str:
    def dice(*fields: str) -> str:
        lots = zip(position.rules.dice, position.lots, strict=True)
        found = [
            f"{n}{identifier(die.name)}{'_double' if f == 'doubles' else ''}"
            for die, lot in lots
            for f in fields
            if (n := getattr(lot, f))
        ]
        return ",".join(found) or "-"

    text = f"shotguns={position.shotguns} {held}={dice('feet')} cup={dice('cup')} pile={dice('singles', 'doubles')}"
    if position.item:
        text += f" item={position.item}"
    if position.bus:
        text += f" bus={position.bus} spent={dice('discarded')} token={position.brain_tokens}"
    return text


def write_drn(exported: Model, file: IO[str]) -> None:
    names, first_choice, actions, reward, weights = exported
    file.write(
        '// A turn of Zombie Dice, from zdice. Ask for: Rmax=? [F "end"]\n@type: MDP\n@parameters\n\n'
        f"@reward_models\nbrains\n@nr_states\n{len(names)}\n@nr_choices\n{len(actions)}\n@model\n"
    )
    totals: list[int] = weights.sum(axis=1).tolist()
    bounds, labels = first_choice.tolist(), {0: " init", len(names) - 1: " end"}
    with task("Writing the export", len(names)) as advance:
        for state, name in enumerate(names):
            lines = [f"state {state} [0]{labels.get(state, '')}\n// {name}\n"]
            for choice in range(bounds[state], bounds[state + 1]):
                lines.append(f"\taction {actions[choice]} [{reward[choice]}]\n")
                row, total = slice(weights.indptr[choice], weights.indptr[choice + 1]), totals[choice]
                for target, ways in zip(weights.indices[row].tolist(), weights.data[row].tolist(), strict=True):
                    common = gcd(ways, total)
                    chance = f"{ways // common}/{total // common}" if ways < total else "1"
                    lines.append(f"\t\t{target} : {chance}\n")
            file.write("".join(lines))
            if not state % 1024:
                advance(1024)


def write_npz(exported: Model, file: IO[bytes]) -> None:
    """`scipy.sparse.load_npz` reads the probabilities from it, and `numpy.load` the rest."""
    names, first_choice, actions, reward, weights = exported
    totals: Array = weights.sum(axis=1)
    np.savez_compressed(
        file,
        format=b"csr",
        _is_array=True,
        shape=weights.shape,
        indptr=weights.indptr,
        indices=weights.indices,
        data=weights.data / np.repeat(totals, np.diff(weights.indptr)),
        weight=weights.data,
        total=totals,
        first_choice=first_choice,
        action=actions,
        reward=reward,
        state=np.array([name.encode() for name in names]),
    )
