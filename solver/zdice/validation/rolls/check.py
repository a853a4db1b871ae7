"""Checking a roll log: it is streamed in batches past every mechanism, and then each is judged on its own evidence."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, compress

import numpy as np

from zdice.errors import InputError
from zdice.phrases import plural
from zdice.rules.standing import MOST_PLAYERS, Standing
from zdice.simulator.records import BUS, BUST, NONE, ROLL, STOP, Record, Records
from zdice.strategies.base import Strategy
from zdice.validation.read.evidence import Reading, at_line
from zdice.validation.report import RULES, SHOWN, Case, Report
from zdice.validation.rolls.breaches import Replayed
from zdice.validation.rolls.decisions import Bot, Decisions
from zdice.validation.rolls.dice import Dice
from zdice.validation.rolls.ending import Ending, Game, Turn
from zdice.validation.rolls.faces import Faces
from zdice.validation.rolls.logs import Logging


def check_rolls(
    report: Report, reading: Reading, batches: Iterator[tuple[Records, bool]], bots: list[Strategy]
) -> None:
    head, is_only = next(batches)
    if not len(head):
        raise InputError("there is no whole turn in this file")
    rules, counts, log = reading.rules, Counter[str](), Logging(reading.rules, head, reading.notes)
    faces, decisions, players = Faces(rules, log), Decisions(rules), _Players(reading, bots, log, head)
    for rows, is_last in chain([(head, is_only)], batches):
        rolls = log.believed(rows)
        if is_last and len(rolls) and rolls[-1]["action"] in (ROLL, BUS):  # the log may be cut off
            rolls[-1]["action"] = NONE
        if not counts:
            dice = Dice(rules, rolls, report.alpha, log)
        faces.see(batch := dice.see(rolls))
        ends_known = (rolls["action"] == STOP) | (rolls["score"] > 0)
        ends_known[: -1 if is_last else None] |= log.whole
        turns = rows[rows["last"]]  # each as its last row, but with the line of its first
        turns["line"] = rows["line"][rows["roll"] <= 1]
        report.example = report.example or _example(reading, turns[0], batch)
        decisions.see(batch, players.see(turns, batch, is_last), ends_known)
        counts.update(turn=int((turns["action"] <= BUST).sum()), roll=len(rolls), rolled=int(rolls["last"].sum()))

    counts["game"], cases = players.ending.games, dice.cases(counts["turn"])
    cases |= decisions.cases(cases, dice.refills, bool(bots), log.whole)
    cases |= {"faces": faces.case(report.alpha, counts["turn"]), "ending": players.ending.case(log.whole)}
    cases["log"] = log.case(list(cases.get("log", Case()).breaches))
    report.cases = {name: cases[name] for name in RULES if name in cases}
    report.sample = ", ".join(plural(counts[unit], unit) for unit in ("game", "turn", "roll") if counts[unit])
    report.comparisons = [*faces.comparisons(), dice.sound.get("draws", dice.main).draws.comparison()]
    wrong = [cases[name] for name, found in report.findings.items() if found.status == "wrong"]
    unseen = [f"{name}: {found.text}" for name, found in report.findings.items() if found.status == "unseen"]
    report.find_suspects = lambda: [suspect for case in wrong for suspect in (*case.suspects, *case.others)]
    report.find_blind_spots, report.find_lost = lambda: unseen, lambda: decisions.lost(counts["rolled"])


class _Players:
    """Who sits where in each game, and plays what. Players are known by their numbers in the `Reading`."""

    def __init__(self, reading: Reading, strategies: list[Strategy], log: Logging, head: Records) -> None:
        self.strategies, self.log, self.ending = strategies, log, Ending(reading.rules)
        order, names = reading.seats or [*dict.fromkeys(head["player"].tolist())], list(reading.players)
        numbered = all(player != NONE and names[player].isdecimal() for player in order)
        order = sorted(order, key=lambda player: int(names[player])) if numbered else order
        self.gaps = numbered and not log.whole  # with turns missing, only numbers tell the seats
        self.seated = order if self.gaps and not reading.seats else reading.seats
        # If the players change, then strategies go with seats.
        self.by_name = dict(zip(order, strategies, strict=False)) if len(order) <= len(strategies) else {}

    def see(self, turns: Records, batch: Replayed, is_last: bool) -> list[Bot]:
        """Check each game, and tell who played each turn that has rolls. `turns` has each one's last row."""
        log, bots, ends, by_dice = self.log, list[Bot](), batch.rolls["last"], np.zeros(len(turns), int)
        lost = batch.trace["dead"][ends] | (log.scored and not log.whole)  # there, a turn with no score is a bust
        by_dice[turns["roll"] > 0] = np.where(lost, 0, batch.trace["brains"][ends])
        turns["score"] = np.where(turns["score"] == NONE, by_dice, turns["score"])
        games = np.split(turns, np.flatnonzero(np.diff(turns["game"])) + 1)
        for rows in games:
            players, standings = rows["player"].tolist(), list[Standing]()
            seats = {player: seat for seat, player in enumerate(dict.fromkeys([*self.seated, *players]))}
            if (
                rows[0]["game"] != NONE
                and 2 <= len(seats) <= MOST_PLAYERS
                and (log.whole or (self.gaps and log.scored))
            ):
                lines, scores, actions = (rows[name].tolist() for name in ("line", "score", "action"))
                told = list(map(Turn, lines, [seats[player] for player in players], scores, actions))
                standings = self.ending.see(
                    Game(told, len(seats), seats.get(rows[-1]["winner"]), is_last and rows is games[-1], self.gaps)
                )
            plain = {player: self._bot(rows[0], player, seat) for player, seat in seats.items() if player in players}
            looking = {player for player, bot in plain.items() if bot.strategy and bot.strategy.uses_scores}
            for place, player in enumerate(players):
                if player not in looking:
                    bots.append(plain[player])
                else:  # past the point where a game makes sense, there is nothing to hold it to
                    bots.append(Bot(plain[player].strategy, standings[place]) if place < len(standings) else Bot())
        return list(compress(bots, (turns["roll"] > 0).tolist()))

    def _bot(self, row: Record, player: int, seat: int) -> Bot:
        if len(self.strategies) > 1 and player == NONE:
            raise InputError("several strategies need a player column")
        if 1 < len(self.strategies) <= seat and player not in self.by_name:
            raise at_line(row["line"], f"there are more players than the {len(self.strategies)} strategies")
        strategy = (
            self.by_name.get(player) or self.strategies[min(seat, len(self.strategies) - 1)]
            if self.strategies
            else None
        )
        if strategy and strategy.uses_scores and NONE in (row["game"], player):
            raise InputError(f"{strategy.name} looks at the scores, so the log needs game and player columns")
        return Bot(strategy)


def _example(reading: Reading, last: Record, batch: Replayed) -> str:
    """The first turn, from its `last` row."""
    parts = [batch.roll_text(at) for at in range(min(last["roll"], SHOWN))] + (["..."] if last["roll"] > SHOWN else [])
    parts += [] if last["score"] == NONE else [f"scores {last['score']}"]
    who = "" if last["player"] == NONE else f" (player {list(reading.players)[last['player']]})"
    return f"from line {last['line']}{who}: {' | '.join(parts)}"
