"""What a strategy scores, and where it loses brains."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from zdice.advice.decisions import decisions_of
from zdice.advice.habits import Habit, habits_in
from zdice.advice.objective import objective_for
from zdice.advice.slips import Slip, slips
from zdice.checked import checked
from zdice.errors import InputError
from zdice.game.spelling import Spelling, given_name, read_strategy
from zdice.phrases import aligned, harmless, indented, percent, short_fraction
from zdice.progress import expect, task
from zdice.reading.rule_files import load_rules
from zdice.rules.ruleset import RuleSet
from zdice.shown import Shown
from zdice.strategies.base import Best, Strategy
from zdice.strategies.clauses import Clauses
from zdice.strategies.spread import spread
from zdice.turn import ExactFlow, has_fractions, proved_flow, solve, turn_of

LISTED = 16  # scores that get a fraction each, and brain counts at which stopping is looked at as a possible slip
STATES_A_SECOND = 450_000  # roughly, for a rule or a chart
MOST_BRAINS, MOST_ROLLS = 1000, 50  # that a rule may compare with, and still have fractions


class ExactOdds(NamedTuple):
    mean: Fraction
    bust: Fraction
    scores: dict[int, Fraction]
    beyond: Fraction


@dataclass(frozen=True)
class Odds(Shown):
    """The distribution of one turn's score, in floating point. A bust counts as 0."""

    rules: RuleSet
    need: int | None
    strategy: str
    mean: float
    deviation: float
    bust: float
    scores: dict[int, float]
    beyond: float  # the chance of a score past the last
    lost: float  # brains a turn, against optimal play
    habits: list[Habit]  # where most of that goes
    slips: list[Slip]  # the single positions where it loses most
    exact: ExactOdds | None = None

    def at_least(self, brains: int) -> float:
        return sum(chance for score, chance in self.scores.items() if score >= brains) + self.beyond

    def __repr__(self) -> str:
        return f"<odds of {self.strategy}: {self.mean:.6f} brains a turn>"

    def lines(self) -> list[str]:
        lines = [f"{harmless(self.strategy)} ({self.rules.label}; {'exact' if self.exact else 'floating point'})"]
        if self.need is not None:
            lines.append(f"Banks {self.need} or more: {percent(self.at_least(self.need), 4)}.")
        bust = percent(self.bust, 2)
        lines.append(f"Mean {self.mean:.6f} brains, standard deviation {self.deviation:.4f}, bust {bust}.")
        if self.exact:
            lines += [f"Mean = {short_fraction(self.exact.mean)}", f"Bust = {short_fraction(self.exact.bust)}"]
        if self.lost:
            share = self.lost / (self.mean + self.lost)
            lines.append(f"Loses {self.lost:.6f} brains a turn against optimal ({share:.2%}).")
        last, tallest = max(n for n, p in self.scores.items() if p >= 2e-4), max(self.scores.values())
        rows = [[str(n), percent(p, 2), "#" * round(50 * p / tallest)] for n, p in self.scores.items() if n <= last]
        rows.append(["more", percent(self.at_least(last + 1), 2), ""])
        lines += ["", *aligned([["score", "chance", ""], *rows], left=(2,))]
        return [*lines, "", "Where the loss goes:", *map(indented, self.habits)] if self.habits else lines


@checked
def odds(
    strategy: Spelling = "optimal", rules: RuleSet | str = "base", *, need: int | None = None, exact: bool = False
) -> Odds:
    """Compute a strategy's scores. With `need`, `optimal` plays for the best chance of that many brains.

    >>> import zdice
    >>> found = zdice.odds("stop when shotguns >= 2")
    >>> round(found.mean, 4), round(found.bust, 4)
    (2.0759, 0.2582)
    """
    rules = load_rules(rules)
    played = read_strategy(rules, strategy)
    if played.uses_scores:
        raise InputError(f"{played.name} looks at the scores, so it has no odds outside a game; try zdice match")
    optimal = isinstance(played, Best)
    if need is not None:
        goal = objective_for(rules, 0, need, None).solved
        if optimal:
            played = Best(rules, f"optimal for {need}", lambda standing: goal)
    looked_for = not optimal and not played.uses_rolls and need is None
    expect("Working out the odds", 0 if optimal else turn_of(rules).size / STATES_A_SECOND)
    found = spread(played, visits_below=LISTED if looked_for else 0)
    return Odds(
        rules=rules,
        need=need,
        strategy=given_name(strategy) or played.name,
        mean=found.mean,
        deviation=found.deviation,
        bust=found.bust,
        scores=dict(enumerate(found.scores.tolist())),
        beyond=found.beyond,
        lost=0.0 if optimal and need is None else max(solve(rules).value - found.mean, 0.0),
        habits=habits_in(rules, decisions_of(rules, found)) if looked_for else [],
        slips=slips(played, found) if looked_for else [],
        exact=_exact(played, need) if exact else None,
    )


def _exact(strategy: Strategy, need: int | None) -> ExactOdds:
    rules = strategy.rules
    if not has_fractions(rules):
        raise InputError(f"the fractions of {rules.label} are out of reach; leave out --exact")
    turn = turn_of(rules)
    if isinstance(strategy, Best) and need is None:
        flow = proved_flow(rules, LISTED)
    elif isinstance(strategy, Clauses):
        brains, rolls = strategy.settles("brains"), strategy.settles("rolls")
        if brains is None or rolls is None or brains > MOST_BRAINS or rolls > MOST_ROLLS:
            raise InputError(
                f"for fractions, a rule may compare brains only with bounds up to {MOST_BRAINS:,}, "
                f"and rolls up to {MOST_ROLLS}"
            )
        tail = max(brains, LISTED)
        opening, lasting = strategy.policies(tail + 1)
        flow = ExactFlow(turn, [*opening, lasting], tail, LISTED)
    else:
        raise InputError("fractions are for optimal play for brains, rules and charts; not for --need or a function")
    with task("Working out the fractions", None) as advance:
        stopped, mean, scores = flow.run({(*turn.start, 0): 1}, lambda: advance(1))
    beyond = stopped - sum(scores)
    scores[0] += 1 - stopped
    return ExactOdds(mean, 1 - stopped, dict(enumerate(scores)), beyond)
