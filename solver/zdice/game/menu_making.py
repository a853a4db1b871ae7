"""Making a rule set's menu, by solving turns for the payoffs that games give rise to.

It starts with the turns that go for a given score. Then, a batch at a time, it plays games from the menu so far, and
solves the turn for those of their payoffs that are least like any yet solved. What those gain over the menu so far
tells how far it is from done.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import product
from math import inf

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from zdice.game.chase import Chase
from zdice.game.menu import WIDTH, Menu, entry, nearest
from zdice.game.menu_game import once_banked
from zdice.game.work import seconds_for
from zdice.numeric.arrays import Array
from zdice.progress import expect, task
from zdice.rules.ruleset import OPTIONS, READINGS, RuleSet
from zdice.rules.standing import Standing, after_turn
from zdice.storage.cache import Cached, Contents
from zdice.storage.source import GAME_CODE
from zdice.turn import Goal, out_of_reach, turn_of

NEEDS = (*range(1, 15), 16, 18, 21, 25)  # for a menu of the usual width
FROM_GAMES, BATCH = 385, 35  # turns
GUIDED = 140  # turns; after so many, a menu is a better guide to its own games than another set's is
DUEL_TARGET, TRIO_TARGET = 26, 8  # a game to a high target holds the games to every lower one
TRIO_WEIGHT = 0.03  # three players' payoffs count for less, or they would crowd out the rest
OFTEN = 0.6  # the power of a score's chance by which it counts in likeness: the best of those tried on `base`
PAST_THE_END = 1e-3  # the most chance that any play may have of a menu's last score
NEAR_ENOUGH = 0.005  # a menu is done once no turn of a batch beats it by this share of the turn's highest payoff
SMALL = 30_000  # states: with no more, a menu takes seconds, and so is made as long as the shipped ones
USUALLY = 200  # turns that a larger set's menu takes


@lru_cache(maxsize=8)
def menu_for(rules: RuleSet) -> Menu:
    """The shipped menu, which serves both readings of the refill; for any other turn, one made once and cached."""
    menu = nearest(rules)
    if rules.refill in READINGS and replace(rules, refill=READINGS[0]).fingerprint == menu.fingerprint:
        return menu

    def compute() -> Contents:
        expect(f"Making a menu of turns for {rules.label}, once", seconds_for(rules, USUALLY))
        yield "turns", make_menu(rules, FROM_GAMES if turn_of(rules).size <= SMALL else BATCH).turns

    turns = Cached(f"menu-{rules.fingerprint}", GAME_CODE, compute)["turns"]
    return Menu(rules.name, rules.fingerprint, turns)


def make_menu(rules: RuleSet, count: int = FROM_GAMES, guide: Menu | None = None) -> Menu:
    """Solve `count` payoffs from games, and then more until the menu is near enough.

    A `guide`, a similar set's menu, gives the first payoffs.
    """
    width = WIDTH if guide else max(WIDTH, out_of_reach(rules, PAST_THE_END) + 1)
    needs = () if guide else sorted({need * width // WIDTH for need in NEEDS})
    rules = replace(rules, tiebreak="until-decided")  # a menu depends on the turn alone
    solved: list[Array] = []
    turns: list[Array] = []
    with task(f"Making a menu of turns for {rules.label}", 2 * len(needs) + max(count, USUALLY)) as advance:

        def add(payoff: Array) -> float:
            """Returns what the new turn is worth."""
            solved.append(payoff)
            turns.append(entry(Goal(rules, "win", payoff).scores(), width))
            advance(1)
            return float(turns[-1] @ payoff)

        for need, if_just_reached in product(needs, (1.0, 0.5)):
            add(np.concatenate([np.zeros(need), [if_just_reached], np.ones(width - need - 1)]))
        done, gain = 0, inf
        while done < count or gain > NEAR_ENOUGH:
            menu = guide.turns if guide and done < GUIDED else np.array(turns)
            batch = _least_like(np.vstack(list(_payoffs(rules, menu))), np.reshape(solved, (-1, width)), menu)
            done, gain = done + BATCH, max(add(payoff) - (menu @ payoff).max() for payoff in batch)
    return Menu(rules.name, rules.fingerprint, np.unique(turns, axis=0))


def _payoffs(rules: RuleSet, turns: Array) -> Iterator[Array]:
    """Rows of payoffs: every turn of two and of three players under each ending, and those of their last rounds."""
    chase, width = Chase(turns, rules.tiebreak), turns.shape[1]
    for players, target, weight in ((2, DUEL_TARGET, 1.0), (3, TRIO_TARGET, TRIO_WEIGHT)):
        for ending in OPTIONS["ending"]:
            game = replace(rules, target=target, ending=ending)
            for seat, banked in enumerate(once_banked(game, turns, chase, players)):
                yield weight * sliding_window_view(banked[..., seat], width, axis=seat).reshape(-1, width)
    closing = [Standing((0,) * players, 0, tuple(range(players)), tiebreak=True) for players in (2, 3, 5)]
    for behind in range(1, 21):
        closing += [Standing((0, behind), 0, (0,)), Standing((behind, 0), 1, (1,))]
        closing += [Standing((behind, behind, 0), 2, (2,))]
        closing += [Standing((behind, 0, other), 1, (1, 2)) for other in range(0, behind, 2)]
    for standing in closing:
        yield np.array([chase.chances(after_turn(rules, standing, banked))[standing.seat] for banked in range(width)])


def _least_like(payoffs: Array, solved: Array, turns: Array) -> Iterator[Array]:
    """A batch of the payoffs with most to gain from a turn of their own.

    Play depends on what each further brain adds, whatever the scale, and more on the brains that are often reached.
    """
    reached = turns.mean(axis=0)[::-1].cumsum()[::-1]

    def shapes_and_stakes(rows: Array) -> tuple[Array, Array]:
        steps = np.diff(rows) * reached[1:] ** OFTEN
        stakes = np.linalg.norm(steps, axis=1) + np.finfo(float).tiny
        return steps / stakes[:, None], stakes

    shapes, stakes = shapes_and_stakes(payoffs)
    likeness = (shapes @ shapes_and_stakes(solved)[0].T).max(axis=1, initial=0.0)
    for _ in range(BATCH):
        chosen = ((1 - likeness) * stakes).argmax()
        likeness = np.maximum(likeness, shapes @ shapes[chosen])
        yield payoffs[chosen] / payoffs[chosen].max(initial=np.finfo(float).tiny)
