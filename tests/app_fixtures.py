"""Fixtures for the tests that drive the app in Chromium. Those tests are skipped without it.

PYTEST_DONT_REWRITE, as tests import this plugin before pytest loads it.
"""

from functools import cache

import pytest

from app_checks import app_scripts
from phone import PHONE, QUIET, Phone, chromium_path, serving
from zdice import load_rules
from zdice.app.site import site_files
from zdice.charts.phone import cards_for_the_app

PATIENCE = 60_000  # milliseconds; only a failing test waits so long


@cache
def app_files(rules=None):
    """Every set is given `base`'s cards, which are the quickest to find."""
    cards = cards_for_the_app(load_rules())
    return site_files(rules or load_rules(), lambda _: cards)


@pytest.fixture(scope="module")
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium_path() or pytest.skip("needs Chromium"), args=QUIET)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def address():
    with serving(app_files()) as served:
        yield served


@pytest.fixture
def new_phone(chromium, address):
    """Opens tabs in one new browser. The test fails if a script does, or if anything is asked of another host."""
    context = chromium.new_context(viewport=PHONE, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE)
    errors, requests = [], []
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("request", lambda request: requests.append(request.url))
    yield lambda at=address: Phone(context.new_page(), at)
    context.close()
    assert not errors, errors
    assert not [url for url in requests if not url.startswith(("http://127.0.0.1:", "file:", "blob:"))]


@pytest.fixture
def phone(new_phone):
    return new_phone()


@pytest.fixture(scope="module")
def scripts(chromium):
    with app_scripts(chromium, app_files()) as loaded:
        yield loaded
