import csv
import gzip
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

from support import mini
from zdice import exact_value, solve


def test_the_exported_policy_has_a_row_for_every_table(zdice_json):
    tables = zdice_json("solve", "--out", "policy.csv.gz")["tables"]
    with gzip.open("policy.csv.gz", "rt") as file:
        rows = list(csv.DictReader(file))
    row = next(r for r in rows if (r["feet"], r["cup"]) == ("3 green", "3 green, 4 yellow, 3 red"))
    assert (len(rows), row["roll"], row["stop"]) == (tables, "0 to 323", "324 or more")


@pytest.mark.peer
@pytest.mark.parametrize("name", ["base", "heroes-bus"])
def test_storm_agrees_exactly(name, zdice_cli, tmp_path):
    stormpy = pytest.importorskip("stormpy")
    rules = mini(name)
    settings = [
        f"--set=dice.{die}.count={n}"
        for die, n in ({"green": 0, "red": 0} | {d.name: d.number for d in rules.dice}).items()
    ]
    assert (
        zdice_cli(
            "export", "--rules", name, "--set=shotguns=2", *settings, "--format", "drn", "--cap", 20, "--out", "t.drn"
        )[0]
        == 0
    )
    model = stormpy.build_model_from_drn[stormpy.Rational](tmp_path / "t.drn")
    result = stormpy.model_checking(model, stormpy.parse_properties('Rmax=? [F "end"]')[0])
    assert Fraction(str(result.get_value(0))) == exact_value(rules)


@pytest.mark.large
def test_scipy_can_solve_the_arrays(zdice_cli):
    assert zdice_cli("export", "--format", "npz", "--cap", 40)[0] == 0
    moves = sparse.load_npz("base.npz")
    with np.load("base.npz") as saved:
        reward, first, states = saved["reward"], saved["first_choice"], saved["state"]
    values = np.zeros(moves.shape[1])
    for _ in range(300):
        values = np.maximum.reduceat(reward + moves @ values, first[:-1])
    assert values[0] == pytest.approx(solve().value, abs=1e-9)
    assert len(set(states)) == len(states)


def test_an_exports_format_follows_its_ending_in_any_case(zdice_cli, tmp_path):
    assert "Note" not in zdice_cli("export", "--cap", 2, "--out", "T.NPZ")[2]
    assert (tmp_path / "T.NPZ").read_bytes().startswith(b"PK")
    assert "will hold DRN" in zdice_cli("export", "--cap", 2, "--out", "t.prism")[2]
    assert "@type: MDP" in (tmp_path / "t.prism").read_text()
