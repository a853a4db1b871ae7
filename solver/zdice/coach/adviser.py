"""What each moment of a game is worth. All that has been worked out is kept, so that a review need solve nothing."""

from itertools import islice
from typing import NamedTuple

from zdice.advice.advise import Advice
from zdice.advice.objective import Objective, objective_for
from zdice.advice.wording import estimate_text
from zdice.coach.session import Moment
from zdice.game.winning import outlook_for
from zdice.rules.position import Position, start
from zdice.rules.ruleset import RuleSet, digest
from zdice.rules.standing import Standing, after_turn
from zdice.storage.cache import Cached, Contents
from zdice.storage.source import GAME_CODE
from zdice.turn import Goal, solve, stage_of, turn_of

KEPT = 5000  # appraisals, the latest, for each rule set: some dozens of games


class Appraisal(NamedTuple):
    worths: dict[str, float]  # by action
    best: str
    give_up: str | None
    estimated: bool

    @property
    def worth(self) -> float:
        return self.worths[self.best]


class Opening(NamedTuple):
    """A turn before its first roll."""

    worth: float
    caveat: str | None = None  # what to say of it, if it is an estimate


class Adviser:
    """Worths are for the player on turn: their chance to win, or for the objective `brains`, this turn's brains."""

    def __init__(self, rules: RuleSet, objective: str) -> None:
        self.rules, self.objective = rules, objective
        self._known: dict[str, Appraisal] = {}
        key = f"appraisals-{rules.game_fingerprint}-{objective}"
        self._cached = Cached(key, (*GAME_CODE, "advice", "coach"), self._latest)
        self._known = {name: Appraisal(*fields) for name, fields in self._cached["appraisals"].items()}

    def keep(self) -> None:
        """Leave the appraisals in the cache, for when this game is resumed or reviewed."""
        self._cached.make()

    def _latest(self) -> Contents:
        yield "appraisals", dict(islice(self._known.items(), max(len(self._known) - KEPT, 0), None))

    def opening(self, standing: Standing) -> Opening:
        """For the chance to win, this needs no turn solved."""
        if self.objective == "brains":
            return Opening(solve(self.rules).value)
        outlook = outlook_for(self.rules, standing)
        chance = float(outlook.chances(standing)[standing.seat])
        return Opening(chance, None if outlook.solved else estimate_text(outlook.command))

    def banking(self, standing: Standing, brains: int) -> float:
        if self.objective == "brains":
            return brains
        return float(outlook_for(self.rules, standing).chances(after_turn(self.rules, standing, brains))[standing.seat])

    def solve_game_ahead(self, standing: Standing) -> None:
        """Work out all that a turn's score can lead to. Unlike a turn's solve, this must not be stopped half-way."""
        outlook = outlook_for(self.rules, standing)
        for brains in range(self.rules.target + outlook.reach):
            outlook.chances(after_turn(self.rules, standing, brains))

    def solve_turn(self, standing: Standing, position: Position | None = None) -> Objective:
        """The slow part of any advice: the whole turn, or at least all that can follow a position."""
        tokens = position.brain_tokens if position else 0
        objective = objective_for(self.rules, tokens, None, standing if self.objective == "win" else None)
        if isinstance(objective.solved, Goal):  # the last few of which are remembered
            objective.solved.solve_from(stage_of(position or start(self.rules)))
        return objective

    def advice(self, moment: Moment) -> Advice:
        return Advice(moment.position, self.solve_turn(moment.standing, moment.position), run_over=bool(moment.choices))

    def knows(self, moment: Moment) -> bool:
        return self._name(moment) in self._known

    def appraise(self, moment: Moment) -> Appraisal:
        if (name := self._name(moment)) not in self._known:
            advice = self.advice(moment)
            worths = {str(action): prospect.value for action, prospect in advice.actions.items()}
            self._known[name] = Appraisal(worths, advice.best, advice.give_up, advice.kind == "approximate")
        return self._known[name]

    def _name(self, moment: Moment) -> str:
        """An estimate must not stand in for the answer once the game has been solved."""
        game = (moment.standing, outlook_for(self.rules, moment.standing).solved) if self.objective == "win" else None
        return digest((game, tuple(moment.position), [die.name for die in self.rules.dice], bool(moment.choices)))


def states_after(position: Position) -> int:
    """How many states a solve from this position takes."""
    return turn_of(position.rules).size_from(stage_of(position))
