import os
import shutil
from xml.etree import ElementTree

import pytest

from support import ROOT, TWO_SHOTGUNS, slow
from zdice import advise, load_rules, odds, position, solve
from zdice.advice.wording import headline
from zdice.coach.session import Moment
from zdice.game.spelling import read_strategy
from zdice.reading.logged_rolls import read_roll
from zdice.rules.position import start
from zdice.rules.standing import Standing
from zdice.simulator import logs
from zdice.simulator.turns import Simulator

NASTY = "=<img src=x onerror=alert(1)>$\\frac{$|[a](b)"


@pytest.fixture
def nasty_rules(tmp_path):
    (tmp_path / "nasty.toml").write_text(
        f"format = 1\nextends = 'base'\nname = '{NASTY}'\n[dice.red]\ncount = 0\n"
        f"[dice.'</script>{NASTY}']\ncount = 3\nfaces = {{ brain = 1, feet = 2, shotgun = 3 }}\n"
    )
    return tmp_path / "nasty.toml"


def test_the_terminal_shows_three_cards(zdice_cli):
    out = zdice_cli("chart")[1]
    assert out.count("below optimal") == 3
    assert f"{odds('card').mean:.6f}" in out


@pytest.mark.parametrize("kind", [["--kind", "card"], ["--kind", "full"], ["--players", "2"]])
@pytest.mark.parametrize(
    ("ending", "mark"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("md", b"# Zombie"), ("csv", b"#")]
)
def test_each_chart_in_each_format(kind, ending, mark, zdice_cli, tmp_path):
    assert zdice_cli("chart", *kind, "--set", "target=4", "--out", f"chart.{ending}")[0] == 0
    assert (tmp_path / f"chart.{ending}").read_bytes().lstrip(b'"').startswith(mark)


def test_the_full_chart_shows_disagreement_and_plays_nearly_optimally(zdice_cli):
    rows = [line.split("|") for line in zdice_cli("chart", "--kind", "full")[1].splitlines()]
    assert {cell.strip() for cell in next(row for row in rows if row[0].strip() == "3 green")[1:]} == {"324", ""}
    assert any("-" in cell for cell in next(row for row in rows if row[0].strip() == "none"))
    zdice_cli("chart", "--kind", "full", "--out", "full.csv")
    assert odds("card").mean < odds("full.csv").mean < solve().value


def test_the_bus_map(zdice_cli):
    out = zdice_cli("chart", "--kind", "full", "--rules", "base-bus")[1]
    assert all(word in out.partition("Bus map")[2] for word in ("catch", "stay", "get off", "mixed"))


def test_a_users_names_stay_text(nasty_rules, zdice_cli, tmp_path):
    for ending in ("svg", "html", "md", "csv"):
        assert zdice_cli("chart", "--rules", nasty_rules, "--out", f"c.{ending}")[0] == 0
    assert NASTY in "".join(ElementTree.parse(tmp_path / "c.svg").getroot().itertext())
    assert "<img" not in (tmp_path / "c.html").read_text()
    assert "<img" not in (tmp_path / "c.md").read_text().replace("\\<", "")
    assert not any(line.lstrip('"').startswith("=") for line in (tmp_path / "c.csv").read_text().splitlines())


def test_distributions_as_files(zdice_cli, tmp_path):
    for name in ("odds.csv", "odds.svg"):
        assert zdice_cli("odds", "optimal", TWO_SHOTGUNS, "--out", name)[0] == 0
    assert (tmp_path / "odds.csv").read_text().startswith(f"score,optimal,{TWO_SHOTGUNS}\n0,0.307")
    assert "mean 2.0731" in (tmp_path / "odds.svg").read_text()


def test_a_chart_that_cannot_be_written(refused):
    assert "must end in" in refused("chart", "--out", "card.doc")
    assert "cannot write" in refused("chart", "--out", "nowhere/card.md")


