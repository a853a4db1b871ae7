"""The turn for other tools: Storm's DRN format, and arrays for SciPy. See docs/proof.md.

Both spell out the brain count, so both need a cap: a player with `cap` brains or more must stop.
"""

from collections.abc import Iterator
from itertools import product
from math import gcd
from typing import IO, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order

from zdice.errors import InputError
from zdice.numeric.arrays import Array, starts
from zdice.progress import expect, task
from zdice.rules import moves
from zdice.rules.position import Position
from zdice.rules.ruleset import RuleSet
from zdice.strategies.facts import identifier
from zdice.turn import BANKED, BUS, NOWHERE, Stage, Turn, count_edges, edges_from, turn_of

MOST_TRANSITIONS = 60_000_000
TRANSITIONS_A_SECOND = 300_000  # roughly


class Model(NamedTuple):
    """State 0 is the start and the last state is the end. A choice is one action in one state."""

    names: list[str]
    first_choice: Array
    actions: Array
    reward: Array
    weights: "sparse.csr_array[np.int64]"  # choices by states; a probability is a weight over its row's sum
    cells: Array  # for each state but the end: the number of its stage, its state within that, and its brains


class _Choices(NamedTuple):
    """Some choices, before the states are renumbered."""

    state: Array
    action: Array  # a place in the list of action names
    reward: Array
    owner: Array  # for each transition: which of these choices it belongs to
    target: Array
    weight: Array


DRAW, THROW, STOP, ROLL, TAKE_BUS, FIRST_LOSS = range(6)


class _Numbering:
    """Numbers for the rolls, the decisions and the Stop sign, each with every count of brains; and for the end."""

    def __init__(self, turn: Turn, cap: int) -> None:
        self.turn, self.cap, self.counts = turn, cap, cap + turn.most_gained
        self.firsts = starts(np.array(list(turn.sizes.values())))  # by stage; and last, as for BANKED, past them all
        self.decisions = int(self.firsts[-1])
        self.end = (2 * self.decisions + 1) * self.counts

    def of(self, stage: Array | int, state: Array | int, brains: Array | int, deciding: Array | bool) -> Array:
        numbers: Array = (self.firsts[stage] + state + self.decisions * deciding) * self.counts + brains
        return numbers


def _chance_choices(numbering: _Numbering, stage: Stage) -> _Choices:
    """The one choice of each roll of a stage, with each count of brains under the cap."""
    turn, counts = numbering.turn, np.arange(numbering.cap)
    states, (fewest, most) = turn.states(stage), turn.holds(stage)
    which, brains = np.nonzero((fewest[states.pile, None] <= counts) & (counts <= most[states.pile, None]))
    (edges, totals), throws = edges_from(turn, stage, which), states.is_full[states.hand[which]]
    targets = numbering.of(edges.stage, edges.state, brains[edges.source] + edges.gain, throws[edges.source])
    busts = totals - np.bincount(edges.source, edges.ways, len(which)).astype(int)
    return _Choices(
        numbering.of(turn.stage_number[stage], which, brains, False),
        np.where(throws, THROW, DRAW),
        np.zeros(len(which), int),
        np.append(edges.source, np.arange(len(which))),
        np.append(targets, np.full(len(which), numbering.end)),
        np.append(edges.ways, busts),
    )


def _certain(state: Array, action: Array, reward: Array, target: Array) -> _Choices:
    return _Choices(state, action, reward, np.arange(len(state)), target, np.ones(len(state), np.int64))


def _player_choices(numbering: _Numbering, met: Array) -> Iterator[_Choices]:
    """A stop at each of these decisions, and under the cap, its options."""
    turn, (place, brains) = numbering.turn, np.divmod(met, numbering.counts)
    yield _certain(met, np.full(len(met), STOP), brains, np.full(len(met), numbering.end))
    for stage, first in zip(turn.stages, numbering.firsts + numbering.decisions, strict=False):
        here = np.flatnonzero((first <= place) & (place < first + turn.sizes[stage]) & (brains < numbering.cap))
        for choice, then, leads_to in turn.options(stage):
            rows = here[leads_to[place[here] - first] != NOWHERE]
            action = (
                FIRST_LOSS + list(turn.losses).index(choice) if stage.run_over else TAKE_BUS if choice == BUS else ROLL
            )
            target = numbering.of(turn.stage_number[then], leads_to[place[rows] - first], brains[rows], False)
            yield _certain(met[rows], np.full(len(rows), action), np.zeros(len(rows), int), target)


def _joined(parts: list[_Choices]) -> _Choices:
    before = starts(np.array([len(part.state) for part in parts]))
    shifted = [part._replace(owner=part.owner + first) for part, first in zip(parts, before, strict=False)]
    state, action, reward, owner, target, weight = map(np.concatenate, zip(*shifted, strict=True))
    return _Choices(state, action, reward, owner[weight > 0], target[weight > 0], weight[weight > 0])


