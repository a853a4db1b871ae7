"""Write this folder: python results/make.py [--check] [RULE SET ...]

With names, only those rule sets' files are written. With --check nothing is, and stale files are an error.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from zdice.reading.rule_files import BUILT_IN

HERE = Path(__file__).parent


def zdice(*args: object) -> str:
    return subprocess.run(
        [sys.executable, "-m", "zdice", *map(str, args)], stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def write(name: str, folder: Path) -> None:
    (folder / f"{name}.json").write_text(zdice("solve", "--rules", name, "--exact", "--prove", "--json"))
    for ending in ("md", "svg", "csv"):
        zdice("chart", "--rules", name, "--out", folder / f"{name}-card.{ending}")
    if name == "base":
        for ending in ("md", "pdf"):
            zdice("chart", "--players", 2, "--out", folder / f"base-wins.{ending}")


def is_current(new: Path) -> bool:
    """Bounds and pictures may differ in their last bits from one machine to another; the figures may not."""
    old = HERE / new.name
    if new.suffix == ".json":
        made, kept = json.loads(new.read_text()), json.loads(old.read_text())
        return all(made.get(key) == kept.get(key) for key in ("exact", "tables", "edges", "ties", "undecided"))
    return new.suffix in (".svg", ".pdf") or new.read_bytes() == old.read_bytes()


def summarise() -> None:
    lines = [
        "# Results\n",
        "Written by `python results/make.py`. Each set's JSON file has its proved bounds, and its fraction in full.",
        "See also the [overview](overview.svg) and, for two players on `base`, [playing to win](base-wins.pdf).\n",
        "| rule set | brains a turn | digits in the denominator | widest bounds "
        "| decisions proved | exact ties | undecided | states | edges | card |",
        "| --- |" + " ---: |" * 8 + " --- |",
    ]
    for name in BUILT_IN:
        found = json.loads((HERE / f"{name}.json").read_text())
        digits = f"{len(found['exact'].partition('/')[2]):,}" if "exact" in found else "out of reach"
        counts = " | ".join(f"{found[key]:,}" for key in ("proved", "ties", "undecided", "tables", "edges"))
        cards = ", ".join(f"[{ending}]({name}-card.{ending})" for ending in ("svg", "md", "csv"))
        lines.append(
            f"| [{name}]({name}.json) | {found['value']:.12f} | {digits} | {found['width']:.0e} | {counts} | {cards} |"
        )
    (HERE / "README.md").write_text("\n".join(lines) + "\n")
    for ending in ("md", "svg"):
        zdice("chart", "--kind", "overview", "--out", HERE / f"overview.{ending}")


if __name__ == "__main__":
    names = [name for name in sys.argv[1:] if name != "--check"] or BUILT_IN
    if "--check" in sys.argv:
        with tempfile.TemporaryDirectory() as scratch:
            for name in names:
                write(name, Path(scratch))
            stale = [path.name for path in Path(scratch).iterdir() if not is_current(path)]
        sys.exit(f"stale, so run python results/make.py: {', '.join(stale)}" if stale else 0)
    for name in names:
        write(name, HERE)
    summarise()
