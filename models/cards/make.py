"""Write this folder: python models/cards/make.py [RULE SET ...]"""

import json
import sys
from pathlib import Path

from zdice.reading.rule_files import BUILT_IN, load_rules
from zdice.strategies.card_search import search

for name in sys.argv[1:] or BUILT_IN:
    rules = load_rules(name)
    found = {"command": f"python models/cards/make.py {name}", "fingerprint": rules.fingerprint, "cards": search(rules)}
    (Path(__file__).parent / f"{name}.json").write_text(json.dumps(found, separators=(",", ":")) + "\n")
