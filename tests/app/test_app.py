"""The app as a player uses it, in Chromium at the size of a phone."""

import csv
import json
import random

import pytest

from app_checks import roll_json, transcript
from app_fixtures import app_files
from phone import BOXES, assert_fits, exported, serving
from support import DATA, rules_file_naming
from zdice import load_rules
from zdice.coach.log import GameLog
from zdice.rules.position import Action
from zdice.rules.standing import Standing, after_turn

pytest_plugins = ["app_fixtures"]
pytestmark = [pytest.mark.peer, pytest.mark.large]

EVERY_BOX = ["The Hunk", "Santa", "School Bus"]
NASTY = "=<img src=x onerror=alert(1)>"


def play_a_turn(phone, rules, dice):
    """Tap a seeded turn, and return what zdice says that it scores."""

    def choose(position):
        if position.shotguns and position.brains >= 3:
            return Action.STOP
        return Action.BUS if position.bus == "available" and 0 < position.feet_count < 3 else Action.ROLL

    played = None
    for before, _, roll, after in transcript(rules, dice, 0.7, choose):
        give_up(phone, played, before)
        for key in dice.sample(roll_json(roll), 3):
            phone.page.click(f'[data-key="{key}"]')
        played = after
    if not played.ended:
        give_up(phone, played, played.onward[0])
        phone.pick("stop")
    return played.score


def give_up(phone, played, left):
    if played and played.choices:
        phone.page.click(f"[data-loss={next(name for name, one in played.choices.items() if one == left)}]")


@pytest.mark.parametrize(("name", "ticks"), [("base", []), ("sequel-bus", EVERY_BOX)])
def test_a_whole_game_offline_and_its_log(name, ticks, new_phone, tmp_path, zdice_cli):
    rules, dice, standing = load_rules(name, target=9, ending="last-turn"), random.Random(7), Standing((0, 0, 0))
    with serving({f"any/path/{path}": content for path, content in app_files().items()}) as address:
        phone = new_phone(f"{address}any/path/")
        phone.open()
        phone.page.wait_for_selector("text=Ready to work offline")
    phone.page.context.set_offline(True)
    phone.set_up(["Ann", NASTY, "Zoë"], advised=[0, 1], ticks=[*ticks, "one more turn"], target=9)
    while not standing.winners:
        if standing.seat == 2:
            phone.total(brains := dice.choice([0, 2]))
        else:
            assert phone.best() == "roll"
            brains = play_a_turn(phone, rules, dice)
        standing = after_turn(rules, standing, brains)
        assert phone.scores() == list(standing.scores)
        assert ("Final round" in phone.text("h1")) == (bool(standing.closing) and not standing.tiebreak)
        assert_fits(phone, in_play=True)
    assert "wins" in phone.text("#advice")
    assert NASTY in phone.page.text_content(".scoreboard")
    assert not phone.page.query_selector("img")

    log = exported(phone, tmp_path)
    session = GameLog(log).read()
    assert (session.rules, session.players, session.now.standing) == (rules, ["Ann", NASTY, "Zoë"], standing)
    assert not [cell for row in csv.reader(log.read_text("utf-8").splitlines()) for cell in row if cell.startswith("=")]
    status, out, err = zdice_cli("validate", log)
    assert status == 0, out + err


def test_only_what_can_happen_can_be_tapped_and_nothing_moves(phone):
    def tappable():
        captions = phone.page.locator(".key[aria-disabled=false]").evaluate_all("keys => keys.map(k => k.ariaLabel)")
        return {caption.split()[0] for caption in captions}

    phone.set_up(ticks=["The Hunk", "School Bus"])
    places = phone.page.evaluate(BOXES, ".key, .scoreboard, #advice")
    assert tappable() == {"green", "yellow", "red", "hunk", "hottie"}
    phone.roll("hunk double brain, red feet, red feet")
    assert tappable() == {"green", "yellow", "red", "hottie", "bus"}
    assert phone.page.locator(".hand [data-paint=red]").count() == 2
    assert "Next roll: feet" in phone.text(".hand")
    phone.roll("hottie shotgun")
    assert "tap 2 more" in phone.text(".hand")
    assert tappable() == {"red"}
    phone.roll("red brain, red feet")
    phone.best()
    assert "The Hunk is rescued: put him back in the cup." in phone.text(".message")
    assert tappable() == {"green", "yellow", "red", "hunk", "bus"}
    assert phone.page.evaluate(BOXES, ".key, .scoreboard, #advice") == places

    phone.roll("bus run over, red brain, green brain")
    phone.page.wait_for_selector(".losses .best")
    assert_fits(phone, in_play=True)
    phone.page.click("[data-loss=green]")
    assert "Put the green brain back in the cup." in phone.text(".message")
    assert "bus" not in tappable()


