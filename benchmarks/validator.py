"""How often the validator is right, and what it costs: python benchmarks/validator.py [--quick] [--verbose] [PART]...

The parts are faults, unknown, alarms and speed. The exit status is 1 if an accuracy is below its target.
"""

import csv
import random
import sys
import tempfile
import time
from collections import Counter
from functools import cache
from pathlib import Path

import common
from common import TWO_SHOTGUNS, report
from scipy.stats import binom

import zdice
from zdice.game.spelling import read_strategy
from zdice.reading.rule_files import BUILT_IN
from zdice.simulator.faults import BY_MECHANISM, FAULTS, GAME_FAULTS, MECHANISM_OF, can_plant
from zdice.simulator.games import play_games
from zdice.simulator.logs import Log
from zdice.simulator.turns import Simulator
from zdice.validation.read.forms import from_table
from zdice.validation.read.reading import Reading
from zdice.validation.read.records import table_of
from zdice.validation.report import Report
from zdice.validation.rolls.check import check_rolls

QUICK = "--quick" in sys.argv
TURNS = 6000
BOTS = (
    TWO_SHOTGUNS,
    "stop when shotguns >= 2 and brains >= 3",
    "stop when (shotguns >= 2 and brains >= 1) or brains >= 10",
    "stop when shotguns >= 2 and coin(0.7)",
)

strategy_of = cache(read_strategy)


def log_of(name: str, rule: str, turns: int, seed: int, faults: list[str], games: bool) -> list[dict[str, object]]:
    rules = zdice.load_rules(name)
    bot, log = strategy_of(rules, rule), Log(rules, faults=frozenset(faults))
    if not games:
        rows = log.rows(Simulator(rules, seed, faults).play(bot, turns, log=True))
        return [dict(zip(log.columns, row, strict=True)) for row in rows]
    found = []
    for number, game in enumerate(play_games(rules, [bot, bot], turns, seed, fault=faults, log=True)):
        found += [dict(zip(("game", "player", *log.columns), row, strict=True)) for row in log.game_rows(number, game)]
        if (turns := turns - len(game.turns)) <= 0:
            break
    return found


def setting(seed: int, name: str) -> str:
    """The bot for a log."""
    return BOTS[seed // 16 % len(BOTS)] + (
        "; bus when rolls == 2 or (riding and shotguns == 0)" if "bus" in name else ""
    )


def checked(name: str, rule: str, rows: object, alpha: float = 0.001) -> Report:
    rules = zdice.load_rules(name)
    return zdice.validate(rows, strategy_of(rules, rule), rules, alpha=alpha)


