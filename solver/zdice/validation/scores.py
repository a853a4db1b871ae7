"""Testing turn scores, a histogram or a summary against a strategy's computed distribution."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import special

from zdice.errors import InputError
from zdice.numeric.arrays import Array
from zdice.phrases import plural
from zdice.progress import task
from zdice.rules.ruleset import RuleSet, digest
from zdice.simulator.faults import BY_MECHANISM, FAULTS, can_plant
from zdice.simulator.turns import Simulator
from zdice.storage.cache import Cached
from zdice.storage.source import STRATEGY_CODE
from zdice.strategies.base import Strategy
from zdice.strategies.rule_of_thumb import Rule
from zdice.strategies.spread import spread
from zdice.validation.evidence import Scores
from zdice.validation.report import Breach, Case, Comparison, Report, Suspect, Test
from zdice.validation.stats import about, binomial_p, cells_for, chi_square, needed_z, normal_p, pooled

EXACT_MEAN_UP_TO = 20_000  # turns
SIMULATED = 200_000  # turns of each fault; a quarter of that with the bus, whose positions are many
# The faults that move scores enough to be told by them, and are common.
TRIED = ["no-refill", "short-roll", "fresh-cup", "with-replacement", "biased-draw"]
TRIED += [fault for mechanism in ("faces", "feet", "scores", "decisions") for fault in BY_MECHANISM[mechanism]]
TRIED.remove("bust-wipes-bank")  # it is no part of a turn


class Expected(NamedTuple):
    scores: Array
    bust: float
    turns: float = np.inf  # how many were simulated to get it

    @property
    def mean(self) -> float:
        return float(self.scores @ np.arange(len(self.scores)))

    @property
    def variance(self) -> float:
        return max(float(self.scores @ (np.arange(len(self.scores)) - self.mean) ** 2), 1e-9)

    @property
    def bust_variance(self) -> float:
        return max(self.bust * (1 - self.bust), 1e-9)


Part = tuple[Scores, Strategy, Expected]  # the data that one strategy answers for, and what it should score


def check_scores(report: Report, rules: RuleSet, players: dict[str, Scores], strategies: list[Strategy]) -> None:
    if not (turns := sum(data.turns for data in players.values())):
        raise InputError("there are no turns to check")
    if not strategies:
        raise InputError('scores can be checked only against a strategy; add --strategy "stop when shotguns >= 2"')
    if any(strategy.uses_scores for strategy in strategies):
        raise InputError("a strategy that looks at the scores can be checked from a roll log or games, not from scores")
    if len(strategies) != len(players):
        raise InputError(
            f"there are {len(strategies)} strategies for {plural(len(players), 'player')}; give one, or one each"
        )
    names = sorted(players, key=int) if all(map(str.isdecimal, players)) else list(players)
    report.sample, parts, tests = plural(turns, "turn"), list[Part](), list[Test]()
    unmade = Breach("a score that this strategy never makes")
    for name, strategy in zip(names, strategies, strict=True):
        data, true = players[name], Expected((found := spread(strategy)).scores, found.bust)
        high = sum(times for score, times in data.counts.items() if score >= rules.target)
        if data.turns > 3 and high > 0.4 * data.turns and true.scores[rules.target :].sum() < 0.1:  # the winners'
            raise InputError(
                "these are too high for turns' scores. If they are counts of each score from 0, say --format histogram;"
                " if they are whole games' totals, give each game's on one line"
            )
        for score, times in data.counts.items():
            if times and score != data.open_from and true.scores[score : score + 1].sum() < 1e-15:
                unmade.add(data.first_line[score], f"a score of {score:,}", times)
        if data.counts and data.open_from is None and not data.slack:
            data.mean = sum(score * times for score, times in data.counts.items()) / data.turns
        parts.append((data, strategy, true))
        tests += [test._replace(name=f"{name}: {test.name}") if name else test for test in _tests(data, true)[0]]
        report.comparisons += _comparisons(name, data, true)
    report.cases[""] = Case([unmade], tests)
    if busts := [data.scoring_busts for data in players.values() if data.scoring_busts.times]:
        report.cases["scores"] = Case(busts, suspects=[Suspect("bust-scores", FAULTS["bust-scores"])])
    report.find_suspects = lambda: _suspects(report, parts)
    report.find_blind_spots = lambda: _blind_spots(report, parts, turns) if report.consistent else []


def _observed(data: Scores) -> Array:
    return np.bincount(list(data.counts), list(data.counts.values()))


def _cells(data: Scores, expected: Expected, turns: int) -> list[int]:
    return cells_for(expected.scores[: data.open_from] * turns, turns) if data.counts else [0]


def _tests(data: Scores, expected: Expected) -> tuple[list[Test], float]:
    """The tests, and a measure of misfit by which to rank explanations."""
    tests, misfit, turns = [], 0.0, data.turns
    noise = 1 + turns / expected.turns  # what is expected may be a sample too
    if len(cells := _cells(data, expected, turns)) > 1:
        observed, due = _observed(data), pooled(expected.scores, cells) * turns
        slack = data.slack * np.diff([*cells, max(len(observed), cells[-1] + 1)])
        chi = float((np.maximum(np.abs(pooled(observed, cells) - due) - slack, 0) ** 2 / due).sum()) / noise
        tests.append(Test("distribution of scores", *chi_square(chi, cells)))
        misfit = chi - len(cells)
    if data.mean is not None:
        tests.append(Test("mean", _mean_p(data, data.mean, expected), f"{data.mean:.4f}, expected {expected.mean:.4f}"))
        misfit = misfit or (data.mean - expected.mean) ** 2 * turns / expected.variance
    if data.busts is not None:
        gap, variance = data.busts - expected.bust * turns, expected.bust_variance * turns * noise
        p = normal_p(gap, variance) if noise > 1 else binomial_p(data.busts, turns, expected.bust)
        tests.append(Test("bust rate", p, f"{data.busts / turns:.2%}, expected {expected.bust:.2%}"))
        misfit += gap**2 / variance
    return tests, misfit


def _mean_p(data: Scores, mean: float, expected: Expected) -> float:
    """The total may be any that rounds to the mean given."""
    turns, due, variance = data.turns, expected.mean * data.turns, expected.variance * data.turns
    low, high = (mean - data.rounding) * turns, (mean + data.rounding) * turns
    if turns > EXACT_MEAN_UP_TO or expected.turns < np.inf:
        return normal_p(max(low - due, due - high, 0.0), variance * (1 + turns / expected.turns))
    size = 1 << int(due + 12 * variance**0.5 + 2 * len(expected.scores)).bit_length()
    totals = np.maximum(np.fft.irfft(np.fft.rfft(expected.scores, size) ** turns, size), 0)
    below, above = totals[: int(high + 1e-6) + 1].sum(), totals[max(int(np.ceil(low - 1e-6)), 0) :].sum()
    return min(2 * float(min(below, above)), 1.0)


def _comparisons(name: str, data: Scores, true: Expected) -> list[Comparison]:
    if not data.counts:
        pairs = {"mean": (data.mean, true.mean), "bust rate": (data.busts and data.busts / data.turns, true.bust)}
        return [Comparison(key.title(), [key], [seen], [due]) for key, (seen, due) in pairs.items() if seen is not None]
    cells = _cells(data, true, max(data.turns, 2000))
    labels = [str(a) if b == a + 1 else f"{a}-{b - 1}" for a, b in pairwise(cells)] + [f"{cells[-1]}+"]
    observed, due = pooled(_observed(data), cells), pooled(true.scores, cells) * data.turns
    return [Comparison(f"Turn scores {name}", labels, observed.tolist(), due.tolist())]


@lru_cache(maxsize=8)
def faulty_turns(strategy: Strategy) -> dict[str, Expected]:
    """What the strategy scores under each of the faults `TRIED`. A rule's are kept in the cache."""
    rules = strategy.rules
    turns = SIMULATED // 4 if rules.bus else SIMULATED

    def simulated() -> dict[str, tuple[list[float], float]]:
        simulator, found = Simulator(rules, seed=1), {}
        with task("Trying the known faults", len(TRIED)) as advance:
            for fault in (fault for fault in TRIED if can_plant(rules, fault)):
                simulator.plant(fault)
                played = simulator.play(strategy, turns)
                found[fault] = (np.bincount(played.scores) / turns).tolist(), float(played.busts.mean())
                advance(1)
        return found

    key = f"faults-{rules.fingerprint}-{digest((strategy.name, rules.target, sorted(rules.words.items())))}"
    cached = Cached(key, (*STRATEGY_CODE, "simulator", "validation"), lambda: [("faults", simulated())])
    found = cached["faults"] if isinstance(strategy, Rule) else simulated()
    return {name: Expected(np.array(scores), bust, turns) for name, (scores, bust) in found.items()}


