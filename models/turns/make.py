"""Write this folder: python models/turns/make.py

It holds what a first question on `base` reads, so that none need compile or solve anything: the solved turn, and how
often ordinary play meets each position. These are files of the cache, as they would be made there.
"""

import os
import shutil
import tempfile
from pathlib import Path

from zdice import load_rules
from zdice.advice.ordinary import COUNTED
from zdice.game.spelling import read_strategy
from zdice.strategies.ordinary import ON_FOOT
from zdice.strategies.visits import kept_visits
from zdice.turn import Solution

HERE = Path(__file__).parent

for old in HERE.glob("*.zip"):
    old.unlink()
with tempfile.TemporaryDirectory() as os.environ["ZDICE_CACHE"]:
    solution = Solution(rules := load_rules("base"), fresh=True)
    solution.every_page()
    for stage in {stage.in_view: stage for stage in solution.turn.stages}.values():
        for below in COUNTED:
            kept_visits(read_strategy(rules, ON_FOOT), below, stage).make()
    for made in Path(os.environ["ZDICE_CACHE"]).glob("*.zip"):
        shutil.copy(made, HERE)
