"""Refusing an argument of the wrong type, by the annotations of a public function."""

import os
from collections.abc import Callable, Sequence, Sized
from functools import wraps
from inspect import signature
from numbers import Integral, Real
from types import UnionType
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin

from zdice.errors import InputError, quoted

P = ParamSpec("P")
R = TypeVar("R")

_STANDS_FOR: dict[Any, Any] = {int: Integral, float: Real, bool: object, Sequence: Sized}  # so that NumPy's will do


def checked(function: Callable[P, R]) -> Callable[P, R]:
    parameters = signature(function).parameters
    named = {name: one.annotation for name, one in parameters.items() if one.kind < one.VAR_POSITIONAL}
    wanted = named | {name: one.annotation for name, one in parameters.items() if one.kind is one.KEYWORD_ONLY}

    @wraps(function)
    def checking(*args: P.args, **kwargs: P.kwargs) -> R:
        for name, value in (*zip(named, args, strict=False), *kwargs.items()):
            if name in wanted and not _fits(value, wanted[name]):
                kind = type(value).__name__
                hint = "; to grade a bot, use zdice.grade" if hasattr(value, "turn") else ""
                raise InputError(f"{function.__name__}() cannot take the {kind} {quoted(value)} as `{name}`{hint}")
        return function(*args, **kwargs)

    return checking


def _fits(value: Any, wanted: Any) -> bool:
    kind = get_origin(wanted) or wanted
    if kind in (Union, UnionType):
        return any(_fits(value, one) for one in get_args(wanted))
    if kind is str:
        return isinstance(value, str | os.PathLike)
    if not isinstance(value, _STANDS_FOR.get(kind, kind)):
        return False
    is_list = kind in (Sequence, list)
    return not is_list or (not isinstance(value, str) and all(_fits(one, get_args(wanted)[0]) for one in value))
