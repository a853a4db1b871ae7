"""Reading each different line of a long log once.

Labels and times are all that makes most lines differ. Where those lie in a line is the same for all lines of one shape,
which is the line with every digit made a 1. So they can be cut out quickly, and the meaning of the rest is remembered.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import starmap
from operator import itemgetter
from typing import Any

from zdice.validation.read.entries import KEPT, Entry

_ONES = bytes.maketrans(b"0123456789", b"1" * 10)


class Memo(dict[Any, Any]):
    """What `work` makes of each key. It forgets all at once when it is full, which is far quicker than `lru_cache`."""

    def __init__(self, work: Callable[[Any], Any]) -> None:
        self.work = work

    def __missing__(self, key: Any) -> Any:
        if len(self) == KEPT:
            self.clear()
        return self.setdefault(key, self.work(key))


def remembering(read: Callable[[str], Entry], changing: list[re.Pattern[str]]) -> Callable[[str], Entry]:
    """`read`, but quicker. The patterns capture the game, the round, the turn, and then what means nothing."""
    cutters = Memo(lambda shape: _cutters(tuple(_span(pattern, shape.decode()) for pattern in changing)))
    known: dict[str, Entry] = {}

    def read_once(line: str) -> Entry:
        labels_in, rest_in = cutters[line.encode().translate(_ONES)]
        if not (entry := known.get(rest := "\0".join(rest_in(line)))):
            if len(known) == KEPT:
                known.clear()
            entry = known[rest] = read(line)
        (game, round_, turn), (labels, said) = labels_in(line), entry
        return (game or labels[0], round_ or labels[1], labels[2], turn or labels[3]), said

    return read_once


def _span(pattern: re.Pattern[str], shape: str) -> tuple[int, int]:
    """Nothing is cut out if there are two to choose from."""
    found = list(pattern.finditer(shape))
    return found[0].span(1) if len(found) == 1 else (0, 0)


@lru_cache(KEPT)
def _cutters(spans: tuple[tuple[int, int], ...]) -> tuple[Any, Any]:
    """What takes the three labels from a line, and what takes all that lies outside the `spans`."""
    starts, ends = zip(*sorted(set(spans)), strict=True)
    return itemgetter(*starmap(slice, spans[:3])), itemgetter(*map(slice, (0, *ends), (*starts, None)))
