"""Looking back on a game. Skill is win chance given away at decisions; luck is win chance moved by the dice."""

from typing import NamedTuple

from zdice.advice.advise import Advice
from zdice.advice.objective import objective_for
from zdice.advice.wording import headline, position_text
from zdice.coach.session import Moment, Session
from zdice.game.winning import is_approximate, payoffs
from zdice.rules import moves
from zdice.rules.play import Roll, action_of
from zdice.rules.position import Action


class Mistake(NamedTuple):
    lost: float
    text: str


class Review(NamedTuple):
    luck: float  # of the player's own rolls
    mistakes: list[Mistake]  # worst first


def advice_at(moment: Moment) -> Advice:
    position = moment.position
    objective = objective_for(position.rules, position.brain_tokens, None, moment.standing)
    return Advice(position, objective, run_over=moment.run_over)


def _worth(moment: Moment) -> float:
    advice = advice_at(moment)
    return advice.actions[advice.best].value


def review(session: Session) -> list[Review]:
    rules, luck = session.rules, [0.0] * len(session.players)
    mistakes: list[list[Mistake]] = [[] for _ in session.players]
    for before, move, after in session.steps():
        standing, advice = before.standing, advice_at(before)
        if isinstance(move, moves.Loss):
            kept, did, should = _worth(after), f"gave up {move.name(rules)}", f"give up {advice.give_up}"
        else:
            action = action_of(move) if isinstance(move, Roll) else Action.STOP
            kept = advice.actions[action].value
            did, should = (headline(one, before.position.bus) for one in (action, advice.best))
        if (lost := _worth(before) - kept) > 1e-9:
            scores = "-".join(map(str, standing.scores))
            mistakes[standing.seat].append(
                Mistake(lost, f"{did}, not {should}, at {scores} with {position_text(before.position)}")
            )
        if isinstance(move, Roll):
            banked = after.standing.scores[standing.seat] - standing.score
            ended = after.ended and payoffs(rules, standing, range(banked, banked + 1), is_approximate(rules, standing))
            luck[standing.seat] += (_worth(after) if ended is None else float(ended[0])) - kept
    return [Review(own, sorted(made, reverse=True)) for own, made in zip(luck, mistakes, strict=True)]
