"""Who wins a game between strategies."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import permutations

from zdice.checked import checked
from zdice.errors import InputError
from zdice.game import dependent, independent
from zdice.game.independent import Endings
from zdice.game.spelling import Spelling, given_name, read_strategies
from zdice.game.work import seconds_for
from zdice.phrases import aligned, percent
from zdice.progress import expect
from zdice.reading.rule_files import as_options, load_rules
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import check_players
from zdice.shown import Shown
from zdice.simulator.games import play_games
from zdice.strategies.base import Strategy
from zdice.strategies.spread import spread
from zdice.turn import turn_of

BRAINS_A_ROUND = 3  # what the winner of a crowded game scores, roughly
SMALL = 20_000  # states: few enough to follow every standing of three players


@dataclass(frozen=True)
class Match(Shown):
    """Chances are in the order that the strategies were given."""

    rules: RuleSet
    seats: list[Strategy] = field(repr=False)
    strategies: list[str]
    shuffled: bool
    start: list[int]
    endings: dict[tuple[int, ...], float]  # the chance of each set of winners
    games: int | None = None  # how many were simulated; None if the chances are computed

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

    def lines(self) -> list[str]:
        ranges = [f"{low:.1%} to {high:.1%}" for low, high in self.intervals or ()] or [""] * len(self.wins)
        rows = [
            ["any" if self.shuffled else str(seat), name, percent(chance, 1 if self.games else 4), interval]
            for seat, (name, chance, interval) in enumerate(zip(self.strategies, self.wins, ranges, strict=True), 1)
        ]
        lines = aligned([["seat", "strategy", "wins", "95% interval" if self.games else ""], *rows], left=(1,))
        if self.rules.tiebreak != "until-decided":
            lines.append(f"A shared win: {percent(self.shared, 4)}, counted above by shares.")
        if any(self.start):
            lines.append(f"Head starts: {', '.join(map(str, self.start))}.")
        how = f"Simulated, over {self.games:,} games" if self.games else "Computed in floating point"
        lines.append(f"{how} ({self.rules.label}).")
        if not (self.shuffled or any(seat.uses_scores for seat in self.seats)):
            command = f"zdice compare --players {len(self.seats)} {as_options(self.rules)}"
            lines.append(f"These players ignore the score. For each seat's chance when all play to win: {command}")
        return lines


@checked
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
    [0.6611, 0.3389]
    """
    rules = load_rules(rules)
    check_players(len(strategies))
    start = [0] * len(strategies) if scores is None else list(scores)
    if len(start) != len(strategies) or not all(score in range(rules.target) for score in start):
        raise InputError(f"give a head start for each strategy, from 0 to {rules.target - 1}")
    seats = read_strategies(rules, list(strategies))
    names = [given_name(typed) or seat.name for typed, seat in zip(strategies, seats, strict=True)]
    result = partial(Match, rules, seats, names, shuffle_seats, start)
    if not any(strategy.uses_scores for strategy in seats):
        turns = {strategy: spread(strategy).scores for strategy in set(seats)}
        endings = independent.endings(rules, [turns[strategy] for strategy in seats], shuffle_seats, start)
        return result(dict(endings))
    if len(seats) == 2 or (len(seats) == 3 and turn_of(rules).size <= SMALL):
        _expect(rules, seats, rules.target ** len(seats) * (len(seats) if shuffle_seats else 1))
        return result(dict(_followed(rules, seats, shuffle_seats, start)))
    _expect(rules, seats, round(games * rules.target / BRAINS_A_ROUND))
    counts = Counter(game.winners for game in play_games(rules, seats, games, seed, shuffle=shuffle_seats, start=start))
    return result({winners: count / games for winners, count in counts.items()}, games)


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
