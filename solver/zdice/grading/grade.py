"""Grading a bot: computed where that can be done, and otherwise from what its decisions give away."""

import os
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from zdice.advice.decisions import Decisions, decisions_of, decisions_seen
from zdice.advice.habits import habits_in
from zdice.advice.odds import LISTED
from zdice.checked import checked
from zdice.errors import InputError, quoted
from zdice.game.spelling import given_name, read_strategy
from zdice.grading import zombies
from zdice.grading.duel import Duel
from zdice.grading.fix import Likeness, best_change
from zdice.grading.guard import Guard
from zdice.grading.logs import Logged, is_log, players_in
from zdice.grading.players import PATIENCE, Watched, counts_rolls, seated
from zdice.grading.report import Figures, Grade, Grades
from zdice.reading.rule_files import load_rules
from zdice.rules.chance import check_can_score
from zdice.rules.ruleset import RuleSet
from zdice.strategies.base import Strategy
from zdice.strategies.clauses import Clauses
from zdice.strategies.function import Unrepeatable
from zdice.strategies.spread import spread
from zdice.turn import solve, turn_of

MOST_STATES = 100_000  # with more, solving a turn at every standing takes many minutes
ON_PURPOSE = 0.05  # brains a turn: a bot that plays for the game gives up more
PARTS = 10  # of a log, from whose differences the error of its wins is told
FAMILIAR = {
    "the card by heart": "card-small",
    "stop at two shotguns": "stop when shotguns >= 2",
    "a coin": "stop when coin",
}


@checked
def grade(bot: object, rules: RuleSet | str | None = None, *, seed: int = 0) -> Grades:
    """How good a bot is, where its loss goes, and the one change that would gain most.

    `bot` is a bot for the `zombiedice` package or its class, any strategy, a function that may be random or take
    `rolls`, the path of a Python file (which is run) or of a roll log; or a list of those.

    >>> import zdice
    >>> found = zdice.grade("stop when shotguns >= 1", zdice.load_rules(target=2))
    >>> print(round(found.mean, 2), found.fix)
    1.65 With 1 shotgun, roll until you have 5 brains, and then stop. It would then score 2.17 brains a turn.
    """
    given = None if rules is None else load_rules(rules)
    bots = [one for source in (bot if isinstance(bot, list | tuple) else [bot]) for one in _bots(source, given, seed)]
    rules = _rules_of(bots, given)
    check_can_score(rules, "there is nothing to grade")
    duel = Duel(rules, turn_of(rules).size <= MOST_STATES)
    graded = [_from_a_log(duel, one) if isinstance(one, Logged) else _graded(duel, one, seed) for one in bots]
    yardsticks = [Figures("the best possible", solve(rules).value, wins=0.5 if duel.to_win else None)]
    for name, spelling in FAMILIAR.items():
        strategy = read_strategy(rules, spelling)
        yardsticks.append(Figures(name, spread(strategy).mean, wins=duel.wins_of(strategy) if duel.to_win else None))
    return Grades(rules, graded, yardsticks)


def _bots(source: Any, rules: RuleSet | None, seed: int) -> Iterable[object]:
    if isinstance(source, str | os.PathLike):
        path = os.fspath(source)
        if path.lower().endswith(".py"):
            return zombies.bots_in(path, seed)
        return players_in(path, rules) if is_log(path) else [source]
    if isinstance(source, type) and zombies.is_zombie(source):
        return [zombies.made_from(source)]
    if zombies.is_zombie(source) or callable(source) or isinstance(source, Strategy):
        return [source]
    raise InputError(f"{quoted(source)} is no bot: give one with turn(gameState), a function, a strategy or a file")


def _rules_of(bots: list[object], given: RuleSet | None) -> RuleSet:
    """A `zombiedice` bot plays by that package's rules, and a log by its own."""
    if not bots:
        raise InputError("there is no bot to grade")
    wanted = [one.rules for one in bots if isinstance(one, Logged)]
    if any(map(zombies.is_zombie, bots)):
        if given and given.game_fingerprint not in (load_rules().game_fingerprint, zombies.RULES.game_fingerprint):
            raise InputError("a bot for zombiedice plays by that package's rules; leave out --rules and --set")
        wanted.append(zombies.RULES)
    if len({rules.game_fingerprint for rules in wanted}) > 1:
        raise InputError("these bots play by different rules; grade them one at a time")
    return wanted[0] if wanted else given or load_rules()


