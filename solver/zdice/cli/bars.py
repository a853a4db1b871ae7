"""Progress on standard error. It must stay light: a job that ends quickly shows none, and never imports Rich."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any

from zdice.phrases import harmless, rough_time
from zdice.progress import Advance, Display, shown_by

PATIENCE, LOG_EVERY = 0.25, 60.0  # seconds


def notice(label: str, seconds: float) -> None:
    print(f"{harmless(label)}: this will take about {rough_time(seconds)}.", file=sys.stderr, flush=True)


def _within(outer: Advance) -> Display:
    """The jobs within a job show nothing of their own, but let it show before its first step is done."""
    return lambda label, total: nullcontext(lambda amount: outer(0))


@contextmanager
def bar(label: str, total: float | None) -> Iterator[Advance]:
    began, done = time.monotonic(), 0.0
    shown: Any = None

    def advance(amount: float) -> None:
        nonlocal shown, done
        done += amount
        if shown is None and time.monotonic() > began + PATIENCE:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

            columns = (
                TextColumn("{task.description}", markup=False),
                BarColumn(),
                TaskProgressColumn(),
                TimeElapsedColumn(),
            )
            shown = stack.enter_context(
                Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            )
            shown.add_task(label, total=total)
        if shown is not None:
            shown.update(shown.task_ids[0], completed=done)

    with ExitStack() as stack, shown_by(_within(advance)):
        yield advance


@contextmanager
def lines(label: str, total: float | None) -> Iterator[Advance]:
    """Where there is no terminal: a line now and then, so that a long job is not taken for a hung one."""
    told, done = time.monotonic(), 0.0

    def advance(amount: float) -> None:
        nonlocal told, done
        done += amount
        if time.monotonic() > told + LOG_EVERY:
            told = time.monotonic()
            print(f"{label}: {min(done / total, 1):.0%}" if total else f"{label}...", file=sys.stderr)

    with shown_by(_within(advance)):
        yield advance
