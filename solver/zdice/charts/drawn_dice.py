"""Dice drawn with the app's icons. Each carries its initial, so that it can be told apart in black and white."""

import json
import re
from functools import cache
from importlib.resources import files

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.path import Path

from zdice.charts.canvas import INK, POINTS_A_MM

PAINTS = {  # the app's colours: a die's own, and its faces'
    "green": ("#5cc455", INK),
    "yellow": ("#f7d234", INK),
    "red": ("#cf2f28", "white"),
    "bus": ("#ff9f2e", INK),
}
OTHER_PAINT = ("#dddddd", INK)
_CODES = {"M": Path.MOVETO, "L": Path.LINETO, "C": Path.CURVE4}


@cache
def _icons() -> dict[str, dict[str, str]]:
    icons: dict[str, dict[str, str]] = json.loads(files("zdice.app").joinpath("icons.json").read_text("utf-8"))["icons"]
    return icons


def _path(commands: str, left: float, top: float, size: float) -> Path:
    points, codes = [], []
    for letter, numbers in re.findall(r"([MLCZ])([^MLCZ]*)", commands):
        pairs = np.array(numbers.split() or [0, 0], float).reshape(-1, 2)
        points += list(pairs * size / 100 + (left, top))
        codes += [_CODES.get(letter, Path.CLOSEPOLY)] * len(pairs)
    return Path(np.array(points), codes)


def draw_icon(axes: Axes, name: str, left: float, top: float, size: float, ink: str, ground: str) -> None:
    """Lengths are in millimetres, downward."""
    for part, colour, width in (("fill", ink, 0), ("cut", ground, 6), ("stroke", ink, 9)):
        if commands := _icons()[name].get(part):
            line = width * size / 100 * POINTS_A_MM
            patch = PathPatch(_path(commands, left, top, size), fill=not width, color=colour, lw=line)
            patch.set(capstyle="round", joinstyle="round", zorder=4)
            axes.add_patch(patch)


def _draw_blank(axes: Axes, name: str, left: float, top: float, size: float) -> tuple[str, str]:
    """Returns the die's paint, and the ink that shows on it."""
    paint, ink = PAINTS.get(name.lower(), OTHER_PAINT)
    corners = f"round,pad=0,rounding_size={size * 0.2}"
    axes.add_patch(FancyBboxPatch((left, top), size, size, corners, facecolor=paint, edgecolor=INK, lw=0.4, zorder=3))
    return paint, ink


def draw_chip(axes: Axes, name: str, left: float, top: float, size: float) -> None:
    """A die with only its initial, for where a face would be too small to make out."""
    _, ink = _draw_blank(axes, name, left, top, size)
    style = {"size": size * 1.9, "weight": "bold", "color": ink, "ha": "center", "va": "center_baseline"}
    axes.text(left + size / 2, top + size / 2, name[0].upper(), style, zorder=5)


def draw_die(axes: Axes, name: str, face: str, left: float, top: float, size: float) -> None:
    paint, ink = _draw_blank(axes, name, left, top, size)
    if name == "bus":
        draw_icon(axes, face, left + size * 0.12, top + size * 0.1, size * 0.76, ink, paint)
        return
    draw_icon(axes, face, left + size * 0.1, top + size * 0.09, size * 0.62, ink, paint)
    axes.text(
        left + size * 0.92,
        top + size * 0.92,
        name[0].upper(),
        size=size * 0.95,
        weight="bold",
        color=ink,
        ha="right",
        zorder=5,
    )
