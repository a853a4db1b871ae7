"""`zdice app`: the files that it writes and serves. None of this needs a browser."""

import json
import re
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import ifaddr
import pytest

from app_fixtures import app_files
from phone import serving
from zdice import load_rules
from zdice.app import server
from zdice.app.site import WEB, set_id
from zdice.charts.phone import MOST_COLUMNS, cards_for_the_app, for_a_phone
from zdice.charts.sheet import Cell, Grid, Sheet
from zdice.errors import InputError
from zdice.reading.rule_files import BUILT_IN


@pytest.fixture
def _no_cards(monkeypatch):
    monkeypatch.setattr("zdice.cli.app.cards_for_the_app", lambda rules: {})


@pytest.mark.large
def test_all_eight_sets_are_written_within_ten_megabytes(zdice_cli, tmp_path):
    assert zdice_cli("app", "--out", "site/zdice")[0] == 0
    site = tmp_path / "site" / "zdice"
    assert sum(path.stat().st_size for path in site.rglob("*.*")) < 10_000_000
    for name in BUILT_IN:
        cards = json.loads((site / "data" / f"{name}-cards.json").read_text())
        assert cards["win"]["tables"]
        assert cards["brains"]["tables"]


@pytest.mark.usefixtures("_no_cards")
@pytest.mark.large
def test_a_folder_is_written_again_but_another_site_is_spared(zdice_cli, refused, tmp_path):
    for _ in range(2):
        assert zdice_cli("app", "--out", "site")[0] == 0
    (tmp_path / "index.html").write_text("mine")
    assert "another site" in refused("app", "--out", ".")
    assert (tmp_path / "index.html").read_text() == "mine"
    assert "cannot write" in refused("app", "--out", "index.html")
    assert "leave out --lan" in refused("app", "--out", "site", "--lan")


def test_a_set_too_large_for_a_phone_is_refused(refused):
    assert "too large for a phone" in refused("app", "--rules", "horde", "--set", "dice.green.count=20")


def test_the_app_does_not_wait_for_a_long_search_for_cards():
    assert cards_for_the_app(load_rules("horde", **{"dice.red.count": 2})) == {"numbers": {}}
    assert cards_for_the_app(load_rules("horde", target=20)).keys() == {"brains", "numbers"}


def test_which_sets_are_house_sets():
    changes = [{}, {"target": 20, "ending": "instant"}, {"refill": "never"}, {"dice.red.count": 2}]
    assert [set_id(load_rules("santa", **change)) for change in changes] == ["santa", "santa", "house", "house"]


@pytest.mark.large
def test_the_service_worker_lists_every_file_and_changes_with_them():
    files = app_files()
    listed = json.loads(re.search(rb"RELEASE = (\{.*\});", files["service-worker.js"])[1])["files"]
    assert {*listed, "service-worker.js"} == files.keys()
    assert app_files(load_rules(target=20))["service-worker.js"] != files["service-worker.js"]


def test_no_file_names_another_host():
    for path in WEB.rglob("*.*"):
        assert set(re.findall(rb"https?://[\w./]+", path.read_bytes())) <= {b"http://www.w3.org/2000/svg"}, path


def test_the_server_has_the_apps_files_and_nothing_else():
    def get(path):
        connection = HTTPConnection(urlsplit(address).netloc)
        connection.request("GET", path)
        with connection.getresponse() as response:
            return response.status, response.getheader("Content-Type"), response.read()

    with serving(app_files()) as address:
        assert get("/?from=home") == (200, "text/html; charset=utf-8", (WEB / "index.html").read_bytes())
        assert get("/main.js")[1].startswith("text/javascript")
        assert {get(path)[0] for path in ("/data/", "/../site.py", "/README.md")} == {404}


@pytest.mark.usefixtures("_no_cards")
@pytest.mark.large
def test_serving_prints_the_address_and_with_lan_a_qr_code(zdice_cli, refused, monkeypatch):
    def stop_at_once(serving):
        assert serving.server_address[0] == server.THIS_COMPUTER
        raise KeyboardInterrupt

    monkeypatch.setattr(server.AppServer, "serve_forever", stop_at_once)
    status, out, _ = zdice_cli("app", "--port", "0")
    assert status == 0
    assert re.search(r"http://localhost:\d+/", out)
    assert "\N{FULL BLOCK}" not in out

    # The home network is stood in for by this computer, so that the test listens on no other.
    monkeypatch.setattr(server, "EVERY_NETWORK", server.THIS_COMPUTER)
    monkeypatch.setattr(server, "lan_addresses", lambda: [server.THIS_COMPUTER])
    out = zdice_cli("app", "--port", "0", "--lan")[1]
    assert re.search(r"open http://127.0.0.1:\d+/", out)
    assert out.count("\N{FULL BLOCK}") > 100

    with socket.create_server((server.THIS_COMPUTER, 0)) as taken:
        assert "choose another with --port" in refused("app", "--port", taken.getsockname()[1])


def test_the_home_network_is_picked_from_the_computers_own_addresses(monkeypatch):
    def having(*addresses):
        adapter = ifaddr.Adapter("", "", [ifaddr.IP(address, 24, "") for address in addresses])
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])

    having("127.0.0.1", "172.17.0.1", ("fe80::1", 0, 0), "192.168.1.20")
    assert server.lan_addresses() == ["192.168.1.20", "172.17.0.1"]
    having("127.0.0.1")
    with pytest.raises(InputError, match="no home network"):
        server.lan_addresses()


def test_a_wide_grid_is_cut_into_tables_that_fit():
    grid = Grid("wide", [[Cell(""), Cell("score", 20)]], [[Cell("row"), Cell("a", 10), Cell("b", 10)]])
    first, second = for_a_phone(Sheet("title", [], [grid]))["tables"]
    assert [(cell["text"], cell["span"]) for cell in first["rows"][0]["cells"]] == [("a", 10), ("b", MOST_COLUMNS - 10)]
    assert [(cell["text"], cell["span"]) for cell in second["rows"][0]["cells"]] == [("b", 20 - MOST_COLUMNS)]
