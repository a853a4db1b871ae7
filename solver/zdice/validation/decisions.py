"""A bot's decisions in a roll log: whether they follow its strategy, and what they cost."""

from collections.abc import Iterable

from zdice.advice.wording import position_text
from zdice.mdp import EQUAL
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing
from zdice.strategies.base import Best, Strategy
from zdice.turn.brains import solve
from zdice.validation.replay import Node
from zdice.validation.report import Report, Test, count_p

MOST_LOOK_AHEADS = 5000  # at a time; the rarest mistakes past this are taken to cost what the others do on average


def allows(
    strategy: Strategy, position: Position, action: Action, chances: dict[Action, float], standing: Standing | None
) -> bool:
    """Best play may settle a tie either way."""
    if action in chances or not isinstance(strategy, Best):
        return action in chances
    premiums = strategy.solved(standing).known_premiums(position)
    return action in premiums and premiums[action] >= max(premiums.values()) - 1000 * EQUAL


class Decisions:
    def __init__(self, rules: RuleSet, report: Report) -> None:
        self.solution, self.report = solve(rules), report
        self.lost, self.estimated = 0.0, False
        self.flips = {action: [0.0, 0.0, 0.0] for action in (Action.STOP, Action.BUS)}  # count, mean, variance

    def add(self, nodes: Iterable[Node]) -> None:
        mistakes, asked = [], []
        for node in nodes:
            for (action, *context), (times, line) in node.taken.items():
                assert isinstance(action, Action)
                asked.append((node.positions, action, context, times, line))
                if len(node.positions) == 1 and action is not self.solution.best(node.positions[0]):
                    mistakes.append((times, node.positions[0], action))
        for positions, action, context, times, line in sorted(asked, key=lambda one: str(one[2][2:])):
            if context[0]:
                self._follows(positions, action, *context, times=times, line=line)  # type: ignore[arg-type]
        mistakes.sort(key=lambda mistake: -mistake[0])
        most = MOST_LOOK_AHEADS // (1 + 9 * bool(self.solution.rules.bus))
        lost = sum(
            times * (max(self.solution.known_premiums(position).values()) - self.solution.premium(position, action))
            for times, position, action in mistakes[:most]
        )
        if len(mistakes) > most:
            lost *= sum(times for times, _, _ in mistakes) / sum(times for times, _, _ in mistakes[:most])
            self.estimated = True
        self.lost += lost

    def _follows(
        self,
        positions: tuple[Position, ...],
        action: Action,
        strategy: Strategy,
        rolls: int,
        standing: Standing | None,
        *,
        times: int,
        line: int,
    ) -> None:
        chances = [strategy.chances(position, rolls, standing) for position in positions]
        if not any(allows(strategy, p, action, c, standing) for p, c in zip(positions, chances, strict=True)):
            says = " or ".join(chances[0])
            text = f"the bot plays {action} where its strategy says {says} ({position_text(positions[0])})"
            self.report.add_event("a decision against the strategy", line, text, times)
        elif len(positions) == 1:
            for counted, sums in self.flips.items():
                if 0 < (chance := chances[0].get(counted, 0.0)) < 1:
                    for place, amount in enumerate((action is counted, chance, chance * (1 - chance))):
                        sums[place] += times * amount

    def test(self) -> None:
        for action, (count, mean, variance) in self.flips.items():
            if variance > 5:
                detail = f"{count:,.0f} times, expected {mean:,.0f}"
                self.report.tests.append(Test(f"bot's coin: {action}", count_p(count, mean, variance), detail))
