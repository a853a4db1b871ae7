"""Does the bot play its strategy? If not, what does it play, and what does that cost?"""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from zdice.numeric.arrays import examples_of, kinds_of
from zdice.rules.moves import legal_actions
from zdice.rules.position import Action, Position, start
from zdice.rules.ruleset import HAND, RuleSet
from zdice.rules.standing import Standing
from zdice.simulator.faults import FAULTS
from zdice.simulator.positions import are_lawful, believable, position_of, sees_dice
from zdice.simulator.records import BUS, NONE, RIDING, ROLL, SEEN, STOP, Records
from zdice.strategies.base import Best, Strategy
from zdice.turn import EQUAL, solve, would_take_long
from zdice.validation.report import Breach, Case, Suspect, Test
from zdice.validation.rolls.blame import CUP, IN_PLAY, Blame
from zdice.validation.rolls.breaches import Replayed
from zdice.validation.rolls.engines import option_text
from zdice.validation.rolls.habits import FEWEST, HIGHEST, simplest_rule
from zdice.validation.rolls.logs import NO_BUSTS
from zdice.validation.stats import count_p

SHARE = 0.05  # of alpha, for each of the coin's two tests
MOST_KEPT = 50_000  # answers
ENOUGH = 10_000  # different decisions, or twenty times as many in all, from which to tell what a bot loses
MOST_LOOK_AHEADS = 500  # a tenth of that with the bus; rarer mistakes are taken to cost what the others do

_ACTIONS = list(Action)  # in the order of `records.ACTIONS`
_SEEN = np.dtype(SEEN)


class Bot(NamedTuple):
    """Whose turn it is: the strategy stated for it, and the standing if that strategy looks at the scores."""

    strategy: Strategy | None = None
    standing: Standing | None = None


