"""What every picture shares: Matplotlib with no screen, text that is never taken for a formula, repeatable files."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib.style
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from zdice.storage.output import writing_bytes

INK, PALE, DARK, LIME = "#1a1a1a", "#9ecae1", "#1f2a1c", "#b6e36a"
PAGE = (210.0, 279.0)  # millimetres; it fits both A4 and Letter
POINTS_A_MM = 72 / 25.4


@contextmanager
def house_style() -> Iterator[None]:
    style: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "zdice", "pdf.fonttype": 42}
    style |= {"text.hinting": "no_hinting"}  # so that text in a PNG is as wide as `text_width` says
    with (
        matplotlib.style.context(["default", style | {"axes.spines.top": False, "axes.spines.right": False}]),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


@cache
def text_width(text: str, bold: bool = False) -> float:
    """In points, for each point of its size."""
    font = FontProperties(size=1, weight="bold" if bold else "normal")
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0])


def wrapped(text: str, room: float, indent: float = 0.0) -> list[str]:
    """Lines that fit a width, which like the first line's indent is measured as `text_width` does."""
    lines: list[list[str]] = [[]]
    used = indent
    for word in text.split():
        if used and used + text_width(word) > room:
            lines, used = [*lines, []], 0.0
        lines[-1].append(word)
        used += text_width(word) + text_width(" ")
    return [" ".join(line) for line in lines]


def save(pages: Sequence[Figure], path: str) -> None:
    """Only a PDF can hold more than one."""
    form = path.rpartition(".")[2].lower()
    with writing_bytes(path) as file:
        if form == "pdf":
            with PdfPages(file, metadata={"CreationDate": None}) as pdf:
                for page in pages:
                    pdf.savefig(page)
        else:
            dpi = min(200, 20_000 / pages[0].get_figheight())
            pages[0].savefig(file, format=form, dpi=dpi, metadata={"Date": None} if form == "svg" else None)
