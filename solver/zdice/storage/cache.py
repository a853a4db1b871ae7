"""Keeping what is slow to compute, as named arrays and facts in a zip file.

A file is read whole and then closed, so another process may replace it at any time. A member is unpacked only when it
is asked for, and the zip's own checksums tell if it is damaged.
"""

import io
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

import numpy as np
import zstandard

from zdice.storage.output import replacing
from zdice.storage.source import source_digest

Contents = Iterable[tuple[str, Any]]  # each name, with an array or with anything that JSON can hold

_DAMAGED = (OSError, EOFError, KeyError, ValueError, RuntimeError, BadZipFile)


def folder() -> Path:
    if chosen := os.environ.get("ZDICE_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    try:
        return user_cache_path("zdice")
    except (KeyError, RuntimeError):  # there is no home, as in some containers: nothing can be kept here
        return Path(os.devnull)


def _zipped(contents: Contents, stamp: str) -> bytes:
    """A file of the cache. Arrays are in NumPy's format, and are compressed with Zstandard as zlib is too slow."""
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        archive.comment = stamp.encode()
        for name, value in contents:
            if isinstance(value, np.ndarray):
                plain = io.BytesIO()
                np.save(plain, value)
                archive.writestr(ZipInfo(name), zstandard.compress(plain.getbuffer(), level=1))
            else:
                archive.writestr(ZipInfo(name), json.dumps(value))
    return file.getvalue()


def _member(archive: ZipFile, name: str) -> Any:
    data = archive.read(name)
    return (
        np.load(io.BytesIO(zstandard.decompress(data))) if data.startswith(zstandard.FRAME_HEADER) else json.loads(data)
    )


class Cached:
    """What `compute` gives, computed only if it is not `shipped`, and the cache lacks it or holds it damaged.

    A file in the cache is stamped with its key and a digest of the `source` folders that made it. Any other is stale.
    """

    def __init__(self, key: str, source: tuple[str, ...], compute: Callable[[], Contents], shipped: Path | None = None):
        self.path, self._compute = folder() / f"{key}.zip", compute
        self._key, self._source, self._shipped = key, source, shipped
        self._archive: ZipFile | None = None

    def __getitem__(self, name: str) -> Any:
        with suppress(*_DAMAGED):
            return _member(self._archive or self._load(), name)
        with self._alone():
            with suppress(*_DAMAGED):  # another process may have made it meanwhile
                return _member(self._load(), name)
            return _member(self.make(), name)

    def is_kept(self) -> bool:
        with suppress(*_DAMAGED):
            return bool(self._archive or self._load())
        return False

    def make(self) -> ZipFile:
        """Compute it afresh, and keep it."""
        made = _zipped(self._compute(), self._stamp)
        with suppress(OSError):  # a full or read-only disk costs only the keeping
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self.path) as file:
                file.write(made)
        self._archive = ZipFile(io.BytesIO(made))
        return self._archive

    @property
    def _stamp(self) -> str:
        return f"{self._key} {source_digest(*self._source)}"

    def _load(self) -> ZipFile:
        shipped = self._shipped and self._shipped / self.path.name
        path = shipped if shipped and shipped.exists() else self.path
        archive = ZipFile(io.BytesIO(path.read_bytes()))
        if path != shipped and archive.comment != self._stamp.encode():
            raise BadZipFile("it is stale")
        self._archive = archive
        return archive

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Wait for any other process that is making this file. Where no lock can be had, both make it."""
        from filelock import FileLock

        with ExitStack() as stack:
            with suppress(OSError, NotImplementedError):
                stack.enter_context(FileLock(self.path.with_name(f".{self.path.name}.lock")))
            yield
