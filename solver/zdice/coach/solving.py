"""The coach's solving thread. It does all the solving, so that nothing in the solver is shared between two."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from math import inf
from typing import TypeVar

from zdice.progress import Advance, shown_by

T = TypeVar("T")


class _Dropped(Exception):
    pass


class Errand:
    """Work begun before it is asked for. Once dropped, it stops the next time that it reports its progress."""

    def __init__(self) -> None:
        self.left = inf  # states still to solve, once that is known
        self._dropped = False

    def drop(self) -> None:
        self._dropped = True

    def run(self, job: Callable[[], object]) -> None:
        if not self._dropped:
            with shown_by(self._watch):
                job()
            self.left = 0

    @contextmanager
    def _watch(self, label: str, total: float | None) -> Iterator[Advance]:
        def advance(amount: float) -> None:
            self.left -= amount
            if self._dropped:
                raise _Dropped

        self.left = inf if total is None else total
        yield advance


class SolvingThread:
    """Jobs are done one at a time, in the order given."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(1)

    def begin(self, job: Callable[[], T]) -> Future[T]:
        return self._pool.submit(job)

    def ahead(self, job: Callable[[], object]) -> Errand:
        """Any error is left for whoever asks for the same work in earnest."""
        errand = Errand()
        self._pool.submit(errand.run, job)
        return errand

    def now(self, job: Callable[[], T]) -> T:
        """Wait for a job, showing its progress."""
        context = copy_context()
        return self.begin(lambda: context.run(job)).result()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
