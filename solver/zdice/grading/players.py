"""Any bot as a player in a duel, with its own code under guard."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from zdice.errors import InputError
from zdice.grading.guard import Guard
from zdice.grading.table import Turn
from zdice.grading.zombies import Zombie, is_zombie, our_package
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing
from zdice.strategies.base import Strategy
from zdice.strategies.function import Function

PATIENCE = 5  # seconds that a bot may take over one turn
BUDGET, FEWEST_GAMES = 20, 30  # seconds of a bot's own in all, and the games that it must have played by then


class Watched(Function):
    """A function whose every call is under guard."""

    def __init__(self, rules: RuleSet, function: Callable[..., object], guard: Guard) -> None:
        super().__init__(rules, function)
        self._guard = guard

    def ask(self, position: Position, standing: Standing | None) -> Action:
        with self._guard.theirs():
            return super().ask(position, standing)


class Asked(Watched):
    """One that may be random or remember, and so is asked just once. If it takes `rolls`, it is told them."""

    def __init__(self, rules: RuleSet, function: Callable[..., object], guard: Guard) -> None:
        self._told = partial(function, rolls=0) if counts_rolls(function) else None
        super().__init__(rules, self._told or function, guard)

    def chances(self, position: Position, rolls: int = 1, standing: Standing | None = None) -> dict[Action, float]:
        if self._told:
            self._told.keywords["rolls"] = rolls
        return {self.ask(position, standing): 1.0}


def counts_rolls(function: Callable[..., object]) -> bool:
    return "rolls" in inspect.signature(function).parameters


class Guarded:
    """A `duel.Player`, which stops early if the bot is slow."""

    def __init__(self, guard: Guard, bot: Zombie | Strategy) -> None:
        self._guard, self._bot, self._games = guard, bot, 0

    def play(self, turn: Turn, round_number: int) -> None:
        if isinstance(self._bot, Zombie):
            self._bot.play(turn, round_number)
        else:
            turn.play_as(self._bot)
        if self._guard.seconds > BUDGET and self._games < FEWEST_GAMES:
            took = f"{self._games} games took {BUDGET} seconds"
            raise InputError(f"{self._guard.name} is too slow to grade ({self._guard.last_seen_at}): {took}")

    def game_over(self, standing: Standing, seat: int) -> bool:
        if isinstance(self._bot, Zombie):
            self._bot.game_over(standing, seat)
        self._games += 1
        return self._guard.seconds <= BUDGET

    @property
    def notes(self) -> list[str]:
        notes = list(self._bot.notes.values()) if isinstance(self._bot, Zombie) else []
        notes += self._guard.notes
        if self._guard.seconds > BUDGET:
            notes.append(f"It is slow, so it played only {self._games:,} games.")
        return notes


@contextmanager
def seated(rules: RuleSet, bot: object, guard: Guard) -> Iterator[Guarded]:
    """`bot` is a strategy, a function, or a bot for `zombiedice`."""
    if isinstance(bot, Strategy):
        yield Guarded(guard, bot)
    elif is_zombie(bot):
        with our_package(bot) as package:
            yield Guarded(guard, Zombie(bot, guard, package.GAME_STATE))
    else:
        assert callable(bot)
        yield Guarded(guard, Asked(rules, bot, guard))