def test_the_advice_is_asks_and_says_why_and_when_to_refill(phone, zdice_json):
    phone.set_up()
    phone.roll("green brain, green brain, red shotgun, yellow brain, green feet, yellow feet")
    asked = zdice_json("ask", "--brains", "GGY", "--shotguns", "R", "--feet", "GY", "--scores", "0,0", "--seat", "1")
    assert phone.best() == asked["best"]
    for action, prospect in asked["actions"].items():
        assert f"{prospect['value']:.1%} to win" in phone.text(f"[data-action={action}]")
    phone.press("Why?")
    assert f"better to {asked['best']}" in phone.text("dialog")
    phone.press("Close")
    phone.roll("green brain, yellow brain, green brain, green brain, green brain, red brain")
    phone.roll("yellow brain, yellow brain, red brain")
    assert "put the brain dice back in the cup (you keep your 12)" in phone.text(".message")


def test_a_turn_is_solved_before_its_first_roll_even_if_its_opening_is_remembered(phone):
    phone.page.add_init_script(
        """const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (job) { post.call(this, (window.lastJob = job)); };"""
    )
    phone.set_up(advised=(0, 1))
    for seat in (1, 0):
        phone.roll("red shotgun, red shotgun, red shotgun")
        solving = "(seat) => lastJob.method === 'prepare' && lastJob.args[0].standing.seat === seat"
        phone.page.wait_for_function(solving, arg=seat)


def test_the_cards_are_for_the_win_and_for_brains(phone):
    phone.open("cards")
    assert "you play last" in phone.text(".cards table")
    phone.tick("Brains")
    assert "By heart" in phone.text(".cards h2")
    assert_fits(phone, in_play=False)


def test_twelve_players_with_every_box_fit_the_screen(phone):
    phone.set_up([f"Wolfeschlegelsteinhausen the {n}th" for n in range(12)], ticks=EVERY_BOX)
    phone.roll("hunk double brain, green feet, santa helmet")
    assert_fits(phone, in_play=True)
    assert phone.page.locator(".key").count() == 33


@pytest.mark.parametrize(
    "fragment", ["home", "new", "practice", "help", "cards", "puzzles", "progress", "rules=horde&bus=gone&scores=1,2"]
)
def test_no_screen_scrolls_sideways_or_has_a_small_target(fragment, phone):
    phone.open(fragment)
    assert "cannot be opened" not in phone.text("h1")
    assert_fits(phone, in_play=fragment in ("home", "help"))


def test_undo_redo_and_corrections_reach_the_coach(phone, tmp_path):
    phone.set_up(["Ann", "Bo", "Cy"], advised=[0, 1], begin="Join under way")
    phone.page.get_by_role("spinbutton", name="Ann").fill("13")
    phone.press("Save")
    assert "game is over" in phone.text("dialog")
    phone.page.get_by_role("radio", name="Bo").check()
    phone.press("Save")
    assert phone.text("h1").startswith("Bo")
    assert "Final round" in phone.text("h1")
    phone.roll("green brain, green brain, red shotgun")
    phone.page.click(".scoreboard")
    phone.page.get_by_role("spinbutton", name="Bo").fill("11")
    phone.press("Save")
    phone.pick("stop")
    phone.total(0)
    assert "Tiebreak" in phone.text("h1")
    for press, scores in (("Undo", [13, 13, 0]), ("Undo", [13, 11, 0]), ("Redo", [13, 13, 0]), ("Redo", [13, 13, 0])):
        phone.press(press)
        assert phone.scores() == scores
    assert GameLog(exported(phone, tmp_path)).read().now.standing == Standing((13, 13, 0), 0, (0, 1), tiebreak=True)


