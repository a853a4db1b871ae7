import ast
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter

import pytest

from support import ROOT

PACKAGE = ROOT / "solver" / "zdice"
LAYERS = [
    "errors",
    "progress",
    "phrases",
    "checked",
    "shown",
    "storage",
    "numeric",
    "rules",
    "reading",
    "turn",
    "strategies",
    "game",
    "simulator",
    "advice",
    "validation",
    "grading",
    "coach",
    "app",
    "charts",
    "export",
    "bot",
    "gym",
    "cli",
]


def imported_modules(source):
    """Every dotted name that the source imports, however it is spelt."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def imported_layers(source):
    return {name.split(".")[1] for name in imported_modules(source) if name.startswith("zdice.")} - {"__version__"}


@pytest.mark.parametrize(
    "source", ["from zdice import cli", "import zdice.cli.ask", "def late():\n    from zdice.cli.ask import ask"]
)
def test_every_spelling_of_an_import_is_seen(source):
    assert imported_layers(source) == {"cli"}


def test_imports_go_one_way():
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        if not layer.startswith("__"):
            assert imported_layers(path.read_text("utf-8")) <= set(LAYERS[: LAYERS.index(layer) + 1]), path


def light_modules():
    """The modules that are marked, in pyproject.toml, as having to stay light."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    paths = settings["tool"]["ruff"]["lint"]["per-file-ignores"]
    return [path.removeprefix("solver/").removesuffix(".py").replace("/", ".") for path in paths if "solver/" in path]


def test_the_modules_marked_as_light_load_nothing_heavy():
    assert "zdice.cli.ask" in light_modules()
    code = f"import sys, {', '.join(light_modules())}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "scipy", "sympy", "matplotlib", "networkx", "rich", "lark"} & set(loaded)


def test_no_module_reaches_into_the_private_members_of_another():
    for path in PACKAGE.rglob("*.py"):
        tree = ast.parse(path.read_text("utf-8"))
        attributes = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
        own = {node.attr for node in attributes if ast.unparse(node.value) == "self"}
        own |= {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
        used = {node.attr for node in attributes} | {name.rpartition(".")[2] for name in imported_modules(tree)}
        private = {name for name in used if name.startswith("_") and not name.startswith("__")}
        assert private <= own | {"_replace", "_asdict", "_fields", "_make", "_getframe", "_current_frames"}, path


def modules_imported_by(path):
    """Those of the package, by their dotted names."""
    names = {name for full in imported_modules(path.read_text("utf-8")) for name in (full, full.rpartition(".")[0])}
    return {name for name in names if (PACKAGE.parent / name.replace(".", "/")).with_suffix(".py").exists()}


def test_the_solver_is_reached_only_through_its_interface():
    for path in PACKAGE.rglob("*.py"):
        if path.parent.name != "turn":
            assert not [name for name in modules_imported_by(path) if name.startswith("zdice.turn.")], path


def test_no_files_import_each_other():
    names = {".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path for path in PACKAGE.rglob("*.py")}
    TopologicalSorter({name: modules_imported_by(path) for name, path in names.items()}).prepare()  # or CycleError
