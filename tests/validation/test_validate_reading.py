"""A log reads the same in whatever form it was written, or is refused."""

import gzip
import json
import re
from collections import Counter
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import TWO_SHOTGUNS
from validating import BOT, HEADER
from zdice import InputError, simulate, validate
from zdice.reading.lines import read_lines
from zdice.reading.spreadsheet import rows

pytest_plugins = ["validating"]

PROSE = """Round 1, Player 1, Roll 1
Easy Brain, Hard Runner, Medium Blast
Brains 1, Shotguns 1
Rolling again!
Round 1, Player 1, Roll 2
Red Brain, Green Brain, Green Footprints
Brains 3, Shotguns 1
Taking 3 brains!
[3, 0]

Round 1, Player 2, Roll 1
Red Shotgun, Red Shotgun, Yellow Shotgun
Killed by shotguns!
[3, 0]
"""

EMOJI = {"green": "🟢", "yellow": "🟡", "red": "🔴", "brain": "🧠", "feet": "👣", "shotgun": "💥"}


def each_roll(write):
    """A form with some lines for each roll, from its turn's number, its own, and its dice."""
    return lambda turns: [write(t, r, dice) for t, rolls in enumerate(turns, 1) for r, dice in enumerate(rolls, 1)]


def under(heading, write):
    """A form with a heading for each turn, in which Ann and Bo take turns."""
    return lambda turns: [
        line
        for t, rolls in enumerate(turns, 1)
        for line in (heading.format(t, ("bo", "ann")[t % 2]), *map(write, rolls))
    ]


def joined(pattern, dice, between=", "):
    return between.join(pattern.format(d=d, f=f, D=d.title(), F=f.title(), U=d.upper(), V=f.upper()) for d, f in dice)


def objects(dice):
    return [{"color": die, "face": face} for die, face in dice]


def by_face(dice):
    return {pile: [d for d, f in dice if f in pile] for pile in ("brains", "shotguns", "feet")}


def by_colour(dice):
    return {colour: [f for d, f in dice if d == colour] for colour in ("green", "yellow", "red")}


