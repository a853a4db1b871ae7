"""The errors that zdice raises on purpose. It must stay light: a warm `zdice ask` loads it."""

from collections.abc import Iterable


class InputError(ValueError):
    """Something that the user supplied cannot be used. The message is one line that names the cause.

    >>> import zdice
    >>> try:
    ...     zdice.load_rules("sequal")
    ... except zdice.InputError as error:
    ...     print(error)
    unknown rule set 'sequal'; did you mean 'sequel'?
    """


class Misfit(InputError):
    """Dice that are not in this rule set, though they may be in another."""


class ProofError(InputError):
    """A solution failed its proof. The command exits with status 1, as it does when a check of a log fails."""


def quoted(text: object, limit: int = 40) -> str:
    """A user's text, made safe and short enough to stand in a one-line message."""
    plain = str(text)
    return repr(plain if len(plain) <= limit else plain[:limit] + "...")


def unknown(what: str, word: object, known: Iterable[str]) -> InputError:
    """The error for a word that is not in `known`, with the nearest one if it looks like a slip."""
    from difflib import get_close_matches

    choices = list(map(str, known))
    close = get_close_matches(str(word).lower()[:80], choices, 1)
    hint = f"did you mean {close[0]!r}?" if close else "choose from " + ", ".join(choices)
    return InputError(f"unknown {what} {quoted(word)}; {hint}")