def _suspects(report: Report, parts: list[Part]) -> list[Suspect]:
    """The faults under which every test passes."""
    ranked = []
    for name in ["bust-scores"] if "scores" in report.cases else faulty_turns(parts[0][1]):
        results = [_tests(data, faulty_turns(strategy)[name]) for data, strategy, _ in parts]
        if all(test.p >= report.level for tests, _ in results for test in tests):
            ranked.append((sum(misfit for _, misfit in results), Suspect(name, FAULTS[name])))
    return [suspect for _, suspect in sorted(ranked)]


def _blind_spots(report: Report, parts: list[Part], turns: int) -> list[str]:
    needs = {
        name: min(_turns_to_see(data, true, faulty_turns(bot)[name], report.level) for data, bot, true in parts)
        for name in faulty_turns(parts[0][1])
    }
    return [
        f"{FAULTS[name]}: " + (f"{about(needed)} turns would" if needed < np.inf else "only a roll log would")
        for name, needed in sorted(needs.items(), key=lambda pair: pair[1])
        if needed > turns / len(parts)
    ] + ["the rarer faults of refills and expansions: only a roll log would"]


def _turns_to_see(data: Scores, true: Expected, faulty: Expected, level: float) -> float:
    """How many turns of this kind would show a fault. Infinite if the simulation itself can hardly tell."""
    effects = [(faulty.mean - true.mean) ** 2 / true.variance]
    effects += [] if data.busts is None else [(faulty.bust - true.bust) ** 2 / true.bust_variance]
    needs = [needed_z(level) ** 2 / effect for effect in effects if effect > 16 / faulty.turns]
    cells = _cells(data, true, data.turns)
    due, freedom = pooled(true.scores, cells), len(cells) - 1
    effect = float(((pooled(faulty.scores, cells) - due) ** 2 / due).sum()) - freedom / faulty.turns
    if freedom and effect > (16 + 4 * freedom**0.5) / faulty.turns:
        needs.append(float(special.chndtrinc(special.chdtri(freedom, level), freedom, 0.1)) / effect)
    return min(needs, default=np.inf)
