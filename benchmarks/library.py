"""The time of `zdice.advise` on positions that optimal play meets: python benchmarks/library.py RULES"""

import random
import sys
import time
from statistics import median

import zdice
from zdice.rules import chance, moves

rules, positions, dice = zdice.load_rules(sys.argv[1]), set(), random.Random(1)
while len(positions) < 500:
    ready = zdice.position(rules)
    while ready:
        results = list(chance.outcomes(ready))
        played, _ = dice.choices(results, [float(share) for _, share in results])[0]
        if played.ended:
            break
        here = played.onward[0]
        positions.add(here)
        ready = None if (best := zdice.advise(here).best) == "stop" else moves.prepare(here, best)
for part in ("best", "actions"):
    times = []
    for here in positions:
        began = time.perf_counter()
        getattr(zdice.advise(here), part)
        times.append(time.perf_counter() - began)
    print(f".{part}: median {median(times) * 1e6:.0f} us, slowest {max(times) * 1e6:.0f} us", end="; ")
