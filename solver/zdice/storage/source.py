"""A digest of zdice's own source, so that nothing made by other code is ever taken from a cache."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]

# The folders whose source makes each kind of thing that is kept.
TURN_CODE = ("numeric", "rules", "turn")
STRATEGY_CODE = (*TURN_CODE, "strategies")
GAME_CODE = (*STRATEGY_CODE, "game")


@cache
def source_digest(*folders: str) -> str:
    digest = hashlib.sha256()
    for folder in folders:
        for path in sorted((PACKAGE / folder).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
