"""Reading text files as people really have them."""

import gzip
import io
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import charset_normalizer

from zdice.errors import InputError

LONGEST_LINE = 10_000
BLOCK = 1 << 14  # characters that are checked and tidied at a time, which is quicker than line by line
SAMPLE = 1 << 16  # bytes from which the encoding is told
ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]

_GZIP, _WORKBOOKS = b"\x1f\x8b", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_WHOLE_CHARACTERS = re.compile(rb"(?:(?:....)+(?<=[\0-\x7f]))?", re.DOTALL)  # a sample must not end inside one
_DRESSING = re.compile(r"\x1b\[[\d;]*m|^```\w*$", re.MULTILINE)


def read_lines(path: str | os.PathLike[str], *, tidy: bool = True, longest: int = LONGEST_LINE) -> Iterator[str]:
    """The lines of a file (`-` is standard input) in any usual encoding, gzipped or not, without their endings.

    `tidy` undoes what terminals, chats and input methods do to data: colour codes, fences, full-width letters.
    """
    try:
        with ExitStack() as stack:
            stream, first = _opened(path, stack), 1
            while text := stream.read(BLOCK) + stream.readline(longest + 2):
                lines = text.removesuffix("\n").split("\n")
                if "\0" in text or max(map(len, lines)) > longest:
                    at, line = next((n, one) for n, one in enumerate(lines, first) if "\0" in one or len(one) > longest)
                    why = (
                        "this is not a text file"
                        if "\0" in line
                        else f"longer than the limit of {longest:,} characters"
                    )
                    raise InputError(f"{path}, line {at}: {why}")
                yield from _tidied(text, tidy).removesuffix("\n").split("\n")
                first += len(lines)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{path}: the gzip data is damaged or cut off") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None


def _tidied(text: str, tidy: bool) -> str:
    text = text.replace("\ufeff", "").replace("\x1a", "")  # where files began and ended, before they were joined
    text = unicodedata.normalize("NFKC", text) if tidy else text
    return _DRESSING.sub("", text) if tidy and ("\x1b" in text or "`" in text) else text


def _opened(path: str | os.PathLike[str], stack: ExitStack) -> io.TextIOWrapper:
    source: Any = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))  # noqa: SIM115
    raw = io.BufferedReader(source, SAMPLE)
    stack.callback(raw.detach)  # standard input is not ours to close
    if raw.peek().startswith(_GZIP):
        raw = io.BufferedReader(stack.enter_context(gzip.GzipFile(fileobj=raw)), SAMPLE)
    if raw.peek().startswith(_WORKBOOKS):
        raise InputError(f"{path} is a workbook or an archive; save it as CSV")
    sample = raw.peek() if len(raw.peek()) < SAMPLE else _WHOLE_CHARACTERS.findall(raw.peek())[0]
    matches = charset_normalizer.from_bytes(sample, threshold=0.5, cp_isolation=ENCODINGS, preemptive_behaviour=False)
    # It ranks them by how like prose they read, which a log is not. Bytes are hardly good UTF-8 by accident.
    found = max(matches, key=lambda match: match.encoding == "utf_8" and len(str(match)) < len(sample), default=None)
    if found is None:
        raise InputError(f"{path} is not a text file, or not in a usual encoding; save it as UTF-8")
    stream = io.TextIOWrapper(raw, found.encoding, "replace")
    stack.callback(stream.detach)
    return stream
