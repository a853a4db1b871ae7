"""The mechanisms that move dice and count brains: draws, feet, refill, reset, rescue, item, bus and scores.

One fault upsets what the others have to work with. So each is judged on a replay in which the known faults that fit the
*other* mechanisms are switched on. Those are found from the log's first batch.
"""

from itertools import chain
from math import exp, inf, log

import numpy as np

from zdice.phrases import plural
from zdice.rules.ruleset import RuleSet
from zdice.simulator.faults import FAULTS
from zdice.simulator.records import Records
from zdice.simulator.replay import LOW_CUP, PENALTY
from zdice.validation.report import Case, Suspect, Test
from zdice.validation.rolls.blame import CUP, IN_PLAY, Blame
from zdice.validation.rolls.breaches import Breaches, Replayed
from zdice.validation.rolls.draws import Draws
from zdice.validation.rolls.engines import CLEARLY, PATIENCE, Change, Engine, known_changes, likeliest
from zdice.validation.rolls.logs import NO_BUSTS, Logging
from zdice.validation.stats import about

SHARE = 0.5  # of alpha, for the likelihood ratios against all the known faults
RULED_OUT = log(100)  # a fault is ruled out once the log is a hundred times likelier without it
REFILLS_TO_SEE = 300  # to rule out even a refill that takes the shotgun dice
FEWEST_REFILLS = 50  # to call it right, as its faults with no name may be as rare as those with one
MOST_STRAYS = 2  # impossible events that may be left over from a fault that is not quite the one named


class _Replay:
    """A log under one engine."""

    def __init__(self, engine: Engine, logging: Logging) -> None:
        self.engine, self.breaches, self.draws = engine, Breaches(), Draws(engine, logging)
        self.fit = 0.0  # the log-likelihood so far

    def see(self, rolls: Records, excused: Records | None = None) -> Replayed:
        batch, fit = self.engine.replayed_with_fit(rolls)
        self.fit += fit
        self.breaches.see(batch, excused)
        self.draws.see(batch.trace)
        return batch


