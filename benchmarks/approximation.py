"""How near the estimates come: python benchmarks/approximation.py [two] [horde] [three] [many] [response]

All figures are in points of chance to win. An error is that of the seat that is furthest off.
"""

import sys
from itertools import product

import numpy as np
from common import report
from numpy.lib.stride_tricks import sliding_window_view

from zdice import load_rules
from zdice.game.chase import Chase
from zdice.game.final_round import best_scores
from zdice.game.menu import WIDTH
from zdice.game.menu_game import once_banked
from zdice.game.menu_making import menu_for
from zdice.game.solver import Game
from zdice.game.winning import estimated
from zdice.numeric.arrays import Array
from zdice.reading.rule_files import BUILT_IN
from zdice.rules.ruleset import OPTIONS, RuleSet
from zdice.rules.standing import Standing, after_turn

BASE = load_rules("base")
STARTS, GAMES = 8, 16  # standings from which to simulate, and games from each
SWEEPS = 40  # of value iteration over four players' game: more rounds than any game lasts


def compare(what: str, rules: RuleSet, players: int) -> None:
    """The estimate against the solved game, at every standing of it."""
    game, estimate = Game(rules, players), estimated(rules)
    game.solve()
    errors = [100 * np.abs(estimate.chances(one) - solved).max() for one, solved in game.table.chances.items()]
    report(what, f"mean {np.mean(errors):.3f}", f"worst {max(errors):.3f}")


def outlook(rules: RuleSet, standing: Standing) -> Array:
    """Everyone's estimated chances (columns) after each score (rows)."""
    chances = estimated(rules).chances
    return np.array([chances(after_turn(rules, standing, banked)) for banked in range(WIDTH)])


def two() -> None:
    for name in BUILT_IN:
        if Game(load_rules(name), 2).is_solved:
            compare(f"{name}, to 13", load_rules(name), 2)
    for target, ending in product((10, 20, 30), OPTIONS["ending"]):
        compare(f"base, to {target}, {ending}", load_rules("base", target=target, ending=ending), 2)
    for name, ending in product(("heroes", "santa", "base-bus"), ("last-turn", "instant")):
        compare(f"{name}, to 10, {ending}", load_rules(name, target=10, ending=ending), 2)


def horde() -> None:
    """Its games are slow to solve, so these are short."""
    for ending in ("instant", "last-turn"):
        compare(f"horde, to 6, {ending}", load_rules("horde", target=6, ending=ending), 2)


def three() -> None:
    compare("base, three players", BASE, 3)
    game, losses = Game(BASE, 3), []
    for standing in [one for one in game.table.chances if not one.closing][::7]:
        advised = best_scores(BASE, outlook(BASE, standing)[:, standing.seat])
        worth = advised @ game.outlook(standing, range(WIDTH))[:, standing.seat]
        losses.append(100 * (game.chances(standing)[standing.seat] - worth))
    report(f"lost in a whole turn, {len(losses)} standings", f"mean {np.mean(losses):.4f}", f"worst {max(losses):.4f}")


def simulate(standing: Standing, random: np.random.Generator) -> tuple[Array, list[Standing]]:
    """Play a game out on the advice. Return a sample of the estimate's error at the start, and the standings met.

    Over a game, the estimate moves from the printed chances to the result. Each turn's move is its expected move plus
    luck, and luck has a mean of zero. So the expected moves add up to the same mean error, with far less noise.
    """
    error, met = np.zeros(len(standing.scores)), []
    while not standing.winners:
        met.append(standing)
        after = outlook(BASE, standing)
        scores = best_scores(BASE, after[:, standing.seat])
        error += estimated(BASE).chances(standing) - scores @ after
        standing = after_turn(BASE, standing, int(random.choice(WIDTH, p=scores / scores.sum())))
    return 100 * error, met


def many() -> None:
    random = np.random.default_rng(1)
    for players in (4, 6, 8, 12):
        opening = Standing((0,) * players)
        # The other starts come from separate games, and from ever later in them.
        games = [[one for one in simulate(opening, random)[1] if not one.closing] for _ in range(STARTS)]
        errors, noise = [], []
        for number, met in enumerate(games):
            samples = np.array([simulate(met[len(met) * number // STARTS], random)[0] for _ in range(GAMES)])
            seat = np.abs(samples.mean(axis=0)).argmax()
            errors.append(abs(samples[:, seat].mean()))
            noise.append(samples[:, seat].std(ddof=1) / GAMES**0.5)
        figures = f"opening {errors[0]:.2f}", f"mean {np.mean(errors):.2f}", f"worst {max(errors):.2f}"
        report(f"{players} players, simulated", *figures, f"largest standard error {max(noise):.2f}")


def response() -> None:
    """Four players pick from the menu as the estimate advises. What can one gain who knows that, and picks freely?"""
    turns, seats, short = menu_for(BASE).turns, range(4), (slice(BASE.target),) * 4
    solved = once_banked(BASE, turns, Chase(turns, BASE.tiebreak), 4)
    guessed, errors = [banked.copy() for banked in solved], []
    for seat, scores in product(seats, product(range(BASE.target), repeat=4)):
        guessed[seat - 1][scores] = estimated(BASE).chances(Standing(scores, seat))
        errors.append(100 * np.abs(guessed[seat - 1][scores] - solved[seat - 1][scores]).max())
    report("four players, against their whole menu game", f"mean {np.mean(errors):.2f}", f"worst {max(errors):.2f}")

    def payoffs(chances: Array, seat: int) -> Array:
        return np.ascontiguousarray(sliding_window_view(chances, WIDTH, axis=seat)[short]).reshape(-1, WIDTH)

    advised = [turns[(payoffs(guessed[seat][..., seat], seat) @ turns.T).argmax(axis=1)] for seat in seats]

    def chance(player: int, free: bool) -> float:
        own = [banked[..., player].copy() for banked in guessed]
        for _, seat in product(range(SWEEPS), reversed(seats)):
            payoff = payoffs(own[seat], seat)
            worth = (payoff @ turns.T).max(axis=1) if free and seat == player else (payoff * advised[seat]).sum(axis=1)
            own[seat - 1][short] = worth.reshape((BASE.target,) * 4)
        return float(own[-1][0, 0, 0, 0])

    for player in seats:
        following, best = chance(player, False), chance(player, True)
        report(f"seat {player + 1} of four", f"on advice {following:.4%}", f"gain {100 * (best - following):.4f}")


PARTS = {"two": two, "horde": horde, "three": three, "many": many, "response": response}
for part in sys.argv[1:] or PARTS:
    PARTS[part]()
