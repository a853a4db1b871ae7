"""Speed and memory of the commands: python benchmarks/speed.py [--baseline PYTHON] [PART ...]

Each part is a function here. PYTHON is the interpreter of another install of zdice, to be timed beside this one.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

from common import TWO_SHOTGUNS, python, report, zdice

from zdice import load_rules

SETS = ("base", "heroes-bus", "sequel-bus")
EXPANSIONS = ("heroes", "santa", "sequel", "base-bus", "heroes-bus", "santa-bus")
DICE = ("--brains", "GGY", "--shotguns", "R", "--feet", "GY")
NO_SHOTGUN = ("gb", "yb", "gf")
HORDE = ("--rules", "sequel-bus")
BARE_COUNTS = ("--brains", "4", "--shotguns", "2")
SECOND_OF_EIGHT = ("--scores", "14,9,11,4,2,7,3,10", "--seat", "2")
TWELVE = "5,9,3,11,0,7,8,2,10,6,4,1"
RUNS = 5  # of a quick command, as a single run can be a third off


def beside(baseline: str | None, what: str, *args: str, times: int = RUNS) -> None:
    """Time a command with an empty cache, in this install and in the baseline."""
    ours = zdice(*args, times=times)
    if baseline:
        theirs = zdice(*args, interpreter=baseline)
        report(what, ours, theirs, f"{theirs.seconds / ours.seconds:.1f}x")
    else:
        report(what, ours)


def solve(cache: str, baseline: str | None) -> None:
    report("first ask, base, compilation included", zdice("ask", *DICE, uncompiled=True))
    for name in SETS:
        beside(baseline, f"solve, {name}", "solve", "--rules", name)
    zdice("solve", *HORDE, cache=cache)
    report("cache, sequel-bus", f"{sum(path.stat().st_size for path in Path(cache).iterdir()) / 2**20:.0f} MB")


def first(cache: str, baseline: str | None) -> None:
    """The first question, with nothing cached."""
    two_shotguns = ("--brains", "GGYY", "--shotguns", "RR")
    beside(baseline, "sequel-bus, two shotguns", "ask", *HORDE, *two_shotguns)
    beside(baseline, "sequel-bus, bare counts", "ask", *HORDE, *BARE_COUNTS)
    beside(baseline, "base, second of 8, final round", "ask", *DICE, *SECOND_OF_EIGHT)
    questions = {
        **{scores: (*DICE, "--scores", scores, "--seat", "1") for scores in ("5,9", "5,9,3,11", TWELVE)},
        "9,15,9,12, final round": (*DICE, "--scores", "9,15,9,12", "--seat", "3"),
        "5,9 to 20": (*DICE, "--scores", "5,9", "--seat", "1", "--set", "target=20"),
        # The whole turn is still to come, and far behind, it is a long one.
        **{f"{scores}, no shotgun": (*NO_SHOTGUN, "--scores", scores, "--seat", "1") for scores in ("5,9", "2,11")},
    }
    for label, question in questions.items():
        report(f"sequel-bus, {label}", zdice("ask", *HORDE, *question, times=RUNS))


def ask(cache: str, baseline: str | None) -> None:
    """Later questions."""
    for name in SETS:
        zdice("solve", "--rules", name, cache=cache)
        for label, dice in (("colours", DICE), ("bare counts", BARE_COUNTS)):
            zdice("ask", "--rules", name, *dice, cache=cache)
            asks = (zdice("ask", "--rules", name, *dice, cache=cache).seconds for _ in range(7))
            ratio = median(seconds / python("-c", "import numpy").seconds for seconds in asks)
            report(f"ask, {name}, {label}", f"{ratio:.1f} times `import numpy`")
        timed = python(str(Path(__file__).with_name("library.py")), name, env={"ZDICE_CACHE": cache})
        report(f"advise(), {name}", timed.output.strip())


def odds(cache: str, baseline: str | None) -> None:
    """Once the set is solved, and then with an empty cache."""
    zdice("solve", *HORDE, cache=cache)
    for strategy in (
        "optimal",
        TWO_SHOTGUNS,
        "stop when brains >= 5 or shotguns >= 2; bus always",
        TWO_SHOTGUNS + "; bus always",
        "stop when brains >= 12; bus always",
        "stop when rolls >= 5; bus always",
        "stop when shotguns >= 3; bus always",
    ):
        runs = (zdice("odds", strategy, *HORDE, cache=folder, times=3) for folder in (cache, None))
        report(f"odds, sequel-bus, {strategy}", *runs)


def larger(cache: str, baseline: str | None) -> None:
    for die in (die for die in load_rules("sequel-bus").dice if not die.hero):
        more = f"dice.{die.name}.count={die.number + 1}"
        report(f"solve, sequel-bus, {more}", zdice("solve", *HORDE, "--set", more))
    blue = "dice.blue.count=1", 'dice.blue.faces=["brain", "double-brain", "feet", "feet", "shotgun", "double-shotgun"]'
    report("solve, sequel-bus, a new kind of die", zdice("solve", *HORDE, "--set", blue[0], "--set", blue[1]))


def proof(cache: str, baseline: str | None) -> None:
    for name in SETS:
        report(f"solve --prove, {name}", zdice("solve", "--prove", "--rules", name))


def fractions(cache: str, baseline: str | None) -> None:
    for name in ("base", *EXPANSIONS):
        report(f"solve --exact, {name}", zdice("solve", "--exact", "--rules", name))


def games(cache: str, baseline: str | None) -> None:
    report("solve --scores, base, second of 8", zdice("solve", *SECOND_OF_EIGHT))
    for players in ("2", "3"):
        beside(baseline, f"solve --players {players} --fresh, base", "solve", "--players", players, "--fresh", times=1)


def duels(cache: str, baseline: str | None) -> None:
    for name in (*EXPANSIONS, "sequel-bus"):
        report(f"solve --players 2 --fresh, {name}", zdice("solve", "--players", "2", "--fresh", "--rules", name))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (solve, first, ask, odds, larger, proof, fractions, games, duels)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", metavar="PYTHON")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    given = parser.parse_args()
    for interpreter in filter(None, (sys.executable, given.baseline)):
        zdice("odds", interpreter=interpreter)  # so that no part pays for compiling
    for name in given.parts or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](folder, given.baseline)
