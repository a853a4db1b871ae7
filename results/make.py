"""Write this folder: python results/make.py [--check] [--only PART] [RULE SET ...]

Each rule set's folder is made in parts, as the largest sets take many minutes. The guide is then written from what the
folders hold. With --check nothing is written, and stale files are an error.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from figures import game_figures, turn_figures, win_card_figures
from guide import guide
from guide_pictures import draw_pictures

from zdice import chart, load_rules
from zdice.charts.card_sheet import card_sheet
from zdice.charts.plain import as_markdown
from zdice.charts.win_card_words import win_card_sheet
from zdice.reading.rule_files import BUILT_IN

HERE = Path(__file__).parent
PLACES = 6  # to which figures are kept, and give or take a few units, compared
PROVED = ("exact", "tables", "edges", "ties", "undecided")  # bounds may differ in their last bits between machines


def write_proof(name: str, folder: Path) -> None:
    command = [sys.executable, "-m", "zdice", "solve", "--rules", name, "--exact", "--prove", "--json"]
    (folder / "proof.json").write_text(subprocess.check_output(command, text=True))


def write_cards(name: str, folder: Path) -> None:
    for kind, file in (("card", "cards.pdf"), ("card", "cards.csv"), ("win", "win-card.pdf")):
        chart(name, kind, out=folder / file)
    links = (
        "To print: [the three cards](cards.pdf), [the win card](win-card.pdf) and [the full chart](full-chart.pdf).\n"
    )
    sheets = (as_markdown(sheet(load_rules(name))) for sheet in (card_sheet, win_card_sheet))
    (folder / "README.md").write_text("\n".join([links, *sheets]))


def write_charts(name: str, folder: Path) -> None:
    chart(name, "full", out=folder / "full-chart.pdf")
    if name == "base":
        chart(name, "two-players", out=folder / "two-players.pdf")


def write_figures(figures: dict[str, Any], path: Path) -> None:
    rounded = json.loads(json.dumps(figures), parse_float=lambda text: round(float(text), PLACES))
    path.write_text("{\n" + ",\n".join(f" {json.dumps(key)}: {json.dumps(rounded[key])}" for key in rounded) + "\n}\n")


PARTS = {
    "proof": write_proof,
    "cards": write_cards,
    "charts": write_charts,
    "turn": lambda name, folder: write_figures(turn_figures(load_rules(name)), folder / "turn.json"),
    "win-card": lambda name, folder: write_figures(win_card_figures(load_rules(name)), folder / "win-card.json"),
    "game": lambda name, folder: name == "base" and write_figures(game_figures(load_rules(name)), folder / "game.json"),
}


def alike(made: Any, kept: Any) -> bool:
    if isinstance(made, dict):
        return made.keys() == kept.keys() and all(alike(made[key], kept[key]) for key in made)
    if isinstance(made, list):
        return len(made) == len(kept) and all(map(alike, made, kept))
    return abs(made - kept) < 5 * 10**-PLACES if isinstance(made, float) and kept is not None else made == kept


def is_current(new: Path, old: Path) -> bool:
    """Pictures differ from one version of Matplotlib to the next, so they need only be there."""
    if not old.exists() or new.suffix == ".pdf":
        return old.exists()
    if new.suffix != ".json":
        return new.read_bytes() == old.read_bytes()
    made, kept = json.loads(new.read_text()), json.loads(old.read_text())
    return all(made.get(key) == kept.get(key) for key in PROVED) if new.stem == "proof" else alike(made, kept)


def kept_figures() -> dict[str, dict[str, Any]]:
    """By rule set and part."""
    return {
        name: {path.stem: json.loads(path.read_text()) for path in (HERE / name).glob("*.json")} for name in BUILT_IN
    }


def write(names: list[str], parts: list[str], root: Path) -> None:
    for name in names:
        (root / name).mkdir(exist_ok=True)
        for part in parts:
            print(f"{name}: {part}", file=sys.stderr)
            PARTS[part](name, root / name)
    (root / "README.md").write_text(guide(kept_figures()))


def check(names: list[str], parts: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write(names, parts, Path(scratch))
        made = [path.relative_to(scratch) for path in Path(scratch).rglob("*.*")]
        if stale := [str(path) for path in made if not is_current(scratch / path, HERE / path)]:
            sys.exit(f"stale, so run python results/make.py: {', '.join(stale)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(BUILT_IN), metavar="RULE SET")
    parser.add_argument(
        "--only", action="append", choices=[*PARTS, "guide"], help="make just this part; may be repeated"
    )
    parser.add_argument("--check", action="store_true")
    given = parser.parse_args()
    chosen = [load_rules(name).name for name in given.names], [part for part in PARTS if part in (given.only or PARTS)]
    if given.check:
        check(*chosen)
    else:
        write(*chosen, HERE)
        draw_pictures(kept_figures(), HERE / "pictures")