def one_log(seed: int) -> Counter[str]:
    """It has one to three mechanisms picked at random, and one known fault of each. Half of the logs are of `base`."""
    chance, name = random.Random(seed), list(BUILT_IN)[seed // 2 % len(BUILT_IN)] if seed % 2 else "base"
    rules, rule = zdice.load_rules(name), setting(seed, name)
    usable = {m: [f for f in some if can_plant(rules, f)] for m, some in BY_MECHANISM.items()}
    picked = chance.sample([m for m in usable if usable[m]], chance.randint(1, 3))
    planted = {mechanism: chance.choice(usable[mechanism]) for mechanism in picked}

    def without(mechanism: str | None) -> list[dict[str, object]]:
        games = bool({*GAME_FAULTS, "own-feet-kept"} & {*planted.values()})
        return log_of(name, rule, TURNS, seed, [f for m, f in planted.items() if m != mechanism], games)

    rows, began = without(None), time.process_time()
    found = checked(name, rule, rows)
    seconds = time.process_time() - began
    wrong = {mechanism for mechanism, status in found.mechanisms.items() if status == "wrong"}
    # One fault can put another out of action: with a fresh cup for every roll, no refill is ever due.
    acting = {m for m in planted if m in wrong or rows != without(m)}
    names, passed = {suspect.name for suspect in found.suspects}, {m for m in acting if found.mechanisms[m] == "right"}
    if "--verbose" in sys.argv:
        print(
            "ok  " if wrong == acting and not passed else "MISS",
            seed,
            name,
            [*planted.values()],
            "wrong:",
            wrong,
            "right:",
            passed,
            "named:",
            names,
            flush=True,
        )
    counts = Counter(exact=wrong == planted.keys(), acting=wrong == acting, blamed=bool(wrong - planted.keys()))
    counts.update(passed=len(passed), faults=len(acting), named=len(names & {*planted.values()}), seconds=seconds)
    return counts + Counter(planted[m] for m in acting - wrong)


def faults() -> bool:
    logs = 16 if QUICK else 200
    checked("base", TWO_SHOTGUNS, log_of("base", TWO_SHOTGUNS, 10, 0, [], False))  # so that nothing timed is compiling
    each = [one_log(seed) for seed in range(logs)]
    counts, slowest = sum(each, Counter()), max(one["seconds"] for one in each)
    missed = Counter({fault: counts[fault] for fault in FAULTS if counts[fault]})
    report("the wrong mechanisms are exactly the planted ones", f"{counts['exact']} of {logs} logs")
    report("the same, leaving out faults that changed nothing in the log", f"{counts['acting']} of {logs} logs")
    report("a sound mechanism is blamed", f"{counts['blamed']} of {logs} logs")
    report("a fault is given its own name", f"{counts['named']} of {counts['faults']} faults")
    report("a faulty mechanism is called right", f"{counts['passed']} of {counts['faults']} faults")
    report("missed", ", ".join(f"{fault} ({times})" for fault, times in missed.most_common()) or "none")
    report("the slowest diagnosis", f"{slowest:.1f} s")
    within_chance = binom.ppf(0.01, logs, 0.9) if QUICK else 0.9 * logs  # a few logs cannot show a rate closely
    return counts["acting"] >= within_chance and counts["blamed"] <= max(0.02 * logs, 1) and not counts["passed"]


def one_unknown(fault: str, seed: int) -> Counter[str]:
    """A log with just this fault, checked by a validator that does not know it."""
    usable = [name for name in BUILT_IN if can_plant(zdice.load_rules(name), fault)]
    name = random.Random(f"{fault} {seed}").choice(usable) if seed % 2 or "base" not in usable else "base"
    rules, rule, mechanism = zdice.load_rules(name), setting(16 * (seed // 2), name), MECHANISM_OF[fault]
    games = fault in GAME_FAULTS or fault == "own-feet-kept" or seed % 4 == 3
    rows = log_of(name, rule, TURNS, seed, [fault], games)
    if rows == log_of(name, rule, TURNS, seed, [], games):
        return Counter(idle=1)
    reading = Reading(rules)
    turns = from_table(reading, table_of(reading, enumerate(rows, 1), "from Python"))
    found = check_rolls(turns, reading, [strategy_of(rules, rule)], 0.001, FAULTS.keys() - {fault})
    assert fault not in [suspect.name for suspect in found.suspects]
    blamed = [other for other, status in found.mechanisms.items() if status == "wrong" and other != mechanism]
    if "--verbose" in sys.argv:
        print(
            fault, seed, name, found.mechanisms[mechanism], found.verdict, "BLAMED" * bool(blamed), *blamed, flush=True
        )
    return Counter({"logs": 1, "blamed": bool(blamed), found.mechanisms[mechanism]: 1, found.verdict: 1})


def unknown() -> bool:
    each = [one_unknown(fault, seed) for fault in FAULTS for seed in range(1 if QUICK else 8)]
    counts = sum(each, Counter())
    for text, key in (
        ("a fault that it does not know: the log is found inconsistent", "inconsistent"),
        ("the broken mechanism is called wrong", "wrong"),
        ("the broken mechanism is called unseen", "unseen"),
        ("the broken mechanism is called right", "right"),
        ("a sound mechanism is blamed", "blamed"),
    ):
        report(text, f"{counts[key]} of {counts['logs']} logs")
    report("logs left out, as the fault changed nothing in them", counts["idle"])
    return counts["blamed"] <= 0.02 * counts["logs"] and not counts["right"]


def alarms() -> bool:
    """More false alarms than chance would give is a failure."""
    sound, runs = True, 2 if QUICK else 16
    logs = {
        name: [
            (rule := setting(16 * seed, name), log_of(name, rule, 1000, seed, [], seed % 4 == 0))
            for seed in range(runs)
        ]
        for name in BUILT_IN
    }
    bot = strategy_of(base := zdice.load_rules("base"), TWO_SHOTGUNS)
    played = [Simulator(base, seed).play(bot, 2000) for seed in range(8 * runs)]
    scores = [list(zip(turns.scores, turns.busts, strict=True)) for turns in played]
    for alpha in (0.001, 0.1):
        by_set = {name: sum(not checked(name, *log, alpha).consistent for log in some) for name, some in logs.items()}
        in_scores = sum(not checked("base", TWO_SHOTGUNS, rows, alpha).consistent for rows in scores)
        each = ", ".join(f"{name} {count}" for name, count in by_set.items())
        report(f"false alarms at alpha {alpha}, {runs} logs of 1,000 turns for each set", each)
        report(f"false alarms at alpha {alpha}, 2,000 scores", f"{in_scores} in {len(scores)}")
        sound &= max(sum(by_set.values()), in_scores) <= binom.ppf(0.999, len(scores), alpha)
    return sound


def as_printed(rolls: Path, printed: Path) -> None:
    """The log as a logger would print it, so that no two lines are alike."""
    with rolls.open() as table, printed.open("w") as file:
        for n, row in enumerate(csv.DictReader(table)):
            dice = ", ".join(f"{row[f'die{place}']} {row[f'face{place}']}" for place in "123")
            when = f"2024-05-01 12:{n // 60_000:02}:{n // 1000 % 60:02},{n % 1000:03}"
            print(when, f"INFO turn={row['turn']} roll={row['roll']}", dice, file=file)


def speed() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        rolls, as_json, printed, games = (Path(folder, name) for name in ("r.csv", "r.jsonl", "r.txt", "games.csv"))
        for path in (rolls, as_json):
            turns = "20000" if QUICK else "392000"
            common.zdice("simulate", TWO_SHOTGUNS, "--turns", turns, "--log", "rolls", "--out", str(path), cache=folder)
        as_printed(rolls, printed)
        common.zdice("solve", cache=folder)
        common.zdice("simulate", TWO_SHOTGUNS, "--turns", "10", "--log", "rolls", "--out", f"{folder}/short.csv")
        common.zdice("validate", f"{folder}/short.csv", cache=folder)  # so that nothing timed is compiling
        baseline = common.python("-c", f"import csv; print(sum(1 for _ in csv.reader(open({str(rolls)!r}))) - 1)")
        report(f"{int(baseline.output):,} rolls, read by Python's csv module alone", baseline)
        for form, path in (("CSV", rolls), ("JSON Lines", as_json), ("a logger's lines", printed)):
            report(f"as {form}", common.zdice("validate", str(path), "--strategy", TWO_SHOTGUNS, cache=folder))

        rule = "stop when shotguns >= 2 or score + brains >= 13"
        common.zdice("simulate", rule, rule, "--games", "500", "--fault", "shared-ties", "--out", str(games))
        began = time.process_time()
        suspects = zdice.validate(games, [rule, rule]).suspects
        report("final scores of a rule that uses `score`", f"{time.process_time() - began:.1f} s", suspects[0].name)
    return True


if __name__ == "__main__":
    every = (faults, unknown, alarms, speed)
    parts = [part for part in every if part.__name__ in sys.argv] or every
    results = [part() for part in parts]
    sys.exit(not all(results))
