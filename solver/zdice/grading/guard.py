"""Running somebody else's code. What it prints is hidden, and if it crashes or hangs, its file and line are named."""

import ctypes
import io
import os
import random
import sys
import sysconfig
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from contextvars import copy_context
from pathlib import Path
from threading import Thread, current_thread
from types import FrameType
from typing import TypeVar

from zdice.errors import InputError, quoted

T = TypeVar("T")

_NOT_THEIRS = (str(Path(__file__).parents[1]) + os.sep, "<frozen")
_LIBRARIES = (sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))


class Halt(BaseException):
    """Raised through their code, which may well catch any `Exception`. Its message says what is wrong."""


def place_in(frames: Iterable[tuple[FrameType, int]]) -> str:
    """Their innermost line, given the outermost first; or if the bot is a library's, that library's."""
    places = [(frame.f_code.co_filename, line) for frame, line in frames]
    others = [place for place in places if not place[0].startswith((*_NOT_THEIRS, _LIBRARIES[0]))]
    installed = [
        place for place in places if place[0].startswith(_LIBRARIES[1]) and not place[0].startswith(_NOT_THEIRS)
    ]
    own = [place for place in others if place not in installed] or installed
    return f"{os.path.basename(own[-1][0])}, line {own[-1][1]}" if own else "in its own code"


def here(frame: FrameType | None = None) -> str:
    return place_in(reversed(list(traceback.walk_stack(frame or sys._getframe()))))


class Guard:
    def __init__(self, name: str, patience: float) -> None:
        """`patience` is how many seconds their code may run for at a stretch."""
        self.name, self._patience = name, patience
        self.seconds, self.printed_at, self.last_seen_at = 0.0, "", "in its own code"
        self._since: float | None = None

    @property
    def notes(self) -> list[str]:
        return [f"It prints ({self.printed_at}), which was hidden."] if self.printed_at else []

    @contextmanager
    def theirs(self) -> Iterator[None]:
        """Their code runs inside this block, which is inside `run`."""
        self._since = began = time.monotonic()
        try:
            with redirect_stdout(hidden := _Hidden(self)), redirect_stderr(hidden):
                yield
        except InputError as error:
            raise InputError(f"{error} ({place_in(traceback.walk_tb(error.__traceback__))})") from None
        except BaseException as error:
            raise InputError(f"{self.name} {_what_befell(error)}") from error
        finally:
            self._since, self.seconds = None, self.seconds + time.monotonic() - began

    def run(self, work: Callable[[], T], seed: int) -> T:
        """Do the work on a thread of its own, with no keyboard, and with Python's random numbers seeded."""
        ended: list[T | BaseException] = []

        def attempt() -> None:
            try:
                ended.append(work())
            except BaseException as error:
                ended.append(error)

        streams, state = (sys.stdin, sys.stdout, sys.stderr), random.getstate()
        thread, sys.stdin = Thread(target=copy_context().run, args=[attempt], daemon=True), io.StringIO()
        random.seed(seed)
        try:
            thread.start()
            self._watch(thread)
        finally:
            if thread.is_alive():
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(Halt))
                thread.join(0.2)
            sys.stdin, sys.stdout, sys.stderr = streams
            random.setstate(state)
        if isinstance(result := ended[0], BaseException):
            raise result
        return result

    def _watch(self, thread: Thread) -> None:
        while thread.is_alive():
            thread.join(0.1)
            since, frame = self._since, sys._current_frames().get(thread.ident or 0)
            if since and frame:
                self.last_seen_at = here(frame)
                if time.monotonic() > since + self._patience:
                    raise InputError(f"{self.name} hangs ({self.last_seen_at}): it ran for {self._patience:g} seconds")


def _what_befell(error: BaseException) -> str:
    place = place_in(traceback.walk_tb(error.__traceback__))
    if isinstance(error, Halt):
        return f"{error} ({place})"
    if isinstance(error, SyntaxError):
        return f"is not valid Python ({os.path.basename(error.filename or '')}, line {error.lineno}): {error.msg}"
    if isinstance(error, EOFError):
        return f"waits for a person to type ({place})"
    hint = "; roll() returns None after a bust" if "NoneType" in str(error) else ""
    return f"crashes ({place}): {type(error).__name__} {quoted(error, 100)}{hint}"


class _Hidden(io.TextIOBase):
    def __init__(self, guard: Guard) -> None:
        self._guard, self._thread = guard, current_thread()

    def write(self, text: str) -> int:
        if current_thread() is self._thread:
            self._guard.printed_at = self._guard.printed_at or here()
        return len(text)
