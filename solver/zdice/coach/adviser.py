"""What each moment of a game is worth. All that has been worked out is kept, so that a review need solve nothing."""

from itertools import islice
from typing import NamedTuple

from zdice.advice.advise import Advice
from zdice.advice.objective import Objective, objective_for
from zdice.coach.session import Moment
from zdice.game.winning import outlook_for
from zdice.rules.ruleset import RuleSet, digest
from zdice.rules.standing import Standing, after_turn
from zdice.storage.cache import Cached
from zdice.turn.brains import solve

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
    estimated: bool = False
    command: str | None = None  # what would solve the game, if it is estimated


class Adviser:
    """Worths are for the player on turn: their chance to win, or for the objective `brains`, this turn's brains."""

    def __init__(self, rules: RuleSet, objective: str) -> None:
        self.rules, self.objective = rules, objective
        self._key = f"appraisals-{rules.game_fingerprint}-{objective}"
        kept = Cached(self._key, lambda: ({}, {})).facts
        self._known = {key: Appraisal(*fields) for key, fields in kept.items()}

    def keep(self) -> None:
        """Leave the appraisals in the cache, for when this game is resumed or reviewed."""
        latest = dict(islice(self._known.items(), max(len(self._known) - KEPT, 0), None))
        Cached(self._key, lambda: (latest, {}), fresh=True)

    def opening(self, standing: Standing) -> Opening:
        """For the chance to win, this needs no turn solved."""
        if self.objective == "brains":
            return Opening(solve(self.rules).value)
        outlook = outlook_for(self.rules, standing)
        return Opening(float(outlook.chances(standing)[standing.seat]), not outlook.solved, outlook.command)

    def banking(self, standing: Standing, brains: int) -> float:
        if self.objective == "brains":
            return brains
        return float(outlook_for(self.rules, standing).chances(after_turn(self.rules, standing, brains))[standing.seat])

    def solve_turn(self, standing: Standing, tokens: int = 0) -> Objective:
        """The slow part of any advice. The last few turns solved are remembered."""
        return objective_for(self.rules, tokens, None, standing if self.objective == "win" else None)

    def advice(self, moment: Moment) -> Advice:
        objective = self.solve_turn(moment.standing, moment.position.brain_tokens)
        return Advice(moment.position, objective, run_over=bool(moment.choices))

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
        return digest((game, moment.position, [die.name for die in self.rules.dice], bool(moment.choices)))
