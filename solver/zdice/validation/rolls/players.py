"""Who sits where in each game of a roll log, and which strategy each is said to play."""

from itertools import groupby
from operator import attrgetter

from zdice.errors import InputError
from zdice.rules.standing import MOST_PLAYERS, Standing
from zdice.simulator.records import NO_SCORE
from zdice.strategies.base import Strategy
from zdice.validation.evidence import CORRECTIONS, Turn
from zdice.validation.read.reading import Reading, at_line
from zdice.validation.rolls.breaches import Replayed
from zdice.validation.rolls.decisions import Bot
from zdice.validation.rolls.ending import Ending, Game
from zdice.validation.rolls.logs import Logging


class Players:
    def __init__(self, reading: Reading, strategies: list[Strategy], log: Logging, head: list[Turn]) -> None:
        self.strategies, self.log, self.ending = strategies, log, Ending(reading.rules, log)
        names = reading.seats or [*dict.fromkeys(turn.player for turn in head)]
        if numbered := all(map(str.isdecimal, names)):
            names = sorted(names, key=int)
        self.gaps = numbered and not log.whole  # with turns missing, only numbers tell the seats
        self.seated = reading.seats or (names if self.gaps else [])
        # If the players change, then strategies go with seats.
        self.by_name = dict(zip(names, strategies, strict=False)) if len(names) <= len(strategies) else {}

    def see(self, turns: list[Turn], batch: Replayed, is_last: bool) -> list[Bot]:
        """Check each game, and tell who played each turn that has dice."""
        has_games = bool(turns[-1].game)
        can_follow = has_games and (self.log.whole or (self.gaps and self.log.scored))
        if can_follow or self.log.bank.is_used:
            self._score_by_dice(turns, batch)
        bots = []
        for game in (list(group) for _, group in groupby(turns, attrgetter("game"))):
            firsts = {turn.player: turn for turn in reversed(game)}
            names = dict.fromkeys([*self.seated, *(turn.player for turn in game)])
            seats, standings = {name: seat for seat, name in enumerate(names)}, list[Standing]()
            latecomers = {name for name, turn in firsts.items() if CORRECTIONS.get(turn.actions[0]) == "join"}
            players = tuple(name for name in names if name in self.seated or name not in latecomers)
            if can_follow and 2 <= len(players) <= MOST_PLAYERS:
                standings = self.ending.see(Game(game, players, is_last and game[-1] is turns[-1], self.gaps))
            stated = {name: self._bot(turn, seats[name], has_games) for name, turn in firsts.items()}
            for place, turn in enumerate(game):
                bot = stated[turn.player]
                if bot.strategy and bot.strategy.uses_scores:  # it is judged only as far as the game makes sense
                    bot = Bot(bot.strategy, standings[place]) if place < len(standings) else Bot()
                if turn.rolls:
                    bots.append(bot)
        return bots

    def _score_by_dice(self, turns: list[Turn], batch: Replayed) -> None:
        """Where the log gives no score. In one that has scores and lacks the busts, such a turn is a bust."""
        are_busts = self.log.scored and not self.log.whole
        scores = [0 if are_busts else score for score in batch.scores().tolist()]
        busts = batch.trace["dead"][batch.rolls["last"]].tolist()
        for turn, score, is_bust in zip((turn for turn in turns if turn.rolls), scores, busts, strict=True):
            turn.score = score if turn.score == NO_SCORE else turn.score
            turn.is_bust = is_bust or not (self.log.whole or turn.score)

    def _bot(self, turn: Turn, seat: int, has_games: bool) -> Bot:
        if not self.strategies:
            return Bot()
        if len(self.strategies) > 1 and not turn.player:
            raise InputError("several strategies need a player column")
        if 1 < len(self.strategies) <= seat and turn.player not in self.by_name:
            raise at_line(turn.lines[0], f"there are more players than the {len(self.strategies)} strategies")
        strategy = self.by_name.get(turn.player) or self.strategies[min(seat, len(self.strategies) - 1)]
        if strategy.uses_scores and not (has_games and turn.player):
            raise InputError(f"{strategy.name} looks at the scores, so the log needs game and player columns")
        return Bot(strategy)
