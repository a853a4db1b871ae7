"""The one spelling of a strategy, wherever one is taken."""

import os
import re
from collections.abc import Callable
from functools import cache, partial

from zdice.errors import InputError, quoted
from zdice.phrases import harmless
from zdice.rules.ruleset import RuleSet
from zdice.strategies.base import Best, Strategy
from zdice.turn import solve

Spelling = str | os.PathLike[str] | Callable[..., object] | Strategy

CARDS = {"card": "large", "card-medium": "medium", "card-small": "small"}
WORDS = ("optimal", "win", "win-card", *CARDS)  # these are never taken for files

# A name may stand before a strategy. A rule's own `=` comes later than its opening words, which no name may be.
_NAMED = re.compile(
    r"(?!\s*(?:stop|roll|bus)\s+(?:when|if|while|always|never)\b)\s*([^=<>!]{1,80}?)\s*=\s*([^=].*)", re.I | re.S
)


def given_name(spelling: Spelling) -> str | None:
    """`Careful` for `Careful=stop when shotguns >= 2`. It is only a label: a strategy's `name` tells it from others."""
    named = _split_name(spelling)
    return harmless(named[1]) if named else None


def _split_name(spelling: Spelling) -> re.Match[str] | None:
    return _NAMED.fullmatch(spelling) if isinstance(spelling, str) and not os.path.exists(spelling) else None


def read_strategy(rules: RuleSet, spelling: Spelling) -> Strategy:
    """One of `WORDS`, a rule, the path of a chart, or a function of a position; `NAME=` may come first."""
    if isinstance(spelling, Strategy):
        return spelling
    if callable(spelling):
        from zdice.strategies.function import Function

        return Function(rules, spelling)
    named = _split_name(spelling)
    text = named[2] if named else os.fspath(spelling)
    word = text.strip().lower()
    if word == "optimal":
        solution = cache(partial(solve, rules))  # not before it is needed
        return Best(rules, word, lambda standing: solution())
    if word in CARDS:
        from zdice.strategies.card_search import cards

        return cards(rules)[CARDS[word]].chart(rules)
    if word == "win":
        from zdice.game.winning import Win

        return Win(rules)
    if word == "win-card":
        from zdice.game.win_card_search import win_card
        from zdice.strategies.win_card import WinCardPlayer

        return WinCardPlayer(rules, win_card(rules))
    if word.endswith(".py"):
        raise InputError(f"{quoted(text)} is a program, which only this command runs: zdice grade {text}")
    if os.path.exists(text) or word.endswith((".csv", ".tsv", ".txt", ".gz")):
        from zdice.strategies.chart_csv import read_chart

        return read_chart(rules, text)
    if not re.search(r"[\s<>=]", word):
        raise InputError(
            f"unknown strategy {quoted(text)}; give {', '.join(WORDS)}, a CSV chart, "
            "or a rule in quotes such as 'stop when shotguns >= 2'"
        )
    from zdice.strategies.rule_of_thumb import Rule

    return Rule(rules, text)


def read_strategies(rules: RuleSet, spellings: "list[Spelling] | tuple[Spelling, ...]") -> list[Strategy]:
    """Seats with the same spelling share one strategy, and so all that it works out."""
    distinct = {spelling: read_strategy(rules, spelling) for spelling in dict.fromkeys(spellings)}
    return [distinct[spelling] for spelling in spellings]
