"""Compiling the few hot loops with Numba, which is not even imported until one of them is called.

With NUMBA_DISABLE_JIT=1 they all run as plain Python, and can be stepped through in a debugger.
"""

import pickle
from collections.abc import Callable
from functools import cache, wraps
from threading import Lock
from typing import Any, TypeVar, cast

import numpy as np

from zdice.storage.source import source_digest

F = TypeVar("F", bound=Callable[..., object])

# An unsigned index needs no check for counting from the end, so a loop over such indices is vectorised.
unsigned: Any = np.uint64
signed: Any = np.int64

_parts: list[Callable[..., object]] = []  # that Numba has yet to be told of
_lock = Lock()


def inlined(function: F) -> F:
    """A part of a compiled loop, with a name of its own."""
    _parts.append(function)
    return function


def compiled(function: F) -> F:
    """Machine code that releases the interpreter's lock, kept on disk where that is possible."""
    machine_code = cache(lambda: _jitted(function))

    @wraps(function)
    def call(*arguments: object) -> object:
        with _lock:
            loop = machine_code()
        try:
            return loop(*arguments)
        except (EOFError, pickle.UnpicklingError):  # what was kept is empty, or cut short
            with _lock:
                if not loop.signatures:
                    loop.recompile()
            return loop(*arguments)

    return cast(F, call)


def _jitted(function: Callable[..., object]) -> Any:
    from numba import njit
    from numba.extending import register_jitable

    while _parts:
        register_jitable(forceinline=True, error_model="numpy")(_parts.pop())
    # Numba files its code by the function's name, and notices edits to the function's own file only, though constants
    # and parts from its neighbours are compiled in. So the name takes a digest of the whole folder.
    function.__qualname__ += "_" + source_digest(function.__module__.split(".")[1])
    try:
        return njit(function, nogil=True, error_model="numpy", cache=True)
    except RuntimeError:  # no folder can be written
        return njit(function, nogil=True, error_model="numpy")
