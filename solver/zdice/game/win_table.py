"""Win chances at the start of a turn, on disk: shipped with the package, or kept in the cache as they are solved."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from zdice.reading.rule_files import models_folder
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing
from zdice.storage.cache import folder
from zdice.storage.output import replacing

FORMAT = 1


@dataclass
class WinTable:
    reach: int = 0  # brains that one turn is taken never to exceed
    residual: float = 0.0  # the furthest that any fixed point was left from settling
    error: float = 0.0  # the same, divided by the chance that the round moves on
    chances: dict[Standing, list[float]] = field(default_factory=dict)

    def dumps(self, rules: RuleSet, command: str) -> str:
        rows = [[*standing[:4], [round(p, 14) for p in chances]] for standing, chances in self.chances.items()]
        head = {"format": FORMAT, "rules": rules.name, "fingerprint": rules.game_fingerprint, "command": command}
        head |= {"reach": self.reach, "residual": self.residual, "error": self.error}
        head["checksum"] = _checksum(head, rows)
        lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
        return json.dumps(head, indent=1).removesuffix("\n}") + f',\n "chances": [\n{lines}\n]}}\n'


def _checksum(head: dict[str, object], rows: object) -> str:
    return hashlib.sha256(json.dumps([head, rows]).encode()).hexdigest()[:16]


def _cached_path(rules: RuleSet, players: int) -> Path:
    return folder() / f"game-{rules.game_fingerprint}-{players}-v{FORMAT}.json"


def _read(path: Path, rules: RuleSet) -> WinTable | None:
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        text = path.read_text("utf-8")
        if rules.game_fingerprint not in text[:1000]:
            return None
        head = json.loads(text)
        rows, checksum = head.pop("chances"), head.pop("checksum")
        if head["format"] == FORMAT and checksum == _checksum(head, rows):
            chances = {Standing(tuple(scores), seat, tuple(closing), tie): p for scores, seat, closing, tie, p in rows}
            return WinTable(head["reach"], head["residual"], head["error"], chances)
    return None


def shipped(rules: RuleSet, players: int) -> WinTable | None:
    paths = sorted((models_folder() / "wins").glob(f"*-{players}.json"))
    return next(filter(None, (_read(path, rules) for path in paths)), None)


def cached(rules: RuleSet, players: int) -> WinTable | None:
    """What has been solved so far, whole or not."""
    return _read(_cached_path(rules, players), rules)


def known(rules: RuleSet, players: int) -> WinTable:
    """A shipped game is whole. Past three players only tiebreaks are shipped, and the cache adds final rounds."""
    table = shipped(rules, players)
    if table and players > 3 and (more := cached(rules, players)):
        table.chances = more.chances | table.chances
    return table or cached(rules, players) or WinTable()


def keep(table: WinTable, rules: RuleSet, players: int) -> None:
    path = _cached_path(rules, players)
    with suppress(OSError):  # a full or read-only disk costs only the keeping
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(table.dumps(rules, "").encode())
