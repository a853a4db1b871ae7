"""The coach's side of a game: a reply to each line typed, with the solving done while the players roll."""

from collections.abc import Callable, Iterator
from concurrent.futures import wait
from functools import partial
from typing import NamedTuple

from zdice.advice.objective import risk_of
from zdice.advice.wording import WORTHS, doing, headline, loss_text, worth_text
from zdice.coach.adviser import Adviser, states_after
from zdice.coach.review import review_of
from zdice.coach.session import Moment, Session, Step
from zdice.coach.solving import Errand, SolvingThread
from zdice.coach.telling import entry_text, happenings, how_to, result_text, scores_text
from zdice.coach.typed import read_entry
from zdice.errors import InputError
from zdice.phrases import listed, percent
from zdice.rules.play import ready_for
from zdice.rules.position import Action

NOTICEABLE = 1_000_000  # states left to solve: a second or so

HELP = """\
  gb ys rf      a roll, as it fell: green brain, yellow shotgun, red feet (words will do too)
  hub hos sah   the heroes hu, ho and sa; huss and sabb are doubles; h is the helmet and d the drink
  gb ys yield   the bus die comes last: a sign, or its tokens, as in gb ys bus 2 brains
  stop          bank this turn's brains
  3, bust       a whole turn by its total; the name may come first, as in Ann 3
  set Ann 5     correct a banked score
  turn Ann      make it that player's turn
  join Di       add a player, in the last seat and on 0; or say more: join Di on 4 before Bo
  leave Bo      take a player out of the game
  undo, redo    take back the last entry, or put it back
  why           the sum behind the advice
  scores        the scores, and whose turn it is
  review        luck, skill and mistakes so far
  quit          leave; the game is saved after each entry"""


class Line(NamedTuple):
    text: str
    lead: str = ""  # goes before the text, and stands out
    action: Action | None = None  # what the lead advises


