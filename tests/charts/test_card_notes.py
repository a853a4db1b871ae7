"""Every number in a card's notes is on that card, and every card says all that it needs."""

import re
from math import inf

import pytest

from zdice import load_rules
from zdice.charts import card_words as words
from zdice.charts import win_card_words
from zdice.charts.phone import cards_for_the_app
from zdice.game.win_card_search import win_card
from zdice.reading.rule_files import BUILT_IN
from zdice.rules.standing import Standing
from zdice.strategies.card_search import cards
from zdice.strategies.win_card import scores_at

pytestmark = pytest.mark.parametrize("name", BUILT_IN)


def test_the_small_cards_note_explains_a_number_on_its_front(name):
    rules = load_rules(name)
    card = cards(rules)["small"]
    front = " ".join(words.rule_for(rules, line) for line in words.shown_lines(rules, card))
    (number,) = set(re.findall(r"\d+", str(words.how_to_use(rules, card)[0])))
    assert f": stop at {number} brains" in front


@pytest.mark.parametrize("size", ["small", "medium", "large"])
def test_the_example_reads_the_cell_for_its_dice(size, name):
    rules = load_rules(name)
    card = cards(rules)[size]
    position, text = words.example(rules, card)
    (line,) = (line for line in card.lines if line.lives == position.lives)
    cup = sum(n * {"green": 1, "santa": 1, "red": -1, "hunk": -1}.get(die, 0) for die, n in position.cup.items())
    (row,), (column,) = (
        [place for place, (low, high) in enumerate(ranges) if low <= balance <= high]
        for ranges, balance in ((card.feet, 1), (card.cup, cup))
    )
    entry = line.on_foot[row][column]
    assert ("always roll" if entry == inf else f"stop at {entry:g} brains") in text
    assert text.endswith("so stop.") == (entry <= 3)


def test_the_win_cards_examples_are_what_it_plays(name):
    rules = load_rules(name)
    card = win_card(rules)

    def stops_from(standing, feet):
        return next(n for n in range(40) if card.stops(rules, scores_at(rules, standing), 2, feet, n))

    said = re.search(
        r"step 4 says (\d+)(?:, and a green foot makes it (\d+))?", win_card_words.example(rules, card).text
    )
    assert [int(said[1]), int(said[2] or said[1])] == [stops_from(Standing((1, 4)), feet) for feet in (0, 1)]
    closing = str(win_card_words.how_to_use(rules, card)[-1])
    assert f"until you have {12 + stops_from(Standing((12, 12)), 0)} in all" in closing


def test_each_card_in_the_app_has_the_notes_for_its_boxes(name):
    rules = load_rules(name)
    tables = [one for one in cards_for_the_app(rules)["brains"]["tables"] if "Example" in " ".join(one["notes"])]
    assert len(tables) == 3
    for notes in (" ".join(table["notes"]) for table in tables):
        assert ("Helmet." in notes, "Run Over." in notes, "Bus." in notes) == (
            bool(rules.items),
            *[bool(rules.bus)] * 2,
        )
