"""People come and go, scores are corrected, and the game still knows who is to play."""

import random

import pytest

from support import DATA
from zdice import InputError, load_rules, review, validate
from zdice.coach.log import GameLog
from zdice.coach.session import Session
from zdice.coach.typed import read_entry
from zdice.rules.ruleset import OPTIONS
from zdice.rules.standing import Standing


def session_after(lines, players="Ann,Bo,Cy", **settings):
    session = Session(load_rules(**settings), players.split(","))
    for line in lines.split("; "):
        session.enter(read_entry(session, line))
    return session


@pytest.mark.parametrize(
    ("lines", "players", "standing"),
    [
        ("13; set Bo 13", "Ann,Bo,Cy", Standing((13, 13, 0), 1, (1, 2))),
        ("13; set Bo 15", "Ann,Bo,Cy", Standing((13, 15, 0), 1, (1, 2))),
        ("13; set Ann 12", "Ann,Bo,Cy", Standing((12, 0, 0), 1)),
        ("1; set Cy 13", "Ann,Bo,Cy", Standing((1, 0, 13), 1, (1, 2))),
        ("1; 2; 3; set Cy 13", "Ann,Bo,Cy", Standing((1, 2, 13), winners=(2,))),
        ("13; 13; 3; set Bo 14", "Ann,Bo,Cy", Standing((13, 14, 3), winners=(1,))),
        ("13; 13; 3; set Cy 13", "Ann,Bo,Cy", Standing((13, 13, 13), 0, (0, 1, 2), True)),
        ("13; 13; 3; 2; set Ann 16", "Ann,Bo,Cy", Standing((16, 13, 3), 1, (1,), True)),
        ("13; 2; turn Bo", "Ann,Bo,Cy", Standing((13, 2, 0), 1, (1, 2))),
        ("13; turn Cy", "Ann,Bo,Cy", Standing((13, 0, 0), 2, (2,))),
        ("3; 12; leave Bo", "Ann,Cy", Standing((3, 0), 1)),
        ("3; gb gb gb; leave Bo", "Ann,Cy", Standing((3, 0), 1)),
        ("13; leave Ann", "Bo,Cy", Standing((0, 0), 0)),
        ("13; 2; leave Cy", "Ann,Bo", Standing((13, 2), winners=(0,))),
        ("13; 13; 3; leave Bo", "Ann,Cy", Standing((13, 3), winners=(0,))),
        ("3; join Di on 4 before Bo", "Ann,Di,Bo,Cy", Standing((3, 4, 0, 0), 2)),
        ("13; join Player 4", "Ann,Bo,Cy,Player 4", Standing((13, 0, 0, 0), 1, (1, 2, 3))),
        ("3; leave Ann; join ann", "Bo,Cy,Ann", Standing((0, 0, 3), 0)),
    ],
)
def test_the_table_after(lines, players, standing):
    session = session_after(lines)
    assert (",".join(session.players), session.now.standing) == (players, standing)


@pytest.mark.parametrize(
    ("line", "cause"),
    [("leave Ann", "from 2 to 12"), ("join bo", "already"), ("join A,B", "no comma"), ("leave", "say who")],
)
def test_a_change_that_is_refused(line, cause):
    with pytest.raises(InputError, match=cause):
        session_after(line, "Ann,Bo")


@pytest.mark.parametrize("seed", range(30))
def test_any_game_is_read_back_as_it_was_played_and_passes_the_validator(seed, tmp_path):
    chance = random.Random(seed)
    settings = {option: chance.choice(OPTIONS[option]) for option in ("ending", "tiebreak")}
    session = session_after("1", target=6, **settings)
    while not session.now.standing.winners and len(session.steps) < 25:
        name, score = chance.choice(["Ann", "Bo", "Cy", "Di"]), chance.choice([0, 3, 6, 6, 7])
        lines = [f"set {name} {score}", f"turn {name}", f"leave {name}", f"join {name} before 2", "0", "3", "stop"]
        try:
            session.enter(read_entry(session, chance.choice([*lines, "gb yb rs", "stop"])))
        except InputError:
            continue
        GameLog(tmp_path / "game.csv").save(session)
        read = GameLog(tmp_path / "game.csv").read()
        assert (read.now.table, read.now.position) == (session.now.table, session.now.position)
    assert validate(tmp_path / "game.csv").consistent, (tmp_path / "game.csv").read_text()


def test_a_correction_in_mid_turn_is_reviewed_where_it_was_made(tmp_path):
    GameLog(tmp_path / "game.csv").save(session_after("gb gb gb; set Bo 12; stop; leave Cy"))
    found = review(tmp_path / "game.csv")
    assert ([one.name for one in found.players], found.scores) == (["Ann", "Bo", "Cy"], (3, 12, 0))
    assert (found.players[0].mistakes[0].scores, found.players[0].mistakes[0].did) == ((0, 12, 0), "stop")


def test_a_game_with_no_entries_keeps_its_players_and_rules(tmp_path):
    GameLog(tmp_path / "game.csv").save(Session(load_rules(target=9), ["Ann", "Bo", "Cy"]))
    read = GameLog(tmp_path / "game.csv").read()
    assert (read.players, read.rules.target, read.steps) == (["Ann", "Bo", "Cy"], 9, [])


def test_in_a_log_that_does_not_say_who_is_still_to_play_the_scores_tell(tmp_path):
    (log := tmp_path / "game.csv").write_text(text := (DATA / "format-1" / "corrected-game.csv").read_text())
    session = (file := GameLog(log)).read()
    assert session.now.standing == Standing((13, 15, 0), winners=(1,))
    file.save(session)
    assert (log.read_text(), validate(log).verdict) == (text, "consistent")
