"""Named arrays in a cache file, read a page at a time so that one question never loads a whole solution.

A file is the arrays, then a JSON index holding a checksum for each page, then the index's length and checksum. Every
page is checked as it is first read. A file is written under another name and renamed, so it is whole or absent.
"""

import io
import json
import os
import struct
import threading
import time
import weakref
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from zdice.storage.output import replacing

if TYPE_CHECKING:
    from numpy.typing import NDArray

VERSION = 1  # raise it whenever the numbering of tables or the meaning of an array changes
PAGE = 1 << 16

_TRAILER = struct.Struct("<QI")
_DAY = 24 * 3600

Contents = tuple[dict[str, Any], dict[str, "NDArray[Any]"]]


class _Damaged(Exception):
    pass


def folder() -> Path:
    if chosen := os.environ.get("ZDICE_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("zdice")


class Cached:
    """The facts and arrays that `compute` returns, computed only if the cache lacks them or holds them damaged."""

    def __init__(self, key: str, compute: Callable[[], Contents], *, fresh: bool = False) -> None:
        self.key, self._compute = f"{key}-v{VERSION}", compute
        self.path = folder() / f"{self.key}.zdice"
        self._lock = threading.RLock()
        if not fresh:
            with suppress(OSError, _Damaged):
                self._open(open(self.path, "rb"))  # noqa: SIM115 - it stays open as long as this object lives
                return
        self._rebuild()

    def _open(self, file: IO[bytes]) -> None:
        weakref.finalize(self, file.close)
        end = file.seek(-_TRAILER.size, os.SEEK_END)
        length, checksum = _TRAILER.unpack(file.read())
        if length > end:
            raise _Damaged
        file.seek(end - length)
        text = file.read(length)
        if not text or zlib.crc32(text) != checksum or (index := json.loads(text))["key"] != self.key:
            raise _Damaged
        self._file, self._arrays = file, index["arrays"]
        self._pages: dict[tuple[str, int], memoryview[Any]] = {}
        self.facts: dict[str, Any] = index["facts"]

    def _rebuild(self) -> None:
        contents = self._compute()
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            for draft in self.path.parent.glob(".*.zdice.*.part"):  # left by a process that was killed
                with suppress(OSError):
                    if draft.stat().st_mtime < time.time() - _DAY:
                        draft.unlink()
            with replacing(self.path) as file:
                self._write(file, *contents)
            self._open(open(self.path, "rb"))  # noqa: SIM115
        except (OSError, _Damaged):  # a full or read-only disk costs only the keeping
            memory = io.BytesIO()
            self._write(memory, *contents)
            self._open(memory)

    def _write(self, file: IO[bytes], facts: dict[str, Any], arrays: dict[str, "NDArray[Any]"]) -> None:
        listing, offset = {}, 0
        for name, array in arrays.items():
            data = array.view("u1").data
            checksums = [zlib.crc32(data[at : at + PAGE]) for at in range(0, len(data), PAGE)]
            listing[name] = (array.dtype.char, array.itemsize, offset, len(data), checksums)
            offset += file.write(data)
        text = json.dumps({"key": self.key, "facts": facts, "arrays": listing}).encode()
        file.write(text + _TRAILER.pack(len(text), zlib.crc32(text)))

    def _read(self, name: str, page: int) -> "memoryview[Any]":
        with self._lock:
            for _ in range(2):
                kind, _, offset, size, checksums = self._arrays[name]
                with suppress(OSError):
                    self._file.seek(offset + page * PAGE)
                    data = self._file.read(min(PAGE, size - page * PAGE))
                    if zlib.crc32(data) == checksums[page]:
                        view: memoryview[Any] = memoryview(data).cast(kind)
                        return view
                self._rebuild()
        raise OSError(f"{self.path} does not read back as it was written")

    def item(self, name: str, index: int) -> Any:
        page, place = divmod(index, PAGE // self._arrays[name][1])
        if (data := self._pages.get((name, page))) is None:
            data = self._pages[name, page] = self._read(name, page)
        return data[place]

    def take(self, name: str, indices: "NDArray[Any]") -> "NDArray[Any]":
        import numpy as np

        kind, itemsize, _, size, _ = self._arrays[name]
        array, per_page = np.empty(size // itemsize, kind), PAGE // itemsize  # only the pages filled take up memory
        for page in np.flatnonzero(np.bincount(indices // per_page)).tolist():
            array[page * per_page : (page + 1) * per_page] = self._read(name, page)
        return array.take(indices)

    def whole(self, name: str) -> "NDArray[Any]":
        import numpy as np

        kind, itemsize, _, size, checksums = self._arrays[name]
        array, per_page = np.empty(size // itemsize, kind), PAGE // itemsize
        for page in range(len(checksums)):
            array[page * per_page : (page + 1) * per_page] = self._read(name, page)
        return array