def test_a_game_survives_a_reload_a_killed_tab_and_a_second_tab(new_phone):
    first = new_phone()
    first.set_up(ticks=["Santa"])
    first.roll("green brain, green brain")
    first.page.reload()
    first.roll("santa double brain")
    first.page.close()
    second, third = new_phone(), new_phone()
    second.open()
    third.open()
    second.pick("stop")
    third.total(3)
    second.page.wait_for_selector(".score:text-is('3')")
    assert second.scores() == third.scores() == [4, 3]
    third.open("new")
    assert third.page.get_by_role("textbox", name="Player 2").input_value() == "Bo"
    assert third.page.get_by_role("checkbox", name="Santa").is_checked()


def test_an_update_waits_to_be_asked_for_and_keeps_the_game(new_phone):
    files = dict(app_files())
    with serving(files) as address:
        phone = new_phone(address)
        phone.open()
        phone.page.wait_for_selector("text=Ready to work offline")
        phone.set_up()
        phone.roll("green brain, green brain, green brain")
        phone.pick("stop")
        files |= app_files(load_rules(target=20))
        phone.page.evaluate("navigator.serviceWorker.ready.then((registration) => registration.update()).then(() => 0)")
        usual_target = "fetch('data/catalogue.json').then((file) => file.json()).then((d) => d.usual.settings.target)"
        phone.page.get_by_role("link", name="Home").click()
        phone.page.wait_for_selector("text=Switch to the new version")
        assert phone.page.evaluate(usual_target) == 13
        with phone.page.expect_navigation():
            phone.press("Switch to the new version")
        assert phone.page.evaluate(usual_target) == 20
        phone.page.click("text=Continue")
        phone.page.wait_for_selector(".play")
        assert phone.scores() == [3, 0]


def test_a_game_in_format_1_opens_and_a_newer_one_is_left_alone(phone, tmp_path):
    stored = {"zdice.game.old": (DATA / "format-1" / "app-game.json").read_text(), "zdice.game.new": '{"format":3}'}
    phone.open("help")
    phone.page.evaluate("(stored) => { Object.assign(localStorage, stored) }", stored)
    phone.open("home")
    assert "1 saved game cannot be read" in phone.text("main")
    phone.page.click("text=Continue")
    phone.press("Redo")
    assert phone.scores() == [2, 6]
    assert json.loads(phone.page.evaluate("localStorage['zdice.game.new']")) == {"format": 3}
    assert GameLog(exported(phone, tmp_path)).read().rules.refill == "when-short"


@pytest.mark.parametrize(("ticks", "refill"), [([], "below-three"), (["Only when it runs out"], "when-short")])
def test_the_table_chooses_when_to_refill(ticks, refill, phone, tmp_path):
    phone.set_up(ticks=ticks)
    phone.roll(", ".join(["green brain"] * 6 + ["yellow brain"] * 3 + ["red brain", "yellow feet", "red feet"]))
    phone.page.reload()
    phone.best()
    green = phone.page.get_by_label("green brain", exact=True).and_(phone.page.locator(".key"))
    assert (green.get_attribute("aria-disabled") == "false") == (refill == "below-three")
    assert GameLog(exported(phone, tmp_path)).read().rules.refill == refill


@pytest.mark.parametrize(
    "breakage",
    [
        "Storage.prototype.setItem = () => { throw new DOMException('full', 'QuotaExceededError') }",
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('no', 'SecurityError') } })",
    ],
)
def test_when_storage_fails_it_says_so_and_play_goes_on(breakage, phone, tmp_path):
    phone.page.add_init_script(breakage)
    phone.set_up(ticks=["School Bus"])
    phone.roll("green brain, green brain, red feet")
    assert "not saving" in phone.page.get_by_role("alert").inner_text()
    assert_fits(phone, in_play=True)
    phone.pick("stop")
    assert GameLog(exported(phone, tmp_path)).read().now.standing.scores == (2, 0)


