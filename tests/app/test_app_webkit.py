"""A whole game in WebKit, the engine of every browser on an iPhone, driven through the WebDriver protocol."""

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


class WebKit:
    def __init__(self, port):
        self.address = f"http://127.0.0.1:{port}/session"
        session = self.send("", {"capabilities": {"alwaysMatch": {"timeouts": {"implicit": PATIENCE * 1000}}}})
        self.address += f"/{session['sessionId']}"

    def send(self, path, body=None):
        request = Request(self.address + path, None if body is None else json.dumps(body).encode())
        with build_opener(ProxyHandler({})).open(request, timeout=2 * PATIENCE) as response:
            return json.load(response)["value"]

    def find(self, selector):
        [element] = self.send("/element", {"using": "css selector", "value": selector}).values()
        return f"/element/{element}"

    def click(self, *selectors):
        for selector in selectors:
            self.send(f"{self.find(selector)}/click", {})

    def roll(self, dice):
        self.click(*(f".key[aria-label='{die}']" for die in dice.split(", ")))

    def text(self, selector):
        return self.send(f"{self.find(selector)}/property/innerText")


def wait_for(port):
    for _ in range(PATIENCE * 10):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.1)


@pytest.fixture
def webkit():
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        pytest.skip("needs Debian's webkit2gtk-driver and xvfb")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(["xvfb-run", "-a", "WebKitWebDriver", f"--port={port}"], start_new_session=True) as driver:
        try:
            wait_for(port)
            yield WebKit(port)
        finally:
            os.killpg(driver.pid, signal.SIGTERM)  # the display, the driver and the browser


def test_a_whole_game_with_every_box(webkit):
    with serving(app_files()) as address:
        webkit.send("/url", {"url": address})
        webkit.click("a[href='#new']", *(f"label:has([data-paint={paint}])" for paint in ("hunk", "santa", "bus")))
        webkit.click("footer .primary")
        webkit.roll("hunk double brain, green brain, red feet")
        webkit.roll("red brain, hottie shotgun, bus 2 brains")
        assert "The Hunk is rescued" in webkit.text(".message")
        assert webkit.text("[data-best=bus] b") == "BUS"
        webkit.send("/refresh", {})
        webkit.click("[data-action=stop]", "[data-total='12']")
        webkit.roll("green brain, green brain, santa helmet")
        assert "to win" in webkit.text(".action.best")
        webkit.click("[data-action=stop]", "[data-total='1']")
        assert "wins with 13 brains" in webkit.text(".over #advice")
        webkit.click(".result a")
        assert "Blunder" in webkit.text(".slips")
