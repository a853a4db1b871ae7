"""Who sits at the table, and what follows when that or the scores are changed in mid-game."""

from collections.abc import Mapping
from typing import NamedTuple

from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, after_round


class Table(NamedTuple):
    players: tuple[str, ...]  # by seat
    standing: Standing

    @property
    def scores(self) -> dict[str, int]:
        """In seat order."""
        return dict(zip(self.players, self.standing.scores, strict=True))

    @property
    def on_turn(self) -> str:
        return self.players[self.standing.seat]

    def named(self, seats: tuple[int, ...]) -> list[str]:
        return [self.players[seat] for seat in seats]


def rearranged(rules: RuleSet, old: Table, scores: Mapping[str, int], on_turn: str | None = None) -> Table:
    """The table with these players and scores, in this order. Whoever was still to play in a last round still is."""
    players, points, was = tuple(scores), tuple(scores.values()), old.standing
    waiting = old.named(was.closing)
    if on_turn is None:  # the same player, or if they have left, the next
        following = [*waiting, *old.players[was.seat :], *old.players, *players]
        on_turn = next(name for name in following if name in scores)
        is_chosen = False
    else:
        is_chosen = on_turn != old.on_turn
    seat = players.index(on_turn)
    if max(points) < rules.target:
        return Table(players, Standing(points, seat))
    if was.tiebreak and not is_chosen and _is_unplayed(was):  # so it is decided afresh whether there is one
        return Table(players, after_round(rules, points, was_tiebreak=False))
    around = [*range(seat, len(players)), *range(seat)]
    if not was.closing:
        closing = _last_turns(rules, points, around)
    else:
        if is_chosen and on_turn in waiting:  # those before them are passed over
            waiting = waiting[waiting.index(on_turn) :]
        elif is_chosen:  # play goes back to them
            gone_back = [players[other] for other in around]
            waiting += gone_back[: 1 if was.tiebreak or old.on_turn not in scores else gone_back.index(old.on_turn)]
        waiting += [] if was.tiebreak else [name for name in players if name not in old.players]
        closing = tuple(other for other in around if players[other] in waiting)
    if closing:
        return Table(players, Standing(points, closing[0], closing, was.tiebreak))
    return Table(players, after_round(rules, points, was_tiebreak=was.tiebreak))


def _is_unplayed(tiebreak: Standing) -> bool:
    return all(seat in tiebreak.closing for seat, score in enumerate(tiebreak.scores) if score >= tiebreak.score)


def _last_turns(rules: RuleSet, scores: tuple[int, ...], around: list[int]) -> tuple[int, ...]:
    """Those left, if someone turns out to have the target. `around` are the seats, from the one on turn."""
    if rules.ending == "last-turn":
        return tuple(around[: next(place for place, seat in enumerate(around) if scores[seat] >= rules.target)])
    return tuple(around[: around.index(0)]) if rules.ending == "finish-round" else ()
