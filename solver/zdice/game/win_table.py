"""Win chances at the start of a turn, on disk: shipped with the package, or kept in the cache as they are solved."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from zdice.reading.rule_files import models_folder
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing
from zdice.storage.cache import folder
from zdice.storage.output import replacing
from zdice.storage.source import TURN_CODE, source_digest

FORMAT = 1
MOST_SOLVED = 3  # players; with more, only final rounds and tiebreaks can be solved
MOST_TIED = 8  # players in the largest tiebreak that is solved ahead


@dataclass
class WinTable:
    reach: int = 0  # brains that one turn is taken never to exceed
    residual: float = 0.0  # the furthest that any fixed point was left from settling
    error: float = 0.0  # the same, divided by the chance that the round moves on
    chances: dict[Standing, list[float]] = field(default_factory=dict)

    def allow_for(self, residual: float, error: float) -> None:
        self.residual, self.error = max(self.residual, float(residual)), max(self.error, float(error))

    def dumps(self, rules: RuleSet, command: str) -> str:
        rows = [[*standing[:4], [round(p, 14) for p in chances]] for standing, chances in self.chances.items()]
        head = {"format": FORMAT, "rules": rules.label, "fingerprint": rules.game_fingerprint, "command": command}
        head |= {"reach": self.reach, "residual": self.residual, "error": self.error}
        head["checksum"] = _checksum(head, rows)
        lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
        return json.dumps(head, indent=1).removesuffix("\n}") + f',\n "chances": [\n{lines}\n]}}\n'


def _checksum(head: dict[str, object], rows: object) -> str:
    return hashlib.sha256(json.dumps([head, rows]).encode()).hexdigest()[:16]


def read(path: Path, rules: RuleSet) -> WinTable | None:
    """None if the file is missing, damaged, or for other rules."""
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
    return next(filter(None, (read(path, rules) for path in paths)), None)


def known(rules: RuleSet, players: int) -> WinTable:
    """All that is shipped or cached of this game. Its final rounds may come from games to other targets and endings."""
    usual, table = _usual(rules), WinTable()
    if players <= MOST_SOLVED:
        table = shipped(rules, players) or _cached(rules, players) or table
        if Standing((0,) * players) in table.chances:
            return table
    for other in filter(None, [shipped(usual, 2), shipped(usual, MOST_TIED), _cached(usual, MOST_TIED)]):
        table.reach = table.reach or other.reach
        table.allow_for(other.residual, other.error)
        usable = {one: p for one, p in other.chances.items() if one.closing and len(one.scores) <= players}
        table.chances = usable | table.chances
    return table


def keep(table: WinTable, rules: RuleSet, players: int) -> None:
    if players > MOST_SOLVED:  # all such games share one file of final rounds
        rules, players = _usual(rules), MOST_TIED
        if kept := _cached(rules, players):
            table = replace(table, chances=kept.chances | table.chances)
    path = _cached_path(rules, players)
    with suppress(OSError):  # a full or read-only disk costs only the keeping
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(table.dumps(rules, "").encode())


def _usual(rules: RuleSet) -> RuleSet:
    """The rules under which final rounds are filed, as neither the target nor the ending matters once one has begun."""
    return replace(rules, target=13, ending="finish-round")


def _cached(rules: RuleSet, players: int) -> WinTable | None:
    """What this source has solved so far, whole or not."""
    return read(_cached_path(rules, players), rules)


def _cached_path(rules: RuleSet, players: int) -> Path:
    source = source_digest(*TURN_CODE, "game")
    return folder() / f"game-{rules.game_fingerprint}-{players}-{source}-v{FORMAT}.json"
