"""Using every core. The work is NumPy or compiled code, which runs outside the interpreter's lock."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

CORES = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)


def in_parallel(work: Callable[[T], None], items: Sequence[T], worthwhile: bool = True) -> Iterator[T]:
    """Do `work` on each item, and yield the item once it is done. An interrupt drops those not yet begun."""
    if not worthwhile or len(items) < 2:
        for item in items:
            work(item)
            yield item
        return
    pool = ThreadPoolExecutor(CORES)
    try:
        for item, _ in zip(items, pool.map(work, items), strict=True):
            yield item
    finally:
        pool.shutdown(cancel_futures=True)
