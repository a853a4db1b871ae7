"""Testing turn scores, a histogram or a summary against a strategy's computed distribution."""

from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import special

from zdice.errors import InputError
from zdice.mdp.graph import Array
from zdice.phrases import plural
from zdice.progress import task
from zdice.rules.ruleset import RuleSet, digest
from zdice.simulator.faults import FAULTS, can_plant
from zdice.simulator.turns import Simulator
from zdice.storage.cache import Cached
from zdice.strategies.base import Strategy
from zdice.strategies.rule_of_thumb import Rule
from zdice.strategies.spread import spread
from zdice.validation.read.counts import BUST
from zdice.validation.read.evidence import ScoreLog, Scores, Summary
from zdice.validation.report import Comparison, Event, Finding, Report, Suspect, Test
from zdice.validation.stats import about, binomial_p, needed_z, normal_p

THINNEST = 20  # cells are pooled until each expects this many turns
EXACT_MEAN_UP_TO = 20_000  # turns
SIMULATED = 200_000  # turns of each fault; a quarter of that with the bus, whose positions are many
TRIED = (  # the faults that move scores enough to be told by them, and are common
    *("no-refill", "short-roll", "feet-return", "feet-vanish", "feet-stuck", "fresh-cup", "with-replacement"),
    *(
        "red-no-brain",
        "green-two-each",
        "no-sixth-side",
        "biased-draw",
        "bust-scores",
        "stop-late",
        "shotguns-per-roll",
    ),
)


class Expected(NamedTuple):
    scores: Array
    bust: float
    turns: float = np.inf  # how many were simulated to get it

    @property
    def mean(self) -> float:
        return float(self.scores @ np.arange(len(self.scores)))

    @property
    def variance(self) -> float:
        return float(self.scores @ (np.arange(len(self.scores)) - self.mean) ** 2)


@lru_cache(maxsize=8)
def faulty_turns(rules: RuleSet, strategy: Strategy) -> dict[str, Expected]:
    """What the strategy scores under each of the faults `TRIED`. A rule's are kept in the cache."""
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

    key = (
        f"faults-{rules.fingerprint}-{digest((strategy.name, turns, TRIED, rules.target, sorted(rules.words.items())))}"
    )
    found = Cached(key, lambda: (simulated(), {})).facts if isinstance(strategy, Rule) else simulated()
    return {name: Expected(np.array(scores), bust, turns) for name, (scores, bust) in found.items()}


def _cells(expected: Array, turns: int, open_from: int | None) -> list[int]:
    """The first score of each cell. The last cell has no end."""
    starts, held, left = [0], 0.0, float(turns)
    for score, chance in enumerate(expected[:open_from].tolist()):
        held, left = held + chance * turns, left - chance * turns
        if held >= THINNEST and left >= THINNEST:
            starts.append(score + 1)
            held = 0.0
    return starts


def _pooled(counts: Array, cells: list[int]) -> Array:
    return np.add.reduceat(np.pad(counts, (0, max(cells[-1] + 1 - len(counts), 0))), cells)


def _observed(tally: Scores) -> Array:
    return np.bincount(list(tally.counts), list(tally.counts.values()))


def _mean_p(summary: Summary, expected: Expected) -> float:
    """The total may be any that rounds to the mean given."""
    turns, mean, slack, _ = summary
    assert mean is not None
    low, high, variance = (mean - slack) * turns, (mean + slack) * turns, expected.variance * turns
    if turns > EXACT_MEAN_UP_TO or expected.turns < np.inf:
        gap = max(low - expected.mean * turns, expected.mean * turns - high, 0.0)
        return normal_p(gap, max(variance * (1 + turns / expected.turns), 1e-9))
    size = 1 << int(expected.mean * turns + 12 * variance**0.5 + 2 * len(expected.scores)).bit_length()
    totals = np.maximum(np.fft.irfft(np.fft.rfft(expected.scores, size) ** turns, size), 0)
    return min(
        2 * float(min(totals[: int(high + 1e-6) + 1].sum(), totals[max(int(np.ceil(low - 1e-6)), 0) :].sum())), 1.0
    )


