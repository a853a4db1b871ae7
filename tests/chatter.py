"""The stranger's games, printed in a random style among the things that programs say between rolls."""

import random
from collections import Counter
from itertools import groupby

from stranger import Stranger

WORDS = {"G": "green", "Y": "yellow", "R": "red", "B": "brain", "S": "shotgun", "F": "feet"}
NAMES = [("Ann", "Bo"), ("Player 1", "Player 2"), ("Red", "Blue"), ("Bold Bot", "Timid Bot"), ("You", "Computer")]
STYLES = {
    "die": ["{d} {f}", "{D}-{F}", "{D[0]}{F[0]}", "{f} ({d})", "{D} die: {F}", "a {d} {f}"],
    "between": [", ", " ", " | ", "\n", "\n  "],
    "banner": [
        "",
        "Welcome to Zombie Dice!\nFirst to 13 brains wins.",
        "Green dice have more brains, red dice more shotguns.",
        "Enter name of player 1: Enter name of player 2:",
    ],
    "game": ["", "Game {game}", "New game"],
    "turn": [
        "",
        "Turn {turn}",
        "{name}'s turn",
        "--- {name} to play ---",
        "Round {round}\n{name}, it is your turn",
        "Current player: {name}",
        "It's {name}'s turn! You have {total} brains",
        "Now playing: {name}",
    ],
    "roll": [
        "{dice}",
        "Roll {roll}: {dice}",
        "{name} rolls {dice}",
        "{name}: {dice}",
        "Roll #{roll}\n{dice}",
        "Drew {colours}\nRolled {faces}",
        "Colours: {colours}  Faces: {faces}",
    ],
    "stop": [
        "",
        "{name} stops.",
        "{name} banks {score} brains",
        "{name} scores {score}, total {total}",
        "{name} now has {total} brains",
        "You stopped with {total} points",
        "Turn over. Score: {total}",
    ],
    "bust": ["", "Bust!", "{name} got shot!", "3 shotguns, you're dead", "{name} loses {brains} brains", "Turn over."],
    "end": ["", "Game over", "{name} wins!", "The winner is {name}"],
}
REMARKS = [
    "",
    "-----",
    "Brains: {brains} Shotguns: {shotguns}",
    "Roll again? (y/n) y",
    "Type r to roll or s to stop",
    "Feet to reroll: {feet}",
    "Keeping {feet}",
    "{name} has {brains} brains so far",
    "One more shotgun and you're dead",
    "If you stop now you bank {brains} brains",
    "Player 1: 3  Player 2: 5",
    "The red dice are risky",
    "{name} decides to roll again",
    "Nobody has won yet",
    "Run, victim, run!",
]


def printed(seed):
    chance = random.Random(seed)
    rows, names = [*Stranger(seed=seed).rows(chance.choice([1, 3, 10]))], chance.choice(NAMES)
    style = {part: chance.choice(some) for part, some in STYLES.items()}
    remarks, lines = chance.sample(REMARKS, chance.choice([0, 0, 1, 2, 3])), [style["banner"]]

    def say(part, **facts):
        lines.extend([style[part].format(**facts)] if style[part] else [])

    for game, its_rows in groupby(rows, lambda row: row["game"]):
        say("game", game=game)
        totals = Counter()
        for place, (turn, rolls) in enumerate(groupby(its_rows, lambda row: row["turn"])):
            name, shown = names[place % 2], Counter()
            say("turn", turn=turn, round=place // 2 + 1, name=name, total=totals[name])
            for row in rolls:
                dice = [(WORDS[die], WORDS[face]) for die, face in row["dice"]]
                shown.update(face for _, face in dice)
                facts = {"name": name, "brains": shown["brain"], "shotguns": shown["shotgun"]}
                each = (style["die"].format(d=d, f=f, D=d.title(), F=f.title()) for d, f in dice)
                colours, faces = map(", ".join, zip(*dice, strict=True))
                say("roll", roll=row["roll"], dice=style["between"].join(each), colours=colours, faces=faces, **facts)
                feet = ", ".join(die for die, face in dice if face == "feet")
                lines += [remark.format(feet=feet, **facts) for remark in remarks]
            totals[name] += row["score"]
            say(row["action"], score=row["score"], total=totals[name], **facts)
        say("end", name=totals.most_common(1)[0][0])
    return "\n".join(lines) + "\n"
