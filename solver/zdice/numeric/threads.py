"""Using every core. The work is NumPy or compiled code, which runs outside the interpreter's lock."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from graphlib import TopologicalSorter
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
S = TypeVar("S")

CORES = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)


def as_needs_allow(
    work: Callable[[T, dict[T, S]], R], needs: Mapping[T, Collection[T]], share: Callable[[T, T, R], S], threads: bool
) -> Iterator[tuple[T, R]]:
    """Each item and its result, as they come. An item is begun once all that it needs are done.

    `work` is given the item, and `share(item, needed, result)` for each that it needs. Nothing else of a result is
    kept, as they may be large.
    """
    users: dict[T, list[T]] = {item: [] for item in needs}
    for item in needs:
        for needed in needs[item]:
            users[needed].append(item)
    sorter, shares = TopologicalSorter(needs), {item: dict[T, S]() for item in needs}
    ready, running = list[T](), dict[Future[R], T]()

    def given_to(item: T) -> dict[T, S]:
        given = shares.pop(item)
        return {needed: given[needed] for needed in needs[item]}  # in one order, whichever was done first

    def hand_on(item: T, result: R) -> tuple[T, R]:
        for user in users[item]:
            shares[user][item] = share(user, item, result)
        return item, result

    def begin_more() -> None:
        ready.extend(sorter.get_ready())
        while ready and len(running) < CORES:
            item = ready.pop()
            running[pool.submit(work, item, given_to(item))] = item

    if not threads:
        yield from (hand_on(item, work(item, given_to(item))) for item in sorter.static_order())
        return
    sorter.prepare()
    with ThreadPoolExecutor(CORES) as pool:
        begin_more()
        while running:
            done = wait(running, return_when=FIRST_COMPLETED).done.pop()
            item, result = hand_on(running.pop(done), done.result())
            sorter.done(item)
            begin_more()
            yield item, result
