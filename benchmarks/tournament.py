"""Our bot against the zombiedice package's example bots, in that engine: python benchmarks/tournament.py [GAMES]"""

import contextlib
import io
import random
import sys
from concurrent.futures import ProcessPoolExecutor

from common import TWO_SHOTGUNS, report

import zdice
from zdice.bot import WinZombie
from zdice.grading.zombies import RULES

with contextlib.chdir("."):
    import zombiedice

# Each bot's class and arguments, and the same as a rule. The rest never finish: they crash, sleep or wait for a person.
BOTS = [
    ("MonteCarloZombie", (), None),
    ("MinNumShotgunsThenStopsZombie", (2,), TWO_SHOTGUNS),
    ("MinNumShotgunsThenStopsZombie", (1,), "stop when shotguns >= 1"),
    ("MinNumShotgunsThenStopsOneMoreZombie", (), None),
    ("RandomCoinFlipZombie", (), "stop when coin"),
    ("AlwaysRollsTwiceZombie", (), "stop when rolls >= 2"),
    ("RollsUntilInTheLeadZombie", (), "stop when lead <= 0 and lead + brains > 0 or lead > 0 and shotguns >= 2"),
]
GAMES = int(sys.argv[1]) if sys.argv[1:] else 20_000


def play(bot: tuple[str, tuple[int, ...], str | None]) -> None:
    kind, args, rule = bot
    random.seed(1)
    with contextlib.redirect_stdout(io.StringIO()):
        zombiedice.runTournament([WinZombie(), getattr(zombiedice.examples, kind)("other", *args)], GAMES)
    state = zombiedice.TOURNAMENT_STATE
    share, computed = (state["WINS"]["zdice"] + state["TIES"]["zdice"] / 2) / GAMES, ""
    if rule:
        chance = zdice.match(["win", rule], RULES, shuffle_seats=True).wins[0]
        computed = f"{chance:.2%} ({(share - chance) / (chance * (1 - chance) / GAMES) ** 0.5:+.1f} standard errors)"
    report(
        f"{kind}{args or ''}",
        state["WINS"]["zdice"],
        state["WINS"]["other"],
        state["TIES"]["zdice"],
        f"{share:.2%}",
        computed,
    )


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(play, BOTS))
