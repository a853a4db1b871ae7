"""Is the logging at fault, not the engine? Such faults are found first, and undone so far as they can be."""

from collections.abc import Collection
from dataclasses import replace
from math import exp

import numpy as np
from scipy import special

from zdice.numeric.arrays import ranges
from zdice.phrases import plural
from zdice.rules.dice import SHOTGUNS
from zdice.rules.ruleset import RuleSet
from zdice.simulator.faults import FAULTS
from zdice.simulator.records import BUST, FACES, NO_SCORE, NONE, STOP, THROWN, Records
from zdice.simulator.replay import HUGE_SCORE, LOGGED, WRONG_SCORE
from zdice.validation.evidence import Turn
from zdice.validation.report import Breach, Case, Suspect
from zdice.validation.rolls.bank import Bank
from zdice.validation.rolls.engines import Engine

NO_ACCIDENT = exp(-25)  # the chance that no bust comes where 25 were due
NO_BUSTS = "only a gross fault would show until the busts are logged"
KIND = "a fault in the logging"


class Logging:
    """A log's habits, as its first batch shows them. Only the faults that are `known` are given their names."""

    def __init__(self, rules: RuleSet, turns: list[Turn], notes: list[str], known: Collection[str] = FAULTS) -> None:
        self.totals: dict[str, int] = {}  # by player, in the game of `self.game`
        self.game, self.faults = NONE, dict[str, Breach]()
        _, rolls, trace = batch = Engine(rules).replayed(_logged(turns))
        self.known, self.bank = known, Bank(rules, turns, batch.scores().tolist())
        self.scored = bool((rolls["score"] != NO_SCORE).any()) or self.bank.is_used
        self.lacks_scores = bool((rolls["score"][rolls["last"]] == NO_SCORE).any()) and not self.bank.is_used
        self.busts = int(trace["dead"].sum())

        if "running-total" in known and len(misscored := _misscored(trace)):
            self._undo_totals(copies := [replace(turn) for turn in turns])
            self.totals.clear()
            if 2 * len(_misscored(Engine(rules).replayed(_logged(copies)).trace)) + 1 < len(misscored):
                text = f"the score, {rolls[misscored[0]]['score']}, is the sum of this player's turns so far"
                batch.blame(self.faults.setdefault("running-total", Breach(KIND)), misscored[:1], lambda _: text)

        self.whole = bool(special.pdtr(self.busts, due := _busts_due(rules, rolls, trace)) > NO_ACCIDENT)
        if not self.whole:
            text = f"the log has {plural(self.busts, 'roll that busts', 'rolls that bust')}, where {due:,.0f} were due"
            self.faults["busts-unlogged"] = Breach(KIND).add(None, text)
        unbanked = rolls["last"] & (rolls["score"] <= 0) & (trace["brains"] > 0) & (rolls["action"] != STOP)
        # Without the busts, either just the fatal rolls are gone or else their whole turns, which skews all counts.
        self.skewed = not self.whole and not (self.scored and unbanked.any())
        self.has_stops = bool(np.isin(rolls["action"], (STOP, BUST)).any())
        if not self.has_stops and (rolls["action"] != NONE).any():
            notes.append("the action column never says stop, so it is not used")

    def _undo_totals(self, turns: list[Turn]) -> None:
        """Take each player's score before from the score given."""
        for turn in turns:
            if turn.game != self.game:
                self.game, self.totals = turn.game, {}
            if turn.score != NO_SCORE and not turn.is_correction:
                before, self.totals[turn.player] = self.totals.get(turn.player, 0), turn.score
                turn.score -= before if turn.score >= before else 0

    def believed(self, turns: list[Turn]) -> Records:
        """The rolls, less what is not to be believed. Running totals are undone in the `turns` too."""
        if "running-total" in self.faults:
            self._undo_totals(turns)
        self.bank.see(turns)
        rolls = _logged(turns)
        if not self.has_stops:
            rolls["action"] = NONE
        if not self.whole:  # any turn that banks nothing may have gone on to a bust
            unfinished = rolls["last"] & (rolls["score"] <= 0) & (rolls["action"] != STOP)
            rolls["score"][unfinished], rolls["action"][unfinished] = NO_SCORE, NONE
        return rolls

    def case(self, replayed: Case) -> Case:
        """With what the replay lays to the log."""
        unseen = "" if self.busts else "no roll in it is a bust; a longer log would tell if they are left out"
        if not self.faults:
            return replayed._replace(unseen=unseen)
        named = [name for name in self.faults if name in self.known and (name == "running-total" or not self.busts)]
        return Case([*self.faults.values(), *replayed.breaches], suspects=[Suspect(one, FAULTS[one]) for one in named])


def _misscored(trace: Records) -> Records:
    return np.flatnonzero(np.isin(trace["claim"], (WRONG_SCORE, HUGE_SCORE)))


def _logged(turns: list[Turn]) -> Records:
    """A row of `LOGGED` for each roll, to be replayed."""
    turns = [turn for turn in turns if turn.rolls]
    sizes = np.array([len(turn.rolls) for turn in turns], int)
    rolls = np.zeros(sizes.sum(), LOGGED)
    rolls["thrown"] = np.frombuffer(b"".join([roll.record for turn in turns for roll in turn.rolls]), THROWN)
    rolls["action"] = [action for turn in turns for action in turn.actions]
    rolls["line"] = [line for turn in turns for line in turn.lines]
    rolls["roll"] = ranges(np.ones_like(sizes), sizes)
    rolls["last"], rolls["score"] = np.roll(rolls["roll"] == 1, -1), NO_SCORE
    players: dict[str, int] = {}
    rolls["player"] = np.repeat([players.setdefault(turn.player, len(players)) for turn in turns], sizes)
    rolls["game"] = np.repeat([turn.game for turn in turns], sizes)
    rolls["score"][rolls["last"]] = [turn.score for turn in turns]
    return rolls


def _busts_due(rules: RuleSet, rolls: Records, trace: Records) -> float:
    """At least this many of the rolls should have bust, with dice that shoot as often as these are seen to."""
    dice, faces = rolls["thrown"]["dice"], rolls["thrown"]["faces"]
    shot = np.isin(faces, [FACES.index(face) for face in SHOTGUNS])
    rates = np.array([*(shot[dice == kind].sum() / max((dice == kind).sum(), 1) for kind in range(len(rules.dice))), 0])
    chances = np.zeros((len(rolls), rules.shotguns + dice.shape[1]))  # of each number of shotguns after the roll
    chances[np.arange(len(rolls)), np.minimum(trace["old_shotguns"], rules.shotguns - 1)] = 1
    for rate in rates[dice].T:
        chances = chances * (1 - rate[:, None]) + np.roll(chances, 1, axis=1) * rate[:, None]
    plain = (rolls["thrown"]["side"] == NONE) & (trace["item"] == NONE) & (trace["old_shotguns"] < rules.shotguns)
    return float(chances[plain, rules.shotguns :].sum())
