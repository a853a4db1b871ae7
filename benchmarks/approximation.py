"""What the advice for many players gives away: python benchmarks/approximation.py"""

from common import report

import zdice
from zdice.game.solver import game_of
from zdice.game.winning import Win

rules = zdice.load_rules("base")
solved, approximate, game = Win(rules), Win(rules, approximate=True), game_of(rules, 3)

best = game.chances(game.opening)
for seat in range(3):
    chance = zdice.match([approximate if other == seat else solved for other in range(3)], rules).wins[seat]
    report(f"3 players, seat {seat + 1}, computed", f"solved {best[seat]:.4%}", f"approximate {chance:.4%}")

for players in (4, 8):
    found = zdice.match([approximate, *["optimal"] * (players - 1)], rules, shuffle_seats=True, games=1000)
    low, high = (found.intervals or [])[0]
    report(
        f"{players} players, simulated, the rest playing for brains",
        f"even share {1 / players:.1%}",
        f"approximate {found.wins[0]:.1%} ({low:.1%} to {high:.1%})",
    )
