"""What the app does in JavaScript, against what zdice does in Python."""

import random
from urllib.parse import urlencode

import pytest

from app_checks import decisions, gaps, position_json, roll_json, standing_json, transcript
from support import ALL_LARGE
from zdice import load_rules
from zdice.errors import InputError
from zdice.game.solver import game_of
from zdice.game.winning import estimated
from zdice.reading.description import describe, settle
from zdice.reading.rule_files import BUILT_IN
from zdice.rules import moves
from zdice.rules.chance import bust_chance
from zdice.rules.ruleset import OPTIONS
from zdice.rules.standing import Standing, after_turn, standing_from

pytest_plugins = ["app_fixtures"]
pytestmark = pytest.mark.peer

RULINGS = [{"refill": refill} for refill in OPTIONS["refill"][1:]] + [{"leave_bus": "only-chasing"}]
ENDINGS = list(zip(OPTIONS["ending"] * 2, [*OPTIONS["tiebreak"], "shared", "until-decided", "one-round"], strict=True))


@pytest.mark.parametrize(("name", "ruling"), [(name, {}) for name in BUILT_IN] + [("horde", one) for one in RULINGS])
def test_seeded_turns_come_out_as_zdice_plays_them(name, ruling, scripts):
    rules, dice = load_rules(name, **ruling), random.Random(1)
    played = [move for danger in [1.0, 0.2] * 60 for move in transcript(rules, dice, danger)]
    found = scripts.each(
        rules,
        """([before, roll]) => {
            const { position, ended, losses, rescued } = app.play(rules, before, roll);
            const actions = app.legalActions(rules, before);
            return {
                position,
                ended,
                actions,
                choices: losses.length > 1 ? Object.fromEntries(losses.map(({ name, left }) => [name, left])) : {},
                rescued: rescued.map((kind) => rules.dice[kind].name),
                tappable: roll.every((key, n) => app.possibleKeys(rules, before, actions, roll.slice(0, n)).has(key)),
            };
        }""",
        [[position_json(before), roll_json(roll)] for before, _, roll, _ in played],
    )
    for (before, _, roll, after), answer in zip(played, found, strict=True):
        assert answer == {
            "position": position_json(after.position),
            "ended": after.ended,
            "actions": moves.legal_actions(before),
            "choices": {loss: position_json(left) for loss, left in after.choices.items()},
            "rescued": [die for event in after.events if event.kind == "rescue" for die in event.dice],
            "tappable": True,
        }, (before, roll)


def test_the_chance_to_bust_is_zdices_and_the_apps_own_dice_agree(scripts):
    rules = load_rules("horde")
    positions = [position for position, run_over in decisions(rules, 30, 2) if not run_over]
    ready = [moves.prepare(position, moves.legal_actions(position)[-1]) for position in positions]
    found = scripts.each(
        rules,
        """(ready) => {
            const random = () => (shared.seed = (shared.seed * 48271) % 2147483647) / 2147483647;
            const busts = Array.from({ length: 2000 }, () => {
                const roll = app.randomRoll(rules, ready, random);
                const hand = app.pickUp(ready, roll.flatMap((key) => app.readKey(key).kind ?? []));
                return app.finish(rules, hand, app.outcomeOf(rules, roll, ready.item)).ended === "bust";
            });
            const deadly = app.outcomes(rules, ready).filter(({ played }) => played.ended === "bust");
            return [deadly.reduce((all, { chance }) => all + chance, 0), busts.filter(Boolean).length / busts.length];
        }""",
        list(map(position_json, ready)),
        before="{ seed: 1 }",
    )
    for position, (worked_out, rolled) in zip(ready, found, strict=True):
        assert worked_out == pytest.approx(float(bust_chance(position)), abs=1e-12)
        assert rolled == pytest.approx(worked_out, abs=0.045)  # four standard deviations


def games(rules, players, count):
    """Each standing of some seeded games, and what the turn scored."""
    dice = random.Random(players)
    for _ in range(count):
        standing = Standing((0,) * players)
        while not standing.winners:
            yield standing, (brains := dice.choice([0, 0, 1, 2, 3, 5]))
            standing = after_turn(rules, standing, brains)


def or_refused(read, *args):
    try:
        return read(*args)
    except InputError:
        return "refused"


@pytest.mark.parametrize(("ending", "tiebreak"), ENDINGS)
def test_games_end_as_zdice_ends_them(ending, tiebreak, scripts):
    rules, dice = load_rules(ending=ending, tiebreak=tiebreak, target=4), random.Random(3)
    turns = [turn for players in (2, 3, 12) for turn in games(rules, players, 30)]
    cases = [[standing_json(standing), brains] for standing, brains in turns]
    found = scripts.each(rules, "([standing, brains]) => app.afterTurn(rules.settings, standing, brains)", cases)
    assert found == [standing_json(after_turn(rules, *turn)) for turn in turns]

    joins = [[[dice.randrange(7) for _ in range(3)], dice.randrange(4)] for _ in range(300)]
    joining = "(join) => { try { return app.standingFrom(rules.settings, ...join) } catch { return 'refused' } }"
    expected = [or_refused(lambda join: standing_json(standing_from(rules, *join)), join) for join in joins]
    assert scripts.each(rules, joining, joins) == expected


