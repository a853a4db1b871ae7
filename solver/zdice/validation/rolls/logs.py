"""Is the logging at fault, not the engine? Such faults are found first, and undone so far as they can be."""

import numpy as np

from zdice.rules.dice import SHOTGUNS
from zdice.rules.ruleset import RuleSet
from zdice.simulator.faults import FAULTS
from zdice.simulator.records import BUST, FACES, NONE, STOP, Records
from zdice.simulator.replay import WRONG_SCORE, WRONG_TALLY
from zdice.validation.report import Breach, Case, Event, Suspect
from zdice.validation.rolls.engines import Engine

BUSTS_DUE = 25  # if so many were due, that none came has a chance of about 1e-11
NO_BUSTS = "only a gross fault would show until the busts are logged"


class Logging:
    """A log's habits, as its first batch shows them."""

    def __init__(self, rules: RuleSet, rows: Records, notes: list[str]) -> None:
        self.totals: dict[int, int] = {}  # by player, in the game of `self.game`
        self.game, self.faults = NONE, dict[str, Breach]()
        _, rolls, trace = batch = Engine(rules).replayed(rows[rows["roll"] > 0])
        self.scored, self.has_busts = bool((rolls["score"] != NONE).any()), bool(trace["dead"].any())

        misscored = np.flatnonzero(trace["claim"] == WRONG_SCORE)
        as_totals = Engine(rules).replayed(self._without_totals(rows.copy())[rows["roll"] > 0]).trace
        self.totals.clear()
        if 2 * int((as_totals["claim"] == WRONG_SCORE).sum()) + 1 < len(misscored):
            text = f"the score, {rolls[misscored[0]]['score']}, is the sum of this player's turns so far"
            batch.blame(
                self.faults.setdefault("running-total", Breach()),
                "a fault in the logging",
                misscored[:1],
                lambda _: text,
            )

        self.whole = self.has_busts or (due := _busts_due(rules, rolls, trace)) < BUSTS_DUE
        if not self.whole:
            text = f"no roll in the log is a bust, where about {due:,.0f} were due"
            self.faults["busts-unlogged"] = Breach([Event("a fault in the logging", None, text)], 1)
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

    def _without_totals(self, rows: Records) -> Records:
        """Take each player's score before from the score given."""
        at = np.flatnonzero((rows["score"] != NONE) & (rows["action"] <= BUST))
        for place, (game, player, score) in zip(
            at.tolist(), rows[["game", "player", "score"]][at].tolist(), strict=True
        ):
            if game != self.game:
                self.game, self.totals = game, {}
            before, self.totals[player] = self.totals.get(player, 0), score
            rows["score"][place] = score - before if score >= before else score
        return rows

    def believed(self, rows: Records) -> Records:
        """The rolls, less what is not to be believed. Running totals are undone in `rows` too."""
        rolls = (self._without_totals(rows) if "running-total" in self.faults else rows)[rows["roll"] > 0]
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