FORMS = {
    "a die a line": under("Turn {}", lambda dice: joined("{D} {F}", dice, "\n") + "\n"),
    "a die a line, no gaps": under("--- {1}'s turn ---", lambda dice: joined("  {f} ({d})", dice, "\n")),
    "a hand, then its faces": under(
        "{1} to play", lambda dice: f"drew {[d for d, _ in dice]}\ngot {[f for _, f in dice]}"
    ),
    "initials": under("New turn", lambda dice: joined("{U[0]}", dice, "") + " -> " + joined("{V[0]}", dice, "")),
    "enums": under("Turn #{}", lambda dice: joined("(<Color.{U}: 1>, <Face.{V}: 2>)", dice)),
    "camel case": under("Player {1[0]} is up", lambda dice: joined("{D}{F}", dice)),
    "emoji": under("turn {}", lambda dice: " ".join(EMOJI[d] + EMOJI[f] for d, f in dice)),
    "the cup too": under(
        "Turn {}", lambda dice: f"Cup: G G Y R R\nRolled: {joined('{d}:{f}', dice)}\nKeeping: red feet"
    ),
    "names": each_roll(lambda t, r, dice: f"{('bo', 'ann')[t % 2]}: {dice}"),
    "names like dice": each_roll(lambda t, r, dice: f"{('Red Baron', 'ShotgunBot')[t % 2]} rolled {dice}"),
    "stops and busts": lambda turns: [
        line for rolls in turns for line in (*map(str, rolls), "Bust!" if str(rolls).count("shot") > 2 else "Stopped")
    ],
    "a total after each turn": lambda turns: [
        line for t, rolls in enumerate(turns) for line in (f"Turn {t}", *map(str, rolls), f"Ann stops with {9 * t}")
    ],
    "warnings between": under("Turn {}", lambda dice: f"{dice}\nNobody has won yet, but one more and you are dead"),
    "numbered scores between": under("Turn {}", lambda dice: f"{dice}\nPlayer 1: 3  Player 2: 5"),
    "a prompt with a column's name": under(
        "Turn {}", lambda d: f"Dice: {joined('{d} {f}', d)}\nPress enter to roll or not, Ann"
    ),
    "a pile a line": under("Turn {}", lambda d: "\n".join(f"{k}: {', '.join(v)}" for k, v in by_face(d).items())),
    "a pile a field": each_roll(lambda t, r, dice: json.dumps({"turn": t, "roll": r} | by_face(dice))),
    "a logger": each_roll(lambda t, r, dice: f"2024-05-01 12:00:{r:02},123 INFO engine: turn={t} roll={r} {dice}"),
    "dicts": each_roll(lambda t, r, dice: str({"turn": t, "dice": objects(dice)})),
    "nested": each_roll(lambda t, r, dice: json.dumps({"turn": t, "roll": r, "dice": objects(dice), "cup": ["red"]})),
    "timed records": each_roll(
        lambda t, r, dice: json.dumps({"at": f"12:{t // 60:02}:{t % 60:02}", "dice": dice, "turn": t, "took": r / t})
    ),
    "a label's name deeper too": each_roll(
        lambda t, r, dice: json.dumps({"dice": [one | {"id": 7} for one in objects(dice)], "id": t, "roll": r})
    ),
    "two lists": each_roll(
        lambda t, r, d: json.dumps({"turn": t, "colors": [c for c, _ in d], "faces": [f for _, f in d]})
    ),
    "a turn a record": lambda turns: [json.dumps({"player": "a", "rolls": rolls}) for rolls in turns],
    "one document": lambda turns: [json.dumps({"turns": [{"rolls": [*map(objects, r)]} for r in turns]}, indent=1)],
    "a name after a logger": each_roll(
        lambda t, r, dice: f"12:00:01 [main] DEBUG zd.Engine - {('Red', 'Ann')[t % 2]} rolled {joined('{U}:{V}', dice)}"
    ),
    "a logger's JSON": lambda turns: [json.dumps({"level": "info", "msg": line}) for line in FORMS["emoji"](turns)],
    "piles by face": each_roll(lambda t, r, dice: f"turn {t} roll {r} {by_face(dice)}"),
    "piles by colour": each_roll(lambda t, r, dice: json.dumps({"turn": t, "roll": r, "dice": by_colour(dice)})),
    "feet before the cup": each_roll(
        lambda t, r, dice: json.dumps({"turn": t, "feet": by_face(dice)["feet"], "cup": ["red"], "dice": dice})
    ),
    "the piles too": under("Turn {}", lambda dice: f"{dice}\nBrains: {', '.join(by_face(dice)['brains'] * 2)}"),
    "piles with faces too": under(
        "{1} to play",
        lambda d: f"Thrown: [{joined('{d} {f}', d)}]\n Feet: [{joined('{d} {f}', [x for x in d if x[1] == 'feet'])}]",
    ),
    "under a comment": lambda turns: ["# green, yellow, red: brain, feet, shotgun", *FORMS["emoji"](turns)],
    "under prompts": lambda turns: ["Name of player 1: Name of player 2: ", *FORMS["emoji"](turns)],
    "a scoreboard between": under(
        "Now playing\nCurrent player: {1}", lambda d: joined("{d}\t{f}", d, "\n") + "\nName\tBrains\nann\t0\nbo\t3"
    ),
    "a spaced title between": under("Turn {}", lambda d: joined("{d} {f}", d, "\n") + "\n\nB R A I N   F R E N Z Y\n"),
    "numbered dice": under("Turn {}", lambda dice: "\n".join(f"Cube {n}: {d} {f}" for n, (d, f) in enumerate(dice, 1))),
    "a list of faces last": under("Turn {}", lambda d: f"{joined('{d}', d)}: [{joined('{f}', d)}]"),
    "between rules": under("-----", lambda dice: joined("{D}: {F}", dice, " | ")),
    "a turn a line": lambda turns: [str(rolls) for rolls in turns],
    "deep": each_roll(lambda t, r, dice: json.dumps({"data": {"turn": t, "roll": {"dice": objects(dice)}}})),
    "bare lists": lambda turns: [json.dumps(turns)],
    "columns from 0": lambda turns: [
        "turn,color_0,face_0,color_1,face_1,color_2,face_2",
        *each_roll(lambda t, r, dice: f"{t}," + joined("{d},{f}", dice, ","))(turns),
    ],
    "a count of brains": lambda turns: [
        "turn,dice,brains",
        *each_roll(lambda t, r, dice: f"{t},{joined('{U[0]}{V[0]}', dice, ' ')},{str(dice).count('brain')}")(turns),
    ],
    "a column of piles": lambda turns: [
        "turn;dice;kept",
        *each_roll(lambda t, r, dice: f"{t};{joined('{d} {f}', dice)};{by_face(dice)}")(turns),
    ],
    "a die a row": lambda turns: [
        "turn,roll,colour,result",
        *each_roll(lambda t, r, dice: joined(f"{t},{r},{{d}},{{f}}", dice, "\n"))(turns),
    ],
    "a roll a cell": lambda turns: [
        "turn;dice",
        *each_roll(lambda t, r, dice: f"{t};" + joined("{d}-{f}", dice, " "))(turns),
    ],
}


