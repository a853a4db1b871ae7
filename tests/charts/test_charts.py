import re
from xml.etree import ElementTree

import matplotlib
import pytest

import zdice
from support import ROOT, TWO_SHOTGUNS, rules_file_naming
from zdice import chart, load_rules, odds, position, solve
from zdice.charts.canvas import house_style
from zdice.game.spelling import read_strategy
from zdice.reading.rule_files import BUILT_IN
from zdice.strategies.card_search import CAPS, cards

NASTY = "=<img src=x onerror=alert(1)>$\\frac{$|[a](b)"


@pytest.fixture
def nasty_rules(tmp_path):
    return rules_file_naming(tmp_path / "nasty.toml", NASTY)


def test_the_terminal_shows_three_cards_in_plain_ascii_the_simplest_first(zdice_cli):
    out = zdice_cli("chart")[1]
    assert re.findall(r"^(By .*) \(gives up", out, re.MULTILINE) == ["By heart", "By your feet", "By feet and cup"]
    assert f"1 brain in {round(1 / odds('card').lost, -1):.0f} turns" in out
    assert (out.isascii(), out.count("Example: ")) == (True, 3)
    assert "1 shotgun: stop at 5 brains." in out


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_cards_entries_never_fall_as_the_dice_get_better(name):
    for card in cards(load_rules(name)).values():
        for line in card.lines:
            for entries in (*line.on_foot, *map(list, zip(*line.on_foot, strict=True)), line.by_bus):
                assert entries == sorted(entries)
                assert min(entries, default=1) >= 1


@pytest.mark.parametrize("size", CAPS)
@pytest.mark.parametrize("name", BUILT_IN)
def test_no_card_gives_away_more_than_its_cap_in_a_usual_position(name, size, request):
    worst = cards(load_rules(name))[size].worst
    assert 0 < worst <= max(CAPS.values())
    if size == "large" and name in ("heroes-bus", "sequel-bus"):
        why = "'No shotguns: always roll' has no room for an exception at 12 brains; see docs/strategies.md"
        request.applymarker(pytest.mark.xfail(reason=why, strict=True))
    assert worst <= CAPS[size]


def test_with_three_green_feet_the_card_does_not_stop_at_4_because_the_bus_is_there():
    dice = position("school-bus", brains="GYYR", shotguns="R", feet="GGG", bus="available")
    assert read_strategy(dice.rules, "card").chances(dice) == {"roll": 1.0}


@pytest.mark.parametrize(
    ("name", "brains"),
    [("base-bus", "GY"), pytest.param("santa-bus", "G Y santa", marks=pytest.mark.large), ("base-bus", "YR")],
)
def test_when_run_over_the_card_gives_up_what_best_play_does(name, brains):
    dice = position(name, brains=brains, brain_tokens=1, bus="riding")
    card, best = (read_strategy(dice.rules, word).give_up(dice) for word in ("card", "optimal"))
    assert card == best


@pytest.mark.parametrize(("kind", "across", "down"), [("card", 3, 2), ("win", 2, 1)])
@pytest.mark.parametrize("name", ["horde", *(pytest.param(name, marks=pytest.mark.large) for name in BUILT_IN)])
@pytest.mark.large
def test_all_of_a_cards_words_fit_on_it(name, kind, across, down, monkeypatch):
    drawn = []
    monkeypatch.setattr("zdice.charts.card_side.save", lambda pages, path: drawn.extend(pages))
    chart(name, kind, out="cards.pdf")
    (axes,) = drawn[0].axes
    with house_style():
        boxes = {
            text: text.get_window_extent() for text in axes.texts[:-1] if text.get_text()
        }  # the last is not cut out
    left, top = (210 - across * 63) / 2, (279 - down * 88) / 2
    for text, box in boxes.items():
        (x0, y1), (x1, y0) = axes.transData.inverted().transform(box) - (left, top)
        assert (x0 - 1) // 63 == (x1 + 1) // 63, text
        assert y0 // 88 == (y1 + 1) // 88, text
        assert text.get_fontsize() >= 4.9 or len(text.get_text()) == 1, text  # a die's initial may be smaller
        assert box.padded(-1).count_overlaps(list(boxes.values())) == 1, text


