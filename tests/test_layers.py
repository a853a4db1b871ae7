import ast

from support import ROOT

PACKAGE = ROOT / "solver" / "zdice"
LAYERS = [
    "errors",
    "progress",
    "text",
    "sheets",
    "engine",
    "rules",
    "process",
    "solution",
    "strategies",
    "proof",
    "game",
    "simulator",
    "advice",
    "validation",
    "charts",
    "coach",
    "bot",
    "cli",
]


def imported_layers(path):
    modules = [node.module for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.ImportFrom)]
    return {module.split(".")[1] for module in modules if module.startswith("zdice.")}


def test_imports_go_one_way():
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        if not layer.startswith("__"):
            assert imported_layers(path) <= set(LAYERS[: LAYERS.index(layer) + 1]), path


def test_the_engine_knows_no_rules_and_the_simulator_shares_none():
    assert not any("rules" in imported_layers(path) for path in (PACKAGE / "engine").glob("*.py"))
    assert imported_layers(PACKAGE / "simulator" / "kernel.py") == {"engine"}
