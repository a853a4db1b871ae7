"""The turn as Python objects, in players' positions only: the export, with its draws and throws multiplied out."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse

from zdice.checked import checked
from zdice.errors import InputError
from zdice.export import model as exports
from zdice.numeric.arrays import Array
from zdice.phrases import aligned
from zdice.reading.rule_files import load_rules
from zdice.rules.position import Position
from zdice.rules.ruleset import HAND, RuleSet
from zdice.shown import Shown
from zdice.turn import EQUAL, turn_of

MOST_CELLS = 1_500_000  # the states of a turn, times the cap
SHOWN = 5  # positions, when it is printed

Chances = dict[int, Fraction]  # by the number of a position


class TurnModel(Shown):
    """Get one from `model`. A position's number is its place in `positions`. Iterating over it gives its `rows`."""

    def __init__(self, rules: RuleSet, cap: int) -> None:
        self.rules, self.cap, self._export = rules, cap, exports.model(rules, cap)
        names, first_choice = self._export.names, self._export.first_choice
        self._states = np.array([0, *(n for n, name in enumerate(names) if name.startswith(("decide", "run-over")))])
        self._numbers = {state: number for number, state in enumerate(self._states.tolist()) if state}
        self._choices: list[dict[str, int]] = [{"roll": 0}]  # the start's is the export's first draw
        for state in self._states[1:].tolist():
            choices = range(first_choice[state], first_choice[state + 1])
            self._choices.append({str(self._export.actions[choice]): choice for choice in choices})
        self.actions = list(dict.fromkeys(["stop", *(action for legal in self._choices for action in legal)]))
        """`stop`, `roll`, `bus`, and for a player who has been Run Over, such as `give_up_token_and_roll`."""
        self.run_over = [names[state].startswith("run-over") for state in self._states]
        """For each position, whether a brain is yet to be given up."""

    def __repr__(self) -> str:
        return f"<model of {self.rules.label}: {len(self):,} positions>"

    def __len__(self) -> int:
        return len(self._states)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows)

    def lines(self) -> list[str]:
        rows = [[str(self.positions[n]), f"{self.values[n]:.4f}", self.policy[n]] for n in range(min(SHOWN, len(self)))]
        head = f"{self.rules.label}, stopping at {self.cap} brains: {len(self):,} positions. The first are:"
        return [head, *aligned([["position", "value", "best"], *rows], left=(0, 2))]

    @cached_property
    def positions(self) -> list[Position]:
        """The start first. Of positions that play alike, one stands for all."""
        turn, (stages, states, brains) = turn_of(self.rules), self._export.cells[self._states].T
        found: dict[int, Position] = {}
        for stage in np.unique(stages).tolist():
            these = np.flatnonzero(stages == stage)
            found.update(zip(these, turn.each_position(turn.stages[stage], states[these], brains[these]), strict=True))
        return [found[number] for number in range(len(self))]

    @cached_property
    def legal(self) -> dict[str, Array]:
        """For each action, whether it can be taken in each position."""
        return {action: np.array([action in legal for legal in self._choices]) for action in self.actions}

    @property
    def transitions(self) -> dict[str, "sparse.csr_array[np.float64]"]:
        """For each action, the chance of going from one position to another. What a row lacks of 1 ends the turn."""
        return {action: matrix for action, (matrix, _) in self._moves.items()}

    @property
    def rewards(self) -> dict[str, Array]:
        """For each action and position, the brains that it banks at once, on average: by a stop, or the Stop sign."""
        return {action: rewards for action, (_, rewards) in self._moves.items()}

    @cached_property
    def _moves(self) -> dict[str, tuple[Any, Array]]:
        weights, reward, first = self._export.weights, self._export.reward, self._export.first_choice[:-1]
        chances: Any = sparse.csr_array(sparse.diags_array(1 / weights.sum(axis=1)) @ weights)
        by_dice = np.ones(len(first))  # the states in which the player has no say, each of which has one choice
        by_dice[self._states[1:]] = by_dice[-1] = 0
        onward = sparse.diags_array(by_dice) @ chances[first]
        moves = {}
        for action in self.actions:
            choices = [legal.get(action, 0) for legal in self._choices]
            mass = sparse.diags_array(1.0 * self.legal[action]) @ chances[choices]
            arrived, banked = mass, self.legal[action] * reward[choices].astype(float)
            for _ in range(HAND + 2):  # the draws, the throw, and the Stop sign
                banked, mass = banked + mass @ (by_dice * reward[first]), mass @ onward
                arrived = arrived + mass
            matrix = sparse.csr_array(arrived[:, self._states] @ sparse.diags_array(1.0 * (self._states > 0)))
            matrix.eliminate_zeros()
            moves[action] = matrix, banked
        return moves

    def fractions(self, number: int, action: str) -> Chances:
        """One row of `transitions`, exactly."""
        if number not in range(len(self)) or action not in self._choices[number]:
            raise InputError(f"the model has no position {number!r} with the action {action!r}")
        return dict(self._exactly(self._choices[number][action]))

    @cached_property
    def _exactly(self) -> Any:
        weights, first, end = self._export.weights, self._export.first_choice, len(self._export.names) - 1

        @cache
        def after(choice: int) -> Chances:
            row, found = (
                np.s_[weights.indptr[choice] : weights.indptr[choice + 1]],
                defaultdict[int, Fraction](Fraction),
            )
            ways = weights.data[row].tolist()
            for state, chance in zip(
                weights.indices[row].tolist(), (Fraction(n, sum(ways)) for n in ways), strict=True
            ):
                if state in self._numbers:
                    found[self._numbers[state]] += chance
                elif state != end:
                    for number, share in after(int(first[state])).items():
                        found[number] += chance * share
            return found

        return after

    @cached_property
    def worths(self) -> dict[str, Array]:
        """For each action and position, the brains expected with best play afterwards; NaN where it is illegal."""
        values = np.zeros(len(self))
        while True:  # values only rise, and so come to rest
            worths = {
                action: np.where(self.legal[action], rewards + matrix @ values, np.nan)
                for action, (matrix, rewards) in self._moves.items()
            }
            if ((best := np.nanmax(list(worths.values()), axis=0)) <= values).all():
                return worths
            values = np.maximum(values, best)

    @cached_property
    def values(self) -> Array:
        """The brains expected in each position with best play, for a player who must stop at the cap."""
        values: Array = np.nanmax(list(self.worths.values()), axis=0)
        return values

    @cached_property
    def policy(self) -> list[str]:
        """The best action in each position: of equals, the first."""
        return [self.actions[n] for n in np.argmax(list(self.worths.values()) >= self.values - EQUAL, axis=0)]

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """One for each position, for `pandas.DataFrame`."""
        names = [die.name for die in self.rules.dice]
        return [
            {"brains": here.brains, "shotguns": here.shotguns, "item": here.item, "bus_state": here.bus}
            | {f"{name}_feet": n for name, n in zip(names, here.feet_counts, strict=True)}
            | {f"{name}_cup": n for name, n in zip(names, here.cup_counts, strict=True)}
            | {"run_over": self.run_over[at], "value": float(self.values[at]), "best": self.policy[at]}
            | {action: float(worths[at]) for action, worths in self.worths.items()}
            for at, here in enumerate(self.positions)
        ]

    def graph(self) -> "nx.MultiDiGraph[int]":
        """A node for each position's number, and an edge, keyed by its action, for each transition."""
        graph: nx.MultiDiGraph[int] = nx.MultiDiGraph()
        graph.add_nodes_from(
            (at, {"position": here, "value": float(self.values[at]), "best": self.policy[at]})
            for at, here in enumerate(self.positions)
        )
        for action, matrix in self.transitions.items():
            edges = matrix.tocoo()
            for here, there, chance in zip(edges.row.tolist(), edges.col.tolist(), edges.data.tolist(), strict=True):
                graph.add_edge(here, there, action, action=action, chance=chance)
        return graph


@checked
def model(rules: RuleSet | str = "base", *, cap: int = 13) -> TurnModel:
    """The turn as a Markov decision process, in which a player with `cap` brains or more must stop.

    >>> import zdice
    >>> turn = zdice.model("base", cap=1)
    >>> turn.positions[0].is_start, turn.policy[0], round(float(turn.values[0]), 4)
    (True, 'roll', 1.3274)
    """
    rules = load_rules(rules)
    if not 1 <= cap <= (most := MOST_CELLS // turn_of(rules).size):
        advice = f"the cap can be from 1 to {most}" if most else "it has too many positions to list"
        raise InputError(f"for {rules.label}, {advice}")
    return TurnModel(rules, cap)
