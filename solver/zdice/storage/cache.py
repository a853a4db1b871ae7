"""Named arrays in a cache file, read a page at a time so that one question never loads a whole solution.

A file is the pages, then a JSON index that holds a checksum for each, then the index's length and checksum. The index
also names the source and the platform that made the file; any other's is made again. A file is written under another
name and renamed, so it is whole or absent. It is opened anew for each read: so forked processes share no file offset,
and Windows can replace it. This file must stay light.
"""

import io
import json
import os
import struct
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import zstandard

from zdice.storage.output import replacing
from zdice.storage.source import source_digest

if TYPE_CHECKING:
    from numpy.typing import NDArray

__all__ = ["Cached", "Contents", "folder", "is_kept", "source_digest"]

PAGE = 1 << 17  # bytes, before they are compressed

_TRAILER = struct.Struct("<QI")
_DAY = 24 * 3600

Contents = tuple[dict[str, Any], dict[str, "NDArray[Any]"]]


class _Listing(NamedTuple):
    """One array in a file."""

    kind: str  # as `struct` and NumPy both name it
    itemsize: int
    length: int
    pages: list[list[int]]  # the offset, size and checksum of each


def folder() -> Path:
    if chosen := os.environ.get("ZDICE_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    try:
        return user_cache_path("zdice")
    except (KeyError, RuntimeError):  # there is no home, as in some containers: nothing can be kept here
        return Path(os.devnull)


def _path_of(key: str) -> Path:
    return folder() / f"{key}.zdice"


def is_kept(key: str) -> bool:
    """Whether the cache has this file, as this source and platform would make it."""
    with suppress(OSError), open(_path_of(key), "rb") as file:
        return _index_of(file, key) is not None
    return False


def _stamp(key: str) -> list[object]:
    return [key, source_digest(), sys.platform, sys.byteorder, struct.calcsize("l")]


def _index_of(file: IO[bytes], key: str) -> tuple[dict[str, Any], int] | None:
    """With its checksum. None if it is damaged, or another's."""
    with suppress(ValueError, struct.error):
        end = file.seek(-_TRAILER.size, os.SEEK_END)
        length, checksum = _TRAILER.unpack(file.read())
        file.seek(max(end - length, 0))
        text = file.read(min(length, end))
        if zlib.crc32(text) == checksum and (index := json.loads(text)).get("stamp") == _stamp(key):
            return index, checksum
    return None


def _packed(page: memoryview) -> bytes:
    return zstandard.compress(page, level=1)


@contextmanager
def _alone(path: Path) -> Iterator[None]:
    """Wait for any other process that is making this file. Where no lock can be had, both make it."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError):
            stack.enter_context(FileLock(path.with_name(f".{path.name}.lock")))
        yield


class Cached:
    """The facts and arrays that `compute` returns, computed only if the cache lacks them or holds them damaged."""

    def __init__(self, key: str, compute: Callable[[], Contents], *, fresh: bool = False) -> None:
        self.path, self._key, self._compute = _path_of(key), key, compute
        self._in_memory: bytes | None = None  # the file, if it cannot be kept
        self._pages: dict[tuple[str, int], memoryview[Any]] = {}
        self._checksum: int | None = None
        if fresh or not self._read_index():
            self._mend(trust_others=not fresh)

    def _open(self) -> IO[bytes]:
        return open(self.path, "rb") if self._in_memory is None else io.BytesIO(self._in_memory)

    def _read_index(self) -> bool:
        with suppress(OSError), self._open() as file:
            if found := _index_of(file, self._key):
                index, self._checksum = found
                self.facts: dict[str, Any] = index["facts"]
                self._arrays = {name: _Listing(*listing) for name, listing in index["arrays"].items()}
                self._pages = {}
                return True
        return False

    def _mend(self, trust_others: bool) -> None:
        """Make the file, unless another process has put a different one in its place meanwhile."""
        known = self._checksum
        with _alone(self.path):
            if trust_others and self._read_index() and self._checksum != known:
                return
            contents = self._compute()
            with suppress(OSError):  # a full or read-only disk costs only the keeping
                self._tidy()
                with replacing(self.path) as file:
                    self._write(file, *contents)
                if self._read_index():
                    return
            memory = io.BytesIO()
            self._write(memory, *contents)
            self._in_memory = memory.getvalue()
            self._read_index()

    def _tidy(self) -> None:
        """Remove the drafts of processes that were killed, and this file as the first release named it."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.with_name(f"{self.path.stem}-v1.zdice").unlink(missing_ok=True)
        for draft in self.path.parent.glob(".*.zdice.*.part"):
            with suppress(OSError):
                if draft.stat().st_mtime < time.time() - _DAY:
                    draft.unlink()

    def _write(self, file: IO[bytes], facts: dict[str, Any], arrays: dict[str, "NDArray[Any]"]) -> None:
        from concurrent.futures import ThreadPoolExecutor

        listings, offset = {}, 0
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for name, array in arrays.items():
                data, listings[name] = (
                    array.reshape(-1).view("u1").data,
                    _Listing(array.dtype.char, array.itemsize, array.size, []),
                )
                for page in pool.map(_packed, [data[at : at + PAGE] for at in range(0, len(data), PAGE)]):
                    listings[name].pages.append([offset, len(page), zlib.crc32(page)])
                    offset += file.write(page)
        text = json.dumps({"stamp": _stamp(self._key), "facts": facts, "arrays": listings}).encode()
        file.write(text + _TRAILER.pack(len(text), zlib.crc32(text)))

    def _read_page(self, name: str, page: int) -> "memoryview[Any]":
        for _ in range(3):  # as it was; as another process has left it; as made here
            listing = self._arrays[name]
            offset, size, checksum = listing.pages[page]
            with suppress(OSError), self._open() as file:
                file.seek(offset)
                if zlib.crc32(data := file.read(size)) == checksum:
                    view: memoryview[Any] = memoryview(zstandard.decompress(data)).cast(listing.kind)  # type: ignore[call-overload]
                    return view
            self._mend(trust_others=True)
        raise OSError(f"{self.path} does not read back as it was written")

    def item(self, name: str, index: int) -> Any:
        page, place = divmod(index, PAGE // self._arrays[name].itemsize)
        if (data := self._pages.get((name, page))) is None:
            data = self._pages[name, page] = self._read_page(name, page)
        return data[place]

    def take(self, name: str, indices: "NDArray[Any]") -> "NDArray[Any]":
        import numpy as np

        pages = np.flatnonzero(np.bincount(indices // (PAGE // self._arrays[name].itemsize)))
        return self._filled(name, pages.tolist()).take(indices)

    def whole(self, name: str) -> "NDArray[Any]":
        return self._filled(name, list(range(len(self._arrays[name].pages))))

    def _filled(self, name: str, pages: list[int]) -> "NDArray[Any]":
        """The array with only these pages read, which alone take up memory."""
        import numpy as np

        kind, itemsize, length, _ = self._arrays[name]
        array, per_page = np.empty(length, kind), PAGE // itemsize
        for page in pages:
            array[page * per_page : (page + 1) * per_page] = self._read_page(name, page)
        return array
