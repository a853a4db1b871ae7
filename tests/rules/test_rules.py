"""The rules, a sentence at a time."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zdice import InputError, load_rules, play, position
from zdice.reading.rule_files import BUILT_IN
from zdice.reading.typed_rolls import read_typed_roll
from zdice.rules import moves
from zdice.rules.chance import bust_chance, outcomes
from zdice.rules.dice import Sign
from zdice.rules.play import action_of
from zdice.rules.position import Action, Bus, start
from zdice.rules.standing import Standing, after_turn, standing_from

STOP, ROLL, BUS = Action


def rolled(before, words):
    before = start(load_rules(before)) if isinstance(before, str) else before
    return play(before, action_of(read_typed_roll(before.rules, words)), words)


def after(before, words):
    return rolled(before, words).position


def losses(here):
    return {loss and loss.name(here.rules): left for loss, left in moves.run_over(here).items()}


def test_the_dice_have_their_faces():
    faces = {die.name: dict(die.faces) for die in load_rules("sequel").dice}
    assert faces == {
        "green": {"brain": 3, "feet": 2, "shotgun": 1},
        "yellow": {"brain": 2, "feet": 2, "shotgun": 2},
        "red": {"brain": 1, "feet": 2, "shotgun": 3},
        "hunk": {"double-brain": 1, "feet": 2, "shotgun": 2, "double-shotgun": 1},
        "hottie": {"brain": 1, "feet": 3, "shotgun": 2},
        "santa": dict.fromkeys(["brain", "double-brain", "feet", "shotgun", "helmet", "drink"], 1),
    }


def test_the_bus_has_twelve_faces():
    once = ["2 brains", "3 brains", "1 shotgun", "2 shotguns", "1 brain + 1 shotgun", "2 brains + 1 shotgun", *Sign]
    assert {str(face): sides for face, sides in load_rules("horde").bus} == {"1 brain": 2} | dict.fromkeys(once, 1)


@pytest.mark.parametrize(
    ("name", "cup"),
    [("base", [6, 4, 3]), ("heroes", [6, 2, 3, 1, 1]), ("santa", [5, 4, 3, 1]), ("sequel", [5, 2, 3, 1, 1, 1])],
)
def test_each_cup_is_the_same_with_or_without_the_bus(name, cup):
    assert list(position(name).cup.values()) == list(position(f"{name}-bus").cup.values()) == cup


def test_the_first_roll_is_compulsory_and_never_the_bus():
    assert moves.legal_actions(position("base-bus")) == [ROLL]


def test_brains_are_piled_shotguns_set_aside_and_feet_held():
    assert after("base", "gb ys rf") == position(brains="G", shotguns="Y", feet="R")


def test_a_double_counts_two():
    assert after("heroes", "hunk double brain, gf, gf").brains == 2
    assert after("heroes", "hunk double shotgun, gf, gf").shotguns == 2


def test_a_roll_keeps_the_feet_and_draws_up_to_three():
    ready = moves.prepare(position(brains="G", feet="RR"), ROLL)
    assert {played.position.cup_count for played, _ in outcomes(ready)} == {9}
    assert ready.feet == {"red": 2}


def test_the_draw_is_uniform_without_replacement():
    assert bust_chance(position()) == Fraction(94, 3861)


def test_leaving_the_bus_loses_it():
    assert moves.prepare(position("base-bus", brains="GG", bus="riding"), ROLL).bus is Bus.GONE
    assert moves.legal_actions(position("base-bus", brains="GGG", bus="gone")) == [STOP, ROLL]


def test_only_chasing_forbids_leaving_with_no_feet():
    rules = load_rules("base-bus", leave_bus="only-chasing")
    assert moves.legal_actions(position(rules, brains="GG", bus="riding")) == [STOP, BUS]
    assert ROLL in moves.legal_actions(position(rules, brains="G", feet="G", bus="riding"))


def test_catching_the_bus_keeps_the_feet_and_replaces_one_draw():
    landed = after(position("base-bus", brains="GG", feet="R"), "rb yb bus 1 brain")
    assert (landed.cup_count, landed.bus) == (9, Bus.RIDING)


def test_the_bus_cannot_be_caught_with_three_feet_and_declining_leaves_it():
    here = position("base-bus", feet="GGG")
    assert moves.legal_actions(here) == [STOP, ROLL]
    assert BUS in moves.legal_actions(after(here, "gb gb gf"))


def test_staying_on_the_bus_discards_the_feet_until_a_refill():
    landed = after(position("base-bus", brains="GG", feet="RR", bus="riding"), "yb yb bus 1 brain")
    assert landed == position("base-bus", brains="GGYY", discarded="RR", brain_tokens=1, bus="riding")
    assert moves.prepare(landed, ROLL).cup["red"] == 1


def test_a_discarded_hero_is_not_rescued():
    here = position("heroes-bus", brains="GG", discarded="hottie", bus="gone")
    assert "hottie" not in after(here, "hunk shotgun, gf, gf").cup


def test_a_refill_takes_the_pile_and_discards_and_keeps_the_brains_as_tokens():
    here = position(
        "sequel-bus", brains="4g2y hunk santa-double", discarded="G hottie", shotguns="R", feet="R", bus="gone"
    )
    ready = moves.prepare(here, ROLL)
    assert (ready.brain_tokens, ready.brains, ready.feet) == (10, 10, {"red": 1})
    assert ready.cup == {"green": 5, "yellow": 2, "red": 1, "hunk": 1, "hottie": 1, "santa": 1}


def test_the_refill_comes_after_the_feet_are_discarded():
    assert moves.prepare(position("base-bus", brains="6g4y", feet="RR", bus="riding"), BUS).cup_count == 13


def test_santa_as_an_item_stays_out_through_a_refill():
    assert "santa" not in moves.prepare(position("santa", brains="5g4y1r", item="helmet"), ROLL).cup


@pytest.mark.parametrize(
    ("refill", "feet", "cup", "hand"),
    [("when-short", "R", 2, 1), ("when-short", "", 13, 0), ("leftovers-first", "", 11, 2), ("below-three", "R", 12, 1)],
)
def test_when_the_cup_is_refilled(refill, feet, cup, hand):
    here = position(load_rules("base", refill=refill), brains="6g4y" + "r" * (not feet), feet=feet)
    ready = moves.prepare(here, ROLL)
    assert (ready.cup_count, ready.feet_count) == (cup, hand)


def test_below_three_refills_even_with_nothing_to_draw():
    assert (
        moves.prepare(position(load_rules("base", refill="below-three"), brains="6g2y", feet="RRR"), ROLL).cup_count
        == 10
    )


def test_with_no_refill_a_short_cup_forbids_the_roll():
    assert moves.legal_actions(position(load_rules("base", refill="never"), brains="6g4y1r")) == [STOP]


def test_the_helmet_counts_in_the_roll_that_brings_it():
    assert after(position("santa", shotguns="R", brains="GG"), "santa helmet, rs, rs").lives == 1


def test_the_drink_makes_green_feet_brains_at_once_and_lasts():
    landed = after("santa", "santa drink, gf, yf")
    assert landed == position("santa", brains="G", feet="Y", item="drink")
    assert after(landed, "yf gf gf").brains == 3


def test_a_heros_shotgun_rescues_the_others_from_the_pile_and_from_this_roll():
    landed = after(position("sequel", brains="hunk,G,G"), "hottie shotgun, santa brain, gb")
    assert landed == position("sequel", brains="GGG", shotguns="hottie")


def test_santas_present_is_never_rescued():
    assert after(position("sequel", brains="santa-double,G,G"), "hunk shotgun, gf, gf").brains == 4
    assert after("sequel", "hunk shotgun, santa double brain, gf").brains == 2


def test_an_earlier_shotgun_rescues_nobody():
    assert after(position("heroes", brains="GG", shotguns="hunk"), "hottie brain, gf, gf").brains == 3


def test_the_bus_gives_tokens():
    landed = after(position("base-bus", brains="GGG"), "gf gf bus 2 brains + 1 shotgun")
    assert (landed.brain_tokens, landed.shotguns, landed.cup_count) == (2, 1, 8)


def test_yield_makes_shotguns_feet_but_the_rescue_stands():
    landed = after(position("heroes-bus", brains="hottie,G,G"), "hunk double shotgun, rs, yield")
    assert landed == position("heroes-bus", brains="GG", feet="hunk,R", bus="riding")


def test_the_drink_does_not_touch_feet_made_by_yield():
    assert after(position("santa-bus", brains="YY", item="drink"), "gs gf yield").feet == {"green": 1}


def test_a_dead_end_makes_feet_brains_two_for_the_hunk_and_santas_own():
    landed = after(position("sequel-bus", brains="GGG"), "hunk feet, santa feet, dead end")
    assert landed == position("sequel-bus", brains="GGG,hunk,santa", bus="riding")
    assert after(landed, "hottie shotgun, yf, bus 1 brain").brains == 4


def test_a_dead_end_brain_is_not_rescued_by_the_same_roll():
    assert after(position("heroes-bus", brains="GGG"), "hunk feet, hottie shotgun, dead end").brains == 5


def test_three_shotguns_kill_even_at_the_stop_sign():
    played = rolled(position("base-bus", brains="GG", shotguns="R"), "rs rs bus stop")
    assert (played.position.lives, played.ended, played.score, played.events) == (0, "bust", 0, (("bust", "", ()),))


def test_the_stop_sign_banks_the_brains():
    played = rolled(position("base-bus", brains="GG", shotguns="R"), "gb rs bus stop")
    assert (played.ended, played.score, played.onward) == ("sign", 3, [])


def test_a_move_tells_of_its_events_in_order():
    here = position("sequel-bus", brains="5g1y1r hottie", discarded="R", feet="YR", bus="riding")
    assert rolled(here, "santa drink, hunk feet, dead end").events[0] == ("discard", "", ("yellow", "red"))
    short = load_rules("horde", refill="when-short")
    here = position(short, brains="5g2y1r hottie santa", feet="R hunk", bus="gone")
    assert [event.kind for event in rolled(here, "hunk shotgun, rs, rs").events] == ["rescue", "bust"]
    here = position("sequel", brains="5g2y2r hottie santa", feet="R hunk")
    refill, item = rolled(here, "hunk shotgun, rs, santa helmet").events
    assert (refill.kind, len(refill.dice), item) == ("refill", 11, ("item", "helmet", ()))


def test_run_over_offers_its_choices_or_makes_the_only_one():
    played = rolled(position("base-bus", brains="GG", feet="R"), "rb gf run over")
    assert (list(played.choices), played.score, played.position.brains) == (["green", "red"], 2, 3)
    played = rolled(position("base-bus", brains="GG", feet="R"), "rf gf run over")
    assert (played.choices, played.position) == ({}, position("base-bus", brains="G", feet="GR", bus="gone"))


@pytest.mark.parametrize(
    ("table", "action", "roll", "why"),
    [
        ({}, "stop", None, "compulsory"),
        ({}, "bus", "gb gb yield", "never with the bus"),
        ({"feet": "GGG"}, "bus", "gb gb yield", "three feet"),
        ({"brains": "GGG", "bus": "gone"}, "bus", "gb gb yield", "gone"),
        ({"brains": "GGG"}, "roll", "gb gb yield", "without the bus die"),
        ({"brains": "GGG"}, "roll", None, "needs a roll"),
        ({"brains": "GGG"}, "stop", "gb gb gb", "does not roll"),
        ({"brains": "GG", "feet": "R"}, "roll", "gb gb gb", "1 red had to be rolled"),
        ({"brains": "RRR"}, "roll", "rb gb gb", "a cup that holds 0"),
        ({"brains": "GGG"}, "roll", "gb gb", "needs 3 dice, not 2"),
        ({"brains": "GGG"}, "walk", None, "unknown action"),
    ],
)
def test_a_move_that_cannot_happen_says_why(table, action, roll, why):
    with pytest.raises(InputError, match=why):
        play(position("base-bus", **table), action, roll)


def test_run_over_takes_a_token_or_a_single_die_which_goes_back_in_the_cup():
    choices = losses(position("heroes-bus", brains="G,hunk", feet="R", brain_tokens=1, bus="riding"))
    assert choices == {
        "token": position("heroes-bus", brains="G,hunk", feet="R", bus="gone"),
        "green": position("heroes-bus", brains="hunk", feet="R", brain_tokens=1, bus="gone"),
    }


def test_run_over_with_only_doubles_takes_either_and_gives_a_token():
    choices = losses(position("sequel-bus", brains="hunk,santa-double", bus="riding"))
    assert {name: (left.brains, left.brain_tokens) for name, left in choices.items()} == {
        "hunk": (3, 1),
        "santa-double": (3, 1),
    }


def test_run_over_with_no_brain_only_loses_the_bus():
    assert losses(position("base-bus", feet="GG", bus="riding")) == {None: position("base-bus", feet="GG", bus="gone")}


def played(*banked, players=3, **settings):
    rules, standing = load_rules("base", **settings), Standing((0,) * players)
    for brains in banked:
        standing = after_turn(rules, standing, brains)
        if not standing.winners:
            assert standing_from(rules, standing.scores, standing.seat) == standing
    return standing


def test_finish_round_gives_all_the_same_number_of_turns():
    assert played(1, 13).closing == (2,)
    assert played(1, 13, 14).winners == (2,)


def test_last_turn_gives_every_other_player_one_more():
    assert played(1, 13, ending="last-turn").closing == (2, 0)
    assert played(1, 13, 0, 13, ending="last-turn").winners == (0,)


def test_instant_wins_at_once_and_a_higher_target_delays_it():
    assert played(13, ending="instant").winners == (0,)
    assert not played(13, ending="instant", target=14).winners


def test_tied_leaders_alone_play_on_until_it_is_decided():
    assert played(13, 5, 13).closing == played(13, 5, 13, 2, 2).closing == (0, 2)
    assert played(13, 5, 13, 2, 2, 0, 1).winners == (2,)


def test_one_round_and_shared_ties():
    assert (
        played(13, 5, 13, 2, 2, tiebreak="one-round").winners == played(13, 5, 13, tiebreak="shared").winners == (0, 2)
    )


@given(
    st.sampled_from(BUILT_IN), st.sampled_from(["when-short", "leftovers-first", "below-three", "never"]), st.randoms()
)
def test_probabilities_sum_to_one_and_dice_are_conserved(name, refill, random):
    here = start(load_rules(name, refill=refill))
    for _ in range(7):
        actions = [action for action in moves.legal_actions(here) if action is not STOP]
        if not actions:
            break
        ready = moves.prepare(here, random.choice(actions))
        results = list(outcomes(ready))
        assert sum(chance for _, chance in results) == 1
        assert sum(chance for played, chance in results if played.ended == "bust") == bust_chance(ready)
        for played, _ in results:
            assert [sum(lot) for lot in played.position.lots] == [die.number for die in here.rules.dice]
            assert min(map(min, played.position.lots)) >= 0
        here = random.choice([left for played, _ in results for left in played.onward if left.lives >= here.lives])
