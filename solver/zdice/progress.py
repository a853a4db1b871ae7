"""Long jobs report how far they are; whoever runs them decides whether that is shown."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[float], None]
Display = Callable[[str, float | None], AbstractContextManager[Advance]]

_display: ContextVar[Display | None] = ContextVar("display", default=None)


def task(label: str, total: float | None) -> AbstractContextManager[Advance]:
    """A job of `total` units, if that is known. Call what it yields with each amount done."""
    display = _display.get()
    return display(label, total) if display else nullcontext(lambda done: None)


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    """Send the tasks begun inside this block to `display`."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)