@pytest.fixture(scope="module")
def phone():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = driver.chromium.launch(executable_path=chromium, args=quiet)
        yield browser.new_context(viewport={"width": 375, "height": 700}, offline=True).new_page()
        browser.close()


def positions_met(name, turns):
    """Where the simulator's optimal player has to decide."""
    rules = load_rules(name)
    for _, roll, *cells in logs.roll_rows(
        rules, Simulator(rules, 5).play(read_strategy(rules, "optimal"), turns, log=True), 0
    ):
        words = [cell or "" for cell in cells]
        if roll == 1:
            moment = Moment(Standing((0, 0)), start(rules))
        read = read_roll(rules, list(zip(words[:6:2], words[1:6:2], strict=True)), *words[6:8])
        moment = moment.then(read)
        moment = moment.then(read.gave_up) if moment.run_over else moment
        if not moment.ended:
            yield moment.position


def tap(page, here):
    page.click("#reset")
    dice_shotguns = 0
    for kind, lot in enumerate(here.lots):
        shotguns = lot.aside - (bool(here.item) and kind == here.rules.item_die)
        double = here.rules.dice[kind].name == "hunk" and here.shotguns > sum(lot.aside for lot in here.lots) - bool(
            here.item
        )
        dice_shotguns += shotguns * (1 + double)
        places = {"brains-{}-1": lot.singles, "brains-{}-2": lot.doubles, f"shotguns-{{}}-{1 + double}": shotguns}
        for button, times in (places | {"feet-{}-1": lot.feet, "discarded-{}-1": lot.discarded}).items():
            for _ in range(times):
                page.dispatch_event("#" + button.format(kind), "click")
    page.fill("#brain-tokens", str(here.brain_tokens))
    if here.bus:
        page.fill("#shotgun-tokens", str(here.shotguns - dice_shotguns))
        page.select_option("#bus", here.bus.value)
    if here.item:
        page.select_option("#item", here.item.value)
    return page.inner_text("#best"), page.inner_text("#detail")


@pytest.mark.peer
@pytest.mark.parametrize("name", ["base", "base-bus", *slow("sequel-bus")])
def test_the_page_gives_the_advice_that_ask_does(name, phone, zdice_cli, tmp_path):
    zdice_cli("chart", "--rules", name, "--out", "card.html")
    assert (tmp_path / "card.html").stat().st_size < 5_000_000
    phone.goto((tmp_path / "card.html").as_uri())
    phone.wait_for_selector("#feet-0-1")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 375
    rare = [position(name, brains="R", feet="R", discarded="5g2y1r", bus="riding")] if name != "base" else []
    far = [position(name, feet="GGG", brain_tokens=tokens) for tokens in (20, 10**6)]
    for here in [*positions_met(name, 25), *rare, *far]:
        advice, (best, detail) = advise(here), tap(phone, here)
        assert best == headline(advice.best, here.bus), here
        assert f"{advice.actions['roll'].value:.2f} brains" in detail or " brains," not in detail
        if advice.holds_up_to is not None:
            assert f"Holds up to {advice.holds_up_to} brain" in detail


@pytest.mark.peer
def test_the_page_has_no_brain_cap_and_runs_no_ones_text(phone, nasty_rules, zdice_cli, tmp_path):
    zdice_cli("chart", "--rules", nasty_rules, "--out", "card.html")
    phone.goto((tmp_path / "card.html").as_uri())
    for _ in range(3):
        phone.click("#feet-0-1")
    for tokens, best in ((323, "ROLL"), (324, "STOP")):
        phone.fill("#brain-tokens", str(tokens))
        assert phone.inner_text("#best") == best
    assert NASTY in phone.inner_text("#feet-2-1")
    assert not phone.query_selector("img")


def test_the_readme_shows_the_current_card(zdice_cli):
    assert zdice_cli("chart", "--size", "large")[1] in (ROOT / "README.md").read_text("utf-8")
