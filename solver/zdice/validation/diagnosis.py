"""After a roll log is checked: which fault would explain it, or which it could not have shown."""

from collections import Counter
from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING

from zdice.simulator.faults import BIAS, GAME_FAULTS, TURN_FAULTS
from zdice.validation.dice_tests import faces_shown, wrong_faces
from zdice.validation.endings import other_games, replay_game
from zdice.validation.report import Suspect, about, needed_z
from zdice.validation.variants import PENALTY, Variant, variants

if TYPE_CHECKING:
    from zdice.validation.rolls import RollCheck

REFILLS_TO_SEE = 150  # for about nine wrong refills in ten


def diagnose(check: "RollCheck") -> list[Suspect]:
    report, sample = check.report, Counter(seen for turns in check.kept.values() for seen in turns)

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

    as_is, broken = judged(Variant(check.rules))
    ranked = list(wrong_faces(check.rules, check.replay.rolls, report.level))
    draws_fail = any(test.name.startswith("draws") for test in report.failed)
    if draws_fail and not broken:
        gain, suspect = check.draws.bias()  # over all the draws, so scaled to compare with the sample's
        ranked.append((gain * min(sample.total() / check.counts["turns"], 1.0), suspect))
    for variant in variants(check.rules, bool(check.strategies)) if broken or draws_fail else ():
        likelihood, still_broken = judged(variant, min(broken / 2, 40))
        if likelihood > as_is + 1:
            ranked.append((likelihood - as_is, Suspect(variant.name, variant.text, not still_broken)))
    ranked.sort(key=lambda pair: (not pair[1].fits, -pair[0]))
    distinct: dict[str, Suspect] = {}
    for _, suspect in ranked:
        distinct.setdefault(suspect.text, suspect)
    return [*distinct.values(), *_diagnose_games(check)]


def _diagnose_games(check: "RollCheck") -> list[Suspect]:
    if not check.games[False]:
        return []
    games, found = check.games[True] + check.games[False], list[Suspect]()
    for name, text, other in other_games(check.rules):
        if not (found and "," in name) and not any(replay_game(other, game)[1] for game in games):
            found.append(Suspect(name, text))
    shared = replace(check.rules, tiebreak="shared")
    if any(game.winner is not None for game in check.games[False]) and not any(
        replay_game(shared, g, True)[1] for g in games
    ):
        found.insert(0, Suspect("tie-to-first", GAME_FAULTS["tie-to-first"]))
    return found


def blind_spots(check: "RollCheck") -> list[str]:
    counts, refills, z, spots = check.counts, check.replay.refills, needed_z(check.report.level), []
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
        f"a draw that favours one colour {BIAS} to 1", check.draws.variance.max(), (z / (BIAS - 1) * BIAS**0.5) ** 2
    )
    short_of(TURN_FAULTS["fresh-cup"], counts["rolls"] - turns, 400)
    short_of("feet that go back into the cup, or vanish", counts["rolls"] - turns, 15)
    for name, sides, shown in faces_shown(check.rules, check.replay.rolls):
        short_of(f"a {name} die with one wrong face", shown.total(), (z * sum(sides.values())) ** 2 / 4)
    if not counts["scored"]:
        spots.append(f"{TURN_FAULTS['bust-scores']}: a score column would")
    if not check.strategies:
        spots.append("a bot that departs from its strategy: give --strategy")
    if not counts["games"]:
        spots.append("any fault in how a game ends: game and player columns would")
    elif counts["games"] < 100:
        spots.append("mishandled ties: about 200 games would")
    return spots