def _tests(data: Scores | Summary, expected: Expected) -> tuple[list[Test], float]:
    """The tests, and a measure of misfit by which to rank explanations."""
    tests, misfit = [], 0.0
    if isinstance(data, Scores):
        turns, observed = data.counts.total(), _observed(data)
        cells = _cells(expected.scores, turns, data.open_from)
        if len(cells) > 1:
            due = _pooled(expected.scores, cells) * turns
            gaps = np.maximum(
                np.abs(_pooled(observed, cells) - due)
                - data.slack * np.diff([*cells, max(len(observed), cells[-1] + 1)]),
                0,
            )
            chi = float((gaps**2 / due).sum()) / (1 + turns / expected.turns)
            detail = f"chi-square {chi:,.1f} on {len(cells) - 1} degrees of freedom"
            tests.append(Test("distribution of scores", float(special.chdtrc(len(cells) - 1, chi)), detail))
            misfit = chi - len(cells)
        mean = None if data.open_from is not None or data.slack else float(observed @ np.arange(len(observed))) / turns
        data = Summary(turns, mean, 0.0, data.busts)
    elif data.mean is not None:
        misfit = (data.mean - expected.mean) ** 2 * data.turns / max(expected.variance, 1e-9)
    if data.mean is not None:
        tests.append(Test("mean", _mean_p(data, expected), f"{data.mean:.4f}, expected {expected.mean:.4f}"))
    if data.busts is not None:
        variance = max(expected.bust * (1 - expected.bust) * data.turns * (1 + data.turns / expected.turns), 1e-9)
        gap = data.busts - expected.bust * data.turns
        p = normal_p(gap, variance) if expected.turns < np.inf else binomial_p(data.busts, data.turns, expected.bust)
        tests.append(Test("bust rate", p, f"{data.busts / data.turns:.2%}, expected {expected.bust:.2%}"))
        misfit += gap**2 / variance
    return tests, misfit


def _turns_to_see(data: Scores | Summary, true: Expected, faulty: Expected, level: float) -> float:
    """How many turns of this kind would show a fault. Infinite if the simulation itself can hardly tell."""
    effects = [(faulty.mean - true.mean) ** 2 / max(true.variance, 1e-9)]
    if data.busts is not None:
        effects.append((faulty.bust - true.bust) ** 2 / max(true.bust * (1 - true.bust), 1e-9))
    needs = [needed_z(level) ** 2 / effect for effect in effects if effect > 16 / faulty.turns]
    if isinstance(data, Scores):
        cells = _cells(true.scores, data.counts.total(), data.open_from)
        due, freedom = _pooled(true.scores, cells), len(cells) - 1
        effect = float(((_pooled(faulty.scores, cells) - due) ** 2 / due).sum()) - freedom / faulty.turns
        if freedom and effect > (16 + 4 * freedom**0.5) / faulty.turns:
            needs.append(float(special.chndtrinc(special.chdtri(freedom, level), freedom, 0.1)) / effect)
    return min(needs, default=np.inf)


class _Part(NamedTuple):
    """The data that one strategy answers for."""

    name: str | None
    data: Scores | Summary
    strategy: Strategy
    true: Expected


def check_scores(report: Report, rules: RuleSet, evidence: ScoreLog | Summary, strategies: list[Strategy]) -> None:
    groups = _groups(evidence, len(strategies))
    turns = sum(data.turns if isinstance(data, Summary) else data.counts.total() for data in groups.values())
    if not turns:
        raise InputError("there are no turns to check")
    if not strategies:
        raise InputError('scores can be checked only against a strategy; add --strategy "stop when shotguns >= 2"')
    if any(strategy.uses_scores for strategy in strategies):
        raise InputError("a strategy that looks at the scores can be checked from a roll log or games, not from scores")
    report.sample, parts = plural(turns, "turn"), []
    for (name, data), strategy in zip(groups.items(), strategies, strict=True):
        found = spread(strategy)
        parts.append(part := _Part(name, data, strategy, Expected(found.scores, found.bust)))
        report.tests += [t._replace(name=f"{name}: {t.name}") if name else t for t in _tests(data, part.true)[0]]
        if isinstance(data, Scores):
            _check_each(report, rules, part, data)
        else:
            pairs = {"mean": (data.mean, found.mean), "bust rate": (data.busts and data.busts / turns, found.bust)}
            report.comparisons += [Comparison(k.title(), [k], [a], [b]) for k, (a, b) in pairs.items() if a is not None]
    report.find_suspects = lambda: _suspects(report, rules, parts)
    report.find_blind_spots = lambda: _blind_spots(report, rules, parts, turns) if report.consistent else []


