"""Writing files so that each is whole or absent, and nothing of the user's is lost on the way."""

import errno
import glob
import gzip
import io
import os
import re
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any

from zdice.errors import InputError
from zdice.phrases import harmless

Source = str | os.PathLike[str] | int  # a path, or a file descriptor

_DRAFT, _DAY = ".zdice-part", 24 * 3600
_inputs: ContextVar[tuple[Source, ...]] = ContextVar("inputs", default=())
_held: set[Path] = set()

# A spreadsheet that is set to split at semicolons begins a cell after each, whatever the quoting.
_CELL_START = r"(^|;)"
_FORMULA = r"""(?=['"\s]*[=+@-])"""


def ending(path: str | os.PathLike[str]) -> str:
    """A file's ending in lower case, before any .gz: `.csv` for `LOG.CSV.GZ`, and `""` if it has none."""
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


@contextmanager
def sparing(inputs: Iterable[Source]) -> Iterator[None]:
    """Within this block, no file that the user names for output may be one of these."""
    before = _inputs.set((*_inputs.get(), *inputs))
    try:
        yield
    finally:
        _inputs.reset(before)


def check_target(out: str | os.PathLike[str]) -> None:
    """Refuse to write over an input, by any name or link, or over a file that another zdice is `holding`."""
    if (real := Path(os.path.realpath(out))) in _held:
        return
    for source in _inputs.get():
        try:
            same = os.path.isfile(out) and os.path.samefile(out, source)
        except (OSError, ValueError):  # not every input names a file
            continue
        if same:
            raise InputError(f"{out} is this command's own input, and would be replaced; write to another file")
    if os.path.exists(_marker(real)):
        with holding(real) as is_free:
            if not is_free:
                raise InputError(f"a coach is recording in {out}; write to another file")


@contextmanager
def holding(path: str | os.PathLike[str]) -> Iterator[bool]:
    """Keep a file from every other zdice for the length of this block. It gives False if another has it already."""
    from filelock import FileLock, Timeout

    real = Path(os.path.realpath(path))
    with ExitStack() as stack:
        try:
            if real.parent.is_dir():  # the lock would make the folder, where saving should say that it is missing
                stack.enter_context(FileLock(_marker(real), blocking=False))
                stack.callback(_remove, _marker(real))
                _remove(*real.parent.glob(f".{glob.escape(real.name)}.*{_DRAFT}"))
            is_free = True
        except OSError as error:  # where no lock can be made, no file can be replaced either
            is_free = not isinstance(error, Timeout)
        if is_free:
            _held.add(real)
            stack.callback(_held.discard, real)
        yield is_free


def _marker(path: Path) -> Path:
    return path.with_name(f".{path.name}.lock")


def _remove(*paths: Path) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A binary file that takes the place of `path`, and its permissions, only once it is whole."""
    target = Path(os.path.realpath(path))
    if Path(path).exists() and not target.is_file():  # a pipe or a device must be written, not replaced
        with open(path, "wb") as file:
            yield file
        return
    mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
    if mode is not None and not (mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only")
    with suppress(OSError):  # a process that was killed leaves its draft behind
        _remove(*(old for old in target.parent.glob(f".*{_DRAFT}") if old.stat().st_mtime < time.time() - _DAY))
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}{_DRAFT}")
    try:
        with open(draft, "wb") as file:
            if mode is not None:
                with suppress(OSError):  # some file systems have no permissions
                    draft.chmod(mode)
            yield file
        os.replace(draft, target)
    finally:
        _remove(draft)


@contextmanager
def writing_bytes(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """`replacing`, for a file that the user named: a failure is theirs to hear about."""
    check_target(path)
    try:
        with replacing(path) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


@contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[IO[str]]:
    """A UTF-8 text file, gzipped if its name ends in .gz; `-` is standard output."""
    if path == "-":
        yield sys.stdout
        return
    with writing_bytes(path) as file:
        raw: Any = gzip.GzipFile("", "wb", 3, file, mtime=0) if str(path).lower().endswith(".gz") else file
        with io.TextIOWrapper(raw, "utf-8", newline="") as stream:
            yield stream


def cell(text: str) -> str:
    """Text that a spreadsheet will not take for a formula: an apostrophe goes before anything like one."""
    return re.sub(_CELL_START + _FORMULA, r"\1'", harmless(text))


def uncell(text: str) -> str:
    """The text that `cell` was given. An apostrophe of its own, as in 'Tis, stays."""
    return re.sub(_CELL_START + "'" + _FORMULA, r"\1", text)
