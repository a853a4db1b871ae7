"""A digest of zdice's own source, so that nothing made by other code is ever taken from a cache."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
_ONLY_SHOW = ("app", "charts", "cli", "coach", "export")  # these folders compute nothing that is kept


@cache
def source_digest(*folders: str) -> str:
    """Of these folders of the package, or else of all that compute."""
    folders = folders or tuple(sorted(path.name for path in PACKAGE.iterdir() if path.name not in _ONLY_SHOW))
    digest = hashlib.sha256()
    for folder in folders:
        for path in sorted((PACKAGE / folder).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
