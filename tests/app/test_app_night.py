"""A game night in the app, and what can go wrong in one: double taps, second tabs, updates and lost caches."""

import json

import pytest

from app_fixtures import app_files
from phone import assert_fits, exported, serving
from support import DATA, rules_file_naming
from zdice import load_rules, review, validate
from zdice.coach.log import GameLog
from zdice.rules.standing import Standing

pytest_plugins = ["app_fixtures"]
pytestmark = [pytest.mark.peer, pytest.mark.large]

THREE_BRAINS = "green brain, green brain, green brain"
TWO_SHOTGUNS = "green brain, green brain, red shotgun, yellow brain, green brain, red shotgun"


def totals(phone, *scores):
    for score in scores:
        phone.total(score)


def correct(phone, name, score):
    phone.page.click(".scoreboard")
    phone.page.get_by_role("spinbutton", name=name).fill(str(score))
    phone.press("Save")


def play_again(phone, who):
    phone.press("Play again")
    assert_fits(phone)
    phone.page.click(f".starter:has-text('{who}')")
    phone.page.wait_for_selector(".play:not(.over)")


def test_a_night_of_three_games_with_an_arrival_and_a_departure(phone, tmp_path):
    phone.set_up(["Ann", "Bo", "Cy"], advised=[])
    totals(phone, 3, 13)
    assert "Final round! Cy needs 14 to beat 13." in phone.text(".message")
    assert "13 to beat" in phone.text("h1")
    phone.total(0)
    assert_fits(phone, in_play=True)
    play_again(phone, "The winner")

    assert phone.names() == ["Bo", "Cy", "Ann"]
    totals(phone, 2, 12)
    phone.menu("Players")
    phone.press("Add a player")
    phone.page.keyboard.type("Di")
    phone.press("Move player 4 up")
    phone.page.get_by_role("textbox", name="Player 1").fill("Bob")
    assert_fits(phone)
    phone.press("Save")
    assert (phone.names(), phone.scores(), phone.text("h1 span")) == (
        ["Bob", "Cy", "Di", "Ann"],
        [2, 12, 0, 0],
        "Ann\u2019s turn",
    )
    phone.menu("Players")
    phone.press("Remove player 2")
    phone.page.get_by_role("group", name="Seat 3", exact=True).get_by_role("checkbox").check()
    phone.press("Save")
    phone.roll(TWO_SHOTGUNS)
    assert phone.best() == "stop"
    phone.page.click("#advice")
    totals(phone, 11, 13)
    phone.roll("red shotgun, red shotgun, red shotgun")
    assert "Tiebreak! Bob needs 1 to beat 13." in phone.text(".message")
    totals(phone, 1, 2)
    log = exported(phone, tmp_path)
    assert GameLog(log).read().now.table == (("Bob", "Di", "Ann"), Standing((14, 15, 4), winners=(1,)))
    assert (validate(log).verdict, [one.name for one in review(log).players]) == (
        "consistent",
        ["Bob", "Di", "Ann", "Cy"],
    )
    play_again(phone, "The next player")

    assert phone.names() == ["Di", "Ann", "Bob"]
    phone.total(13)
    phone.roll("red shotgun, red shotgun, red shotgun")
    phone.total(0)
    phone.page.reload()
    assert phone.text(".tally ul").split() == ["Di", "2", "Bob", "1", "Ann", "0"]


def test_a_head_start_evens_the_seats(phone, zdice_json):
    def spread(scores):
        chances = zdice_json("ask", "--scores", ",".join(map(str, scores)), "--seat", 1)["chances"]
        return max(chances) - min(chances)

    phone.set_up(["Ann", "Bo", "Cy"], ticks=["Even out"])
    assert spread(phone.scores()) < spread([0, 0, 0])