class Conversation:
    """With `patience`, a new turn is announced without its chance to win if that takes more than so many seconds."""

    def __init__(self, session: Session, objective: str, patience: float | None = None) -> None:
        self.session, self._patience = session, patience
        self._adviser, self._solver = Adviser(session.rules, session.objective(objective)), SolvingThread()
        self._whole_turn: Errand | None = None
        self._told_of_estimate = False

    def close(self) -> None:
        self._drop_whole_turn()
        self._solver.close()
        self._adviser.keep()

    def greeting(self) -> Iterator[Line]:
        return self._where_we_are(patience=None)

    def change(self, line: str) -> list[Line] | None:
        """Make the entry, undo or redo that a line asks for, and say what happened. None if it is a question."""
        word, session = line.casefold(), self.session
        if word in self._questions():
            return None
        if word in ("undo", "u"):
            return [Line(f"Undid {entry_text(session, session.undo())}.")]
        if word == "redo":
            step = session.redo()
            return [Line(f"Redid {entry_text(session, step)}."), *self._happenings(step)]
        return self._happenings(session.enter(read_entry(session, line)))

    def answer(self, line: str) -> list[Line]:
        return self._questions()[line.casefold()]()

    def advice(self) -> Iterator[Line]:
        """What to say once the game has changed."""
        return self._where_we_are(self._patience)

    def _questions(self) -> dict[str, Callable[[], list[Line]]]:
        return {
            **dict.fromkeys(("help", "h", "?"), lambda: [Line(HELP)]),
            **dict.fromkeys(("roll", "r"), lambda: self._go_ahead(Action.ROLL)),
            **dict.fromkeys(("scores", "score"), lambda: [Line(self._standing_text() + ".")]),
            "bus": lambda: self._go_ahead(Action.BUS),
            "why": self._why,
            "review": self._review,
        }

    def _drop_whole_turn(self) -> None:
        if self._whole_turn:
            self._whole_turn.drop()
        self._whole_turn = None

    def _happenings(self, step: Step) -> list[Line]:
        return list(map(Line, happenings(self.session, step)))

    def _where_we_are(self, patience: float | None) -> Iterator[Line]:
        session, now = self.session, self.session.now
        if not now.position.is_start:
            yield from self._decision()
            return
        self._drop_whole_turn()
        if now.standing.winners:
            winners = [session.players[seat] for seat in now.standing.winners]
            yield Line(f" {self._standing_text()}.", result_text(winners))
        yield Line("")
        yield from self._review() if now.standing.winners else self._new_turn(patience)

    def _standing_text(self) -> str:
        players, standing = self.session.players, self.session.now.standing
        scores = scores_text(players, standing.scores)
        if standing.winners:
            return scores
        if standing.closing:
            scores = f"{'Tiebreak' if standing.tiebreak else 'Final round'}. {scores}"
        return f"{scores}. {players[standing.seat]} to play"

    def _new_turn(self, patience: float | None) -> list[Line]:
        standing, adviser = self.session.now.standing, self._adviser
        chance = self._solver.begin(partial(adviser.opening, standing))
        if adviser.objective == "brains":  # one solve serves every turn, so it is never dropped
            self._solver.begin(partial(adviser.solve_turn, standing))
        elif self.session.expects_dice():
            self._solver.begin(partial(adviser.solve_game_ahead, standing))
            self._whole_turn = self._solver.ahead(partial(adviser.solve_turn, standing))
        if adviser.objective == "brains" or not wait([chance], patience).done:
            return [Line(f"{self._standing_text()}.")]
        opening = chance.result()
        figure = f"about {percent(opening.worth, 0)}" if opening.caveat else percent(opening.worth)
        lines = [Line(f"{self._standing_text()}; chance to win {figure}.")]
        if opening.caveat and not self._told_of_estimate:
            self._told_of_estimate = True
            lines.insert(0, Line(opening.caveat))
        return lines

    def _decision(self) -> Iterator[Line]:
        now, objective = self.session.now, self._adviser.objective
        yield Line(str(now.position))
        if self._whole_turn and self._whole_turn.left > states_after(now.position):
            self._drop_whole_turn()  # it is quicker to begin again from here
        elif self._whole_turn and self._whole_turn.left > NOTICEABLE:
            yield Line("Still solving this turn...")
        found = self._solver.now(partial(self._adviser.appraise, now))
        position, best = now.choices[str(found.give_up)] if now.choices else now.position, Action(found.best)
        places = 0 if found.estimated else 1
        worths = ", ".join(f"{action} {worth_text(objective, worth, places)}" for action, worth in found.worths.items())
        risks = ", ".join(
            f"{percent(float(risk_of(position, action)))} by {doing(action, position.bus)}"
            for action in map(Action, found.worths)
            if action is not Action.STOP
        )
        figures = (
            f"{'Estimated ' + WORTHS[objective] if found.estimated else WORTHS[objective].capitalize()}: {worths}."
        )
        if now.choices:
            lead = f"GIVE UP {loss_text(str(found.give_up)).upper()}, then {headline(best, position.bus)}."
            what_to_do = f"Type which brain goes: {listed(now.choices, 'or')}."
        else:
            lead, what_to_do = f"{headline(best, position.bus)}.", how_to(position, best)
        yield Line(f" {what_to_do}", lead, best)
        yield Line(f"{figures} Chance to bust: {risks}." if risks else figures)

    def _under_way(self) -> Moment:
        if self.session.now.standing.winners:
            raise InputError("the game is over")
        return self.session.now

    def _go_ahead(self, action: Action) -> list[Line]:
        now = self._under_way()
        if now.choices:
            return list(self._decision())
        ready_for(now.position, action)  # which refuses an action that is not allowed
        return [Line(f"{how_to(now.position, action)} Then type what comes up.")]

    def _why(self) -> list[Line]:
        def reasons(moment: Moment) -> list[str]:
            advice = self._adviser.advice(moment)
            return [*advice.lines(), *advice.workings()]

        return list(map(Line, self._solver.now(partial(reasons, self._under_way()))))

    def _review(self) -> list[Line]:
        return [Line(str(self._solver.now(partial(review_of, self.session, self._adviser))))]
