"""Is the logging at fault, not the engine? Such faults are found first, and undone so far as they can be."""

from dataclasses import replace

import numpy as np

from zdice.numeric.arrays import ranges
from zdice.rules.dice import SHOTGUNS
from zdice.rules.ruleset import RuleSet
from zdice.simulator.faults import FAULTS
from zdice.simulator.records import BUST, FACES, NONE, STOP, Records
from zdice.simulator.replay import LOGGED, WRONG_SCORE, WRONG_TALLY
from zdice.validation.read.entries import CORRECTIONS
from zdice.validation.read.turns import Turn
from zdice.validation.report import Breach, Case, Suspect
from zdice.validation.rolls.engines import Engine

BUSTS_DUE = 25  # if so many were due, that none came has a chance of about 1e-11
NO_BUSTS = "only a gross fault would show until the busts are logged"
KIND = "a fault in the logging"


class Logging:
    """A log's habits, as its first batch shows them."""

    def __init__(self, rules: RuleSet, turns: list[Turn], notes: list[str]) -> None:
        self.totals: dict[str, int] = {}  # by player, in the game of `self.game`
        self.game, self.faults = NONE, dict[str, Breach]()
        _, rolls, trace = batch = Engine(rules).replayed(_logged(turns))
        self.scored, self.has_busts = bool((rolls["score"] != NONE).any()), bool(trace["dead"].any())

        if len(misscored := np.flatnonzero(trace["claim"] == WRONG_SCORE)):
            self._undo_totals(copies := [replace(turn) for turn in turns])
            self.totals.clear()
            if 2 * (Engine(rules).replayed(_logged(copies)).trace["claim"] == WRONG_SCORE).sum() + 1 < len(misscored):
                text = f"the score, {rolls[misscored[0]]['score']}, is the sum of this player's turns so far"
                batch.blame(self.faults.setdefault("running-total", Breach(KIND)), misscored[:1], lambda _: text)

        self.whole = self.has_busts or (due := _busts_due(rules, rolls, trace)) < BUSTS_DUE
        if not self.whole:
            text = f"no roll in the log is a bust, where about {due:,.0f} were due"
            self.faults["busts-unlogged"] = Breach(KIND).add(None, text)
        unbanked = rolls["last"] & (rolls["score"] <= 0) & (trace["brains"] > 0) & (rolls["action"] != STOP)
        # Without the busts, either just the fatal rolls are gone or else their whole turns, which skews all counts.
        self.skewed = not self.whole and not (self.scored and unbanked.any())
        self.has_stops = bool(np.isin(rolls["action"], (STOP, BUST)).any())
        if not self.has_stops and (rolls["action"] != NONE).any():
            notes.append("the action column never says stop, so it is not used")
        mistallied = int((trace["claim"] == WRONG_TALLY).sum())
        self.tallies = mistallied < max(5, (rolls["shotguns"] != NONE).sum() / 3)
        if not self.tallies:
            notes.append("its counts of brains and shotguns are not those of the turn so far, and are not used")

    def _undo_totals(self, turns: list[Turn]) -> None:
        """Take each player's score before from the score given."""
        for turn in turns:
            if turn.game != self.game:
                self.game, self.totals = turn.game, {}
            if turn.score != NONE and turn.rolls[0].action not in CORRECTIONS:
                before, self.totals[turn.player] = self.totals.get(turn.player, 0), turn.score
                turn.score -= before if turn.score >= before else 0

    def believed(self, turns: list[Turn]) -> Records:
        """The rolls, less what is not to be believed. Running totals are undone in the `turns` too."""
        if "running-total" in self.faults:
            self._undo_totals(turns)
        rolls = _logged(turns)
        if not self.has_stops:
            rolls["action"] = NONE
        if not self.tallies:
            rolls["shotguns"] = NONE
        if not self.whole:  # any turn that banks nothing may have gone on to a bust
            unfinished = rolls["last"] & (rolls["score"] <= 0) & (rolls["action"] != STOP)
            rolls["score"][unfinished] = rolls["action"][unfinished] = NONE
        return rolls

    def case(self, breaches: list[Breach]) -> Case:
        """`breaches` are those that the replay lays to the log."""
        unseen = "" if self.has_busts else "no roll in it is a bust; a longer log would tell if they are left out"
        suspects = [Suspect(name, FAULTS[name]) for name in self.faults]
        return Case([*self.faults.values(), *breaches], suspects=suspects, unseen=unseen)


def _logged(turns: list[Turn]) -> Records:
    """A row of `LOGGED` for each roll, to be replayed."""
    turns = [turn for turn in turns if turn.rolls[0].dice]
    rolls = np.frombuffer(bytearray().join([roll.record for turn in turns for roll in turn.rolls]), LOGGED)
    sizes = np.array([len(turn.rolls) for turn in turns], int)
    rolls["line"] = [line for turn in turns for line in turn.lines]
    rolls["roll"] = ranges(np.ones_like(sizes), sizes)
    rolls["last"], rolls["score"] = np.roll(rolls["roll"] == 1, -1), NONE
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
    plain = (rolls["thrown"]["side"] == NONE) & (trace["item"] == NONE)
    return float(chances[plain, rules.shotguns :].sum())
