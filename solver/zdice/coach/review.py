"""Looking back on a game. Skill is what decisions gave away; luck is what the dice gave or took."""

import os
import time
from dataclasses import dataclass, field
from typing import NamedTuple

from zdice.advice.wording import doing, gap_text, loss_text, verb
from zdice.checked import checked
from zdice.coach.adviser import Adviser
from zdice.coach.log import GameLog
from zdice.coach.session import Correction, Moment, Session, Step, Total
from zdice.coach.telling import scores_text
from zdice.errors import InputError, unknown
from zdice.phrases import aligned, plural
from zdice.progress import expect, task
from zdice.reading.rule_files import load_rules
from zdice.rules.moves import Loss
from zdice.rules.play import Roll, action_of
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet
from zdice.shown import Shown

TRIFLES = {"win": 0.002, "brains": 0.02}  # a smaller loss counts against skill, but is not listed
LISTED = 3  # mistakes printed for each player
_UNITS = {"win": "percentage points of chance to win", "brains": "brains"}


class Mistake(NamedTuple):
    turn: int  # which of the player's own turns
    scores: tuple[int, ...]
    position: Position
    did: str  # an action, or when Run Over, the brain given up
    best: str
    lost: float
    run_over: bool
    players: tuple[str, ...]  # whose `scores` those are


@dataclass
class Record:
    """One player's game. Luck and skill are changes in their chance to win, or in brains."""

    name: str
    luck: float = 0.0  # on their own turns; a turn given by its total is all luck
    skill: float = 0.0  # never above 0, which is perfect play
    decisions: int = 0
    mistakes: list[Mistake] = field(default_factory=list)  # worst first


@dataclass(frozen=True)
class Review(Shown):
    """Printed, it reads as `zdice review` does."""

    rules: RuleSet
    objective: str
    kind: str
    scores: tuple[int, ...]
    winners: list[str]  # none, if the game is not over
    players: list[Record]  # by seat, and then any who have left

    def lines(self) -> list[str]:
        scale, places = (100, 1) if self.objective == "win" else (1, 2)
        rows = [
            [
                one.name,
                f"{scale * one.luck:+z.{places}f}",
                f"{scale * one.skill:z.{places}f}" if one.decisions else "-",
                f"{len(one.mistakes)} in {plural(one.decisions, 'decision')}" if one.decisions else "none recorded",
            ]
            for one in self.players
        ]
        lines = [f"Review, in {_UNITS[self.objective]}{' (estimated)' if self.kind == 'approximate' else ''}"]
        lines += aligned([["player", "luck", "skill", "mistakes"], *rows], left=(0, 3))
        lines.append(
            "Luck is what a player's own dice gave or took. Skill is what their choices gave away; 0 is perfect."
        )
        for one in self.players:
            for mistake in one.mistakes[:LISTED]:
                lines += ["", *self._told(one.name, mistake)]
        return lines

    def _told(self, name: str, mistake: Mistake) -> list[str]:
        bus = mistake.position.bus
        if mistake.run_over:
            did, best = f"gave up {loss_text(mistake.did)}", f"giving up {loss_text(mistake.best)}"
        else:
            did, best = verb(Action(mistake.did), bus).done, doing(Action(mistake.best), bus)
        cost = gap_text(self.objective, mistake.lost)
        return [
            f"{name}, turn {mistake.turn}: {did}, but {best} was best. It cost {cost}.",
            f"  {mistake.position}",
            f"  {scores_text(mistake.players, mistake.scores)}",
        ]


@checked
def review(path: str | os.PathLike[str], rules: RuleSet | str | None = None, *, objective: str = "win") -> Review:
    """Each player's luck, skill and mistakes in a game that the coach or the app saved.

    The log names its rules, unless they came from a file. `objective` is `"win"` or `"brains"`.

    >>> import pathlib, tempfile, zdice
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     log = pathlib.Path(folder, "game.csv")
    ...     _ = log.write_text(
    ...         "game,player,turn,roll,die1,face1,die2,face2,die3,face3,bus,gave_up,action,score,players,rules\\n"
    ...         '1,Ann,1,1,g,b,g,b,g,b,,,stop,3,"Ann,Bo",rules 974884384a1742c9d78e (base)'
    ...     )
    ...     mistake = zdice.review(log).players[0].mistakes[0]
    >>> print(mistake.turn, mistake.did, mistake.best)
    1 stop roll
    """
    if objective not in TRIFLES:
        raise unknown("objective", objective, TRIFLES)
    session = GameLog(path).read(None if rules is None else load_rules(rules))
    if session is None or not session.steps:
        raise InputError(f"{path} holds no turns to review")
    adviser = Adviser(session.rules, session.objective(objective))
    found = review_of(session, adviser)
    adviser.keep()
    return found


def review_of(session: Session, adviser: Adviser) -> Review:
    _appraise_all(session, adviser)
    records, estimated = {name: Record(name) for name in session.scores}, False
    for turn, step in session.numbered():
        if isinstance(step.entry, Correction):
            continue
        record, standing = records[step.player], step.before.standing
        if step.begins_turn:
            opening = adviser.opening(standing)
            expected, estimated = opening.worth, estimated or opening.caveat is not None
        else:
            expected = _judge(step, turn, adviser, record)
        if isinstance(step.entry, Roll | Total):
            got = adviser.appraise(step.after).worth if step.banked is None else adviser.banking(standing, step.banked)
            record.luck += got - expected
    for record in records.values():
        record.mistakes.sort(key=lambda mistake: -mistake.lost)
    final, kind = session.now.standing, "approximate" if estimated else "floating point"
    winners = [session.players[seat] for seat in final.winners]
    return Review(session.rules, adviser.objective, kind, (*session.scores.values(),), winners, [*records.values()])


def _appraise_all(session: Session, adviser: Adviser) -> None:
    """Only a game that was not coached here has anything left to solve. Its second turn shows how long that takes."""
    moments = [step.after for step in session.steps if not step.after.position.is_start]
    turns: dict[object, list[Moment]] = {}
    for moment in moments:
        if not adviser.knows(moment):
            turns.setdefault(moment.standing, []).append(moment)
    with task("Reviewing the game", len(turns)) as advance:
        for done, turn in enumerate(turns.values(), 1):
            began = time.monotonic()
            for moment in turn:
                adviser.appraise(moment)
            if done == 2:
                expect("Reviewing the game", (time.monotonic() - began) * (len(turns) - done))
            advance(1)


def _judge(step: Step, turn: int, adviser: Adviser, record: Record) -> float:
    """Enter a decision in the player's record, and return the worth of what they chose."""
    before, entry = adviser.appraise(step.before), step.entry
    if isinstance(entry, Loss):
        did, best, chosen = entry.name(adviser.rules), str(before.give_up), adviser.appraise(step.after).worth
    else:
        did, best = action_of(entry) if isinstance(entry, Roll) else Action.STOP, before.best
        chosen = before.worths[did]
    lost = max(before.worth - chosen, 0.0)
    record.decisions += 1
    record.skill -= lost
    if lost >= TRIFLES[adviser.objective]:
        (players, standing), position, run_over = step.before.table, step.before.position, isinstance(entry, Loss)
        record.mistakes.append(Mistake(turn, standing.scores, position, did, best, lost, run_over, players))
    return chosen