def test_a_correction_keeps_the_last_turns_and_may_decide_the_game(phone, tmp_path):
    phone.set_up(["Ann", "Bo", "Cy"], advised=[])
    phone.total(13)
    correct(phone, "Bo", 13)
    totals(phone, 0)
    assert phone.text("h1").split("\n")[0].strip() == "Cy\u2019s turn"
    phone.total(2)
    correct(phone, "Ann", 14)
    assert "wins with 14" in phone.text("#advice")
    assert GameLog(exported(phone, tmp_path)).read().now.standing == Standing((14, 13, 2), winners=(0,))


def test_a_correction_in_mid_turn_gives_the_same_review_as_the_command(phone, tmp_path):
    phone.set_up()
    phone.roll(THREE_BRAINS)
    correct(phone, "Bo", 11)
    phone.roll("green brain, yellow brain, red shotgun")
    correct(phone, "Ann", 6)
    phone.pick("stop")
    ann = review(exported(phone, tmp_path)).players[0]
    phone.open(phone.page.url.partition("#")[2].replace("game", "review"))
    phone.page.wait_for_selector(".graph")
    shown = [float(cell.replace("\N{MINUS SIGN}", "-")) for cell in phone.page.locator("td").all_inner_texts()[:3]]
    assert shown == pytest.approx([11, 100 * ann.luck, 100 * ann.skill], abs=0.1)


def test_a_double_tap_acts_once(phone):
    phone.set_up(["Ann", "Bo", "Cy"], advised=[2], ticks=["Before a mistake"])
    phone.double_tap("[data-total='3']")
    assert phone.scores() == [3, 0, 0]
    phone.total(13)
    phone.page.evaluate("window.hurried = true")
    phone.roll(THREE_BRAINS)
    phone.page.wait_for_selector("[aria-label='3 brains']")
    phone.page.evaluate("window.hurried = false")
    phone.double_tap("[data-action=stop]")
    assert phone.page.locator("dialog").count() == 1
    phone.double_tap("text=Do it anyway")
    assert phone.page.locator(".over").is_visible()
    assert "#game" in phone.page.url
    assert not phone.page.query_selector("dialog")

    phone.open("home")
    phone.page.click(".games .round")
    assert all(words in phone.text("dialog") for words in ("Bo: 13", "Base game"))
    phone.double_tap(".danger")
    assert phone.page.url.endswith("#home")


def test_nothing_stale_is_shown(phone):
    phone.page.add_init_script(
        """const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (job) { window.isStuck || post.call(this, job); };"""
    )
    phone.set_up(advised=[])
    phone.page.wait_for_selector(".chance:has-text('%')")
    phone.page.evaluate("window.isStuck = true")
    phone.total(13)
    assert "%" not in phone.text(".scoreboard")
    phone.total(0)
    assert "%" not in phone.text(".scoreboard")


def test_a_mark_in_practice_does_not_read_as_advice(phone):
    phone.page.add_init_script("Math.random = () => 0.01")  # every die is a brain
    phone.open("practice")
    phone.press("Start")
    phone.pick("roll")
    phone.page.wait_for_selector("[aria-label='3 brains']")
    phone.pick("roll")
    assert phone.text(".message .mark").strip() == "Your last choice was right."


def test_an_open_sheet_does_not_write_over_another_tab_nor_bring_back_a_deleted_game(new_phone):
    first, second = new_phone(), new_phone()
    first.set_up(advised=[])
    first.total(2)
    second.open()
    first.page.click(".scoreboard")
    first.page.get_by_role("spinbutton", name="Ann").fill("4")
    second.total(5)
    first.page.wait_for_selector(".score:text-is('5')")
    first.press("Save")
    assert ("has moved on" in first.text("dialog[open]"), first.scores()) == (True, [2, 5])
    second.open("home")
    second.page.click(".games .round")
    second.press("Delete")
    first.page.wait_for_selector("text=has been deleted")
    assert first.page.evaluate("Object.keys(localStorage).filter((key) => key.includes('game'))") == []


