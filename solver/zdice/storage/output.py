"""Writing files so that each is whole or absent, and nothing of the user's is lost on the way."""

import errno
import gzip
import io
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from zdice.errors import InputError
from zdice.phrases import harmless

# A spreadsheet that is set to split at semicolons begins a cell after each, whatever the quoting.
_CELL_START = r"(^|;)"
_FORMULA = r"""(?=['"\s]*[=+@-])"""


def ending(path: str | os.PathLike[str]) -> str:
    """A file's ending in lower case, before any .gz: `.csv` for `LOG.CSV.GZ`, and `""` if it has none."""
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


def spare_inputs(out: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str] | int]) -> None:
    """Refuse to write to a file that is one of the inputs (paths or descriptors), by any name or link."""
    for source in inputs:
        try:
            same = os.path.isfile(out) and os.path.samefile(out, source)
        except (OSError, ValueError):  # not every input names a file
            continue
        if same:
            raise InputError(f"{out} is this command's own input, and would be replaced; write to another file")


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
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
    try:
        with open(draft, "wb") as file:
            if mode is not None:
                with suppress(OSError):  # some file systems have no permissions
                    draft.chmod(mode)
            yield file
        os.replace(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def writing_bytes(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """`replacing`, for a file that the user named: a failure is theirs to hear about."""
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
