import ast

import pytest

from support import ROOT

PACKAGE = ROOT / "solver" / "zdice"
LAYERS = [
    "errors",
    "progress",
    "phrases",
    "storage",
    "mdp",
    "rules",
    "reading",
    "turn",
    "strategies",
    "game",
    "simulator",
    "advice",
    "validation",
    "coach",
    "app",
    "charts",
    "export",
    "bot",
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
