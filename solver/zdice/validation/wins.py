"""Checking final scores, or a table of wins, against the chances that the strategies have."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from math import inf, log
from typing import NamedTuple

from zdice.advice.match import match
from zdice.errors import InputError
from zdice.game import independent
from zdice.game.independent import Endings
from zdice.game.spelling import read_strategy
from zdice.numeric.arrays import Array
from zdice.phrases import plural
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import check_players
from zdice.simulator.faults import FAULTS
from zdice.strategies.base import Strategy
from zdice.strategies.spread import spread
from zdice.validation.evidence import FinalScores, Tournament
from zdice.validation.read.reading import at_line
from zdice.validation.report import Breach, Case, Comparison, Report, Suspect, Test
from zdice.validation.rolls.ending import other_games, seat_scores, simplest
from zdice.validation.scores import faulty_turns
from zdice.validation.stats import binomial_p

FEW_PLAYERS = 4  # with more, it would take too long to try other rules and faults
SIMULATED = 5000  # games, where the chances to win cannot be worked out

Leads = Collection[tuple[int, ...]]  # the best two scores of games, which show what rules they may have ended by


def _why_not(rules: RuleSet, scores: Sequence[int]) -> str | None:
    """Why no game can end with these scores."""
    if max(scores) < rules.target:
        return "a game that ends short of the target"
    if rules.ending == "instant" and sum(score >= rules.target for score in scores) > 1:
        return "a game that goes on after the target is reached"
    return "a game that ends level" if scores.count(max(scores)) > 1 and rules.tiebreak == "until-decided" else None


class Tally(NamedTuple):
    """All that matters of many games' final scores."""

    table: Tournament
    leads: Leads
    moved: bool  # whether the names change seats
    breaches: dict[str, Breach]  # by why no game can end so


def tally(rules: RuleSet, finals: FinalScores, has_strategies: bool, shuffle: bool) -> Tally:
    """Strategies go with the names of the first game wherever those sit, and with seats if the names change."""
    names, moved, breaches = list[str](), False, dict[str, Breach]()
    leads, winners = set[tuple[int, int]](), Counter[tuple[int, ...]]()
    for line, game in finals.games:
        scores, names = list(game.values()), names or list(game)
        check_players(len(scores))
        same = game.keys() == set(names)
        if has_strategies and (len(scores) != len(names) or (shuffle and not same)):
            raise at_line(line, "the players differ from those of the first game")
        if why := _why_not(rules, scores):
            breaches.setdefault(why, Breach(why)).add(line, f"{why}: {seat_scores(scores)}")
        *_, second, top = sorted(scores)
        top_kept = min(top, rules.target + 2)  # all that matters of a game, in few enough forms to keep
        leads.add((top_kept, top_kept if second == top else min(second, top_kept - 1)))
        players = [names.index(name) for name in game] if same else list(range(len(scores)))
        moved = moved or players != sorted(players)
        winners[tuple(sorted(player for player, score in zip(players, scores, strict=True) if score == top))] += 1
    if not names:
        raise InputError("there are no games in this file")
    wins = [winners[player,] for player in range(len(names))]
    return Tally(Tournament(names, wins, winners.total() - sum(wins), winners.total()), leads, moved, breaches)


def check_finals(report: Report, rules: RuleSet, games: Tally, strategies: list[Strategy], shuffle: bool) -> None:
    table, leads, moved, breaches = games
    if moved and strategies and not shuffle:
        report.notes.append("the names change seats, so the strategies go with the names, in the first game's order")
    if breaches:
        report.cases["ending"] = Case([*breaches.values()], suspects=[Suspect("", why) for why in breaches])
    check_wins(report, rules, table, strategies, shuffle or moved, leads)


