"""Do the players take their turns in order, and does each game end when it should?"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from zdice.errors import InputError, quoted
from zdice.reading.logged_table import Change, changed, runs
from zdice.rules.ruleset import OPTIONS, RuleSet
from zdice.rules.standing import Standing, after_turn
from zdice.rules.table import Table
from zdice.simulator.faults import FAULTS
from zdice.simulator.records import NO_SCORE
from zdice.validation.evidence import CORRECTIONS, Turn
from zdice.validation.report import Breach, Case, Suspect
from zdice.validation.rolls.bank import WIPES
from zdice.validation.rolls.breaches import MOST_TOLD
from zdice.validation.rolls.engines import option_text
from zdice.validation.rolls.logs import NO_BUSTS, Logging

_AS_FAULTS = {"ending=instant": "instant-end", "ending=last-turn": "last-turn", "tiebreak=shared": "shared-ties"}
ENOUGH_GAMES = 10  # to tell a target that is far from ours, as any one game would fit several


class Game(NamedTuple):
    turns: list[Turn]
    players: tuple[str, ...]  # by seat, as it begins
    last: bool  # of the log, and so perhaps unfinished
    gaps: bool  # turns that bust may be missing


def other_games(rules: RuleSet) -> dict[Suspect, RuleSet]:
    """Rule sets that end a game differently: by one option first, then by two."""
    options: dict[str, Any] = {key: OPTIONS[key] for key in ("tiebreak", "ending")} | {"target": [rules.target + 1]}
    others = [(key, value) for key, values in options.items() for value in values if value != getattr(rules, key)]
    found = {}
    for key, value in others:
        fault, text = _AS_FAULTS.get(f"{key}={value}"), option_text(key, value)
        suspect = Suspect(fault, f"{FAULTS[fault]}, or {text}") if fault else Suspect(f"{key}={value}", text)
        found[suspect] = replace(rules, **{key: value})
    for (key, value), tiebreak in product(others, OPTIONS["tiebreak"]):
        if key != "tiebreak" and value != "instant" and tiebreak != rules.tiebreak:
            text = f"two other options: pass --set {key}={value} --set tiebreak={tiebreak} if that is meant"
            found[Suspect(f"{key}={value},tiebreak={tiebreak}", text)] = replace(
                rules, tiebreak=tiebreak, **{key: value}
            )
    return found


def simplest(suspects: Collection[Suspect]) -> list[Suspect]:
    """Two options are suspected only if no one will do."""
    return [suspect for suspect in suspects if "," not in suspect.name] or list(suspects)


class Ending:
    def __init__(self, rules: RuleSet, log: Logging) -> None:
        self.rules, self.log, self.games, self.breach = rules, log, 0, Breach("a game that breaks its rules")
        self.uneven = 0  # faulty games that are not made of whole rounds, which no scores would explain
        # Half the target would look just like scores that are banked twice.
        targets = [*range(rules.target // 2 + 2, rules.target), *range(rules.target + 2, 2 * rules.target)]
        self.far = {Suspect(f"target={n}", option_text("target", n)): replace(rules, target=n) for n in targets}
        others = other_games(rules) | self.far
        others = {one: other for one, other in others.items() if one.name in log.known or "=" in one.name}
        # What every game so far would fit: other rules or ours, and whether a bust wipes the bank.
        self.rivals: dict[tuple[Suspect | None, bool], RuleSet] = {(one, False): other for one, other in others.items()}
        if WIPES.name in log.known and not log.bank.is_used:
            self.rivals |= {(None, True): rules} | {(one, True): other for one, other in others.items()}

    def see(self, game: Game) -> list[Standing]:
        """Returns the standing before each turn, as far as the game makes sense."""
        self.games += 1
        standings, fault = _follow(self.rules, game)
        self.rivals = {
            (one, wipes): other for (one, wipes), other in self.rivals.items() if not _follow(other, game, wipes)[1]
        }
        if fault:
            names = [turn.player for turn in game.turns]
            self.uneven += names != [*game.players] * (len(names) // len(game.players))
            told = [
                f"  line {turn.lines[0]}: at {seat_scores(scores)}, seat {seat + 1} banks {turn.score}"
                for turn, (scores, seat, *_) in list(zip(game.turns, standings, strict=False))[-MOST_TOLD // 2 :]
                if not turn.is_correction
            ]
            culprit = game.turns[min(len(standings), len(game.turns) - 1)]
            self.breach.add(culprit.lines[0], fault, story=[*told, f"  -> {fault}"])
        return standings

    def cases(self) -> tuple[Case, Case]:
        """Of `ending`, and of `scores`: a game's end depends on the totals, which the log may not show."""
        fitting, with_wipes = self._fitting(wipes=False), self._fitting(wipes=True)
        if not self.breach.times or ((None, True) in self.rivals and not fitting):
            unseen = self._unseen(with_wipes if self.breach.times else fitting)
            return Case(unseen=unseen), Case([self.breach], suspects=[WIPES])
        if with_wipes and not fitting and with_wipes[0].name in FAULTS and self.games >= ENOUGH_GAMES:
            return Case([self.breach], [], with_wipes[:1], with_wipes[1:]), Case([self.breach], suspects=[WIPES])
        is_uneven = self.uneven * 2 > self.breach.times and self.rules.ending == "finish-round" and self.log.whole
        is_sure = self.log.bank.is_used or is_uneven or (fitting and (None, True) not in self.rivals)
        first = self.breach.events[0]
        symptom = f"{first.text} (line {first.line})" + ("" if is_sure else "; a total column would show why")
        return Case(
            [self.breach], [], fitting[:1], fitting[1:], rivals=() if is_sure else ["scores"], symptom=symptom
        ), Case()

    def _fitting(self, *, wipes: bool) -> list[Suspect]:
        found = [one for one, with_wipes in self.rivals if one and with_wipes == wipes]
        found = [one for one in found if self.games >= ENOUGH_GAMES or one not in self.far]
        return simplest(sorted(found, key=lambda suspect: suspect.name not in FAULTS))

    def _unseen(self, fitting: list[Suspect]) -> str:
        if not self.log.whole:
            return NO_BUSTS
        if not self.games:
            return "the log has no games; game and player columns would show it"
        if fitting and fitting[0].name in FAULTS:
            return f"no game here would show {FAULTS[fitting[0].name]}; about 200 games would"
        return ""