def test_it_works_without_what_plain_http_withholds(phone, tmp_path):
    withheld = ["serviceWorker", "wakeLock", "clipboard", "storage", "share"]
    phone.page.add_init_script(
        f"for (const name of {withheld}) delete Navigator.prototype[name];"
        "delete Crypto.prototype.subtle; delete Crypto.prototype.randomUUID;"
    )
    phone.open()
    phone.page.wait_for_selector("text=works only while the computer")
    phone.set_up(target=14)
    phone.roll("green brain, green brain, red feet")
    assert phone.best() == "roll"
    assert GameLog(exported(phone, tmp_path)).read().rules.target == 14
    phone.open("brains=GGG")
    phone.press("Share")
    assert phone.page.get_by_role("textbox", name="Link").input_value().endswith("#brains=GGG")


def test_the_screen_is_kept_on_in_play_only(phone):
    phone.page.add_init_script(
        "window.locks = 0;"
        "if (navigator.wakeLock) navigator.wakeLock.request = async () => (locks++, { release: async () => locks-- })"
    )
    phone.set_up()
    assert phone.page.evaluate("locks") == 1
    phone.page.get_by_role("link", name="Home").click()
    phone.page.wait_for_selector(".home")
    assert phone.page.evaluate("locks") == 0


def test_the_tutor_is_silent_until_a_real_mistake(phone):
    phone.set_up(ticks=["Before a mistake"])
    phone.roll("green brain, green brain, green brain")
    phone.pick("stop")
    assert "better to roll" in phone.text("dialog")
    phone.press("Think again")
    phone.roll("green brain, red shotgun, red shotgun")
    phone.page.wait_for_selector("[aria-label='4 brains']")
    assert not phone.page.query_selector("[data-best], dialog")
    phone.roll("yellow brain")
    assert "better to stop" in phone.text("dialog")
    phone.press("Do it anyway")
    phone.roll("yellow brain, red shotgun")
    phone.page.wait_for_selector("text=Ann is shotgunned")


def test_the_review_tells_luck_from_skill_and_hides_the_answer(phone, zdice_json):
    phone.set_up(ticks=["In the review"])
    phone.roll("green brain, green brain, green brain")
    assert not phone.page.query_selector("[data-best]")
    phone.pick("stop")
    phone.total(13)
    phone.page.click("text=Review the game")
    phone.page.wait_for_selector(".graph")
    game = ("--scores", "0,0", "--seat", "1")
    first, then = zdice_json("ask", *game)["actions"], zdice_json("ask", "--brains", "GGG", *game)["actions"]
    shown = [float(cell.replace("\N{MINUS SIGN}", "-")) for cell in phone.page.locator("td").all_inner_texts()[1:3]]
    luck, skill = then["roll"]["value"] - first["roll"]["value"], then["stop"]["value"] - then["roll"]["value"]
    assert shown == pytest.approx([100 * luck, 100 * skill], abs=0.1)
    assert_fits(phone)
    phone.press("Try again")
    assert not any(word in phone.text("dialog") for word in ("%", "better"))
    phone.page.click("dialog [data-action=roll]")
    assert "Right. You chose to roll." in phone.text("dialog")


def test_a_player_alone_plays_for_brains(phone):
    phone.set_up(["Ann"], target=2)
    phone.roll("green brain, green brain, red feet")
    phone.best()
    assert "2.00 brains" in phone.text("[data-action=stop]")
    phone.pick("stop")
    phone.page.click("text=Review the game")
    assert "Blunder" in phone.text(".slips")


@pytest.mark.parametrize("opponent", ["Solver", "Careful"])
def test_practice_marks_mistakes_and_plays_to_the_end(opponent, phone):
    phone.page.add_init_script(
        "let seed = 12345; Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;"
        "const wait = setTimeout; window.setTimeout = (act, delay) => wait(act, delay / 50);"
    )
    phone.open("practice")
    phone.tick(opponent, "School Bus")
    phone.press("Start")
    marks = set()
    while (ready := phone.page.wait_for_selector(".result, [data-action][aria-disabled=false]")).is_visible():
        if "result" in ready.get_attribute("class"):
            break
        moves = phone.page.evaluate("localStorage[location.hash.replace('#game/', 'zdice.game.')]")
        ready.click()  # stop whenever that is allowed
        while moves == phone.page.evaluate("localStorage[location.hash.replace('#game/', 'zdice.game.')]"):
            pass
        marks |= set(phone.page.locator(".mark").evaluate_all("marks => marks.map((mark) => mark.dataset.grade)"))
    assert max(phone.scores()) >= 13
    assert phone.scores()[1] > 0
    assert marks & {"Mistake", "Blunder"}


