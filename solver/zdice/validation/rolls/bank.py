"""A log's `total` column: does each turn add its score to what the player has banked?"""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from zdice.rules.ruleset import RuleSet
from zdice.simulator.faults import FAULTS
from zdice.simulator.records import NO_SCORE
from zdice.validation.evidence import Turn
from zdice.validation.report import Breach, Case, Suspect

NOT_THE_BANK = "the total column is not each player's bank after the turn; if it is meant to be, it is wrong"
WIPES = Suspect("bust-wipes-bank", FAULTS["bust-wipes-bank"])


class Bank:
    def __init__(self, rules: RuleSet, head: list[Turn], by_dice: list[int]) -> None:
        """`by_dice` is what each turn of the `head` that has dice should score."""
        self.target, self.breach = rules.target, Breach("a wrong total")
        self.game, self.totals, self.is_over = 0, dict[str, int](), False
        self.wipes: list[Turn] = []  # the first few with a wrong total, to see later if they all bust
        self.only_wipes = True  # every wrong total was 0
        rolled = zip((turn for turn in head if turn.rolls), by_dice, strict=True)
        given = [
            replace(turn, score=score) if turn.score == NO_SCORE else turn
            for turn, score in rolled
            if turn.total != NO_SCORE
        ]
        self.is_used = bool(given) and not _means_something_else(given)
        self.unseen = NOT_THE_BANK if given and not self.is_used else ""

    def see(self, turns: list[Turn]) -> None:
        """A turn with no score is given what it added to the total."""
        for turn in turns if self.is_used else ():
            if turn.game != self.game:
                self.game, self.totals, self.is_over = turn.game, {}, False
            # A player's first total is taken on trust, and so is the first after a turn that gave none.
            before = self.totals.pop(turn.player, None)
            if turn.total != NO_SCORE and not turn.is_correction:
                self.totals[turn.player] = turn.total
                if before is not None:
                    self._check(turn, before)
                self.is_over |= turn.total >= self.target
        for turn in () if self.is_used else turns:
            turn.total = NO_SCORE

    def _check(self, turn: Turn, before: int) -> None:
        if self.is_over and not turn.game:  # a new game is due, which the log does not mark
            if turn.total < before or turn.score == turn.total != before + turn.score:
                self.totals, self.is_over = {turn.player: turn.total}, False
            return
        if turn.score == NO_SCORE:
            turn.score = turn.total - before if turn.total else 0
        if turn.total != before + turn.score:
            self.breach.add(turn.lines[-1], f"a total of {before} and a score of {turn.score} make {turn.total}")
            self.only_wipes &= turn.total == 0
            self.wipes = [*self.wipes, turn][:100]

    def case(self, known: Collection[str]) -> Case:
        is_named = WIPES.name in known and self.only_wipes and all(turn.is_bust for turn in self.wipes)
        if is_named and self.breach.times:
            return Case([self.breach], suspects=[WIPES])
        # Games that are not marked may have ended early.
        return Case([self.breach], unseen=self.unseen, rivals=() if self.game else ["ending"])


def _means_something_else(turns: list[Turn]) -> bool:
    """A sound engine's `total` may be of the turn's own brains, or from before the turn, or of players not named."""
    by_player = sorted(turns, key=lambda turn: turn.player)
    pairs = [(one, then) for one, then in pairwise(by_player) if (one.game, one.player) == (then.game, then.player)]
    after = sum(then.total == one.total + then.score for one, then in pairs)
    before = sum(then.total == one.total + one.score for one, then in pairs)
    own = sum(then.total == then.score for _, then in pairs if then.score > 0)
    is_own = own == sum(then.score > 0 for _, then in pairs) > 0 and after < len(pairs)
    return before > after or is_own or (not turns[0].player and after * 2 < len(pairs))
