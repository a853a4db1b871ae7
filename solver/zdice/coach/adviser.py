"""What each moment of a game is worth. All that has been worked out is kept, so that a review need solve nothing."""

from contextlib import ExitStack
from itertools import islice
from math import inf
from typing import NamedTuple

from zdice.advice.advise import Advice
from zdice.advice.objective import Objective, objective_for
from zdice.advice.wording import estimate_text
from zdice.coach.session import Moment
from zdice.game.winning import outlook_for
from zdice.rules.position import Position
from zdice.rules.ruleset import RuleSet, digest
from zdice.rules.standing import Standing, after_turn
from zdice.storage.cache import Cached
from zdice.turn.brains import solve
from zdice.turn.builder import graph_of
from zdice.turn.numbering import numbering_of, root_for, stage_of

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
        self._key = f"appraisals-{rules.game_fingerprint}-{objective}"
        kept = Cached(self._key, lambda: ({}, {})).facts
        self._known = {key: Appraisal(*fields) for key, fields in kept.items()}
        self._while_solving = ExitStack()
        self._solved_for: Standing | None = None
        self._solved_from: Position | None = None  # None for the whole turn

    def keep(self) -> None:
        """Leave the appraisals in the cache, for when this game is resumed or reviewed."""
        self._while_solving.close()
        latest = dict(islice(self._known.items(), max(len(self._known) - KEPT, 0), None))
        Cached(self._key, lambda: (latest, {}), fresh=True)

    def opening(self, standing: Standing) -> Opening:
        """For the chance to win, this needs no turn solved."""
        if self.objective == "brains":
            return Opening(solve(self.rules).value)
        outlook = outlook_for(self.rules, standing)
        chance = float(outlook.chances(standing)[standing.seat])
        return Opening(chance, None if outlook.solved else estimate_text(outlook.command, outlook.borrowed))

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
        if self.objective == "brains":
            return objective_for(self.rules, tokens, None, None)
        if self._solved_for is None:  # many turns are to come
            self._while_solving.enter_context(graph_of(self.rules).laid_out())
        if position and self._solved_for == standing and _covers(self._solved_from, position):
            position = self._solved_from
        objective = objective_for(self.rules, tokens, None, standing, position)  # which remembers the last few
        self._solved_for, self._solved_from = standing, position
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
        return digest((game, moment.position, [die.name for die in self.rules.dice], bool(moment.choices)))


def _covers(solved_from: Position | None, position: Position) -> bool:
    root = root_for(solved_from)
    return root is None or root.can_reach(stage_of(position))


def states_after(position: Position) -> float:
    """How many states a solve from this position takes; infinity, if it would be the whole turn anyway."""
    if (root := root_for(position)) is None:
        return inf
    sizes = numbering_of(position.rules).sizes
    return sum(size for stage, size in sizes.items() if root.can_reach(stage))
