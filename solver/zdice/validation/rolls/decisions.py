"""Does the bot play its strategy? If not, what does it play, and what does that cost?"""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.recfunctions import repack_fields

from zdice.mdp import EQUAL
from zdice.rules.position import Action, Position
from zdice.rules.ruleset import HAND, RuleSet
from zdice.rules.standing import Standing
from zdice.simulator import records
from zdice.simulator.faults import FAULTS
from zdice.simulator.positions import believable, position_of
from zdice.simulator.records import BUS, NONE, ROLL, STOP, Records
from zdice.strategies.base import Best, Strategy
from zdice.turn.brains import solve
from zdice.validation.report import SHOWN, Event, Suspect, Test
from zdice.validation.rolls.breaches import Breach, story
from zdice.validation.rolls.habits import Habits
from zdice.validation.stats import count_p

SHARE = 0.05  # of alpha, for each of the coin's two tests
MOST_KEPT = 100_000  # positions
MOST_LOOK_AHEADS = 500  # a tenth of that with the bus; rarer mistakes are taken to cost what the others do

_ACTIONS = list(Action)  # in the order of `records.ACTIONS`
_SEEN = np.dtype(records.SEEN)


class Bot(NamedTuple):
    """Whose turn it is: the strategy stated for it, and the standing if that strategy looks at the scores."""

    strategy: Strategy | None = None
    standing: Standing | None = None


