"""Make the menu of a built-in rule set. Each file in this folder names the command that made it."""

import argparse
import sys
from pathlib import Path

from zdice.game.menu import shipped
from zdice.game.menu_making import FROM_GAMES, make_menu
from zdice.reading.rule_files import BUILT_IN, load_rules

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("name", choices=BUILT_IN)
parser.add_argument("--turns", type=int, default=FROM_GAMES, help="how many payoffs from games to solve")
parser.add_argument("--guide", choices=BUILT_IN, help="take the first payoffs from this set's menu")
args = parser.parse_args()

menu = make_menu(load_rules(args.name), args.turns, shipped(args.guide) if args.guide else None)
command = " ".join(["python models/menus/make.py", *sys.argv[1:]])
Path(__file__).with_name(f"{args.name}.json").write_text(menu.dumps(command), "utf-8")
print(f"{args.name}: {len(menu.turns)} turns", flush=True)
