"""Replaying logged turns against the rules.

Logs repeat themselves, so each table met is a node that remembers where each roll leads, and a turn is a walk along
counted edges. When the nodes grow many, their counts are handed over and they are forgotten: memory stays constant.
"""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from zdice.rules import turn
from zdice.rules.chance import Counts
from zdice.rules.dice import Sign
from zdice.rules.notation import write_dice
from zdice.rules.position import Action, Bus, Lot, Position, start
from zdice.rules.ruleset import HAND, RuleSet
from zdice.validation.records import Roll


class Impossible(Exception):
    """Its arguments are the kind of event, and this one in words."""


class Draw(NamedTuple):
    cup: Counts
    drawn: Counts
    aside: Counts | None  # once the cup has been refilled: the dice that must have stayed out


class Hand(NamedTuple):
    position: Position
    draw: Draw
    refill: bool


def pick_up(ready: Position, roll: Roll, size: int | None = None) -> tuple[Position, Counts]:
    """The hand that a roll shows and the dice drawn for it, if it can have come from this cup."""
    rules, rolled = ready.rules, [0] * len(ready.lots)
    for kind, _ in roll.throw:
        rolled[kind] += 1
    if len(roll.throw) != (size := size or turn.hand_size(ready.bus)):
        raise Impossible("a wrong number of dice", f"{len(roll.throw)} dice are rolled, not {size}")
    drawn = tuple([n - lot.feet for n, lot in zip(rolled, ready.lots, strict=True)])
    if min(drawn) < 0:
        held = write_dice(rules, (lot.feet for lot in ready.lots))
        raise Impossible(
            "feet not rolled again", f"{held} had to be rolled, but the roll has {write_dice(rules, rolled)}"
        )
    for die, lot, number in zip(rules.dice, ready.lots, drawn, strict=True):
        if number > lot.cup:
            raise Impossible(
                "a die that is not in the cup", f"{number} {die.name} drawn from a cup that holds {lot.cup}"
            )
    lots = [Lot(lot.cup - n, lot.feet + n, *lot[2:]) if n else lot for lot, n in zip(ready.lots, drawn, strict=True)]
    return Position(rules, tuple(lots), *ready[2:]), drawn


def landings(hand: Position, roll: Roll) -> tuple[list[Position], bool]:
    """The positions that a roll may leave (several, if Run Over took an unnamed brain), and if the turn is over."""
    rules = hand.rules
    outcome = turn.resolve(rules, roll.throw, roll.bus, hand.item == "drink")
    landed = turn.after(hand, outcome)
    if landed.lives <= 0 or outcome.sign is not Sign.RUN_OVER:
        return [landed], landed.lives <= 0 or outcome.sign is Sign.STOP
    choices = turn.run_over(landed)
    if roll.gave_up is not None and roll.gave_up not in choices:
        raise Impossible("a wrong brain given up", f"a {roll.gave_up.name(rules)} brain cannot be given up here")
    return list(choices.values()) if roll.gave_up is None else [choices[roll.gave_up]], False


def action_of(roll: Roll) -> Action:
    return Action.BUS if roll.bus else Action.ROLL


@lru_cache(maxsize=1 << 12)
def _check_faces(rules: RuleSet, roll: Roll) -> None:
    for kind, face in roll.throw:
        if not rules.dice[kind].has(face):
            raise Impossible("a face that the die lacks", f"the {rules.dice[kind].name} die has no {face} face")
    if roll.bus and roll.bus not in dict(rules.bus):
        raise Impossible("a face that the die lacks", f"the bus die has no face {roll.bus}")


def _prepare(position: Position, action: Action) -> Position:
    rules, first = position.rules, position.is_start
    if not (first and action is Action.BUS) and (ready := turn.prepare(position, action)):
        return ready
    if first:
        why = "the first roll is never with the bus"
    elif action is Action.BUS and position.bus is Bus.GONE:
        why = "the bus is gone"
    elif action is Action.BUS and position.feet_count == HAND:
        why = "the bus cannot be caught with three feet"
    elif (
        position.bus is Bus.RIDING
        and action is Action.ROLL
        and rules.leave_bus == "only-chasing"
        and not position.feet_count
    ):
        why = "the bus is left with no feet to chase"
    else:
        why = "the cup is short, and is never refilled"
    raise Impossible("an illegal action", why)


def hand_for(position: Position, roll: Roll) -> Position:
    """The dice in hand for a roll made from this position. Raises Impossible if it cannot have been."""
    _check_faces(position.rules, roll)
    return pick_up(_prepare(position, action_of(roll)), roll)[0]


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
            raise Impossible("a roll after the turn is over", f"a roll after {why}")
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
                ready = _prepare(position, action_of(roll))
                hand, drawn = pick_up(ready, roll)
            except Impossible:
                if not found and position is node.positions[-1]:
                    raise
                continue
            cup, *_, aside = zip(*ready.lots, strict=True)
            refill = sum(cup) > position.cup_count
            found.append(Hand(hand, Draw(cup, drawn, aside if refill or node.refilled else None), refill))
        return found
