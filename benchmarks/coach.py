"""How long the coach keeps a player waiting, at a real terminal: `python benchmarks/coach.py horde 4`.

A whole game is played with random dice, following the advice. The first seat types each roll, and the others their
totals. Lines come three seconds apart; the baseline types them with no pause, which leaves no time to solve ahead.
"""

import os
import random
import sys
import tempfile
import time
from statistics import median

import pexpect
from common import report

from zdice import Action, Position, load_rules
from zdice.coach.session import Session, read_players
from zdice.coach.typed import read_entry
from zdice.rules.moves import hand_size
from zdice.rules.play import ready_for

TOTALS = ("bust", "1", "2", "3", "4", "5")


def roll(position: Position, action: Action, dice: random.Random) -> str:
    ready, faces = ready_for(position, action), {die.name: die.faces for die in position.rules.dice}
    hand = [*ready.feet.elements(), *dice.sample([*ready.cup.elements()], hand_size(ready.bus) - ready.feet_count)]
    words = [f"{name} {dice.choices(*zip(*faces[name], strict=True))[0]}" for name in hand]
    if action is Action.BUS:
        words.append(f"bus {dice.choices(*zip(*position.rules.bus, strict=True))[0]}")
    return ", ".join(words)


def next_line(session: Session, reply: str, dice: random.Random) -> str:
    now = session.now
    if now.standing.seat:
        return dice.choice(TOTALS)
    if now.choices:
        return next(iter(now.choices))
    return "stop" if "STOP" in reply else roll(now.position, Action.BUS if "THE BUS" in reply else Action.ROLL, dice)


def waits(rules: str, players: str, pause: float) -> list[float]:
    """Seconds from each line to the next prompt. The last reply includes the review."""
    session, dice, times = Session(load_rules(rules), read_players(players)), random.Random(1), []
    with tempfile.TemporaryDirectory() as folder:
        args = ["-m", "zdice", "coach", "--rules", rules, "--players", players, "--log", f"{folder}/game.csv"]
        coach = pexpect.spawn(
            sys.executable, args, env=os.environ | {"ZDICE_CACHE": folder}, encoding="utf-8", timeout=600
        )
        coach.delaybeforesend = None
        coach.expect_exact("> ")
        while not session.now.standing.winners:
            line = next_line(session, coach.before, dice)
            session.enter(read_entry(session, line))
            time.sleep(pause)
            began = time.perf_counter()
            coach.sendline(line)
            coach.expect_exact("> ")
            times.append(time.perf_counter() - began)
        coach.sendline("quit")
        coach.expect(pexpect.EOF)
    return times


if __name__ == "__main__":
    rules, players = sys.argv[1:] or ("horde", "4")
    for pause in (3, 0):
        first, *others, last = waits(rules, players, pause)
        report(
            f"coach, {rules}, {players} players, {pause} s between lines",
            f"first reply {first:.2f} s",
            f"then median {median(others):.3f} s, slowest {max(others):.2f} s, of {len(others)}",
            f"the review {last:.2f} s",
        )
