"""Checking a roll log: every turn is replayed, and then the counts are tested."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from math import exp

from zdice.errors import InputError
from zdice.phrases import plural
from zdice.rules.play import Impossible
from zdice.rules.position import Action
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import MOST_PLAYERS, Standing
from zdice.strategies.base import Strategy
from zdice.validation.decisions import Decisions
from zdice.validation.diagnosis import blind_spots, diagnose
from zdice.validation.dice_tests import Draws, test_faces
from zdice.validation.endings import PlayedOut, replay_game
from zdice.validation.records import LONGEST_GAME, MOST_NAMES, Turn
from zdice.validation.replay import Node, Replay
from zdice.validation.report import Report, Test
from zdice.validation.variants import Seen, Variant, variants

MOST_HELD = 260_000  # nodes and edges, before the replay's memory is emptied
KEPT = {"first": 1500, "low": 1500, "flagged": 300}  # turns of each sort that are kept for the diagnosis
GAME_EVENT = "a game that breaks its rules"


class RollCheck:
    def __init__(self, report: Report, rules: RuleSet, strategies: list[Strategy], shuffle: bool) -> None:
        self.report, self.rules, self.strategies, self.shuffle = report, rules, strategies, shuffle
        self.replay, self.draws, self.decisions = Replay(rules), Draws(rules), Decisions(rules, report)
        self.kept: dict[str, list[Seen]] = {sort: [] for sort in KEPT}
        self.games: dict[bool, list[PlayedOut]] = {True: [], False: []}  # some sound ones, and some not
        self.counts: dict[str, int] = defaultdict(int)
        self._one_context = len(strategies) < 2 and not any(one.uses_rolls or one.uses_scores for one in strategies)
        self.players: dict[str | None, int] = {}
        self.totals: dict[str | None, int] = defaultdict(int)
        # Logs differ in what these two columns mean, so their faults count only once the meaning is known.
        self.scores, self.actions = Report(0.0), Report(0.0)

    def run(self, turns: Iterator[Turn]) -> None:
        game: list[Turn] = []
        for turn in turns:
            if game and (turn.game is None or turn.player is None or turn.game != game[0].game):
                self._game(game, last=False)
                game = []
            game.append(turn)
            if len(game) > LONGEST_GAME:
                raise InputError(f"line {turn.lines[0]}: a game is longer than the limit of {LONGEST_GAME:,} turns")
        if game:
            self._game(game, last=True)
        if not self.counts["turns"]:
            raise InputError("there is no whole turn in this file")
        self._empty()
        self._conclude()

    def _game(self, turns: list[Turn], last: bool) -> None:
        if last and self._is_cut_off(turns[-1]):
            self.report.notes.append(f"the last turn, from line {turns.pop().lines[0]}, is cut off, and is left out")
        if len(turns) == 1 and len(self.strategies) < 2:
            return self._turn(turns[0], self.strategies[0] if self.strategies else None, None)
        seats = {name: seat for seat, name in enumerate(dict.fromkeys(turn.player for turn in turns))}
        standings: list[Standing] = []
        if 2 <= len(seats) <= MOST_PLAYERS:
            played = tuple([(seats[turn.player], self._banked(turn)) for turn in turns])
            game = PlayedOut(played, seats.get(turns[-1].winner) if turns[-1].winner else None, last)
            standings, fault = replay_game(self.rules, game)
            self.counts["games"] += 1
            if len(self.games[not fault]) < 500:
                self.games[not fault].append(game)
            if fault:
                self.report.add_event(GAME_EVENT, turns[fault[0]].lines[0], fault[1])
        for place, turn in enumerate(turns):
            strategy = self._strategy(turn, seats[turn.player] if len(seats) > 1 else None)
            self._turn(turn, strategy, standings[place] if place < len(standings) else None)
        self.totals.clear()
        return None

    def _strategy(self, turn: Turn, seat: int | None) -> Strategy | None:
        """By seat; or where the seats are shuffled or unknown, by the player's number or first appearance."""
        if len(self.strategies) < 2:
            return self.strategies[0] if self.strategies else None
        if turn.player is None:
            raise InputError("several strategies need a player column")
        if seat is None or self.shuffle:
            numbered = (
                turn.player.isdecimal() and 1 <= int(turn.player) <= len(self.strategies) and "0" not in self.players
            )
            seat = self.players.setdefault(turn.player, int(turn.player) - 1 if numbered else len(self.players))
        if seat >= len(self.strategies):
            raise InputError(f"line {turn.lines[0]}: there are more players than the {len(self.strategies)} strategies")
        return self.strategies[seat]

    def _end_of(self, turn: Turn) -> Node | None:
        node = self.replay.root
        try:
            for roll in turn.rolls:
                node = (node.edges.get(roll) or self.replay.extend(node, roll)).node
        except Impossible:
            return None
        return node

    def _banked(self, turn: Turn) -> int:
        """What the game went on with. A turn that cannot be replayed has to be taken at its word."""
        end = self._end_of(turn)
        if end and (turn.score is None or turn.score != end.brains):
            return end.score
        return turn.score or 0

    def _is_cut_off(self, turn: Turn) -> bool:
        end = self._end_of(turn)
        if end is None:
            return len(turn.rolls[-1].throw) + bool(turn.rolls[-1].bus) < 3 and not self.report.impossible
        if end.over or turn.actions[-1] == "stop":
            return False
        closed = self.counts["ends named"] or (turn.actions[-1] and len(turn.actions) == 1 and not self.counts["turns"])
        if closed or (turn.score is None and self.counts["scored"]):
            return True
        strategy = self.strategies[0] if len(self.strategies) == 1 and turn.score is None else None
        return bool(
            strategy
            and not strategy.uses_scores
            and Action.STOP not in strategy.chances(end.positions[0], len(turn.rolls))
        )

    def _turn(self, turn: Turn, strategy: Strategy | None, standing: Standing | None) -> None:
        replay, counts = self.replay, self.counts
        if strategy and strategy.uses_scores and standing is None:
            if not counts["games"]:
                raise InputError(f"{strategy.name} looks at the scores, so the log needs game and player columns")
            strategy = None
        standing = standing if strategy and strategy.uses_scores else None
        timed, node, low, path = bool(strategy and strategy.uses_rolls), replay.root, False, []
        flagged = False
        for count, roll in enumerate(turn.rolls):
            try:
                edge = node.edges.get(roll) or replay.extend(node, roll)
            except Impossible as event:
                self.report.add_event(event.kind, turn.lines[count], str(event))
                replay.rolls.update(turn.rolls[count:])
                flagged = True
                break
            edge.times += 1
            if edge.tally:
                edge.tally[0] += 1
            elif count:
                tally = node.taken.setdefault((edge.action, strategy, count * timed, standing), [0, turn.lines[count]])
                tally[0] += 1
                edge.tally = tally if self._one_context else None
            node, low = edge.node, low or edge.node.low
            path.append(node)
        else:
            if not node.over:
                key = (Action.STOP, strategy, len(path) * timed, standing)
                node.taken.setdefault(key, [0, turn.lines[-1]])[0] += 1
            self._claims(turn, path)
        counts["turns"] += 1
        counts["rolls"] += len(turn.rolls)
        sort = "low" if low else "first" if counts["turns"] <= KEPT["first"] else "flagged"
        if len(self.kept[sort]) < KEPT[sort] and (sort != "flagged" or flagged):
            self.kept[sort].append(Seen(tuple(turn.rolls), turn.score, strategy, standing))
        if replay.size > MOST_HELD:
            self._empty()

    def _claims(self, turn: Turn, path: list[Node]) -> None:
        """Compare what the log says of a turn with what its rolls come to."""
        end, line = path[-1], turn.lines[-1]
        if turn.score is not None:
            if len(self.totals) > MOST_NAMES:
                self.totals.clear()
            self.totals[turn.player] += end.score
            self.counts["scored"] += 1
            self.counts["not totals"] += turn.score != self.totals[turn.player]
            if turn.score != end.score:
                self.scores.add_event("a wrong score", line, f"the turn scores {end.score}, not {turn.score}")
        for count, brains, shotguns in turn.tallies or ():
            position = path[count - 1].positions[0]
            if shotguns != position.shotguns or brains not in (position.brains, path[count - 1].score):
                text = (
                    f"there are {position.brains} brains and {position.shotguns} shotguns, not {brains} and {shotguns}"
                )
                self.report.add_event("a wrong count", turn.lines[count - 1], text)
        if said := turn.actions[-1]:
            self.counts["ends named"] += said in ("stop", "bust")
            if said == "bust" and not end.dead:
                self.actions.add_event(
                    "a wrong action", line, f"a bust with {plural(end.positions[0].shotguns, 'shotgun')}"
                )
            elif said in ("roll", "bus") and not end.over:
                self.actions.add_event("a wrong action", line, f"the action is {said}, but the turn has no more rolls")
        if "stop" in (before := turn.actions[:-1]) or "bust" in before:
            self.actions.add_event("a wrong action", turn.lines[0], "the turn goes on after it is said to end")

    def _empty(self) -> None:
        self.decisions.add(self.replay.nodes.values())
        self.replay.forget()
        self.draws.add(self.replay.draws)
        self.replay.draws.clear()

    def _conclude(self) -> None:
        report, counts = self.report, self.counts
        if self.scores.impossible and not counts["not totals"]:
            report.notes.append("the score column is read as each player's running total")
            self.kept = {sort: [seen._replace(score=None) for seen in turns] for sort, turns in self.kept.items()}
            self.scores = Report(0.0)
        if self.actions.impossible and not counts["ends named"]:
            report.notes.append(
                "the action column never says stop, so it is read as what led to each roll, and not used"
            )
            self.actions = Report(0.0)
        for column in (self.scores, self.actions):
            report.events = sorted(report.events + column.events, key=lambda event: event.line or 0)
            report.impossible += column.impossible
        report.sample = ", ".join(
            plural(counts[f"{unit}s"], unit) for unit in ("game", "turn", "roll") if counts[f"{unit}s"]
        )
        report.lost = self.decisions.lost / counts["turns"]
        if self.decisions.estimated:
            report.notes.append("the cost of its rarest mistakes is estimated from that of the others")
        test_faces(report, self.rules, self.replay.rolls)
        self.draws.test(report)
        self.decisions.test()
        self._test_refills()
        report._diagnose, report._blind_spots = partial(diagnose, self), partial(blind_spots, self)

    def _test_refills(self) -> None:
        """A likelihood ratio passes 1/p with a chance of at most p. Until the cup runs low, these all play alike."""
        if not self.replay.refills or self.report.impossible:
            return
        turns, null = self.kept["low"][:400], Variant(self.rules)
        rivals = [v for v in variants(self.rules, False) if "refill" in v.name and v.name != "no-refill"]
        as_is = sum(null.likelihood(seen, decisions=False) for seen in turns)
        ratios = [
            exp(min(sum(rival.likelihood(seen, decisions=False) for seen in turns) - as_is, 700)) for rival in rivals
        ]
        detail = f"{plural(self.replay.refills, 'refill')}, against {len(rivals)} other ways to refill"
        self.report.tests.append(Test("draws: after a refill", min(len(ratios) / (sum(ratios) or 1e-300), 1.0), detail))
