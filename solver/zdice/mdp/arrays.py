"""Small helpers for arrays."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

LINE = 64  # bytes in one of the processor's cache lines
MANY = 100_000  # entries; fewer stay in the cache anyway, and are not worth aligning


def starts(widths: Array) -> Array:
    """Where rows of these widths begin when laid end to end, and where the last one ends."""
    start = np.zeros(len(widths) + 1, np.int64)
    start[1:] = widths  # summing while converting is several times slower
    return start.cumsum(out=start)


def aligned(length: int, make: Callable[[int], Array] = np.zeros) -> Array:
    """Zeros, or whatever `make` gives, that if there are many begin at the start of a cache line."""
    if length < MANY:
        return make(length)
    room = make(length + LINE // 8)
    return room[-room.ctypes.data % LINE // 8 :][:length]


def ranges(begins: Array, counts: Array) -> Array:
    """The numbers of `range(begin, begin + count)` for each pair, end to end."""
    start = starts(counts)
    indices: Array = np.repeat(begins - start[:-1], counts) + np.arange(start[-1])
    return indices


def kinds_of(columns: Iterable[Array]) -> Array:
    """Number the different rows of these columns of whole numbers, in order from 0, and give each row's number."""
    codes: Any = 0
    for column in columns:
        least, most = int(column.min(initial=0)), int(column.max(initial=0))
        if int(np.max(codes, initial=0)) * (most - least + 1) > 1 << 60:  # number them afresh before they overflow
            codes = np.unique(codes, return_inverse=True)[1]
        codes = codes * (most - least + 1) + (column.astype(np.int64) - least)
    return np.unique(codes, return_inverse=True)[1]


def examples_of(kinds: Array) -> Array:
    """The first row of each of the `kinds_of` some rows."""
    examples = np.full(kinds.max(initial=-1) + 1, len(kinds))
    np.minimum.at(examples, kinds, np.arange(len(kinds)))
    return examples


class Growing:
    """An array that is added to while other threads read what it already holds.

    Room that is never written to takes up no memory, so plenty is set aside at the start.
    """

    def __init__(self, kind: str, room: int, spare: int = 0) -> None:
        """There is always `spare` room past its end."""
        self._room, self._length, self._spare = np.empty(room + spare, kind), 0, spare

    @property
    def array(self) -> Array:
        return self._room[: self._length]

    def place_of(self, part: Array) -> int | None:
        """Where a part that `extend` gave begins. None for any other array, or if this one has since had to move."""
        return (part.ctypes.data - self._room.ctypes.data) // part.itemsize if part.base is self._room else None

    def extend(self, length: int) -> Array:
        """Add so many entries, and return them to be filled in."""
        begin, end = self._length, self._length + length
        if end + self._spare > len(self._room):
            larger = np.empty(2 * end + self._spare, self._room.dtype)
            larger[:begin] = self.array
            self._room = larger
        self._length = end
        return self._room[begin:end]
