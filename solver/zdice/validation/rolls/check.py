"""Checking a roll log: it is streamed in batches past every mechanism, and then each is judged on its own evidence."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby

import numpy as np

from zdice.errors import InputError
from zdice.phrases import plural
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import MOST_PLAYERS, Standing
from zdice.simulator.faults import FAULTS
from zdice.simulator.records import NONE, STOP, Records
from zdice.strategies.base import Strategy
from zdice.validation.read.evidence import LONGEST_GAME, Notes, Turn, at_line
from zdice.validation.report import RULES, SHOWN, Finding, Report, Suspect, result_text
from zdice.validation.rolls.breaches import roll_text
from zdice.validation.rolls.decisions import Bot, Decisions
from zdice.validation.rolls.dice import NO_BUSTS, Case, Dice
from zdice.validation.rolls.ending import Ending, Game
from zdice.validation.rolls.engines import option_text
from zdice.validation.rolls.faces import Faces
from zdice.validation.rolls.logs import Logging
from zdice.validation.stats import about

BATCH = 30_000  # rolls, or a little more so as to end with a game
REFILLS_TO_SEE = 300  # to rule out even a refill that takes the shotgun dice
DECISIONS_TO_SEE = 30


def check_rolls(
    report: Report, rules: RuleSet, turns: Iterator[Turn], strategies: list[Strategy], notes: Notes
) -> None:
    batches = _batches(turns)
    if not (first := next(batches, None)):
        raise InputError("there is no whole turn in this file")
    check = _Check(report, rules, strategies, notes, first[0])
    for batch, is_last in chain([first], batches):
        check.see(batch, is_last)
    check.conclude()


def _batches(turns: Iterator[Turn]) -> Iterator[tuple[list[Turn], bool]]:
    """With each, whether it is the last."""
    batch, size, in_game = list[Turn](), 0, 0
    for turn in turns:
        in_game = in_game + 1 if batch and turn.game is not None and turn.game == batch[-1].game and turn.player else 0
        if in_game > LONGEST_GAME or size > 100 * BATCH:
            raise at_line(turn.line, f"a game is longer than the limit of {LONGEST_GAME:,} turns")
        if size >= BATCH and not in_game:
            yield batch, False
            batch, size = [], 0
        batch.append(turn)
        size += len(turn.rolls) or 1
    if batch:
        yield batch, True


class _Check:
    def __init__(
        self, report: Report, rules: RuleSet, strategies: list[Strategy], notes: Notes, head: list[Turn]
    ) -> None:
        self.report, self.rules, self.strategies, self.notes = report, rules, strategies, notes
        self.log = Logging(rules, head, notes)
        self.faces = Faces(rules, self.log)
        self.decisions, self.ending = Decisions(rules), Ending(rules)
        self.dice: Dice
        self.counts = Counter[str]()
        names = notes.players or [*dict.fromkeys(turn.player or "" for turn in head)]
        self.numbered = sorted(names, key=int) if all(name.isdecimal() for name in names) else []
        self.players = dict(zip(self.numbered or names, strategies, strict=False))
        self.by_name = len(names) <= len(strategies)  # or else the players change, and strategies go with seats

    def see(self, turns: list[Turn], is_last: bool) -> None:
        rolls = self.log.rolls_of(turns, is_last)
        if not self.counts:
            self.dice = Dice(self.rules, rolls, self.report.alpha, self.log)
            self.report.example = _example(self.rules, turns[0], rolls)
        trace = self.dice.see(rolls)
        self.faces.see(rolls, trace)
        ends_known = (rolls["action"] == STOP) | (rolls["score"] > 0)
        if self.log.whole:  # but the log's last turn may be cut off
            ends_known[: -1 if is_last else None] = True
        bots = [bot for turn, bot in zip(turns, self._bots(turns, rolls, trace, is_last), strict=True) if turn.rolls]
        self.decisions.see(rolls, trace, bots, ends_known)
        self.counts.update(turn=sum(not turn.change for turn in turns), roll=len(rolls), rolled=len(bots))
        self.counts.update(decision=int((~trace["over"]).sum()))

    def _bots(self, turns: list[Turn], rolls: Records, trace: Records, is_last: bool) -> Iterator[Bot]:
        """Check each game, and tell who played each turn, from what standing."""
        lost = trace["dead"] | (self.log.scored and not self.log.whole)  # there, a turn with no score is a bust
        by_dice = iter(np.where(lost, 0, trace["brains"])[rolls["last"]].tolist())
        for label, group in groupby(turns, lambda turn: turn.game):
            played = list(group)
            from_dice = [next(by_dice) if turn.rolls else 0 for turn in played]
            numbered = [] if self.log.whole else self.numbered  # with turns missing, only numbers tell the seats
            banked = [dice if turn.score is None else turn.score for turn, dice in zip(played, from_dice, strict=True)]
            names: list[str | None] = [*self.notes.players, *numbered, *(turn.player for turn in played)]
            seats, standings = {name: seat for seat, name in enumerate(dict.fromkeys(names))}, list[Standing]()
            if (
                label is not None
                and 2 <= len(seats) <= MOST_PLAYERS
                and (self.log.whole or (numbered and self.log.scored))
            ):
                standings = self.ending.see(
                    Game(played, banked, seats, is_last and played[-1] is turns[-1], bool(numbered))
                )
            for place, turn in enumerate(played):
                strategy = self._strategy(turn, seats[turn.player])
                if not (strategy and strategy.uses_scores):
                    yield Bot(strategy)
                elif label is None or turn.player is None:
                    raise InputError(f"{strategy.name} looks at the scores, so the log needs game and player columns")
                else:
                    yield Bot(strategy, standings[place]) if place < len(standings) else Bot()

    def _strategy(self, turn: Turn, seat: int) -> Strategy | None:
        if len(self.strategies) < 2:
            return self.strategies[0] if self.strategies else None
        if turn.player is None:
            raise InputError("several strategies need a player column")
        if self.by_name and turn.player in self.players:
            return self.players[turn.player]
        if seat >= len(self.strategies):
            raise at_line(turn.line, f"there are more players than the {len(self.strategies)} strategies")
        return self.strategies[seat]

    def conclude(self) -> None:
        report, counts, log = self.report, self.counts, self.log
        counts["game"] = self.ending.games
        report.sample = ", ".join(plural(counts[unit], unit) for unit in ("game", "turn", "roll") if counts[unit])
        cases = self.dice.cases() | {"faces": self._faces_case(), "ending": self._ending_case()}
        cases["decisions"] = self._decisions_case(cases)
        others = cases.get("log", Case([], [], [])).breaches
        unseen = "" if log.has_busts else "no roll in it is a bust; a longer log would tell if they are left out"
        cases["log"] = Case(log.breaches + others, [], log.suspects, unseen)
        cases = {name: cases[name] for name in RULES if name in cases}
        report.tests = [test for case in cases.values() for test in case.tests]
        report.findings = {name: self._finding(name, case) for name, case in cases.items()}
        wrong = [case for name, case in cases.items() if report.findings[name].status == "wrong"]
        suspects = [one._replace(text=one.text.removeprefix("or ")) for case in wrong for one in case.suspects]
        unseen_ones = [f"{name}: {found.text}" for name, found in report.findings.items() if found.status == "unseen"]
        report.find_suspects, report.find_blind_spots = lambda: suspects, lambda: unseen_ones
        report.find_lost = lambda: self.decisions.lost(counts["decision"] / max(counts["rolled"], 1))
        report.comparisons = [
            *self.faces.comparisons(),
            self.dice.sound.get("draws", self.dice.main).draws.comparison(),
        ]

    def _finding(self, name: str, case: Case) -> Finding:
        failed = sorted((test for test in case.tests if test in self.report.failed), key=lambda test: test.p)
        if not (case.breaches or failed):
            return Finding("unseen", case.unseen + self._remedy(name, case)) if case.unseen else Finding("right")
        evidence, told = [result_text(test) for test in failed[:SHOWN]], list(case.story)
        kinds = Counter[str]()
        for breach in case.breaches:
            kinds[breach.events[0].kind] += breach.times
            for place, event in enumerate(breach.events):
                self.report.add_event(event, 0 if place else breach.times)
        if kinds:
            evidence.insert(0, "Cannot happen: " + "; ".join(f"{kind} ({n:,})" for kind, n in kinds.most_common()))
            told = min(case.breaches, key=lambda breach: breach.events[0].line or 0).story
        evidence += (
            ["The first turn that shows it:" if kinds else "The turn that points to it most:"] if told[1:] else []
        )
        symptom = kinds.most_common(1)[0][0] if kinds else "its counts are too far from those expected"
        text = "; ".join(suspect.text for suspect in case.suspects[:SHOWN]) or f"no known fault fits: {symptom}"
        return Finding("wrong", text, (*evidence, *told))

    def _remedy(self, name: str, case: Case) -> str:
        """What would rule out a fault of the dice that this log cannot."""
        if not case.unseen.startswith("cannot rule out"):
            return ""
        if name == "refill" and 0 < self.dice.refills < REFILLS_TO_SEE:
            needed = about(self.counts["turn"] * REFILLS_TO_SEE / self.dice.refills)
            return f" from {plural(self.dice.refills, 'refill')}; {needed} turns would, or a bolder bot"
        if name == "refill" and self.decisions.habits.short_cup and not self.strategies:
            return f": none occurs, and {self.decisions.habits.short_cup.total():,} turns end there; --strategy would"
        if name in ("scores", "rescue", "item", "bus") and not self.log.scored:
            return "; a score for each turn would"
        return "; longer turns, or more of them, would" if name != "bus" else "; more turns on the bus would"

    def _faces_case(self) -> Case:
        alpha, tests = self.report.alpha, self.faces.tests()
        if not self.log.whole:
            return Case(self.faces.lacking, tests, self.faces.suspects(alpha), NO_BUSTS)
        times = self.faces.shortfall(alpha)
        unseen = f"too few throws to show one wrong side; {about(max(self.counts['turn'] * times, 200))} turns would"
        return Case(self.faces.lacking, tests, self.faces.suspects(alpha), unseen if times > 1 else "")

    def _ending_case(self) -> Case:
        left = [FAULTS[suspect.name] for suspect in self.ending.suspects() if suspect.name in FAULTS]
        if not self.log.whole:
            return Case(self.ending.breaches, [], self.ending.suspects(), NO_BUSTS)
        if not self.ending.games:
            return Case([], [], [], "the log has no games; game and player columns would show it")
        unseen = f"no game tells it from {left[0]}; about 200 games would" if left else ""
        return Case(self.ending.breaches, [], self.ending.suspects(), unseen)

    def _decisions_case(self, cases: dict[str, Case]) -> Case:
        """Departures that the engine may have forced go to its mechanisms in `cases`."""
        bot, refill = self.decisions, cases["refill"]
        against, habit = dict(bot.against), bot.habits.rule()
        if "refill" in against and (refill.breaches or refill.suspects or refill.unseen.startswith("it cannot")):
            del against["refill"]
        elif "refill" in against and not self.dice.refills:
            own_choice = bot.habits.rule(with_short_cup=True) if habit else bot.early_stops and not bot.suspects
            if not (own_choice and "decisions" in against):
                suspect = Suspect("no-refill", f"{FAULTS['no-refill']}, or {option_text('refill', 'never')}")
                cases["refill"] = Case([against.pop("refill")], [], [suspect])
        if "bus" in against and "decisions" not in against and not bot.left_bus:
            suspect = Suspect("leave_bus=only-chasing", option_text("leave_bus", "only-chasing"))
            cases["bus"] = Case([*cases["bus"].breaches, against.pop("bus")], [], [*cases["bus"].suspects, suspect])
        plays = f'it plays "{habit}"' if habit else ""
        suspects = bot.suspects or ([Suspect("other-rule", plays)] if habit else [])
        unseen = "too few decisions; a longer log would show it" if bot.judged < DECISIONS_TO_SEE else ""
        if not self.strategies:
            unseen = "; ".join(filter(None, [plays, "give --strategy to check it"]))
        return Case(list(against.values()), bot.tests(), suspects, unseen)


def _example(rules: RuleSet, turn: Turn, rolls: Records) -> str:
    parts = [roll_text(rules, thrown) for thrown in rolls["thrown"][: min(len(turn.rolls), SHOWN)]]
    parts += ["..."] if len(turn.rolls) > SHOWN else []
    parts += [] if turn.score in (None, NONE) else [f"scores {turn.score}"]
    return f"from line {turn.line}{f' (player {turn.player})' if turn.player else ''}: {' | '.join(parts)}"
