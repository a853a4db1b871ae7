"""Is the logging at fault, not the engine? Such faults are found first, and undone so far as they can be."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from zdice.rules.dice import SHOTGUNS
from zdice.rules.ruleset import RuleSet
from zdice.simulator.faults import FAULTS
from zdice.simulator.records import ACTIONS, BUS, BUST, FACES, NONE, ROLL, STOP, THROWN, Records
from zdice.simulator.replay import LOGGED, WRONG_SCORE, WRONG_TALLY
from zdice.validation.read.evidence import MOST_NAMES, Notes, Turn
from zdice.validation.report import Event, Suspect
from zdice.validation.rolls.breaches import Breach, story
from zdice.validation.rolls.engines import Engine

BUSTS_DUE = 25  # if so many were due, that none came has a chance of about 1e-11

_ACTIONS = {action: number for number, action in enumerate(ACTIONS)} | {"": NONE}


class Logging:
    """A log's habits, as its first batch shows them."""

    def __init__(self, rules: RuleSet, turns: list[Turn], notes: Notes) -> None:
        self.totals: dict[tuple[str | None, str | None], int] = {}
        self.breaches, self.suspects = list[Breach](), list[Suspect]()
        rolls = _packed(turns, [turn.score for turn in turns])
        trace = Engine(rules).trace(rolls)
        self.scored, self.has_busts = bool((rolls["score"] != NONE).any()), bool(trace["dead"].any())

        misscored = np.flatnonzero(trace["claim"] == WRONG_SCORE)
        as_totals = Engine(rules).trace(_packed(turns, self._differences(turns)))
        self.running_totals = 2 * int((as_totals["claim"] == WRONG_SCORE).sum()) + 1 < len(misscored)
        self.totals.clear()
        if self.running_totals:
            text = f"the score, {rolls[misscored[0]]['score']}, is the sum of this player's turns so far"
            self._blame("running-total", rolls[misscored[0]]["line"], story(rules, rolls, trace, misscored[0], text))

        self.whole = self.has_busts or (due := _busts_due(rules, rolls, trace)) < BUSTS_DUE
        if not self.whole:
            self._blame("busts-unlogged", None, [f"  -> no roll in the log is a bust, where about {due:,.0f} were due"])
        unbanked = rolls["last"] & (rolls["score"] <= 0) & (trace["brains"] > 0) & (rolls["action"] != STOP)
        # Without the busts, either just the fatal rolls are gone or else their whole turns, which skews all counts.
        self.skewed = not self.whole and not (self.scored and unbanked.any())
        self.has_stops = bool(np.isin(rolls["action"], (STOP, BUST)).any())
        if not self.has_stops and (rolls["action"] != NONE).any():
            notes.remarks.append("the action column never says stop, so it is not used")
        mistallied = int((trace["claim"] == WRONG_TALLY).sum())
        self.tallies = mistallied < max(5, (rolls["shotguns"] != NONE).sum() / 3)
        if not self.tallies:
            notes.remarks.append("its counts of brains and shotguns are not those of the turn so far, and are not used")

    def _blame(self, fault: str, line: int | None, told: list[str]) -> None:
        event = Event("a fault in the logging", line and int(line), FAULTS[fault])
        self.breaches.append(Breach([event], 1, told))
        self.suspects.append(Suspect(fault, FAULTS[fault]))

    def _differences(self, turns: list[Turn]) -> list[int | None]:
        scores = []
        for turn in turns:
            if len(self.totals) > MOST_NAMES and (turn.game, turn.player) not in self.totals:
                del self.totals[next(iter(self.totals))]
            before = self.totals.get((turn.game, turn.player), 0)
            scores.append(turn.score if turn.score is None or turn.score < before else turn.score - before)
            self.totals[turn.game, turn.player] = before if turn.score is None else turn.score
        return scores

    def rolls_of(self, turns: list[Turn], is_last: bool) -> Records:
        """The turns' rolls as `LOGGED`, less what is not to be believed. Running totals are undone in `turns` too."""
        if self.running_totals:
            for turn, score in zip(turns, self._differences(turns), strict=True):
                turn.score = score
        rolls = _packed(turns, [turn.score for turn in turns])
        if not self.has_stops:
            rolls["action"] = NONE
        if not self.tallies:
            rolls["shotguns"] = NONE
        if not self.whole:  # any turn that banks nothing may have gone on to a bust
            unfinished = rolls["last"] & (rolls["score"] <= 0) & (rolls["action"] != STOP)
            rolls["score"][unfinished] = rolls["action"][unfinished] = NONE
        if is_last and len(rolls) and rolls[-1]["action"] in (ROLL, BUS):
            rolls[-1]["action"] = NONE
        return rolls


def _packed(turns: list[Turn], scores: Iterable[int | None]) -> Records:
    lengths = np.array([len(turn.rolls) for turn in turns])
    ends, rolls = lengths.cumsum(), np.zeros(lengths.sum(), LOGGED)
    rolls["thrown"] = np.frombuffer(b"".join(chain.from_iterable(turn.rolls for turn in turns)), THROWN)
    rolls["line"] = list(chain.from_iterable(turn.lines for turn in turns))
    rolls["action"] = [_ACTIONS[action] for turn in turns for action in turn.actions]
    rolls["roll"] = np.arange(len(rolls)) - np.repeat(ends - lengths, lengths) + 1
    rolls["score"] = rolls["brains"] = rolls["shotguns"] = NONE
    rolls["last"][ends[lengths > 0] - 1] = True
    rolls["score"][rolls["last"]] = np.array([NONE if score is None else score for score in scores])[lengths > 0]
    for turn, first in zip(turns, (ends - lengths).tolist(), strict=True):
        for place, (brains, shotguns) in turn.tallies.items() if turn.tallies else ():
            rolls[first + place]["brains"], rolls[first + place]["shotguns"] = brains, shotguns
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