@pytest.mark.parametrize(
    ("ending", "tiebreak", "target"),
    [(*pair, 6) for pair in ENDINGS] + [pytest.param("finish-round", "until-decided", 22, marks=pytest.mark.large)],
)
def test_the_chances_between_turns_are_zdices_estimate(ending, tiebreak, target, scripts):
    rules = load_rules("santa", ending=ending, tiebreak=tiebreak, target=target)
    standings = [standing for players in (2, 3, 5, 12) for standing, _ in games(rules, players, 2)]
    cases = list(map(standing_json, standings))
    found = scripts.each(rules, "(standing) => shared.chances(standing)", cases, before="new app.Estimate(rules)")
    for standing, chances in zip(standings, found, strict=True):
        assert chances == pytest.approx(estimated(rules).chances(standing), abs=1e-5), standing


@pytest.mark.parametrize(("changes", "tolerance"), [({}, 1e-8), ({"target": 6, "ending": "instant"}, 1e-3)])
def test_two_players_get_the_solved_game_but_only_with_its_own_settings(changes, tolerance, scripts):
    rules = load_rules(**changes)
    standings = [standing for standing, _ in games(rules, 2, 40)]
    cases = list(map(standing_json, standings))
    found = scripts.each(rules, "(standing) => shared.chances(standing)", cases, before="new app.Answers(rules)")
    for standing, chances in zip(standings, found, strict=True):
        assert chances == pytest.approx(game_of(rules, 2).chances(standing), abs=tolerance), standing


def descriptions(rules, count):
    """Options as people might write them, of which many cannot be."""
    dice = random.Random(4)
    words = ["green", "G", "y", "R", "2g", "2 reds", "GGY", "3 x yellow", "hunk", "ho", "santa-double", "double hunk"]
    words = [word for word in words if or_refused(lambda word: describe(rules, brains=word), word) != "refused"]
    choices = {"brain_tokens": [0, 2], "item": ["helmet", "drink", "hat"], "bus": ["riding", "gone", "Available"]}
    choices |= {"shotgun_tokens": [0, 1], "run_over": [True], "discarded": words, "cup": ["GGGGYYRR", "GY", "none"]}
    for _ in range(count):
        parts = {
            part: dice.choice([",", " ", ", and "]).join(dice.choices([*words * 9, "blue"], k=dice.randint(1, 2)))
            for part in ("brains", "shotguns", "feet")
            if dice.random() < 0.7
        }
        yield parts | {part: dice.choice(among) for part, among in choices.items() if dice.random() < 0.15}


def as_link(parts):
    return urlencode({part.replace("_", "-"): value for part, value in parts.items()})


@pytest.mark.parametrize("name", ["base", "santa", "horde"])
def test_a_link_is_read_or_refused_as_ask_does(name, scripts):
    rules = load_rules(name)
    cases = list(descriptions(rules, 1200))
    found = scripts.each(
        rules,
        """(link) => {
            try {
                return app.readQuestion(rules, app.readOptions(link)).position;
            } catch (error) {
                if (error instanceof app.Refusal) return "refused";
                throw error;
            }
        }""",
        list(map(as_link, cases)),
    )
    for parts, position in zip(cases, found, strict=True):
        assert position == or_refused(lambda parts: position_json(settle(describe(rules, **parts))), parts), parts
    assert 100 < found.count("refused") < len(found) - 100


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("base", {"brains": 4, "shotguns": 2}),
        ("base", {"brains": 1, "shotguns": 2}),
        ("base", {"brains": 3, "shotguns": "R", "feet": 1}),
        ("santa", {"brains": 2, "shotguns": 1, "item": "drink"}),
        ("base-bus", {"brains": 6, "shotguns": 2, "bus": "riding"}),
    ],
)
def test_bare_counts_fit_the_positions_that_ask_finds(name, parts, scripts, zdice_json):
    asked = zdice_json("ask", "--rules", name, *(f"--{part}={value}" for part, value in parts.items()))
    survey = "(link) => new app.Answers(rules).survey(app.readQuestion(rules, app.readOptions(link)).said, {})"
    [found] = scripts.each(load_rules(name), survey, [as_link(parts)])
    assert (found["best"], found["positions"]) == (asked["best"], asked["positions"])


def assert_near_enough(found, to_win):
    losses = [gap.lost for gap in found]
    if to_win:
        assert sum(losses) / len(losses) <= 0.0001
    assert max(losses) <= (0.005 if to_win else 0.02)
    assert max(gap.off for gap in found) <= (0.01 if to_win else 0.02), max(found, key=lambda gap: gap.off)


@pytest.mark.parametrize("scores", [None, [13, 0]])
@pytest.mark.parametrize("name", ALL_LARGE)
def test_the_advice_is_nearly_asks_even_in_rare_positions(name, scores, scripts):
    rules = load_rules(name)
    assert_near_enough(list(gaps(scripts, rules, decisions(rules, 60, 5), scores, scores and 2)), bool(scores))


@pytest.mark.parametrize("ruling", RULINGS)
def test_the_advice_follows_each_ruling(ruling, scripts):
    rules = load_rules("base-bus", **ruling)
    assert_near_enough(list(gaps(scripts, rules, decisions(rules, 60, 6))), to_win=False)
