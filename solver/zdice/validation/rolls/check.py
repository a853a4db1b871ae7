"""Checking a roll log: it is streamed in batches past every mechanism, and then each is judged on its own evidence."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain

from zdice.errors import InputError
from zdice.game.spelling import Spelling, read_strategies
from zdice.phrases import plural
from zdice.reading.rule_files import readings
from zdice.simulator.faults import FAULTS
from zdice.simulator.records import BUS, NO_SCORE, NONE, ROLL, STOP
from zdice.validation.evidence import Turn
from zdice.validation.read.reading import Reading, at_line
from zdice.validation.report import RULES, SHOWN, Case, Report
from zdice.validation.rolls.breaches import Replayed
from zdice.validation.rolls.decisions import Decisions
from zdice.validation.rolls.dice import Dice
from zdice.validation.rolls.engines import CLEARLY
from zdice.validation.rolls.faces import Faces
from zdice.validation.rolls.logs import Logging
from zdice.validation.rolls.players import Players

BATCH = 30_000  # rolls
LONGEST_GAME = 20_000  # turns


def check_rolls(
    every_turn: Iterator[Turn],
    reading: Reading,
    spellings: list[Spelling],
    alpha: float,
    known: Collection[str] = FAULTS,
) -> Report:
    """The log is checked under each reading of the refill side by side, for as long as it might be of either.

    To measure how it does on faults that it has no name for, some may be left out of those `known`.
    """
    head, is_only = next(batches := _batches(every_turn))
    if not head:
        raise reading.cut_off or InputError("there is no whole turn in this file")
    log, checks = Logging(reading.rules, head, reading.notes, known), list[_Check]()
    is_given = reading.rules.refill_is_given  # if not, the other reading is no fault
    for turns, is_last in chain([(head, is_only)], batches):
        rolls = log.believed(turns)
        if is_last and len(rolls) and rolls[-1]["action"] in (ROLL, BUS):  # the log may be cut off
            rolls[-1]["action"] = NONE
        checks = checks or [
            _Check(Dice(rules, rolls, alpha, log), Players(reading, read_strategies(rules, spellings), log, head))
            for rules in (replace(one, refill_is_given=is_given) for one in readings(reading.rules))
        ]
        replayed = {check: check.dice.see(rolls) for check in checks}
        best = max(check.dice.fit for check in checks)
        checks = [check for check in checks if check.dice.fit > best - check.dice.price + CLEARLY]
        for check in checks:
            check.see(turns, replayed[check], is_last)
    report, either = _best_reading(checks)
    if not is_given and not report.findings["refill"].evidence:
        report.refill = "either" if either else report.rules.refill
    return report


def _best_reading(checks: "list[_Check]") -> tuple[Report, bool]:
    """The report with least wrong, the printed reading's unless another is clearly likelier; and if both would do."""
    reports = {check: check.report() for check in checks}
    wrong = {check: sum(bool(one.evidence) for one in report.findings.values()) for check, report in reports.items()}
    sound = [check for check in checks if wrong[check] == min(wrong.values())]
    likely = [check for check in sound if check.dice.fit > max(other.dice.fit for other in sound) - CLEARLY]
    return reports[likely[0]], len(likely) > 1


