"""Making a rule set's menu, by solving turns for the payoffs that games give rise to.

It starts with the turns that go for a given score. Then, a batch at a time, it plays games from the menu so far, and
solves the turn for those of their payoffs that are least like any yet solved.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice, product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from zdice.game.chase import Chase
from zdice.game.menu import WIDTH, Menu, entry, nearest
from zdice.game.menu_game import once_banked
from zdice.numeric.arrays import Array
from zdice.progress import task
from zdice.rules.ruleset import OPTIONS, RuleSet
from zdice.rules.standing import Standing, after_turn
from zdice.storage.cache import Cached, Contents
from zdice.storage.source import GAME_CODE
from zdice.turn import Goal, turn_of

NEEDS = (*range(1, 15), 16, 18, 21, 25)
FROM_GAMES, BATCH = 385, 35  # turns
GUIDED = 140  # turns; after so many, a menu is a better guide to its own games than another set's is
DUEL_TARGET, TRIO_TARGET = 26, 8  # a game to a high target holds the games to every lower one
TRIO_WEIGHT = 0.03  # three players' payoffs count for less, or they would crowd out the rest
SMALL = 30_000  # states: with no more, a menu takes a few seconds
OFTEN = 0.6  # the power of a score's chance by which it counts in likeness: the best of those tried on `base`


@lru_cache(maxsize=8)
def menu_for(rules: RuleSet) -> Menu:
    """These rules' own menu, if that is shipped or quickly made; otherwise that of the nearest built-in set."""
    menu = nearest(rules)
    if menu.fingerprint == rules.fingerprint or turn_of(rules).size > SMALL:
        return menu

    def compute() -> Contents:
        yield "turns", make_menu(rules).turns

    turns = Cached(f"menu-{rules.fingerprint}", GAME_CODE, compute)["turns"]
    return Menu(rules.name, rules.fingerprint, turns)


def make_menu(rules: RuleSet, count: int = FROM_GAMES, guide: Menu | None = None) -> Menu:
    """Solve `count` payoffs from games. A `guide`, a similar set's menu, gives the first, so that few can serve."""
    needs = () if guide else NEEDS
    rules = replace(rules, tiebreak="until-decided")  # a menu depends on the turn alone
    solved: list[Array] = []
    turns: list[Array] = []
    with task(f"Making a menu of turns for {rules.name}", 2 * len(needs) + count) as advance:

        def add(payoff: Array) -> None:
            solved.append(payoff)
            turns.append(entry(Goal(rules, "win", payoff).scores()))
            advance(1)

        for need, if_just_reached in product(needs, (1.0, 0.5)):
            add(np.concatenate([np.zeros(need), [if_just_reached], np.ones(WIDTH - need - 1)]))
        for done in range(0, count, BATCH):
            menu = guide.turns if guide and done < GUIDED else np.array(turns)
            batch = _least_like(np.vstack(list(_payoffs(rules, menu))), np.reshape(solved, (-1, WIDTH)), menu)
            for payoff in islice(batch, count - done):
                add(payoff)
    return Menu(rules.name, rules.fingerprint, np.unique(turns, axis=0))


def _payoffs(rules: RuleSet, turns: Array) -> Iterator[Array]:
    """Rows of payoffs: every turn of two and of three players under each ending, and those of their last rounds."""
    chase = Chase(turns, rules.tiebreak)
    for players, target, weight in ((2, DUEL_TARGET, 1.0), (3, TRIO_TARGET, TRIO_WEIGHT)):
        for ending in OPTIONS["ending"]:
            game = replace(rules, target=target, ending=ending)
            for seat, banked in enumerate(once_banked(game, turns, chase, players)):
                yield weight * sliding_window_view(banked[..., seat], WIDTH, axis=seat).reshape(-1, WIDTH)
    closing = [Standing((0,) * players, 0, tuple(range(players)), tiebreak=True) for players in (2, 3, 5)]
    for behind in range(1, 21):
        closing += [Standing((0, behind), 0, (0,)), Standing((behind, 0), 1, (1,))]
        closing += [Standing((behind, behind, 0), 2, (2,))]
        closing += [Standing((behind, 0, other), 1, (1, 2)) for other in range(0, behind, 2)]
    for standing in closing:
        yield np.array([chase.chances(after_turn(rules, standing, banked))[standing.seat] for banked in range(WIDTH)])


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
