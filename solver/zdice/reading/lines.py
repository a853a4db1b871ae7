"""Reading text files as people really have them."""

import codecs
import gzip
import io
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

from zdice.errors import InputError

LONGEST_LINE = 10_000

_DRESSING = re.compile(r"\x1b\[[\d;]*m|^```\w*$")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("zdice-1252", _as_windows_1252)


def _encoding(head: bytes) -> str:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if head[1::2].count(0) > len(head) // 4:
        return "utf-16-le"
    return "utf-16-be" if head[::2].count(0) > len(head) // 4 else "utf-8"


def read_lines(path: str | os.PathLike[str], *, tidy: bool = True) -> Iterator[str]:
    """The lines of a file (`-` is standard input) in any usual encoding, gzipped or not, without their endings.

    `tidy` undoes what terminals, chats and input methods do to data: colour codes, fences, full-width letters.
    """
    try:
        with ExitStack() as stack:
            raw: Any = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
            if not hasattr(raw, "peek"):
                raw = io.BufferedReader(raw)
            if raw.peek(2)[:2] == b"\x1f\x8b":
                raw = stack.enter_context(gzip.GzipFile(fileobj=raw))
            head = raw.peek(64)[:64]
            if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
                raise InputError(f"{path} is a workbook or an archive; save it as CSV")
            stream = io.TextIOWrapper(raw, _encoding(head), "zdice-1252")
            stack.callback(stream.detach)
            for number, line in enumerate(iter(partial(stream.readline, LONGEST_LINE + 2), ""), 1):
                text = line.rstrip("\n\x1a")
                if len(text) > LONGEST_LINE:
                    raise InputError(f"{path}, line {number}: longer than the limit of {LONGEST_LINE:,} characters")
                if "\0" in text:
                    raise InputError(f"{path}, line {number}: this is not a text file")
                if not text.isascii():
                    text = (unicodedata.normalize("NFKC", text) if tidy else text).lstrip("\ufeff")
                yield _DRESSING.sub("", text) if tidy and ("\x1b" in text or "```" in text) else text
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{path}: the gzip data is damaged or cut off") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
