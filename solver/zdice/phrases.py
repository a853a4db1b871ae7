"""Numbers in words, and users' text made fit to show. It must stay light: a warm `zdice ask` loads it."""

import re
import textwrap
import unicodedata
from collections.abc import Container, Iterable, Sequence
from fractions import Fraction

# Control characters, line breaks, marks that reorder the text around them, and what XML forbids.
_HARMFUL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def harmless(text: str) -> str:
    """A user's text with a space for each character that a terminal or a picture would obey, not show.

    No-break spaces, accents and joined emoji are ordinary text, and stay.
    """
    return _HARMFUL.sub(" ", text)


def listed(words: Iterable[str], last: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    *others, final = words
    return f"{', '.join(others)} {last} {final}" if others else final


def percent(chance: float, places: int = 1) -> str:
    """Never rounded to a certainty that it is not."""
    text = f"{chance:.{places}%}"
    if 0 < chance < 1 and float(text[:-1]) in (0, 100):
        return f"<{10**-places:.{places}f}%" if chance < 0.5 else f">{100 - 10**-places:.{places}f}%"
    return text


class TableLine(str):
    """A row of a table as text, which keeps its `cells` for a notebook."""

    cells: tuple[str, ...]

    @classmethod
    def of(cls, text: str, cells: Iterable[str]) -> "TableLine":
        line = cls(text)
        line.cells = tuple(map(harmless, cells))
        return line


def aligned(rows: Sequence[Sequence[str]], left: Container[int] = (0,)) -> list[str]:
    """Rows as indented lines. The columns are aligned right, but for those in `left`."""
    columns = [[harmless(cell) for cell in column] for column in zip(*rows, strict=True)]
    padded = []
    for number, column in enumerate(columns):
        widest = max(map(_width, column))
        gaps = [(cell, " " * (widest - _width(cell))) for cell in column]
        padded.append([cell + gap if number in left else gap + cell for cell, gap in gaps])
    texts = (("  " + "   ".join(row)).rstrip() for row in zip(*padded, strict=True))
    return list(map(TableLine.of, texts, rows))


def indented(sentence: object) -> str:
    """Wrapped to fit a screen."""
    return textwrap.fill(str(sentence), 100, initial_indent="  ", subsequent_indent="    ")


def _width(text: str) -> int:
    """In a terminal, an accent takes no room of its own and a Chinese character takes two places."""
    return sum(2 if unicodedata.east_asian_width(c) in ("W", "F") else 1 for c in text if not unicodedata.combining(c))


def rough_time(seconds: float) -> str:
    """`20 seconds`, `3 minutes`, `2 hours`."""
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 1.5 * length:
            return plural(round(seconds / length), unit)
    return plural(5 * round(seconds / 5), "second")


def plural(count: int, noun: str, nouns: str = "") -> str:
    """`1 brain`, `2 brains`."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def fraction_text(number: Fraction) -> str:
    """`p/q` in full. Python's own conversion refuses long integers, so those go through GMP."""
    if max(abs(number.numerator), number.denominator).bit_length() < 2000:
        return str(number)
    from gmpy2 import mpq

    return str(mpq(number.numerator, number.denominator))


def short_fraction(number: Fraction) -> str:
    """`p/q` for the screen, with the middle of a long number left out."""
    parts = fraction_text(number).split("/")
    return "/".join(part if len(part) <= 30 else f"{part[:8]}...{part[-8:]} ({len(part):,} digits)" for part in parts)
