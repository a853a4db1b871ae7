"""Using every core. The work is NumPy or compiled code, which runs outside the interpreter's lock."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from graphlib import TopologicalSorter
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
            if len(begun) > CORES:  # results may be large, so they are not left to pile up
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def as_needs_allow(work: Callable[[T], R], order: Sequence[T], needs: Mapping[T, Sequence[T]]) -> Iterator[R]:
    """The result for each item, as it comes. An item is begun only once all that it needs are done.

    `order` has each item after those that it needs. The items at the head of the longest chains go first.
    """
    chain = dict.fromkeys(order, 0)
    for item in reversed(order):
        for needed in needs[item]:
            chain[needed] = max(chain[needed], chain[item] + 1)
    sorter, ready, running = TopologicalSorter({item: needs[item] for item in order}), list[T](), dict[Future[R], T]()
    sorter.prepare()
    with ThreadPoolExecutor(CORES) as pool:
        while sorter.is_active():
            ready = sorted([*ready, *sorter.get_ready()], key=chain.__getitem__)
            while ready and len(running) < CORES:
                running[pool.submit(work, ready[-1])] = ready[-1]
                ready.pop()
            done = wait(running, return_when=FIRST_COMPLETED).done.pop()
            yield done.result()
            sorter.done(running.pop(done))
