"""Bots written for the `zombiedice` package: a class with `turn(self, gameState)`, which calls `zombiedice.roll()`.

While one is loaded or played, that package's `roll` and its tournaments are ours. It need not be installed.
"""

import contextlib
import copy
import importlib.util
import inspect
import os
import random
import sys
from collections.abc import Callable, Iterator
from functools import cache
from types import ModuleType, SimpleNamespace
from typing import Any, NamedTuple
from unittest.mock import patch

from zdice.errors import InputError
from zdice.grading.guard import Guard, Halt, here
from zdice.grading.table import Turn
from zdice.reading.rule_files import load_rules
from zdice.rules.dice import Face
from zdice.rules.position import Action
from zdice.rules.standing import Standing

RULES = load_rules("base", refill="when-short", tiebreak="one-round")
ICONS = {Face.BRAIN: "brains", Face.FEET: "footsteps", Face.SHOTGUN: "shotgun"}
RUNNERS = ("runWebGui", "runTournament", "runGame")
MOST_AFTER_A_BUST = 1000  # calls of roll()
LONGEST_LOAD = 60  # seconds


class DieRoll(NamedTuple):
    color: str
    icon: str


class _Playing:
    """The bot whose turn it is. A file may keep hold of `roll` itself, so there is only ever one of those."""

    zombie: "Zombie | None" = None


def roll() -> dict[str, Any] | None:
    if not _Playing.zombie:
        raise Halt("calls roll() outside a turn")
    return _Playing.zombie.roll()


def _roll_die(colour: str) -> DieRoll:
    sides = [face for face, number in RULES.dice[RULES.kind(colour)].faces for _ in range(number)]
    return DieRoll(colour, ICONS[random.choice(sides)])


def _example(name: str) -> Callable[..., object]:
    """In place of the package's own bots, which a file names only as rivals."""
    if not name.endswith("Zombie"):
        raise AttributeError(name)
    return lambda *args, **kwargs: SimpleNamespace()


@cache
def _stand_ins() -> dict[str, ModuleType]:
    package, examples = ModuleType("zombiedice"), ModuleType("zombiedice.examples")
    vars(examples).update(__getattr__=_example)
    words = {word.upper(): word for word in (*ICONS.values(), *(die.name for die in RULES.dice))}
    vars(package).update(words, COLOR=0, ICON=1, GAME_STATE={}, DieRoll=DieRoll, examples=examples)
    vars(package).update(dict.fromkeys(RUNNERS), roll=roll, rollDie=_roll_die)
    return {module.__name__: module for module in (package, examples)}


@contextlib.contextmanager
def our_package(bot: object = None, **replacements: object) -> Iterator[ModuleType]:
    """Also replaces any `roll` that was imported by name, into the package's examples or beside this `bot`."""
    with contextlib.ExitStack() as stack:
        if "zombiedice" not in sys.modules and not importlib.util.find_spec("zombiedice"):
            for name, module in _stand_ins().items():
                sys.modules[name] = module
                stack.callback(sys.modules.pop, name, None)
        with contextlib.chdir("."):  # importing it changes the working directory
            package = importlib.import_module("zombiedice")
        methods = (vars(kind).get("turn") for kind in type(bot).__mro__)
        scopes = [vars(package), vars(package.examples), *(getattr(one, "__globals__", {}) for one in methods)]
        holders = [scope for scope in scopes if scope.get("roll") is package.roll]
        stack.enter_context(patch.dict(vars(package), replacements))
        for scope in holders:
            stack.callback(scope.__setitem__, "roll", scope["roll"])
            scope["roll"] = roll
        yield package


