"""A game between strategies that look at the scores, followed standing by standing."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from zdice.errors import InputError
from zdice.game.independent import Endings
from zdice.progress import task
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, after_turn
from zdice.strategies.base import Strategy
from zdice.strategies.spread import spread

NEGLIGIBLE = 1e-15  # a standing less likely than this is given to its leaders
MOST_TURNS = 5_000_000

Turns = dict[tuple[Strategy, Hashable], list[float]]
ScoresAt = Callable[[Standing], list[float]]  # the chance of each score of the player on turn


def endings(rules: RuleSet, seats: Sequence[Strategy], turns: Turns, start: Sequence[int] = ()) -> Endings:
    """`turns` remembers each strategy's chances of each score, and may be shared between calls."""
    opening = Standing(tuple(start) or (0,) * len(seats))
    return played_out(rules, opening, lambda standing: scores_of(seats[standing.seat], standing, turns))


def scores_of(strategy: Strategy, standing: Standing, turns: Turns) -> list[float]:
    if (key := (strategy, strategy.situation(standing))) not in turns:
        turns[key] = spread(strategy, standing).scores.tolist()
    return turns[key]


def share_of_duels(rules: RuleSet, own: ScoresAt, rival: ScoresAt) -> float:
    """Of games of two, with the seats shuffled. A shared win counts as half."""

    def share(seat: int) -> float:
        found = played_out(rules, Standing((0, 0)), lambda at: own(at) if at.seat == seat else rival(at))
        return sum(chance / len(winners) for winners, chance in found.items() if seat in winners)

    return (share(0) + share(1)) / 2


def played_out(rules: RuleSet, opening: Standing, scores_at: ScoresAt) -> Endings:
    result: Endings = defaultdict(float)
    waiting: dict[Standing, float] = {}
    queue: list[tuple[int, int, Standing]] = []

    def add(standing: Standing, chance: float) -> None:
        if standing.winners:
            result[standing.winners] += chance
            return
        if standing not in waiting:
            heapq.heappush(queue, (sum(standing.scores), -len(standing.closing), standing))
        waiting[standing] = waiting.get(standing, 0.0) + chance

    add(opening, 1.0)
    with task("Playing out every game", rules.target ** len(opening.scores) * len(opening.scores)) as advance:
        for _ in range(MOST_TURNS):
            if not queue:
                return result
            standing = heapq.heappop(queue)[2]
            chance = waiting.pop(standing)
            if chance < NEGLIGIBLE:
                result[standing.scores.index(max(standing.scores)),] += chance
                continue
            # While nobody scores the turn passes round, perhaps back to here: follow that once, and sum the repeats.
            circle, unscored = [standing], 1.0
            while not circle[-1].winners and circle[-1] not in circle[:-1]:
                unscored *= scores_at(circle[-1])[0]
                circle.append(after_turn(rules, circle[-1], 0))
            if circle[-1] != standing:
                circle = circle[:2]
                add(circle[1], chance * scores_at(standing)[0])
            elif unscored > 1 - 1e-13:
                raise InputError(
                    f"at scores {standing.scores} none of these strategies ever scores, so the game never ends"
                )
            else:
                chance /= 1 - unscored
            for here in circle[:-1]:
                nothing, *scores = scores_at(here)
                for brains, share in enumerate(scores, 1):
                    if share:
                        add(after_turn(rules, here, brains), chance * share)
                chance *= nothing
            advance(not standing.closing)
    raise InputError(f"this match has more than the limit of {MOST_TURNS:,} standings")
