"""How often the validator is right, from fixed seeds: python benchmarks/validator.py [--quick]"""

import sys
from collections.abc import Callable
from functools import cache

from common import TWO_SHOTGUNS, report
from scipy.stats import binom

import zdice
from zdice.game.spelling import read_strategy
from zdice.reading.rule_files import BUILT_IN
from zdice.simulator import logs
from zdice.simulator.turns import Simulator
from zdice.validation.report import Report

QUICK = "--quick" in sys.argv
REFILLS = {"fresh-refill", "refill-shotguns"}

strategy_of = cache(read_strategy)


def checked(name: str, rule: str, turns: int, seed: int, fault: str | None = None, rolls: bool = True) -> Report:
    rules = zdice.load_rules(name)
    played = Simulator(rules, seed, fault).play(strategy_of(rules, rule), turns, log=rolls)
    rows = (dict(zip(logs.ROLL_COLUMNS, row, strict=True)) for row in logs.Log(rules).rows(played))
    return zdice.validate(
        rows if rolls else zip(played.scores, played.busts, strict=True), strategy_of(rules, rule), rules
    )


def false_alarms(what: str, runs: int, run: Callable[[int], Report]) -> bool:
    """Each run is judged at several alphas. More alarms than chance would give is a failure."""
    reports, sound = [run(seed) for seed in range(runs)], True
    for alpha in (0.001, 0.01, 0.1):
        for one in reports:
            one.alpha = alpha
        alarms = sum(not one.consistent for one in reports)
        report(f"false alarms, {what}, alpha {alpha}", f"{alarms} in {runs:,}")
        sound &= alarms <= binom.ppf(0.999, runs, alpha)
    return sound


def main() -> bool:
    sound, runs, seeds = True, 50 if QUICK else 1000, range(1 if QUICK else 5)
    for name in BUILT_IN:
        found = checked(name, TWO_SHOTGUNS + "; bus when shotguns == 0", 2000 if QUICK else 20_000, 0)
        report(f"a correct simulator of {name}", found.verdict)
        sound &= found.consistent
    sound &= false_alarms("roll logs of 500 turns", runs, lambda seed: checked("base", TWO_SHOTGUNS, 500, seed))
    sound &= false_alarms("2,000 scores", runs, lambda seed: checked("base", TWO_SHOTGUNS, 2000, seed, rolls=False))
    for fault in ("no-refill", "short-roll", "feet-return"):
        tries = range(40) if fault in REFILLS and not QUICK else seeds
        suspects = [checked("base", TWO_SHOTGUNS, 20_000, seed, fault).suspects for seed in tries]
        named = sum(bool(found) and found[0].name in (REFILLS if fault in REFILLS else {fault}) for found in suspects)
        report(fault, f"caught and named first in {named} of {len(tries)}")
        sound &= named == len(tries) or (fault in REFILLS and not QUICK)
    return sound


if __name__ == "__main__":
    sys.exit(not main())
