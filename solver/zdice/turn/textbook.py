"""The whole method, slowly: read this before the fast solver, which the tests hold to it.

A turn is a Markov decision process. In each position the player picks an action, and then the dice pick a result. The
*value* of a position is what it is worth with best play, and Bellman's equation says that it is the worth of the best
action there, an action being worth the mean value of its results.

Brains have no limit, so here a player who holds `cap` of them must stop. It suits rule sets of a handful of dice.

A miniature to check by hand: five coins, each a brain or a shotgun, and one shotgun is a bust. A roll survives once in
8, with 3 brains. Rolling again would then be worth 6/8, so the player stops, and the turn is worth 3/8.

>>> from zdice.reading.rule_files import load_rules
>>> coins = {"green": {"count": 5, "faces": ["brain", "shotgun"]}, "yellow": {"count": 0}, "red": {"count": 0}}
>>> rules = load_rules("base", shotguns=1, dice=coins)
>>> worths = action_worths(rules, cap=4)
>>> worths[start(rules), Action.ROLL]
Fraction(3, 8)
>>> {str(action): str(worth) for (position, action), worth in worths.items() if position.brains == 3}
{'stop': '3', 'roll': '3/4'}
"""

from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any

import networkx as nx
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from zdice.rules.chance import outcomes
from zdice.rules.moves import legal_actions
from zdice.rules.play import ready_for
from zdice.rules.position import Action, Position, start
from zdice.rules.ruleset import RuleSet

Graph = Any  # a networkx.DiGraph
Values = dict[Hashable, Fraction]


def build(rules: RuleSet, cap: int, payoff: Callable[[int], int]) -> Graph:
    """A node for each position, each action in a position, each choice when Run Over, and each final score.

    The edges from an action have a `chance`; at the other nodes the player picks an edge. A score has a `payoff`.
    """
    graph: Graph = nx.DiGraph()
    pending = [start(rules)]

    def add_result(action: Hashable, result: Hashable, chance: Fraction) -> None:
        graph.add_edge(action, result, chance=chance + graph.get_edge_data(action, result, {}).get("chance", 0))
        if isinstance(result, int):
            graph.nodes[result]["payoff"] = Fraction(payoff(result))

    for position in pending:
        for action in legal_actions(position) if position.brains < cap else [Action.STOP]:
            graph.add_edge(position, (position, action))
            if action is Action.STOP:
                add_result((position, action), position.brains, Fraction(1))
                continue
            for played, chance in outcomes(ready_for(position, action)):
                pending += [onward for onward in played.onward if onward not in graph]
                choice = frozenset(played.onward)  # one position, unless the player has been Run Over
                graph.add_edges_from((choice, onward) for onward in choice)
                add_result((position, action), played.score if played.ended else choice, chance)
    return graph


def worth(graph: Graph, action: Hashable, value: Values) -> Fraction:
    return sum((edge["chance"] * value[result] for result, edge in graph[action].items()), Fraction())


def bellman(graph: Graph, node: Hashable, value: Values) -> Fraction:
    """What a node is worth, given what those after it are."""
    match node:
        case Position():
            return max(worth(graph, action, value) for action in graph[node])  # Bellman's equation
        case frozenset():
            return max(value[position] for position in node)
        case int():
            return Fraction(graph.nodes[node]["payoff"])
    return worth(graph, node, value)


def evaluate(graph: Graph, loop: list[Hashable], picks: dict[Hashable, Hashable], value: Values) -> Values:
    """The values of nodes that lead to one another, with the player's `picks` fixed: the v that solves v = P v + c."""
    row = {node: number for number, node in enumerate(loop)}
    system: dict[int, dict[int, Any]] = {number: {number: QQ(1)} for number in row.values()}
    known = [[QQ(0)] for _ in loop]
    for node in loop:
        chances = {picks[node]: 1} if node in picks else {to: edge["chance"] for to, edge in graph[node].items()}
        for to, chance in chances.items():
            if to in row:
                system[row[node]][row[to]] = -QQ.convert(chance)
            else:
                known[row[node]][0] += QQ.convert(chance * value[to])
    matrix = DomainMatrix(system, (len(loop), len(loop)), QQ).hstack(DomainMatrix(known, (len(loop), 1), QQ))
    solved = [line[-1] for line in matrix.to_sparse().rref(method="GJ")[0].to_list()]
    return {node: Fraction(int(v.numerator), int(v.denominator)) for node, v in zip(loop, solved, strict=True)}


def solve(graph: Graph) -> Values:
    """From the end of the turn backwards. Where play can go round a loop, improve the picks until none can be."""
    value: Values = {}
    groups = nx.condensation(graph)
    for group in reversed(list(nx.topological_sort(groups))):
        loop = list(groups.nodes[group]["members"])
        if len(loop) == 1:
            value[loop[0]] = bellman(graph, loop[0], value)
            continue
        picks = {node: to for node in loop for to, edge in list(graph[node].items())[:1] if "chance" not in edge}
        while True:
            value |= evaluate(graph, loop, picks, value)
            better = {node: max(graph[node], key=value.__getitem__) for node in picks}
            better = {node: to for node, to in better.items() if value[to] > value[picks[node]]}
            if not better:
                break
            picks |= better
    return value


def action_worths(
    rules: RuleSet, cap: int, payoff: Callable[[int], int] = lambda brains: brains
) -> dict[tuple[Position, Action], Fraction]:
    """What each legal action is worth in each position that play can reach."""
    graph = build(rules, cap, payoff)
    value = solve(graph)
    return {choice: value[choice] for node in graph if isinstance(node, Position) for choice in graph[node]}
