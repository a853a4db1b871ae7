"""Write this folder: python models/win-cards/make.py [RULE SET ...]"""

import json
import sys
from pathlib import Path

from zdice.game.win_card_search import search
from zdice.reading.rule_files import BUILT_IN, load_rules

for name in sys.argv[1:] or BUILT_IN:
    rules = load_rules(name)
    found = {"command": f"python models/win-cards/make.py {name}", "fingerprint": rules.game_fingerprint}
    (Path(__file__).parent / f"{name}.json").write_text(json.dumps(found | {"card": search(rules)._asdict()}) + "\n")
