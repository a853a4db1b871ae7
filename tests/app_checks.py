"""The app's rules and solver, called in a browser and set beside zdice's own. The tests and the benchmark use it."""

import random
from contextlib import contextmanager
from typing import NamedTuple

from phone import Phone, serving
from zdice.advice.advise import Advice
from zdice.advice.objective import objective_for
from zdice.app.site import source_files
from zdice.rules import moves
from zdice.rules.dice import SHOTGUNS
from zdice.rules.play import Roll, play
from zdice.rules.position import Action, Bus, start
from zdice.rules.standing import standing_from

LOAD = """async () => {
    const folders = {
        ".": ["data"],
        estimate: ["estimate"],
        link: ["question"],
        rules: ["chance", "play", "position", "ruleset", "standing", "table"],
        trainer: ["familiar"],
        solver: ["answers"],
    };
    const paths = Object.entries(folders).flatMap(([folder, names]) => names.map((name) => `./${folder}/${name}.js`));
    globalThis.app = Object.assign({}, ...(await Promise.all(paths.map((path) => import(path)))));
}"""


@contextmanager
def app_scripts(browser, files):
    """The `Scripts` of a site, whose modules are served beside it one by one."""
    with serving(source_files() | files) as address, browser.new_page() as page:
        yield Scripts(Phone(page, address))


class Scripts:
    """The app's modules, with all that they export gathered in `app`."""

    def __init__(self, phone):
        self.page = phone.page
        phone.open("help")
        self.page.evaluate(LOAD)

    def each(self, rules, function, cases, before="null"):
        """Call `function` on each case. It may use `rules`, and `shared`, which is the value of `before`."""
        settings = {key: getattr(rules, key) for key in ("target", "ending", "tiebreak", "refill", "leave_bus")}
        return self.page.evaluate(
            f"""async ([name, settings, cases]) => {{
                const rules = app.withSettings(await app.loadRules(name), settings);
                const shared = {before};
                return cases.map({function});
            }}""",
            [rules.name, settings, cases],
        )


def position_json(position):
    return {
        "lots": [lot._asdict() for lot in position.lots],
        "tokens": position.brain_tokens,
        "shotguns": position.shotguns,
        "item": position.item and position.item.value,
        "bus": position.bus and position.bus.value,
    }


def standing_json(standing):
    return {field: list(value) if isinstance(value, tuple) else value for field, value in standing._asdict().items()}


def roll_json(roll):
    return [f"{kind}:{face}" for kind, face in roll.throw] + ([f"bus:{roll.bus}"] if roll.bus else [])


def random_roll(dice, position, action, danger=1.0):
    """With `danger` under 1, shotguns come up less often, and a turn gets to where play seldom does."""
    rules, ready = position.rules, moves.prepare(position, action)
    cup, hand = (
        [kind for kind, n in enumerate(counts) for _ in range(n)] for counts in (ready.cup_counts, ready.feet_counts)
    )
    hand += dice.sample(cup, moves.hand_size(ready.bus) - len(hand))

    def thrown(faces, is_shotgun):
        weights = [sides * danger if is_shotgun(face) else sides for face, sides in faces]
        return dice.choices([face for face, _ in faces], weights)[0]

    throw = sorted((kind, thrown(rules.dice[kind].faces, SHOTGUNS.get)) for kind in hand)
    return Roll(tuple(throw), thrown(rules.bus, lambda face: face.shotguns) if ready.bus is Bus.RIDING else None)


def transcript(rules, dice, danger, choose=None):
    """One turn's moves: the position, the action, the roll, and what came of them. Unless told to, it never stops."""
    position = start(rules)
    while going := [action for action in moves.legal_actions(position) if action is not Action.STOP]:
        if (action := choose(position) if choose else dice.choice(going)) is Action.STOP:
            return
        roll = random_roll(dice, position, action, danger)
        played = play(position, action, roll)
        yield position, action, roll, played
        if played.ended:
            return
        position = dice.choice(played.onward)


def decisions(rules, count, seed, choose=None):
    """Positions, and whether a brain is yet to be given up in each. With no `choose`, play is reckless and lucky."""
    dice, found = random.Random(seed), []
    while len(found) < count:
        danger = 1.0 if choose else dice.choice([1.0, 0.5, 0.2])
        turn = [played for *_, played in transcript(rules, dice, danger, choose) if not played.ended]
        found += [(played.position, bool(played.choices)) for played in turn]
    return found[:count]


class Gap(NamedTuple):
    """How one piece of the app's advice differs from `ask`'s."""

    lost: float  # by following it
    off: float  # the furthest that any value shown is out
    position: object


def gaps(scripts, rules, cases, scores=None, seat=None):
    """For brains, or to win from these scores in this seat, counted from 1."""
    standing = standing_from(rules, scores, seat - 1) if scores else None
    objective = {"standing": standing_json(standing)} if standing else {}
    answers = scripts.each(
        rules,
        """([position, objective, runOver]) => {
            const { best, giveUp, prospects } = shared.advice(position, objective, runOver);
            return { best, giveUp, values: Object.fromEntries(prospects.map(({ action, value }) => [action, value])) };
        }""",
        [[position_json(position), objective, run_over] for position, run_over in cases],
        before="new app.Answers(rules)",
    )
    for (position, run_over), answer in zip(cases, answers, strict=True):
        solved = objective_for(rules, position.brain_tokens, None, standing)  # the whole turn, so it is solved once
        truth = Advice(position, solved, run_over)
        left = {loss.name(rules): left for loss, left in moves.run_over(position).items()} if run_over else {}
        values = Advice(left[answer["giveUp"]], solved).actions if run_over else truth.actions
        assert answer["values"].keys() == values.keys(), position
        lost = truth.actions[truth.best].value - values[answer["best"]].value
        yield Gap(lost, max(abs(value - values[action].value) for action, value in answer["values"].items()), position)