@pytest.mark.parametrize("kind", [["--kind", "card"], ["--kind", "full"], ["--players", "2"]])
@pytest.mark.parametrize(
    ("ending", "mark"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("md", b"# Zombie"), ("csv", b"#")]
)
@pytest.mark.large
def test_each_chart_in_each_format(kind, ending, mark, zdice_cli, tmp_path):
    assert zdice_cli("chart", *kind, "--set", "target=4", "--out", f"chart.{ending}")[0] == 0
    assert (tmp_path / f"chart.{ending}").read_bytes().lstrip(b'"').startswith(mark)


def rows_labelled(text, label):
    rows = ([cell.strip() for cell in line.split("|")] for line in text.splitlines())
    return [row[1:] for row in rows if row[0] == label]


def test_the_full_chart_has_one_entry_a_cell_and_plays_nearly_optimally(zdice_cli):
    text = chart("base", "full", out="full.csv")
    assert not re.search(r"\d-\d", text)
    assert [set(row) - {""} for row in rows_labelled(text, "3 green")] == [{"go"}, {"20"}, {"3"}]
    assert solve().value - 0.0005 < odds("full.csv").mean < solve().value


def test_the_bus_map_and_rows_that_end_where_play_does():
    text = chart("base-bus", "full")
    assert rows_labelled(text.partition("Bus map: 1 shotgun, on the bus")[2], "2 green")[0] == ["roll"] * 6
    assert rows_labelled(text.partition("Bus map: 1 shotgun, on the bus")[2], "2 red")[0] == ["bus"] * 6
    assert set(rows_labelled(text, "3 green")[0]) == {"go", ""}


def test_the_two_player_chart_goes_by_the_cups_that_come_up():
    first, second = rows_labelled(chart("base", "two-players"), "0")[:2]
    assert (first[0], second[0], second[12]) == ("5", "4", "13")


@pytest.mark.parametrize("kind", ["full", "two-players"])
@pytest.mark.large
def test_a_chart_of_the_base_game_is_one_page(kind, monkeypatch):
    pages = []
    monkeypatch.setattr("zdice.charts.picture.save", lambda figures, path: pages.extend(figures))
    chart("base", kind, out="chart.pdf")
    assert [round(page.get_figheight() * 25.4) for page in pages] == [279]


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
    assert "mean 2.0759" in (tmp_path / "odds.svg").read_text()


def test_a_chart_that_cannot_be_written(refused):
    assert "must end in" in refused("chart", "--out", "card.doc")
    assert "cannot write" in refused("chart", "--out", "nowhere/card.md")


def test_the_readme_shows_the_current_card(zdice_cli):
    assert zdice_cli("chart", "--size", "small")[1] in (ROOT / "README.md").read_text("utf-8")


@pytest.mark.parametrize("kind", [[], ["--kind", "full"], ["--players", "2"]])
def test_dice_that_cannot_score_have_no_chart(kind, refused):
    faces = [f"--set=dice.{die}.faces=['feet', 'shotgun']" for die in ("green", "yellow", "red")]
    assert "cannot score" in refused("chart", *kind, *faces)


@pytest.mark.parametrize("kind", [[], ["--kind", "full"], ["--players", "2"]])
def test_a_title_is_no_formula_whatever_a_spreadsheet_splits_on(kind, zdice_cli, tmp_path):
    assert zdice_cli("chart", *kind, "--set", "title=a;=1+1", "--set", "target=2", "--out", "c.CSV")[0] == 0
    assert "a;'=1+1" in (tmp_path / "c.CSV").read_text()


def test_the_library_gives_the_chart_that_the_command_prints(zdice_cli, tmp_path):
    assert (
        chart("santa", size="medium", out=tmp_path / "c.md") == zdice_cli("chart", "--rules=santa", "--size=medium")[1]
    )
    assert (tmp_path / "c.md").read_text().startswith("# Santa")


def test_a_users_matplotlib_settings_change_no_chart(tmp_path):
    zdice.chart(size="small", out=tmp_path / "plain.png")
    with matplotlib.rc_context({"text.usetex": True, "savefig.bbox": "tight", "font.family": "serif"}):
        zdice.chart(size="small", out=tmp_path / "theirs.png")
    assert (tmp_path / "theirs.png").read_bytes() == (tmp_path / "plain.png").read_bytes()