def test_the_practice_opponent_waits_for_an_open_sheet(phone):
    phone.open("practice")
    phone.tick("Second", "Simple")
    phone.press("Start")
    phone.page.click(".scoreboard")
    phone.page.get_by_role("spinbutton", name="You").fill("4")
    phone.page.wait_for_timeout(2500)
    phone.press("Save")
    assert phone.scores() == [0, 4]
    phone.page.wait_for_selector(".felt .die")


def test_a_correction_while_the_turn_is_being_solved_leaves_the_keys_alive(phone):
    phone.page.add_init_script(
        """const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (job) {
            if (window.isSlow) window.goOn = () => post.call(this, job);
            else post.call(this, job);
        };"""
    )
    phone.set_up(ticks=["Before a mistake"])
    phone.page.wait_for_selector(".chance:has-text('%')")
    phone.page.evaluate("window.isSlow = true")
    correct(phone, "Bo", 1)
    phone.roll(THREE_BRAINS + ", yellow brain")
    correct(phone, "Bo", 2)
    phone.page.evaluate("window.isSlow = false; window.goOn?.()")
    phone.roll("red brain, red brain, red brain")
    phone.page.wait_for_selector("[aria-label='6 brains']")


def test_one_position_answers_the_question_that_was_put(phone):
    phone.open("position")
    phone.roll("green brain, green brain, yellow brain, red shotgun, red shotgun")
    phone.tick("The win")
    phone.page.get_by_label("Seat 1", exact=True).fill("9")
    phone.page.get_by_label("Seat 2", exact=True).fill("12")
    phone.page.get_by_label("You are in seat 2").click()
    assert phone.page.url.endswith("scores=9,12&seat=2")
    phone.page.get_by_label("You are in seat 1").click()
    assert phone.best() == "roll"
    phone.page.get_by_label("Target", exact=True).fill("20")
    phone.page.get_by_label("Once someone reaches it").focus()
    assert phone.best() == "stop"
    phone.tick("Brains", "The win")
    phone.page.get_by_label("Rule set").select_option("santa")
    phone.page.wait_for_url("**/#rules=santa*")
    assert all(part in phone.page.url for part in ("brains=green,green,yellow", "scores=9,12&seat=1", "target=20"))
    phone.page.wait_for_selector(".key[data-paint=santa]")
    phone.press("Clear")
    assert ("brains" in phone.page.url, "target=20" in phone.page.url) == (False, True)


def test_a_link_with_the_cup_keeps_its_brains(phone):
    phone.open("cup=GGGYYYYRR&shotguns=R")
    phone.roll("yellow brain")
    assert phone.page.url.endswith("shotguns=R&rules=base&brains=green,green,green,yellow")


@pytest.mark.parametrize(
    ("words", "name"), [("bus", "base-bus"), ("heroes+bus", "heroes-bus"), ("santa%2Bheroes", "sequel")]
)
def test_a_link_names_its_boxes_and_fits_the_narrowest_phone(words, name, phone):
    phone.page.set_viewport_size({"width": 320, "height": 640})
    phone.open(f"rules={words}&brains=GGG&scores=1,2&seat=1")
    phone.best()
    assert phone.page.get_by_label("Rule set").input_value() == name
    assert_fits(phone)


def test_a_game_outlives_its_house_set(new_phone, tmp_path):
    rules = load_rules(rules_file_naming(tmp_path / "house.toml", "blue"), shotguns=4)
    own = {f"own/{path}": content for path, content in app_files(rules).items()}
    with serving(own | {f"plain/{path}": content for path, content in app_files().items()}) as address:
        phone = new_phone(f"{address}own/")
        phone.set_up()
        phone.roll("green brain, </script>blue shotgun")
        phone = new_phone(f"{address}plain/")
        phone.open()
        phone.roll("</script>blue shotgun")
        phone.best()
        assert GameLog(exported(phone, tmp_path)).read(rules).now.position.shotguns == 2
        phone.page.evaluate(
            "Object.keys(localStorage).filter((key) => /rules/.test(key)).map((key) => delete localStorage[key])"
        )
        phone.open()
        assert "Cannot be opened" in phone.text(".home .games")


