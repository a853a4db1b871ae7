"""Small helpers for arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def starts(widths: Array) -> Array:
    """Where rows of these widths begin when laid end to end, and where the last one ends."""
    start = np.zeros(len(widths) + 1, np.int64)
    np.cumsum(widths, out=start[1:])
    return start


def ranges(begins: Array, counts: Array) -> Array:
    """The numbers of `range(begin, begin + count)` for each pair, end to end."""
    start = starts(counts)
    indices: Array = np.repeat(begins - start[:-1], counts) + np.arange(start[-1])
    return indices


def extend(array: Array, more: Array) -> int:
    """Lengthen an array in place, which spares a copy of it. Return where `more` now begins.

    No view of the array may exist, and no other thread may be using it.
    """
    begin = len(array)
    array.resize(begin + len(more), refcheck=False)
    array[begin:] = more
    return begin
