"""Make the menus of the built-in rule sets: python models/menus/make.py [NAME...]"""

import sys
from pathlib import Path

from zdice.game.menu_making import make_menu
from zdice.reading.rule_files import BUILT_IN, load_rules

for name in sys.argv[1:] or BUILT_IN:
    menu = make_menu(load_rules(name))
    Path(__file__).with_name(f"{name}.json").write_text(menu.dumps(f"python models/menus/make.py {name}"), "utf-8")
    print(f"{name}: {len(menu.turns)} turns", flush=True)