class Decisions:
    def __init__(self, rules: RuleSet, known: Collection[str]) -> None:
        self.rules, self.known, self.judged, self.met = rules, known, 0, 0
        self.in_play = set[int]()  # at each departure
        self.sees_dice = rules.refill == "never"  # whether the cup bears on where a turn ends
        # Departures from the strategy. Stops at a short cup, and rides on with no feet, may be the engine's doing.
        self.against: dict[str, Breach] = defaultdict(lambda: Breach("a decision against the strategy"))
        self.early_stops = self.left_bus = False
        self.suspects: list[Suspect] = []
        self.flips: dict[Action, Any] = defaultdict(lambda: np.zeros(3))  # how often, the mean and the variance
        self.taken = Counter[tuple[bytes, int]]()  # each position and action
        self.habits, self.short_stops = Counter[tuple[int, ...]](), Counter[tuple[int, ...]]()  # for `simplest_rule`
        self._chances = lru_cache(MOST_KEPT)(self._ask)

    def _position(self, seen: bytes) -> Position:
        """As a bot would take it."""
        return believable(position_of(self.rules, np.frombuffer(seen, _SEEN)[0]))

    def _ask(self, bot: Bot, seen: bytes, rolls: int, taken: int) -> list[float]:
        """The chance of each action. Best play may settle a tie either way, which is NaN."""
        chances = dict.fromkeys(_ACTIONS, np.nan)
        if isinstance(bot.strategy, Best):
            solved, position = bot.strategy.solved(bot.standing), self._position(seen)
            # Telling a loss from a tie with stopping takes a look ahead, so that is done only for the action taken.
            premiums = {
                action: solved.premium(position, action)
                for action in legal_actions(position)
                if action in (Action.STOP, _ACTIONS[taken]) or solved.gains_by(position, action)
            }
            best = [action for action, premium in premiums.items() if premium >= max(premiums.values()) - 1000 * EQUAL]
            chances = dict.fromkeys(best, 1.0 if len(best) == 1 else np.nan)
        elif bot.strategy:
            chances = bot.strategy.chances(self._position(seen), rolls, bot.standing)
        return [chances.get(action, 0.0) for action in _ACTIONS]

    def _wishes(
        self, bots: list[Bot], whose: Any, taken: Any, rows: Records, brains: Any, rolls: Any, lawful: Any
    ) -> Any:
        """`_ask` for many, once for all that a bot cannot tell apart. `whose` are places in `bots`."""
        strategies = {bot.strategy for bot in bots if bot.strategy}
        counts = rolls if any(strategy.uses_rolls for strategy in strategies) else np.ones_like(rolls)
        bare = [brains, rows["feet"].sum(1), lawful, rows["shotguns"], rows["item"], rows["bus"]]
        dice = np.unique(_as_bytes(rows), return_inverse=True)[1:] if any(map(sees_dice, strategies)) else ()
        first = examples_of(
            which := kinds_of([whose, counts, taken, *(dice or bare)])
        )  # by bot, as each may need a solve
        asked = zip(*(column[first].tolist() for column in (whose, _as_bytes(rows), counts, taken)), strict=True)
        answers = [self._chances(bots[bot], *question) for bot, *question in asked]
        return np.reshape(answers, (-1, len(_ACTIONS)))[which]

    def see(self, batch: Replayed, bots: list[Bot], ends_known: Any) -> None:
        """`bots` has one for each turn. `ends_known` is false for a last roll that may not have been the last."""
        _, rolls, trace = batch
        actions = actions_after(rolls)
        at = np.flatnonzero(trace["clear"] & ~trace["over"] & (~rolls["last"] | ends_known))
        action, rows, count = actions[at], trace[list(_SEEN.names or ())].astype(_SEEN).take(at), rolls["roll"][at]
        distinct = {bot: place for place, bot in enumerate(dict.fromkeys(bots))}
        whose = np.array([*map(distinct.get, bots)], int)[np.cumsum(rolls["roll"] == 1)[at] - 1]
        brains, wishes_at = trace["brains"][at], partial(self._wishes, list(distinct), whose, action)
        lawful, short = are_lawful(self.rules, rows), trace["cup_size"][at] < HAND
        wishes, stuck = wishes_at(rows, brains, count, lawful), short & (action == STOP)
        chance, plain = wishes[np.arange(len(at)), action], lawful & ~stuck
        riding = (rows["bus"] == RIDING) & ~rows["feet"].any(1)

        facts = np.minimum([rows["shotguns"], brains, count, action == STOP], HIGHEST)
        for habits, some in ((self.habits, facts[:, ~stuck]), (self.short_stops, facts[:, stuck])):
            first = examples_of(which := kinds_of(some))
            habits.update(dict(zip(map(tuple, some.T[first].tolist()), np.bincount(which).tolist(), strict=True)))
        if len(self.taken) < ENOUGH and self.met < 20 * ENOUGH:
            self.taken.update(zip(_as_bytes(rows[lawful]).tolist(), action[lawful].tolist(), strict=True))
        self.met += int((~trace["over"]).sum())
        self.judged += int((plain & ~np.isnan(chance)).sum())
        self.left_bus |= bool((riding & (action == ROLL)).any())
        self.early_stops |= bool((plain & (chance == 0) & (action == STOP)).any())
        for counted in (STOP, BUS):
            flips = lawful & ~short & (wishes[:, counted] > 0) & (wishes[:, counted] < 1)
            p = wishes[flips, counted]
            self.flips[_ACTIONS[counted]] += (action[flips] == counted).sum(), p.sum(), p @ (1 - p)

        def departure(place: int) -> str:
            says = " or ".join(_ACTIONS[wish] for wish in np.flatnonzero(wishes[at.searchsorted(place)]))
            here = f"brains: {trace[place]['brains']}, shotguns: {trace[place]['shotguns']}"
            return f"the bot plays {_ACTIONS[actions[place]]} where its strategy says {says} ({here})"

        self.in_play.update(trace["in_play"][at[plain & (chance == 0)]].tolist())
        self.sees_dice |= any(sees_dice(bot.strategy) for bot in distinct if bot.strategy)
        held_on, unblamed = plain & riding & (wishes[:, ROLL] > 0), "decisions" not in self.against
        for sort, among in (("decisions", plain & ~held_on), ("refill", stuck), ("bus", held_on)):
            if len(places := at[among & (chance == 0)]):
                batch.blame(self.against[sort], places, departure)
        if unblamed and "decisions" in self.against:
            rows["shotguns"] -= trace["old_shotguns"][at]
            forgetful = wishes_at(rows, brains, count, lawful)[np.arange(len(at)), action] != 0
            late = _is_late((np.diff(at, prepend=-2) == 1) & (count > 1), wishes[:, STOP], action, chance)
            fits = {"stop-late": late, "shotguns-per-roll": forgetful}
            self.suspects = [
                Suspect(name, FAULTS[name]) for name, fit in fits.items() if name in self.known and fit[plain].all()
            ]

    def cases(self, cases: dict[str, Case], blame: Blame, refills: int, stated: bool, whole: bool) -> dict[str, Case]:
        """Its own, and in place of `cases` those of the mechanisms that may have forced the bot's hand."""
        against, habit, refill, found = dict(self.against), simplest_rule(self.habits), cases["refill"], {}
        never = self.rules.refill == "never"  # so a short cup ends the turn by the rules, and is no fault of the refill
        if refill.breaches or refill.suspects or blame.rivals.keys() & {*CUP, "scores"} or (never and blame.named):
            against.pop("refill", None)
        elif "refill" in against and not (refills or never):
            own_choice = (
                simplest_rule(self.habits + self.short_stops) if habit else self.early_stops and not self.suspects
            )
            if not (own_choice and "decisions" in against):
                suspect = Suspect("no-refill", f"{FAULTS['no-refill']}, or {option_text('refill', 'never')}")
                found["refill"] = Case([against.pop("refill")], suspects=[suspect] if "no-refill" in self.known else [])
        elif self.short_stops and refill.unseen and not (refills or stated):
            ends = f"{self.short_stops.total():,} turns end at a short cup"
            found["refill"] = refill._replace(unseen=f"the log has no refill, and {ends}; --strategy would show why")
        if "bus" in against and "decisions" not in against and not (self.left_bus or blame.rivals):
            suspect = Suspect("leave_bus=only-chasing", option_text("leave_bus", "only-chasing"))
            found["bus"] = Case([*cases["bus"].breaches, against.pop("bus")], [], [*cases["bus"].suspects, suspect])
        unseen = "too few decisions; a longer log would show it" if self.judged < FEWEST else ""
        if not stated:
            unseen = "no --strategy was given to check them against" + (f"; {habit}" if habit else "")
        suspects = self.suspects or ([Suspect("other-rule", habit)] if habit else [])
        tests = [
            Test(f"bot's coin: {action}", count_p(n, mean, variance), f"{n:,.0f} times, expected {mean:,.0f}", SHARE)
            for action, (n, mean, variance) in self.flips.items()
            if variance > 5
        ]
        if tests and not whole:  # a choice to roll on is lost with its bust, so the coin would seem to favour stopping
            tests, unseen = [], NO_BUSTS
        rivals = ["refill"] if against.keys() == {"refill"} else self._misleading(blame)
        return found | {"decisions": Case([*against.values()], tests, suspects, unseen=unseen, rivals=rivals)}

    def _misleading(self, blame: Blame) -> list[str]:
        """The mechanisms whose faults, as yet unexplained, may have shown the bot other counts than ours."""
        in_play = {
            name: bit for name, bit in IN_PLAY.items() if name in blame.rivals and (name != "refill" or self.sees_dice)
        }
        always = [] if any(not bits & sum(in_play.values()) for bits in self.in_play) else [*in_play]
        return [name for name in ("scores", *(CUP if self.sees_dice else ()), *always) if name in blame.rivals]

    def lost(self, turns: int) -> float | None:
        """The brains a turn that the decisions lose against optimal play, unless that would take long to solve."""
        if not self.taken or would_take_long(start(self.rules)):
            return None
        solution, most = solve(self.rules), MOST_LOOK_AHEADS // (10 if self.rules.bus else 1)
        taken = [(self._position(seen), _ACTIONS[action], n) for (seen, action), n in self.taken.most_common()]
        mistakes = [(position, action, n) for position, action, n in taken if action is not solution.best(position)]
        lost = sum(
            n * (solution.gains_by(position, solution.best(position)) - solution.premium(position, action))
            for position, action, n in mistakes[:most]
        )
        lost *= sum(n for *_, n in mistakes) / max(sum(n for *_, n in mistakes[:most]), 1)
        return lost / self.taken.total() * self.met / turns


def actions_after(rolls: Records) -> Any:
    """What the player did after each roll, as the next roll shows. A turn's last roll counts as a stop."""
    return np.where(rolls["last"], STOP, np.where(np.roll(rolls["thrown"]["side"], -1) == NONE, ROLL, BUS))


def _is_late(follows: Any, stops: Any, action: Any, chance: Any) -> Any:
    """Which decisions suit a bot that stops one roll late. `stops` is its wish to, and `follows` false for a first."""
    stopped = np.where(follows, np.roll(stops, 1), 0.0)
    return np.select(
        [stopped == 1, stops == 1], [action == STOP, action == ROLL], (stopped > 0) | (stops > 0) | (chance != 0)
    )


def _as_bytes(rows: Records) -> Any:
    return rows.view(f"V{_SEEN.itemsize}")
