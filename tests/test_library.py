"""What holds for every call of the library."""

import inspect

import numpy as np
import pytest

import zdice
from support import TWO_SHOTGUNS

HERE = zdice.position(brains="GGY", shotguns="R")
VALID = {
    "position": HERE,
    "action": "roll",
    "strategies": ["optimal"] * 2,
    "data": [1],
    "path": "log.csv",
    "bot": "optimal",
    "turns": 1,
    "seed": 1,
}
CALLS = [name for name in zdice.__all__ if inspect.isfunction(getattr(zdice, name))]


@pytest.mark.parametrize("name", CALLS)
def test_a_wrong_type_is_an_input_error(name):
    call = getattr(zdice, name)
    parameters = inspect.signature(call).parameters.values()
    needed = {one.name: VALID[one.name] for one in parameters if one.default is one.empty and one.name in VALID}
    for one in parameters:
        if one.annotation is not bool and one.kind is not one.VAR_KEYWORD:
            by_place = one.kind in (one.POSITIONAL_ONLY, one.VAR_POSITIONAL)
            with pytest.raises(zdice.InputError):
                call(2j) if by_place else call(**needed | {one.name: 2j})


def test_numpys_numbers_will_do():
    assert zdice.advise(HERE, scores=np.array([3, 4]), seat=np.int64(1)).best == "roll"


@pytest.mark.parametrize(
    ("result", "command"),
    [
        (lambda: zdice.odds(TWO_SHOTGUNS), ("odds", TWO_SHOTGUNS)),
        (lambda: zdice.match(["optimal", TWO_SHOTGUNS]), ("match", "optimal", TWO_SHOTGUNS)),
        (lambda: zdice.solve_game(), ("solve", "--players", 2)),
        (lambda: zdice.advise(HERE), ("ask", "gb gb yb rs")),
        (lambda: zdice.survey(brains=4, shotguns=1), ("ask", 4, 1)),
    ],
)
def test_a_result_prints_as_its_command_does_and_has_a_table(result, command, zdice_cli):
    assert f"{result()}\n" == zdice_cli(*command)[1]
    assert "<table>" in result()._repr_html_()
    assert "Lot(" not in repr(result())


def test_a_name_stays_text_in_a_notebook():
    assert "<b>" not in zdice.match(["optimal", "optimal"], zdice.load_rules(name="<b>"))._repr_html_()
