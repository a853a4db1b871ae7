"""Every seat's chance to win, part-way through a turn."""

import numpy as np

from zdice.advice.objective import Objective
from zdice.rules.position import Action, Position
from zdice.rules.standing import after_turn
from zdice.turn import Goal


def chances_after(objective: Objective, position: Position, action: Action) -> list[float]:
    """If the player on turn takes this action, and plays to win from then on."""
    rules, standing, solved = position.rules, objective.standing, objective.solved
    assert standing
    assert objective.chances
    assert isinstance(solved, Goal)
    if len(standing.scores) == 2:  # what one does not win the other does, so the turn need not be followed
        own = objective.worth(position, action)
        return [own if seat == standing.seat else 1 - own for seat in range(2)]
    scores = solved.scores(objective.shown(position), action)
    chances = np.zeros(len(standing.scores))
    for shown in np.flatnonzero(scores).tolist():
        banked = shown + objective.skipped if shown else 0
        chances += scores[shown] * objective.chances(after_turn(rules, standing, banked))
    return [float(chance) for chance in chances]
