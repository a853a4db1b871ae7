"""Best play for Zombie Dice and both its expansions.

>>> import zdice
>>> here = zdice.position("base", brains="GGY", shotguns="R", feet="GY")
>>> print(zdice.advise(here).best)
roll

The names in `__all__`, `zdice.bot` and `zdice.gym` are the public interface. Each is imported when first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from zdice.advice.advise import Advice, advise
    from zdice.advice.compare import compare
    from zdice.advice.match import match
    from zdice.advice.odds import odds
    from zdice.advice.outcomes import outcomes
    from zdice.advice.survey import survey
    from zdice.advice.whole_game import solve_game
    from zdice.charts.chart import chart
    from zdice.coach.review import review
    from zdice.errors import InputError
    from zdice.export.objects import model
    from zdice.grading.grade import grade
    from zdice.reading.description import position
    from zdice.reading.rule_files import load_rules
    from zdice.reading.typed_rolls import play
    from zdice.rules.position import Action, Position
    from zdice.rules.ruleset import RuleSet
    from zdice.simulator.turns import simulate
    from zdice.turn import exact_value, prove, solve
    from zdice.validation.recorder import Recorder
    from zdice.validation.validate import assert_consistent, validate

__version__ = "0.2.0"

__all__ = [
    "Action",
    "Advice",
    "InputError",
    "Position",
    "Recorder",
    "RuleSet",
    "advise",
    "assert_consistent",
    "chart",
    "compare",
    "exact_value",
    "grade",
    "load_rules",
    "match",
    "model",
    "odds",
    "outcomes",
    "play",
    "position",
    "prove",
    "review",
    "simulate",
    "solve",
    "solve_game",
    "survey",
    "validate",
]

_HOMES = {
    "advice.advise": ("Advice", "advise"),
    "advice.compare": ("compare",),
    "advice.match": ("match",),
    "advice.odds": ("odds",),
    "advice.outcomes": ("outcomes",),
    "export.objects": ("model",),
    "grading.grade": ("grade",),
    "advice.survey": ("survey",),
    "advice.whole_game": ("solve_game",),
    "charts.chart": ("chart",),
    "coach.review": ("review",),
    "reading.typed_rolls": ("play",),
    "errors": ("InputError",),
    "reading.description": ("position",),
    "reading.rule_files": ("load_rules",),
    "rules.position": ("Action", "Position"),
    "rules.ruleset": ("RuleSet",),
    "simulator.turns": ("simulate",),
    "turn": ("exact_value", "prove", "solve"),
    "validation.recorder": ("Recorder",),
    "validation.validate": ("assert_consistent", "validate"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"zdice.{home}"), name))
        raise AttributeError(f"module 'zdice' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
