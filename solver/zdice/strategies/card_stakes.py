"""What is at stake in each kind of position that a pocket card can tell apart.

Arrays here are indexed by lives, bus, balance of the feet, balance of the cup, action and brains.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from zdice.numeric.arrays import Array
from zdice.progress import task
from zdice.rules.position import Bus
from zdice.rules.ruleset import HAND, RuleSet
from zdice.strategies.base import Best
from zdice.strategies.chart_csv import Chart
from zdice.strategies.facts import facts
from zdice.strategies.ordinary import BY_BUS, ON_FOOT
from zdice.strategies.rule_of_thumb import Rule
from zdice.strategies.stakes import Stakes, stakes_of
from zdice.strategies.tabulate import view_of
from zdice.strategies.visits import visits_of
from zdice.turn import BUS, ROLL, STOP, Stage, solve, turn_of

ORDINARY_SHARE = 0.15  # of the play counted: enough to fill the cells that optimal play never meets
USUAL = 0.99  # the commonest positions, which make up this share of an ordinary player's, are the usual ones
USUAL_BRAINS = 12  # and they hold no more brains than this: more would end a game
BRAINS = 24  # positions with more are not counted
CUP = 6  # balances further from 0 are lumped together
RARE = 1e-11  # visits a turn

NO_BUS, AVAILABLE, RIDING = range(3)  # whether the bus can be taken
BUS_PLACES: dict[Bus | None, int] = {Bus.AVAILABLE: AVAILABLE, Bus.RIDING: RIDING}


class CardStakes(NamedTuple):
    gains: Array  # what each action adds to the mean, over stopping
    worst: Array  # the most that it gives away in any usual position

    def worst_loss(self, chart: Chart) -> float:
        """The most that a card gives away in any usual position."""
        bus, feet, cup, brains = np.ogrid[: RIDING + 1, -HAND : HAND + 1, -CUP : CUP + 1, :BRAINS]
        seen: dict[str, Any] = {"available": bus == AVAILABLE, "riding": bus == RIDING, "feet": 0}
        seen |= {"feet_balance": feet, "cup_balance": cup, "brains": brains}
        losses = []
        for lives, worst in enumerate(self.worst):
            ((stop, by_bus),) = chart.wishes((seen | {"lives": lives}).__getitem__)
            going_on = np.where(by_bus, worst[..., BUS, :], worst[..., ROLL, :])
            losses.append(np.where(stop, worst[..., STOP, :], going_on).max())
        return float(max(losses))


def card_stakes(rules: RuleSet) -> CardStakes:
    """Over optimal play, mixed with ordinary play so that a card is sound for someone who has strayed."""
    solution, ordinary = solve(rules), [Rule(rules, text) for text in ((ON_FOOT, BY_BUS) if rules.bus else (ON_FOOT,))]
    optimal = Best(rules, "optimal", lambda standing: solution)
    shape = (rules.shotguns + 2, RIDING + 1, 2 * HAND + 1, 2 * CUP + 1, BUS + 1, BRAINS)
    gains, worst = np.zeros(shape), np.zeros(shape)
    with task("Weighing the positions", (1 + len(ordinary)) * solution.turn.size) as advance:
        for strategy in (optimal, *ordinary):
            share = 1 - ORDINARY_SHARE if strategy is optimal else ORDINARY_SHARE / len(ordinary)
            visits = visits_of(strategy, BRAINS)
            least = np.inf if strategy is optimal else _least_usual(visits)
            for found, cells in _in_cells(rules, visits):
                usual = (found.visits >= least) & (found.brains <= USUAL_BRAINS)
                best = found.premiums.max(axis=0)
                for action, premiums in enumerate(found.premiums):
                    places = np.ravel_multi_index((*cells, action, found.brains), shape)
                    np.add.at(gains.ravel(), places, share * premiums * found.visits)
                    np.maximum.at(worst.ravel(), places[usual], (best - premiums)[usual])
                advance(solution.turn.sizes[found.stage])
    return CardStakes(gains, worst)


def _least_usual(visits: dict[Stage, Array]) -> float:
    """How often the rarest of the usual positions is met."""
    commonest_first = np.sort(np.concatenate([met[met > RARE] for met in visits.values()]))[::-1]
    if not len(commonest_first):
        return np.inf
    met = commonest_first.cumsum(dtype=float)
    return float(commonest_first[np.searchsorted(met, USUAL * met[-1])])


def _in_cells(rules: RuleSet, visits: dict[Stage, Array]) -> Iterator[tuple[Stakes, tuple[Any, ...]]]:
    """The positions of each stage, and their first four indices."""
    turn, known = turn_of(rules), facts(rules)
    for found in stakes_of(rules, visits, RARE):
        view = view_of(turn, found.stage)
        held, feet, cup = (known[fact](view)[found.states, 0] for fact in ("feet", "feet_balance", "cup_balance"))
        bus = np.where(held < HAND, BUS_PLACES.get(found.stage.bus, NO_BUS), NO_BUS)
        yield found, (known["lives"](view), bus, feet + HAND, np.clip(cup, -CUP, CUP) + CUP)
