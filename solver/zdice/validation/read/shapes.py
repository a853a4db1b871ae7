"""Reading each different line of a long log once.

Labels and times are all that makes most lines differ. Where those lie in a line is the same for all lines of one shape,
which is the line with every digit made a 1. So they can be cut out quickly, and the meaning of the rest is remembered.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from typing import Any

from zdice.validation.read.entries import KEPT, Entry

_ONES = bytes.maketrans(b"0123456789", b"1" * 10)


def remembering(read: Callable[[str], Entry], changing: list[re.Pattern[str]]) -> Callable[[str], Entry]:
    """`read`, but quicker. The patterns capture the game, the round, the turn, and then what means nothing."""
    known: dict[str, Entry] = {}

    @lru_cache(KEPT)
    def cutters(shape: bytes) -> tuple[Any, Any]:
        found = [list(pattern.finditer(shape.decode())) for pattern in changing]
        spans = [one[0].span(1) if len(one) == 1 else (0, 0) for one in found]  # if there are two, `read` must choose
        starts, ends = zip(*sorted(spans), strict=True)
        between = map(slice, (0, *ends), (*starts, None))
        return itemgetter(*(slice(*span) for span in spans[:3])), itemgetter(*between)

    def read_once(line: str) -> Entry:
        labels_in, rest_in = cutters(line.encode().translate(_ONES))
        if not (entry := known.get(rest := "\0".join(rest_in(line)))):
            if len(known) == KEPT:
                known.clear()
            entry = known[rest] = read(line)
        (game, round_, turn), (labels, said) = labels_in(line), entry
        return (game or labels[0], round_ or labels[1], labels[2], turn or labels[3]), said

    return read_once
