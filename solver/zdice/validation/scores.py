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
from zdice.simulator.faults import TURN_FAULTS, can_plant
from zdice.simulator.turns import Simulator, batches
from zdice.storage.cache import Cached
from zdice.strategies.base import Strategy
from zdice.strategies.rule_of_thumb import Rule
from zdice.strategies.spread import spread
from zdice.validation.records import ScoreLog, Scores, Summary
from zdice.validation.report import Comparison, Report, Suspect, Test, about, binomial_p, needed_z, normal_p
from zdice.validation.variants import other_options

THINNEST = 20  # cells are pooled until each expects this many turns
EXACT_MEAN_UP_TO = 20_000  # turns
SIMULATED = 300_000  # turns of each fault, at least


class Expected(NamedTuple):
    scores: Array
    bust: float
    turns: float = np.inf  # how many were simulated to get it
    text: str = ""

    @property
    def mean(self) -> float:
        return float(self.scores @ np.arange(len(self.scores)))

    @property
    def variance(self) -> float:
        return float(self.scores @ (np.arange(len(self.scores)) - self.mean) ** 2)


@lru_cache(maxsize=8)
def faulty_turns(rules: RuleSet, strategy: Strategy, turns: int) -> dict[str, Expected]:
    """What the strategy scores under each known fault and each other option. A rule's are kept in the cache."""
    if isinstance(strategy, Rule):
        asked = digest((strategy.name, turns, rules.target, sorted(rules.words.items())))
        key = f"faults-{rules.fingerprint}-{asked}"
        found = Cached(key, lambda: (_simulated(rules, strategy, turns), {})).facts
    else:
        found = _simulated(rules, strategy, turns)
    return {name: Expected(np.array(scores), bust, turns, text) for name, (scores, bust, text) in found.items()}


def _simulated(rules: RuleSet, strategy: Strategy, turns: int) -> dict[str, tuple[list[float], float, str]]:
    others = {name: (text, None, other) for name, text, other in other_options(rules, "refill", "leave_bus")}
    faults = {name: (text, name, rules) for name, text in TURN_FAULTS.items() if can_plant(rules, name)}
    simulator, found = Simulator(rules, seed=1), {}
    with task("Trying the known faults", len(faults | others)) as advance:
        for name, (text, fault, other) in (faults | others).items():
            simulator.plant(fault, other)
            counts, busts = np.zeros(1000), 0
            for batch in batches(simulator, strategy, turns):
                counts += np.bincount(np.minimum(batch.scores, len(counts) - 1), minlength=len(counts))
                busts += int(batch.busts.sum())
            found[name] = (np.trim_zeros(counts, "b") / turns).tolist(), busts / turns, text
            advance(1)
    return found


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


def check_scores(report: Report, rules: RuleSet, evidence: ScoreLog | Summary, strategies: list[Strategy]) -> None:
    groups = _groups(evidence, len(strategies))
    turns = sum(data.turns if isinstance(data, Summary) else data.counts.total() for data in groups.values())
    if not turns:
        raise InputError("there are no turns to check")
    if not strategies:
        raise InputError(
            'scores can be checked only against a strategy; add --strategy "stop when shotguns >= 2" or the like'
        )
    if any(strategy.uses_scores for strategy in strategies):
        raise InputError(
            "a strategy that looks at the scores can be checked from a roll log or from games, not from turn scores"
        )
    report.sample = plural(turns, "turn")
    parts = [(data, one, Expected(*spread(one)[:2])) for data, one in zip(groups.values(), strategies, strict=True)]
    for name, (data, _, true) in zip(groups, parts, strict=True):
        report.tests += [test._replace(name=f"{name}: " * bool(name) + test.name) for test in _tests(data, true)[0]]
        if isinstance(data, Summary):
            pairs = {"mean": (data.mean, true.mean), "bust rate": (data.busts and data.busts / data.turns, true.bust)}
            report.comparisons += [Comparison(k.title(), [k], [a], [b]) for k, (a, b) in pairs.items() if a is not None]
            continue
        for score, times in data.counts.items():
            if times and score != data.open_from and true.scores[score : score + 1].sum() < 1e-15:
                report.add_event(
                    "a score that this strategy never makes", data.first_line.get(score), f"a score of {score:,}", times
                )
        for line in data.scoring_busts:
            report.add_event("a bust that scores", line, "a bust has a score above 0")
        cells = _cells(true.scores, max(data.counts.total(), 2000), data.open_from)
        labels = [str(a) if b == a + 1 else f"{a}-{b - 1}" for a, b in pairwise(cells)] + [f"{cells[-1]}+"]
        due = _pooled(true.scores, cells) * data.counts.total()
        report.comparisons.append(
            Comparison(f"Turn scores {name or ''}", labels, _pooled(_observed(data), cells).tolist(), due.tolist())
        )

    def faults(strategy: Strategy) -> dict[str, Expected]:
        return faulty_turns(rules, strategy, min(max(SIMULATED, 2 * turns), 4 * SIMULATED) // (1 + 3 * bool(rules.bus)))

    def diagnose() -> list[Suspect]:
        ranked, as_is = [], sum(_tests(data, true)[1] for data, _, true in parts)
        for name, expected in faults(strategies[0]).items():
            results = [_tests(data, faults(strategy)[name]) for data, strategy, _ in parts]
            fits, misfit = (
                all(test.p >= report.level for tests, _ in results for test in tests),
                sum(m for _, m in results),
            )
            if "a bust that scores" in report.impossible:
                fits &= name == "bust-scores"
            if misfit < as_is - 6 and (fits or misfit < as_is / 3):
                ranked.append((not fits, misfit, Suspect(name, expected.text, fits)))
        return [suspect for *_, suspect in sorted(ranked)]

    def blind_spots() -> list[str]:
        spots, hidden = [], []
        for name in TURN_FAULTS:
            if name in faults(strategies[0]):
                needed = min(_turns_to_see(data, true, faults(one)[name], report.level) for data, one, true in parts)
                if needed == np.inf:
                    hidden.append(TURN_FAULTS[name])
                elif needed > turns / len(parts):
                    spots.append((needed, f"{TURN_FAULTS[name]}: {about(needed)} turns would"))
        return [text for _, text in sorted(spots)] + [
            f"{text}: it barely moves these figures; a roll log would" for text in hidden
        ]

    report._diagnose, report._blind_spots = diagnose, blind_spots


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
