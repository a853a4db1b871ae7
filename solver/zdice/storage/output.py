"""Writing files so that each is whole or absent."""

import gzip
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from zdice.errors import InputError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A binary file that takes the place of `path` only once it is whole."""
    target = Path(os.path.realpath(path))
    if Path(path).exists() and not target.is_file():  # a pipe or a device must be written, not replaced
        with open(path, "wb") as file:
            yield file
        return
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
    try:
        with open(draft, "wb") as file:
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
        raw: Any = gzip.GzipFile("", "wb", 3, file, mtime=0) if str(path).endswith(".gz") else file
        with io.TextIOWrapper(raw, "utf-8", newline="") as stream:
            yield stream


def cell(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return "'" + text if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
