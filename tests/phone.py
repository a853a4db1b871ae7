"""The app in a browser the size of a phone. The tests, the benchmark and the README's picture use it."""

import os
import shutil
import threading
from contextlib import contextmanager

from zdice.app.server import THIS_COMPUTER, AppServer

PHONE = {"width": 360, "height": 640}
QUIET = ["--disable-background-networking", "--disable-component-update"]

# A script taps far faster than a player, and the app drops the second tap of a double tap. So unless a test is
# `hurried`, each tap is made to seem a second later than the last.
UNHURRIED = """const { get } = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp");
    let taps = 0;
    addEventListener("pointerdown", () => window.hurried || taps++, true);
    Object.defineProperty(MouseEvent.prototype, "timeStamp", { get() { return get.call(this) + 1000 * taps; } });"""


def chromium_path():
    return os.environ.get("CHROMIUM") or shutil.which("chromium")


@contextmanager
def serving(files):
    """The address at which these files are served, on this computer alone."""
    with AppServer(files, THIS_COMPUTER, 0) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        try:
            yield f"http://{THIS_COMPUTER}:{server.server_port}/"
        finally:
            server.shutdown()


class Phone:
    """One tab, used as a player would use it."""

    def __init__(self, page, address):
        self.page, self.address = page, address
        page.add_init_script(UNHURRIED)

    def double_tap(self, selector):
        """Two taps on one spot, a fifth of a second apart."""
        (control := self.page.locator(selector).first).scroll_into_view_if_needed()
        box = control.bounding_box()
        self.page.mouse.click(*(spot := (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)))
        self.page.evaluate("window.hurried = true")
        self.page.wait_for_timeout(200)
        self.page.mouse.click(*spot)
        self.page.evaluate("window.hurried = false")

    def menu(self, item):
        self.press("Menu")
        self.press(item)

    def names(self):
        return self.page.locator(".play .name").all_inner_texts()

    def open(self, fragment=""):
        self.page.goto("about:blank")
        self.page.goto(f"{self.address}#{fragment}" if fragment else self.address)
        self.page.wait_for_selector("main")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def tick(self, *labels):
        for label in labels:
            self.page.locator("label", has_text=label).locator("input").check()

    def set_up(self, names=("Ann", "Bo"), advised=(0,), ticks=(), target=None, begin="Start"):
        """From the set-up that a new browser has."""
        self.open("new")
        for _ in names[2:]:
            self.press("Add a player")
        if len(names) == 1:
            self.press("Remove player 2")
        for seat, name in enumerate(names):
            row = self.page.get_by_role("group", name=f"Seat {seat + 1}", exact=True)
            row.get_by_role("textbox").fill(name)
            row.get_by_role("checkbox").set_checked(seat in advised)
        self.tick(*ticks)
        if target:
            self.page.get_by_label("Target", exact=True).fill(str(target))
        self.press(begin)
        self.page.wait_for_selector(".play")

    def roll(self, dice):
        """Tap dice by their names: `"green brain, red feet, bus run over"`."""
        for die in dice.split(", "):
            self.press(die)

    def pick(self, action):
        self.page.click(f".play button[data-action={action}]")

    def total(self, score):
        self.page.click(f"[data-total='{score}']")

    def best(self):
        return self.page.wait_for_selector("[data-best]").get_attribute("data-best")

    def scores(self):
        return [int(text) for text in self.page.locator(".play .score").all_inner_texts()]

    def text(self, selector):
        return self.page.inner_text(selector)


BOXES = """(selector) => [...document.querySelectorAll(selector)]
    .filter((control) => control.checkVisibility())
    .map((control) => (control.closest("label") ?? control).getBoundingClientRect().toJSON())"""


def assert_fits(phone, in_play=False):
    size = phone.page.viewport_size
    overflow = phone.page.evaluate(
        """(down) => [...document.querySelectorAll("html, table, .pad, .piles, dialog")].filter((part) =>
            part.scrollWidth > part.clientWidth + 1 || (down && part.scrollHeight > part.clientHeight + 1)
        ).map((part) => part.tagName + part.className)""",
        in_play,
    )
    assert not overflow, overflow
    for box in phone.page.evaluate(BOXES, "button, a, input, select, summary"):
        assert min(box["width"], box["height"]) >= 44, box
        assert box["right"] <= size["width"], box
        assert not in_play or box["bottom"] <= size["height"], box


def exported(phone, folder):
    with phone.page.expect_download() as download:
        phone.menu("Export the log")
    download.value.save_as(folder / "game.csv")
    return folder / "game.csv"
