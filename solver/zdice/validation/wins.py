"""Checking final scores, or a table of wins, against the chances that the strategies have."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from math import inf, log

from zdice.advice.match import match
from zdice.errors import InputError
from zdice.game import independent
from zdice.game.spelling import read_strategy
from zdice.mdp.graph import Array
from zdice.phrases import plural
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import MOST_PLAYERS, check_players
from zdice.simulator.faults import GAME_FAULTS, TURN_FAULTS
from zdice.strategies.base import Strategy
from zdice.strategies.spread import spread
from zdice.validation.endings import listed, other_games
from zdice.validation.records import FinalScores, Tournament
from zdice.validation.report import Comparison, Report, Suspect, Test, about, binomial_p, needed_z
from zdice.validation.scores import faulty_turns


def _why_not(rules: RuleSet, scores: Sequence[int]) -> str | None:
    """Why no game can end with these scores."""
    if max(scores) < rules.target:
        return "a game that ends short of the target"
    if rules.ending == "instant" and sum(score >= rules.target for score in scores) > 1:
        return "a game that goes on after the target is reached"
    return "a game that ends level" if scores.count(max(scores)) > 1 and rules.tiebreak == "until-decided" else None


def check_finals(
    report: Report, rules: RuleSet, finals: FinalScores, strategies: list[Strategy], shuffle: bool
) -> None:
    names: list[str] = []
    shapes, winners = Counter[tuple[int, ...]](), Counter[tuple[int, ...]]()
    for line, game in finals.games:
        scores = list(game.values())
        check_players(len(scores))
        names = names or list(game)
        if strategies and (len(scores) != len(names) or (shuffle and game.keys() != set(names))):
            raise InputError(f"line {line}: the players differ from those of the first game")
        if why := _why_not(rules, scores):
            report.add_event(why, line, f"{why}: {listed(scores)}")
        top, second = sorted(scores)[:-3:-1]  # all that matters of a game, in few enough forms to count
        shapes[min(top, rules.target + 2), min(second, rules.target + 1 + (second == top))] += 1
        seats = [names.index(name) for name in game] if shuffle and strategies else range(len(scores))
        winners[tuple(sorted(seat for seat, score in zip(seats, scores, strict=True) if score == top))] += 1
    if not winners:
        raise InputError("there are no games in this file")
    wins = [winners[seat,] for seat in range(len(names))]
    table = Tournament(
        names if shuffle else [f"seat {n + 1}" for n in range(len(names))],
        wins,
        winners.total() - sum(wins),
        winners.total(),
    )
    check_wins(
        report, rules, table, strategies, shuffle, lambda other: not any(_why_not(other, shape) for shape in shapes)
    )


def _tests(table: Tournament, endings: independent.Endings) -> tuple[list[Test], list[float], float]:
    """The tests of a win table, the counts expected, and its log-likelihood."""
    chances = [endings.get((seat,), 0.0) for seat in range(len(table.wins))]
    chances.append(sum(chance for winners, chance in endings.items() if len(winners) > 1))
    counts = [*table.wins, table.games - sum(table.wins)]
    names = [*(f"wins: {name}" for name in table.names), "shared wins"]
    tests = [
        Test(
            name,
            binomial_p(count, table.games, min(chance, 1.0)),
            f"{count:,} in {table.games:,} games, expected {chance * table.games:,.1f}",
        )
        for name, count, chance in zip(names, counts, chances, strict=True)
        if name != "shared wins" or (chance and table.ties is not None)
    ]
    likelihood = sum(
        count * log(chance) if chance else -inf for count, chance in zip(counts, chances, strict=True) if count
    )
    return (
        tests[: 1 if len(tests) == 2 and not chances[-1] else None],
        [chance * table.games for chance in chances],
        likelihood,
    )


def check_wins(
    report: Report,
    rules: RuleSet,
    table: Tournament,
    strategies: list[Strategy],
    shuffle: bool,
    allows: Callable[[RuleSet], bool] | None = None,
) -> None:
    """`allows`, if there are final scores, says whether they could come from a rule set."""
    check_players(len(table.wins))
    if not table.games:
        raise InputError("there are no games to check")
    if strategies and len(strategies) != len(table.wins):
        raise InputError(
            f"there are {len(table.wins)} players, so give {len(table.wins)} strategies, in order, or none"
        )
    report.sample, shared = f"{plural(table.games, 'game')} of {len(table.wins)} players", table.games - sum(table.wins)

    def possible(other: RuleSet) -> bool:
        return (
            allows(other) if allows else not shared or (other.tiebreak != "until-decided" and other.ending != "instant")
        )

    if not allows and not possible(rules):
        report.add_event(
            "a shared win", None, f"{plural(shared, 'game')} ended in a tie, and these rules break every tie", shared
        )
    blind = not any(strategy.uses_scores for strategy in strategies)

    @cache
    def turns() -> list[Array]:
        """With no strategies given, a sound one stands in, only to rank the suspects."""
        return [spread(one).scores for one in strategies] or [spread(read_strategy(rules, "optimal")).scores] * len(
            table.wins
        )

    def endings(other: RuleSet, shuffled: bool = shuffle) -> independent.Endings:
        return (
            independent.endings(other, turns(), shuffled)
            if blind
            else match(strategies, other, shuffle_seats=shuffled).endings
        )

    if strategies:
        found = match(strategies, rules, shuffle_seats=shuffle, games=max(4 * table.games, 5000))
        if found.games:  # the expected chances are a sample too: test as if the table were smaller by their noise
            shrink = found.games / (found.games + table.games)
            report.notes.append(f"the chances to win are simulated, over {found.games:,} games")
            table = Tournament(
                table.names,
                [round(n * shrink) for n in table.wins],
                None,
                sum(round(n * shrink) for n in (*table.wins, shared)),
            )
        report.tests, expected, _ = _tests(table, found.endings)
        observed = [*map(float, table.wins), table.games - sum(table.wins)]
        report.comparisons.append(Comparison("Games won", [*table.names, "shared"], observed, expected))

    def rivals() -> Iterator[tuple[str, str, independent.Endings, float]]:
        """Each with a penalty in log-likelihood for how much it changes."""
        for name, text, other in other_games(rules):
            if possible(other) and (blind or (len(strategies) == 2 and "," not in name)):
                yield name, text, endings(other), 5.0 * name.count(",")
        if not strategies or not possible(rules):
            return
        text = (
            "seats in the order given: leave out --shuffle-seats" if shuffle else "shuffled seats: pass --shuffle-seats"
        )
        if blind or len(strategies) == 2:
            yield "seating", text, endings(rules, not shuffle), 0.0
        if blind and not shuffle:
            first: independent.Endings = defaultdict(float)
            for winners, chance in endings(replace(rules, tiebreak="shared")).items():
                first[winners[:1]] += chance
            yield "tie-to-first", GAME_FAULTS["tie-to-first"], first, 0.0
        if blind and len(strategies) <= MOST_PLAYERS // 2:
            faulty = [faulty_turns(rules, one, 200_000) for one in strategies]
            for name in faulty[0].keys() & TURN_FAULTS.keys():
                scores = [one[name].scores for one in faulty]
                if all(chances[1:].any() for chances in scores):
                    yield name, TURN_FAULTS[name], independent.endings(rules, scores, shuffle), 1.0

    def diagnose() -> list[Suspect]:
        ranked = []
        for name, text, chances, penalty in rivals():
            tests, _, likelihood = _tests(table, chances)
            if not strategies:  # only the share of ties says anything
                tie = sum(p for winners, p in chances.items() if len(winners) > 1)
                likelihood = shared * log(tie or 1e-300) + sum(table.wins) * log(1 - tie)
            if not strategies or all(test.p >= report.level for test in tests):
                ranked.append((penalty - likelihood, Suspect(name, text)))
        ranked.sort()
        singles = [suspect for _, suspect in ranked if "," not in suspect.name]
        return singles or [suspect for _, suspect in ranked]

    def blind_spots() -> list[str]:
        spots = ["most faults in dice, draws and refills: a roll log shows those"]
        if not strategies:
            return [*spots, "any fault in who wins how often: give a --strategy for each player"]
        for name, text, other in other_games(rules) if blind else ():
            if name in GAME_FAULTS:
                gaps = zip(_tests(table, endings(other))[1], report.comparisons[0].expected, strict=True)
                distance = (
                    max((a - b) ** 2 / max(b * (1 - b / table.games), a / 4, 1e-9) for a, b in gaps) / table.games
                )
                if (needed := needed_z(report.level) ** 2 / max(distance, 1e-12)) > table.games:
                    spots.append(
                        f"{text.split(', or ')[0]}: {about(needed)} games would"
                        if needed < 1e9
                        else f"{GAME_FAULTS[name]}: a roll log with game and player columns would"
                    )
        return spots

    report._diagnose, report._blind_spots = diagnose, blind_spots
