"""Small helpers for arrays."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def starts(widths: Array) -> Array:
    """Where rows of these widths begin when laid end to end, and where the last one ends."""
    start = np.zeros(len(widths) + 1, np.int64)
    start[1:] = widths  # summing while converting is several times slower
    return start.cumsum(out=start)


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


def columns_used(matrix: Array) -> int:
    """How many columns are left once those at the end that hold only zeros are dropped."""
    return int(np.flatnonzero(matrix.any(axis=tuple(range(matrix.ndim - 1)))).max(initial=-1)) + 1
