"""Speed and memory of the commands: python benchmarks/speed.py [PART ...], where each part is a function here."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

from common import TWO_SHOTGUNS, python, report, zdice

SETS = ("base", "heroes-bus", "sequel-bus")
EXPANSIONS = ("heroes", "santa", "sequel", "base-bus", "heroes-bus", "santa-bus")
TABLE = ("--brains", "GGY", "--shotguns", "R", "--feet", "GY")


def solve(cache: str) -> None:
    report("first ask, base, compilation included", zdice("ask", *TABLE, uncompiled=True, times=3))
    zdice("solve")
    report("solve, base", zdice("solve", times=5))
    for name in SETS[1:]:
        report(f"solve, {name}", zdice("solve", "--rules", name, "--fresh", cache=cache))


def ask(cache: str) -> None:
    numpy = median(python("-c", "import numpy").seconds for _ in range(15))
    report("python -c 'import numpy'", f"{numpy:.3f} s")
    for name in SETS:
        for label, table in (("colours", TABLE), ("bare counts", ("--brains", "4", "--shotguns", "2"))):
            zdice("ask", "--rules", name, *table, cache=cache)
            run = zdice("ask", "--rules", name, *table, cache=cache, times=11)
            report(f"ask, {name}, {label}", f"{run.seconds:.3f} s, {run.seconds / numpy:.1f}x")
        report(f"advise(), {name}", python(__file__, "--library", name, env={"ZDICE_CACHE": cache}).output.strip())


def library(name: str) -> None:
    """Positions that optimal play meets, each asked for the first time."""
    import random

    import zdice as z
    from zdice.rules import chance, moves

    rules, positions, dice = z.load_rules(name), set(), random.Random(1)
    while len(positions) < 500:
        ready = z.position(rules)
        while ready:
            results = list(chance.outcomes(ready))
            played, _ = dice.choices(results, [float(share) for _, share in results])[0]
            if played.ended:
                break
            here = played.onward[0]
            positions.add(here)
            ready = None if (best := z.advise(here).best) == "stop" else moves.prepare(here, best)
    for part in ("best", "actions"):
        times = []
        for here in positions:
            began = time.perf_counter()
            getattr(z.advise(here), part)
            times.append(time.perf_counter() - began)
        print(f".{part}: median {median(times) * 1e6:.0f} us, slowest {max(times) * 1e6:.0f} us", end="; ")


def proof(cache: str) -> None:
    zdice("solve", "--exact")
    report("solve --exact, base", zdice("solve", "--exact", times=3))
    for name in SETS:
        report(f"solve --prove, {name}", zdice("solve", "--prove", "--rules", name))


def fractions(cache: str) -> None:
    for name in EXPANSIONS:
        report(f"solve --exact, {name}", zdice("solve", "--exact", "--rules", name))


def strategies(cache: str) -> None:
    zdice("odds", TWO_SHOTGUNS, cache=cache)
    for name in SETS:
        zdice("solve", "--rules", name, cache=cache)
        for strategy in (
            "optimal",
            "stop when brains >= 5 or shotguns >= 2; bus always",
            TWO_SHOTGUNS + "; bus always",
        ):
            report(f"odds, {name}, {strategy}", zdice("odds", strategy, "--rules", name, cache=cache))
    for ending in ("png", "html"):
        report(f"chart, base, .{ending}, the card's search included", zdice("chart", "--out", f"{cache}/card.{ending}"))


def games(cache: str) -> None:
    report("solve --players 2 --fresh, base", zdice("solve", "--players", "2", "--fresh", times=3))
    report("solve --players 3 --fresh, base", zdice("solve", "--players", "3", "--fresh"))
    for scores in ("9,11", "9,11,4", "9,11,4,2,7"):
        report(f"ask --scores {scores}", zdice("ask", *TABLE, "--scores", scores, "--seat", "1", cache=cache, times=5))
    for scores in ("14,9,11,4", "14,9,11,4,2,7,3,10"):
        report(f"ask --scores {scores}, final round", zdice("ask", *TABLE, "--scores", scores, "--seat", "2"))
    command = [sys.executable, "-u", "-m", "zdice", "coach", "--log", f"{cache}/game.csv"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=os.environ | {"ZDICE_CACHE": cache}
    ) as coach:
        assert coach.stdin and coach.stdout  # noqa: PT018
        times = []
        for line in ["", *["gb ys rf", "rb gb gb", "stop"] * 7, "gb gb gb", "stop"]:
            began = time.perf_counter()
            print(line, file=coach.stdin, flush=True)
            while not any(word in reply for reply in [coach.stdout.readline()] for word in ["to win"]):
                pass
            times.append(time.perf_counter() - began)
        coach.communicate()
    report("coach, a reply", f"median {median(times[1:]):.3f} s, slowest (the review) {max(times[1:]):.3f} s")


def duels(cache: str) -> None:
    for name in EXPANSIONS:
        report(f"solve --players 2 --fresh, {name}", zdice("solve", "--players", "2", "--fresh", "--rules", name))


def validate(cache: str) -> None:
    for turns in (410_000, 4_100_000):
        zdice(
            "simulate",
            TWO_SHOTGUNS,
            "--turns",
            str(turns),
            "--log",
            "rolls",
            "--out",
            f"{cache}/rolls.csv",
            cache=cache,
        )
        zdice("solve", cache=cache)
        run = zdice("validate", f"{cache}/rolls.csv", "--strategy", TWO_SHOTGUNS, cache=cache)
        report("validate, " + run.output.split("turns, ")[1].split(".")[0], run)


def simulate(cache: str) -> None:
    with contextlib.chdir("."):
        import zombiedice

    class Counted(zombiedice.examples.MinNumShotgunsThenStopsZombie):
        turns = 0

        def turn(self, state: object) -> None:
            Counted.turns += 1
            super().turn(state)

    began = time.perf_counter()
    for _ in range(5000):
        zombiedice.runGame([Counted("a"), Counted("b")])
    theirs = Counted.turns / (time.perf_counter() - began)
    zdice("simulate", "--turns", "1", cache=cache)
    ours = 3e7 / zdice("simulate", TWO_SHOTGUNS, "--turns", "30000000", cache=cache).seconds
    report(
        "turns a second", f"zombiedice {theirs:,.0f}; simulate, start-up included, {ours:,.0f}; {ours / theirs:.0f}x"
    )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--library"]:
        sys.exit(library(sys.argv[2]))
    with tempfile.TemporaryDirectory() as folder:
        for part in (solve, ask, proof, strategies, games, validate, simulate, fractions, duels):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part(folder)
