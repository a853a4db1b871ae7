"""Rows from a spreadsheet saved as text, whatever it is separated by."""

import csv
import re
from collections.abc import Iterable, Iterator

from zdice.errors import InputError, quoted

_GROUPED = re.compile(r"\d{1,3}(?:([,. '_\u00a0\u202f\u2019])\d{3})(?:\1\d{3})*")


def heading(text: str) -> str:
    """A column's name without the case, spacing and decoration that people vary."""
    return re.sub(r"\(.*?\)|[\W_]+", "", text).casefold()


def is_comment(cell: str) -> bool:
    """A spreadsheet's errors begin with # too."""
    return cell.startswith("#") and not re.match(r"#(N/A|[A-Z/0]+[!?])", cell)


def delimiter_of(lines: Iterable[str]) -> str:
    """The separator that splits the most of these lines alike. A space stands for any run of spaces."""
    lines = [line for line in lines if line.strip() and not line.startswith("#")]

    def fit(delimiter: str) -> int:
        widths = [len(split(line, delimiter)) for line in lines]
        return max((widths.count(width) for width in set(widths) if width > 1), default=0)

    if lines and (declared := re.fullmatch(r'"?sep=(.)"?', lines[0], re.IGNORECASE)):
        return declared[1]
    best = max("\t;|,", key=fit)
    if fit(best) * 2 < len(lines) and fit(" ") * 2 > len(lines) + 1:
        return " "
    return best if fit(best) else ";"


def split(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return line.split()
    if '"' not in line:
        return line.split(delimiter)
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each line that holds anything, with its number."""
    for number, line in enumerate(lines, 1):
        cells = [cell.strip() for cell in split(line, delimiter)]
        if any(cells):
            yield number, cells


def whole_number(text: str, what: str, *, grouped: bool = False) -> int:
    """`3`, `3.0`, `3,0`, `+3` or `3e0`; and if the number may be large, `1,234`, `1.234` or `1 234`."""
    plain = text.strip().lstrip("'+=").strip('"')
    if plain.isascii() and plain.isdigit() and len(plain) < 19:
        return int(plain)
    if grouped:
        digits = re.sub(r"[.,]0{1,2}$", "", plain)
        if _GROUPED.fullmatch(digits) and digits[0] != "0" and len(digits) < 24:
            return int(re.sub(r"\D", "", digits))
    if re.fullmatch(r"\d{1,15}(?:[.,]\d{0,20})?(?:[eE]\+?0?\d)?", plain):
        value = float(plain.replace(",", "."))
        if value.is_integer():
            return int(value)
    raise InputError(f"{what} must be a whole number, 0 or more, not {quoted(text)}")
