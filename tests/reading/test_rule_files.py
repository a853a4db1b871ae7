import pytest

from support import DATA
from zdice import load_rules, solve
from zdice.reading.rule_files import BUILT_IN

HEAD = 'format = 1\nextends = "base"\n'


@pytest.mark.parametrize(
    ("alias", "name"), [("school-bus", "heroes-bus"), ("Double-Feature", "sequel"), ("horde", "sequel-bus")]
)
def test_aliases(alias, name):
    assert load_rules(alias) == load_rules(name)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_shown_rule_set_reads_back_the_same(name, zdice_cli, tmp_path):
    (tmp_path / "shown.toml").write_text(zdice_cli("rules", name)[1])
    assert load_rules("shown.toml") == load_rules(name)


def test_a_stored_file_with_a_die_of_its_own_still_opens():
    rules = load_rules(DATA / "format-1" / "house.toml")
    assert {die.name: die.number for die in rules.dice} == {"green": 5, "yellow": 4, "red": 3, "blue": 1}
    assert (rules.refill, rules.target, "brain" in dict(rules.dice[2].faces)) == ("below-three", 14, False)
    assert 1.5 < solve(rules).value < solve("base").value


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows(encoding, tmp_path):
    (tmp_path / "r.toml").write_bytes((HEAD + 'name = "Zoë"\n').replace("\n", "\r\n").encode(encoding))
    assert load_rules(tmp_path / "r.toml").name == "Zoë"


def test_the_fingerprint_ignores_names_and_sees_rules():
    base = load_rules("base")
    assert load_rules("base", name="mine", target=14).fingerprint == base.fingerprint
    assert load_rules("base", refill="never").fingerprint != base.fingerprint


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + 'refil = "never"', "did you mean 'refill'"),
        (HEAD + 'refill = "sometimes"', "unknown refill option"),
        (HEAD + "[dice.red]\nfaces = { brian = 1 }", "did you mean 'brain'"),
        (HEAD + "[dice.red]\ncount = 2.5", "whole number"),
        (HEAD + '[dice.red]\ncount = 2\nrefill = "never"', "top of the file"),
        (HEAD + "[dice.blue]\ncount = 1", "needs faces"),
        (HEAD + "[dice.green]\ncount = 0\n[dice.yellow]\ncount = 1", "cannot supply a draw"),
        (HEAD + "[dice.blue]\ncount = 3\nfaces = { feet = 6 }", "for ever"),
        ("format = 1\n[dice.blue]\ncount = 9\nfaces = { brain = 3, feet = 3 }", "for ever"),
        (HEAD + "[bus]\nyield = 1", "for ever"),
        (HEAD + "[dice.green]\ncount = 40", "limit is 40 dice"),
        ('format = 1\nextends = "horde"\nshotguns = 6\n[dice.green]\ncount = 25', "limit of 40,000,000 states"),
        ('format = 2\nextends = "base"', "reads format 1"),
        ("", "format = 1"),
        ("format = = 1", "not valid TOML"),
        (HEAD + "dice = 3", "must be a table"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, cause, refused, tmp_path):
    (tmp_path / "bad.toml").write_text(text)
    assert cause in refused("solve", "--rules", "bad.toml")


def test_a_small_cup_is_allowed_with_no_refill():
    assert solve(load_rules("base", refill="never", **{"dice.green.count": 0, "dice.yellow.count": 1})).value > 0


def test_a_file_pasted_with_its_fences(tmp_path):
    (tmp_path / "r.toml").write_text(f"```toml\n{HEAD}target = 14\n```\n")
    assert load_rules(tmp_path / "r.toml").target == 14


def test_setting_one_face_keeps_the_others():
    red = load_rules("base", **{"dice.Red.faces.shotguns": 4}).dice[2]
    assert dict(red.faces) == {"brain": 1, "feet": 2, "shotgun": 4}
    bus = {str(face): sides for face, sides in load_rules("bus", **{"bus.stop": 0, "bus.1b": 3}).bus}
    assert ("stop" in bus, bus["1 brain"], bus["yield"], sum(bus.values())) == (False, 3, 1, 12)


def test_a_second_rule_set_is_refused(refused):
    assert "heroes+bus" in refused("solve", "--rules", "heroes", "--rules", "bus")