def _follow(rules: RuleSet, game: Game, wipes: bool = False) -> tuple[list[Standing], str | None]:
    """The standing before each turn, up to the first that is out of place; and what is wrong, if anything."""
    players, now, standings = game.players, Standing((0,) * len(game.players)), list[Standing]()
    for run in runs((CORRECTIONS.get(turn.actions[0], ""), turn) for turn in game.turns):
        if (turn := run[0]).is_correction:
            changes = [Change(CORRECTIONS[one.actions[0]], one.player, max(one.score, 0)) for one in run]
            try:
                players, now = changed(rules, Table(players, now), changes)
            except InputError as error:
                return standings, f"a correction cannot be followed: {error}"
            standings += [now] * len(run)
            continue
        if turn.player not in players:
            return standings, f"{quoted(turn.player)} plays at {seat_scores(now.scores)}, but is not in the game"
        seat = players.index(turn.player)
        while game.gaps and not now.winners and now.seat != seat and (not now.tiebreak or seat in now.closing):
            now = after_turn(rules, now, -now.score if wipes else 0)
        if now.winners or now.seat != seat:
            why = "the game is over" if now.winners else f"it is seat {now.seat + 1}'s turn"
            return standings, f"seat {seat + 1} plays at {seat_scores(now.scores)}, but {why}"
        standings.append(now)
        total = 0 if wipes and turn.is_bust else now.score + (0 if turn.score == NO_SCORE else turn.score)
        now = after_turn(rules, now, (total if turn.total == NO_SCORE else turn.total) - now.score)
    if game.gaps:  # the rest of the round may have bust
        for _ in now.closing:
            now = after_turn(rules, now, -now.score if wipes else 0)
    if not (now.winners or game.turns[-1].is_correction or game.last):
        why = "with a turn still to play" if now.closing else f"before anyone has {rules.target}"
        return standings, f"the game ends at {seat_scores(now.scores)}, {why}"
    return standings, None


def seat_scores(scores: Sequence[int]) -> str:
    return ", ".join(map(str, scores))
