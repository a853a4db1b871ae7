"""Gymnasium environments. Importing this registers `ZombieDiceTurn-v0` and `ZombieDiceGame-v0`; see docs/grading.md."""

from random import Random
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from zdice.errors import InputError
from zdice.game.spelling import Spelling, read_strategy
from zdice.grading.table import Turn, regret
from zdice.numeric.arrays import Array
from zdice.reading.rule_files import load_rules
from zdice.rules.chance import check_can_score
from zdice.rules.dice import ITEMS
from zdice.rules.moves import legal_actions
from zdice.rules.position import Action, Bus, start
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, after_turn
from zdice.strategies.base import Best, legal_form

MOST = 9999  # any count is shown as no more than this

Info = dict[str, Any]


class TurnEnv(gymnasium.Env[Array, np.int64]):
    """One turn. The reward, at its end, is the brains banked."""

    objective = "optimal"

    def __init__(self, rules: RuleSet | str = "base") -> None:
        self.rules = load_rules(rules)
        best = read_strategy(self.rules, self.objective)
        assert isinstance(best, Best)
        self._best, self._actions = best, list(Action)[: 3 if self.rules.bus else 2]
        self._turn = Turn(start(self.rules), Standing((0, 0)), Random())
        self.action_space = spaces.Discrete(len(self._actions))
        self.observation_space = spaces.Box(0, MOST, self._observe().shape, np.int64)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        self._begin(Random(int(self.np_random.integers(2**63))))
        return self._observe(), self._info()

    def step(self, action: np.int64) -> tuple[Array, float, bool, bool, Info]:
        """An action that the mask forbids is replaced by the nearest that it allows."""
        if not self.action_space.contains(action):
            raise InputError(f"the action is one of {', '.join(f'{n} ({one})' for n, one in enumerate(self._actions))}")
        turn = self._turn
        if turn.is_over:
            raise InputError("the episode is over; call reset()")
        taken = legal_form(self._actions[action], self._legal())
        lost = regret(self._best.solved(turn.standing), turn.position, taken)
        turn.take(taken)
        turn.give_up(self._best)
        reward = self._after_the_turn() if turn.is_over else 0.0
        return self._observe(), reward, self._turn.is_over, False, self._info() | {"regret": lost}

    def _begin(self, random: Random) -> None:
        self._turn = Turn(start(self.rules), Standing((0, 0)), random)

    def _after_the_turn(self) -> float:
        """Returns the reward."""
        return float(self._turn.score)

    def _legal(self) -> list[Action]:
        return [Action.STOP] if self._turn.is_over else legal_actions(self._turn.position)

    def _info(self) -> Info:
        mask = np.array([action in self._legal() for action in self._actions], np.int8)
        return {"action_mask": mask, "position": self._turn.position}

    def _observe(self) -> Array:
        here = self._turn.position
        counts = [here.brains, here.shotguns, *here.feet_counts, *here.cup_counts]
        counts += [count for lot in here.lots for count in (lot.singles, lot.doubles, lot.aside)]
        counts += [(None, *ITEMS).index(here.item), (None, *Bus).index(here.bus), *self._of_the_game()]
        return np.minimum(counts, MOST, dtype=np.int64)

    def _of_the_game(self) -> list[int]:
        return []


class GameEnv(TurnEnv):
    """A game of two, in a random seat. The reward, at its end, is 1 for a win and 0.5 for a shared one."""

    objective = "win"

    def __init__(self, rules: RuleSet | str = "base", opponent: Spelling = "win") -> None:
        super().__init__(rules)
        check_can_score(self.rules, "no game would end")
        self._opponent = self._best if opponent == self.objective else read_strategy(self.rules, opponent)

    def _begin(self, random: Random) -> None:
        self._seat = random.randrange(2)
        while (standing := self._rivals_turns(Standing((0, 0)), random)).winners:
            pass  # it won before there was a choice to make
        self._turn = Turn(start(self.rules), standing, random)

    def _after_the_turn(self) -> float:
        random = self._turn.random
        standing = self._rivals_turns(after_turn(self.rules, self._turn.standing, self._turn.score), random)
        if standing.winners:
            return (self._seat in standing.winners) / len(standing.winners)
        self._turn = Turn(start(self.rules), standing, random)
        return 0.0

    def _rivals_turns(self, standing: Standing, random: Random) -> Standing:
        while not standing.winners and standing.seat != self._seat:
            (turn := Turn(start(self.rules), standing, random)).play_as(self._opponent)
            standing = after_turn(self.rules, standing, turn.score)
        return standing

    def _of_the_game(self) -> list[int]:
        standing = self._turn.standing
        return [standing.score, standing.rival_score, standing.seat, len(standing.closing)]


gymnasium.register("ZombieDiceTurn-v0", "zdice.gym:TurnEnv")
gymnasium.register("ZombieDiceGame-v0", "zdice.gym:GameEnv")