DOUBTFUL = {
    "sorted": each_roll(lambda t, r, dice: f"turn {t} roll {r} {[sorted(part) for part in zip(*dice, strict=True)]}"),
    "logged twice": under("Turn {}", lambda dice: f"{dice}\nINFO:root:{dice}"),
    "no colours": under("Turn {}", lambda dice: f"You rolled {joined('{f}', dice)}"),
    "but no colours": under("Turn {}", lambda dice: joined("\x1b[32m{f}\x1b[0m", dice, " ") + "\nName\tBrains\nann\t0"),
    "unlike its rolls": lambda turns: [
        "A red brain, a green shotgun and red feet are rare",
        *FORMS["emoji"](turns),
    ],
    "are unlike its rolls": lambda turns: [
        line
        for t, rolls in enumerate(turns)
        for line in (f"Turn {t}", *map(str, rolls), *[f"The last roll was {rolls[-1]}"] * (t % 3 == 0))
    ],
    "a scoreboard": lambda turns: [f"Name,Brains\nann,{t % 12}\nbo,{t % 9}" for t in range(len(turns))],
    "single turns": lambda turns: [f"Turn {t}: score {t % 12}" for t in range(len(turns))],
    "where its turns end": under("Your total is now {}", lambda dice: joined("{d} {f}", dice, "\n")),
}


def dice_of(log):
    """Those of each roll of each turn."""
    table = [line.split(",") for line in log.splitlines()[1:]]
    return [[list(zip(r[2:8:2], r[3:8:2], strict=True)) for r in turn] for _, turn in groupby(table, lambda r: r[0])]


@pytest.fixture
def turns(played):
    return dice_of(played(TWO_SHOTGUNS, "--turns", 150, "--log", "rolls"))


@pytest.mark.parametrize("cause", DOUBTFUL)
def test_a_sound_engine_is_not_condemned_for_its_logger(cause, turns, refused, tmp_path):
    (tmp_path / "log").write_text("\n".join(DOUBTFUL[cause](turns)) + "\n")
    said = refused("validate", "log", *BOT)
    assert (cause in said, "--snippet" in said) == (True, True), said


@pytest.mark.parametrize("form", FORMS)
def test_any_form_of_roll_log_gives_the_same_report(form, turns, tmp_path):
    (tmp_path / "log").write_text("\n".join(FORMS[form](turns)) + "\n", "utf-8")
    expected, found = (validate(tmp_path / name, TWO_SHOTGUNS) for name in ("played.csv", "log"))
    assert (found.sample, found.tests, found.verdict) == (expected.sample, expected.tests, "consistent")


@pytest.mark.parametrize("form", FORMS)
def test_any_form_of_roll_log_can_condemn_an_engine(form, played, tmp_path):
    turns = dice_of(played(TWO_SHOTGUNS, "--turns", 150, "--log", "rolls", "--fault", "feet-return"))
    (tmp_path / "log").write_text("\n".join(FORMS[form](turns)) + "\n", "utf-8")
    assert validate(tmp_path / "log").mechanisms["feet"] == "wrong"


@pytest.mark.parametrize("faults", [[], ["--fault=running-total", "--fault=instant-end"]])
def test_it_makes_no_difference_where_batches_end(faults, played, monkeypatch):
    played(TWO_SHOTGUNS, TWO_SHOTGUNS, "--games", 30, "--log", "rolls", *faults)
    whole = validate("played.csv", TWO_SHOTGUNS)
    monkeypatch.setattr("zdice.validation.rolls.check.BATCH", 200)
    split = validate("played.csv", TWO_SHOTGUNS)
    assert (split.sample, split.impossible, split.events) == (whole.sample, whole.impossible, whole.events)


