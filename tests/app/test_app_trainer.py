"""The puzzles, the rating and the backup; and the app's ports of the cards and the table, against zdice's own."""

import json
import random
from datetime import datetime, timedelta

import pytest

from app_checks import position_json, standing_json, transcript
from phone import assert_fits
from zdice import advise, load_rules
from zdice.charts.phone import cards_for_the_app
from zdice.game.spelling import read_strategy
from zdice.rules.dice import Face
from zdice.rules.position import Bus, start
from zdice.rules.ruleset import OPTIONS
from zdice.rules.standing import Standing, after_turn
from zdice.rules.table import Table, rearranged

pytest_plugins = ["app_fixtures"]
pytestmark = [pytest.mark.peer, pytest.mark.large]

MONDAY = datetime(2030, 1, 7, 20)


def answer(phone, action):
    phone.page.click(f"[data-scene=asking] [data-action={action}]")
    said = phone.text(".puzzles")
    phone.press("Next puzzle")
    return said


def diary(phone):
    return json.loads(phone.page.evaluate("localStorage['zdice.trainer']"))


def test_a_week_of_puzzles(phone):
    phone.page.clock.set_fixed_time(MONDAY)
    phone.set_up(ticks=["In the review"])
    phone.roll("green brain, green brain, green brain")
    phone.pick("stop")
    came_back = []
    for day in range(8):
        phone.page.clock.set_fixed_time(MONDAY + timedelta(days=day))
        phone.open("puzzles")
        phone.page.wait_for_selector(".challenge")
        assert "%" not in phone.text(".challenge")
        while phone.page.wait_for_selector(".challenge") and (notice := phone.page.query_selector(".returning")):
            is_own = "your games" in notice.inner_text()
            came_back += [day] * is_own
            said = answer(phone, "roll" if day else "stop")
            assert all(words in said for words in ("You chose to", "The win card says", "come back" if day < 7 else ""))
        for _ in range(3):
            answer(phone, "stop")
    assert came_back == [0, 1, 3, 7]

    decisions = diary(phone)["puzzles"]
    assert len(decisions) == 24
    assert {one["lost"] > 0 for one in decisions} == {one["familiar"]["two"] > 0 for one in decisions} == {True, False}
    phone.open("progress")
    rating = max(2000 - 400 * 100 * sum(one["lost"] for one in decisions) / 24, 0)
    assert int(phone.text(".rating b")) == pytest.approx(rating, abs=1)
    assert "hort of" in phone.text(".rating p")
    assert "Your costliest habit is stopping with" in phone.text(".habit")
    assert phone.text(".days").split() == ["Jan", "8", "Jan", "14"]
    assert_fits(phone)
    phone.tick("Games")
    assert "You have made 1." in phone.text(".notice")


@pytest.mark.parametrize("name", ["base", "sequel", "base-bus"])
def test_a_puzzles_wrong_answers_cost_something_by_the_full_solver(name, scripts):
    rules = load_rules(name)
    cards = cards_for_the_app(rules)["numbers"]
    find = """([cards, seed]) => {
        const { position, standing } = shared.puzzle(cards, seed);
        return { position, standing, best: shared.advice(position, { standing }).best };
    }"""
    for puzzle in scripts.each(rules, find, [[cards, n / 6] for n in range(6)], "new app.Answers(rules)"):
        lots, said = puzzle["position"]["lots"], puzzle["position"]
        first = start(rules)
        position = first._replace(lots=tuple(lot._replace(**ours) for lot, ours in zip(first.lots, lots, strict=True)))
        position = position._replace(brain_tokens=said["tokens"], shotguns=said["shotguns"])
        position = position._replace(item=said["item"] and Face(said["item"]), bus=said["bus"] and Bus(said["bus"]))
        advice = advise(position, scores=puzzle["standing"]["scores"], seat=puzzle["standing"]["seat"] + 1)
        best, second, *_ = sorted((prospect.value for prospect in advice.actions.values()), reverse=True)
        assert (advice.best, best - second > 0.004) == (puzzle["best"], True)


