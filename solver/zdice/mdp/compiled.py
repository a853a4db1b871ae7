"""Compiling the few hot loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit, types
from numba.core import event
from numba.extending import intrinsic

from zdice.progress import expect
from zdice.storage.source import source_digest

F = TypeVar("F", bound=Callable[..., object])

# An unsigned index needs no check for wrapping round, and so loops that use one are vectorised.
u: Any = np.uint64
signed: Any = np.int64  # for what may go below zero

COMPILING = 10.0  # seconds, roughly
_SETTINGS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class _CompilingNotice(event.Listener):  # type: ignore[misc]
    """Says why the first command is slow, as soon as the first part of the solver turns out not to be compiled."""

    def on_start(self, compiling: event.Event) -> None:
        if compiling.data["dispatcher"].py_func.__module__ == "zdice.mdp.blocks":
            expect("Compiling, once after each install", COMPILING)

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _CompilingNotice())


def compiled(function: F) -> F:
    """Machine code that releases the interpreter's lock, kept on disk where that is possible.

    Numba files its cache by a function's name, and notices changes to that function's own file only, though constants
    and helpers from other files are compiled in. So the name takes a digest of those too, and an upgrade compiles anew.
    """
    folder = function.__module__.split(".")[1]
    function.__qualname__ += "_" + source_digest("mdp", folder)
    try:
        return cast(F, njit(cache=True, **_SETTINGS)(function))
    except RuntimeError:  # no folder can be written
        return cast(F, njit(**_SETTINGS)(function))


def inlined(function: F) -> F:
    """A part of a compiled loop, given a name of its own at no cost. If it has many branches, see `borrowed`."""
    return cast(F, njit(forceinline=True, no_cpython_wrapper=True, **_SETTINGS)(function))


@intrinsic  # type: ignore[untyped-decorator]
def borrowed(typing: Any, kind: Any) -> Any:
    """In compiled code: the same array, or tuple that holds arrays, but left to the caller to keep alive.

    Numba otherwise counts references to the arrays that are passed to a function with many branches, which can make a
    loop several times slower.
    """

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        def disowned(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.Array):
                owner = context.data_model_manager[kind].get_field_position("meminfo")
                return builder.insert_value(value, value.type.elements[owner](None), owner)
            for place, member in enumerate(kind if isinstance(kind, types.BaseTuple) else ()):
                value = builder.insert_value(value, disowned(member, builder.extract_value(value, place)), place)
            return value

        return disowned(kind, arguments[0])

    return kind(kind), generate
