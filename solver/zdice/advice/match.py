"""Who wins a game between strategies."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from zdice.errors import InputError
from zdice.game import dependent, independent
from zdice.game.independent import Endings
from zdice.game.spelling import Spelling, given_name, read_strategies
from zdice.game.work import seconds_for
from zdice.progress import expect
from zdice.reading.rule_files import load_rules
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import check_players
from zdice.simulator.games import play_games
from zdice.strategies.base import Strategy
from zdice.strategies.spread import spread
from zdice.turn import turn_of

BRAINS_A_ROUND = 3  # what the winner of a crowded game scores, roughly
SMALL = 20_000  # states: few enough to follow every standing of three players


@dataclass(frozen=True)
class Match:
    """Chances are in the order that the strategies were given."""

    strategies: list[str]
    endings: dict[tuple[int, ...], float]  # the chance of each set of winners
    games: int | None = None  # how many were simulated; None if the chances are computed
    heeds_scores: bool = True  # whether any of the strategies does

    @property
    def wins(self) -> list[float]:
        """A shared win counts as its share."""
        return [sum(p / len(won) for won, p in self.endings.items() if n in won) for n in range(len(self.strategies))]

    @property
    def shared(self) -> float:
        return sum(chance for winners, chance in self.endings.items() if len(winners) > 1)

    @property
    def intervals(self) -> list[tuple[float, float]] | None:
        """Where the chances are simulated, a 95% Wilson interval for each."""
        if self.games is None:
            return None
        n, z = self.games, 1.96
        halves = [(p + z * z / (2 * n), z * (p * (1 - p) / n + (z / (2 * n)) ** 2) ** 0.5) for p in self.wins]
        return [((middle - half) / (1 + z * z / n), (middle + half) / (1 + z * z / n)) for middle, half in halves]


def match(
    strategies: Sequence[Spelling],
    rules: RuleSet | str = "base",
    *,
    shuffle_seats: bool = False,
    scores: Sequence[int] | None = None,
    games: int = 5000,
    seed: int = 0,
) -> Match:
    """Each strategy's chance to win a whole game, for 2 to 12 of them seated in the order given.

    A strategy is `"optimal"`, `"card"`, `"win"`, a rule of thumb, the path of a chart, or a function of a position.
    The chances are computed, unless a strategy looks at the scores and the game is too large to follow. Then `games`
    games are simulated from `seed`, and the result has `intervals`. Raises `InputError` for a strategy that cannot be
    read, or a game that would never end. `scores` are head starts, which go with the strategies wherever they sit.

    >>> found = match(["stop when shotguns >= 2", "stop when shotguns >= 1"])
    >>> [round(chance, 4) for chance in found.wins]
    [0.6605, 0.3395]
    """
    rules = load_rules(rules)
    check_players(len(strategies))
    start = [0] * len(strategies) if scores is None else list(scores)
    if len(start) != len(strategies) or not all(score in range(rules.target) for score in start):
        raise InputError(f"give a head start for each strategy, from 0 to {rules.target - 1}")
    seats = read_strategies(rules, list(strategies))
    names = [given_name(typed) or seat.name for typed, seat in zip(strategies, seats, strict=True)]
    if not any(strategy.uses_scores for strategy in seats):
        turns = {strategy: spread(strategy).scores for strategy in set(seats)}
        endings = independent.endings(rules, [turns[strategy] for strategy in seats], shuffle_seats, start)
        return Match(names, dict(endings), heeds_scores=False)
    if len(seats) == 2 or (len(seats) == 3 and turn_of(rules).size <= SMALL):
        _expect(rules, seats, rules.target ** len(seats) * (len(seats) if shuffle_seats else 1))
        return Match(names, dict(_followed(rules, seats, shuffle_seats, start)))
    _expect(rules, seats, round(games * rules.target / BRAINS_A_ROUND))
    counts = Counter(game.winners for game in play_games(rules, seats, games, seed, shuffle=shuffle_seats, start=start))
    return Match(names, {winners: count / games for winners, count in counts.items()}, games)


def _expect(rules: RuleSet, seats: list[Strategy], turns_each: int) -> None:
    """Warn of a long wait. A strategy that looks at the scores is worked out afresh at each standing."""
    looking = sum(strategy.uses_scores for strategy in seats)
    expect("Playing the match", seconds_for(rules, looking * turns_each))


def _followed(rules: RuleSet, seats: list[Strategy], shuffle: bool, start: list[int]) -> Endings:
    orders = list(permutations(range(len(seats)))) if shuffle else [tuple(range(len(seats)))]
    turns: dependent.Turns = {}
    seated: dict[tuple[tuple[Strategy, int], ...], Endings] = {}
    result: Endings = defaultdict(float)
    for order in orders:
        if (table := tuple((seats[n], start[n]) for n in order)) not in seated:
            seated[table] = dependent.endings(rules, [seats[n] for n in order], turns, [start[n] for n in order])
        for winners, chance in seated[table].items():
            result[tuple(sorted(order[seat] for seat in winners))] += chance / len(orders)
    return result