class Decisions:
    def __init__(self, rules: RuleSet) -> None:
        self.rules, self.habits = rules, Habits()
        self.judged = 0
        # Departures from the strategy. Stops at a short cup, and rides on with no feet, may be the engine's doing.
        self.against: dict[str, Breach] = {}
        self.early_stops = self.left_bus = False
        self.suspects: list[Suspect] | None = None
        self.flips: dict[Action, Any] = defaultdict(lambda: np.zeros(3))  # how often, the mean and the variance
        self.taken = Counter[tuple[bytes, int]]()
        self._position = lru_cache(MOST_KEPT)(self._decode)
        self._chances = lru_cache(MOST_KEPT)(self._ask)

    def _decode(self, seen: bytes) -> tuple[Position, bool]:
        """The position as a bot would take it, and whether the rules allow it as it is."""
        position = position_of(self.rules, np.frombuffer(seen, _SEEN)[0])
        return (taken := believable(position)), taken is position

    def _ask(self, seen: bytes, rolls: int, bot: Bot) -> tuple[float, ...]:
        """The chance of each action. Best play may settle a tie either way, which is NaN."""
        assert bot.strategy
        position = self._position(seen)[0]
        if isinstance(bot.strategy, Best):
            premiums = bot.strategy.solved(bot.standing).known_premiums(position)
            best = [action for action, premium in premiums.items() if premium >= max(premiums.values()) - 1000 * EQUAL]
            return tuple((1.0 if len(best) == 1 else np.nan) if action in best else 0.0 for action in _ACTIONS)
        chances = bot.strategy.chances(position, rolls, bot.standing)
        return tuple(float(chances.get(action, 0)) for action in _ACTIONS)

    def _wishes(self, seen: list[bytes], rolls: Any, bots: list[Bot]) -> Any:
        """Asked a standing at a time, as a strategy may have to solve each."""
        wishes, by_bot = np.full((len(seen), len(_ACTIONS)), np.nan), defaultdict(list)
        for place, bot in enumerate(bots):
            by_bot[bot].append(place)
        for bot, places in by_bot.items():
            if bot.strategy:
                counts = rolls[places].tolist() if bot.strategy.uses_rolls else [0] * len(places)
                wishes[places] = [self._chances(seen[at], n, bot) for at, n in zip(places, counts, strict=True)]
        return wishes

    def see(self, rolls: Records, trace: Records, bots: list[Bot], ends_known: Any) -> None:
        """`bots` has one for each turn. `ends_known` is false for a last roll that may not have been the last."""
        onward = np.where(np.roll(rolls["thrown"]["side"], -1) == NONE, ROLL, BUS)
        at = np.flatnonzero(trace["clear"] & ~trace["over"] & (~rolls["last"] | ends_known))
        action, rows, count = np.where(rolls["last"], STOP, onward)[at], trace[at], rolls["roll"][at]
        whose = [bots[turn] for turn in (np.cumsum(rolls["roll"] == 1) - 1)[at].tolist()]
        seen = _as_bytes(rows)
        lawful = np.array([self._position(one)[1] for one in seen], bool)
        stuck = (action == STOP) & (rows["cup_size"] < HAND)
        self.habits.see(rows[~stuck], count[~stuck], action[~stuck] == STOP, rows[stuck], count[stuck])
        if len(self.taken) < MOST_KEPT:
            self.taken.update(
                pair for pair, ok in zip(zip(seen, action.tolist(), strict=True), lawful, strict=True) if ok
            )

        wishes = self._wishes(seen, count, whose)
        chance, riding = wishes[np.arange(len(at)), action], (rows["bus"] == records.RIDING) & ~rows["feet"].any(1)
        plain = lawful & ~stuck
        self.judged += int((plain & ~np.isnan(chance)).sum())
        self.left_bus |= bool((riding & (action == ROLL)).any())
        self.early_stops |= bool((plain & (chance == 0) & (action == STOP)).any())
        held_on = plain & riding & (wishes[:, ROLL] > 0)
        for sort, among in (("decisions", plain & ~held_on), ("refill", stuck), ("bus", held_on)):
            if len(places := np.flatnonzero(among & (chance == 0))):
                old = self.against.get(sort) or self._breach(rolls, trace, at[places], action[places], wishes[places])
                self.against[sort] = old._replace(times=old.times + len(places))
        for counted in (STOP, BUS):
            p = wishes[:, counted]
            flips = lawful & (rows["cup_size"] >= HAND) & (p > 0) & (p < 1)
            self.flips[_ACTIONS[counted]] += (
                (action[flips] == counted).sum(),
                p[flips].sum(),
                (p * (1 - p))[flips].sum(),
            )

        if self.suspects is None and "decisions" in self.against:
            follows = (np.diff(at, prepend=-2) == 1) & (count > 1)
            wished = np.where(follows, np.roll(wishes[:, STOP], 1), 0.0)  # to stop, one roll before
            is_late = np.where(wished == 1, action == STOP, np.where(wishes[:, STOP] == 1, action == ROLL, True))
            is_late &= (wished > 0) | (wishes[:, STOP] > 0) | (chance != 0)
            rows["shotguns"] -= rows["old_shotguns"]
            forgetful = self._wishes(_as_bytes(rows), count, whose)[np.arange(len(at)), action] != 0
            fits = {"stop-late": is_late[plain].all(), "shotguns-per-roll": forgetful[plain].all()}
            self.suspects = [Suspect(name, FAULTS[name]) for name, fit in fits.items() if fit]

    def _breach(self, rolls: Records, trace: Records, at: Any, actions: Any, wishes: Any) -> Breach:
        events = []
        for place, action, chances in zip(at[:SHOWN], actions, wishes, strict=False):
            says = " or ".join(wish for wish, chance in zip(_ACTIONS, chances, strict=True) if chance != 0)
            here = f"brains: {trace[place]['brains']}, shotguns: {trace[place]['shotguns']}"
            text = f"the bot plays {_ACTIONS[action]} where its strategy says {says} ({here})"
            events.append(Event("a decision against the strategy", int(rolls[place]["line"]), text))
        return Breach(events, 0, story(self.rules, rolls, trace, int(at[0]), events[0].text))

    def tests(self) -> list[Test]:
        return [
            Test(f"bot's coin: {action}", count_p(n, mean, variance), f"{n:,.0f} times, expected {mean:,.0f}", SHARE)
            for action, (n, mean, variance) in self.flips.items()
            if variance > 5
        ]

    def lost(self, decisions_a_turn: float) -> float | None:
        """The brains a turn that the decisions lose against optimal play, given how many of them a turn has."""
        if not self.taken:
            return None
        solution, most = solve(self.rules), MOST_LOOK_AHEADS // (10 if self.rules.bus else 1)
        taken = [(self._position(seen)[0], _ACTIONS[action], n) for (seen, action), n in self.taken.most_common()]
        mistakes = [(position, action, n) for position, action, n in taken if action is not solution.best(position)]
        lost = sum(
            n * (max(solution.known_premiums(position).values()) - solution.premium(position, action))
            for position, action, n in mistakes[:most]
        )
        lost *= sum(n for *_, n in mistakes) / max(sum(n for *_, n in mistakes[:most]), 1)
        return lost / self.taken.total() * decisions_a_turn


def _as_bytes(rows: Records) -> list[bytes]:
    packed = repack_fields(rows[[name for name, *_ in records.SEEN]])
    found: list[bytes] = packed.view(f"V{_SEEN.itemsize}").tolist()
    return found
