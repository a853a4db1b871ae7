"""Do the players take their turns in order, and does each game end when it should?"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from zdice.errors import InputError
from zdice.rules.ruleset import OPTIONS, RuleSet
from zdice.rules.standing import Standing, after_turn, standing_from
from zdice.simulator.faults import FAULTS
from zdice.validation.read.evidence import Turn
from zdice.validation.report import Event, Suspect
from zdice.validation.rolls.breaches import MOST_TOLD, Breach
from zdice.validation.rolls.engines import option_text

_AS_FAULTS = {"ending=instant": "instant-end", "ending=last-turn": "last-turn", "tiebreak=shared": "shared-ties"}


class Game(NamedTuple):
    turns: list[Turn]
    banked: list[int]  # in each
    seats: dict[str | None, int]
    last: bool  # of the log, and so perhaps unfinished
    gaps: bool  # turns that bust may be missing


def other_games(rules: RuleSet) -> Iterator[tuple[Suspect, RuleSet]]:
    """Rule sets that end a game differently: by one option first, then by two."""
    options: dict[str, Sequence[object]] = {"tiebreak": OPTIONS["tiebreak"], "ending": OPTIONS["ending"]}
    options["target"] = [rules.target + 1]
    others = [(key, value) for key, values in options.items() for value in values if value != getattr(rules, key)]
    for key, value in others:
        fault, text = _AS_FAULTS.get(f"{key}={value}"), option_text(key, value)
        suspect = Suspect(fault, f"{FAULTS[fault]}, or {text}") if fault else Suspect(f"{key}={value}", text)
        yield suspect, replace(rules, **{key: value})  # type: ignore[arg-type]
    for key, value in others:
        for tiebreak in OPTIONS["tiebreak"] if key != "tiebreak" and value != "instant" else ():
            if tiebreak != rules.tiebreak:
                text = f"two other options: pass --set {key}={value} --set tiebreak={tiebreak} if that is meant"
                changed = replace(rules, tiebreak=tiebreak, **{key: value})  # type: ignore[arg-type]
                yield Suspect(f"{key}={value},tiebreak={tiebreak}", text), changed


class Ending:
    def __init__(self, rules: RuleSet) -> None:
        self.rules, self.games, self.breaches = rules, 0, list[Breach]()
        self.rivals = list(other_games(rules))  # those that every game so far has followed
        self.rivals.insert(0, (Suspect("tie-to-first", FAULTS["tie-to-first"]), replace(rules, tiebreak="shared")))
        self.first_won = False  # a tie was said to be won by the earliest seat

    def see(self, game: Game) -> list[Standing]:
        """Returns the standing before each turn, as far as the game makes sense."""
        self.games += 1
        standings, fault = _follow(self.rules, game)
        self.rivals = [(s, other) for s, other in self.rivals if not _follow(other, game, s.name == "tie-to-first")[1]]
        if fault:
            self.first_won |= game.turns[-1].winner is not None
            at = min(len(standings), len(game.turns) - 1)
            event, told = Event("a game that breaks its rules", game.turns[at].line, fault), []
            for turn, banked, before in list(zip(game.turns, game.banked, standings, strict=False))[-MOST_TOLD // 2 :]:
                told.append(f"  line {turn.line}: at {listed(before.scores)}, seat {before.seat + 1} banks {banked}")
            first = self.breaches[0] if self.breaches else Breach([], 0, [*told, f"  -> {fault}"])
            self.breaches = [Breach([*first.events, event][:MOST_TOLD], first.times + 1, first.story)]
        return standings

    def suspects(self) -> list[Suspect]:
        fitting = [suspect for suspect, _ in self.rivals if self.first_won or suspect.name != "tie-to-first"]
        fitting.sort(key=lambda suspect: suspect.name not in FAULTS)
        fitting = [suspect for suspect in fitting if "," not in suspect.name] or fitting
        return [one._replace(text=f"or {one.text}") if place else one for place, one in enumerate(fitting)]


def _follow(rules: RuleSet, game: Game, first_wins: bool = False) -> tuple[list[Standing], str | None]:
    """The standing before each turn, up to the first that is out of place; and what is wrong, if anything."""
    now, standings, told = Standing((0,) * len(game.seats)), list[Standing](), False
    for turn, banked in zip(game.turns, game.banked, strict=True):
        seat = game.seats[turn.player]
        if turn.change:
            scores = [banked if turn.change == "set" and n == seat else old for n, old in enumerate(now.scores)]
            standings.append(now)
            now, told = Standing(tuple(scores), seat if turn.change == "turn" else now.seat), True
            continue
        if told:
            now, told = _worked_out(rules, now), False
        while game.gaps and not now.winners and now.seat != seat and (not now.tiebreak or seat in now.closing):
            now = after_turn(rules, now, 0)
        if now.winners or now.seat != seat:
            why = "the game is over" if now.winners else f"it is seat {now.seat + 1}'s turn"
            return standings, f"seat {seat + 1} plays at {listed(now.scores)}, but {why}"
        standings.append(now)
        now = after_turn(rules, now, banked)
    if game.gaps:  # the rest of the round may have bust
        for _ in now.closing:
            now = after_turn(rules, now, 0)
    winner = game.seats.get(game.turns[-1].winner) if game.turns[-1].winner else None
    if not (now.winners or told or (game.last and winner is None)):
        return standings, f"the game ends at {listed(now.scores)}, with a turn still to play"
    if winner is not None and winner not in now.winners[: 1 if first_wins else None]:
        return standings, f"seat {winner + 1} is named the winner at {listed(now.scores)}"
    return standings, None


def _worked_out(rules: RuleSet, told: Standing) -> Standing:
    """After scores are set by hand, the round follows from them."""
    with suppress(InputError):
        return standing_from(rules, told.scores, told.seat)
    return told._replace(winners=(told.scores.index(max(told.scores)),))


def listed(scores: Sequence[int]) -> str:
    return ", ".join(map(str, scores))
