"""Speed and memory of the commands: python benchmarks/speed.py [--baseline PYTHON] [PART ...]

Each part is a function here. PYTHON is the interpreter of another install of zdice, to be timed beside this one.
"""

import argparse
import functools
import shutil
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
BOT = """import random, zombiedice
class Coin:
    def turn(self, gameState):
        while zombiedice.roll() and random.random() < 0.5:
            pass
"""
RUNS = 5  # of a quick command, as a single run can be a third off


def beside(
    baseline: str | None, what: str, *args: str, times: int = RUNS, solved: bool = False, uncompiled: bool = False
) -> None:
    """Time a command in this install and in the baseline: with an empty cache, or else with Horde `solved`."""
    runs = []
    for interpreter in filter(None, (sys.executable, baseline)):
        with tempfile.TemporaryDirectory() as cache:
            if solved:
                shutil.copytree(_horde_solved_by(interpreter).name, cache, dirs_exist_ok=True)
            runs.append(
                zdice(
                    *args, cache=cache if solved else None, times=times, uncompiled=uncompiled, interpreter=interpreter
                )
            )
    report(what, *runs, *(f"{runs[0].seconds / theirs.seconds:.2g}" for theirs in runs[1:]))


@functools.cache
def _horde_solved_by(interpreter: str) -> tempfile.TemporaryDirectory[str]:
    cache = tempfile.TemporaryDirectory()
    zdice("solve", *HORDE, cache=cache.name, interpreter=interpreter)
    return cache


def installed(cache: str, baseline: str | None) -> None:
    """Straight after an install, with nothing compiled."""
    beside(baseline, "ask 4 2", "ask", "4", "2", times=1, uncompiled=True)
    beside(baseline, "ask with scores", "ask", *DICE, "--scores", "5,9", "--seat", "1", times=1, uncompiled=True)


def solve(cache: str, baseline: str | None) -> None:
    for name in SETS:
        beside(baseline, f"solve --fresh, {name}", "solve", "--fresh", "--rules", name, times=1)


def tail(cache: str, baseline: str | None) -> None:
    """Once Horde is solved: a question whose `holds_up_to` needs every brain count."""
    beside(
        baseline, "sequel-bus, the far tail", "ask", *HORDE, "--feet", "GGG", "--item", "helmet", times=1, solved=True
    )


def first(cache: str, baseline: str | None) -> None:
    """The first question, with nothing cached."""
    beside(baseline, "base, second of 8, final round", "ask", *DICE, *SECOND_OF_EIGHT)
    questions = {
        "two shotguns": ("--brains", "GGYY", "--shotguns", "RR"),
        "one shotgun": DICE,
        "bare counts": BARE_COUNTS,
        "one shotgun, at 5 to 9": (*DICE, "--scores", "5,9", "--seat", "1"),
        "one shotgun, among twelve": (*DICE, "--scores", TWELVE, "--seat", "1"),
        "no shotgun, at 2 to 11": (*NO_SHOTGUN, "--scores", "2,11", "--seat", "1"),  # far behind, a turn is long
    }
    for label, question in questions.items():
        beside(baseline, f"sequel-bus, {label}", "ask", *HORDE, *question, times=1)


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
    """Once the set is solved."""
    for strategy in (
        "optimal",
        TWO_SHOTGUNS,
        TWO_SHOTGUNS + "; bus always",
    ):
        beside(baseline, f"odds, sequel-bus, {strategy}", "odds", strategy, *HORDE, times=1, solved=True)


def larger(cache: str, baseline: str | None) -> None:
    for die in (die for die in load_rules("sequel-bus").dice if not die.hero):
        more = f"dice.{die.name}.count={die.number + 1}"
        report(f"solve, sequel-bus, {more}", zdice("solve", *HORDE, "--set", more))
    blue = "dice.blue.count=1", 'dice.blue.faces=["brain", "double-brain", "feet", "feet", "shotgun", "double-shotgun"]'
    report("solve, sequel-bus, a new kind of die", zdice("solve", *HORDE, "--set", blue[0], "--set", blue[1]))


def proof(cache: str, baseline: str | None) -> None:
    for name in SETS:
        beside(baseline, f"solve --prove, {name}", "solve", "--prove", "--rules", name, times=1)


def fractions(cache: str, baseline: str | None) -> None:
    for name in ("base", *EXPANSIONS):
        report(f"solve --exact, {name}", zdice("solve", "--exact", "--rules", name))


def games(cache: str, baseline: str | None) -> None:
    report("solve --scores, base, second of 8", zdice("solve", *SECOND_OF_EIGHT))
    beside(baseline, "solve --players 2 --fresh, base", "solve", "--players", "2", "--fresh", times=3)


def tools(cache: str, baseline: str | None) -> None:
    """With an empty cache, and then again."""
    bot = Path(cache, "bot.py")
    bot.write_text(BOT)
    for label, command in (("grade", ("grade", str(bot))), ("compare", ("compare", "--vary", "shotguns=2,3,4"))):
        report(label, zdice(*command, cache=cache), zdice(*command, cache=cache))


def duels(cache: str, baseline: str | None) -> None:
    for name in (*EXPANSIONS, "sequel-bus"):
        report(f"solve --players 2 --fresh, {name}", zdice("solve", "--players", "2", "--fresh", "--rules", name))


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (installed, solve, first, tail, ask, odds, larger, proof, fractions, games, tools, duels)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", metavar="PYTHON")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    given = parser.parse_args()
    for interpreter in filter(None, (sys.executable, given.baseline)):
        for command in (("odds", "--rules", "bus"), ("ask", *DICE, *SECOND_OF_EIGHT), ("solve", "--prove")):
            zdice(*command, interpreter=interpreter)  # so that no part pays for compiling
    for name in given.parts or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](folder, given.baseline)