def test_an_export_before_the_first_roll_names_the_players_and_the_set(phone, tmp_path):
    phone.set_up(["Ann", "Bo", "Cy"], ticks=["Santa"])
    session = GameLog(exported(phone, tmp_path)).read()
    assert (session.players, session.rules.name) == (["Ann", "Bo", "Cy"], "santa")


def test_a_cleared_cache_is_filled_again_or_else_it_says_so(new_phone):
    clear = "caches.keys().then((names) => Promise.all(names.map((name) => caches.delete(name))))"
    with serving(files := dict(app_files())) as address:
        phone = new_phone(address)
        for _ in range(2):
            phone.open("home")
            phone.page.wait_for_selector("text=Ready to work offline")
            assert phone.page.evaluate("caches.match('data/santa.json').then(Boolean)")
            phone.page.evaluate(clear)
        files.clear()
        phone.page.evaluate("location.hash = 'again'")
        phone.page.wait_for_selector("text=Not ready to work offline")


def test_an_installed_iphone_app_shares_its_files_and_start_asks_for_no_permission(phone):
    phone.page.add_init_script(
        """Object.assign(navigator, { standalone: true, canShare: () => true });
        navigator.share = async ({ files }) => { window.shared = files[0].name; };
        if (navigator.storage) navigator.storage.persist = async () => { window.asked = true; };"""
    )
    phone.set_up()
    phone.menu("Export the log")
    assert phone.page.evaluate("[shared.endsWith('.csv'), window.asked]") == [True, None]


def test_the_review_lists_every_slip_with_its_turn_and_a_retry_shows_the_round(phone):
    phone.set_up(target=40)
    for _ in range(11):
        phone.roll(THREE_BRAINS)
        phone.pick("stop")
        phone.total(3)
    correct(phone, "Ann", 36)
    phone.roll(THREE_BRAINS + ", green brain, yellow brain, yellow brain")
    phone.pick("stop")
    phone.page.click("text=Tap the dice instead")
    phone.roll(THREE_BRAINS)
    phone.pick("stop")
    phone.page.click("text=Review the game")
    assert "Ann, turn 11, on 30: chose to stop with 3 brains" in phone.text(".slips")
    phone.page.click(".slips li:has-text('Bo, turn 12') button")
    assert "Final round: 42 to beat" in phone.text("dialog")
    phone.page.click("dialog [data-action=roll]")
    assert phone.page.get_attribute(".chosen", "data-action") == "roll"


def test_a_name_that_was_filled_in_stays_a_placeholder(phone):
    phone.set_up(["", ""])
    phone.menu("Players")
    assert phone.page.get_by_role("textbox", name="Player 1").input_value() == ""
    phone.open("new")
    assert phone.page.get_by_role("textbox", name="Player 1").input_value() == ""


def test_a_game_and_a_set_up_of_format_1_take_a_newcomer(phone):
    stored = {
        name: (DATA / "format-1" / file).read_text()
        for name, file in (("game.old", "app-game.json"), ("setup.table", "app-setup.json"))
    }
    phone.open("help")
    phone.page.evaluate("(stored) => { for (const key in stored) localStorage[`zdice.${key}`] = stored[key] }", stored)
    phone.open("new")
    assert phone.page.get_by_role("textbox", name="Player 2").input_value() == "Bo"
    assert phone.page.get_by_role("checkbox", name="School Bus").is_checked()
    phone.open("game/old")
    phone.menu("Players")
    phone.press("Add a player")
    phone.press("Save")
    phone.page.reload()
    phone.page.wait_for_selector(".play")
    saved, old = json.loads(phone.page.evaluate("localStorage['zdice.game.old']")), json.loads(stored["game.old"])
    assert (phone.scores(), saved["format"], saved["moves"][:-1]) == ([2, 2, 0], 2, old["moves"])
