"""Finding the win card. Those of the built-in rule sets are shipped in models/win-cards; others are searched for.

Games are played from the menu, to learn how often each standing comes up and what each score is worth there. A card
then loses what its turns give away at those standings, which a `RoughTurn` tells in milliseconds. From a first guess,
one number on the card is changed at a time, until no change helps.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import count, product
from math import inf
from typing import NamedTuple

import numpy as np

from zdice.game.menu_making import menu_for
from zdice.game.winning import outlook_for
from zdice.numeric.arrays import Array
from zdice.progress import task
from zdice.reading.rule_files import models_folder
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, after_turn
from zdice.storage.cache import Cached
from zdice.storage.source import GAME_CODE
from zdice.strategies.card import Card, Line
from zdice.strategies.card_search import cards
from zdice.strategies.chart_csv import ANY
from zdice.strategies.rough_turn import SCORES, SEED, TURNS, RoughTurn
from zdice.strategies.win_card import COLUMNS, Scores, WinCard, scores_at

GAMES = 10_000
MOST_STANDINGS = 2500  # no game is begun once so many have been met, as happens with a high target
SEARCHED = ("stop_at", "run_from", "rows", "per_foot", "margins", "tie_up_to")
CHANGES = (1, -1, 2, -2)
WORTH_A_CHANGE = 1e-5  # in the chance to win


class Stakes(NamedTuple):
    """What a player has at stake in a game, a row for each of the scores that the card can tell apart."""

    scores: Scores  # as columns
    gains: Array  # by brains banked: the change in the chance to win, times how often a game brings those scores
    solved: bool  # if not, the gains are over the best turn on the menu, which falls short of best play

    def gain(self, rules: RuleSet, turn: RoughTurn, card: WinCard) -> float:
        """What the card adds to a fair share of the wins, against best play."""
        stops = card.stops(rules, self.scores, turn.lives, turn.balance, turn.brains)
        return float((turn.scores(stops) * self.gains).sum())


def stakes_in(rules: RuleSet, players: int, games: int, seed: int = SEED) -> Stakes:
    """From seeded games in which everyone plays the best turn on the menu."""
    menu, opening = menu_for(rules).turns, Standing((0,) * players)
    outlook, random = outlook_for(rules, opening), np.random.default_rng(seed)
    chances = cache(outlook.chances)

    @cache
    def turn_at(standing: Standing) -> tuple[Scores, Array, Array]:
        """The scores, what each number of brains gains on best play, and the chance of banking no more."""
        after = [after_turn(rules, standing, brains) for brains in range(menu.shape[1])]
        payoff = np.array([chances(one)[standing.seat] for one in after])
        turn = menu[(menu @ payoff).argmax()]
        best = chances(standing)[standing.seat] if outlook.solved else turn @ payoff
        return scores_at(rules, standing), payoff[:SCORES] - best, turn.cumsum()[:-1]

    gains, played = defaultdict[Scores, Array](lambda: np.zeros(SCORES)), 0
    with task("Playing games", games) as advance:
        while played < games and turn_at.cache_info().currsize < MOST_STANDINGS:
            standing = opening
            while not standing.winners:
                scores, gain, at_most = turn_at(standing)
                gains[scores] += gain
                standing = after_turn(rules, standing, int(at_most.searchsorted(random.random())))
            played += 1
            advance(1)
    columns = Scores(*np.array(list(gains)).T[..., None])
    return Stakes(columns, np.array(list(gains.values())) / played / players, outlook.solved)


def rough_turn(rules: RuleSet, turns: int = TURNS) -> RoughTurn:
    """The turn of a player who uses the bus as the pocket cards do."""
    card = cards(rules)["medium"]
    lines = [Line(lives, [[inf]], [inf]) for lives in range(rules.shotguns + 1, 0, -1)]
    return RoughTurn(Card("small", [ANY], [ANY], lines, card.catch_up_to, card.stay_up_to).chart(rules), turns)


def _first_guess(rules: RuleSet) -> WinCard:
    """Roughly what best play does on `base`. The run for the target begins as far short of it as it does there."""
    bus, both = cards(rules)["medium"], 2 * rules.target
    return WinCard(
        rows=[-1, 2, 6],
        stop_at=[[[1, 1, 1, 2], [4, 5, 6, 9]], [[1, 1, 1, 2], [3, 4, 5, 7]]],
        per_foot=[1, 1],
        run_from=[[max(both - short, 0) for short in by_lives] for by_lives in ((7, 13), (4, 9))],
        margins=[1, 4, 9],
        tie_up_to=1,
        catch_up_to=bus.catch_up_to,
        stay_up_to=bus.stay_up_to,
    )


def _runs_one_way(card: WinCard) -> bool:
    """Never less bold when further behind, with more lives, or with someone yet to play."""
    stop_at, run_from = np.array(card.stop_at), np.array(card.run_from)
    rising = [np.diff(stop_at), np.diff(stop_at, axis=1), stop_at[0] - stop_at[1], stop_at - 1]
    rising += [-np.diff(run_from), run_from[1] - run_from[0], run_from]
    rising += [np.diff(card.rows) - 1, np.diff([0, *card.per_foot]), np.diff([1, *card.margins])]
    return all((steps >= 0).all() for steps in rising) and 0 <= card.tie_up_to <= COLUMNS


def _changes(card: WinCard) -> Iterator[tuple[str, Array]]:
    for field in SEARCHED:
        shape = np.shape(getattr(card, field))
        for place, change in product(np.ndindex(shape), CHANGES):
            by = np.zeros(shape, int)
            by[place] = change
            yield field, by


def search(rules: RuleSet) -> WinCard:
    card = _first_guess(rules)
    turn, stakes, changes = rough_turn(rules), stakes_in(rules, 2, GAMES), list(_changes(card))
    best = stakes.gain(rules, turn, card)
    for nth in count(1):
        before = card
        with task(f"Improving the win card, pass {nth}", len(changes)) as advance:
            for field, by in changes:
                changed = card._replace(**{field: (getattr(card, field) + by).tolist()})
                if _runs_one_way(changed) and (gain := stakes.gain(rules, turn, changed)) > best + WORTH_A_CHANGE:
                    card, best = changed, gain
                advance(1)
        if card == before:
            break
    return card._replace(wins=round(0.5 + best, 4) if stakes.solved else None)


@lru_cache(maxsize=8)
def win_card(rules: RuleSet) -> WinCard:
    """Shipped, or searched for and kept in the cache."""
    shipped = (json.loads(path.read_text("utf-8")) for path in (models_folder() / "win-cards").glob("*.json"))
    found = next((one for one in shipped if one["fingerprint"] == rules.game_fingerprint), None)
    found = found or Cached(
        f"win-card-{rules.game_fingerprint}", GAME_CODE, lambda: [("card", search(rules)._asdict())]
    )
    return WinCard(**found["card"])
