"""A whole game in Firefox, and in WebKit, the engine of every browser on an iPhone, driven through WebDriver."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import suppress
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from app_fixtures import app_files
from phone import serving

pytestmark = [pytest.mark.peer, pytest.mark.large]

PATIENCE = 60  # seconds


# For each browser: the programs that it needs, the command that drives it, and what else it must be told.
BROWSERS = {
    "webkit": (["WebKitWebDriver", "xvfb-run"], ["xvfb-run", "-a", "WebKitWebDriver"], {}),
    "firefox": (
        ["geckodriver", "firefox-esr"],
        ["geckodriver", "--websocket-port=0"],
        {"moz:firefoxOptions": {"binary": shutil.which("firefox-esr"), "args": ["-headless"]}},
    ),
}


class Browser:
    def __init__(self, port, options):
        self.address = f"http://127.0.0.1:{port}/session"
        session = self.send(
            "", {"capabilities": {"alwaysMatch": {"timeouts": {"implicit": PATIENCE * 1000}} | options}}
        )
        self.address += f"/{session['sessionId']}"

    def send(self, path, body=None):
        sent = None if body is None else json.dumps(body).encode()
        request = Request(self.address + path, sent, {"Content-Type": "application/json"})
        with build_opener(ProxyHandler({})).open(request, timeout=2 * PATIENCE) as response:
            return json.load(response)["value"]

    def find(self, selector):
        [element] = self.send("/element", {"using": "css selector", "value": selector}).values()
        return f"/element/{element}"

    def click(self, *selectors):
        for selector in selectors:
            time.sleep(0 if selector.startswith(".key") else 0.5)  # or it might be taken for a double tap
            self.send(f"{self.find(selector)}/click", {})

    def roll(self, dice):
        time.sleep(0.5)
        self.click(*(f".key[aria-label='{die}']" for die in dice.split(", ")))

    def text(self, selector):
        return self.send(f"{self.find(selector)}/property/innerText")


def wait_for(port):
    for _ in range(PATIENCE * 10):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.1)


@pytest.fixture(params=BROWSERS)
def browser(request):
    needs, command, options = BROWSERS[request.param]
    if not all(map(shutil.which, needs)):
        pytest.skip(f"needs {' and '.join(needs)}")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([*command, f"--port={port}"], start_new_session=True) as driver:
        try:
            wait_for(port)
            yield Browser(port, options)
        finally:
            os.killpg(driver.pid, signal.SIGTERM)  # the display, the driver and the browser


def test_a_whole_game_with_every_box(browser):
    with serving(app_files()) as address:
        browser.send("/url", {"url": address})
        browser.click("a[href='#new']", *(f"label:has([data-paint={paint}])" for paint in ("hunk", "santa", "bus")))
        browser.click("footer .primary")
        browser.roll("hunk double brain, green brain, red feet")
        browser.roll("red brain, hottie shotgun, bus 2 brains")
        assert "The Hunk is rescued" in browser.text(".message")
        assert browser.text("[data-best=bus] b") == "BUS"
        browser.send("/refresh", {})
        browser.click("[data-action=stop]", "[data-total='12']")
        browser.roll("green brain, green brain, santa helmet")
        assert "to win" in browser.text(".action.best")
        browser.click("[data-action=stop]", "[data-total='1']")
        assert "wins with 13 brains" in browser.text(".over #advice")
        browser.click(".result a")
        assert "Blunder" in browser.text(".slips")
        browser.send("/url", {"url": f"{address}#puzzles"})
        browser.click(".challenge [data-action=stop]")
        assert "You chose to stop" in browser.text(".verdict .mark")
