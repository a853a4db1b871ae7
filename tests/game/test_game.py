import doctest
import json
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import binomtest

from support import DATA, EVERY_SET, PRINTED, ROOT, TWO_SHOTGUNS, VALUES, WHEN_SHORT, lines_of, mini
from zdice import advise, load_rules, match, position
from zdice.errors import InputError
from zdice.game import dependent, final_round, win_table
from zdice.game import round as rounds
from zdice.game.solver import Game
from zdice.game.spelling import read_strategies
from zdice.game.winning import solve_for_win
from zdice.rules.ruleset import OPTIONS
from zdice.rules.standing import Standing
from zdice.simulator.games import play_games

WIN_WIN, ALL_YELLOW, FIXED = VALUES["first_seat_wins"]
THREE = [TWO_SHOTGUNS, "stop when brains >= 2", "stop when shotguns >= 1"]


@pytest.mark.large
@pytest.mark.parametrize(("refill", "wins"), [((), PRINTED["base_first_seat_wins"]), (WHEN_SHORT, WIN_WIN["value"])])
def test_two_players_from_nothing(refill, wins, zdice_json):
    answer = zdice_json("solve", "--players", 2, "--fresh", *refill)
    assert answer["value"] == pytest.approx(wins, abs=1e-9)
    assert answer["error"] < 1e-9


def test_the_error_is_not_called_a_bound(zdice_cli):
    _, out, _ = zdice_cli("solve", "--players", 2)
    assert "not proved" in out
    assert "at most" not in out


@pytest.mark.large
def test_heroes_to_three(zdice_json):
    """The figure is from an independent solver."""
    answer = zdice_json("solve", "--players", 2, "--rules", "heroes", "--set", "target=3", "--fresh", *WHEN_SHORT)
    assert answer["value"] == pytest.approx(0.443406613572, abs=1e-9)


@pytest.mark.parametrize("module", [rounds, final_round])
def test_a_solve_that_does_not_settle_says_so_and_keeps_no_guess(module, monkeypatch):
    game = Game(mini("base", target=2), 2, fresh=True)
    with monkeypatch.context() as patch:
        patch.setattr(module, "MOST_PASSES", 1)
        with pytest.raises(InputError, match="not settle"):
            game.solve()
    assert game.chances(game.opening) == pytest.approx(Game(game.rules, 2, fresh=True).chances(game.opening), abs=1e-10)


def test_thirteen_yellow_dice(zdice_json):
    settings = [f"--set=dice.{die}.count={n}" for die, n in (("green", 0), ("yellow", 13), ("red", 0))]
    assert zdice_json("solve", "--players", 2, *settings, *WHEN_SHORT)["value"] == pytest.approx(
        ALL_YELLOW["value"], abs=1e-9
    )


def test_a_tiebreak_at_any_score():
    for level in (13, 10**9):
        chance = advise(position(), scores=[level, level], seat=1).actions["roll"].value
        assert chance == pytest.approx(PRINTED["base_first_seat_wins_a_tiebreak"], abs=1e-9)


@pytest.mark.large
def test_reference_positions(zdice_json):
    tiebreak = zdice_json("ask", "--scores", "13,13", "--seat", 1, *WHEN_SHORT)["actions"]["roll"]["value"]
    assert tiebreak == pytest.approx(VALUES["base_first_seat_wins_a_tiebreak"], abs=1e-9)
    for case in lines_of("game-positions.jsonl"):
        answer = zdice_json("ask", *case["args"], *WHEN_SHORT)
        assert answer["objective"] == "win"
        assert {action: told["value"] for action, told in answer["actions"].items()} == pytest.approx(
            case["value"], abs=1e-8
        )


def test_no_score_cap_shows(zdice_json):
    near, far = (
        advise(position(brains="GGG", shotguns="R", brain_tokens=n), scores=[n + 18, 13 - 1], seat=2)
        for n in (0, 10**6)
    )
    assert far.actions["roll"].value == pytest.approx(near.actions["roll"].value)
    answer = zdice_json("ask", "--brains", "GGG", "--shotguns", "RR", "--scores", "500,3", "--seat", 2)
    assert answer["best"] == "roll"
    assert "494 behind" in answer["differs"]


@pytest.mark.parametrize(
    ("name", "players"), [("base", 3), *(pytest.param(*one.values, 2, marks=one.marks) for one in EVERY_SET)]
)
@pytest.mark.large
def test_shipped_tables_pass_a_bellman_step(name, players):
    rules = load_rules(name)
    chances = win_table.shipped(rules, players).chances
    assert sum(not standing.closing for standing in chances) == players * 13**players
    opening, middle = Standing((0,) * players), Standing((11, 7, 12)[:players], 1)
    for standing in [opening, middle, *(list(chances)[::23] if name == "base" else ())]:
        scores = tuple(score + 70 * bool(standing.closing) for score in standing.scores)
        worth = solve_for_win(rules, standing._replace(scores=scores)).value
        assert worth == pytest.approx(chances[standing][standing.seat], abs=1e-10), standing


def test_shipped_tiebreaks_pass_a_bellman_step():
    rules = load_rules()
    chances = win_table.shipped(rules, 8).chances
    levels = [standing for standing in chances if standing.seat == 0 and not any(standing.scores)]
    assert sorted(len(level.scores) for level in levels) == list(range(2, 9))
    for standing in [*levels, *list(chances)[::61]]:
        worth = solve_for_win(rules, standing._replace(scores=tuple(score + 70 for score in standing.scores))).value
        assert worth == pytest.approx(chances[standing][standing.seat], abs=1e-10), standing