def _check_each(report: Report, rules: RuleSet, part: _Part, data: Scores) -> None:
    true, turns, name = part.true.scores, data.counts.total(), part.name or ""
    high = sum(times for score, times in data.counts.items() if score >= rules.target)
    if turns > 3 and high > 0.4 * turns and true[rules.target :].sum() < 0.1:  # each game has a winner, at the target
        raise InputError("these look like whole games' totals; give each turn's score, or each game's on one line")
    for score, times in data.counts.items():
        if times and score != data.open_from and true[score : score + 1].sum() < 1e-15:
            event = Event("a score that this strategy never makes", data.first_line.get(score), f"a score of {score:,}")
            report.add_event(event, times)
    if data.scoring_busts:
        report.add_event(Event("a bust that scores", data.first_line[BUST], "a bust scores"), data.scoring_busts)
        report.findings["scores"] = Finding("wrong", FAULTS["bust-scores"])
    cells = _cells(true, max(turns, 2000), data.open_from)
    labels = [str(a) if b == a + 1 else f"{a}-{b - 1}" for a, b in pairwise(cells)] + [f"{cells[-1]}+"]
    observed, due = _pooled(_observed(data), cells), _pooled(true, cells) * turns
    report.comparisons.append(Comparison(f"Turn scores {name}", labels, observed.tolist(), due.tolist()))


def _suspects(report: Report, rules: RuleSet, parts: list[_Part]) -> list[Suspect]:
    """The faults under which every test passes."""
    ranked = []
    for name in faulty_turns(rules, parts[0].strategy):
        results = [_tests(part.data, faulty_turns(rules, part.strategy)[name]) for part in parts]
        fits = all(test.p >= report.level for tests, _ in results for test in tests)
        if fits and (name == "bust-scores" or "a bust that scores" not in report.impossible):
            ranked.append((sum(misfit for _, misfit in results), Suspect(name, FAULTS[name])))
    return [suspect for _, suspect in sorted(ranked)]


def _blind_spots(report: Report, rules: RuleSet, parts: list[_Part], turns: int) -> list[str]:
    needs = {
        name: min(_turns_to_see(p.data, p.true, faulty_turns(rules, p.strategy)[name], report.level) for p in parts)
        for name in faulty_turns(rules, parts[0].strategy)
    }
    return [
        f"{FAULTS[name]}: " + (f"{about(needed)} turns would" if needed < np.inf else "only a roll log would")
        for name, needed in sorted(needs.items(), key=lambda pair: pair[1])
        if needed > turns / len(parts)
    ] + ["the rarer faults of refills and expansions: only a roll log would"]


def _groups(evidence: ScoreLog | Summary, strategies: int) -> dict[str | None, Scores | Summary]:
    """The data that each strategy answers for."""
    players: dict[str | None, Scores | Summary] = (
        {None: evidence} if isinstance(evidence, Summary) else dict(evidence.players)
    )
    if strategies > 1 and strategies != len(players):
        raise InputError(
            f"there are {strategies} strategies for {plural(len(players), 'player')}; give one, or one each"
        )
    if strategies > 1 or isinstance(evidence, Summary) or len(players) < 2:
        return dict(sorted(players.items())) if all(str(name).isdecimal() for name in players) else players
    tallies = list(evidence.players.values())
    merged = Scores(sum((tally.counts for tally in tallies), Counter[int]()))
    for tally in tallies:
        merged.busts = None if tally.busts is None else (merged.busts or 0) + tally.busts
        merged.first_line |= tally.first_line
        merged.scoring_busts += tally.scoring_busts
    return {None: merged}
