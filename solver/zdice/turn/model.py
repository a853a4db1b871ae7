"""A turn as tables: the one description of the moves, which solving, following, checking and exporting all read.

Each state has two moments. At its *decision* the player stops, or takes an *option*: to roll, to take the bus, or when
Run Over, to give up some brain and roll. An option leads to a state's *roll*, where the dice take over: one more is
drawn if the hand is short, and the hand is thrown if it is full. A throw leads to a decision, unless it ends the turn.
"""

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from graphlib import TopologicalSorter

import numpy as np

from zdice.errors import InputError
from zdice.rules.dice import BRAINS, Die, Sign
from zdice.rules.position import start
from zdice.rules.ruleset import HAND, RuleSet
from zdice.turn.numbering import Numbering
from zdice.turn.options import Options
from zdice.turn.stages import Stage, stages_of
from zdice.turn.states import count_states
from zdice.turn.throws import BANKED, Outcomes, Throws

MOST_STATES = 40_000_000
THREADS_FROM = 100_000  # states: with fewer, a stage is done sooner than it can be handed to a thread


class Turn(Numbering):
    """The stages of a rule set, and the moves between their states. Get one from `turn_of`."""

    def __init__(self, rules: RuleSet) -> None:
        super().__init__(rules)
        self.sizes, self.size = dict[Stage, int](), 0
        for stage in stages_of(rules):
            self.sizes[stage] = count_states(rules, stage)
            self.size += 0 if stage.run_over else self.sizes[stage]
            if self.size > MOST_STATES:
                raise InputError(f"this rule set has more than the limit of {MOST_STATES:,} states; use fewer dice")
        self.stages = list(self.sizes)
        self.stage_number = {stage: number for number, stage in enumerate(self.stages)}

        self._options = Options(self)
        self.options, self.losses, self.after_loss = (
            cache(self._options.of),
            self._options.losses,
            self._options.after_loss,
        )
        self._outcomes = cache(lambda bus: Outcomes(rules, bus, self.hands, self.piles(bus)))
        self.throws, self.throws_to = cache(self._throws), cache(self._throws_to)
        self.next_stages = cache(self._next_stages)

    def lives(self, stage: Stage) -> int:
        return self.rules.deadly(stage.item) - stage.shotguns

    @cached_property
    def most_gained(self) -> int:
        """Brains in one throw, at most."""
        a_die = max(map(_most_brains, self.rules.dice))
        return max([HAND * a_die, *((HAND - 1) * a_die + face.brains for face, _ in self.rules.bus)])

    @cached_property
    def most_lost(self) -> int:
        """How far the brains can ever fall without a bust: by all the heroes' being rescued, and by one Run Over."""
        rescued = sum(_most_brains(die) for die in self.rules.dice if die.hero and self.rules.rescues)
        return rescued + self.rules.has_sign(Sign.RUN_OVER)

    # Throws

    def _throws(self, stage: Stage) -> Throws:
        throws = self._outcomes(stage.bus).throws_in(stage, self.stage_number)
        return throws.only(np.zeros(0, int)) if stage.run_over else throws

    def _throws_to(self, stage: Stage) -> dict[Stage, Throws]:
        """The same, by the stage that they lead to. Its own is always there."""
        throws = self.throws(stage)
        numbers = {self.stage_number[stage], *throws.results["stage"].tolist()} - {BANKED}
        return {self.stages[number]: throws.only(throws.results["stage"] == number) for number in sorted(numbers)}

    def throws_that_bank(self, stage: Stage) -> Throws:
        """The rest: those that the Stop sign ends."""
        throws = self.throws(stage)
        return throws.only(throws.results["stage"] == BANKED)

    # The order of the stages

    @cached_property
    def start(self) -> tuple[Stage, int]:
        """The stage and the state whose roll begins the turn."""
        return self.stages[0], self.locate(start(self.rules))

    def _next_stages(self, stage: Stage) -> list[Stage]:
        """The other stages that one move can lead to."""
        found = [*self._options.targets(stage).values(), *self.throws_to(stage)]
        return [other for other in dict.fromkeys(found) if other != stage]

    @property
    def uses_threads(self) -> bool:
        return self.size >= THREADS_FROM

    def last_first(self, stages: Iterable[Stage]) -> list[Stage]:
        """These stages and those that follow them, each after all that it leads to."""
        return list(TopologicalSorter({stage: self.next_stages(stage) for stage in stages}).static_order())

    def stages_from(self, root: Stage) -> list[Stage]:
        """A stage, and all that can follow it."""
        return [stage for stage in self.stages if root.can_reach(stage)] if root != self.stages[0] else self.stages

    def size_from(self, root: Stage) -> int:
        """How many states those have."""
        return sum(self.sizes[stage] for stage in self.stages_from(root))


def _most_brains(die: Die) -> int:
    """Any face is counted as one at least, as feet can turn into a brain."""
    return max(BRAINS.get(face, 1) for face, _ in die.faces)


turn_of = lru_cache(maxsize=4)(Turn)