class Zombie:
    """A bot as a `duel.Player`."""

    def __init__(self, bot: Any, guard: Guard, state: dict[str, Any]) -> None:
        """`state` is the package's `GAME_STATE`, which a bot may read in the middle of its turn."""
        self._bot, self._guard, self._state, self._name = bot, guard, state, guard.name
        self.notes: dict[str, str] = {}

    def play(self, turn: Turn, round_number: int) -> None:
        self._turn, self._after_the_bust = turn, 0
        self._state.update(self._scores(turn.standing, turn.standing.seat), ROUND=round_number)
        self._state.update(CURRENT_ZOMBIE=self._name, TURN_START_TIME=None)
        self._show_the_dice()
        _Playing.zombie = self
        try:
            with self._guard.theirs():
                if round_number == 1 and hasattr(self._bot, "newGame"):
                    self._bot.newGame()
                self._bot.turn({key: copy.copy(value) for key, value in self._state.items()})
        finally:
            _Playing.zombie = None
        if not turn.rolls:
            self.notes["idle"] = "It sometimes ends its turn without a roll, which the habits leave out."
        elif not turn.is_over:
            turn.take(Action.STOP)

    def game_over(self, standing: Standing, seat: int) -> None:
        if hasattr(self._bot, "endGame"):
            with self._guard.theirs():
                self._bot.endGame(self._state | self._scores(standing, seat))

    def roll(self) -> dict[str, Any] | None:
        if self._turn.is_over:  # the package answers None, and many bots call once more to learn of it
            self._after_the_bust += 1
            if self._after_the_bust > MOST_AFTER_A_BUST:
                raise Halt("rolls on for ever after a bust, when roll() returns None")
            if self._after_the_bust == 2 and "bust" not in self.notes:
                self.notes["bust"] = f"It rolls on after a bust ({here()}), when roll() returns None."
            return None
        thrown = self._turn.take(Action.ROLL)
        dice = [DieRoll(RULES.dice[kind].name, ICONS[face]) for kind, face in (thrown.throw if thrown else ())]
        self._turn.random.shuffle(dice)
        self._show_the_dice()
        return {icon: [die.icon for die in dice].count(icon) for icon in ICONS.values()} | {"rolls": dice}

    def _scores(self, standing: Standing, seat: int) -> dict[str, Any]:
        order = [self._name if place == seat else f"{self._name}'s rival" for place in range(2)]
        return {"ORDER": order, "SCORES": dict(zip(order, standing.scores, strict=True))}

    def _show_the_dice(self) -> None:
        position = self._turn.position
        pile = [die.name for die, lot in zip(RULES.dice, position.lots, strict=True) for _ in range(lot.singles)]
        self._state.update(CURRENT_CUP=[*position.cup.elements()], CURRENT_HAND=[*position.feet.elements()])
        self._state.update(SHOTGUNS_ROLLED=position.shotguns, BRAINS_ROLLED=position.brains, ROLLED_BRAINS_DETAILS=pile)


def is_zombie(bot: object) -> bool:
    return callable(getattr(bot, "turn", None))


def made_from(kind: type) -> object:
    """A bot of this class, given a name if it takes one."""
    parameters = inspect.signature(kind).parameters
    return kind(kind.__name__) if parameters else kind()


def bots_in(path: str, seed: int) -> list[object]:
    """Run a file, and return the bots that it defines: those that it enters in a tournament, one of each other class
    with a `turn`, and any function of a `position`."""
    if not os.path.isfile(path):
        raise InputError(f"cannot read {path}: there is no such file")
    guard, entered, names = Guard(os.path.basename(path), LONGEST_LOAD), list[object](), dict[str, Any]()

    def enter(zombies: Any = (), *args: object, **kwargs: object) -> None:
        entered.extend(zombies)

    def is_own(thing: object) -> bool:
        return getattr(thing, "__module__", None) == "__main__"

    def load() -> list[object]:
        folder = os.path.dirname(os.path.abspath(path))
        with our_package(**dict.fromkeys(RUNNERS, enter)), patch("sys.path", [folder, *sys.path]), guard.theirs():
            with contextlib.chdir("."), patch("sys.argv", [path]):
                names.update(_run(path))
            bots = list({id(bot): bot for bot in entered if is_own(type(bot))}.values())
            classes = [one for one in names.values() if isinstance(one, type) and is_own(one) and is_zombie(one)]
            unused = [kind for kind in dict.fromkeys(classes) if not any(isinstance(bot, kind) for bot in bots)]
            functions = [one for one in names.values() if inspect.isfunction(one) and is_own(one)]
            strategies = [one for one in functions if [*inspect.signature(one).parameters][:1] == ["position"]]
            return [*bots, *map(made_from, unused)] or [*strategies]

    if bots := guard.run(load, seed):
        return bots
    raise InputError(f"{path} defines no bot: a class with turn(self, gameState), or a function of a `position`")


def _run(path: str) -> dict[str, Any]:
    """As a script. Its names outlive it, as its bots will need them."""
    names: dict[str, Any] = {"__name__": "__main__", "__file__": path}
    with open(path, "rb") as file, contextlib.suppress(SystemExit):
        exec(compile(file.read(), path, "exec"), names)
    return names