@pytest.mark.parametrize("name", ["base", "santa", "heroes-bus"])
def test_the_app_plays_the_cards_as_zdice_does(name, scripts):
    rules, chance, cases = load_rules(name), random.Random(1), []
    for _ in range(150):
        standing = Standing((0,) * chance.choice([2, 3]))
        for _ in range(chance.randrange(12)):
            standing = standing if (later := after_turn(rules, standing, chance.randrange(7))).winners else later
        turn = transcript(rules, chance, 0.7)
        cases += [(position, standing) for position, *_ in turn if not position.is_start]
    cards = json.dumps(cards_for_the_app(rules)["numbers"])
    asked = [[position_json(position), standing_json(standing)] for position, standing in cases]
    found = scripts.each(
        rules, "([position, standing]) => app.familiarChoices(rules, shared, position, standing)", asked, cards
    )
    for key, strategy in (("three", read_strategy(rules, "card-small")), ("card", read_strategy(rules, "win-card"))):
        ours = [
            max(chances := strategy.chances(position, 1, standing), key=chances.get) for position, standing in cases
        ]
        assert [choices[key] for choices in found] == ours


@pytest.mark.parametrize("ending", OPTIONS["ending"])
@pytest.mark.parametrize("tiebreak", OPTIONS["tiebreak"])
def test_the_app_rearranges_the_table_as_the_coach_does(ending, tiebreak, scripts):
    rules, chance, cases, expected = load_rules(target=4, ending=ending, tiebreak=tiebreak), random.Random(2), [], []
    while len(cases) < 500:
        table = Table((0, 1, 2), Standing((0, 0, 0)))
        while not table.standing.winners:
            seats = chance.choice([table.players, chance.sample(range(5), chance.randint(2, 4))])
            scores = {one: chance.choice([table.scores.get(one, 0)] * 4 + [3, 4]) for one in seats}
            on_turn = chance.choice([None, None, chance.choice(seats)])
            cases.append(
                [
                    {"seats": table.players, "standing": standing_json(table.standing)},
                    [*scores],
                    [*scores.values()],
                    on_turn,
                ]
            )
            table = rearranged(rules, table, scores, on_turn)
            expected.append({"seats": [*table.players], "standing": standing_json(table.standing)})
            if not table.standing.winners:
                table = table._replace(standing=after_turn(rules, table.standing, chance.choice([0, 0, 2, 4])))
    found = scripts.each(rules, "(given) => app.rearranged(rules.settings, ...given)", cases)
    assert found == json.loads(json.dumps(expected))


def test_a_backup_moves_everything_and_loses_nothing(phone, tmp_path):
    def bring_in(path):
        phone.open("home")
        phone.press("Backup")
        phone.page.set_input_files("dialog input", path)
        return phone.page.wait_for_selector("dialog .problem:not(:empty)").inner_text()

    phone.set_up()
    phone.roll("green brain, green brain, red shotgun")
    phone.open("puzzles")
    answer(phone, "stop")
    phone.open("home")
    phone.press("Backup")
    assert_fits(phone)
    with phone.page.expect_download() as download:
        phone.press("Save a backup")
    download.value.save_as(backup := tmp_path / "backup.json")
    stored = phone.page.evaluate("({ ...localStorage })")
    phone.page.evaluate("localStorage.clear()")
    assert "Brought in 1 game" in bring_in(backup)
    assert phone.page.evaluate("({ ...localStorage })") == stored

    phone.open()
    phone.pick("stop")
    assert "Brought in 0 games" in bring_in(backup)
    assert ("Ann: 2" in phone.text(".games"), len(diary(phone)["puzzles"])) == (True, 1)
    (tmp_path / "other.json").write_text("[1, 2")
    assert "not a backup" in bring_in(tmp_path / "other.json")