class Dice:
    def __init__(self, rules: RuleSet, head: Records, alpha: float, logging: Logging) -> None:
        self.rules, self.alpha, self.logging = rules, alpha, logging
        # A log without its busts is short of risky dice, which would pass for these two.
        skewed = () if logging.whole else ("biased-draw", "wrong-cup")
        changes = [change for change in known_changes(rules, logging.known) if change.name not in skewed]
        self.mechanisms = [change.mechanism for change in known_changes(rules, FAULTS)]
        self.price = log(len(changes) / (SHARE * alpha))
        self.engine = engine = self._that_fit(likeliest(rules, changes, head, self.price), head)
        self.main = _Replay(engine, self.logging)
        self.sound = {change.mechanism: _Replay(engine.without(change.mechanism), logging) for change in engine.changes}
        self.gains = dict.fromkeys(changes, 0.0)  # in log-likelihood, of each as the one fault of its mechanism
        self.leads = {name: (0.0, list[str]()) for name in self.sound}  # likewise, of the faults that were found
        self.refills = self.batches = 0

    @property
    def fit(self) -> float:
        """The log-likelihood so far, less the price of the faults found."""
        return self.main.fit - self.price * len(self.engine.changes)

    def _that_fit(self, engine: Engine, head: Records) -> Engine:
        """To be the likeliest is not enough. Faults stay only if they leave their mechanism sound, and are sure."""
        while engine.changes:
            blame = self._left_by(engine, head)
            found = [
                name for name in (*IN_PLAY, "scores", *CUP[::-1]) if engine.without(name).changes != engine.changes
            ]
            unfit = [name for name in found if blame.rivals.get(name) == set() or name in blame.breaches]
            unsure = (name for name in found if not self._is_sure(engine, name, head, blame))
            if not (dropped := next(chain(unfit, unsure), None)):
                break
            engine = engine.without(dropped)
        return engine

    def _is_sure(self, engine: Engine, name: str, head: Records, blame: Blame) -> bool:
        """Either its mechanism would be blamed with no name for the fault, or the faults found explain everything."""
        if name == "refill" and any(change.name == "wrong-cup" for change in engine.changes):
            return False  # when a refill is due depends on the cup's size, which is then only a guess
        unnamed = self._left_by(engine.without(name), head)
        if unnamed.rivals.get(name) == set() or blame.rivals or blame.hinted - unnamed.named - {name}:
            return unnamed.rivals.get(name) == set()
        # An engine's fault is seldom just like ours, and the difference may leave a stray event in a rare corner.
        may_be_strays = name in IN_PLAY and unnamed.named & {*CUP, *chain(*unnamed.rivals.values())}
        return not may_be_strays or sum(breach.times for breach in chain(*unnamed.breaches.values())) > MOST_STRAYS

    def _left_by(self, engine: Engine, rolls: Records) -> Blame:
        (replay := _Replay(engine, self.logging)).see(rolls)
        return self._blame(replay)

    def _blame(self, replay: _Replay) -> Blame:
        named = [*(change.mechanism for change in replay.engine.changes), *(["log"] if self.logging.faults else [])]
        return Blame(replay.breaches, replay.draws, named, self.alpha)

    def see(self, rolls: Records) -> Replayed:
        """Returns the rolls under the engine that fits."""
        _, _, trace = batch = self.main.see(rolls)
        self.refills += int((trace["refilled"] & rolls["last"]).sum())
        for name, replay in self.sound.items():
            gains = trace["log_chance"] - (plain := replay.see(rolls, trace)).trace["log_chance"]
            point = f"this draw is {exp(gains.max()):.1f} times as likely with the fault; the evidence is in the sum"
            gain, told = self.leads[name]
            self.leads[name] = gain + float(gains.sum()), told or plain.story(int(gains.argmax()), point)
        if not self.batches:
            self._weigh(rolls, list(self.gains))
        elif "reset" not in self.sound:  # refills are rare, so every one counts
            turn = np.cumsum(rolls["roll"] == 1)
            low = np.isin(turn, turn[trace["in_play"] & LOW_CUP > 0])
            self._weigh(rolls[low], [change for change in self.gains if change.mechanism == "refill"])
        self.batches += 1
        return batch

    def _weigh(self, rolls: Records, changes: list[Change]) -> None:
        likelihood, problems = self.engine.fit(rolls)
        for change in changes:
            if self.gains[change] > -inf:
                rival = self.engine.without(change.mechanism).plus(change)
                self.gains[change] += rival.fit(rolls, problems + PATIENCE)[0] - likelihood

    def cases(self, turns: int) -> tuple[dict[str, Case], Blame]:
        blame, found = self._blame(self.main), {}
        for name in dict.fromkeys([*self.mechanisms, *blame.rivals]):
            gains = {change: gain for change, gain in self.gains.items() if change.mechanism == name}
            case, is_alone = blame.case(name), not (blame.named | blame.rivals.keys()) & {*CUP, "scores", "log"}
            late = name == "refill" and self.batches > 1 and max(gains.values()) > self.price
            if name in self.sound and not late:
                found[name] = self._with_faults(name, case, gains)
            elif late and (is_alone or name in self.sound):
                found[name] = self._with_late_fault(case, gains)
            else:
                found[name] = case._replace(unseen=self._unseen(name, gains, turns))
        return found, blame

    def _unseen(self, name: str, gains: dict[Change, float], turns: int) -> str:
        """Why the log cannot rule out every known fault of a mechanism, and what would."""
        if name == "draws" and not self.logging.whole:
            return NO_BUSTS
        left = [change.name for change, gain in gains.items() if gain > -RULED_OUT and change.name in FAULTS]
        if name == "refill" and self.rules.refill == "never":  # most would make no difference
            left = [fault for fault in left if fault == "short-roll"]
        elif name == "refill" and self.refills < FEWEST_REFILLS:
            left = ["fresh-refill"]
        if not left:
            return ""
        if name == "refill" and self.refills < REFILLS_TO_SEE:
            needed = f"{about(turns * REFILLS_TO_SEE / self.refills)} turns" if self.refills else "more turns"
            had = f"only {plural(self.refills, 'refill')}, too few to tell" if self.refills else "no refill"
            return f"the log has {had}; {needed} would show it, or a bolder bot"
        unscored = name in ("scores", "rescue", "item", "bus") and self.logging.lacks_scores
        remedy = "a score for each turn" if unscored else "more turns on the bus" if name == "bus" else "more turns"
        return f"the log would not show {FAULTS[left[0]]}; {remedy} would"

    def _ratio_test(self, name: str, gain: float) -> Test:
        """By chance, a likelihood ratio passes 1/p at most p of the time."""
        p, detail = exp(-min(max(gain, 0), 700)), f"log-likelihood ratio {gain:,.1f}"
        return Test(f"{name}: against a known fault", p, detail, SHARE / len(self.gains))

    def _with_faults(self, name: str, case: Case, gains: dict[Change, float]) -> Case:
        """The evidence against a mechanism in which faults were found: what they alone explain."""
        sound, (gain, told) = self.sound[name], self.leads[name]
        found = {c.name: Suspect(c.name, c.text) for c in self.engine.changes if c.mechanism == name}
        alike = {
            c.name: Suspect(c.name, c.text) for c, gain in gains.items() if gain > -CLEARLY and c.name not in found
        }
        breaches = [*sound.breaches.found.values(), *case.breaches]
        tests = sound.draws.tests(name) if name in ("draws", "reset") else []
        tests += [] if breaches else [self._ratio_test(name, gain)]
        if case.breaches and not case.rivals:  # later batches show that they do not fit after all
            return Case(breaches, tests)
        return Case(breaches, tests, [*found.values()], [*alike.values()] if len(found) == 1 else [], story=told)

    def _with_late_fault(self, case: Case, gains: dict[Change, float]) -> Case:
        """A wrong refill that only the whole log shows. It must explain every impossible event, each worth PENALTY."""
        best, events = max(gains.values()), sum(breach.times for breach in case.breaches)
        least, ranked = max(best - CLEARLY, events * PENALTY * 0.8), sorted(gains, key=gains.__getitem__, reverse=True)
        fitting = [Suspect(change.name, change.text) for change in ranked if gains[change] > least]
        tests = [] if events else [self._ratio_test("refill", best)]
        return Case(case.breaches, tests, fitting[:1], fitting[1:], rivals=() if fitting else case.rivals)
