"""Random house rules, and slow ways to solve them that use nothing but `zdice.rules`."""

import random
from collections import defaultdict
from functools import cache
from itertools import count

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from zdice import Action, InputError
from zdice.reading.rule_files import from_document
from zdice.rules import moves
from zdice.rules.chance import outcomes
from zdice.rules.position import start
from zdice.rules.ruleset import OPTIONS
from zdice.turn import turn_of

BUS_FACES = ["1 brain", "3 brains", "9 brains", "1 shotgun", "2 shotguns", "2 brains + 1 shotgun"]
BUS_FACES += ["stop", "yield", "dead-end", "run-over", "run-over"]


def random_faces(rng):
    faces = {face: rng.randint(0, 4) for face in ("brain", "feet", "shotgun")}
    faces |= {face: 1 for face in ("double-brain", "double-shotgun") if rng.random() < 0.2}
    if rng.random() < 0.6:  # a very risky die, or a very safe one
        faces |= {rng.choice(["shotgun", "shotgun", "shotgun", "brain", "feet"]): rng.randint(5, 10)}
    return faces


def random_document(rng):
    kinds = ["green", "yellow", "red"][: rng.randint(1, 3)]
    dice = {
        name: {"count": rng.randint(1, 7 - len(kinds)), "faces": random_faces(rng), "drink": rng.random() < 0.4}
        for name in kinds
    }
    for name in ["hunk", "hottie"][: rng.choice([0, 0, 1, 2])]:
        dice[name] = {"count": 1, "faces": random_faces(rng), "hero": True, "present": rng.random() < 0.2}
    if rng.random() < 0.3:
        items = dict.fromkeys(rng.choice([["helmet"], ["drink"], ["helmet", "drink"]]), 1)
        faces = {face: rng.randint(0, 2) for face in ("brain", "double-brain", "feet", "shotgun")} | items
        dice["santa"] = {"count": 1, "faces": faces, "hero": rng.random() < 0.5, "present": True}
    document = {"format": 1, "name": "house", "title": "House", "dice": dice}
    document |= {"shotguns": rng.randint(1, 6), "target": rng.randint(1, 3)}
    document |= {option: rng.choice(values) for option, values in OPTIONS.items()}
    return document | ({"bus": rng.sample(BUS_FACES, rng.randint(1, 5))} if rng.random() < 0.4 else {})


@cache
def random_rules(seed, most_states):
    """The first legal rule set from this seed that is not too large."""
    rng = random.Random(seed)
    for _ in count():
        try:
            rules = from_document(random_document(rng))
            if turn_of(rules).size <= most_states:
                return rules
        except InputError:
            pass
    return None


def cap_is_idle(worths, cap, payoff):
    """Whether, wherever the textbook made the player stop, one more roll would have lost anyway."""
    capped = {here for here, _ in worths if here.brains >= cap}
    rolls = filter(None, (moves.prepare(here, action) for here in capped for action in (Action.ROLL, Action.BUS)))
    return all(
        sum(chance * payoff(played.score) for played, chance in outcomes(ready)) < payoff(ready.brains) - 0.05
        or payoff(ready.brains) == payoff(ready.brains + 99)
        for ready in rolls
    )


def slow_scores(strategy):
    """The chance of each score, from one linear system over every position that a strategy meets."""
    first = start(strategy.rules)
    number, positions, chances, ends = {first: 0}, [first], defaultdict(float), []
    for row, here in enumerate(positions):
        for action, share in strategy.chances(here).items():
            if action is Action.STOP:
                ends.append((row, here.brains, share))
                continue
            for played, chance in outcomes(moves.prepare(here, action)):
                if played.ended:
                    ends.append((row, played.score, share * float(chance)))
                    continue
                onward = played.position
                if played.choices:
                    onward = moves.run_over(onward)[strategy.give_up(onward)]
                if onward not in number:
                    number[onward] = len(positions)
                    positions.append(onward)
                chances[number[onward], row] += share * float(chance)
    size = len(positions)
    cells = np.array(list(chances), int).reshape(-1, 2).T
    onward = sparse.csc_matrix((list(chances.values()), tuple(cells)), (size, size))
    visits = spsolve(sparse.identity(size, format="csc") - onward, np.eye(1, size)[0])
    rows, scores, shares = map(np.array, zip(*ends, strict=True))
    return np.bincount(scores, visits[rows] * shares)