@pytest.mark.parametrize("size", [5, 7, 13, 14])  # with some, the log ends just as a batch does
def test_a_printed_log_in_several_batches(size, checked, monkeypatch):
    monkeypatch.setattr("zdice.validation.rolls.check.BATCH", size)
    rounds = [PROSE.replace("Round 1", f"Round {n}").replace("[3,", f"[{3 * n},") for n in range(1, 5)]
    assert checked("".join(rounds))["sample"] == "8 turns, 12 rolls"


def test_a_correction_comes_before_the_turn_under_way(checked):
    begun, rest = "1,Cy,5,1,G,B,G,B,G,B,,,roll,\n", "1,Cy,5,2,G,B,G,B,Y,S,,,stop,5\n"
    start = GAME_LOG.partition("1,Cy,1,")[0] + begun
    assert checked(start + "1,Bo,,,,,,,,,,,set,6\n" + rest)["sample"] == "1 game, 1 turn, 2 rolls"
    assert checked(start + "1,Bo,,,,,,,,,,,turn,\n1,Bo,6,,,,,,,,,,stop,1\n")["sample"] == "1 game, 1 turn"


def test_a_bust_ends_a_turn_where_nothing_else_does(checked):
    log = "red feet, red shotgun, green shotgun\nred shotgun, green brain, green feet\n" * 3
    assert checked(log)["sample"] == "3 turns, 6 rolls"


@pytest.mark.parametrize(
    ("whole", "broken"),
    [
        ('{"turn": 1, "dice": "GB RS RS"}\n', '{"turn": 2, "di'),
        ("Turn 1: green brain, red shotgun, red shotgun\n", "Turn 2: green brain, red"),
        ("Game 1: ann 13 | bo 4\n", "Game 2: ann 3 | bo"),
    ],
)
def test_only_the_last_line_may_be_cut_off(whole, broken, checked, refused, tmp_path):
    lines = whole + whole.replace(" 1", " 5", 1)
    assert checked(lines + broken + "\n\n")["notes"] == ["the last line, 3, is cut off, and is left out"]
    (tmp_path / "log").write_text(f"{lines}{broken}\n{whole}")
    assert "line 3" in refused("validate", "log")


def test_a_rows_own_number_is_not_taken_for_a_turns(refused, tmp_path):
    (tmp_path / "log").write_text("id,dice\n" + "".join(f"{n},GB YF RS\n" for n in range(30)))
    assert "--column turn=" in refused("validate", "log", *BOT)


def test_a_printed_logs_own_scores_are_checked(checked):
    assert checked(PROSE)["example"].endswith("red brain, green brain, green feet | scores 3")
    assert checked(PROSE)["findings"]["scores"]["text"].endswith("a score for each turn would")
    assert checked(PROSE.replace("Taking 3", "Taking 4"), status=1)["mechanisms"]["scores"] == "wrong"
    assert "cut off" in checked(PROSE + "Round 2, Player 1, Roll 1\nGreen Brain, Red Foo")["notes"][0]


def test_there_is_no_verdict_if_turns_cannot_be_told_apart(refused, tmp_path):
    (tmp_path / "log").write_text("red feet, red shotgun, red shotgun\ngreen brain, green brain, green brain\n" * 3)
    assert "cannot tell where its turns end" in refused("validate", "log")


GAME_LOG = """game,player,turn,roll,die1,face1,die2,face2,die3,face3,bus,gave_up,action,score,players,rules
1,Ann,,,,,,,,,,,set,11,"Ann,Bo,Cy",
1,Cy,,,,,,,,,,,set,4,,
1,Cy,,,,,,,,,,,turn,,,
1,Cy,1,,,,,,,,,,bust,0,,
1,Ann,2,1,green,brain,green,brain,red,shotgun,,,stop,2,,
1,Bo,3,,,,,,,,,,stop,5,,
1,Cy,4,,,,,,,,,,stop,1,,
"""


