"""Replaying logged turns against the rules.

Logs repeat themselves, so each table met is a node that remembers where each roll leads, and a turn is a walk along
counted edges. When the nodes grow many, their counts are handed over and they are forgotten: memory stays constant.
"""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from zdice.rules import moves
from zdice.rules.play import Impossible, Roll, action_of, check_faces, finish, pick_up, ready_for
from zdice.rules.position import Action, Counts, Position, start
from zdice.rules.ruleset import HAND, RuleSet


class Draw(NamedTuple):
    cup: Counts
    drawn: Counts
    aside: Counts | None  # once the cup has been refilled: the dice that must have stayed out


class Hand(NamedTuple):
    position: Position
    draw: Draw
    refill: bool


def drawn_between(ready: Position, hand: Position) -> Counts:
    return tuple(map(int.__sub__, ready.cup_counts, hand.cup_counts))


def landings(hand: Position, roll: Roll) -> tuple[list[Position], bool]:
    """The positions that a roll may leave (several, if Run Over took an unnamed brain), and if the turn is over."""
    played = finish(hand, moves.resolve(hand.rules, roll.throw, roll.bus, hand.item == "drink"), roll.gave_up)
    return played.onward or [played.position], bool(played.ended)


_check_faces = lru_cache(maxsize=1 << 12)(check_faces)


class Node:
    """The positions that the turn may be in: one, unless Run Over left a doubt."""

    __slots__ = ("brains", "dead", "edges", "hands", "low", "over", "positions", "refilled", "score", "taken")

    def __init__(self, positions: tuple[Position, ...], over: bool, refilled: bool = False) -> None:
        self.positions, self.over, self.refilled, self.brains = positions, over, refilled, positions[0].brains
        self.dead = positions[0].lives <= 0
        self.score = 0 if self.dead else self.brains
        self.low = not over and positions[0].cup_count < HAND  # how the cup is refilled may matter from here
        self.edges: dict[Roll, Edge] = {}
        self.hands: dict[tuple[int, ...], list[Hand]] = {}
        self.taken: dict[tuple[object, ...], list[int]] = {}  # by action and context: how often, and the first line


class Edge:
    __slots__ = ("action", "draw", "node", "refill", "tally", "times")

    def __init__(self, node: Node, action: Action, draw: Draw | None, refill: bool) -> None:
        self.node, self.action, self.draw, self.refill, self.times = node, action, draw, refill, 0
        self.tally: list[int] | None = None  # its entry in `Node.taken`, where the context never changes


class Replay:
    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self.rolls, self.draws, self.refills = Counter[Roll](), Counter[Draw](), 0
        self.forget()

    def forget(self) -> None:
        """Add up the edges' counts, and start afresh."""
        for node in getattr(self, "nodes", {}).values():
            for roll, edge in node.edges.items():
                self.rolls[roll] += edge.times
                self.refills += edge.times * edge.refill
                if edge.draw:
                    self.draws[edge.draw] += edge.times
            node.edges.clear()
        self.root, self.size = Node((start(self.rules),), False), 0
        self.nodes: dict[object, Node] = {None: self.root}

    def extend(self, node: Node, roll: Roll) -> Edge:
        """The edge for a roll not yet seen here. Raises Impossible if no position allows it."""
        if node.over:
            why = f"{node.positions[0].shotguns} shotguns" if node.dead else "the Stop sign"
            raise Impossible(f"a roll after {why}", "a roll after the turn is over")
        _check_faces(self.rules, roll)
        found, failure = [], None
        for hand, draw, refill in self._hands(node, roll):
            try:
                left, over = landings(hand, roll)
            except Impossible as error:
                failure = error
                continue
            found += left
            refilled = refill or node.refilled
            taken = (draw if len(node.positions) == 1 else None), refill
        if not found:
            assert failure
            raise failure
        positions = tuple(dict.fromkeys(found))
        if (onward := self.nodes.get(key := (over, refilled, *[p[1:] for p in positions]))) is None:
            onward = self.nodes[key] = Node(positions, over, refilled)
            self.size += 3
        edge = node.edges[roll] = Edge(onward, action_of(roll), *taken)
        self.size += 1
        return edge

    def _hands(self, node: Node, roll: Roll) -> list[Hand]:
        """Each way that these dice can have been picked up here, whatever they then showed."""
        if found := node.hands.setdefault((bool(roll.bus), *[kind for kind, _ in roll.throw]), []):
            return found
        self.size += 1
        for position in node.positions:
            try:
                ready = ready_for(position, action_of(roll))
                hand = pick_up(ready, roll)
            except Impossible:
                if not found and position is node.positions[-1]:
                    raise
                continue
            cup, *_, aside = zip(*ready.lots, strict=True)
            refill = sum(cup) > position.cup_count
            found.append(
                Hand(hand, Draw(cup, drawn_between(ready, hand), aside if refill or node.refilled else None), refill)
            )
        return found
