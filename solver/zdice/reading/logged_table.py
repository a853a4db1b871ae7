"""The rows of a game's log that change the table. docs/coach.md describes them, and the app writes them too."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from zdice.errors import InputError, quoted
from zdice.phrases import listed
from zdice.rules.dice import squeezed
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing, check_players, standing_from
from zdice.rules.table import Table

ROUNDS = ("final", "tiebreak", "wins")  # each names one who is still to play in such a round, or a winner
CHANGES = ("leave", "join", "seat", "set", *ROUNDS, "turn")  # in the order in which they are written

T = TypeVar("T")


class Change(NamedTuple):
    action: str
    player: str
    score: int | None = None


def changes_between(rules: RuleSet, old: Table, new: Table) -> tuple[Change, ...]:
    """The round is spelt out only if the scores would not tell it."""
    before, after, standing = old.scores, new.scores, new.standing
    found = [Change("leave", name) for name in before if name not in after]
    found += [Change("join", name, score) for name, score in after.items() if name not in before]
    if [name for name in before | after if name in after] != [*after]:
        found += [Change("seat", name) for name in after]
    found += [Change("set", name, score) for name, score in after.items() if before.get(name, score) != score]
    if standing.winners:
        return (*found, *(Change("wins", name) for name in new.named(standing.winners)))
    if standing != _told_by(rules, standing.scores, standing.seat):
        found += [Change("tiebreak" if standing.tiebreak else "final", name) for name in new.named(standing.closing)]
    only_scores = found and new.on_turn == old.on_turn and all(change.action == "set" for change in found)
    return (*found,) if only_scores else (*found, Change("turn", new.on_turn))


def runs(rows: Iterable[tuple[str, T]]) -> Iterator[list[T]]:
    """Rows, given with their actions: each alone, but those of one change together, as half-way no game need fit."""
    run: list[T] = []
    for action, row in rows:
        if run and action not in CHANGES:
            yield run
            run = []
        run.append(row)
        if action == "turn" or action not in CHANGES:
            yield run
            run = []
    if run:
        yield run


def changed(rules: RuleSet, table: Table, changes: Sequence[Change]) -> Table:
    scores, on_turn, in_round = table.scores, table.on_turn, list[str]()
    for action, player, score in changes:
        if action == "join" and squeezed(player) in map(squeezed, scores):
            raise InputError(f"{quoted(player)} is in the game already")
        name = player if action == "join" else player_called(player, [*scores])
        if action in ("set", "join"):
            scores[name] = score or 0
        elif action == "leave":
            del scores[name]
        elif action == "seat":  # they move to the last seat
            scores[name] = scores.pop(name)
        elif action == "turn":
            on_turn = name
        else:
            in_round.append(name)
    players, points, kinds = tuple(scores), tuple(scores.values()), {change.action for change in changes}
    if len(players) != len(table.players):
        check_players(len(players))
    if seats := tuple(players.index(player_called(name, players)) for name in dict.fromkeys(in_round)):
        is_over = "wins" in kinds
        told = Standing(points, winners=seats) if is_over else Standing(points, seats[0], seats, "tiebreak" in kinds)
        return Table(players, told)
    if not (standing := _told_by(rules, points, players.index(player_called(on_turn, players)))):
        raise InputError("with those scores the game would be over, or it would be another player's turn")
    return Table(players, standing)


def player_called(name: str, players: Sequence[str]) -> str:
    """A spreadsheet may have changed its case or its spaces."""
    if found := name if name in players else next((one for one in players if squeezed(one) == squeezed(name)), None):
        return found
    raise InputError(f"{quoted(name)} is not one of the players, {listed(players)}")


def _told_by(rules: RuleSet, scores: tuple[int, ...], seat: int) -> Standing | None:
    try:
        return standing_from(rules, scores, seat) if len(scores) > 1 else Standing(scores)
    except InputError:
        return None