def test_solving_the_tiebreaks(zdice_json, refused):
    found = zdice_json("solve", "--tiebreaks")["tiebreaks"]
    assert found["2"][0] == pytest.approx(PRINTED["base_first_seat_wins_a_tiebreak"], abs=1e-8)
    assert "no tiebreaks" in refused("solve", "--tiebreaks", "--set", "tiebreak=shared")


def test_a_tampered_table_is_ignored(tmp_path):
    text = (ROOT / "models" / "wins" / "base-2.json").read_text()
    assert "--fresh" in json.loads(text)["command"]
    (tmp_path / "t.json").write_text(text.replace("0.4646", "0.9646"))
    assert win_table.read(tmp_path / "t.json", load_rules()) is None


def test_a_table_of_the_first_release_opens():
    rules = load_rules(target=2, ending="instant", refill="when-short")
    stored, solved = win_table.read(DATA / "format-1" / "wins.json", rules), Game(rules, 3, fresh=True)
    assert len(stored.chances) == 3 * 2**3
    for standing, chances in stored.chances.items():
        assert solved.chances(standing) == pytest.approx(chances, abs=1e-9)


def test_an_interrupted_solve_resumes(monkeypatch):
    rules, solved, solve_round = mini("base", target=4), [], Game._solve_round

    def counted(game, scores):
        solved.append(scores)
        if len(solved) == 10:
            raise KeyboardInterrupt
        return solve_round(game, scores)

    monkeypatch.setattr(Game, "_solve_round", counted)
    with pytest.raises(KeyboardInterrupt):
        Game(rules, 2).solve()
    resumed = Game(rules, 2).chances(Standing((0, 0)))
    assert len(solved) == 4 * 4 + 1
    assert resumed == pytest.approx(Game(rules, 2, fresh=True).chances(Standing((0, 0))), abs=1e-10)


def test_fixed_strategies(zdice_json):
    assert zdice_json("match", *FIXED["seats"], *WHEN_SHORT)["wins"][0] == pytest.approx(FIXED["value"], abs=1e-9)


@pytest.mark.parametrize("ending", OPTIONS["ending"])
@pytest.mark.parametrize("tiebreak", OPTIONS["tiebreak"])
class TestEveryEnding:
    def test_two_methods_and_a_simulation_agree(self, ending, tiebreak):
        rules = mini("base", target=3, ending=ending, tiebreak=tiebreak)
        computed, seats = match(THREE, rules), read_strategies(rules, THREE)
        played = Counter(game.winners for game in play_games(rules, seats, 3000, seed=1))
        for winners, chance in dependent.endings(rules, seats, {}).items():
            assert computed.endings.get(winners, 0) == pytest.approx(chance, abs=1e-10)
            assert played[winners] / 3000 == pytest.approx(chance, abs=0.035)

    def test_shuffling_is_the_mean_over_seatings(self, ending, tiebreak):
        rules, mean = mini("base", target=3, ending=ending, tiebreak=tiebreak), np.zeros(3)
        for order in permutations(range(3)):
            mean[list(order)] += np.array(match([THREE[n] for n in order], rules).wins) / 6
        assert match(THREE, rules, shuffle_seats=True).wins == pytest.approx(mean, abs=1e-12)

    @pytest.mark.parametrize("players", [2, 3])
    @pytest.mark.large
    def test_playing_out_win_gives_the_solved_chances_and_no_one_gains_by_leaving_it(self, ending, tiebreak, players):
        rules = mini("base", target=3, ending=ending, tiebreak=tiebreak)
        game = Game(rules, players)
        solved = game.chances(game.opening)
        assert match(["win"] * players, rules).wins == pytest.approx(solved, abs=1e-9)
        assert match(["win", "optimal", "win"][:players], rules).wins[1] < solved[1]


def test_the_example_in_the_docstring_of_match():
    (example,) = doctest.DocTestFinder().find(match, globs={"match": match})
    assert doctest.DocTestRunner().run(example) == (0, 2)


def test_twelve_players(refused):
    assert match(["optimal"] * 12).wins == pytest.approx([1 / 12] * 12)
    assert sum(match(["win", *["optimal"] * 11], games=3).wins) == pytest.approx(1)
    assert "from 2 to 12 players" in refused("match", *["optimal"] * 13)


def test_eight_players(zdice_json):
    assert zdice_json("match", *["optimal"] * 8)["wins"] == pytest.approx([1 / 8] * 8)
    table = ["ask", "--brains", "GGY", "--shotguns", "R", "--seat", 8, "--scores"]
    assert zdice_json(*table, "1,2,3,4,5,6,7,8")["kind"] == "approximate"
    last, duel = (
        zdice_json(*table, "1,2,3,15,5,6,7,8"),
        advise(position(brains="GGY", shotguns="R"), scores=[15, 8], seat=2),
    )
    assert (last["kind"], last["actions"]["roll"]["value"]) == (
        "floating point",
        pytest.approx(duel.actions["roll"].value),
    )


def test_more_seats_are_simulated_with_an_interval(zdice_json):
    answer = zdice_json("match", "stop when brains >= 3 and lead > -99", *THREE, "--games", 2000)
    assert answer["kind"] == "simulated"
    # `lead > -99` always holds, so it changes nothing but that the games must be simulated.
    computed = match(["stop when brains >= 3", *THREE]).wins
    assert answer["wins"] != pytest.approx(computed, abs=1e-4)
    for chance, share, interval in zip(computed, answer["wins"], answer["intervals"], strict=True):
        assert interval[0] < chance < interval[1]
        assert interval == pytest.approx(binomtest(round(share * 2000), 2000).proportion_ci(method="wilson"), abs=1e-5)


@pytest.mark.parametrize("seats", [["stop never"] * 2, ["stop when score > 99"] * 2])
def test_a_game_that_cannot_end_is_refused(seats, refused):
    assert "never end" in refused("match", *seats)
