"""A menu of turns: a few ways to play a turn, each boiled down to its chance of each score.

A game in which every turn picks the best entry of a menu needs no turn solved, and comes very near the real one.
"""

import json
from functools import cache
from typing import NamedTuple

import numpy as np

from zdice.numeric.arrays import Array
from zdice.reading.rule_files import models_folder
from zdice.rules.ruleset import RuleSet

WIDTH = 32  # an entry has the chances of 0 to 31 brains, or further for very safe dice; the last is for so many or more
PARTS = 10**7  # a file holds each chance as a whole number of parts in this many


class Menu(NamedTuple):
    name: str  # of the rule set that it was made for
    fingerprint: str
    turns: Array  # by entry and score; a bust scores 0

    def dumps(self, command: str) -> str:
        head = {"rules": self.name, "fingerprint": self.fingerprint, "command": command, "parts": PARTS}
        rows = [np.trim_zeros(row, "b").tolist() for row in np.rint(self.turns * PARTS).astype(int)]
        lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
        return json.dumps(head, indent=1).removesuffix("\n}") + f',\n "turns": [\n{lines}\n]}}\n'


def entry(scores: Array, width: int = WIDTH) -> Array:
    """A turn's chance of each score, cut or padded to the width of a menu."""
    lumped = np.bincount(np.minimum(np.arange(len(scores)), width - 1), scores, width)
    shares: Array = lumped / lumped.sum()
    return shares


@cache
def shipped(name: str) -> Menu:
    """The menu of a built-in rule set."""
    document = json.loads((models_folder() / "menus" / f"{name}.json").read_text("utf-8"))
    return Menu(name, document["fingerprint"], np.array([entry(np.array(row)) for row in document["turns"]]))


def nearest(rules: RuleSet) -> Menu:
    """The menu of the built-in set with the same expansions. It is these rules' own if the fingerprints agree."""
    cups = {(False, False): "base", (True, False): "heroes", (False, True): "santa", (True, True): "sequel"}
    cup = cups[rules.rescues, bool(rules.items)]
    return shipped(f"{cup}-bus" if rules.bus else cup)