def check_wins(
    report: Report,
    rules: RuleSet,
    table: Tournament,
    strategies: list[Strategy],
    shuffle: bool,
    leads: Leads = frozenset(),
) -> None:
    players, shared, tests = len(table.wins), table.games - sum(table.wins), list[Test]()
    check_players(players)
    if not table.games:
        raise InputError("there are no games to check")
    if strategies and len(strategies) != players:
        raise InputError(f"there are {players} players, so give {players} strategies, in order, or none")
    report.sample = f"{plural(table.games, 'game')} of {players} players"
    if shared and not leads and (why := _why_not(rules, *(leads := {(rules.target + 1,) * 2}))):
        text = f"{plural(shared, 'game')} ended in a tie, and these rules break every tie"
        report.cases["ending"] = Case([Breach("a shared win").add(None, text, shared)], suspects=[Suspect("", why)])
    if strategies:
        found = match(strategies, rules, shuffle_seats=shuffle, games=SIMULATED)
        if found.games:  # the expected chances are a sample too: test as if the table were smaller by their noise
            report.notes.append(f"the chances to win are simulated, over {found.games:,} games")
            *wins, ties = (round(n * found.games / (found.games + table.games)) for n in (*table.wins, shared))
            table = Tournament(table.names, wins, None, sum(wins) + ties)
        tests, expected, _ = _tests(table, found.endings)
        observed = [*map(float, table.wins), table.games - sum(table.wins)]
        report.comparisons.append(Comparison("Games won", [*table.names, "shared"], observed, expected))
    report.cases[""] = Case(tests=tests)
    report.find_suspects = lambda: _suspects(report, rules, table, strategies, shuffle, leads)
    spots = ["most faults in dice, draws and refills, or in who plays last: a roll log would"]
    spots += [] if strategies else ["any fault in who wins how often: give a --strategy for each player"]
    report.find_blind_spots = lambda: spots if report.consistent else []


def _tests(table: Tournament, endings: Endings) -> tuple[list[Test], list[float], float]:
    """The tests of a win table, the counts expected, and its log-likelihood."""
    chances = [endings.get((seat,), 0.0) for seat in range(len(table.wins))]
    chances.append(sum(chance for winners, chance in endings.items() if len(winners) > 1))
    counts, games = [*table.wins, table.games - sum(table.wins)], table.games
    names = [f"wins: {name}" for name in table.names]
    if chances[-1] and table.ties is not None:
        names.append("shared wins")
    elif len(names) == 2 and not chances[-1]:
        names.pop()  # the second player's wins say no more than the first's
    tests = [
        Test(name, binomial_p(n, games, min(p, 1.0)), f"{n:,} in {games:,} games, expected {p * games:,.1f}")
        for name, n, p in zip(names, counts, chances, strict=False)
    ]
    likelihood = sum(n * log(p) if p > 0 else -inf for n, p in zip(counts, chances, strict=True) if n)
    return tests, [p * games for p in chances], likelihood


def _suspects(
    report: Report, rules: RuleSet, table: Tournament, strategies: list[Strategy], shuffle: bool, leads: Leads
) -> list[Suspect]:
    others = {one: other for one, other in other_games(rules).items() if not any(_why_not(other, s) for s in leads)}
    if len(table.wins) > FEW_PLAYERS or any(strategy.uses_scores for strategy in strategies):
        return simplest(others if report.impossible else [])  # their chances would take minutes
    # With no strategies given, a sound one stands in, only to rank the suspects by their share of ties.
    scores = {one: spread(one).scores for one in strategies or [read_strategy(rules, "optimal")]}
    turns = [scores[one] for one in strategies] or [*scores.values()] * len(table.wins)
    rivals = {suspect: independent.endings(other, turns, shuffle) for suspect, other in others.items()}
    if not report.impossible:
        rivals |= _other_causes(rules, strategies, turns, shuffle)
    misfits = {}
    for suspect, chances in rivals.items():
        tests, expected, likelihood = _tests(table, chances)
        if not strategies or all(test.p >= report.level for test in tests):
            misfits[suspect] = -likelihood if strategies else abs(expected[-1] - table.games + sum(table.wins))
    return simplest(sorted(misfits, key=misfits.__getitem__))


def _other_causes(rules: RuleSet, bots: list[Strategy], turns: list[Array], shuffle: bool) -> dict[Suspect, Endings]:
    """What would change the chances to win, and yet leave every game's end a lawful one."""
    seating = "seats in the order given: leave out" if shuffle else "shuffled seats: pass"
    found = {Suspect("seating", f"{seating} --shuffle-seats"): independent.endings(rules, turns, not shuffle)}
    if not shuffle:
        first = found[Suspect("tie-to-first", FAULTS["tie-to-first"])] = defaultdict(float)
        for winners, chance in independent.endings(replace(rules, tiebreak="shared"), turns, False).items():
            first[winners[:1]] += chance
    for name in faulty_turns(bots[0]) if len(set(bots)) <= 2 else ():
        faulty = [faulty_turns(bot)[name].scores for bot in bots]
        if all(chances[1:].any() for chances in faulty):
            found[Suspect(name, FAULTS[name])] = independent.endings(rules, faulty, shuffle)
    return found