def _graded(duel: Duel, bot: Any, seed: int) -> Grade:
    rules, is_code = duel.rules, zombies.is_zombie(bot) or callable(bot)
    if is_code:
        name = str(getattr(bot, "name", None) or getattr(bot, "__name__", type(bot).__name__))
    else:
        label, bot = given_name(bot), read_strategy(rules, bot)
        name = label or bot.name
    guard = Guard(name, PATIENCE)
    if not zombies.is_zombie(bot) and (found := guard.run(lambda: _computed(duel, name, bot, guard), seed)):
        return found

    def played() -> Grade:
        with seated(rules, bot, guard) as player:
            sample = duel.sample(player, name, seed)
        (lost, error), (wins_lost, wins_error) = sample.brains_lost, sample.wins_lost
        figures = Figures(name, solve(rules).value - lost, error, 0.5 - wins_lost, wins_error)
        if not duel.to_win:
            figures = figures._replace(wins=None, wins_error=None)
        elif not is_code:
            figures = figures._replace(wins=duel.wins_of(bot), wins_error=0.0)
        if not is_code and not bot.uses_scores:
            figures = figures._replace(mean=spread(bot).mean, mean_error=0.0)
        made = decisions_seen(rules, sample.decisions, sum(sample.turns))
        return _with_advice(duel, figures, made, bot, player.notes)

    return guard.run(played, seed)


def _computed(duel: Duel, name: str, bot: Any, guard: Guard) -> Grade | None:
    """None if the bot looks at the scores, counts its rolls, is random or remembers."""
    rules = duel.rules
    if not isinstance(bot, Strategy) and counts_rolls(bot):
        return None
    strategy = bot if isinstance(bot, Strategy) else Watched(rules, bot, guard)
    if strategy.uses_scores or strategy.uses_rolls:
        return None
    with suppress(Unrepeatable):
        found = spread(strategy, visits_below=LISTED)
        wins = duel.wins_with(lambda standing: found.scores.tolist()) if duel.to_win else None
        figures = Figures(name, found.mean, 0.0, wins, 0.0 if duel.to_win else None)
        return _with_advice(duel, figures, decisions_of(rules, found), strategy, guard.notes)
    guard.seconds = 0.0
    return None


def _from_a_log(duel: Duel, log: Logged) -> Grade:
    """Its wins are those of a player who always has the log's chances of each score."""

    def wins(scores: Any) -> float:
        chances = (np.bincount(scores) / len(scores)).tolist()
        return duel.wins_with(lambda standing: chances)

    turns, rules = len(log.scores), duel.rules
    mean, error = solve(rules).value - float(log.lost.mean()), float(log.lost.std(ddof=1)) / turns**0.5
    figures, notes = Figures(log.name, mean, error, None, None), []
    if duel.to_win:
        spread_of_parts = float(np.std([wins(log.scores[part::PARTS]) for part in range(PARTS)], ddof=1))
        figures = figures._replace(wins=wins(log.scores), wins_error=spread_of_parts / PARTS**0.5)
        notes.append(f"Its wins are judged from the scores of its {turns:,} turns, as if it never looked at the game.")
    return _with_advice(duel, figures, decisions_seen(rules, log.decisions, turns), None, notes)


def _with_advice(duel: Duel, figures: Figures, made: Decisions, bot: object, notes: list[str]) -> Grade:
    """A change is tried on the bot itself if it is a rule or a chart, and otherwise on its likeness."""
    rules = duel.rules
    habits, fix, fix_mean = habits_in(rules, made), None, None
    if habits and _plays_to_win(duel, figures):
        note = "It wins more than the best play for brains does, so it gives some up on purpose. No change is advised."
        return Grade(*figures, habits, None, None, [*notes, note], made)
    itself = bot if isinstance(bot, Clauses) and not bot.uses_scores else None
    if habits and (found := best_change(itself or Likeness(rules, made), made)):
        fix_mean = min(figures.mean + found[1], solve(rules).value)
        score = f"{fix_mean:.2f}" if itself else f"about {fix_mean:.2f}"
        fix = f"{found[0].text(rules)} It would then score {score} brains a turn."
    return Grade(*figures, habits, fix, fix_mean, notes, made)


def _plays_to_win(duel: Duel, figures: Figures) -> bool:
    if figures.wins is None or figures.mean > solve(duel.rules).value - ON_PURPOSE:
        return False
    return figures.wins - 2 * (figures.wins_error or 0) > duel.wins_of(read_strategy(duel.rules, "optimal"))
