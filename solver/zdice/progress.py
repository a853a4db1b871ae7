"""Long jobs say how long they will take and how far they are; whoever runs them decides whether that is shown."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[float], None]
Display = Callable[[str, float | None], AbstractContextManager[Advance]]
Notice = Callable[[str, float], None]

LONG = 10.0  # seconds: a shorter wait needs no warning

_display: ContextVar[Display | None] = ContextVar("display", default=None)
_notice: ContextVar[Notice | None] = ContextVar("notice", default=None)


def expect(label: str, seconds: float) -> None:
    """Warn of a long job before it begins: `expect("Solving the game", 90)`. A short one passes in silence."""
    if seconds >= LONG and (notice := _notice.get()):
        notice(label, seconds)


def task(label: str, total: float | None) -> AbstractContextManager[Advance]:
    """A job of `total` units, if that is known. Call what it yields with each amount done."""
    display = _display.get()
    return display(label, total) if display else nullcontext(lambda done: None)


@contextmanager
def shown_by(display: Display, notice: Notice | None = None) -> Iterator[None]:
    """Send the tasks begun inside this block to `display`, and the warnings of long ones to `notice`."""
    displaying, noticing = _display.set(display), _notice.set(notice or _notice.get())
    try:
        yield
    finally:
        _display.reset(displaying)
        _notice.reset(noticing)
