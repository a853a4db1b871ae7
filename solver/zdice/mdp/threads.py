"""Using every core. The work is NumPy or compiled code, which runs outside the interpreter's lock."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

CORES = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)


def in_parallel(work: Callable[[T], R], items: Sequence[T], worthwhile: bool = True) -> Iterator[R]:
    """`map(work, items)`, working a few items ahead. An interrupt drops those not yet begun."""
    if not worthwhile or len(items) < 2:
        yield from map(work, items)
        return
    pool, begun = ThreadPoolExecutor(CORES), deque[Future[R]]()
    try:
        for item in items:
            begun.append(pool.submit(work, item))
            if len(begun) > 2 * CORES:  # results may be large, so they are not left to pile up
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
