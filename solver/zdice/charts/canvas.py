"""What every picture shares: Matplotlib with no screen, text that is never taken for a formula, repeatable files."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from zdice.storage.output import writing_bytes

INK, PALE = "#1a1a1a", "#9ecae1"


@contextmanager
def house_style() -> Iterator[None]:
    style: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "zdice", "pdf.fonttype": 42}
    with (
        matplotlib.rc_context(style | {"axes.spines.top": False, "axes.spines.right": False}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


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