class _Check:
    """A log under one rule set."""

    def __init__(self, dice: Dice, players: Players) -> None:
        self.dice, self.players, self.log = dice, players, dice.logging
        self.faces, self.decisions = Faces(dice.rules, self.log), Decisions(dice.rules, self.log.known)
        self.counts, self.example = Counter[str](), ""

    def see(self, turns: list[Turn], batch: Replayed, is_last: bool) -> None:
        self.faces.see(batch)
        rolls = batch.rolls
        ends_known = (rolls["action"] == STOP) | (rolls["score"] > 0)
        ends_known[: -1 if is_last else None] |= self.log.whole
        self.example = self.example or _example(turns[0], batch)
        self.decisions.see(batch, self.players.see(turns, batch, is_last), ends_known)
        played = sum(not turn.is_correction for turn in turns)
        self.counts.update(turn=played, roll=len(rolls), rolled=int(rolls["last"].sum()))

    def report(self) -> Report:
        dice, faces, decisions, log, counts = self.dice, self.faces, self.decisions, self.log, self.counts
        report, ending = Report(dice.alpha, dice.rules, example=self.example), self.players.ending
        counts["game"], (cases, blame) = ending.games, dice.cases(counts["turn"])
        cases |= decisions.cases(cases, blame, dice.refills, bool(self.players.strategies), log.whole)
        cases |= {"faces": faces.case(report.alpha, counts["turn"]), "log": log.case(cases.get("log", Case()))}
        cases["ending"], bank = ending.cases()
        cases["scores"] = _joined(cases["scores"], _joined(log.bank.case(log.known), bank))
        report.cases = {name: cases[name] for name in RULES if name in cases}
        touched = {rival: name for name in RULES if name in cases for rival in _doubts(cases[name], report)}
        for name, by in (touched | blame.touched).items():
            if name in report.cases:
                report.cases[name] = report.cases[name]._replace(unseen=f"what is unexplained under {by} touches it")
        report.sample = ", ".join(plural(counts[unit], unit) for unit in ("game", "turn", "roll") if counts[unit])
        report.comparisons = [*faces.comparisons(), dice.sound.get("draws", dice.main).draws.comparison()]
        wrong = [cases[name] for name, found in report.findings.items() if found.status == "wrong"]
        unseen = [f"{name}: {found.text}" for name, found in report.findings.items() if found.status == "unseen"]
        report.find_suspects = lambda: [suspect for case in wrong for suspect in (*case.suspects, *case.others)]
        report.find_blind_spots, report.find_lost = lambda: unseen, lambda: decisions.lost(counts["rolled"])
        return report


def _joined(one: Case, other: Case) -> Case:
    """Two lots of evidence on one mechanism. If either is sure, so are both."""
    if not any(breach.times for breach in other.breaches):
        return one._replace(unseen=other.unseen or one.unseen)
    if not (one.suspects or any(breach.times for breach in one.breaches)):
        return other
    suspects = [*dict.fromkeys([*one.suspects, *other.suspects])] if one.suspects and other.suspects else []
    return Case([*one.breaches, *other.breaches], one.tests, suspects, rivals=one.rivals and other.rivals)


def _doubts(case: Case, report: Report) -> Collection[str]:
    """The other mechanisms that may have caused the evidence in a case, if it has any."""
    has_failed = any(test.fails(report.alpha) for test in case.tests)
    return case.rivals if has_failed or any(breach.times for breach in case.breaches) else ()


def _batches(turns: Iterator[Turn]) -> Iterator[tuple[list[Turn], bool]]:
    """Whole games at a time, if there are games; and whether they end the log."""
    batch, rolls = list[Turn](), 0
    for turn in turns:
        if rolls >= BATCH and not (turn.player and 0 < turn.game == batch[-1].game):
            yield batch, False
            batch, rolls = [], 0
        elif rolls >= BATCH and (len(batch) > BATCH + LONGEST_GAME or rolls > 30 * BATCH):
            raise at_line(turn.lines[0], f"a game is longer than the limit of {LONGEST_GAME:,} turns")
        batch.append(turn)
        rolls += len(turn.rolls)
    yield batch, True


def _example(turn: Turn, batch: Replayed) -> str:
    """The log's first turn, as it was read."""
    size = len(turn.rolls)
    parts = [batch.roll_text(at) for at in range(min(size, SHOWN))]
    parts += [plural(size - SHOWN, "more roll")] if size > SHOWN else []
    parts += [] if turn.score == NO_SCORE else [f"scores {turn.score}"]
    who = f" (player {turn.player})" if turn.player else ""
    return f"from line {turn.lines[0]}{who}: {' | '.join(parts)}"
