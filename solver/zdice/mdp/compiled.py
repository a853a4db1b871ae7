"""Compiling the few hot loops."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

F = TypeVar("F", bound=Callable[..., object])

# An unsigned index needs no check for wrapping round, and so the loops over lanes are vectorised.
u: Any = np.uint64


class _OptionalCache(FunctionCache):  # type: ignore[misc]
    """Numba's own cache lets a full disk or a damaged file end the program."""

    def load_overload(self, signature: object, context: object) -> object:
        """Numba would first load its whole compiler, a third of a second; finished code needs only its runtime."""
        try:
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *args: object) -> None:
        with suppress(OSError):
            super().save_overload(*args)


def compiled(function: F) -> F:
    """Machine code that releases the interpreter's lock, kept on disk where that is possible."""
    kernel = njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):  # no folder can be written
        kernel._cache = _OptionalCache(function)
    return cast(F, kernel)