def model(rules: RuleSet, cap: int) -> Model:
    turn = turn_of(rules)
    edges = sum(count_edges(turn, stage) for stage in turn.stages)
    if edges * cap > MOST_TRANSITIONS:
        most = MOST_TRANSITIONS // edges
        advice = f"for {rules.label} the cap can be at most {most}" if most else f"{rules.label} is too large"
        raise InputError(f"an export is limited to {MOST_TRANSITIONS:,} transitions; {advice}")
    expect("Writing the export", edges * cap / TRANSITIONS_A_SECOND)
    numbering = _Numbering(turn, cap)
    losses = [f"give_up_{identifier(loss.name(rules))}_and_roll" for loss in moves.all_losses(rules)]
    words = np.array(["draw", "throw", "stop", "roll", "bus", *losses, "roll", "end"])

    chance = _joined([_chance_choices(numbering, stage) for stage in turn.stages if not stage.run_over])
    met = np.unique(chance.target[(chance.target >= numbering.of(0, 0, 0, True)) & (chance.target < numbering.end)])
    staying = _certain(*(np.array([figure]) for figure in (numbering.end, len(words) - 1, 0, numbering.end)))
    return _renumbered(numbering, _joined([chance, *_player_choices(numbering, met), staying]), words)


def _renumbered(numbering: _Numbering, choices: _Choices, words: Array) -> Model:
    """Only the states that play can reach, the start first."""
    (state, action, reward, owner, target, weight), end = choices, numbering.end
    leads_to = sparse.csr_array((np.ones(len(owner), bool), (state[owner], target)), (end + 1, end + 1))
    opening = int(numbering.of(0, numbering.turn.start[1], 0, False))
    reached = np.sort(breadth_first_order(leads_to, opening, return_predecessors=False))
    reached = np.concatenate([[opening], reached[reached != opening]])
    number = np.full(end + 1, -1)
    number[reached] = np.arange(len(reached))
    kept = np.flatnonzero(number[state] >= 0)
    kept = kept[np.argsort(number[state[kept]], kind="stable")]
    matrix = sparse.csr_array((weight, (owner, target)), (len(state), end + 1))[kept][:, reached]
    matrix.sort_indices()
    places, brains = np.divmod(reached[:-1], numbering.counts)
    described = dict(_described(numbering, np.unique(places)))
    names = [
        f"{kind} brains={held + lost} {dice}"
        for (kind, lost, dice), held in zip(map(described.__getitem__, places.tolist()), brains.tolist(), strict=True)
    ]
    within = places % numbering.decisions
    stages = np.searchsorted(numbering.firsts, within, "right") - 1
    cells = np.column_stack([stages, within - numbering.firsts[stages], brains])
    first_choice = np.searchsorted(number[state[kept]], np.arange(len(reached) + 1))
    return Model([*names, "end"], first_choice, words[action[kept]], reward[kept], matrix, cells)


def _described(numbering: _Numbering, places: Array) -> Iterator[tuple[int, tuple[str, int, str]]]:
    """For each roll or decision: its kind, any brain that counts as lost but is still on the table, and its dice."""
    turn = numbering.turn
    yield int(numbering.firsts[BANKED]) + numbering.decisions, ("stop-sign", 0, "")
    for deciding, (stage, first) in product((False, True), zip(turn.stages, numbering.firsts, strict=False)):
        first = int(first) + deciding * numbering.decisions
        which = places[(first <= places) & (places < first + turn.sizes[stage])] - first
        fewest = turn.holds(stage)[0][turn.states(stage).pile[which]]
        for state, held, position in zip(
            which.tolist(), fewest.tolist(), turn.each_position(stage, which, fewest), strict=True
        ):
            if deciding:
                kind = "run-over" if stage.run_over else "decide"
            else:
                kind = "throw" if position.feet_count == moves.hand_size(position.bus) else "draw"
            yield first + state, (kind, position.brains - held, _dice_text(position, "feet" if deciding else "hand"))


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


def write_drn(exported: Model, rules: RuleSet, file: IO[str]) -> None:
    names, first_choice, actions, reward, weights, _ = exported
    file.write(
        f'// A turn of Zombie Dice ({rules.label}), from zdice. Ask for: Rmax=? [F "end"]\n@type: MDP\n@parameters\n\n'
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


def write_npz(exported: Model, rules: RuleSet, file: IO[bytes]) -> None:
    """`scipy.sparse.load_npz` reads the probabilities from it, and `numpy.load` the rest."""
    names, first_choice, actions, reward, weights, _ = exported
    totals: Array = weights.sum(axis=1)
    np.savez_compressed(
        file,
        rules=rules.label,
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