def test_a_turn_by_keyboard_is_spoken(phone):
    phone.set_up()
    for _ in range(20):
        if phone.page.evaluate("document.activeElement.ariaLabel") != "green brain":
            phone.page.keyboard.press("Tab")
    for _ in range(3):
        phone.page.keyboard.press("Enter")
    phone.best()
    assert "ROLL" in phone.page.get_by_role("status").text_content()
    assert phone.page.evaluate("document.activeElement.ariaLabel") == "green brain"
    assert "- button\n" not in phone.page.locator("main").aria_snapshot(), "every button has a name"
    phone.page.keyboard.press("Control+z")
    assert phone.page.locator(".hand [aria-label='green brain']").count() == 2


def test_a_position_is_set_up_by_taps_and_is_a_link(phone):
    phone.open("position")
    phone.roll("green brain, green brain, red shotgun")
    assert phone.best() == "roll"
    phone.roll("yellow shotgun")
    assert phone.best() == "stop"
    phone.tick("The win")
    phone.page.get_by_label("Seat 2", exact=True).fill("12")
    phone.page.keyboard.press("Enter")
    assert phone.best() == "roll"
    phone.page.get_by_label("Remove green brain").first.click()
    assert phone.page.url.endswith("#rules=base&brains=green&shotguns=red,yellow&scores=0,12&seat=1")


@pytest.mark.parametrize(
    ("link", "best"),
    [
        ("feet=GGG&brain-tokens=323&set=refill=when-short", "roll"),
        ("feet=GGG&brain-tokens=326&set=refill=when-short", "stop"),
        ("brains=4&shotguns=2", "stop"),
        ("brains=GGGG&shotguns=RR&need=5", "roll"),
        ("brains=GGGG&shotguns=RR&scores=50,0&seat=2", "roll"),
        ("brains=GGGG&scores=9,9&seat=1&set=ending=instant", "stop"),
        ("rules=base-bus&brains=GGY&shotguns=RR&run-over", "stop"),
        ("rules=horde&brains=green,green&shotguns=red&feet=yellow&scores=5,8&seat=1", "bus"),
    ],
)
def test_a_links_advice(link, best, phone):
    phone.open(link)
    assert phone.best() == best


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("shotguns=RRR", "already bust"),
        ("rules=chess", "no rule set"),
        ("brains=GGG&scores=1,2", "both the scores and your seat"),
        ("brians=GGG", "no option"),
        ("brains=GGG&set=target=0", "from 1 to 50"),
        ("brains=999999999g", "there are 6"),
        ("brains=<img src=x>", "<img src=x>"),
    ],
)
def test_a_link_that_is_refused_says_why(link, cause, phone):
    phone.open(link)
    assert cause in phone.text(".problem")
    assert not phone.page.query_selector("[data-best], img")


@pytest.fixture
def house_rules(tmp_path):
    return rules_file_naming(tmp_path / "house.toml", NASTY)


def test_a_house_set_is_played_and_its_names_stay_text(house_rules, new_phone, tmp_path):
    rules = load_rules(house_rules)
    with serving(app_files(rules)) as address:
        phone = new_phone(address)
        phone.set_up()
        phone.roll("green brain, green brain, green brain")
        phone.roll(f"green brain, </script>{NASTY} shotgun, </script>{NASTY} shotgun")
        assert phone.best() == "stop"
        assert not phone.page.query_selector("img")
        assert_fits(phone, in_play=True)
        assert GameLog(exported(phone, tmp_path)).read(rules).now.position.shotguns == 2


def test_a_charts_page_advises_from_one_file(house_rules, new_phone, zdice_cli, tmp_path):
    assert zdice_cli("chart", "--rules", house_rules, "--out", "card.html")[0] == 0
    phone = new_phone((tmp_path / "card.html").as_uri())
    phone.page.context.set_offline(True)
    phone.open()
    phone.roll(f"green brain, yellow shotgun, </script>{NASTY} shotgun, green brain")
    assert phone.best() == "stop"
    assert phone.page.locator("table").count() >= 1
    assert not phone.page.query_selector("img")
    assert_fits(phone)
