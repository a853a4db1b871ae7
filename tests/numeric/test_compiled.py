import os
import shutil
import subprocess
import sys

import pytest

from zdice.storage import source

LOOP = """
from zdice.numeric.compiled import compiled
from zdice.numeric.constant import N

@compiled
def n():
    return N
"""


@pytest.fixture
def package(tmp_path):
    """A copy, with one more compiled loop."""
    shutil.copytree(source.PACKAGE, tmp_path / "zdice", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "zdice" / "numeric" / "user.py").write_text(LOOP)
    (tmp_path / "zdice" / "numeric" / "constant.py").write_text("N = 1")
    return tmp_path / "zdice"


def python(code, folder=None, **environment):
    return subprocess.check_output([sys.executable, "-c", code], cwd=folder, text=True, env=os.environ | environment)


def loop_in(package):
    return int(python("from zdice.numeric.user import n; print(n())", package.parent, NUMBA_CACHE_DIR=str(package)))


@pytest.mark.large
def test_compiled_code_is_not_reused_after_a_constant_in_another_file_changes(package):
    assert loop_in(package) == 1
    (package / "numeric" / "constant.py").write_text("N = 22")
    assert loop_in(package) == 22


@pytest.mark.parametrize("kept", [0, 0.5])
@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.large
def test_compiled_code_that_is_empty_or_cut_short_is_compiled_again(ending, kept, package):
    loop_in(package)
    (path,) = package.rglob(f"*.{ending}")
    size = path.stat().st_size
    os.truncate(path, int(size * kept))
    assert loop_in(package) == 1
    assert path.stat().st_size > size * 0.9


EVERY_LOOP = """
import zdice
from support import mini
from zdice.game.solver import Game
from zdice.rules.standing import Standing

rules = mini("heroes-bus", shotguns=1, **{"dice.yellow.count": 1})
ladder = mini("base", shotguns=1, tiebreak="shared")
print(zdice.prove(rules).ties, zdice.solve(rules).value, zdice.odds("stop when coin; bus when coin", rules).mean)
print(zdice.advise(zdice.position(rules), need=4).actions["roll"].value)
print(sum(zdice.simulate("stop when cup < 2 or coin; bus when coin", "sequel-bus", turns=100, seed=1)))
print(Game(ladder, 3, fresh=True).chances(Standing((5, 3, 4), 1, (1, 2)))[0])
"""


@pytest.mark.parametrize("setting", ["NUMBA_DISABLE_JIT", "NUMBA_BOUNDSCHECK"])
@pytest.mark.large
def test_the_loops_run_as_plain_python_and_stay_in_bounds(setting, tmp_path):
    def figures(folder, **more):
        tests = os.path.dirname(os.path.dirname(__file__))
        return [float(word) for word in python(EVERY_LOOP, tests, ZDICE_CACHE=str(tmp_path / folder), **more).split()]

    checked = figures(
        "checked", NUMBA_CACHE_DIR=str(tmp_path), PYTHONWARNINGS="error::RuntimeWarning", **{setting: "1"}
    )
    assert checked == pytest.approx(figures("usual"), abs=1e-13)


@pytest.mark.parametrize("question", ["4 2", "1 0", "20 0", "--feet GGG", "--brains GGY --shotguns RR --explain"])
def test_a_first_question_on_base_compiles_and_solves_nothing(question, tmp_path):
    code = f"import sys; from zdice.cli import zdice; zdice('ask {question}'.split(), standalone_mode=False)"
    assert python(f"{code}; print('numba' in sys.modules)", ZDICE_CACHE=str(tmp_path)).endswith("False\n")
    assert not list(tmp_path.iterdir())
