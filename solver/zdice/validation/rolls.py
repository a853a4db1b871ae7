"""Checking a roll log: every turn is replayed, then the counts are tested and any fault is named."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from math import exp, inf

from zdice.errors import InputError
from zdice.rules.game import MOST_PLAYERS, Standing
from zdice.rules.position import Action
from zdice.rules.ruleset import RuleSet
from zdice.simulator.faults import BIAS, GAME_FAULTS, TURN_FAULTS
from zdice.strategies.base import Strategy
from zdice.text import plural
from zdice.validation.decisions import Decisions
from zdice.validation.dice_tests import Draws, faces_shown, test_faces, wrong_faces
from zdice.validation.endings import PlayedOut, other_games, replay_game
from zdice.validation.records import LONGEST_GAME, MOST_NAMES, Turn
from zdice.validation.replay import Impossible, Node, Replay
from zdice.validation.report import Report, Suspect, Test, about, needed_z
from zdice.validation.variants import PENALTY, Seen, Variant, variants

MOST_HELD = 260_000  # nodes and edges, before the replay's memory is emptied
KEPT = {"first": 1500, "low": 1500, "flagged": 300}  # turns of each sort that are kept for the diagnosis
GAME_EVENT = "a game that breaks its rules"
REFILLS_TO_SEE = 150


class RollCheck:
    def __init__(self, report: Report, rules: RuleSet, strategies: list[Strategy], shuffle: bool) -> None:
        self.report, self.rules, self.strategies, self.shuffle = report, rules, strategies, shuffle
        self.replay, self.draws, self.decisions = Replay(rules), Draws(rules), Decisions(rules, report)
        self.kept: dict[str, list[Seen]] = {sort: [] for sort in KEPT}
        self.games: dict[bool, list[PlayedOut]] = {True: [], False: []}  # some sound ones, and some not
        self.counts = Counter[str]()
        self.players: dict[str | None, int] = {}
        self.totals: dict[str | None, int] = Counter()
        # Logs differ in what these two columns mean, so their faults count only once the meaning is known.
        self.scores, self.actions = Report(0.0), Report(0.0)

    def run(self, turns: Iterator[Turn]) -> None:
        game: list[Turn] = []
        for turn in turns:
            if game and (turn.game != game[0].game or turn.game is None or turn.player is None):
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
                self.report.add_event(event.args[0], turn.lines[count], event.args[1])
                replay.rolls.update(turn.rolls[count:])
                flagged = True
                break
            edge.times += 1
            if count:
                node.taken.setdefault((edge.action, strategy, count * timed, standing), [0, turn.lines[count]])[0] += 1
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
            dead = end.positions[0].lives <= 0
            if said == "bust" and not dead:
                self.actions.add_event(
                    "a wrong action", line, f"a bust with {plural(end.positions[0].shotguns, 'shotgun')}"
                )
            elif said in ("roll", "bus") and not end.over:
                self.actions.add_event("a wrong action", line, f"the action is {said}, but the turn has no more rolls")
        if "stop" in turn.actions[:-1] or "bust" in turn.actions[:-1]:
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
        report._diagnose, report._blind_spots = self._diagnose, self._blind_spots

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

    def _diagnose(self) -> list[Suspect]:
        report, sample = self.report, Counter(seen for turns in self.kept.values() for seen in turns)

        worst_first = list(sample)

        def judged(variant: Variant, patience: float = inf) -> tuple[float, int]:
            """Its log-likelihood, and how many turns it cannot explain; given up once those are too many."""
            total, unexplained = 0.0, []
            for seen in worst_first:
                total += max(likelihood := variant.likelihood(seen), PENALTY) * sample[seen]
                unexplained += [seen] * (likelihood == -inf)
                if len(unexplained) > patience:
                    return -inf, len(unexplained)
            if patience == inf:
                worst_first[:] = dict.fromkeys(unexplained + worst_first)
            return total, len(unexplained)

        as_is, broken = judged(Variant(self.rules))
        ranked = list(wrong_faces(self.rules, self.replay.rolls, report.level))
        draws_fail = any(test.name.startswith("draws") for test in report.failed)
        if draws_fail and not broken:
            gain, suspect = self.draws.bias()  # over all the draws, so scaled to compare with the sample's
            ranked.append((gain * min(sample.total() / self.counts["turns"], 1.0), suspect))
        for variant in variants(self.rules, bool(self.strategies)) if broken or draws_fail else ():
            likelihood, still_broken = judged(variant, min(broken / 2, 40))
            if likelihood > as_is + 1:
                ranked.append((likelihood - as_is, Suspect(variant.name, variant.text, not still_broken)))
        ranked.sort(key=lambda pair: (not pair[1].fits, -pair[0]))
        distinct: dict[str, Suspect] = {}
        for _, suspect in ranked:
            distinct.setdefault(suspect.text, suspect)
        return [*distinct.values(), *self._diagnose_games()]

    def _diagnose_games(self) -> list[Suspect]:
        if not self.games[False]:
            return []
        games, found = self.games[True] + self.games[False], list[Suspect]()
        for name, text, other in other_games(self.rules):
            if not (found and "," in name) and not any(replay_game(other, game)[1] for game in games):
                found.append(Suspect(name, text))
        shared = replace(self.rules, tiebreak="shared")
        if any(game.winner is not None for game in self.games[False]) and not any(
            replay_game(shared, g, True)[1] for g in games
        ):
            found.insert(0, Suspect("tie-to-first", GAME_FAULTS["tie-to-first"]))
        return found

    def _blind_spots(self) -> list[str]:
        counts, refills, z, spots = self.counts, self.replay.refills, needed_z(self.report.level), []
        turns = counts["turns"]

        def short_of(text: str, have: float, need: float) -> None:
            if have < need:
                spots.append(
                    f"{text}: {about(turns * need / have)} turns would"
                    if have
                    else f"{text}: it would take longer turns, or thousands more"
                )

        short_of("a missing refill, as " + ("none" if not refills else "hardly any") + " occurs", refills, 3)
        short_of(f"{TURN_FAULTS['fresh-refill']}, or {TURN_FAULTS['refill-shotguns']}", refills, REFILLS_TO_SEE)
        short_of(
            f"a draw that favours one colour {BIAS} to 1", self.draws.variance.max(), (z / (BIAS - 1) * BIAS**0.5) ** 2
        )
        short_of(TURN_FAULTS["fresh-cup"], counts["rolls"] - turns, 400)
        short_of("feet that go back into the cup, or vanish", counts["rolls"] - turns, 15)
        for name, sides, shown in faces_shown(self.rules, self.replay.rolls):
            short_of(f"a {name} die with one wrong face", shown.total(), (z * sum(sides.values())) ** 2 / 4)
        if not counts["scored"]:
            spots.append(f"{TURN_FAULTS['bust-scores']}: a score column would")
        if not self.strategies:
            spots.append("a bot that departs from its strategy: give --strategy")
        if not counts["games"]:
            spots.append("any fault in how a game ends: game and player columns would")
        elif counts["games"] < 100:
            spots.append("mishandled ties: about 200 games would")
        return spots
