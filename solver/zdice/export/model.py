"""The turn for other tools: Storm's DRN format, and arrays for SciPy. See docs/proof.md.

Both spell out the brain count, so both need a cap: a player with `cap` brains or more must stop.
"""

from math import gcd
from typing import IO, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order

from zdice.errors import InputError
from zdice.mdp.graph import RISE, SHIFT, Array
from zdice.progress import task
from zdice.rules import moves
from zdice.rules.position import Position
from zdice.rules.ruleset import RuleSet
from zdice.strategies.facts import identifier
from zdice.turn.builder import BUS, Process, process_of

MOST_TRANSITIONS = 60_000_000


class Model(NamedTuple):
    """State 0 is the start and the last state is the end. A choice is one action in one state."""

    names: list[str]
    first_choice: Array
    actions: Array
    reward: Array
    weights: "sparse.csr_array[np.int64]"  # choices by states; a probability is a weight over its row's sum


def _ranges(first: Array, nodes: Array) -> tuple[Array, Array]:
    """For the entries of all these nodes: which node each belongs to, and its index."""
    counts = (first[nodes + 1] - first[nodes]).astype(np.int64)
    owner = np.repeat(np.arange(len(nodes)), counts)
    return owner, first[nodes][owner] + np.arange(len(owner)) - (counts.cumsum() - counts)[owner]


def model(rules: RuleSet, cap: int) -> Model:
    process = process_of(rules)
    steps, decisions = process.graph.steps, process.graph.decisions
    if len(steps.link) * cap > MOST_TRANSITIONS:
        most = MOST_TRANSITIONS // len(steps.link)
        advice = f"for {rules.name} the cap can be at most {most}" if most else f"{rules.name} is too large"
        raise InputError(f"an export is limited to {MOST_TRANSITIONS:,} transitions; {advice}")
    lanes = cap + int((steps.link & RISE).max())
    step_count = len(steps.total)
    end = (step_count + len(decisions.floor)) * lanes  # before renumbering, a state is node * lanes + lane

    step, lane = np.nonzero(steps.floor[:, None] + np.arange(lanes) < cap)
    owner, edge = _ranges(steps.first, step)
    link = steps.link[edge].astype(np.int64)
    target = ((link >> SHIFT) + step_count * steps.throws[step][owner]) * lanes + lane[owner] + (link & RISE)
    busts = steps.total[step] - np.bincount(owner, steps.weight[edge], len(step)).astype(np.int64)
    held = np.unique(target[target >= step_count * lanes])
    decision, held_lane = np.divmod(held - step_count * lanes, lanes)
    brains = decisions.floor[decision] + held_lane
    going = np.flatnonzero(brains < cap)
    chooser, option = _ranges(decisions.first, decision[going])
    chooser, onward = going[chooser], decisions.link[option].astype(np.int64)
    losses = [f"give_up_{identifier(loss.name(rules))}_and_roll" for loss in moves.all_losses(rules)]
    words = np.array(["draw", "throw", "stop", "roll", "bus", *losses, "roll", "end"])
    label = process.label[option]

    # The choices: one for each step, a stop for each decision, each option, and the end's own.
    state = np.concatenate([step * lanes + lane, held, held[chooser], [end]])
    option_words = np.where(decision[chooser] < step_count, 3 + (label == BUS), 5 + label)
    action = np.concatenate([steps.throws[step], np.full(len(held), 2), option_words, [len(words) - 1]])
    reward = np.concatenate([np.zeros(len(step), int), brains, np.zeros(len(chooser) + 1, int)])
    certain = np.concatenate(
        [np.full(len(held), end), (onward >> SHIFT) * lanes + held_lane[chooser] + (onward & RISE), [end]]
    )
    rows = np.concatenate([owner, np.arange(len(state))])
    columns = np.concatenate([target, np.full(len(step), end), certain])
    weights = np.concatenate([steps.weight[edge], busts, np.ones(len(certain), np.int64)])
    rows, columns, weights = rows[weights > 0], columns[weights > 0], weights[weights > 0]

    leads_to = sparse.csr_array((np.ones(len(rows), bool), (state[rows], columns)), (end + 1, end + 1))
    opening = process.graph.start * lanes
    reached = np.sort(breadth_first_order(leads_to, opening, return_predecessors=False))
    reached = np.concatenate([[opening], reached[reached != opening]])
    number = np.full(end + 1, -1)
    number[reached] = np.arange(len(reached))
    kept = np.flatnonzero(number[state] >= 0)
    kept = kept[np.argsort(number[state[kept]], kind="stable")]
    matrix = sparse.csr_array((weights, (rows, columns)), (len(state), end + 1))[kept][:, reached]
    matrix.sort_indices()
    nodes, reached_lanes = np.divmod(reached[:-1], lanes)
    described = {node: _describe(process, node) for node in np.unique(nodes).tolist()}
    names = [
        f"{described[node][0]} brains={described[node][1] + lane} {described[node][2]}"
        for node, lane in zip(nodes.tolist(), reached_lanes.tolist(), strict=True)
    ]
    first_choice = np.searchsorted(number[state[kept]], np.arange(len(reached) + 1))
    return Model([*names, "end"], first_choice, words[action[kept]], reward[kept], matrix)


def _describe(process: Process, node: int) -> tuple[str, int, str]:
    steps, count = process.graph.steps, process.numbering.count
    if node == count + len(process.graph.decisions.floor) - 1:
        return "stop-sign", 0, ""
    position, run_over = process.position(node if node < count else node - count, 0)
    kind = ("throw" if steps.throws[node] else "draw") if node < count else "run-over" if run_over else "decide"
    return kind, position.brains, _table_text(position, "hand" if node < count else "feet")


def _table_text(position: Position, held: str) -> str:
    def dice(*fields: str) -> str:
        lots = zip(position.rules.dice, position.lots, strict=True)
        found = [
            f"{n}{identifier(die.name)}{'_double' * (f == 'doubles')}"
            for die, lot in lots
            for f in fields
            if (n := getattr(lot, f))
        ]
        return ",".join(found) or "-"

    text = f"shotguns={position.shotguns} {held}={dice('feet')} cup={dice('cup')} pile={dice('singles', 'doubles')}"
    text += f" item={position.item}" * bool(position.item)
    return text + f" bus={position.bus} spent={dice('discarded')} token={position.brain_tokens}" * bool(position.bus)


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
                    lines.append(f"\t\t{target} : {ways // common}{f'/{total // common}' * (ways < total)}\n")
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
