"""Progress bars on standard error. A job that ends quickly never shows one, nor pays for importing Rich."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from zdice.progress import Advance, shown_by

PATIENCE = 0.25  # seconds


@contextmanager
def display(label: str, total: float | None) -> Iterator[Advance]:
    began, done = time.monotonic(), 0.0
    bar: Any = None

    def advance(amount: float) -> None:
        nonlocal bar, done
        done += amount
        if bar is None and time.monotonic() > began + PATIENCE:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

            columns = (
                TextColumn("{task.description}", markup=False),
                BarColumn(),
                TaskProgressColumn(),
                TimeElapsedColumn(),
            )
            bar = stack.enter_context(
                Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            )
            bar.add_task(label, total=total)
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done)

    with ExitStack() as stack, shown_by(None):  # the jobs within a job show no bars of their own
        yield advance