def test_a_game_log_with_totals_and_corrections(checked):
    assert checked(GAME_LOG)["sample"] == "1 game, 4 turns, 1 roll"
    (event,) = checked(GAME_LOG + "1,Ann,5,,,,,,,,,,stop,1,,\n", status=1)["events"]
    assert (event["line"], event["text"]) == (9, "seat 1 plays at 13, 5, 5, but the game is over")
    assert checked(re.sub(".*green.*\n", "1,Ann,2,,,,,,,,,,stop,2,,\n", GAME_LOG))["sample"] == "1 game, 4 turns"


SAVED = {
    "semicolons": lambda text: text.replace(",", ";").encode(),
    "tabs and UTF-16": lambda text: text.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "BOM and capitals": lambda text: text.upper().encode("utf-8-sig"),
    "title, blanks and totals": lambda text: (
        "My run, March\n\n" + text.replace("\n", "\n,,\n", 3) + "Total,123\n"
    ).encode(),
    "decimals": lambda text: re.sub(r"\b(\d+)\b", r"\1.0", text).encode(),
    "the header as a comment": lambda text: f"#score\n# {text}".encode(),
    "columns reversed": lambda text: "\n".join(",".join(line.split(",")[::-1]) for line in text.splitlines()).encode(),
    "quoted and gzipped": lambda text: gzip.compress(re.sub(r"[^,\n]+", r'"\g<0>"', text).encode()),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("log", [["--log", "rolls"], ["--log", "turns"], []])
def test_a_file_reads_the_same_however_it_was_saved(saved, log, played, tmp_path):
    clean = played(TWO_SHOTGUNS, "--turns", 400, *log)
    (tmp_path / "saved").write_bytes(SAVED[saved](clean))
    expected, found = (validate(tmp_path / name, TWO_SHOTGUNS) for name in ("played.csv", "saved"))
    assert (found.sample, found.tests, found.verdict) == (expected.sample, expected.tests, "consistent")


@pytest.mark.parametrize(
    ("log", "told"),
    [
        (["--log", "rolls"], {}),
        (["--log", "turns"], {"columns": {"score": "2", "bust": "3"}}),
        ([], {"format": "histogram"}),
    ],
)
def test_a_table_with_no_header_is_read_if_its_columns_are_sure(log, told, played, refused, tmp_path):
    (tmp_path / "bare").write_text(played(TWO_SHOTGUNS, "--turns", 400, *log).partition("\n")[2])
    assert validate("bare", TWO_SHOTGUNS, **told).tests == validate("played.csv", TWO_SHOTGUNS).tests
    assert "no header" in validate("bare", TWO_SHOTGUNS, **told).read_as
    assert not told or "--snippet" in refused("validate", "bare", *BOT)


def test_final_scores_with_no_header(checked):
    assert checked("1,13,4\n2,3,14\n", "--column", "game=1")["sample"] == "2 games of 2 players"


def test_json_lines_that_break_off_are_not_taken_to_be_whole(refused, tmp_path):
    lines = "".join(f'{{"turn": {n}, "dice": "GB RS RS", "id": {n**7}}}\n' for n in range(30_000))
    (tmp_path / "log").write_bytes(gzip.compress(lines.encode())[:-2000])
    assert "damaged or cut off" in refused("validate", "log")


def test_json_lines(zdice_cli, played, checked):
    zdice_cli("simulate", "--turns", 300, "--log", "rolls", "--out", "r.jsonl.gz")
    assert validate("r.jsonl.gz").sample == checked(played("--turns", 300, "--log", "rolls"))["sample"]


@pytest.mark.parametrize(
    "tail", ["2,1,green,bra", "2,1,green,brain,red,feet", "2,1,green,brain,red,feet,red,feet,,,roll,"]
)
def test_a_cut_off_last_turn_is_named(tail, checked):
    found = checked(HEADER + "1,1,G,B,G,B,G,S,,,stop,2\n" + tail)
    assert (found["sample"], "cut off" in found["notes"][0]) == ("1 turn, 1 roll", True)


def test_a_histogram_with_thousands_and_an_open_end(checked):
    rows = "score;count\n0;35.740\n1;16.300\n2;12.390\n3;12.430\n4+;23.140\n"
    assert checked(rows, *BOT)["sample"] == "100,000 turns"


def test_percentages_need_a_sample_size(refused, tmp_path):
    (tmp_path / "log").write_text("score,%\n0,35.7\n1,16.3\n2,12.4\n3,12.4\n4+,23.1\n")
    assert validate("log", TWO_SHOTGUNS, turns=10**8).consistent
    assert "sample size" in refused("validate", "log", *BOT)


def test_columns_can_be_named(checked, refused):
    checked("who,got\na,1\nb,0\n", *BOT, "--column", "score=got")
    assert "--column" in refused("validate", "log", *BOT)


@pytest.mark.parametrize(
    ("content", "sample"),
    [
        ("scores = [2, 0, 0, 4,\n 5, 1]", "6 turns"),
        ("Simulating...\n[2, 0, 0, 4]\nMean: 1.5", "4 turns"),
        ("Counter({0: 36, 1: 16, 2: 12, 3: 13, 4: 12, 6: 11})", "100 turns"),
        ('{"0": 36, "1": 16, "2": 12, "3": 13, "4": 12, "6": 11}', "100 turns"),
        ("Turn 1: scored 3\nTurn 2: bust\nTurn 3: scored 1\nAverage score: 1.3", "3 turns"),
        ("Score 0: 36 times (36%)\nScore 1: 16 times\nScore 2: 12\nScore 3+: 36 times", "100 turns"),
        ("Results\nscored 0 in 36 turns\nscored 1 in 16 turns\nscore 2+ came up 48 times", "100 turns"),
        (" 0 brains: 36 ####\n 1 brain: 16 ##\n 2+ brains: 48 #####", "100 turns"),
        (str((2, 0, 0, 4, 1) * 4), "20 turns"),
        ("Turn 1: scored 3\nTurn 2: bust\nTurn 3: ate 1 brain", "3 turns"),
        ("n,score\n" + "".join(f"{n},{n * 7 % 5}\n" for n in range(1, 21)), "20 turns"),
    ],
)
def test_scores_as_they_are_printed(content, sample, checked):
    assert checked(content, *BOT)["sample"] == sample


@pytest.mark.parametrize(
    "content",
    [
        "Name | Games Won\nann | 12\nbo | 8",
        "After 20 games:\nann won 12 games (60%)\nbo won 8 games (40%)",
        "Player 1 wins: 12\nPlayer 2 wins: 8\nTies: 0",
        "Wins:\n  Last Stand  12\n  Stop After Second Roll  8",
        "Wins:\n  Last Stand  12\n  Coin  8",
        "ann: 12 wins (60.0%)\nbo: 8 wins (40.0%)",
        "=== League ===\nEach bot rolls, then decides\nLoading ann\nLoading bo\nBot | Games won\nann | 12\nbo | 8",
    ],
)
def test_wins_in_words_or_as_a_table(content, checked):
    assert checked(content, *BOT, *BOT)["tests"][0]["detail"].startswith("12 in 20 games")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("score\n", "no rows"),
        ("score\n3\n2.5\n", "line 3"),
        ("score,player\n3,Ann\n2\n", "line 3: it has too few cells"),
        ("name,score\na,14\nb,13\na,15\na,13\nb,7\n", "whole games' totals"),
        ("turn,face1,die2,face2\n1,brain,red,feet\n", "needs a die1 column"),
        ('score,note\n1,"oops\n2,\n3,\n', "line 2: a quotation mark is never closed"),
        ("Turn 1: scored 3\nTurn 2: scored -1\nTurn 3: scored 2\n", "line 2: it is unlike"),
        ("Turn 1: 3\nTurn 2: -1\nTurn 3: 2\n", "line 2: it is unlike"),
        ("Wins:\nann 60%\nbo 40%\n", "line 2: these are percentages"),
        ("1,2\n2,3\n", "--snippet"),
        ("x" * 20_000, "longer than the limit"),
        (HEADER + "1,1,G,B,G,B,G,bran\n2,1,G,B,G,B,G,B\n", "line 2: unknown face 'bran'"),
        (HEADER + "1,1,hunk,F,G,B,G,B\n2,1,G,B,G,B,G,B\n", "--rules heroes"),
        (HEADER + "x,1,G,F,G,B,G,B\n1,2,G,B,G,B,G,B\n2,1,G,B,G,B,G,B\n", "line 3: a turn begins after its first"),
        ("Game 1: ann 3 | bo 13\nwho knows | bo 14\nGame 3: ann 3 | bo 13\n", "line 2: cannot read it"),
        (HEADER + "1,1,G,B,G,B,G,B\n1,3,G,B,G,B,G,B\n", "line 3: roll 3 follows roll 1"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_cannot_be_read_is_refused(content, cause, refused, tmp_path):
    (tmp_path / "log").write_text(content)
    assert cause in refused("validate", "log", *BOT)


@pytest.mark.parametrize(
    "content",
    [
        "ann won 263 games\nbo won 237 games\nfirst seat won: 241",
        "ann won: 263\nbo won: 237\nfirst player won: 241",
        "ann wins: 263\nbo wins: 237\nstarting wins: 241",
        "Game 1: ann won 13\nGame 2: bo won 14",
        "ann won 13 brains\nbo won 9 brains",
        "ann won 263 games\nbo won 237 games\ncomebacks won: 12",
        "Wins:\n ann 263\n bo 237\nfirst seat won: 241",
        "Game 1: ann won 13-9\nGame 2: bo won 14-2",
        "Steady against Rash: Counter({'rash': 263, 'steady': 237})",
    ],
)
def test_a_line_that_is_no_players_wins_is_never_taken_for_a_player(content, refused, tmp_path):
    (tmp_path / "log").write_text(content)
    assert "--snippet" in refused("validate", "log")


@pytest.mark.parametrize("write", ["\t".join, ", ".join, "\n".join, lambda counts: f"counts = [{', '.join(counts)}]"])
@pytest.mark.parametrize("size", [100, 2000])
@pytest.mark.parametrize("scores_counted", [16, 200])
def test_bare_counts_never_condemn_an_engine(write, size, scores_counted, checked, refused):
    scores = Counter(simulate(TWO_SHOTGUNS, turns=size, seed=1))
    counted = sum(scores[score] for score in range(scores_counted))
    row = write([str(scores[score]) for score in range(scores_counted)])
    assert checked(row, *BOT, "--format", "histogram")["sample"] == f"{counted:,} turns"
    assert "--format histogram" in refused("validate", "log", *BOT)


def test_a_long_list_of_scores_can_condemn_one(checked):
    checked(str([*simulate(TWO_SHOTGUNS, turns=5000, seed=1, fault="bust-scores")]), *BOT, status=1)


@pytest.mark.parametrize("form", ["emoji", "a die a line", "nested", "columns from 0"])
def test_a_programs_own_words(form, turns, checked):
    words = {"turn": "turno", "green": "verde", "yellow": "黄", "shotgun": "tiro", "face": "cara"}
    theirs = ours = "\n".join(FORMS[form](turns))
    for word, own in words.items():
        theirs = re.sub(f"(?i){word}", own, theirs)
    assert checked(theirs, *(f"--word={own}={word}" for word, own in words.items()))["tests"] == checked(ours)["tests"]


def test_an_unknown_word_is_refused_with_the_option_that_would_map_it(played, refused, checked, tmp_path):
    log = played("--turns", 50, "--log", "rolls").replace("yellow", "Orange")
    checked(log, "--word", "orange=yellow")
    assert refused("validate", "log").strip().endswith("--word orange=yellow")
    assert "unknown colour, face or column 'amber'" in refused("validate", "log", "--word", "orange=amber")


@pytest.mark.parametrize("score", [-1, -2])
def test_a_negative_score_is_evidence(score, checked):
    found = checked(HEADER + f"1,1,R,F,R,S,G,S,,,,{score}\n", status=1)
    assert (found["mechanisms"]["scores"], found["events"][0]["text"]) == ("wrong", f"the turn scores 0, not {score}")


def test_a_column_needs_a_role_and_a_name(refused, tmp_path):
    (tmp_path / "log").write_text("score\n3\n")
    assert all("ROLE=NAME" in refused("validate", "log", *BOT, bad) for bad in ("--column=", "--column=score="))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_encodings_and_quoted_line_breaks(encoding, tmp_path):
    (tmp_path / "log").write_text('name,note\nZoë,"two\nlines"\nBo,\n', encoding)
    assert list(rows(read_lines(tmp_path / "log"), ","))[1:] == [(2, ["Zoë", "two\nlines"]), (4, ["Bo", ""])]


def test_a_few_chinese_words_in_utf_8(tmp_path):
    (tmp_path / "log").write_text("turn,die1\n" + "1,黄,brain,verde,tiro\n" * 50, "utf-8")
    assert "黄" in [*read_lines(tmp_path / "log")][1]


PIECES = [
    HEADER,
    PROSE,
    GAME_LOG,
    "score,count\n",
    "name,wins\n",
    "Wins:\n",
    "Game 1 : a 3 | b 13\n",
    "1,1,G,B,G,B,R,S",
]
PIECES += [
    *'\n\n,;|"[]{}:%-019 ',
    "green ",
    "brain ",
    "hunk ",
    "bus ",
    "stop",
    "set",
    "Turn 2",
    '{"turn":',
    '{"dice":',
    "9" * 30,
]


@given(st.binary(max_size=60) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join).map(str.encode))
def test_any_bytes_give_a_report_or_one_line(tmp_path_factory, content):
    (path := tmp_path_factory.getbasetemp() / "any").write_bytes(content)
    try:
        said = validate(path, TWO_SHOTGUNS).verdict
    except InputError as error:
        said = str(error)
    assert said
    assert "\n" not in said


@pytest.mark.parametrize("table", ["name,wins\nSanta,1\nbo,1\n", "game,santa,bo\n1,13,4\n2,3,14\n"])
def test_a_player_may_be_called_after_a_hero(table, checked):
    assert checked(table)["sample"] == "2 games of 2 players"


def test_players_may_be_called_after_dice(checked):
    assert checked("name,wins\nRed Brains,3\nGreen Feet,4\nYellow Shot,5\n")["sample"] == "12 games of 3 players"


@pytest.mark.parametrize(
    ("content", "sample"),
    [
        ("turn,brains,shotguns,feet,score\n1,2,1,0,2\n2,0,3,0,0\n", "2 turns"),
        ("Brains, shotguns and feet\nTurn 1: scored 3\nTurn 2: scored 0\n", "2 turns"),
    ],
)
def test_a_title_or_a_header_may_name_the_faces(content, sample, checked):
    assert checked(content, *BOT)["sample"] == sample


def test_a_table_that_shows_only_some_dice_condemns_nobody(turns, refused, tmp_path):
    lines = [
        f"{('bo', 'ann')[t % 2]},{joined('{d} {f}', dice[: 2 if r else 3], ' ')}\n"
        for t, rolls in enumerate(turns)
        for r, dice in enumerate(rolls)
    ]
    (tmp_path / "log").write_text("player,dice\n" + "".join(lines))
    assert "fewer than three dice" in refused("validate", "log")


def test_any_of_a_rolls_rows_may_have_its_action(checked):
    turn = "ann,green,brain,stop\nann,green,brain,\nann,red,feet,\n"
    assert checked("player,die,face,action\n" + turn * 2)["sample"] == "2 turns, 2 rolls"


def test_a_cut_off_row_may_have_totals_under_it(checked):
    assert checked(HEADER + "1,1,G,B,R,S,R,S\n2,1,G,B,G,bra\nTotal,2\n")["sample"] == "1 turn, 1 roll"


def test_a_format_overrides_columns_of_dice(checked):
    assert checked("turn,face1,score\n1,brain,2\n2,feet,0\n", *BOT, "--format", "scores")["sample"] == "2 turns"


def test_printed_rolls_with_no_busts_condemn_nobody(played, refused, tmp_path):
    turns = dice_of(played(TWO_SHOTGUNS, "--turns", 400, "--log", "rolls", "--fault", "busts-unlogged"))
    (tmp_path / "log").write_text("\n".join(FORMS["a logger"](turns)))
    assert "its busts or its scores may not mean" in refused("validate", "log")


def test_printed_percentages(checked):
    shares = "Score 0: 35.7%\nScore 1: 16.3%\nScore 2: 12.4%\nScore 3: 12.4%\nScore 4+: 23.1%\n"
    assert checked(shares, *BOT, "--turns", 10_000)["read_as"].startswith("a histogram")


def test_printed_heroes_ask_for_their_rules(refused, tmp_path):
    (tmp_path / "log").write_text("Turn 1\nhunk feet, green brain, red shotgun\n" * 2)
    assert "--rules heroes" in refused("validate", "log")
